// Draws land and a slice, which are images on triangles, into an image of their own.

/** @import { Content, Trace } from "./data.js" */
/** @import { Uniforms } from "./gl.js" */
import { fromBase64 } from "./data.js";
import { Geometry, newTexture, Program, setPixels } from "./gl.js";
import { SHEET } from "./shaders.js";

/** A sample below this is a tone, and one above it is clear. */
const LAND = 255;

export class Sheets {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Content} content
   * @param {Trace} trace
   */
  constructor(gl, { backdrop, half }, trace) {
    this.gl = gl;
    this.program = new Program(gl, SHEET);
    this.palette = newTexture(gl, gl.RGBA8, [256, 1]);
    const land = [...fromBase64(backdrop.land.palette).subarray(0, 3)].map((x) => x / 255);
    this.uniforms = { box: half, land, palette: this.palette };
    this.sheets = trace.sheets.map(({ vertices, triangles, places, samples }, s) => {
      const geometry = new Geometry(gl, 3, 2);
      geometry.setVertices(
        Float32Array.from({ length: 5 * places[0].length }, (_, n) => {
          const [i, a] = [Math.floor(n / 5), n % 5];
          return a < 3 ? vertices[3 * i + a] : places[a - 3][i];
        }),
      );
      geometry.setIndices(triangles);
      const { size, isSlice } = backdrop.sheets[s];
      const image = newTexture(gl, gl.RGBA8, size, gl.LINEAR);
      setPixels(gl, image, size, gl.RGBA, texelsOf(samples));
      return { geometry, image, isSlice };
    });
  }

  /**
   * Sets the colours of the slice.
   * @param {Uint8Array} palette
   */
  paint(palette) {
    setPixels(this.gl, this.palette, [256, 1], this.gl.RGBA, palette);
  }

  /** @param {Uniforms} uniforms */
  draw(uniforms) {
    const { gl } = this;
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    for (const { geometry, image, isSlice } of this.sheets) {
      gl.depthMask(isSlice); // land hides no line
      this.program.use({ ...uniforms, ...this.uniforms, image });
      geometry.drawTriangles();
    }
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }
}

/**
 * Returns the texels that SHEET reads.
 * @param {Uint16Array} samples
 */
function texelsOf(samples) {
  const texels = new Uint8Array(4 * samples.length);
  samples.forEach((sample, i) => {
    if (sample === LAND) texels[4 * i + 2] = 255;
    if (sample >= LAND) return;
    texels[4 * i] = sample;
    texels[4 * i + 1] = 255;
  });
  return texels;
}
