-- Loops over the lights that are in no cell of the view: ambient and hemisphere lights, probes and area lights.

local N = require("moonshade.nodes.core")
local lightList = require("moonshade.nodes.light_list")
local lightTable = require("moonshade.materials.light_table")
local lightTextures = require("moonshade.materials.light_textures")
local rectangle = require("moonshade.materials.rectangle")
local scope = require("moonshade.nodes.scope")

local broadLights = {}

local ROWS = 5

--- Calls `visit` with the rows of each: its marks, its colour, and the three of its shape.
local function each(from, below, visit)
  N.Loop((below - from) / ROWS, function(index)
    local row = from + index * ROWS
    local function vector(offset)
      return lightTable.reals(row + offset).xyz
    end
    visit(lightTable.integers(row), vector(1), vector(2), vector(3), vector(4))
  end)
end

local function sum(builder, from, below, term)
  local loop = N.Fn(function()
    local total = N.vec3(0):toVar()
    each(from, below, function(marks, ...)
      total:addAssign(lightList.chosen(builder, marks.x, term(marks, ...)))
    end)
    return total
  end)
  return scope.record(nil, loop)
end

--- The irradiance of the ambient and hemisphere lights that the material has chosen.
---@param builder ms.Builder
---@param lists ms.Node
---@param normal ms.Node
---@return ms.Node
function broadLights.ambient(builder, lists, normal)
  return sum(builder, lists.x, lists.y, function(_, mean, axis, swing)
    return mean + swing * N.dot(axis, normal)
  end)
end

---@param builder ms.Builder
---@param lists ms.Node
---@param normal ms.Node
---@return ms.Node irradiance
function broadLights.probes(builder, lists, normal)
  return sum(builder, lists.y, lists.z, function(marks, color)
    local irradiance = N.vec3(0)
    for number = 1, builder.subject.mode.lightProbes do
      irradiance = N.select(marks.y:equal(number), lightTextures.irradiance(number, normal), irradiance)
    end
    return irradiance * color
  end)
end

--- Call it inside an Fn.
---@param builder ms.Builder
---@param lists ms.Node
---@param visit fun(light: ms.LightSample)
---@param normal? ms.Node
function broadLights.eachArea(builder, lists, visit, normal)
  each(lists.z, lists.w, function(marks, color, center, right, up)
    local shape = { center = center - N.positionView, right = right, up = up }
    N.If(N.dot(shape.center, N.cross(right, up)):greaterThan(0), function()
      visit(rectangle.sample(shape, lightList.chosen(builder, marks.x, color), normal))
    end)
  end)
end

return broadLights
