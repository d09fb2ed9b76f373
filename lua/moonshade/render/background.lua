-- A scene's background, when it is a texture or a node: the inside of a sphere that goes where the camera goes.

local BasicMaterial = require("moonshade.materials.basic")
local Drawer = require("moonshade.render.drawer")
local Mesh = require("moonshade.scene.mesh")
local N = require("moonshade.nodes.core")
local Texture = require("moonshade.resources.texture")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local euler = require("moonshade.render.euler")
local node = require("moonshade.nodes.node")
local screenInputs = require("moonshade.nodes.screen_inputs")
local shapeGeometry = require("moonshade.resources.shape_geometry")
local textures = require("moonshade.nodes.textures")
local view = require("moonshade.nodes.view_block").nodes

local background = {}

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

---@class ms.Backdrop: ms.Drawer
---@field source ms.Texture|ms.Node
---@field look? function which of the looks below its material has
---@field direction ms.Node in which this pixel sees the background; not of unit length
---@field rotation ms.Node
---@field intensity ms.Node
---@field blurriness ms.Node
local Backdrop = setmetatable({}, Drawer)
Backdrop.__index = Backdrop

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
  return require("moonshade.render.environment_maps").newReader("blurred", self.source):atLevel(self.direction, 0)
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

function Backdrop:draw()
  local scene = self.scene --[[@as ms.Object]]
  local look = lookOf(self.source, scene)
  if look ~= self.look then
    self.root.material.colorNode, self.look = N.vec4(look(self)) * self.intensity, look
  end
  self.rotation.value = euler.inverseMatrix(scene._backgroundRotation, inverse)
  self.intensity.value, self.blurriness.value = scene.backgroundIntensity, scene.backgroundBlurriness
  Drawer.draw(self)
end

--- A drawer of the background, to which its owner gives a scene, a camera, a view and a framebuffer.
---@param source ms.Texture|ms.Node
---@return ms.Drawer
function background.drawer(source)
  local material = BasicMaterial({ vertexNode = clipPosition(), side = "back", depthTest = false, fog = false })
  local mesh = Mesh.new({ geometry = sphere, material = material, frustumCulled = false })
  material._label, mesh._label = "the background", "the background"
  local self = setmetatable(Drawer.new({ root = mesh, source = source }), Backdrop) --[[@as ms.Backdrop]]
  self.rotation = N.uniform(euler.inverseMatrix(nil, inverse), "mat3")
  self.intensity, self.blurriness = N.uniform(1), N.uniform(0)
  self.direction = N.varying(self.rotation * N.positionGeometry)
  return self
end

return background
