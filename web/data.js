// Reads the lines that src/cli/report/ writes.

function readReport(text) {
  const report = {images: [], kernels: [], findings: [], rules: [], damage: [], listed: 0};
  const names = [];
  const labelOf = (file, member) => member ? `${file}!${member}` : file;
  let properties, image;
  const readers = {
    about: (version, budget, ...inputs) => Object.assign(report, {version, budget, inputs}),
    properties: (...keys) => properties = keys,
    rule: (name, severity, summary, wayOut) => report.rules.push({name, severity, summary, wayOut}),
    damage: (file, member, place, what) =>
        report.damage.push([labelOf(file, member), place, what].filter(Boolean).join(': ')),
    quoted: (...files) => report.quoted = files,
    name: (mangled, shown) => names.push({mangled, shown}),
    image(file, member, bundle, target, products, size, code, metadata, debug) {
      image = {file, label: labelOf(file, member), bundle, target, products, size, code, metadata, debug};
      Object.assign(image, {kernels: 0, findings: new Map()});
      report.images.push(image);
    },
    // An image's findings come before its kernels.
    finding(rule, name, message, wayOut) {
      const finding = {rule: report.rules[rule], image, name, message, wayOut};
      report.findings.push(finding);
      groupOf(image.findings, name).push(finding);
    },
    // dynamicLds is null where a launch adds LDS of unknown size.
    kernel(
        number, quarters, limiter, block, nextStep, isBound, dynamicLds, archVgprs, warps, stages,
        ...values) {
      const name = names[number];
      const kernel = {number: report.kernels.length, image, name, limiter, block, nextStep, code: null};
      Object.assign(kernel, {isBound, dynamicLds, archVgprs, warps, stages});
      kernel.waves = quarters === null ? null : quarters / 4;
      kernel.findings = image.findings.size && image.findings.get(name.mangled) || [];
      kernel.findings.forEach(finding => finding.kernel = kernel);
      properties.forEach((key, i) => kernel[key] = values[i]);
      (name.kernels ??= []).push(kernel);
      report.kernels.push(kernel);
      image.kernels++;
    },
  };
  for (const line of text.split('\n')) {
    // Code is most of the page, so it is parsed only when it is shown.
    if (line.startsWith('["code",')) {
      report.kernels[parseInt(line.slice('["code",'.length, 32))].code = line;
      report.listed++;
    } else if (line) {
      const [kind, ...items] = JSON.parse(line);
      readers[kind](...items);
    }
  }
  report.names = names;
  return report;
}

function readCode(line) {
  const [, , start, peaks, ...rows] = JSON.parse(line);
  const places = [];
  const steps = rows.map(([offset, text, label, depth, vgprs, agprs, sgprs, place, refersTo, target]) => {
    if (Array.isArray(place)) place = places.push({file: place[0], line: place[1], text: place[2]}) - 1;
    const address = (BigInt(start) + BigInt(offset)).toString(16);
    return {offset, address, text, label, depth, vgprs, agprs, sgprs, place: places[place], refersTo, target};
  });
  return {peaks, steps};
}

function groupOf(groups, key) {
  return groups.get(key) ?? groups.set(key, []).get(key);
}

function grouped(items, keyOf) {
  const groups = new Map();
  items.forEach(item => groupOf(groups, keyOf(item)).push(item));
  return groups;
}

// By name and target, so that a link outlives a new build.
function linkTo(kernel) {
  const link = new URLSearchParams({kernel: kernel.name.mangled, target: kernel.image.target});
  const nth = kernel.name.kernels.filter(other => other.image.target === kernel.image.target).indexOf(kernel);
  if (nth) link.set('n', nth + 1);
  return `#${link}`;
}

function kernelAt(report, link) {
  const wanted = link.get('kernel'), target = link.get('target');
  const name = report.names.find(name => name.mangled === wanted || name.shown === wanted);
  return name?.kernels.filter(kernel => !target || kernel.image.target === target)[(link.get('n') ?? 1) - 1];
}

function registersOf({vgprs, archVgprs, agprs}) {
  return vgprs === archVgprs ? `${vgprs} VGPRs` : `${archVgprs} VGPRs + ${agprs} AGPRs`;
}

// The same for the kernels that share a circle in the chart.
function pointOf(kernel) {
  return `${registersOf(kernel)}, ${kernel.isBound ? 'at most ' : ''}${kernel.waves} waves`;
}
