// Moves particles along the lines. They are drawn as sparks: x, y, z and a tone, whose fraction is the strength.

/** @import { Trace } from "./data.js" */
import { clamp } from "./camera.js";

const MOST_PARTICLES = 3000;
/** After this many seconds a particle starts again, so that they do not all end up in slow corners. */
const LIFETIME = 3;
/** A particle is a head and a tail of this many sparks in all, this many seconds apart. */
const TAIL = 8;
const TAIL_GAP = 0.016;

/** Rounding moves the time of a pathline's end by less than this share of the whole. */
const TIME_SLACK = 1e-6;

/** Spreads whole numbers evenly from 0 to 1. @type {(i: number, irrational: number) => number} */
const spread = (i, irrational) => (i * irrational) % 1;

/** The particles of pathlines: one for each line that is under way, all at the same time. */
export class Drifters {
  /**
   * @param {Trace} trace
   * @param {Int32Array} lines Those that the filter leaves.
   * @param {Uint8Array} tones
   */
  constructor(trace, lines, tones) {
    this.trace = trace;
    this.lines = lines;
    this.sparks = new Sparks(trace, tones, lines.length);
  }

  /** @param {number} time */
  at(time) {
    const { starts, clock } = this.trace;
    for (const line of this.lines) {
      const [first, last] = [starts[line], starts[line + 1] - 1];
      if (time >= clock[first] - TIME_SLACK && time <= clock[last] + TIME_SLACK)
        this.sparks.add(first, last, time, 0.99);
    }
    return this.sparks.take();
  }
}

/** The particles of streamlines, which have no time in common: several to a line, each with a tail. */
export class Swarm {
  /**
   * @param {Trace} trace
   * @param {Int32Array} lines Those that are shown.
   * @param {Uint8Array} tones
   */
  constructor(trace, lines, tones) {
    const { starts, joined, clock } = trace;
    this.clock = clock;
    const moving = lines.filter(
      (line) => starts[line + 1] - starts[line] > 1 && joined[starts[line]] + joined[starts[line] + 1] > 0,
    );
    this.births = Array.from({ length: Math.min(MOST_PARTICLES, 12 * moving.length) }, (_, i) => {
      const line = moving[i % moving.length];
      const [first, last] = [starts[line], starts[line + 1] - 1];
      const point = first + Math.floor(spread(i, Math.SQRT2) * (last - first));
      // A particle sets out before its point, or the start of a line would have hardly any.
      const start = Math.max(clock[point] - LIFETIME / 2, clock[first]);
      return { first, last, start, phase: spread(i, Math.E) * LIFETIME };
    });
    this.sparks = new Sparks(trace, tones, TAIL * this.births.length);
  }

  /** @param {number} seconds */
  at(seconds) {
    const { clock, sparks } = this;
    for (const { first, last, start, phase } of this.births) {
      const age = (seconds + phase) % LIFETIME;
      const glow = clamp(Math.min(age, LIFETIME - age) / 0.3, 0, 0.99);
      for (let back = TAIL - 1; back >= 0; back--) {
        const time = start + age - back * TAIL_GAP;
        if (time >= clock[first] && time < clock[last]) sparks.add(first, last, time, glow * (1 - back / TAIL));
      }
    }
    return sparks.take();
  }
}

/** The sparks of one frame. */
class Sparks {
  filled = 0;

  /**
   * @param {Trace} trace
   * @param {Uint8Array} tones
   * @param {number} most
   */
  constructor(trace, tones, most) {
    this.trace = trace;
    this.tones = tones;
    this.floats = new Float32Array(4 * most);
  }

  /**
   * Adds one where the line from a first point to a last is at a time. Across a seam it takes the nearer side.
   * @type {(first: number, last: number, time: number, strength: number) => void}
   */
  add(first, last, time, strength) {
    const { clock, points, joined } = this.trace;
    const from = lastBefore(clock, first, last, time);
    const to = Math.min(from + 1, last);
    const passed = clamp((time - clock[from]) / (clock[to] - clock[from]) || 0, 0, 1);
    const share = joined[from] ? passed : Math.round(passed);
    for (let a = 0; a < 3; a++) {
      this.floats[this.filled++] = points[3 * from + a] + share * (points[3 * to + a] - points[3 * from + a]);
    }
    this.floats[this.filled++] = this.tones[share < 0.5 ? from : to] + strength;
  }

  /** Returns them, and starts the next frame. */
  take() {
    const floats = this.floats.subarray(0, this.filled);
    this.filled = 0;
    return floats;
  }
}

/**
 * Returns the last index from first up to end whose value does not exceed the time.
 * @type {(clock: Float64Array, first: number, end: number, time: number) => number}
 */
function lastBefore(clock, first, end, time) {
  let low = first;
  let high = end;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (clock[middle] <= time) low = middle;
    else high = middle;
  }
  return low;
}
