-- N.stereoPass and N.anaglyphPass: a scene as two eyes see it.

local N = require("moonshade.nodes.core")
local ScenePass = require("moonshade.render.scene_pass")
local context = require("moonshade.nodes.context")
local kinds = require("moonshade.base.kinds")
local primitives = require("moonshade.nodes.primitives")
local registry = require("moonshade.nodes.registry")
local stageTexture = require("moonshade.render.stage_texture")
local tables = require("moonshade.base.tables")

local EYES = {
  eyeSeparation = { kind = kinds.number, default = 0.064 },
  left = { kind = kinds.optional(context.mountKind) },
  right = { kind = kinds.optional(context.mountKind) },
}

local OPTIONS = kinds.record(tables.merged(ScenePass.OPTIONS, EYES))

local function withEyes(members)
  for name, field in pairs(EYES) do
    stageTexture.addField(members, "a pass's " .. name, field.kind, function(self)
      return self._eyes
    end)
  end
  return members
end

local OF_PASS = ScenePass.MEMBERS
local STEREO = withEyes({ get = tables.copy(OF_PASS.get), set = tables.copy(OF_PASS.set), methods = OF_PASS.methods })
local ANAGLYPH = withEyes({ get = {}, set = {} })

registry.define("stereoPass", {
  doc = "stereoPass(scene, camera [, {eyeSeparation, left, right}]): a pass with the left eye's picture beside the "
    .. "right's. left and right are contexts, mounted over the pass's.",
  example = "N.stereoPass(ms.Scene{}, ms.PerspectiveCamera{}, { eyeSeparation = 0.1 })",
  receiver = false,
}, function(scene, camera, given)
  local options = OPTIONS.check(given or {}, "stereoPass's options")
  local made = ScenePass.node(scene, camera, options)
  made._pass.eyes, made._eyes, made._members = options, options, STEREO
  return made
end)

-- For red and cyan glasses, by least squares (Dubois, "A Projection Method to Generate Anaglyph Stereo Images", 2001).
-- Each row of numbers is what one channel of the eye's picture adds.
local DUBOIS = {
  left = { 0.4561, -0.0400822, -0.0152161, 0.500484, -0.0378246, -0.0205971, 0.176381, -0.0157589, -0.00546856 },
  right = { -0.0434706, 0.378476, -0.0721527, -0.0879388, 0.73364, -0.112961, -0.00155529, -0.0184503, 1.2264 },
}

registry.define("anaglyphPass", {
  doc = "anaglyphPass(scene, camera [, options]): both eyes in one picture, for red and cyan glasses. The options are "
    .. "stereoPass's.",
  example = "N.anaglyphPass(ms.Scene{}, ms.PerspectiveCamera{})",
  receiver = false,
}, function(scene, camera, given)
  local options, color, alpha = OPTIONS.check(given or {}, "anaglyphPass's options"), N.vec3(0), N.float(0)
  for _, side in ipairs({ "left", "right" }) do
    local eye = ScenePass.node(scene, camera, options)
    eye._pass.name = ("%s, %s eye"):format(options.name, side)
    eye._pass.eyes = setmetatable({ only = side }, { __index = options })
    color, alpha = color + primitives.constant("mat3", DUBOIS[side]) * eye.rgb, N.max(alpha, eye.a)
  end
  local made = N.vec4(N.max(color, 0), alpha)
  made._eyes, made._members = options, ANAGLYPH
  return made
end)
