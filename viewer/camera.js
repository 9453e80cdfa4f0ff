// An orbiting camera, and the views that the shaders take: its own and a light's.
import { add, axesAcross, clamp, direction, dot, length, scaled, subtract } from "./vectors.js";

/**
 * @typedef {import("./vectors.js").Vector} Vector
 * @typedef {ReturnType<typeof parallelView>} View Named as the shaders' uniforms are.
 */

const DEGREE = Math.PI / 180;
/** The tangent of half the vertical field of view. */
const OPENING = Math.tan(13 * DEGREE);

/**
 * By columns, from rows that each measure along an axis from `from`, and add a constant.
 * @type {(from: Vector, rows: [Vector, number][]) => number[]}
 */
function matrix(from, rows) {
  const full = rows.map(([axis, constant]) => [...axis, constant - dot(axis, from)]);
  return [0, 1, 2, 3].flatMap((column) => full.map((row) => row[column]));
}

/**
 * @param {Vector} centre
 * @param {Vector} forward
 * @param {number[]} halfSizes Across, up and in depth.
 */
export function parallelView(centre, forward, halfSizes) {
  const [right, up] = axesAcross(forward);
  const [x, y, z] = [right, up, forward].map((axis, at) => scaled(axis, 1 / halfSizes[at]));
  const toClip = matrix(centre, [[x, 0], [y, 0], [z, 0], [[0, 0, 0], 1]]);
  return { toClip, eye: centre, forward, right, up, perspective: 0 };
}

export class Camera {
  target = [0, 0, 0];
  azimuth = -60 * DEGREE;
  elevation = 22 * DEGREE;
  /** Half the height of what is seen at the target, in metres. */
  span = 1;
  perspective = true;

  get forward() {
    return scaled(direction(this.azimuth, this.elevation), -1);
  }

  /**
   * In radians.
   * @param {number} round
   * @param {number} upward
   */
  orbit(round, upward) {
    this.azimuth += round;
    this.elevation = clamp(this.elevation + upward, -89.99 * DEGREE, 89.99 * DEGREE);
  }

  /**
   * @param {number} azimuth
   * @param {number} elevation Both in degrees.
   */
  lookFrom(azimuth, elevation) {
    [this.azimuth, this.elevation] = [0, 0];
    this.orbit(azimuth * DEGREE, elevation * DEGREE);
  }

  /**
   * In half heights of the picture.
   * @param {number} across
   * @param {number} upward
   */
  pan(across, upward) {
    const [right, up] = axesAcross(this.forward);
    this.target = add(add(this.target, right, across * this.span), up, upward * this.span);
  }

  /**
   * Keeps the point at `across`, `upward` where it is.
   * @param {number} factor
   */
  zoom(factor, across = 0, upward = 0) {
    const ratio = clamp(this.span / factor, 1e-9, 1e9) / this.span;
    this.pan(across * (1 - ratio), upward * (1 - ratio));
    this.span *= ratio;
  }

  /**
   * Moves as close as it can with the whole box in view.
   * @type {(low: Vector, high: Vector, aspect: number) => void}
   */
  fit(low, high, aspect) {
    const half = scaled(subtract(high, low), 0.5);
    const [right, up] = axesAcross(this.forward);
    this.target = add(low, half);
    this.span = 0;
    for (let corner = 0; corner < 8; corner++) {
      const arm = half.map((size, axis) => ((corner >> axis) & 1 ? size : -size));
      const seen = Math.max(Math.abs(dot(arm, right)) / aspect, Math.abs(dot(arm, up)));
      const nearer = this.perspective ? -dot(arm, this.forward) * OPENING : 0;
      this.span = Math.max(this.span, 1.06 * seen + nearer);
    }
    this.span ||= 1;
  }

  /**
   * @param {Vector} origin What the shaders' coordinates are measured from: the scene's middle.
   * @param {number} radius Of the scene.
   * @param {number} aspect
   * @returns {View}
   */
  view(origin, radius, aspect) {
    const target = subtract(this.target, origin);
    const { forward, span } = this;
    const distance = span / OPENING;
    const far = 20 * (radius + length(target) + span);
    if (!this.perspective) return parallelView(target, forward, [span * aspect, span, far]);
    const [right, up] = axesAcross(forward);
    const eye = add(target, forward, -distance);
    const near = distance / 20;
    const toClip = matrix(eye, [
      [scaled(right, 1 / (OPENING * aspect)), 0],
      [scaled(up, 1 / OPENING), 0],
      [scaled(forward, (far + near) / (far - near)), (-2 * far * near) / (far - near)],
      [forward, 0],
    ]);
    return { toClip, eye, forward, right, up, perspective: 1 };
  }
}
