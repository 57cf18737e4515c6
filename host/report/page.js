'use strict';

// Names and paths from users reach the page only as text nodes.
const data = JSON.parse(document.getElementById('data').textContent);
const byId = (id) => document.getElementById(id);

// Five stops of viridis, which colour-blind readers can order.
const PALETTE = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];
const CURVES = {
  offline_error: 'offline error', average_error: 'average error', current_error: 'current error',
  offline_performance: 'offline performance', average_performance: 'average performance',
  current_performance: 'current performance', best_before_change: 'best before change',
  hypervolume: 'hypervolume', front_size: 'solutions on the front', boundary: 'viability boundary',
  exam: 'champion\'s exam', game_mean: 'mean game',
  qd_score: 'QD-score', coverage: 'coverage', obj_max: 'best objective',
  obj_min: 'best objective', obj_mean: 'mean objective', obj_std: 'fitness spread',
  genotype_diversity: 'genotype diversity', phenotype_diversity: 'phenotype diversity',
  diversity_left: 'diversity left', archive_size: 'archive size', novelty_mean: 'mean novelty',
};

function html(parent, tag, text = '') {
  const node = parent.appendChild(document.createElement(tag));
  node.textContent = text;
  return node;
}

function svg(parent, tag, attributes, text = '') {
  const node = parent.appendChild(document.createElementNS('http://www.w3.org/2000/svg', tag));
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

function format(value) {
  if (typeof value !== 'number') return value ?? '–';
  return Number.isInteger(value) ? value.toLocaleString('en') : String(+value.toPrecision(6));
}

function shortFormat(value) {
  if (value !== 0 && Math.abs(value) < 1e-4) return value.toExponential(1);
  return value.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 6 });
}

function extent(values) {
  const finite = values.filter(Number.isFinite);
  if (finite.length === 0) return [0, 1];
  const low = finite.reduce((a, b) => Math.min(a, b));
  const high = finite.reduce((a, b) => Math.max(a, b));
  const margin = low < high ? 0 : Math.abs(low) / 10 || 1;
  return [low - margin, high + margin];
}

/** A linear map from [low, high] to pixels, with round tick values. */
function scale([low, high], from, to) {
  const place = (value) => from + (value - low) / (high - low) * (to - from);
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const first = Math.ceil(low / step - 1e-9);
  place.ticks = [0, 1, 2, 3, 4, 5].map((i) => (first + i) * step + 0)
    .filter((tick) => tick <= high + step * 1e-9);
  return place;
}

function plot(parent, size, xAxis, yAxis) {
  const box = { x: 78, y: 10, width: size.width, height: size.height };
  const bottom = box.y + box.height;
  const root = svg(parent, 'svg', { viewBox: `0 0 ${box.x + box.width + size.right} ${bottom + 46}` });
  svg(root, 'rect', { ...box, class: 'frame' });
  const x = scale(xAxis.range, box.x, box.x + box.width);
  const y = scale(yAxis.range, bottom, box.y);
  for (const tick of x.ticks) {
    svg(root, 'path', { d: `M${x(tick)} ${bottom}v5`, class: 'tick' });
    svg(root, 'text', { x: x(tick), y: bottom + 19, 'text-anchor': 'middle' }, shortFormat(tick));
  }
  for (const tick of yAxis.name ? y.ticks : []) {
    svg(root, 'path', { d: `M${box.x} ${y(tick)}h-5`, class: 'tick' });
    svg(root, 'text', { x: box.x - 8, y: y(tick) + 4, 'text-anchor': 'end' }, shortFormat(tick));
  }
  const label = (text, transform) => svg(root, 'text', { transform, 'text-anchor': 'middle' }, text);
  label(xAxis.name, `translate(${box.x + box.width / 2} ${bottom + 39})`);
  label(yAxis.name, `translate(13 ${box.y + box.height / 2}) rotate(-90)`);

  /** Takes x, y, x, y, ... */
  const line = (flat, style) => svg(root, 'polyline', {
    class: `line ${style}`, points: flat.map((v, i) => (i % 2 ? y(v) : x(v)).toFixed(1)).join(' '),
  });
  return { root, box, x, y, line, label };
}

function colour(share) {
  const position = share * (PALETTE.length - 1);
  const stop = Math.min(Math.floor(position), PALETTE.length - 2);
  return PALETTE[stop].map((c, i) => c + (PALETTE[stop + 1][i] - c) * (position - stop));
}

/** Shares from 0 to 1, or null, row by row from the bottom. */
function drawPixels(root, box, width, height, shares) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const image = new ImageData(width, height);
  shares.forEach((share, i) => {
    const pixel = (height - 1 - Math.floor(i / width)) * width + i % width;
    if (share !== null) image.data.set([...colour(share), 255], 4 * pixel);
  });
  canvas.getContext('2d').putImageData(image, 0, 0);
  svg(root, 'image', { ...box, href: canvas.toDataURL(), preserveAspectRatio: 'none' });
}

function drawColourBar({ root, box, label }, range, name) {
  const bar = { ...box, x: box.x + box.width + 16, width: 14 };
  drawPixels(root, bar, 1, 128, Array.from({ length: 128 }, (_, i) => i / 127));
  const place = scale(range, bar.y + bar.height, bar.y);
  for (const tick of place.ticks) {
    svg(root, 'text', { x: bar.x + 20, y: place(tick) + 4 }, shortFormat(tick));
  }
  label(name, `translate(${bar.x + 80} ${bar.y + bar.height / 2}) rotate(90)`);
}

/** Each returns the range of its objectives, and what to say below it. */
function drawCells(figure, map) {
  const [low, high] = extent(map.objective);
  const shares = map.objective.map((value) => (value === null ? null : (value - low) / (high - low)));
  drawPixels(figure.root, figure.box, map.width, map.height, shares);
  const merged = map.merged ? ' A pixel covers several cells, and shows the best of them.' : '';
  return [[low, high], `Empty cells are grey.${merged}`];
}

function drawDots(figure, map) {
  const count = map.dots.length / 3;
  const [low, high] = extent(map.dots.filter((_, i) => i % 3 === 2));
  const group = svg(figure.root, 'g', { 'clip-path': 'url(#inside)' });
  for (let i = 0; i < map.dots.length; i += 3) {
    const [x, y, objective] = map.dots.slice(i, i + 3);
    if (x === null || y === null || objective === null) continue;
    const fill = `rgb(${colour((objective - low) / (high - low))})`;
    svg(group, 'circle', { cx: figure.x(x), cy: figure.y(y), r: count > 1500 ? 2.2 : 3.5, fill });
  }
  const sampled = count < map.solutions ? ` It shows ${format(count)} of ${format(map.solutions)}.` : '';
  const meaning = data.objectives > 1 ? 'objectives' : 'measures';
  return [[low, high], `Each dot is a solution's ${meaning}.${sampled}`];
}

function drawMap() {
  const map = data.maps[byId('run').selectedIndex];
  const fitted = (i, name) => {
    const [low, high] = extent(map.dots.filter((_, at) => at % 3 === i));
    return { range: [low - (high - low) / 30, high + (high - low) / 30], name };
  };
  const axis = (i) => {
    if (data.objectives > 1) return fitted(i, `objective ${i}`);
    if (data.ranges.length === 0 && i === 0) return fitted(i, 'solution');
    return { range: data.ranges[i] ?? [0, 1], name: data.measureNames[i] ?? '' };
  };
  const span = (i) => axis(i).range[1] - axis(i).range[0];
  // A maze keeps its proportions.
  const aspect = data.walls.length > 0 ? Math.min(Math.max(span(1) / span(0), 0.25), 1.5) : 1;
  const size = { width: 460, height: axis(1).name ? 460 * aspect : 90, right: 112 };
  byId('map').replaceChildren();
  const figure = plot(byId('map'), size, axis(0), axis(1));
  svg(svg(figure.root, 'clipPath', { id: 'inside' }), 'rect', figure.box);
  const [range, note] = (map.dots ? drawDots : drawCells)(figure, map);

  const overlay = (flat, style) => figure.line(flat, style).setAttribute('clip-path', 'url(#inside)');
  for (const wall of data.walls) overlay(wall, data.walls.length > 300 ? 'wall thin' : 'wall');
  const paths = [...(byId('paths').checked ? map.paths ?? [] : []), ...map.best ?? []];
  for (const path of paths) {
    overlay(path, 'halo');
    overlay(path, path === map.best[0] ? 'best' : 'path');
  }
  for (const [name, [x, y]] of data.landmarks) {
    svg(figure.root, 'circle', { cx: figure.x(x), cy: figure.y(y), r: 6, class: 'landmark' });
    svg(figure.root, 'text', { x: figure.x(x) + 10, y: figure.y(y) + 4, class: 'name' }, name);
  }
  if (data.objectives !== 2) drawColourBar(figure, range, data.objectives > 2 ? 'objective 2' : 'objective');
  byId('map-note').textContent = note + (map.best ? ' The orange line is the best solution\'s path.' : '');
}

function drawCurves() {
  const range = (column) => extent(data.curves.flatMap((curve) => curve[column]));
  for (const [column, name] of Object.entries(CURVES)) {
    if (!data.curves[0]?.[column]) continue;
    const figure = plot(byId('curves'), { width: 240, height: 210, right: 18 },
      { range: [0, range('evaluations')[1]], name: 'evaluations' }, { range: range(column), name });
    for (const curve of data.curves) {
      const points = curve[column].flatMap((v, i) => (v === null ? [] : [curve.evaluations[i], v]));
      // Repeating the last point makes a run of one generation a dot.
      figure.line([...points, ...points.slice(-2)], 'curve')
        .setAttribute('opacity', Math.max(0.3, data.curves.length ** -0.5));
    }
  }
}

function drawBelief({ name, x, mean, deviation, samples, observations }) {
  const edge = (side) => mean.map((value, i) => value + side * 1.96 * deviation[i]);
  const range = extent([...edge(1), ...edge(-1), ...samples.flat(), ...observations.map((o) => o[1])]);
  const figure = plot(byId('belief').querySelector('div'), { width: 520, height: 300, right: 18 },
    { range: extent(x), name }, { range, name: 'objective' });
  const pairs = (values) => values.map((value, i) => [x[i], value]);
  figure.line([...pairs(edge(1)), ...pairs(edge(-1)).reverse()].flat(), 'band');
  for (const sample of samples) figure.line(pairs(sample).flat(), 'sample');
  figure.line(pairs(mean).flat(), 'curve');
  for (const [at, value, age] of observations) {
    svg(figure.root, 'circle', { cx: figure.x(at), cy: figure.y(value), r: 3.5, class: age ? 'old' : 'new' });
  }
  byId('belief').hidden = false;
}

function drawTable() {
  const columns = Object.keys(data.summary.runs[0]);
  const head = html(byId('runs'), 'tr');
  for (const column of columns) html(head, 'th', column);
  for (const run of data.summary.runs) {
    const row = html(byId('runs'), 'tr');
    for (const column of columns) html(row, 'td', format(run[column]));
  }
}

const { config, summary } = data;
const shown = (count) => (count < config.runs ? `The first ${count} of ${config.runs} runs.` : '');
document.title = `${data.title} – Ecotope`;
byId('title').textContent = data.title;
byId('subtitle').textContent = `${config.algorithm.name} on ${config.problem.name}: `
  + `${format(summary.evaluations)} evaluations in ${summary.seconds.toPrecision(3)} s `
  + `on ${summary.device} (${summary.hardware})`;
byId('config').textContent = data.configText;
byId('curves-note').textContent = shown(data.curves.length);
byId('runs-note').textContent = shown(summary.runs.length);
data.maps.forEach((_, run) => html(byId('run'), 'option', run));
byId('run-choice').hidden = data.maps.length < 2;
byId('path-choice').hidden = !data.maps.some((map) => map.paths);
byId('run').onchange = drawMap;
byId('paths').onchange = drawMap;
drawMap();
drawCurves();
if (data.belief) drawBelief(data.belief);
drawTable();
