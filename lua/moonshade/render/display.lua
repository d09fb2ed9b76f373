-- The picture that is shown: the resources that hold it, and reading it back.

local Framebuffer = require("moonshade.resources.framebuffer")
local Resource = require("moonshade.graph.resource")
local arrays = require("moonshade.resources.arrays")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local finish = require("moonshade.render.finish")
local moment = require("moonshade.base.moment")
local modes = require("moonshade.render.modes")
local native = require("moonshade.native")
local C = native.C

---@class ms.Display
---@field settings ms.Settings
---@field tile ms.Tile
---@field picture ms.Resource as it is displayed
---@field direct ms.Resource the same pixels with depth and samples, which takes linear colours and encodes them
---@field light ms.Resource a scene before tone mapping
---@field maskedLight ms.Resource the same, with a mask of the pixels that are spared it
---@field private shown table a subject and a camera for each render that the picture shows; it keeps none alive
---@field flat? { node: ms.Node, target: ms.Resource } what a window shows of a transparent picture
---@field latest { holder?: ms.Resource, isWhole?: boolean, toneMapping?: string, exposure?: number } for drawing over:
--- which of the last three has the depth of the last scene, and whether its colours are all that is shown
local Display = {}
Display.__index = Display

---@param settings ms.Settings
---@param tile ms.Tile
---@return ms.Display
function Display.new(settings, tile)
  local self = setmetatable({ settings = settings, tile = tile, latest = {} }, Display)
  self.shown = setmetatable({ count = 0 }, { __mode = "v" })
  self.picture, self.direct = Resource.new("frame", "imported"), Resource.new("frame", "imported")
  self.light, self.maskedLight = Resource.new("scene", "kept"), Resource.new("scene", "kept")
  self.picture.framebuffer, self.direct.framebuffer = Framebuffer.new("rgba8"), Framebuffer.new("rgba8")
  self.direct.framebuffer.colors[1] = self.picture.framebuffer.colors[1]
  self.direct.framebuffer:addDepth()
  return self
end

--- Gives its resources the size of the frame, or of one tile, and the settings' formats.
function Display:describe()
  local settings, held = self.settings, self.tile.isOn and self.tile or moment
  self.picture:setSize(held.width, held.height).framebuffer:setColor(1, settings.keepsLight and "rgba32f" or "rgba8")
  self.direct:setSize(held.width, held.height, settings.samples).framebuffer.encodesSRGB = settings:encodesSRGB()
  self.light:setSize(held.width, held.height, settings.samples)
  self.maskedLight:setSize(held.width, held.height, settings.samples)
end

local MOST_RENDERS = 64

--- Remembers a render into the picture, for the debugger.
---@param subject ms.Object|ms.Node
---@param camera? ms.Camera
---@param clear? ms.Clearing nil for a node
function Display:noteRender(subject, camera, clear)
  local shown = self.shown
  local covers = clear == nil or clear == true and not (camera and camera._viewport)
  shown.count = covers and 1 or math.min(shown.count + 1, MOST_RENDERS)
  shown[shown.count * 2 - 1], shown[shown.count * 2] = subject, camera
end

--- Those that the picture shows, the last first.
---@return { subject: ms.Object|ms.Node, camera?: ms.Camera }[]
function Display:renders()
  local shown, list = self.shown, {}
  for i = shown.count, 1, -1 do
    local subject, camera = shown[i * 2 - 1], shown[i * 2]
    list[#list + 1] = subject and (camera or subject.isNode) and { subject = subject, camera = camera } or nil
  end
  return list
end

--- The ms_target that holds the picture.
---@return ffi.cdata*
function Display:target()
  self:describe()
  return self.picture:ready().handle
end

function Display:clear()
  C.ms_target_clear(self:target())
  self.latest.holder = nil
end

--- The mode under which a node is drawn into the picture.
---@param rendererContext? ms.Node
---@param toneMask? ms.Node|false 1 where tone mapping is left out
---@param toneMapping? string in place of the renderer's
---@param isEncoded? boolean whether the node encodes its own colours
---@return table<string, any>
function Display:mode(rendererContext, toneMask, toneMapping, isEncoded)
  local features, settings = modes.begin(), self.settings
  features.readsToneMask, features.rendererContext = toneMask, rendererContext
  features.finish, features.toneMapping = finish, settings.keepsLight and "none" or toneMapping or settings.toneMapping
  features.encodesSRGB, features.keepsAlpha, features.tiled =
    not isEncoded and settings:encodesSRGB(), settings:keepsAlpha(), self.tile.isOn
  return modes.select()
end

local function checkIsWhole(self)
  if self.tile.isOn then
    errors.raise("the frame cannot be read or saved while it is drawn in tiles")
  end
end

local pixel = ffi.new("uint8_t[4]")

---@param x integer
---@param y integer from the top
---@return integer r, integer g, integer b, integer a
function Display:readPixel(x, y)
  checkIsWhole(self)
  native.check(C.ms_target_read(self:target(), x, moment.height - 1 - y, 1, 1, false, pixel))
  return pixel[0], pixel[1], pixel[2], self.settings:keepsAlpha() and pixel[3] or 255
end

---@param purpose string
---@return ffi.cdata* image an ms_image, from the top row
---@return ffi.cdata* pixels which it points to
local function readImage(self, purpose)
  checkIsWhole(self)
  local pixels = arrays.new("uint8_t", moment.width * moment.height * 4, purpose)
  local image = ffi.new("ms_image", moment.width, moment.height, false, pixels)
  native.check(C.ms_target_read(self:target(), 0, 0, moment.width, moment.height, false, pixels))
  C.ms_image_flip(image)
  return image, pixels
end

---@return string bytes RGBA, from the top row
function Display:read()
  local size, _, pixels = moment.width * moment.height * 4, readImage(self, "the frame")
  for alpha = 3, self.settings:keepsAlpha() and 0 or size - 1, 4 do
    pixels[alpha] = 255
  end
  return ffi.string(pixels, size)
end

---@param path string
function Display:save(path)
  local image, pixels = readImage(self, path)
  local saved = C.ms_image_save(path, image, self.settings:keepsAlpha())
  native.check(pixels and saved) -- naming `pixels` here keeps it alive while C reads it
end

return Display
