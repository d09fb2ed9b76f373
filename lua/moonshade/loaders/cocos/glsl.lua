-- The GLSL of Cocos Creator's effects: its includes, uniform blocks and macros, and what its engine declares.

local disk = require("moonshade.base.disk")
local listing = require("moonshade.resources.glsl.listing")
local paths = require("moonshade.base.paths")
local scan = require("moonshade.resources.glsl.scan")
local source = require("moonshade.resources.glsl.source")
local spelling = require("moonshade.base.spelling")

local cocosGlsl = {}

local ATTRIBUTES = {
  a_position = "position",
  a_normal = "normal",
  a_texCoord = "uv",
  a_texCoord1 = "uv1",
  a_tangent = "tangent",
  a_color = "color",
}

-- A shader gets each of these when it names it, so the engine's includes themselves are empty.
local PRELUDE = {
  cc_time = [[
vec4 cc_time = vec4(ms_view_time(), ms_view_deltaTime(), floor(ms_view_time() * 60.0), fract(ms_view_time()));]],
  cc_screenSize = "vec4 cc_screenSize = vec4(ms_view_screenSize(), 1.0 / ms_view_screenSize());",
  cc_nativeSize = "vec4 cc_nativeSize = cc_screenSize;",
  cc_screenScale = "const vec4 cc_screenScale = vec4(1);",
  cc_matView = "mat4 cc_matView = ms_view_viewMatrix();",
  cc_matViewInv = "mat4 cc_matViewInv = ms_view_cameraWorldMatrix();",
  cc_matProj = "mat4 cc_matProj = ms_view_projectionMatrix();",
  cc_matProjInv = "mat4 cc_matProjInv = ms_view_projectionMatrixInverse();",
  cc_matViewProj = "mat4 cc_matViewProj = cc_matProj * cc_matView;",
  cc_matViewProjInv = "mat4 cc_matViewProjInv = cc_matViewInv * cc_matProjInv;",
  cc_cameraPos = "vec4 cc_cameraPos = vec4(ms_view_cameraPosition().xyz, 1);",
  cc_nearFar = "vec4 cc_nearFar = vec4(ms_view_near(), ms_view_far(), 0, 0);",
  cc_matWorld = "mat4 cc_matWorld = ms_placement;",
  cc_matWorldIT = "mat4 cc_matWorldIT = transpose(inverse(cc_matWorld));",

  a_position = "in vec3 a_position;",
  a_normal = "in vec3 a_normal;",
  a_texCoord = "in vec2 a_texCoord;",
  a_tangent = "in vec4 a_tangent;",
  StandardVertInput = "struct StandardVertInput { vec4 position; vec3 normal; vec4 tangent; };",
  CCDecode = [[
void CCDecode(out vec4 point) { point = vec4(a_position.xyz, 1); }
void CCDecode(out StandardVertInput vertex) {
  vertex = StandardVertInput(vec4(a_position.xyz, 1), a_normal, a_tangent);
}]],
  CCVertInput = "#define CCVertInput(vertex) CCDecode(vertex)",
  CCGetWorldMatrix = "#define CCGetWorldMatrix(world) world = cc_matWorld",
  CCGetWorldMatrixFull = "#define CCGetWorldMatrixFull(world, worldIT) world = cc_matWorld, worldIT = cc_matWorldIT",

  -- A colour that has been through this stays linear: the renderer maps its tones and encodes it, after all blending.
  CCFragOutput = "vec4 CCFragOutput(vec4 linear) { ms_isEncoded = false; return linear; }",
  ms_isEncoded = "bool ms_isEncoded = true;",
  SRGBToLinear = "vec3 SRGBToLinear(vec3 encoded) { return encoded * encoded; }",
  LinearToSRGB = "vec3 LinearToSRGB(vec3 linear) { return sqrt(linear); }",
  CCSampleWithAlphaSeparated = "#define CCSampleWithAlphaSeparated(image, at) texture(image, at)",
  CC_HANDLE_RT_SAMPLE_FLIP = "#define CC_HANDLE_RT_SAMPLE_FLIP(coordinates)",
  CC_TRANSFER_FOG = "#define CC_TRANSFER_FOG(point)",
  CC_APPLY_FOG = [[
void CC_APPLY_FOG(inout vec4 shaded) {
  vec4 seen = ms_view_projectionMatrixInverse() * vec4(0, 0, gl_FragCoord.z * 2.0 - 1.0, 1);
  shaded = ms_fogged(shaded, -seen.z / seen.w);
}
void CC_APPLY_FOG(inout vec4 shaded, vec3 point) { CC_APPLY_FOG(shaded); }]],

  PI = "#define PI 3.14159265358979324",
  PI2 = "#define PI2 (2.0 * PI)",
  HALF_PI = "#define HALF_PI (0.5 * PI)",
  INV_PI = "#define INV_PI (1.0 / PI)",
  EPSILON = "#define EPSILON 1e-6",
  saturate = "#define saturate(x) clamp(x, 0.0, 1.0)",
}

local GENERAL_VERTEX = [[
in vec4 a_color;
in vec2 a_texCoord1;
out vec3 v_position, v_normal, v_tangent, v_bitangent;
out vec2 v_uv, v_uv1;
out vec4 v_color;
vec4 vert() {
  v_position = (cc_matWorld * vec4(a_position, 1)).xyz;
  v_normal = normalize(mat3(cc_matWorldIT) * a_normal);
  v_tangent = mat3(cc_matWorld) * a_tangent.xyz;
  v_bitangent = a_tangent.w * cross(v_normal, v_tangent);
  v_uv = a_texCoord, v_uv1 = a_texCoord1, v_color = a_color;
  return cc_matViewProj * vec4(v_position, 1);
}]]

local ALPHA_TEST = [[
#if USE_ALPHA_TEST
uniform float alphaThreshold;
void ALPHA_TEST(float opacity) { if (opacity < alphaThreshold) discard; }
#else
void ALPHA_TEST(float opacity) {}
#endif
void ALPHA_TEST(vec4 shaded) { ALPHA_TEST(shaded.a); }]]

-- By the last part of the name, since the engine has moved them between folders.
local ENGINE_INCLUDES = { ["general-vs"] = GENERAL_VERTEX, ["sprite-texture"] = "uniform sampler2D cc_spriteTexture;" }
ENGINE_INCLUDES["alpha-test"] = ALPHA_TEST
ENGINE_INCLUDES["cc-sprite-texture"] = ENGINE_INCLUDES["sprite-texture"]

-- stylua: ignore
for _, name in ipairs({
  "cc-global", "cc-local", "cc-local-batch", "local-batch", "input", "input-standard", "decode", "decode-base",
  "decode-standard", "output", "output-standard", "gamma", "common", "common-define", "fog-vs", "fog-fs", "cc-fog-vs",
  "cc-fog-fs", "embedded-alpha",
}) do
  ENGINE_INCLUDES[name] = ""
end

local function findInclude(programs, name, from)
  local bare = name:gsub("%.chunk$", "")
  local path = source.folder(from) .. bare .. ".chunk"
  local text = not programs[name] and disk.readWatchedText(path)
  local engine = ENGINE_INCLUDES[paths.nameOf(bare)]
  if programs[name] then
    return programs[name]
  elseif text then
    return source.wholeFile(text, path)
  elseif engine and not name:find("^%.") then
    return { text = engine, name = ("<%s>"):format(bare) }
  end
  local own, supported = table.concat(spelling.keys(programs), ", "), table.concat(spelling.keys(ENGINE_INCLUDES), ", ")
  return nil,
    ("<%s> is not supported: it is no CCProgram here (%s), no .chunk file beside this one, and none of %s"):format(
      name,
      own,
      supported
    )
end

--- Each member of a block becomes a plain uniform, on the line that it was on.
local function unwrapped(head, body, tail)
  local members = (body:sub(2, -2) .. "\n"):gsub("[^\n]*\n", function(line)
    return line:find("^%s*#") and line or (line:gsub("[^;%s][^;]*;", "uniform %0"))
  end)
  return listing.lineEndsOf(head) .. members:sub(1, -2) .. listing.lineEndsOf(tail)
end

local function prepare(code)
  code = code
    :gsub("layout%s*%([^()\n]*%)[ \t]*uniform", "uniform")
    :gsub("%f[%w_](uniform%s+[%w_]+%s*)(%b{})(%s*;)", unwrapped)
  return (
    code:gsub("#[ \t]*pragma[ \t]+define[ \t]+([^\n]*)", function(rest)
      local isMeta = rest:find("%f[%w]range%s*%(") or rest:find("%f[%w]options%s*%(") or not rest:find("%S%s+%S")
      return (isMeta and "#pragma define-meta " or "#define ") .. rest
    end)
  )
end

--- The dialect of one file, whose programs may include each other.
---@param programs table<string, ms.GlslSource>
---@return ms.GlslDialect
function cocosGlsl.dialect(programs)
  local library = { takesQuoted = true }
  function library.find(name, from)
    return findInclude(programs, name, from)
  end
  return { library = library, prepare = prepare, prelude = PRELUDE, attributes = ATTRIBUTES, mayEncode = true }
end

--- Refuses the engine's uniforms that have no counterpart. Those under an #if are left to the driver, if it is on.
---@param stage ms.GlslStage
function cocosGlsl.checkUniforms(stage)
  local depth, number, own = 0, 0, scan.uniforms(stage.code, {})
  for line in (stage.code .. "\n"):gmatch("([^\n]*)\n") do
    number, depth = number + 1, depth + (line:find("^%s*#%s*if") and 1 or line:find("^%s*#%s*endif") and -1 or 0)
    for name in line:gmatch("%f[%w_]cc_[%w_]+") do
      if depth == 0 and not (PRELUDE[name] or own[name]) then
        listing.fail(stage.places[number], "%s is not supported%s", name, spelling.hint(name, spelling.keys(PRELUDE)))
      end
    end
  end
end

--- Adds the macros that a stage tests and does not define, each with its default.
---@param defines table<string, any>
---@param stage ms.GlslStage
function cocosGlsl.addMacros(defines, stage)
  local code, defined = stage.code, { defined = true, USE_INSTANCING = true }
  for name in code:gmatch("#%s*define%s+([%w_]+)") do
    defined[name] = true
  end
  for name, rest in code:gmatch("#%s*pragma%s+define%-meta%s+([%a_][%w_]*)([^\n]*)") do
    local first = rest:match("default%s*%(%s*([%w_.-]+)") or rest:match("%(%s*%[%s*([%w_.-]+)")
    if first == "true" or first == "false" or not first then
      defines[name] = first == "true"
    else
      defines[name] = tonumber(first) or first
    end
  end
  for condition in code:gmatch("#%s*e?l?ifn?d?e?f?%f[^%w_]([^\n]*)") do
    for name in pairs(scan.words(condition)) do
      if defines[name] == nil and not (defined[name] or name:find("^GL_") or name:find("^__")) then
        defines[name] = false
      end
    end
  end
end

return cocosGlsl
