-- --accumulate: a frame as the mean of many renders, spread over the pixel, the lens and the time that the shutter is
-- open (Haeberli and Akeley, "The Accumulation Buffer", 1990).

local N = require("moonshade.nodes.core")
local RenderTarget = require("moonshade.resources.render_target")
local errors = require("moonshade.base.errors")
local moment = require("moonshade.base.moment")
local renderer = require("moonshade.render.renderer")
local screenInputs = require("moonshade.nodes.screen_inputs")
local textures = require("moonshade.nodes.textures")
local view = require("moonshade.nodes.view_block").nodes

require("moonshade.nodes.colors")

local frame, display = renderer._frame, renderer._display
local settings, tile = frame.settings, frame.tile

---@class ms.Accumulation
---@field private app ms.App
---@field private export ms.Export
---@field private tiles ms.Tiles
---@field private strata number[][] for the pixel's two axes and the lens's, a number from 0 to 1 for each render
---@field private means ms.RenderTarget[] one for each tile
---@field private spare? ms.RenderTarget
---@field private isDisplayed? boolean it averages tone-mapped colours; nil until the first render
---@field private isFlat? boolean the picture is one node or shader, which has no camera to move within the pixel
local Accumulation = {}
Accumulation.__index = Accumulation

local function radicalInverse(index, base)
  return index == 0 and 0 or (index % base + radicalInverse(math.floor(index / base), base)) / base
end

--- The middles of `count` equal steps, in the order of Halton's sequence, so that no two axes go together.
local function stratified(count, base)
  local order, keys, places = {}, {}, {}
  for i = 1, count do
    order[i], keys[i], places[i] = i, radicalInverse(i, base), 0
  end
  table.sort(order, function(a, b)
    return keys[a] < keys[b]
  end)
  for rank, i in ipairs(order) do
    places[i] = (rank - 0.5) / count
  end
  return places
end

---@param app ms.App
---@param export ms.Export
---@param tiles ms.Tiles
---@return ms.Accumulation
function Accumulation.new(app, export, tiles)
  local self = setmetatable({ app = app, export = export, tiles = tiles, strata = {}, means = {} }, Accumulation)
  for axis, base in ipairs({ 2, 3, 5, 7 }) do
    self.strata[axis] = stratified(export.accumulate, base)
  end
  return self
end

local meanSlot, pictureSlot = textures.newSlot(), textures.newSlot()

local function texelOf(slot)
  return textures.ofSlot(slot):load(screenInputs.fragmentCoordinate.xy - view.tileOrigin)
end

local MEAN, PICTURE = texelOf(meanSlot), texelOf(pictureSlot)
local share, isEncoded = N.uniform(1), N.uniform(false)
local LIGHT = N.vec4(N.select(isEncoded, N.sRGBToLinear(PICTURE.rgb), PICTURE.rgb) * PICTURE.a, PICTURE.a)
local BLENDED = N.select(share:lessThan(1), N.mix(MEAN, LIGHT, share), LIGHT)

local function newTarget(size)
  return RenderTarget.new({ width = size.width, height = size.height, format = "rgba32f", filter = "nearest" })
end

--- Adds what the frame shows to a tile's mean.
---@private
function Accumulation:add(place)
  local picture = display.picture
  local mean, spare = self.means[place] or newTarget(picture), self.spare or newTarget(picture)
  isEncoded.value = settings:encodesSRGB()
  textures.fill(meanSlot, mean.texture)
  textures.fill(pictureSlot, picture:texture(1))
  renderer:render(BLENDED, spare)
  self.means[place], self.spare = spare, mean
end

--- One ordinary render says what kind of picture it is. Where some pixels are spared tone mapping, only displayed
--- colours can be averaged.
---@private
function Accumulation:survey()
  local app, first = self.app, self.app.definition
  app:drawPicture()
  self.isDisplayed = display.latest.holder == display.maskedLight
  if first.output then
    self.isFlat = not first.draw and #frame.records == 1
  else
    self.isFlat = first.scene and first.scene._isFlat
  end
  if self.isFlat then
    self.tiles.side = self.tiles.side or math.max(self.export.width, self.export.height)
  end
  moment.isRepeat = true
end

local CENTRE = { 0, 0 }

--- Draws one of a frame's renders. Feedback advances with the first alone, and by a whole frame's time.
---@param index integer from 1
---@param deltaTime number since the last frame
function Accumulation:take(index, deltaTime)
  local export, strata, samples, keepsLight = self.export, self.strata, settings.samples, settings.keepsLight
  moment.isRepeat, moment.deltaTime = index > 1, deltaTime
  if self.isDisplayed == nil then
    self:survey()
  end
  -- Multisampling as well would widen each pixel, so it stays only where it does better.
  local isSpread = export.accumulate >= samples or self.isFlat
  local pixel = isSpread and { strata[1][index] - 0.5, strata[2][index] - 0.5 } or CENTRE
  local radius, angle = math.sqrt(strata[4][index]), strata[3][index] * 2 * math.pi
  local lens = { radius * math.cos(angle), radius * math.sin(angle) }
  moment.sample = { index = index - 1, pixel = self.isFlat and CENTRE or pixel, lens = lens }
  tile.shift, share.value = self.isFlat and pixel or nil, 1 / index
  self.tiles:each(function(place)
    settings.samples, settings.keepsLight =
      isSpread and not export.samples and 1 or samples, keepsLight or not self.isDisplayed
    self.app:drawPicture()
    self:add(place)
    settings.samples, settings.keepsLight = samples, keepsLight
  end)
  moment.sample, moment.isRepeat, tile.shift = nil, false, nil
end

--- Draws a tile's mean into the frame, and the overlay on that.
---@param place integer
function Accumulation:show(place)
  local toneMapping, mean = settings.toneMapping, self.means[place]
  if not mean or mean.width ~= display.picture.width or mean.height ~= display.picture.height then
    errors.raise("--accumulate needs the frame's size and samples to stay as they are")
  end
  settings.toneMapping = self.isDisplayed and "none" or toneMapping
  textures.fill(meanSlot, mean.texture)
  renderer:render(MEAN)
  settings.toneMapping = toneMapping
  self.app:drawOverlay()
end

return Accumulation
