local N = require("moonshade.nodes")
local jobs = require("support.jobs")
local ms = require("moonshade")
local stage = require("support.stage")

local near, pixel, quad, renderer = stage.near, stage.pixel, stage.quad, ms.renderer

local SIDES = {
  { { 1, 0, 0 }, { 1, 0, 0 } },
  { { -1, 0, 0 }, { 0, 1, 1 } },
  { { 0, 1, 0 }, { 0, 1, 0 } },
  { { 0, -1, 0 }, { 1, 0, 1 } },
  { { 0, 0, 1 }, { 0, 0, 1 } },
  { { 0, 0, -1 }, { 1, 1, 0 } },
}

local function ball(color, position, radius)
  local geometry = ms.SphereGeometry { radius = radius }
  return ms.Mesh { geometry = geometry, material = ms.BasicMaterial { color = color }, position = position }
end

local function surroundings()
  local scene = ms.Scene {}
  for _, side in ipairs(SIDES) do
    scene:add(ball(side[2], ms.vec3(unpack(side[1])) * 30, 12))
  end
  return scene
end

local function towards(probe, x, y, z)
  return stage.evaluate(N.cubeTexture(probe.texture, N.vec3(x, y, z)))
end

describe("a cube camera", function()
  before_each(stage.reset)

  it("captures each side the right way round, however it is turned", function()
    local scene, probe = surroundings(), ms.CubeCamera { size = 32, rotation = { 1, 2, 3 } }
    local corners = { { 10, 8, 6 }, { -10, 8, 6 }, { 6, 10, 8 }, { 6, -10, 8 }, { 8, 6, 10 }, { 8, 6, -10 } }
    near({ 0, 0, 0, 0 }, towards(probe, 1, 0, 0))
    for i, corner in ipairs(corners) do
      scene:add(ball({ i, i, i }, corner, 1.2))
    end
    probe:capture(scene)
    for i, side in ipairs(SIDES) do
      near(side[2], towards(probe, unpack(side[1])))
      near({ i, i, i }, towards(probe, unpack(corners[i])))
    end
  end)

  it("keeps its picture until it captures again, or always follows with autoUpdate", function()
    local scene, probe = surroundings(), ms.CubeCamera { size = 8 }
    local chrome = quad({ colorNode = N.cubeTexture(probe.texture, N.reflectVector) }, { position = { 0, 0, 1 } })
    scene:add(probe, chrome)
    probe:capture(scene)
    scene.children[5].material.color = { 0.5, 0, 0 }
    near({ 0, 0, 1 }, stage.colorAt(scene))
    probe.autoUpdate = true
    near({ 0.5, 0, 0 }, stage.colorAt(scene))
    chrome.visible = false
    stage.colorAt(scene)
    assert.equal("scene", jobs.names())
  end)

  local USES = {
    ["a basic material's envMap"] = function(_, texture)
      return ms.BasicMaterial { envMap = texture }
    end,
    ["a metal's envMap"] = function(_, texture)
      return ms.StandardMaterial { envMap = texture, metalness = 1, roughness = 0 }
    end,
    ["the scene's environment"] = function(scene, texture)
      scene.environment = texture
      return ms.StandardMaterial { metalness = 1, roughness = 0 }
    end,
    pmremTexture = function(_, texture)
      return ms.BasicMaterial { colorNode = N.pmremTexture(texture) }
    end,
  }
  for name, use in pairs(USES) do
    for _, isAutomatic in ipairs({ false, true }) do
      it(("serves as %s, whose object it leaves out%s"):format(name, isAutomatic and ", by itself" or ""), function()
        local scene, probe = surroundings(), ms.CubeCamera { size = 32, autoUpdate = isAutomatic }
        local material = use(scene, probe.texture)
        material.side = "double"
        scene:add(probe, quad(material, { position = { 0, 0, 1 } }))
        for i, color in ipairs({ { 0, 0, 1 }, { 0.5, 0.5, 0 }, { 0, 1, 0 } }) do
          scene.children[5].material.color, probe.size = color, i == 3 and 64 or 32
          if not isAutomatic then
            probe:capture(scene)
          end
          near(color, stage.colorAt(scene), 0.06)
        end
      end)
    end
  end

  it("serves as another scene's background, sharp or blurred", function()
    local scene, probe = surroundings(), ms.CubeCamera { size = 32, autoUpdate = true }
    scene:add(probe)
    for _, blurriness in ipairs({ 0, 0.01 }) do
      scene.children[6].material.color = { 1, 0.5, blurriness * 50 }
      local sky = ms.Scene { background = probe.texture, backgroundBlurriness = blurriness }
      renderer:render(sky, ms.PerspectiveCamera {})
      near({ 1, 0.5, blurriness * 50 }, pixel(32, 8), 0.06)
    end
  end)

  it("sees mirrors, and is seen in them", function()
    local scene, probe, reflection = surroundings(), ms.CubeCamera { size = 8, autoUpdate = true }, N.reflector()
    scene:add(probe, quad({ colorNode = reflection.rgb }, { reflection.target, position = { 0, 0, -2 }, scale = 9 }))
    local chrome = { colorNode = N.cubeTexture(probe.texture, N.vec3(0, 0, -1)), side = "double" }
    scene:add(quad(chrome, { position = { 1, 0, 12 }, scale = 0.5 }))
    scene.children[5].material.color = { 0, 0, 0.5 }
    near({ 0, 0, 0.5 }, stage.colorAt(scene, 1))
    assert.equal(1, #jobs.named("cube camera"))
  end)

  it("shows another's object with what that one last captured", function()
    local scene = surroundings()
    for _, x in ipairs({ -1, 1 }) do
      local probe = ms.CubeCamera { size = 8, autoUpdate = true }
      local look = { colorNode = N.cubeTexture(probe.texture, N.vec3(-x, 0, 0)).rgb * 0.5 + 0.25 }
      scene:add(
        ms.Mesh { geometry = ms.BoxGeometry {}, material = ms.BasicMaterial(look), position = { x, 0, 0 }, probe }
      )
    end
    for _ = 1, 8 do
      stage.colorAt(scene)
    end
    near({ 0.5, 0.5 }, { stage.colorAt(scene, -1)[1], stage.colorAt(scene, 1)[1] })
  end)

  it("gives a clone a texture of its own", function()
    local probe = ms.CubeCamera { size = 8, autoUpdate = true }
    local scene, copy = surroundings(), probe:clone()
    scene:add(copy)
    assert.same({ 8, true }, { copy.size, copy.autoUpdate })
    near({ 1, 0, 0 }, towards(copy, 1, 0, 0))
    near({ 0, 0, 0 }, towards(probe, 1, 0, 0))
  end)

  it("refuses bad input, and use after dispose", function()
    stage.raises(function()
      ms.CubeCamera { size = 0 }
    end, "size")
    stage.raises(function()
      ms.CubeCamera { near = 5, far = 1 }:capture(ms.Scene {})
    end, "near")
    stage.raises(function()
      ms.CubeCamera { size = 1 }:capture()
    end, "scene")
    local probe = ms.CubeCamera { size = 1 }
    local lookup = N.cubeTexture(probe.texture, N.vec3(1))
    probe:dispose()
    stage.raises(function()
      probe:capture(ms.Scene {})
    end, "disposed")
    stage.raises(function()
      renderer:render(lookup)
    end, "disposed")
  end)
end)
