-- The declarations that GLSL may use without making them. A shader gets only those that it names.

local scan = require("moonshade.resources.glsl.scan")
local spelling = require("moonshade.base.spelling")
local tables = require("moonshade.base.tables")
local viewBlock = require("moonshade.nodes.view_block")
local HEADER = require("moonshade.nodes.object_data").HEADER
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

-- What the generated parts of any shader may use.
local INTERNAL = {
  ms_view = viewBlock.declaration.text,
  ms_object = "layout(location = 3) in ivec4 ms_object;",
  ms_objects = ("layout(binding = %d) uniform usamplerBuffer ms_objects;"):format(C.MS_UNIT_OBJECTS),
  ms_row = "vec4 ms_row(int row) { return uintBitsToFloat(texelFetch(ms_objects, row)); }",
  ms_header = "int ms_header = ms_object.y;",
  ms_instanceID = "int ms_instanceID = gl_InstanceID;",
  ms_word = "int ms_word(int word) { return int(texelFetch(ms_objects, ms_header + word / 4)[word % 4]); }",
  ms_instanceMatrix = ([[
int ms_instance = ms_word(%d) + 3 * ms_instanceID;
mat4 ms_instanceMatrix =
  transpose(mat4(ms_row(ms_instance), ms_row(ms_instance + 1), ms_row(ms_instance + 2), vec4(0, 0, 0, 1)));]]):format(
    HEADER.instances
  ),
  ms_instanceColor = ("vec3 ms_instanceColor = ms_row(ms_word(%d) + ms_instanceID).rgb;"):format(HEADER.colors),
  ms_fogged = [[
vec3 ms_fogged(vec3 color, float depth) {
  float thickness = ms_view.fogColor.a * depth;
  float ramp = smoothstep(ms_view.fogRange.x, ms_view.fogRange.y, depth);
  return mix(ms_view.fogColor.rgb, color, (1.0 - ramp) * exp(-thickness * thickness));
}]],
  ms_logarithmicDepth = [[
float ms_logarithmicDepth(vec2 offset) {
  float logarithmic = -log2(gl_FragCoord.w * ms_view.near) / (log2(ms_view.far) - log2(ms_view.near));
  logarithmic += offset.x * max(abs(dFdx(logarithmic)), abs(dFdy(logarithmic))) + offset.y;
  return ms_view.isOrthographic > 0.0 ? gl_FragCoord.z : logarithmic;
}]],
  ms_sent = [[
layout(location = 0) in vec4 ms_world0;
layout(location = 1) in vec4 ms_world1;
layout(location = 2) in vec4 ms_world2;
mat4 ms_sent = transpose(mat4(ms_world0, ms_world1, ms_world2, vec4(0, 0, 0, 1)));]],
}

-- An object that is mirrored in part is drawn in runs of one hand, and its record points to the run's rows.
local THROUGH_RUN = {
  ms_header = "int ms_header = int(texelFetch(ms_objects, ms_object.y).x);",
  ms_instanceID = "int ms_instanceID = int(texelFetch(ms_objects, ms_object.y + gl_InstanceID).y);",
}

local ATTRIBUTES = { position = "in vec3 position;", normal = "in vec3 normal;", uv = "in vec2 uv;" }

-- Derived from the object's record, so that meshes which share the material share a draw.
local FROM_RECORD = {
  modelMatrix = "mat4 modelMatrix = ms_sent;",
  modelViewMatrix = "mat4 modelViewMatrix = ms_view.viewMatrix * ms_sent;",
  normalMatrix = "mat3 normalMatrix = transpose(inverse(mat3(modelViewMatrix)));",
}

-- Under highPrecision the record's matrix is less the camera's position.
local FROM_RELATIVE_RECORD = {
  modelMatrix = "mat4 modelMatrix = mat4(ms_sent[0], ms_sent[1], ms_sent[2], ms_sent[3] + vec4(cameraPosition, 0));",
  modelViewMatrix = "mat4 modelViewMatrix = mat4(mat3(ms_view.viewMatrix)) * ms_sent;",
}

local function addVertexEntries(entries, subject, drawsSingly)
  local color, traits = subject.attributes.color, subject.traits
  tables.assign(entries, ATTRIBUTES)
  tables.assign(entries, not drawsSingly and FROM_RECORD)
  tables.assign(entries, not drawsSingly and subject.view.highPrecision and FROM_RELATIVE_RECORD)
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
  local entries = tables.copy(INTERNAL)
  tables.assign(entries, subject.traits.twoHanded and THROUGH_RUN)
  entries.ms_hasFog = ("const bool ms_hasFog = %s;"):format(subject.view.fog and subject.options.fog ~= false or false)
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
  entries.ms_placement = ("mat4 ms_placement = modelMatrix%s;"):format(isInstanced and " * ms_instanceMatrix" or "")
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
    -- A member may have an entry's name, as ms_view.viewMatrix does.
    local withoutMembers = text:gsub("%.[%a_][%w_]*", ""):gsub("%b{} ms_view;", "")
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

--- The expression for an attribute that each instance has, if the object has one of that name.
---@param name string
---@param traits table<string, any>
---@return string?
function prelude.instanceAttribute(name, traits)
  local slot = (traits["attribute " .. name] or ""):match("^%d+")
  if name == "instanceMatrix" then
    return traits.instanced and "ms_instanceMatrix" or "1.0"
  elseif name == "instanceColor" then
    return traits.instanceColor and "vec4(ms_instanceColor, 1)" or "1.0"
  end
  return slot
    and ("ms_row(ms_word(%d) + %s)"):format(HEADER.attributes + slot, traits.repeated and "ms_instanceID" or 0)
end

return prelude
