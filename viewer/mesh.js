// A triangle mesh on the graphics card: smooth where gently curved, with a line on each crease.

/** The cosine of the angle between two faces, below which their edge is a crease. */
const SMOOTH = Math.cos((32 * Math.PI) / 180);
/** Faces around one vertex that are looked at, so that the tip of a fan costs little. */
const MOST_NEIGHBOURS = 64;

/**
 * For each triangle, the unit normal and twice the area.
 * @type {(vertices: ArrayLike<number>, corners: Uint32Array) => Float64Array}
 */
function faceNormals(vertices, corners) {
  const faces = new Float64Array((corners.length / 3) * 4);
  for (let face = 0; 3 * face < corners.length; face++) {
    const [a, b, c] = [3 * corners[3 * face], 3 * corners[3 * face + 1], 3 * corners[3 * face + 2]];
    for (let axis = 0; axis < 3; axis++) {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      faces[4 * face + axis] =
        (vertices[b + u] - vertices[a + u]) * (vertices[c + v] - vertices[a + v]) -
        (vertices[b + v] - vertices[a + v]) * (vertices[c + u] - vertices[a + u]);
    }
    const area = Math.hypot(faces[4 * face], faces[4 * face + 1], faces[4 * face + 2]);
    for (let axis = 0; axis < 3; axis++) faces[4 * face + axis] /= area || 1;
    faces[4 * face + 3] = area;
  }
  return faces;
}

/** @type {(corner: number, by: number) => number} */
const along = (corner, by) => corner - (corner % 3) + ((corner + by) % 3);

/**
 * A position, a normal and a level for each corner, and the corners that each crease joins.
 * @param {ArrayLike<number>} vertices
 * @param {ArrayLike<number> | undefined} levels
 * @param {Uint32Array} corners
 * @param {Float64Array} rest The faces at rest. They set the creases, so that folds stay smooth.
 */
function shade(vertices, levels, corners, rest) {
  const faces = faceNormals(vertices, corners);
  // The corners at one vertex make a linked list.
  const heads = new Int32Array(vertices.length / 3).fill(-1);
  const links = new Int32Array(corners.length);
  corners.forEach((vertex, corner) => {
    links[corner] = heads[vertex];
    heads[vertex] = corner;
  });
  const numbers = new Float32Array(7 * corners.length);
  /** @type {number[]} */
  const creases = [];
  corners.forEach((vertex, corner) => {
    const own = 4 * Math.floor(corner / 3);
    const next = corners[along(corner, 1)];
    let [x, y, z, weight, seen, joined] = [0, 0, 0, 0, 0, false];
    for (let other = heads[vertex]; other >= 0 && seen++ < MOST_NEIGHBOURS; other = links[other]) {
      const at = 4 * Math.floor(other / 3);
      const cosine =
        rest[own] * rest[at] + rest[own + 1] * rest[at + 1] + rest[own + 2] * rest[at + 2];
      if (cosine < SMOOTH) continue;
      joined ||= corners[along(other, 2)] === next;
      x += faces[at] * faces[at + 3];
      y += faces[at + 1] * faces[at + 3];
      z += faces[at + 2] * faces[at + 3];
      weight += faces[at + 3];
    }
    const isTip = seen > MOST_NEIGHBOURS || weight === 0;
    const normal = isTip ? faces.subarray(own, own + 3) : [x / weight, y / weight, z / weight];
    for (let axis = 0; axis < 3; axis++) {
      numbers[7 * corner + axis] = vertices[3 * vertex + axis];
      numbers[7 * corner + 3 + axis] = normal[axis];
    }
    numbers[7 * corner + 6] = levels ? levels[vertex] : -1;
    if (!joined && !isTip) creases.push(corner, along(corner, 1));
  });
  return { numbers, creases: new Uint32Array(creases) };
}

export class Mesh {
  #gl;
  #corners;
  #rest;
  #arrays;
  #buffers;
  #creaseEnds = 0;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {import("./recording.js").Shape} shape
   */
  constructor(gl, { vertices, corners }) {
    this.#gl = gl;
    this.#corners = corners;
    this.#rest = faceNormals(vertices, corners);
    this.#arrays = gl.createVertexArray();
    this.#buffers = [gl.createBuffer(), gl.createBuffer()];
  }

  /**
   * Once for a rigid shape, and for each frame of one that deforms.
   * @param {ArrayLike<number>} vertices
   * @param {ArrayLike<number>} [levels] For each vertex, an index into the ramp of colours.
   */
  setVertices(vertices, levels) {
    const gl = this.#gl;
    const { numbers, creases } = shade(vertices, levels, this.#corners, this.#rest);
    gl.bindVertexArray(this.#arrays);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffers[0]);
    gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STATIC_DRAW);
    for (const attribute of [0, 1]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, 3 + attribute, gl.FLOAT, false, 28, 12 * attribute);
    }
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.#buffers[1]);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, creases, gl.STATIC_DRAW);
    gl.bindVertexArray(null);
    this.#creaseEnds = creases.length;
    return this;
  }

  /** @param {number} copies */
  drawFaces(copies) {
    const gl = this.#gl;
    gl.bindVertexArray(this.#arrays);
    gl.drawArraysInstanced(gl.TRIANGLES, 0, this.#corners.length, copies);
    gl.bindVertexArray(null);
  }

  /** @param {number} copies */
  drawCreases(copies) {
    const gl = this.#gl;
    if (this.#creaseEnds === 0) return;
    gl.bindVertexArray(this.#arrays);
    gl.drawElementsInstanced(gl.LINES, this.#creaseEnds, gl.UNSIGNED_INT, 0, copies);
    gl.bindVertexArray(null);
  }
}
