-- The camera that sizes on the screen are measured in. While a shadow map is drawn, that is not the one that draws.

local N = require("moonshade.nodes.core")
local primitives = require("moonshade.nodes.primitives")
local view = require("moonshade.nodes.view_block").nodes

local viewer = {}

local function either(inPicture, inShadow)
  return primitives.late("float", function(builder)
    return builder.subject.mode.depthOnly and inShadow or inPicture
  end, false, { inPicture, inShadow })
end

--- 1 or 0.
viewer.isOrthographic = either(view.isOrthographic, view.viewerLens.x)

--- Of its viewport, in pixels.
viewer.height = either(view.viewport.w, view.viewerLens.y)

--- How far a point lies in front of it.
---@param point ms.Node in the view that is drawn
---@return ms.Node
function viewer.depthOf(point)
  return either(-point.z, N.dot(view.viewerPlane, N.cameraWorldMatrix * N.vec4(point, 1)))
end

--- How many texels of the shadow map one of its pixels covers.
---@param point ms.Node in the light's view
---@return ms.Node
function viewer.texelsAPixel(point)
  local pixel = view.viewerLens.z * N.mix(viewer.depthOf(point), 1, viewer.isOrthographic)
  return N.abs(
    pixel * N.cameraProjectionMatrix:element(1).y * view.viewport.w / (2 * N.mix(-point.z, 1, view.isOrthographic))
  )
end

return viewer
