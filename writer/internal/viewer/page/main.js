// Holds the page's state, connects the controls to it, and runs the frames.

/** @import { Content, Trace, View } from "./data.js" */
/** @import { Selection } from "./filter.js" */
import { Camera } from "./camera.js";
import { Choice } from "./choice.js";
import { fromBase64, unpack } from "./data.js";
import { byId, say } from "./dom.js";
import { Filter } from "./filter.js";
import { attachKeys } from "./keys.js";
import { colorsOf, showLegends, spaceTicks } from "./legend.js";
import { grouped } from "./numbers.js";
import { Overlay } from "./overlay.js";
import { Drifters, Swarm } from "./particles.js";
import { pickLine } from "./pick.js";
import { Player } from "./player.js";
import { attachPointer } from "./pointer.js";
import { Renderer } from "./renderer.js";
import { Thinning } from "./thinning.js";

class Page {
  stage = byId("stage", HTMLElement);
  color = byId("color", HTMLSelectElement);
  meshes = byId("meshes", HTMLInputElement);
  thin = byId("thin", HTMLInputElement);

  /** What the filter and the thinning leave. It is null when it has to be made anew. @type {Selection | null} */
  drawn = null;
  /** @type {Thinning | null} */
  thinning = null;
  /** @type {Drifters | Swarm | null} */
  particles = null;
  /** The CSS colour of each tone. @type {string[]} */
  colors = [];

  scheduled = false;
  overlayIsStale = true;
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
    this.hasLines = trace.joined.includes(1);
    this.camera = new Camera(content.half, content.view, content.flat);
    this.renderer = new Renderer(gl, content, trace, this.camera);
    this.overlay = new Overlay(content, trace, this.camera);
    this.filter = new Filter(content, trace, () => this.refilter());
    this.filtered = this.filter.select();
    this.choice = new Choice(content, trace, () => this.showChoice());
    this.player = new Player(content, () => this.refresh());
    this.connectPanel();
    this.connectStage(gl);
    this.choice.offer(this.filtered.lines);
    this.recolor();
    this.resize();
  }

  connectPanel() {
    const { content } = this;
    this.color.append(...content.colorings.map(({ name }) => new Option(name, name)));
    this.color.selectedIndex = content.opening;
    this.color.addEventListener("change", () => this.recolor());
    byId("mesh-switch", HTMLElement).hidden = this.renderer.surfaces.length === 0;
    for (const box of [this.meshes, this.thin]) box.addEventListener("change", () => this.redraw());
    document.body.classList.toggle("is-still", !this.hasLines);
    for (const button of byId("views", HTMLElement).querySelectorAll("button")) {
      const [azimuth, elevation] = button.value.split(",").map(Number);
      button.addEventListener("click", () =>
        this.look(button.value ? { azimuth, elevation, parallel: true } : content.view),
      );
    }
  }

  /** @param {WebGL2RenderingContext} gl */
  connectStage(gl) {
    const { stage, camera, content, trace } = this;
    const moved = () => this.redraw();
    attachPointer(stage, camera, {
      moved,
      pointed: (pixel) => this.overlay.point(pixel),
      clicked: (pixel) => {
        const radius = this.renderer.thickness(content.lineWidth) / 2;
        this.choice.choose(pickLine(trace, this.drawn ?? this.filtered, camera, pixel, radius));
      },
    });
    attachKeys(stage, camera, this.choice, {
      moved,
      reset: () => this.look(content.view),
      toggle: () => this.hasLines && this.player.toggle(),
    });
    new ResizeObserver(() => this.resize()).observe(stage);
    gl.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // asks the browser to restore it
      say("message", "The browser has taken WebGL away from this page. Reload it if the lines do not come back.");
    });
    gl.canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = new Renderer(gl, content, trace, camera);
      this.recolor();
      this.resize();
      say("message", "");
    });
  }

  get tones() {
    return this.trace.tones[this.color.selectedIndex];
  }

  recolor() {
    const legend = this.content.colorings[this.color.selectedIndex];
    this.colors = colorsOf(legend);
    this.renderer.paint(this.tones, fromBase64(legend.palette));
    const { slice, greys, land } = this.content.backdrop;
    const behind = slice && (legend.plain ? slice : { ...slice, palette: greys });
    if (behind) this.renderer.sheets.paint(fromBase64(behind.palette));
    showLegends([legend, behind, land]);
    this.drawn = null;
    this.redraw();
  }

  refilter() {
    this.filtered = this.filter.select();
    this.choice.offer(this.filtered.lines);
    this.drawn = this.thinning = null;
    this.redraw();
  }

  /** Returns the lines to draw at this zoom, and says if they are not all. */
  thinned() {
    const { content, camera, filtered } = this;
    if (!content.flat || !this.hasLines) return filtered.lines;
    this.thinning ??= new Thinning(this.trace, content.half, filtered.lines, camera.fitted);
    const lines = this.thin.checked ? this.thinning.at(camera.zoom) : filtered.lines;
    byId("thin-switch", HTMLElement).hidden = this.thinning.at(1).length === filtered.lines.length;
    const counts = `${grouped(lines.length)} of ${grouped(filtered.lines.length)}`;
    say("crowding", lines.length < filtered.lines.length ? `Drawing ${counts} lines; zoom in for more.` : "");
    return lines;
  }

  /** Hands the renderer and the particles their lines, if those have changed. */
  gather() {
    const lines = this.thinned();
    if (lines !== this.drawn?.lines) {
      this.drawn = { ...this.filtered, lines };
      this.renderer.show(this.drawn, this.tones);
      this.particles = this.content.moments
        ? new Drifters(this.trace, this.filtered.lines, this.tones) // one dot for each line makes no sheet
        : new Swarm(this.trace, lines, this.tones);
    }
    return lines;
  }

  fit() {
    this.camera.fit(this.stage.clientWidth || 1, this.stage.clientHeight || 1);
    if (this.thinning?.fitted !== this.camera.fitted) this.thinning = null;
    this.redraw();
  }

  resize() {
    this.fit();
    this.renderer.resize();
    this.overlay.resize();
    spaceTicks();
  }

  /** @param {View} view */
  look(view) {
    Object.assign(this.camera, { zoom: 1, target: [0, 0, 0] }).look(view);
    this.fit();
  }

  showChoice() {
    const { starts, points } = this.trace;
    const { line } = this.choice;
    if (line >= 0 && this.camera.reveal(points.subarray(3 * starts[line], 3 * starts[line + 1]))) this.redraw();
    else this.refresh();
  }

  /** Asks for a frame in which the lines are drawn anew. */
  redraw() {
    this.renderer.progress = 0;
    this.refresh();
  }

  /** Asks for a frame in which all else is. */
  refresh() {
    this.overlayIsStale = true;
    this.schedule();
  }

  schedule() {
    if (!this.scheduled) requestAnimationFrame((now) => this.frame(now));
    this.scheduled = true;
    this.stage.setAttribute("aria-busy", "true");
  }

  /** @param {number} now In milliseconds. */
  frame(now) {
    const { renderer, player } = this;
    const elapsed = now - this.lastFrame;
    this.lastFrame = now;
    this.scheduled = false;
    player.advance(Math.min(elapsed, 100) / 1000);
    const hasParticles = player.state !== "stopped";
    if (this.overlayIsStale) this.drawOverlay(this.gather(), hasParticles);
    if (this.wasRushed) renderer.adapt(elapsed);
    const starting = renderer.progress === 0;
    renderer.showMeshes = this.meshes.checked;
    if (renderer.progress < 1) renderer.advance();
    this.wasRushed = starting && renderer.progress < 1;
    renderer.present((hasParticles && this.particles?.at(player.time)) || null, this.choice.line >= 0);
    if (player.state === "playing" || renderer.progress < 1) this.schedule();
    this.stage.setAttribute("aria-busy", `${renderer.progress < 1}`);
  }

  /** @type {(lines: Int32Array, hasParticles: boolean) => void} */
  drawOverlay(lines, hasParticles) {
    this.overlayIsStale = false;
    this.overlay.draw({
      arrowed: this.content.flat && !hasParticles ? lines : null, // they would pass for particles
      colorAt: (point) => this.colors[this.tones[point]],
      chosen: this.choice.line,
      meshes: this.meshes.checked,
    });
  }
}

async function start() {
  /** @type {Content} */
  const content = JSON.parse(byId("content", HTMLScriptElement).text);
  const gl = byId("lines", HTMLCanvasElement).getContext("webgl2", { antialias: false, depth: false });
  if (!gl) {
    say(
      "message",
      "This page needs WebGL 2, which this browser lacks or has turned off. " +
        "Try another browser, or write a .png instead.",
    );
    return;
  }
  new Page(gl, content, await unpack(content));
  say("message", "");
}

start().catch((error) => say("message", `The lines cannot be shown: ${error}`));
