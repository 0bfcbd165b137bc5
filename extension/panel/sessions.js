// The Sessions view: who is connected, which tabs each holds, and the ways to give and take them.
import { act } from './broker.js';
import { Icon } from './icon.js';
import { html, useState } from './preact.js';
import { useTabs } from './tabs.js';

/** @typedef {import('./protocol.js').State} State */

/** @type {Record<string, string>} By the start of a session's id. */
const ENTRANCES = { stdio: 'MCP client', http: 'MCP client over HTTP', shell: 'Shell commands' };

/** @param {{session: string, done: () => void}} props */
function Offer({ session, done }) {
  const tabs = useTabs();
  if (tabs.length === 0) return html`<li class="row quiet">No web page is open.</li>`;
  return tabs.map(
    (tab) => html`<li class="row" key=${tab.id}>
      <${Icon} name="plus" />
      <button class="grow" onClick=${() => act('tab.give', { session, tab: tab.id }).then(done)}>
        <strong class="clip">${tab.title}</strong><span class="quiet clip">${tab.host}</span>
      </button>
    </li>`,
  );
}

/** @param {{tab: import('./protocol.js').Tab}} props */
function Held({ tab }) {
  const [warned, setWarned] = useState(false);
  const take = async (warned = false) => setWarned((await act('tab.take', { id: tab.id, warned })) === 'warn');
  // A tab has no title until its session has looked at it.
  const title = tab.title || `Tab ${tab.id}`;
  return html`<li class="row">
      <${Icon} name="tab" />
      <div class="grow">
        <span class="clip">${title}</span>
        <span class="quiet clip">${[tab.site, tab.handed && 'handed over'].filter(Boolean).join(' · ')}</span>
      </div>
      <button class="small" aria-label=${`Take back ${title}`} onClick=${() => take()}>Take back</button>
    </li>
    ${
      warned &&
      html`<li class="banner">
        <p role="alert">This page keeps trying to send something that was denied. Once the tab is yours, nothing will refuse it.
          Close the tab to keep it from being sent.</p>
        <button class="small danger" onClick=${() => take(true)}>Take it anyway</button>
      </li>`
    }`;
}

/** @param {{session: import('./protocol.js').Session, state: State}} props */
function Session({ session: { id, name, busy, tabs }, state }) {
  const [offering, setOffering] = useState(false);
  const chat = state.chats.find((chat) => `chat:${chat.id}` === id);
  return html`<ul class="rows" aria-label=${name}>
    <li class="row">
      <div class="grow">
        <h2 class="clip">${name}</h2>
        <span class="quiet clip">${chat?.title ?? ENTRANCES[id.split(':')[0] ?? '']}</span>
      </div>
      ${(busy || chat?.running) && html`<span class="tag">Working</span>`}
      <button class="small danger" aria-label=${`End ${name}`} onClick=${() => act('session.end', { id })}>End</button>
    </li>
    ${tabs.map((tab) => html`<${Held} key=${tab.id} tab=${tab} />`)}
    <li class="row" key="offer">
      <button class="small" aria-expanded=${offering} onClick=${() => setOffering(!offering)}>Hand over a tab…</button>
    </li>
    ${offering && html`<${Offer} session=${id} done=${() => setOffering(false)} />`}
  </ul>`;
}

/** @param {{state: State}} props */
export function Sessions({ state }) {
  if (state.sessions.length === 0) {
    return html`<div class="notice">
      <h2>No agent is at work</h2>
      <p class="quiet">Tasks and MCP clients show here, with their tabs. To add a client, run <code>tabrein connect</code>.</p>
    </div>`;
  }
  return html`<div class="view">
    <section>${state.sessions.map((session) => html`<${Session} key=${session.id} session=${session} state=${state} />`)}</section>
  </div>`;
}
