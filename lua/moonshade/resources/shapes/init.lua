-- The built-in geometries by name ("Box"), as plain lists of numbers. Their layout is three.js's.

local errors = require("moonshade.base.errors")
local surface = require("moonshade.resources.shapes.surface")

local shapes = {}

---@class ms.ShapeDefinition
---@field doc string
---@field parameters table<string, ms.ShapeParameter>
---@field prepare? fun(parameters: table): table reads what may change, such as a curve; the next two get its result
---@field vertexCount fun(parameters: table): number
---@field fill fun(surface: ms.Surface, parameters: table)

---@class ms.ShapeBuilder
---@field isPure boolean equal parameters give equal lists
---@field doc string
---@field parameters table<string, ms.ShapeParameter> the options of a `kinds.record`
---@field build fun(parameters: table): ms.ShapeData takes what that record's check returns

-- About a gigabyte of Lua lists; a count beyond it is taken to be a slip.
local MAX_VERTICES = 8000000

---@param name string
---@param definition ms.ShapeDefinition
---@return ms.ShapeBuilder
function shapes.builder(name, definition)
  local function build(parameters)
    parameters = definition.prepare and definition.prepare(parameters) or parameters
    local count = definition.vertexCount(parameters)
    if count > MAX_VERTICES then
      errors.raise("this %sGeometry would have %.14g vertices, and the limit is %d", name, count, MAX_VERTICES)
    end
    local result = surface.new(count)
    definition.fill(result, parameters)
    return result.data
  end
  return { doc = definition.doc, parameters = definition.parameters, build = build, isPure = not definition.prepare }
end

-- By file of this folder, which is loaded when one of its shapes is first used.
local FAMILIES = {
  flat = "Box Plane Circle Ring",
  revolved = "Sphere Cylinder Cone Capsule",
  tubes = "Torus TorusKnot",
  polyhedra = "Tetrahedron Octahedron Dodecahedron Icosahedron",
  rounded_box = "RoundedBox",
  swept = "Lathe Tube",
  outlined = "Shape Extrude",
  edges = "Edges Wireframe",
}

---@param name string
---@return ms.ShapeBuilder
function shapes.named(name)
  for family, names in pairs(FAMILIES) do
    if names:find("%f[%a]" .. name .. "%f[%A]") then
      return shapes.builder(name, require("moonshade.resources.shapes." .. family)[name])
    end
  end
  error("no shape is named " .. name)
end

return shapes
