// What the panel knows. Anything may `update` it; the page is drawn again from `store`.

/**
 * @typedef {object} Link The worker's connection to the broker.
 * @property {'connected' | 'connecting' | 'refused' | 'version' | 'unpaired'} state
 * @property {string} [detail]
 * @property {number} [port]
 * @property {string} [code] The pairing code, while one is on offer.
 */

export const store = {
  /** @type {Link} */
  link: { state: 'connecting' },
  /** @type {import('./protocol.js').State | undefined} Absent while there is no broker. */
  state: undefined,
  /** The last command's failure, in words. */
  problem: '',
};

/** @type {() => void} */
let draw = () => {};

/** @param {Partial<typeof store>} changes */
export function update(changes) {
  Object.assign(store, changes);
  draw();
}

/** @param {() => void} listener Called now, and after each update. */
export function onUpdate(listener) {
  draw = listener;
  draw();
}
