// The selected body's numbers in the frame that is shown.
import { byId, make } from "./dom.js";
import * as format from "./format.js";
import { indexOfId, scaleAt } from "./frame_decoder.js";
import { bodyName, movesFreely } from "./recording.js";

/** In the order of Recording.track. */
export const VECTORS = /** @type {const} */ ([
  { field: "position", title: "Position (m)" },
  { field: "velocity", title: "Velocity (m/s)" },
  { field: "spin", title: "Angular velocity (rad/s)" },
  { field: "force", title: "Net contact force (N)" },
]);

/** @type {(title: string, ...cells: string[]) => HTMLElement} */
const row = (title, ...cells) =>
  make("div", {}, make("dt", {}, title), ...cells.map((cell) => make("dd", {}, cell)));

/**
 * With no digit finer than what the number was rounded to.
 * @type {(value: number, step: number) => string}
 */
function digitsOf(value, step) {
  if (step === 0) return "–";
  const unit = 10 ** Math.round(Math.log10(step));
  return format.number(Math.round(value / unit) * unit, 5);
}

/**
 * @param {import("./frame_decoder.js").Contacts} contacts
 * @param {number} body
 */
function contactRows({ count, first, second, normalForce, frictionForce, slips }, body) {
  let [found, slipping, normal, friction] = [0, 0, 0, 0];
  for (let at = 0; at < count; at++) {
    if (first[at] !== body && second[at] !== body) continue;
    found++;
    slipping += slips[at];
    normal += normalForce[at];
    friction += frictionForce[at];
  }
  return [
    row("Loaded contacts", `${format.count(found)}, ${format.count(slipping)} slipping`),
    row("Sum of normal forces (N)", format.number(normal)),
    row("Sum of friction forces (N)", format.number(friction)),
  ];
}

/**
 * @type {(run: import("./recording.js").Run, shown: import("./player.js").Shown, id: number | null)
 *   => void}
 */
export function inspect(run, { frame, contacts }, id) {
  byId("selection").hidden = id === null;
  byId("hint").hidden = id !== null;
  if (id === null) return;
  const body = indexOfId(frame, id);
  if (body < 0) return byId("facts").replaceChildren(row("Not in this frame"));
  const kind = run.kinds[frame.kinds[body]];
  const mass = kind.mass * scaleAt(frame, body) ** 3;
  byId("selected").textContent = bodyName(run, frame, body);
  const vectors = VECTORS.map(({ field, title }) => {
    const cells = frame[field].map(({ values, steps }) =>
      digitsOf(values[body], steps[frame.grades[body]]),
    );
    return Object.assign(row(title, ...cells), { className: "vector" });
  });
  byId("facts").replaceChildren(
    movesFreely(kind) ? row("Mass (kg)", format.number(mass, 5)) : row("Type", kind.type),
    ...vectors,
    ...(contacts ? contactRows(contacts, body) : []),
  );
}
