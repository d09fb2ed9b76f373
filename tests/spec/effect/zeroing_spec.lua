-- What WebGL starts at zero starts at zero in every kind of GLSL that an author writes.

local N = require("moonshade.nodes")
local graph = require("support.graph")
local ms = require("moonshade")
local shadertoy = require("moonshade.loaders.shadertoy")
local shell = require("support.shell")
local stage = require("support.stage")

local PLACE = "gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);"

-- Each is global code and the body of `float f(float k)`, which gives k.
local FORMS = {
  ["a list"] = { "", "float a = k, b, c = b, d; d += a + c; return d;" },
  ["every basic type"] = {
    "",
    [[
      mat2x3 m; uvec2 u; bool b; int i; m[1].z += k; u++; i++;
      return b ? 0. : m[1].z * float(u.y) * float(i);
    ]],
  },
  ["qualifiers"] = { "", "highp float a; mediump vec2 b; a += k; b += a; return b.y;" },
  ["a case"] = {
    "",
    [[
      switch (int(k)) { case 1 > 0 ? 0 : 1: float a; a += k; return a; default: float b[2]; return b[0]; }
    ]],
  },
  ["a default"] = {
    "",
    "switch (int(k)) { case 7: break; default: float a, b[2]; b[1] += a + k; return b[1]; } return 0.;",
  },
  ["a for clause"] = { "", "for (float i, s; ; i++) if (i < 4.) s += k / 4.; else return s;" },
  ["an array in a for clause"] = {
    "",
    [[
      if (k < 0.) return 0.; else for (float s[2], i; ; i++) if (i < 2.) s[int(k)] += k / 2.;
      else return s[0];
    ]],
  },
  ["a statement with no braces"] = {
    "float g;",
    [[
      g = 0.; if (k > 0.) float a[2], b = g += k + a[1]; else g = 9.; do float c[2], d = g += c[0];
      while (false); return g;
    ]],
  },
  ["arrays"] = {
    "const int n = 2;",
    [[
      const int m = max(n, 40); float[m] a, b[n]; float c[2][3], d = c[1][2]; b[1][39] += k;
      a[int(k)] += b[1][39] + d; return a[0];
    ]],
  },
  ["structs"] = {
    "struct A { vec2 v[2]; }; struct B { highp float x, y; A a[2]; };",
    "B b, c[2]; b.y += k; c[1].a[1].v[int(k)] += b.y; return c[1].a[1].v[0].y;",
  },
  ["local structs"] = {
    "struct A { int x; };",
    [[
      struct A { float y; } a, b; struct { float z; } c, d; { struct A { int w; } e; } A g; g.y += k;
      d.z += g.y + a.y + b.y + c.z; return d.z;
    ]],
  },
  ["globals"] = {
    "float a, b[2], c; struct S { float x; } s, t;",
    "float r = a + b[1] + c + s.x + t.x; a += 0.; b[int(k)] += 1.; return r + k;",
  },
  ["out parameters"] = {
    [[
      struct S { float x; }; void g(out float);
      void g(float k, out highp float a, inout float c, out float[2] b, out S s) { a += k; b[1] += a;
      s.x += b[1] + c; }
    ]],
    "float a = 9., b[2] = float[](9., 9.), c = -1.; S s = S(9.); g(k, a, c, b, s); return s.x + 1.;",
  },
  ["a macro for a type"] = {
    [[
      #define V vec2
      #define P highp
      #define OUT out
      void g(OUT P V v) { v += 1.; }
    ]],
    "P V a, b = V(9); g(b); a += b * k; return a.y;",
  },
  ["a macro that declares"] = {
    [[
      #define LET(T, n) T n##1, n##2[2]
      #define STRUCT(n) struct n { float x; }
      STRUCT(S);
    ]],
    "LET(S, s); s1.x += k; s2[1].x += s1.x; return s2[1].x;",
  },
  ["macros that open blocks"] = {
    [[
      #define REPEAT(i, n) for (int i; i < n; i++) {
      #define DONE }
      #define END ;
    ]],
    [[
      float s END REPEAT(j,
       4) float a[2]; a[int(k)] += k / 4.; s += a[0]; DONE return s;
    ]],
  },
  ["a macro that names itself"] = {
    [[
      float h(float x) { return x / 2.; }
      #define h(x) h(x * 2.)
      #define SUM(s) float s; s += h(k)
    ]],
    "SUM(a); return a;",
  },
  ["macros named like what is added"] = {
    [[
      #define length(v) abs(v)
      struct S { float last; };
      #define last 1
    ]],
    "S s[2]; float a[2]; a[last] += length(k); return a[1];",
  },
  ["conditions"] = {
    [[
      #define LEVEL 2
      struct S {
      #if LEVEL * 3 > 010 || !defined(LEVEL)
      int x;
      #elif defined LEVEL && (1 << LEVEL) % 3 == 1
      float y;
      #else
      float z;
      #endif
      };
    ]],
    [[
      S
      #ifdef NONE
      r,
      #endif
      s; s.y += k; return s.y;
    ]],
  },
  ["continued lines"] = { "#define TWO(a, b) float a, \\\n  b", "TWO(x, y); flo\\\nat z; z += x + y + k; return z;" },
}

local function codeOf(form)
  return form[1] .. "\nfloat f(float k) {\n" .. form[2] .. "\n}\n"
end

local function colorOf(material)
  return stage.row({ material }):color(1)
end

describe("a variable with no value starts at zero", function()
  local folder

  before_each(function()
    stage.reset()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  it("in every form of declaration, in GLSL that is valid", function()
    local programs = {}
    for name, form in pairs(FORMS) do
      local material = ms.ShaderMaterial {
        uniforms = { level = 0.25 },
        vertexShader = codeOf(form)
          .. "uniform float level; varying float v; void main() { v = f(level);"
          .. PLACE
          .. "}",
        fragmentShader = codeOf(form)
          .. "uniform float level; varying float v; void main() { gl_FragColor = vec4(f(level), v, 0, 1); }",
      }
      local row = stage.row({ material })
      local ok, problem = pcall(stage.near, { 0.25, 0.25, 0 }, row:color(1))
      assert(ok, ("%s: %s"):format(name, problem))
      programs[#programs + 1] = ms.renderer:getShader(row.scene, row.camera, row.meshes[1])
      programs[#programs].label = name
    end
    graph.validatePrograms(programs)
  end)

  it("on each turn of a loop", function()
    local fragment = [[
      uniform int turns; struct S { float x[40]; };
      void main() {
        for (int i; i < turns; i++) { float a[40]; S s; gl_FragColor.rg = vec2(a[turns] += 0.25, s.x[turns] += 0.25); }
      }]]
    stage.near({ 0.25, 0.25 }, colorOf(ms.ShaderMaterial { uniforms = { turns = 3 }, fragmentShader = fragment }))
  end)

  it("in a function of a graph, and with the structs and macros of those that it uses", function()
    for name, form in pairs(FORMS) do
      local ok, problem = pcall(stage.near, { 0.25 }, stage.evaluate(N.vec4(N.glslFn(codeOf(form))(N.uniform(0.25)))))
      assert(ok, ("%s: %s"):format(name, problem))
    end
    local first = N.glslFn("#define NEW(n) Sum n\nstruct Sum { float x; }; float one() { NEW(s); return ++s.x; }")
    local second = N.glslFn("float add(float k) { NEW(s); s.x += k * one(); return s.x; }", { first })
    stage.near({ 0.25 }, stage.evaluate(N.vec4(second(N.uniform(0.25)))))
  end)

  it("in a raw material, an effect's pass, a Cocos effect and an edit of a graph's shader", function()
    local vertex = "attribute vec3 position; uniform mat4 projectionMatrix, modelViewMatrix; void main() {"
      .. PLACE
      .. "}"
    local sum = "float s; for (int i = 0; i < 4; i++) s += 0.125;"
    local fragment = "void main() { " .. sum .. " gl_FragColor = vec4(s, 0, 0, 1); }"
    folder:write("sum.effect", [[
      CCEffect %{
        techniques: [{ passes: [{ vert: "general-vs:vert", frag: "fs:frag" }] }]
      }%
      CCProgram fs %{ vec4 frag() { ]] .. sum .. " return CCFragOutput(vec4(s, 0, 0, 1)); } }%")
    local edited = ms.BasicMaterial { colorNode = N.vec3(N.glslFn("float blank() { return 0.0; }")(), 0, 0) }
    function edited.onBeforeCompile(shader)
      shader.fragment = shader.fragment:gsub("return 0.0;", sum .. " return s;")
    end
    for _, material in ipairs({
      ms.RawShaderMaterial { vertexShader = vertex, fragmentShader = fragment },
      ms.Material { effect = ms.Effect { techniques = { { passes = { { vert = vertex, frag = fragment } } } } } },
      ms.Material { effect = ms.loadEffect(folder.path .. "/sum.effect") },
      edited,
    }) do
      stage.near({ 0.5, 0, 0 }, colorOf(material))
    end
  end)

  it("in a Shadertoy file whose mainImage a macro wraps", function()
    folder:write(
      "a.frag",
      [[
      #define mainImage inner(out vec4, vec2); \
        void mainImage(out vec4 O, vec2 U) { vec4 o; for (int k; k < 2; k++) { inner(o, U); O += o; } } void inner
      void mainImage(out vec4 o, vec2 p) { o.g += 0.25; }]]
    )
    local toy = shadertoy.definition(folder.path .. "/a.frag")
    toy.update(0.25, 0.25)
    ms.renderer:render(toy.scene, toy.camera)
    stage.near({ 0, 0.5, 0 }, stage.pixel(0, 0))
  end)

  it("in the outputs of both stages", function()
    local vertex = [[
      uniform float k; varying float a, never; flat out int b[2]; out Block { float c; } block; out Bare { float d; };
      void main() {
        a += k; b[1]++; block.c += k; d += k;
        gl_Position += projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }]]
    local inputs = "varying float a, never; flat in int b[2]; in Block { float c; } block; in Bare { float d; };"
    local sum = "vec4(a + never, float(b[1]) * block.c, d, 1)"
    for _, main in ipairs({ "void main() { gl_FragColor += %s; }", "out vec4 own; void main() { own += %s; }" }) do
      local fields = { uniforms = { k = 0.5 }, vertexShader = vertex, fragmentShader = inputs .. main:format(sum) }
      stage.near({ 0.5, 0.5, 0.5 }, colorOf(ms.ShaderMaterial(fields)))
    end
  end)

  it("in tiles", function()
    local main = "void mainImage(out vec4 o, vec2 p) { LET(a); a[1] += p.x / 8.; o.r += a[1]; }"
    folder:write("a.frag", "#define LET(n) float n[2];\n" .. main)
    local whole = folder:moonshade("render", "a.frag", "-o", "-", "--size", "32x32")
    assert.equal(239, whole.stdout:byte(29))
    assert.same(whole, folder:moonshade("render", "a.frag", "-o", "-", "--size", "32x32", "--tile", "16"))
  end)

  it("and errors keep their lines, whether or not macros had to be expanded", function()
    for _, declaration in ipairs({ "float a, b[2];", "LET(a,\n b);" }) do
      local text = "#define LET(a, b) float a, \\\n b[2]\nvoid main() {\n" .. declaration .. "\n a = missing;\n}\n"
      folder:write("a.frag", text)
      local material = ms.ShaderMaterial { fragmentShader = { path = folder.path .. "/a.frag" } }
      local line = declaration:find("\n") and 6 or 5
      assert.matches(("a%%.frag:%d: .*missing"):format(line), select(2, pcall(colorOf, material)))
    end
  end)

  it("and structs that multiply without end are refused at their line", function()
    local lines = { "struct S0 { float x; };" }
    for i = 1, 60 do
      lines[i + 1] = ("struct S%d { S%d a, b; };"):format(i, i - 1)
    end
    folder:write("a.frag", table.concat(lines, "\n") .. "\nvoid main() { S60 s, t; }")
    local material = ms.ShaderMaterial { fragmentShader = { path = folder.path .. "/a.frag" } }
    assert.matches("a%.frag:62: .*too many members", select(2, pcall(colorOf, material)))
  end)

  it("and macros that multiply without end are refused at their line", function()
    local lines = { "#define M0 1.0 +" }
    for i = 1, 60 do
      lines[i + 1] = ("#define M%d M%d M%d"):format(i, i - 1, i - 1)
    end
    folder:write("a.frag", table.concat(lines, "\n") .. "\nvoid main() { gl_FragColor = vec4(M60 0.0); }")
    local material = ms.ShaderMaterial { fragmentShader = { path = folder.path .. "/a.frag" } }
    assert.matches("a%.frag:62: .*macros may expand to 1000000 tokens", select(2, pcall(colorOf, material)))
  end)
end)
