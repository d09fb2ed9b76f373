-- The histories of one stage, one for each destination. After a reload, they go on from those of the stage before it.

local History = require("moonshade.graph.history")
local identity = require("moonshade.base.identity")
local lasting = require("moonshade.base.lasting")
local tables = require("moonshade.base.tables")

---@class ms.Histories: ms.Lasting
---@field latest? ms.History the last that was asked for
---@field private byDestination table<table, ms.History>
---@field private byPlace table<string, ms.History> by the destination's class and order, which a new run has too
---@field private inherited table<string, ms.History> for the places that have no history yet
local Histories = {}
Histories.__index = Histories

---@param key string|fun(): string? equal for a stage that is to go on from this one
---@return ms.Histories
function Histories.new(key)
  local self = setmetatable({ inherited = {} }, Histories)
  self.byDestination, self.byPlace = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "v" })
  if type(key) == "string" then
    lasting.keep(key, self)
  else
    self.identify = key
    lasting.keepLater(self)
  end
  return self
end

---@param destination table
---@param name string
---@return ms.History
function Histories:of(destination, name)
  local history = self.byDestination[destination]
  if not history then
    lasting.settle()
    local class, order = identity.text(getmetatable(destination)), 1
    while self.byPlace[class .. " " .. order] do
      order = order + 1
    end
    local place = class .. " " .. order
    history = History.new(name)
    history.source, self.inherited[place] = self.inherited[place], nil
    self.byDestination[destination], self.byPlace[place] = history, history
  end
  self.latest = history
  return history
end

---@param earlier ms.Histories
function Histories:inherit(earlier)
  local inherited = tables.copy(earlier.inherited)
  for place, history in pairs(earlier.byPlace) do
    inherited[place] = history.source or history
  end
  for place, history in pairs(self.byPlace) do
    history.source, inherited[place] = inherited[place], nil
  end
  self.inherited = inherited
end

---@return number
function Histories:version()
  local sum = 0
  for _, history in pairs(self.byPlace) do
    sum = sum + history.stepCount
  end
  return sum
end

return Histories
