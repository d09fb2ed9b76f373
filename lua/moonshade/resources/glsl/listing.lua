-- GLSL on its way to the driver: its includes resolved and its comments gone, with the author's place for each line.

local disk = require("moonshade.base.disk")
local paths = require("moonshade.base.paths")
local source = require("moonshade.resources.glsl.source")
local strings = require("moonshade.base.strings")

local listing = {}

---@alias ms.GlslPlace { source: ms.GlslSource, line: integer }

---@class ms.Listing
---@field code string
---@field places ms.GlslPlace[] by line

--- How `#include <name>` is answered.
---@class ms.GlslLibrary
---@field find fun(name: string, from: ms.GlslSource): ms.GlslSource?, string? a source, or why there is none
---@field takesQuoted? boolean it answers `#include "name"` too, and each source is included once

local MAX_DEPTH, MAX_LINES = 64, 200000
local CONDITIONS = { ["if"] = 1, ifdef = 1, ifndef = 1, endif = -1 }

--- Only the line ends of a text, so that what replaces it leaves later lines where they were.
---@param text string
---@return string
function listing.lineEndsOf(text)
  return (text:gsub("[^\n]+", ""))
end

--- The end of the comment at `start`. A backslash continues a line comment.
local function endOfComment(text, start)
  if text:sub(start + 1, start + 1) == "*" then
    return (select(2, text:find("*/", start + 2, true)))
  end
  return text:find("[^\\]\n", start + 1) or #text
end

--- Whether code ends within a directive, given whether it starts within one.
local function endsInDirective(code, startsInOne)
  local lastLine = code:gsub("\\\n", ""):match(".*\n(.*)")
  return (lastLine or code):find("^%s*#") ~= nil or (startsInOne and not lastLine)
end

--- Each line stays at its number. A comment that never ends is left for the driver to report, and a directive's quoted
--- name may hold anything.
---@param text string
---@return string
function listing.withoutComments(text)
  local parts, from, isInDirective, start = {}, 1, false, text:find('["/]')
  while start do
    local last = select(2, text:find('^"[^"\n]*"', start)) or start
    if text:find("^/[/*]", start) then
      last = endOfComment(text, start)
      if not last then
        break
      end
      local code, ends = text:sub(from, start - 1), listing.lineEndsOf(text:sub(start, last))
      isInDirective = endsInDirective(code, isInDirective)
      -- A directive goes on after a comment of several lines.
      parts[#parts + 1], from = code .. " " .. (isInDirective and ends:gsub("\n", "\\\n") or ends), last + 1
    end
    start = text:find('["/]', last + 1)
  end
  return table.concat(parts) .. text:sub(from)
end

--- Each continued line becomes one, followed by empty ones.
---@param code string
---@return string
function listing.joined(code)
  local owed = 0
  return (
    code:gsub("(\\?)\n", function(backslash)
      local ends = backslash == "" and ("\n"):rep(owed + 1) or ""
      owed = backslash == "" and 0 or owed + 1
      return ends
    end)
  )
end

---@param place ms.GlslPlace
---@param format string
function listing.fail(place, format, ...)
  error(source.message(place.source, place.line, format:format(...)), 0)
end

---@return ms.GlslSource?
---@return string? problem
local function includedBy(place, argument, library)
  local quoted, bracketed = argument:match('^%s*"([^"]+)"%s*;?%s*$'), argument:match("^%s*<([^>]+)>%s*;?%s*$")
  if not (quoted or bracketed) then
    return nil, '#include needs "a file" or <a name>'
  elseif library and (bracketed or library.takesQuoted) then
    return library.find(quoted or bracketed, place.source)
  end
  local name = quoted or bracketed
  local path = name:find("^/") and name or source.folder(place.source) .. name
  local text, problem = disk.readWatchedText(path)
  if not text then
    return nil, ("cannot include %s: %s"):format(path, problem)
  end
  return source.wholeFile(text, paths.normalised(path))
end

local function refuseCircle(place, chain, included)
  for i, name in ipairs(chain) do
    if name == included.name then
      listing.fail(place, "the includes go in a circle: %s > %s", table.concat(chain, " > ", i), included.name)
    end
  end
  if #chain > MAX_DEPTH then
    listing.fail(place, "includes may nest %d deep", MAX_DEPTH)
  end
end

--- Within an #if, the line may never count, so a fault is left for the driver to meet.
---@return ms.GlslSource? included
---@return string text
local function resolve(state, text, place)
  local directive, argument = text:match("^%s*#%s*(%l+)(.*)")
  state.conditions = state.conditions + (CONDITIONS[directive] or 0)
  if directive ~= "include" then
    return nil, text
  end
  local included, problem = includedBy(place, argument, state.library)
  if not included and state.conditions <= 0 then
    listing.fail(place, "%s", problem)
  end
  return included, problem and "#error " .. problem:gsub("[%c\\/]+", "/"):gsub("/%*", "/ *") or text
end

local function append(state, from)
  local lines, line = state.lines, 0
  table.insert(state.chain, from.file == from.name and paths.normalised(from.name) or from.name)
  state.finished[from.name] = state.library and state.library.takesQuoted
  for written in (listing.withoutComments(from.text) .. "\n"):gmatch("([^\n]*)\n") do
    line = line + 1
    local place = { source = from, line = line }
    local included, text = resolve(state, written, place)
    if #lines >= MAX_LINES then
      listing.fail(place, "a shader may have %d lines, with its includes", MAX_LINES)
    elseif text:find("^%s*#%s*pragma%s+once") then
      state.finished[from.name] = true
    elseif not included then
      lines[#lines + 1], state.places[#lines + 1] = text, place
    elseif not state.finished[included.name] then
      refuseCircle(place, state.chain, included)
      append(state, included)
    end
  end
  table.remove(state.chain)
end

--- `#include "file"` is relative to the file that has it. A file with `#pragma once` is included once.
---@param from ms.GlslSource
---@param library? ms.GlslLibrary
---@return ms.Listing
function listing.expand(from, library)
  local state = { lines = {}, places = {}, finished = {}, chain = {}, library = library }
  state.conditions = 0
  append(state, from)
  return { code = table.concat(state.lines, "\n"), places = state.places }
end

--- Adds the places of a listing whose first line is line `first` of a larger text.
---@param places table<integer, ms.GlslPlace>
---@param self ms.Listing
---@param first integer
---@return table<integer, ms.GlslPlace> places
function listing.placeAt(places, self, first)
  for i, place in ipairs(self.places) do
    places[first + i - 1] = place
  end
  return places
end

--- The places in a text that holds the code of these listings, each whole.
---@param text string
---@param listings table<ms.Listing, true>
---@return table<integer, ms.GlslPlace>
function listing.placesWithin(text, listings)
  local places = {}
  for self in pairs(listings) do
    local start = text:find(self.code, 1, true)
    if start then
      listing.placeAt(places, self, strings.lineAt(text, start))
    end
  end
  return places
end

return listing
