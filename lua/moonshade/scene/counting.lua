-- countNode: a node that says on the GPU how many of an object's instances are drawn.

local traits = require("moonshade.scene.traits")
local values = require("moonshade.nodes.values")
local C = require("moonshade.native").C

local counting = {}

--- The objects that have one. Each has a `_counter`: a kernel, and the buffer that it leaves the number in.
---@type table<ms.Object, true>
counting.objects = setmetatable({}, { __mode = "k" })

local function newCounter(countNode)
  local N = require("moonshade.nodes.core")
  local layout = require("moonshade.compute.layout").of("uint", "a count")
  local counter = { buffer = require("moonshade.compute.buffer").new(layout, 1, "count"), most = N.uniform(0) }
  counter.kernel = require("moonshade.compute.kernel").newInternal("countNode", 1, function()
    local wanted = values.convert(countNode, "float", "countNode")
    local drawn = N.select(wanted:greaterThan(0), N.min(wanted, counter.most), 0)
    counter.buffer:toNode():element(0):assign(N.uint(drawn))
  end)
  return counter
end

local function changed(self, countNode)
  self._counter = countNode and newCounter(countNode)
  counting.objects[self] = countNode and true
  C.ms_object_set_counter(self._handle, countNode and self._counter.buffer:handle())
  traits.set(self, "counted", countNode ~= nil)
end

---@type ms.Field
counting.field = {
  kind = values.slotKind("float"),
  changed = changed,
  doc = "A buffer's element that says how many are drawn, at most `count`. Nothing is read back.",
}

return counting
