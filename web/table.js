// The table of kernels, with its order and its filters.

const KERNEL_COLUMNS = [
  {heading: 'Target', of: kernel => kernel.image.target, isText: true},
  {heading: 'VGPRs', of: kernel => kernel.arch_vgprs},
  {heading: 'AGPRs', of: kernel => kernel.agprs},
  {heading: 'SGPRs', of: kernel => kernel.sgprs},
  {heading: 'VGPR spills', of: kernel => kernel.vgpr_spills, isCost: true},
  {heading: 'SGPR spills', of: kernel => kernel.sgpr_spills, isCost: true},
  {
    heading: 'LDS',
    of: kernel => kernel.lds_bytes === null ? null : kernel.lds_bytes + kernel.added_lds,
    mayGrow: kernel => kernel.added_lds === null
  },
  {
    heading: 'Scratch',
    of: kernel => kernel.scratch_bytes,
    isCost: true,
    mayGrow: kernel => kernel.dynamic_stack
  },
  {heading: 'Block', of: kernel => kernel.block},
  {heading: 'Waves', of: kernel => kernel.waves, startsLow: true, mayShrink: kernel => kernel.isBound},
  {heading: 'Limit', of: kernel => kernel.limiter || null, isText: true},
  {heading: 'Code', of: kernel => kernel.code_bytes},
  {heading: 'Kernel', of: kernel => kernel.name.shown, isText: true, isName: true},
];

function cellText(column, kernel) {
  const value = column.of(kernel);
  if (column.isText) return value ?? '-';
  return (column.mayShrink?.(kernel) ? '<=' : '') + figure(value) + (column.mayGrow?.(kernel) ? '+' : '');
}

function kernelRow(kernel) {
  return html('tr', {}, KERNEL_COLUMNS.map(column => {
    const text = cellText(column, kernel);
    if (column.isName) {
      const title = `${text}\n${placeOf(kernel.image)}`;
      return html(
          'td', {class: 'wide name'}, html('a', {href: linkTo(kernel), title}, text.replace(/^void /, '')));
    }
    const cost = column.isCost && column.of(kernel) ? ' warning' : '';
    return html('td', {class: column.isText ? null : `number${cost}`}, text);
  }));
}

class KernelTable {
  static PAGE = 100;
  order = {column: KERNEL_COLUMNS[1], direction: -1};
  point = null;  // a kernel whose place in the chart was chosen
  rows = [];

  constructor(report) {
    this.report = report;
    this.body = byId('kernels').tBodies[0];
    this.headings = KERNEL_COLUMNS.map(
        column => html(
            'th', {class: column.isText ? null : 'number', scope: 'col'},
            html('button', {type: 'button', click: () => this.sortBy(column)}, column.heading)));
    fill(byId('kernels').tHead, html('tr', {}, this.headings));
    const targets = [...new Set(report.images.map(image => image.target))];
    fill(
        byId('target'), html('option', {value: ''}, 'All targets'),
        targets.map(name => html('option', {}, name)));
    byId('listed').parentElement.hidden = report.listed === report.kernels.length;
    byId('filters').oninput = () => this.choosePoint(null);
    byId('filters').onsubmit = event => event.preventDefault();
    byId('point').onclick = () => this.choosePoint(null);
    byId('more').onclick = () => this.extend();
    this.update();
  }

  sortBy(column) {
    const first = column.isText || column.startsLow ? 1 : -1;
    this.order = {column, direction: column === this.order.column ? -this.order.direction : first};
    this.update();
  }

  chooseTarget(target) {
    byId('target').value = byId('target').value === target ? '' : target;
    this.choosePoint(null);
  }

  choosePoint(kernel) {
    this.point = kernel;
    byId('point').hidden = !kernel;
    byId('point').textContent = kernel && `${pointOf(kernel)} \u00d7`;
    this.update();
  }

  // Each word must be in the name, mangled or not.
  matches() {
    const words = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean);
    const target = byId('target').value, needsCode = byId('listed').checked;
    const isFound = name =>
        words.every(word => (name.folded ??= `${name.shown} ${name.mangled}`.toLowerCase()).includes(word));
    return this.report.kernels.filter(
        kernel => (!target || kernel.image.target === target) && (!needsCode || kernel.code) &&
            isFound(kernel.name));
  }

  update() {
    const {column, direction} = this.order, matches = this.matches();
    showChart(matches, kernel => this.choosePoint(kernel));
    const isAtPoint = kernel =>
        pointOf(kernel) === pointOf(this.point) && kernel.limiter === this.point.limiter;
    this.rows = (this.point ? matches.filter(isAtPoint) : matches).sort((left, right) => {
      const a = column.of(left), b = column.of(right);
      return (a === null) - (b === null) || direction * ((a > b) - (a < b));
    });
    this.headings.forEach(heading => heading.removeAttribute('aria-sort'));
    this.headings[KERNEL_COLUMNS.indexOf(column)].ariaSort = direction > 0 ? 'ascending' : 'descending';
    byId('shown').textContent =
        `${figure(this.rows.length)} of ${counted(this.report.kernels.length, 'kernel')}`;
    fill(this.body);
    this.extend();
  }

  // A browser needs seconds to lay out thousands of rows, so they come a page at a time.
  extend() {
    const shown = this.body.rows.length;
    filled(this.body, {}, this.rows.slice(shown, shown + Math.max(KernelTable.PAGE, shown)).map(kernelRow));
    byId('more').hidden = this.body.rows.length === this.rows.length;
  }

  focus(index) {
    if (index === this.body.rows.length) this.extend();
    this.body.rows[index]?.querySelector('a').focus();
  }

  moveFocus(by) {
    const row = document.activeElement.closest('#kernels tbody tr');
    this.focus(row ? row.sectionRowIndex + by : 0);
  }
}
