-- A Shadertoy file with all that its channels name: pictures, and other files that are buffers.

local Texture = require("moonshade.resources.texture")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local listing = require("moonshade.resources.glsl.listing")
local paths = require("moonshade.base.paths")
local shader = require("moonshade.loaders.shadertoy.shader")
local source = require("moonshade.resources.glsl.source")
local watched = require("moonshade.base.watched")
local C = require("moonshade.native").C

local project = {}

--- One file's shader.
---@class ms.ToyFile
---@field path string
---@field stage ms.GlslStage
---@field inputs ms.ToyInputs
---@field isBuffer? boolean a channel reads it
---@field hasMipmaps? boolean

---@class ms.ToyChannel
---@field texture? ms.Texture
---@field buffer? ms.ToyFile

local MAX_FILES = 64

local SHADERS = { glsl = true, frag = true, fs = true, fsh = true, shader = true }
local PICTURES = { png = true, jpg = true, jpeg = true, webp = true, hdr = true, tga = true, bmp = true }
local STREAMS = { mp3 = true, ogg = true, wav = true, flac = true, mp4 = true, webm = true, ogv = true }

local FACE_NAMES = {
  { "e", "w", "u", "d", "n", "s" },
  { "east", "west", "up", "down", "north", "south" },
  { "px", "nx", "py", "ny", "pz", "nz" },
  { "posx", "negx", "posy", "negy", "posz", "negz" },
}

--- The six names that a name with {} stands for.
local function facesOf(name, place)
  local before, after = name:match("^(.*){}(.*)$")
  for _, words in ipairs(before and FACE_NAMES or {}) do
    local faces = {}
    for _, word in ipairs(words) do
      local path = shader.pathOf(before .. word .. after, place.source)
      watched.note(path)
      faces[#faces + 1] = paths.exists(path) and before .. word .. after or nil
    end
    if #faces == 6 then
      return faces
    end
  end
  listing.fail(place, "a CubeMap needs six files, with {} in their name for px, nx, py, ny, pz and nz, or the like")
end

--- Bytes are read as they are, with no decoding from sRGB.
---@param channel ms.ToyChannel
local function loadPicture(channel)
  local name, place = channel.name:gsub("^file://", ""):gsub("\\", "/"), channel.place
  local isCube = channel.Type == "CubeMap"
  local fields =
    { colorSpace = "linear", faces = isCube and facesOf(name, place) or nil, path = not isCube and name or nil }
  return errors.blaming(source.locate(place.source, place.line), isCube and Texture.newCube or Texture.new, fields)
end

--- The extension takes any text for a shader, whatever its name ends in.
local function isShader(name, place)
  local extension = paths.extensionOf(name)
  if SHADERS[extension] or PICTURES[extension] then
    return SHADERS[extension]
  end
  local from = shader.read(shader.pathOf(name, place.source))
  return from and from.text:find("%f[%w_]main%a*%s*%(") and not from.text:find("%z")
end

local visit

---@param channel ms.ToyChannel
local function connect(walk, file, channel)
  local name, place = channel.name or "", channel.place
  local extension = paths.extensionOf(name)
  if name:find("^%a+://") and not name:find("^file://") then
    listing.fail(place, 'inputs are local files: save this one beside the shader, and write "file://name"')
  elseif STREAMS[extension] then
    listing.fail(place, "sound and video are not supported as inputs")
  elseif name ~= "self" and name ~= "keyboard" and not isShader(name, place) then
    channel.texture = loadPicture(channel)
  elseif channel.Type == "CubeMap" then
    listing.fail(place, "only pictures can make a CubeMap")
  elseif name ~= "keyboard" then
    local buffer = name == "self" and file or visit(walk, shader.pathOf(name, place.source), place)
    walk.hasCircle = walk.hasCircle or (walk.isOpen[buffer] and buffer ~= file and buffer ~= walk.main)
    channel.buffer, buffer.isBuffer = buffer, true
    buffer.hasMipmaps = buffer.hasMipmaps or (channel.MinFilter or ""):find("MipMap") ~= nil
  end
end

---@param place? ms.GlslPlace that names the file
---@return ms.ToyFile
function visit(walk, path, place)
  local absolute = C.ms_file_locate(path)
  local key = paths.normalised(absolute ~= nil and ffi.string(absolute) or path)
  if walk.byPath[key] then
    return walk.byPath[key]
  end
  local from, problem = shader.read(path)
  walk.count = walk.count + 1
  if not (from or place) then
    error(("%s: %s"):format(path, problem), 0)
  elseif place and not from then
    listing.fail(place, "cannot read %s: %s", path, problem)
  elseif place and walk.count > MAX_FILES then
    listing.fail(place, "a shader may have %d buffers", MAX_FILES - 1)
  end
  local file = { path = path }
  file.stage, file.inputs = shader.parse(from --[[@as ms.GlslSource]])
  walk.byPath[key], walk.isOpen[file], walk.main = file, true, walk.main or file
  for index = 0, table.maxn(file.inputs.channels) do
    if file.inputs.channels[index] then
      connect(walk, file, file.inputs.channels[index])
    end
  end
  walk.isOpen[file] = nil
  walk.files[#walk.files + 1] = file ~= walk.main and file or nil
  return file
end

--- The files in the order that they draw: each after those that it reads, and so the given one last. Buffers that read
--- each other have no such order, and go by name, as the site's A to D do.
---@param path string
---@return ms.ToyFile[]
function project.load(path)
  local walk = { files = {}, byPath = {}, isOpen = {}, count = 0 }
  local main = visit(walk, path)
  if walk.hasCircle then
    table.sort(walk.files, function(a, b)
      return a.path < b.path
    end)
  end
  table.insert(walk.files, main)
  for _, file in ipairs(walk.files) do
    shader.finish(file.stage, file.inputs, file.isBuffer or false)
  end
  return walk.files
end

return project
