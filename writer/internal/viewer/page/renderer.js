// Draws lines, surfaces and particles with WebGL.
//
// Lines gather in an image of their own, as many in each frame as the machine has time for. So a
// moving view of two million points shows a part of them at a steady rate, and the rest follow when it rests.

/** @import { Camera } from "./camera.js" */
/** @import { Content, Trace } from "./data.js" */
/** @import { Selection } from "./filter.js" */
import { clamp, DEPTH_REACH } from "./camera.js";
import { Geometry, newTexture, Program, setPixels, Target } from "./gl.js";
import { BALLS, CORE, CORE_ROWS, FINISH, GLASS, RIBBONS, ROW, SPARKS } from "./shaders.js";
import { Sheets } from "./sheets.js";

/** Images have this many samples to a CSS pixel, each way. */
const OVERSAMPLING = 2;
/** The index that ends a strip of triangles. */
const RESTART = 0xffffffff;

export class Renderer {
  /** The number of vertices that one frame has time for. */
  budget = 400_000;
  /** The share of the lines that their image holds, from 0 to 1. */
  progress = 0;
  showMeshes = true;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Content} content
   * @param {Trace} trace
   * @param {Camera} camera
   */
  constructor(gl, content, trace, camera) {
    this.gl = gl;
    this.content = content;
    this.trace = trace;
    this.camera = camera;
    this.programs = {
      ribbons: new Program(gl, RIBBONS),
      balls: new Program(gl, BALLS),
      core: new Program(gl, CORE),
      sparks: new Program(gl, SPARKS),
      glass: new Program(gl, GLASS),
      finish: new Program(gl, FINISH),
    };
    this.ribbons = new Geometry(gl);
    this.balls = new Geometry(gl, 4);
    this.sparks = new Geometry(gl, 4);
    this.surfaces = [
      { ...trace.meshes, tint: [0.78, 0.82, 0.87], opacity: 1 },
      { ...trace.border, tint: [0.8, 0.76, 0.68], opacity: 0.4 },
    ]
      .filter(({ triangles }) => triangles.length > 0)
      .map(({ vertices, triangles, ...look }) => {
        const geometry = new Geometry(gl, 3);
        geometry.setVertices(vertices);
        geometry.setIndices(triangles);
        return { geometry, look };
      });
    this.sheets = new Sheets(gl, content, trace);
    this.lineImage = new Target(gl, [1, 1]);
    this.meshImage = new Target(gl, [1, 1]);
    this.sheetImage = new Target(gl, [1, 1]);
    this.rows = Math.floor(trace.joined.length / ROW) + 1;
    this.palette = newTexture(gl, gl.RGBA8, [256, 1]);
    this.tones = newTexture(gl, gl.R8, [ROW, this.rows]);
    this.points = this.uploadPoints();
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  uploadPoints() {
    const { gl, trace } = this;
    const texels = new Float32Array(4 * ROW * this.rows);
    for (let i = 0; i < trace.joined.length; i++) {
      for (let a = 0; a < 3; a++) texels[4 * i + a] = trace.points[3 * i + a];
      texels[4 * i + 3] = trace.joined[i];
    }
    const texture = newTexture(gl, gl.RGBA32F, [ROW, this.rows]);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ROW, this.rows, gl.RGBA, gl.FLOAT, texels);
    return texture;
  }

  /**
   * Sets the colours.
   * @param {Uint8Array} tones
   * @param {Uint8Array} palette
   */
  paint(tones, palette) {
    const { gl } = this;
    const padded = new Uint8Array(ROW * this.rows);
    padded.set(tones);
    setPixels(gl, this.tones, [ROW, this.rows], gl.RED, padded);
    setPixels(gl, this.palette, [256, 1], gl.RGBA, palette);
  }

  /**
   * Chooses what to draw.
   * @param {Selection} drawn
   * @param {Uint8Array} tones
   */
  show({ lines, hiddenDots }, tones) {
    const { starts, joined, points } = this.trace;
    const strips = new Uint32Array(3 * joined.length);
    const balls = new Float32Array(4 * joined.length);
    let [indices, floats] = [0, 0];
    for (const line of lines) {
      for (let i = starts[line]; i < starts[line + 1]; i++) {
        if (joined[i] || joined[i - 1]) {
          strips[indices++] = 2 * i;
          strips[indices++] = 2 * i + 1;
          if (!joined[i]) strips[indices++] = RESTART;
        } else if (!hiddenDots.has(i)) {
          for (let a = 0; a < 3; a++) balls[floats++] = points[3 * i + a];
          balls[floats++] = tones[i];
        }
      }
    }
    this.ribbons.setIndices(strips.subarray(0, indices));
    this.balls.setVertices(balls.subarray(0, floats));
  }

  /** Follows the camera's size. */
  resize() {
    const { gl, camera } = this;
    const most = gl.getParameter(gl.MAX_TEXTURE_SIZE) / Math.max(camera.width, camera.height);
    const sized = (/** @type {number} */ scale) =>
      [camera.width, camera.height].map((side) => Math.max(Math.floor(side * Math.min(scale, most)), 1));
    [gl.canvas.width, gl.canvas.height] = sized(Math.min(devicePixelRatio, OVERSAMPLING));
    for (const image of [this.lineImage, this.meshImage, this.sheetImage]) image.free();
    this.lineImage = new Target(gl, sized(OVERSAMPLING));
    this.meshImage = new Target(gl, this.surfaces.length > 0 ? sized(OVERSAMPLING) : [1, 1]);
    this.sheetImage = new Target(gl, this.trace.sheets.length > 0 ? sized(OVERSAMPLING) : [1, 1]);
  }

  /**
   * Returns what all programs need to draw into an image of this size.
   * @param {number[]} pixels
   * @param {number} width Of the things to draw, in CSS pixels.
   */
  uniforms(pixels, width) {
    const { camera } = this;
    const density = pixels[0] / camera.width;
    return {
      matrix: camera.matrix(),
      pixels,
      width: width * density,
      unit: camera.scale * camera.radius * density,
      isFlat: Number(this.content.flat),
      isLight: Number(this.content.light),
      depthReach: DEPTH_REACH,
      palette: this.palette,
    };
  }

  /**
   * Turns a width in the scene into CSS pixels. It grows more slowly than the zoom, which opens up a tangle.
   * @param {number} width
   */
  thickness(width) {
    return clamp(width * this.camera.fitted * this.camera.zoom ** 0.4, 1.2, 12);
  }

  /**
   * Fits the budget to the time that a frame with a full budget took.
   * @param {number} milliseconds
   */
  adapt(milliseconds) {
    if (milliseconds > 40) this.budget = Math.max(0.6 * this.budget, 60_000);
    else if (milliseconds < 22) this.budget = Math.min(1.4 * this.budget, 8_000_000);
  }

  /** Draws more of the lines, from the start if progress is 0. */
  advance() {
    const { gl, ribbons, balls, content } = this;
    gl.disable(gl.BLEND);
    if (this.progress === 0) {
      this.sheetImage.clear();
      this.sheets.draw(this.uniforms(this.sheetImage.size, 0));
      this.drawMeshes();
      this.lineImage.clear();
      this.drawCore();
    }
    const from = this.progress;
    const budget = from === 0 ? this.budget : 3 * this.budget;
    this.progress = Math.min(from + budget / (ribbons.count + balls.count), 1);
    const part = (/** @type {Geometry} */ { count }) => {
      const first = Math.max(Math.floor(from * count) - 2, 0); // a strip needs the two vertices before
      return [first, Math.floor(this.progress * count) - first];
    };
    this.lineImage.bind();
    if (content.flat) gl.disable(gl.DEPTH_TEST);
    else gl.enable(gl.DEPTH_TEST);

    const { size } = this.lineImage;
    const [firstIndex, indices] = part(ribbons);
    if (indices > 0) {
      const { points, tones } = this;
      this.programs.ribbons.use({ ...this.uniforms(size, this.thickness(content.lineWidth)), points, tones });
      ribbons.bind();
      gl.drawElements(gl.TRIANGLE_STRIP, indices, gl.UNSIGNED_INT, 4 * firstIndex);
    }
    const [firstBall, ballCount] = part(balls);
    if (ballCount > 0) {
      this.programs.balls.use(this.uniforms(size, this.thickness(content.dotWidth)));
      balls.bind();
      gl.drawArrays(gl.POINTS, firstBall, ballCount);
    }
  }

  drawCore() {
    const { gl, content } = this;
    if (!content.core) return;
    const { right, up, toEye } = this.camera;
    gl.enable(gl.DEPTH_TEST);
    gl.bindVertexArray(null);
    this.programs.core.use({ ...this.uniforms(this.lineImage.size, 0), ...content.core, right, up, toEye });
    gl.drawArrays(gl.TRIANGLES, 0, 12 * CORE_ROWS ** 2);
  }

  drawMeshes() {
    const { gl } = this;
    this.meshImage.clear();
    if (!this.showMeshes) return;
    gl.enable(gl.DEPTH_TEST);
    for (const { geometry, look } of this.surfaces) {
      this.programs.glass.use({ ...this.uniforms(this.meshImage.size, 0), ...look });
      geometry.drawTriangles();
    }
  }

  /**
   * Puts the images on the screen.
   * @param {Float32Array | null} sparks Particles, for which the lines are dimmed.
   * @param {boolean} dimmed
   */
  present(sparks, dimmed) {
    const { gl, lineImage, meshImage, sheetImage } = this;
    const size = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, size[0], size[1]);
    gl.disable(gl.DEPTH_TEST);
    gl.disable(gl.BLEND);
    gl.bindVertexArray(null);
    this.programs.finish.use({
      ...this.uniforms(size, 0.03 * this.camera.fitted),
      lineColors: lineImage.color,
      lineDepths: lineImage.depth,
      meshColors: meshImage.color,
      meshDepths: meshImage.depth,
      sheetColors: sheetImage.color,
      sheetDepths: sheetImage.depth,
      contrast: sparks || dimmed ? 0.45 : 1,
    });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    if (!sparks) return;
    gl.enable(gl.BLEND);
    this.programs.sparks.use({
      ...this.uniforms(size, (this.content.moments ? 7 : 3) + 1.2 * this.thickness(this.content.lineWidth)),
      lineDepths: lineImage.depth,
    });
    this.sparks.setVertices(sparks);
    this.sparks.bind();
    gl.drawArrays(gl.POINTS, 0, this.sparks.count);
  }
}
