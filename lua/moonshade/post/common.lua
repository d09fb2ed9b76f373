-- What the ready-made stages share: their input as a texture, and their live parameters.

local N = require("moonshade.nodes.core")
local errors = require("moonshade.base.errors")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local rtt = require("moonshade.render.jobs.rtt")
local stageTexture = require("moonshade.render.stage_texture")
local textures = require("moonshade.nodes.textures")
local uniforms = require("moonshade.nodes.uniforms")
local values = require("moonshade.nodes.values")

local common = {}

local SOURCE = values.slotKind("vec4")

--- Any value that a stage can take as a picture, as a vec4.
---@param value any
---@param label string
---@return ms.Node
function common.color(value, label)
  return values.convert(SOURCE.check(values.node(value, label), label), "vec4", label)
end

--- The image that a node shows whole and as it is, if it is a texture node.
---@param value any
---@return ms.Image?
function common.imageOf(value)
  local lookup = node.is(value) and textures.lookupOf(value)
  if lookup and not lookup.image.type and (lookup.uv == nil or lookup.uv == N.screenUV) then
    return lookup.image
  end
end

---@param image? ms.Image
---@return ms.Measure
local function measureOf(image)
  if image and image.texture then
    return function()
      return image.texture.width, image.texture.height
    end
  end
  return image and image.measure or stageTexture.frameSize
end

--- A smoothly filtered vec4 texture, sampled from the top-left: the value itself, or else a copy.
---@param value any
---@param label string
---@return ms.Node texture
---@return ms.Measure
function common.texture(value, label)
  local color, image = common.color(value, label), common.imageOf(value)
  local measure = measureOf(image)
  if image and image.isTopDown and not image.finish and not image.isUnfiltered then
    return value, measure
  end
  return rtt.new(color, { measure = measure, label = label }), measure
end

--- A stage's colour, with another alpha on a transparent frame. Any other frame builds and draws nothing for that.
---@param color ms.Node
---@param cover ms.Node
---@return ms.Node
function common.withCover(color, cover)
  return primitives.late("vec4", function(builder)
    return builder.subject.mode.keepsAlpha and N.vec4(color.rgb, cover) or color
  end, false, { color, cover })
end

--- A node as it is; a plain value as a uniform, which its `.value` changes.
---@param value any
---@param default any
---@param type string
---@param label string
---@return ms.Node
function common.parameter(value, default, type, label)
  if value == nil then
    return uniforms.new(default, type)
  end
  local checked = values.slotKind(type).check(values.expect(value, type, label), label)
  if node.is(value) then
    return value.type == type and value or checked
  end
  return uniforms.new(type == "vec2" and tonumber(value) and { value, value } or value, type)
end

local function addParameter(members, stageName, name, parameter)
  members.get[name] = function()
    return parameter
  end
  members.set[name] = function(_, value)
    if node.is(value) then
      errors.raise("%s's %s can be a node only when the stage is made: assign a plain value", stageName, name)
    end
    parameter.value = value
  end
end

local function addResolution(members, stageName, resolution)
  function members.get.resolutionScale()
    return resolution.scale
  end
  function members.set.resolutionScale(_, scale)
    resolution.scale = stageTexture.scaleKind.check(scale, stageName .. "'s resolutionScale")
  end
  function members.methods.setResolutionScale(self, scale)
    self.resolutionScale = scale
    return self
  end
end

--- What a look that needs no texture returns: its colour, with its parameters as members.
---@param stageName string
---@param color ms.Node
---@param parameters table<string, ms.Node>
---@return ms.Node
function common.inline(stageName, color, parameters)
  local members = { get = {}, set = {}, methods = {} }
  for name, parameter in pairs(parameters) do
    addParameter(members, stageName, name, parameter)
  end
  color._members = members
  return color
end

--- What a stage's function returns: its texture, with its parameters as members.
---@param stageName string
---@param texture ms.Node
---@param parameters table<string, ms.Node>
---@param resolution? { scale: number }
---@return ms.Node
function common.result(stageName, texture, parameters, resolution)
  local members, plain = stageTexture.members(), texture:sample(N.screenUV)
  function members.methods.getTextureNode()
    return plain
  end
  for name, parameter in pairs(parameters) do
    addParameter(members, stageName, name, parameter)
  end
  if resolution then
    addResolution(members, stageName, resolution)
  end
  texture._members = members
  return texture
end

return common
