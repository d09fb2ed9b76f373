-- The functions that go above an author's GLSL. The node compiler emits them from the nodes that graphs use, and a
-- shader gets only those that it calls.

local N = require("moonshade.nodes.core")
local attributes = require("moonshade.nodes.attributes")
local closing = require("moonshade.effect.closing")
local inputs = require("moonshade.nodes.inputs")
local lowering = require("moonshade.effect.lowering")
local matrices = require("moonshade.nodes.matrices")
local objectData = require("moonshade.nodes.object_data")
local pipeline = require("moonshade.nodes.pipeline")
local primitives = require("moonshade.nodes.primitives")
local tiles = require("moonshade.nodes.tiles")
local types = require("moonshade.nodes.types")
local view = require("moonshade.nodes.view_block").nodes

local library = {}

local HEADER = objectData.HEADER

local clip, color = pipeline.parameter("vec4", "clip"), pipeline.parameter("vec4", "color")
local depth, isEncoded = pipeline.parameter("float", "depth"), pipeline.parameter("bool", "isEncoded")

local function giving(value)
  return {
    body = function()
      return value
    end,
  }
end

local function instanceMatrix()
  local address = objectData.word(HEADER.instances) + objectData.instance * 3
  local row = objectData.row
  return N.transpose(N.mat4(row(address), row(address + 1), row(address + 2), N.vec4(0, 0, 0, 1)))
end

local function write(builder, written, isDisplayed)
  closing.writeOutputs(builder, written, written, isDisplayed)
end

-- By their names, less "ms_". Those of `view_` and `attribute_` are made as they are met.
local FUNCTIONS = {
  vertexID = giving(N.int(N.vertexIndex)),
  instanceID = giving(primitives.varying(objectData.instance, "instance")),
  instanceMatrix = { body = instanceMatrix },
  instanceColor = giving(objectData.row(objectData.word(HEADER.colors) + objectData.instance).rgb),
  modelMatrix = giving(N.modelWorldMatrix),
  modelViewMatrix = giving(matrices.modelView),

  fogged = {
    parameters = { color, depth },
    body = function(builder)
      return closing.fogged(builder.subject, color, depth)
    end,
  },
  premultiplied = {
    parameters = { color },
    body = function(builder)
      return closing.premultiplied(builder.subject, color)
    end,
  },
  logarithmicDepth = {
    body = function(builder)
      return closing.logarithmicDepth(builder.subject)
    end,
  },
  write = {
    parameters = { color },
    body = function(builder)
      write(builder, color)
    end,
  },
  -- For a colour that may be as it is displayed.
  writeEncoded = {
    parameters = { color, isEncoded },
    body = function(builder)
      require("moonshade.nodes.colors")
      write(builder, N.select(isEncoded, N.vec4(N.sRGBTransferEOTF(color.rgb), color.a), color), isEncoded)
    end,
  },
}

-- It writes the varyings too, and so comes last.
local PLACED = {
  name = "ms_placed",
  parameters = { clip },
  body = function(builder)
    return tiles.cropped(builder, clip)
  end,
}

--- Fills the components that an attribute lacks, as OpenGL does.
local function attributeOf(builder, name)
  local found = attributes.find(builder, name)
  return found and N.vec4(found, unpack({ 0, 0, 0, 1 }, types.byName[found.type].size + 1))
end

local function find(builder, name)
  local member, attribute = name:match("^view_(.+)"), name:match("^attribute_(.+)")
  local value = member and view[member] or attribute and attributeOf(builder, attribute)
  return value and giving(value) or FUNCTIONS[name]
end

--- Says what nodes can know of the surface: it lies where the author's vertices put it, with its geometry's normals.
local function defineInputs(builder)
  local subject, inView = builder.subject, (view.projectionMatrixInverse * clip).xyz
  if subject.traits.repeated then
    builder:define(N.instanceIndex, primitives.varying(N.uint(objectData.instance), "instanceIndex"))
    require("moonshade.effect.deformation").place(builder)
  end
  builder:define(inputs.viewPosition, inView)
  builder:define(N.positionWorld, (N.cameraWorldMatrix * N.vec4(N.positionView, 1)).xyz)
  if not subject.attributes.normal then
    builder:define(N.normalViewGeometry, N.vec3(0, 0, 1))
    builder:define(inputs.shadingNormal, N.normalViewGeometry)
  end
end

--- An author's vertex is taken to have stood still within its object or its instance, and to have moved with that.
---@param builder ms.Builder
---@return ms.Placing
local function placing(builder)
  local function previous(earlier)
    local toView = builder.subject.traits.instanced and matrices.modelView * instanceMatrix() or matrices.modelView
    local recovered = N.inverse(toView) * (view.projectionMatrixInverse * clip)
    local point = N.select(N.determinant(N.mat3(toView)):equal(0), N.vec4(N.positionGeometry, 1), recovered)
    local placed = view.projectionMatrix * (toView * point)
    return clip + (earlier(view.projectionMatrix) * (earlier(toView) * point) - placed)
  end
  return { clip = clip, environment = builder.environment, previous = previous }
end

--- Adds the functions that the code of each stage calls, and fits that code to a tile.
---@param builder ms.Builder
---@param codes { vertex: string, fragment: string }
function library.lower(builder, codes)
  defineInputs(builder)
  builder.shared.placing = placing(builder)
  codes.fragment = tiles.fitGlsl(builder, codes.fragment)
  for _, stage in ipairs({ "fragment", "vertex" }) do
    for name in codes[stage]:gmatch("%f[%w_]ms_([%w_]+)%(") do
      local found = find(builder, name)
      if found then
        builder:addFunction(stage, { name = "ms_" .. name, parameters = found.parameters, body = found.body })
      end
    end
  end
  builder:addFunction("vertex", PLACED)
  if builder.subject.mode.depthOnly then
    builder.subject.mode.depthOnly(builder)
  end
end

--- What a vertex stage's main ends with.
library.LAST_VERTEX_STEP = "gl_Position = ms_placed(gl_Position);"

--- Puts the functions below the directives that a shader starts with.
local function below(code, functions)
  local start = code:match("\n()[^#\n]") or 1
  return code:sub(1, start - 1) .. functions .. code:sub(start)
end

--- For a whole program that has had its other closing steps: a graph's, after onBeforeCompile.
---@param texts { vertex: string, fragment: string }
---@param subject ms.Subject
---@return { vertex: string, fragment: string }
function library.fitToTile(texts, subject)
  local vertex, fragment = texts.vertex:gsub("void%s+main%f[^%w_]", "void ms_whole"), nil
  local builder = lowering.run(subject, function(made)
    fragment = tiles.fitGlsl(made, texts.fragment)
    made:addFunction("vertex", PLACED)
  end)
  local functions = lowering.emit(builder, lowering.options(subject, true))
  builder:finish()
  vertex = ("%s\nvoid main() {\n  ms_whole();\n  %s\n}\n"):format(vertex, library.LAST_VERTEX_STEP)
  return { vertex = below(vertex, functions.vertex), fragment = below(fragment, functions.fragment) }
end

return library
