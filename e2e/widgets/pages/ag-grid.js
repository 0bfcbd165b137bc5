import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
import { cities } from '../choices.js';

ModuleRegistry.registerModules([AllCommunityModule]);
document.querySelector('main').innerHTML = '<h2>Orders</h2><div id="grid" style="height: 400px"></div>';
const grid = createGrid(document.querySelector('#grid'), {
  columnDefs: [{ field: 'order' }, { field: 'city' }, { field: 'quantity', editable: true }],
  rowData: Array.from({ length: 1000 }, (_, i) => ({
    order: `Order ${i + 1}`,
    city: cities[i % cities.length],
    quantity: ((i * 37) % 1000) + 1,
  })),
});

window.state = () => {
  const rows = [];
  grid.forEachNodeAfterFilterAndSort((node) => rows.push(node.data));
  const sorted = grid.getColumnState().filter((column) => column.sort);
  return { sort: Object.fromEntries(sorted.map((column) => [column.colId, column.sort])), rows };
};
