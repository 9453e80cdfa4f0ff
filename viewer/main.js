// Joins the parts of the page, and keeps up with a run that is still going.
import { BodyList } from "./body_list.js";
import { byId, make, report } from "./dom.js";
import { watchKeys, watchPointer } from "./input.js";
import { inspect } from "./inspector.js";
import { Options } from "./options.js";
import { Picture } from "./picture.js";
import { Player } from "./player.js";
import { Plots } from "./plots.js";
import { Recording } from "./recording.js";
import { Settings } from "./settings.js";
import { isPacked } from "./source.js";
import { Timeline } from "./timeline.js";

const MILLISECONDS_BETWEEN_LOOKS = { live: 300, ended: 1500 };

class Page {
  settings = new Settings();
  /** Once the reader has chosen for themselves, a live run no longer changes the staging. */
  #isTouched = false;
  #framesAtStaging = 0;

  /** @param {Recording} recording */
  constructor(recording) {
    const { settings } = this;
    const changed = () => this.#refresh();
    /** @param {number | null} id */
    const select = (id) => {
      settings.selected = id;
      this.plots.select(id);
      changed();
    };
    this.recording = recording;
    this.picture = new Picture(recording, settings);
    this.player = new Player(recording, () => settings.showsContacts || settings.selected !== null);
    this.timeline = new Timeline(this.player);
    this.plots = new Plots(this.player);
    this.options = new Options(this.picture, changed);
    this.list = new BodyList(recording.run.kinds, settings, { changed, select });
    settings.refine = this.picture.renderer.canRefine && !this.picture.renderer.isSoftware;
    this.player.onMove = () => {
      this.timeline.showPosition();
      this.plots.showCursor();
    };
    this.player.onShow = (shown) => {
      report("");
      this.list.showCounts(shown.frame);
      this.picture.show(shown);
      inspect(recording.run, shown, settings.selected);
    };
    watchPointer(this.picture, select);
    watchKeys(this.picture, this.player, select);
    byId("deselect").onclick = () => select(null);
    for (const type of ["pointerdown", "wheel", "keydown"]) {
      addEventListener(type, () => (this.#isTouched = true), { passive: true });
    }
  }

  async start() {
    const { run, isLive } = this.recording;
    document.title = `${run.scene} · stiction`;
    byId("title").textContent = run.scene;
    const notes = [run.note, ...run.warnings].filter(Boolean);
    byId("notes").append(...notes.map((note) => make("p", {}, note)));
    await this.#stage();
    if (isLive) this.player.follow();
    else this.player.seek(0);
    await this.#showNews();
    this.timeline.chooseRate();
    if (!isPacked) await this.#keepLooking();
  }

  async #keepLooking() {
    for (let hasFailed = false; ; ) {
      const pause = MILLISECONDS_BETWEEN_LOOKS[this.recording.isLive ? "live" : "ended"];
      await new Promise((resolve) => setTimeout(resolve, pause));
      if (document.hidden) continue;
      try {
        await this.#lookForNews();
        // A forwarded port can drop and come back.
        if (hasFailed) report("");
        hasFailed = false;
      } catch (error) {
        report(error);
        hasFailed = true;
      }
    }
  }

  #refresh() {
    const { shown } = this.player;
    if (shown) inspect(this.recording.run, shown, this.settings.selected);
    this.picture.rebuild();
    this.player.load();
  }

  async #stage() {
    const isFirst = this.#framesAtStaging === 0;
    this.#framesAtStaging = this.recording.times.length;
    const staging = await this.recording.staging();
    const { seeThrough, colouring, tops } = staging;
    if (this.#isTouched && !isFirst) return;
    const looks = seeThrough.map((glass) => (glass ? "see-through" : "solid"));
    Object.assign(this.settings, { looks, colouring, tops });
    this.picture.stage(staging);
    this.list.fill();
    this.options.show();
  }

  async #lookForNews() {
    const { recording } = this;
    const { state, last, isLive } = recording;
    if (!(await recording.update())) return location.reload();
    if (!isLive && recording.state === state && recording.last === last) return;
    if (this.player.following) this.player.follow();
    const hasDoubled = recording.times.length >= 2 * this.#framesAtStaging;
    if (!this.#isTouched && (hasDoubled || !recording.isLive)) await this.#stage();
    await this.#showNews();
  }

  async #showNews() {
    const { state, run } = this.recording;
    await this.recording.updateSteps();
    this.plots.draw();
    this.timeline.drawMarks();
    this.timeline.showPosition();
    const standing = isPacked && state === "running" ? "exported while running" : state;
    byId("state").textContent = `method ${run.method} · ${standing}`;
  }
}

Recording.open()
  .then((recording) => new Page(recording).start())
  .catch(report);
