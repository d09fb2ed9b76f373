-- ms.studioEnvironment: a photographer's studio as a panorama, for scenes that have no HDR file.

local Texture = require("moonshade.resources.texture")
local class = require("moonshade.base.class")
local ffi = require("ffi")
local perRun = require("moonshade.base.per_run")

local studio = {}

-- Nothing in it is sharp, so it can be small, which makes it quick to prefilter.
local WIDTH, HEIGHT = 256, 128

local WRAP = { "repeat", "clamp" }

local FLOOR, HORIZON, CEILING = 0.12, 0.28, 0.36

--- Soft boxes. `turn` goes from +Z towards +X and `rise` upwards, in degrees; sizes are halves, at a distance of 1.
local LAMPS = {
  { turn = -32, rise = 38, width = 0.42, height = 0.32, color = { 6.6, 6.4, 6.1 } }, -- key
  { turn = 78, rise = 14, width = 0.36, height = 0.5, color = { 0.5, 0.54, 0.62 } }, -- fill
  { turn = 140, rise = 24, width = 0.12, height = 0.6, color = { 3.6, 3.7, 3.9 } }, -- rims
  { turn = -122, rise = 18, width = 0.1, height = 0.6, color = { 4.2, 4.2, 4.2 } },
  { turn = 170, rise = 76, width = 0.5, height = 0.22, color = { 1.6, 1.6, 1.6 } }, -- overhead
}

local EDGE = 0.05

local function smoothstep(from, to, value)
  local t = math.min(math.max((value - from) / (to - from), 0), 1)
  return t * t * (3 - 2 * t)
end

local function riseOfRow(row)
  return ((row + 0.5) / HEIGHT - 0.5) * math.pi
end

local function paintRoom(pixels)
  for row = 0, HEIGHT - 1 do
    local y = math.sin(riseOfRow(row))
    local grey = FLOOR + (HORIZON - FLOOR) * smoothstep(-0.45, 0.05, y) + (CEILING - HORIZON) * smoothstep(0, 1, y)
    for at = row * WIDTH * 4, (row + 1) * WIDTH * 4 - 1, 4 do
      pixels[at], pixels[at + 1], pixels[at + 2], pixels[at + 3] = grey, grey, grey, 1
    end
  end
end

local function paintLamp(pixels, lamp)
  local sines, cosines = {}, {}
  for column = 0, WIDTH - 1 do
    -- A panorama has +Z three quarters across, and +X in the middle.
    local turn = (0.75 - (column + 0.5) / WIDTH) * 2 * math.pi - math.rad(lamp.turn)
    sines[column], cosines[column] = math.sin(turn), math.cos(turn)
  end
  local lampSine, lampCosine, color = math.sin(math.rad(lamp.rise)), math.cos(math.rad(lamp.rise)), lamp.color
  for row = 0, HEIGHT - 1 do
    local y, level = math.sin(riseOfRow(row)), math.cos(riseOfRow(row))
    for column = 0, WIDTH - 1 do
      local x, z = sines[column] * level, cosines[column] * level
      local ahead = math.max(z * lampCosine + y * lampSine, 1e-6)
      local across, up = x / ahead, (y * lampCosine - z * lampSine) / ahead
      local outside = math.max(math.abs(across) - lamp.width, math.abs(up) - lamp.height)
      local share, at = smoothstep(EDGE, -EDGE, outside), (row * WIDTH + column) * 4
      pixels[at] = pixels[at] + share * color[1]
      pixels[at + 1] = pixels[at + 1] + share * color[2]
      pixels[at + 2] = pixels[at + 2] + share * color[3]
    end
  end
end

--- It is never handed out, and keeps the prefiltered maps from one run of a script to the next.
---@type ms.Texture?
local original

local function paint()
  local pixels = ffi.new("float[?]", WIDTH * HEIGHT * 4)
  paintRoom(pixels)
  for _, lamp in ipairs(LAMPS) do
    paintLamp(pixels, lamp)
  end
  local texture = Texture.new({ width = WIDTH, height = HEIGHT, format = "rgba16f" })
  -- It is only ever magnified, and a software driver would compile a program to make its mipmaps.
  Texture.allocate(texture, WIDTH, HEIGHT, "rgba16f", 1)
  texture.data = pixels
  texture.wrap, texture._isSoft = WRAP, true
  return texture
end

--- A grey room with soft lamps, as a panorama. All calls in one run of a script give the same texture.
---@return ms.Texture
function studio.environment()
  if not perRun.studio or class.isDisposed(perRun.studio) then
    original = original or paint()
    local texture, pixels =
      Texture.borrowing(original, { name = "studio", wrap = WRAP }), ffi.new("float[?]", WIDTH * HEIGHT * 4)
    ffi.copy(pixels, original.data, WIDTH * HEIGHT * 16)
    texture._lender, texture._isBorrowed, texture._data, texture._texels = original, nil, pixels, original._texels
    perRun.studio = texture
  end
  return perRun.studio
end

return studio
