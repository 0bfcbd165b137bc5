// A dropdown made of plain elements, as application sites build them: ARIA's select-only combobox.

const box = /** @type {HTMLElement} */ (document.getElementById('experience'));
const list = /** @type {HTMLElement} */ (document.getElementById('experience-options'));
const value = /** @type {HTMLInputElement} */ (document.getElementById('experience-value'));
const options = [...list.children];
let active = 0;

/** @param {boolean} open */
function show(open) {
  list.hidden = !open;
  box.ariaExpanded = String(open);
  box.setAttribute('aria-activedescendant', open ? (options[active]?.id ?? '') : '');
  for (const option of options) option.classList.toggle('active', option === options[active]);
}

/** @param {number} index */
function choose(index) {
  active = index;
  for (const option of options) option.ariaSelected = String(option === options[index]);
  value.value = options[index]?.textContent ?? '';
  box.textContent = value.value;
  show(false);
}

box.addEventListener('click', () => show(Boolean(list.hidden)));
box.addEventListener('blur', () => show(false));
box.addEventListener('keydown', (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === 'Escape') show(false);
  if (!step && event.key !== 'Enter' && event.key !== ' ') return;
  event.preventDefault();
  if (list.hidden) return show(true);
  if (!step) return choose(active);
  active = (active + step + options.length) % options.length;
  show(true);
});

// The box keeps the focus, or its blur would close the list before the click lands.
list.addEventListener('mousedown', (event) => event.preventDefault());
for (const [index, option] of options.entries()) option.addEventListener('click', () => choose(index));
