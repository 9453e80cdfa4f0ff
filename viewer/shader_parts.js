// GLSL that several shaders share. Positions are measured from the middle of the scene.
import { TABLE_WIDTH } from "./gl.js";

export const COMMON = `
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DShadow;

uniform mat4 toClip;
uniform vec3 eye, forward, right, up;
uniform bool perspective;
uniform vec2 pixels;
uniform vec4 clipPlane;

vec3 sightLine(vec3 point) { return perspective ? normalize(point - eye) : forward; }

// Above zero where the clipping plane takes the point away.
float beyondClip(vec3 point) { return dot(clipPlane.xyz, point) - clipPlane.w; }

vec3 turned(vec4 turn, vec3 v) {
  return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}
`;

export const VERTEX = `
uniform sampler2D table;
uniform int first;
uniform vec2 jitter;
const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

vec4 field(int record, int part) {
  int at = 3 * (first + record) + part;
  return texelFetch(table, ivec2(at % ${TABLE_WIDTH}, at / ${TABLE_WIDTH}), 0);
}

vec4 projected(vec3 point) {
  vec4 clip = toClip * vec4(point, 1.0);
  clip.xy += 2.0 * jitter / pixels * clip.w;
  return clip;
}

// From -1 to 1, for the six vertices of a square.
vec2 squareCorner() {
  int bit = 1 << (gl_VertexID % 6);
  return vec2((bit & 22) != 0, (bit & 52) != 0) * 2.0 - 1.0;
}
`;

export const LIGHTING = `
uniform sampler2DShadow sunDepths, skyDepths;
uniform mat4 toSun, toSky;
uniform vec3 sun, sky;  // Toward each.
uniform float sunTexel, skyTexel;  // In metres. Zero turns that shadow off.

float reaches(sampler2DShadow depths, mat4 toLight, vec3 point) {
  vec3 at = (toLight * vec4(point, 1.0)).xyz;
  float edge = smoothstep(0.9, 1.0, max(abs(at.x), abs(at.y)));
  at = min(0.5 * at + 0.5, 1.0);
  vec3 texel = vec3(0.5 / vec2(textureSize(depths, 0)), 0.0);
  float lit = textureLod(depths, at + texel, 0.0) + textureLod(depths, at - texel, 0.0);
  return mix(0.5 * lit, 1.0, edge);
}

float sunlight(vec3 point, vec3 normal) {
  if (sunTexel == 0.0) return 1.0;
  return reaches(sunDepths, toSun, point + (2.0 * normal + sun) * sunTexel);
}

// One direction of the sky. The mean of many pictures darkens the hollows.
float skylight(vec3 point, vec3 normal) {
  if (skyTexel == 0.0) return 1.0;
  float open = reaches(skyDepths, toSky, point + (2.0 * normal + sky) * skyTexel);
  return mix(1.0, open, 0.85 * smoothstep(-0.1, 0.2, dot(normal, sky)));
}

// Colours are squared on the way in and rooted on the way out, so that light adds.
vec3 shaded(vec3 colour, vec3 point, vec3 normal, float gloss) {
  vec3 sight = sightLine(point);
  float direct = max(dot(normal, sun), 0.0) * sunlight(point, normal);
  float ambient = (0.36 + 0.13 * normal.z) * skylight(point, normal);
  float fill = 0.17 * max(-dot(normal, sight), 0.0);
  float shine = gloss * pow(max(dot(normal, normalize(sun - sight)), 0.0), 48.0) * direct;
  vec3 light = vec3(0.60, 0.57, 0.52) * direct + vec3(0.96, 1.0, 1.07) * ambient + fill;
  return sqrt(colour * colour * light + shine);
}
`;

/** What a body's fragment ends as, in each pass. */
export const FINISH = `
uniform float opacity;
out vec4 result;

void finish(vec4 paint, vec3 point, vec3 normal, float gloss) {
#if defined(PICK)
  int code = int(paint.w) + 1;
  result = vec4(ivec4(code, code >> 8, code >> 16, code >> 24) & 255) / 255.0;
#elif defined(COLOUR)
  float grazing = 1.0 - abs(dot(normal, sightLine(point)));
  float alpha = opacity < 1.0 ? opacity * (1.0 + 1.5 * grazing * grazing * grazing) : 1.0;
  result = vec4(shaded(paint.rgb, point, normal, gloss), alpha);
#endif
}
`;
