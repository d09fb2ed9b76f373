-- Fonts by file or by family, and the layout of text in them.

local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local kinds = require("moonshade.base.kinds")
local native = require("moonshade.native")
local paths = require("moonshade.base.paths")
local perRun = require("moonshade.base.per_run")
local vector = require("moonshade.base.vector")
local watched = require("moonshade.base.watched")

local fonts = {}

local MAX_BYTES = 2 ^ 20
local EXTENSIONS = { ttf = true, otf = true, ttc = true, otc = true, woff = true, woff2 = true }
local SHARES = { start = -1, left = 0, center = 0.5, right = 1 }

local function isFile(name)
  return name:find("/", 1, true) or EXTENSIONS[paths.extensionOf(name)]
end

local function open(path)
  watched.note(path)
  return native.check(native.plugin("text").ms_font_open(path, 0))
end

local installed = {}

--- Call it while the script that gave the name is still running.
---@param name? string a file or an installed family; by default the system's sans-serif
---@return ffi.cdata*
function fonts.find(name)
  name = name or "sans-serif"
  if installed[name] then
    return installed[name]
  elseif name:find("%z") then
    errors.raise("a font's name cannot hold a zero byte")
  elseif not isFile(name) then
    installed[name] = native.check(native.plugin("text").ms_font_find(name))
    return installed[name]
  end
  local path = paths.resolve(name)
  perRun.fonts = perRun.fonts or {}
  perRun.fonts[path] = perRun.fonts[path] or watched.reuse("font " .. path, open, path)
  return perRun.fonts[path]
end

local TEXT = {
  name = "a string or a number",
  type = "string|number",
  check = function(value, label)
    value = kinds.string.check(type(value) == "number" and tostring(value) or value, label)
    if #value > MAX_BYTES then
      errors.raise("%s has %d bytes, and may have %d", label, #value, MAX_BYTES)
    end
    return value
  end,
}

--- What a layout is made from.
---@type table<string, ms.Option>
fonts.options = {
  text = { kind = TEXT, default = "", doc = "Its words, in UTF-8." },
  font = {
    kind = kinds.optional(kinds.string),
    doc = 'A file, or an installed family such as "DejaVu Serif" or "serif:bold"; by default the sans-serif.',
  },
  size = { kind = kinds.positive, default = 1, doc = "The length of an em." },
  align = {
    kind = kinds.enum({ "start", "left", "center", "right" }),
    default = "start",
    doc = "Where shorter lines lie in its box; `start` is the side that their writing starts from.",
  },
  anchor = {
    kind = vector.kind(2),
    default = vector.vec2(0),
    doc = "The fraction of its box, from the top-left, that is at its origin.",
  },
  maxWidth = { kind = kinds.optional(kinds.positive), doc = "Longer lines are wrapped." },
  lineHeight = { kind = kinds.optional(kinds.positive), doc = "In ems; by default the font's own." },
}

local style = ffi.new("ms_text_style")

--- An ms_text_layout, in ems, which lasts until the next.
---@param font ffi.cdata*
---@param given table the values of `fonts.options`
---@return ffi.cdata*
function fonts.layOut(font, given)
  local text, anchor = given.text, given.anchor
  style.font, style.align, style.line_height = font, SHARES[given.align], given.lineHeight or 0
  style.max_width, style.anchor[0], style.anchor[1] = (given.maxWidth or math.huge) / given.size, anchor.x, anchor.y
  return (native.check(native.plugin("text").ms_text_lay_out(text, #text, style)))
end

--- The ms_glyph of a number that a layout gave.
---@param number integer
---@return ffi.cdata*
function fonts.glyph(number)
  return native.plugin("text").ms_text_glyph(number)
end

return fonts
