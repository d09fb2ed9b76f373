local run = require("support.live")

describe("while a program compiles", function()
  it("the old scene goes on, under its own settings", function()
    run(function(live)
      local text = [[
        ms.renderer.outputColorSpace = "%s"
        local material = ms.%sMaterial { color = { 0, 0, 0 }, fragmentNode = N.vec4(%s, 0, 0, 1) }
        return { scene = ms.Scene { ms.Mesh { geometry = ms.PlaneGeometry {}, material = material } } }]]
      live.script(text:format("linear", "Basic", "0.2"))
      live.shows("51 0 0")
      local app, frame = live.session.app, require("moonshade").renderer._frame
      live.script(text:format("srgb", "Phong", "N.step(-1, N.noise(N.uv()))"))
      live.waitFor(function()
        return live.session.isCompiling
      end)
      live.equal(app, live.session.app)
      local renders = frame.number
      live.waitFor(function()
        live.equal(app == live.session.app and "linear" or "srgb", live.ms.renderer.outputColorSpace)
        assert(live.pixel() == "51 0 0" or live.pixel() == "255 0 0", live.pixel())
        return live.pixel() == "255 0 0"
      end)
      assert(frame.number > renders)
    end)
  end)

  it("an overlay is neither left out nor drawn twice over the last picture", function()
    run(function(live)
      local text = [[
        ms.renderer.outputColorSpace = "linear"
        local veil = ms.BasicMaterial { color = "lime", transparent = true, opacityNode = %s }
        local overlay = ms.Overlay { ms.Mesh { geometry = ms.PlaneGeometry {}, material = veil, scale = 1e4 } }
        local material = ms.BasicMaterial { colorNode = N.vec3(%s, 0, 0) }
        local scene = ms.Scene { ms.Mesh { geometry = ms.PlaneGeometry {}, material = material } }
        return { scene = scene, overlay = overlay }]]
      live.script(text:format("N.float(0.2)", "0"))
      live.shows("0 51 0")
      live.script(text:format("N.step(-2, N.noise(N.uv())) * 0.2", "N.step(-2, N.noise(N.uv()))"))
      live.waitFor(function()
        assert(live.pixel() == "0 51 0" or live.pixel() == "204 51 0", live.pixel())
        return live.pixel() == "204 51 0"
      end)
    end)
  end)

  it("for a kernel, the old scene goes on", function()
    run(function(live)
      local text = [[
        local cells = N.instancedArray(1, "float", { name = "cells" })
        local step = N.compute(1, function(i) cells:element(i):assign(%s) end)
        return { output = N.vec4(cells:element(0)), update = function() ms.renderer:compute(step) end }]]
      live.script(text:format("0"))
      live.shows("0 0 0")
      live.script(text:format("N.step(-1, N.noise(N.vec2(i)))"))
      local waited = false
      live.waitFor(function()
        waited = waited or live.session.isCompiling
        return live.pixel() == "255 255 255"
      end)
      -- The output's program is the old one, so only the kernel's can have been waited for.
      assert(waited)
    end)
  end)

  it("a kept shadow stays as it was, and then follows its caster's new graph", function()
    run(function(live)
      local ms, N = live.ms, require("moonshade.nodes")
      live.script(
        [[
        local plane = ms.PlaneGeometry { width = 4, height = 4 }
        caster = ms.Mesh { geometry = plane, material = ms.BasicMaterial { side = "double" }, castShadow = true }
        caster.position.z = 9
        local wall = ms.Mesh { geometry = plane, material = ms.LambertMaterial { emissive = "#0000ff" } }
        wall.receiveShadow = true
        local sun = ms.DirectionalLight { position = { 0, 0, 20 }, intensity = 4, castShadow = true }
        return { scene = ms.Scene { caster, wall, sun }, camera = ms.PerspectiveCamera { position = { 0, 0, 3 } } }]]
      )
      live.shows("0 0 255")
      local open = N.uniform(1)
      _G.caster.material.maskNode = open:lessThan(0.5)
      live.waitFor(function()
        assert(live.pixel() == "0 0 255" or live.pixel() == "255 255 255", live.pixel())
        return live.pixel() == "255 255 255"
      end)
      open.value = 0
      live.shows("0 0 255")
      live.waitFor(function()
        return ms.renderer.info.shadowTriangles == 0
      end)
    end)
  end)

  it("a changed material draws as it did, and nothing ever blinks", function()
    run(function(live)
      local ms, N = live.ms, require("moonshade.nodes")
      live.script([[
        plane = ms.Mesh { geometry = ms.PlaneGeometry {}, material = ms.BasicMaterial { color = "#ff0000" } }
        return { scene = ms.Scene { plane } }]])
      live.shows("255 0 0")
      local plane, scene = _G.plane, live.session.getScene()
      local function goesStraightTo(pixel)
        local before, waited = live.pixel(), false
        live.waitFor(function()
          assert(live.pixel() == before or live.pixel() == pixel, live.pixel())
          waited = waited or live.session.isCompiling
          return live.pixel() == pixel
        end)
        assert(waited)
      end
      plane.material.colorNode, scene.background = N.vec3(0, 1, 0), "#0000ff"
      live.waitFor(function()
        return select(3, ms.renderer:readPixel(0, 0)) == 255
      end)
      live.equal("255 0 0", live.pixel())
      goesStraightTo("0 255 0")
      local map = ms.Texture { width = 1, height = 1, data = { 255, 255, 0, 255 } }
      plane.material = ms.BasicMaterial { map = map }
      goesStraightTo("255 255 0")
      plane.material.map, plane.material.vertexColors, plane.material.alphaTest = nil, false, 0.5
      goesStraightTo("255 255 255")
      scene.fog = ms.Fog { color = "#ff00ff", near = 0, far = 0.001 }
      goesStraightTo("255 0 255")
    end)
  end)

  it("a new object comes late, and holds nothing else up", function()
    run(function(live)
      local ms = live.ms
      live.script([[
        local far = ms.Mesh { geometry = ms.PlaneGeometry {}, material = ms.BasicMaterial {}, position = { 0, 0, -1 } }
        return { scene = ms.Scene { far }, camera = ms.PerspectiveCamera { position = { 0, 0, 1 } } }]])
      live.shows("255 255 255")
      local scene = live.session.getScene()
      scene.children[1].material.color = "#0000ff"
      scene:add(ms.Mesh { geometry = ms.PlaneGeometry {}, material = ms.LambertMaterial { emissive = "#00ff00" } })
      live.waitFor(function()
        return live.pixel() ~= "255 255 255"
      end)
      live.equal("0 0 255", live.pixel())
      live.shows("0 255 0")
    end)
  end)

  it("a render into a target still waits for it", function()
    run(function(live)
      local ms, N = live.ms, require("moonshade.nodes")
      live.script("return { draw = function() if bake then bake() end ms.renderer:render(N.vec4(1)) end }")
      live.shows("255 255 255")
      local target, red = ms.RenderTarget { width = 1, height = 1 }, nil
      rawset(_G, "bake", function()
        ms.renderer:render(N.vec4(N.uv().x, 0, 0, 1), target)
        red = red or target:read()[1]
      end)
      live.waitFor(function()
        return red
      end)
      live.equal(0.5, red)
    end)
  end)
end)
