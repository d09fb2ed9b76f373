-- ms.programs: the program cache as scripts see it, and the way into it.

local bit = require("bit")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local native = require("moonshade.native")
local spelling = require("moonshade.base.spelling")
local tables = require("moonshade.base.tables")
local C = native.C

local programs = {}

--- A program in the cache, and why it was made.
---@class ms.Program
---@field handle ffi.cdata*
---@field info ffi.cdata*
---@field key string
---@field label string
---@field parameters table<string, any>
---@field reason string
---@field serial integer
---@field explain? fun(log: string): string the message for a failure, while it may yet fail to link

--- What a pass asks the cache for.
---@class ms.Request
---@field label string
---@field parameters table<string, any>
---@field previous? table<string, any> the parameters of the pass's last program
---@field material ms.Material|table or a kernel
---@field inBackground boolean where a new program is linked

programs.cache = C.ms_programs()

--- How many graphs have been turned into GLSL.
programs.buildCount = 0

--- While true, a program may be made and not yet held, so nothing may be evicted.
programs.isBuilding = false

---@type table<string, ms.Program>
local known = {}
local serial, sweepAt = 0, 64

local function cacheDirectory()
  local base, home = os.getenv("XDG_CACHE_HOME"), os.getenv("HOME")
  -- The XDG specification has a relative path ignored.
  base = base and base:find("^/") and base or home and home .. "/.cache"
  return base and base .. "/moonshade/programs"
end

C.ms_programs_set_directory(cacheDirectory())

local function forgetEvicted()
  local count = 0
  for key, program in pairs(known) do
    known[key], count = not program.info.evicted and program or nil, count + 1
  end
  sweepAt = serial + count + 64
end

local function reasonFor(request)
  if not request.previous then
    return "the material is drawn for the first time"
  end
  local changed = {}
  for _, parameters in ipairs({ request.parameters, request.previous }) do
    for name in pairs(parameters) do
      changed[name] = request.parameters[name] ~= request.previous[name] or nil
    end
  end
  local names = spelling.keys(changed)
  return #names > 0 and table.concat(names, ", ") .. " changed" or "a context's values changed"
end

local public

---@param pointer ffi.cdata* a new reference
---@param request ms.Request
---@return ms.Program
local function programOf(pointer, request)
  local handle = native.own(pointer)
  local info = C.ms_program_get_info(handle)
  local key = bit.tohex(info.key)
  if known[key] and not known[key].info.evicted then
    return known[key]
  end
  serial = serial + 1
  local program = { handle = handle, info = info, key = key, serial = serial, reason = reasonFor(request) }
  program.label, program.parameters, known[key] = request.label, request.parameters, program
  if serial >= sweepAt then
    forgetEvicted()
  end
  if public.onMiss and not request.material._isInternal then
    public.onMiss(request.material, program.reason)
  end
  return program
end

--- The program that a graph of this structure gave before, if it is still there.
---@param structure ffi.cdata*
---@param request ms.Request
---@return ms.Program?
function programs.find(structure, request)
  local pointer = C.ms_program_find(structure)
  return pointer ~= nil and programOf(pointer, request) or nil
end

--- The program of this source, from memory, from disk or from the driver. It may not be linked yet.
---@param texts table<string, string> by stage
---@param structure ffi.cdata*|0
---@param request ms.Request
---@param placesIn fun(stage: string): table<integer, ms.GlslPlace> who wrote each line, for a message
---@return ms.Program
function programs.obtain(texts, structure, request, placesIn)
  local label, origin = request.label, request.material._origin
  local function explain(message)
    local stage, log = message:match("^(%l+)\n(.*)")
    local shader = { label = label, text = "", places = {}, origin = origin }
    if texts[stage] then
      shader.label = ("the %s shader of %s"):format(stage, label)
      shader.text, shader.places = texts[stage], placesIn(stage)
    end
    return require("moonshade.resources.glsl.log").explain(log or message, shader)
  end
  local pointer = native.check(
    texts.compute and C.ms_program_obtain_kernel(texts.compute, structure, request.inBackground)
      or C.ms_program_obtain(texts.vertex, texts.fragment, structure, request.inBackground)
  )
  if not request.inBackground and C.ms_program_settle(pointer, true) == C.MS_LINK_FAILED then
    local message = native.message()
    C.ms_resource_drop(pointer)
    error(explain(message), 0)
  end
  local program = programOf(pointer, request)
  program.explain = program.info.state ~= C.MS_LINK_DONE and explain or nil
  return program
end

--- Lets the material's onBeforeCompile change the text of both stages.
---@param texts { vertex: string, fragment: string }
---@param subject ms.Subject
---@return { vertex: string, fragment: string }
function programs.edit(texts, subject)
  subject.options.onBeforeCompile(texts, subject.material)
  for _, stage in ipairs({ "vertex", "fragment" }) do
    errors.blaming(subject.origin, kinds.string.check, texts[stage], "after onBeforeCompile, shader." .. stage)
  end
  return texts
end

--- Evicts the unused programs beyond ms.programs.capacity.
function programs.keepWithinCapacity()
  C.ms_programs_trim(programs.cache.capacity)
end

local methods = {}

--- Every program in the cache, oldest first.
---@return { key: string, label: string, parameters: table, usedTimes: integer, reason: string }[]
function methods.list()
  C.ms_resource_collect()
  forgetEvicted()
  local list = {}
  for key, program in pairs(known) do
    if program.info.state == C.MS_LINK_DONE then
      table.insert(list, {
        key = key,
        label = program.label,
        parameters = tables.copy(program.parameters),
        usedTimes = program.info.uses,
        reason = program.reason,
      })
    end
  end
  table.sort(list, function(a, b)
    return known[a.key].serial < known[b.key].serial
  end)
  return list
end

--- Frees every unused program now.
function methods.trim()
  if programs.isBuilding then
    errors.raise("programs cannot be trimmed while one is being built")
  end
  C.ms_resource_collect()
  C.ms_programs_trim(0)
end

public = class.new(
  class.define("ProgramCache", {
    methods = methods,
    fields = {
      onMiss = {
        kind = kinds.optional(kinds.callback),
        doc = "function(material, reason), when a program was not in memory.",
      },
      capacity = {
        kind = kinds.integer(0, 2 ^ 31 - 1),
        doc = "How many unused programs are kept. The least recently used go first.",
        get = function()
          return programs.cache.capacity
        end,
        set = function(_, capacity)
          programs.cache.capacity = capacity
          if not programs.isBuilding then
            programs.keepWithinCapacity()
          end
        end,
      },
    },
  }),
  {}
)

programs.public = public

return programs
