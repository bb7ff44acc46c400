// The GLSL programs. Lengths on the screen are in pixels of the image that is drawn into.

/** The width of the textures that hold an entry for each point. */
export const ROW = 2048;

const PREAMBLE = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
uniform mat4 matrix;
uniform vec2 pixels;
uniform float width, isFlat, isLight, depthReach;
uniform sampler2D palette;
const vec3 LAMP = normalize(vec3(-0.25, 0.45, 0.86));

vec3 paint(float tone) { return texelFetch(palette, ivec2(tone + 0.5, 0), 0).rgb; }

// Lights a round thing. In a plane only the rims are darkened, which keeps colours true.
vec3 lit(vec3 color, vec3 normal) {
  if (isFlat > 0.0) return isLight > 0.0 ? color : color * (0.55 + 0.55 * normal.z);
  float shine = pow(max(dot(normal, normalize(LAMP + vec3(0, 0, 1))), 0.0), 32.0);
  return color * (0.24 + 0.5 * normal.z + 0.42 * max(dot(normal, LAMP), 0.0)) + 0.2 * shine;
}

// Turns a value of the depth buffer into half diagonals of the box behind the camera's target.
float behind(float depth) { return (2.0 * depth - 1.0) * depthReach; }
`;

/** Lines are ribbons that face the eye and are lit as tubes. Vertices 2i and 2i + 1 lie on either side of point i. */
export const RIBBONS = {
  vertex: `${PREAMBLE}
uniform sampler2D points, tones; // a point's w says whether it is joined to the next
out vec3 color;
out vec2 side;
out float across;

ivec2 texel(int i) { return ivec2(i % ${ROW}, i / ${ROW}); }

vec2 towards(vec4 from, vec4 point) {
  vec4 to = matrix * vec4(point.xyz, 1);
  vec2 offset = (to.xy / to.w - from.xy / from.w) * pixels;
  return offset / (length(offset) + 1e-6);
}

void main() {
  int i = gl_VertexID / 2;
  vec4 point = texelFetch(points, texel(i), 0), before = texelFetch(points, texel(max(i - 1, 0)), 0);
  gl_Position = matrix * vec4(point.xyz, 1);
  vec2 along = vec2(1e-6, 0);
  if (point.w > 0.0) along += towards(gl_Position, texelFetch(points, texel(i + 1), 0));
  if (before.w > 0.0) along -= towards(gl_Position, before);
  side = normalize(vec2(-along.y, along.x));
  across = float(gl_VertexID % 2) * 2.0 - 1.0;
  gl_Position.xy += side * across * width / pixels;
  color = paint(255.0 * texelFetch(tones, texel(i), 0).r);
}`,
  fragment: `${PREAMBLE}
in vec3 color;
in vec2 side;
in float across;
out vec4 result;

void main() { result = vec4(lit(color, vec3(side * across, sqrt(abs(1.0 - across * across)))), 1); }`,
};

/** Lone points are balls. */
export const BALLS = {
  vertex: `${PREAMBLE}
layout(location = 0) in vec4 ball; // w is the tone
out vec3 color;

void main() {
  gl_Position = matrix * vec4(ball.xyz, 1);
  gl_PointSize = width / gl_Position.w;
  color = paint(ball.w);
}`,
  fragment: `${PREAMBLE}
in vec3 color;
out vec4 result;

void main() {
  vec2 from = (2.0 * gl_PointCoord - 1.0) * vec2(1, -1);
  if (dot(from, from) > 1.0) discard;
  result = vec4(lit(color, vec3(from, sqrt(1.0 - dot(from, from)))), 1);
}`,
};

/** A sphere has this many rows of quadrilaterals, and twice as many in each. */
export const CORE_ROWS = 72;

/** The inner sphere of a shell is opaque. Its vertices follow from their numbers. */
export const CORE = {
  vertex: `${PREAMBLE}
uniform vec3 center, right, up, toEye;
uniform float radius;
out vec3 normal;
const ivec2 CORNERS[6] = ivec2[](ivec2(0, 0), ivec2(1, 0), ivec2(1, 1), ivec2(0, 0), ivec2(1, 1), ivec2(0, 1));

void main() {
  int quad = gl_VertexID / 6;
  ivec2 node = ivec2(quad % ${CORE_ROWS}, quad / ${CORE_ROWS}) + CORNERS[gl_VertexID % 6];
  vec2 angles = vec2(node) * radians(180.0) / float(${CORE_ROWS});
  vec3 outward = vec3(sin(angles.x) * vec2(cos(angles.y), sin(angles.y)), cos(angles.x));
  gl_Position = matrix * vec4(center + radius * outward, 1);
  normal = outward * mat3(right, up, toEye);
}`,
  fragment: `${PREAMBLE}
in vec3 normal;
out vec4 result;

void main() { result = vec4(vec3(0.49, 0.5, 0.53) * (0.45 + 0.75 * max(dot(normalize(normal), LAMP), 0.0)), 1); }`,
};

/** Particles stand out from the finished picture, less so where lines hide them. */
export const SPARKS = {
  vertex: `${PREAMBLE}
layout(location = 0) in vec4 spark; // w is the tone, plus a strength below 1
uniform sampler2D lineDepths;
out vec4 color;

void main() {
  gl_Position = matrix * vec4(spark.xyz, 1);
  vec3 screen = 0.5 + 0.5 * gl_Position.xyz / gl_Position.w;
  float strength = fract(spark.w), cover = behind(screen.z) - behind(texture(lineDepths, screen.xy).r);
  gl_PointSize = width * (0.45 + 0.55 * strength) / gl_Position.w;
  color = vec4(mix(paint(floor(spark.w)), vec3(1.0 - isLight), 0.06 + 0.36 * pow(strength, 4.0)), 1);
  color *= strength * mix(1.0, 0.3, smoothstep(0.0, 0.5, cover));
}`,
  fragment: `${PREAMBLE}
in vec4 color;
out vec4 result;

void main() { result = color * (1.0 - smoothstep(0.25, 0.5, length(gl_PointCoord - 0.5))); }`,
};

/** Meshes are like glass: more opaque when seen aslant, which shows their outlines. */
export const GLASS = {
  vertex: `${PREAMBLE}
layout(location = 0) in vec3 vertex;
uniform float unit; // pixels to a half diagonal of the box
out vec3 place;

void main() {
  gl_Position = matrix * vec4(vertex, 1);
  place = gl_Position.xyz / gl_Position.w * vec3(pixels / 2.0, -depthReach * unit);
}`,
  fragment: `${PREAMBLE}
uniform vec3 tint;
uniform float opacity;
in vec3 place;
out vec4 result;

void main() {
  vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
  float aslant = 1.0 - abs(normal.z);
  float light = 0.4 + 0.6 * max(dot(normal, LAMP), 0.0);
  result = vec4(tint * (1.0 - 0.25 * isLight) * light, 1) * opacity * (0.42 + 0.45 * aslant * aslant);
}`,
};

/** A sheet is cut off at the box. Its image has a tone in red, green where there is one, and blue for land. */
export const SHEET = {
  vertex: `${PREAMBLE}
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec2 share;
out vec3 point;
out vec2 place;

void main() {
  gl_Position = matrix * vec4(vertex, 1);
  point = vertex;
  place = share;
}`,
  fragment: `${PREAMBLE}
uniform sampler2D image;
uniform vec3 box, land;
in vec3 point;
in vec2 place;
out vec4 result;

void main() {
  ivec2 size = textureSize(image, 0);
  vec4 nearest = texelFetch(image, clamp(ivec2(place * vec2(size)), ivec2(0), size - 1), 0);
  vec4 blend = texture(image, place);
  if (any(greaterThan(abs(point), box + 1e-5)) || nearest.g + nearest.b == 0.0) discard;
  if (nearest.g > 0.0) result = vec4(paint(min(255.0 * blend.r / blend.g, 254.0)), 1);
  else result = vec4(land, 1) * (isFlat > 0.0 ? 1.0 : 0.7);
}`,
};

/** Joins the images of lines, meshes and sheets, with fog, and with shadow where nearer lines crowd round a pixel. */
export const FINISH = {
  vertex: `${PREAMBLE}
out vec2 place;

void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(2.0 * place - 1.0, 0, 1);
}`,
  fragment: `${PREAMBLE}
uniform sampler2D lineColors, lineDepths, meshColors, meshDepths, sheetColors, sheetDepths;
uniform float contrast;
in vec2 place;
out vec4 result;

float hollowness(float depth) {
  float hidden = 0.0;
  for (int i = 0; i < 12; i++) {
    float share = float(i + 1) / 12.0;
    vec2 offset = vec2(cos(2.4 * float(i)), sin(2.4 * float(i))) * share * share * width / pixels;
    float neighbour = behind(textureLod(lineDepths, place + offset, 0.0).r);
    float rise = max(depth - neighbour, 0.0) / (0.035 + 0.07 * share * share);
    hidden += rise / (1.0 + rise);
  }
  return min(hidden / 9.0, 1.0);
}

void main() {
  result = texture(lineColors, place);
  vec2 corner = 0.25 / pixels, other = corner * vec2(1, -1);
  float depth = min(
    min(texture(lineDepths, place + corner).r, texture(lineDepths, place - corner).r),
    min(texture(lineDepths, place + other).r, texture(lineDepths, place - other).r));
  if (isFlat == 0.0 && result.a > 0.0) {
    result.rgb *= 1.0 - (0.66 - 0.2 * isLight) * hollowness(behind(depth));
    result.rgb = mix(result.rgb, vec3(isLight * result.a), 0.34 * clamp(behind(depth) + 0.2, 0.0, 1.3));
  }
  result.rgb = mix(vec3(isLight * result.a), result.rgb, contrast);
  vec4 mesh = texture(meshColors, place), sheet = texture(sheetColors, place);
  float meshDepth = texture(meshDepths, place).r;
  if (isFlat == 0.0) {
    float sheetDepth = texture(sheetDepths, place).r + 4e-4; // a line that lies in a slice stays in sight
    if (sheetDepth < depth) result *= 1.0 - sheet.a;
    if (sheetDepth < meshDepth) mesh *= 1.0 - sheet.a;
  }
  bool veiled = isFlat == 0.0 && meshDepth < depth;
  vec4 over = 0.6 * mesh + result * (1.0 - 0.6 * mesh.a);
  result = veiled ? over + 0.4 * mesh * (1.0 - result.a) : result + mesh * (1.0 - result.a);
  result += sheet * (1.0 - result.a);
}`,
};
