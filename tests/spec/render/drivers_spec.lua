local shell = require("support.shell")
local xvfb = require("support.xvfb")

local SCRIPT = [[
local ms, N = require "moonshade", require "moonshade.nodes"
local waves = N.vec3(N.sin(N.positionWorld.x * 5), N.cos(N.positionWorld.y * 7), 1) * 0.5 + 0.5
local material, scene = ms.BasicMaterial { colorNode = waves }, ms.Scene {}
local size = { radius = 0.4 }
local shapes = { ms.SphereGeometry(size), ms.CircleGeometry(size), ms.ConeGeometry(size) }
for i = 0, 63 do
  local position = { i % 8 - 3.5, math.floor(i / 8) - 3.5, 0 }
  scene:add(ms.Mesh { geometry = shapes[i % 3 + 1], material = material, position = position })
end
local crowd = ms.InstancedMesh { geometry = shapes[2], material = material, count = 8, parent = scene }
for i = 1, 8 do
  crowd:setTransformAt(i, { position = { i - 4.5, 4.5, 0 } })
end
local camera = ms.OrthographicCamera { left = -5, right = 5, top = 5, bottom = -5, position = { 0, 0, 5 } }
ms.renderer:setSize(40, 40)
-- By the third frame, the records are kept on the GPU.
for _ = 1, 3 do
  ms.renderer:render(scene, camera)
  for i = 0, 40 * 40 - 1 do
    print(ms.renderer:readPixel(i % 40, math.floor(i / 40)))
  end
end
print(require("moonshade.resources.gpu").info().quirks.has_slow_sines)
]]

-- A GPU is given multi-draws and GLSL's own sines, which llvmpipe is not.
describe("a driver that is not treated as llvmpipe", function()
  it("draws the same picture", function()
    local folder = shell.folder()
    finally(function()
      folder:remove()
    end)
    folder:write("scene.lua", SCRIPT)
    local usual = folder:moonshade("exec", "scene.lua")
    local generic = folder:run({ "MOONSHADE_GENERIC_DRIVER=1", shell.launcher, "exec", "scene.lua" })
    assert.same({ "", "" }, { usual.stderr, generic.stderr })
    assert.matches("false\n$", generic.stdout)
    local nextUsual, bright = usual.stdout:gmatch("%d+"), 0
    for level in generic.stdout:gmatch("%d+") do
      assert.near(tonumber(nextUsual()), tonumber(level), 1)
      bright = bright + (tonumber(level) > 100 and 1 or 0)
    end
    assert.is_true(bright > 3 * 40 * 40 * 1.5, "the picture is nearly blank")
  end)
end)

describe("the driver", function()
  local folder
  before_each(function()
    folder = shell.folder()
  end)
  after_each(function()
    folder:remove()
  end)

  local function buildFromSupport(name, ...)
    local source = ("%s/tests/support/%s.c"):format(shell.root, name)
    local result = folder:run({ "cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", name .. ".so", source, "-ldl", ... })
    assert(result.status == 0, result.stderr)
    return ("%s/%s.so"):format(folder.path, name)
  end

  local function withReset(reads, ...)
    return folder:run({
      ("ASAN_OPTIONS=%s:verify_asan_link_order=0"):format(os.getenv("ASAN_OPTIONS") or ""),
      "LD_PRELOAD=" .. buildFromSupport("resetting_gpu"),
      "READS_BEFORE_RESET=" .. reads,
      shell.launcher,
      ...,
    })
  end

  local FLAT = 'return { output = require("moonshade.nodes").vec4(1) }'

  it("fails an export when it is reset, and no later frame is written", function()
    folder:write("scene.lua", FLAT)
    local result = withReset(2, "render", "scene.lua", "-o", "f%d.png", "--frames", "5", "--size", "8x8")
    assert.equal(1, result.status)
    assert.matches("the GPU was reset", result.stderr)
    assert.is_string(folder:read("f0.png"))
    assert.same({}, { folder:read("f2.png"), folder:read("f3.png"), folder:read("f4.png") })
  end)

  it("ends the live loop when it is reset", function()
    folder:write(
      "scene.lua",
      [[local ms = require "moonshade"
      return { scene = ms.Scene {}, update = function() pcall(ms.renderer.readPixel, ms.renderer, 0, 0) end }]]
    )
    local result = withReset(3, "scene.lua", "--size", "8x8")
    assert.equal(1, result.status)
    assert.matches("moonshade: the GPU was reset", result.stderr)
  end)

  it("is chosen by its name", function()
    local name = folder:moonshade("--version").stdout:match("OpenGL: (%a+)")
    assert.matches(
      "OpenGL: " .. name,
      folder:run({ "MOONSHADE_GPU=" .. name:upper(), shell.launcher, "--version" }).stdout
    )
    folder:write("scene.lua", FLAT)
    local result = folder:run({ "MOONSHADE_GPU=Voodoo", shell.launcher, "render", "scene.lua", "-o", "a.png" })
    assert.equal(1, result.status)
    assert.matches('no GPU has "Voodoo" in its name.*\n  ' .. name, result.stderr)
  end)

  -- softpipe, unlike llvmpipe, lets a loop run for ever, as a GPU does.
  it("runs no shader while it warms a program up", function()
    local SCENE = [[
      local ms = require "moonshade"
      local material = ms.ShaderMaterial {
        uniforms = { stride = 0.25 },
        vertexShader = "uniform float stride; varying float n; void main() { n = 0.;"
          .. "for (float t = 0.; t < 1.; t += stride) n += .25; gl_Position = vec4(position * 2., 1.); }",
        fragmentShader = "varying float n; void main() { gl_FragColor = vec4(n); }",
      }
      local mesh = ms.Mesh { geometry = ms.PlaneGeometry {}, material = ms.BasicMaterial { color = "black" } }
      local function update(dt)
        if dt > 0 then mesh.material = material end
        if ms.renderer:readPixel(4, 4) == 255 then print("drawn") os.exit(0) end
      end
      return { scene = ms.Scene { mesh }, update = update }]]
    folder:write("scene.lua", SCENE)
    folder.timeLimit = 30
    local result = folder:run({
      "MOONSHADE_GPU=softpipe",
      "GALLIUM_DRIVER=softpipe",
      "DRAW_USE_LLVM=0",
      "MESA_GL_VERSION_OVERRIDE=4.5",
      "MESA_GLSL_VERSION_OVERRIDE=450",
      shell.launcher,
      "scene.lua",
      "--size",
      "8x8",
    })
    assert.same({ 0, "drawn\n" }, { result.status, result.stdout })
  end)

  for _, case in ipairs({ { "offscreen", "EGL" }, { "x11", "GLX" } }) do
    it(("takes turns with a host's own %s context"):format(case[2]), function()
      local display = case[1] == "x11" and xvfb.start(folder).name or ""
      local result = folder:run({
        "SDL_VIDEODRIVER=" .. case[1],
        "DISPLAY=" .. display,
        "GALLIUM_DRIVER=llvmpipe",
        shell.launcher,
        "exec",
        shell.root .. "/tests/support/gl_host.lua",
      })
      assert.same({ 0, "", "255 0 0 255\n0 255 0 255\nhost 0.25\n" }, { result.status, result.stderr, result.stdout })
    end)
  end
end)
