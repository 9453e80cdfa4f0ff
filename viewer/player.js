// Which frame is shown. Frames are loaded one at a time, and those that come too late are skipped.
import { report } from "./dom.js";
import { clamp } from "./vectors.js";

/**
 * @typedef {object} Shown
 * @property {number} index
 * @property {number} time
 * @property {import("./frame_decoder.js").Frame} frame
 * @property {import("./frame_decoder.js").Contacts | null} contacts
 */

export class Player {
  /** The frame that is wanted. */
  index = 0;
  /** @type {Shown | null} */
  shown = null;
  playing = false;
  /** Whether to keep to the newest frame of a live run. */
  following = false;
  /** Simulated seconds in a real one. */
  rate = 1;
  /** Called when the wanted frame, or the way of playing, changes. */
  onMove = () => {};
  /** @type {(shown: Shown) => void} */
  onShow = () => {};
  #time = 0;
  #isLoading = false;
  #ticking = 0;

  /**
   * @param {import("./recording.js").Recording} recording
   * @param {() => boolean} wantsContacts
   */
  constructor(recording, wantsContacts) {
    this.recording = recording;
    this.wantsContacts = wantsContacts;
  }

  /**
   * Pauses there.
   * @param {number} index
   */
  seek(index) {
    this.playing = this.following = false;
    this.#go(index);
  }

  /** @param {number} frames */
  step(frames) {
    this.seek(this.index + frames);
  }

  togglePlaying() {
    if (this.playing || this.following) return this.seek(this.index);
    const atEnd = this.index === this.recording.last && !this.recording.isLive;
    this.playing = true;
    this.#go(atEnd ? 0 : this.index);
    this.#time = this.recording.times[this.index];
    cancelAnimationFrame(this.#ticking);
    this.#ticking = requestAnimationFrame((now) => this.#tick(now, now));
  }

  follow() {
    this.playing = false;
    this.following = this.recording.isLive;
    this.#go(this.recording.last);
  }

  /**
   * @param {number} now
   * @param {number} before In milliseconds.
   */
  #tick(now, before) {
    if (!this.playing) return;
    const { recording } = this;
    // A slow machine plays more slowly rather than in leaps.
    this.#time += this.rate * Math.min((now - before) / 1000, 0.1);
    const index = recording.frameNear(this.#time);
    if (index === recording.last) return this.follow();
    if (index !== this.index && !this.#isLoading) this.#go(index);
    if (this.#isLoading) {
      this.#time = Math.min(this.#time, recording.times[this.index + 1] + 0.1 * this.rate);
    }
    this.#ticking = requestAnimationFrame((next) => this.#tick(next, now));
  }

  /** @param {number} index */
  #go(index) {
    this.index = clamp(index, 0, this.recording.last);
    this.onMove();
    this.load();
  }

  /** Loads whatever the wanted frame lacks. */
  async load() {
    if (this.#isLoading) return;
    const { recording } = this;
    const needsContacts = () => recording.run.hasContacts && this.wantsContacts();
    this.#isLoading = true;
    try {
      while (this.shown?.index !== this.index || (needsContacts() && !this.shown.contacts)) {
        const { index } = this;
        const [frame, contacts] = await Promise.all([
          recording.frame(index),
          needsContacts() ? recording.contacts(index) : null,
        ]);
        this.shown = { index, time: recording.times[index], frame, contacts };
        this.onShow(this.shown);
      }
    } catch (error) {
      this.playing = false;
      this.onMove();
      report(error);
    }
    this.#isLoading = false;
  }
}
