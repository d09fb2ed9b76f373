-- Writes the tweaks that the user has changed into the files that name them. Only their literals change.

local callSites = require("moonshade.live.call_sites")
local color = require("moonshade.base.color")
local disk = require("moonshade.base.disk")
local native = require("moonshade.native")
local originals = require("moonshade.base.originals")
local spelling = require("moonshade.base.spelling")
local texts = require("moonshade.live.texts")
local tweakText = require("moonshade.live.tweak_text")
local tweaks = require("moonshade.live.tweaks")

local keep = {}

---@alias ms.TextEdit { first: integer, last: integer, text: string }

local PLACES = { x = 1, y = 2, z = 3, w = 4, r = 1, g = 2, b = 3 }

local NOT_LITERAL = "it is not a literal in the script"

--- In the quotes that the old one has.
---@param old string
---@param word string
---@return string
local function quoted(old, word)
  local quote = old:match("^[\"']") or '"'
  local escaped = word:gsub("[%c\\" .. quote .. "]", function(letter)
    return letter:find("%c") and ("\\%03d"):format(letter:byte()) or "\\" .. letter
  end)
  return quote .. escaped .. quote
end

--- For a value that is one literal, whatever its scalars: the new literal, or false if there can be none. Nil if the
--- old one is not the tweak's.
---@param tweak ms.Tweak
---@param leaf ms.Leaf
---@param old string
---@return string|false|nil
local function wholeLiteral(tweak, leaf, old)
  local scalars, choice = tweaks.read(tweak), tweak.choices and tweaks.choiceOf(tweak)
  if tweak.format == "bool" then
    return leaf.value == (tweak.default[1] ~= 0) and tostring(scalars[1] ~= 0) or nil
  elseif choice and type(choice.value) == "string" and leaf.value == tweak.given then
    return quoted(old, choice.value)
  end
  local ok, r, g, b = pcall(color.unpack, leaf.value, "")
  if tweak.format ~= "color" or not (ok and tweaks.areEqual({ r, g, b }, tweak.default)) then
    return nil
  end
  local hex = tweakText.hexOf(scalars)
  hex = hex and old:find("[A-F]") and not old:find("[a-f]") and hex:upper() or hex
  return hex and (type(leaf.value) == "string" and quoted(old, "#" .. hex) or "0x" .. hex) or false
end

--- Nil if the literals are not those that the tweak started with, and false if they cannot hold its value.
---@param tweak ms.Tweak
---@param leaves ms.Leaf[]
---@param text string
---@return ms.TextEdit[]|false|nil
local function editsOf(tweak, leaves, text)
  local edits, scalars, only = {}, tweaks.read(tweak), #leaves == 1 and leaves[1]
  if only and (type(only.value) ~= "number" or tweak.format == "color") then
    local literal = wholeLiteral(tweak, only, text:sub(only.first, only.last))
    return literal and { { first = only.first, last = only.last, text = literal } }
  elseif #leaves ~= #scalars then
    return nil
  end
  for i, leaf in ipairs(leaves) do
    local place, value = leaf.key and PLACES[leaf.key] or i, leaf.value
    if not (type(value) == "number" and scalars[place] and tweakText.isSame(value, tweak.default[place])) then
      return nil
    elseif not tweakText.isSame(value, scalars[place]) then
      local sign, digits = tweakText.ofNumber(scalars[place]):match("^(%-?)(.*)")
      if leaf.minus and sign == "" then
        edits[#edits + 1] = { first = leaf.minus, last = leaf.minus, text = "" }
      end
      edits[#edits + 1] = { first = leaf.first, last = leaf.last, text = (leaf.minus and "" or sign) .. digits }
    end
  end
  return edits
end

--- The calls that named the tweak. Where a line has several with its name, those of `tweak` are meant.
---@param sites ms.CallSite[]
---@param line integer
---@return ms.CallSite[]
local function sitesAt(sites, line)
  local named, others = {}, {}
  for _, site in ipairs(sites) do
    if line >= site.firstLine and line <= site.lastLine then
      table.insert(site.callee == "tweak" and named or others, site)
    end
  end
  return (named[1] or others[2]) and named or others
end

--- Every call has to change, also one that has not run yet, since a tweak may not be named with two values.
---@param tweak ms.Tweak
---@param sitesByFile table<string, table<string, ms.CallSite[]>>
---@return table<string, ms.TextEdit[]>? editsByFile
---@return string? reason
local function plan(tweak, sitesByFile)
  local hasRun, callees, editsByFile = {}, { tweak = true }, {}
  for _, origin in ipairs(tweak.origins) do
    local sites = origin
      and sitesByFile[origin.file]
      and sitesAt(sitesByFile[origin.file][tweak.name] or {}, origin.line)
    if not (sites and sites[1]) then
      return nil, NOT_LITERAL
    end
    for _, site in ipairs(sites) do
      hasRun[site], callees[site.callee] = true, true
    end
  end
  for file, sitesByName in pairs(sitesByFile) do
    for _, site in ipairs(sitesByName[tweak.name] or {}) do
      local edits = callees[site.callee] and site.leaves and editsOf(tweak, site.leaves, texts.all()[file])
      if edits then
        editsByFile[file] = editsByFile[file] or {}
        for _, edit in ipairs(edits) do
          table.insert(editsByFile[file], edit)
        end
      elseif hasRun[site] or callees[site.callee] and not site.leaves then
        return nil, edits == false and "a colour's code cannot hold its value" or NOT_LITERAL
      end
    end
  end
  return editsByFile
end

---@param text string
---@param edits ms.TextEdit[]
---@return string
local function edited(text, edits)
  table.sort(edits, function(a, b)
    return a.first < b.first
  end)
  local pieces, from = {}, 1
  for i, edit in ipairs(edits) do
    pieces[i], from = text:sub(from, edit.first - 1) .. edit.text, edit.last + 1
  end
  return table.concat(pieces) .. text:sub(from)
end

---@class ms.Keeping
---@field kept string[] the tweaks' names
---@field left string[] a sentence for each that stays as it is
---@field texts table<string, string> the new bytes of each file that changes

--- What keeping would do. It touches no file.
---@return ms.Keeping
function keep.prepare()
  local changed, sitesByFile, all, result = tweaks.changed(), {}, {}, { kept = {}, left = {}, texts = {} }
  for file, text in pairs(changed[1] and texts.all() or {}) do
    sitesByFile[file] = callSites.find(text, changed)
  end
  for _, tweak in ipairs(changed) do
    local editsByFile, reason = plan(tweak, sitesByFile)
    local left = reason and ("'%s' was not kept: %s (it is %s)"):format(tweak.name, reason, tweaks.describe(tweak))
    table.insert(left and result.left or result.kept, left or tweak.name)
    for file, edits in pairs(editsByFile or {}) do
      all[file] = all[file] or {}
      table.move(edits, 1, #edits, #all[file] + 1, all[file])
    end
  end
  for file, edits in pairs(all) do
    result.texts[file] = edited(texts.all()[file], edits)
  end
  return result
end

--- Raises, and writes nothing, if a file is not as the scene read it.
---@return string summary
---@return string[] left
---@return boolean hasWritten the script then has to run again
function keep.write()
  local keeping = keep.prepare()
  local files = spelling.keys(keeping.texts)
  for _, file in ipairs(files) do
    if not originals.placeOf(file) then
      error(("nothing was kept: %s is not a file on disk"):format(file), 0)
    elseif disk.read(file) ~= texts.all()[file] then
      error(("nothing was kept: %s has changed since the scene read it"):format(file), 0)
    end
  end
  for _, file in ipairs(files) do
    native.check(native.C.ms_file_write(file, keeping.texts[file], #keeping.texts[file]))
  end
  if files[1] then
    return ("Kept %s in %s"):format(table.concat(keeping.kept, ", "), table.concat(files, ", ")), keeping.left, true
  end
  return keeping.left[1] and "Nothing was kept" or "No tweak has been changed", keeping.left, false
end

return keep
