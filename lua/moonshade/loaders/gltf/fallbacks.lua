-- A model that uses an extension and does not require it holds the same data in plain form too. That is read where
-- the extension's library is missing.

local C = require("moonshade.native").C

local fallbacks = {}

-- The plug-in that each needs, and the lists that lead to the items which have it.
local EXTENSIONS = {
  EXT_texture_webp = { plugin = "webp", "textures" },
  EXT_meshopt_compression = { plugin = "meshopt", "bufferViews" },
  KHR_draco_mesh_compression = { plugin = "draco", "meshes", "primitives" },
}

local function asTable(value)
  return type(value) == "table" and value or {}
end

local function remove(item, name, list, ...)
  if not list then
    asTable(asTable(item).extensions)[name] = nil
    return
  end
  for _, inner in ipairs(asTable(asTable(item)[list])) do
    remove(inner, name, ...)
  end
end

--- Takes those extensions out of a document that has not been checked yet.
---@param json table
---@param used string[]
---@param required string[]
function fallbacks.choose(json, used, required)
  local isSettled = {}
  for _, name in ipairs(required) do
    isSettled[name] = true
  end
  for _, name in ipairs(used) do
    local extension = not isSettled[name] and EXTENSIONS[name]
    isSettled[name] = true
    if extension and C.ms_plugin_load(extension.plugin) == nil then
      remove(json, name, unpack(extension))
    end
  end
end

return fallbacks
