// What the rig looks at a page with. page.go puts this before an expression, in a scope of their own.
// biome-ignore-all lint/correctness/noUnusedVariables: the expressions in the Go files call these.

/**
 * Resolves with look's first truthy value, or with nothing after `ms`. The timer sees what changes no node.
 * The default is far past Patience: a wait that gave up here first would pass for one that succeeded.
 */
function until(look, ms = 600_000) {
  return new Promise((resolve, reject) => {
    const finish = (settle, value) => {
      observer.disconnect();
      clearInterval(timer);
      clearTimeout(limit);
      settle(value);
    };
    const check = () => {
      try {
        const value = look();
        if (value) finish(resolve, value);
      } catch (error) {
        finish(reject, error);
      }
    };
    const observer = new MutationObserver(check);
    const timer = setInterval(check, 100);
    const limit = setTimeout(() => finish(resolve), ms);
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    check();
  });
}

/** The middle of the enabled control under root whose text or label starts with `label`, once it is on top. */
function aim(root, label, aimed = () => {}) {
  const names = (el) =>
    [el.ariaLabel, el.innerText, el.labels?.[0]?.innerText, el.placeholder, el.title].map((name) => name?.trim());
  const all = [...root.querySelectorAll('button, a, input, select, textarea, summary, [role]')].filter(
    (el) =>
      el.matches(':is(:read-write, :enabled, a, summary, [tabindex]):not(dialog, [role$=dialog], [role=tabpanel])') &&
      el.checkVisibility(),
  );
  const control =
    all.find((el) => names(el).includes(label)) ?? all.find((el) => names(el).some((name) => name?.startsWith(label)));
  if (!control || control.disabled || control.ariaDisabled === 'true') return;
  control.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const box = control.getBoundingClientRect();
  const at = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  const top = document.elementFromPoint(at.x, at.y);
  if (!isOn(control, top)) return;
  aimed(control);
  return at;
}

function isOn(control, el) {
  return control.contains(el) || control.labels?.[0]?.contains(el);
}

/** Keeps the next click from the page if the control has moved from under it, and says so in rigMissed. */
function expectClick(control) {
  window.rigMissed = false;
  window.rigWatch?.abort();
  window.rigWatch = new AbortController();
  const check = (event) => {
    window.rigMissed = !isOn(control, event.target);
    if (!window.rigMissed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('click', check, { capture: true, once: true, signal: window.rigWatch.signal });
}

function prompts() {
  return [...document.querySelectorAll('[role=alertdialog]')].filter((el) => el.checkVisibility());
}

/** Gives the first prompt that has no mark yet this one, and describes it. */
function markPrompt(mark) {
  const prompt = prompts().find((el) => !el.rigMark);
  if (!prompt) return;
  prompt.rigMark = mark;
  return { text: prompt.innerText, buttons: [...prompt.querySelectorAll('button')].map((el) => el.innerText.trim()) };
}

function marked(mark) {
  return prompts().find((el) => el.rigMark === mark);
}
