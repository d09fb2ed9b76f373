-- One Shadertoy shader over a whole frame: an ordinary effect, material and mesh, and the feeding of its inputs.

local Effect = require("moonshade.effect.effect")
local Geometry = require("moonshade.resources.geometry")
local Material = require("moonshade.effect.material")
local Mesh = require("moonshade.scene.mesh")
local Scene = require("moonshade.scene.scene")
local ffi = require("ffi")
local sampling = require("moonshade.resources.sampling")
local stock = require("moonshade.resources.stock")
local C = require("moonshade.native").C

---@class ms.ToyLayer
---@field scene ms.Object
---@field material any
---@field inputs ms.ToyInputs
---@field private properties table<string, any>
---@field private sizes number[][] for iChannelResolution
local Layer = {}
Layer.__index = Layer

local VERTEX = "in vec3 position;\nvoid main() { gl_Position = vec4(position, 1); }"
local TRIANGLE = { -1, -1, 0, 3, -1, 0, -1, 3, 0 }

--- The site's defaults: pictures repeat and have mipmaps, buffers do neither, and the keyboard is not filtered.
---@param channel ms.ToyChannel
local function samplerOf(channel)
  local isPicture = channel.texture ~= nil
  local wrap = channel.WrapMode or isPicture and "Repeat" or "Clamp"
  local shrinking = channel.MinFilter or isPicture and "LinearMipMapLinear" or channel.buffer and "Linear" or "Nearest"
  local sampler = ffi.new("ms_sampler")
  sampling.describe(sampler, wrap, (channel.MagFilter or shrinking):find("^Nearest") and "nearest" or "linear", 1)
  -- Nearest, given as the only filter, turns a picture's mipmaps off as well.
  local isOnlyNearest = channel.MagFilter == "Nearest" and not channel.MinFilter
  sampler.mipmaps = shrinking:find("MipMap") ~= nil and not isOnlyNearest
  return sampler
end

---@param file ms.ToyFile
---@return ms.ToyLayer
function Layer.new(file)
  local pass = { vert = VERTEX, frag = file.stage, isRaw = true, states = { depthTest = false, blending = "none" } }
  local material = Material.new({ effect = Effect.new({ techniques = { { passes = { pass } } } }) })
  local mesh =
    Mesh.new({ geometry = Geometry.new({ position = TRIANGLE }), material = material, frustumCulled = false })
  material._label, mesh._label = file.path, file.path
  local self =
    setmetatable({ scene = Scene.new({ mesh }), material = material, inputs = file.inputs, sizes = {} }, Layer)
  self.scene._isFlat = true -- no camera moves its picture
  self.properties = material._passes[1]._layout.properties
  for index = 0, math.max(table.maxn(file.inputs.channels), 3) do
    local name, channel = "iChannel" .. index, file.inputs.channels[index]
    self.sizes[index + 1] = { 0, 0, 1 }
    if channel then
      C.ms_pass_set_sampler(material._passes[1]._handle, self.properties[name].offset, samplerOf(channel))
    else
      material:setProperty(name, stock.texture("black"))
    end
  end
  for _, uniform in ipairs(file.inputs.uniforms) do
    material:setProperty(uniform.name, #uniform.value > 1 and uniform.value or uniform.value[1])
  end
  return self
end

--- Sets those of the values that the shader declares.
---@param values table<string, any>
function Layer:feed(values)
  for name, value in pairs(values) do
    if self.properties[name] then
      self.material:setProperty(name, value)
    end
  end
end

---@param textureOf fun(channel: ms.ToyChannel): ms.Texture
function Layer:connect(textureOf)
  for index, channel in pairs(self.inputs.channels) do
    local texture, size = textureOf(channel), self.sizes[index + 1]
    size[1], size[2] = texture.width, texture.height
    self.material:setProperty("iChannel" .. index, texture)
  end
  self.material:setProperty("iChannelResolution", self.sizes)
end

return Layer
