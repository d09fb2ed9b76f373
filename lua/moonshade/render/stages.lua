-- N.pass and N.rtt.

local RenderTarget = require("moonshade.resources.render_target")
local ScenePass = require("moonshade.render.scene_pass")
local Texture = require("moonshade.resources.texture")
local kinds = require("moonshade.base.kinds")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local sampling = require("moonshade.resources.sampling")
local stageTexture = require("moonshade.render.stage_texture")

local PASS_OPTIONS = kinds.record(ScenePass.OPTIONS)

registry.define("pass", {
  doc = "pass(scene, camera [, {name, scale, contextNode, transparent}]): the scene as a texture, from the top-left. "
    .. "It has setMRT, getTextureNode, getNormalNode, getDepthNode, getLinearDepthNode, getViewZNode, "
    .. "getWorldPositionNode and getPreviousTextureNode.",
  example = 'N.pass(ms.Scene{ background = "teal" }, ms.PerspectiveCamera{})',
}, function(scene, camera, given)
  return ScenePass.node(scene, camera, PASS_OPTIONS.check(given or {}, "pass's options"))
end)

local RTT_OPTIONS = kinds.record({
  name = { kind = kinds.string, default = "rtt" },
  scale = { kind = stageTexture.scaleKind, default = 1 },
  width = { kind = RenderTarget.sideKind },
  height = { kind = RenderTarget.sideKind },
  format = { kind = Texture.formatKind },
  filter = { kind = sampling.filterKind },
  wrap = { kind = sampling.wrapKind },
})

local RTT = stageTexture.members()

stageTexture.addField(RTT, "an rtt's scale", stageTexture.scaleKind, function(self)
  return self._options
end)

registry.define("rtt", {
  doc = "rtt(node [, {name, scale, width, height, format, filter, wrap}]): the node drawn into a texture, to be "
    .. "sampled from the top-left. In place of the node, a function makes it from the texture's previous frame.",
  example = "N.rtt(N.vec4(N.uv(), 0, 1), { scale = 0.5 }):sample(N.screenUV)",
}, function(source, given)
  local options = RTT_OPTIONS.check(given or {}, "rtt's options")
  local function wholeSize(frame)
    local width, height = stageTexture.frameSize(frame)
    return options.width or width, options.height or height
  end
  options.label, options.measure = "an rtt stage", stageTexture.scaled(wholeSize, options)
  options.hasFixedSize = options.width and options.height
  local made = (type(source) == "function" and rtt.newFeedback or rtt.new)(source, options)
  made._options, made._members = options, RTT
  return made
end)
