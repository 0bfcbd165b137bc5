// Some names contain others (Guinea, Niger, Sudan), so that a loose match picks the wrong one.
export const countries = [
  'Argentina',
  'Canada',
  'Equatorial Guinea',
  'Guinea-Bissau',
  'Guinea',
  'Japan',
  'Nigeria',
  'Niger',
  'Norway',
  'Papua New Guinea',
  'South Sudan',
  'Sudan',
  'Türkiye',
];
export const languages = ['C++', 'C', 'Go', 'JavaScript', 'Java', 'Python', 'Rust'];
export const cities = ['Bergen', 'Berlin', 'Bern', 'Lagos', 'Lisbon', 'New York', 'Osaka', 'Oslo', 'York'];
export const sizes = ['Small', 'Medium', 'Large'];

/** @param {string[]} labels */
export const options = (labels) => labels.map((label) => `<option>${label}</option>`).join('');
