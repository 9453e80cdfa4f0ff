// What is written over the picture: the time, the keys to its colours, a scale and the axes.
import { SLIPS, STICKS } from "./contact_marks.js";
import * as format from "./format.js";
import { QUANTITIES } from "./settings.js";
import { axesAcross } from "./vectors.js";

const INK = "#2b313a";
const MARGIN = 16;
const KEY_WIDTH = 168;

class Legend {
  /**
   * All that was written, for those who cannot see it.
   * @type {string[]}
   */
  words = [];
  #y = MARGIN + 6;

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} width
   * @param {number} height
   */
  constructor(pen, width, height) {
    this.pen = pen;
    this.width = width;
    this.height = height;
    this.left = width - MARGIN - KEY_WIDTH;
    pen.font = "12px system-ui, sans-serif";
    pen.textBaseline = "middle";
    pen.lineJoin = "round";
  }

  /**
   * With a pale rim, so that it reads on any body.
   * @type {(words: string, x: number, y: number, align?: CanvasTextAlign) => void}
   */
  text(words, x, y, align = "left") {
    const { pen } = this;
    Object.assign(pen, { textAlign: align, lineWidth: 3, strokeStyle: "#fffc", fillStyle: INK });
    pen.strokeText(words, x, y);
    pen.fillText(words, x, y);
    this.words.push(words);
  }

  /**
   * @param {string} title
   * @param {number[][]} colours
   * @param {number} top
   */
  ramp(title, colours, top) {
    const { pen, left } = this;
    this.text(title, left, this.#y);
    const fill = pen.createLinearGradient(left, 0, left + KEY_WIDTH, 0);
    const last = colours.length - 1;
    colours.map(format.css).forEach((stop, at) => fill.addColorStop(at / last, stop));
    pen.fillStyle = fill;
    pen.fillRect(left, this.#y + 11, KEY_WIDTH, 10);
    this.text("0", left, this.#y + 32);
    this.text(format.number(top / 2), left + KEY_WIDTH / 2, this.#y + 32, "center");
    this.text(`≥ ${format.number(top)}`, left + KEY_WIDTH, this.#y + 32, "right");
    this.#y += 58;
  }

  /** @param {{name: string, colour: number[]}[]} entries */
  swatches(entries) {
    const { pen } = this;
    const names = entries.map(({ name }) => (name.length > 28 ? `${name.slice(0, 27)}…` : name));
    const widest = Math.max(...names.map((name) => pen.measureText(name).width));
    const left = this.width - MARGIN - widest;
    entries.forEach(({ colour }, at) => {
      pen.fillStyle = format.css(colour);
      pen.beginPath();
      pen.arc(left - 11, this.#y, 5, 0, 2 * Math.PI);
      pen.fill();
      this.text(names[at], left, this.#y);
      this.#y += 18;
    });
    this.#y += 8;
  }

  /**
   * True at the camera's target, and everywhere with no perspective.
   * @param {import("./renderer.js").Shot} shot
   */
  scale({ camera, gridStep, settings }) {
    const { pen } = this;
    const metres = format.roundUp((120 * camera.span) / this.height);
    const span = (metres * this.height) / (2 * camera.span);
    const [right, y] = [this.width - MARGIN, this.height - MARGIN - 18];
    Object.assign(pen, { lineWidth: 1.5, strokeStyle: INK });
    pen.stroke(new Path2D(`M${right} ${y - 5}v5h${-span}v-5`));
    this.text(format.distance(metres), right - span / 2, y - 12, "center");
    if (settings.grid) this.text(`grid ${format.distance(gridStep)}`, right, y + 14, "right");
  }

  /** @param {import("./camera.js").Camera} camera */
  axes(camera) {
    const { pen } = this;
    const [right, up] = axesAcross(camera.forward);
    const [x, y] = [MARGIN + 28, this.height - MARGIN - 24];
    [..."xyz"].forEach((name, axis) => {
      if (Math.hypot(right[axis], up[axis]) < 0.2) return;
      Object.assign(pen, { lineWidth: 1.5, strokeStyle: AXIS_COLOURS[axis] });
      pen.stroke(new Path2D(`M${x} ${y}l${24 * right[axis]} ${-24 * up[axis]}`));
      this.text(name, x + 33 * right[axis], y - 33 * up[axis], "center");
    });
  }
}

export const AXIS_COLOURS = ["#d1493f", "#2e9a66", "#3572c6"];

/**
 * Returns the words that it wrote.
 * @param {{pen: CanvasRenderingContext2D, width: number, height: number}} sheet
 * @param {import("./renderer.js").Shot} shot
 * @param {import("./contact_marks.js").ContactMarks} marks
 * @param {number} time
 */
export function drawLegend({ pen, width, height }, shot, marks, time) {
  const { settings } = shot;
  const { run } = marks;
  const legend = new Legend(pen, width, height);
  legend.text(`t = ${format.seconds(time, run.timeStep)}`, MARGIN, MARGIN + 6);
  const quantity = QUANTITIES[settings.colouring];
  if (quantity) legend.ramp(quantity.title, run.ramp, settings.tops[settings.colouring]);
  else if (!settings.showsContacts) legend.swatches(run.swatches);
  if (settings.forceChains) {
    const from = marks.least > 0 ? `, above ${format.number(marks.least, 2)}` : "";
    legend.ramp(`Normal force (N)${from}`, run.ramp, marks.top);
  }
  if (settings.contactPoints) {
    legend.swatches([
      { name: `sticking: ${format.count(marks.points - marks.slipping)}`, colour: STICKS },
      { name: `slipping: ${format.count(marks.slipping)}`, colour: SLIPS },
    ]);
  }
  legend.scale(shot);
  legend.axes(shot.camera);
  return legend.words;
}
