local pictures = require("support.pictures")
local shell = require("support.shell")

local SCENE = [[
local ms = require "moonshade"
local model = ms.loadOBJ("square.obj")
model.scene:traverse(function(object)
  if object.isMesh then object.material = ms.BasicMaterial{ color = "#ff8000" } end
end)
return { scene = ms.Scene{ model.scene }, camera = ms.PerspectiveCamera{ position = { 0, 0, 1 } } }
]]

local PLAIN = [[
local ms = require "moonshade"
local app = dofile("scene.lua")
ms.renderer:setSize(8, 8)
ms.renderer:render(app.scene, app.camera)
print(ms.renderer:readPixel(4, 4))
for line in io.lines("/proc/self/maps") do io.stdout:write(line:match("/.*libmoonshade.*") or "", "\n") end
print(package.searchpath("moonshade", package.path))
]]

local function script(name)
  return shell.root .. "/scripts/" .. name
end

--- An OBJ file needs a plug-in, so this loads one.
local function assertWorks(folder, prefix)
  folder:write("scene.lua", SCENE)
  folder:write("square.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n")
  local drawn = folder:run({ prefix .. "/bin/moonshade", "render", "scene.lua", "-o", "out.png", "--size", "8x8" })
  assert.same({ 0, "" }, { drawn.status, drawn.stderr })
  assert.same({ 255, 128, 0 }, { unpack(pictures.read(folder.path .. "/out.png").at(4, 4), 1, 3) })

  local modules = prefix .. "/share/lua/5.1/"
  local plain = folder:run({ ("LUA_PATH=%s?.lua;%s?/init.lua;;"):format(modules, modules), "luajit", "-e", PLAIN })
  assert.same({ 0, "", "255\t128\t0\t255" }, { plain.status, plain.stderr, plain.stdout:match("[^\n]*") })
  assert.matches("libmoonshade-obj.so", plain.stdout, 1, true)
  for path in plain.stdout:gmatch("\n(/[^\n]*)") do
    assert.equal(folder.path, path:sub(1, #folder.path))
  end
  -- Nothing leads back to the checkout.
  for target in folder:run({ "find", prefix, "-type", "l", "-exec", "realpath", "{}", "+" }).stdout:gmatch("[^\n]+") do
    assert.equal(folder.path, target:sub(1, #folder.path))
  end
end

describe("an installed moonshade", function()
  local folder

  local function filesIn(name)
    return folder:run({ "find", name, "!", "-type", "d" }).stdout
  end

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  it("draws from the launcher and from plain luajit, wherever its prefix is moved", function()
    local result = folder:run({ script("install"), "my prefix" })
    assert.same({ 0, "" }, { result.status, result.stderr })
    assert.matches("Add " .. folder.path .. "/my prefix/bin to your PATH", result.stdout, 1, true)
    folder:run({ "mv", "my prefix", "moved on" })
    assertWorks(folder, folder.path .. "/moved on")
    assert.equal(0, folder:run({ "moved on/bin/moonshade", "new", "sketch" }).status)
  end)

  it("replaces an earlier one whole, and is removed without the user's own files", function()
    folder:write("p/lib/moonshade/notes.txt", "mine")
    folder:write("p/lib/moonshade/lua/dropped.lua", "")
    folder:write("p/lib/moonshade/installed-files", "lib/moonshade/lua/dropped.lua\n")
    assert.equal(0, folder:run({ script("install"), "p" }).status)
    assert.is_nil(folder:read("p/lib/moonshade/lua/dropped.lua"))
    assert.equal(0, folder:run({ script("install"), "--uninstall", "p" }).status)
    assert.equal("p/lib/moonshade/notes.txt\n", filesIn("p"))
    assert.matches("installed nothing", folder:run({ script("install"), "--uninstall", "p" }).stderr)
  end)

  it("does not replace a file that it did not install", function()
    folder:write("stage/opt/bin/moonshade", "mine")
    local result = folder:run({ "DESTDIR=" .. folder.path .. "/stage", script("install"), "/opt" })
    assert.same({ 1, "stage/opt/bin/moonshade\n" }, { result.status, filesIn("stage") })
    assert.matches("stage/opt/bin/moonshade is in the way", result.stderr)
  end)

  it("comes as a Debian package that names what its libraries and modules need", function()
    local result = folder:run({ script("package"), "." })
    assert.same({ 0, "" }, { result.status, result.stderr })
    local package = result.stdout:match("[^\n]*")
    local depends = folder:run({ "dpkg-deb", "--field", package, "Depends" }).stdout
    for _, name in ipairs({ "libsdl2", "libluajit", "libdraco", "libedit", "lua-argparse", "lua-cjson", "lua-yaml" }) do
      assert.matches(name, depends, 1, true)
    end
    assert.not_matches("%-dev", depends)
    folder:run({ "dpkg-deb", "--extract", package, "root" })
    assertWorks(folder, folder.path .. "/root/usr")
  end)
end)
