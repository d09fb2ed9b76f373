-- One Shadertoy file as a fragment stage: WebGL 2's GLSL made fit for the desktop, between its inputs and an entry.

local advice = require("moonshade.base.advice")
local directives = require("moonshade.loaders.shadertoy.directives")
local disk = require("moonshade.base.disk")
local keyboard = require("moonshade.loaders.shadertoy.keyboard")
local listing = require("moonshade.resources.glsl.listing")
local paths = require("moonshade.base.paths")
local scan = require("moonshade.resources.glsl.scan")
local source = require("moonshade.resources.glsl.source")
local spelling = require("moonshade.base.spelling")
local stage = require("moonshade.effect.glsl.stage")
local strings = require("moonshade.base.strings")

local shader = {}

--- The file that a directive names, from the working directory.
---@param name string
---@param from ms.GlslSource
---@return string
function shader.pathOf(name, from)
  name = name:gsub("^file://", ""):gsub("\\", "/")
  return paths.normalised(name:find("^/") and name or source.folder(from) .. name)
end

---@param path string
---@return ms.GlslSource?
---@return string? problem
function shader.read(path)
  local text, problem = disk.readWatchedText(path)
  -- Web pages hand out non-breaking spaces.
  return text and source.wholeFile(text:gsub("\194\160", " "), path), problem
end

local function include(name, from)
  local path = shader.pathOf(name, from)
  local found, problem = shader.read(path)
  return found, problem and ("cannot include %s: %s"):format(path, problem)
end

---@type ms.GlslDialect
local DIALECT = { library = { find = include, takesQuoted = true } }

-- Free in GLSL ES 3.00, and taken in GLSL 4.50. A shader that declares one gets its own.
local DESKTOP_NAMES = strings.wordSet([[
  packed row_major fma frexp ldexp bitCount findLSB findMSB bitfieldExtract bitfieldInsert bitfieldReverse uaddCarry
  usubBorrow umulExtended imulExtended packUnorm4x8 unpackUnorm4x8 packSnorm4x8 unpackSnorm4x8 packDouble2x32
  unpackDouble2x32 dFdxFine dFdyFine dFdxCoarse dFdyCoarse fwidthFine fwidthCoarse textureGather textureQueryLod
  textureQueryLevels textureSamples imageSize imageLoad imageStore barrier memoryBarrier interpolateAtOffset texture1D
  texture2D texture3D textureCube texture2DLod textureCubeLod texture2DProj texture2DLodEXT textureCubeLodEXT
  texture2DGradEXT shadow1D shadow2D dmat2 dmat3 dmat4]])

local BEFORE_A_USE = strings.wordSet("return else do case")

--- The names that follow a type or #define somewhere.
local function declaredNames(code)
  local names = {}
  for before, at in code:gmatch("%f[%w_]([%a_][%w_]*)[ \t]+()") do
    local isMacroBody = code:sub(math.max(at - #before - 16, 1), at):find("define%s+" .. before .. "%s")
    local name = code:match("^[%a_][%w_]*", at)
    if name and not (BEFORE_A_USE[before] or isMacroBody) then
      names[name] = true
    end
  end
  return names
end

local function forDesktop(code, declared)
  local names = { GL_ES = "ms_GL_ES", __VERSION__ = "300" }
  for name in pairs(DESKTOP_NAMES) do
    names[name] = declared[name] and "ms_toy_" .. name or nil
  end
  -- Mesa's preprocessor would make -- of a macro's minus and its argument's.
  code = code:gsub("#%s*define%s+[%w_]+%([^\n]*", function(macro)
    return (macro:gsub("([+-])([%a_])", "%1 %2"))
  end)
  return (code:gsub(scan.WORD, names))
end

--- The site's uniforms, with their types.
local function siteUniforms(inputs)
  local count = math.max(table.maxn(inputs.channels) + 1, 4)
  local uniforms = {
    iResolution = "vec3",
    iTime = "float",
    iTimeDelta = "float",
    iFrameRate = "float",
    iFrame = "int",
    iMouse = "vec4",
    iDate = "vec4",
    iSampleRate = "float",
    iChannelTime = ("float[%d]"):format(count),
    iChannelResolution = ("vec3[%d]"):format(count),
  }
  for index = 0, count - 1 do
    local channel = inputs.channels[index]
    uniforms["iChannel" .. index] = channel and channel.Type == "CubeMap" and "samplerCube" or "sampler2D"
  end
  return uniforms
end

-- From the site's past and from the extension. Shaders from the site may use these names for their own ends.
local EXTRA_UNIFORMS = { iGlobalTime = "float", iGlobalFrame = "int", iMouseButton = "vec4" }

--- Files that were made to run elsewhere declare the uniforms themselves.
local function withoutDeclarationsOf(uniforms, code)
  return (
    code:gsub("%f[%w_]uniform%s+([^;{#]*);", function(declaration)
      local variables = scan.variables(declaration)
      return #variables == 1 and uniforms[variables[1].name] and listing.lineEndsOf(declaration) or nil
    end)
  )
end

-- Nothing says whether a channel with no input was a cube map on the site, so it may be sampled as either.
local UNBOUND = {
  "vec4 ms_unbound(vec2 at) { return vec4(0, 0, 0, 1); }",
  "vec4 ms_unbound(vec3 at) { return vec4(0, 0, 0, 1); }",
  "vec4 ms_unbound(vec2 at, float level) { return vec4(0, 0, 0, 1); }",
  "vec4 ms_unbound(vec3 at, float level) { return vec4(0, 0, 0, 1); }",
}

local function withUnboundChannels(code, inputs, path)
  return (
    code:gsub("%f[%w_](texture%a*)[ \t]*%([ \t]*iChannel([0-3])[ \t]*,", function(call, index)
      if not inputs.channels[tonumber(index)] then
        advice.give(
          '%s reads iChannel%s, which is black until it has a line #iChannel%s "file://..."',
          path,
          index,
          index
        )
        return (call == "texture" or call == "textureLod") and "ms_unbound(" or nil
      end
    end)
  )
end

local function headerOf(uniforms, inputs, words, declared)
  local lines = { "#define HW_PERFORMANCE 1", words.GL_ES and "#define ms_GL_ES 1" or nil }
  for _, name in ipairs(spelling.keys(uniforms)) do
    local type, size = uniforms[name]:match("^(%w+)(.*)")
    lines[#lines + 1] = ("uniform %s %s%s;"):format(type, name, size)
  end
  for _, uniform in ipairs(inputs.uniforms) do
    lines[#lines + 1] = ("uniform %s %s;"):format(uniform.type, uniform.name)
  end
  for _, line in ipairs(inputs.hasKeyboard and keyboard.declarations(words, declared) or {}) do
    lines[#lines + 1] = line
  end
  for _, line in ipairs(words.ms_unbound and UNBOUND or {}) do
    lines[#lines + 1] = line
  end
  return lines
end

--- A macro called mainImage that comes after the function is for wrapping it, and must not catch this call.
local function entryOf(code, isBuffer)
  local lines = {
    "vec4 ms_image() {",
    "  vec4 ms_result = vec4(0);",
    "  vec2 ms_pixel = gl_FragCoord.xy;",
    "  mainImage(ms_result, ms_pixel);",
    isBuffer and "  return ms_result;" or "  return vec4(ms_result.rgb, 1);",
    "}",
  }
  if code:find("void%s+mainImage%s*%(") then
    table.insert(lines, 1, "#undef mainImage")
  end
  return lines
end

local function surround(self, header, footer)
  local start = self.code:find("%f[%w_]mainImage%f[^%w_]") or 1
  local places, blamed = {}, self.places[strings.lineAt(self.code, start)]
  for i = 1, #header + #self.places + #footer do
    places[i] = self.places[i - #header] or blamed
  end
  self.code = ("%s\n%s\n%s"):format(table.concat(header, "\n"), self.code, table.concat(footer, "\n"))
  self.places = places
end

--- Reads a file's includes and directives.
---@param from ms.GlslSource
---@return ms.GlslStage unfinished
---@return ms.ToyInputs
function shader.parse(from)
  local self = stage.new(from, DIALECT)
  self.code = listing.joined(self.code)
  return self, directives.take(self)
end

--- Makes a parsed stage ready to compile.
---@param self ms.GlslStage
---@param inputs ms.ToyInputs
---@param isBuffer boolean whether it keeps its alpha
function shader.finish(self, inputs, isBuffer)
  local uniforms = siteUniforms(inputs)
  local code = withUnboundChannels(withoutDeclarationsOf(uniforms, self.code), inputs, self.source.name)
  local words, declared = scan.words(code), declaredNames(code)
  if not (words.mainImage or code:find("void%s+main%s*%(")) then
    listing.fail(self.places[1], "there is no function mainImage(out vec4 color, in vec2 pixel), and no main()")
  end
  for name, type in pairs(EXTRA_UNIFORMS) do
    uniforms[name] = words[name] and not declared[name] and type or nil
  end
  self.code, self.entry = forDesktop(code, declared), words.mainImage and "ms_image"
  surround(self, headerOf(uniforms, inputs, words, declared), self.entry and entryOf(code, isBuffer) or {})
end

return shader
