// Puts the page together.

const packedArrays = byId('arrays').textContent.split(' ');

function unpack(key, value) {
  if (typeof value?.array !== 'number') return value;
  const text = atob(packedArrays[value.array]);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return new window[`${value.type}Array`](bytes.buffer);
}

function drawBelief({ name, x, mean, deviation, samples, observations }) {
  const edge = (side) => mean.map((value, i) => value + side * 1.96 * deviation[i]);
  const range = extent([...edge(1), ...edge(-1), ...samples.flat(), ...observations.map((o) => o[1])]);
  const figure = plot(byId('belief').querySelector('div'), { width: 520, height: 300, right: 18 },
    { range: extent(x), name }, { range, name: 'objective' },
    () => [[name, 'mean', 'deviation'], ...x.map((at, i) => [at, mean[i], deviation[i]])]);
  const pairs = (values) => values.map((value, i) => [x[i], value]);
  figure.line([...pairs(edge(1)), ...pairs(edge(-1)).reverse()].flat(), 'quartiles', { fill: '#0072b2' });
  for (const sample of samples) figure.line(pairs(sample).flat(), 'sample');
  figure.line(pairs(mean).flat(), 'curve', { stroke: '#0072b2' });
  for (const [at, value, age] of observations) {
    svg(figure.root, 'circle', { cx: figure.x(at), cy: figure.y(value), r: 3.5, class: age ? 'old' : 'new' });
  }
  byId('belief').hidden = false;
}

function drawRuns({ runs, seeds }) {
  const shown = runs.slice(0, 200);
  fillTable(byId('runs'), Object.keys(runs[0]), shown.map(Object.values));
  if (shown.length < seeds) byId('runs-note').textContent = `The first ${shown.length} of ${seeds} runs.`;
}

const { studies, search } = JSON.parse(byId('data').textContent, unpack);
const title = search ? studies[0].folders[0] : `A comparison of ${studies.length} settings`;
document.title = `${title} – Ecotope`;
byId('title').textContent = title;
drawCurves(studies);
if (search) {
  const { evaluations, seconds, device, hardware } = search.summary;
  byId('subtitle').textContent = `${search.algorithm} on ${search.problem}: `
    + `${format(evaluations)} evaluations in ${seconds.toPrecision(3)} s on ${device} (${hardware})`;
  byId('config').textContent = search.config;
  byId('details').hidden = false;
  drawRuns(studies[0]);
  showSolutions(search);
  if (search.belief) drawBelief(search.belief);
} else {
  const repeats = studies.reduce((sum, study) => sum + study.repeats, 0);
  byId('subtitle').textContent = studies.flatMap((study) => study.folders).join(', ')
    + (repeats > 0 ? `. ${repeats} runs that repeat a config and seed are left out.` : '');
  showComparison(studies);
}
