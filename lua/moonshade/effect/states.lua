-- Pipeline states: how scripts write them, and what they come to on the GPU.

local components = require("moonshade.base.components")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local kinds = require("moonshade.base.kinds")
local liveTable = require("moonshade.effect.live_table")
local spelling = require("moonshade.base.spelling")
local vector = require("moonshade.base.vector")
local C = require("moonshade.native").C

local states = {}

--- An enum that also takes other engines' spellings: any letter case and separators, and the aliases given.
local function lenientEnum(choices, aliases)
  local strict, bySpelling = kinds.enum(choices), aliases or {}
  for _, choice in ipairs(choices) do
    bySpelling[choice:gsub("_", "")] = choice
  end
  return {
    name = strict.name,
    choices = choices,
    check = function(value, label)
      return strict.check(type(value) == "string" and bySpelling[value:lower():gsub("[-_ ]", "")] or value, label)
    end,
  }
end

-- stylua: ignore
local FACTOR = lenientEnum({
  "zero", "one", "src_color", "one_minus_src_color", "dst_color", "one_minus_dst_color", "src_alpha",
  "one_minus_src_alpha", "dst_alpha", "one_minus_dst_alpha", "src_alpha_saturate", "constant_color",
  "one_minus_constant_color", "constant_alpha", "one_minus_constant_alpha",
})
local EQUATION = lenientEnum(
  { "add", "subtract", "reverse_subtract", "min", "max" },
  { sub = "subtract", revsub = "reverse_subtract" }
)
local COMPARISON = lenientEnum(
  { "never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always" },
  { lequal = "less_equal", gequal = "greater_equal" }
)
local ACTION = lenientEnum(
  { "keep", "zero", "replace", "increment", "decrement", "invert", "increment_wrap", "decrement_wrap" },
  { incr = "increment", decr = "decrement", incrwrap = "increment_wrap", decrwrap = "decrement_wrap" }
)
local PRIMITIVE = lenientEnum(
  { "triangles", "triangle_strip", "triangle_fan", "lines", "line_strip", "line_loop", "points" },
  { trianglelist = "triangles", linelist = "lines", pointlist = "points" }
)
local BYTE = kinds.integer(0, 255)

--- A record that also takes other keys for some of its fields: names, or positions in a list.
local function lenientRecord(options, aliases)
  local strict = kinds.record(options)
  return {
    name = strict.name,
    options = options,
    hasAliases = true,
    check = function(value, label)
      value = liveTable.plain(value)
      if type(value) ~= "table" or getmetatable(value) then
        return strict.check(value, label)
      end
      local renamed = {}
      for key, item in pairs(value) do
        renamed[aliases[key] or key] = item
      end
      return strict.check(renamed, label)
    end,
  }
end

--- `false` switches the state off, where nil would fall back on the effect's.
local function orFalse(kind)
  return {
    name = kind.name .. ", or false",
    type = "%s|false",
    inner = kind,
    check = function(value, label)
      return value ~= false and kind.check(value, label)
    end,
  }
end

local BLEND = lenientRecord({
  src = { kind = FACTOR, default = "one", doc = "Multiplies the colour that is drawn." },
  dst = { kind = FACTOR, default = "zero", doc = "Multiplies the colour that is there." },
  equation = { kind = EQUATION, default = "add", doc = "How the two are combined." },
  srcAlpha = { kind = FACTOR, doc = "In place of src, for alpha." },
  dstAlpha = { kind = FACTOR, doc = "In place of dst, for alpha." },
  equationAlpha = { kind = EQUATION, doc = "In place of equation, for alpha." },
  color = { kind = vector.kind(4), default = vector.vec4(0), doc = "For the constant factors." },
}, { "src", "dst", "equation", "srcAlpha", "dstAlpha" })

local function stencilRecord(back)
  return lenientRecord({
    func = { kind = COMPARISON, default = "always", doc = "Compares ref with the stored value." },
    ref = { kind = BYTE, default = 0, doc = "The value that is compared and written." },
    readMask = { kind = BYTE, default = 255, doc = "The bits that are compared." },
    writeMask = { kind = BYTE, default = 255, doc = "The bits that may change." },
    fail = { kind = ACTION, default = "keep", doc = "Where the stencil test fails." },
    depthFail = { kind = ACTION, default = "keep", doc = "Where only the depth test fails." },
    pass = { kind = ACTION, default = "keep", doc = "Where both tests pass." },
    back = back and { kind = back, doc = "The same keys, for back faces." },
  }, {
    mask = "readMask",
    funcMask = "readMask",
    zFail = "depthFail",
    zfail = "depthFail",
    zPass = "pass",
    zpass = "pass",
  })
end

local OFFSET = lenientRecord({
  factor = { kind = kinds.number, default = 0, doc = "Multiplies the slope of the depth." },
  units = { kind = kinds.number, default = 0, doc = "In the least steps of depth." },
}, { "factor", "units" })

local POLYGON_OFFSET = {
  name = OFFSET.name .. ", or a boolean",
  type = "%s|boolean",
  inner = OFFSET,
  check = function(value, label)
    return value == true or value ~= false and OFFSET.check(value, label)
  end,
}

local CHANNELS_NAME = 'true, false, some of "rgba", or four booleans'

local CHANNELS = {
  name = CHANNELS_NAME,
  type = "boolean|string|boolean[]",
  check = function(value, label)
    local isList = components.hasSize(value, 4)
    if isList then
      return (
        ("rgba"):gsub("()(.)", function(i, channel)
          return kinds.boolean.check(value[i], label) and channel or ""
        end)
      )
    elseif type(value) ~= "boolean" and not (type(value) == "string" and value:find("^r?g?b?a?$")) then
      kinds.refuse(label, CHANNELS_NAME, value)
    end
    return value
  end,
}

---@type table<string, { kind: ms.Kind, default: any, doc: string }>
states.declared = {
  visible = { kind = kinds.boolean, default = true, doc = "Whether it is drawn, and casts a shadow." },
  transparent = {
    kind = kinds.boolean,
    default = false,
    doc = "Blended, and drawn far to near after all that is opaque.",
  },
  blending = {
    kind = kinds.enum({ "none", "normal", "additive", "subtractive", "multiply" }),
    default = "normal",
    doc = "How it mixes with what is behind.",
  },
  blend = { kind = orFalse(BLEND), default = false, doc = "Blend factors and equations, in place of `blending`." },
  premultipliedAlpha = { kind = kinds.boolean, default = false, doc = "The shader multiplies the colour by alpha." },
  side = { kind = kinds.enum({ "front", "back", "double" }), default = "front", doc = "The faces that are drawn." },
  forceSinglePass = {
    kind = kinds.boolean,
    default = false,
    doc = "Transparent double sides are not drawn back first.",
  },
  depthTest = { kind = kinds.boolean, default = true, doc = "Hidden by what is nearer." },
  depthWrite = { kind = kinds.boolean, default = true, doc = "Hides what is farther." },
  depthFunc = { kind = COMPARISON, default = "less_equal", doc = "The depth test." },
  colorWrite = { kind = CHANNELS, default = true, doc = "The channels that are written." },
  stencil = {
    kind = orFalse(stencilRecord(stencilRecord())),
    default = false,
    doc = "The stencil test and its actions.",
  },
  polygonOffset = { kind = POLYGON_OFFSET, default = false, doc = "Moves its depth, for decals." },
  polygonOffsetFactor = { kind = kinds.number, default = 0, doc = "The factor, where polygonOffset is true." },
  polygonOffsetUnits = { kind = kinds.number, default = 0, doc = "The units, where polygonOffset is true." },
  primitive = {
    kind = orFalse(PRIMITIVE),
    default = false,
    doc = "What the vertices make, if not what the object says.",
  },
  wireframe = { kind = kinds.boolean, default = false, doc = "Only the triangles' edges are drawn." },
  alphaToCoverage = {
    kind = kinds.boolean,
    default = false,
    doc = "Alpha decides how many samples of a pixel are covered.",
  },
}

states.defaults = {}
for name, state in pairs(states.declared) do
  states.defaults[name] = state.default
end

--- Some states, checked; the result has only those that were given.
states.kind = {
  name = "a table of states",
  type = "%s",
  inner = kinds.record(states.declared),
  check = function(given, label)
    local checked = {}
    for name, value in pairs(kinds.table.check(given, label)) do
      if not states.declared[name] then
        errors.raise(
          "%s has no state '%s'%s",
          label,
          tostring(name),
          spelling.hint(name, spelling.keys(states.declared))
        )
      end
      checked[name] = states.declared[name].kind.check(value, label .. "." .. name)
    end
    return checked
  end,
}

-- For colours that the shader has multiplied by alpha, apart from the first two.
local BLENDS = {
  normal = BLEND.check({ "src_alpha", "one_minus_src_alpha", "add", "one", "one_minus_src_alpha" }, ""),
  additive = BLEND.check({ "src_alpha", "one", "add", "one", "one" }, ""),
  premultipliednormal = BLEND.check({ "one", "one_minus_src_alpha" }, ""),
  premultipliedadditive = BLEND.check({ "one", "one" }, ""),
  premultipliedsubtractive = BLEND.check({ "zero", "one_minus_src_color", "add", "zero", "one" }, ""),
  premultipliedmultiply = BLEND.check({ "dst_color", "one_minus_src_alpha", "add", "zero", "one" }, ""),
}

--- Whether the shader must multiply its colour by alpha.
---@param values table every state
---@return boolean
function states.premultiplies(values)
  return values.premultipliedAlpha
    or (not values.blend and (values.blending == "subtractive" or values.blending == "multiply"))
end

--- Whether alpha has no effect, so that the shader writes 1.
---@param values table every state
---@return boolean
function states.isOpaque(values)
  return not (values.transparent or values.blend or values.alphaToCoverage) and values.blending == "normal"
end

--- The polygon offset's factor and units.
---@param values table every state
---@return number, number
function states.polygonOffset(values)
  local offset = values.polygonOffset
  if offset == true then
    return values.polygonOffsetFactor, values.polygonOffsetUnits
  end
  return offset and offset.factor or 0, offset and offset.units or 0
end

local function constant(prefix, name)
  return C[prefix .. name:upper()]
end

--- Where alpha is the share of a pixel that is covered, added light leaves it alone, and a surface lies over it.
local function describeCover(target, blend)
  if blend.src:find("dst_alpha") or blend.src == "src_alpha_saturate" then
    return
  elseif blend.dst == "one" or blend.dst == "one_minus_src_color" then
    target.src_alpha, target.dst_alpha, target.equation_alpha = C.MS_FACTOR_ZERO, C.MS_FACTOR_ONE, C.MS_EQUATION_ADD
  elseif blend.src == "src_alpha" and blend.dst == "one_minus_src_alpha" then
    target.src_alpha = C.MS_FACTOR_ONE
  end
end

local function describeBlend(target, values, keepsAlpha)
  local blend = values.blend
  if not blend and (values.transparent or values.blending ~= "normal") then
    blend = BLENDS[(states.premultiplies(values) and "premultiplied" or "") .. values.blending]
  end
  local channels = values.colorWrite == true and "rgba" or values.colorWrite or ""
  for bit, channel in ipairs({ "r", "g", "b", "a" }) do
    target.color_mask = target.color_mask + (channels:find(channel) and 2 ^ (bit - 1) or 0)
  end
  if blend then
    target.enabled, target.color = true, { unpack(blend.color) }
    target.src, target.dst = constant("MS_FACTOR_", blend.src), constant("MS_FACTOR_", blend.dst)
    target.src_alpha = constant("MS_FACTOR_", blend.srcAlpha or blend.src)
    target.dst_alpha = constant("MS_FACTOR_", blend.dstAlpha or blend.dst)
    target.equation = constant("MS_EQUATION_", blend.equation)
    target.equation_alpha = constant("MS_EQUATION_", blend.equationAlpha or blend.equation)
    local isLikeColor = target.src_alpha == target.src
      and target.dst_alpha == target.dst
      and target.equation_alpha == target.equation
    if keepsAlpha and (isLikeColor or not values.blend) then
      describeCover(target, blend)
    end
  end
end

local function describeStencil(face, stencil)
  face.comparison, face.reference = constant("MS_COMPARE_", stencil.func), stencil.ref
  face.read_mask, face.write_mask = stencil.readMask, stencil.writeMask
  face.fail, face.depth_fail = constant("MS_STENCIL_", stencil.fail), constant("MS_STENCIL_", stencil.depthFail)
  face.pass = constant("MS_STENCIL_", stencil.pass)
end

--- The ms_state for every state's value.
---@param values table
---@param primitive? string the object's own
---@param keepsAlpha? boolean whether it draws for a transparent frame
---@return ffi.cdata*
function states.describe(values, primitive, keepsAlpha)
  local state = ffi.new("ms_state")
  describeBlend(state.blend, values, keepsAlpha)
  if values.stencil then
    state.stencil_test = true
    describeStencil(state.stencil_front, values.stencil)
    describeStencil(state.stencil_back, values.stencil.back or values.stencil)
  end
  state.offset_factor, state.offset_units = states.polygonOffset(values)
  state.depth_test, state.depth_write = values.depthTest, values.depthWrite
  state.depth_comparison = constant("MS_COMPARE_", values.depthFunc)
  -- Lines have no faces to cull, and a wireframe shows its far side too.
  state.side = constant("MS_SIDE_", values.wireframe and "double" or values.side)
  state.primitive = constant("MS_PRIMITIVE_", values.primitive or primitive or "triangles")
  state.wireframe, state.alpha_to_coverage = values.wireframe, values.alphaToCoverage
  state.transparent = values.transparent or values.drawsLate or false
  local isSolid = state.primitive <= C.MS_PRIMITIVE_TRIANGLE_FAN and not values.wireframe
  state.back_side_first = isSolid and state.transparent and values.side == "double" and not values.forceSinglePass
  return state
end

return states
