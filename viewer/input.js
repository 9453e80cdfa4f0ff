// The pointer on the picture, and the keyboard.
import { byId } from "./dom.js";

/** A pointer that moves fewer pixels than this has clicked, not dragged. */
const CLICK = 4;
const RADIANS_PER_PIXEL = 0.007;

/**
 * @type {(picture: import("./picture.js").Picture, select: (id: number | null) => void) => void}
 */
export function watchPointer(picture, select) {
  const { canvas, camera } = picture;
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  let travelled = 0;
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    travelled = pointers.size > 0 ? Infinity : 0;
    pointers.set(event.pointerId, event);
  };
  canvas.onpointermove = (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    pointers.set(event.pointerId, event);
    const [x, y] = [event.clientX - before.clientX, event.clientY - before.clientY];
    travelled += Math.hypot(x, y);
    if (travelled < CLICK) return;
    const other = [...pointers.values()].find((each) => each !== event);
    const share = (other ? 1 : 2) / canvas.clientHeight;
    if (other) {
      /** @param {PointerEvent} from */
      const gap = (from) => Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY);
      camera.zoom((gap(event) + 1) / (gap(before) + 1));
    }
    if (other || event.buttons > 1 || event.shiftKey) camera.pan(-x * share, y * share);
    else camera.orbit(-x * RADIANS_PER_PIXEL, y * RADIANS_PER_PIXEL);
    picture.redraw();
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    const isClick = event.type === "pointerup" && event.button === 0 && travelled < CLICK;
    if (pointers.delete(event.pointerId) && isClick) {
      select(picture.pick(event.offsetX, event.offsetY));
    }
  };
  canvas.ondblclick = () => picture.fit();
  canvas.onwheel = (event) => {
    event.preventDefault();
    const { clientWidth: width, clientHeight: height } = canvas;
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    const [across, upward] = [2 * event.offsetX - width, height - 2 * event.offsetY];
    camera.zoom(Math.exp(-0.0015 * pixels), across / height, upward / height);
    picture.redraw();
  };
}

/**
 * Whether the control with the focus has its own use for the key.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ target, key }) {
  if (target instanceof HTMLSelectElement) return true;
  if (target instanceof HTMLInputElement && target.type !== "checkbox") return key !== "Escape";
  return key === " " && target instanceof Element && target.matches("button, input, summary");
}

/**
 * @type {(picture: import("./picture.js").Picture, player: import("./player.js").Player, select:
 *   (id: null) => void) => void}
 */
export function watchKeys(picture, player, select) {
  const { camera } = picture;
  /** @type {(across: number, upward: number) => (shift: boolean) => void} */
  const move = (across, upward) => (shift) =>
    shift ? camera.pan(across / 10, upward / 10) : camera.orbit(across / 10, upward / 10);
  /** @type {Record<string, (shift: boolean) => void>} */
  const actions = {
    " ": () => player.togglePlaying(),
    arrowleft: (shift) => player.step(shift ? -10 : -1),
    arrowright: (shift) => player.step(shift ? 10 : 1),
    home: () => player.seek(0),
    end: () => player.follow(),
    a: move(-1, 0),
    d: move(1, 0),
    w: move(0, 1),
    s: move(0, -1),
    "+": () => camera.zoom(1.25),
    "=": () => camera.zoom(1.25),
    "-": () => camera.zoom(0.8),
    f: () => picture.fit(),
    0: () => picture.resetCamera(),
    1: () => byId("from-front").click(),
    2: () => byId("from-side").click(),
    3: () => byId("from-top").click(),
    escape: () => select(null),
  };
  document.onkeydown = (event) => {
    const action = actions[event.key.toLowerCase()];
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!action || isShortcut || belongsToControl(event)) return;
    event.preventDefault();
    action(event.shiftKey);
    picture.redraw();
  };
  // After a click, Space is to play, and not to press the same control again.
  document.onclick = ({ target, detail }) => {
    const pressed = target instanceof Element && target.closest("button, summary, [type=checkbox]");
    if (detail > 0 && pressed instanceof HTMLElement) pressed.blur();
  };
}
