// The list of the scene's bodies, each with its copies, to hide or make see-through.
import { byId, control, make } from "./dom.js";
import * as format from "./format.js";

/** A longer list has a filter, and shows this many of the matches. */
const MOST_ROWS = 200;
const LEAST_TO_FILTER = 12;

export class BodyList {
  /**
   * For each kind in the list, the element with its count.
   * @type {Map<number, HTMLElement>}
   */
  #counts = new Map();
  /** @type {import("./frame_decoder.js").Frame | null} */
  #frame = null;

  /**
   * @param {import("./recording.js").Kind[]} kinds
   * @param {import("./settings.js").Settings} settings
   * @param {{changed: () => void, select: (id: number | null) => void}} actions
   */
  constructor(kinds, settings, actions) {
    this.kinds = kinds;
    this.settings = settings;
    this.actions = actions;
    byId("filter").hidden = kinds.length < LEAST_TO_FILTER;
    byId("filter").oninput = () => this.fill();
  }

  fill() {
    const wanted = control("filter").value.toLowerCase();
    const found = [...this.kinds.keys()].filter((at) =>
      this.kinds[at].name.toLowerCase().includes(wanted),
    );
    this.#counts.clear();
    byId("bodies").replaceChildren(...found.slice(0, MOST_ROWS).map((at) => this.#row(at)));
    const more = found.length - MOST_ROWS;
    if (more > 0) byId("bodies").append(make("li", {}, `and ${format.count(more)} more`));
    if (this.#frame) this.showCounts(this.#frame);
  }

  /** @param {import("./frame_decoder.js").Frame} frame */
  showCounts(frame) {
    this.#frame = frame;
    const counts = new Uint32Array(this.kinds.length);
    for (let body = 0; body < frame.count; body++) counts[frame.kinds[body]]++;
    for (const [at, label] of this.#counts) label.textContent = format.count(counts[at]);
  }

  /** @param {number} at */
  #row(at) {
    const { name, colour, copied } = this.kinds[at];
    const { looks } = this.settings;
    const shown = make("input", { type: "checkbox", ariaLabel: `Show ${name}`, title: "Show" });
    const glass = make("input", { type: "checkbox", className: "glass", title: "See-through" });
    glass.ariaLabel = `See through ${name}`;
    shown.checked = looks[at] !== "hidden";
    glass.checked = looks[at] === "see-through";
    shown.onchange = glass.onchange = () => {
      looks[at] = !shown.checked ? "hidden" : glass.checked ? "see-through" : "solid";
      this.actions.changed();
    };
    const swatch = make("i", { className: "swatch" });
    swatch.style.background = format.css(colour);
    const button = make("button", { className: "name", title: name }, name);
    button.onclick = () =>
      this.actions.select(this.#frame?.ids[this.#frame.kinds.indexOf(at)] ?? null);
    const count = make("small");
    if (copied) this.#counts.set(at, count);
    return make("li", {}, swatch, button, count, shown, glass);
  }
}
