-- The picture of what is behind transmissive materials: a copy of the frame so far, with mip levels to blur it.

local Framebuffer = require("moonshade.resources.framebuffer")
local N = require("moonshade.nodes.core")
local SceneDrawer = require("moonshade.render.scene_drawer")
local Texture = require("moonshade.resources.texture")
local ffi = require("ffi")
local job = require("moonshade.render.job")
local native = require("moonshade.native")
local screen = require("moonshade.render.screen")
local settings = require("moonshade.render.settings")
local stageTexture = require("moonshade.render.stage_texture")
local textures = require("moonshade.nodes.textures")
local views = require("moonshade.render.views")
local C = native.C

local transmission = {}

local function imageIn(cell)
  return textures.sample({
    image = {
      find = function()
        return cell
      end,
    },
  })
end

local frameCell, copyCell = textures.newCell(), textures.newCell()

--- Sampled with (0, 0) at the bottom-left of the whole frame.
transmission.picture = imageIn(copyCell)

-- An infinite pixel would spread through the mip levels.
local LARGEST_HALF = 65000
local copier = screen.drawer(N.min(imageIn(frameCell):sample(N.uv()):level(0), LARGEST_HALF), "the transmission copy")

-- One for each framebuffer, so that views of different sizes do not reallocate it in turn.
local copies = setmetatable({}, { __mode = "k" })

local function copyFor(framebuffer)
  local copy, width, height = copies[framebuffer], framebuffer.width, framebuffer.height
  if copy and copy.width == width and copy.height == height then
    return copy
  elseif copy then
    copies[framebuffer] = nil
    native.release(copy.handle)
    Texture.free(copy.colors[1])
  end
  local texture = Texture.bare({ _isDrawn = true, _colorSpace = "linear" })
  Texture.allocate(texture, width, height, "rgba16f", 0)
  local layout = ffi.new("ms_target_desc", { samples = 1 })
  layout.colors[0] = texture._handle
  copies[framebuffer] =
    { colors = { texture }, width = width, height = height, handle = native.own(C.ms_target_new(layout)) }
  return copies[framebuffer]
end

local function copyFrame(_, drawer)
  if not drawer.view.tiled then
    copier:submit(C.MS_PHASE_ALL)
    C.ms_texture_touch(copier.framebuffer.colors[1]._handle)
  end
end

--- A ray may end outside its tile, so tiles read the copy from one drawing of the whole frame.
---@return ms.Framebuffer
local function drawWhole(drawer)
  drawer.wholes = drawer.wholes or {}
  local whole = drawer.wholes[drawer.camera] or { drawer = SceneDrawer.new(), framebuffer = Framebuffer.new("rgba16f") }
  drawer.wholes[drawer.camera] = whole
  if job.claim(whole) then
    local width, height = stageTexture.frameSize()
    whole.framebuffer:addDepth()
    whole.drawer:draw(drawer.root, drawer.camera, whole.framebuffer:fit(width, height, settings.samples))
  end
  return whole.framebuffer
end

--- Copies the opaque objects.
---@type ms.Stage
transmission.stage = { afterOpaque = copyFrame }

--- Copies the frame again once the far walls of double-sided materials are in it.
---@type ms.Stage
transmission.farWallsStage = { afterFarWalls = copyFrame }

-- The copier is prepared here, since nothing may be bound between the two halves of the scene.
function transmission.stage.beforeDraw(_, drawer)
  local framebuffer = drawer.framebuffer and drawer.view.tiled and drawWhole(drawer) or drawer.framebuffer
  views.begin()
  copier.view = views.select()
  local copy = framebuffer and copyFor(framebuffer)
  local isAnother = copy ~= copier.framebuffer
  if framebuffer and copy and isAnother then
    textures.fill(frameCell, framebuffer.colors[1])
    textures.fill(copyCell, copy.colors[1])
    copier.framebuffer = copy
  end
  copier:getReady()
  return copy and (isAnother or drawer.view.tiled)
end

return transmission
