// The view of the scene: its direction, the point that it is centred on, and its magnification.

/** @import { Vector, View } from "./data.js" */

/** The eye's distance, in half diagonals of the box. Zooming magnifies, so nothing ever gets behind the eye. */
const EYE_DISTANCE = 4.5;
/** The depth buffer's reach to either side of the target, in the same unit. */
export const DEPTH_REACH = 8;

/** The pixels that a flat scene leaves for its axes. */
export const MARGINS = { left: 76, right: 24, top: 26, bottom: 50 };

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * Returns a corner of the box. Bit a of the index picks the end of axis a.
 * @type {(half: Vector, index: number) => Vector}
 */
export const boxCorner = (half, index) => half.map((x, a) => ((index >> a) & 1 ? x : -x));

export class Camera {
  width = 1;
  height = 1;
  /** Where the target appears, in CSS pixels. */
  center = [0, 0];
  /** Pixels to a scene unit, at zoom 1. */
  fitted = 1;
  zoom = 1;
  target = [0, 0, 0];
  right = [1, 0, 0];
  up = [0, 1, 0];
  toEye = [0, 0, 1];

  /**
   * @param {Vector} half
   * @param {View} view
   * @param {boolean} flat A flat scene does not turn.
   */
  constructor(half, view, flat) {
    this.flat = flat;
    this.half = half;
    this.radius = Math.hypot(...half);
    this.view = view;
    this.look(view);
  }

  get scale() {
    return this.fitted * this.zoom;
  }

  /** One over the eye's distance, or 0 for a parallel view. */
  get convergence() {
    return this.view.parallel ? 0 : 1 / (EYE_DISTANCE * this.radius);
  }

  /** @param {View} view */
  look(view) {
    this.view = view;
    const [a, e] = [view.azimuth, view.elevation].map((degrees) => (degrees * Math.PI) / 180);
    this.right = [-Math.sin(a), Math.cos(a), 0];
    this.up = [-Math.sin(e) * Math.cos(a), -Math.sin(e) * Math.sin(a), Math.cos(e)];
    this.toEye = [Math.cos(e) * Math.cos(a), Math.cos(e) * Math.sin(a), Math.sin(e)];
  }

  /**
   * Sets the size of the screen, and makes the box fill it at zoom 1.
   * @param {number} width
   * @param {number} height
   */
  fit(width, height) {
    const plain = new Camera(this.half, this.view, this.flat);
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((index) => plain.pixel(boxCorner(this.half, index)));
    const [xs, ys] = [0, 1].map((a) => corners.map((corner) => corner[a]));
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    // The labels of a solid box can lie on any side.
    const side = Math.min(0.16 * width, 80);
    const margins = this.flat ? MARGINS : { left: side + 10, right: side - 10, top: 0.07 * height, bottom: 60 };
    const room = [width - margins.left - margins.right, height - margins.top - margins.bottom].map((x) =>
      Math.max(x, 20),
    );
    this.width = width;
    this.height = height;
    this.fitted = Math.min(room[0] / (right - left), room[1] / (bottom - top));
    this.center = [
      margins.left + (room[0] - this.fitted * (left + right)) / 2,
      margins.top + (room[1] - this.fitted * (top + bottom)) / 2,
    ];
  }

  /**
   * Writes a point's place in CSS pixels, and its depth behind the target, to out.
   * @param {ArrayLike<number>} points
   * @param {number} at The index of the point's x.
   * @param {number[]} out
   */
  project(points, at, out) {
    const { right, up, toEye, target } = this;
    const x = points[at] - target[0];
    const y = points[at + 1] - target[1];
    const z = points[at + 2] - target[2];
    const near = x * toEye[0] + y * toEye[1] + z * toEye[2];
    const scale = this.scale / (1 - near * this.convergence);
    out[0] = this.center[0] + (x * right[0] + y * right[1]) * scale;
    out[1] = this.center[1] - (x * up[0] + y * up[1] + z * up[2]) * scale;
    out[2] = -near;
    return out;
  }

  /** @param {Vector} point */
  pixel(point) {
    return this.project(point, 0, [0, 0, 0]);
  }

  /**
   * Returns the point of a flat scene at a pixel.
   * @type {(x: number, y: number) => Vector}
   */
  place(x, y) {
    const { target, center, scale } = this;
    return [target[0] + (x - center[0]) / scale, target[1] - (y - center[1]) / scale, 0];
  }

  /**
   * Moves to the middle one of some points, unless one is in view. Tells whether it has moved.
   * @param {Float32Array} points
   */
  reveal(points) {
    const { left, right, top, bottom } = this.flat ? MARGINS : { left: 0, right: 0, top: 0, bottom: 0 };
    const at = [0, 0, 0];
    for (let i = 0; i < points.length; i += 3) {
      const [x, y] = this.project(points, i, at);
      if (x > left - 1 && x < this.width - right + 1 && y > top - 1 && y < this.height - bottom + 1) return false;
    }
    const middle = 3 * Math.floor(points.length / 6);
    if (points.length > 0) this.target = [...points.subarray(middle, middle + 3)];
    // A flat scene stops at its edge, so that it still fills the window.
    for (const [a, pixels] of this.flat ? [this.width - left - right, this.height - top - bottom].entries() : []) {
      const reach = Math.max(this.half[a] - pixels / 2 / this.scale, 0);
      this.target[a] = clamp(this.target[a], -reach, reach);
    }
    return true;
  }

  /** Returns the same projection as a matrix for WebGL. */
  matrix() {
    const w = this.toEye.map((x) => -x * this.convergence);
    const shift = [(2 * this.center[0]) / this.width - 1, 1 - (2 * this.center[1]) / this.height];
    const rows = [
      [...this.right.map((x, a) => (2 * x * this.scale) / this.width + shift[0] * w[a]), shift[0]],
      [...this.up.map((x, a) => (2 * x * this.scale) / this.height + shift[1] * w[a]), shift[1]],
      [...this.toEye.map((x) => -x / (DEPTH_REACH * this.radius)), 0],
      [...w, 1],
    ];
    for (const row of rows) row[3] -= this.target.reduce((sum, x, a) => sum + x * row[a], 0);
    return [0, 1, 2, 3].flatMap((column) => rows.map((row) => row[column]));
  }

  /**
   * Tells whether the outside of the box's face at this coordinate along an axis can be seen.
   * @param {number} axis
   * @param {number} coordinate
   */
  faces(axis, coordinate) {
    return (this.toEye[axis] - (coordinate - this.target[axis]) * this.convergence) * Math.sign(coordinate) > 1e-9;
  }

  /** @type {(dx: number, dy: number, panning: boolean) => void} */
  drag(dx, dy, panning) {
    if (this.flat || panning) this.pan(dx, dy);
    else this.orbit(dx, dy);
  }

  /** @type {(dx: number, dy: number) => void} */
  orbit(dx, dy) {
    const azimuth = this.view.azimuth - 0.35 * dx;
    const elevation = clamp(this.view.elevation + 0.35 * dy, -90, 90);
    this.look({ azimuth: azimuth - 360 * Math.round(azimuth / 360), elevation, parallel: false });
  }

  /** @type {(dx: number, dy: number) => void} */
  pan(dx, dy) {
    const moved = this.target.map((x, a) => x + (dy * this.up[a] - dx * this.right[a]) / this.scale);
    const excess = Math.max(Math.hypot(...moved) / (1.5 * this.radius), 1);
    this.target = moved.map((x) => x / excess);
  }

  /**
   * Magnifies, and keeps the pixel (x, y) in place.
   * @type {(factor: number, x: number, y: number) => void}
   */
  magnify(factor, x, y) {
    const zoom = clamp(this.zoom * factor, 0.2, 500);
    const drift = 1 - zoom / this.zoom;
    this.zoom = zoom;
    this.pan((x - this.center[0]) * drift, (y - this.center[1]) * drift);
  }
}
