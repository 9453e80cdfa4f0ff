// The buttons and the time line at the foot of the page.
import { byId, control, freshPen } from "./dom.js";
import * as format from "./format.js";

const UNCONVERGED = "#d92d20";

/**
 * Where the time axis ends. A live run's is as long as it is planned to be.
 * @param {import("./recording.js").Recording} recording
 */
export function endTime({ isLive, run, times, steps }) {
  const planned = isLive ? run.plannedSteps * run.timeStep : 0;
  return Math.max(planned, times.at(-1) ?? 0, steps.time.at(-1) ?? 0, run.timeStep);
}

/**
 * Lets the pointer drag the time along an element.
 * @param {HTMLElement} element
 * @param {import("./player.js").Player} player
 */
export function scrubWith(element, player) {
  /** @param {PointerEvent} event */
  const seek = (event) => {
    const { left, width } = element.getBoundingClientRect();
    const time = ((event.clientX - left) / width) * endTime(player.recording);
    player.seek(player.recording.frameNear(time));
  };
  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    seek(event);
  };
  element.onpointermove = (event) => element.hasPointerCapture(event.pointerId) && seek(event);
}

export class Timeline {
  #canvas = /** @type {HTMLCanvasElement} */ (byId("marks"));

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    byId("play").onclick = () => player.togglePlaying();
    byId("back").onclick = () => player.step(-1);
    byId("forward").onclick = () => player.step(1);
    byId("follow").onclick = () => (player.following ? player.step(0) : player.follow());
    byId("rate").onchange = () => (player.rate = Number(control("rate").value));
    byId("unconverged").onclick = () => this.#seekUnconverged();
    scrubWith(byId("timeline"), player);
    new ResizeObserver(() => this.drawMarks()).observe(this.#canvas);
  }

  /** Starts from a rate at which the run takes between one second and a minute to play. */
  chooseRate() {
    const duration = endTime(this.player.recording);
    const wanted = duration < 0.5 ? duration / 4 : duration > 60 ? duration / 60 : 1;
    const rate = (this.player.rate = format.roundUp(wanted));
    const rates = [0.02, 0.1, 0.25, 0.5, 1, 2, 4, 10].map((factor) => factor * rate);
    byId("rate").append(...rates.map((each) => new Option(`${format.number(each)}×`, `${each}`)));
    control("rate").value = `${rate}`;
  }

  showPosition() {
    const { recording, index, playing, following } = this.player;
    const time = format.seconds(recording.times[index], recording.run.timeStep);
    const frame = `frame ${recording.numbers[index]} of ${recording.numbers.at(-1)}`;
    byId("clock").textContent = `${time} · ${frame}`;
    Object.assign(byId("timeline"), {
      ariaValueNow: index,
      ariaValueMax: recording.last,
      ariaValueText: time,
    });
    const share = recording.times[index] / endTime(recording);
    document.body.style.setProperty("--cursor", `${100 * share}%`);
    byId("play").ariaLabel = playing || following ? "Pause" : "Play";
    byId("follow").hidden = !recording.isLive;
    byId("follow").ariaPressed = String(following);
  }

  drawMarks() {
    const { recording } = this.player;
    const { pen, width, height } = freshPen(this.#canvas);
    const scale = width / endTime(recording);
    const { time, unconverged } = recording.steps;
    pen.fillStyle = "#e4e7ec";
    pen.fillRect(0, height / 2 - 3, width, 6);
    pen.fillStyle = "#a9bfdf";
    pen.fillRect(0, height / 2 - 3, recording.times[recording.last] * scale, 6);
    pen.fillStyle = UNCONVERGED;
    const { stepsInRow, timeStep } = recording.run;
    const span = Math.max(2, Math.ceil(stepsInRow * timeStep * scale) + 1);
    unconverged.forEach((steps, row) => {
      const left = Math.max(Math.round(time[row] * scale) - span, 0);
      if (steps > 0) pen.fillRect(left, height / 2 - 6, span, 12);
    });
    const total = unconverged.reduce((sum, steps) => sum + steps, 0);
    byId("unconverged").hidden = total === 0;
    byId("unconverged").textContent = `${format.count(total)} unconverged`;
  }

  /** Goes to the next frame with such a step just before it, and round again from the start. */
  #seekUnconverged() {
    const { recording, index } = this.player;
    const { time, unconverged } = recording.steps;
    const times = time.filter((_, row) => unconverged[row] > 0);
    const slack = recording.run.timeStep / 2;
    const next = times.find((each) => each > recording.times[index] + slack) ?? times[0];
    const frame = recording.times.findIndex((each) => each > next - slack);
    this.player.seek(frame < 0 ? recording.last : frame);
  }
}
