-- The last step before a colour is written into the frame: tone mapping, encoding and, on a transparent frame, alpha.

local N = require("moonshade.nodes.core")
local primitives = require("moonshade.nodes.primitives")
local view = require("moonshade.nodes.view_block").nodes

require("moonshade.nodes.colors") -- adds N.toneMapping and N.linearToSRGB

local LEAST_ALPHA = 1e-6
-- A pixel that has this share more light than its alpha can carry counts wholly as a glow.
local FULL_GLOW = 0.25

local function displayed(light, mode)
  local mapped = N.toneMapping(mode.toneMapping, view.exposure, light)
  local rgb = mode.readsToneMask and N.mix(mapped, light, mode.readsToneMask) or mapped
  return mode.encodesSRGB and N.linearToSRGB(rgb) or rgb
end

local function brightest(rgb)
  return N.max(rgb.r, rgb.g, rgb.b)
end

--- Blending leaves colours multiplied by alpha, which is how they look over black; files have them undivided.
local function undivided(color, mode)
  local alpha = N.saturate(color.a)
  return N.vec4(displayed(color.rgb / N.max(alpha, LEAST_ALPHA), mode), alpha)
end

--- Light that was added covers nothing, and a file cannot hold more colour than alpha. So it gets the least alpha with
--- which it looks the same over black. That is judged on displayed values, since viewers and editors blend those.
local function withGlow(color, mode)
  local surface = undivided(color, mode)
  local glow = N.saturate((brightest(color.rgb) / N.max(surface.a, LEAST_ALPHA) - 1) / FULL_GLOW)
  local overBlack = N.mix(N.saturate(surface.rgb) * surface.a, N.max(displayed(color.rgb, mode), 0), glow)
  local alpha = N.clamp(brightest(overBlack), surface.a, 1)
  return N.vec4(overBlack / N.max(alpha, LEAST_ALPHA), alpha)
end

--- The alpha of a picture that was drawn is cover. Any other, as in vec4(color, mask), cuts light away too.
local function hasDrawnAlpha(builder, color)
  builder:lower(primitives.formOf(color) == "construct" and color._inputs[#color._inputs] or color)
  return builder.shared.samplesDrawing
end

---@param color ms.Node
---@param mode table<string, any>
---@return ms.Node
return function(color, mode)
  if not mode.keepsAlpha then
    return N.vec4(displayed(color.rgb, mode), 1)
  end
  return primitives.late("vec4", function(builder)
    return (hasDrawnAlpha(builder, color) and withGlow or undivided)(color, mode)
  end, false, { color })
end
