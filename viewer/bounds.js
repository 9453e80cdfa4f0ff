// How much room the bodies of a frame take.
import { scaleAt, vectorAt } from "./frame_decoder.js";
import { add, rotated } from "./vectors.js";

/** @typedef {{low: number[], high: number[]}} Bounds */

/**
 * The corners of each shape's own box.
 * @type {WeakMap<object, number[][]>}
 */
const boxes = new WeakMap();

/** @param {{vertices: Float64Array}} shape */
function cornersOf(shape) {
  if (!boxes.has(shape)) {
    const ends = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
    shape.vertices.forEach((value, at) => {
      ends[0][at % 3] = Math.min(ends[0][at % 3], value);
      ends[1][at % 3] = Math.max(ends[1][at % 3], value);
    });
    /**
     * @param {unknown} _
     * @param {number} bits
     */
    const corner = (_, bits) => [0, 1, 2].map((axis) => ends[(bits >> axis) & 1][axis]);
    boxes.set(shape, Array.from({ length: shape.vertices.length > 0 ? 8 : 0 }, corner));
  }
  return boxes.get(shape) ?? [];
}

/**
 * Null if none of the chosen bodies has a finite surface.
 * @param {import("./recording.js").Recording} recording
 * @param {import("./frame_decoder.js").Frame} frame
 * @param {(body: number) => boolean} isChosen
 * @returns {Bounds | null}
 */
export function boundsOf({ run, shapes }, frame, isChosen) {
  const [low, high] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  /** @type {(point: number[], radius: number) => void} */
  const include = (point, radius) =>
    point.forEach((value, axis) => {
      low[axis] = Math.min(low[axis], value - radius);
      high[axis] = Math.max(high[axis], value + radius);
    });
  for (let body = 0; body < frame.count; body++) {
    if (!isChosen(body)) continue;
    const shape = shapes[run.kinds[frame.kinds[body]].shape];
    const [centre, scale] = [vectorAt(frame.position, body), scaleAt(frame, body)];
    if (shape.radius > 0) include(centre, shape.radius * scale);
    for (const corner of cornersOf(frame.surfaces.get(body) ?? shape)) {
      include(add(centre, rotated(vectorAt(frame.orientation, body), corner), scale), 0);
    }
  }
  return low[0] <= high[0] ? { low, high } : null;
}
