// Words that a style sheet draws before or after an element.
import { isLegible } from './sight.js';

const WORDS = /[\p{L}\p{N}\p{Sc}]/u;

/** @type {WeakMap<CSSStyleSheet, {rules: number, selectors: string[]}>} */
const scannedSheets = new WeakMap();

/**
 * @param {CSSRuleList} rules
 * @returns {string[]}
 */
function generatingSelectors(rules) {
  return [...rules].flatMap((rule) => {
    if (!(rule instanceof CSSStyleRule))
      return rule instanceof CSSGroupingRule ? generatingSelectors(rule.cssRules) : [];
    const content = rule.style.content;
    const isWorded = content.startsWith('attr(') || (content.startsWith('"') && WORDS.test(content));
    return isWorded ? [rule.selectorText.replace(/::?(before|after)/g, '')] : [];
  });
}

/** Asking every element for its pseudo-elements would double a walk, so the sheets say which to ask. */
export function generatingElements() {
  /** @type {Set<Element>} */
  const found = new Set();
  for (const sheet of document.styleSheets) {
    try {
      let scanned = scannedSheets.get(sheet);
      if (scanned?.rules !== sheet.cssRules.length) {
        scanned = { rules: sheet.cssRules.length, selectors: generatingSelectors(sheet.cssRules) };
        scannedSheets.set(sheet, scanned);
      }
      if (scanned.selectors.length)
        for (const el of document.querySelectorAll(`:is(${scanned.selectors})`)) found.add(el);
    } catch {
      // Another origin's sheet cannot be read.
    }
  }
  return found;
}

/**
 * @param {Element} el
 * @param {string} which
 */
export function generatedText(el, which) {
  const style = getComputedStyle(el, which);
  const text = style.content.match(/^"((?:[^"\\]|\\.)*)"/)?.[1].replace(/\\(["\\])/g, '$1') ?? '';
  return WORDS.test(text) && style.display !== 'none' && style.opacity !== '0' && isLegible(el, style)
    ? ` ${text} `
    : '';
}
