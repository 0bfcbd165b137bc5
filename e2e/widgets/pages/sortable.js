import Sortable from 'sortablejs';

const items = (names) =>
  names
    .map((name) => `<li data-id="${name}" style="border: 1px solid; margin: 4px; padding: 8px">${name}</li>`)
    .join('');
document.querySelector('main').innerHTML = `
  <h2>To do</h2><ul id="todo">${items(['Plan', 'Build', 'Test'])}</ul>
  <h2>Done</h2><ul id="done">${items(['Research', 'Sketch'])}</ul>`;

// Sortable uses native drag and drop; with ?pointer in the address it follows pointer events instead.
const settings = { group: 'tasks', animation: 150, forceFallback: new URLSearchParams(location.search).has('pointer') };
const todo = Sortable.create(document.querySelector('#todo'), { ...settings });
const done = Sortable.create(document.querySelector('#done'), { ...settings });

window.state = () => ({ todo: todo.toArray(), done: done.toArray() });
