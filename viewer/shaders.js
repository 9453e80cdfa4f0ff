// The shaders. A body's record in the table is its centre and scale, its turn, and its colour and
// index. Those for bodies are built once for each pass: COLOUR, SHADOW and PICK.
import { COMMON, FINISH, LIGHTING, VERTEX } from "./shader_parts.js";

/**
 * @type {(shared: string[], vertex: string, fragment: string) => (pass?: string) => {vertex:
 *   string, fragment: string}}
 */
const shader =
  (shared, vertex, fragment) =>
  (pass = "COLOUR") => {
    const start = `#version 300 es\n#define ${pass}\n${COMMON}`;
    /** @param {string} way */
    const passed = (way) => shared.map((line) => `${line.replace("|", way)};\n`).join("");
    return {
      vertex: start + VERTEX + passed("out") + vertex,
      fragment: start + LIGHTING + FINISH + passed("in") + fragment,
    };
  };

export const mesh = shader(
  ["| vec3 point", "| vec3 facing", "| float level", "flat | vec4 bodyPaint"],
  `
layout(location = 0) in vec3 corner;
layout(location = 1) in vec4 cornerNormal;  // And the level on the ramp, or -1.
void main() {
  vec4 place = field(gl_InstanceID, 0), turn = field(gl_InstanceID, 1);
  bodyPaint = field(gl_InstanceID, 2);
  level = cornerNormal.w;
  point = place.xyz + place.w * turned(turn, corner);
  facing = turned(turn, cornerNormal.xyz);
  gl_Position = projected(point);
}`,
  `
uniform bool asCut;  // The inside of a clipped solid stands in for its cut face.
uniform vec4 edgeTone;
uniform sampler2D ramp;
void main() {
  if (beyondClip(point) > 0.0) discard;
  vec4 paint = bodyPaint;
  // Values are known on the surface alone, so a cut face has none.
  if (level > -0.5) paint.rgb = asCut ? vec3(0.75) : texelFetch(ramp, ivec2(level + 0.5, 0), 0).rgb;
  if (edgeTone.a > 0.0) {
    result = vec4(paint.rgb, 1.0) * edgeTone;
  } else if (asCut) {
    vec3 sight = sightLine(point);
    float slope = min(dot(sight, clipPlane.xyz), -1e-4);
    finish(paint, point - sight * (beyondClip(point) / slope), clipPlane.xyz, 0.0);
  } else {
    finish(paint, point, normalize(gl_FrontFacing ? facing : -facing), 0.08);
  }
}`,
);

// An impostor: one triangle for each sphere, all in one draw. Instancing is far slower in software.
export const sphere = shader(
  ["| vec3 offset", "flat | vec4 ball", "flat | vec4 turn", "flat | vec4 paint"],
  `
uniform float radius;
const vec2 CORNERS[3] = vec2[3](vec2(-1.7321, -1.0), vec2(1.7321, -1.0), vec2(0.0, 2.0));
void main() {
  int body = gl_VertexID / 3;
  ball = field(body, 0) * vec4(1.0, 1.0, 1.0, radius);
  turn = field(body, 1);
  paint = field(body, 2);
  vec3 sight = sightLine(ball.xyz), across = normalize(cross(sight, up));
  float sine = perspective ? min(ball.w / distance(ball.xyz, eye), 0.99) : 0.0;
  vec2 corner = CORNERS[gl_VertexID % 3] * ball.w * inversesqrt(1.0 - sine * sine);
  offset = corner.x * across + corner.y * cross(across, sight);
  gl_Position = beyondClip(ball.xyz) > ball.w ? NOWHERE : projected(ball.xyz + offset);
}`,
  `
void main() {
  vec3 sight = sightLine(ball.xyz + offset);
  vec3 nearest = offset - sight * dot(offset, sight);
  float miss = length(nearest) / ball.w;
  if (miss > 1.0) discard;
  float halfChord = ball.w * sqrt(1.0 - miss * miss);
  vec3 arm = nearest - sight * halfChord, normal = arm / ball.w;
  float beyond = beyondClip(ball.xyz + arm);
  if (beyond > 0.0) {
    float slope = -dot(sight, clipPlane.xyz);
    if (beyond > 2.0 * halfChord * slope) discard;
    arm += sight * (beyond / slope);
    normal = clipPlane.xyz;
  }
  vec4 clip = toClip * vec4(ball.xyz + arm, 1.0);
  gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;
  // Darker eighths show how it rolls. A crowd comes with no turns.
  vec3 own = turned(vec4(-turn.xyz, turn.w), arm);
  float tone = turn != vec4(0.0) && own.x * own.y * own.z < 0.0 ? 0.88 : 1.0;
  finish(vec4(paint.rgb * tone, paint.w), ball.xyz + arm, normal, 0.22);
}`,
);

// A patch of a plane, with a grid.
export const plane = shader(
  ["| vec2 along"],
  `
uniform vec3 middle, axisU, axisV;
uniform vec2 halfSizes;
void main() {
  along = squareCorner() * halfSizes;
  gl_Position = projected(middle + along.x * axisU + along.y * axisV);
}`,
  `
uniform vec3 middle, axisU, axisV;
uniform vec2 halfSizes, gridShift;
uniform vec4 paint;
uniform float gridStep, fadeFrom;

float onLine(vec2 at) {
  vec2 width = fwidth(at) * max(1.0, pixels.y / 900.0);
  vec2 near = 1.0 - min(abs(fract(at + 0.5) - 0.5) / width, 1.0);
  // Lines that crowd together fade, and do not shimmer.
  near *= 1.0 - smoothstep(0.05, 0.3, width);
  return max(near.x, near.y);
}

void main() {
  vec3 point = middle + along.x * axisU + along.y * axisV, normal = cross(axisU, axisV);
#if defined(COLOUR)
  vec2 cell = (along + gridShift) / abs(gridStep);
  float line = gridStep > 0.0 ? max(0.09 * onLine(cell), 0.2 * onLine(cell / 5.0)) : 0.0;
  float light = 0.36 + 0.3 * sunlight(point, normal) + 0.34 * skylight(point, normal);
  float fade = 1.0 - smoothstep(fadeFrom, fadeFrom + 0.7, length(along / halfSizes));
  result = vec4(paint.rgb * (1.0 - line) * sqrt(light), opacity * fade);
#else
  finish(paint, point, normal, 0.0);
#endif
}`,
);

// A line with round ends, or a dot. Its record is one end and the half width, the other end, and
// the colour. The width is a share of the picture's height.
export const stroke = shader(
  ["| vec3 fromEnds", "| float beyond", "flat | vec4 paint"],
  `
void main() {
  int record = gl_VertexID / 6;
  vec4 start = field(record, 0), end = field(record, 1);
  paint = field(record, 2);
  vec4 a = projected(start.xyz), b = projected(end.xyz);
  float radius = start.w * pixels.y;
  vec2 run = 0.5 * pixels * (b.xy / b.w - a.xy / a.w), corner = squareCorner();
  vec2 along = length(run) > 1e-3 ? normalize(run) : vec2(1.0, 0.0);
  float span = length(run) / radius;
  fromEnds = vec3(corner.x < 0.0 ? vec2(1.0, -1.0 - span) : vec2(-1.0 - span, 1.0), corner.y);
  beyond = beyondClip(corner.x < 0.0 ? start.xyz : end.xyz);
  vec2 shift = radius * (corner.x * along + corner.y * vec2(-along.y, along.x));
  gl_Position = corner.x < 0.0 ? a : b;
  gl_Position = vec4(gl_Position.xyz / gl_Position.w + vec3(2.0 * shift / pixels, 0.0), 1.0);
  if (min(a.w, b.w) <= 0.0) gl_Position = NOWHERE;
}`,
  `
void main() {
  float outward = length(vec2(max(max(fromEnds.x, fromEnds.y), 0.0), fromEnds.z));
  if (outward > 1.0 || beyond > 0.0) discard;
  result = vec4(paint.rgb * (1.0 - 0.3 * outward * outward * outward), 1.0);
}`,
);

const WHOLE_PICTURE = "void main() { gl_Position = vec4(squareCorner(), 0.0, 1.0); }";

export const wash = shader(
  [],
  WHOLE_PICTURE,
  "uniform vec4 paint; void main() { result = paint; }",
);

export const copy = shader(
  [],
  WHOLE_PICTURE,
  `
uniform sampler2D picture;
uniform float power;
void main() {
  result = vec4(pow(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb, vec3(power)), 1.0);
}`,
);
