// Curves over the evaluations, and comparisons of final results.

// Okabe and Ito's colours; dashes tell apart any more.
const INKS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];
const paintOf = (i) => ({
  stroke: INKS[i % INKS.length], 'stroke-dasharray': ['none', '6 4', '2 4'][Math.floor(i / INKS.length) % 3],
});
const CURVES = {
  offline_error: 'offline error', average_error: 'average error', current_error: 'current error',
  offline_performance: 'offline performance', average_performance: 'average performance',
  current_performance: 'current performance', best_before_change: 'best before change',
  hypervolume: 'hypervolume', front_size: 'solutions on the front', qd_score: 'QD-score',
  coverage: 'coverage', obj_max: 'best objective', obj_min: 'best objective', obj_mean: 'mean objective',
  expected_best: 'expected best', exam: 'champion\'s exam', game_mean: 'mean game',
  boundary: 'viability boundary', populations: 'populations', obj_std: 'fitness spread',
  genotype_diversity: 'genotype diversity', phenotype_diversity: 'phenotype diversity',
  diversity_left: 'diversity left', archive_size: 'archive size', novelty_mean: 'mean novelty',
};

function fillTable(table, head, rows) {
  table.replaceChildren();
  for (const [i, cells] of [head, ...rows].entries()) {
    const row = html(table, 'tr');
    for (const cell of cells) html(row, i === 0 ? 'th' : 'td', format(cell));
  }
}

function addSwatch(node, i) {
  const swatch = svg(node, 'svg', { viewBox: '0 0 28 10' });
  svg(swatch, 'path', { d: 'M0 5h28', 'stroke-width': 3, ...paintOf(i) });
  node.prepend(swatch);
}

function drawCurves(studies) {
  const end = extent(studies.flatMap((study) => study.curves.evaluations ?? []))[1];
  for (const [column, name] of Object.entries(CURVES)) {
    const lines = studies.map(({ curves }) => (curves[column] ?? [])
      .map((quartiles, i) => [curves.evaluations[i], ...quartiles]).filter((point) => point[2] !== null));
    if (lines.every((points) => points.length === 0)) continue;
    const rows = () => [['setting', 'evaluations', 'lower quartile', 'median', 'upper quartile'],
      ...lines.flatMap((points, i) => points.map((point) => [studies[i].label, ...point]))];
    const figure = plot(byId('curves'), { width: 240, height: 200, right: 18 },
      { range: [0, end], name: 'evaluations' },
      { range: extent(lines.flat().flatMap((point) => point.slice(1))), name }, rows);
    lines.forEach((points, i) => {
      const along = (quartile) => points.map((point) => [point[0], point[quartile]]);
      figure.line([...along(1), ...along(3).reverse()].flat(), 'quartiles', { fill: paintOf(i).stroke });
      // Repeating the last point makes a run of one generation a dot.
      figure.line([...along(2), ...along(2).slice(-1)].flat(), 'curve', paintOf(i));
    });
  }
  if (studies.length > 1) studies.forEach((study, i) => addSwatch(html(byId('legend'), 'span', study.label), i));
  const most = Math.max(...studies.map((study) => study.curveRuns));
  const sampled = studies.some((study) => study.curveRuns < study.seeds) ? `the first ${most}` : 'the';
  byId('curves-note').textContent = most > 1 ? `The median and quartiles of ${sampled} runs.` : '';
}

function quantile(values, share) {
  const sorted = [...values].sort((a, b) => a - b);
  const place = share * (sorted.length - 1);
  return sorted[Math.floor(place)] + (place % 1) * (sorted[Math.ceil(place)] - sorted[Math.floor(place)]);
}

/** The share of all ways to pick `size` of the doubled ranks whose sum is this far from its mean. */
function exactTail(ranks, size, distance) {
  const total = ranks.reduce((a, b) => a + b);
  const ways = series(size + 1, () => new Float64Array(total + 1));
  ways[0][0] = 1;
  for (const rank of ranks) {
    for (let picked = size; picked > 0; --picked) {
      for (let sum = rank; sum <= total; ++sum) ways[picked][sum] += ways[picked - 1][sum - rank];
    }
  }
  const isFar = (sum) => Math.abs(sum - size * (ranks.length + 1)) >= distance;
  return ways[size].reduce((far, n, sum) => far + (isFar(sum) ? n : 0), 0) / ways[size].reduce((a, b) => a + b);
}

/** Exact for up to 60 values, ties included. Beyond, normal with a continuity correction. */
function mannWhitney(first, second) {
  const all = [...first, ...second];
  const ranks = all.map((x) => all.reduce((rank, y) => rank + 2 * (y < x) + (y === x), 1));
  const mean = all.length + 1;
  const distance = Math.abs(ranks.slice(0, first.length).reduce((sum, rank) => sum + rank - mean, 0));
  if (all.length <= 60) return exactTail(ranks, first.length, distance);
  const squares = ranks.reduce((sum, rank) => sum + (rank - mean) ** 2, 0);
  const deviation = Math.sqrt(squares * first.length * second.length / all.length / (all.length - 1));
  const z = distance > 1 ? (distance - 1) / deviation : 0;
  // Both tails, by the midpoint rule.
  const densities = series(4000, (i) => Math.exp(-((z + (i + 0.5) / 500) ** 2) / 2));
  return Math.min(1, densities.reduce((a, b) => a + b) / 500 * Math.sqrt(2 / Math.PI));
}

function showComparison(studies) {
  const valuesOf = (study, metric) => study.runs.map((run) => run[metric]).filter(Number.isFinite);
  const metrics = [...Object.keys(CURVES), 'solved_at', 'evaluations'];
  const share = (metric) => studies.filter((study) => valuesOf(study, metric).length > 0).length;
  for (const metric of metrics.filter(share).sort((a, b) => share(b) - share(a))) html(byId('metric'), 'option', metric);
  byId('metric').onchange = () => {
    const samples = studies.map((study) => valuesOf(study, byId('metric').value));
    fillTable(byId('finals'), ['Setting', 'Runs', 'Median', 'Lower quartile', 'Upper quartile', 'p'],
      samples.map((values, i) => [
        studies[i].label,
        values.length < studies[i].seeds ? `${values.length} of ${studies[i].seeds}` : values.length,
        ...[0.5, 0.25, 0.75].map((at) => (values.length > 0 ? quantile(values, at) : null)),
        i > 0 && values.length * samples[0].length > 0 ? mannWhitney(samples[0], values).toPrecision(2) : null]));
    studies.forEach((_, i) => addSwatch(byId('finals').children[i + 1].firstChild, i));
  };
  byId('metric').onchange();
  byId('comparison').hidden = false;
}
