-- ms.Line, ms.LineLoop, ms.LineSegments and ms.Points: geometries that are not drawn as triangles.

local Mesh = require("moonshade.scene.mesh")
local Object = require("moonshade.scene.object")
local SkinnedMesh = require("moonshade.scene.skinned_mesh")
local traits = require("moonshade.scene.traits")

local function define(name, primitive, defaultMaterial, parent)
  local methods = { _defaultMaterial = defaultMaterial }
  function methods._start(self)
    traits.set(self, "primitive", primitive)
  end
  local definition = { parent = parent, methods = methods }
  return Object.define(name, parent == Mesh.Drawable and SkinnedMesh.skinnable(definition) or definition)
end

local newLine, Line = define("Line", "line_strip", "moonshade.materials.line", Mesh.Drawable)
local newSegments, Segments = define("LineSegments", "lines", "moonshade.materials.line", Line)

return {
  Segments = Segments,
  newLine = newLine,
  newLoop = define("LineLoop", "line_loop", "moonshade.materials.line", Line),
  newSegments = newSegments,
  newPoints = (define("Points", "points", "moonshade.materials.points", Mesh.Drawable)),
}
