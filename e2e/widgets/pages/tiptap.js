import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';

document.querySelector('main').innerHTML = `
  <p id="label">Cover letter</p>
  <div id="editor" style="border: 1px solid"></div>`;
const editor = new Editor({
  element: document.querySelector('#editor'),
  extensions: [StarterKit],
  content: '<p>A first <strong>draft</strong>.</p>',
  editorProps: { attributes: { 'aria-labelledby': 'label' } },
});

window.state = () => ({ text: editor.getText({ blockSeparator: '\n' }), html: editor.getHTML() });
