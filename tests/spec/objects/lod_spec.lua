local ms = require("moonshade")
local stage = require("support.stage")

local RED, GREEN = { 1, 0, 0 }, { 0, 1, 0 }

describe("an LOD", function()
  local lod, scene
  local eye = ms.PerspectiveCamera {}

  local function level(color)
    return ms.Mesh {
      geometry = ms.PlaneGeometry { width = 99, height = 99 },
      material = ms.BasicMaterial { color = color },
    }
  end

  local function seenFrom(z, zoom)
    eye.position.z, eye.zoom = z, zoom or 1
    ms.renderer:render(scene, eye)
    return stage.pixel(1, 1)
  end

  before_each(function()
    stage.reset()
    lod = ms.LOD { levels = { { level(GREEN), 10, 0.2 }, { object = level(RED) } } }
    scene = ms.Scene { lod }
  end)

  it("shows the level for the distance and the zoom, and keeps it within its hysteresis", function()
    stage.near(RED, seenFrom(9))
    stage.near(GREEN, seenFrom(11))
    stage.near(GREEN, seenFrom(9))
    assert.equal(2, lod:getCurrentLevel())
    stage.near(RED, seenFrom(7))
    stage.near(RED, seenFrom(15, 2))
  end)

  it("shows each of a frame's cameras its own level", function()
    local camera = ms.ArrayCamera {
      cameras = {
        ms.PerspectiveCamera { position = { 0, 0, 5 }, viewport = { 0, 0, 0.5, 1 } },
        ms.PerspectiveCamera { position = { 0, 0, 20 }, viewport = { 0.5, 0, 0.5, 1 } },
      },
    }
    for _ = 1, 3 do
      ms.renderer:render(scene, camera)
      stage.near(RED, stage.pixel(0, 0))
      stage.near(GREEN, stage.pixel(ms.renderer:getSize() - 1, 0))
    end
  end)

  it("is picked at the level that the ray's origin sees", function()
    local hits = ms.raycast(scene, { 0, 0, 20 }, { 0, 0, -1 }, { all = true })
    assert.equal(1, #hits)
    assert.equal(lod.levels[2].object, hits[1].object)
    seenFrom(20)
    assert.equal(lod.levels[1].object, ms.raycast(scene, { 0, 0, 2 }, { 0, 0, -1 }).object)
  end)

  it("is copied with its levels, and passes over one that is gone", function()
    scene = ms.Scene { lod:clone() }
    assert.equal(2, #lod.children)
    stage.near(GREEN, seenFrom(20))
    scene.children[1].levels[2].object:dispose()
    stage.near(RED, seenFrom(20))
  end)

  it("waits to be updated when autoUpdate is off", function()
    lod.autoUpdate = false
    lod:update(ms.PerspectiveCamera { position = { 0, 0, 20 } })
    stage.near(GREEN, seenFrom(2))
  end)
end)
