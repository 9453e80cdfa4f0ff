// Contact points and force chains, as strokes for the shader of that name.
import { rampColour } from "./bodies.js";
import { roundUp } from "./format.js";
import { Table } from "./gl.js";
import { movesFreely } from "./recording.js";

export const STICKS = [0.1, 0.32, 0.75];
export const SLIPS = [0.92, 0.25, 0.12];
/** With more contacts than this, chains leave out those below the mean force. */
const MOST_CHAINS = 2000;

export class ContactMarks {
  /** The strokes of the chains come first in the table, then those of the points. */
  chains = 0;
  points = 0;
  slipping = 0;
  /** The normal forces at which chains start, and at which they reach the top of the ramp. */
  least = 0;
  top = 1;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("./recording.js").Run} run
   */
  constructor(gl, run) {
    this.table = new Table(gl);
    this.run = run;
  }

  /**
   * @param {import("./frame_decoder.js").Frame} frame
   * @param {import("./frame_decoder.js").Contacts | null} contacts
   * @param {import("./settings.js").Settings} settings
   * @param {number[]} origin
   */
  set(frame, contacts, settings, origin) {
    this.chains = this.points = this.slipping = 0;
    if (!contacts || !settings.showsContacts) return;
    const { count, first, second, arm, normalForce, slips } = contacts;
    this.#chooseRange(normalForce);
    const numbers = this.table.resize(3 * count);
    const places = frame.position.map((column) => column.values);
    /**
     * From the contact to a body's centre, or a dot if `body` is -1.
     * @type {(contact: number, body: number, width: number, colour: number[]) => void}
     */
    const stroke = (contact, body, width, colour) => {
      const at = 12 * (this.chains + this.points);
      for (let axis = 0; axis < 3; axis++) {
        const point = places[axis][first[contact]] + arm[axis][contact];
        numbers[at + axis] = point - origin[axis];
        numbers[at + 4 + axis] = (body < 0 ? point : places[axis][body]) - origin[axis];
        numbers[at + 8 + axis] = colour[axis];
      }
      numbers[at + 3] = width;
    };
    /** @param {number} body */
    const isShown = (body) =>
      settings.looks[frame.kinds[body]] !== "hidden" &&
      movesFreely(this.run.kinds[frame.kinds[body]]);
    const widest = Math.max(0.0025, Math.min(0.007, 0.04 / Math.cbrt(count)));
    for (let contact = 0; settings.forceChains && contact < count; contact++) {
      if (normalForce[contact] < this.least) continue;
      const share = Math.min(normalForce[contact] / this.top, 1);
      for (const body of [first[contact], second[contact]].filter(isShown)) {
        stroke(contact, body, widest * (0.15 + 0.85 * share), rampColour(this.run.ramp, share));
        this.chains++;
      }
    }
    for (let contact = 0; settings.contactPoints && contact < count; contact++) {
      if (!isShown(first[contact]) && !isShown(second[contact])) continue;
      stroke(contact, -1, 0.7 * widest, slips[contact] ? SLIPS : STICKS);
      this.points++;
      this.slipping += slips[contact];
    }
    this.table.upload();
  }

  /** @param {Float64Array} forces */
  #chooseRange(forces) {
    const sorted = forces.slice().sort();
    const crowded = forces.length > MOST_CHAINS;
    this.least = crowded ? forces.reduce((sum, force) => sum + force) / forces.length : 0;
    this.top = roundUp(sorted[Math.floor((crowded ? 0.995 : 1) * (sorted.length - 1))] || 1);
  }
}
