-- All that a script can change besides its own objects: globals, modules, named effects, tweaks, settings, shared
-- objects and the place in the random numbers.
-- A reload runs the script in fresh surroundings, and puts the old ones back until its scene takes over.

local Effect = require("moonshade.effect.effect")
local args = require("moonshade.live.args")
local ffi = require("ffi")
local input = require("moonshade.live.input")
local perRun = require("moonshade.base.per_run")
local programs = require("moonshade.effect.programs")
local public = require("moonshade.base.public")
local script = require("moonshade.live.script")
local settings = require("moonshade.render.renderer")._frame.settings
local tables = require("moonshade.base.tables")
local tweaks = require("moonshade.live.tweaks")

-- Each adds itself to `table`, once.
require("table.clear")
require("table.new")

local surroundings = {}

--- By table, the contents that it had.
---@alias ms.Surroundings table<table, table>

-- One context serves every run, so that what was built under it can be used again.
local WHOLLY_SCRIPTS =
  { settings, settings.contextNode.value, programs.public, tweaks.ofRun, input._wasAsked, args, perRun }

-- What the REPL has put in these stays.
local SHARED_WITH_REPL = { _G, math, string, table, io, os, package, public.ms, public.N }

-- LuaJIT keeps its generator's four words with the function.
local generator, GENERATOR_BYTES = select(2, debug.getupvalue(math.random, 1)), 32

--- Stands for what is kept in no table.
local OTHERS = {}

---@return table
local function captureOthers()
  return {
    random = ffi.string(generator, GENERATOR_BYTES),
    capacity = programs.cache.capacity,
    globalsMetatable = debug.getmetatable(_G),
  }
end

---@param others table
local function installOthers(others)
  ffi.copy(generator, others.random, GENERATOR_BYTES)
  programs.cache.capacity = others.capacity
  debug.setmetatable(_G, others.globalsMetatable)
end

--- The runtime's own modules and effects load when they are first used, and belong to no script.
---@return ms.Surroundings
function surroundings.capture()
  local modules, effects = {}, {}
  for name in pairs(script.ownModules) do
    modules[name] = rawget(package.loaded, name)
  end
  for name, effect in pairs(Effect.registered) do
    effects[name] = effect ~= Effect.builtin[name] and effect or nil
  end
  for name in pairs(Effect.builtin) do
    if not Effect.registered[name] then
      effects[name] = false
    end
  end
  local captured = { [package.loaded] = modules, [Effect.registered] = effects, [OTHERS] = captureOthers() }
  for _, holders in ipairs({ WHOLLY_SCRIPTS, SHARED_WITH_REPL }) do
    for _, holder in ipairs(holders) do
      captured[holder] = tables.copy(holder)
    end
  end
  return captured
end

--- Writes into `target`, at each key where `a` and `b` differ, what `source` has there.
local function copyDifferences(a, b, source, target)
  for _, contents in ipairs({ a, b }) do
    for key in next, contents do
      if not rawequal(a[key], b[key]) then
        rawset(target, key, source[key])
      end
    end
  end
end

---@param wanted ms.Surroundings
function surroundings.install(wanted)
  for holder, present in pairs(surroundings.capture()) do
    if holder ~= OTHERS then
      copyDifferences(present, wanted[holder], wanted[holder], holder)
    end
  end
  for name, builtin in pairs(Effect.builtin) do
    local own = wanted[Effect.registered][name]
    Effect.registered[name] = own == nil and builtin or own or nil
  end
  installOthers(wanted[OTHERS])
end

--- The present ones, less what a run did and with the renderer as it was at first. The REPL's globals stay.
---@param after ms.Surroundings that run
---@param before ms.Surroundings
---@param pristine ms.Surroundings
---@return ms.Surroundings
function surroundings.without(after, before, pristine)
  local result, present = tables.copy(pristine), surroundings.capture()
  for _, holder in ipairs(SHARED_WITH_REPL) do
    copyDifferences(after[holder], before[holder], pristine[holder], present[holder])
    result[holder] = present[holder]
  end
  return result
end

return surroundings
