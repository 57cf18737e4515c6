// The solutions of one run, as cells or dots, and the one that is chosen.

/** What can stand on an axis: the objectives if there are several, and the measures. */
function quantitiesOf(search, map) {
  const column = (values, width, at) => series(map.indices.length, (i) => values[i * width + at]);
  const fitted = (name, values) => {
    const [low, high] = extent(values);
    return { name, values, range: [low - (high - low) / 30, high + (high - low) / 30] };
  };
  const several = search.objectives > 1;
  const objectives = series(search.objectives,
    (k) => fitted(several ? `objective ${k}` : 'objective', column(map.objectives, search.objectives, k)));
  const measures = search.measureNames.map((name, k, names) => ({
    name, range: search.ranges[k], values: column(map.measures, names.length, k),
  })).filter(({ name }) => !objectives.some((objective) => objective.name === name));
  const order = fitted('solution', series(map.indices.length, (i) => i));
  return {
    all: [...objectives, ...measures],
    axes: several ? [...objectives, ...measures] : [...measures, ...measures.length ? [] : [order], ...objectives],
    colour: objectives[several ? 2 : 0],
  };
}

/** Each view gives its axes, and `draw`, which returns every solution's place in the figure. */
function cellView(search, map, quantities, shareOf) {
  const nested = search.dims?.length > 2;
  const axis = (side) => (nested
    ? { range: [0, 1], bare: true, name: search.measureNames.filter((_, k) => k % 2 === side).join(' › ') }
    : (side < search.ranges.length && quantities.axes[side]) || { range: [0, 1], name: '' });
  const draw = ({ root, box }) => {
    drawPixels(root, box, map.width, map.height, Array.from(map.pixels, (i) => (i < 0 ? NaN : shareOf(i))));
    for (let k = 0, parts = [1, 1]; nested && k < Math.min(search.dims.length - 2, 4); ++k) {
      const count = parts[k % 2] *= search.dims[k];
      const rule = (i) => (k % 2 ? `M${box.x} ${box.y + box.height * i / count}h${box.width}`
        : `M${box.x + box.width * i / count} ${box.y}v${box.height}`);
      if (count <= 60) svg(root, 'path', { d: series(count, rule).join(''), class: 'divider', 'stroke-width': k < 2 ? 3 : 0.7 });
    }
    const sums = series(map.indices.length, () => [0, 0, 0]);
    map.pixels.forEach((i, pixel) => {
      if (i >= 0) [pixel % map.width + 0.5, Math.floor(pixel / map.width) + 0.5, 1].forEach((v, k) => { sums[i][k] += v; });
    });
    return sums.map(([x, y, n]) => [box.x + box.width * x / n / map.width, box.y + box.height * (1 - y / n / map.height)]);
  };
  const at = (box, x, y) => {
    const column = Math.floor((x - box.x) / box.width * map.width);
    const row = Math.floor((1 - (y - box.y) / box.height) * map.height);
    return column >= 0 && column < map.width ? map.pixels[row * map.width + column] ?? -1 : -1;
  };
  const merged = map.indices.length < map.solutions
    ? ` It shows ${format(map.indices.length)} of ${format(map.solutions)} elites: one for each pixel.` : '';
  const note = `Empty cells are grey.${nested ? ' Each measure is nested in the one before it, and rises to the right or upwards.' : ''}${merged}`;
  return { axes: [axis(0), axis(1)], inPlane: !nested, draw, at, note };
}

function nearest(places, candidates, [x, y], within = Infinity) {
  let found = -1;
  let least = within;
  for (const i of candidates) {
    const distance = Math.hypot(places[i][0] - x, places[i][1] - y);
    if (distance < least) [found, least] = [i, distance];
  }
  return found;
}

function dotView(search, map, quantities, shareOf) {
  const chosen = ['across', 'up'].map((id) => byId(id).selectedIndex);
  const axes = chosen.map((k) => quantities.axes[k]);
  let places = [];
  const draw = (figure) => {
    const group = svg(figure.root, 'g', { 'clip-path': 'url(#inside)' });
    places = axes[0].values.map((x, i) => [figure.x(x), figure.y(axes[1].values[i])]);
    places.forEach(([cx, cy], i) => {
      const share = shareOf(i);
      if (Number.isFinite(cx + cy + share)) svg(group, 'circle', { cx, cy, r: places.length > 1500 ? 2.2 : 3.5, fill: `rgb(${colour(share)})` });
    });
    return places;
  };
  const sampled = map.indices.length < map.solutions ? ` It shows ${format(map.indices.length)} of ${format(map.solutions)}, evenly spread.` : '';
  return {
    axes, inPlane: search.objectives === 1 && chosen.join() === '0,1', draw,
    at: (_, x, y) => nearest(places, places.keys(), [x, y], 10), note: `Each dot is a solution.${sampled}`,
  };
}

function drawScenery(search, figure) {
  for (let at = 0; at < search.walls.length; at += 4) {
    figure.line(search.walls.subarray(at, at + 4), search.walls.length > 1200 ? 'wall thin' : 'wall', { 'clip-path': 'url(#inside)' });
  }
  for (const [name, [x, y]] of search.landmarks) {
    svg(figure.root, 'circle', { cx: figure.x(x), cy: figure.y(y), r: 6, class: 'landmark' });
    svg(figure.root, 'text', { x: figure.x(x) + 10, y: figure.y(y) + 4, class: 'name' }, name);
  }
}

function framesOf({ frames, replayed }, solution) {
  const number = replayed?.indexOf(solution) ?? -1;
  if (!frames || number < 0) return null;
  const steps = frames.steps.subarray(frames.ends[number - 1] ?? 0, frames.ends[number]);
  return Float32Array.from(steps, (step) => frames.lowest + step * frames.step);
}

/** The page may have no room for every solution's genes and replay. The nearest stand in for the others. */
function showChosen(search, map, describe, clicked, places) {
  const nearestOf = (kept = []) => (kept.includes(clicked) ? clicked : nearest(places, kept, places[clicked]));
  const [detailed, replayed] = [nearestOf(map.detailed), nearestOf(map.replayed)];
  const first = map.detailed.indexOf(detailed) * search.dim;
  byId('chosen').hidden = false;
  byId('chosen-title').textContent = clicked === map.best && search.objectives === 1 ? 'The best solution' : `Solution ${map.indices[clicked]}`;
  byId('chosen-values').textContent = describe(clicked).join(' · ');
  byId('genes').textContent = detailed < 0 ? 'See archive.npz.'
    : Array.from(map.genes.subarray(first, first + search.dim), (gene) => +gene.toPrecision(7)).join(', ');
  byId('formula').textContent = map.formulas?.[map.replayed.indexOf(replayed)] ?? '';
  byId('chosen-note').textContent = [['behaviour', replayed, map.replayed], ['genes', detailed, map.detailed]]
    .filter(([, shown]) => shown >= 0 && shown !== clicked)
    .map(([what, shown, kept]) => `The page holds the ${what} of ${format(kept.length)} solutions, and shows the nearest: solution ${map.indices[shown]}.`)
    .join(' ');
  const frames = framesOf(map, replayed);
  if (!frames) byId('genes').parentNode.open = true;
  play(search, frames);
  return frames;
}

function drawMap(search) {
  const map = search.maps[byId('run').selectedIndex];
  const quantities = quantitiesOf(search, map);
  const [low, high] = quantities.colour ? extent(quantities.colour.values) : [0, 1];
  // The better end is the bright one.
  const shade = (share) => (search.sign > 0 ? share : 1 - share);
  const shareOf = (i) => (quantities.colour ? shade((quantities.colour.values[i] - low) / (high - low)) : 0.3);
  const view = (map.pixels ? cellView : dotView)(search, map, quantities, shareOf);
  const describe = (i) => quantities.all.map(({ name, values }) => `${name}: ${format(values[i])}`);
  const rows = () => [['index', ...quantities.all.map(({ name }) => name)],
    ...Array.from(map.indices, (index, i) => [index, ...quantities.all.map(({ values }) => values[i])])];

  // A maze keeps its proportions.
  const [across, up] = view.axes.map(({ range }) => range[1] - range[0]);
  const aspect = search.walls.length > 0 && view.inPlane ? Math.min(Math.max(up / across, 0.25), 1.5) : 1;
  byId('map').replaceChildren();
  const figure = plot(byId('map'), { width: 460, height: view.axes[1].name ? 460 * aspect : 90, right: 112 }, ...view.axes, rows);
  svg(svg(figure.root, 'clipPath', { id: 'inside' }), 'rect', figure.box);
  const places = view.draw(figure);
  if (view.inPlane) drawScenery(search, figure);
  if (quantities.colour) drawColourBar(figure, [low, high], quantities.colour.name, shade);
  byId('map-note').textContent = `${view.note} Point at one for its values, and click for more.`;

  let marks = [];
  const choose = (clicked) => {
    const frames = showChosen(search, map, describe, clicked, places);
    const path = frames && search.replay === 'path' && view.inPlane ? ['halo', 'best'] : [];
    const [cx, cy] = places[clicked];
    for (const mark of marks) mark.remove();
    marks = path.map((style) => figure.line(frames, style, { 'clip-path': 'url(#inside)' }));
    if (Number.isFinite(cx + cy)) marks.push(svg(figure.root, 'circle', { cx, cy, r: 7, class: 'ring' }));
  };
  const pointed = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(figure.root.getScreenCTM().inverse());
    return view.at(figure.box, x, y);
  };
  figure.root.onclick = (event) => { if (pointed(event) >= 0) choose(pointed(event)); };
  figure.root.onmouseleave = () => { byId('tip').hidden = true; };
  figure.root.onmousemove = (event) => {
    const solution = pointed(event);
    byId('tip').hidden = solution < 0;
    if (solution >= 0) byId('tip').textContent = [`index ${map.indices[solution]}`, ...describe(solution)].join('\n');
    Object.assign(byId('tip').style, { left: `${event.clientX + 14}px`, top: `${event.clientY + 14}px` });
  };
  byId('chosen').hidden = true;
  // The best robot may be one that saves its energy. The one that got farthest from it says more.
  const away = (i) => Math.hypot(...places[i].map((v, k) => v - places[map.best][k]));
  const stands = search.replay === 'path' && new Set(framesOf(map, map.best) ?? [0, 1, 2]).size <= 2;
  if (map.indices.length > 0) choose(stands ? map.replayed.reduce((a, b) => (away(b) > away(a) ? b : a)) : map.best);
}

function showSolutions(search) {
  search.maps.forEach((_, run) => html(byId('run'), 'option', run));
  ['across', 'up'].forEach((id, side) => {
    for (const { name } of quantitiesOf(search, search.maps[0]).axes) html(byId(id), 'option', name);
    byId(id).selectedIndex = side;
  });
  for (const id of ['run', 'across', 'up']) byId(id).onchange = () => drawMap(search);
  byId('run-choice').hidden = search.maps.length < 2;
  byId('axis-choice').hidden = Boolean(search.maps[0].pixels);
  byId('solutions').hidden = false;
  drawMap(search);
}
