// Undoes src/io/viewer/frame_coder.cpp.
import { Stream, inSteps } from "./stream.js";

/**
 * One number of each body.
 * @typedef {object} Column
 * @property {number[]} steps What it was rounded to, for each grade. Zero if it was left out.
 * @property {Float64Array} values
 * @property {Float64Array | null} changes Since the frame before, where the next guess uses them.
 *
 * @typedef {object} Frame
 * @property {number} count
 * @property {Uint32Array} ids Ascending.
 * @property {Uint32Array} kinds
 * @property {Uint32Array} copies
 * @property {Uint32Array} grades
 * @property {Column[]} growth The scale, less one.
 * @property {Column[]} position
 * @property {Column[]} orientation x, y, z, w.
 * @property {Column[]} velocity
 * @property {Column[]} spin
 * @property {Column[]} force
 * @property {Map<number, Surface>} surfaces By the index of each body that deforms.
 *
 * @typedef {object} Surface
 * @property {Float64Array} vertices From the body's centre, in the world's axes.
 * @property {Record<string, Float64Array>} values The speed, stress and strain at each.
 *
 * @typedef {ReturnType<typeof decodeContacts>} Contacts
 */

/** @param {ArrayBuffer} buffer */
export const isKeyFrame = (buffer) => new Stream(buffer).integer() === 1;

/**
 * Each id's index among `before`, or -1.
 * @type {(ids: Uint32Array, before: ArrayLike<number>) => Int32Array}
 */
function matchIds(ids, before) {
  const earlier = new Int32Array(ids.length);
  for (let body = 0, at = 0; body < ids.length; body++) {
    while (at < before.length && before[at] < ids[body]) at++;
    earlier[body] = at < before.length && before[at] === ids[body] ? at : -1;
  }
  return earlier;
}

/**
 * @param {Stream} stream
 * @param {Uint32Array} grades
 * @param {Int32Array} earlier
 * @param {Column | undefined} before
 * @param {boolean} carriesOn Whether the next guess repeats this frame's change.
 * @returns {Column}
 */
function readColumn(stream, grades, earlier, before, carriesOn) {
  const steps = stream.vector();
  const values = new Float64Array(grades.length);
  const changes = carriesOn && before ? new Float64Array(grades.length) : null;
  for (let body = 0; body < grades.length; body++) {
    const step = steps[grades[body]];
    if (step === 0) continue;
    const from = earlier[body];
    if (from < 0 || !before) {
      values[body] = stream.integer() * step;
      continue;
    }
    const guess = before.values[from] + (before.changes ? before.changes[from] : 0);
    values[body] = (inSteps(guess, step) + stream.integer()) * step;
    if (changes) changes[body] = values[body] - before.values[from];
  }
  return { steps, values, changes };
}

/** @type {(stream: Stream) => [number, Surface]} */
function readSurface(stream) {
  const [body, count] = [stream.integer(), stream.integer()];
  const vertices = stream.rounded(3 * count);
  const [speed, stress, strain] = [0, 1, 2].map(() => stream.rounded(count));
  return [body, { vertices, values: { speed, stress, strain } }];
}

/**
 * @param {ArrayBuffer} buffer
 * @param {Frame | null} before The frame before, or null for a key frame.
 * @returns {Frame}
 */
export function decodeFrame(buffer, before) {
  const stream = new Stream(buffer);
  stream.integer();
  const count = stream.integer();
  const [ids, kinds, copies, grades] = [0, 1, 2, 3].map(() => stream.differences(count));
  const earlier = matchIds(ids, before?.ids ?? []);
  /** @type {(width: number, old: Column[] | undefined, carriesOn?: boolean) => Column[]} */
  const read = (width, old, carriesOn = false) =>
    Array.from({ length: width }, (_, at) =>
      readColumn(stream, grades, earlier, old?.[at], carriesOn),
    );
  return {
    count,
    ids,
    kinds,
    copies,
    grades,
    growth: read(1, before?.growth),
    position: read(3, before?.position, true),
    orientation: read(4, before?.orientation, true),
    velocity: read(3, before?.velocity),
    spin: read(3, before?.spin),
    force: read(3, before?.force),
    surfaces: new Map(Array.from({ length: stream.integer() }, () => readSurface(stream))),
  };
}

/** @param {ArrayBuffer} buffer */
export function decodeContacts(buffer) {
  const stream = new Stream(buffer);
  const count = stream.integer();
  return {
    count,
    first: stream.differences(count),
    second: stream.differences(count),
    /** The point, from the first body's centre. */
    arm: [0, 1, 2].map(() => stream.rounded(count)),
    normalForce: stream.rounded(count),
    frictionForce: stream.rounded(count),
    slips: stream.rounded(count),
  };
}

/**
 * -1 if the body is not in the frame.
 * @type {(frame: Frame, id: number) => number}
 */
export const indexOfId = (frame, id) => frame.ids.indexOf(id);

/** @type {(columns: Column[], body: number) => number[]} */
export const vectorAt = (columns, body) => columns.map((column) => column.values[body]);

/** @type {(frame: Frame, body: number) => number} */
export const scaleAt = (frame, body) => 1 + frame.growth[0].values[body];
