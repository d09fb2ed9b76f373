-- N.toonOutlinePass: a pass with ink where a toon surface lies in front of something else.

local N = require("moonshade.nodes.core")
local ScenePass = require("moonshade.render.scene_pass")
local look = require("moonshade.post.look")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")

local DIRECTIONS, MAX_WIDTH, FARTHEST = 12, 32, 1e18

-- A neighbour is in front if it is this share of its distance nearer than this surface's plane.
local GAP = 0.02

local IS_TOON = primitives.late("vec4", function(builder)
  local subject = builder.subject
  local model = subject.material._passes[subject.passIndex]._template.model
  return N.vec4(model.name == "Toon" and 1 or 0)
end, true)

local function ink(picture, thickness)
  local depths, toon = picture:getViewZNode(), picture:getTextureNode("toon")
  local function zAt(offset)
    return N.max(look.beside(depths, offset.x, offset.y), -FARTHEST)
  end
  return N.Fn(function()
    local width, cover = N.clamp(thickness * N.screenSize.y / 2, 0, MAX_WIDTH), N.float(0):toVar()
    local z = zAt(N.vec2(0)):toVar()
    N.Loop(N.int(N.ceil(width)) * DIRECTIONS, function(i)
      local ring, angle = N.floor((N.float(i) + 0.5) / DIRECTIONS), N.float(i) * (2 * math.pi / DIRECTIONS)
      local offset = N.round(N.vec2(N.cos(angle), N.sin(angle)) * (ring + 1))
      local other = zAt(offset)
      local isInFront = N.step(N.abs(other) * GAP, other - z - N.max(z - zAt(-offset), 0))
      local share = N.saturate(width + 1 - N.length(offset)) * look.beside(toon, offset.x, offset.y).x
      cover:assign(N.max(cover, isInFront * share))
    end)
    -- In a multisampled pixel at the edge, what lies behind would show between the surface and its line.
    return N.max(cover, N.step(1e-3, toon.x) * (1 - toon.x ^ 3) * N.saturate(width))
  end)()
end

registry.define("toonOutlinePass", {
  doc = "toonOutlinePass(scene, camera [, color, thickness, alpha]): a pass with a line around whatever has a "
    .. "ToonMaterial.",
  example = "N.toonOutlinePass(ms.Scene{}, ms.PerspectiveCamera{})",
}, function(scene, camera, color, thickness, alpha)
  local p = look.parameters(
    "toonOutlinePass",
    { thickness = 0.003, alpha = 1 },
    { thickness = thickness, alpha = alpha }
  )
  p.color = look.color(color or "black", "toonOutlinePass's color")
  local picture = ScenePass.node(scene, camera, { name = "toonOutlinePass", scale = 1, transparent = false })
  picture:setMRT(N.mrt({ output = N.output, toon = IS_TOON }))
  local inked = N.mix(picture, N.vec4(p.color, 1), ink(picture, p.thickness) * p.alpha)
  return look.asPass(look.stage("toonOutlinePass", inked, picture._pass.measure, p), picture._pass)
end)
