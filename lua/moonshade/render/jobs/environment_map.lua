-- The cube maps that are made from an environment's texture. Each is drawn again only when that texture has changed.

local Job = require("moonshade.graph.job")
local Resource = require("moonshade.graph.resource")
local Texture = require("moonshade.resources.texture")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local euler = require("moonshade.render.euler")
local formats = require("moonshade.resources.formats")
local node = require("moonshade.nodes.node")
local prefilter = require("moonshade.render.prefilter")
local textureTypes = require("moonshade.resources.texture_types")
local C = require("moonshade.native").C

--- It is kept on its map, which is kept on the texture.
---@class ms.MapJob: ms.Job
---@field mapKind ms.MapKind
---@field map ms.Texture
---@field resource ms.Resource the map, and then the same as mirrors read it
---@field source ms.Texture what it is drawn from: the texture, or its sharp map
---@field blurriness? number
---@field drawn { version?: integer, blurriness?: number }
local MapJob = Job.kindOf("environment")

local function newCube(minFilter)
  return Texture.bare({ _isDrawn = true, _colorSpace = "linear", _minFilter = minFilter }, textureTypes.cube)
end

local function new(texture, kind)
  local map, name = newCube(), ("environment (%s)"):format(kind)
  -- As in three.js, an HDR panorama is mirrored without mipmaps, in which its lamps would swell.
  map._derived = kind == "sharp" and { flat = newCube("linear") } or {}
  map._job = Job.new(MapJob, { name = name, mapKind = kind, map = map, drawn = {} })
  map._job.resource, texture._derived[kind] = Resource.ofTextures(name, { map, map._derived.flat }), map
  return map._job
end

---@return boolean
function MapJob:isOutdated()
  return self.drawn.version ~= C.ms_texture_version(self.source._handle) or self.drawn.blurriness ~= self.blurriness
end

---@param frame ms.Frame
function MapJob:run(frame)
  if not self:isOutdated() then
    return
  elseif self.mapKind == "sharp" then
    prefilter.copy(frame, self.source, self.map)
    C.ms_texture_share(self.map._derived.flat._handle, self.map._handle)
  elseif self.blurriness then
    prefilter.blur(frame, self.source, self.map, self.blurriness)
  else
    prefilter.convolve(frame, self.source, self.map)
  end
  self.drawn.version, self.drawn.blurriness = C.ms_texture_version(self.source._handle), self.blurriness
end

--- Returns the job of this kind of map, which is in the graph only if the map is or will be outdated.
---@param frame ms.Frame
---@param texture ms.Texture
---@param live? ms.Resource which a job of this frame draws the texture as
---@return ms.MapJob
local function declare(frame, texture, kind, blurriness, live)
  local sharp = kind ~= "sharp" and declare(frame, texture, "sharp", nil, live)
  local self = texture._derived[kind] and texture._derived[kind]._job or new(texture, kind)
  self.source, self.blurriness = sharp and sharp.map or texture, blurriness
  local input = sharp and sharp.resource or live
  if (input and input.writer or self:isOutdated()) and frame.graph:add(self) then
    local side = prefilter.sideFor(texture)
    frame.graph:write(self, self.resource:setSize(side, side))
    prefilter.build(frame, self, not sharp and texture)
    self.isCached = true
    if input then
      self:read(input)
    end
  end
  return self
end

local inverse = {}

--- The view block gets the matrix from view space to the environment's, so that a pixel pays for one product.
---@param list ms.DrawList
local function place(list, scene)
  euler.inverseMatrix(scene._environmentRotation, inverse)
  local world, product = list.viewpoint.world, list.uniforms.environmentRotation
  for column = 0, 2 do
    local x, y, z = world[column], world[column + 4], world[column + 8]
    product[column * 4] = inverse[1] * x + inverse[4] * y + inverse[7] * z
    product[column * 4 + 1] = inverse[2] * x + inverse[5] * y + inverse[8] * z
    product[column * 4 + 2] = inverse[3] * x + inverse[6] * y + inverse[9] * z
  end
  list.uniforms.environmentIntensity = scene._environmentIntensity or 1
end

---@param need ms.MapReader
---@param frame ms.Frame
---@param reader ms.Job
function MapJob.provide(need, frame, reader)
  local view, texture = reader.view, need.texture
  if not texture then
    texture = view.scene._environment
    place(reader.list, view.scene)
  end
  local live
  if need.map and node.is(texture) then
    texture, live = require("moonshade.render.jobs.node_cube").declare(frame, texture --[[@as ms.Node]])
  end
  if not need.map then
    return
  elseif class.isDisposed(texture) then
    errors.raise("cannot draw the scene: a texture that is an environment or an envMap was disposed")
  elseif view and view.leftOut == texture and reader.kind ~= "shadows" then
    view:leaveOut(reader, need.slot)
    return
  end
  live = live or Texture.live[texture] and frame:provide(texture._need, reader)
  local isFlat = need.map == "sharp" and not texture.isCubeTexture and formats[texture._format].isFloat
  texture = Texture.lenderIfAlike(texture)
  texture._derived = texture._derived or {}
  local blurriness = need.map == "blurred" and view.scene.backgroundBlurriness or nil
  reader:read(declare(frame, texture, need.map, blurriness, live).resource, need.slot, isFlat and 2 or 1)
end

return MapJob
