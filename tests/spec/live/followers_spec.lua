local run = require("support.live")

describe("a file's texture that is written into", function()
  it("leaves the file's other textures alone, and still follows the file", function()
    run(function(live)
      live.picture("map.tga", 255, 0, 0)
      live.script([[
        local written, plain = ms.Texture { path = "map.tga" }, ms.Texture { path = "map.tga" }
        written:write({ 0, 0, 255, 255 })
        return { output = N.texture(written) + N.texture(plain) }]])
      live.shows("255 0 255")
      local app = live.session.app
      live.picture("map.tga", 0, 255, 0)
      live.shows("0 255 255")
      assert(app ~= live.session.app)
    end)
  end)
end)

describe("3D and array textures", function()
  it("are drawn by programs that were linked in the background", function()
    run(function(live)
      live.script("return { output = N.vec4(0, 0, 1, 1) }")
      live.shows("0 0 255")
      live.script([[
        local volume = ms.Texture { width = 1, height = 1, depth = 3, format = "r8", data = { 0, 255, 0 } }
        local layers = ms.Texture { width = 1, height = 1, layers = 1, data = { 0, 255, 0, 255 } }
        return { output = N.texture3D(volume) + N.texture(layers) }]])
      live.shows("255 255 0")
    end)
  end)
end)

describe("without running the script again,", function()
  it("nested GLSL includes reload, and an error has its own line and keeps the old program", function()
    local stderr = run(function(live)
      live.write("inner.glsl", "const vec3 PAINT = vec3(1, 0, 0);")
      live.write("outer.glsl", '// shared\n#include "inner.glsl"')
      live.write("paint.frag", '#include "outer.glsl"\nvoid main() { gl_FragColor = vec4(PAINT, 1.0); }')
      live.script([[
        local material = ms.ShaderMaterial { fragmentShader = { path = "paint.frag" } }
        return { scene = ms.Scene { ms.Mesh { geometry = ms.PlaneGeometry {}, material = material } } }]])
      live.shows("255 0 0")
      local app = live.session.app
      live.write("inner.glsl", "\n\nconst vec3 PAINT = undefinedName;")
      live.reports("^inner%.glsl:3:")
      app.definition.scene.background = "#0000ff"
      live.waitFor(function()
        return select(3, live.ms.renderer:readPixel(0, 0)) == 255
      end)
      live.equal("255 0 0", live.pixel())
      live.write("inner.glsl", '#include "later.glsl"')
      live.reports("^inner%.glsl:1: cannot include later%.glsl")
      live.write("later.glsl", "const vec3 PAINT = vec3(0, 1, 0);")
      live.shows("0 255 0")
      live.equal(app, live.session.app)

      live.write("later.glsl", "uniform vec3 PAINT = vec3(1, 1, 0);")
      live.shows("255 255 0")
      live.equal(1, live.session.getScene().children[1].material.PAINT.y)
    end)
    assert.equal(1, select(2, stderr:gsub("inner%.glsl:3:", "")))
  end)

  it("a glslFn reloads, with those that use it", function()
    run(function(live)
      live.write("base.glsl", "float base() { return 1.0; }")
      live.write("paint.glsl", "vec4 paint() { return vec4(base(), 0, 0, 1); }")
      live.script([[
        local base = N.glslFn { path = "base.glsl" }
        return { output = N.glslFn({ path = "paint.glsl" }, { base })() }]])
      live.shows("255 0 0")
      local app = live.session.app
      live.write("paint.glsl", "vec4 paint() { return vec4(base(), 1, 0, 1); }")
      live.shows("255 255 0")
      live.write("base.glsl", "float base() { return 0.0; }")
      live.shows("0 255 0")
      live.equal(app, live.session.app)
      live.write("paint.glsl", "vec3 paint() { return vec3(0, 0, 1); }")
      live.shows("0 0 255")
    end)
  end)

  it("a texture reloads, also as an environment, and a damaged one keeps its pixels", function()
    run(function(live)
      live.picture("map.tga", 255, 0, 0)
      live.script([[
        return { output = N.pmremTexture(ms.Texture { path = "map.tga" }, N.vec3(0, 0, 1), 0.5) }]])
      live.shows("255 0 0")
      local app = live.session.app
      live.write("map.tga", "not a picture")
      live.reports("map%.tga")
      live.equal("255 0 0", live.pixel())
      live.picture("map.tga", 0, 0, 255)
      live.shows("0 0 255")
      live.equal(app, live.session.app)

      local cubeFaces, texels = require("moonshade.render.cube_faces"), require("moonshade.resources.texels")
      texels.ofFile, cubeFaces.drawFace = error, error
      live.reload()
      live.shows("0 0 255")
      assert(app ~= live.session.app)
    end)
  end)
end)

describe("a texture that a reload shares", function()
  it("is not changed by what the earlier run did to its own", function()
    run(function(live)
      live.picture("map.tga", 255, 0, 0)
      live.script('map = ms.Texture { path = "map.tga" } return { output = N.texture(map) }')
      live.shows("255 0 0")
      _G.map.data = { 0, 255, 0, 255 }
      live.shows("0 255 0")
      live.reload()
      live.shows("255 0 0")
      _G.map:dispose()
      live.reload()
      live.shows("255 0 0")
    end)
  end)
end)

describe("a Cocos effect", function()
  it("reloads", function()
    run(function(live)
      local effect = [[
CCEffect %%{
  techniques:
  - passes:
    - vert: vs:vert
      frag: fs:frag
}%%
CCProgram vs %%{
  in vec3 a_position;
  vec4 vert() { return vec4(a_position.xy * 4.0, 0, 1); }
}%%
CCProgram fs %%{
  vec4 frag() { return vec4(%s, 1); }
}%%]]
      live.write("paint.effect", effect:format("1, 0, 0"))
      live.script([[
        local material = ms.Material { effect = ms.loadEffect("paint.effect") }
        return { scene = ms.Scene { ms.Mesh { geometry = ms.PlaneGeometry {}, material = material } } }]])
      live.shows("255 0 0")
      live.write("paint.effect", effect:format("0, 1, 0"))
      live.shows("0 255 0")
    end)
  end)
end)
