local ffi = require("ffi")
local moment = require("moonshade.base.moment")
local native = require("moonshade.native")
local renderer = require("moonshade.render.renderer")
local shadertoy = require("moonshade.loaders.shadertoy")
local shell = require("support.shell")

local function image(body)
  return "void mainImage(out vec4 o, vec2 p) { " .. body .. " }"
end

local COUNTER = '#iChannel0 "self"\n' .. image("o = texelFetch(iChannel0, ivec2(p), 0) + 1.0;")

describe("a Shadertoy file", function()
  local folder, toy, time, usual

  before_each(function()
    folder, usual = shell.folder(), { renderer.outputColorSpace, renderer.samples, renderer:getSize() }
    renderer:setSize(8, 4)
  end)

  after_each(function()
    folder:remove()
    renderer.outputColorSpace, renderer.samples = usual[1], usual[2]
    renderer:setSize(usual[3], usual[4])
  end)

  --- Draws a frame, and gives a pixel's red, green and blue.
  local function step(deltaTime, x, y)
    time = time + (deltaTime or 0.25)
    toy.update(deltaTime or 0.25, time)
    renderer:render(toy.scene, toy.camera)
    return { unpack({ renderer:readPixel(x or 0, y or 0) }, 1, 3) }
  end

  local function run(text, x, y)
    folder:write("main.frag", text)
    toy, time = shadertoy.definition(folder.path .. "/main.frag"), 0
    return step(nil, x, y)
  end

  local function writePicture(name, width, height, bytes)
    local pixels = ffi.new("uint8_t[?]", #bytes, bytes)
    local saved =
      native.C.ms_image_save(folder.path .. "/" .. name, ffi.new("ms_image", width, height, false, pixels), true)
    native.check(pixels and saved)
  end

  it("has the site's uniforms", function()
    assert.same({ 8, 4, 1 }, run(image("o.rgb = iResolution / 255.;")))
    assert.same({ 25, 25, 4 }, run(image("o.rgb = vec3(iTime * 100., iTimeDelta * 100., iFrameRate) / 255.;")))
    assert.same({ 200, 1, 100 }, run(image("o.rgb = vec3(iDate.x / 10., iDate.z, iSampleRate / 441.) / 255.;")))
    assert.same({ 5, 7, 0 }, run(image("o.rg = p * 2. / 255.;"), 2, 0))
  end)

  for name, text in pairs({
    ["names that only the desktop has taken"] = [[
      float fma(float a) { return a; } float noise2(float buffer) { return buffer; } int bitCount = 1;
      vec4 texture2D(sampler2D s, vec2 at) { return texture(s, at); }
      ]] .. image("float packed = 1., shared = fma(packed); o.g = noise2(shared) * texture2D(iChannel0, p).a;"),
    ["a version, precisions and uniforms of its own"] = [[#version 300 es
      precision mediump float; uniform vec3 iResolution; uniform sampler2D iChannel0;
      #if defined(GL_ES) && __VERSION__ == 300 && HW_PERFORMANCE == 1
      ]] .. image("o.g = iResolution.z;") .. "\n#endif",
    ["a macro over a uniform"] = "#define iTime (iTime * 4.)\n" .. image("o.g = iTime;"),
    ["a negative argument after a macro's minus"] = "#define LESS(a, b) a-b\n" .. image("o.g = LESS(.5, -.5);"),
    ["a missing include that an #if leaves out"] = '#ifdef ELSEWHERE\n#include "gone"\n#endif\n' .. image("o.g = 1.;"),
    ["a macro for mainImage"] = "#define mainImage(o, p) o.g = p.x * 2.",
    ["a macro that wraps mainImage"] = "void inner(out vec4 o, vec2 p);\n"
      .. image("inner(o, p); o = o.grba;")
      .. "\n#define mainImage inner\n"
      .. image("o.r = 1.;"),
    ["continued lines and comments"] = "#define ONE /* a\n */ 0.5 /* b\n*/ + \\\n 0.5 // c \\\n d\n"
      .. image("o.g = ONE;"),
    ["main() in place of mainImage"] = "void main() { gl_FragColor = vec4(0, iGlobalTime * 4., 0, 1); }",
    ["a cube map that it does not name"] = image("o.g = texture(iChannel1, p.xyy).a * textureLod(iChannel2, p, 0.).a;"),
    ["uniforms from #iUniform"] = "#iUniform float a = 0.5 in { 0.0, 5.0 } step 0.5\n"
      .. "#iUniform color3 b = color3(0, 2, 0)\n"
      .. image("o.rgb = a * b;"),
    ["an ivec2 made of fractions"] = "#iUniform ivec2 a = ivec2(0.9, 1.9)\n" .. image("o.rg = vec2(a);"),
    ["Windows line ends, a mark and a web page's spaces"] = "\239\187\191// é\r\n#define\194\160G 1.\r\n"
      .. image("o.g = G;"),
  }) do
    it("may have " .. name, function()
      assert.same({ 0, 255, 0 }, run(text))
    end)
  end

  it("starts variables of every kind at zero", function()
    local pixel = run([[
      #define V vec2
      #define SUM(n) for (int i; i < n; i++) o.b += 0.1;
      struct Hit { float t, list[2];
      #if 0
        float gone;
      #endif
      };
      float total, table[2 + 1]; Hit nearest;
      void bump(out float x) { x += 0.2; }
      ]] .. image([[
      float a = 9., b, c[2]; V v; Hit hits[2]; mat2 m;
      bump(a); SUM(2)
      for (int k; k < 3; k++) { float fresh; fresh += 0.2; o.g += fresh; }
      o.r = a + b + c[1] + v.y + hits[1].list[1] + m[1][1] + total + table[2] + nearest.t;]]))
    assert.same({ 51, 153, 51 }, pixel)
  end)

  it("reads pictures upright and undecoded, repeating unless told", function()
    writePicture("my map.PNG", 1, 2, { 200, 0, 0, 255, 100, 0, 0, 255 })
    local body = image("o.rgb = vec3(textureLod(iChannel5, vec2(0, 1.25), 0.).r, iChannelResolution[5].xy / 255.);")
    assert.same({ 100, 1, 2 }, run('#iChannel5 "file://my map.PNG" // a comment\n' .. body))
    assert.same({ 200, 1, 2 }, run('#iChannel5::WrapMode "Clamp"\n#iChannel5 "my map.PNG"\n' .. body))
  end)

  it("reads a cube map", function()
    for index, face in ipairs({ "px", "nx", "py", "ny", "pz", "nz" }) do
      writePicture("sky_" .. face .. ".png", 1, 1, { index, 0, 0, 255 })
    end
    local head = '#iChannel0 "file://sky_{}.png"\n#iChannel0::Type "CubeMap"\n'
    assert.same({ 4, 0, 0 }, run(head .. image("o = texture(iChannel0, vec3(0, -1, 0));")))
  end)

  it("steps its buffers once a frame, not while time stands, and anew when time or size changes", function()
    folder:write("parts/count.glsl", COUNTER)
    local body = image("o.rgb = vec3(texture(iChannel0, vec2(0.5)).a, texture(iChannel1, vec2(0.5)).r, iFrame) / 255.;")
    assert.same(
      { 1, 1, 0 },
      run('#iChannel0 "file://parts/count.glsl"\n#iChannel1 "file://parts/../parts/count.glsl"\n' .. body)
    )
    assert.same({ { 2, 2, 1 }, { 2, 2, 1 }, { 3, 3, 2 } }, { step(), step(0), step() })
    time = 0
    assert.same({ { 1, 1, 0 }, { 2, 2, 1 } }, { step(0), step() })
    renderer:setSize(4, 4)
    assert.same({ 1, 1, 0 }, step())
  end)

  it("may read its own last frame", function()
    assert.same({ { 51, 51, 51 }, { 102, 102, 102 } }, { run((COUNTER:gsub("1%.0", "0.2"))), step() })
  end)

  it("may name its own last frame as a file", function()
    for _, name in ipairs({ "file://self", "file://./self", "SELF", "file://main.frag", "../work/main.frag" }) do
      local text = COUNTER:gsub("1%.0", "0.2"):gsub("self", name)
      assert.same({ { 51, 51, 51 }, { 102, 102, 102 } }, { run(text), step() }, name)
    end
    folder:write("parts/count.txt", (COUNTER:gsub("self", "file://self")))
    local text = '#iChannel0 "file://parts/count.txt"\n#iChannel1 "file://keyboard"\n'
      .. image("o.rg = vec2(texture(iChannel0, p).r, iChannelResolution[1].y) / 255.;")
    assert.same({ { 1, 3, 0 }, { 2, 3, 0 } }, { run(text), step() })
  end)

  it("runs buffers that read each other in the order of their names", function()
    local add = image("o = texture(iChannel0, p) + 1.;")
    folder:write("a.glsl", '#iChannel0 "file://b.glsl"\n' .. add)
    folder:write("b.glsl", '#iChannel0 "file://a.glsl"\n' .. add)
    local body = image("o.rg = vec2(texture(iChannel0, p).r, texture(iChannel1, p).r) / 255.;")
    assert.same(
      { { 1, 2, 0 }, { 3, 4, 0 } },
      { run('#iChannel0 "file://a.glsl"\n#iChannel1 "file://b.glsl"\n' .. body), step() }
    )
  end)

  it("gives a buffer mipmaps when asked", function()
    folder:write("a.glsl", image("o.r = p.x < 4. ? float(iFrame + 1) * 0.4 : 0.;"))
    local head = '#iChannel0 "file://a.glsl"\n#iChannel0::MinFilter "LinearMipMapLinear"\n'
    assert.same(
      { { 51, 0, 0 }, { 102, 0, 0 } },
      { run(head .. image("o = textureLod(iChannel0, vec2(0), 9.);")), step() }
    )
  end)

  it("has the mouse with the site's signs", function()
    assert.same({ 100, 100, 100 }, run(image("o.rgb = (iMouse.xzw + 100.) / 255.;")))
    toy.mousemoved(7, 0)
    assert.same({ 100, 100, 100 }, step())
    toy.mousepressed(2, 1, 1)
    assert.same({ 102, 102, 100 + moment.height - 1 }, step())
    toy.mousemoved(5, 1)
    assert.same({ 105, 102, 97 }, step())
    toy.mousereleased(5, 1, 1)
    toy.mousemoved(6, 1)
    assert.same({ 105, 98, 97 }, step())
  end)

  it("keeps a click and a key for its buffers through a frame in which no time passes", function()
    local remember = image("o = max(texture(iChannel0, p), vec4(iMouse.w > 0., isKeyPressed(Key_A), 0, 0));")
    assert.same({ 0, 0, 0 }, run('#iChannel0 "self"\n#iKeyboard\n' .. remember))
    toy.mousepressed(2, 1, 1)
    toy.mousereleased(2, 1, 1)
    toy.keypressed("a", "a")
    assert.same({ { 0, 0, 0 }, { 255, 255, 0 } }, { step(0), step() })
  end)

  for name, text in pairs({
    ["#iKeyboard"] = "#iKeyboard\n"
      .. image("o.rgb = vec3(isKeyDown(Key_LeftArrow), isKeyPressed(Key_LeftArrow), isKeyToggled(37));"),
    ["a channel"] = '#iChannel0 "keyboard"\n'
      .. image("for (int i; i < 3; i++) o[i] = texelFetch(iChannel0, ivec2(37, i), 0).r;"),
  }) do
    it("has the keyboard through " .. name, function()
      assert.same({ 0, 0, 0 }, run(text))
      toy.keypressed("left", "left")
      assert.same({ { 255, 255, 255 }, { 255, 0, 255 } }, { step(), step() })
      toy.keyreleased("left", "left")
      assert.same({ 0, 0, 255 }, step())
    end)
  end

  for text, pattern in pairs({
    ['#include "common.glsl"\n' .. image("")] = "/common%.glsl:2: .*missing",
    ['\n#iChannel0 "file://broken.glsl"\n' .. image("")] = "/broken%.glsl:3: .*missing",
    ["#define A 1 \\\n + 2\n/*\n*/ float x;\n" .. image("o = missing;")] = "/main%.frag:5: .*missing",
    ["\nvoid mainImage(out vec3 o) {}"] = "/main%.frag:2: .*mainImage",
    ['#if 1\n#include "gone.glsl"\n#endif\n' .. image("")] = "/main%.frag:2: .*cannot include .*gone%.glsl",
    ["float alone;"] = "/main%.frag:1: there is no function mainImage",
    ['\n#iChannel0 "file://gone.png"\n' .. image("")] = "/main%.frag:2: .*gone%.png",
    ['\n#iChannel0 "file://gone.glsl"\n' .. image("")] = "/main%.frag:2: cannot read .*gone%.glsl",
    ['#iChannel0 "https://example.com/a.png"'] = "/main%.frag:1: inputs are local files",
    ['#iChannel0 "file://a.mp3"'] = "/main%.frag:1: sound and video are not supported",
    ['#iChannel0 "self"\n#iChannel0::WrapMode "Repat"'] = "/main%.frag:2: .*did you mean 'Repeat'",
    ["#iChannel0 self"] = "/main%.frag:1: write #iChannel0",
    ["#iKeybaord"] = "/main%.frag:1: .*did you mean 'iKeyboard'",
    ["#iUniform float a = 0,5"] = "/main%.frag:1: .*has 2",
  }) do
    it("names the place of the fault in: " .. text:gsub("\n", " "), function()
      folder:write("common.glsl", "\nfloat f() { return missing; }")
      folder:write("broken.glsl", "\n\n" .. image("o = missing;"))
      assert.matches(pattern, (select(2, pcall(run, text))))
    end)
  end

  it("is checked and printed with its buffers", function()
    local example = shell.root .. "/examples/ink/ink.frag"
    local printed = folder:moonshade("glsl", example)
    assert.same({ 0, "" }, { printed.status, printed.stderr })
    assert.matches("dye%.glsl: fragment shader.*vec2 flow = vec2%(0%);.*ink%.frag: fragment shader", printed.stdout)
  end)
end)
