-- Puts glyphs where shaders read them, as nodes/glyphs.lua describes. Each glyph's curves are sent once.

local ffi = require("ffi")
local fonts = require("moonshade.resources.fonts")
local glyphs = require("moonshade.nodes.glyphs")
local header = require("moonshade.scene.header")
local native = require("moonshade.native")
local C = native.C

local glyphRows = {}

local GROUP_CURVES, GROUP_ROWS = glyphs.GROUP_CURVES, glyphs.GROUP_ROWS

local function writeGroup(words, glyph, first)
  words[0], words[1], words[2], words[3] = math.huge, math.huge, -math.huge, -math.huge
  for i = 0, GROUP_CURVES - 1 do
    local curve, at = glyph.curves[math.min(first + i, glyph.curve_count - 1)], 4 + i * 8
    for axis = 0, 1 do
      local from, to = curve.from[axis], curve.to[axis]
      words[axis], words[axis + 2] = math.min(words[axis], from, to), math.max(words[axis + 2], from, to)
      -- The last group is filled up with points.
      local isSpare = first + i >= glyph.curve_count
      words[at + axis], words[at + 2 + axis] = isSpare and to or from, to
      words[at + 4 + axis] = isSpare and to or curve.control[axis]
    end
  end
end

-- By a glyph's number: its rows, and the same for C.
local held, sent, room = {}, ffi.new("ms_sent_glyph[?]", 0), 0

local function send(number)
  local glyph = fonts.glyph(number)
  local groupCount = math.ceil(glyph.curve_count / GROUP_CURVES)
  local count = 1 + groupCount * GROUP_ROWS
  local rows, words = header.replace(nil, count), ffi.new("float[?]", count * 4)
  ffi.copy(words, glyph.bounds, ffi.sizeof("float[4]") --[[@as integer]])
  for group = 0, groupCount - 1 do
    writeGroup(words + (1 + group * GROUP_ROWS) * 4, glyph, group * GROUP_CURVES)
  end
  C.ms_rows_set_vectors(rows, 0, 1, words, 4, count)
  if number >= room then
    local grown = ffi.new("ms_sent_glyph[?]", 2 * number)
    ffi.copy(grown, sent, room * ffi.sizeof("ms_sent_glyph"))
    sent, room = grown, 2 * number
  end
  held[number], sent[number] = rows, { C.ms_rows_address(rows), groupCount }
end

--- Writes a row for each of a layout's glyphs.
---@param rows ffi.cdata*
---@param layout ffi.cdata*
function glyphRows.write(rows, layout)
  local plugin = native.plugin("text")
  if not plugin.ms_text_write(layout, rows, sent, room) then
    for i = 0, layout.glyph_count - 1 do
      if not held[layout.glyphs[i].glyph] then
        send(layout.glyphs[i].glyph)
      end
    end
    plugin.ms_text_write(layout, rows, sent, room)
  end
end

return glyphRows
