// Links, keys and the theme.

function followTheme() {
  const dark = matchMedia('(prefers-color-scheme: dark)'), root = document.documentElement.dataset;
  dark.onchange = () => root.theme = dark.matches ? 'dark' : 'light';
  dark.onchange();
  byId('theme').onclick = () => root.theme = root.theme === 'dark' ? 'light' : 'dark';
}

class Navigation {
  kernel = undefined;  // that is shown

  constructor(report, table) {
    Object.assign(this, {report, table, title: document.title});
    addEventListener('hashchange', () => this.follow());
    addEventListener('keydown', event => this.press(event));
    this.follow();
  }

  follow() {
    const link = new URLSearchParams(location.hash.slice(1)), before = this.kernel;
    const isLink = link.has('kernel');
    this.kernel = isLink ? kernelAt(this.report, link) : undefined;
    byId('overview').hidden = isLink;
    byId('kernel').hidden = !isLink;
    document.title = this.kernel?.name.shown ?? this.title;
    if (this.kernel) {
      showKernel(this.kernel);
      byId('kernel').querySelector('h2').focus();
      scrollTo(0, 0);
    } else if (isLink) {
      fill(byId('kernel'), html('p', {class: 'notice'}, `This report has no kernel ${link.get('kernel')}.`));
    } else if (before) {
      fill(byId('kernel'));
      this.table.focus(this.table.rows.indexOf(before));
    }
  }

  move(by) {
    if (!this.kernel) return this.table.moveFocus(by);
    const next = this.table.rows[this.table.rows.indexOf(this.kernel) + by];
    if (next) location.replace(linkTo(next));
  }

  search() {
    history.pushState(null, '', '#');
    this.follow();
    byId('search').select();
    byId('search').focus();
  }

  actionOf({key, target}) {
    if (target === byId('search'))
      return {ArrowDown: () => this.move(1), Enter: () => this.move(1), Escape: () => target.blur()}[key];
    if (target === byId('target')) return undefined;
    const arrows =
        target.closest?.('#kernels tbody') && {ArrowDown: () => this.move(1), ArrowUp: () => this.move(-1)};
    return {
      '/': () => this.search(),
      j: () => this.move(1),
      k: () => this.move(-1),
      p: () => byId('peak-vgprs')?.click(),
      t: () => byId('theme').click(),
      Escape: () => location.hash = '',
      ...arrows,
    }[key];
  }

  press(event) {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : this.actionOf(event);
    if (action) {
      event.preventDefault();
      action();
    }
  }
}

// So that whoever passes the page on knows what goes with it.
function showQuoted(files) {
  fill(
      byId('quoted'),
      files.length > 0 &&
          html(
              'div', {class: 'notice'}, `This page quotes lines of ${counted(files.length, 'source file')}:`,
              html('ul', {}, files.map(path => html('li', {}, html('code', {}, path))))));
}

function start() {
  followTheme();
  const report = readReport(byId('data').textContent);
  const [first, ...others] = report.inputs.map(path => path.split('/').filter(Boolean).pop() ?? path);
  byId('title').textContent = others.length ? `${first} and ${figure(others.length)} more` : first;
  document.title = `${byId('title').textContent}: gfxdump report`;
  byId('version').textContent = `gfxdump ${report.version}`;
  byId('totals').textContent = [
    counted(new Set(report.images.map(image => image.target)).size, 'target'),
    counted(report.images.length, 'image'),
    counted(report.kernels.length, 'kernel'),
    bytes(sum(report.images, image => image.size)),
  ].join(' \u00b7 ');
  const table = new KernelTable(report);
  showNotices(report);
  showQuoted(report.quoted ?? []);
  showTargets(report, target => table.chooseTarget(target));
  showFindings(report);
  new Navigation(report, table);
}
