-- What the kind of object does to a vertex before positionNode sees it: morph targets, then bones, then instancing.

local N = require("moonshade.nodes.core")
local attributes = require("moonshade.nodes.attributes")
local inputs = require("moonshade.nodes.inputs")
local matrices = require("moonshade.nodes.matrices")
local objectData = require("moonshade.nodes.object_data")
local primitives = require("moonshade.nodes.primitives")
local vertexLayout = require("moonshade.resources.vertex_layout")

local deformation = {}

local HEADER, row, word = objectData.HEADER, objectData.row, objectData.word

--- The weighted sum of one attribute's offsets. The number of targets is data, so any number share a program.
local morphOffset = N.Fn(function(column, stride, instance)
  local count, sum = word(HEADER.targetCount), N.vec4(0):toVar("morphed")
  local weights = word(HEADER.weights) + instance * ((count + 3) / 4)
  local first = word(HEADER.targets) + N.int(N.vertexIndex) * stride + column
  N.Loop(count, function(target)
    local weight = row(weights + target / 4):element(target % 4)
    N.If(weight:notEqual(0), function()
      sum:addAssign(weight * row(first + target * word(HEADER.vertexCount) * stride))
    end)
  end)
  return sum
end)

local function morph(builder, traits)
  local names = {}
  for name in traits.morphs:gmatch("%S+") do
    names[#names + 1] = name
  end
  for column, name in ipairs(names) do
    local offset = morphOffset(column - 1, #names, traits.instanceMorphs and objectData.instance or N.int(0))
    local uvSet = name:match("^uv(%d?)$")
    if name == "color" then
      local color = attributes.vertexColor + offset
      builder:define(attributes.vertexColor, N.varying(traits.clampsColors and N.clamp(color) or color, "morphedColor"))
    elseif uvSet then
      local uv = N.uv(tonumber(uvSet))
      builder:define(uv, N.varying(uv + offset.xy, "morphed_" .. name))
    else
      builder:define(inputs[name], inputs[name] + offset.xyz)
    end
  end
end

--- Takes the vertex through the matrix with these three rows.
local function transform(builder, rows)
  local function times(vector)
    return N.vec3(N.dot(rows[1], vector), N.dot(rows[2], vector), N.dot(rows[3], vector))
  end
  builder:define(inputs.position, times(N.vec4(inputs.position, 1)))
  builder:define(inputs.normal, inputs.unit(matrices.normalThrough(rows, inputs.normal)))
  builder:define(inputs.tangent, times(N.vec4(inputs.tangent, 0)))
  builder:define(inputs.bitangentSign, inputs.bitangentSign * matrices.handOf(rows))
  builder:define(inputs.placement, N.transpose(N.mat3(rows[1].xyz, rows[2].xyz, rows[3].xyz)) * inputs.placement)
end

local function matrixAt(address)
  return { row(address), row(address + 1), row(address + 2) }
end

local function flat(value, name)
  return primitives.varying(value, name, true)
end

local discardIf = N.Fn(function(condition)
  N.Discard(condition)
end)

local function skin(builder)
  local sets, blended = vertexLayout.jointSets(builder.subject.attributes), { 0, 0, 0 }
  if #sets == 0 then
    builder:fail(nil, "a SkinnedMesh's geometry needs skinIndex and skinWeight")
  end
  for _, set in ipairs(sets) do
    local indices, weights = N.attribute(set.indices, "vec4"), N.attribute(set.weights, "vec4")
    local addresses = word(HEADER.bones) + N.clamp(N.ivec4(indices), 0, word(HEADER.boneCount) - 1) * 3
    for influence = 0, 3 do
      for i, boneRow in ipairs(matrixAt(addresses:element(influence))) do
        blended[i] = blended[i] + boneRow * weights:element(influence)
      end
    end
  end
  transform(builder, blended)
  -- Where only some bones mirror, the mesh is drawn with each winding, and a triangle shows under its own.
  if builder.subject.traits.twoHanded then
    builder:lower(discardIf(flat(matrices.handOf(blended) * objectData.wantedBoneSign(), "hand"):lessThan(0)))
  end
end

--- Redefines the vertex inputs for the subject's morph targets and bones, and says which instance is being drawn.
---@param builder ms.Builder
function deformation.shape(builder)
  local traits = builder.subject.traits
  if traits.repeated or traits.batched then
    local index = traits.batched and objectData.integers(objectData.address + 4).x or objectData.instance
    builder:define(N.instanceIndex, flat(N.uint(index), "instanceIndex"))
  end
  if traits.morphs then
    morph(builder, traits)
  end
  if traits.skinned then
    skin(builder)
  end
end

--- Redefines them again for the matrix and the colour of an instance or of a batch's member.
---@param builder ms.Builder
function deformation.place(builder)
  local traits, address = builder.subject.traits, objectData.address
  if traits.instanced or traits.batched then
    transform(builder, matrixAt(traits.batched and address or word(HEADER.instances) + objectData.instance * 3))
  end
  if traits.instanceColor or traits.batched then
    local color = row(traits.batched and address + 3 or word(HEADER.colors) + objectData.instance)
    builder:define(attributes.instanceColor, flat(color.rgb, "instanceColor"))
  end
end

return deformation
