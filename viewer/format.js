// Numbers as people read them.

/**
 * With no more digits than it needs.
 * @type {(value: number, digits?: number) => string}
 */
export function number(value, digits = 4) {
  if (!Number.isFinite(value)) return "–";
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  const isPlain = size === 0 || (size >= 1e-3 && size < 1e6);
  return isPlain ? String(rounded) : rounded.toExponential().replace("e+", "e");
}

/** @param {number} value */
export const count = (value) => value.toLocaleString("en");

/**
 * The smallest of 1, 2 and 5 times a power of ten that is at least `size`.
 * @param {number} size
 */
export function roundUp(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * ([1, 2, 5].find((factor) => factor * power >= size * (1 - 1e-9)) ?? 10);
}

/** @param {number} metres */
export function distance(metres) {
  if (metres >= 1000) return `${number(metres / 1000)} km`;
  if (metres >= 0.1) return `${number(metres)} m`;
  return metres >= 1e-4 ? `${number(metres * 1e3)} mm` : `${number(metres * 1e6)} µm`;
}

/**
 * With the decimals that tell one step from the next.
 * @type {(time: number, step: number) => string}
 */
export const seconds = (time, step) =>
  `${time.toFixed(Math.max(0, Math.min(12, Math.ceil(-Math.log10(step) - 1e-9))))} s`;

/**
 * From parts between 0 and 1.
 * @param {number[]} colour
 */
export const css = (colour) => `rgb(${colour.map((part) => Math.round(255 * part)).join(" ")})`;
