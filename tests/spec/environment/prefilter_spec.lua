local N = require("moonshade.nodes")
local ms = require("moonshade")
local skies = require("support.skies")
local stage = require("support.stage")

local renderer = ms.renderer

--- Calls `visit(red, share)` for directions all around, with the share of the sphere that each stands for.
local function overSphere(sky, roughness, visit)
  local longitude, y = N.uv().x * 2 * math.pi, N.uv().y * 2 - 1
  local direction = N.vec3(N.cos(longitude), 0, N.sin(longitude)) * N.sqrt(1 - y * y) + N.vec3(0, y, 0)
  local target = ms.RenderTarget { width = 256, height = 128, format = "rgba32f" }
  renderer:render(N.pmremTexture(sky, direction, N.uniform(roughness)), target)
  local pixels = target:read()
  for i = 1, #pixels, 4 do
    visit(pixels[i], 4 / #pixels)
  end
end

local function lookUp(sky, direction, roughness)
  return stage.evaluate(N.pmremTexture(sky, N.uniform(direction), N.uniform(roughness)))
end

--- The mean cosine of a GGX lobe seen head on, by summing over rings.
local function meanCosine(roughness)
  local alphaSquared, sum, total = roughness ^ 4, 0, 0
  for i = 1, 20000 do
    local angle = (i - 0.5) / 20000 * math.pi / 2
    local weight = math.cos(angle) * math.sin(angle) / (1 + (alphaSquared - 1) * math.cos(angle / 2) ^ 2) ^ 2
    sum, total = sum + weight * math.cos(angle), total + weight
  end
  return sum / total
end

describe("pmremTexture", function()
  local compass = skies.compass()

  before_each(stage.reset)

  it("gives a uniform environment's value everywhere, at every roughness", function()
    local sky = ms.Texture { width = 1, height = 1, format = "rgba32f", data = { 3, 3, 3, 1 } }
    for _, roughness in ipairs({ 0, 0.1, 0.3, 0.6, 1 }) do
      local worst = 0
      overSphere(sky, roughness, function(value)
        worst = math.max(worst, math.abs(value - 3))
      end)
      assert.is_true(worst < 0.01, worst)
    end
  end)

  it("shows a panorama in its own direction when smooth", function()
    for _, direction in ipairs({ { 1, 0, 0 }, { 0, -0.6, 0.8 }, { -0.6, 0.8, 0 }, { 0, 0, -1 }, { 0.6, -0.8, 0 } }) do
      local x, y, z = unpack(direction)
      stage.near({ 0.5 + x / 2, 0.5 + y / 2, 0.5 + z / 2 }, lookUp(compass, direction, 0))
    end
  end)

  it("averages over the GGX lobe of its roughness", function()
    for _, roughness in ipairs({ 0.225, 0.368, 0.553, 1 }) do
      stage.near({ 0.5, 0.5, 0.5 + meanCosine(roughness) / 2 }, lookUp(compass, { 0, 0, 1 }, roughness))
    end
  end)

  it("keeps the energy of a small sun as it spreads", function()
    local sky = skies.panorama(function(x, y, z)
      return 0.6 * x + 0.48 * y + 0.64 * z > 0.99 and 200 or 0, 0, 0
    end, { width = 256 })
    for _, roughness in ipairs({ 0, 0.2, 0.5, 1 }) do
      local mean = 0
      overSphere(sky, roughness, function(value, share)
        mean = mean + value * share
      end)
      stage.near({ 1 }, { mean }, 0.06)
    end
  end)

  it("stays finite under a panorama as bright as floats go", function()
    local sky = skies.panorama(function(_, y)
      return y > 0 and 3e38 or -5, 0, 0
    end)
    for _, roughness in ipairs({ 0, 0.3, 1 }) do
      local faults, brightest = 0, 0
      overSphere(sky, roughness, function(value)
        faults, brightest = faults + ((value >= 0 and value < math.huge) and 0 or 1), math.max(brightest, value)
      end)
      assert.equal(0, faults)
      assert.is_true(brightest > 1e29)
    end
  end)

  it("reads a cube map as cubeTexture does", function()
    local cube = skies.cube()
    for _, direction in ipairs({ { 1, 0, 0 }, { -1, 0, 0 }, { 0, 1, 0 }, { 0, -1, 0 }, { 0, 0, 1 }, { 0, 0, -1 } }) do
      stage.near(stage.evaluate(N.cubeTexture(cube, N.uniform(direction))), lookUp(cube, direction, 0))
    end
  end)

  it("takes its direction and roughness from the context, unless it was given them", function()
    local values = {
      getUV = function()
        return N.vec3(0, 1, 0)
      end,
      getTextureLevel = function()
        return 1
      end,
    }
    stage.near({ 0.5, 5 / 6, 0.5 }, stage.evaluate(N.pmremTexture(compass):context(values)))
    stage.near(
      { 1, 0.5, 0.5 },
      stage.evaluate(N.pmremTexture(compass):sample(N.vec3(1, 0, 0)):level(0):context(values))
    )
  end)

  it("follows new pixels, a new colour space and a new value, with no new program", function()
    local sky, target = stage.solid(128, 0, 0), ms.RenderTarget {}
    local lookup = N.pmremTexture(sky, N.vec3(0, 0, 1), 0.5)
    stage.near({ 0.5, 0, 0 }, stage.evaluate(lookup))
    renderer:render(N.uniform({ 0, 0, 2, 1 }), target)
    local links = stage.growth("links", function()
      sky.data = { 0, 128, 0, 255 }
      stage.near({ 0, 0.5, 0 }, stage.evaluate(lookup))
      sky.colorSpace = "srgb"
      stage.near({ 0, 0.216, 0 }, stage.evaluate(lookup))
      lookup.value = target.texture
      stage.near({ 0, 0, 2 }, stage.evaluate(lookup))
      renderer:render(N.uniform({ 4, 0, 0, 1 }), target)
      stage.near({ 4, 0, 0 }, stage.evaluate(lookup), 0.02)
    end)
    assert.equal(0, links)
  end)

  it("is still prefiltered after a compile, which draws nothing", function()
    local lookup = N.pmremTexture(stage.solid(0, 255, 0), N.vec3(1), 1)
    renderer:compile(lookup)
    stage.near({ 0, 1, 0 }, stage.evaluate(lookup))
  end)

  it("frees its maps with the texture, and then says what is missing", function()
    local sky = stage.solid(9, 9, 9)
    local lookup = N.pmremTexture(sky, N.vec3(1), 1)
    stage.evaluate(lookup)
    stage.collect()
    assert.equal(
      -3,
      stage.growth("textures", function()
        sky:dispose()
      end)
    )
    stage.raises(function()
      renderer:render(lookup)
    end, "disposed")
  end)

  it("refuses what is no texture, and a direction that is no vec3", function()
    stage.raises(function()
      N.pmremTexture("sky.hdr")
    end, "pmremTexture", "Texture")
    stage.raises(function()
      N.pmremTexture(compass, N.uv())
    end, "direction", "vec2")
  end)
end)
