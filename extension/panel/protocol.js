// The shapes that internal/panel sends.

/**
 * @typedef {object} State
 * @property {string} version
 */

export {};
