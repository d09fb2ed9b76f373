-- A ray's search in progress, and the hits that it has found.

local drawnParts = require("moonshade.scene.drawn_parts")

local Search = {}

---@class ms.Search
---@field origin ms.Vec3
---@field direction ms.Vec3 of length 1
---@field near number
---@field far number unless all hits are wanted, it shrinks to the distance of each
---@field forward ms.Vec3 what depth is measured along
---@field turn ms.Quat that of whatever faces the viewer
---@field camera? ms.Camera for a ray through its pixel at x, y
---@field x? number
---@field y? number
---@field pixelRatio? number
---@field threshold? number for any other ray: how far it may pass from a line or a point
---@field override? ms.Material the scene's
---@field object ms.Object the one in hand
---@field cuts? ms.Cuts that apply to it
---@field hit? ms.Hit the nearest
---@field hits? ms.Hit[] all, if they are wanted
---@field [string] any

--- Notes a hit on the object in hand, unless a clipping plane cuts it away.
---@param search ms.Search
---@param part { material: ms.Material, isGLSL?: boolean }
---@param hit table with its `distance`, which is in range
function Search.record(search, part, hit)
  hit.point = hit.point or search.origin + search.direction * hit.distance
  if not drawnParts.isCutAway(part, search.cuts, hit.point) then
    hit.object, hit.normal = search.object, hit.normal or -search.direction
    if search.hits then
      table.insert(search.hits, hit)
    else
      search.hit, search.far = hit, hit.distance
    end
  end
end

-- Hits that repeat one another lie within so many places in a sorted list.
local MOST_REPEATS = 32

--- As a ray meets both triangles at an edge, both segments at a joint, or one surface in two passes.
local function isRepeat(hit, kept)
  local slack = 1e-9 * (math.abs(hit.distance) + hit.point:length())
  for i = #kept, math.max(#kept - MOST_REPEATS, 1), -1 do
    local other = kept[i]
    if hit.distance - other.distance > slack then
      break
    elseif other.object == hit.object and other.instance == hit.instance then
      if (hit.point - other.point):length() <= slack and (hit.index == other.index or not hit.object.isPoints) then
        return true
      end
    end
  end
  return false
end

--- From near to far, and each place once.
---@param hits ms.Hit[]
---@return ms.Hit[]
function Search.sorted(hits)
  local found, kept = {}, {}
  for i, hit in ipairs(hits) do
    found[hit] = i
  end
  table.sort(hits, function(a, b)
    return a.distance < b.distance or a.distance == b.distance and found[a] < found[b]
  end)
  for _, hit in ipairs(hits) do
    kept[#kept + 1] = not isRepeat(hit, kept) and hit or nil
  end
  return kept
end

return Search
