// The plots of the steps' reports, and of the selected body.
import { byId, make, report } from "./dom.js";
import * as format from "./format.js";
import { VECTORS } from "./inspector.js";
import { AXIS_COLOURS } from "./legend.js";
import { Plot } from "./plot.js";
import { endTime } from "./timeline.js";

const REPORTS = {
  energy: "Energy (J)",
  residual: "Residual",
  iterations: "Iterations",
  penetration: "Penetration (m)",
  contacts: "Contacts",
};
const MILLISECONDS_BETWEEN_DRAWS = 200;

export class Plots {
  #reports;
  #bodyPlot;
  #quantity = make("select", { id: "quantity", ariaLabel: "Quantity to plot" });
  /**
   * As Recording.track gives them.
   * @type {{id: number, numbers: number[], isLoading: boolean} | null}
   */
  #track = null;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.recording = player.recording;
    this.#reports = Object.entries(REPORTS).map(([name, title]) => ({
      name,
      plot: new Plot(name, title, player),
    }));
    this.#quantity.append(...VECTORS.map(({ title }) => new Option(title)));
    this.#quantity.onchange = () => this.#drawTrack();
    this.#bodyPlot = new Plot("body", this.#quantity, player);
    byId("selection").append(this.#bodyPlot.element);
    byId("plots").append(...this.#reports.map(({ plot }) => plot.element));
  }

  /** After the recording has grown. */
  draw() {
    const { steps, run } = this.recording;
    for (const { name, plot } of this.#reports) {
      // Step 0 is the start, and has nothing but an energy.
      const values = steps[name].map((value, row) =>
        name !== "energy" && steps.time[row] === 0 ? NaN : value,
      );
      const curves = [{ values, colour: "#3572c6" }];
      plot.draw({ times: steps.time, curves, logarithmic: name === "residual" });
    }
    const worst = run.stepsInRow > 1 ? `; worst of each ${format.count(run.stepsInRow)} steps` : "";
    byId("plotted").textContent = `0 to ${format.number(endTime(this.recording))} s${worst}`;
    this.#loadTrack();
  }

  showCursor() {
    for (const { plot } of this.#reports) plot.showCursor();
    this.#bodyPlot.showCursor();
  }

  /** @param {number | null} id */
  select(id) {
    this.#track = id === null ? null : { id, numbers: [], isLoading: false };
    this.#drawTrack();
    this.#loadTrack();
  }

  async #loadTrack() {
    const track = this.#track;
    if (!track || track.isLoading) return;
    track.isLoading = true;
    this.#bodyPlot.element.ariaBusy = "true";
    try {
      let drawnAt = performance.now();
      while (track === this.#track && track.numbers.length / 12 <= this.recording.last) {
        const more = await this.recording.track(track.id, track.numbers.length / 12);
        if (more.length === 0) break;
        for (const value of more) track.numbers.push(value);
        if (performance.now() - drawnAt < MILLISECONDS_BETWEEN_DRAWS) continue;
        this.#drawTrack();
        drawnAt = performance.now();
        await new Promise(requestAnimationFrame);
      }
    } catch (error) {
      report(error);
    }
    track.isLoading = false;
    this.#drawTrack();
    this.#bodyPlot.element.ariaBusy = String(this.#track?.isLoading ?? false);
  }

  #drawTrack() {
    const numbers = this.#track?.numbers ?? [];
    const curves = [..."xyz"].map((name, axis) => ({
      name,
      colour: AXIS_COLOURS[axis],
      values: numbers.filter((_, at) => at % 12 === 3 * this.#quantity.selectedIndex + axis),
    }));
    this.#bodyPlot.draw({ times: this.recording.times, curves });
  }
}
