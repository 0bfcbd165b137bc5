// The steps of request holding that cannot wait for the broker, which does the rest in internal/browser/hold.go.

const SAFE = new Set(['GET', 'HEAD', 'OPTIONS']);

/** Mirrors `safe` in hold.go. @param {{method: string, url: string, headers: Record<string, string>}} request */
const safe = ({ method, url, headers }) =>
  SAFE.has(method) &&
  !/[?&](_(http)?method=|query=(\+|%20|%0A)*mutation)/i.test(url) &&
  !Object.keys(headers).some((name) => /^x-(http-method(-override)?|method-override)$/i.test(name));

/** The paused requests of one tab. */
export class Holds {
  armed = false;
  /** Requests that would not survive being parked, as "METHOD address". @type {string[]} */
  fragile = [];
  /** Those that wait for the broker. @type {Map<string, chrome.debugger.DebuggerSession>} */
  #waiting = new Map();
  /** @type {Set<string>} */
  #parked = new Set();

  /**
   * Takes the first step for a paused request, and says which.
   * @param {chrome.debugger.DebuggerSession} source @param {any} event
   * @returns {'continued' | 'parked' | undefined}
   */
  paused(source, { requestId, redirectedRequestId, request, resourceType, responseStatusCode, responseErrorReason }) {
    const proceed = (/** @type {object} */ changes) =>
      chrome.debugger.sendCommand(source, 'Fetch.continueRequest', { requestId, ...changes }).catch(() => {});
    if (responseStatusCode || responseErrorReason) {
      if (!this.#parked.has(requestId)) {
        proceed({});
        return 'continued';
      }
    } else if (this.#parked.delete(redirectedRequestId)) {
      // The broker allowed it, and is about to restore its headers.
    } else if (safe(request)) {
      if (resourceType !== 'Document') {
        proceed({ interceptResponse: true });
        return 'continued';
      }
    } else if (this.armed && !this.fragile.includes(`${request.method} ${request.url.split('?')[0]}`)) {
      // Chrome sends a paused request when the debugger detaches. One that has already failed stays failed.
      this.#parked.add(requestId);
      proceed({ url: `blob:${originOf(request)}/held`, interceptResponse: true });
      return 'parked';
    }
    this.#waiting.set(requestId, source);
    return undefined;
  }

  /** Notes one of the broker's Fetch commands. @param {string} method @param {any} params */
  decided(method, { requestId, url }) {
    this.#waiting.delete(requestId);
    if (url) this.#parked.add(requestId);
    if (method === 'Fetch.failRequest') this.#parked.delete(requestId);
  }

  refuseAll() {
    const refusals = [...this.#waiting].map(([requestId, source]) => refuse(source, requestId));
    this.#waiting.clear();
    return Promise.all(refusals);
  }
}

/**
 * Decides a pause with no broker to ask. What has been sent gets its answer, or it would look failed and be sent again.
 * @param {chrome.debugger.DebuggerSession} source @param {any} event
 */
export function decideAlone(source, event) {
  const { requestId, redirectedRequestId, request, resourceType, responseStatusCode, responseErrorReason } = event;
  // A form's answer is often a redirect. Where any other page may lead is for the gate to say.
  const answersForm = redirectedRequestId && request.headers.Referer?.startsWith(`${new URL(request.url).origin}/`);
  const reads = !responseErrorReason && safe(request) && (resourceType !== 'Document' || answersForm);
  if (!responseStatusCode && !reads) refuse(source, requestId);
  else chrome.debugger.sendCommand(source, 'Fetch.continueRequest', { requestId }).catch(() => {});
}

/** @param {chrome.debugger.DebuggerSession} source @param {string} requestId */
function refuse(source, requestId) {
  return chrome.debugger
    .sendCommand(source, 'Fetch.failRequest', { requestId, errorReason: 'Aborted' })
    .catch(() => {});
}

/** @param {{url: string, headers: Record<string, string>}} request */
function originOf({ url, headers }) {
  return headers.Origin?.startsWith('http') ? headers.Origin : new URL(url).origin;
}
