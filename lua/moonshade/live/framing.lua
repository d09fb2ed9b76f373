-- The camera for a scene that has none.

local Camera = require("moonshade.scene.camera")

local framing = {}

--- A scene's `_outline`, if it has one, is framed in place of its bounds: a solid of revolution about the vertical
--- through `center`, which therefore stays in view while the camera goes round.
---@class ms.Outline
---@field center ms.Vec3
---@field radius number of a sphere around it
---@field rims { y: number, radius: number }[] circles, by their height above the centre, whose hull it is
---@field showsBacks? boolean it would be invisible from some side, if back faces were culled
---@field turn number from where it is seen: radians from +Z towards +X
---@field rise number and above the horizon

local FOV = 40
local MARGIN = 1.1

-- A long lens, as for a portrait.
local OUTLINE_FOV = 30

--- The sphere around the scene; a unit one where the scene is empty or has no finite size.
---@param scene any
---@return number x, number y, number z, number radius
local function boundingSphere(scene)
  local bounds = scene:getBounds()
  local radius = bounds.size:length() / 2
  if radius > 0 and radius < math.huge then
    return bounds.center.x, bounds.center.y, bounds.center.z, radius
  end
  return 0, 0, 0, 1
end

--- The least distance at which every rim lies inside the four sides of the view.
---@param outline ms.Outline
---@param aspect number
---@return number
local function distanceToFit(outline, aspect)
  local steepness = MARGIN / math.tan(math.rad(OUTLINE_FOV) / 2)
  local sine, cosine, distance = math.sin(outline.rise), math.cos(outline.rise), 0
  for _, rim in ipairs(outline.rims) do
    local sides = rim.y * sine + rim.radius * math.sqrt((steepness / aspect) ^ 2 + cosine ^ 2)
    local top = rim.y * (sine + cosine * steepness) + rim.radius * math.abs(cosine - sine * steepness)
    local bottom = rim.y * (sine - cosine * steepness) + rim.radius * math.abs(cosine + sine * steepness)
    distance = math.max(distance, sides, top, bottom)
  end
  return distance
end

---@param outline ms.Outline
---@param aspect number
---@return any camera
local function cameraForOutline(outline, aspect)
  local center, distance = outline.center, distanceToFit(outline, aspect)
  local level = distance * math.cos(outline.rise)
  return Camera.newPerspective({
    fov = OUTLINE_FOV,
    near = distance / 200,
    far = distance * 50,
    position = {
      center.x + level * math.sin(outline.turn),
      center.y + distance * math.sin(outline.rise),
      center.z + level * math.cos(outline.turn),
    },
    lookAt = center,
  })
end

--- Looks at the whole scene: from the front, along -Z, unless it has an outline.
---@param scene any
---@param aspect number the frame's width over its height
---@return any camera
function framing.cameraFor(scene, aspect)
  if scene._outline then
    return cameraForOutline(scene._outline, aspect)
  end
  local x, y, z, radius = boundingSphere(scene)
  local narrowerHalfAngle = math.atan(math.tan(math.rad(FOV) / 2) * math.min(aspect, 1))
  local distance = radius * MARGIN / math.sin(narrowerHalfAngle)
  -- The depth range leaves room for objects that move.
  return Camera.newPerspective({
    fov = FOV,
    near = distance / 100,
    far = distance * 100,
    position = { x, y, z + distance },
  })
end

return framing
