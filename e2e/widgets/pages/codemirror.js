import { basicSetup, EditorView } from 'codemirror';

// basicSetup closes brackets and indents new lines, which garbles code that is typed key by key.
document.querySelector('main').innerHTML = '<p id="label">Source code</p>';
const view = new EditorView({
  parent: document.querySelector('main'),
  doc: 'let draft = true;\n',
  extensions: [basicSetup, EditorView.contentAttributes.of({ 'aria-labelledby': 'label' })],
});

window.state = () => ({ text: view.state.doc.toString() });
