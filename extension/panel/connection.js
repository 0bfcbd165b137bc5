// What the panel shows while it has no broker: why, and what to do.
import { tellWorker } from './broker.js';
import { html } from './preact.js';

/** @typedef {import('./store.js').Link} Link */

/** @param {{text: string}} props */
export function Command({ text }) {
  return html`<div class="command">
    <code>${text}</code>
    <button class="small" aria-label=${`Copy ${text}`} onClick=${() => navigator.clipboard.writeText(text)}>Copy</button>
  </div>`;
}

/** @param {{link: Link}} props */
function Pairing({ link }) {
  if (link.code) {
    return html`<h2>Do the codes match?</h2>
      <p class="code">${link.code}</p>
      <p>If your terminal shows this same code, confirm there and here.</p>
      <button class="primary" onClick=${() => tellWorker('pair-confirm')}>The codes match</button>`;
  }
  return html`<h2>Pair with tabrein</h2>
    <p>Run this in a terminal, then press Pair. Both sides will show a short code.</p>
    <${Command} text="tabrein pair" />
    <button class="primary" onClick=${() => tellWorker('pair')}>Pair</button>`;
}

/** @param {{link: Link}} props */
function Advice({ link }) {
  switch (link.state) {
    case 'unpaired':
      return html`<${Pairing} link=${link} />`;
    case 'refused':
      return html`<h2>The pairing does not match</h2>
        <p>The program on port ${link.port} is not the tabrein that this extension was paired with, so nothing was sent to it.
          Run this, then reload the extension on Chrome's Extensions page.</p>
        <${Command} text="tabrein setup" />`;
    case 'version':
      return html`<h2>The versions differ</h2>
        <p>This extension and tabrein are from different releases. Run this, then reload the extension on Chrome's Extensions page.</p>
        <${Command} text="tabrein setup" />`;
    default:
      return html`<h2>tabrein is not running</h2>
        <p>Start it in a terminal. This panel connects by itself${link.port ? `, on port ${link.port}` : ''}.</p>
        <${Command} text="tabrein up" />`;
  }
}

/** @param {{link: Link}} props */
export function Connection({ link }) {
  if (link.state === 'connected') return html`<div class="notice"><p role="status">Connecting…</p></div>`;
  return html`<div class="notice">
    <img src="../icons/icon-128.png" width="56" height="56" alt="" />
    <${Advice} link=${link} />
    ${link.detail && html`<p class="quiet" role="status">${link.detail}</p>`}
    <p class="quiet">Still stuck? <code>tabrein doctor</code> names the cause and the fix.</p>
  </div>`;
}
