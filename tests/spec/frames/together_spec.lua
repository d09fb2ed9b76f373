-- Mirrors, cube cameras, backdrops, outputs and several views in one scene: in tiles, over time, and in the live loop.

local pictures = require("support.pictures")
local run = require("support.live")
local shell = require("support.shell")

local SCENE = [[
  local ms, N = require "moonshade", require "moonshade.nodes"
  local function make()
    local reflection, probe = N.reflector { blur = 0.2 }, ms.CubeCamera { size = 16, autoUpdate = true }
    local function ball(look, x, z)
      return ms.Mesh { geometry = ms.SphereGeometry {}, material = ms.BasicMaterial(look), position = { x, 1, z } }
    end
    local function lens(shift)
      return N.viewportSharedTexture(N.viewportSafeUV(N.screenUV + N.vec2(shift, 0))).gbr
    end
    return ms.Scene {
      background = N.vec3(N.sin(N.positionLocal * 9) * 0.4 + 0.5),
      ms.Mesh { geometry = ms.PlaneGeometry {}, material = ms.BasicMaterial { colorNode = reflection.rgb * 0.8 },
        rotation = { -math.pi / 2, 0, 0 }, scale = 9, reflection.target },
      ball({ envMap = probe.texture }, -2, 0):add(probe),
      ball({ color = "red", transparent = true, opacity = 0.5 }, 1, -2),
      ball({ backdropNode = lens(0.1) }, 0.5, 0),
      ball({ backdropNode = lens(-0.1) }, 1.2, 1.5),
    }, ms.PerspectiveCamera { position = { 0, 2, 6 }, lookAt = { 0, 0.5, 0 } }
  end
  local function over()
    local look = ms.BasicMaterial { color = "lime", transparent = true, opacity = 0.5 }
    return ms.Scene { ms.Mesh { geometry = ms.TorusGeometry {}, material = look } }
  end
]]

-- Each is the body of a function that returns one that draws.
local WAYS = {
  ["drawn directly"] = "local scene, camera = make() return function() ms.renderer:render(scene, camera) end",
  ["in a stereo pass with outputs"] = [[local pass = N.stereoPass(make())
    local output = pass + pass:getTextureNode("albedo") * 0.1 + N.vec4(pass:getWorldPositionNode():sin() * 0.1, 0)
    return function() ms.renderer:render(output) end]],
  ["through an array of cameras"] = [[local scene, camera = make()
    local other = ms.PerspectiveCamera { position = { 5, 2, 3 }, lookAt = { 0, 0, 0 }, viewport = { 0, 0.1, 1, 0.4 } }
    local array = ms.ArrayCamera { camera, other }
    return function() ms.renderer:render(scene, array) end]],
  ["drawn over a node, and under another scene"] = [[local scene, camera = make()
    local paper, top, options = N.vec4(N.screenUV, 1, 1), over(), { clear = "depth" }
    ms.renderer.toneMapping, camera.viewport = "aces", { 0, 0, 1, 0.8 }
    return function()
      ms.renderer:render(paper)
      ms.renderer:render(scene, camera, options)
      ms.renderer:render(top, camera, options)
    end]],
}

local LASTING = [[
  jit.off() -- compiling a trace allocates, and may happen at any time
  ms.renderer:setSize(16, 8)
  local function textures()
    for _ = 1, 6 do collectgarbage() end
    ms.renderer:render(ms.Scene {}, ms.PerspectiveCamera {})
    for _ = 1, 6 do collectgarbage() end
    return ms.renderer.info.textures
  end
  local function garbage(draw)
    for _ = 1, 10 do draw() end
    collectgarbage("stop")
    local grown = math.huge
    for _ = 1, 3 do -- a table that the collector has tidied may grow once more
      local before = collectgarbage("count")
      for _ = 1, 10 do draw() end
      grown = math.min(grown, collectgarbage("count") - before)
    end
    collectgarbage("restart")
    return grown * 1024
  end
  local bytes = garbage(start())
  local before = textures()
  for _ = 1, 3 do start()() end
  io.write(("%d bytes, %d textures"):format(bytes, math.max(textures() - before, 0)))
]]

for name, body in pairs(WAYS) do
  describe("a scene with every kind of job, " .. name .. ",", function()
    local folder
    local script = SCENE .. "local function start() " .. body .. " end\n"

    before_each(function()
      folder = shell.folder()
    end)

    after_each(function()
      folder:remove()
    end)

    it("is the same in tiles", function()
      folder:write("scene.lua", script .. "return { draw = start() }")
      local function draw(...)
        local result = folder:moonshade("render", "scene.lua", "-o", "out.png", "--size", "90x45", ...)
        assert.same({ 0, "" }, { result.status, result.stderr })
        return pictures.read(folder.path .. "/out.png")
      end
      local whole = draw()
      assert.is_true(pictures.coverage(whole) > 0.5)
      assert.near(0, pictures.difference(whole, draw("--tile", "47"), 3), 0.004)
    end)

    it("makes no garbage in a steady frame, and leaves no textures behind", function()
      folder:write("lasting.lua", script .. LASTING)
      local result =
        folder:run({ "GALLIUM_NOOP=1", "env", "-u", "MOONSHADE_GL_DEBUG", shell.launcher, "exec", "lasting.lua" })
      assert.same({ "", "0 bytes, 0 textures" }, { result.stderr, result.stdout })
    end)
  end)
end

describe("in tiles", function()
  it("a scene that reads what is behind it, over another, gets a warning", function()
    local folder = shell.folder()
    folder:write("scene.lua", SCENE .. [[local scene, camera = over(), ms.PerspectiveCamera { position = { 0, 0, 4 } }
      scene.children[1].material.backdropNode = N.viewportSharedTexture()
      return { draw = function() ms.renderer:render(scene, camera, { clear = false }) end }]])
    local result = folder:moonshade("render", "scene.lua", "-o", "out.png", "--size", "32x16", "--tile", "16")
    folder:remove()
    assert.matches("warning: in tiles, what lies behind", result.stderr)
  end)
end)

describe("in the live loop", function()
  it("a mirror, a cube camera, a backdrop and a second scene come up whole after each save", function()
    local stderr = run(function(live)
      local text = [[
        local reflection, probe = N.reflector(), ms.CubeCamera { size = 4, autoUpdate = true }
        local function wall(z, look, child)
          look.side = "double"
          return ms.Mesh { geometry = ms.PlaneGeometry {}, material = ms.BasicMaterial(look), scale = 90,
            position = { 0, 0, z }, child }
        end
        local scene = ms.Scene { probe, wall(-2, { colorNode = reflection.rgb }, reflection.target),
          wall(1, { colorNode = N.cubeTexture(probe.texture, N.vec3(0, 0, 1)) }),
          wall(2, { colorNode = N.color("%s") * N.step(-%d, N.noise(N.uv())) }) }
        local top = ms.Scene { wall(-1, { backdropNode = N.viewportSharedTexture().gbr }) }
        local camera = ms.PerspectiveCamera {}
        return { draw = function()
          ms.renderer:render(scene, camera)
          ms.renderer:render(top, camera, { clear = false })
        end }]]
      live.script(text:format("red", 2))
      live.shows("0 0 255")
      live.script(text:format("blue", 3))
      live.waitFor(function()
        assert(live.pixel() == "0 0 255" or live.pixel() == "0 255 0", live.pixel())
        return live.pixel() == "0 255 0"
      end)
    end)
    assert.equal("", stderr)
  end)
end)
