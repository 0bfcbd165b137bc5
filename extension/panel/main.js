// The side panel. The same page works in a tab, and in the small window that a prompt opens.
import { connect } from './broker.js';
import { Connection } from './connection.js';
import { html, render } from './preact.js';
import { onUpdate, store } from './store.js';

function App() {
  const connected = store.link.state === 'connected';
  return html`<header class="top"><h1>tabrein</h1><p role="status">${connected ? 'Connected' : 'Not connected'}</p></header>
    <main>${!connected && html`<${Connection} link=${store.link} />`}</main>`;
}

onUpdate(() => render(html`<${App} />`, document.body));
connect();
