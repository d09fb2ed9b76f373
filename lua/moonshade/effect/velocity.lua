-- N.velocity. A vertex is placed a second time by the same graph, whose inputs then mean what they did a frame ago.

local N = require("moonshade.nodes.core")
local ffi = require("ffi")
local interface = require("moonshade.nodes.interface")
local matrices = require("moonshade.nodes.matrices")
local objectData = require("moonshade.nodes.object_data")
local primitives = require("moonshade.nodes.primitives")
local replay = require("moonshade.effect.replay")
local types = require("moonshade.nodes.types")
local viewBlock = require("moonshade.nodes.view_block")

local velocity = {}

--- Where a program puts its vertices. Whoever lowers one leaves this in `builder.shared.placing`.
---@class ms.Placing
---@field clip ms.Node vec4, before it is cropped to a tile
---@field environment ms.Environment that it is lowered in
---@field previous? fun(earlier: fun(value: ms.Node): ms.Node): ms.Node a frame ago, where `clip` is no graph's result

local READS_PAST_VALUES = { flag = "pastValues" }

-- A point that was behind the camera had no place on the screen. It counts as this far off it, on its own side.
local FASTEST = 1000

--- A member of the view block, from a copy of the block at this address.
local function viewMember(address, name, type)
  local own, word = types.byName[type], ffi.offsetof(viewBlock.Struct, name) / 4
  local read, row = own.base == "float" and objectData.row or objectData.integers, address + math.floor(word / 4)
  if own.isMatrix then
    return N.mat4(read(row), read(row + 1), read(row + 2), read(row + 3))
  end
  return read(row)[("xyzw"):sub(word % 4 + 1, word % 4 + own.size)]
end

--- What each input was. runtime/render/list.h lays these rows out.
local PAST = {}
do
  local addresses = objectData.integers(objectData.past)
  PAST[interface.address] = primitives.late("int", function(builder)
    builder:need(READS_PAST_VALUES)
    return addresses.x
  end)
  PAST[objectData.address] = addresses.y
  for name, member in pairs(viewBlock.nodes) do
    PAST[member] = viewMember(addresses.z, name, member.type)
  end
  for i, row in ipairs(matrices.worldRows) do
    PAST[row] = objectData.row(objectData.past + i)
  end
  PAST[N.velocity] = N.vec2(0)
end

---@param builder ms.Builder
---@param placing ms.Placing
local function build(builder, placing)
  local past, under = replay.environment(builder, placing.environment, PAST), replay.under
  local function earlier(value)
    return under(past, value)
  end
  local previous = placing.previous and placing.previous(earlier) or earlier(placing.clip)
  local now = primitives.varying(under(placing.environment, placing.clip.xyw), "placeNow")
  local before = primitives.varying(under(placing.environment, previous.xyw), "placeBefore")
  return N.clamp(now.xy / now.z - before.xy / N.max(before.z, now.z * 1e-6), -FASTEST, FASTEST)
end

--- The node that N.velocity stands for in this program.
---@param builder ms.Builder
---@return ms.Node vec2
function velocity.of(builder)
  local shared = builder.shared
  shared[velocity] = shared[velocity] or build(builder, shared.placing)
  return shared[velocity]
end

return velocity
