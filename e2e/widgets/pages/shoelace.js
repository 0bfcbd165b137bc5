import '@shoelace-style/shoelace/dist/themes/light.css';
import '@shoelace-style/shoelace/dist/components/checkbox/checkbox.js';
import '@shoelace-style/shoelace/dist/components/input/input.js';
import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/radio/radio.js';
import '@shoelace-style/shoelace/dist/components/radio-group/radio-group.js';
import '@shoelace-style/shoelace/dist/components/range/range.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import '@shoelace-style/shoelace/dist/components/switch/switch.js';
import { sizes } from '../choices.js';

document.querySelector('main').innerHTML = `
  <sl-input label="Name"></sl-input>
  <sl-select label="Size">${sizes.map((size) => `<sl-option value="${size}">${size}</sl-option>`).join('')}</sl-select>
  <p><sl-switch>Alerts</sl-switch></p>
  <p><sl-checkbox>Remote</sl-checkbox></p>
  <sl-radio-group label="Plan" value="Free">
    <sl-radio value="Free">Free</sl-radio>
    <sl-radio value="Team">Team</sl-radio>
    <sl-radio value="Business">Business</sl-radio>
  </sl-radio-group>
  <sl-range label="Volume" value="30"></sl-range>`;

const element = (tag) => document.querySelector(`sl-${tag}`);
window.state = () => ({
  name: element('input').value,
  size: element('select').value,
  alerts: element('switch').checked,
  remote: element('checkbox').checked,
  plan: element('radio-group').value,
  volume: element('range').value,
});
