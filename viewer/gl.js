// The little of WebGL that the page needs: programs, tables of numbers, and places to draw.

/** @typedef {Record<string, number | number[] | WebGLTexture>} Uniforms */

/** Texels in a row of a table. Every WebGL2 allows this many. */
export const TABLE_WIDTH = 2048;

export class Program {
  #gl;
  #program;
  /** @type {Map<string, (value: any) => void>} */
  #setters = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {{vertex: string, fragment: string}} sources
   */
  constructor(gl, { vertex, fragment }) {
    this.#gl = gl;
    const program = (this.#program = gl.createProgram());
    let log = "";
    for (const [type, source] of /** @type {const} */ ([
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      log += gl.getShaderInfoLog(shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`A shader does not build: ${log} ${gl.getProgramInfoLog(program)}`);
    }
    for (let at = 0, units = 0; at < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); at++) {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, at));
      const isTexture = type === gl.SAMPLER_2D || type === gl.SAMPLER_2D_SHADOW;
      const place = gl.getUniformLocation(program, name);
      this.#setters.set(name, setter(gl, type, place, isTexture ? units++ : 0));
    }
  }

  /**
   * Sets those of the values that the program has a use for.
   * @param {Uniforms[]} sets
   */
  use(...sets) {
    this.#gl.useProgram(this.#program);
    for (const values of sets) {
      for (const name in values) this.#setters.get(name)?.(values[name]);
    }
  }
}

/**
 * @type {(gl: WebGL2RenderingContext, type: number, place: WebGLUniformLocation | null, unit:
 *   number) => (value: any) => void}
 */
function setter(gl, type, place, unit) {
  if (type === gl.FLOAT) return (value) => gl.uniform1f(place, value);
  if (type === gl.INT || type === gl.BOOL) return (value) => gl.uniform1i(place, value);
  if (type === gl.FLOAT_VEC2) return (value) => gl.uniform2fv(place, value);
  if (type === gl.FLOAT_VEC3) return (value) => gl.uniform3fv(place, value);
  if (type === gl.FLOAT_VEC4) return (value) => gl.uniform4fv(place, value);
  if (type === gl.FLOAT_MAT4) return (value) => gl.uniformMatrix4fv(place, false, value);
  return (texture) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.uniform1i(place, unit);
  };
}

/**
 * Leaves it bound.
 * @type {(gl: WebGL2RenderingContext, filter: number) => WebGLTexture}
 */
function makeTexture(gl, filter) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  return texture;
}

/** Records of twelve numbers, which a vertex shader reads by their index. */
export class Table {
  numbers = new Float32Array(0);
  #rows = 0;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.texture = makeTexture(gl, gl.NEAREST);
  }

  /**
   * Makes room in `numbers`.
   * @param {number} records
   */
  resize(records) {
    this.#rows = Math.max(1, Math.ceil((3 * records) / TABLE_WIDTH));
    const size = 4 * TABLE_WIDTH * this.#rows;
    if (size > this.numbers.length) this.numbers = new Float32Array(size);
    return this.numbers;
  }

  upload() {
    const { gl, numbers } = this;
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    const [width, height] = [TABLE_WIDTH, this.#rows];
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, height, 0, gl.RGBA, gl.FLOAT, numbers);
  }
}

/**
 * A place to draw, off the screen. It has colours if it is given their format, and always depths.
 */
export class Target {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} width
   * @param {number} height
   * @param {number} [format]
   */
  constructor(gl, width, height, format) {
    this.gl = gl;
    this.width = width;
    this.height = height;
    this.framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.framebuffer);
    this.depths = this.#attach(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    this.colours = format ? this.#attach(gl.COLOR_ATTACHMENT0, format, gl.NEAREST) : null;
    if (!format) gl.drawBuffers([gl.NONE]);
  }

  /**
   * @param {number} attachment
   * @param {number} format
   * @param {number} filter
   */
  #attach(attachment, format, filter) {
    const { gl } = this;
    const texture = makeTexture(gl, filter);
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, this.width, this.height);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, attachment, gl.TEXTURE_2D, texture, 0);
    return texture;
  }

  free() {
    this.gl.deleteFramebuffer(this.framebuffer);
    this.gl.deleteTexture(this.depths);
    this.gl.deleteTexture(this.colours);
  }
}

/**
 * The canvas, if `target` is null.
 * @type {(gl: WebGL2RenderingContext, target: Target | null) => void}
 */
export function drawTo(gl, target) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, target?.framebuffer ?? null);
  if (target) gl.viewport(0, 0, target.width, target.height);
  else gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
}

/**
 * Whether the browser draws with no graphics card.
 * @param {WebGL2RenderingContext} gl
 */
export function isSoftware(gl) {
  const masked = gl.getParameter(gl.RENDERER);
  const info = masked.startsWith("WebKit") && gl.getExtension("WEBGL_debug_renderer_info");
  const name = info ? gl.getParameter(info.UNMASKED_RENDERER_WEBGL) : masked;
  return /swiftshader|llvmpipe|software|basic render/i.test(name);
}
