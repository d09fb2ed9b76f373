-- The frame that is shown: tone mapping and encoding on the way in, and reading it back.

local Framebuffer = require("moonshade.resources.framebuffer")
local N = require("moonshade.nodes.core")
local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local finish = require("moonshade.render.finish")
local frame = require("moonshade.base.frame")
local native = require("moonshade.native")
local screen = require("moonshade.render.screen")
local settings = require("moonshade.render.settings")
local tile = require("moonshade.render.tile")
local views = require("moonshade.render.views")
local C = native.C

local display = {}

local framebuffer = Framebuffer.new("rgba8")

-- The same pixels, with a depth buffer and any samples, for a scene to be drawn straight into.
local withDepth = Framebuffer.new("rgba8")
withDepth.colors[1] = framebuffer.colors[1]
withDepth:addDepth()

--- Of what holds the frame: all of it, or one tile.
---@return integer width, integer height
function display.size()
  local held = tile.isOn and tile or frame
  return held.width, held.height
end

---@return ms.Framebuffer
function display.ready()
  local width, height = display.size()
  if framebuffer.width ~= width or framebuffer.height ~= height then
    withDepth:outdate()
  end
  framebuffer:setColor(1, settings.keepsLight and "rgba32f" or "rgba8")
  return framebuffer:fit(width, height, 1)
end

--- The frame as a framebuffer that takes linear colours, and encodes them as it stores them.
---@return ms.Framebuffer
function display.readyForScene()
  display.ready()
  withDepth.encodesSRGB = settings.outputColorSpace == "srgb"
  return withDepth:fit(framebuffer.width, framebuffer.height, settings.samples)
end

--- The view under which a node is drawn into the frame.
---@param rendererContext? ms.Node
---@param toneMask? ms.Node|false 1 where tone mapping is left out
---@return table<string, any>
function display.view(rendererContext, toneMask)
  local features = views.begin()
  features.readsToneMask = toneMask
  features.finish, features.toneMapping = finish, settings.keepsLight and "none" or settings.toneMapping
  features.encodesSRGB = settings.outputColorSpace == "srgb" and not settings.keepsLight
  features.keepsAlpha, features.tiled = settings.keepsAlpha(), tile.isOn
  return views.select(rendererContext)
end

local function checkIsWhole()
  if tile.isOn then
    errors.raise("the frame cannot be read or saved while it is drawn in tiles")
  end
end

local pixel = ffi.new("uint8_t[4]")

---@param x integer
---@param y integer from the top
---@return integer r, integer g, integer b, integer a
function display.readPixel(x, y)
  checkIsWhole()
  native.check(C.ms_target_read(display.ready().handle, x, frame.height - 1 - y, 1, 1, false, pixel))
  return pixel[0], pixel[1], pixel[2], settings.keepsAlpha() and pixel[3] or 255
end

---@param path string
function display.save(path)
  checkIsWhole()
  local pixels = arrays.new("uint8_t", frame.width * frame.height * 4, path)
  local image = ffi.new("ms_image", frame.width, frame.height, false, pixels)
  native.check(C.ms_target_read(display.ready().handle, 0, 0, frame.width, frame.height, false, pixels))
  C.ms_image_flip(image)
  local saved = C.ms_image_save(path, image, settings.keepsAlpha())
  native.check(pixels and saved) -- naming `pixels` here keeps it alive while C reads it
end

local flattener

--- The frame as a window shows it. That has no alpha, so a transparent frame is laid over black.
---@return ms.Framebuffer
function display.flattened()
  display.ready()
  if not settings.keepsAlpha() then
    return framebuffer
  elseif not flattener then
    local color = N.texture(framebuffer.colors[1])
    flattener = screen.drawer(N.vec4(color.rgb * color.a, 1), "the window's picture")
    flattener.root.material._isInternal, flattener.drawsOnce = true, true
    flattener.framebuffer = Framebuffer.new("rgba8")
  end
  views.begin()
  flattener.view = views.select()
  flattener.framebuffer:fit(framebuffer.width, framebuffer.height, 1)
  flattener:draw()
  return flattener.framebuffer
end

function display.present()
  if C.ms_window_width() > 0 then
    C.ms_target_present(display.flattened().handle, C.ms_window_width(), C.ms_window_height())
  end
end

return display
