// Draws a frame: at once for motion, or as the mean of many samples for a still picture.
import { Bodies } from "./bodies.js";
import { ContactMarks } from "./contact_marks.js";
import { Program, Target, drawTo, isSoftware } from "./gl.js";
import { Lights, spread } from "./lights.js";
import { patches } from "./planes.js";
import * as shaders from "./shaders.js";
import { dot } from "./vectors.js";

/**
 * @typedef {import("./gl.js").Uniforms} Uniforms
 *
 * @typedef {object} Shot How the frame is looked at.
 * @property {import("./camera.js").Camera} camera
 * @property {import("./settings.js").Settings} settings
 * @property {number[]} origin The middle of the scene's box, from which the shaders measure.
 * @property {number[]} halfSizes Of that box.
 * @property {number} radius
 * @property {number} aspect
 * @property {number} gridStep
 * @property {number} selectedBody
 */

export const SAMPLES = 48;
const GLASS = 0.13;
const NO_EDGE = [0, 0, 0, 0];

export class Renderer {
  #gl;
  #lights;
  /** @type {Map<string, Program>} */
  #programs = new Map();
  /** @type {Map<number, Target>} */
  #targets = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./recording.js").Recording} recording
   */
  constructor(canvas, recording) {
    const gl = canvas.getContext("webgl2", { alpha: false });
    if (!gl) {
      throw new Error("This browser has no WebGL2. Turn it on, or export to .png or .gif instead.");
    }
    this.#gl = gl;
    this.isSoftware = isSoftware(gl);
    this.canRefine = ["EXT_color_buffer_float", "EXT_color_buffer_half_float"].some((name) =>
      gl.getExtension(name),
    );
    this.#lights = new Lights(gl, this.isSoftware ? 1024 : 2048);
    this.bodies = new Bodies(gl, recording);
    this.marks = new ContactMarks(gl, recording.run);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
  }

  /** @param {Shot} shot */
  drawQuickly(shot) {
    this.#drawSample(shot, 0, null);
  }

  /**
   * Adds to the mean, out of sight. Samples count from 1.
   * @param {Shot} shot
   * @param {number} sample
   */
  addSample(shot, sample) {
    const gl = this.#gl;
    const [one, mean] = [this.#target(gl.RGBA8), this.#target(gl.RGBA16F)];
    this.#drawSample(shot, sample, one);
    gl.enable(gl.BLEND);
    gl.blendColor(0, 0, 0, 1 / sample);
    gl.blendFunc(gl.CONSTANT_ALPHA, gl.ONE_MINUS_CONSTANT_ALPHA);
    this.#copy(one, mean, 2);
    gl.disable(gl.BLEND);
  }

  showMean() {
    this.#copy(this.#target(this.#gl.RGBA16F), null, 0.5);
  }

  /**
   * The index of the body at a pixel, or -1. A see-through one counts only if no other is there.
   * @param {Shot} shot
   * @param {number} x
   * @param {number} y From the lower left corner.
   */
  pick(shot, x, y) {
    const gl = this.#gl;
    const uniforms = this.#uniforms(shot);
    drawTo(gl, this.#target(gl.RGBA8));
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(x, y, 1, 1);
    gl.clearColor(0, 0, 0, 0);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.#drawPlanes("PICK", shot, uniforms, true);
    this.#drawBodies("PICK", shot, uniforms, "see-through");
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.#drawBodies("PICK", shot, uniforms, "solid");
    gl.disable(gl.SCISSOR_TEST);
    const code = new Uint8Array(4);
    gl.readPixels(x, y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, code);
    return new DataView(code.buffer).getUint32(0, true) - 1;
  }

  /**
   * @param {keyof typeof shaders} name
   * @param {string} pass
   * @param {Uniforms[]} uniforms
   */
  #use(name, pass, ...uniforms) {
    const key = `${name} ${pass}`;
    const program = this.#programs.get(key) ?? new Program(this.#gl, shaders[name](pass));
    this.#programs.set(key, program);
    program.use(...uniforms);
    return program;
  }

  /**
   * As large as the canvas.
   * @param {number} format
   */
  #target(format) {
    const { drawingBufferWidth: width, drawingBufferHeight: height } = this.#gl;
    let target = this.#targets.get(format);
    if (target?.width !== width || target.height !== height) {
      target?.free();
      this.#targets.set(format, (target = new Target(this.#gl, width, height, format)));
    }
    return target;
  }

  /**
   * @param {Target} from
   * @param {Target | null} to
   * @param {number} power
   */
  #copy(from, to, power) {
    drawTo(this.#gl, to);
    this.#use("copy", "COLOUR", { picture: /** @type {WebGLTexture} */ (from.colours), power });
    this.#cover();
  }

  #cover() {
    const gl = this.#gl;
    gl.disable(gl.DEPTH_TEST);
    gl.drawArrays(gl.TRIANGLES, 0, 6);
    gl.enable(gl.DEPTH_TEST);
  }

  /**
   * @param {Shot} shot
   * @returns {Uniforms}
   */
  #uniforms({ camera, origin, radius, aspect, settings: { clip } }) {
    return {
      ...camera.view(origin, radius, aspect),
      pixels: [this.#gl.drawingBufferWidth, this.#gl.drawingBufferHeight],
      jitter: [0, 0],
      clipPlane: clip ? [...clip.normal, clip.at - dot(clip.normal, origin)] : [0, 0, 0, 1],
      table: this.bodies.table.texture,
      ramp: this.bodies.ramp.texture,
      opacity: 1,
      edgeTone: NO_EDGE,
      asCut: 0,
    };
  }

  /**
   * @param {Shot} shot
   * @param {number} sample
   * @param {Target | null} target
   */
  #drawSample(shot, sample, target) {
    const gl = this.#gl;
    const plain = this.#uniforms(shot);
    const light = this.#lights.cast(shot, sample, (view) =>
      this.#drawBodies("SHADOW", shot, { ...plain, ...view }, "solid"),
    );
    const jitter = [2, 3].map((base) => (sample > 0 ? spread(sample, base) - 0.5 : 0));
    const uniforms = { ...plain, ...light, jitter };
    drawTo(gl, target);
    gl.clearColor(1, 1, 1, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    this.#drawPlanes("COLOUR", shot, uniforms, true);
    this.#drawBodies("COLOUR", shot, uniforms, "solid");
    gl.depthMask(false);
    // The far creases of a clipped solid would show through its cut face.
    if (!shot.settings.clip) this.#drawCreases(shot, uniforms, "solid", [0.55, 0.55, 0.55, 0.4]);
    this.#drawPlanes("COLOUR", shot, uniforms, false);
    const glass = { ...uniforms, opacity: GLASS, sunTexel: 0, skyTexel: 0 };
    this.#drawBodies("COLOUR", shot, glass, "see-through");
    this.#drawCreases(shot, uniforms, "see-through", [0.6, 0.6, 0.62, 0.4]);
    gl.depthMask(true);
    if (shot.settings.showsContacts) this.#drawMarks(uniforms);
    gl.disable(gl.BLEND);
  }

  /**
   * @param {Shot} shot
   * @param {string} look
   */
  #batches({ settings }, look) {
    return this.bodies.batches.filter(({ kind, count }) => count && settings.looks[kind] === look);
  }

  /**
   * @param {string} pass
   * @param {Shot} shot
   * @param {Uniforms} uniforms
   * @param {string} look
   */
  #drawBodies(pass, shot, uniforms, look) {
    const gl = this.#gl;
    const batches = this.#batches(shot, look);
    let program;
    for (const { first, count, radius } of batches.filter((batch) => batch.radius > 0)) {
      (program ??= this.#use("sphere", pass, uniforms)).use({ first, radius });
      gl.drawArrays(gl.TRIANGLES, 0, 3 * count);
    }
    program = undefined;
    gl.enable(gl.POLYGON_OFFSET_FILL);
    for (const { first, count, solid, mesh } of batches) {
      if (!mesh) continue;
      program ??= this.#use("mesh", pass, uniforms);
      const isClosed = solid && look === "solid" && pass !== "SHADOW";
      // Faces give way to their creases. A cut face or a sheet wins over whatever touches it.
      const offset = solid || pass === "SHADOW" ? 1 : -1;
      for (const asCut of isClosed && shot.settings.clip ? [0, 1] : [0]) {
        if (isClosed) gl.enable(gl.CULL_FACE);
        gl.cullFace(asCut ? gl.FRONT : gl.BACK);
        gl.polygonOffset(asCut ? 0.5 : offset, asCut ? -8 : offset);
        program.use({ first, asCut });
        mesh.drawFaces(count);
        gl.disable(gl.CULL_FACE);
      }
    }
    gl.disable(gl.POLYGON_OFFSET_FILL);
  }

  /**
   * @param {Shot} shot
   * @param {Uniforms} uniforms
   * @param {string} look
   * @param {number[]} edgeTone
   */
  #drawCreases(shot, uniforms, look, edgeTone) {
    let program;
    for (const { first, count, mesh } of this.#batches(shot, look)) {
      if (!mesh) continue;
      (program ??= this.#use("mesh", "COLOUR", uniforms, { edgeTone })).use({ first });
      mesh.drawCreases(count);
    }
  }

  /**
   * @param {string} pass
   * @param {Shot} shot
   * @param {Uniforms} uniforms
   * @param {boolean} solid
   */
  #drawPlanes(pass, shot, uniforms, solid) {
    const gl = this.#gl;
    // A plane hides nothing from behind.
    gl.enable(gl.CULL_FACE);
    gl.cullFace(gl.BACK);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(2, 4);
    for (const patch of patches(this.bodies.planes, shot)) {
      if (patch.solid !== solid) continue;
      this.#use("plane", pass, uniforms, patch.uniforms);
      gl.depthMask(patch.hides);
      gl.drawArrays(gl.TRIANGLES, 0, 6);
    }
    gl.depthMask(solid);
    gl.disable(gl.POLYGON_OFFSET_FILL);
    gl.disable(gl.CULL_FACE);
  }

  /**
   * Contacts lie between bodies, so the bodies fade and the marks go on top.
   * @param {Uniforms} uniforms
   */
  #drawMarks(uniforms) {
    const gl = this.#gl;
    const { chains, points, table } = this.marks;
    this.#use("wash", "COLOUR", { paint: [1, 1, 1, 0.62] });
    this.#cover();
    for (const [first, count] of [[0, chains], [chains, points]]) {
      if (count === 0) continue;
      gl.clear(gl.DEPTH_BUFFER_BIT);
      this.#use("stroke", "COLOUR", uniforms, { table: table.texture, first });
      gl.drawArrays(gl.TRIANGLES, 0, 6 * count);
    }
  }
}
