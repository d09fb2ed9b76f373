-- N.traa: temporal antialiasing. The pass is drawn a little to one side in each frame, and the frames are blended.

local Sequence = require("moonshade.render.jobs.sequence")
local Surfaces = require("moonshade.post.surfaces")
local Camera = require("moonshade.scene.camera")
local common = require("moonshade.post.common")
local kinds = require("moonshade.base.kinds")
local registry = require("moonshade.nodes.registry")
local temporal = require("moonshade.post.temporal")

registry.define("traa", {
  doc = "traa(pass) or traa(node, depth, velocity, camera): smooths edges, highlights and noise over several frames. "
    .. "In place of the pass, it takes any node that is made from one.",
  example = "N.traa(N.pass(ms.Scene{}, ms.PerspectiveCamera{}))",
}, function(input, depth, velocity, camera)
  local picture = common.texture(input, "traa's input")
  local pass = Surfaces.findPass(input) or Surfaces.passOf(depth, "traa")
  kinds.optional(Camera.kind).check(camera, "traa's camera")
  local blended = temporal.blend(picture, {
    name = "traa",
    sequence = Sequence.new(pass.measure, pass),
    depth = Surfaces.unfiltered(depth or pass:texture("depth"), "traa's depth"),
    velocity = Surfaces.unfiltered(velocity or pass:texture("velocity"), "traa's velocity"),
  })
  return common.result("traa", blended, {})
end)
