local ms = require("moonshade")
local stage = require("support.stage")

local near = stage.near

local function drawnBounds(scene, helper)
  ms.renderer:render(scene, stage.camera())
  local box = helper:getBounds()
  return { box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z }
end

describe("a helper", function()
  before_each(stage.reset)

  it("is a grid with its middle lines in the first colour, drawn again when a field changes", function()
    local grid = ms.GridHelper { size = 4, divisions = 2, color1 = "red", color2 = "blue" }
    assert.same({ -2, 0, -2, 2, 0, -2 }, { unpack(grid.geometry.position, 1, 6) })
    assert.same({ 0, 0, 1, 1, 0, 0 }, { unpack(grid.geometry.color, 10, 15) })
    local copy = grid:clone()
    grid.divisions = 4
    assert.same({ 20, 12 }, { grid.geometry.vertexCount, copy.geometry.vertexCount })
  end)

  it("follows its object's box, even as that object's child", function()
    local mesh = ms.Mesh { geometry = ms.BoxGeometry {}, scale = 4 }
    local box, scene = ms.BoxHelper { object = mesh, parent = mesh }, ms.Scene { mesh }
    near({ -2, -2, -2, 2, 2, 2 }, drawnBounds(scene, box))
    mesh.geometry, mesh.position = ms.BoxGeometry { width = 0.5 }, { 5, 0, 0 }
    near({ 4, -2, -2, 6, 2, 2 }, drawnBounds(scene, box))
    scene:add(box)
    mesh:dispose()
    drawnBounds(scene, box)
    assert.equal(0, box.geometry.vertexCount)
  end)

  it("shows what a camera sees, where lights shine, and bones", function()
    local camera = ms.PerspectiveCamera { fov = 90, aspect = 2, near = 1, far = 3, position = { 0, 0, 1 } }
    local root = ms.Bone { ms.Bone { position = { 0, 2, 0 } }, position = { 1, 0, 0 } }
    for helper, expected in pairs({
      [ms.CameraHelper { object = camera }] = { -6, -3, -2, 6, 3, 1 },
      [ms.SkeletonHelper { object = root }] = { 1, 0, 0, 1, 2, 0 },
      [ms.AxesHelper { size = 2 }] = { 0, 0, 0, 2, 2, 2 },
      [ms.PointLightHelper { object = ms.PointLight { position = { 3, 0, 0 } } }] = { 2, -1, -1, 4, 1, 1 },
      [ms.DirectionalLightHelper { object = ms.DirectionalLight { position = { 0, 0, 5 } } }] = { -1, -1, 0, 1, 1, 5 },
      [ms.SpotLightHelper { object = ms.SpotLight { distance = 2, angle = math.pi / 4 } }] = { -2, -1, -2, 2, 1, 2 },
    }) do
      near(expected, drawnBounds(ms.Scene { helper }, helper))
    end
  end)
end)
