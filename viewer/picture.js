// The picture in the middle of the page. It is drawn again only when something has changed.
import { boundsOf } from "./bounds.js";
import { Camera } from "./camera.js";
import { byId, freshPen, make, report } from "./dom.js";
import { roundUp } from "./format.js";
import { indexOfId } from "./frame_decoder.js";
import { drawLegend } from "./legend.js";
import { Renderer, SAMPLES } from "./renderer.js";
import { add, length, scaled, subtract } from "./vectors.js";

/** @typedef {import("./player.js").Shown} Shown */

const MILLISECONDS_BEFORE_REFINING = 200;
/** Of the long side of a saved picture, in pixels. */
const SAVED_SIZE = 2400;

export class Picture {
  camera = new Camera();
  /**
   * Of the scene.
   * @type {import("./bounds.js").Bounds}
   */
  bounds = { low: [-1, -1, -1], high: [1, 1, 1] };
  canvas = /** @type {HTMLCanvasElement} */ (byId("scene"));
  #overlay = /** @type {HTMLCanvasElement} */ (byId("legend"));
  /** @type {Shown | null} */
  #shown = null;
  /** @type {import("./recording.js").Staging | null} */
  #staging = null;
  #isStale = true;
  #isAsked = false;
  #refining = 0;

  /**
   * @param {import("./recording.js").Recording} recording
   * @param {import("./settings.js").Settings} settings
   */
  constructor(recording, settings) {
    this.recording = recording;
    this.settings = settings;
    this.renderer = new Renderer(this.canvas, recording);
    new ResizeObserver(() => this.redraw()).observe(this.canvas);
    this.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = new Renderer(this.canvas, recording);
      this.rebuild();
    });
  }

  get aspect() {
    return this.canvas.clientWidth / this.canvas.clientHeight || 1;
  }

  /** @param {Shown} shown */
  show(shown) {
    this.#shown = shown;
    this.rebuild();
  }

  /** After a change to the frame or the settings. */
  rebuild() {
    this.#isStale = true;
    this.redraw();
  }

  /** After a change to the camera. */
  redraw() {
    clearTimeout(this.#refining);
    if (this.#isAsked) return;
    this.#isAsked = true;
    this.canvas.ariaBusy = "true";
    requestAnimationFrame(() => {
      this.#isAsked = false;
      try {
        this.#draw();
      } catch (error) {
        report(error);
      }
    });
  }

  /** @param {import("./recording.js").Staging} staging */
  stage(staging) {
    this.bounds = this.#staging = staging;
    this.resetCamera();
    this.rebuild();
  }

  resetCamera() {
    if (!this.#staging) return;
    const { target, halfWidth, halfHeight, azimuth, elevation } = this.#staging;
    this.camera.lookFrom(azimuth, elevation);
    this.camera.target = target;
    // Perspective makes the nearer parts a little larger.
    this.camera.span = 1.08 * Math.max(halfHeight, halfWidth / this.aspect);
    this.redraw();
  }

  /** Fits the selected body, or else all that is shown in this frame. */
  fit() {
    const frame = this.#shown?.frame;
    if (!frame) return;
    const { looks, selected } = this.settings;
    const one = boundsOf(this.recording, frame, (body) => frame.ids[body] === selected);
    const { low, high } =
      one ??
      boundsOf(this.recording, frame, (body) => looks[frame.kinds[body]] !== "hidden") ??
      this.bounds;
    this.camera.fit(low, high, this.aspect);
    if (one) this.camera.zoom(0.5);
    this.redraw();
  }

  /**
   * The id of the body at a point of the canvas.
   * @param {number} x
   * @param {number} y In CSS pixels.
   */
  pick(x, y) {
    if (!this.#shown) return null;
    const { width, height, clientHeight } = this.canvas;
    const scale = height / clientHeight;
    const column = Math.min(Math.floor(x * scale), width - 1);
    const row = Math.max(height - 1 - Math.floor(y * scale), 0);
    return this.#shown.frame.ids[this.renderer.pick(this.#shot(this.#shown), column, row)] ?? null;
  }

  /**
   * A large, refined picture with its legend, as a PNG.
   * @returns {Promise<Blob | null>}
   */
  save() {
    if (!this.#shown) return Promise.resolve(null);
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const large = SAVED_SIZE / Math.max(width, height);
    const scale = this.renderer.isSoftware ? devicePixelRatio : large;
    const shot = this.#shot(this.#shown);
    this.#resize(scale);
    if (this.renderer.canRefine && this.settings.refine) {
      for (let sample = 1; sample <= SAMPLES; sample++) this.renderer.addSample(shot, sample);
      this.renderer.showMean();
    } else {
      this.renderer.drawQuickly(shot);
    }
    const sheet = make("canvas", { width: this.canvas.width, height: this.canvas.height });
    const pen = /** @type {CanvasRenderingContext2D} */ (sheet.getContext("2d"));
    pen.drawImage(this.canvas, 0, 0);
    pen.scale(scale, scale);
    drawLegend({ pen, width, height }, shot, this.renderer.marks, this.#shown.time);
    this.redraw();
    return new Promise((resolve) => sheet.toBlob(resolve));
  }

  /**
   * Brings the graphics card up to date.
   * @param {Shown} shown
   * @returns {import("./renderer.js").Shot}
   */
  #shot({ frame, contacts }) {
    const { camera, settings, aspect } = this;
    const halfSizes = scaled(subtract(this.bounds.high, this.bounds.low), 0.5);
    const origin = add(this.bounds.low, halfSizes);
    if (this.#isStale) {
      this.renderer.bodies.set(frame, settings, origin);
      this.renderer.marks.set(frame, contacts, settings, origin);
      this.#isStale = false;
    }
    const radius = length(halfSizes);
    const gridStep = roundUp(camera.span / 10);
    const selectedBody = indexOfId(frame, settings.selected ?? -1);
    return { camera, settings, origin, halfSizes, radius, aspect, gridStep, selectedBody };
  }

  /** @param {number} scale Pixels of the picture in a CSS pixel. */
  #resize(scale) {
    const { canvas } = this;
    const width = Math.max(1, Math.round(canvas.clientWidth * scale));
    const height = Math.max(1, Math.round(canvas.clientHeight * scale));
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
  }

  #draw() {
    if (!this.#shown) return;
    const shot = this.#shot(this.#shown);
    this.#resize(Math.min(devicePixelRatio, 2));
    this.renderer.drawQuickly(shot);
    const words = drawLegend(freshPen(this.#overlay), shot, this.renderer.marks, this.#shown.time);
    this.#overlay.ariaLabel = words.join("; ");
    this.canvas.dataset.frame = String(this.#shown.index);
    if (this.settings.refine && this.renderer.canRefine) {
      this.#refining = setTimeout(() => this.#refine(shot, 1), MILLISECONDS_BEFORE_REFINING);
    } else {
      this.canvas.ariaBusy = "false";
    }
  }

  /**
   * One sample for each refresh of the screen, so that the page stays quick to answer.
   * @type {(shot: import("./renderer.js").Shot, sample: number) => void}
   */
  #refine(shot, sample) {
    const turn = this.#refining;
    requestAnimationFrame(() => {
      if (this.#isAsked || turn !== this.#refining || !this.settings.refine) return;
      this.renderer.addSample(shot, sample);
      if (sample < SAMPLES) return this.#refine(shot, sample + 1);
      this.renderer.showMean();
      this.canvas.ariaBusy = "false";
    });
  }
}
