// One plot against time, with a cursor and the values under it.
import { freshPen, make } from "./dom.js";
import * as format from "./format.js";
import { nearest } from "./recording.js";
import { endTime, scrubWith } from "./timeline.js";

/**
 * @typedef {{values: number[], colour: string, name?: string}} Curve
 * @typedef {{times: number[], curves: Curve[], logarithmic?: boolean}} Data
 */

const PAD = 6;

/**
 * The ends of the axis, once `lift` has made it linear.
 * @type {(data: Data, lift: (value: number) => number) => number[]}
 */
function rangeOf({ curves, logarithmic }, lift) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of curves.flatMap((curve) => curve.values).map(lift)) {
    if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  if (low > high) return logarithmic ? [-16, 0] : [0, 1];
  if (logarithmic) return [Math.floor(low), Math.floor(high) + 1];
  // Rounding errors are not worth a plot's whole height.
  const size = Math.max(high - low, 1e-6 * Math.abs(high)) || 1;
  const step = format.roundUp(size / 10);
  const bottom = step * Math.floor(low / step);
  return [bottom, Math.max(step * Math.ceil(high / step), bottom + (high > low ? 0 : size))];
}

export class Plot {
  #canvas = make("canvas");
  #readout = make("output");
  #labels = [make("span"), make("span")];
  /** @type {Data} */
  #data = { times: [], curves: [] };

  /**
   * @param {string} name
   * @param {Node | string} title
   * @param {import("./player.js").Player} player
   */
  constructor(name, title, player) {
    this.player = player;
    const cursor = make("i", { className: "cursor" });
    const area = make("div", { className: "area" }, this.#canvas, cursor);
    this.element = make(
      "figure",
      { id: `plot-${name}` },
      make("figcaption", {}, title, this.#readout),
      make("div", { className: "axis" }, ...this.#labels),
      area,
    );
    scrubWith(area, player);
    new ResizeObserver(() => this.draw(this.#data)).observe(this.#canvas);
  }

  /** @param {Data} data */
  draw(data) {
    this.#data = data;
    const { pen, width, height } = freshPen(this.#canvas);
    /** @param {number} value */
    const lift = (value) => (data.logarithmic ? Math.log10(value) : value);
    const [low, high] = rangeOf(data, lift);
    const digits = 3 + Math.max(0, Math.floor(Math.log10(Math.abs(high) / (high - low))));
    [high, low].forEach((end, at) => {
      this.#labels[at].textContent = format.number(data.logarithmic ? 10 ** end : end, digits);
    });
    /**
     * A logarithmic plot has zero at its foot.
     * @param {number} value
     */
    const y = (value) =>
      PAD + (height - 2 * PAD) * Math.min((high - lift(value)) / (high - low), 1);
    pen.fillStyle = "#e4e7ec";
    for (const level of [PAD, height - PAD]) pen.fillRect(0, level - 0.5, width, 1);
    if (!data.logarithmic && low < 0 && high > 0) pen.fillRect(0, y(0) - 0.5, width, 1);
    const scale = width / endTime(this.player.recording);
    for (const { values, colour } of data.curves) {
      Object.assign(pen, { strokeStyle: colour, lineWidth: 1.25, lineJoin: "round" });
      pen.beginPath();
      // A canvas skips a point that is not a number.
      values.forEach((value, at) => pen.lineTo(data.times[at] * scale, y(value)));
      pen.stroke();
    }
    this.showCursor();
  }

  showCursor() {
    const { times, curves } = this.#data;
    const at = nearest(times, this.player.recording.times[this.player.index]);
    this.#readout.replaceChildren(
      ...curves.map(({ values, colour, name }) => {
        const label = make("span", {}, name ?? format.number(values[at], 5));
        if (name) label.style.color = colour;
        return label;
      }),
    );
  }
}
