// Keeps the connection to the broker, and says in the panel why there is none.

import { fromBase64, greet, Refusal } from './channel.js';
import * as pairing from './pairing.js';
import * as panels from './panels.js';
import { Socket } from './socket.js';

/** The wait between attempts grows from the first of these to the second. */
const FIRST_RETRY_MS = 100;
const RETRY_MS = 1000;
const HANDSHAKE_MS = 10_000;
/** Tells the broker why we hung up, for `tabrein doctor`. */
const WRONG_CREDENTIAL = 4001;

const DETAILS = {
  credential: (/** @type {number} */ port) =>
    `The program on port ${port} is not the tabrein that this extension is paired with. ${pairing.REMEDY}`,
  stranger: (/** @type {number} */ port) =>
    `Another program is using port ${port}, or tabrein there does not know this extension. Run “tabrein doctor”.`,
  protocol: () => `This extension and tabrein are different versions. ${pairing.UPDATE}`,
};

/** @type {Socket | undefined} */
let current;

/** Sends a message to the broker, if there is one. @param {object} message */
export function notify(message) {
  current?.post(message);
}

/**
 * Connects for ever.
 * @param {(messages: any[], socket: Socket) => void} onMessages
 * @param {() => Promise<void>} reset Undoes all that a broker set up.
 */
export async function stayConnected(onMessages, reset) {
  await reset();
  for (let wait = FIRST_RETRY_MS; ; wait = Math.min(wait * 1.2, RETRY_MS)) {
    const paired = await pairing.current();
    if (paired && (await listening(paired.port))) {
      const socket = new Socket(paired.port);
      try {
        if (await admitted(socket, paired)) {
          current = socket;
          notify({ method: 'Tabrein.panels', params: { count: panels.count() } });
          panels.show({ state: 'connected', port: paired.port });
          for (;;) onMessages(await socket.read(), socket);
        }
      } catch (error) {
        if (error instanceof Refusal) {
          const state = error.why === 'protocol' ? 'version' : 'refused';
          panels.show({ state, port: paired.port, detail: DETAILS[error.why](paired.port) });
          if (error.why === 'credential') socket.close(WRONG_CREDENTIAL);
        }
      }
      socket.close();
      if (current) {
        current = undefined;
        wait = FIRST_RETRY_MS;
        panels.show({ state: 'connecting', port: paired.port });
        await reset();
      }
    } else if (paired) {
      panels.show({ state: 'connecting', port: paired.port });
    }
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

/** Chrome delays a WebSocket by up to 5 s after many have failed, and does not delay a fetch. @param {number} port */
function listening(port) {
  const signal = AbortSignal.timeout(HANDSHAKE_MS);
  return fetch(`http://127.0.0.1:${port}/extension`, {
    method: 'HEAD',
    mode: 'no-cors',
    credentials: 'omit',
    signal,
  }).then(
    () => true,
    () => false,
  );
}

/** @param {Socket} socket @param {pairing.Pairing} paired */
async function admitted(socket, { port, credential, own }) {
  const timer = setTimeout(() => socket.close(), HANDSHAKE_MS);
  try {
    if (!(await socket.opened)) throw new Refusal('stranger');
    socket.channel = await greet(socket, fromBase64(credential), location.origin).catch((error) => {
      throw error instanceof Refusal ? error : new Refusal('stranger');
    });
    const { version } = chrome.runtime.getManifest();
    socket.post({ version, own, ...(await identity()) });
    const [broker] = await socket.read();
    if (broker.welcome) return true;
    await reloadFor(broker.version);
    const detail = `This extension is version ${version} and tabrein is ${broker.version}. ${pairing.UPDATE}`;
    panels.show({ state: 'version', port, detail });
    return false;
  } finally {
    clearTimeout(timer);
  }
}

/** Reloads if our folder now holds the broker's version, but only once for each step. @param {string} wanted */
async function reloadFor(wanted) {
  const step = `${chrome.runtime.getManifest().version} to ${wanted}`;
  const onDisk = await (await fetch('/manifest.json', { cache: 'no-store' })).json();
  const { reloaded } = await chrome.storage.local.get('reloaded');
  if (onDisk.version !== wanted || reloaded === step) return;
  await chrome.storage.local.set({ reloaded: step });
  chrome.runtime.reload();
}

/** Names this profile for good, and this run of the browser for as long as its tab ids last. */
async function identity() {
  const [profile, run] = await Promise.all(
    [chrome.storage.local, chrome.storage.session].map(async (area) => {
      const { id = crypto.randomUUID().slice(0, 8) } = await area.get('id');
      await area.set({ id });
      return id;
    }),
  );
  /** @type {{brand: string}[]} */
  const brands = /** @type {any} */ (navigator).userAgentData?.brands ?? [];
  const brand = brands.find(({ brand }) => !/Chromium|Not.A.Brand/i.test(brand))?.brand ?? 'Chromium';
  return { profile, run, brand };
}
