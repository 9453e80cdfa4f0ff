// What the reader has chosen to see.

/** @typedef {"solid" | "see-through" | "hidden"} Look */

export class Settings {
  /**
   * For each kind.
   * @type {Look[]}
   */
  looks = [];
  /** "body", or a key of QUANTITIES. */
  colouring = "body";
  /**
   * The value at the top of the ramp, for each quantity.
   * @type {Record<string, number>}
   */
  tops = {};
  /**
   * The world beyond `at` along `normal` is left out.
   * @type {{normal: number[], at: number} | null}
   */
  clip = null;
  contactPoints = false;
  forceChains = false;
  grid = true;
  shadows = true;
  /** Whether a still picture is drawn many times over, for soft light and smooth edges. */
  refine = true;
  /**
   * A body's id.
   * @type {number | null}
   */
  selected = null;

  get showsContacts() {
    return this.contactPoints || this.forceChains;
  }
}

/**
 * What bodies can be coloured by. Those with no field belong to surfaces that deform.
 * @type {Record<string, {title: string, field?: "velocity" | "force"}>}
 */
export const QUANTITIES = {
  speed: { title: "Speed (m/s)", field: "velocity" },
  force: { title: "Net contact force (N)", field: "force" },
  stress: { title: "Von Mises stress (Pa)" },
  strain: { title: "Strain" },
};
