-- State on the GPU that outlives a reload. A new run of the script works on a copy of the running one's, so that if it
-- fails, nothing has changed. Outside the live loop nothing is kept, and nothing is paid.

local perRun = require("moonshade.base.per_run")

local lasting = {}

--- It lasts only while its owner holds it.
---@class ms.Lasting
---@field inherit fun(self: any, earlier: any) takes on the other's contents, and leaves that one as it is
---@field version fun(self: any): number changes whenever it is written
---@field isDisposed? fun(self: any): boolean its key is then free for another
---@field identify? fun(self: any): string? works out a key that is too costly, or too early, to give at once

--- The state of one run of the script.
---@class ms.LastingRun
---@field states table<string, ms.Lasting> by key, and by their order among those with the same key
---@field unidentified table<integer, ms.Lasting> from 1 up to `count`, with gaps
---@field count integer
---@field earlier? ms.LastingRun until this one takes over
---@field copies table<string, number> the version of each state that holds just what it inherited

local function weak()
  return setmetatable({}, { __mode = "v" })
end

---@param run? ms.LastingRun
---@param key string
---@return ms.Lasting?
local function find(run, key)
  local state = run and run.states[key]
  return state and not (state.isDisposed and state:isDisposed()) and state or nil
end

--- Returns whether it has inherited.
---@param run ms.LastingRun
---@param key string
---@param state ms.Lasting
---@return boolean
local function enter(run, key, state)
  local order = 1
  while find(run, order .. " " .. key) do
    order = order + 1
  end
  key = order .. " " .. key
  run.states[key] = state
  local earlier = find(run.earlier, key)
  if earlier then
    state:inherit(earlier)
    run.copies[key] = state:version()
  end
  return earlier ~= nil
end

---@param run? ms.LastingRun
local function identify(run)
  if not run or run.count == 0 then
    return
  end
  local waiting, count = run.unidentified, run.count
  run.unidentified, run.count = weak(), 0
  for i = 1, count do
    local state = waiting[i]
    local key = state and state:identify()
    if key then
      enter(run, key, state)
    end
  end
end

--- Has the state go on from the one that had the same key before the reload. Returns whether there was one.
---@param key string all that must be equal for that, such as a name, a size and a type
---@param state ms.Lasting
---@return boolean
function lasting.keep(key, state)
  return perRun.lasting ~= nil and enter(perRun.lasting, key, state)
end

--- The same for a state that has `identify`. Its owner calls `settle` before it uses the contents.
---@param state ms.Lasting
function lasting.keepLater(state)
  local run = perRun.lasting
  if run then
    run.count = run.count + 1
    run.unidentified[run.count] = state
  end
end

function lasting.settle()
  identify(perRun.lasting)
end

--- Starts a run, in its own surroundings.
---@param earlier? ms.LastingRun
---@return ms.LastingRun
function lasting.begin(earlier)
  identify(earlier)
  perRun.lasting = { states = weak(), unidentified = weak(), count = 0, earlier = earlier, copies = {} }
  return perRun.lasting
end

--- What the script has written so far, it means to keep. What it writes from here on is a rehearsal.
---@param run ms.LastingRun
function lasting.noteLoaded(run)
  for key, version in pairs(run.copies) do
    local state = find(run, key)
    run.copies[key] = state and state:version() == version and version or nil
  end
end

--- The run takes over. The earlier one has gone on in the meantime, so its state is taken again.
---@param run ms.LastingRun
function lasting.commit(run)
  identify(run)
  for key in pairs(run.copies) do
    local state, earlier = find(run, key), find(run.earlier, key)
    if state and earlier then
      state:inherit(earlier)
    end
  end
  run.earlier, run.copies = nil, {}
end

--- Leaves nothing for the next run to inherit.
---@param run ms.LastingRun
function lasting.reset(run)
  run.states, run.unidentified, run.count = weak(), weak(), 0
end

return lasting
