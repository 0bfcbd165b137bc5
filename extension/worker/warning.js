// While a tab shows a security warning, such as for a bad certificate, Chrome keeps the debugger attached but refuses
// every command, even to detach. Requests still pause, so nothing that needs the network can lead out of it.

/** How long a tab gets to leave its warning. */
const LEAVE_MS = 2000;

/** Gives the tab, if a warning in it is why a command failed. @param {number} tabId @param {unknown} error */
export async function behind(tabId, error) {
  if (!String(error).includes('Cannot attach to this target')) return undefined;
  const top = await chrome.webNavigation.getFrame({ tabId, frameId: 0 });
  return top?.errorOccurred ? chrome.tabs.get(tabId) : undefined;
}

/**
 * Puts a plain error page in place of the warning. Not about:blank, which would get this extension's origin.
 * @param {chrome.tabs.Tab} tab
 */
export async function leave({ id = -1, url = '' }) {
  const address = `blob:${new URL(url).origin}/left`;
  /** @type {PromiseWithResolvers<void>} */
  const left = Promise.withResolvers();
  /** @param {number} tabId @param {unknown} _ @param {chrome.tabs.Tab} now */
  const listener = (tabId, _, now) => {
    if (tabId === id && now.url === address && now.status === 'complete') left.resolve();
  };
  chrome.tabs.onUpdated.addListener(listener);
  setTimeout(left.resolve, LEAVE_MS);
  try {
    await chrome.tabs.update(id, { url: address });
    await left.promise;
  } finally {
    chrome.tabs.onUpdated.removeListener(listener);
  }
}
