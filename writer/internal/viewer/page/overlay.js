// Draws all that is not WebGL's, on two canvases: one behind the lines and one in front.

/** @import { Camera } from "./camera.js" */
/** @import { Content, Trace } from "./data.js" */
import { Box } from "./box.js";
import { Chart } from "./chart.js";
import { byId, say } from "./dom.js";
import { drawArrows, drawChosen, drawDomain, drawLabels } from "./marks.js";
import { Pen } from "./pen.js";

export class Overlay {
  /** The pixel under the pointer. @type {number[] | null} */
  pointer = null;

  /**
   * @param {Content} content
   * @param {Trace} trace
   * @param {Camera} camera
   */
  constructor(content, trace, camera) {
    this.content = content;
    this.trace = trace;
    this.camera = camera;
    this.back = new Pen(byId("back", HTMLCanvasElement), camera);
    this.front = new Pen(byId("front", HTMLCanvasElement), camera);
    this.axes = content.flat ? new Chart(content, camera) : new Box(content, camera);
  }

  resize() {
    this.back.resize();
    this.front.resize();
  }

  /**
   * @param {object} shown
   * @param {Int32Array | null} shown.arrowed The lines that get arrowheads.
   * @param {(point: number) => string} shown.colorAt
   * @param {number} shown.chosen
   * @param {boolean} shown.meshes
   */
  draw({ arrowed, colorAt, chosen, meshes }) {
    const { back, front, axes, content, trace } = this;
    back.clear();
    axes.drawBehind(back);
    front.clear();
    if (arrowed) drawArrows(front, trace, arrowed, colorAt);
    drawDomain(front, content);
    if (meshes) front.stroke(front.ink.text, 2, content.section ?? []);
    if (chosen >= 0) drawChosen(front, trace, chosen);
    axes.drawInFront(front);
    drawLabels(front, content);
    this.point(this.pointer);
    const { azimuth, elevation } = this.camera.view;
    if (!content.flat) say("angles", `${Math.round(azimuth)},${Math.round(elevation)}`);
  }

  /**
   * Shows the coordinates of a pixel of a flat scene.
   * @param {number[] | null} pixel
   */
  point(pixel) {
    this.pointer = pixel;
    say("place", pixel && this.axes instanceof Chart ? this.axes.read(pixel) : "");
  }
}
