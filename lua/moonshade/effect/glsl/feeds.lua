-- Connects the uniforms that a linked program kept to the pass's properties, the camera and shared blocks.

local assemble = require("moonshade.effect.glsl.assemble")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local gpu = require("moonshade.resources.gpu")
local prelude = require("moonshade.effect.glsl.prelude")
local spelling = require("moonshade.base.spelling")
local textureTypes = require("moonshade.resources.texture_types")
local uniformsGroup = require("moonshade.effect.uniforms_group")
local viewBlock = require("moonshade.nodes.view_block")
local C = require("moonshade.native").C

local feeds = {}

--- An ms_program_uniform, under its author's name.
---@class ms.ActiveUniform
---@field index integer
---@field name string without the "[0]" of an array
---@field isArray boolean
---@field type? string
---@field block? string
---@field info ffi.cdata*

local function textOf(pointer)
  return pointer ~= nil and ffi.string(pointer) or nil
end

--- Those that an author declared, and not the runtime.
---@return ms.ActiveUniform[]
local function activeUniforms(program)
  local uniforms = {}
  for index = 0, math.huge do
    local info = ffi.new("ms_program_uniform")
    if not C.ms_program_get_uniform(program.handle, index, info) then
      break
    end
    local name, brackets = ffi.string(info.name):gsub(assemble.OWN_PREFIX, ""):gsub("%[0%]$", "")
    local uniform = { index = index, name = name, isArray = brackets > 0, info = info }
    uniform.type, uniform.block = textOf(info.type), textOf(info.block)
    if not (uniform.block or name):find("^ms_") then
      table.insert(uniforms, uniform)
    end
  end
  return uniforms
end

local function refuseMismatch(uniform, property)
  local has = property.length and ("%s[%d]"):format(property.type, property.length) or property.type
  errors.raise("the shader declares '%s' as a %s, but the property is a %s", property.name, uniform.type, has)
end

local function feedSamplers(state, uniform)
  local most = gpu.info().max_textures
  if state.textureCount + uniform.info.length > most then
    errors.raise("a material may sample %d textures on this driver, and this one samples more", most)
  end
  C.ms_program_assign_units(state.program.handle, uniform.index, C.MS_FIRST_TEXTURE_UNIT + state.textureCount)
  for i = 0, uniform.info.length - 1 do
    local name = uniform.isArray and ("%s[%d]"):format(uniform.name, i) or uniform.name
    local property = state.subject.properties[name]
    if not property then
      errors.raise("the shader samples '%s', which is no property (declare one of that name)", name)
    elseif property.textureType ~= textureTypes.bySampler[uniform.type] then
      refuseMismatch(uniform, property)
    end
    C.ms_variant_add_texture(state.variant, nil, property.offset, property.isData or false, -1)
  end
  state.textureCount = state.textureCount + uniform.info.length
end

local function feedValues(state, uniform)
  local name, size = uniform.name, uniform.info.rows * uniform.info.columns
  local property, matrix = state.subject.properties[name], prelude.OBJECT[name]
  if property then
    if not property.format or (property.format.count ~= size and property.count ~= size * uniform.info.length) then
      refuseMismatch(uniform, property)
    end
    C.ms_variant_add_plain(state.variant, uniform.index, C.MS_FEED_PASS, property.offset, property.count)
  elseif prelude.CAMERA[name] == uniform.type then
    C.ms_variant_add_plain(state.variant, uniform.index, C.MS_FEED_VIEW, ffi.offsetof(viewBlock.Struct, name) / 4, size)
  elseif matrix and matrix.type == uniform.type and not uniform.isArray then
    C.ms_variant_add_plain(state.variant, uniform.index, matrix.feed, 0, 0)
  else
    -- Zeros, and never what another material left in the program.
    C.ms_variant_add_plain(state.variant, uniform.index, C.MS_FEED_PASS, 0, 0)
  end
end

local function feedBlocks(state, blocks)
  local groups = {}
  for _, group in ipairs(state.subject.options.uniformsGroups or {}) do
    groups[group.name] = group
  end
  for name, members in pairs(blocks) do
    if not groups[name] then
      local hint = spelling.hint(name, spelling.keys(groups))
      errors.raise("the shader's uniform block '%s' needs a UniformsGroup of that name in uniformsGroups%s", name, hint)
    end
    C.ms_variant_add_block(state.variant, members[1].info.block_index, uniformsGroup.blockFor(groups[name], members))
  end
end

local function feedAll(state)
  local blocks = {}
  for _, uniform in ipairs(activeUniforms(state.program)) do
    if not uniform.type then
      errors.raise(
        "the uniform '%s' must be a scalar, a vector, a square matrix, or a 2D, 3D, array or cube sampler of floats",
        uniform.name
      )
    elseif uniform.block then
      blocks[uniform.block] = blocks[uniform.block] or {}
      table.insert(blocks[uniform.block], uniform)
    elseif textureTypes.bySampler[uniform.type] then
      feedSamplers(state, uniform)
    else
      feedValues(state, uniform)
    end
  end
  feedBlocks(state, blocks)
end

---@param variant ffi.cdata*
---@param program ms.Program
---@param subject ms.Subject
---@param textureCount integer how many texture units the variant fills already
function feeds.connect(variant, program, subject, textureCount)
  local state = { variant = variant, program = program, subject = subject, textureCount = textureCount }
  errors.blaming(subject.origin, feedAll, state)
end

return feeds
