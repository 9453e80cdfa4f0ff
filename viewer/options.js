// The controls of what the picture shows.
import { byId, control, make } from "./dom.js";
import * as format from "./format.js";
import { add, dot, scaled, subtract } from "./vectors.js";

/** @type {("contactPoints" | "forceChains" | "grid" | "shadows" | "refine")[]} */
const SWITCHES = ["contactPoints", "forceChains", "grid", "shadows", "refine"];
/** Azimuth and elevation, in degrees. */
const DIRECTIONS = { front: [-90, 0], side: [0, 0], top: [-90, 90] };

export class Options {
  /**
   * @param {import("./picture.js").Picture} picture
   * @param {() => void} changed
   */
  constructor(picture, changed) {
    this.picture = picture;
    const { settings, camera, recording, renderer } = picture;
    /** @type {(id: string, take: (input: HTMLInputElement) => void) => void} */
    const on = (id, take) => {
      byId(id).oninput = () => {
        take(control(id));
        changed();
      };
    };
    for (const name of SWITCHES) on(name, (box) => (settings[name] = box.checked));
    on("perspective", (box) => (camera.perspective = box.checked));
    on("colouring", (select) => {
      settings.colouring = select.value;
      this.show();
    });
    on("top", (input) => {
      if (Number(input.value) > 0) settings.tops[settings.colouring] = Number(input.value);
    });
    on("clipAxis", () => {
      // At first, the half nearer to the camera goes.
      control("clipFlip").checked = camera.forward[Number(control("clipAxis").value)] > 0;
      this.#placeClip();
    });
    for (const id of ["clipAt", "clipFlip"]) on(id, () => this.#placeClip());
    for (const [name, [azimuth, elevation]] of Object.entries(DIRECTIONS)) {
      byId(`from-${name}`).onclick = () => {
        camera.lookFrom(azimuth, elevation);
        picture.redraw();
      };
    }
    byId("fit").onclick = () => picture.fit();
    byId("save").onclick = () => this.#save();
    control("refine").disabled = !renderer.canRefine;
    const { hasContacts } = recording.run;
    control("contactPoints").disabled = control("forceChains").disabled = !hasContacts;
    byId("noContacts").hidden = hasContacts;
  }

  /** Makes the controls agree with the settings. */
  show() {
    const { settings } = this.picture;
    for (const name of SWITCHES) control(name).checked = settings[name];
    for (const option of byId("colouring").querySelectorAll("option")) {
      option.hidden = option.disabled = option.value !== "body" && !(option.value in settings.tops);
    }
    control("colouring").value = settings.colouring;
    byId("range").hidden = settings.colouring === "body";
    control("top").value = format.number(settings.tops[settings.colouring] ?? 1);
  }

  #placeClip() {
    const { settings, bounds } = this.picture;
    const axis = Number(control("clipAxis").value);
    byId("clipping").hidden = axis < 0;
    settings.clip = null;
    if (axis < 0) return;
    const share = Number(control("clipAt").value);
    const point = add(bounds.low, subtract(bounds.high, bounds.low), share);
    const along = [0, 1, 2].map((each) => (each === axis ? 1 : 0));
    const normal = scaled(along, control("clipFlip").checked ? -1 : 1);
    settings.clip = { normal, at: dot(normal, point) };
    byId("clipPlace").textContent = `${"xyz"[axis]} = ${format.number(point[axis])} m`;
  }

  async #save() {
    const picture = await this.picture.save();
    if (!picture) return;
    const scene = this.picture.recording.run.scene.replace(/\.[^.]*$/, "") || "picture";
    const link = make("a", { href: URL.createObjectURL(picture), download: `${scene}.png` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }
}
