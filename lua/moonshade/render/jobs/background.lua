-- A scene's background, when it is a texture or a node: the inside of a sphere that goes where the camera goes.

local BasicMaterial = require("moonshade.materials.basic")
local DrawList = require("moonshade.render.draw_list")
local Job = require("moonshade.graph.job")
local Mesh = require("moonshade.scene.mesh")
local N = require("moonshade.nodes.core")
local SceneJob = require("moonshade.render.jobs.scene")
local Texture = require("moonshade.resources.texture")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local euler = require("moonshade.render.euler")
local node = require("moonshade.nodes.node")
local screenInputs = require("moonshade.nodes.screen_inputs")
local shapeGeometry = require("moonshade.resources.shape_geometry")
local textures = require("moonshade.nodes.textures")
local view = require("moonshade.nodes.view_block").nodes

local sphere = shapeGeometry.constructor("Sphere")({ widthSegments = 32, heightSegments = 32 })

local function clipPosition()
  -- An orthographic camera sees the sphere at its true size, so there it must be wider than the view.
  local projection = N.cameraProjectionMatrix
  local scales = N.abs(N.vec2(projection:element(0).x, projection:element(1).y))
  local radius = N.max(3 / scales.y, 1.1 * N.length(1 / scales))
  local direction = N.mat3(N.cameraViewMatrix) * N.positionGeometry * N.mix(1, radius, view.isOrthographic)
  local centred = (projection * N.vec4(direction, 0)).xyw
  local w = centred.z + view.isOrthographic
  return N.vec4(centred.xy, 0, w)
end

---@class ms.BackgroundJob: ms.SceneJob
---@field source ms.Texture|ms.Node
---@field look? function which of the looks below its material has
---@field direction ms.Node in which this pixel sees the background; not of unit length
---@field rotation ms.Node
---@field intensity ms.Node
---@field blurriness ms.Node
local BackgroundJob = Job.kindOf("background")
BackgroundJob.run = SceneJob.run
BackgroundJob.name, BackgroundJob.clearColor, BackgroundJob.isUnfinished = "background", { 0, 0, 0 }, true

local looks = {}

function looks.node(self)
  local function direction(sampled)
    local lookup = textures.lookupOf(sampled)
    return (not lookup or lookup.image.isCube) and self.direction or nil
  end
  local function roughness(sampled)
    return not textures.lookupOf(sampled) and self.blurriness or nil
  end
  return N.context(self.source, { getUV = direction, getTextureLevel = roughness })
end

function looks.picture(self)
  local uv = (screenInputs.fragmentCoordinate.xy - view.viewport.xy) / view.viewport.zw
  return N.replaceDefaultUV(uv, N.texture(self.source))
end

function looks.cube(self)
  return N.cubeTexture(self.source, self.direction)
end

--- The coordinates jump at the seam, where the driver's own choice of mip level would draw a line.
function looks.panorama(self)
  local direction, panorama = N.normalize(self.direction), N.texture(self.source)
  local texelsAPixel = N.length(N.dFdy(direction)) * N.float(panorama:size().y) / math.pi
  return panorama:sample(N.equirectUV(direction)):level(N.log2(N.max(texelsAPixel, 1)))
end

function looks.blurred(self)
  return require("moonshade.nodes.environment_maps").newReader("blurred", self.source):atLevel(self.direction, 0)
end

local function lookOf(source, scene)
  if node.is(source) then
    return looks.node
  elseif class.isDisposed(source) then
    errors.raise("cannot draw the background: its texture was disposed")
  elseif not (source.isCubeTexture or Texture.isPanorama(source, source == scene._environment)) then
    return looks.picture
  elseif scene.backgroundBlurriness > 0 then
    return looks.blurred
  end
  return source.isCubeTexture and looks.cube or looks.panorama
end

local inverse = {}

local function new(owner, source)
  local material = BasicMaterial({ vertexNode = clipPosition(), side = "back", depthTest = false, fog = false })
  local mesh = Mesh.new({ geometry = sphere, material = material, frustumCulled = false })
  material._label, mesh._label = "the background", "the background"
  local self = SceneJob.new(owner, DrawList.new({ root = mesh }), BackgroundJob) --[[@as ms.BackgroundJob]]
  self.source, self.rotation = source, N.uniform(euler.inverseMatrix(nil, inverse), "mat3")
  self.intensity, self.blurriness = N.uniform(1), N.uniform(0)
  self.direction = N.varying(self.rotation * N.positionGeometry)
  return self
end

--- The job that draws a view's background, with its needs provided for.
---@param frame ms.Frame
---@param owner ms.View
---@param source ms.Texture|ms.Node
---@return ms.BackgroundJob
function BackgroundJob.survey(frame, owner, source)
  local self = owner.background and owner.background.source == source and owner.background or new(owner, source)
  local scene, list, objects = owner.scene, self.list, owner.objects
  local look = lookOf(source, scene)
  if look ~= self.look then
    list.root.material.colorNode, self.look = N.vec4(look(self)) * self.intensity, look
    list.root.material.mrtNode = look == looks.picture and N.mrt({ velocity = N.vec4(0, 0, 0, 1) }) or nil
  end
  self.rotation.value = euler.inverseMatrix(scene._backgroundRotation, inverse)
  self.intensity.value, self.blurriness.value = scene.backgroundIntensity, scene.backgroundBlurriness
  list.mode, list.width, list.height, list.leftOut = objects.mode, objects.width, objects.height, objects.leftOut
  list.viewpoint:follow(owner.viewpoint)
  frame.graph:add(self)
  list:prepare(frame)
  list:provideNeeds(frame, self)
  return self
end

return BackgroundJob
