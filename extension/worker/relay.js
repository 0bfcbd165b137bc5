// Relays the protocol between the broker and the tabs under its control. A tab's session is named by the tab's id.

import * as downloads from './downloads.js';
import { Holds, refuse } from './hold.js';
import { notify } from './link.js';
import * as popups from './popups.js';
import { guarding, hostOf, isWeb, NOISE, onWebPages, Refused } from './rules.js';
import * as tabs from './tabs.js';

/**
 * @typedef {{id: number, method: string, params: any, sessionId?: string, expect?: string}} Command
 * @typedef {{tabId: number, holds: Holds, queue: Promise<unknown>, input?: Promise<unknown>, leaving?: Promise<void>}} Controlled
 */

/** How long the page may take over an input, and how long after that its requests still count as the input's. */
const INPUT_MS = 5000;
const AFTERMATH_MS = 500;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Controlled tabs, by their own session and by those of their frames and workers. @type {Map<string, Controlled>} */
const sessions = new Map();

/** @param {number} tabId */
export const controls = (tabId) => sessions.has(String(tabId));

/** Takes control of a tab, and gives its id in the protocol. @param {number} tabId */
export async function attach(tabId) {
  await sessions.get(String(tabId))?.leaving;
  const tab = await tabs.get(tabId);
  if (!isWeb(tab, tabs.isOurs(tabId))) throw new Refused('barred');
  await tabs.wake(tab);
  await chrome.debugger.attach({ tabId }, '1.3').catch(async () => {
    await tabs.get(tabId);
    throw new Refused('barred');
  });
  sessions.set(String(tabId), { tabId, holds: new Holds(), queue: Promise.resolve() });
  // A page can go back by itself, and a command that was checked before it did would land on the panel.
  const [entries, key] = await Promise.all([history(tabId), tabs.targetOf(tabId)]);
  if (entries.some(({ url }) => url.startsWith(location.origin))) {
    await detach(tabId);
    throw new Refused('barred');
  }
  tabs.taken(tabId);
  return { key };
}

/**
 * Refuses what a tab holds, and only then lets go of it.
 * @param {number} tabId @param {Promise<unknown>} [until] It goes on refusing until this.
 */
export async function detach(tabId, until) {
  const tab = sessions.get(String(tabId));
  if (!tab) return;
  tab.leaving ??= (async () => {
    await tab.holds.refuseAll();
    await until;
    await chrome.debugger.detach({ tabId }).catch(() => {});
    forget(tabId);
  })();
  await tab.leaving;
}

/** Lets go of every tab, also those that an earlier life of this worker left attached. */
export async function detachAll() {
  // A click that the page is still handling would otherwise commit with nobody to ask.
  await Promise.all(
    [...sessions.values()].map(({ tabId, holds, input }) => detach(tabId, holds.armed ? input : undefined)),
  );
  const left = (await chrome.debugger.getTargets()).filter(({ attached, tabId }) => attached && tabId);
  await Promise.allSettled(left.map(({ tabId }) => chrome.debugger.detach({ tabId })));
}

/** @param {number} tabId @param {boolean} on @param {string[]} fragile */
export async function arm(tabId, on, fragile) {
  const tab = sessions.get(String(tabId));
  if (!tab) throw new Refused('gone');
  Object.assign(tab.holds, { armed: on, fragile });
  await popups.arm(tabId, on);
}

/** @param {number} tabId */
function forget(tabId) {
  for (const [id, tab] of sessions) if (tab.tabId === tabId) sessions.delete(id);
  popups.forget(tabId);
  tabs.givenBack(tabId);
}

/** @param {number} tabId @param {string} reason */
function lost(tabId, reason) {
  if (!controls(tabId)) return;
  forget(tabId);
  notify({ method: 'Tabrein.lost', sessionId: String(tabId), params: { reason } });
}

/** @param {number} tabId @returns {Promise<{id: number, url: string}[]>} */
async function history(tabId) {
  /** @type {any} */
  const result = await chrome.debugger.sendCommand({ tabId }, 'Page.getNavigationHistory').catch(() => {});
  return result?.entries ?? [];
}

/**
 * Runs a command. Its check starts at once and only its sending waits in line, so pipelined commands stay pipelined.
 * @param {Command} command
 * @param {Map<number, Promise<chrome.tabs.Tab>>} looks Commands that came in one frame share a look at their tab.
 */
export async function run(command, looks) {
  const { method, params, sessionId = '' } = command;
  const tab = sessions.get(sessionId);
  if (!tab || tab.leaving) throw new Refused('gone');
  const { tabId } = tab;
  const target = sessionId === String(tabId) ? { tabId } : { tabId, sessionId };
  const checked = Promise.all([guarding.has(method) || check(command, tabId, looks), tab.queue]);
  // The answer is wrapped so that the line does not wait for it.
  const sent = checked.then(() => {
    if (tab.leaving) throw new Refused('gone');
    if (method.startsWith('Fetch.')) tab.holds.decided(method, params);
    const answer = chrome.debugger.sendCommand(target, method, params);
    if (method.startsWith('Input.')) {
      tab.input = Promise.race([answer.catch(() => {}), pause(INPUT_MS)]).then(() => pause(AFTERMATH_MS));
    }
    return { answer };
  });
  const before = tab.queue;
  tab.queue = sent.then(
    () => {},
    () => before,
  );
  try {
    return await (await sent).answer;
  } catch (error) {
    // Chrome fires no event when one of our own pages detaches.
    if (String(error).includes('Debugger is not attached') && sessions.get(sessionId) === tab) {
      lost(tabId, await whyDetached(tabId, 'canceled'));
    }
    throw error;
  }
}

/** @param {Command} command @param {number} tabId @param {Map<number, Promise<chrome.tabs.Tab>>} looks */
async function check({ method, params, expect }, tabId, looks) {
  if (!onWebPages.has(method)) throw new Refused('unlisted');
  if (!looks.has(tabId)) looks.set(tabId, tabs.get(tabId));
  const tab = (await looks.get(tabId)) ?? {};
  const ours = tabs.isOurs(tabId);
  if (!isWeb(tab, ours)) throw new Refused('barred');
  if (hostOf(expect) && hostOf(expect) !== hostOf(/** @type {chrome.tabs.Tab} */ (tab).url)) throw new Refused('moved');
  if (method === 'Page.navigate' || method === 'Network.loadNetworkResource') {
    if (!hostOf(params.url)) throw new Refused('barred');
  } else if (method === 'Page.navigateToHistoryEntry') {
    const entry = (await history(tabId)).find(({ id }) => id === params.entryId);
    if (!entry || !isWeb(entry, ours)) throw new Refused('barred');
  }
}

/** @param {number} tabId @param {string} ifStillOpen */
function whyDetached(tabId, ifStillOpen) {
  return chrome.tabs.get(tabId).then(
    () => ifStillOpen,
    () => 'gone',
  );
}

chrome.debugger.onEvent.addListener((source, method, /** @type {any} */ params) => {
  const tab = sessions.get(String(source.tabId));
  if (!tab || tab.leaving) {
    if (method === 'Fetch.requestPaused') refuse(source, params.requestId);
    return;
  }
  let did;
  switch (method) {
    case 'Fetch.requestPaused':
      did = tab.holds.paused(source, params);
      // The body comes twice, and the broker reads the exact copy.
      params.request.postData = undefined;
      if (params.responseStatusCode || params.responseErrorReason) params.request = params.responseHeaders = undefined;
      break;
    case 'Page.screencastFrame':
      chrome.debugger.sendCommand(source, 'Page.screencastFrameAck', { sessionId: params.sessionId }).catch(() => {});
      return;
    case 'Page.downloadWillBegin':
      downloads.expect(tab.tabId, params.url, params.suggestedFilename);
      return;
    case 'Target.attachedToTarget':
      if (params.targetInfo.url.startsWith(location.origin)) return;
      sessions.set(params.sessionId, tab);
      break;
    case 'Target.detachedFromTarget':
      sessions.delete(params.sessionId);
      break;
    default:
      if (NOISE.test(method)) return;
  }
  notify({ method, sessionId: source.sessionId ?? String(source.tabId), params, did });
});

// Chrome says target_closed also when a tab shows a page or a frame that extensions may not debug.
chrome.debugger.onDetach.addListener(async ({ tabId }, reason) => {
  if (tabId) lost(tabId, reason === 'canceled_by_user' ? 'canceled' : await whyDetached(tabId, 'barred'));
});

chrome.tabs.onUpdated.addListener(async (tabId, { url }) => {
  if (!url || !controls(tabId) || url.startsWith('about:blank') || hostOf(url)) return;
  notify({ method: 'Tabrein.lost', sessionId: String(tabId), params: { reason: 'barred' } });
  await detach(tabId);
});
