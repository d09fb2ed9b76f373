local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local renderer = ms.renderer

local function sun(color)
  return ms.DirectionalLight { color = color, intensity = math.pi, position = { 0, 0, 1 } }
end

--- A floor across the frame, whose left half is shaded by a caster that the camera does not see.
local function halfShaded(material, height)
  local light = sun("white")
  light.castShadow, light.shadow = true, { mapSize = 256, camera = { left = -4, right = 4, top = 4, bottom = -4 } }
  light.position = { 0, 0, 20 }
  local caster = stage.quad({ side = "double", colorWrite = false, depthWrite = false }, { castShadow = true })
  caster.position, caster.scale = { -2, 0, height }, { 4, 4, 1 }
  local floor = stage.quad(material, { scale = { 4, 1, 1 }, receiveShadow = true })
  return ms.Scene { light, caster, floor }, light, caster
end

describe("lights", function()
  before_each(stage.reset)

  it("have a power in lumens, which a copy keeps", function()
    local area = ms.RectAreaLight { power = 6 * math.pi, width = 2, height = 3 }
    local point, spot = ms.PointLight { power = 8 * math.pi }, ms.SpotLight { intensity = 3 }
    stage.near({ 1, 1, 2, 3 * math.pi }, { area.intensity, area:clone().intensity, point.intensity, spot.power }, 1e-9)
  end)

  it("reach only the materials that list them", function()
    local red, green = sun("red"), ms.AmbientLight { color = "lime", intensity = math.pi }
    local blue = ms.RectAreaLight { color = "blue", width = 100, height = 100, position = { 0, 0, 1 } }
    local sky = ms.HemisphereLight { color = "red", groundColor = "black", intensity = math.pi }
    local materials = {}
    for i, list in ipairs({ { red }, { green, sky }, { blue }, {} }) do
      materials[i] = ms.LambertMaterial { lightsNode = N.lights(list) }
    end
    local row = stage.row(materials)
    row.scene:add(red, green, blue, sky)
    for i, expected in ipairs({ { 1, 0, 0 }, { 0.5, 1, 0 }, { 0, 0, 1 }, { 0, 0, 0 } }) do
      stage.near(expected, row:color(i))
    end
    materials[4].lightsNode = nil
    stage.near({ 1, 1, 1 }, row:color(4))
    stage.raises(function()
      N.lights { red, 3 }
    end, "item 2", "a light")
  end)

  it("project a spot's map upright, and swap it without linking", function()
    local target = ms.RenderTarget { width = 16, height = 16 }
    renderer:render(N.vec4(N.step(0.5, N.uv()), 0, 1), target)
    local spot = ms.SpotLight { position = { 0.5, 0, 5 }, target = { 0.5, 0, 0 }, angle = 0.12, decay = 0 }
    spot.intensity, spot.map = math.pi, target.texture
    local row = stage.row({ ms.LambertMaterial {} })
    row.scene:add(spot)
    stage.near({ 1, 0, 0 }, row:color(1, 0.75, 0.25))
    stage.near({ 0, 1, 0 }, row:color(1, 0.25, 0.75))
    local links = stage.growth("links", function()
      spot.map = stage.solid(0, 0, 255)
      stage.near({ 0, 0, 1 }, row:color(1))
    end)
    assert.equal(0, links)
    spot.map = nil
    stage.near({ 1, 1, 1 }, row:color(1))
  end)

  it("add the diffuse light of each probe", function()
    local red = ms.LightProbe { source = stage.solid(255, 0, 0), intensity = 0.5 }
    local row = stage.row({ ms.LambertMaterial {} })
    row.scene:add(red, ms.LightProbe { source = stage.solid(0, 255, 0) }, ms.LightProbe {})
    stage.near({ 0.5, 1, 0 }, row:color(1))
    red.visible = false
    stage.near({ 0, 1, 0 }, row:color(1))
    red:dispose()
    stage.near({ 0, 1, 0 }, row:color(1))
  end)
end)

describe("shadows", function()
  before_each(stage.reset)

  it("are all that a ShadowMaterial shows, as alpha", function()
    renderer.transparent = true
    local scene = halfShaded(ms.ShadowMaterial { opacity = 0.6 }, 1)
    stage.near({ 0, 0, 0, 0.6 }, stage.colorAt(scene, -1))
    stage.near({ 0, 0, 0, 0 }, stage.colorAt(scene, 1))
  end)

  it("widen with the caster's distance when they have a softness", function()
    local scene, light, caster = halfShaded(ms.LambertMaterial {}, 4)
    local function penumbra()
      stage.colorAt(scene)
      local count = 0
      for x = 16, 47 do
        local value = stage.pixel(x, 8)[1]
        count = count + (value > 0.02 and value < 0.98 and 1 or 0)
      end
      return count / 16
    end
    assert.is_true(penumbra() <= 0.13)
    light.shadow.softness = 0.2
    stage.near({ 0.72 }, { penumbra() }, 0.13)
    caster.position.z = 2
    stage.near({ 0.36 }, { penumbra() }, 0.13)
    caster.position.z = 0.2
    assert.is_true(penumbra() <= 0.13)
  end)
end)

describe("projected normals", function()
  before_each(stage.reset)

  it("point to where a ray leaves a box", function()
    local node = N.getParallaxCorrectNormal(N.vec3(0, 0, 1), N.vec3(4, 4, 1), N.vec3(-0.25, 0, -0.25))
    stage.near({ 0.25, 0, 0.5 }, stage.colorAt(ms.Scene { stage.quad({ colorNode = node }) }), 0.04)
  end)

  it("lay a background's ground at y = 0", function()
    local scene = ms.Scene { background = N.getGroundProjectedNormal(100, 3) * 0.5 + 0.5 }
    renderer:setSize(33, 33)
    renderer:render(scene, ms.PerspectiveCamera { position = { 0, 1, 2 }, lookAt = { 4, 0, 0 } })
    stage.near({ 0.9, 0.2, 0.5 }, stage.pixel(16, 16))
  end)
end)
