local ms = require("moonshade")
local stage = require("support.stage")

local renderer = ms.renderer

--- The linear red at the origin of a quad that faces +z, seen from this many degrees off its normal.
local function seen(material, light, degrees)
  local angle, size = math.rad(degrees), 1e-3
  local camera = ms.OrthographicCamera { left = -size, right = size, top = size, bottom = -size, far = 20 }
  camera.position = { -5 * math.sin(angle), 0, 5 * math.cos(angle) }
  camera:lookAt({ 0, 0, 0 })
  local target = stage.probe()
  renderer:render(ms.Scene { stage.quad(material), light }, camera, target)
  return target:read()[1]
end

--- Sums `brdf(l)` times the cosine over a square at `center` that faces the origin's side, -x or -z.
local function integral(center, side, isUpright, brdf)
  local sum, count = 0, 200
  for i = 0.5, count do
    for j = 0.5, count do
      local u, v = (i / count - 0.5) * side, (j / count - 0.5) * side
      local x, y, z = center[1] + (isUpright and 0 or u), center[2] + v, center[3] + (isUpright and u or 0)
      local length = math.sqrt(x * x + y * y + z * z)
      if z > 0 then
        sum = sum + brdf(x / length, y / length, z / length) * z * (isUpright and x or z) / length ^ 4
      end
    end
  end
  return sum * (side / count) ^ 2
end

local function ggx(roughness, degrees)
  local squared, vx, nv = roughness ^ 4, -math.sin(math.rad(degrees)), math.cos(math.rad(degrees))
  return function(x, y, nl)
    local nh2 = (nl + nv) ^ 2 / ((x + vx) ^ 2 + y * y + (nl + nv) ^ 2)
    local masking = nl * math.sqrt(squared + (1 - squared) * nv * nv)
      + nv * math.sqrt(squared + (1 - squared) * nl * nl)
    return squared / (math.pi * (nh2 * (squared - 1) + 1) ^ 2) * 0.5 / masking
  end
end

local function square(center, side, isUpright)
  local rotation = { 0, isUpright and math.pi / 2 or 0, 0 }
  return ms.RectAreaLight { width = side, height = side, position = center, rotation = rotation }
end

local SQUARES = {
  { { 0, 0, 1 }, 1, false },
  { { 1, 0.3, 1 }, 1.5, false },
  { { 2, 0, 0.3 }, 2, true },
  { { 3, 0.8, 1.3 }, 1.5, true },
}

describe("an area light", function()
  before_each(stage.reset)

  it("gives a matte surface the integral of what lies above its horizon", function()
    for _, each in ipairs(SQUARES) do
      local expected = integral(each[1], each[2], each[3], function()
        return 1 / math.pi
      end)
      stage.near({ expected }, { seen(ms.LambertMaterial {}, square(unpack(each)), 0) }, expected * 0.01)
    end
  end)

  it("is reflected as the integral of GGX", function()
    for _, roughness in ipairs({ 0.15, 0.4, 0.8 }) do
      local metal = ms.StandardMaterial { metalness = 1, roughness = roughness }
      for _, degrees in ipairs({ 0, 45, 75 }) do
        -- A directional light shows what further bounces add.
        local gain = seen(metal, ms.DirectionalLight { position = { 0, 0, 1 } }, degrees)
          / ggx(roughness, degrees)(0, 0, 1)
        for _, each in ipairs(SQUARES) do
          local expected = integral(each[1], each[2], each[3], ggx(roughness, degrees)) * gain
          local isCut = each[3] and each[1][3] < each[2] / 2
          stage.near({ expected }, { seen(metal, square(unpack(each)), degrees) }, expected * (isCut and 0.18 or 0.04))
        end
      end
    end
  end)

  it("shows in a clear coat, lights vertices, and is dark from behind", function()
    local coated = ms.PhysicalMaterial { color = "black", specularIntensity = 0, clearcoat = 1 }
    stage.near({ 0.04 }, { seen(coated, square({ 0, 0, 1 }, 1), 0) }, 0.002)
    stage.near({ 1 }, { seen(ms.GouraudMaterial {}, square({ 0, 0, 1 }, 100), 0) })
    assert.equal(0, seen(ms.LambertMaterial {}, square({ -2, 0, 1 }, 1, true), 0))
  end)

  it("links nothing when another is added or all are hidden", function()
    local row, first = stage.row({ ms.LambertMaterial {} }), square({ 0.5, 0, 1 }, 1)
    row.scene:add(first)
    local one = row:color(1)[1]
    local links = stage.growth("links", function()
      local second = first:clone()
      row.scene:add(second)
      stage.near({ 2 * one }, row:color(1))
      first.visible, second.visible = false, false
      stage.near({ 0 }, row:color(1))
    end)
    assert.equal(0, links)
  end)
end)
