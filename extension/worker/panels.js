// The open panels, the badge, and the small window that stands in for a closed panel.

/**
 * @typedef {object} LinkState
 * @property {'connected' | 'connecting' | 'refused' | 'version' | 'unpaired'} state
 * @property {string} [detail] What is wrong and what to do, for the person.
 * @property {number} [port]
 * @property {string} [code] The pairing code, while it waits to be confirmed.
 */

const PANEL = chrome.runtime.getURL('panel/panel.html');

/** @type {Set<chrome.runtime.Port>} */
const ports = new Set();
/** @type {LinkState} */
let link = { state: 'connecting' };
/** The small window's id. @type {Promise<number | undefined> | undefined} */
let summoned;

export const count = () => ports.size;

/** @param {(note: any) => void} onNote @param {() => void} onCount */
export function listen(onNote, onCount) {
  chrome.runtime.onConnect.addListener((port) => {
    // Only the panel page may answer a prompt.
    const { id, url, origin } = port.sender ?? {};
    if (
      port.name !== 'panel' ||
      id !== chrome.runtime.id ||
      origin !== location.origin ||
      url?.split(/[?#]/)[0] !== PANEL
    ) {
      port.disconnect();
      return;
    }
    ports.add(port);
    port.onMessage.addListener(onNote);
    port.onDisconnect.addListener(() => {
      ports.delete(port);
      onCount();
    });
    onCount();
    port.postMessage({ type: 'link', ...link });
  });
}

/** @param {object} note */
export function tell(note) {
  for (const port of ports) port.postMessage(note);
}

/** @param {LinkState} next */
export function show(next) {
  if (JSON.stringify(next) === JSON.stringify(link)) return;
  link = next;
  tell({ type: 'link', ...link });
}

/** @param {string} text @param {string} [color] */
export async function badge(text, color) {
  await chrome.action.setBadgeText({ text });
  if (color) await chrome.action.setBadgeBackgroundColor({ color });
}

export function summon() {
  if (ports.size > 0 || summoned) return;
  summoned = chrome.windows.create({ url: PANEL, type: 'popup', width: 420, height: 620 }).then(
    (window) => window?.id,
    () => undefined,
  );
}

export async function dismiss() {
  const window = summoned;
  summoned = undefined;
  const id = await window;
  if (id) await chrome.windows.remove(id).catch(() => {});
}

chrome.windows.onRemoved.addListener(async (id) => {
  if (id === (await summoned)) summoned = undefined;
});
