import $ from 'jquery';
import select2 from 'select2';
import 'select2/dist/css/select2.css';
import { countries, languages, options } from '../choices.js';

select2(window, $);
document.querySelector('main').innerHTML = `
  <p><label for="country">Country</label>
  <select id="country" style="width: 20rem"><option></option>${options(countries)}</select>
  <p><label for="languages">Languages</label>
  <select id="languages" style="width: 20rem" multiple>${options(languages)}</select>`;
$('#country').select2({ placeholder: 'Choose a country' });
$('#languages').select2();

const chosen = (id) =>
  $(id)
    .select2('data')
    .map((option) => option.id);
window.state = () => ({ country: chosen('#country')[0] || null, languages: chosen('#languages') });
