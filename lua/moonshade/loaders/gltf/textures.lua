-- Images on the GPU, and the textures that show them.

local Texture = require("moonshade.resources.texture")
local errors = require("moonshade.base.errors")
local files = require("moonshade.loaders.gltf.files")
local limits = require("moonshade.loaders.gltf.limits")
local rules = require("moonshade.loaders.gltf.rules")
local shading = require("moonshade.loaders.gltf.shading")
local texels = require("moonshade.resources.texels")
local C = require("moonshade.native").C

local textures = {}

-- They are all in memory until the last of them is decoded.
local IMAGES_AT_ONCE = 8

-- An image's size is within so many bytes of its start, unless it is a JPEG with much metadata.
local HEADER_BYTES = 2 ^ 16

-- The markers of segments.
local JPEG = { START = 0xD8, SCAN = 0xDA, EXIF = 0xE1, COMMENT = 0xFE, FILL = 0xFF }

local WRAPS = { [33071] = "clamp", [33648] = "mirror" }
local NEAREST, LAST_UV_SET = 9728, 3
local MIN_FILTERS = {
  [9728] = "nearest",
  [9729] = "linear",
  [9984] = "nearest-mipmap-nearest",
  [9985] = "linear-mipmap-nearest",
  [9986] = "nearest-mipmap-linear",
  [9987] = "linear-mipmap-linear",
}
--- What each `filter` implies.
local USUAL_MIN_FILTERS = { nearest = "nearest", linear = "linear-mipmap-linear" }

local function imageOf(texture)
  local webp = texture.extensions.EXT_texture_webp
  return webp and webp.source or texture.source
end

--- Nil, after a warning, if its file is missing: the model still shows.
---@param reader ms.GltfReader
local function fileOf(reader, image, uses)
  local span, problem
  if image.bufferView then
    span = reader:view(image.bufferView)
  elseif image.uri then
    span, problem = files.resolve(image.uri, reader.path, image.label)
  else
    errors.raise("%s has neither a uri nor a bufferView", image.label)
  end
  if not span then
    errors.warn("%s: %s", reader.path, problem)
    return nil
  end
  local name = not image.bufferView and span.path or image.label
  return { span = span, size = span.size, name = name, uses = uses }
end

local function checkPixels(count, file)
  if count * 4 > limits.DECODED_BYTES then
    errors.raise("%s takes its pixels past the limit of %d GiB", file.name, limits.DECODED_BYTES / 2 ^ 30)
  end
end

--- A few small files can hold gigabytes of pixels, so their headers are added up before any is decoded.
local function filesOf(reader, used)
  local found, count = {}, 0
  for _, each in ipairs(used) do
    local file = fileOf(reader, each.image, each.uses)
    if file then
      local start = files.part(file.span, 0, math.min(file.size, HEADER_BYTES))
      found[#found + 1], count = file, count + C.ms_image_count_pixels(files.bytesOf(start, file.name), start.size)
      checkPixels(count, file)
    end
  end
  return found
end

local function eachUse(materials, visit)
  for _, material in ipairs(materials) do
    for section, given in pairs(shading.sectionsOf(material, not material.extensions.KHR_materials_unlit)) do
      for name, key in pairs(section.keys) do
        if key.maps and given[name] then
          visit(given[name], key.isColor and "srgb" or "linear")
        end
      end
    end
  end
end

--- The different images that materials use, each with a list of its uses.
local function usedImages(document)
  local usesAt, images = {}, {}
  eachUse(document.materials, function(use, colorSpace)
    local image = imageOf(use.index)
    if image then
      local place = image.bufferView or image.uri or image
      use.colorSpace, usesAt[place] = colorSpace, usesAt[place] or {}
      table.insert(usesAt[place], use)
    end
  end)
  for _, image in ipairs(document.images) do
    local place = image.bufferView or image.uri or image
    if usesAt[place] then
      images[#images + 1] = { image = image, uses = usesAt[place] }
      usesAt[place] = nil -- another image may name the same bytes
    end
  end
  return images
end

--- glTF's coordinates are those of the stored pixels, so a JPEG's Exif, which could turn them, becomes a comment.
---@param bytes ffi.cdata*
---@param size integer
local function silenceExif(bytes, size)
  local at = size > 2 and bytes[0] == 0xFF and bytes[1] == JPEG.START and 2 or size
  while at + 4 <= size and bytes[at] == 0xFF and bytes[at + 1] ~= JPEG.SCAN do
    if bytes[at + 1] == JPEG.EXIF then
      bytes[at + 1] = JPEG.COMMENT
    end
    at = at + (bytes[at + 1] == JPEG.FILL and 1 or 2 + bytes[at + 2] * 256 + bytes[at + 3])
  end
end

--- An image is on the GPU once for each colour space that it is used in, because the smaller levels differ.
---@param pixels ms.Pixels
local function upload(pixels, file, made)
  local image, bySpace = assert(pixels.image), {}
  pixels.image = nil
  for _, use in ipairs(file.uses) do
    if not bySpace[use.colorSpace] then
      bySpace[use.colorSpace] = Texture.bare({ _name = file.name })
      Texture.upload(bySpace[use.colorSpace], { pixels })
      made[#made + 1] = bySpace[use.colorSpace]
    end
    use.pixels = bySpace[use.colorSpace]
  end
  C.ms_image_free(image)
end

--- Gives each use of a texture its `colorSpace`, and its `pixels` on the GPU.
---@param reader ms.GltfReader
---@param document table
---@return ms.Texture[]
function textures.read(reader, document)
  local found, made, count = filesOf(reader, usedImages(document)), {}, 0
  for first = 1, #found, IMAGES_AT_ONCE do
    local batch = { unpack(found, first, math.min(first + IMAGES_AT_ONCE - 1, #found)) }
    for _, file in ipairs(batch) do
      file.bytes, file.span = files.bytesOf(file.span, file.name), nil
      silenceExif(file.bytes, file.size)
    end
    for i, pixels in ipairs(texels.ofBytes(batch)) do
      count, batch[i].bytes = count + pixels.width * pixels.height, nil
      checkPixels(count, batch[i])
      upload(pixels, batch[i], made)
    end
  end
  -- A data URI is large, and no name.
  for _, image in ipairs(document.images) do
    image.uri = image.uri and not files.isData(image.uri) and image.uri or nil
  end
  return made
end

local function fieldsOf(use, transform, channel)
  local texture, sampler, image = use.index, use.index.sampler, imageOf(use.index)
  local wrapS, wrapT = WRAPS[sampler.wrapS] or "repeat", WRAPS[sampler.wrapT] or "repeat"
  local filter = sampler.magFilter == NEAREST and "nearest" or "linear"
  local minFilter = MIN_FILTERS[sampler.minFilter] or USUAL_MIN_FILTERS.linear
  return {
    name = texture.name or image.name or image.uri,
    userData = rules.copy(image.extras),
    wrap = wrapS == wrapT and wrapS or { wrapS, wrapT },
    filter = filter,
    minFilter = minFilter ~= USUAL_MIN_FILTERS[filter] and minFilter or nil,
    colorSpace = use.colorSpace,
    flipY = false,
    channel = channel,
    offset = transform.offset,
    rotation = transform.rotation,
    tiling = transform.scale,
  }
end

---@param use table
---@return integer channel the uv set that it is sampled by
---@return integer named the one that the file names
function textures.channelOf(use)
  local named = (use.extensions.KHR_texture_transform or {}).texCoord or use.texCoord
  return named <= LAST_UV_SET and named or 0, named
end

--- A function that gives a use its texture, if it has pixels. Uses that are alike share one.
---@param path string the model's
---@return fun(use: table): ms.Texture?
function textures.maker(path)
  local made = {}
  return function(use)
    if not use.pixels then
      return nil
    end
    local transform = use.extensions.KHR_texture_transform or {}
    local channel, named = textures.channelOf(use)
    if channel ~= named then
      errors.warn("%s: a texture uses TEXCOORD_%d, and only 0 to %d can be used", path, named, LAST_UV_SET)
    end
    local key = table.concat({
      use.index.index,
      use.colorSpace,
      channel,
      table.concat(transform.offset or {}, ","),
      transform.rotation or 0,
      table.concat(transform.scale or {}, ","),
    }, " ")
    made[key] = made[key] or Texture.borrowing(use.pixels, fieldsOf(use, transform, channel), true)
    return made[key]
  end
end

return textures
