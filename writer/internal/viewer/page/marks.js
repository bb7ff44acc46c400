// Draws what lies over the lines: the domain's shape, arrowheads, and the line that is chosen.

/** @import { Camera } from "./camera.js" */
/** @import { Content, Trace, Vector } from "./data.js" */
/** @import { Pen } from "./pen.js" */

/** Arrowheads are at least about this many pixels apart, and less than twice as many. */
const ARROW_GAP = 44;
/** An arrowhead reaches this many pixels along its line each way. */
const ARROW_REACH = 5;

/** @type {(pen: Pen, content: Content) => void} */
export function drawDomain(pen, { guides, outline, core }) {
  const seen = (/** @type {Vector[][]} */ segments) =>
    segments.filter((ends) => !(core && isBehind(core, ends[0], pen.camera)));
  pen.stroke(`${pen.ink.edge}60`, 1, seen(guides ?? []));
  pen.stroke(`${pen.ink.text}a0`, 1, seen(outline ?? []));
}

/** @type {(sphere: {center: Vector, radius: number}, point: Vector, camera: Camera) => boolean} */
function isBehind({ center, radius }, point, { toEye, target, convergence }) {
  const sight = toEye.map((x, a) => x - (point[a] - target[a]) * convergence);
  const toCenter = center.map((x, a) => x - point[a]);
  const along = sight.reduce((sum, x, a) => sum + x * toCenter[a], 0) / Math.hypot(...sight);
  return along > 0 && Math.hypot(...toCenter) ** 2 - along ** 2 < radius ** 2;
}

/** Names the meridians and parallels of a polar map. @type {(pen: Pen, content: Content) => void} */
export function drawLabels(pen, { labels }) {
  for (const { text, at, beside } of labels ?? []) {
    const [from, to] = [at, beside].map((point) => pen.camera.pixel(point));
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    pen.write("label", text, from, [Math.cos(angle), Math.sin(angle)], 4);
  }
}

/**
 * Shows which way the flow runs in a flat scene.
 * @type {(pen: Pen, trace: Trace, lines: Int32Array, colorAt: (point: number) => string) => void}
 */
export function drawArrows(pen, trace, lines, colorAt) {
  const { context, camera } = pen;
  for (const i of arrowSegments(trace, lines, camera)) {
    const [from, to] = [i, i + 1].map((point) => camera.project(trace.points, 3 * point, [0, 0, 0]));
    context.save();
    context.translate((from[0] + to[0]) / 2, (from[1] + to[1]) / 2);
    context.rotate(Math.atan2(to[1] - from[1], to[0] - from[0]));
    context.beginPath();
    context.moveTo(ARROW_REACH, 0);
    context.lineTo(-ARROW_REACH, 0.8 * ARROW_REACH);
    context.lineTo(-0.6 * ARROW_REACH, 0);
    context.lineTo(-ARROW_REACH, -0.8 * ARROW_REACH);
    pen.fill(colorAt(i));
    context.restore();
  }
}

/**
 * Returns, for each square of a lattice in view, the segment nearest its centre. The lattice is fixed to the scene,
 * so arrowheads keep their places while the view moves.
 * @type {(trace: Trace, lines: Int32Array, camera: Camera) => Int32Array}
 */
function arrowSegments({ starts, joined, points }, lines, camera) {
  const density = 2 ** Math.floor(Math.log2(camera.scale / ARROW_GAP));
  const [left, bottom] = camera.place(0, camera.height).map((x) => Math.floor(x * density));
  const [right, top] = camera.place(camera.width, 0).map((x) => Math.ceil(x * density));
  const segments = new Int32Array((right - left) * (top - bottom)).fill(-1);
  const misses = new Float32Array(segments.length).fill(0.4 ** 2); // keeps neighbours apart
  for (const line of lines) {
    for (let i = starts[line]; i < starts[line + 1]; i++) {
      if (!joined[i]) continue;
      const x = ((points[3 * i] + points[3 * i + 3]) / 2) * density;
      const y = ((points[3 * i + 1] + points[3 * i + 4]) / 2) * density;
      if (x < left || x >= right || y < bottom || y >= top) continue;
      const square = (Math.floor(y) - bottom) * (right - left) + Math.floor(x) - left;
      const miss = (x - Math.floor(x) - 0.5) ** 2 + (y - Math.floor(y) - 0.5) ** 2;
      // Rounding turns a segment that is all but a point.
      const length = Math.abs(points[3 * i + 3] - points[3 * i]) + Math.abs(points[3 * i + 4] - points[3 * i + 1]);
      if (miss >= misses[square] || length < 2e-5) continue;
      misses[square] = miss;
      segments[square] = i;
    }
  }
  return segments.filter((i) => i >= 0);
}

/** Traces a line over everything else. @type {(pen: Pen, trace: Trace, line: number) => void} */
export function drawChosen(pen, { starts, joined, points }, line) {
  const { context } = pen;
  const stride = Math.ceil((starts[line + 1] - starts[line]) / 20_000);
  const at = [0, 0, 0];
  context.beginPath();
  for (let i = starts[line]; i < starts[line + 1]; i++) {
    if (i % stride > 0 && joined[i] && joined[i - 1]) continue;
    pen.camera.project(points, 3 * i, at);
    if (joined[i - 1]) context.lineTo(at[0], at[1]);
    else {
      context.moveTo(at[0] + 3, at[1]);
      context.arc(at[0], at[1], 3, 0, 2 * Math.PI);
      context.moveTo(at[0], at[1]);
    }
  }
  pen.strokeAgain(pen.ink.ground, 6);
  pen.strokeAgain(pen.ink.text, 2.5);
}
