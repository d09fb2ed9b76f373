local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local function shader(fragment, fields)
  fields = fields or {}
  fields.fragmentShader = fragment
  return ms.ShaderMaterial(fields)
end

local function colorOf(material)
  return stage.row({ material }):color(1)
end

describe("what GLSL writes", function()
  before_each(stage.reset)

  it("is its output at location 0, of any size and on any branch of an #if", function()
    local body = "\nvoid main() { other = vec4(1); PAINT = vec3(0, 1, 0); }"
    for _, outputs in ipairs({
      "layout(location = 1) out vec4 other; layout(location = 0) out vec3 PAINT;",
      "vec4 other;\n#if 0\nout vec4 unused;\n#else\ninvariant out highp vec3 PAINT;\n#endif",
      "vec4 other; out vec3 paints[1];\n#define PAINT paints[0]",
    }) do
      stage.near({ 0, 1, 0, 1 }, colorOf(shader(outputs .. body)))
    end
  end)

  it("is not disturbed by macros or globals with the names that the closing steps use", function()
    local names = "#define color 1\n#define clip 2\nfloat t0, a_position, v_normalView, fragColor;"
    local look = shader(names .. "\nvoid main() { gl_FragColor = vec4(color, t0, 0, 1); }", {
      vertexShader = names .. "\ninvariant gl_Position; void main() { gl_Position = vec4(position.xy * 4.0, 0, 1); }",
    })
    stage.near({ 1, 0, 0 }, stage.evaluate(N.pass(ms.Scene({ stage.quad(look) }), stage.camera())))
  end)

  it("is premultiplied by the include, as a graph's colour is", function()
    local text = "void main() { gl_FragColor = vec4(1, 1, 1, 0.25);\n#include <premultiplied_alpha_fragment>\n}"
    for _, premultiplies in ipairs({ false, true }) do
      local look = shader(text, { transparent = true, premultipliedAlpha = premultiplies })
      local graph = ms.BasicMaterial { transparent = true, premultipliedAlpha = premultiplies, opacity = 0.25 }
      stage.near(colorOf(graph), colorOf(look))
    end
  end)

  describe("has the normal", function()
    local WHITE = "void main() { gl_FragColor = vec4(1); }"

    local function normalOf(object)
      return stage.evaluate(N.pass(ms.Scene({ object }), stage.camera()):getNormalNode())
    end

    it("of its geometry, on the side that is seen", function()
      local quad = stage.quad(shader(WHITE, { side = "double" }))
      for _, turn in ipairs({ 0.3, 0.3 + math.pi }) do
        quad.rotation.y = turn
        stage.near({ math.sin(0.3), 0, math.cos(0.3) }, normalOf(quad))
      end
    end)

    it("that faces the camera, where the geometry has none", function()
      local geometry = ms.Geometry { position = { -1, -1, 0, 1, -1, 0, 0, 1, 0 } }
      stage.near({ 0, 0, 1 }, normalOf(ms.Mesh { geometry = geometry, material = shader(WHITE) }))
    end)

    it("of each instance", function()
      local look =
        shader(WHITE, { vertexShader = "void main() {\n#include <begin_vertex>\n#include <project_vertex>\n}" })
      local mesh = ms.InstancedMesh { geometry = ms.PlaneGeometry {}, material = look, count = 1 }
      mesh:setTransformAt(1, { rotation = { 0, 0.3, 0 } })
      stage.near({ math.sin(0.3), 0, math.cos(0.3) }, normalOf(mesh))
    end)
  end)

  describe("goes into named outputs", function()
    local PAINTED = "uniform sampler2D image; uniform float gain;\n"
      .. "void main() { gl_FragColor = vec4(texture2D(image, vec2(0.5)).rgb * gain, 1); }"

    local function painted(fields)
      fields = fields or {}
      fields.uniforms = { image = stage.solid(255, 0, 0), gain = 0.5 }
      return shader(PAINTED, fields)
    end

    local function passOf(look, fields)
      return N.pass(ms.Scene({ stage.quad(look, fields) }), stage.camera())
    end

    it("as its albedo, with no emission", function()
      local seen = passOf(painted())
      local both = N.vec4(seen:getTextureNode("albedo").rg, seen:getTextureNode("emissive").r, seen.r)
      stage.near({ 0.5, 0, 0, 0.5 }, stage.evaluate(both))
    end)

    it("whose graphs have uniforms and textures beside its own", function()
      local seen, level = passOf(painted()), N.uniform(0.25)
      seen:setMRT(N.mrt { glow = N.vec4(N.output.r, N.texture(stage.solid(0, 255, 0)).g, level, N.uv().x) })
      local glow = seen:getTextureNode("glow")
      stage.near({ 0.5, 1, 0.25, 0.5 }, stage.evaluate(glow))
      level.value = 0.75
      stage.near({ 0.5, 1, 0.75, 0.5 }, stage.evaluate(glow))
    end)

    it("that its mrtNode overrides, the colour too", function()
      local seen = passOf(painted { mrtNode = N.mrt { glow = N.vec4(1), output = N.output.grba } })
      seen:setMRT(N.mrt { glow = N.vec4(0) })
      stage.near({ 0, 0.5, 0, 1 }, stage.evaluate(N.vec4(seen.rgb, seen:getTextureNode("glow").r)))
    end)

    it("at the position that its vertex shader gave", function()
      local look = ms.RawShaderMaterial {
        vertexShader = [[attribute vec3 position; uniform mat4 projectionMatrix, modelViewMatrix;
          void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, 0.125, 1); }]],
        fragmentShader = "void main() { gl_FragColor = vec4(1); }",
      }
      local seen = passOf(look, { position = { 0, 0, -0.5 } })
      seen:setMRT(N.mrt { place = N.vec4(N.positionWorld, N.positionLocal.z) })
      stage.near({ 0, 0, -0.375, 0 }, stage.evaluate(seen:getTextureNode("place")))
    end)
  end)
end)
