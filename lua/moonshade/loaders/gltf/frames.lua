-- Gives a primitive the tangents that its materials need, where the file has none.

local normals = require("moonshade.resources.normals")
local tangents = require("moonshade.loaders.tangents")
local textures = require("moonshade.loaders.gltf.textures")
local vertices = require("moonshade.loaders.vertices")

local frames = {}

local TRIANGLES = { triangles = true, strip = true, fan = true }
local FIRST_SET = { texCoord = 0, extensions = {} }

--- glTF's v grows down the picture, and a map's y points up it.
---@return ms.MapCoordinates
local function coordinatesOf(use)
  local transform, channel = use.extensions.KHR_texture_transform or {}, textures.channelOf(use)
  local sine, cosine = math.sin(transform.rotation or 0), math.cos(transform.rotation or 0)
  local x, y = unpack(transform.scale or { 1, 1 })
  return {
    attribute = channel > 0 and "uv" .. channel or "uv",
    matrix = { x * cosine, y * sine, x * sine, -y * cosine },
  }
end

--- Appends the uses of textures that the material reads in tangent space, and tells whether it has anisotropy.
local function addUses(uses, material)
  if not material or material.extensions.KHR_materials_unlit then
    return false
  end
  local coat, brushing = material.extensions.KHR_materials_clearcoat, material.extensions.KHR_materials_anisotropy
  uses[#uses + 1] = material.normalTexture
  uses[#uses + 1] = coat and coat.clearcoatNormalTexture
  uses[#uses + 1] = brushing and (brushing.anisotropyTexture or material.normalTexture or FIRST_SET)
  return brushing ~= nil
end

--- The coordinates to compute tangents from; nil if none are needed. A flat face gets the same frame from its pixels,
--- and so does each of several maps that lie differently. Anisotropy cannot: its frame would be upside down.
---@param primitive table
---@return ms.MapCoordinates?
function frames.wantedBy(primitive)
  local given, variants, uses = primitive.attributes, primitive.extensions.KHR_materials_variants, {}
  if not TRIANGLES[primitive.mode] or given.TANGENT and given.NORMAL then
    return nil
  end
  local isBrushed = addUses(uses, primitive.material)
  for _, mapping in ipairs(variants and variants.mappings or {}) do
    isBrushed = addUses(uses, mapping.material) or isBrushed
  end
  if #uses == 0 or not (isBrushed or given.NORMAL) then
    return nil
  end
  local frame = coordinatesOf(uses[1])
  for _, use in ipairs(isBrushed and {} or uses) do
    if not tangents.agree(frame, coordinatesOf(use)) then
      return nil
    end
  end
  return frame
end

--- Flat faces cannot share their vertices.
local function addFlatNormals(all, offsets, allow)
  if all.index then
    allow(all.index.length)
    vertices.keep(all, offsets, all.index)
    all.index = nil
  end
  local count = all.position.length / 3
  all.normal = { values = normals.compute(all.position.values, count, nil, count), length = count * 3 }
end

---@param all table<string, ms.Array>
---@param offsets table<string, (ms.Array|false)[]>
---@param frame ms.MapCoordinates
---@param allow fun(vertexCount: integer) raises if the arrays may not grow to that
function frames.add(all, offsets, frame, allow)
  if not all.normal then
    addFlatNormals(all, offsets, allow)
  end
  tangents.add(all, offsets, frame, allow)
end

return frames
