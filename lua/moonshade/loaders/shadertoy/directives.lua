-- The lines that name a shader's inputs, as the Shader Toy extension for VS Code writes them.

local listing = require("moonshade.resources.glsl.listing")
local spelling = require("moonshade.base.spelling")

local directives = {}

---@class ms.ToyChannel
---@field place ms.GlslPlace
---@field name? string a file, "self" or "keyboard"
---@field WrapMode? string
---@field MinFilter? string
---@field MagFilter? string
---@field Type? string

---@class ms.ToyUniform
---@field name string
---@field type string
---@field isColor boolean
---@field value number[]
---@field range number[] the least and the greatest value, or empty
---@field step? number

---@class ms.ToyInputs
---@field channels table<integer, ms.ToyChannel> from 0
---@field uniforms ms.ToyUniform[]
---@field hasKeyboard? boolean

local LAST_CHANNEL = 9

-- The extension takes these for names in its own file scheme, so they may be written as files.
local NOT_FILES = { self = "self", keyboard = "keyboard" }

local SETTINGS = {
  WrapMode = { "Clamp", "Repeat", "Mirror" },
  MagFilter = { "Nearest", "Linear" },
  MinFilter = {
    "Nearest",
    "Linear",
    "NearestMipMapNearest",
    "NearestMipMapLinear",
    "LinearMipMapNearest",
    "LinearMipMapLinear",
  },
  Type = { "Texture2D", "CubeMap" },
}

local function choose(place, label, given, choices)
  for _, choice in ipairs(choices) do
    if choice:lower() == given:lower() then
      return choice
    end
  end
  listing.fail(place, "%s cannot be '%s'%s", label, given, spelling.hint(given, choices))
end

local READERS = {}

function READERS.iChannel(inputs, rest, place)
  local digits, setting, value = rest:match("^%s*(%d+)%s*:?:?%s*(%a*)%s*[\"'](.+)[\"']%s*;?%s*$")
  local index = tonumber(digits)
  if not index then
    listing.fail(place, 'write #iChannel0 "file://name.png", or #iChannel0::WrapMode "Repeat", in straight quotes')
  elseif index > LAST_CHANNEL then
    listing.fail(place, "the channels are iChannel0 to iChannel%d", LAST_CHANNEL)
  end
  ---@cast index integer
  local channel = inputs.channels[index] or { place = place }
  value = NOT_FILES[value:lower():gsub("^file://", ""):gsub("^%.[/\\]", "")] or value
  inputs.channels[index] = channel
  if setting ~= "" then
    setting = choose(place, "a channel's setting", setting, spelling.keys(SETTINGS))
    channel[setting] = choose(place, setting, value, SETTINGS[setting])
  elseif channel.name and channel.name ~= value then
    listing.fail(place, 'iChannel%d is "%s" already', index, channel.name)
  else
    channel.name, channel.place = value, place
  end
end

function READERS.iKeyboard(inputs)
  inputs.hasKeyboard = true
end

--- mainImage is always preferred here.
function READERS.StrictCompatibility() end

local UNIFORM_SIZES = { float = 1, int = 1, vec2 = 2, vec3 = 3, vec4 = 4, ivec2 = 2, ivec3 = 3, ivec4 = 4, color3 = 3 }

local function numbersIn(text, place)
  local numbers = {}
  for word in (text or ""):gsub("%w+%s*%(", " "):gmatch("[^%s,(){};]+") do
    numbers[#numbers + 1] = tonumber(word:match("^([%d.eE+-]+)f?$") or "")
      or listing.fail(place, "#iUniform takes plain numbers, and '%s' is not one", word)
  end
  return numbers
end

function READERS.iUniform(inputs, rest, place)
  local type, name, after = rest:match("^%s*(%w+)%s+([%a_][%w_]*)(.*)")
  if not type then
    listing.fail(place, "write #iUniform float speed = 1.0 in { 0.0, 5.0 }")
  end
  type = choose(place, "a uniform's type", type, spelling.keys(UNIFORM_SIZES))
  local range = numbersIn(after:match("%f[%w]in%s*(%b{})"), place)
  local step = numbersIn(after:match("%f[%w]step%s(.*)"), place)[1]
  local value = numbersIn(after:gsub("%f[%w]in%s*{.*", ""):gsub("%f[%w]step%s.*", ""):match("=(.*)"), place)
  if #value > 1 and #value ~= UNIFORM_SIZES[type] then
    listing.fail(place, "a %s has %d numbers, and this has %d", type, UNIFORM_SIZES[type], #value)
  end
  for i = #value + 1, UNIFORM_SIZES[type] do
    value[i] = value[1] or range[1] or 0
  end
  if type:find("^ivec") then
    for i = 1, #value do
      value[i] = math.modf(value[i]) -- as GLSL's constructors do
    end
  end
  local isColor = type == "color3"
  range = #range == 2 and range or {}
  table.insert(
    inputs.uniforms,
    { name = name, type = isColor and "vec3" or type, isColor = isColor, value = value, range = range, step = step }
  )
end

--- Takes the directives out of a listing.
---@param shader ms.Listing
---@return ms.ToyInputs
function directives.take(shader)
  local inputs, line = { channels = {}, uniforms = {} }, 0
  shader.code = (shader.code .. "\n"):gsub("([^\n]*)\n", function(text)
    line = line + 1
    local name, rest = text:match("^%s*#%s*(%a+)(.*)")
    if READERS[name] then
      READERS[name](inputs, rest, shader.places[line])
      return "\n"
    elseif name and name:find("^i%u") then
      listing.fail(shader.places[line], "#%s is not supported%s", name, spelling.hint(name, spelling.keys(READERS)))
    end
  end)
  shader.code = shader.code:sub(1, -2)
  for index, channel in pairs(inputs.channels) do
    if not channel.name then
      listing.fail(channel.place, 'iChannel%d has a setting but no input (add #iChannel%d "file://...")', index, index)
    end
  end
  return inputs
end

return directives
