-- What lies behind the surface that is being drawn: the colour so far, and the depth of the opaque objects.

local N = require("moonshade.nodes.core")
local builtin = require("moonshade.nodes.builtin")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local screenInputs = require("moonshade.nodes.screen_inputs")
local textures = require("moonshade.nodes.textures")
local values = require("moonshade.nodes.values")
local view = require("moonshade.nodes.view_block").nodes

local backdrop = { colorSlot = textures.newSlot(), levelsSlot = textures.newSlot(), depthSlot = textures.newSlot() }

--- An image that has its material drawn after the opaque objects.
---@param slot ms.Source
---@param part string of what is behind
---@return ms.Image
local function imageOf(slot, part, fields)
  local need = { kind = "behind", part = part }
  function fields.find(builder)
    builder.states.drawsLate = true
    builder:need(need)
    return slot
  end
  return fields
end

--- The colour with mip levels, sampled with (0, 0) at the bottom-left.
backdrop.withLevels = textures.sample({ image = imageOf(backdrop.levelsSlot, "levels", {}), uv = N.uv() })

--- Has the copy of the colour taken again, once the far walls of double-sided materials are in the picture.
---@type ms.Need
backdrop.FAR_WALLS = { kind = "behind", part = "farWalls" }

local function red(texel)
  return texel.x
end

local color = textures.sample({ image = imageOf(backdrop.colorSlot, "color", { isTopDown = true }), uv = N.screenUV })
local depthImage = imageOf(backdrop.depthSlot, "depth", { isTopDown = true, finish = red })
local depth = textures.sample({ image = depthImage, uv = N.screenUV }, "float")

--- The point in the view that this pixel shows, at a value from a depth buffer.
---@param value ms.Node
---@return ms.Node
function backdrop.positionAt(value)
  local across = (screenInputs.fragmentCoordinate.xy - view.viewport.xy) / view.viewport.zw * 2 - 1
  local function at(z)
    local point = view.projectionMatrixInverse * N.vec4(across, z, 1)
    return point.xyz / N.max(point.w, 1 / (N.abs(view.far) * 1e3 + 1e3))
  end
  return primitives.late("vec3", function(builder)
    local usual = at(value * 2 - 1)
    if not builder.subject.mode.logarithmicDepth then
      return usual
    end
    local distance, nearest = N.exp2(N.mix(N.log2(view.near), N.log2(view.far), value)), at(-1)
    return N.select(view.isOrthographic:greaterThan(0), usual, nearest * (distance / -nearest.z))
  end, false, { value })
end

local function between(viewZ)
  return (-viewZ - view.near) / (view.far - view.near)
end

registry.define("viewportSharedTexture", {
  doc = "viewportSharedTexture([uv]): the colour behind this surface, from the top-left. The material is then drawn "
    .. "after the opaque objects.",
  example = "N.viewportSharedTexture(N.screenUV + 0.01)",
}, function(uv)
  return uv ~= nil and color:sample(uv) or color
end)

registry.define("viewportDepthTexture", {
  doc = "viewportDepthTexture([uv]): the depth buffer's value behind this surface, from 0 to 1.",
  example = "N.viewportDepthTexture()",
}, function(uv)
  return uv ~= nil and depth:sample(uv) or depth
end)

registry.define("linearDepth", {
  doc = "linearDepth([depth]): a value of the depth buffer, or else this pixel's own, as 0 at the camera's near plane "
    .. "and 1 at its far.",
  example = "N.viewportLinearDepth - N.linearDepth()",
}, function(value)
  if value == nil then
    return between(N.positionView.z)
  end
  return between(backdrop.positionAt(values.expect(value, "float", "linearDepth's argument")).z)
end)

builtin.export("viewportLinearDepth", "The linearDepth of what is behind this surface.", N.linearDepth(depth))

registry.define("viewportSafeUV", {
  doc = "viewportSafeUV([uv]): the coordinates, unless something there is in front of this surface, and then screenUV.",
  example = "N.viewportSharedTexture(N.viewportSafeUV(N.screenUV + 0.1))",
}, function(uv)
  uv = uv ~= nil and values.expect(uv, "vec2", "viewportSafeUV's argument") or N.screenUV
  return N.select(backdrop.positionAt(depth:sample(uv)).z:greaterThan(N.positionView.z), N.screenUV, uv)
end)

return backdrop
