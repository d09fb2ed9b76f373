local N = require("moonshade.nodes")
local ms = require("moonshade")
local shell = require("support.shell")
local stage = require("support.stage")

local function triangle()
  return ms.Geometry { position = { 1, 0, 0, 0, 1, 0, 0, 0, 1 } }
end

describe("moving a geometry's vertices", function()
  before_each(stage.reset)

  it("turns them as an object's rotation does", function()
    for axis, method in pairs({ x = "rotateX", y = "rotateY", z = "rotateZ" }) do
      local point, geometry = ms.Group { position = { 1, 2, 3 } }, ms.Geometry { position = { 1, 2, 3 } }
      local parent = ms.Group { point }
      parent.rotation[axis] = 0.7
      stage.near({ point:getWorldPosition():unpack() }, geometry[method](geometry, 0.7).position, 1e-5)
    end
  end)

  it("keeps normals at right angles to a stretched surface", function()
    stage.near({ 1 / 3, 2 / 3, 2 / 3 }, triangle():scale(2, 1, 1).normal, 1e-5)
    stage.near({ 1 / 3, 2 / 3, 2 / 3 }, triangle():scale(2, 1, 1):computeVertexNormals().normal, 1e-5)
  end)

  it("shifts and centres them", function()
    stage.near({ 2, 2, 3 }, triangle():translate(1, 2, 3).position, 1e-6)
    stage.near({ 0.5, -0.5, -0.5 }, triangle():translate({ 1, 2, 3 }):center().position, 1e-6)
    local shift = ms.Group({ position = { 1, 2, 3 } }).matrixWorld
    stage.near({ 2, 2, 3 }, triangle():applyMatrix4(shift).position, 1e-6)
  end)

  it("leaves an equal shape alone, whether that is made before or after", function()
    local before, moved = ms.PlaneGeometry {}, ms.PlaneGeometry {}
    moved:translate(1, 0, 0)
    stage.near({ 0.5, 0.5, 0 }, moved.position, 0)
    stage.near({ -0.5, 0.5, 0 }, before.position, 0)
    before:dispose()
    stage.near({ -0.5, 0.5, 0 }, ms.PlaneGeometry({}).position, 0)
    stage.near({ -1, 0.5, 0 }, ms.PlaneGeometry({ width = 2 }).position, 0)
  end)

  it("shows in the next frame", function()
    local quad = stage.quad {}
    local scene = ms.Scene { quad }
    stage.near({ 0 }, stage.colorAt(scene, 1.5))
    quad.geometry:translate(1.5, 0, 0)
    stage.near({ 1 }, stage.colorAt(scene, 1.5))
  end)

  it("moves a morphed mesh as its own transform would, normals too", function()
    local function draw(moveGeometry)
      local geometry =
        ms.PlaneGeometry { morph = { position = { ms.PlaneGeometry({ width = 0.4 }):translate(0.2, 0, 0).position } } }
      geometry.morph = { position = geometry.morph.position, normal = { { 1, 0, 0, 1, 0, 0, 1, 1, 0, 1, 0, -0.5 } } }
      local mesh = stage.quad({ outputNode = N.vec4(N.normalWorld * 0.5 + 0.5, 1) }, { geometry = geometry })
      mesh.morphTargetInfluences = { 0.75 }
      stage.colorAt(mesh)
      if moveGeometry then
        geometry:scale(2, 0.3, 3):rotateZ(0.2):translate(0.3, 0, 0)
      else
        mesh.scale, mesh.rotation.z, mesh.position.x = { 2, 0.3, 3 }, 0.2, 0.3
      end
      local bounds = mesh:getBounds()
      return { bounds.min.x, bounds.max.x, bounds.max.y, unpack(stage.colorAt(mesh, 1.2, 0.1)) }
    end
    assert.is_true(draw(false)[4] > 0.6)
    stage.near(draw(false), draw(true), 0.02)
  end)

  it("moves the offsets of tangents, and leaves others and a clone's alone", function()
    local geometry = ms.Geometry { position = { 0, 0, 0 }, tangent = { 1, 0, 0, 1 } }
    geometry.morph = { position = { { 1, 1, 1 } }, tangent = { { 0, 1, 0 } }, uv = { { 1, 2 } }, clampColors = true }
    local copy = geometry:clone()
    geometry:scale(-2, 1, 1):translate(5, 5, 5)
    stage.near({ -1, 0, 0, -1 }, geometry.tangent, 0)
    local morph = { position = { { -2, 1, 1 } }, tangent = { { 0, 0.5, 0 } }, uv = { { 1, 2 } }, clampColors = true }
    assert.same(morph, geometry.morph)
    assert.same({ { 1, 1, 1 } }, copy.morph.position)
  end)

  it("is repeated when a shape's parameter changes, on a clone too", function()
    local function moved(fields)
      return ms.ConeGeometry(fields):rotateZ(1):center():scale(1, 2, 3):rotateX(0.5):center():translate(1, 0, 0)
    end
    local given, later = moved { height = 5, radialSegments = 7 }, moved { userData = { tag = 1 } }
    for _, geometry in ipairs({ later:clone(), later }) do
      geometry.height, geometry.radialSegments = 5, 7
      assert.same({ given.index, given.groups, { tag = 1 } }, { geometry.index, geometry.groups, geometry.userData })
      stage.near(given.position, geometry.position, 1e-5)
      stage.near(given.normal, geometry.normal, 1e-5)
    end
  end)

  it("leaves computed normals following the triangles", function()
    local geometry = triangle():rotateX(1)
    geometry.position = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }
    stage.near({ 0, 0, 1 }, geometry.normal)
  end)

  it("refuses a perspective, and a result that is not finite, and changes nothing", function()
    local plane = ms.PlaneGeometry { width = 4 }
    stage.raises(function()
      plane:applyMatrix4(ms.PerspectiveCamera({}).projectionMatrix)
    end, "last row")
    stage.raises(function()
      plane:scale(1e39)
    end, "finite")
    plane.width = 2
    stage.near({ -1, 0.5, 0 }, plane.position, 0)
  end)

  it("refuses what is no number", function()
    stage.raises(function()
      triangle():rotateX("far")
    end, "angle")
  end)
end)

describe("a texture made from others", function()
  before_each(stage.reset)

  it("is a clone with the same pixels, and settings of its own", function()
    local original = stage.solid(128, 0, 0)
    local copy = original:clone()
    stage.near({ 0.5 }, stage.evaluate(N.texture(copy)))
    copy.colorSpace = "srgb"
    stage.near({ 0.5 }, stage.evaluate(N.texture(original)))
  end)

  it("has the pixels that were assigned, whatever has been written into their list since", function()
    local data = { 128, 0, 0, 255 }
    local original = ms.Texture { width = 1, height = 1, data = data, colorSpace = "linear" }
    data[1] = 255
    stage.near({ 0.5 }, stage.evaluate(N.texture(original:clone())))
    local cube = ms.CubeTexture { original, original, original, original, original, original }
    stage.near({ 0.5 }, stage.evaluate(N.cubeTexture(cube)))
  end)

  it("is a cube in the colour space of its faces", function()
    local face = stage.solid(128, 0, 0)
    stage.near({ 0.5 }, stage.evaluate(N.cubeTexture(ms.CubeTexture { face, face, face, face, face, face })))
  end)
end)

describe("a file's texture", function()
  before_each(stage.reset)

  it("has its top row at v = 0 with flipY = false, whenever that is set", function()
    local folder = shell.folder()
    local path = folder.path .. "/ramp.png"
    ms.renderer:render(N.vec3(N.step(0.5, N.uv().y)))
    ms.renderer:save(path)
    local texture = ms.Texture { path = path, flipY = false }
    local low = N.texture(texture, N.vec2(0.1)):level(0)
    stage.near({ 1 }, stage.evaluate(low))
    texture.flipY = true
    stage.near({ 0 }, stage.evaluate(low))
    folder:remove()
  end)
end)
