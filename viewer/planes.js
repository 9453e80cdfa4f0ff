// Which patch of each endless plane is drawn.
import { add, axesAcross, dot, scaled } from "./vectors.js";

const GROUND = [0.935, 0.94, 0.95];
const WALL = [0.74, 0.77, 0.82];
const SELECTED_GROUND = [0.97, 0.91, 0.95];

/**
 * The uniforms of the plane shader, for each patch. A floor reaches far and fades out. A wall is as
 * large as the scene, and see-through. A scene with no floor gets a grid below it, which hides
 * nothing.
 * @param {import("./bodies.js").Plane[]} planes
 * @param {import("./renderer.js").Shot} shot
 */
export function patches(planes, { origin, radius, halfSizes, settings, gridStep, selectedBody }) {
  /** @param {import("./bodies.js").Plane} plane */
  const isFloor = (plane) => plane.normal[2] > 0.5;
  const below = { kind: -1, body: -1, point: [0, 0, -halfSizes[2]], normal: [0, 0, 1] };
  const all = planes.some(isFloor) || !settings.grid ? planes : [below, ...planes];
  return all
    .filter((plane) => settings.looks[plane.kind] !== "hidden")
    .map((plane) => {
      const { normal, point, body } = plane;
      const floor = isFloor(plane);
      const [axisU, axisV] = axesAcross(scaled(normal, -1));
      const middle = scaled(normal, dot(normal, point));
      /** @param {number[]} axis */
      const reach = (axis) => (floor ? 5 * radius : dot(axis.map(Math.abs), halfSizes));
      /**
       * The grid's lines go through the world's origin.
       * @param {number[]} axis
       */
      const shift = (axis) => dot(axis, add(middle, origin)) % (5 * gridStep);
      const solid = floor && settings.looks[plane.kind] !== "see-through";
      const colour = body >= 0 && body === selectedBody ? SELECTED_GROUND : floor ? GROUND : WALL;
      const uniforms = {
        middle,
        axisU,
        axisV,
        halfSizes: [reach(axisU), reach(axisV)],
        gridShift: [shift(axisU), shift(axisV)],
        gridStep: settings.grid ? gridStep : -1,
        fadeFrom: floor ? 0.3 : 2,
        opacity: solid ? 1 : floor ? 0.5 : 0.2,
        paint: [...colour, body],
      };
      return { uniforms, solid, hides: solid && body >= 0 };
    });
}
