import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';

// altInput hides the original input, so only a label around both still names the visible one.
document.querySelector('main').innerHTML = `
  <p><label for="start">Start date</label> <input id="start">
  <p><label>End date <input id="end"></label>`;
const start = flatpickr('#start');
const end = flatpickr('#end', { altInput: true, altFormat: 'F j, Y', dateFormat: 'Y-m-d' });

const chosen = (picker) => picker.selectedDates.map((date) => picker.formatDate(date, 'Y-m-d'))[0] ?? null;
window.state = () => ({ start: chosen(start), end: chosen(end) });
