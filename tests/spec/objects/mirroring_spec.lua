local N = require("moonshade.nodes")
local cells = require("support.cells")
local ms = require("moonshade")
local shading = require("support.shading")
local stage = require("support.stage")

local BLACK, WHITE, RED, GREEN = { 0, 0, 0 }, { 1, 1, 1 }, { 1, 0, 0 }, { 0, 1, 0 }
local MIRROR = { -1, 1, 1 }

local function bySide(side)
  return ms.BasicMaterial { side = side, colorNode = N.select(N.frontFacing, N.vec3(0, 1, 0), N.vec3(1, 0, 0)) }
end

--- A square in each of four cells; those with a `true` are mirrored.
local function instances(material, mirrors)
  local mesh = ms.InstancedMesh { geometry = ms.PlaneGeometry {}, material = material, count = #mirrors }
  for i, isMirrored in ipairs(mirrors) do
    mesh:setTransformAt(i, { position = { i - 0.5, 0, 0 }, scale = isMirrored and MIRROR or 1 })
  end
  return mesh, cells(4, mesh)
end

local function allShow(color, row, count)
  for i = 1, count or 4 do
    stage.near(color, row:color(i))
  end
end

describe("mirrored instances", function()
  before_each(stage.reset)

  it("show their fronts, among others or alone", function()
    for _, mirrors in ipairs({ { true, true, true, true }, { true, false, true, false } }) do
      for side, color in pairs({ front = GREEN, double = GREEN, back = BLACK }) do
        local mesh, row = instances(bySide(side), mirrors)
        allShow(color, row)
        mesh.scale, mesh.position = MIRROR, { 4, 0, 0 }
        allShow(color, row)
      end
    end
  end)

  it("take one draw for each hand, and keep their own data", function()
    local color = N.vec3(N.float(N.instanceIndex) / 4, N.attribute("share", "float"), 1)
    local mesh, row = instances(ms.BasicMaterial { colorNode = color }, { true, false, true, false })
    mesh:setAttribute("share", { 0.8, 0.6, 0.4, 0.2 })
    mesh:setColorAt(3, { 1, 1, 0 })
    for i = 1, 4 do
      stage.near({ (i - 1) / 4, 1 - i / 5, i == 3 and 0 or 1 }, row:color(i))
    end
    assert.same({ 2, 8 }, { ms.renderer.info.drawCalls, ms.renderer.info.triangles })
  end)

  it("are the same to GLSL", function()
    local material = ms.ShaderMaterial {
      vertexShader = [[
        attribute float share;
        varying vec3 own;
        void main() {
          own = vec3(float(gl_InstanceID) / 4.0, share, 1.0) * instanceColor;
          gl_Position = projectionMatrix * modelViewMatrix * instanceMatrix * vec4(position, 1.0);
        }]],
      fragmentShader = "varying vec3 own; void main() { gl_FragColor = vec4(own * float(gl_FrontFacing), 1.0); }",
    }
    local mesh, row = instances(material, { true, false, true, false })
    mesh:setAttribute("share", { 0.8, 0.6, 0.4, 0.2 })
    mesh:setColorAt(3, { 1, 1, 0 })
    for i = 1, 4 do
      stage.near({ (i - 1) / 4, 1 - i / 5, i == 3 and 0 or 1 }, row:color(i))
    end
  end)

  it("follow later changes, in a clone and in a scene whose list is kept", function()
    local mesh, row = instances(bySide("front"), { false, false, false })
    for _ = 1, 100 do
      row.scene:add(ms.Group {})
    end
    allShow(GREEN, row, 3)
    for i = 1, 3 do
      mesh:setMatrixAt(i, { -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, i - 0.5, 0, 0, 1 })
      allShow(GREEN, row, 3)
    end
    mesh.count = 300
    mesh:setTransformAt(300, { position = { 3.5, 0, 0 } })
    allShow(GREEN, row)
    allShow(GREEN, cells(4, mesh:clone()))
    mesh.count = 299
    stage.near(BLACK, row:color(4))
  end)

  it("blend in the order of their indices", function()
    local material = ms.BasicMaterial { transparent = true, opacity = 0.5, depthWrite = false }
    local mesh, row = instances(material, { false, false, false })
    for i, color in ipairs({ RED, GREEN, { 0, 0, 1 } }) do
      mesh:setTransformAt(i, { position = { 0.5, 0, 0 }, scale = i == 2 and MIRROR or 1 })
      mesh:setColorAt(i, color)
    end
    stage.near({ 0.125, 0.25, 0.5 }, row:color(1))
  end)

  it("cast the shadows that plain meshes do", function()
    local function picture(caster)
      caster.castShadow = true
      local sun = shading.sun({ 0, 0, 20 })
      sun.castShadow = true
      return shading.pixel(
        shading.draw(shading.scene(ms.LambertMaterial {}, { caster, sun }, { receiveShadow = true }), 9),
        4,
        4
      )
    end
    for side, light in pairs({ front = 0, back = 1 }) do
      local mesh = instances(ms.BasicMaterial { shadowSide = side }, { false, false })
      mesh:setTransformAt(2, { position = { 0, 0, 8 }, scale = MIRROR })
      mesh:setTransformAt(1, { position = { 3, 0, 8 } })
      stage.near({ light }, picture(mesh))
    end
  end)
end)

describe("a skinned mesh", function()
  before_each(stage.reset)

  --- A triangle about the origin for each of two bones, which take them to the first two cells.
  local function pair(material)
    local bones, position, skinIndex, skinWeight = { ms.Bone {}, ms.Bone {} }, {}, {}, {}
    for vertex = 0, 5 do
      for axis, value in ipairs(({ { -0.5, -0.5, 0 }, { 0.5, -0.5, 0 }, { 0, 0.5, 0 } })[vertex % 3 + 1]) do
        position[vertex * 3 + axis] = value
      end
      for i = 1, 4 do
        skinIndex[vertex * 4 + i], skinWeight[vertex * 4 + i] = math.floor(vertex / 3), 0.25
      end
    end
    local geometry = ms.Geometry { position = position, skinIndex = skinIndex, skinWeight = skinWeight }
    local mesh = ms.SkinnedMesh { geometry = geometry, material = material, skeleton = ms.Skeleton { bones = bones } }
    bones[1].position.x, bones[2].position.x = 0.5, 1.5
    return mesh, bones, cells(4, mesh)
  end

  it("shows its front whichever bones mirror it", function()
    for side, color in pairs({ front = GREEN, double = GREEN, back = BLACK }) do
      local mesh, bones, row = pair(bySide(side))
      for _, mirrored in ipairs({ bones[2], mesh, bones[1] }) do
        mirrored.scale = MIRROR
        allShow(color, row, 2)
      end
    end
  end)

  it("blends each triangle once when only some bones mirror", function()
    local _, bones, row = pair(ms.BasicMaterial { side = "double", transparent = true, opacity = 0.5 })
    bones[1].scale = MIRROR
    allShow({ 0.5 }, row, 2)
  end)

  it("stays where its bones are, whatever its own scale", function()
    local mesh, _, row = pair(ms.LambertMaterial {})
    row.scene:add(shading.sun())
    mesh.position = { 0, 30, 0 }
    for _, scale in ipairs({ 0, { -1, 0, 1 }, 1e-20, 1 }) do
      mesh.scale = scale
      allShow(WHITE, row, 2)
      stage.near({ 1, 0, 0 }, mesh:getBounds().center)
      assert.equal(mesh, ms.renderer:raycast(row.scene, row.camera, 8, 8).object)
    end
  end)
end)
