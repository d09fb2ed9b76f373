local pictures = require("support.pictures")
local shell = require("support.shell")

local HEAD = [[local ms, N = require "moonshade", require "moonshade.nodes"
  local camera = ms.PerspectiveCamera{ position = { 0, 2, 4 }, lookAt = { 0, 0, 0 } }
  local function ball(look) return ms.Mesh{ geometry = ms.SphereGeometry{}, material = look, castShadow = true } end
  local waves = N.vec3(N.sin(N.screenUV * 20) * 0.5 + 0.5, N.fract(N.screenCoordinate.y / 7))
]]

local SCENES = {
  ["screen coordinates and derivatives"] = "return { output = N.vec4(waves.xy * N.uv(), N.fwidth(waves.y), 1) }",
  ["a background, shadows and tone mapping"] = [[ms.renderer.toneMapping = "aces"
    local floor = ms.Mesh{ geometry = ms.BoxGeometry{ width = 5, depth = 5 }, material = ms.LambertMaterial{},
      position = { 0, -1.5, 0 }, receiveShadow = true }
    local sun = ms.DirectionalLight{ position = { 3, 4, 0 }, castShadow = true, intensity = 3 }
    return { camera = camera, scene = ms.Scene{ background = waves, ball(ms.LambertMaterial{}), floor, sun } }]],
  ["gl_FragCoord in GLSL, and large points"] = [[
    local paint = ms.ShaderMaterial{
      fragmentShader = "void main() { gl_FragColor = vec4(gl_FragCoord.xy / 200.0, 0, 1); }" }
    local points = ms.Points{ geometry = ms.Geometry{ position = { 2.03, 0, 0, -2.51, 0.7, 0 } },
      material = ms.PointsMaterial{ size = 40, sizeAttenuation = false } }
    return { camera = camera, scene = ms.Scene{ ball(paint), points } }]],
  ["gl_FragCoord in a graph's GLSL function"] = [[
    local inner = N.glslFn "vec2 pixel() { return gl_FragCoord.xy; }"
    local paint = N.glslFn("vec3 paint(float size) { return vec3(pixel() / size, 0); }", { inner })
    return { camera = camera, scene = ms.Scene{ ball(ms.BasicMaterial{ colorNode = paint(200) * waves }) } }]],
  ["a graph whose edit moves its vertices and reads gl_FragCoord"] = [[
    local look = ms.BasicMaterial{ colorNode = waves, onBeforeCompile = function(shader)
      shader.vertex = shader.vertex:gsub("}%s*$", "gl_Position.x += 1.0; }")
      shader.fragment = shader.fragment:gsub("}%s*$", "fragColor.g = gl_FragCoord.x / 200.0; }")
    end }
    return { camera = camera, scene = ms.Scene{ ball(look) } }]],
  ["refraction from afar"] = [[local glass = ms.PhysicalMaterial{ transmission = 1, thickness = 9, roughness = 0.3 }
    return { camera = camera, scene = ms.Scene{ background = waves, ball(glass) } }]],
  ["passes, and feedback that steps once"] = [[local seen = N.pass(ms.Scene{ ball(ms.NormalMaterial{}) }, camera)
    return { output = N.rtt(function(previous) return previous + seen:sample(N.screenUV.yx) * 0.2 end) }]],
  ["an overlay with pins, and wide lines"] = [[ms.renderer.pixelRatio = 2
    local path = ms.Geometry{ position = { 5, 5, 0, 90, 20, 0, 30, 45, 0 } }
    local line = ms.Line{ geometry = path, material = ms.LineMaterial{ linewidth = 5, transparent = true } }
    local badge = ms.Mesh{ geometry = ms.PlaneGeometry{ width = 40, height = 30 }, pin = { 1, 1 },
      material = ms.BasicMaterial{ colorNode = waves, transparent = true, opacity = 0.5 } }
    return { camera = camera, scene = ms.Scene{ ball(ms.NormalMaterial{}) }, overlay = ms.Overlay{ line, badge } }]],
  ["a viewport that leaves the rest empty"] = [[camera.viewport = { 0.3, 0.1, 0.45, 0.6 }
    return { camera = camera, scene = ms.Scene{ background = "teal", ball(ms.NormalMaterial{}) } }]],
}

describe("a frame in tiles", function()
  local folder

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  local function draw(file, size, ...)
    local result = folder:moonshade("render", file, "-o", "out.png", "--size", size, ...)
    assert.equal(0, result.status, result.stderr)
    return pictures.read(folder.path .. "/out.png"), result.stderr
  end

  local function assertSeamless(file)
    local whole = draw(file, "201x101")
    assert.are_not.equal(whole.bytes:sub(1, 4):rep(201 * 101), whole.bytes)
    -- A sample that lies right on an edge may fall to its other side.
    assert.near(0, pictures.difference(whole, draw(file, "201x101", "--tile", "47"), 2), 0.001)
  end

  for name, body in pairs(SCENES) do
    it("is as the whole, with " .. name, function()
      folder:write("scene.lua", HEAD .. body)
      assertSeamless("scene.lua")
    end)
  end

  it("is as the whole, for a Shadertoy shader with a buffer", function()
    folder:write(
      "a.glsl",
      '#iChannel0 "self"\nvoid mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, p) + p.xyxy / 200.; }'
    )
    folder:write(
      "main.frag",
      [[#iChannel0 "file://a.glsl"
      void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, 1. - p / iResolution.xy);
        o.b = gl_FragCoord.x / 200.; }]]
    )
    assertSeamless("main.frag")
  end)

  it("reaches 32768 pixels a side", function()
    folder:write(
      "scene.lua",
      HEAD .. "return { output = N.vec4(N.screenCoordinate.x % 2 - 0.5, N.step(0.75, N.screenUV.x), 0, 1) }"
    )
    local picture, complaints = draw("scene.lua", "32768x2")
    assert.same({ { 32768, 2 }, "" }, { picture.size, complaints })
    assert.same({ { 255, 0, 0, 255 }, { 0, 255, 0, 255 } }, { picture.at(24575, 0), picture.at(24576, 1) })
  end)

  it("is used from a size that depends on the samples", function()
    folder:write(
      "plan.lua",
      [[local renderer, tiles = require("moonshade").renderer, require("moonshade.export.tiles").new(10000, 10000)
      for _, samples in ipairs({ 1, 4 }) do
        renderer.samples = samples
        tiles:plan()
        print(tiles.count > 1)
      end]]
    )
    assert.equal("false\ntrue\n", folder:moonshade("exec", "plan.lua").stdout)
  end)

  it("cannot be read by the script", function()
    folder:write("scene.lua", HEAD .. "return { draw = function() local _ = ms.renderer:readPixel(0, 0) end }")
    local result = folder:moonshade("render", "scene.lua", "-o", "out.png", "--size", "32x32", "--tile", "16")
    assert.matches("^scene%.lua:5: the frame cannot be read", result.stderr)
  end)
end)
