-- Turns an author's GLSL, in the style of any version from WebGL 1 on, into GLSL 4.50 for one drawing.
-- The author's lines keep their order and count, so that an error can be traced back.

local library = require("moonshade.effect.glsl.library")
local listing = require("moonshade.resources.glsl.listing")
local prelude = require("moonshade.effect.glsl.prelude")
local scan = require("moonshade.resources.glsl.scan")
local spelling = require("moonshade.base.spelling")
local strings = require("moonshade.base.strings")
local types = require("moonshade.nodes.types")

local assemble = {}

---@class ms.GlslShader
---@field vertex ms.GlslStage
---@field fragment ms.GlslStage
---@field isRaw? boolean it gets no prelude

--- In front of an author's name that GLSL 4.50 has taken for itself.
assemble.OWN_PREFIX = "ms_own_"

local RESERVED = { "main", "noise1", "noise2", "noise3", "noise4", "buffer", "shared", "precise", "sample", "patch" }

local OLD_NAMES = {
  attribute = "in",
  texture2D = "texture",
  textureCube = "texture",
  texture2DProj = "textureProj",
  texture2DLod = "textureLod",
  texture2DLodEXT = "textureLod",
  textureCubeLod = "textureLod",
  textureCubeLodEXT = "textureLod",
  texture2DGradEXT = "textureGrad",
  textureCubeGradEXT = "textureGrad",
  gl_FragColor = "ms_color",
  pc_fragColor = "ms_color",
  gl_FragDepthEXT = "gl_FragDepth",
  gl_VertexID = "ms_vertexID()",
}

-- WebGL's, for what GLSL 4.50 has built in.
local CORE_EXTENSIONS =
  scan.words("GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth GL_EXT_draw_buffers")

local function modernised(kind, code, traits)
  local names = setmetatable({ varying = kind == "vertex" and "out" or "in" }, { __index = OLD_NAMES })
  local isDesktop = code:find("#%s*version%s+4")
  for _, name in ipairs(RESERVED) do
    names[name] = (name == "main" or not isDesktop) and assemble.OWN_PREFIX .. name or nil
  end
  names.texture = code:find("sampler%w+%s+texture%f[^%w_]") and assemble.OWN_PREFIX .. "texture" or nil
  -- Plain meshes are instances of one draw, which their shader must not notice.
  names.gl_InstanceID = not traits.repeated and "0" or traits.twoHanded and "ms_instanceID()" or nil
  return (code:gsub("gl_FragData%[%s*0%s*%]", "gl_FragColor"):gsub(scan.WORD, names))
end

--- Takes out the directives that must come first, or that would renumber the lines.
---@return string code
---@return string extensions
local function withoutHeader(code)
  local extensions = {}
  code = ("\n" .. code):gsub("\n[ \t]*#[ \t]*(%l+)([^\n]*)", function(directive, rest)
    if directive == "extension" and not CORE_EXTENSIONS[rest:match("[%w_]+")] then
      extensions[#extensions + 1] = "#extension" .. rest .. "\n"
    end
    return (directive == "extension" or directive == "version" or directive == "line") and "\n" or nil
  end)
  return code:sub(2), table.concat(extensions)
end

local function attributeDeclaration(variable, name, subject)
  local own = types.byName[variable.type]
  if not own or (own.isMatrix and name ~= "instanceMatrix") or variable.size then
    return nil
  end
  return ("%s %s = %s(%s);"):format(own.name, variable.name, own.name, prelude.attribute(name, subject))
end

--- Makes each input of a vertex shader a variable. The library declares the real ones, which its own nodes read too.
local function withAttributes(code, stage, subject)
  local names = stage.dialect.attributes or {}
  code = code:gsub("(layout%s*%b())(%s*in%s)", function(layout, rest)
    return listing.lineEndsOf(layout) .. " " .. rest
  end)
  return (
    code:gsub("()%f[%w_]in(%s[^;(){}#]*);", function(position, declaration)
      local parts = {}
      for i, variable in ipairs(scan.variables(declaration)) do
        local name = variable.name:gsub("^" .. assemble.OWN_PREFIX, "")
        parts[i] = attributeDeclaration(variable, names[name] or name, subject)
        if not parts[i] then
          listing.fail(
            stage.places[strings.lineAt(code, position)],
            "the attribute '%s' must be a scalar or a vector",
            name
          )
        end
      end
      return table.concat(parts, " ") .. listing.lineEndsOf(declaration)
    end)
  )
end

--- A boolean is 1 or 0 where #if tests it, and true or false elsewhere. A false one fails #ifdef.
local function macroValue(name, value, code)
  if type(value) ~= "boolean" then
    return type(value) == "number" and ("%.9g"):format(value) or (value:gsub("[%z\r\n\\]", " "))
  end
  local whole = name .. "%f[^%w_]"
  if not value and (code:find("#%s*ifn?def%s+" .. whole) or code:find("defined[%s(]+" .. whole)) then
    return nil
  elseif code:find("#%s*e?l?if[ \t(!][^\n]-%f[%w_]" .. whole) then
    return value and "1" or "0"
  end
  return tostring(value)
end

local function macrosOf(stage, subject, defines, code)
  local options, attributes, words = subject.options, subject.attributes, scan.words(code)
  local all = {
    USE_INSTANCING_COLOR = subject.traits.instanceColor,
    USE_FOG = subject.mode.fog and options.fog ~= false,
    USE_SKINNING = subject.traits.skinned and true,
    USE_MORPHTARGETS = subject.traits.morphs and true,
    USE_COLOR = options.vertexColors,
    USE_COLOR_ALPHA = options.vertexColors and attributes.color and attributes.color.size == 4,
    USE_UV1 = attributes.uv1 and true,
    USE_TANGENT = attributes.tangent and true,
    DOUBLE_SIDED = options.side == "double",
    FLIP_SIDED = options.side == "back",
    FLAT_SHADED = options.flatShading,
  }
  for name, value in pairs(all) do
    all[name] = value and words[name] and not code:find("#%s*define%s+" .. name) or nil
  end
  for name, value in pairs(defines) do
    all[name] = value
  end
  -- Cocos's way to ask for batching, which is automatic here, is three.js's word for an InstancedMesh.
  all.USE_INSTANCING = subject.traits.instanced and not stage.entry and words.USE_INSTANCING or nil
  local lines = {}
  for _, name in ipairs(spelling.keys(all)) do
    local value = macroValue(name, all[name], code)
    lines[#lines + 1] = value and ("#define %s %s\n"):format(name, value)
  end
  return table.concat(lines)
end

local PADDING = { ", 0, 0, 1", ", 0, 1", ", 1", "" }

--- Makes the author's outputs variables, since the library writes the real ones. The colour's is followed by a
--- function that reads it, so that each branch of an #if may have its own.
---@return string code
---@return boolean hasColor
local function withoutOutputs(code)
  local hasColor, unwritten = false, {}
  code = code:gsub("%f[%w_]invariant([ \t]+out%s)", "%1")
  code = code:gsub("(layout%s*%b())([%l%s]-%f[%w_]out(%s[^;(){}#]*);)", function(layout, rest, declaration)
    local variable = scan.variables(declaration)[1]
    if not variable or variable.name:find("^gl_") then
      return nil
    end
    unwritten[variable.name] = layout:find("=%s*0*[1-9]") ~= nil
    return listing.lineEndsOf(layout) .. " " .. rest
  end)
  code = code:gsub("%f[%w_]out(%s[^;(){}#]*);", function(declaration)
    local variable = scan.variables(declaration)[1]
    local own = variable and not variable.name:find("^gl_") and types.byName[variable.type]
    if not own or unwritten[variable.name] then
      return own and declaration .. ";" or nil
    end
    hasColor = true
    local value = variable.name .. (variable.size and "[0]" or "") .. PADDING[own.size]
    return ("%s; vec4 ms_ownColor() { return vec4(%s); }"):format(declaration, value)
  end)
  return code, hasColor
end

--- These give the statements of the main that calls the author's.
local function vertexSteps(stage, subject)
  local call = stage.entry and ("gl_Position = %s();"):format(stage.entry) or assemble.OWN_PREFIX .. "main();"
  local steps = { call, library.LAST_VERTEX_STEP }
  if subject.traits.primitive == "points" or subject.options.drawsPoints then
    table.insert(steps, 1, "gl_PointSize = 1.0;")
  end
  return steps
end

local function fragmentSteps(stage, subject, hasColor)
  local steps = { stage.entry and ("ms_color = %s();"):format(stage.entry) or assemble.OWN_PREFIX .. "main();" }
  if subject.mode.depthOnly then
    return steps
  elseif subject.mode.logarithmicDepth then
    table.insert(steps, 1, "gl_FragDepth = ms_logarithmicDepth();") -- first, since the author may write another
  end
  local write = stage.dialect.mayEncode and "ms_writeEncoded(%s, ms_isEncoded);" or "ms_write(%s);"
  table.insert(steps, write:format(hasColor and not stage.entry and "ms_ownColor()" or "ms_color"))
  return steps
end

---@param kind "vertex"|"fragment"
---@param shader ms.GlslShader
---@return string code
---@return table<integer, ms.GlslPlace> places
---@return string header
local function assembleStage(kind, shader, subject, defines, drawsSingly)
  local stage = shader[kind]
  local code, extensions = withoutHeader(modernised(kind, stage.code, subject.traits))
  if not scan.words(code)[stage.entry or assemble.OWN_PREFIX .. "main"] then
    listing.fail(stage.places[1], "the %s shader has no function %s()", kind, stage.entry or "main")
  end
  local hasColor = false
  if kind == "fragment" then
    code, hasColor = withoutOutputs(code)
  end
  local steps = table.concat((kind == "vertex" and vertexSteps or fragmentSteps)(stage, subject, hasColor), "\n  ")
  local macros = macrosOf(stage, subject, defines, code)
  local entries = prelude.entries(kind, shader, subject, drawsSingly)
  if kind == "vertex" then
    code = withAttributes(code, stage, subject)
    for name, text in pairs(entries) do
      entries[name] = text:find("^in ") and withAttributes(text, stage, subject) or text
    end
  end
  local declarations = prelude.neededBy(entries, macros .. code .. "\nvoid main() {" .. steps .. "}")
  local head = declarations .. macros
  local text = ("%s%s\nvoid main() {\n  %s\n}\n"):format(head, code, steps)
  local places = listing.placeAt({}, stage, strings.lineAt(head, #head + 1))
  -- A brace or a comment that the author left open is noticed only in what follows.
  for line = table.maxn(places) + 1, strings.lineAt(text, #text + 1) do
    places[line] = stage.places[#stage.places]
  end
  return text, places, "#version 450 core\n" .. extensions
end

--- Whether an object's matrices must be uniforms: it declares one, or its pixels read one.
---@param shader ms.GlslShader
---@return boolean
function assemble.drawsSingly(shader)
  local anywhere = { attributes = {}, options = {}, traits = {}, mode = {} }
  local _, forPixels = prelude.neededBy(prelude.entries("fragment", shader, anywhere, true), shader.fragment.code)
  local forVertices = scan.uniforms(shader.vertex.code, {})
  for name in pairs(prelude.OBJECT) do
    if forPixels[name] or forVertices[name] then
      return true
    end
  end
  return false
end

--- A pass's GLSL before the library joins it. Each field has a value for each stage.
---@class ms.AssembledGlsl
---@field headers table<string, string> the directives that go above the library
---@field codes table<string, string> what goes below it
---@field places table<string, table<integer, ms.GlslPlace>> the author's, by line of the code

---@param shader ms.GlslShader
---@param subject ms.Subject
---@param defines table<string, any>
---@return ms.AssembledGlsl
function assemble.program(shader, subject, defines)
  local codes, places, headers, drawsSingly = {}, {}, {}, assemble.drawsSingly(shader)
  for _, kind in ipairs({ "vertex", "fragment" }) do
    codes[kind], places[kind], headers[kind] = assembleStage(kind, shader, subject, defines, drawsSingly)
  end
  return { codes = codes, places = places, headers = headers }
end

return assemble
