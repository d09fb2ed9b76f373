-- The declarations that GLSL may use without making them. A shader gets only those that it names.
-- The functions that they call are library.lua's.

local scan = require("moonshade.resources.glsl.scan")
local spelling = require("moonshade.base.spelling")
local tables = require("moonshade.base.tables")
local C = require("moonshade.native").C

local prelude = {}

--- Uniforms that the renderer feeds from the view block, with their types.
prelude.CAMERA = { viewMatrix = "mat4", projectionMatrix = "mat4", cameraPosition = "vec3", isOrthographic = "bool" }

--- Uniforms that it feeds for each object.
prelude.OBJECT = {
  modelMatrix = { type = "mat4", feed = C.MS_FEED_WORLD },
  modelViewMatrix = { type = "mat4", feed = C.MS_FEED_MODEL_VIEW },
  normalMatrix = { type = "mat3", feed = C.MS_FEED_NORMAL },
}

local ATTRIBUTES = { position = "in vec3 position;", normal = "in vec3 normal;", uv = "in vec2 uv;" }

-- Derived from the object's record, so that meshes which share the material share a draw.
local FROM_RECORD = {
  modelMatrix = "mat4 modelMatrix = ms_modelMatrix();",
  modelViewMatrix = "mat4 modelViewMatrix = ms_modelViewMatrix();",
  normalMatrix = "mat3 normalMatrix = transpose(inverse(mat3(modelViewMatrix)));",
}

local function addVertexEntries(entries, subject, drawsSingly)
  local color, traits = subject.attributes.color, subject.traits
  tables.assign(entries, ATTRIBUTES)
  tables.assign(entries, not drawsSingly and FROM_RECORD)
  entries.instanceMatrix = traits.instanced and "in mat4 instanceMatrix;" or nil
  entries.instanceColor = traits.instanceColor and "in vec3 instanceColor;" or nil
  entries.color = subject.options.vertexColors and ("in vec%d color;"):format(color and color.size or 3) or nil
  entries.uv1 = subject.attributes.uv1 and "in vec2 uv1;"
  entries.tangent = subject.attributes.tangent and "in vec4 tangent;"
end

--- All that one stage may call for, by name.
---@param kind "vertex"|"fragment"
---@param shader ms.GlslShader
---@param subject ms.Subject
---@param drawsSingly boolean
---@return table<string, string>
function prelude.entries(kind, shader, subject, drawsSingly)
  local entries = { ms_color = "vec4 ms_color;" }
  if shader.isRaw then
    return entries
  end
  for name, type in pairs(prelude.CAMERA) do
    entries[name] = ("uniform %s %s;"):format(type, name)
  end
  for name, matrix in pairs(prelude.OBJECT) do
    entries[name] = ("uniform %s %s;"):format(matrix.type, name)
  end
  local isInstanced = kind == "vertex" and subject.traits.instanced
  entries.ms_placement = ("mat4 ms_placement = modelMatrix%s;"):format(isInstanced and " * ms_instanceMatrix()" or "")
  if kind == "vertex" then
    addVertexEntries(entries, subject, drawsSingly)
  end
  tables.assign(entries, shader[kind].dialect.prelude)
  return entries
end

--- The names that the code declares outside its functions, and must not be given again.
---@param code string
---@return table<string, true>
local function globalsOf(code)
  local globals = {}
  for name in code:gmatch("#%s*define%s+([%w_]+)") do
    globals[name] = true
  end
  local outside = scan.withoutDirectives(code):gsub("%b{}", ";"):gsub("%b()", "")
  for statement in outside:gmatch("[^;]+") do
    for item in statement:gmatch("[^,]+") do
      local name = item:gsub("=.*", ""):gsub("%b[]", ""):reverse():match("[%w_]+")
      globals[name and name:reverse() or ""] = true
    end
  end
  return globals
end

--- The entries that the code names, each after those that it needs itself.
---@param entries table<string, string>
---@param code string
---@return string text
---@return table<string, true> names those that it declares, and the code's own globals
function prelude.neededBy(entries, code)
  local lines, done = {}, globalsOf(code)
  local function provide(text)
    -- A member may have an entry's name.
    local withoutMembers = text:gsub("%.[%a_][%w_]*", "")
    for _, word in ipairs(spelling.keys(scan.words(withoutMembers))) do
      if entries[word] and not done[word] then
        done[word] = true
        provide(entries[word])
        lines[#lines + 1] = entries[word] .. "\n"
      end
    end
  end
  provide(code)
  return table.concat(lines), done
end

--- The expression for an attribute. One that is missing reads as OpenGL's default, but for a white colour.
---@param name string
---@param subject ms.Subject
---@return string
function prelude.attribute(name, subject)
  local traits = subject.traits
  if name == "instanceMatrix" then
    return traits.instanced and "ms_instanceMatrix()" or "1.0"
  elseif subject.attributes[name] or traits["attribute " .. name] then
    return ("ms_attribute_%s()"):format(name)
  elseif name == "instanceColor" and traits.instanceColor then
    return "vec4(ms_instanceColor(), 1)"
  end
  return (name == "color" or name == "instanceColor") and "1.0" or "vec4(0, 0, 0, 1)"
end

return prelude
