-- show(x): something else in place of the script's picture, which it leaves untouched.

local class = require("moonshade.base.class")
local components = require("moonshade.base.components")
local errors = require("moonshade.base.errors")
local inspection = require("moonshade.live.inspection")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local scope = require("moonshade.live.repl.scope")
local session = require("moonshade.live.session")
local types = require("moonshade.nodes.types")

local preview = {}

local SHOWN = "a node, colour, texture, material, geometry or object"

--- An object that has a place in a scene is shown by a copy: each original with its copy.
---@type table[][]
local twins = {}

local function has(value, flag)
  return class.of(value) ~= nil and value[flag] == true
end

--- Lit from the front left, and by the script's environment if it has one.
local function studio(object)
  local ms, scene = scope.module("ms"), session.app and session.app.definition.scene
  return ms.Scene({
    background = "#202428",
    environment = scene and scene.environment,
    ms.HemisphereLight({ color = "#ffffff", groundColor = "#505058", intensity = 1 }),
    ms.DirectionalLight({ intensity = 2.2, position = { -3, 4, 5 } }),
    object,
  })
end

--- A material on a shape, a sphere by default, in a scene of their own.
---@param material any
---@param geometry? any
---@return any scene
---@return any mesh
function preview.sample(material, geometry)
  local ms = scope.module("ms")
  local mesh = has(material, "isSpriteMaterial") and ms.Sprite({ material = material })
    or (has(material, "isPointsMaterial") and ms.Points or ms.Mesh)({
      geometry = geometry or ms.SphereGeometry({ widthSegments = 96, heightSegments = 48 }),
      material = material,
    })
  return studio(mesh), mesh
end

local function flatten(root)
  local objects = {}
  root:traverse(function(object)
    objects[#objects + 1] = object
  end)
  return objects
end

local function copyOf(object)
  local copy, paired = object:clone(), {}
  local copies = flatten(copy)
  for index, original in ipairs(flatten(object)) do
    paired[index] = { original, copies[index] }
  end
  copy.visible = true
  return copy, paired
end

local function nodeFor(subject)
  local N = scope.module("N")
  if has(subject, "isTexture") and subject.depth then
    return N.texture3D(subject, N.vec3(N.uv(), 0.5))
  elseif has(subject, "isRenderTarget") or has(subject, "isTexture") then
    return N.texture(has(subject, "isTexture") and subject or subject.texture)
  elseif type(subject) == "string" or components.typeOf(subject) == "color" then
    return N.color(subject)
  elseif node.is(subject) and subject.type == "bool" then
    return N.float(subject)
  elseif not (node.is(subject) or components.typeOf(subject) or type(subject) == "number") then
    kinds.refuse("what is shown", SHOWN, subject)
  end
  return subject
end

---@return table definition
---@return table[][]? twins
local function define(subject, geometry)
  local ms, N = scope.module("ms"), scope.module("N")
  if has(subject, "isScene") then
    return { scene = subject }
  elseif has(subject, "isCamera") then
    return { scene = session.app and session.app.definition.scene or studio(), camera = subject }
  elseif has(subject, "isObject") then
    local copy, paired = copyOf(subject)
    return { scene = studio(copy) }, paired
  elseif has(subject, "isMaterial") then
    return { scene = (preview.sample(subject, geometry)) }
  elseif has(subject, "isGeometry") then
    return { scene = (preview.sample(ms.StandardMaterial({ color = "#c8c8c8", side = "double" }), subject)) }
  elseif has(subject, "isCubeTexture") then
    return { scene = ms.Scene({ background = subject }) }
  elseif type(subject) == "table" and not getmetatable(subject) and has(subject.scene, "isObject") then
    return define(subject.scene) -- what a loader returns
  end
  local color = nodeFor(subject)
  if geometry then
    return { scene = (preview.sample(ms.BasicMaterial({ colorNode = color, side = "double" }), geometry)) }
  end
  return { output = node.is(color) and color.type == "vec4" and color or N.vec4(N.vec3(color), 1) }
end

--- Has the script's own picture drawn, with the node in place of the mesh's material.
local function showInPlace(subject, mesh)
  local N, color, root = scope.module("N"), nodeFor(subject), mesh
  while root.parent do
    root = root.parent
  end
  if not (session.app and has(root, "isScene")) then
    errors.raise("%s is in no scene of the script's (to use only its shape, pass its .geometry)", tostring(mesh))
  end
  color = node.is(color) and color or N.vec3(color)
  if not types.byName[color.type] then
    kinds.refuse("what is shown on a mesh", "a node of a scalar or a vector", color)
  end
  session.show(nil)
  inspection.draw({ node = color, object = mesh })
  twins = {}
end

--- With no arguments, it goes back to the script's picture.
---@param ... any what to show, and perhaps a geometry or a mesh to put a node, texture or material on
function preview.show(...)
  local subject, shape = ...
  if subject == nil and select("#", ...) > 0 then
    errors.raise("what is shown is nil: is its name misspelt? (show() goes back to the script's picture)")
  elseif has(shape, "isDrawable") and not has(subject, "isMaterial") then
    showInPlace(subject, shape)
    return
  elseif select("#", ...) > 1 and not has(shape, "isGeometry") then
    kinds.refuse("what it is shown on", has(subject, "isMaterial") and "a geometry" or "a geometry or a mesh", shape)
  end
  local definition, paired
  if subject ~= nil then
    definition, paired = define(subject, shape)
  end
  session.show(definition)
  inspection.draw(nil)
  twins = paired or {}
end

local function mirror(original, copy)
  copy.position, copy.quaternion, copy.scale = original.position, original.quaternion, original.scale
  if original.isDrawable then
    local material = class.of(original.material) and original:getRenderMaterial() or copy.material
    if copy.material ~= material or copy.geometry ~= original.geometry then
      copy.material, copy.geometry = material, original.geometry
    end
    if original.geometry and original.geometry.morph then
      copy.morphTargetInfluences = original.morphTargetInfluences
    end
  end
end

--- Call it between frames: the copy of a shown object moves and changes as the object does.
function preview.follow()
  for index, pair in ipairs(twins) do
    if not class.isDisposed(pair[1]) then
      pcall(mirror, pair[1], pair[2]) -- its material or geometry may have been disposed
      pair[2].visible = index == 1 or pair[1].visible
    end
  end
end

return preview
