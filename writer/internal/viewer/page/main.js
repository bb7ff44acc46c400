// Holds the page's state, connects the controls to it, and runs the frames.

/** @import { Content, Trace, View } from "./data.js" */
import { Box } from "./box.js";
import { Camera } from "./camera.js";
import { attachControls } from "./controls.js";
import { fromBase64, unpack } from "./data.js";
import { buildFilter, byId, showDetails, showLegend, showMessage } from "./panel.js";
import { Particles } from "./particles.js";
import { pickLine } from "./pick.js";
import { Renderer } from "./renderer.js";

class Page {
  stage = byId("stage", HTMLElement);
  color = byId("color", HTMLSelectElement);
  play = byId("play", HTMLButtonElement);
  pace = byId("pace", HTMLInputElement);
  meshes = byId("meshes", HTMLInputElement);

  /** The lines that pass the filter. @type {Int32Array} */
  lines = new Int32Array();
  selected = -1;
  playing = false;
  seconds = 0;
  /** @type {Particles | undefined} */
  particles;

  scheduled = false;
  boxIsStale = true;
  lastFrame = 0;
  /** The last frame drew a moving view, and had no time for all lines. */
  wasRushed = false;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Content} content
   * @param {Trace} trace
   */
  constructor(gl, content, trace) {
    this.content = content;
    this.trace = trace;
    this.camera = new Camera(content.half, content.view);
    this.renderer = new Renderer(gl, content, trace, this.camera);
    this.box = new Box([byId("back", HTMLCanvasElement), byId("front", HTMLCanvasElement)], content, this.camera);
    this.filter = buildFilter(content, trace);
    this.connectPanel();
    this.connectStage(gl);
    this.restyle();
    this.resize();
  }

  connectPanel() {
    const { content, trace } = this;
    this.color.append(...content.colorings.map(({ name }) => new Option(name, name, false, name === content.color)));
    this.color.addEventListener("change", () => this.restyle());
    byId("reasons", HTMLElement).addEventListener("change", () => this.restyle());
    byId("mesh-switch", HTMLElement).hidden = trace.triangles.length === 0;
    this.meshes.addEventListener("change", () => this.redraw());
    this.play.disabled = !trace.joined.includes(1);
    this.play.addEventListener("click", () => this.togglePlay());
    for (const button of byId("views", HTMLElement).querySelectorAll("button")) {
      const [azimuth, elevation] = button.value.split(",").map(Number);
      button.addEventListener("click", () =>
        this.look(button.value ? { azimuth, elevation, parallel: true } : content.view),
      );
    }
  }

  /** @param {WebGL2RenderingContext} gl */
  connectStage(gl) {
    const { camera, content, trace } = this;
    attachControls(this.stage, camera, content.flat, {
      moved: () => this.redraw(),
      clicked: (x, y) =>
        this.select(pickLine(trace, this.lines, camera, [x, y], this.renderer.thickness(content.lineWidth) / 2)),
    });
    new ResizeObserver(() => this.resize()).observe(this.stage);
    gl.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // asks the browser to restore it
      showMessage("The browser has taken WebGL away from this page. Reload it if the lines do not come back.");
    });
    gl.canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = new Renderer(gl, content, trace, camera);
      this.restyle();
      this.resize();
      showMessage("");
    });
  }

  /** Applies the colouring and the filter. */
  restyle() {
    const legend = this.content.colorings[this.color.selectedIndex];
    const [tones, palette] = [this.trace.tones[this.color.selectedIndex], fromBase64(legend.palette)];
    this.lines = this.filter();
    this.renderer.show(this.lines, tones, palette);
    this.particles = new Particles(this.trace, this.lines, tones);
    showLegend(legend, palette);
    if (!this.lines.includes(this.selected)) this.select(-1);
    this.redraw();
  }

  fit() {
    const { clientWidth, clientHeight } = this.stage;
    this.camera.fit(clientWidth || 1, clientHeight || 1, clientWidth > 500 ? 110 : 0);
    this.redraw();
  }

  resize() {
    this.fit();
    this.renderer.resize();
    this.box.resize();
  }

  /** @param {View} view */
  look(view) {
    Object.assign(this.camera, { zoom: 1, target: [0, 0, 0] }).look(view);
    this.fit();
  }

  /** @param {number} line */
  select(line) {
    this.selected = line;
    this.boxIsStale = true;
    showDetails(this.content, this.trace, line);
    this.schedule();
  }

  togglePlay() {
    this.playing = !this.playing;
    this.play.textContent = this.playing ? "Stop" : "Play";
    this.play.setAttribute("aria-pressed", `${this.playing}`);
    this.schedule();
  }

  redraw() {
    this.renderer.progress = 0;
    this.boxIsStale = true;
    this.schedule();
  }

  schedule() {
    if (!this.scheduled) requestAnimationFrame((now) => this.frame(now));
    this.scheduled = true;
    this.stage.setAttribute("aria-busy", "true");
  }

  /** @param {number} now In milliseconds. */
  frame(now) {
    const { renderer } = this;
    const elapsed = now - this.lastFrame;
    this.lastFrame = now;
    this.scheduled = false;
    if (this.boxIsStale) this.drawBox();
    if (this.wasRushed) renderer.adapt(elapsed);
    const starting = renderer.progress === 0;
    renderer.showMeshes = this.meshes.checked;
    if (renderer.progress < 1) renderer.advance();
    this.wasRushed = starting && renderer.progress < 1;
    if (this.playing) this.seconds += (Math.min(elapsed, 100) / 1000) * 2 ** this.pace.valueAsNumber;
    renderer.present((this.playing && this.particles?.at(this.seconds)) || null, this.selected >= 0);
    if (this.playing || renderer.progress < 1) this.schedule();
    this.stage.setAttribute("aria-busy", `${renderer.progress < 1}`);
  }

  drawBox() {
    const { azimuth, elevation } = this.camera.view;
    this.boxIsStale = false;
    this.box.draw(this.meshes.checked);
    if (this.selected >= 0) this.box.highlight(this.trace, this.selected);
    if (!this.content.flat) byId("angles", HTMLOutputElement).value = `${Math.round(azimuth)},${Math.round(elevation)}`;
  }
}

async function start() {
  /** @type {Content} */
  const content = JSON.parse(byId("content", HTMLScriptElement).text);
  document.body.classList.toggle("is-flat", content.flat);
  byId("caption", HTMLElement).classList.toggle("thinned", content.thinned);
  const gl = byId("lines", HTMLCanvasElement).getContext("webgl2", { antialias: false, depth: false });
  if (!gl) {
    showMessage(
      "This page needs WebGL 2, which this browser lacks or has turned off. " +
        "Try another browser, or write a .png instead.",
    );
    return;
  }
  new Page(gl, content, await unpack(content));
  showMessage("");
}

start().catch((error) => showMessage(`The lines cannot be shown: ${error}`));
