// Reads the numbers that src/io/viewer/stream.hpp writes.

const MOST_STEPS = 2 ** 50;

/**
 * The nearest count of steps, to the bit as the program finds it.
 * @type {(value: number, step: number) => number}
 */
export const inSteps = (value, step) =>
  Math.max(-MOST_STEPS, Math.min(MOST_STEPS, Math.floor(value / step + 0.5)));

export class Stream {
  #bytes;
  #view;
  #at = 0;

  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    this.#bytes = new Uint8Array(buffer);
    this.#view = new DataView(buffer);
  }

  integer() {
    let byte = this.#bytes[this.#at++];
    const negative = byte & 1;
    let size = (byte & 127) >> 1;
    for (let weight = 64; byte > 127; weight *= 128) {
      byte = this.#bytes[this.#at++];
      size += (byte & 127) * weight;
    }
    return negative ? -size - 1 : size;
  }

  real() {
    this.#at += 8;
    return this.#view.getFloat64(this.#at - 8, true);
  }

  vector() {
    return [this.real(), this.real(), this.real()];
  }

  /** @param {number} count */
  differences(count) {
    const values = new Uint32Array(count);
    for (let at = 0, value = 0; at < count; at++) values[at] = value += this.integer();
    return values;
  }

  /** @param {number} count */
  rounded(count) {
    const step = this.real();
    const values = new Float64Array(count);
    for (let at = 0; at < count; at++) values[at] = this.integer() * step;
    return values;
  }
}
