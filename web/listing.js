// A kernel's instructions, with source lines between them and an arrow for each branch.

class Listing {
  static ROW = 18;  // as --row in the style sheet
  static CHUNK = 200;
  static LANE = 7;
  static MOST_LANES = 16;
  rows = [];
  rowOfStep = [];

  constructor(steps, files) {
    this.steps = steps;
    this.stepAt = new Map(steps.map((step, index) => [step.address, index]));
    steps.forEach((step, index) => this.addStep(step, steps[index - 1], files));
    const arrows = this.arrows(), gutter = Listing.LANE * (most(arrows, arrow => arrow.lane) + 3);
    const chunks = [];
    for (let first = 0; first < this.rows.length; first += Listing.CHUNK) {
      const rows = this.rows.slice(first, first + Listing.CHUNK);
      chunks.push(html('div', {class: 'chunk', style: `height:${rows.length * Listing.ROW}px`}, rows));
    }
    // A chunk out of sight has no width of its own.
    const width = `min-width:max(100%,${gutter}px + ${most(this.rows, row => row.textContent.length)}ch)`;
    const paths = arrows.map(arrow => this.path(arrow, gutter));
    this.element = html(
        'div', {class: 'listing', style: `padding-left:${gutter}px;${width}`},
        svg('svg', {width: gutter, height: this.rows.length * Listing.ROW, 'aria-hidden': true}, paths),
        chunks);
  }

  addStep(step, before, files) {
    if (step.label) {
      const loop = step.depth ? `  loop depth ${step.depth}` : '';
      this.rows.push(html('div', {class: 'orange'}, `${step.label}:`, html('span', {class: 'dim'}, loop)));
    }
    const {source} = step;
    if (source && (source.file !== before?.source?.file || source.line !== before.source.line)) {
      const {line, text} = source, file = source.file ?? '';
      this.rows.push(html(
          'div', {class: 'source', title: file},
          html('span', {class: 'dim'}, `${file.split('/').pop()}:${line}  `), text?.trim()));
    } else if (!source && before?.source) {
      this.rows.push(html('div', {class: 'dim'}, 'no source line'));
    }
    const [, mnemonic, operands] = step.text.match(/^(\S*)(.*)$/);
    const live = files.map(({key}) => `${String(step[key]).padStart(4)}${key[0]}`).join('');
    this.rowOfStep.push(this.rows.length);
    this.rows.push(html(
        'div', {}, html('span', {class: 'dim'}, `${step.address.padStart(4)}${live}  `),
        html('span', {class: 'mnemonic'}, mnemonic), operands, this.reference(step)));
  }

  reference({text, refersTo, target}) {
    if (refersTo === undefined) return null;
    const follow = event => {
      event.preventDefault();
      this.goTo(this.stepAt.get(target));
    };
    const name =
        this.stepAt.has(target) ? html('a', {href: location.hash, click: follow}, refersTo) : refersTo;
    return html('span', {class: 'dim'}, text.endsWith(' ') ? '' : '  ; ', name);
  }

  // Short arrows get the inner lanes. Those that find none free share the outermost.
  arrows() {
    const arrows = this.steps.flatMap((step, index) => {
      const target = this.stepAt.get(step.target);
      return target === undefined ? [] : [{target, from: this.rowOfStep[index], to: this.rowOfStep[target]}];
    });
    arrows.sort((a, b) => Math.abs(a.to - a.from) - Math.abs(b.to - b.from));
    const lanes = Array.from({length: Listing.MOST_LANES}, () => new Uint8Array(this.rows.length));
    for (const arrow of arrows) {
      const spanIn = lane =>
          lane.subarray(Math.min(arrow.from, arrow.to), Math.max(arrow.from, arrow.to) + 1);
      const free = lanes.findIndex(lane => !spanIn(lane).includes(1));
      arrow.lane = free < 0 ? Listing.MOST_LANES : free;
      if (free >= 0) spanIn(lanes[free]).fill(1);
    }
    return arrows;
  }

  path({from, to, lane, target}, gutter) {
    const y = row => (row + 0.5) * Listing.ROW, x = gutter - Listing.LANE * (lane + 2), edge = gutter - 3;
    const d = `M${edge} ${y(from)}H${x}V${y(to)}H${edge}m-4 -3l4 3l-4 3`;
    return svg('path', {class: to <= from ? 'orange' : 'grey', d, click: () => this.goTo(target)});
  }

  goTo(index) {
    this.current?.classList.remove('current');
    this.current = this.rows[this.rowOfStep[index]];
    this.current.classList.add('current');
    this.current.tabIndex = -1;
    this.current.focus({preventScroll: true});
    const top = this.element.getBoundingClientRect().top + this.rowOfStep[index] * Listing.ROW;
    scrollBy(0, top - innerHeight / 3);
  }
}
