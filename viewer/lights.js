// Shadow maps for the sun and for one direction of the sky. Each sample moves both, so that the
// mean of many has soft shadows and dark hollows.
import { parallelView } from "./camera.js";
import { Target, drawTo } from "./gl.js";
import { direction, length, scaled, subtract } from "./vectors.js";

/**
 * From 0 to 1, evenly spread whatever their number (Halton's sequence).
 * @type {(index: number, base: number) => number}
 */
export function spread(index, base) {
  let value = 0;
  for (let rest = index, weight = 1 / base; rest > 0; weight /= base) {
    value += (rest % base) * weight;
    rest = Math.floor(rest / base);
  }
  return value;
}

export class Lights {
  #gl;
  #sun;
  #sky;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} texels Along a side of the sun's map.
   */
  constructor(gl, texels) {
    this.#gl = gl;
    this.#sun = new Target(gl, texels, texels);
    this.#sky = new Target(gl, 1024, 1024);
  }

  /**
   * Draws the maps, and returns the uniforms of LIGHTING. Sample 0 is the sun's middle, and no sky.
   * @param {import("./renderer.js").Shot} shot
   * @param {number} sample
   * @param {(view: import("./camera.js").View) => void} drawCasters
   * @returns {import("./gl.js").Uniforms}
   */
  cast({ camera, origin, radius, aspect, settings }, sample, drawCasters) {
    // The maps cover the scene, or what is in view if that is less or lies elsewhere.
    const target = subtract(camera.target, origin);
    const seen = 1.3 * camera.span * Math.hypot(1, aspect);
    const whole = 1.15 * radius;
    const isWhole = seen > whole && length(target) < radius;
    const [centre, size] = isWhole ? [[0, 0, 0], whole] : [target, seen];
    /** @type {(map: Target, toward: number[], on: boolean) => [number[], number]} */
    const draw = (map, toward, on) => {
      const view = parallelView(centre, scaled(toward, -1), [size, size, 3 * (size + radius)]);
      if (!on) return [view.toClip, 0];
      drawTo(this.#gl, map);
      this.#gl.clear(this.#gl.DEPTH_BUFFER_BIT);
      drawCasters(view);
      return [view.toClip, (2 * size) / map.width];
    };
    const [turn, reach] = [2 * Math.PI * spread(sample, 5), 0.07 * Math.sqrt(spread(sample, 7))];
    const sun = direction(
      camera.azimuth - 0.84 + 1.6 * reach * Math.cos(turn),
      0.9 + reach * Math.sin(turn),
    );
    const sky = direction(2.399963 * sample, Math.asin(Math.sqrt(0.04 + 0.96 * spread(sample, 2))));
    const [toSun, sunTexel] = draw(this.#sun, sun, settings.shadows);
    const [toSky, skyTexel] = draw(this.#sky, sky, settings.shadows && sample > 0);
    const [sunDepths, skyDepths] = [this.#sun.depths, this.#sky.depths];
    return { sun, sky, toSun, toSky, sunTexel, skyTexel, sunDepths, skyDepths };
  }
}
