// Draws the box and its axes on two canvases, one behind the lines and one in front.

/** @import { Camera } from "./camera.js" */
/** @import { Content, Trace, Vector } from "./data.js" */
import { boxCorner } from "./camera.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{axis: number, ends: Vector[], seen: number}} Edge Seen counts its two faces that show their outside. */

const INK = { ground: "#0d1017", pane: "#131720", grid: "#242a37", edge: "#687286", text: "#e8ecf4", faint: "#a0a9ba" };
const TEXT_HEIGHT = 13;

export class Box {
  /** The rectangles that labels have taken, as x, y, half width and half height. @type {number[][]} */
  taken = [];

  /**
   * @param {HTMLCanvasElement[]} canvases The back one and the front one.
   * @param {Content} content
   * @param {Camera} camera
   */
  constructor(canvases, content, camera) {
    const [back, front] = canvases.map((canvas) => /** @type {Pen} */ (canvas.getContext("2d")));
    this.back = back;
    this.front = front;
    this.content = content;
    this.camera = camera;
  }

  resize() {
    for (const pen of [this.back, this.front]) {
      pen.canvas.width = Math.round(this.camera.width * devicePixelRatio);
      pen.canvas.height = Math.round(this.camera.height * devicePixelRatio);
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.lineJoin = "round";
      pen.lineCap = "round";
      pen.textAlign = "center";
      pen.textBaseline = "middle";
    }
  }

  /** @param {boolean} showMeshes */
  draw(showMeshes) {
    const { back, front, content, camera } = this;
    for (const pen of [back, front]) pen.clearRect(0, 0, camera.width, camera.height);
    for (let axis = 0; axis < 3; axis++) {
      for (const side of [0, 1]) {
        const hidden = !camera.faces(axis, content.half[axis] * (2 * side - 1));
        if (content.flat ? axis === 2 : hidden) this.drawPane(axis, side << axis);
      }
    }
    const edges = this.edges();
    const where = (/** @type {number} */ seen) => edges.filter((edge) => edge.seen === seen).map((edge) => edge.ends);
    this.stroke(back, `${INK.edge}80`, 1, where(0));
    this.stroke(front, INK.edge, 1, where(1));
    this.stroke(front, `${INK.edge}50`, 1, where(2));
    const seen = (/** @type {Vector[][]} */ segments) => segments.filter((ends) => !this.isBehindCore(ends[0]));
    this.stroke(front, `${INK.edge}60`, 1, seen(content.guides ?? []));
    this.stroke(front, `${INK.text}a0`, 1, seen(content.outline ?? []));
    if (showMeshes) this.stroke(front, INK.text, 2, content.section ?? []);
    this.taken = [];
    for (let axis = 0; axis < content.rulers.length; axis++) {
      const outer = edges.filter((edge) => edge.axis === axis && edge.seen === 1);
      const [best] = outer.sort((a, b) => this.merit(b) - this.merit(a));
      if (best && content.rulers[axis].title) this.drawRuler(best);
    }
    this.drawLabels();
  }

  drawLabels() {
    const { front, camera } = this;
    front.font = `${TEXT_HEIGHT - 1}px system-ui, sans-serif`;
    front.fillStyle = INK.text;
    for (const { text, at, beside } of this.content.labels ?? []) {
      const [from, to] = [at, beside].map((point) => camera.pixel(point));
      const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
      this.write(text, from, [Math.cos(angle), Math.sin(angle)], 4, false);
    }
  }

  /** @param {Vector} point */
  isBehindCore(point) {
    const { core } = this.content;
    if (!core) return false;
    const { toEye, target, convergence } = this.camera;
    const sight = toEye.map((x, a) => x - (point[a] - target[a]) * convergence);
    const toCenter = core.center.map((x, a) => x - point[a]);
    const along = sight.reduce((sum, x, a) => sum + x * toCenter[a], 0) / Math.hypot(...sight);
    return along > 0 && Math.hypot(...toCenter) ** 2 - along ** 2 < core.radius ** 2;
  }

  /**
   * Traces a line over everything else.
   * @param {Trace} trace
   * @param {number} line
   */
  highlight({ starts, joined, points }, line) {
    const { front } = this;
    const stride = Math.ceil((starts[line + 1] - starts[line]) / 20_000);
    const at = [0, 0, 0];
    front.beginPath();
    for (let i = starts[line]; i < starts[line + 1]; i++) {
      if (i % stride > 0 && joined[i] && joined[i - 1]) continue;
      this.camera.project(points, 3 * i, at);
      if (joined[i - 1]) front.lineTo(at[0], at[1]);
      else {
        front.moveTo(at[0] + 3, at[1]);
        front.arc(at[0], at[1], 3, 0, 2 * Math.PI);
        front.moveTo(at[0], at[1]);
      }
    }
    for (const [color, width] of Object.entries({ [INK.ground]: 6, "#ffffff": 2.5 })) {
      front.strokeStyle = color;
      front.lineWidth = width;
      front.stroke();
    }
  }

  /** @type {(pen: Pen, color: string, width: number, paths: Vector[][]) => void} */
  stroke(pen, color, width, paths) {
    pen.beginPath();
    for (const path of paths) {
      path.forEach((point, i) => {
        const [x, y] = this.camera.pixel(point);
        if (i === 0) pen.moveTo(x, y);
        else pen.lineTo(x, y);
      });
    }
    pen.strokeStyle = color;
    pen.lineWidth = width;
    pen.stroke();
  }

  /**
   * Draws the face across an axis that has the corner first, ruled at the ticks.
   * @type {(axis: number, first: number) => void}
   */
  drawPane(axis, first) {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    const corner = (/** @type {number} */ index) => boxCorner(this.content.half, first | index);
    this.stroke(this.back, INK.pane, 1, [[0, 1 << u, (1 << u) | (1 << v), 1 << v].map(corner)]);
    this.back.fillStyle = INK.pane;
    this.back.fill();
    for (const ruled of [u, v]) {
      const ends = [corner(0), corner(1 << (u + v - ruled))];
      const rules = (this.content.rulers[ruled].ticks ?? []).map(({ at }) => ends.map((end) => end.with(ruled, at)));
      this.stroke(this.back, INK.grid, 1, rules);
    }
  }

  edges() {
    const { half, flat, rulers } = this.content;
    /** @type {Edge[]} */
    const edges = [];
    for (let axis = 0; axis < rulers.length; axis++) {
      for (let index = 0; index < 1 << rulers.length; index++) {
        if ((index >> axis) & 1) continue;
        const ends = [boxCorner(half, index), boxCorner(half, index | (1 << axis))];
        const seen = flat ? 1 : [0, 1, 2].filter((a) => a !== axis && this.camera.faces(a, ends[0][a])).length;
        edges.push({ axis, ends, seen });
      }
    }
    return edges;
  }

  /**
   * An axis is labelled on its lowest edge, or if it is upright, on its leftmost.
   * @param {Edge} edge
   */
  merit({ axis, ends }) {
    const [from, to] = ends.map((end) => this.camera.pixel(end));
    const upright = axis === 2 || Math.abs(to[1] - from[1]) > 4 * Math.abs(to[0] - from[0]);
    return upright ? -from[0] - to[0] : from[1] + to[1];
  }

  /** @param {Edge} edge */
  drawRuler({ axis, ends }) {
    const { front, camera } = this;
    const [from, to] = ends.map((end) => camera.pixel(end));
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    if (length < 24) return;
    const middle = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
    const center = camera.pixel([0, 0, 0]);
    const normal = [(from[1] - to[1]) / length, (to[0] - from[0]) / length];
    const sign = Math.sign(normal[0] * (middle[0] - center[0]) + normal[1] * (middle[1] - center[1]));
    const outward = normal.map((x) => x * sign);
    const { title, ticks } = this.content.rulers[axis];
    let reach = 0;
    front.font = `${TEXT_HEIGHT - 1}px system-ui, sans-serif`;
    front.fillStyle = INK.faint;
    front.strokeStyle = INK.edge;
    front.lineWidth = 1;
    for (const { at, label } of ticks ?? []) {
      const [x, y] = camera.pixel(ends[0].with(axis, at));
      front.beginPath();
      front.moveTo(x, y);
      front.lineTo(x + 5 * outward[0], y + 5 * outward[1]);
      front.stroke();
      reach = Math.max(reach, this.write(label, [x, y], outward, 9, false));
    }
    front.font = `${TEXT_HEIGHT + 1}px system-ui, sans-serif`;
    front.fillStyle = INK.text;
    this.write(title, middle, outward, reach + 10, Math.abs(outward[0]) > 0.9 && title.length > 3);
  }

  /**
   * Writes text at a gap from a pixel, unless the place is taken. Returns how far from the pixel it reaches.
   * @type {(text: string, at: number[], outward: number[], gap: number, upright: boolean) => number}
   */
  write(text, at, outward, gap, upright) {
    const { front } = this;
    const half = [front.measureText(text).width / 2, TEXT_HEIGHT / 2];
    if (upright) half.reverse();
    const reach = Math.abs(outward[0]) * half[0] + Math.abs(outward[1]) * half[1];
    const [x, y] = [0, 1].map((a) => at[a] + outward[a] * (gap + reach));
    if (this.taken.some((t) => Math.abs(t[0] - x) < t[2] + half[0] + 4 && Math.abs(t[1] - y) < t[3] + half[1])) {
      return 0;
    }
    this.taken.push([x, y, ...half]);
    front.save();
    front.translate(x, y);
    if (upright) front.rotate(-Math.PI / 2);
    front.strokeStyle = INK.ground; // sets text apart from the lines behind it
    front.lineWidth = 4;
    front.strokeText(text, 0, 0);
    front.fillText(text, 0, 0);
    front.restore();
    return gap + 2 * reach;
  }
}
