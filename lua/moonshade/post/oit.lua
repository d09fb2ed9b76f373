-- N.oitPass: transparency that needs no sorting. Layers are averaged, the nearer with more weight (McGuire and Bavoil,
-- "Weighted Blended Order-Independent Transparency", 2013).

local N = require("moonshade.nodes.core")
local ScenePass = require("moonshade.render.scene_pass")
local common = require("moonshade.post.common")
local kinds = require("moonshade.base.kinds")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local states = require("moonshade.effect.states")
local tables = require("moonshade.base.tables")

local NOTHING = N.vec4(0)

-- Colours add up, and alpha becomes the cover of all layers together. Zero leaves any output as it is.
local SUMMING = states.declared.blend.kind.check({ "one", "one", "add", "one", "one_minus_src_alpha" }, "")

local ALPHA = N.saturate(N.output.a)

-- It falls with the distance, within limits that half floats can sum.
local WEIGHT = N.clamp((8 / N.max(-N.positionView.z, 1e-3)) ^ 3, 1e-3, 30)

local GATHERED = {
  ["oit layers"] = primitives.late("vec4", function(builder)
    builder.states.blend, builder.states.depthWrite = SUMMING, false
    return N.vec4(N.output.rgb * (builder.subject.options.premultiplies and WEIGHT or ALPHA * WEIGHT), ALPHA)
  end, true),
  ["oit weights"] = N.vec4(ALPHA * WEIGHT, 0, 0, 0),
}

--- A layer writes only to the sums, and anything else only to the other outputs.
local function adapt(list, isLayer)
  for _, output in ipairs(list) do
    if (GATHERED[output.name] ~= nil) ~= (isLayer or false) then
      output.node = NOTHING
    end
  end
  return list
end

local LAYERING = { outputs = GATHERED, adapt = adapt }

local MEMBERS = tables.copy(ScenePass.MEMBERS)
MEMBERS.methods = tables.copy(MEMBERS.methods)

function MEMBERS.methods.getTextureNode(self, name)
  return (name or "output") == "output" and self:sample(N.screenUV)
    or ScenePass.MEMBERS.methods.getTextureNode(self, name)
end

local OPTIONS = kinds.record(ScenePass.OPTIONS)

registry.define("oitPass", {
  doc = "oitPass(scene, camera [, options]): a pass whose transparent surfaces look the same in any order, also where "
    .. "they cross. Its depth and other outputs are those of the opaque ones.",
  example = "N.oitPass(ms.Scene{}, ms.PerspectiveCamera{})",
}, function(scene, camera, given)
  local opaque = ScenePass.node(scene, camera, OPTIONS.check(given or {}, "oitPass's options"))
  local pass = opaque._pass
  pass.layering = LAYERING
  local layers = pass:texture("oit layers")
  local mean = N.min(layers.rgb, 65000) / N.max(pass:texture("oit weights").x, 1e-7)
  local made = rtt.new(N.mix(opaque, N.vec4(mean, 1), layers.a), { measure = pass.measure, label = "oitPass" })
  made._pass, made._members, assert(common.imageOf(made)).pass = pass, MEMBERS, pass
  return made
end)
