// Leaves out lines of a flat scene that would run together into a sheet. Zooming in brings them back.

/** @import { Trace, Vector } from "./data.js" */

/** Lines are a sheet if they meet more than this share of the squares that are this many pixels wide. */
const SHEET_SHARE = 0.4;
const SHEET_SQUARE = 3;
/** Of a sheet, a line is drawn if less than this share of it lies in squares of this size that others have met. */
const CROWDED_SHARE = 0.4;
const CROWDED_SQUARE = 7;
/** The scale from which all lines are drawn, in pixels to a scene unit. It bounds the number of squares. */
const FULL_SCALE = 8192;

/** A lattice of squares over the box, which knows those that lines have met. */
class Squares {
  count = 0;

  /**
   * @param {Trace} trace
   * @param {Vector} half
   * @param {number} density Squares to a scene unit.
   */
  constructor(trace, half, density) {
    this.trace = trace;
    this.half = half;
    this.density = density;
    this.columns = Math.floor(2 * half[0] * density) + 1;
    this.met = new Uint8Array(this.columns * (Math.floor(2 * half[1] * density) + 1));
  }

  /**
   * Visits the squares under a line, at each point and between those that are far apart.
   * @type {(line: number, visit: (square: number) => void) => void}
   */
  walk(line, visit) {
    const { half, density, columns } = this;
    const { starts, joined, points } = this.trace;
    for (let i = starts[line]; i < starts[line + 1]; i++) {
      const x = (points[3 * i] + half[0]) * density;
      const y = (points[3 * i + 1] + half[1]) * density;
      const dx = joined[i] ? (points[3 * i + 3] - points[3 * i]) * density : 0;
      const dy = joined[i] ? (points[3 * i + 4] - points[3 * i + 1]) * density : 0;
      const steps = Math.ceil(Math.max(Math.abs(dx), Math.abs(dy))) || 1;
      for (let n = 0; n < steps; n++) visit(((y + (dy * n) / steps) | 0) * columns + ((x + (dx * n) / steps) | 0));
    }
  }

  /** @param {number} line */
  add(line) {
    this.walk(line, (square) => {
      if (this.met[square] === 0) this.count++;
      this.met[square] = 1;
    });
  }

  /** @param {number} line */
  isCrowded(line) {
    let [met, all] = [0, 0];
    this.walk(line, (square) => {
      met += this.met[square] ?? 0;
      all++;
    });
    return met >= CROWDED_SHARE * all;
  }
}

export class Thinning {
  /** The lines to draw at each scale so far. @type {Map<number, Int32Array>} */
  levels = new Map();

  /**
   * @param {Trace} trace
   * @param {Vector} half
   * @param {Int32Array} lines
   * @param {number} fitted The scale at zoom 1.
   */
  constructor(trace, half, lines, fitted) {
    this.trace = trace;
    this.half = half;
    this.lines = lines;
    this.fitted = fitted;
  }

  /**
   * Returns the lines to draw at a zoom, which include all those of a lesser zoom.
   * @param {number} zoom
   */
  at(zoom) {
    return this.level(Math.max(Math.round(Math.log2(zoom)), 0));
  }

  /** @type {(level: number) => Int32Array} */
  level(level) {
    const chosen = this.levels.get(level) ?? this.choose(this.fitted * 2 ** level, level ? this.level(level - 1) : []);
    this.levels.set(level, chosen);
    return chosen;
  }

  /** @type {(scale: number, earlier: Int32Array | number[]) => Int32Array} */
  choose(scale, earlier) {
    const { trace, half, lines } = this;
    if (earlier === lines || scale > FULL_SCALE || !this.isSheet(scale)) return lines;
    const squares = new Squares(trace, half, scale / CROWDED_SQUARE);
    const kept = new Set(earlier);
    for (const line of earlier) squares.add(line);
    return lines.filter((line) => {
      if (kept.has(line)) return true;
      if (squares.isCrowded(line)) return false;
      squares.add(line);
      return true;
    });
  }

  /** @param {number} scale */
  isSheet(scale) {
    const squares = new Squares(this.trace, this.half, scale / SHEET_SQUARE);
    return this.lines.some((line) => {
      squares.add(line);
      return squares.count > SHEET_SHARE * squares.met.length;
    });
  }
}
