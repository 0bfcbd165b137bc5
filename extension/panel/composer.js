// Where the person writes a task or a reply, with its tabs and files.
import { act } from './broker.js';
import { attach, send } from './chat.js';
import { Icon } from './icon.js';
import { html, useRef, useState } from './preact.js';
import { currentChat, store, update } from './store.js';
import { useTabs } from './tabs.js';

/** @typedef {import('./tabs.js').OpenTab} OpenTab */

const MAX_MENTIONS = 6;
const REPLY_KEY = navigator.platform.startsWith('Mac') ? '⌘' : 'Ctrl';

/** @param {{icon: 'tab' | 'file', label: string, note?: string, remove?: () => void}} props */
export function Chip({ icon, label, note, remove }) {
  return html`<li class="chip" title=${note ?? label}>
    <${Icon} name=${icon} /><span class="clip">${label}</span>
    ${remove && html`<button class="bare" aria-label=${`Remove ${label}`} onClick=${remove}><${Icon} name="cross" /></button>`}
  </li>`;
}

/** @param {{agents: import('./protocol.js').State['agents']}} props */
function AgentChoice({ agents }) {
  /** @param {{currentTarget: HTMLSelectElement}} event */
  const choose = (event) => update({ agent: event.currentTarget.value });
  return html`<select aria-label="Agent and model for a new task" value=${store.agent} onChange=${choose}>
    <option value="">Any agent</option>
    ${agents.map(
      ({ name, label, models }) => html`<optgroup label=${label}>
        <option value=${name}>${label}</option>
        ${models?.map((model) => html`<option value=${`${name}:${model}`}>${label} · ${model}</option>`)}
      </optgroup>`,
    )}
  </select>`;
}

/** @param {{tabs: OpenTab[], active: number, pick: (tab: OpenTab) => void}} props */
function Mentions({ tabs, active, pick }) {
  // Pressing the mouse must not take the focus, which would close the list.
  const keepFocus = (/** @type {Event} */ event) => event.preventDefault();
  return html`<div class="mentions rows" id="mentions" role="listbox" aria-label="Open tabs" onMouseDown=${keepFocus}>
    ${tabs.map(
      (tab, i) => html`<div class="row" id=${`mention-${i}`} role="option" tabindex="-1"
        aria-selected=${i === active} onClick=${() => pick(tab)}>
        <${Icon} name="tab" />
        <span class="grow"><span class="clip">${tab.title}</span><span class="quiet clip">${tab.host}</span></span>
      </div>`,
    )}
  </div>`;
}

/** @param {{state: import('./protocol.js').State}} props */
export function Composer({ state }) {
  const open = useTabs();
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const chooser = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [status, report] = useState('');
  const [mention, setMention] = useState(/** @type {{at: number, query: string, active: number} | null} */ (null));
  const chat = currentChat();
  const picked = open.filter(({ id }) => store.picked.includes(id));
  const inView = open.find((tab) => tab.inView && tab.id !== store.withheld && !picked.includes(tab));
  const offered = open
    .filter(
      (tab) => mention && !picked.includes(tab) && `${tab.title} ${tab.host}`.toLowerCase().includes(mention.query),
    )
    .slice(0, MAX_MENTIONS);
  const ready = store.draft.trim() !== '' && !status;

  /** @param {boolean} reply */
  const submit = (reply) => {
    if (!ready) return;
    // A reply hands over only what was picked: the person may have moved on to a page of their own.
    const tabs = [...(inView && !reply ? [inView] : []), ...picked].map(({ id }) => id);
    field.current?.focus();
    send({ reply, tabs, report });
  };

  /** @param {OpenTab} tab */
  const pick = (tab) => {
    if (!mention) return;
    // The host and not the title, since a page's words must not pass for the person's.
    const head = `${store.draft.slice(0, mention.at)}@${tab.host} `;
    update({ draft: head + store.draft.slice(field.current?.selectionStart), picked: [...store.picked, tab.id] });
    field.current?.setSelectionRange(head.length, head.length);
    setMention(null);
  };

  /** @param {{currentTarget: HTMLTextAreaElement}} event */
  const onInput = ({ currentTarget: { value, selectionStart } }) => {
    const query = /(?:^|\s)@(\S*)$/.exec(value.slice(0, selectionStart))?.[1];
    update({ draft: value });
    setMention(
      query === undefined ? null : { at: selectionStart - query.length - 1, query: query.toLowerCase(), active: 0 },
    );
  };

  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    // An input method's Enter picks a word. Some report it only by this key code.
    if (event.isComposing || event.keyCode === 229) return;
    const step = { ArrowDown: 1, ArrowUp: offered.length - 1 }[event.key];
    const tab = mention && offered[mention.active];
    if (tab && step !== undefined) setMention({ ...mention, active: (mention.active + step) % offered.length });
    else if (tab && (event.key === 'Enter' || event.key === 'Tab')) pick(tab);
    else if (tab && event.key === 'Escape') setMention(null);
    else if (event.key === 'Enter' && !event.shiftKey) submit(Boolean(chat) && (event.ctrlKey || event.metaKey));
    else return;
    event.preventDefault();
  };

  /** @param {ClipboardEvent} event */
  const onPaste = (event) => {
    // Office programs copy a picture of the text along with it.
    if (!event.clipboardData?.files.length || event.clipboardData.types.includes('text/rtf')) return;
    event.preventDefault();
    attach(event.clipboardData.files);
  };

  /** @param {{currentTarget: HTMLInputElement}} event */
  const onChosen = ({ currentTarget: input }) => {
    attach(input.files ?? []);
    input.value = '';
  };

  const chips = [
    inView &&
      html`<${Chip} icon="tab" label=${inView.title} note=${`A new task gets this tab: ${inView.host}`}
        remove=${() => update({ withheld: inView.id })} />`,
    ...picked.map(
      (tab) => html`<${Chip} icon="tab" label=${tab.title} note=${tab.host}
        remove=${() => update({ picked: store.picked.filter((id) => id !== tab.id) })} />`,
    ),
    ...store.files.map(
      (file) => html`<${Chip} icon="file" label=${file.name}
        remove=${() => update({ files: store.files.filter((other) => other !== file) })} />`,
    ),
  ].filter(Boolean);
  const listed = mention && offered.length > 0;
  return html`<section class="composer" aria-label="Write to the agent">
    ${listed && html`<${Mentions} tabs=${offered} active=${mention.active} pick=${pick} />`}
    <div class="box">
      ${chips.length > 0 && html`<ul class="chips" aria-label="Goes with the message">${chips}</ul>`}
      <textarea id="message" ref=${field} aria-label="Message" value=${store.draft} readonly=${Boolean(status)}
        placeholder="Describe a task. @ adds a tab, and Shift+Enter a new line." aria-autocomplete="list"
        aria-controls=${listed ? 'mentions' : undefined} aria-activedescendant=${listed ? `mention-${mention.active}` : undefined}
        onInput=${onInput} onKeyDown=${onKeyDown} onPaste=${onPaste} onBlur=${() => setMention(null)} />
      <p class=${status ? 'quiet clip' : 'unseen'} role="status">${status}</p>
      <div class="tools">
        <div class="picks">
          <button class="bare" aria-label="Attach files" title="Attach files" onClick=${() => chooser.current?.click()}><${Icon} name="clip" /></button>
          <input type="file" multiple hidden ref=${chooser} onChange=${onChosen} />
          <${AgentChoice} agents=${state.agents} />
        </div>
        <div class="sends">
          ${
            chat?.running
              ? html`<button class="small" onClick=${() => act('chat.stop', { id: chat.id })}>Interrupt</button>`
              : chat &&
                html`<button class="small" disabled=${!ready} onClick=${() => submit(true)}>Reply <kbd>${REPLY_KEY} ↵</kbd></button>`
          }
          <button class="small primary" disabled=${!ready} onClick=${() => submit(false)}>New task <kbd>↵</kbd></button>
        </div>
      </div>
    </div>
  </section>`;
}
