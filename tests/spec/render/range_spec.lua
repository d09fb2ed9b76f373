local N = require("moonshade.nodes")
local ms = require("moonshade")
local pictures = require("support.pictures")
local shell = require("support.shell")
local stage = require("support.stage")

local renderer = ms.renderer

local function reset()
  stage.reset()
  renderer.logarithmicDepthBuffer = false
end

describe("light beyond half floats", function()
  before_each(reset)
  teardown(reset)

  local function sky(sun)
    local data = {}
    for i = 0, 128 * 64 * 4 - 1 do
      data[i + 1] = math.floor(i / 4) == 32 * 128 + 64 and sun or 0
    end
    return ms.Texture { width = 128, height = 64, format = "rgba32f", data = data }
  end

  it("counts in full in reflections of every roughness, and in backgrounds", function()
    local target = ms.RenderTarget { width = 1, height = 1, format = "rgba32f" }
    local camera = ms.PerspectiveCamera { fov = 0.1, lookAt = { 1, 0.02, 0.02 } }
    local function measure(texture)
      local found = {}
      for i, roughness in ipairs({ 0, 0.4, 1 }) do
        found[i] = stage.evaluate(N.vec4(N.pmremTexture(texture, N.vec3(1, 0.02, 0.02), roughness), 1))[1]
      end
      for _, blurriness in ipairs({ 0, 0.1 }) do
        renderer:render(ms.Scene { background = texture, backgroundBlurriness = blurriness }, camera, target)
        found[#found + 1] = target:read()[1]
      end
      return found
    end
    local dim, bright = measure(sky(1000)), measure(sky(1e7))
    for i = 1, #dim do
      stage.near({ 1e4 }, { bright[i] / dim[i] }, 10)
    end
  end)

  it("shows under a low exposure, directly and through a pass", function()
    renderer.toneMapping, renderer.toneMappingExposure = "linear", 1e-6
    local scene = ms.Scene { stage.quad({ color = { 8e5, 4e5, 1e4 } }) }
    stage.near({ 0.8, 0.4, 0.01 }, stage.colorAt(scene))
    renderer:render(N.pass(scene, stage.camera()))
    stage.near({ 0.8, 0.4, 0.01 }, stage.pixel(32, 8))
  end)

  it("reaches an HDR file", function()
    local folder = shell.folder()
    finally(function()
      folder:remove()
    end)
    folder:write("sun.lua", 'return { scene = require("moonshade").Scene { background = { 2 ^ 20, 0, 0 } } }')
    folder:moonshade("render", "sun.lua", "-o", "sun.hdr", "--size", "8x8")
    assert.equal(2 ^ 20, pictures.read(folder.path .. "/sun.hdr").at(4, 4)[1])
  end)

  it("is cut off before it is blended into half floats", function()
    local target = ms.RenderTarget { width = 1, height = 1 }
    renderer:render(ms.Scene { stage.quad({ color = { 1e9, 1, 1 }, transparent = true }) }, stage.camera(), target)
    assert.same({ 65504, 1, 1, 1 }, target:read())
  end)

  it("is white under every curve, even if it is infinite", function()
    for curve in ("linear reinhard cineon aces agx neutral"):gmatch("%S+") do
      renderer.toneMapping = curve
      renderer:render(N.vec3(N.uniform(1e30) * N.uniform(1e30)))
      stage.near({ 1, 1, 1 }, stage.pixel(0, 0))
    end
  end)
end)

for _, isLogarithmic in ipairs({ false, true }) do
  describe("an infinite far plane" .. (isLogarithmic and ", under logarithmic depth," or ""), function()
    before_each(function()
      stage.reset()
      renderer.logarithmicDepthBuffer = isLogarithmic
    end)
    teardown(reset)

    local function camera(far)
      return ms.PerspectiveCamera { position = { 0, 0, 3 }, far = far }
    end

    it("keeps the nearer surface in front, in graphs and in GLSL", function()
      local green = ms.ShaderMaterial { fragmentShader = "void main() { gl_FragColor = vec4(0, 1, 0, 1); }" }
      local near, far = stage.quad({ color = "red" }), stage.quad(green, { position = { 0, 0, -1e5 }, scale = 1e6 })
      for _, distance in ipairs({ math.huge, 1e300 }) do
        renderer:render(ms.Scene { near, far }, camera(distance))
        stage.near({ 1, 0, 0 }, stage.pixel(32, 8))
        stage.near({ 0, 1, 0 }, stage.pixel(2, 8))
      end
    end)

    it("gives a pass's depths as numbers, for the background too", function()
      for scene, expected in pairs({ [ms.Scene { stage.quad({}) }] = { -3, 0 }, [ms.Scene {}] = { -1e9, 1 } }) do
        local pass = N.pass(scene, camera(math.huge))
        local found = stage.evaluate(N.vec4(pass:getViewZNode(), pass:getLinearDepthNode(), 0, 0))
        assert.is_true(found[1] > -math.huge)
        stage.near(expected, { math.max(found[1], -1e9), found[2] }, 0.001)
      end
    end)

    it("converts between depth and z", function()
      local depth = N.viewZToPerspectiveDepth(N.positionView.z, N.cameraNear, N.cameraFar)
      local z = N.perspectiveDepthToViewZ(depth, N.cameraNear, N.cameraFar)
      renderer:render(ms.Scene { stage.quad({ colorNode = N.vec3(depth, z / -10, 0) }) }, camera(math.huge))
      stage.near({ 1 - 0.1 / 3, 0.3 }, stage.pixel(32, 8))
      stage.near({ 0.75 }, stage.evaluate(N.vec4(N.viewZToPerspectiveDepth(N.uniform(-4), 1, math.huge))))
    end)

    it("changes no fog, light, shadow, occlusion or focus", function()
      local function draw(far)
        local matte, shadow = ms.LambertMaterial {}, { camera = { far = far } }
        local scene = ms.Scene {
          fog = ms.Fog { near = 1, far = 20 },
          stage.quad(matte, { scale = 4, receiveShadow = true }),
          stage.quad(matte, { geometry = ms.BoxGeometry {}, position = { 0, 0, 0.5 }, castShadow = true }),
          ms.DirectionalLight { position = { 2, 0, 2 }, castShadow = true, shadow = shadow },
          ms.SpotLight { position = { -2, 0, 3 }, intensity = 9, castShadow = true, shadow = shadow },
        }
        for i = 1, 8 do
          scene:add(ms.PointLight { position = { i / 2 - 2, 1, 0.5 }, distance = 1.5, intensity = 0.2 })
        end
        local pass = N.pass(scene, camera(far))
        local occlusion = N.ao(pass:getDepthNode(), nil, pass.camera) * N.ao(pass)
        local target = ms.RenderTarget { width = 64, height = 16, format = "rgba32f" }
        renderer:render(N.dof(pass, nil, 3, 2, 2) * occlusion, target)
        return target:read()
      end
      stage.near(draw(50), draw(math.huge), 0.02)
    end)

    it("lets a ray reach any distance", function()
      local scene = ms.Scene { stage.quad({}, { position = { 0, 0, 3 - 1e7 }, scale = 1e8 }) }
      stage.near({ 1 }, { renderer:raycast(scene, camera(math.huge), 32, 8).distance / 1e7 })
    end)

    it("leaves a linear fog clear", function()
      stage.near(
        { 1, 0, 0 },
        stage.colorAt(ms.Scene { fog = ms.Fog { far = math.huge }, stage.quad({ color = "red" }) })
      )
    end)
  end)
end

describe("a polygon offset under logarithmic depth", function()
  before_each(function()
    stage.reset()
    renderer.logarithmicDepthBuffer = true
  end)
  teardown(reset)

  local function decals()
    return {
      ms.BasicMaterial { color = "red" },
      ms.ShaderMaterial { fragmentShader = "void main() { gl_FragColor = vec4(1, 0, 0, 1); }" },
    }
  end

  --- The share of the frame in which the decal is in front of a wall in the same plane.
  local function shown(material, turn, camera)
    local wall = stage.quad({ color = "blue" }, { scale = 50 })
    renderer:render(
      ms.Scene { ms.Group { rotation = { turn, 0, 0 }, wall, stage.quad(material, { scale = 37 }) } },
      camera
    )
    return #stage.snapshot():gsub("....", function(pixel)
      return pixel:byte() == 255 and "r" or ""
    end) / (stage.WIDTH * stage.HEIGHT)
  end

  it("moves a decal either way, and follows changes", function()
    for _, camera in ipairs({ ms.PerspectiveCamera { position = { 0, 0, 3 }, fov = 20 }, stage.camera() }) do
      for _, material in ipairs(decals()) do
        for _, turn in ipairs({ 0, 0.8 }) do
          material.polygonOffset = { -1, -1 }
          assert.equal(1, shown(material, turn, camera))
          material.polygonOffset = { 1, 1 }
          assert.equal(0, shown(material, turn, camera))
        end
      end
    end
  end)

  it("is no part of a graph's program", function()
    local camera = ms.PerspectiveCamera { position = { 0, 0, 3 }, fov = 20 }
    local function decal(units)
      return ms.BasicMaterial { color = "red", polygonOffset = true, polygonOffsetUnits = units }
    end
    assert.equal(1, shown(decal(-5), 0, camera))
    assert.equal(
      0,
      stage.growth("links", function()
        assert.equal(0, shown(decal(5), 0, camera))
      end)
    )
  end)
end)
