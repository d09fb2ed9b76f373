local N = require("moonshade.nodes")
local cells = require("support.cells")
local ms = require("moonshade")
local stage = require("support.stage")

local BLACK, WHITE = { 0, 0, 0 }, { 1, 1, 1 }
local renderer = ms.renderer

local function reset()
  stage.reset()
  renderer.clippingPlanes, renderer.logarithmicDepthBuffer = nil, false
end

describe("fog", function()
  before_each(reset)

  it("fades by depth in both ways, with one program, and spares who asks", function()
    local row = stage.row({ ms.BasicMaterial { color = { 1, 0, 0 } }, ms.BasicMaterial { fog = false } })
    row.scene.fog = ms.Fog { color = { 0, 0, 1 }, near = 4, far = 8 }
    stage.near({ 1 - 0.15625, 0, 0.15625 }, row:color(1))
    stage.near(WHITE, row:color(2))
    assert.equal(
      0,
      stage.growth("builds", function()
        row.scene.fog = ms.FogExp2 { color = { 0, 1, 0 }, density = 0.1 }
        row.scene.fog.density = 0.2
        stage.near({ math.exp(-1), 1 - math.exp(-1), 0 }, row:color(1))
      end)
    )
    row.scene.fog = nil
    stage.near({ 1, 0, 0 }, row:color(1))
  end)

  it("is a wall where near and far are equal", function()
    local row = stage.row({ ms.BasicMaterial {} })
    row.scene.fog = ms.Fog { color = { 0, 1, 0 }, near = 2, far = 2 }
    stage.near({ 0, 1, 0 }, row:color(1))
  end)
end)

describe("clipping", function()
  before_each(reset)
  after_each(reset)

  local function right(of)
    return { normal = { 1, 0, 0 }, constant = -of }
  end
  local UPPER = { normal = { 0, 2, 0 }, constant = 0 }

  --- Which of a quad's corners are left: bottom-left, bottom-right, top-left and top-right.
  local function corners(row)
    local kept = ""
    for _, at in ipairs({ { 0.25, 0.25 }, { 0.75, 0.25 }, { 0.25, 0.75 }, { 0.75, 0.75 } }) do
      kept = kept .. (row:color(1, at[1], at[2])[1] > 0.5 and "#" or ".")
    end
    return kept
  end

  it("cuts by any of a material's planes, or by all of them", function()
    local material = ms.BasicMaterial { clippingPlanes = { right(0.5), UPPER } }
    local row = stage.row({ material })
    assert.equal("...#", corners(row))
    material.clipIntersection = true
    assert.equal(".###", corners(row))
  end)

  it("gives each material and instance its own planes, in one draw call and with little memory", function()
    local row = stage.row({ ms.BasicMaterial { clippingPlanes = { right(0.5) } } })
    local mesh, kept = row.meshes[1], {}
    assert.equal(".#.#", corners(row))
    mesh:getMaterialInstance().clippingPlanes = { UPPER }
    mesh:getMaterialInstance():resetUniforms()
    assert.equal("..##", corners(row))
    mesh:getMaterialInstance().clippingPlanes = nil
    assert.equal(".#.#", corners(row))
    stage.collect()
    local before = collectgarbage("count")
    for i = 1, 200 do
      kept[i] = ms.BasicMaterial { clippingPlanes = { right(i == 100 and 0 or 2) } }
      row.scene:add(ms.Mesh { geometry = row.quad, material = kept[i], position = mesh.position })
    end
    assert.equal("####", corners(row))
    assert.equal(1, renderer.info.drawCalls)
    stage.collect()
    assert.is_true((collectgarbage("count") - before) / #kept < 6)
  end)

  it("follows writes into the planes, and their number, with no new program", function()
    local planes = { right(0.5) }
    local row = stage.row({ ms.BasicMaterial { clippingPlanes = planes } })
    assert.equal(".#.#", corners(row))
    assert.equal(
      0,
      stage.growth("builds", function()
        planes[1].constant, planes[2] = 0, UPPER
        assert.equal("..##", corners(row))
      end)
    )
  end)

  it("adds up the renderer's and those of the groups above, and leaves the background whole", function()
    local row = stage.row({ ms.BasicMaterial {} })
    local inner = ms.ClippingGroup { row.meshes[1] }
    local outer = ms.ClippingGroup { ms.Group { inner }, clippingPlanes = { UPPER }, parent = row.scene }
    assert.equal("..##", corners(row))
    table.insert(inner.clippingPlanes, right(0.5))
    assert.equal("...#", corners(row))
    outer.enabled = false
    assert.equal(".#.#", corners(row))
    renderer.clippingPlanes = { { normal = { 0, -1, 0 } } }
    assert.equal(".#..", corners(row))
    row.scene.background = N.vec3(1)
    assert.equal("####", corners(row))
  end)

  it("keeps meshes of different groups in one call", function()
    local material = ms.BasicMaterial {}
    local row = stage.row({ material, material })
    for i, mesh in ipairs(row.meshes) do
      row.scene:add(ms.ClippingGroup { mesh, clippingPlanes = { right(i - 0.5) } })
    end
    stage.near(BLACK, row:color(2, 0.25))
    stage.near(WHITE, row:color(1, 0.75))
    assert.equal(1, renderer.info.drawCalls)
  end)

  it("cuts a sprite where it is seen", function()
    renderer.clippingPlanes = { right(0.5) }
    assert.equal(".#.#", corners(cells(1, ms.Sprite { position = { 0.5, 0, 0 }, rotation = { 0, 0, 2 } })))
  end)

  it("names the limit and a plane with no direction", function()
    local planes = {}
    for i = 1, 33 do
      planes[i] = UPPER
    end
    stage.raises(function()
      ms.ClippingGroup { clippingPlanes = planes }
    end, "ClippingGroup", "32 planes")
    stage.raises(function()
      renderer.clippingPlanes = { { normal = { 0, 0, 0 } } }
    end, "clippingPlanes[1].normal")
  end)
end)

describe("toneMapped = false", function()
  before_each(reset)

  it("spares a material's own pixels, and not what covers them", function()
    local row = stage.row({ ms.BasicMaterial {}, ms.BasicMaterial { toneMapped = false } })
    renderer.toneMapping = "reinhard"
    row.scene:add(ms.Mesh { geometry = row.quad, position = { 2, 0, 1 }, renderOrder = 1 })
    stage.near({ 0.5 }, row:color(1))
    stage.near({ 1 }, row:color(2, 0.25))
    stage.near({ 0.5 }, row:color(2, 0.75))
  end)

  it("has no effect through a pass", function()
    local row = stage.row({ ms.BasicMaterial { toneMapped = false } })
    renderer.toneMapping = "reinhard"
    row:draw()
    renderer:render(N.pass(row.scene, row.camera))
    stage.near({ 0.5 }, stage.pixel(5, 5))
  end)
end)

describe("far from the origin", function()
  before_each(reset)
  after_each(reset)

  it("highPrecision keeps shapes, world positions and instances right, under a new context too", function()
    local far = 2 ^ 28
    local row = stage.row({ ms.BasicMaterial { colorNode = N.vec3(N.uv().x, N.positionWorld.x / far, 0) } })
    row.meshes[1].position.x, row.camera.position.x = far + 0.25, far
    renderer.highPrecision, renderer.contextNode = true, N.context({ other = 1 })
    renderer.contextNode = N.context()
    stage.near({ 0.75, 1, 0 }, row:color(1, 0.5), 0.02)
    stage.near(BLACK, row:color(1, 0.8))
    assert.is_truthy(renderer.contextNode.value.modelViewMatrix)
    renderer.highPrecision = false
    assert.is_nil(renderer.contextNode.value.modelViewMatrix)
  end)

  it("a context's modelViewMatrix places the object", function()
    local shifted = N.context({ modelViewMatrix = ms.mat4.translation(1.5, 0, -1) })
    local row = stage.row({
      ms.BasicMaterial { contextNode = shifted },
      ms.BasicMaterial { colorWrite = false, depthWrite = false },
    })
    stage.near(BLACK, row:color(1))
    stage.near(WHITE, row:color(2))
  end)

  it("logarithmic depth tells apart surfaces that plain depth cannot", function()
    local row = stage.row({ ms.BasicMaterial { color = { 0, 1, 0 } }, ms.BasicMaterial { color = { 1, 0, 0 } } })
    row.camera = ms.PerspectiveCamera { near = 1e-4, far = 1e9 }
    for i, mesh in ipairs(row.meshes) do
      mesh.position, mesh.scale, mesh.renderOrder = { 0, 0, -1e5 - i * 100 }, 1e7, i
    end
    stage.near({ 1, 0, 0 }, row:color(1))
    renderer.logarithmicDepthBuffer = true
    stage.near({ 0, 1, 0 }, row:color(1))
  end)
end)
