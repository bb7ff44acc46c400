// Draws the box of a solid scene and its axes, behind the lines and in front of them.

/** @import { Camera } from "./camera.js" */
/** @import { Content, Vector } from "./data.js" */
/** @import { Pen } from "./pen.js" */
import { boxCorner } from "./camera.js";

/** @typedef {{axis: number, ends: Vector[]}} Edge */

export class Box {
  /**
   * @param {Content} content
   * @param {Camera} camera
   */
  constructor(content, camera) {
    this.content = content;
    this.camera = camera;
  }

  /** @param {Pen} pen */
  drawBehind(pen) {
    const { half, rulers } = this.content;
    for (let axis = 0; axis < 3; axis++) {
      for (const at of [-half[axis], half[axis]]) {
        const corners = [0, 7].map((index) => boxCorner(half, index).with(axis, at));
        if (!this.camera.faces(axis, at)) pen.pane(axis, corners, rulers);
      }
    }
    pen.stroke(`${pen.ink.edge}80`, 1, endsOf(this.edges(0)));
  }

  /** @param {Pen} pen */
  drawInFront(pen) {
    const outer = this.edges(1).sort((a, b) => this.merit(b) - this.merit(a));
    pen.stroke(pen.ink.edge, 1, endsOf(outer));
    pen.stroke(`${pen.ink.edge}50`, 1, endsOf(this.edges(2)));
    this.content.rulers.forEach(({ title }, axis) => {
      const best = outer.find((edge) => edge.axis === axis);
      if (best && title) this.drawRuler(pen, best);
    });
  }

  /**
   * Returns the edges of which so many faces are seen.
   * @param {number} seen
   */
  edges(seen) {
    const { half } = this.content;
    /** @type {Edge[]} */
    const edges = [];
    for (let axis = 0; axis < 3; axis++) {
      for (let index = 0; index < 8; index++) {
        if ((index >> axis) & 1) continue;
        const ends = [boxCorner(half, index), boxCorner(half, index | (1 << axis))];
        const faces = [0, 1, 2].filter((a) => a !== axis && this.camera.faces(a, ends[0][a]));
        if (faces.length === seen) edges.push({ axis, ends });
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

  /** @type {(pen: Pen, edge: Edge) => void} */
  drawRuler(pen, { axis, ends }) {
    const { camera } = this;
    const [from, to] = ends.map((end) => camera.pixel(end));
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    if (length < 24) return;
    const middle = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
    const center = camera.pixel([0, 0, 0]);
    const normal = [(from[1] - to[1]) / length, (to[0] - from[0]) / length];
    const sign = Math.sign(normal[0] * (middle[0] - center[0]) + normal[1] * (middle[1] - center[1]));
    pen.ruler(this.content.rulers[axis], axis, ends, [normal[0] * sign, normal[1] * sign]);
  }
}

/** @type {(edges: Edge[]) => Vector[][]} */
const endsOf = (edges) => edges.map((edge) => edge.ends);
