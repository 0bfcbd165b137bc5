// The Settings view: the mode, grants, the browser that agents use, and the doctor's checks.
import { act } from './broker.js';
import { Icon } from './icon.js';
import { html, useState } from './preact.js';
import { count, when, withCode } from './words.js';

/** @typedef {{state: import('./protocol.js').State}} Props */

const MODES = [
  { mode: 'watch', label: 'Watch', means: 'Asks before every click and keystroke.' },
  {
    mode: 'normal',
    label: 'Normal',
    means: 'Asks before anything is sent, bought or deleted, or private data goes to a new site.',
  },
  { mode: 'trust', label: 'Trust', means: 'For 60 minutes, asks only about cookies, scripts and protected sites.' },
];

/** @param {Event & {currentTarget: HTMLInputElement | HTMLSelectElement}} event */
function setMode(event) {
  if (event.isTrusted) act('mode', { mode: event.currentTarget.value });
}

/** The mode, in the header. @param {Props} props */
export function ModeChoice({ state }) {
  return html`<select aria-label="Mode" title="When agents must ask you" value=${state.mode} onChange=${setMode}>
    ${MODES.map(({ mode, label }) => html`<option value=${mode}>${label}</option>`)}
  </select>`;
}

/** @param {Props} props */
function Modes({ state }) {
  return html`<section>
    <h2 id="modes">Mode</h2>
    <fieldset class="rows" aria-labelledby="modes">
      ${MODES.map(
        ({ mode, label, means }) => html`<label class="row high">
          <input type="radio" name="mode" value=${mode} checked=${mode === state.mode} onChange=${setMode} />
          <span class="grow"><strong>${label}</strong><span class="quiet">${means}</span></span>
        </label>`,
      )}
    </fieldset>
  </section>`;
}

/** @param {Props} props */
function Grants({ state }) {
  const rows = state.grants.map(
    ({ id, text, who, since }) => html`<li class="row" key=${id}>
      <span class="grow">${text}<span class="quiet">${[who, when(since)].filter(Boolean).join(' · ')}</span></span>
      <button class="small" aria-label=${`Revoke: ${text}`} onClick=${() => act('grant.revoke', { id })}>Revoke</button>
    </li>`,
  );
  return html`<section>
    <h2>Remembered choices</h2>
    ${rows.length > 0 ? html`<ul class="rows">${rows}</ul>` : html`<p class="quiet">None. “Allow once” remembers nothing.</p>`}
  </section>`;
}

/** @param {Props} props */
function Browsers({ state }) {
  // One browser is still a choice while the chosen one is closed.
  if (state.browsers.every(({ id }) => id === state.chosen)) return null;
  return html`<section>
    <h2 id="browsers">Agents open their tabs in</h2>
    <fieldset class="rows" aria-labelledby="browsers">
      ${state.browsers.map(
        ({ id, name }) => html`<label class="row" key=${id}>
          <input type="radio" name="browser" checked=${id === state.chosen} onChange=${() => act('browser.choose', { id })} />
          <span class="grow">${name}</span>
          ${id === state.here && html`<span class="tag">This one</span>`}
        </label>`,
      )}
    </fieldset>
  </section>`;
}

function Checks() {
  const [checks, setChecks] = useState(/** @type {import('./protocol.js').Check[] | undefined} */ (undefined));
  const [running, setRunning] = useState(false);
  const run = async () => {
    if (running) return;
    setRunning(true);
    setChecks(await act('doctor'));
    setRunning(false);
  };
  const failed = checks?.filter(({ ok }) => !ok).length;
  const verdict = failed ? `${count(failed, 'problem')} found.` : 'Everything works.';
  return html`<section>
    <div class="split">
      <h2>Set-up</h2>
      <button class="small" aria-disabled=${running} onClick=${run}>${running && html`<${Icon} name="spinner" />`}Run checks</button>
    </div>
    <p class="quiet" role="status">${running ? 'Checking…' : checks ? verdict : withCode('The same checks as `tabrein doctor`.')}</p>
    ${
      checks &&
      html`<ul class="rows">
        ${checks.map(
          ({ name, ok, unused, detail, cause, fix }) => html`<li class=${`row high ${ok ? '' : 'failed'}`}>
            <${Icon} name=${unused ? 'dash' : ok ? 'check' : 'alert'} />
            <div class="grow">
              <strong>${name}<span class="unseen">${unused ? ': not used' : ok ? ': passed' : ': failed'}</span></strong>
              <span class="quiet">${withCode(cause ?? detail)}</span>
              <span>${withCode(fix)}</span>
            </div>
          </li>`,
        )}
      </ul>`
    }
  </section>`;
}

/** @param {Props} props */
export function Settings({ state }) {
  return html`<div class="view">
    <${Modes} state=${state} />
    <${Grants} state=${state} />
    <${Browsers} state=${state} />
    <${Checks} />
    <p class="quiet">tabrein ${state.version}</p>
  </div>`;
}
