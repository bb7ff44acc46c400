// Draws the axes of a flat scene round the part of it that is in view, and reads coordinates from them.

/** @import { Camera } from "./camera.js" */
/** @import { Content, Ruler } from "./data.js" */
/** @import { Pen } from "./pen.js" */
import { clamp, MARGINS } from "./camera.js";
import { rulerFor, spellAngle, spellCoordinate } from "./numbers.js";

/** The least distance between the ticks of x and of y, in pixels. */
const TICK_GAPS = [64, 40];
/** What the ticks of y and their title take beside the labels, in pixels. */
const TITLE_ROOM = 36;

export class Chart {
  /** The corners of what is in view. */
  low = [0, 0, 0];
  high = [0, 0, 0];
  /** @type {Ruler[]} */
  rulers = [];

  /**
   * @param {Content} content
   * @param {Camera} camera
   */
  constructor(content, camera) {
    this.content = content;
    this.camera = camera;
  }

  /**
   * Fits the corners and the ticks to the view, with a margin at the left.
   * @param {number} left
   */
  layOut(left) {
    const { camera, content } = this;
    const inBox = (/** @type {number[]} */ point) => point.map((x, a) => clamp(x, -content.half[a], content.half[a]));
    this.low = inBox(camera.place(left, camera.height - MARGINS.bottom));
    this.high = inBox(camera.place(camera.width - MARGINS.right, MARGINS.top));
    this.rulers = content.gauges.map((gauge, a) => {
      const parts = Math.floor(((this.high[a] - this.low[a]) * camera.scale) / TICK_GAPS[a]);
      return rulerFor(gauge, this.low[a], this.high[a], clamp(parts, 3, 10));
    });
  }

  /** @param {Pen} pen */
  drawBehind(pen) {
    this.layOut(MARGINS.left);
    const widest = Math.max(...(this.rulers[1].ticks ?? []).map(({ label }) => pen.measure("tick", label)));
    if (widest + TITLE_ROOM > MARGINS.left) this.layOut(widest + TITLE_ROOM);
    pen.pane(2, [this.low, this.high], this.rulers);
  }

  /** @param {Pen} pen */
  drawInFront(pen) {
    const { low, high, camera, content } = this;
    const corners = [low, low.with(0, high[0]), high, low.with(1, high[1])];
    // What the axes cut off is covered. A line along the domain's own edge keeps its width.
    const reach = (/** @type {number[]} */ corner) =>
      camera.pixel(corner.map((x, a) => x + (Math.abs(x) === content.half[a] ? (4 * Math.sign(x)) / camera.scale : 0)));
    const [[left, bottom], [right, top]] = [reach(low), reach(high)];
    pen.context.beginPath();
    pen.context.rect(0, 0, camera.width, camera.height);
    pen.context.rect(left, bottom, right - left, top - bottom); // runs the other way round, and so is a hole
    pen.fill(pen.ink.ground);
    pen.stroke(pen.ink.edge, 1, [[...corners, low]]);
    pen.ruler(this.rulers[0], 0, [low, corners[1]], [0, 1]);
    pen.ruler(this.rulers[1], 1, [low, corners[3]], [-1, 0]);
  }

  /**
   * Spells the coordinates of a pixel, as finely as pixels tell them apart. Outside the axes it has none.
   * @param {number[]} pixel
   */
  read([x, y]) {
    const { gauges, polar } = this.content;
    const place = this.camera.place(x, y);
    if (place.some((at, a) => at < this.low[a] || at > this.high[a])) return "";
    const values = gauges.map(({ center, scale }, a) => center + place[a] / scale);
    const steps = gauges.map(({ scale }) => 1 / Math.abs(scale * this.camera.scale));
    if (!polar) return gauges.map((gauge, a) => spellCoordinate(gauge, values[a], steps[a])).join(", ");
    const degrees = 180 / Math.PI;
    const longitude = polar.pole * (Math.atan2(values[1], values[0]) - polar.turn) * degrees;
    const latitude = polar.pole * (90 - 2 * Math.atan(Math.hypot(...values)) * degrees);
    return `${spellAngle(longitude, "WE", steps[0] * degrees)}, ${spellAngle(latitude, "SN", steps[0] * degrees)}`;
  }
}
