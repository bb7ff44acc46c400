// Draws paths and text on a plain canvas, as the camera sees them.

/** @import { Camera } from "./camera.js" */
/** @import { Ruler, Vector } from "./data.js" */

const TEXT_HEIGHT = 13;

/** Returns the colours of style.css. */
function readInks() {
  const style = getComputedStyle(document.documentElement);
  const names = ["ground", "pane", "grid", "edge", "text", "faint"];
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
}

export class Pen {
  ink = readInks();
  /** The rectangles that labels have taken, as x, y, half width and half height. @type {number[][]} */
  taken = [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.camera = camera;
  }

  /** Follows the camera's size. */
  resize() {
    const { context, camera } = this;
    context.canvas.width = Math.round(camera.width * devicePixelRatio);
    context.canvas.height = Math.round(camera.height * devicePixelRatio);
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, { lineJoin: "round", lineCap: "round", textAlign: "center", textBaseline: "middle" });
  }

  clear() {
    this.context.clearRect(0, 0, this.camera.width, this.camera.height);
    this.taken = [];
  }

  /**
   * Draws paths in the scene. They stay the context's path, so they can be filled as well.
   * @type {(color: string, width: number, paths: Vector[][]) => void}
   */
  stroke(color, width, paths) {
    const { context } = this;
    context.beginPath();
    for (const path of paths) {
      path.forEach((point, i) => {
        const [x, y] = this.camera.pixel(point);
        if (i === 0) context.moveTo(x, y);
        else context.lineTo(x, y);
      });
    }
    this.strokeAgain(color, width);
  }

  /** @type {(color: string, width: number) => void} */
  strokeAgain(color, width) {
    Object.assign(this.context, { strokeStyle: color, lineWidth: width }).stroke();
  }

  /** @param {string} color */
  fill(color) {
    Object.assign(this.context, { fillStyle: color }).fill();
  }

  /**
   * Chooses the look of text, and returns the width of some.
   * @type {(kind: "tick" | "label" | "title", text: string) => number}
   */
  measure(kind, text) {
    this.context.font = `${TEXT_HEIGHT + (kind === "title" ? 1 : -1)}px system-ui, sans-serif`;
    this.context.fillStyle = kind === "tick" ? this.ink.faint : this.ink.text;
    return this.context.measureText(text).width;
  }

  /**
   * Writes text at a gap from a pixel, unless the place is taken. Returns how far from the pixel it reaches.
   * @type {(kind: "tick" | "label" | "title", text: string, at: number[], outward: number[], gap: number) => number}
   */
  write(kind, text, at, outward, gap) {
    if (!text) return 0;
    const { context } = this;
    const upright = kind === "title" && Math.abs(outward[0]) > 0.9 && text.length > 3;
    const half = [this.measure(kind, text) / 2, TEXT_HEIGHT / 2];
    if (upright) half.reverse();
    const reach = Math.abs(outward[0]) * half[0] + Math.abs(outward[1]) * half[1];
    const [x, y] = [0, 1].map((a) => at[a] + outward[a] * (gap + reach));
    if (this.taken.some((t) => Math.abs(t[0] - x) < t[2] + half[0] + 4 && Math.abs(t[1] - y) < t[3] + half[1])) {
      return 0;
    }
    this.taken.push([x, y, ...half]);
    context.save();
    context.translate(x, y);
    if (upright) context.rotate(-Math.PI / 2);
    context.strokeStyle = this.ink.ground; // sets text apart from the lines behind it
    context.lineWidth = 4;
    context.strokeText(text, 0, 0);
    context.fillText(text, 0, 0);
    context.restore();
    return gap + 2 * reach;
  }

  /**
   * Draws the ticks and the title of an axis, beside an edge.
   * @type {(ruler: Ruler, axis: number, ends: Vector[], outward: number[]) => void}
   */
  ruler({ title, ticks }, axis, ends, outward) {
    const { context, camera } = this;
    let reach = 0;
    for (const { at, label } of ticks ?? []) {
      const [x, y] = camera.pixel(ends[0].with(axis, at));
      context.beginPath();
      context.moveTo(x, y);
      context.lineTo(x + 5 * outward[0], y + 5 * outward[1]);
      this.strokeAgain(this.ink.edge, 1);
      reach = Math.max(reach, this.write("tick", label, [x, y], outward, 9));
    }
    const [from, to] = ends.map((end) => camera.pixel(end));
    this.write("title", title, [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2], outward, reach + 8);
  }

  /**
   * Fills a rectangle that lies across an axis, between two corners, and rules it at the ticks.
   * @type {(axis: number, corners: Vector[], rulers: Ruler[]) => void}
   */
  pane(axis, [low, high], rulers) {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    this.stroke(this.ink.pane, 1, [[low, low.with(u, high[u]), high, low.with(v, high[v])]]);
    this.fill(this.ink.pane);
    for (const ruled of [u, v]) {
      const rules = (rulers[ruled].ticks ?? []).map(({ at }) => [low.with(ruled, at), high.with(ruled, at)]);
      this.stroke(this.ink.grid, 1, rules);
    }
  }
}
