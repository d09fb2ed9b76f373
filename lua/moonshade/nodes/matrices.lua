-- The camera's and the object's matrices.

local builtin = require("moonshade.nodes.builtin")
local context = require("moonshade.nodes.context")
local pipeline = require("moonshade.nodes.pipeline")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local view = require("moonshade.nodes.view_block").nodes

local matrices = {}

local N, export, late = registry.values, builtin.export, primitives.late
local varying = primitives.varying

export("cameraPosition", "The camera's position in the world.", view.cameraPosition.xyz)
export("cameraNear", "The distance to the camera's near plane.", view.near)
export("cameraFar", "The distance to the camera's far plane.", view.far)
export("cameraViewMatrix", "From the world to the view.", view.viewMatrix)
export("cameraWorldMatrix", "From the view to the world.", view.cameraWorldMatrix)
export("cameraProjectionMatrix", "From the view to clip space.", view.projectionMatrix)
export("cameraProjectionMatrixInverse", "From clip space to the view.", view.projectionMatrixInverse)

-- The object's world matrix comes as three rows. Under highPrecision it is less the camera's position.
local rows = {}
for i = 1, 3 do
  local name = "world" .. (i - 1)
  rows[i] = builtin.redefinable(varying(pipeline.attribute("vec4", i - 1, name), name, true))
end
matrices.worldRows = rows

local sentMatrix = N.transpose(N.mat4(rows[1], rows[2], rows[3], N.vec4(0, 0, 0, 1)))

local function byPrecision(usual, relative)
  return late(usual.type, function(builder)
    return builder.subject.mode.highPrecision and relative or usual
  end)
end

local viewRotation = N.mat3(view.viewMatrix)
local sentOrigin = byPrecision(N.vec3(0), N.cameraPosition)
local sentToWorld = N.mat4(N.vec4(1, 0, 0, 0), N.vec4(0, 1, 0, 0), N.vec4(0, 0, 1, 0), N.vec4(N.cameraPosition, 1))
local sentToView = byPrecision(view.viewMatrix, N.mat4(viewRotation))

--- The model-view matrices that need no context, and that renderer.highPrecision mounts.
matrices.modelView = sentToView * sentMatrix

export("modelWorldMatrix", "From the object to the world.", byPrecision(sentMatrix, sentToWorld * sentMatrix))
export("modelPosition", "The object's position in the world.", N.vec3(rows[1].w, rows[2].w, rows[3].w) + sentOrigin)

--- The rows of the inverse transpose of an affine matrix, times its determinant; and that determinant.
local function cofactorsOf(matrixRows)
  local x, y, z = matrixRows[1].xyz, matrixRows[2].xyz, matrixRows[3].xyz
  local cofactors = { N.cross(y, z), N.cross(z, x), N.cross(x, y) }
  return cofactors, N.dot(x, cofactors[1])
end

--- -1 if the affine matrix with these rows mirrors, and else 1.
---@param matrixRows ms.Node[]
---@return ms.Node
function matrices.handOf(matrixRows)
  local _, determinant = cofactorsOf(matrixRows)
  return N.select(determinant:lessThan(0), -1, 1)
end

--- A normal through the affine matrix with these rows, at any length. Nothing divides, so a zero scale gives no NaN.
---@param matrixRows ms.Node[]
---@param normal ms.Node
---@return ms.Node
function matrices.normalThrough(matrixRows, normal)
  local cofactors = cofactorsOf(matrixRows)
  local turned = N.vec3(N.dot(cofactors[1], normal), N.dot(cofactors[2], normal), N.dot(cofactors[3], normal))
  return turned * matrices.handOf(matrixRows)
end

local cofactors, determinant = cofactorsOf(rows)
export(
  "modelNormalMatrix",
  "Takes normals from the object to the world.",
  N.transpose(N.mat3(unpack(cofactors))) / determinant
)

matrices.modelNormalView = viewRotation * N.modelNormalMatrix

--- The matrix that a context has under `key`, unless that is the one that would be used anyway.
local function overriding(builder, key, usual)
  local given = context.read(builder, key, usual.type)
  return given ~= usual and given or nil
end

local function overridable(key, usual)
  return late(usual.type, function(builder)
    return overriding(builder, key, usual) or usual
  end, true)
end

export("modelViewMatrix", "From the object to the view.", overridable("modelViewMatrix", matrices.modelView))
export(
  "modelNormalViewMatrix",
  "Takes normals from the object to the view.",
  overridable("modelNormalViewMatrix", matrices.modelNormalView)
)

matrices.viewRotation = viewRotation

--- An object's point in the world and in the view. Neither goes through a product of matrices, which costs more.
---@param point ms.Node
---@return ms.Node world
---@return ms.Node view
function matrices.place(point)
  local whole = N.vec4(point, 1)
  local sent = N.vec3(N.dot(rows[1], whole), N.dot(rows[2], whole), N.dot(rows[3], whole))
  return sent + sentOrigin,
    late("vec3", function(builder)
      local matrix = overriding(builder, "modelViewMatrix", matrices.modelView)
      return (matrix and matrix * point or sentToView * sent).xyz
    end)
end

--- An object's normal in the view, at any length.
---@param normal ms.Node
---@return ms.Node
function matrices.normalToView(normal)
  local usual = viewRotation * matrices.normalThrough(rows, normal)
  return late("vec3", function(builder)
    local matrix = overriding(builder, "modelNormalViewMatrix", matrices.modelNormalView)
    return matrix and matrix * normal or usual
  end, true, { normal })
end

return matrices
