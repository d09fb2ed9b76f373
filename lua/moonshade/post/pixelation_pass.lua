-- N.pixelationPass: a scene in large pixels, with dark silhouettes and light creases.

local N = require("moonshade.nodes.core")
local ScenePass = require("moonshade.render.scene_pass")
local kinds = require("moonshade.base.kinds")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local stageTexture = require("moonshade.render.stage_texture")

local DEFAULTS = { pixelSize = 6, normalEdgeStrength = 0.3, depthEdgeStrength = 0.4 }
local SIZE = kinds.range(1, 4096)

-- A neighbour is another surface if it lies this share of the distance behind this one's plane.
local GAP = 0.03

local function withEdges(small, p)
  local depths, normals = small:getViewZNode(), small:getNormalNode()
  local z, normal, silhouette, crease = look.beside(depths, 0, 0), look.beside(normals, 0, 0), N.float(0), N.float(0)
  for _, side in ipairs({ { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } }) do
    local x, y = side[1], side[2]
    local drop, slope = z - look.beside(depths, x, y), N.max(look.beside(depths, -x, -y) - z, 0)
    local turn = normal - look.beside(normals, x, y)
    silhouette = N.max(silhouette, N.step(N.abs(z) * GAP, drop - slope))
    -- Of the two pixels at a crease, only that which faces more to the upper right is marked.
    local isMarked = N.step(0, N.dot(turn, N.vec3(1))) * N.step(N.abs(drop), N.abs(z) * GAP + slope)
    crease = N.max(crease, isMarked * N.step(0.4, N.dot(turn, turn)))
  end
  local gain = N.mix(1 + crease * p.normalEdgeStrength, 1 - p.depthEdgeStrength, silhouette)
  return N.vec4(small.rgb * gain, small.a)
end

registry.define("pixelationPass", {
  doc = "pixelationPass(scene, camera [, pixelSize, normalEdgeStrength, depthEdgeStrength]): a pass that looks "
    .. "like pixel art.",
  example = "N.pixelationPass(ms.Scene{}, ms.PerspectiveCamera{}, 4)",
}, function(scene, camera, pixelSize, normalEdgeStrength, depthEdgeStrength)
  local given =
    { pixelSize = pixelSize, normalEdgeStrength = normalEdgeStrength, depthEdgeStrength = depthEdgeStrength }
  local p = look.parameters("pixelationPass", DEFAULTS, given)
  local members = p.pixelSize._members
  SIZE.check(members and members.get.value and p.pixelSize.value or pixelSize, "pixelationPass's pixelSize")
  local small = ScenePass.node(scene, camera, { name = "pixelationPass", scale = 1, transparent = false })
  local pass = small._pass
  pass.shift = { 0, 0 }
  local function measure(frame)
    pass.scale = (1 + 1e-9) / math.min(math.max(p.pixelSize.value, 1), 4096)
    return stageTexture.frameSize(frame)
  end
  local edged = rtt.new(withEdges(small, p), { measure = pass.measure, label = "pixelationPass", filter = "nearest" })
  return look.asPass(look.stage("pixelationPass", edged, measure, p), pass)
end)
