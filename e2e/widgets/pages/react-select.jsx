import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import AsyncSelect from 'react-select/async';
import { cities, countries, languages, sizes } from '../choices.js';

const toOptions = (labels) => labels.map((label) => ({ label, value: label }));
const searchCities = (text) =>
  new Promise((resolve) => {
    const found = cities.filter((city) => city.toLowerCase().includes(text.toLowerCase()));
    setTimeout(resolve, 300, toOptions(found));
  });

function Form() {
  const [values, setValues] = useState({ country: null, languages: [], city: null, size: null });
  window.state = () => ({
    country: values.country?.value ?? null,
    languages: values.languages.map((option) => option.value),
    city: values.city?.value ?? null,
    size: values.size?.value ?? null,
  });
  const field = (name) => ({
    inputId: name,
    value: values[name],
    onChange: (value) => setValues((old) => ({ ...old, [name]: value })),
  });
  return (
    <>
      <label htmlFor="country">Country</label>
      <Select {...field('country')} options={toOptions(countries)} />
      <label htmlFor="languages">Languages</label>
      <Select {...field('languages')} options={toOptions(languages)} isMulti />
      <label htmlFor="city">City</label>
      <AsyncSelect {...field('city')} loadOptions={searchCities} />
      <label htmlFor="size">Size</label>
      <Select {...field('size')} options={toOptions(sizes)} menuPortalTarget={document.body} />
    </>
  );
}

createRoot(document.querySelector('main')).render(<Form />);
