// Finds the line under the pointer.

/** @import { Camera } from "./camera.js" */
/** @import { Trace } from "./data.js" */
/** @import { Selection } from "./filter.js" */
import { clamp } from "./camera.js";

/** How many pixels a click may miss by. */
const PICK_REACH = 10;

/**
 * Returns the foremost line that covers a pixel, or else the closest within reach, or else -1.
 * @param {Trace} trace
 * @param {Selection} drawn At equal depths, later lines are drawn on top.
 * @param {Camera} camera
 * @param {number[]} pixel
 * @param {number} radius Half the width of a line.
 */
export function pickLine({ starts, joined, points }, { lines, hiddenDots }, camera, [x, y], radius) {
  let best = { line: -1, miss: PICK_REACH, depth: Infinity };
  const from = [0, 0, 0];
  const to = [0, 0, 0];
  for (const line of lines) {
    for (let i = starts[line]; i < starts[line + 1]; i++) {
      if (!joined[i] && hiddenDots.has(i)) continue;
      for (let a = 0; a < 3; a++) from[a] = to[a];
      camera.project(points, 3 * i, to);
      const start = joined[i - 1] ? from : to;
      const dx = to[0] - start[0];
      const dy = to[1] - start[1];
      const share = clamp(((x - start[0]) * dx + (y - start[1]) * dy) / (dx * dx + dy * dy + 1e-12), 0, 1);
      const miss = Math.max(Math.sqrt((start[0] + share * dx - x) ** 2 + (start[1] + share * dy - y) ** 2) - radius, 0);
      const depth = start[2] + share * (to[2] - start[2]);
      if (miss < best.miss || (miss === best.miss && depth <= best.depth + 1e-9)) best = { line, miss, depth };
    }
  }
  return best.line;
}
