// The Task view: the first screen, or a conversation.
import { openChat } from './chat.js';
import { Chip } from './composer.js';
import { Icon } from './icon.js';
import { Markdown } from './markdown.js';
import { html, useLayoutEffect, useMemo, useRef, useState } from './preact.js';
import { currentChat, store, update } from './store.js';
import { spent, withCode } from './words.js';

/** @typedef {import('./protocol.js').Entry} Entry */

const EXAMPLES = [
  { icon: 'form', text: 'Fill in this form from the CV that I attach' },
  { icon: 'table', text: 'Compare the prices on this page with two rivals, in a table' },
  { icon: 'search', text: 'Summarise this page, and list what I need to do' },
];

const STEPS = {
  running: { icon: 'spinner', note: '' },
  done: { icon: 'check', note: '' },
  failed: { icon: 'alert', note: '' },
  cut: { icon: 'alert', note: ' (cut short, so it may or may not have happened)' },
};

/** Within this many pixels of the end, the view follows what is added. */
const FOLLOW_PX = 48;

function Welcome() {
  /** @param {string} draft */
  const start = (draft) => {
    update({ draft });
    document.getElementById('message')?.focus();
  };
  return html`<div class="notice">
    <h2>What should the agent do?</h2>
    <p class="quiet">Your Claude Code, Codex or Cursor works in this browser, and asks before it sends, buys or deletes.</p>
    <ul class="examples" aria-label="Example tasks">
      ${EXAMPLES.map(({ icon, text }) => html`<li><button onClick=${() => start(text)}><${Icon} name=${icon} />${text}</button></li>`)}
    </ul>
  </div>`;
}

/** Its details are drawn only while open, since a long task has megabytes of them. @param {{entry: Entry}} props */
function Step({ entry }) {
  const [open, setOpen] = useState(false);
  const { icon, note } = STEPS[entry.state ?? 'failed'];
  /** @param {{currentTarget: HTMLDetailsElement}} event */
  const onToggle = (event) => setOpen(event.currentTarget.open);
  return html`<details class="step" onToggle=${onToggle}>
    <summary class=${icon === 'alert' ? 'failed' : undefined}><${Icon} name=${icon} /><span>${entry.text}${note}</span></summary>
    ${open && html`<pre tabindex="0">${entry.details || 'There are no details.'}</pre>`}
  </details>`;
}

/** @param {Entry} entry */
function draw(entry) {
  switch (entry.kind) {
    case 'user':
      return html`<div class="user">
        <p><span class="unseen">You: </span>${entry.text}</p>
        ${entry.files && html`<ul class="chips">${entry.files.map((name) => html`<${Chip} icon="file" label=${name} />`)}</ul>`}
      </div>`;
    case 'answer':
      return html`<${Markdown} text=${entry.text} />`;
    case 'step':
      return html`<${Step} entry=${entry} />`;
    case 'usage':
      return entry.usage && html`<p class="usage">${spent(entry.usage)}</p>`;
    default:
      if (entry.code === 'stopped') return html`<p class="step"><${Icon} name="stop" />${entry.text} ${entry.fix}</p>`;
      return html`<div class="error">
        <${Icon} name="alert" />
        <div class="grow">
          <strong>${entry.text}</strong>
          <p>${withCode(entry.fix)}</p>
          ${entry.details && html`<details><summary>Details</summary><pre>${entry.details}</pre></details>`}
        </div>
      </div>`;
  }
}

/** @param {{entry: Entry}} props */
function Item({ entry }) {
  return useMemo(() => draw(entry), [entry]);
}

/** @param {{chat: import('./protocol.js').Summary, state: import('./protocol.js').State}} props */
function Conversation({ chat, state }) {
  const thread = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const scroller = thread.current?.closest('main');
    if (!scroller || !thread.current) return;
    let following = true;
    let top = 0;
    const onScroll = () => {
      const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < FOLLOW_PX;
      following = atEnd || (following && scroller.scrollTop >= top);
      top = scroller.scrollTop;
    };
    const observer = new ResizeObserver(() => {
      // Someone who has just opened a step's details is reading them.
      if (following && !thread.current?.querySelector('details[open]:focus-within'))
        scroller.scrollTop = scroller.scrollHeight;
    });
    observer.observe(thread.current);
    observer.observe(scroller);
    scroller.addEventListener('scroll', onScroll);
    return () => {
      observer.disconnect();
      scroller.removeEventListener('scroll', onScroll);
    };
  }, []);
  const agent = state.agents.find(({ name }) => name === chat.agent)?.label ?? chat.agent;
  const thinking = chat.running && store.entries.at(-1)?.state !== 'running';
  return html`<div>
    <div class="heading split">
      <h2 class="clip">${[agent, chat.model, chat.title].filter(Boolean).join(' · ')}</h2>
      <button class="bare" aria-label="Close this conversation" title="Close. It stays in History." onClick=${() => openChat('')}>
        <${Icon} name="cross" />
      </button>
    </div>
    <div class="thread" role="log" aria-label="Conversation" aria-busy=${chat.running} ref=${thread}>
      ${store.entries.map((entry, i) => html`<${Item} key=${i} entry=${entry} />`)}
      ${thinking && html`<p class="step" key="working"><${Icon} name="spinner" />Working…</p>`}
    </div>
  </div>`;
}

/** @param {{state: import('./protocol.js').State}} props */
export function Task({ state }) {
  const chat = currentChat();
  if (chat) return html`<${Conversation} key=${chat.id} chat=${chat} state=${state} />`;
  return !state.prompt && html`<${Welcome} />`;
}
