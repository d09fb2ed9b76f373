-- The installed fonts that a bundle's text may need. What a scene shows later cannot be seen by running it, so they are
-- found from its files: the families that those name, and a font for each character in them.

local ffi = require("ffi")
local native = require("moonshade.native")
local paths = require("moonshade.base.paths")

ffi.cdef([[
  typedef struct { int count, capacity; void **fonts; } bundling_font_set;
  void *FcNameParse(const char *name);
  int FcConfigSubstitute(void *config, void *pattern, int kind);
  void FcDefaultSubstitute(void *pattern);
  bundling_font_set *FcFontSort(void *config, void *pattern, int trim, void *characters, int *result);
  int FcPatternGetString(void *pattern, const char *property, int index, const char **out);
  int FcPatternGetCharSet(void *pattern, const char *property, int index, void **out);
  int FcCharSetHasChar(void *characters, uint32_t character);
  int FcUtf8ToUcs4(const char *text, uint32_t *out, int size);
  void FcFontSetDestroy(bundling_font_set *set);
  void FcPatternDestroy(void *pattern);
]])

local fonts = {}

local INTO = "bundled/fonts/"
local GENERIC = { "sans-serif", "serif", "monospace" }
local REPLACEMENT_MARK = "\239\191\189"

-- The system's fonts serve for characters that the bundle's lack, as in what a player types.
local CONFIGURATION = [[
<?xml version="1.0"?>
<fontconfig>
  <dir prefix="relative">.</dir>
  <dir>/usr/share/fonts</dir>
  <cachedir>/var/cache/fontconfig</cachedir>
  <cachedir prefix="xdg">fontconfig</cachedir>
%s</fontconfig>
]]
local ALIAS = '  <alias binding="same"><family>%s</family><prefer><family>%s</family></prefer></alias>\n'

local fc

---@return string?
local function propertyOf(font, property, index)
  local out = ffi.new("const char *[1]")
  return fc.FcPatternGetString(font, property, index or 0, out) == 0 and ffi.string(out[0]) or nil
end

--- Calls `visit` with every installed font, the nearest to a family first.
---@param family string
---@param visit fun(font: ffi.cdata*, rank: integer)
local function eachFont(family, visit)
  local pattern = fc.FcNameParse(family:gsub("%-", "\\-") .. ":outline=true")
  fc.FcConfigSubstitute(nil, pattern, 0)
  fc.FcDefaultSubstitute(pattern)
  local set = fc.FcFontSort(nil, pattern, 0, nil, ffi.new("int[1]"))
  fc.FcPatternDestroy(pattern)
  if set ~= nil then
    for i = 1, set.count do
      visit(set.fonts[i - 1], i)
    end
    fc.FcFontSetDestroy(set)
  end
end

---@param texts table<string, string>
---@return table<string, true> names in lower case: what each quoted string has before any colon
---@return table<integer, true> characters beyond ASCII
local function survey(texts)
  local names, characters, code = { ["sans-serif"] = true }, {}, ffi.new("uint32_t[1]")
  local function noteCharacters(text)
    for character in text:gmatch("[\194-\244][\128-\191]+") do
      if fc.FcUtf8ToUcs4(character, code, #character) > 0 then
        characters[code[0]] = true
      end
    end
  end
  noteCharacters(REPLACEMENT_MARK)
  for _, text in pairs(texts) do
    noteCharacters(text)
    for name in text:gmatch("[\"'[]([^\"':[%]\n]+)") do
      names[name:lower()] = true
    end
    for digits in text:gmatch("\\u{?(%x%x%x?%x?%x?)") do
      characters[tonumber(digits, 16)] = true
    end
  end
  return names, characters
end

---@param names table<string, true>
---@return boolean
local function isNamed(font, names)
  for _, property in ipairs({ "family", "fullname" }) do
    local index = 0
    while propertyOf(font, property, index) do
      if names[tostring(propertyOf(font, property, index)):lower()] then
        return true
      end
      index = index + 1
    end
  end
  return false
end

--- Takes the font's characters out of `lacking`.
---@param lacking table<integer, true>
---@return boolean hasAny
local function supplies(font, lacking)
  local own, hasAny = ffi.new("void *[1]"), false
  for character in pairs(fc.FcPatternGetCharSet(font, "charset", 0, own) == 0 and lacking or {}) do
    if fc.FcCharSetHasChar(own[0], character) ~= 0 then
      lacking[character], hasAny = nil, true
    end
  end
  return hasAny
end

--- Does nothing for a build that draws no text.
---@param contents ms.BundleContents with the runtime's libraries
---@param texts table<string, string> the scene's files
function fonts.add(contents, texts)
  local library = contents.copies["bundled/runtime/libfontconfig.so.1"]
  if not library then
    return
  end
  fc = native.library(library)
  local names, lacking = survey(texts)
  local aliases = {}
  for _, generic in ipairs(GENERIC) do
    eachFont(generic, function(font, rank)
      local family = rank == 1 and propertyOf(font, "family")
      if family then
        names[family:lower()] = names[generic] or names[family:lower()]
        aliases[#aliases + 1] = ALIAS:format(generic, (family:gsub("&", "&amp;"):gsub("<", "&lt;")))
      end
    end)
  end
  eachFont("sans-serif", function(font)
    local file = propertyOf(font, "file")
    if file and (supplies(font, lacking) or isNamed(font, names)) then
      contents:borrow(INTO .. paths.nameOf(paths.folderOf(file):sub(1, -2)) .. "/" .. paths.nameOf(file), file)
    end
  end)
  contents.texts[INTO .. "fonts.conf"] = CONFIGURATION:format(table.concat(aliases))
end

return fonts
