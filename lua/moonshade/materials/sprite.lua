-- ms.SpriteMaterial: lays its geometry flat in the view, around the object's position or around positionNode.

local N = require("moonshade.nodes.core")
local common = require("moonshade.materials.common")
local inputs = require("moonshade.nodes.inputs")
local objectData = require("moonshade.nodes.object_data")
local view = require("moonshade.nodes.view_block").nodes
local viewer = require("moonshade.nodes.viewer")

---@type ms.Feature
local billboard = {
  properties = {
    rotation = { value = 0, doc = "Radians, anticlockwise." },
    sizeAttenuation = { value = true, doc = "Whether it shrinks with distance, under a perspective camera." },
  },
  slots = function(slots, p)
    slots.rotation = p.rotation
  end,
}

--- In a shadow map it faces the light itself, so that the six sides of a point light agree.
local function facingLight(anchor, offset)
  local toLight = N.normalize(N.mix(-anchor, N.vec3(0, 0, 1), view.isOrthographic))
  local level = N.cross(N.cameraViewMatrix:element(1).xyz, toLight)
  local across = N.normalize(N.select(N.dot(level, level):greaterThan(1e-8), level, N.cameraViewMatrix:element(0).xyz))
  return anchor + across * offset.x + N.cross(toLight, across) * offset.y
end

local function prepare(builder, slots)
  local subject, world = builder.subject, N.modelWorldMatrix
  local anchor = N.modelViewMatrix * N.vec4(slots.position and N.positionLocal or N.vec3(0), 1)
  builder.shared.facesCamera = true
  if slots.position then
    -- Defined here and not afterwards, since the view position below must follow from it.
    builder:define(inputs.position, slots.position)
    slots.position = nil
  end
  local keepsSize = (1 - N.float(subject.p.sizeAttenuation)) * (1 - viewer.isOrthographic)
  local scale = N.vec2(N.length(world:element(0).xyz), N.length(world:element(1).xyz)) * (slots.scale or 1)
  local center = subject.traits.sprite and objectData.row(objectData.address + objectData.HEADER.center / 4).xy or 0.5
  local corner = (N.positionGeometry.xy + 0.5 - center) * scale * N.mix(1, viewer.depthOf(anchor.xyz), keepsSize)
  local offset = N.rotate(corner, slots.rotation)
  local placed = subject.mode.depthOnly and facingLight(anchor.xyz, offset) or N.vec3(anchor.xy + offset, anchor.z)
  builder:define(inputs.viewPosition, placed)
  builder:define(N.normalViewGeometry, N.vec3(0, 0, 1))
  -- It always faces the camera, whatever a mirrored parent does to its winding.
  builder.states.side, builder.states.forceSinglePass = "double", true
end

local model = { name = "Sprite", slots = { rotation = "float", scale = "vec2" }, prepare = prepare, strays = true }

return common.define(model, { common.color, billboard }, { transparent = true })
