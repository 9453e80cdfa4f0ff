// Vectors and matrices as plain arrays.

/** @typedef {number[]} Vector */

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const add = (a, b, times = 1) => a.map((value, axis) => value + times * b[axis]);

/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => add(a, b, -1);

/** @type {(a: Vector, times: number) => Vector} */
export const scaled = (a, times) => a.map((value) => value * times);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** @type {(a: Vector) => number} */
export const length = (a) => Math.hypot(...a);

/** @type {(a: Vector) => Vector} */
export const unit = (a) => scaled(a, 1 / (length(a) || 1));

/**
 * By a quaternion, given as x, y, z, w.
 * @type {(turn: number[], a: Vector) => Vector}
 */
export const rotated = (turn, a) => add(a, cross(turn, add(cross(turn, a), a, turn[3])), 2);

/** @type {(azimuth: number, elevation: number) => Vector} */
export const direction = (azimuth, elevation) => [
  Math.cos(azimuth) * Math.cos(elevation),
  Math.sin(azimuth) * Math.cos(elevation),
  Math.sin(elevation),
];

/**
 * Right and up, for one who looks along `forward` with z upright.
 * @param {Vector} forward
 */
export function axesAcross(forward) {
  const upright = Math.hypot(forward[0], forward[1]) > 1e-6 ? [0, 0, 1] : [0, 1, 0];
  const right = unit(cross(forward, upright));
  return [right, cross(right, forward)];
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
