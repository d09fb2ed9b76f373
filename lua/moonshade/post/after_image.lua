-- N.afterImage: what is bright leaves a trail.

local N = require("moonshade.nodes.core")
local common = require("moonshade.post.common")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local stageTexture = require("moonshade.render.stage_texture")

-- A trail ends below the first. An infinite pixel would never fade.
local FAINTEST, LARGEST = 0.1, 65000

registry.define("afterImage", {
  doc = "afterImage(node [, damp]): the picture over its own past, which is multiplied by damp in each frame.",
  example = "N.afterImage(N.texture(picture), 0.9)",
}, function(input, damp)
  local color = common.color(input, "afterImage's input")
  local p = look.parameters("afterImage", { damp = 0.96 }, { damp = damp })
  local trails = rtt.newFeedback(function(previous)
    return N.max(color, N.min(previous, LARGEST) * p.damp * N.step(FAINTEST, previous))
  end, { measure = stageTexture.frameSize, label = "afterImage" })
  return common.result("afterImage", trails, p)
end)
