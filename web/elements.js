// Making elements. Text only ever becomes a text node or the value of an attribute, never markup.

function filled(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === 'function')
      element.addEventListener(key, value);
    else if (value !== null && value !== undefined)
      element.setAttribute(key, value);
  }
  children.flat().forEach(child => (child || child === 0) && element.append(child));
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
    filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
const byId = id => document.getElementById(id);
const fill = (element, ...children) => filled((element.replaceChildren(), element), {}, children);

const digits = new Intl.NumberFormat('en-US');
const figure = value => value === null ? '-' : digits.format(value);
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
const sum = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0);
const most = (items, valueOf) => items.reduce((best, item) => Math.max(best, valueOf(item)), 0);
const legendItem = (color, text) => html('span', {}, html('i', {class: color}), text);

function bytes(count) {
  const power = Math.min(4, Math.floor(Math.log2(count || 1) / 10));
  return power ? `${(count / 1024 ** power).toFixed(1)} ${' KMGT'[power]}iB` : `${count} B`;
}

function placeOf(image) {
  return [image.label, image.bundle !== null && `bundle ${image.bundle}`, image.target].filter(Boolean).join(
      ', ');
}

// A plot with a grid from zero. `x` and `y` give the place of a value in it.
function plot({width, height, xMost, yMost, xName, yName, label}) {
  const left = 46, right = width - 14, top = 12, bottom = height - 34;
  const x = value => left + value / (xMost || 1) * (right - left);
  const y = value => bottom - value / (yMost || 1) * (bottom - top);
  const ticks = (end, count) => {
    const step = 2 ** Math.max(0, Math.ceil(Math.log2(end / count)));
    return Array.from({length: Math.floor(end / step) + 1}, (_, i) => i * step);
  };
  const text = (place, words) => svg('text', {'text-anchor': 'middle', ...place}, words);
  const element =
      svg('svg', {class: 'plot', viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': label},
          ticks(yMost, 8).flatMap(
              value =>
                  [svg('line', {class: 'grid', x1: left, x2: right, y1: y(value), y2: y(value)}),
                   text({x: left - 6, y: y(value) + 4, 'text-anchor': 'end'}, figure(value))]),
          ticks(xMost, 12).map(value => text({x: x(value), y: bottom + 15}, figure(value))),
          text({x: (left + right) / 2, y: height - 3}, xName),
          text({transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)`}, yName));
  return {element, x, y};
}
