-- What a shader that was written for three.js expects to find: functions, and includes by <name>.

local spelling = require("moonshade.base.spelling")

local CHUNKS = {
  common = [[
#define PI 3.14159265358979324
#define PI2 6.28318530717958648
#define PI_HALF 1.57079632679489662
#define RECIPROCAL_PI 0.318309886183790672
#define RECIPROCAL_PI2 0.159154943091895336
#define EPSILON 1e-6
#ifndef saturate
#define saturate(x) clamp(x, 0.0, 1.0)
#endif
float pow2(float x) { return x * x; }
vec3 pow2(vec3 x) { return x * x; }
float pow3(float x) { return x * pow2(x); }
float pow4(float x) { return pow2(pow2(x)); }
float max3(vec3 v) { return max(v.x, max(v.y, v.z)); }
float average(vec3 v) { return (v.x + v.y + v.z) / 3.0; }
float rand(vec2 p) { return fract(43758.5453 * sin(mod(p.x * 12.9898 + p.y * 78.233, PI))); }
vec3 transformDirection(vec3 direction, mat4 m) { return normalize(mat3(m) * direction); }
vec3 inverseTransformDirection(vec3 direction, mat4 m) { return normalize(direction * mat3(m)); }
bool isPerspectiveMatrix(mat4 m) { return m[2].w == -1.0; }
vec2 equirectUv(vec3 d) { return 0.5 + vec2(atan(d.z, d.x) / PI2, asin(clamp(d.y, -1.0, 1.0)) / PI); }]],

  packing = [[
vec3 packNormalToRGB(vec3 n) { return 0.5 + 0.5 * normalize(n); }
vec3 unpackRGBToNormal(vec3 rgb) { return rgb * 2.0 - 1.0; }
vec4 packDepthToRGBA(float depth) {
  vec4 shifted = fract(clamp(depth, 0.0, 0.99999994) * vec4(1.0, 256.0, 65536.0, 16777216.0));
  return vec4(floor(shifted.rgb * 256.0) / 255.0, shifted.a);
}
float unpackRGBAToDepth(vec4 bytes) { return dot(bytes, vec4(255.0 * vec3(65536, 256, 1), 1)) / 16777216.0; }
float viewZToOrthographicDepth(float z, float near, float far) { return (-z - near) / (far - near); }
float orthographicDepthToViewZ(float depth, float near, float far) { return -mix(near, min(far, 1e30), depth); }
float viewZToPerspectiveDepth(float z, float near, float far) { return (1.0 + near / z) / (1.0 - near / far); }
float perspectiveDepthToViewZ(float depth, float near, float far) {
  return -1.0 / max((1.0 - depth) / near + depth / far, 1e-30);
}]],

  uv_pars_vertex = "#ifdef USE_UV\nout vec2 vUv;\n#endif",
  uv_vertex = "#ifdef USE_UV\nvUv = uv;\n#endif",
  uv_pars_fragment = "#ifdef USE_UV\nin vec2 vUv;\n#endif",

  color_pars_vertex = "out vec4 vColor;",
  color_vertex = [[
vColor = vec4(1);
#if defined(USE_COLOR_ALPHA)
vColor = color;
#elif defined(USE_COLOR)
vColor.rgb = color.rgb;
#endif
#ifdef USE_INSTANCING_COLOR
vColor.rgb *= instanceColor;
#endif]],
  color_pars_fragment = "in vec4 vColor;",
  color_fragment = "diffuseColor *= vColor;",

  skinning_vertex = "#ifdef USE_SKINNING\n#error GLSL cannot draw a SkinnedMesh (nodes can)\n#endif",
  morphtarget_vertex = "#ifdef USE_MORPHTARGETS\n#error GLSL cannot draw morph targets (nodes can)\n#endif",

  fog_pars_vertex = "out float vFogDepth;",
  fog_vertex = "vFogDepth = -mvPosition.z;",
  fog_pars_fragment = "in float vFogDepth;",
  fog_fragment = [[
#ifdef USE_FOG
gl_FragColor = ms_fogged(gl_FragColor, vFogDepth);
#endif]],
  premultiplied_alpha_fragment = "gl_FragColor = ms_premultiplied(gl_FragColor);",

  begin_vertex = "vec3 transformed = position;",
  beginnormal_vertex = "vec3 objectNormal = normal;",
  defaultnormal_vertex = [[
#ifdef USE_INSTANCING
vec3 transformedNormal = normalMatrix * transpose(inverse(mat3(instanceMatrix))) * objectNormal;
#else
vec3 transformedNormal = normalMatrix * objectNormal;
#endif]],
  project_vertex = [[
#ifdef USE_INSTANCING
vec4 mvPosition = modelViewMatrix * (instanceMatrix * vec4(transformed, 1.0));
#else
vec4 mvPosition = modelViewMatrix * vec4(transformed, 1.0);
#endif
gl_Position = projectionMatrix * mvPosition;]],
}

-- The renderer does these jobs itself, or they belong to what a GLSL material never has switched on.
-- stylua: ignore
for _, name in ipairs({
  "tonemapping_fragment", "tonemapping_pars_fragment", "colorspace_fragment", "colorspace_pars_fragment",
  "encodings_fragment", "dithering_fragment", "dithering_pars_fragment", "logdepthbuf_vertex",
  "logdepthbuf_pars_vertex", "logdepthbuf_fragment", "logdepthbuf_pars_fragment",
  "clipping_planes_pars_vertex", "clipping_planes_vertex", "clipping_planes_pars_fragment", "clipping_planes_fragment",
  "skinning_pars_vertex", "skinbase_vertex", "skinnormal_vertex", "morphtarget_pars_vertex", "morphnormal_vertex",
  "morphcolor_vertex", "morphinstance_vertex", "batching_pars_vertex", "batching_vertex",
}) do
  CHUNKS[name] = ""
end

-- The sRGB transfer function is IEC 61966-2-1's.
local FUNCTIONS = {
  luminance = "float luminance(vec3 rgb) { return dot(rgb, vec3(0.2126, 0.7152, 0.0722)); }",
  toneMapping = "vec3 toneMapping(vec3 linear) { return linear; }",
  linearToOutputTexel = "vec4 linearToOutputTexel(vec4 linear) { return linear; }",
  sRGBTransferOETF = [[
vec4 sRGBTransferOETF(vec4 linear) {
  vec3 curved = 1.055 * pow(max(linear.rgb, 0.0), vec3(1.0 / 2.4)) - 0.055;
  return vec4(mix(12.92 * linear.rgb, curved, step(0.0031308, linear.rgb)), linear.a);
}]],
  sRGBTransferEOTF = [[
vec4 sRGBTransferEOTF(vec4 encoded) {
  vec3 curved = pow((max(encoded.rgb, 0.0) + 0.055) / 1.055, vec3(2.4));
  return vec4(mix(encoded.rgb / 12.92, curved, step(0.04045, encoded.rgb)), encoded.a);
}]],
}

local function find(name)
  if not CHUNKS[name] then
    local hint = spelling.hint(name, spelling.keys(CHUNKS))
    return nil, ('#include <%s> is not supported%s; a file is included as "name"'):format(name, hint)
  end
  return { text = CHUNKS[name], name = ("<%s>"):format(name) }
end

---@type ms.GlslDialect
return { library = { find = find }, prelude = FUNCTIONS }
