-- The debugger's versions of programs. One that logs appends its values to the log, and one that paints has one of
-- them as its colour. Either is the ordinary program, lowered by a builder with taps.

local Builder = require("moonshade.nodes.builder")
local N = require("moonshade.nodes.core")
local Taps = require("moonshade.render.debug.taps")
local bodies = require("moonshade.render.debug.bodies")
local ffi = require("ffi")
local glsl = require("moonshade.render.debug.glsl")
local pipeline = require("moonshade.nodes.pipeline")
local scan = require("moonshade.resources.glsl.scan")
local states = require("moonshade.effect.states")
local types = require("moonshade.nodes.types")
local C = require("moonshade.native").C

local instrument = {}

local COLOR = pipeline.output(0, "fragColor")
local OVER = states.declared.blend.kind.check({ "src_alpha", "one_minus_src_alpha", "add", "one", "one" }, "")

--- A vec4 that cannot be computed before all these values are.
---@param taps ms.Taps
---@param values { type: string, value: integer }[]
local function afterAll(taps, values)
  local shader, joined = taps.builder.shader, taps.builder:lower(N.vec4(0))
  for _, each in ipairs(values) do
    local chain = C.ms_shader_construct(shader, C.MS_TYPE_INT, ffi.new("ms_value[1]", each.value), 1)
    joined = taps:call("vec4", "ms_after_vec4", { joined, chain })
  end
  return joined
end

--- What the vertex stage has kept, as varyings. They are made last, and so are written after all the others.
local function fromVertices(taps, count)
  local builder, kept = taps.builder, {}
  builder.stage = "vertex"
  local position = taps.position
  for i = 1, count do
    kept[i] =
      C.ms_shader_varying(builder.shader, taps:call("vec4", "ms_kept", { taps:integer(i - 1), position }), false, nil)
  end
  builder.stage = "fragment"
  return kept
end

local function finishLog(taps, needed)
  local builder = taps.builder
  if builder.subject.traits.repeated or builder.subject.traits.batched then
    table.insert(needed, { value = taps:add({ role = "instance" }, "uint", builder:lower(N.instanceIndex)) })
  end
  local hasPages = taps.position and taps.rows.vertex.count > 0
  for i, kept in ipairs(hasPages and fromVertices(taps, glsl.PAGE_ROWS + 1) or {}) do
    table.insert(needed, { value = taps:add({ role = "page", index = i - 1 }, "vec4", kept) })
  end
  builder.states.blend, builder.states.blending = false, "none"
  return taps:call("vec4", "ms_finish", { taps:lowerWanted(), afterAll(taps, needed) })
end

local function finishPaint(taps, needed)
  local builder, none = taps.builder, taps.builder:lower(N.vec4(0))
  local kept = taps.position and taps.rows.vertex.count > 1 and fromVertices(taps, 2) or { none, none }
  local blends = not builder.subject.options.isOpaque and builder.subject.material.blending ~= "none"
  local bad = C.ms_shader_swizzle(builder.shader, kept[2], "x")
  builder.states.blend, builder.states.blending, builder.readsMaterial = blends and OVER, "none", true
  local arguments = { taps:lowerWanted(), afterAll(taps, needed), kept[1], bad, builder:lower(N.bool(blends)) }
  return taps:call("vec4", "ms_finish", arguments)
end

--- Writes the debugger's colour in place of the outputs that were assigned.
local function finish(taps, probed)
  local builder, needed = taps.builder, taps.outputs
  if #needed == 0 then
    return
  end
  if probed then
    table.insert(needed, { value = taps:add({ role = "probe", node = probed }, probed.type, builder:lower(probed)) })
  end
  local color = (taps.purpose == "log" and finishLog or finishPaint)(taps, needed)
  builder.states.alphaToCoverage, taps.outputs = false, {}
  builder.states.colorWrite = taps.purpose == "log" or nil
  C.ms_shader_assign(builder.shader, C.MS_STAGE_FRAGMENT, builder:lower(COLOR), color)
end

--- In an author's fragment shader, each input and uniform is followed by a variable whose initialiser notes it.
local function tapInputs(taps, codes)
  local used = {}
  codes.fragment = codes.fragment:gsub("%f[%w_](%l+)(%s[^;(){}#]*);", function(qualifier, declaration)
    local text = qualifier .. declaration .. ";"
    for _, variable in ipairs((qualifier == "in" or qualifier == "uniform") and scan.variables(declaration) or {}) do
      local own = types.byName[variable.type]
      if own and not variable.size then
        local row = taps:place({ role = "input", own = own, name = variable.name:gsub("^ms_own_", "") })
        local call = ("ms_tap_%s(%d, ivec2(0), 0x7fffffff, %s)"):format(own.name, row, variable.name)
        text, used[#used + 1] = ("%s %s ms_input%d = %s;"):format(text, own.name, row, call), own.name
      end
    end
    return text
  end)
  -- The library has only the declarations that its own functions need.
  for _, type in ipairs(used) do
    local zero = taps.builder:lower(require("moonshade.nodes.composites").zero(type))
    table.insert(taps.outputs, { value = taps:add({ role = "unused" }, type, zero) })
  end
end

local function overrideMethods(builder, taps, probed)
  function builder:lower(node)
    return taps:lower(Builder.lower, node)
  end
  function builder:assign(stage, target, node)
    if stage == "fragment" and type(target._data) == "table" then
      local value = self:lowerIn(stage, node)
      local isColor = target._data.slot == 0
      table.insert(taps.outputs, { value = isColor and taps:add({ role = "color" }, "vec4", value) or value })
      taps.isWritten = true
      return
    elseif target == pipeline.position then
      taps.position = self:lowerIn(stage, node)
    end
    Builder.assign(self, stage, target, node)
  end
  function builder:addFunction(stage, emitted)
    local function body(...)
      local result = emitted.body(...)
      if taps.isWritten and not emitted.isPrivate and emitted.name:find("^ms_write") then
        finish(taps, probed)
      end
      return result
    end
    return Builder.addFunction(self, stage, setmetatable({ body = body }, { __index = emitted }))
  end
  if taps.purpose == "log" then
    function builder.lowerBlock(_, block, result)
      return bodies.lower(taps, Builder.lowerBlock, block, result)
    end
  end
end

--- What a build says of its taps. It is one of its needs.
---@class ms.Tapped: ms.Need
---@field rows table<string, { [integer]: ms.Tap, count: integer }>
---@field origin? ms.Origin the material's

--- A function for modes.instrumented.
---@param purpose "log"|"paint"
---@param probed? ms.Node to be computed as well, in the fragment stage
---@return function
function instrument.new(purpose, probed)
  return function(builder, work, ...)
    local taps, codes = Taps.new(builder, purpose), ...
    taps.outputs = {}
    overrideMethods(builder, taps, probed)
    if purpose == "log" and type(codes) == "table" and type(rawget(codes, "fragment")) == "string" then
      tapInputs(taps, codes)
    end
    work(builder, ...)
    finish(taps, probed)
    builder:need({ flag = "tapped", rows = taps.rows, origin = builder.subject.origin })
  end
end

--- The taps of an instrumented build.
---@param build ms.Compiled
---@return ms.Tapped
function instrument.of(build)
  return build.needs[#build.needs] --[[@as ms.Tapped]]
end

return instrument
