-- The node language: `local N = require "moonshade.nodes"`. Its rarer parts load when they are first named.

local errors = require("moonshade.base.errors")
local registry = require("moonshade.nodes.registry")

require("moonshade.nodes.core")

registry.defer({
  "moonshade.nodes.material_inputs",
  "moonshade.nodes.colors",
  "moonshade.nodes.noise",
  "moonshade.nodes.mapping",
  "moonshade.nodes.glsl_function",
  "moonshade.nodes.lighting_contexts",
  "moonshade.nodes.light_list",
  "moonshade.nodes.projected_normals",
  "moonshade.render.stages",
  "moonshade.nodes.pmrem",
  "moonshade.effect.outputs",
  "moonshade.nodes.backdrop",
  "moonshade.render.reflector",
  "moonshade.render.stereo",
  "moonshade.post",
  "moonshade.nodes.derived",
  "moonshade.nodes.particles",
  "moonshade.nodes.patterns",
  "moonshade.scene.followed_inputs",
  "moonshade.nodes.bicubic",
  "moonshade.nodes.flow_noise",
  "moonshade.nodes.materialx_noise",
  "moonshade.render.instanced_array",
})

registry.deferEach({
  densityFogFactor = "moonshade.nodes.fog",
  exponentialHeightFogFactor = "moonshade.nodes.fog",
  fog = "moonshade.nodes.fog",
  rangeFogFactor = "moonshade.nodes.fog",
  RaymarchingBox = "moonshade.nodes.rays",
})

---@type table<string, any>
local N = require("moonshade.base.public").N

return setmetatable(N, {
  __index = function(_, name)
    local entry = registry.find(name)
    if not entry then
      errors.raise("there is no N.%s%s", tostring(name), registry.hint(name))
    end
    ---@cast entry ms.NodeEntry
    N[name] = entry.value
    return entry.value
  end,
})
