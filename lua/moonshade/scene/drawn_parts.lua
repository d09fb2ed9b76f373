-- What of an object reaches the picture, for those who ask on the CPU: its drawn ranges, and where planes cut them.

local class = require("moonshade.base.class")
local clipping = require("moonshade.resources.clipping")

local drawnParts = {}

--- A range of indices, as one pass draws it.
---@class ms.DrawnPart
---@field first integer
---@field last integer
---@field material ms.Material
---@field side "front"|"back"|"double"
---@field primitive string
---@field isBillboard boolean it lies flat in the view
---@field isGLSL boolean

local function addPasses(parts, object, material, first, last)
  for _, pass in ipairs(material.passes) do
    local states, template = pass._states, pass._template
    if states.visible and (not template.switch or pass._defines[template.switch]) then
      local isGLSL = template.shader ~= nil
      local isBillboard = template.model.name == "Sprite" or isGLSL and object.isSprite or false
      parts[#parts + 1] = {
        first = first,
        last = last,
        material = material,
        side = (states.wireframe or isBillboard) and "double" or states.side,
        primitive = states.primitive or object._traits and object._traits.primitive or "triangles",
        isBillboard = isBillboard,
        isGLSL = isGLSL,
      }
    end
  end
end

---@param object ms.Object
---@param geometry ms.Geometry its own, or a member's
---@param override? ms.Material the scene's
---@return ms.DrawnPart[]
function drawnParts.of(object, geometry, override)
  local total = geometry._arrays.index and geometry._arrays.index.length or geometry.vertexCount
  local materials, parts = object.material, {}
  if class.of(materials) or class.isDisposed(materials) or not object._geometry or not geometry._groups then
    addPasses(parts, object, override or object:getRenderMaterial(), 0, total - 1)
    return parts
  end
  for index, group in ipairs(geometry._groups) do
    if materials[group.material or index] then
      local material = override or object:getRenderMaterial(group.material or index)
      addPasses(parts, object, material, group.start, math.min(group.start + group.count, total) - 1)
    end
  end
  return parts
end

--- A quick answer for the commonest objects: true if it draws nothing but triangles, where its geometry has them.
---@param object ms.Object
---@param override? ms.Material
---@return boolean
function drawnParts.arePlain(object, override)
  local traits, instances = rawget(object, "_traits"), rawget(object, "_instances")
  local passes = rawget(override or instances and instances[1] or object._material, "_passes")
  if
    not passes
    or #passes ~= 1
    or rawget(object, "_listedMaterials")
    or traits and (traits.primitive or traits.sprite)
  then
    return false
  end
  return not passes[1]._states.primitive and passes[1]._template.model.name ~= "Sprite"
end

--- The lists of planes that apply to an object, from the innermost group's to the renderer's.
---@class ms.Cuts
---@field planes table[]
---@field isIntersection? boolean
---@field outer? ms.Cuts

--- Those that apply below an object.
---@param object ms.Object
---@param outer? ms.Cuts
---@return ms.Cuts?
function drawnParts.cutsBelow(object, outer)
  local planes = rawget(object, "_clippingPlanes")
  return planes and object.enabled and { planes = planes, isIntersection = object.clipIntersection, outer = outer }
    or outer
end

--- As effect/clipping.lua has it: any one plane of a union cuts, but the planes of all the intersections must agree.
---@param part ms.DrawnPart
---@param cuts? ms.Cuts
---@param point ms.Vec3 in the world
---@return boolean
function drawnParts.isCutAway(part, cuts, point)
  local material, farthest = part.material, nil
  if part.isGLSL then
    return false
  elseif material.clippingPlanes then
    cuts = { planes = material.clippingPlanes, isIntersection = material.clipIntersection, outer = cuts }
  end
  while cuts do
    for index = 1, #cuts.planes do
      local distance = clipping.distance(cuts.planes, index, point)
      if cuts.isIntersection then
        farthest = math.max(farthest or distance, distance)
      elseif distance < 0 then
        return true
      end
    end
    cuts = cuts.outer
  end
  return farthest ~= nil and farthest < 0
end

return drawnParts
