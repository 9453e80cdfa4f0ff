// The recording, fetched a piece at a time. src/io/viewer/resources.hpp says what each piece holds.
import { decodeContacts, decodeFrame, indexOfId, isKeyFrame, vectorAt } from "./frame_decoder.js";
import { isPacked, load, loadJson } from "./source.js";
import { Stream } from "./stream.js";

/**
 * @typedef {import("./frame_decoder.js").Frame} Frame
 *
 * @typedef {object} Kind One entry of the scene's `bodies`, with all its copies.
 * @property {string} name
 * @property {"rigid" | "fixed" | "kinematic" | "soft" | "cloth"} type
 * @property {number} shape
 * @property {number} mass
 * @property {boolean} copied
 * @property {number[]} colour
 *
 * @typedef {object} Run
 * @property {string} scene
 * @property {string} method
 * @property {number} timeStep
 * @property {number} plannedSteps
 * @property {number} stepsInRow
 * @property {boolean} hasContacts
 * @property {string[]} warnings
 * @property {string} note
 * @property {Kind[]} kinds
 * @property {{name: string, colour: number[]}[]} swatches
 * @property {number[][]} ramp
 *
 * @typedef {object} Staging
 * @property {number[]} low
 * @property {number[]} high
 * @property {number[]} target With the four below, the first view.
 * @property {number} halfWidth
 * @property {number} halfHeight
 * @property {number} azimuth
 * @property {number} elevation
 * @property {boolean[]} seeThrough
 * @property {string} colouring
 * @property {Record<string, number>} tops
 *
 * @typedef {ReturnType<typeof readShape>} Shape
 */

const STEP_COLUMNS = "time energy unconverged residual iterations penetration contacts".split(" ");
const TRACKED = /** @type {const} */ (["position", "velocity", "spin", "force"]);
/** Over all the frames that are kept. A decoded body takes about 200 bytes. */
const MOST_BODIES_KEPT = 1e6;

/** @param {Stream} stream */
function readShape(stream) {
  return {
    radius: stream.real(),
    solid: stream.integer() === 1,
    planes: Array.from({ length: stream.integer() }, () => ({
      point: stream.vector(),
      normal: stream.vector(),
    })),
    vertices: stream.rounded(stream.integer()),
    corners: stream.differences(stream.integer()),
  };
}

export class Recording {
  state = "running";
  /**
   * Of the frames that can be shown.
   * @type {number[]}
   */
  times = [];
  /**
   * Their numbers in the recording, which differ from their indices once thinned.
   * @type {number[]}
   */
  numbers = [];
  /** @type {Record<string, number[]>} */
  steps = Object.fromEntries(STEP_COLUMNS.map((name) => [name, []]));
  /**
   * The most recently used is last.
   * @type {Map<number, Promise<Frame>>}
   */
  #frames = new Map();
  #mostBodies = 1;
  /** @type {number | undefined} */
  #edition;

  /**
   * @param {Run} run
   * @param {Shape[]} shapes
   */
  constructor(run, shapes) {
    this.run = run;
    this.shapes = shapes;
  }

  static async open() {
    const status = await loadJson("status/0");
    const [run, bytes] = await Promise.all([loadJson("run"), load("shapes")]);
    const stream = new Stream(bytes);
    const shapes = Array.from({ length: stream.integer() }, () => readShape(stream));
    const recording = new Recording(run, shapes);
    recording.#take(status);
    return recording;
  }

  get last() {
    return this.times.length - 1;
  }

  get isLive() {
    return !isPacked && this.state === "running";
  }

  /** @param {{state: string, edition: number, times: number[], numbers: number[]}} status */
  #take({ state, edition, times, numbers }) {
    this.state = state;
    this.#edition = edition;
    this.times = this.times.concat(times);
    this.numbers = this.numbers.concat(numbers);
  }

  /** Asks for news. Returns false if the file is now another recording. */
  async update() {
    const status = await loadJson(`status/${this.times.length}`);
    if (status.edition !== this.#edition) return false;
    this.#take(status);
    return true;
  }

  async updateSteps() {
    // The last row may have been short of steps.
    const first = Math.max(this.steps.time.length - 1, 0);
    const numbers = new Float64Array(await load(`steps/${first}`));
    const width = STEP_COLUMNS.length;
    numbers.forEach((value, at) => {
      this.steps[STEP_COLUMNS[at % width]][first + Math.floor(at / width)] = value;
    });
  }

  /** @returns {Promise<Staging>} */
  staging() {
    return loadJson("staging");
  }

  /**
   * The frame nearest in time.
   * @param {number} time
   */
  frameNear(time) {
    return nearest(this.times, time);
  }

  /**
   * @param {number} index
   * @returns {Promise<Frame>}
   */
  frame(index) {
    const frame = this.#frames.get(index) ?? this.#decode(index);
    this.#frames.delete(index);
    this.#frames.set(index, frame);
    const room = Math.max(3, Math.min(MOST_BODIES_KEPT / this.#mostBodies, 2000));
    for (const old of this.#frames.keys()) {
      if (this.#frames.size <= room) break;
      this.#frames.delete(old);
    }
    frame.catch(() => this.#frames.delete(index));
    return frame;
  }

  /** @param {number} index */
  async #decode(index) {
    const bytes = await load(`frame/${index}`);
    const frame = decodeFrame(bytes, isKeyFrame(bytes) ? null : await this.frame(index - 1));
    let bodies = frame.count;
    // A vertex takes a quarter of what a body does.
    for (const { values } of frame.surfaces.values()) bodies += values.speed.length / 4;
    this.#mostBodies = Math.max(this.#mostBodies, bodies);
    return frame;
  }

  /** @param {number} index */
  async contacts(index) {
    return decodeContacts(await load(`contacts/${index}`));
  }

  /**
   * A body's position, velocity, spin and force, in one or more frames from `first` on: twelve
   * numbers for each, which are NaN where it is absent.
   * @param {number} id
   * @param {number} first
   */
  async track(id, first) {
    if (!isPacked) return [...new Float64Array(await load(`track/${id}/${first}`))];
    const frame = await this.frame(first);
    const body = indexOfId(frame, id);
    return TRACKED.flatMap((name) => (body < 0 ? [NaN, NaN, NaN] : vectorAt(frame[name], body)));
  }
}

/**
 * The index of the nearest of some ascending values.
 * @type {(values: number[], value: number) => number}
 */
export function nearest(values, value) {
  let [low, high] = [0, values.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (values[middle] <= value) low = middle;
    else high = middle;
  }
  return value - values[low] > values[high] - value ? high : low;
}

/**
 * "brick", or "grain[7]" for a copy.
 * @type {(run: Run, frame: Frame, body: number) => string}
 */
export function bodyName(run, frame, body) {
  const kind = run.kinds[frame.kinds[body]];
  return kind.copied ? `${kind.name}[${frame.copies[body]}]` : kind.name;
}

/** @param {Kind} kind */
export const movesFreely = ({ type }) => type !== "fixed" && type !== "kinematic";
