-- N.ssaaPass: the mean of several drawings of a scene, each moved by a part of a pixel.

local N = require("moonshade.nodes.core")
local ScenePass = require("moonshade.render.scene_pass")
local common = require("moonshade.post.common")
local errors = require("moonshade.base.errors")
local kinds = require("moonshade.base.kinds")
local look = require("moonshade.post.look")
local registry = require("moonshade.nodes.registry")
local rtt = require("moonshade.render.jobs.rtt")
local tables = require("moonshade.base.tables")

local OPTIONS =
  kinds.record(tables.merged(ScenePass.OPTIONS, { sampleLevel = { kind = kinds.integer(0, 5), default = 4 } }))

--- Hammersley's points, each in a row and a column of its own, about the pixel's centre.
local function shiftOf(index, count)
  local reversed, rest, place = 0, index, count / 2
  while rest > 0 do
    reversed, rest, place = reversed + rest % 2 * place, math.floor(rest / 2), place / 2
  end
  return { (index + 0.5) / count - 0.5, (reversed + 0.5) / count - 0.5 }
end

registry.define("ssaaPass", {
  doc = "ssaaPass(scene, camera [, options]): a pass that is drawn 2 ^ sampleLevel times, which smooths shading as "
    .. "well as edges. sampleLevel is an option, 4 by default.",
  example = "N.ssaaPass(ms.Scene{}, ms.PerspectiveCamera{}, { sampleLevel = 2 })",
}, function(scene, camera, given)
  local options = OPTIONS.check(given or {}, "ssaaPass's options")
  local count, drawings, sum = 2 ^ options.sampleLevel, {}, N.vec4(0)
  for i = 1, count do
    drawings[i] = ScenePass.node(scene, camera, options)
    drawings[i]._pass.shift = shiftOf(i - 1, count)
    sum = rtt.new(
      sum + drawings[i] / count,
      { measure = drawings[1]._pass.measure, label = "ssaaPass", format = "rgba32f" }
    )
  end
  local made = look.asPass(common.result("ssaaPass", sum, {}), drawings[1]._pass)
  local members = assert(made._members)
  for name in pairs(tables.merged(ScenePass.OPTIONS, { scene = true, camera = true })) do
    members.set[name] = function(_, value)
      for _, drawing in ipairs(drawings) do
        drawing[name] = value
      end
    end
  end
  function members.get.sampleLevel()
    return options.sampleLevel
  end
  function members.set.sampleLevel()
    errors.raise("sampleLevel is set when the pass is made: N.ssaaPass(scene, camera, { sampleLevel = 2 })")
  end
  return made
end)
