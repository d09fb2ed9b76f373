-- One stage of a GLSL pass, as a script or a file gives it.

local listing = require("moonshade.resources.glsl.listing")
local scan = require("moonshade.resources.glsl.scan")
local source = require("moonshade.resources.glsl.source")
local tables = require("moonshade.base.tables")
local three = require("moonshade.effect.glsl.three")
local watched = require("moonshade.base.watched")

local stage = {}

--- A family of shaders that expect the same things around them.
---@class ms.GlslDialect
---@field library ms.GlslLibrary
---@field prepare? fun(code: string): string makes it plain GLSL, keeping each line at its number
---@field prelude? table<string, string> more declarations, by the name that calls for each
---@field mayEncode? boolean its colours are as displayed while its prelude's `ms_isEncoded` holds
---@field attributes? table<string, string> the geometry's name for each of its attributes

---@class ms.GlslStage: ms.Listing
---@field source ms.GlslSource
---@field dialect ms.GlslDialect
---@field entry? string the function whose result is the stage's output, where it has no main

local Stage = {}

---@param from ms.GlslSource
---@param dialect? ms.GlslDialect three.js's by default
---@param entry? string
---@return ms.GlslStage
function stage.new(from, dialect, entry)
  dialect = dialect or three
  local self = listing.expand(from, dialect.library) --[[@as ms.GlslStage]]
  self.code = dialect.prepare and dialect.prepare(self.code) or self.code
  self.source, self.dialect, self.entry = from, dialect, entry
  return setmetatable(self, Stage)
end

local known = setmetatable({}, { __mode = "v" })

---@param self ms.GlslStage
---@return string
local function keyOf(self)
  local from = self.source
  return table.concat({ from.file or "", from.origin and from.origin.file or "", self.code }, "\0")
end

--- All in the code that can shape its uniforms.
---@param code string
---@return string
local function interfaceOf(code)
  local parts = {}
  for _, pattern in ipairs({ "%f[%w_]uniform%f[^%w_][^;]*", "%f[%w_]struct%s[^{]*%b{}" }) do
    for declaration in code:gmatch(pattern) do
      parts[#parts + 1] = declaration:gsub("%s+", " ")
    end
  end
  for name, shape in pairs(scan.uniforms(code, {})) do
    parts[#parts + 1] = name .. (shape.length or "")
  end
  table.sort(parts)
  return table.concat(parts, ";")
end

--- Uniforms become properties while the script runs, so other uniforms take another run.
---@param self ms.GlslStage
---@return boolean
local function refresh(self)
  local fresh = stage.new(source.reread(self.source))
  if interfaceOf(fresh.code) ~= interfaceOf(self.code) then
    return false
  end
  known[keyOf(self)] = nil
  self.code, self.places, self.source = fresh.code, fresh.places, fresh.source
  known[keyOf(self)] = self
  return true
end

---@param value any
---@param label string
---@param into ms.GlslStage
local function read(value, label, into)
  tables.assign(into, stage.new(source.check(value, label)))
end

--- From source text or `{ path = ... }`. Equal stages are one, so that their materials share a build.
---@param value any
---@param label string
---@return ms.GlslStage
function stage.check(value, label)
  if getmetatable(value) == Stage then
    return value
  end
  local fresh = setmetatable({}, Stage) --[[@as ms.GlslStage]]
  watched.follow(fresh, refresh, read, value, label, fresh)
  local key = keyOf(fresh)
  local found = known[key]
  if found and found.source.text == fresh.source.text then
    watched.forget(fresh)
    return found
  end
  known[key] = fresh
  return fresh
end

return stage
