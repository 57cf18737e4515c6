'use strict';

// Figures. Names and paths from users reach the page only as text nodes.

const byId = (id) => document.getElementById(id);
const series = (length, item) => Array.from({ length }, (_, i) => item(i));

// Five stops of viridis, which colour-blind readers can order.
const PALETTE = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];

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
  if (typeof value !== 'number') return String(value ?? '–');
  return Number.isInteger(value) ? (value + 0).toLocaleString('en') : String(+value.toPrecision(6));
}

function shortFormat(value) {
  if (value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e15)) return value.toExponential(1);
  return value.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 6 });
}

function extent(values) {
  const finite = Array.from(values).filter(Number.isFinite);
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

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
}

/** Text that a spreadsheet would take for a formula gets an apostrophe. */
function toCsv(rows) {
  const cell = (value) => (typeof value === 'string'
    ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"` : value ?? '');
  return rows.map((row) => `${row.map(cell).join(',')}\n`).join('');
}

/** A file that stands alone, with the table that `rows` gives as its metadata. */
function toSvg(root, rows) {
  const copy = root.cloneNode(true);
  svg(copy, 'style', {}, byId('style').textContent);
  svg(copy, 'metadata', {}, toCsv(rows()));
  return new XMLSerializer().serializeToString(copy);
}

function plot(parent, size, xAxis, yAxis, rows) {
  const box = { x: 78, y: 10, width: size.width, height: size.height };
  const bottom = box.y + box.height;
  const figure = html(parent, 'figure');
  const root = svg(figure, 'svg', { viewBox: `0 0 ${box.x + box.width + size.right} ${bottom + 46}` });
  const buttons = html(figure, 'span');
  const name = (yAxis.name || xAxis.name).slice(0, 40);
  html(buttons, 'button', 'SVG').onclick = () => download(`${name}.svg`, 'image/svg+xml', toSvg(root, rows));
  html(buttons, 'button', 'CSV').onclick = () => download(`${name}.csv`, 'text/csv', toCsv(rows()));
  svg(root, 'rect', { ...box, class: 'frame' });
  const x = scale(xAxis.range, box.x, box.x + box.width);
  const y = scale(yAxis.range, bottom, box.y);
  for (const tick of xAxis.bare ? [] : x.ticks) {
    svg(root, 'path', { d: `M${x(tick)} ${bottom}v5`, class: 'tick' });
    svg(root, 'text', { x: x(tick), y: bottom + 19, 'text-anchor': 'middle' }, shortFormat(tick));
  }
  for (const tick of yAxis.name && !yAxis.bare ? y.ticks : []) {
    svg(root, 'path', { d: `M${box.x} ${y(tick)}h-5`, class: 'tick' });
    svg(root, 'text', { x: box.x - 8, y: y(tick) + 4, 'text-anchor': 'end' }, shortFormat(tick));
  }
  const label = (text, transform) => svg(root, 'text', { transform, 'text-anchor': 'middle' }, text);
  label(xAxis.name, `translate(${box.x + box.width / 2} ${bottom + 39})`);
  label(yAxis.name, `translate(13 ${box.y + box.height / 2}) rotate(-90)`);

  /** Takes x, y, x, y, ... */
  const line = (flat, style, paint = {}) => svg(root, 'polyline', {
    fill: 'none', ...paint, class: `line ${style}`,
    points: Array.from(flat, (v, i) => (i % 2 ? y(v) : x(v)).toFixed(1)).join(' '),
  });
  return { root, box, x, y, line, label };
}

function colour(share) {
  const position = share * (PALETTE.length - 1);
  const stop = Math.min(Math.floor(position), PALETTE.length - 2);
  return PALETTE[stop].map((c, i) => c + (PALETTE[stop + 1][i] - c) * (position - stop));
}

/** Shares from 0 to 1, or NaN, row by row from the bottom. */
function drawPixels(root, box, width, height, shares) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const image = new ImageData(width, height);
  shares.forEach((share, i) => {
    const pixel = (height - 1 - Math.floor(i / width)) * width + i % width;
    if (Number.isFinite(share)) image.data.set([...colour(share), 255], 4 * pixel);
  });
  canvas.getContext('2d').putImageData(image, 0, 0);
  svg(root, 'image', { ...box, href: canvas.toDataURL(), preserveAspectRatio: 'none' });
}

function drawColourBar({ root, box, label }, range, name, shade) {
  const bar = { ...box, x: box.x + box.width + 16, width: 14 };
  drawPixels(root, bar, 1, 128, series(128, (i) => shade(i / 127)));
  const place = scale(range, bar.y + bar.height, bar.y);
  for (const tick of place.ticks) {
    svg(root, 'text', { x: bar.x + 20, y: place(tick) + 4 }, shortFormat(tick));
  }
  label(name, `translate(${bar.x + 80} ${bar.y + bar.height / 2}) rotate(90)`);
}
