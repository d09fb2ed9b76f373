-- Nodes for what a shader exchanges with the rest of the pipeline: built-ins, attributes, textures, tables, blocks and
-- outputs. Their names are hints, which the emitter makes legal and distinct.

local ffi = require("ffi")
local node = require("moonshade.nodes.node")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")
local C = require("moonshade.native").C

local pipeline = {}

local function refuseKernel(builder)
  builder:fail(nil, "a kernel has no object, vertex or pixel, so it cannot use positions, uv() and their kin")
end

local function lowerBuiltin(builder, self)
  if builder.stage == "compute" and self._data < C.MS_BUILTIN_WORKGROUP_ID then
    refuseKernel(builder)
  end
  return C.ms_shader_builtin(builder.shader, self._data)
end

local function builtin(type, id)
  return node.new(type, lowerBuiltin, nil, id)
end

pipeline.vertexID = builtin("int", C.MS_BUILTIN_VERTEX_ID)
pipeline.instanceID = builtin("int", C.MS_BUILTIN_INSTANCE_ID)
pipeline.position = builtin("vec4", C.MS_BUILTIN_POSITION)
pipeline.pointSize = builtin("float", C.MS_BUILTIN_POINT_SIZE)
pipeline.fragmentCoordinate = builtin("vec4", C.MS_BUILTIN_FRAGMENT_COORDINATE)
pipeline.pointCoordinate = builtin("vec2", C.MS_BUILTIN_POINT_COORDINATE)
pipeline.frontFacing = builtin("bool", C.MS_BUILTIN_FRONT_FACING)
pipeline.fragmentDepth = builtin("float", C.MS_BUILTIN_FRAGMENT_DEPTH)
pipeline.workgroupID = builtin("uvec3", C.MS_BUILTIN_WORKGROUP_ID)
pipeline.localID = builtin("uvec3", C.MS_BUILTIN_LOCAL_ID)

local function lowerResource(builder, self)
  local shader, own = builder.shader, self._data
  if builder.stage == "compute" and own.kind == C.MS_RESOURCE_ATTRIBUTE then
    refuseKernel(builder)
  end
  local layout = own.fields and C.ms_shader_struct(shader, own.typeName, own.fields, #own.members) or 0
  return C.ms_shader_resource(shader, own.kind, own.slot, types.id(self.type), own.name, layout)
end

local function resource(type, kind, slot, name)
  return node.new(type, lowerResource, nil, { kind = kind, slot = slot, name = name })
end

---@param type string
---@param location integer
---@param name string
---@return ms.Node
function pipeline.attribute(type, location, name)
  return resource(type, C.MS_RESOURCE_ATTRIBUTE, location, name)
end

--- A colour attachment, for Builder:assign.
---@param location integer
---@param name string
---@return ms.Node vec4
function pipeline.output(location, name)
  return resource("vec4", C.MS_RESOURCE_OUTPUT, location, name)
end

local SAMPLERS = {
  sampler2D = C.MS_RESOURCE_SAMPLER_2D,
  sampler2DShadow = C.MS_RESOURCE_SAMPLER_2D_SHADOW,
  sampler2DArray = C.MS_RESOURCE_SAMPLER_2D_ARRAY,
  sampler3D = C.MS_RESOURCE_SAMPLER_3D,
  samplerCube = C.MS_RESOURCE_SAMPLER_CUBE,
  usamplerBuffer = C.MS_RESOURCE_SAMPLER_BUFFER,
}

---@param type string the node's, such as "sampler2D"
---@param unit integer
---@param name string
---@return ms.Node
function pipeline.sampler(type, unit, name)
  return resource(type, SAMPLERS[type], unit, name)
end

--- A kernel's count along each axis, and then the address of its values.
pipeline.dispatch = resource("uvec4", C.MS_RESOURCE_UNIFORM, 0, "dispatch")
--- What workgroupID counts from, since a long dispatch is made in pieces.
pipeline.firstWorkgroup = resource("uvec3", C.MS_RESOURCE_UNIFORM, 1, "firstWorkgroup")

--- A kernel's view of a buffer's words.
---@param binding integer
---@param name string
---@return ms.Node
function pipeline.buffer(binding, name)
  return resource("buffer", C.MS_RESOURCE_BUFFER, binding, name)
end

---@param words integer
---@param name string that no other has
---@return ms.Node
function pipeline.workgroupArray(words, name)
  return resource("buffer", C.MS_RESOURCE_WORKGROUP_ARRAY, words, name)
end

local IMAGES = {
  sampler2D = C.MS_RESOURCE_IMAGE_2D,
  sampler2DArray = C.MS_RESOURCE_IMAGE_2D_ARRAY,
  sampler3D = C.MS_RESOURCE_IMAGE_3D,
}

--- A texture that a kernel writes.
---@param samplerType string what would sample it
---@param unit integer
---@return ms.Node
function pipeline.image(samplerType, unit)
  return resource("image", IMAGES[samplerType], unit, "image" .. unit)
end

local function lowerRead(builder, self)
  local rows, row = builder:lower(self._inputs[1]), builder:lower(self._inputs[2])
  return C.ms_shader_read(builder.shader, types.id(self.type), rows, row)
end

--- One of the GPU's tables, as two functions from a row's index, an int node, to the row.
---@param unit integer
---@param name string
---@return fun(row: ms.Node): ms.Node reals
---@return fun(row: ms.Node): ms.Node integers
function pipeline.table(unit, name)
  local rows = resource("table", C.MS_RESOURCE_TABLE, unit, name)
  local function reader(type)
    return function(row)
      return node.new(type, lowerRead, { rows, values.expect(row, "int", "a table's row") })
    end
  end
  return reader("vec4"), reader("ivec4")
end

local function lowerMember(builder, self)
  builder.membersRead[self] = true
  return C.ms_shader_member(builder.shader, builder:lower(self._inputs[1]), self._data)
end

--- A uniform block in the std140 layout, as a node for each member.
---@param binding integer
---@param name string
---@param members { type: string, name: string }[]
---@return table<string, ms.Node>
function pipeline.block(binding, name, members)
  local block, nodes = resource("block", C.MS_RESOURCE_BLOCK, binding, name), {}
  local fields = ffi.new("ms_field[?]", #members)
  for i, member in ipairs(members) do
    fields[i - 1].type, fields[i - 1].name = types.id(member.type), member.name
    nodes[member.name] = node.new(member.type, lowerMember, { block }, i - 1)
  end
  -- `members` keeps the strings that `fields` points to.
  block._data.fields, block._data.members, block._data.typeName = fields, members, name:gsub("^%l", string.upper)
  return nodes
end

local function lowerParameter(builder, self)
  return C.ms_shader_symbol(builder.shader, types.id(self.type), self._data, 0)
end

--- A parameter of a function that Builder:addFunction emits.
---@param type string
---@param name string an identifier
---@return ms.Node
function pipeline.parameter(type, name)
  return node.new(type, lowerParameter, nil, name)
end

return pipeline
