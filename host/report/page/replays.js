// Draws the frames that a simulator recorded; kernels/core/types.hpp has their layouts. Each kind
// gives how many frames there are, and a function that draws one.

function stroke(pen, points, ink, width) {
  Object.assign(pen, { strokeStyle: ink, lineWidth: width, lineJoin: 'round', lineCap: 'round' });
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

function polygon(pen, points, fill, edge, width) {
  stroke(pen, [...points, points[0]], edge, width);
  pen.fillStyle = fill;
  pen.fill();
  pen.stroke();
}

/** Looks from the right and above at a place on the ground, which it draws as a grid. */
function camera(pen, [x0, y0], zoom, tile, horizon) {
  const project = ([x, y, z]) => {
    const [across, depth] = [0.87 * (x - x0) + 0.5 * (y - y0), -0.5 * (x - x0) + 0.87 * (y - y0)];
    return [pen.canvas.width / 2 + zoom * across, horizon * pen.canvas.height - zoom * (0.42 * depth + 0.91 * z), 0.91 * depth - 0.42 * z];
  };
  const reach = Math.ceil(1300 / zoom / tile);
  const [i0, j0] = [Math.round(x0 / tile), Math.round(y0 / tile)];
  for (let k = -reach; k <= reach; ++k) {
    stroke(pen, [-reach, reach].map((end) => project([(i0 + k) * tile, (j0 + end) * tile, 0])), '#d5d9e0', 2);
    stroke(pen, [-reach, reach].map((end) => project([(i0 + end) * tile, (j0 + k) * tile, 0])), '#d5d9e0', 2);
  }
  return project;
}

const pointsOf = (values, first, count) => series(count, (i) => values.subarray(first + 3 * i, first + 3 * i + 3));
const centreOf = (points) => [0, 1, 2].map((k) => points.reduce((sum, point) => sum + point[k], 0) / points.length);

function pathReplay(pen, values, { ranges, walls }) {
  const [[left, right], [bottom, top]] = [ranges[0], ranges[1] ?? ranges[0]];
  const zoom = 0.94 * Math.min(pen.canvas.width / (right - left), pen.canvas.height / (top - bottom));
  const pairs = (flat) => series(flat.length / 2, (i) => [pen.canvas.width / 2 + zoom * (flat[2 * i] - (left + right) / 2),
    pen.canvas.height / 2 - zoom * (flat[2 * i + 1] - (bottom + top) / 2)]);
  const path = pairs(values);
  return [path.length, (frame) => {
    for (let at = 0; at < walls.length; at += 4) stroke(pen, pairs(walls.subarray(at, at + 4)), '#10141a', 4);
    stroke(pen, path, '#d55e00', 5);
    stroke(pen, [path[frame], path[frame].map((v) => v + 0.1)], '#0072b2', 18);
  }];
}

function legsReplay(pen, values) {
  return [values.length / 72, (frame) => {
    const legs = series(6, (leg) => pointsOf(values, 72 * frame + 12 * leg, 4));
    const hips = legs.map(([hip]) => hip);
    const project = camera(pen, centreOf(hips), 1250, 0.2, 0.66);
    const drawLeg = (leg) => {
      stroke(pen, leg.map(([x, y]) => project([x, y, 0])), '#c4c9d2', 10);
      stroke(pen, leg.map(project), '#3a4352', 14);
      if (leg[3][2] < 0.026) stroke(pen, [project(leg[3]), project(leg[3]).map((v) => v + 0.1)], '#d55e00', 34);
    };
    legs.slice(0, 3).forEach(drawLeg);
    polygon(pen, hips.map(project), '#0072b2', '#0072b2', 22);
    legs.slice(3).forEach(drawLeg);
  }];
}

function voxelsReplay(pen, values) {
  // Bone, flesh, and the two muscles.
  const inks = [null, [235, 235, 225], [86, 180, 233], [213, 94, 0], [0, 158, 115]];
  const side = values[0];
  const inside = (at) => at.every((v) => v >= 0 && v < side);
  const materialAt = (at) => (inside(at) ? values[1 + at[0] + side * (at[1] + side * at[2])] : 0);
  const faces = [];
  for (let voxel = 0; voxel < side ** 3; ++voxel) {
    const at = [voxel % side, Math.floor(voxel / side) % side, Math.floor(voxel / side ** 2)];
    for (let face = 0; face < 6 && materialAt(at); ++face) {
      const [axis, far] = [face >> 1, face & 1];
      if (materialAt(at.map((v, k) => (k === axis ? v + 2 * far - 1 : v)))) continue;
      const sites = [[0, 0], [1, 0], [1, 1], [0, 1]].map((corner) => at
        .reduce((site, v, k) => site + (v + (k === axis ? far : corner[(k - axis + 2) % 3])) * (side + 1) ** k, 0));
      faces.push({ sites, ink: `rgb(${inks[materialAt(at)].map((c) => c * [0.72, 0.86, 1][axis])})` });
    }
  }
  const size = 3 * (side + 1) ** 3;
  return [(values.length - 1 - side ** 3) / size, (frame) => {
    const points = pointsOf(values, 1 + side ** 3 + frame * size, size / 3);
    const project = camera(pen, centreOf(faces.map(({ sites }) => points[sites[0]])), 370 / side, side / 2, 0.76);
    const drawn = faces.map(({ sites, ink }) => ({ ink, corners: sites.map((site) => project(points[site])) }));
    drawn.sort((a, b) => centreOf(b.corners)[2] - centreOf(a.corners)[2]);
    for (const { corners, ink } of drawn) polygon(pen, corners, ink, '#1d243060', 1.5);
  }];
}

function cellsReplay(pen, values) {
  const size = pen.canvas.height / 64;
  return [values.length / 256, (frame) => {
    for (let cell = 0; cell < 4096; ++cell) {
      const [x, y] = [cell % 64, cell >> 6];
      pen.fillStyle = (values[256 * frame + 4 * y + 2 * (x % 2) + (x >> 5)] >> ((x >> 1) % 16)) & 1 ? '#1d2430' : '#fff';
      pen.fillRect((pen.canvas.width - pen.canvas.height) / 2 + x * size, y * size, size, size);
    }
  }];
}

let replayTimer;

function play(search, values) {
  const pen = byId('replay').getContext('2d');
  const kinds = { path: pathReplay, legs: legsReplay, voxels: voxelsReplay, cells: cellsReplay };
  const [count, draw] = values ? kinds[search.replay](pen, values, search) : [0];
  clearInterval(replayTimer);
  pen.canvas.hidden = count < 1;
  if (count < 1) return;
  let frame = 0;
  const next = () => {
    pen.clearRect(0, 0, pen.canvas.width, pen.canvas.height);
    draw(frame);
    frame = (frame + 1) % count;
  };
  next();
  replayTimer = setInterval(next, 1000 * (search.frameSeconds || 0.025));
}
