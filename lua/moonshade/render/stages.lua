-- N.pass and N.rtt.

local RenderTarget = require("moonshade.resources.render_target")
local ScenePass = require("moonshade.render.scene_pass")
local Texture = require("moonshade.resources.texture")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local sampling = require("moonshade.resources.sampling")
local stageTexture = require("moonshade.render.stage_texture")
local values = require("moonshade.nodes.values")

local PASS_OPTIONS = kinds.record(ScenePass.OPTIONS)

registry.define("pass", {
  doc = "pass(scene, camera [, {name, scale, contextNode, transparent}]): the scene as a texture, from the top-left. "
    .. "It has setMRT, getTextureNode, getNormalNode, getDepthNode, getLinearDepthNode, getViewZNode, "
    .. "getWorldPositionNode and getPreviousTextureNode.",
  example = 'N.pass(ms.Scene{ background = "teal" }, ms.PerspectiveCamera{})',
}, function(scene, camera, given)
  return ScenePass.node(scene, camera, PASS_OPTIONS.check(given or {}, "pass's options"))
end)

local STEPS = kinds.integer(1, 1024)

local RTT_OPTIONS = kinds.record({
  name = { kind = kinds.string },
  initial = { kind = values.slotKind("vec4") },
  steps = { kind = STEPS },
  scale = { kind = stageTexture.scaleKind, default = 1 },
  width = { kind = RenderTarget.sideKind },
  height = { kind = RenderTarget.sideKind },
  format = { kind = Texture.formatKind },
  filter = { kind = sampling.filterKind },
  wrap = { kind = sampling.wrapKind },
})

local function optionsOf(self)
  return self._options
end

local function read(self)
  return require("moonshade.render.stage_reading")(self._findRead())
end

local RTT, FEEDBACK = stageTexture.members(), stageTexture.members()

for _, members in ipairs({ RTT, FEEDBACK }) do
  members.methods.read = read
  stageTexture.addField(members, "an rtt's scale", stageTexture.scaleKind, optionsOf)
end
stageTexture.addField(FEEDBACK, "an rtt's steps", STEPS, optionsOf)

registry.define("rtt", {
  doc = "rtt(node [, {name, scale, width, height, format, filter, wrap, initial, steps}]): the node drawn into a "
    .. "texture, to be sampled from the top-left or read with :read(). In place of the node, a function makes it from "
    .. "the texture's previous frame, which starts as `initial`, `steps` times in each frame.",
  example = "N.rtt(N.vec4(N.uv(), 0, 1), { scale = 0.5 }):sample(N.screenUV)",
}, function(source, given)
  local options = RTT_OPTIONS.check(given or {}, "rtt's options")
  local function wholeSize(frame)
    local width, height = stageTexture.frameSize(frame)
    return options.width or width, options.height or height
  end
  options.label, options.unnamed, options.measure = "an rtt stage", "rtt", stageTexture.scaled(wholeSize, options)
  options.hasFixedSize = options.width and options.height
  local isFeedback = type(source) == "function"
  if isFeedback then
    options.steps = options.steps or 1
  elseif options.initial or options.steps then
    errors.raise("only feedback has `initial` and `steps`: give rtt a function of its previous frame")
  end
  local made = (isFeedback and rtt.newFeedback or rtt.new)(source, options)
  made._options, made._members = options, isFeedback and FEEDBACK or RTT
  return made
end)
