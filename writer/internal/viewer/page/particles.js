// Moves particles along the lines, at speeds in proportion to the flow's.

/** @import { Trace } from "./data.js" */
import { clamp } from "./camera.js";

const MOST_PARTICLES = 3000;
/** After this many seconds a particle starts again, so that they do not all end up in slow corners. */
const LIFETIME = 3;
/** A particle is a head and a tail of this many sparks in all, this many seconds apart. */
const TAIL = 8;
const TAIL_GAP = 0.016;

/** Spreads whole numbers evenly from 0 to 1. @type {(i: number, irrational: number) => number} */
const spread = (i, irrational) => (i * irrational) % 1;

export class Particles {
  /**
   * @param {Trace} trace
   * @param {Int32Array} lines Those that are shown.
   * @param {Uint8Array} tones
   */
  constructor(trace, lines, tones) {
    const { starts, joined, clock } = trace;
    this.trace = trace;
    this.tones = tones;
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
    this.sparks = new Float32Array(4 * TAIL * this.births.length);
  }

  /**
   * Returns x, y, z and tone of each spark, with its strength as the tone's fraction.
   * @param {number} seconds
   */
  at(seconds) {
    const { clock, points, joined } = this.trace;
    let count = 0;
    for (const { first, last, start, phase } of this.births) {
      const age = (seconds + phase) % LIFETIME;
      const glow = clamp(Math.min(age, LIFETIME - age) / 0.3, 0, 0.99);
      for (let back = TAIL - 1; back >= 0; back--) {
        const time = start + age - back * TAIL_GAP;
        if (time < clock[first] || time >= clock[last]) continue;
        const i = lastBefore(clock, first, last, time);
        const share = joined[i] ? (time - clock[i]) / (clock[i + 1] - clock[i]) : 0;
        for (let a = 3 * i; a < 3 * i + 3; a++) this.sparks[count++] = points[a] + share * (points[a + 3] - points[a]);
        this.sparks[count++] = this.tones[i] + glow * (1 - back / TAIL);
      }
    }
    return this.sparks.subarray(0, count);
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
