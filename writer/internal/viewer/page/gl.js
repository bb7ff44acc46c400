// Small wrappers round WebGL.

/** @typedef {Record<string, number | number[] | WebGLTexture>} Uniforms */

/** A program is compiled when it is first used, since most pages need only a few. */
export class Program {
  /** @type {{name: string, location: WebGLUniformLocation | null}[] | undefined} */
  uniforms;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {{vertex: string, fragment: string}} sources
   */
  constructor(gl, sources) {
    this.gl = gl;
    this.sources = sources;
    this.program = gl.createProgram();
  }

  /** Returns its uniforms. */
  compile() {
    const { gl, sources } = this;
    for (const kind of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, kind === gl.VERTEX_SHADER ? sources.vertex : sources.fragment);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}`);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(this.program)}`);
    return Array.from({ length: gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS) }, (_, index) => {
      const { name } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(this.program, index));
      return { name, location: gl.getUniformLocation(this.program, name) };
    });
  }

  /**
   * Makes this the current program. Values that it has no use for are ignored.
   * @param {Uniforms} values
   */
  use(values) {
    const { gl } = this;
    this.uniforms ??= this.compile();
    gl.useProgram(this.program);
    let unit = 0;
    for (const { name, location } of this.uniforms) {
      const value = values[name];
      if (typeof value === "number") gl.uniform1f(location, value);
      else if (!Array.isArray(value)) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, value ?? null);
        gl.uniform1i(location, unit++);
      } else if (value.length === 2) gl.uniform2fv(location, value);
      else if (value.length === 3) gl.uniform3fv(location, value);
      else gl.uniformMatrix4fv(location, false, value);
    }
  }
}

/**
 * Returns a new texture, which stays bound.
 * @param {WebGL2RenderingContext} gl
 * @param {number} format
 * @param {number[]} size
 * @param {number} filter
 */
export function newTexture(gl, format, [width, height], filter = gl.NEAREST) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, name, filter);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
  return texture;
}

/**
 * Fills a texture of bytes.
 * @param {WebGL2RenderingContext} gl
 * @param {WebGLTexture} texture
 * @param {number[]} size
 * @param {number} format
 * @param {Uint8Array} bytes
 */
export function setPixels(gl, texture, [width, height], format, bytes) {
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, format, gl.UNSIGNED_BYTE, bytes);
}

/** An image with depths, to draw into. */
export class Target {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number[]} size
   */
  constructor(gl, size) {
    this.gl = gl;
    this.size = size;
    this.color = newTexture(gl, gl.RGBA8, size, gl.LINEAR);
    this.depth = newTexture(gl, gl.DEPTH_COMPONENT24, size);
    this.buffer = gl.createFramebuffer();
    this.bind();
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.color, 0);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.depth, 0);
  }

  bind() {
    this.gl.bindFramebuffer(this.gl.FRAMEBUFFER, this.buffer);
    this.gl.viewport(0, 0, this.size[0], this.size[1]);
  }

  clear() {
    this.bind();
    this.gl.clear(this.gl.COLOR_BUFFER_BIT | this.gl.DEPTH_BUFFER_BIT);
  }

  free() {
    this.gl.deleteFramebuffer(this.buffer);
    this.gl.deleteTexture(this.color);
    this.gl.deleteTexture(this.depth);
  }
}

/** Vertices, and indices for them. */
export class Geometry {
  count = 0;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number[]} widths The number of floats in each attribute of a vertex.
   */
  constructor(gl, ...widths) {
    this.gl = gl;
    this.width = widths.reduce((sum, width) => sum + width, 0);
    this.array = gl.createVertexArray();
    this.vertices = gl.createBuffer();
    this.bind();
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bindBuffer(gl.ARRAY_BUFFER, this.vertices);
    let offset = 0;
    widths.forEach((width, index) => {
      gl.enableVertexAttribArray(index);
      gl.vertexAttribPointer(index, width, gl.FLOAT, false, 4 * this.width, 4 * offset);
      offset += width;
    });
  }

  bind() {
    this.gl.bindVertexArray(this.array);
  }

  drawTriangles() {
    this.bind();
    this.gl.drawElements(this.gl.TRIANGLES, this.count, this.gl.UNSIGNED_INT, 0);
  }

  /** @param {Float32Array} vertices */
  setVertices(vertices) {
    this.gl.bindBuffer(this.gl.ARRAY_BUFFER, this.vertices);
    this.gl.bufferData(this.gl.ARRAY_BUFFER, vertices, this.gl.DYNAMIC_DRAW);
    this.count = vertices.length / this.width;
  }

  /** @param {Uint32Array} indices */
  setIndices(indices) {
    this.bind();
    this.gl.bufferData(this.gl.ELEMENT_ARRAY_BUFFER, indices, this.gl.STATIC_DRAW);
    this.count = indices.length;
  }
}
