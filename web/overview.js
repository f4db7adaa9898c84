// The notices, the bytes by target, the chart and the findings.

const LIMITER_COLORS = {
  none: 'green',
  VGPRs: 'blue',
  LDS: 'orange',
  SGPRs: 'purple',
  slots: 'grey',
  block: 'red'
};
const SEVERITIES = ['error', 'warning', 'note'];
const lacksRoom = kernel => !kernel.code && kernel.code_bytes > 0;

function showNotices(report) {
  const left = report.kernels.filter(lacksRoom).length;
  fill(
      byId('notices'),
      report.damage.map(text => html('p', {class: 'notice error'}, `Damaged input: ${text}`)),
      left > 0 &&
          html(
              'p', {class: 'notice'},
              `The code of ${counted(left, 'kernel')} is left out: this page has room for ${
                  bytes(report.budget)}, `,
              'given to those with a warning and then to those with the most VGPRs. To get it, run ',
              html('code', {}, 'gfxdump report'), ' with ', html('code', {}, '-t TARGET'), ', ',
              html('code', {}, '-k NAME'), ' or a larger ', html('code', {}, '--max-code'), '.'));
}

function showTargets(report, choose) {
  const uses = [['code', 'blue'], ['metadata', 'orange'], ['debug', 'purple'], ['other', 'grey']];
  const rows = [...grouped(report.images, image => image.target)].map(([target, images]) => {
    const row = {target, products: images[0].products, images: images.length};
    for (const key of ['size', 'code', 'metadata', 'debug', 'kernels'])
      row[key] = sum(images, image => image[key] ?? 0);
    return {...row, other: row.size - row.code - row.metadata - row.debug};
  });
  const largest = most(rows, row => row.size) || 1;
  const part = (row, [use, color]) => html(
      'span',
      {class: color, title: `${use}: ${bytes(row[use])}`, style: `width:${100 * row[use] / largest}%`});
  const pick = row => event => {
    event.preventDefault();
    choose(row.target);
  };
  fill(
      byId('targets'),
      html(
          'thead', {},
          html(
              'tr', {}, html('th', {}, 'Target'),
              ['Images', 'Kernels', 'Code', 'Size'].map(text => html('th', {class: 'number'}, text)),
              html('th'))),
      html('tbody', {}, rows.map(row => {
        const figures = [figure(row.images), figure(row.kernels), bytes(row.code), bytes(row.size)];
        return html(
            'tr', {},
            html('td', {}, html('a', {href: '#', title: row.products, click: pick(row)}, row.target)),
            figures.map(text => html('td', {class: 'number'}, text)),
            html('td', {class: 'wide'}, html('div', {class: 'bar'}, uses.map(use => part(row, use)))));
      })));
  fill(byId('uses'), uses.map(([use, color]) => legendItem(color, use)));
}

// Kernels with the same figures share a circle, whose area grows with their number.
function showChart(kernels, choose) {
  const known = kernels.filter(kernel => kernel.waves !== null);
  const points = [...grouped(known, kernel => `${pointOf(kernel)} ${kernel.limiter}`).values()];
  points.sort((a, b) => b.length - a.length);
  const {element, x, y} = plot({
    width: 640,
    height: 230,
    xMost: Math.max(32, most(known, kernel => kernel.vgprs) * 1.04),
    yMost: Math.max(8, most(known, kernel => kernel.waves)) + 1,
    xName: known.some(kernel => kernel.vgprs !== kernel.arch_vgprs) ? 'VGPRs + AGPRs' : 'VGPRs',
    yName: 'waves per SIMD',
    label: `Occupancy against VGPRs for ${counted(known.length, 'kernel')}`,
  });
  for (const point of points) {
    const {vgprs, waves, limiter} = point[0];
    const r = 2.5 + 8 * Math.sqrt(point.length / Math.max(20, points[0].length));
    element.append(
        svg('circle',
            {class: LIMITER_COLORS[limiter], cx: x(vgprs), cy: y(waves), r, click: () => choose(point[0])},
            svg('title', {}, `${counted(point.length, 'kernel')}: ${pointOf(point[0])}, limit: ${limiter}`)));
  }
  fill(byId('chart'), element);
  const limiters = new Set(points.map(point => point[0].limiter));
  fill(
      byId('limiters'), limiters.size > 0 && html('span', {}, 'Limited by'),
      Object.entries(LIMITER_COLORS)
          .filter(([limiter]) => limiters.has(limiter))
          .map(([limiter, color]) => legendItem(color, limiter === 'none' ? 'nothing' : limiter)),
      known.length < kernels.length &&
          html('span', {}, `not known for ${figure(kernels.length - known.length)}`));
}

function findingItem({image, kernel, name, message}) {
  return html(
      'li', {}, html('span', {class: 'dim', title: placeOf(image)}, kernel ? image.target : placeOf(image)),
      ` ${message} `, kernel ? html('a', {class: 'name', href: linkTo(kernel)}, kernel.name.shown) : name);
}

function findingsOfRule(rule, findings) {
  const list = html('ul'), more = html('button', {type: 'button', click: () => extend()}, 'Show more');
  const extend = () => {
    filled(list, {}, findings.slice(list.childElementCount, list.childElementCount + 100).map(findingItem));
    more.hidden = list.childElementCount === findings.length;
  };
  return html(
      'details', {toggle: () => list.childElementCount || extend()},
      html(
          'summary', {}, html('b', {class: rule.severity}, counted(findings.length, rule.severity)), ' ',
          html('code', {}, rule.name), ` ${rule.summary}`),
      html('p', {class: 'dim'}, `Way out: ${rule.suggestion}`), list, more);
}

function showFindings(report) {
  const rules = [...grouped(report.findings, finding => finding.rule)];
  rules.sort(([a], [b]) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  fill(
      byId('findings'),
      rules.length ? rules.map(([rule, findings]) => findingsOfRule(rule, findings)) :
                     html('p', {class: 'dim'}, 'No errors, warnings or notes.'));
}
