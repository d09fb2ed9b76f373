-- The frame that tangent-space maps are read in: from the geometry's tangents, or else from the map's own coordinates.

local N = require("moonshade.nodes.core")
local inputs = require("moonshade.nodes.inputs")
local primitives = require("moonshade.nodes.primitives")
local textures = require("moonshade.nodes.textures")

local tangentFrame = {}

---@alias ms.TangentFrame { tangent: ms.Node, bitangent: ms.Node } directions in the view

local unit = inputs.unit

--- From the changes across a pixel (Schüler 2013, "Followup: Normal Mapping Without Precomputed Tangents").
---@return ms.Node ofU
---@return ms.Node ofV
local function gradients(uv)
  local acrossX, acrossY = N.cross(N.dFdy(N.positionView), N.normalView), N.cross(N.normalView, N.dFdx(N.positionView))
  local dx, dy = N.dFdx(uv), N.dFdy(uv)
  return acrossX * dx.x + acrossY * dy.x, acrossX * dx.y + acrossY * dy.y
end

--- 1 where the normal turns over the triangle, and else 0. Interpolation rounds its length more than its direction.
local isCurved = primitives.late("float", function(builder)
  local apart = N.cross(N.normalGeometry, primitives.varying(N.normalGeometry, "cornerNormal", true))
  return builder.subject.options.flatShading and N.float(0) or N.step(1e-10, N.dot(apart, apart))
end)

--- On a flat face this is MikkTSpace's frame: square, with the tangent along a line of constant v. A curved one needs
--- tangents at its vertices for that, and without them has three.js's, in which an axis shortens as its set stretches.
---@param uv ms.Node where the map is sampled
---@param set ms.Node the same, before the texture's transform
---@return ms.TangentFrame
local function fromDerivatives(uv, set)
  local ofU, ofV = gradients(uv)
  local bitangent = unit(ofV)
  local tangent = unit(ofU - bitangent * (N.dot(ofU, bitangent) * (1 - isCurved)))
  local ofSetU, ofSetV = gradients(set)
  local squares = N.vec2(N.dot(ofSetU, ofSetU), N.dot(ofSetV, ofSetV)) + 1e-36
  local lengths = N.mix(N.vec2(1), N.sqrt(squares / N.max(squares.x, squares.y)), isCurved)
  return { tangent = tangent * lengths.x, bitangent = bitangent * lengths.y }
end

--- A cross product does not follow a mirror, so each mirror on the way to the view changes the bitangent's sign.
---@return ms.TangentFrame
local function fromAttribute()
  local toView = N.mat3(N.modelViewMatrix)
  local sign = inputs.bitangentSign * N.select(N.determinant(toView):lessThan(0), -1, 1)
  local inView = primitives.varying(N.vec4(toView * N.tangentLocal, sign), "tangentView")
  local tangent = unit(inView.xyz)
  return { tangent = tangent, bitangent = unit(N.cross(N.normalView, tangent * inputs.facing) * inView.w) }
end

--- The 2D texture nodes that a value is computed from, apart from those that only say where others are sampled.
--- It stays out of contexts and function bodies, outside which their coordinates would mean something else.
local function lookupsIn(value)
  local found, seen, pending = {}, {}, { value }
  while #pending > 0 do
    local each = table.remove(pending)
    if not seen[each] and not each.isContextNode and (not each._scope or each._scope == value._scope) then
      seen[each] = true
      local lookup = textures.lookupOf(each)
      if lookup and textures.typeOf(lookup.image).coordinates == "vec2" and not lookup.image.isTopDown then
        found[#found + 1] = each
      end
      for _, input in ipairs(not lookup and each._inputs or {}) do
        pending[#pending + 1] = input
      end
    end
  end
  return found
end

--- The coordinates that all the lookups start from; the first uv set, if they differ or there are none.
---@param builder ms.Builder
---@param lookups ms.Node[]
---@return ms.Node
local function sharedSet(builder, lookups)
  local attributes, shared = builder.subject.attributes, nil
  for i, each in ipairs(lookups) do
    local image = each._data.image
    local uv = each.uvNode or textures.defaultCoordinates(builder, image, image.find(builder))
    uv = uv._original or uv
    shared = (i == 1 or rawequal(uv, shared)) and uv or nil
  end
  return shared or N.uv(not attributes.uv and attributes.uv1 and 1 or 0)
end

--- The frame for a value that is read from a map; with none, that of the first uv set.
---@param map? ms.Node
---@return ms.TangentFrame
function tangentFrame.of(map)
  local lookups = map and lookupsIn(map) or {}
  local set = primitives.late("vec2", function(builder)
    return sharedSet(builder, lookups)
  end, false, lookups)
  local derived, frame = fromDerivatives(#lookups == 1 and textures.coordinatesOf(lookups[1]) or set, set), {}
  for axis, direction in pairs(derived) do
    local chosen = primitives.late("vec3", function(builder)
      return (builder.subject.attributes.tangent or builder.stage == "vertex") and fromAttribute()[axis] or direction
    end, false, { direction })
    -- The whole frame turns over with the normal, so that a bump on the front is a dent on the back.
    frame[axis] = chosen * inputs.facing
  end
  return frame
end

return tangentFrame
