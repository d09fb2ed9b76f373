-- A node that is a scene's environment, drawn into a cube map.

local Job = require("moonshade.graph.job")
local N = require("moonshade.nodes.core")
local Resource = require("moonshade.graph.resource")
local Texture = require("moonshade.resources.texture")
local cubeFaces = require("moonshade.render.cube_faces")
local textureTypes = require("moonshade.resources.texture_types")
local textures = require("moonshade.nodes.textures")
local C = require("moonshade.native").C

local SIDE = 128

--- It is kept on its node.
---@class ms.NodeCubeJob: ms.Job
---@field list ms.DrawList
---@field cube ms.Texture
---@field resource ms.Resource
---@field version? number of the node, in this frame
---@field drawn? number the version that the cube shows
local NodeCubeJob = Job.kindOf("environment")

--- Scripts' cube maps are left-handed.
local function direction(sampled)
  local lookup = textures.lookupOf(sampled)
  return (not lookup or lookup.image.isCube) and cubeFaces.point * N.vec3(-1, 1, 1) or nil
end

local function new(source)
  local cube = Texture.bare({ _isDrawn = true, _colorSpace = "linear", _minFilter = "linear" }, textureTypes.cube)
  Texture.allocate(cube, SIDE, SIDE, "rgba16f", 0)
  cube._isSoft = true

  local color = N.vec4(N.context(source, { getUV = direction, isEnvironment = true }))
  local self = Job.new(NodeCubeJob, { name = "environment (node)", cube = cube })
  self.list, self.resource = cubeFaces.newList(color, "the environment"), Resource.ofTextures(self.name, { cube })
  return self
end

--- A number that grows when the node changes. Only one that lists the uniforms that it depends on can stand still.
local function versionOf(source, frame)
  local sum = 0
  for _, input in ipairs(source._dependsOn or {}) do
    local data = input._data
    if type(data) ~= "table" or not data.uniform then
      return frame.number
    end
    sum = sum + data.block.version
  end
  return source._dependsOn and sum or frame.number
end

---@param frame ms.Frame
function NodeCubeJob:run(frame)
  if self.drawn ~= self.version then
    cubeFaces.draw(frame, self.list, self.cube, 0)
    C.ms_texture_touch(self.cube._handle)
    self.drawn = self.version
  end
end

--- The node's cube map, and its resource if this frame draws it.
---@param frame ms.Frame
---@param source ms.Node
---@return ms.Texture
---@return ms.Resource?
function NodeCubeJob.declare(frame, source)
  local self = source._cubeJob or new(source)
  source._cubeJob, self.version = self, versionOf(source, frame)
  if self.drawn == self.version then
    return self.cube, nil
  elseif frame.graph:add(self) then
    frame.graph:write(self, self.resource:setSize(SIDE, SIDE))
    self.list:prepare(frame)
    self.list:provideNeeds(frame, self)
  end
  return self.cube, self.resource
end

return NodeCubeJob
