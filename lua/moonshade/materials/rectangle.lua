-- The light of a glowing rectangle, as integrals around its outline (Lambert 1760, "Photometria").
--
-- Stretched by its roughness, GGX's distribution of visible normals is a cosine about the stretched view (Heitz 2018,
-- "Sampling the GGX Distribution of Visible Normals"). So the same integral, around the outline's halfway vectors,
-- gives a reflection with no table. That outline is curved, and is followed in steps that are finest at the highlight.

local N = require("moonshade.nodes.core")

local rectangle = {}

--- The radiance that a GGX lobe reflects before Fresnel's term.
---@alias ms.AreaLobe fun(normal: ms.Node, view: ms.Node, alpha: ms.Node): ms.Node

--- Its centre from the shaded point, and its half sides.
---@alias ms.Rectangle { center: ms.Node, right: ms.Node, up: ms.Node }

-- On each side of an edge's point that is nearest to the highlight.
local STEPS = 3

local function unit(vector)
  return vector * N.inversesqrt(N.max(N.dot(vector, vector), 1e-30))
end

--- What the arc between two unit vectors adds to the integral of direction / pi over a polygon.
local function arc(from, to)
  local axis = N.cross(from, to - from)
  local sine = N.max(N.length(axis), 1e-12)
  return axis * (N.atan(sine, N.dot(from, to)) / (sine * 2 * math.pi))
end

--- Calls `visit` with the unit ends of each edge of the part above a horizon. The fifth edge runs along the horizon.
local function eachEdge(shape, normal, visit)
  local corner, next = (shape.right + shape.up):toVar(), (shape.up - shape.right):toVar()
  local sets, rises = N.vec3(0):toVar(), N.vec3(0):toVar()
  N.Loop(5, function(edge)
    local from, to = (shape.center + corner):toVar(), (shape.center + next):toVar()
    local first, last = N.dot(from, normal):toVar(), N.dot(to, normal):toVar()
    local counts = N.max(first, last):greaterThan(0):toVar()
    N.If(edge:equal(4), function()
      from:assign(sets)
      to:assign(rises)
      counts:assign(N.dot(sets, sets):greaterThan(0))
    end)
      :ElseIf(counts:And(first:lessThanEqual(0)), function()
        from:assign(N.mix(from, to, first / (first - last)))
        rises:assign(from)
      end)
      :ElseIf(counts:And(last:lessThanEqual(0)), function()
        to:assign(N.mix(from, to, first / (first - last)))
        sets:assign(to)
      end)
    N.If(counts, function()
      visit(unit(from):toVar(), unit(to):toVar())
    end)
    local opposite = N.negate(corner):toVar()
    corner:assign(next)
    next:assign(opposite)
  end)
end

--- The direction on an arc that is nearest to another.
local function nearest(from, to, direction)
  local cosine, first, last = N.dot(from, to), N.dot(from, direction), N.dot(to, direction)
  return unit(from * N.max(first - cosine * last, 1e-6) + to * N.max(last - cosine * first, 1e-6))
end

--- Scales a vector's part along the surface.
local function stretched(vector, normal, scale)
  return unit(N.mix(normal * N.dot(normal, vector), vector, scale))
end

--- `narrowness` is the mean cosine between the light's directions and their middle.
local function reflection(shape, narrowness, normal, view, alpha)
  local mirrored, sum = N.reflect(-view, normal):toVar(), N.vec3(0):toVar()
  local function halfway(direction)
    return stretched(unit(direction) + view, normal, 1 / alpha)
  end
  eachEdge(shape, normal, function(from, to)
    local middle, previous = nearest(from, to, mirrored):toVar(), halfway(from):toVar()
    N.Loop(2 * STEPS, function(step)
      local along = (N.float(step) + 1) / STEPS - 1
      local point = halfway(N.mix(middle, N.select(along:lessThan(0), from, to), along * along)):toVar()
      sum:addAssign(arc(previous, point))
      previous:assign(point)
    end)
  end)
  local seen = stretched(view, normal, alpha)
  local share = 2 * N.max(N.dot(sum, seen), 0) / (1 + N.max(N.dot(seen, normal), 0))
  -- Shadowing is taken at the mean halfway vector.
  local half = stretched(sum, normal, alpha)
  local vh, nv = N.clamp(N.dot(view, half)), N.clamp(N.dot(normal, view), 1e-4, 1)
  local nl = N.clamp(2 * vh * N.dot(normal, half) - nv, 1e-4, 1) * narrowness
  local squared = alpha * alpha
  local ofView, ofLight = N.sqrt(N.mix(nv * nv, 1, squared)), N.sqrt(N.mix(nl * nl, 1, squared))
  return share * nl * (nv + ofView) / (nl * ofView + nv * ofLight)
end

--- The directional light that gives a matte surface the same irradiance, with a `lobe` for models that have GGX.
--- Call it inside an Fn.
---@param shape ms.Rectangle
---@param radiance ms.Node
---@param normal? ms.Node of the horizon; with none, the whole rectangle counts
---@return ms.LightSample
function rectangle.sample(shape, radiance, normal)
  local flux = N.vec3(0):toVar()
  eachEdge(shape, normal or N.cross(shape.right, shape.up), function(from, to)
    flux:addAssign(arc(from, to))
  end)
  local size = N.length(flux)
  local narrowness = (1 + N.sqrt(N.max(1 - size, 0))) / 2
  return {
    direction = unit(flux),
    color = radiance * (size * math.pi),
    lobe = function(lobeNormal, view, alpha)
      return radiance * reflection(shape, narrowness, lobeNormal, view, alpha)
    end,
  }
end

return rectangle
