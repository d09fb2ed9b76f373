-- The materials of one OBJ model, each made when it is first needed.

local Texture = require("moonshade.resources.texture")
local complaints = require("moonshade.loaders.complaints")
local lookup = require("moonshade.loaders.lookup")
local mtl = require("moonshade.loaders.obj.mtl")
local paths = require("moonshade.base.paths")
local relief = require("moonshade.loaders.obj.relief")
local tables = require("moonshade.base.tables")

local materials = {}

---@alias ms.ObjName { text: string, origin?: ms.Origin }

---@class ms.ObjMaterials
---@field folder string the model's
---@field described table<string, ms.MtlMaterial>
---@field isComplete boolean whether it names libraries, and all were found
---@field made table<string, ms.Material>
---@field all ms.Material[] the same, in the order in which they were made
---@field textures table<string, ms.Texture|false>
local Library = {}
Library.__index = Library

local NONE = {}
local PLAIN = { fields = NONE, maps = NONE }

--- The format separates several files by spaces, and exporters write one name with its spaces.
---@param name ms.ObjName
---@return string[]
local function findLibraries(folder, name)
  local found = { lookup.find(folder, name.text, name.origin) }
  if #found == 0 and name.text:lower():find('%.mtl"? ') then
    for word in (name.text .. " "):gmatch('(.-%.[mM][tT][lL]"?) ') do
      local path = lookup.find(folder, word, name.origin)
      if path then
        found[#found + 1] = path
      else
        complaints.warn(name.origin, "cannot find %s", word)
      end
    end
  end
  return found
end

--- A model that was renamed with its MTL file still names the old one.
---@param path string the model's
---@param names ms.ObjName[]
---@return ms.ObjMaterials
function materials.open(path, names)
  local self = { folder = paths.folderOf(path), described = {}, isComplete = #names > 0, made = {}, textures = {} }
  self.all = {}
  local isRead = {}
  for _, name in ipairs(names) do
    local found = isRead[name.text] and NONE or findLibraries(self.folder, name)
    if #found == 0 and not isRead[name.text] then
      found = { lookup.find(self.folder, paths.stemOf(path) .. ".mtl", name.origin) }
      local outcome = found[1] and ("%s stands in for it"):format(paths.nameOf(found[1])) or "its materials are plain"
      complaints.warn(name.origin, "cannot find %s, so %s", name.text, outcome)
      self.isComplete = false
    end
    isRead[name.text] = true
    for _, file in ipairs(found) do
      mtl.read(file, self.described)
    end
  end
  return setmetatable(self, Library)
end

---@param map ms.MtlMap
---@param colorSpace string
---@return ms.Texture?
function Library:textureFor(map, colorSpace)
  local path = lookup.find(map.folder, map.file, map.origin)
    or map.folder ~= self.folder and lookup.find(self.folder, map.file, map.origin)
  if not path then
    complaints.warn(map.origin, "cannot find the texture %s", map.file)
    return nil
  end
  local scale, offset = map.options.s or NONE, map.options.o or NONE
  local tiling, shift = { scale[1] or 1, scale[2] or 1 }, { offset[1] or 0, offset[2] or 0 }
  local wrap = (map.options.clamp or NONE)[1] == "on" and "clamp" or "repeat"
  local key = table.concat({ path, colorSpace, wrap, tiling[1], tiling[2], shift[1], shift[2] }, "\0")
  if self.textures[key] == nil then
    local fields = { path = path, colorSpace = colorSpace, wrap = wrap, tiling = tiling, offset = shift }
    local ok, texture = pcall(Texture.new, fields)
    if not ok then
      complaints.warn(map.origin, "%s", complaints.causeOf(tostring(texture)))
    end
    self.textures[key] = ok and texture
  end
  return self.textures[key] or nil
end

local function isBlack(rgb)
  return rgb[1] + rgb[2] + rgb[3] == 0
end

--- A bump map that holds normals is a normal map, unless it is the colour map again or there is one already.
---@param fields table with its textures
---@param maps table<string, ms.MtlMap>
local function addRelief(fields, maps)
  local bump, normalMap = fields.bumpMap, maps.normalMap
  local isColorMap = bump and fields.map and fields.map.path == bump.path
  if bump and not fields.normalMap and not isColorMap and relief.isNormalMap(bump.path) then
    fields.normalMap, fields.bumpMap, normalMap = bump, nil, maps.bumpMap
  end
  local strength = fields.normalMap and (normalMap.options.bm or NONE)[1]
  fields.normalScale = strength and { strength, strength }
  fields.bumpScale = fields.bumpMap and (maps.bumpMap.options.bm or NONE)[1]
end

---@param fields table
---@param maps table<string, ms.MtlMap>
function Library:addMaps(fields, maps)
  for slot, map in pairs(maps) do
    -- Naming the colour map again for opacity means its alpha, which counts already.
    if not (slot == "alphaMap" and maps.map and maps.map.file == map.file) then
      fields[slot] = self:textureFor(map, (slot == "map" or slot == "emissiveMap") and "srgb" or "linear")
    end
  end
  fields.transparent = fields.transparent or maps.alphaMap ~= nil
  addRelief(fields, maps)
  local baseAndGain = maps.displacementMap and maps.displacementMap.options.mm or NONE
  fields.displacementBias, fields.displacementScale = baseAndGain[1], baseAndGain[2]
  -- Maya and Blender write black, or nothing, for a colour that a map takes the place of.
  if maps.map and fields.color and isBlack(fields.color) then
    fields.color = nil
  end
  if fields.emissiveMap and (not fields.emissive or isBlack(fields.emissive)) then
    fields.emissive = "white"
  end
end

---@param name ms.ObjName
---@return ms.MtlMaterial
function Library:describe(name)
  if self.described[name.text] then
    return self.described[name.text]
  end
  local nearest
  for other in pairs(self.described) do
    -- Of several that differ only in case, the same one is taken in every run.
    if other:lower() == name.text:lower() and (not nearest or other < nearest) then
      nearest = other
    end
  end
  -- Blender has two names for no material.
  if not nearest and self.isComplete and name.text ~= "" and name.text ~= "(null)" and name.text ~= "None" then
    complaints.warn(name.origin, "no MTL file has the material '%s'", name.text)
  end
  return self.described[nearest] or PLAIN
end

---@param name ms.ObjName
---@param corners integer of the primitive that it is for
---@param hasColors boolean
---@return ms.Material
function Library:get(name, corners, hasColors)
  local key = ("%d %s %s"):format(corners, hasColors, name.text)
  if self.made[key] then
    return self.made[key]
  end
  local described = self:describe(name)
  -- Some exporters write Tr the other way round, beside a correct d.
  local opacity = math.min(math.max(described.dissolve or (1 - (described.transparency or 0)), 0), 1)
  local fields = { name = name.text, vertexColors = hasColors, opacity = opacity, transparent = opacity < 1 }
  fields.color = described.fields.color
  if corners == 3 then
    tables.assign(fields, described.fields)
    self:addMaps(fields, described.maps)
    self.made[key] = require("moonshade.materials.phong")(fields)
  elseif corners == 2 then
    self.made[key] = require("moonshade.materials.line")(fields)
  else
    fields.sizeAttenuation = false
    self.made[key] = require("moonshade.materials.points")(fields)
  end
  table.insert(self.all, self.made[key])
  return self.made[key]
end

return materials
