// What the gate needs to know about an element before input reaches it.
import { address } from './capture.js';
import { heldBy, isRichText, isSecret, isTextField, secretFields } from './fields.js';
import { element, idOf, knownRole } from './known.js';
import { forgetLabels, hintOf, nameOf, roleOf } from './names.js';
import { isDrawn } from './sight.js';
import { clip, focused, nearest, squeeze } from './tree.js';

const MOST_FIELDS = 200;
const SUBMITS = 'button:not([type=button], [type=reset]), input[type=submit], input[type=image]';

/** @param {Element} el */
export function isSearch(el) {
  if (el.matches('[type=search], [role=searchbox], [enterkeyhint=search]') || nearest(el, 'search, [role=search]'))
    return true;
  return (
    isTextField(el) &&
    (/^(q|query|search|keywords?)$/i.test(el.name) || /^search\b/i.test(el.ariaLabel ?? el.placeholder))
  );
}

/**
 * A form's controls shadow its properties: one named "elements" hides the list of them.
 * @param {HTMLFormElement} form
 * @returns {Element[]}
 */
function controlsOf(form) {
  return [...Reflect.get(HTMLFormElement.prototype, 'elements', form)];
}

/**
 * @param {HTMLFormElement} form
 * @param {Element | undefined} button
 */
function describeForm(form, button) {
  /** @param {string} name */
  const setting = (name) =>
    button?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name) ?? '';
  const controls = /** @type {HTMLInputElement[]} */ (controlsOf(form));
  const sent = controls.filter(
    (el) =>
      el.name &&
      !el.disabled &&
      el.matches('input, select, textarea') &&
      !el.matches(SUBMITS) &&
      (el.checked || !/^(checkbox|radio)$/.test(el.type)),
  );
  const typed = controls.filter((el) => isTextField(el) && isDrawn(el));
  const method = setting('method').toUpperCase();
  return {
    method: method === 'POST' || method === 'DIALOG' ? method : 'GET',
    action: URL.parse(setting('action') || location.href, document.baseURI)?.href ?? '',
    button: button ? nameOf(button, 'button') : '',
    newTab: !/^(|_self|_top|_parent)$/i.test(setting('target') || (document.querySelector('base')?.target ?? '')),
    search: !!nearest(form, 'search, [role=search]') || (typed.length > 0 && typed.every(isSearch)),
    fields: sent.slice(0, MOST_FIELDS).map((el) => {
      const label = nameOf(el, roleOf(el));
      const secret = isSecret(el, label);
      const value = /^(checkbox|radio)$/.test(el.type) ? (el.value === 'on' ? 'yes' : el.value) : heldBy(el);
      return { label: label || el.name, value: secret ? '' : clip(value, 2000), secret, hidden: el.type === 'hidden' };
    }),
  };
}

/**
 * The form that this input will submit, if Chrome's own validation lets it.
 * @param {Element} el
 * @param {boolean} activates
 * @param {boolean} enter
 */
function formSentBy(el, activates, enter) {
  const form = 'form' in el && el.form instanceof HTMLFormElement ? el.form : null;
  if (!form) return null;
  const pressed = activates && el.matches(SUBMITS);
  if (!pressed && !(enter && el instanceof HTMLInputElement)) return null;
  const button = pressed ? el : controlsOf(form).find((control) => control.matches(SUBMITS));
  const checked = !form.matches('[novalidate]') && !button?.hasAttribute('formnovalidate');
  return checked && form.matches(':invalid') ? null : describeForm(form, button);
}

/**
 * @param {number} id
 * @param {'click' | 'enter' | 'space' | ''} input
 */
export function describe(id, input) {
  forgetLabels();
  const own = element(id);
  // A click on a label, or on something inside a button or link, is a click on that.
  const outer =
    input === 'click' && !roleOf(own) ? nearest(own, (el) => !!roleOf(el) || el.localName === 'label') : null;
  const el = (outer instanceof HTMLLabelElement ? outer.control : outer) ?? own;
  const takesText = isTextField(el) || isRichText(el);
  const claimed = roleOf(el) || knownRole(el) || 'generic';
  // A field takes text whatever role its page gives it.
  const role = takesText && /^(checkbox|radio|switch|menuitem)/.test(claimed) ? 'textbox' : claimed;
  const isPage = el === document.body && !takesText;
  const name = isPage
    ? ''
    : nameOf(el, role === 'generic' ? 'clickable' : role) || hintOf(el) || squeeze(el.textContent?.slice(0, 60) ?? '');
  const activates = input === 'click' ? !takesText : input !== '' && !takesText && !isPage;
  const link = activates ? nearest(el, 'a[href], area[href]')?.getAttribute('href') : null;
  const secret = isSecret(el, name);
  const secrets = secretFields().filter((field) => field.value);
  const search = isSearch(el) || (takesText && role === 'combobox');
  return {
    role,
    name,
    frameURL: address(),
    activates,
    href: link && !/^\s*(#|javascript:)/i.test(link) ? (URL.parse(link, document.baseURI)?.href ?? '') : '',
    search,
    message: takesText && !search && !secret && (!(el instanceof HTMLInputElement) || el.type === 'text'),
    secret,
    current: secret ? '' : clip(heldBy(el), 2000),
    form: formSentBy(el, activates, input === 'enter'),
    secrets: secrets.map((field) => field.value),
    password: secrets.some((field) => field.type === 'password' || /password/.test(field.autocomplete)),
  };
}

/** The element that keys will reach in this document. */
export function focus() {
  const el = focused() ?? document.documentElement;
  return { id: idOf(el), isFrame: el.matches('iframe, frame'), isPage: el === document.body && !isRichText(el) };
}
