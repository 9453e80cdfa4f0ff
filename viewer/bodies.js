// The bodies of one frame on the graphics card, in batches of one kind each.
import { scaleAt, vectorAt } from "./frame_decoder.js";
import { Table } from "./gl.js";
import { Mesh } from "./mesh.js";
import { movesFreely } from "./recording.js";
import { QUANTITIES } from "./settings.js";
import { add, rotated, subtract } from "./vectors.js";

/**
 * @typedef {import("./frame_decoder.js").Frame} Frame
 * @typedef {import("./settings.js").Settings} Settings
 * @typedef {{kind: number, first: number, count: number, radius: number, solid: boolean, mesh: Mesh
 *   | null}} Batch
 * @typedef {{kind: number, body: number, point: number[], normal: number[]}} Plane
 */

const SELECTED = [0.93, 0.2, 0.62];

/** @type {(ramp: number[][], share: number) => number[]} */
export const rampColour = (ramp, share) =>
  ramp[share > 0 ? Math.round(Math.min(share, 1) * (ramp.length - 1)) : 0];

export class Bodies {
  /** @type {Batch[]} */
  batches = [];
  /** @type {Plane[]} */
  planes = [];
  #gl;
  #run;
  #shapes;
  #meshes;
  /** @type {Map<number, Mesh>} */
  #surfacesById = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("./recording.js").Recording} recording
   */
  constructor(gl, { run, shapes }) {
    this.#gl = gl;
    this.#run = run;
    this.#shapes = shapes;
    const deforming = run.kinds.filter(({ type }) => type === "soft" || type === "cloth");
    const unshared = new Set(deforming.map((kind) => kind.shape));
    this.#meshes = shapes.map((shape, at) =>
      shape.corners.length === 0 || unshared.has(at)
        ? null
        : new Mesh(gl, shape).setVertices(shape.vertices),
    );
    this.table = new Table(gl);
    this.ramp = new Table(gl);
    this.ramp.resize(run.ramp.length).set(run.ramp.flatMap((colour) => [...colour, 1]));
    this.ramp.upload();
  }

  /**
   * @param {Frame} frame
   * @param {Settings} settings
   * @param {number[]} origin
   */
  set(frame, settings, origin) {
    this.#makeBatches(frame);
    const { kinds, ramp } = this.#run;
    const next = this.batches.map((batch) => batch.first);
    const numbers = this.table.resize(frame.count);
    const [x, y, z] = frame.position.map((column) => column.values);
    const turn = frame.orientation.map((column) => column.values);
    const field = QUANTITIES[settings.colouring]?.field;
    const [u, v, w] = frame[field ?? "velocity"].map((column) => column.values);
    const top = settings.tops[settings.colouring];
    this.planes = [];
    for (let body = 0; body < frame.count; body++) {
      const kind = kinds[frame.kinds[body]];
      let colour = kind.colour;
      if (field && movesFreely(kind)) {
        colour = rampColour(ramp, Math.sqrt(u[body] ** 2 + v[body] ** 2 + w[body] ** 2) / top);
      }
      if (frame.ids[body] === settings.selected) colour = SELECTED;
      // Copies differ a little in tone, so that neighbours can be told apart.
      const varied = kind.copied && colour === kind.colour;
      const tone = varied ? 0.86 + 0.2 * ((frame.ids[body] * 0.618034) % 1) : 1;
      const at = 12 * next[frame.kinds[body]]++;
      numbers[at] = x[body] - origin[0];
      numbers[at + 1] = y[body] - origin[1];
      numbers[at + 2] = z[body] - origin[2];
      numbers[at + 3] = scaleAt(frame, body);
      for (let part = 0; part < 4; part++) numbers[at + 4 + part] = turn[part][body];
      for (let part = 0; part < 3; part++) numbers[at + 8 + part] = colour[part] * tone;
      numbers[at + 11] = body;
      if (this.#shapes[kind.shape].planes.length > 0) this.#placePlanes(frame, body, origin);
    }
    for (const body of frame.surfaces.keys()) this.#addSurface(frame, body, settings);
    this.table.upload();
  }

  /**
   * A body that deforms has a mesh and a batch to itself.
   * @type {(frame: Frame, body: number, settings: Settings) => void}
   */
  #addSurface(frame, body, { colouring, tops, selected }) {
    const [id, kind, surface] = [frame.ids[body], frame.kinds[body], frame.surfaces.get(body)];
    if (!surface) return;
    const shape = this.#shapes[this.#run.kinds[kind].shape];
    const mesh = this.#surfacesById.get(id) ?? new Mesh(this.#gl, shape);
    this.#surfacesById.set(id, mesh);
    const last = this.#run.ramp.length - 1;
    const values = id === selected ? undefined : surface.values[colouring];
    const levels = values?.map((value) => last * Math.min(value / tops[colouring], 1));
    mesh.setVertices(surface.vertices, levels);
    let { first } = this.batches[kind];
    while (this.table.numbers[12 * first + 11] !== body) first++;
    this.batches.push({ ...this.batches[kind], first, count: 1, mesh });
  }

  /** @param {Frame} frame */
  #makeBatches(frame) {
    this.batches = this.#run.kinds.map(({ shape }, kind) => {
      const { radius, solid } = this.#shapes[shape];
      return { kind, first: 0, count: 0, radius, solid, mesh: this.#meshes[shape] };
    });
    for (let body = 0; body < frame.count; body++) this.batches[frame.kinds[body]].count++;
    this.batches.reduce((first, batch) => (batch.first = first) + batch.count, 0);
  }

  /**
   * @param {Frame} frame
   * @param {number} body
   * @param {number[]} origin
   */
  #placePlanes(frame, body, origin) {
    const kind = frame.kinds[body];
    const centre = subtract(vectorAt(frame.position, body), origin);
    const turn = vectorAt(frame.orientation, body);
    for (const plane of this.#shapes[this.#run.kinds[kind].shape].planes) {
      const point = add(centre, rotated(turn, plane.point), scaleAt(frame, body));
      this.planes.push({ kind, body, point, normal: rotated(turn, plane.normal) });
    }
  }
}
