// Where the credential comes from: a file that `tabrein setup` wrote, or in the store build a code that the person
// confirms here and in `tabrein pair`.

import { introduce } from './channel.js';
import * as panels from './panels.js';
import { Socket } from './socket.js';

/** @typedef {{port: number, credential: string, own?: boolean}} Pairing */

const DEFAULT_PORT = 8747;
const manifest = chrome.runtime.getManifest();
const fromStore = 'optional_permissions' in manifest;
const ACCESS = /** @type {chrome.permissions.Permissions} */ ({
  permissions: manifest.optional_permissions,
  origins: manifest.optional_host_permissions,
});

export const REMEDY = fromStore
  ? 'Run “tabrein pair” to pair it again.'
  : 'Run “tabrein setup”, and load the extension from the folder that it names.';
export const UPDATE = fromStore
  ? 'Update whichever is older.'
  : 'Run “tabrein setup”, then reload the extension at chrome://extensions.';

/** The pairing under way. @type {Socket | undefined} */
let attempt;
/** The one whose code the person has confirmed here. @type {Socket | undefined} */
let confirmed;
/** @type {Omit<panels.LinkState, 'state'>} */
let progress = { port: DEFAULT_PORT };

/**
 * Reads the pairing afresh, since the port or the credential may have changed. Its call of one of Chrome's APIs also
 * keeps the worker alive while there is no broker.
 * @returns {Promise<Pairing | undefined>}
 */
export async function current() {
  const stored = /** @type {{pairing?: Pairing}} */ (await chrome.storage.local.get('pairing'));
  if (fromStore) {
    if (!attempt && stored.pairing && (await chrome.permissions.contains(ACCESS))) return stored.pairing;
    panels.show({ state: 'unpaired', ...progress });
    return undefined;
  }
  try {
    return await (await fetch('/pairing.json', { cache: 'no-store' })).json();
  } catch {
    panels.show({ state: 'refused', detail: `This copy of the extension is not paired. ${REMEDY}` });
    return undefined;
  }
}

/** @param {typeof progress} next */
function report(next) {
  progress = next;
  panels.show({ state: 'unpaired', ...progress });
}

/** Starts to pair. It must follow a click in the panel, which lets it ask for access to sites. @param {number} [port] */
export async function begin(port = DEFAULT_PORT) {
  if (!fromStore || !Number.isInteger(port) || port < 1 || port > 65535) return;
  const granted = await chrome.permissions.request(ACCESS).catch(() => chrome.permissions.contains(ACCESS));
  if (!granted) {
    report({ port, detail: 'Agents cannot work without access to sites. Pair again, and allow it.' });
    return;
  }
  attempt?.close();
  const socket = new Socket(port);
  attempt = socket;
  let detail = `Nothing on port ${port} is waiting to pair. Run “tabrein pair” first.`;
  try {
    await socket.opened;
    const { channel, code } = await introduce(socket, location.origin);
    socket.channel = channel;
    detail = 'The pairing was refused or took too long. Run “tabrein pair” again.';
    report({ port, code });
    const [{ credential }] = await socket.read();
    // A program squatting on the port would send its credential without waiting.
    if (confirmed !== socket || typeof credential !== 'string') throw new Error('unconfirmed');
    await chrome.storage.local.set({ pairing: { port, credential } });
    progress = { port };
    panels.show({ state: 'connecting', port });
  } catch {
    if (attempt === socket) report({ port, detail });
  }
  socket.close();
  if (attempt === socket) attempt = undefined;
}

/** The person says that the terminal shows the same code. */
export function confirm() {
  if (!attempt?.channel || confirmed === attempt) return;
  confirmed = attempt;
  attempt.post({ confirmed: true });
}
