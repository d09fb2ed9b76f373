-- moonshade as it is where none of its optional libraries was found.

local models = require("support.models")
local shell = require("support.shell")
local terminal = require("support.terminal")
local xvfb = require("support.xvfb")

local GREEN = 'local N = require "moonshade.nodes"\nreturn { output = N.vec4(0, 1, 0, 1) }'

describe("a build with no optional library", function()
  local folder
  local usualLauncher = shell.launcher

  before_each(function()
    local build = usualLauncher:match("^.*/")
    folder = models.open()
    folder:run({ "cp", usualLauncher, build .. "libmoonshade.so", "." })
    folder:run({ "ln", "-s", shell.root .. "/lua", "lua" })
    folder:write("green.lua", GREEN)
    shell.launcher = folder.path .. "/moonshade"
  end)

  after_each(function()
    shell.launcher = usualLauncher
    models.close()
  end)

  local function assertNeeds(package, file, ...)
    local result = folder:run({ "LUA_CPATH=none", shell.launcher, "render", file, "-o", "out.png", ... })
    assert.equal(1, result.status)
    assert.matches("^[^\n]*needs the [^\n]*%(Debian's " .. package:gsub("%-", "%%-") .. "%)[^\n]*\n$", result.stderr)
  end

  it("draws, and names the package that a file needs", function()
    local result = folder:run({ "LUA_CPATH=none", shell.launcher, "render", "green.lua", "-o", "-", "--size", "1x1" })
    assert.same({ 0, "\0\255\0\255", "" }, { result.status, result.stdout, result.stderr })
    folder:writeAll({
      ["a.obj"] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
      ["a.webp"] = models.webp(models.CHART, 2, 2),
      ["webp.lua"] = 'require "moonshade".Texture { path = "a.webp" }',
      ["shape.lua"] = 'require "moonshade".ShapeGeometry {}',
      ["a.glb"] = models.quad():glb(),
      ["a.effect"] = "CCEffect %{ techniques: [] }%",
      ["effect.lua"] = 'require "moonshade".loadEffect "a.effect"',
    })
    assertNeeds("libtinyobjloader-dev", "a.obj")
    assertNeeds("libwebp-dev", "webp.lua")
    assertNeeds("libglu1-mesa-dev", "shape.lua")
    assertNeeds("lua-cjson", "a.glb")
    assertNeeds("lua-yaml", "effect.lua")
  end)

  it("opens plain models, and names the package that a compressed one needs", function()
    local draco, meshopt = models.quad(), models.quad()
    draco.json.meshes[1].primitives = { models.dracoPrimitive(draco, { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }) }
    meshopt.json.accessors[1].bufferView = models.meshoptView(meshopt, models.pack(models.QUAD), 12, "ATTRIBUTES")
    folder:writeAll({ ["plain.glb"] = models.quad():glb(), ["a.glb"] = draco:glb(), ["b.glb"] = meshopt:glb() })
    assert.equal(0, folder:moonshade("check", "plain.glb").status)
    assert.matches("^a%.glb: .*libdraco%-dev", folder:moonshade("check", "a.glb").stderr)
    assert.matches("^b%.glb: .*libmeshoptimizer%-dev", folder:moonshade("check", "b.glb").stderr)
  end)

  it("reads the plain data of a model that uses an extension and does not require it", function()
    local model, primitive = models.quad(models.unlit({ baseColorTexture = { index = 0 } }))
    local json = model.json
    models.texture(model)
    folder:write("plain.glb", model:glb())
    local webp = model:add("images", { bufferView = model:view(models.webp(models.CHART, 2, 2)) })
    local packed = models.meshoptView(model, models.pack(models.QUAD), 12, "ATTRIBUTES")
    json.textures[1].extensions = { EXT_texture_webp = { source = webp } }
    json.bufferViews[1].extensions = json.bufferViews[packed + 1].extensions
    primitive.extensions = models.dracoPrimitive(model, { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }).extensions
    json.extensionsUsed = { "EXT_texture_webp", "EXT_meshopt_compression", "KHR_draco_mesh_compression" }
    folder:write("both.glb", model:glb())
    local result = folder:moonshade("render", "both.glb", "-o", "-", "--size", "8x8")
    assert.equal("", result.stderr)
    assert.same(folder:moonshade("render", "plain.glb", "-o", "-", "--size", "8x8"), result)
  end)

  it("shows a window with no panel, says so once, and goes on reloading", function()
    local display = xvfb.start(folder)
    local process = display:open("green.lua", "600x400")
    display:xdotool("key", "F1")
    process:waitUntil(function()
      return process:stderr():find("\n")
    end, "a message")
    folder:write("green.lua", (GREEN:gsub("0, 1, 0", "0, 0, 1")))
    process:waitUntil(function()
      return display:pixel(586, 40) == "0 0 255"
    end, "blue")
    assert.matches("^moonshade: the window's panel needs [^\n]*libimgui%-dev[^\n]*\n$", process:stderr())
  end)

  it("has a REPL with plain lines", function()
    local tty = terminal.start(folder, 200)
    tty:enter('"$LAUNCHER" repl')
    tty:waitFor("libedit%-dev.*\n>$")
    tty:enter("6 * 7")
    tty:waitFor("\n42\n")
    tty:enter(":quit")
  end)
end)
