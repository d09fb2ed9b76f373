-- Instruments one program as it is lowered. Each node that a script made goes through a tap, a function that notes
-- its value and gives it back. The compiler places taps as it does any value, so a pixel notes just what it computes.

local N = require("moonshade.nodes.core")
local ffi = require("ffi")
local glsl = require("moonshade.render.debug.glsl")
local interface = require("moonshade.nodes.interface")
local primitives = require("moonshade.nodes.primitives")
local sites = require("moonshade.nodes.sites")
local types = require("moonshade.nodes.types")
local C = require("moonshade.native").C

--- What some rows of the log stand for: a value, or with `begins` or `leaves` a step into or out of a body.
---@class ms.Tap
---@field row integer its first
---@field stage string
---@field own? ms.Type
---@field node? ms.Node
---@field site? ms.Site
---@field user? ms.Site the nearest site of the same Lua function whose node has this one as an input
---@field member? string of a struct, as ".mass"
---@field home? ms.Block the body of the If or Loop that it was made in
---@field begins? ms.Block
---@field leaves? ms.Block
---@field role? string for what is no line's value: "color", "light", "instance", "probe", "input" or "sample"
---@field [string] any

---@class ms.Taps
---@field builder ms.Builder
---@field purpose "log"|"paint"
---@field rows table<string, { count: integer, [integer]: ms.Tap }> by stage; a tap is at its first row
---@field [string] any
local Taps = {}
Taps.__index = Taps

-- A float's bits, less its sign, from which on it counts as bad.
local INFINITY, NAN, NEVER = 0x7f800000, 0x7f800001, 0x7fffffff
local MOST_ROWS = 65535

--- An ivec2 that tells a program what to keep: see glsl.lua.
Taps.wanted = N.uniform({ 0, 0 }, "ivec2")

local ALL = primitives.constant("ivec2", { 0, 0 })

---@param builder ms.Builder
---@param purpose "log"|"paint"
---@return ms.Taps
function Taps.new(builder, purpose)
  local rows = { vertex = { count = 0 }, fragment = { count = 1 }, compute = { count = 1 } }
  rows.vertex.count = purpose == "paint" and 1 or 0
  local self = { builder = builder, purpose = purpose, rows = rows, made = {}, users = {}, least = INFINITY }
  return setmetatable(self, Taps)
end

---@param number integer
---@return integer
function Taps:integer(number)
  return C.ms_shader_constant(self.builder.shader, C.MS_TYPE_INT, ffi.new("double[1]", number))
end

---@return integer
function Taps:lowerWanted()
  return self.builder:lower(self.purpose == "log" and self.builder.stage ~= "vertex" and ALL or Taps.wanted)
end

--- Calls one of glsl.lua's functions.
---@param type string
---@param name string
---@param arguments integer[]
---@return integer
function Taps:call(type, name, arguments)
  local builder, list = self.builder, ffi.new("ms_value[?]", #arguments, arguments)
  local declaration = builder:declare(glsl.declaring(self.purpose, builder.stage, name))
  return C.ms_shader_call(builder.shader, types.id(type), name, list, #arguments, false, declaration)
end

--- Gives a tap its rows.
---@param tap table
---@return integer row
function Taps:place(tap)
  local rows = self.rows[self.builder.stage]
  tap.row, tap.stage, rows[rows.count] = rows.count, self.builder.stage, tap
  rows.count = rows.count + (tap.own and glsl.rowsOf(tap.own) or 1)
  if rows.count > MOST_ROWS then
    self.builder:fail(nil, "the debugger can follow %d values in a shader, and this one has more", MOST_ROWS)
  end
  return tap.row
end

--- The value, once it has been noted.
---@param tap table
---@param type string
---@param value integer
---@return integer
function Taps:add(tap, type, value)
  tap.own = types.byName[type]
  local isChecked = tap.site or tap.role == "light" or tap.role == "color"
  local row, least = self:integer(self:place(tap)), self:integer(isChecked and self.least or NEVER)
  return self:call(type, "ms_tap_" .. type, { row, self:lowerWanted(), least, value })
end

--- The innermost body of an If or a Loop that is the block or lies around it, and is being lowered.
---@param block ms.Block|false|nil
---@return ms.Block?
function Taps:bodyOf(block)
  while block and not (block.depth > block.call.depth and self.builder.blocks[block]) do
    block = block.parent
  end
  return block or nil
end

--- Taps each plain value in a lowered node.
local function addMembers(self, node, site, type, value, member)
  local members = types.composites[type] and types.composites[type].members
  if members then
    local tapped = {}
    for i, each in ipairs(members) do
      tapped[i] = addMembers(self, node, site, each.type, value[i], (member or "") .. "." .. each.name)
    end
    return tapped
  elseif not types.byName[type] then
    return value
  end
  -- A node that is lowered again, under another environment, may well be the same value.
  local made, key = self.made[site] or {}, ("%s %d %s"):format(self.builder.stage, value, member)
  if not made[key] then
    local tap = { node = node, site = site, member = member, home = self:bodyOf(site.block) }
    tap.user = self.users[site.place.source .. site.place.firstLine]
    self.made[site], made[key] = made, self:add(tap, type, value)
  end
  return made[key]
end

--- A script that writes an infinity means to compute with it, so from there on only NaNs are bad.
local function noteInfinity(self, node)
  for _, component in ipairs(primitives.componentsOf(node) or {}) do
    self.least = math.abs(component) == math.huge and NAN or self.least
  end
end

local function lowerSited(self, lower, node, site)
  local key = site.place.source .. site.place.firstLine
  local outer = self.users[key]
  self.users[key] = site
  local value = site.inner and lowerSited(self, lower, node, site.inner) or lower(self.builder, node)
  self.users[key] = outer
  return addMembers(self, node, site, node.type, value)
end

local FOLLOWED = { pass = true, rtt = true, mirror = true }

--- The slot of a pass, an rtt or a mirror, if the node is a call that samples one.
local function sampledSlot(builder, node)
  local sampler = primitives.formOf(node) == "call" and node._inputs[2] and node._inputs[1]
  if not (sampler and sampler.type == "sampler2D" and node._inputs[2].type:find("vec2$")) then
    return nil
  end
  for _, texture in ipairs(interface.of(builder).textures) do
    for _, need in ipairs(texture.sampler == sampler and builder.needs or {}) do
      if need.slot == texture.source and FOLLOWED[need.kind] then
        return need.slot
      end
    end
  end
end

--- Notes where a stage is sampled, so that a trace can go on there.
local function addSample(self, node, slot, value)
  local at, key = node._inputs[2], "sample " .. value
  if not self.made[key] then
    local noted = self:add({ role = "sample", slot = slot }, at.type, self.builder:lower(at))
    local first = C.ms_shader_swizzle(self.builder.shader, noted, "x")
    local chain = C.ms_shader_construct(self.builder.shader, C.MS_TYPE_INT, ffi.new("ms_value[1]", first), 1)
    self.made[key] = self:call(node.type, "ms_after_" .. node.type, { value, chain })
  end
  return self.made[key]
end

--- In place of Builder:lower.
---@param lower function the builder's own
---@param node ms.Node
---@return any
function Taps:lower(lower, node)
  local builder, site = self.builder, sites.of(node)
  noteInfinity(self, node)
  local value = site and lowerSited(self, lower, node, site) or lower(builder, node)
  if node == builder.shared.unclamped then
    self.made[value] = self.made[value] or self:add({ role = "light" }, node.type, value)
    return self.made[value]
  end
  local slot = self.purpose == "log" and builder.stage == "fragment" and sampledSlot(builder, node)
  return slot and addSample(self, node, slot, value) or value
end

return Taps
