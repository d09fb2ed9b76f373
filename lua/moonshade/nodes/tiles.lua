-- Drawing one tile of a frame. Positions are cropped last and pixels count from the frame's corner, so all that a
-- program computes, matrices and sizes included, is as for the whole frame.

local pipeline = require("moonshade.nodes.pipeline")
local registry = require("moonshade.nodes.registry")
local view = require("moonshade.nodes.view_block").nodes

local tiles = {}

local N = registry.values

--- A view that has velocities may be jittered, by the same means, so that no velocity shows it.
---@param builder ms.Builder
---@param clip ms.Node a position in the whole frame's clip space
---@return ms.Node
function tiles.cropped(builder, clip)
  local mode = builder.subject.mode
  local isMoved = builder.isTiled or mode.keepsPast and not mode.tiled
  return isMoved and N.vec4(clip.xy * view.tileCrop.xy + view.tileCrop.zw * clip.w, clip.zw) or clip
end

---@param builder ms.Builder
---@return ms.Node
function tiles.fragmentCoordinate(builder)
  local inTile = pipeline.fragmentCoordinate
  return builder.isTiled and inTile + N.vec4(view.tileOrigin, 0, 0) or inTile
end

---@type ms.EmittedFunction
local IN_FRAME = { name = "ms_fragmentCoordinate", body = tiles.fragmentCoordinate }

--- An author's GLSL, with gl_FragCoord as the whole frame has it.
---@param builder ms.Builder emits the function that this takes
---@param code string
---@return string
function tiles.fitGlsl(builder, code)
  if not builder.isTiled then
    return code
  end
  local fitted, count = code:gsub("%f[%w_]gl_FragCoord%f[^%w_]", IN_FRAME.name .. "()")
  if count > 0 then
    builder:addFunction("fragment", IN_FRAME)
  end
  return fitted
end

return tiles
