-- The uniform block that holds for a whole view. This one list gives both its nodes and its C struct.

local builtin = require("moonshade.nodes.builtin")
local ffi = require("ffi")
local pipeline = require("moonshade.nodes.pipeline")
local types = require("moonshade.nodes.types")

local viewBlock = {}

--- What shaders get for a far plane beyond it, since sums and products of infinity are no numbers.
viewBlock.FARTHEST = 1e30

-- The first five are ms_camera_uniforms, which the draw list fills.
local MEMBERS = {
  "mat4 viewMatrix",
  "mat4 projectionMatrix",
  "mat4 cameraWorldMatrix",
  "mat4 projectionMatrixInverse",
  "vec4 cameraPosition",
  -- The renderer fills the rest.
  "vec4 viewport",
  "mat4 environmentRotation",
  "vec4 fogColor", -- its alpha is the density of exponential fog
  "vec4 viewerPlane", -- in a shadow map: gives a point of the world its depth in the picture
  "vec4 viewerLens", -- likewise: whether it is orthographic, its height, a pixel's size at depth 1, resolutionScale
  "vec4 tileCrop", -- scales and shifts clip space, while the frame is drawn in tiles
  "vec2 tileOrigin",
  "vec2 fogRange", -- near and far
  "vec2 screenSize",
  "vec2 mouse",
  "float time",
  "float deltaTime",
  "float near",
  "float far", -- at most FARTHEST
  "float isOrthographic",
  "float pixelRatio", -- the frame's pixels to a point
  "float resolutionScale", -- this picture's pixels to one of the frame's
  "float exposure",
  "float brightest", -- the most that the framebuffer holds: a GPU may store more as infinity
  "float environmentIntensity",
  "int clippingPlanes", -- the address of the renderer's
}

-- Each is aligned as std140 has it. A vec3 is left out, since C cannot end a member before its alignment does.
local C_TYPES = {
  float = "float %s;",
  int = "int32_t %s;",
  vec2 = "float %s[2] __attribute__((aligned(8)));",
  vec4 = "float %s[4] __attribute__((aligned(16)));",
  mat4 = "float %s[16] __attribute__((aligned(16)));",
}

local described, fields = {}, {}
for i, member in ipairs(MEMBERS) do
  local type, name = member:match("^(%w+) (%w+)$")
  described[i], fields[i] = { type = type, name = name }, C_TYPES[type]:format(name)
end

--- A node for each member.
viewBlock.nodes = pipeline.block(0, "view", described)
for name, member in pairs(viewBlock.nodes) do
  viewBlock.nodes[name] = builtin.redefinable(member)
end

viewBlock.Struct = ffi.typeof(("struct { %s }"):format(table.concat(fields, " ")))

--- Each member as an ms_view_member: how programs spell it, and where it lies in the struct.
---@type { spelling: string, offset: integer, size: integer }[]
viewBlock.places = {}
for i, member in ipairs(described) do
  local offset = ffi.offsetof(viewBlock.Struct, member.name)
  viewBlock.places[i] =
    { spelling = "ms_view." .. member.name, offset = offset, size = types.byName[member.type].count * 4 }
end

--- A block's members by name, and the whole as `block`. Naming an array within a struct allocates wherever the code
--- is not compiled, so each is named once, here.
---@return table<string, any>
function viewBlock.new()
  local block = viewBlock.Struct()
  local members = { block = block }
  for name in pairs(viewBlock.nodes) do
    members[name] = type(block[name]) == "cdata" and block[name] or nil
  end
  return setmetatable(members, { __index = block, __newindex = block })
end

return viewBlock
