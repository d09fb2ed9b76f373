-- N.glslFn: a function written in GLSL, called from graphs.

local bit = require("bit")
local errors = require("moonshade.base.errors")
local interface = require("moonshade.nodes.interface")
local kinds = require("moonshade.base.kinds")
local listing = require("moonshade.resources.glsl.listing")
local loops = require("moonshade.resources.glsl.loops")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local scan = require("moonshade.resources.glsl.scan")
local source = require("moonshade.resources.glsl.source")
local spelling = require("moonshade.base.spelling")
local tables = require("moonshade.base.tables")
local textureTypes = require("moonshade.resources.texture_types")
local textures = require("moonshade.nodes.textures")
local types = require("moonshade.nodes.types")
local values = require("moonshade.nodes.values")
local watched = require("moonshade.base.watched")
local zeroing = require("moonshade.resources.glsl.zeroing")
local C = require("moonshade.native").C

---@class ms.GlslFunction
---@field name string as its author has it
---@field type string
---@field parameters ms.GlslVariable[]
---@field names table<string, string> what each of its global names is called in a program
---@field declaration ms.Declaration
---@field listings ms.Listing[] its own, and those of the functions that it uses
---@field takesDerivatives boolean
---@field source ms.GlslSource
---@field used ms.GlslFunction[]

local DERIVATIVES = scan.words("dFdx dFdy fwidth texture textureProj")
local OLD_NAMES = { texture2D = "texture", textureCube = "texture" }

---@type table<function, ms.GlslFunction>
local known = setmetatable({}, { __mode = "k" })

--- The functions that the code defines, in order, and the set of all its global names.
local function definitionsOf(code)
  local functions, globals = {}, {}
  local outside = scan.withoutDirectives(code):gsub("%b{}", "{}")
  for type, name, parameters in outside:gmatch("%f[%w_]([%w_]+)%s+([%a_][%w_]*)%s*(%b())%s*{}") do
    functions[#functions + 1], globals[name] = { type = type, name = name, parameters = parameters:sub(2, -2) }, true
  end
  for declaration in outside:gsub("%b()", ""):gmatch("%f[%w_]const%s+([^;{]*);") do
    for _, variable in ipairs(scan.variables(declaration)) do
      globals[variable.name] = true
    end
  end
  for name in outside:gmatch("%f[%w_]struct%s+([%w_]+)") do
    globals[name] = true
  end
  return functions, globals
end

local function parametersOf(entry)
  local parameters = {}
  for declaration in entry.parameters:gmatch("[^,]*[^,%s]") do
    local parameter = scan.variables(declaration)[1]
    local isSampler = parameter and textureTypes.bySampler[parameter.type]
    if parameter and (parameter.size or not (types.byName[parameter.type] or isSampler)) then
      errors.raise(
        "glslFn: %s can take scalars, vectors, matrices and samplers, but not '%s'",
        entry.name,
        declaration:match("%S.*")
      )
    end
    parameters[#parameters + 1] = parameter
  end
  return parameters
end

--- Global names get a suffix from the text, so that two sources can both have a function called `hash`.
local function namesOf(code, globals, used)
  local names, suffix = setmetatable({}, { __index = OLD_NAMES }), code
  for _, other in ipairs(used) do
    suffix = suffix .. other.declaration.text
    tables.assign(names, other.names)
  end
  suffix = bit.tohex(C.ms_hash(suffix, #suffix), 6)
  for name in pairs(globals) do
    names[name] = ("%s_%s"):format(name:gsub("_+$", ""), suffix)
  end
  return names
end

--- The code of these functions, each after those that it uses itself.
---@return string[]
local function codesOf(functions, codes, seen)
  for _, other in ipairs(functions) do
    if not seen[other] then
      seen[other] = true
      table.insert(codesOf(other.used, codes, seen), other.declaration.text)
    end
  end
  return codes
end

---@return ms.GlslFunction
local function parse(from, used)
  local own = listing.expand(from)
  local functions, globals = definitionsOf(own.code)
  local entry = functions[#functions]
  if not entry then
    errors.raise("glslFn's source defines no function")
  elseif not types.byName[entry.type] then
    errors.raise("glslFn: %s must return a scalar, a vector or a matrix, not %s", entry.name, entry.type)
  end
  local self = { name = entry.name, type = entry.type, parameters = parametersOf(entry), listings = { own } }
  self.source, self.used = from, used
  self.names, self.takesDerivatives = namesOf(own.code, globals, used), false
  -- What follows a dot is a member or a swizzle.
  own.code = own.code:gsub("(%.?)(" .. scan.WORD .. ")", function(dot, word)
    self.takesDerivatives = self.takesDerivatives or DERIVATIVES[self.names[word] or word] or false
    return dot == "" and self.names[word] or nil
  end)
  local zeroed, tokens = zeroing.part(own.code, codesOf(used, {}, {}))
  loops.check(tokens, own.places)
  own.code = zeroed
  self.declaration = { text = own.code, needs = {} }
  for i, other in ipairs(used) do
    self.declaration.needs[i] = other.declaration
    self.takesDerivatives = self.takesDerivatives or other.takesDerivatives
    for _, inner in ipairs(other.listings) do
      table.insert(self.listings, inner)
    end
  end
  return self
end

---@param self ms.GlslFunction
---@return string
local function signatureOf(self)
  local words = { self.type }
  for _, parameter in ipairs(self.parameters) do
    words[#words + 1] = parameter.type .. " " .. parameter.name
  end
  return table.concat(words, ",")
end

--- Reads it again, after those that it uses. Its calls were typed while the script ran, so new types take another run.
---@param self ms.GlslFunction
---@return boolean
local function refresh(self)
  local keepsTypes = true
  for _, other in ipairs(self.used) do
    keepsTypes = refresh(other) and keepsTypes
  end
  local fresh, own = parse(source.reread(self.source), self.used), self.listings[1]
  if not keepsTypes or signatureOf(fresh) ~= signatureOf(self) then
    return false
  end
  own.code, own.places, fresh.listings[1] = fresh.listings[1].code, fresh.listings[1].places, own
  tables.assign(self, fresh)
  return true
end

--- A sampler that stands for a Texture, a texture property or a texture node.
local function samplerArgument(value, samplerType, label)
  local expected, found = textureTypes.bySampler[samplerType], textures.typeOfValue(value)
  if found ~= expected then
    errors.raise("%s must be %s, got %s", label, expected.noun, found and found.noun or errors.describe(value))
  end
  local lookup = textures.lookupOf(textures.ofAnyType(value))
  return primitives.late(samplerType, function(builder)
    ---@cast lookup ms.Lookup
    local place = lookup.image.find(builder) --[[@as ms.Property]]
    return interface.sampler(builder, place, samplerType, place.isData or false)
  end)
end

--- In order, from a list of arguments or from one table of them by name.
local function argumentsOf(self, ...)
  local given, count = { ... }, select("#", ...)
  local named = count == 1 and type(given[1]) == "table" and not getmetatable(given[1]) and #given[1] == 0 and given[1]
  local arguments, names = {}, {}
  if not named and count ~= #self.parameters then
    errors.raise("%s takes %d arguments, and was given %d", self.name, #self.parameters, count)
  end
  for i, parameter in ipairs(self.parameters) do
    names[parameter.name] = true
    if named then
      given[i] = named[parameter.name]
    end
  end
  for name in pairs(named or {}) do
    if not names[name] then
      errors.raise("%s has no parameter '%s'%s", self.name, tostring(name), spelling.hint(name, spelling.keys(names)))
    end
  end
  for i, parameter in ipairs(self.parameters) do
    local convert = types.byName[parameter.type] and values.expect or samplerArgument
    arguments[i] = convert(given[i], parameter.type, ("%s's argument '%s'"):format(self.name, parameter.name))
  end
  return arguments
end

local function call(self, arguments)
  return primitives.late(self.type, function(builder)
    builder.shared.listings = builder.shared.listings or {}
    for _, own in ipairs(self.listings) do
      builder.shared.listings[own] = true
    end
    local callee = { name = self.names[self.name], declaration = self.declaration }
    callee.takesDerivatives = self.takesDerivatives and builder.stage == "fragment"
    return primitives.call(self.type, callee, arguments)
  end, false, arguments)
end

local USED = kinds.list(kinds.where("a function that glslFn made", function(value)
  return known[value]
end))

registry.define("glslFn", {
  doc = "glslFn(source [, functions]): the last function of some GLSL, text or { path = ... }, to call with nodes.",
  example = 'N.glslFn("float ring(vec2 p, float radius) { return abs(length(p) - radius); }")(N.uv(), 0.5)',
}, function(given, functions)
  local used = USED.check(functions or {}, "glslFn's argument 2")
  for i, other in ipairs(used) do
    used[i] = known[other]
  end
  local self = {}
  watched.follow(self, refresh, function()
    for _, other in ipairs(watched.watcher and used or {}) do
      refresh(other) -- which names its files
    end
    return tables.assign(self, parse(source.check(given, "glslFn's source"), used))
  end)
  if #self.parameters > primitives.MAX_ARGUMENTS then
    errors.raise("glslFn: %s may have %d parameters", self.name, primitives.MAX_ARGUMENTS)
  end
  local function callable(...)
    return call(self, argumentsOf(self, ...))
  end
  known[callable] = self
  return callable
end)
