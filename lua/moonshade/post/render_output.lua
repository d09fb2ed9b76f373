-- N.renderOutput: tone mapping and encoding at a place of the script's choosing.

local N = require("moonshade.nodes.core")
local Transform = require("moonshade.render.jobs.transform")
local colors = require("moonshade.nodes.colors")
local common = require("moonshade.post.common")
local kinds = require("moonshade.base.kinds")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")

local COLOR_SPACE = kinds.optional(kinds.enum({ "srgb", "linear" }))

registry.define("renderOutput", {
  doc = "renderOutput(color [, toneMapping, colorSpace]): the colour as it would be shown. An output that is made "
    .. "from it is not tone-mapped or encoded again.",
  example = 'N.renderOutput(N.texture(picture), "aces")',
}, function(input, curve, colorSpace)
  local color = common.color(input, "renderOutput's input")
  local need = { kind = "transform", uniform = N.uniform({ 1, 1, 0 }) }
  need.curve = kinds.optional(colors.toneMappingKind).check(curve, "renderOutput's toneMapping")
  need.colorSpace = COLOR_SPACE.check(colorSpace, "renderOutput's colorSpace")
  local state = primitives.late("vec3", function(builder)
    builder:need(need)
    return need.uniform
  end)
  -- On a transparent frame, colours are multiplied by their cover, and the curves are for whole ones.
  local cover = common.withCover(N.vec4(1), N.select(color.a:greaterThan(0), N.min(color.a, 1), 1)).a
  local shown = N.Fn(function()
    local rgb = (color.rgb / cover):toVar()
    for number, name in ipairs(Transform.CURVES) do
      if name == (need.curve or name) then
        N.If(state.x:equal(number), function()
          rgb:assign(N.toneMapping(name, state.y, rgb))
        end)
      end
    end
    return N.vec4(N.select(state.z:greaterThan(0), N.linearToSRGB(rgb), rgb) * cover, color.a)
  end)()
  Transform.results[shown] = true
  return shown
end)
