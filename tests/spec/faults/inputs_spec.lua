local shell = require("support.shell")

local HEAD = 'local ms, N = require "moonshade", require "moonshade.nodes"\n'
local PLAIN = "return { output = N.vec4(1) }"

-- One red pixel. An image's bytes tell its format, whatever its name.
local PICTURE = string.char(0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 0, 0, 255)

describe("an output", function()
  local folder

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  local function render(body, ...)
    folder:write("scene.lua", HEAD .. body)
    return folder:moonshade("render", "scene.lua", "--size", "2x2", "-o", ...)
  end

  local function assertRefused(result, output, input, bytes)
    assert.matches("cannot write " .. output .. ": this run reads that file", result.stderr, 1, true)
    assert.same({ 1, bytes or PICTURE }, { result.status, folder:read(input) })
  end

  it("never replaces a model's texture, under any spelling", function()
    folder:writeAll({
      ["chair.obj"] = "mtllib chair.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n",
      ["chair.mtl"] = "newmtl a\nmap_Kd maps/chair.png\n",
      ["maps/chair.png"] = PICTURE,
    })
    folder:run({ "sh", "-c", "ln -s maps/chair.png soft.png && ln maps/chair.png hard.png && ln -s maps linked" })
    local whole = folder.path .. "/maps/chair.png"
    for _, name in ipairs({
      "maps/chair.png",
      "maps/../maps//chair.png",
      "linked/chair.png",
      "soft.png",
      "hard.png",
      whole,
    }) do
      assertRefused(
        folder:moonshade("render", "chair.obj", "--size", "2x2", "-o", name),
        name,
        name:gsub("^/.*", "soft.png"),
        PICTURE
      )
    end
  end)

  for input, case in pairs({
    ["part.lua"] = { 'require "part"', "" },
    ["done.lua"] = { 'dofile "done.lua"', "" },
    ["data.txt"] = { 'io.open("data.txt"):read("*a")', "1" },
    ["lines.txt"] = { 'for _ in io.lines("lines.txt") do end', "1" },
    ["common.glsl"] = { [[ms.ShaderMaterial{ fragmentShader = '#include "common.glsl"\nvoid main() {}' }]], "// none" },
    ["scene.lua"] = { "", HEAD .. " " .. PLAIN },
  }) do
    it("never replaces " .. input .. " through a link", function()
      folder:write(input, case[2])
      folder:run({ "ln", "-s", input, "out.png" })
      assertRefused(render(case[1] .. " " .. PLAIN, "out.png"), "out.png", input, case[2])
    end)
  end

  it("of numbered pictures is refused before any is written", function()
    folder:write("f2.png", PICTURE)
    assertRefused(render('ms.Texture{ path = "f2.png" } ' .. PLAIN, "f%d.png", "--frames", "3"), "f2.png", "f2.png")
    assert.equal("f2.png scene.lua", folder:list())
  end)

  local function readingAt(time, name)
    local update = "function(_, t) if t == %d then pcall(ms.Texture, { path = '%s' }) end end"
    return ("return { output = N.vec4(1), update = %s }"):format(update:format(time, name))
  end

  it("never replaces what a frame reads, be that an earlier, the same or a later one", function()
    for time = 1, 9, 4 do
      folder:writeAll({ ["f5.png"] = PICTURE, ["f6.png"] = "next" })
      assertRefused(render(readingAt(time, "f5.png"), "f%d.png", "--frames", "10", "--fps", "1"), "f5.png", "f5.png")
      assert.equal("next", folder:read("f6.png"))
    end
  end)

  it("that is a video never replaces what its last frame reads", function()
    folder:write("a.gif", PICTURE)
    assertRefused(render(readingAt(2, "a.gif"), "a.gif", "--frames", "3", "--fps", "1"), "a.gif", "a.gif")
  end)

  it("replaces earlier outputs, also one that the script has looked at since saving it", function()
    local body = 'for _ = 1, 2 do ms.renderer:save("a.png") io.open("a.png"):read("*a") end ' .. PLAIN
    for _ = 1, 2 do
      folder:write("f1.png", "old")
      local result = render(body, "f%d.png", "--frames", "2")
      assert.same({ 0, "", "PNG" }, { result.status, result.stderr, folder:read("f1.png"):sub(2, 4) })
    end
  end)

  it("of renderer:save is refused at the script's line", function()
    folder:writeAll({
      ["a.png"] = PICTURE,
      ["a.lua"] = HEAD .. 'ms.Texture{ path = "a.png" }\nms.renderer:save("./a.png")',
    })
    local result = folder:moonshade("exec", "a.lua")
    assertRefused(result, "./a.png", "a.png")
    assert.matches("^a.lua:3: ", result.stderr)
  end)

  it("of :save spares a texture that a reload has reused, and that an editor has saved again", function()
    folder:writeAll({ ["a.png"] = PICTURE, ["new"] = PICTURE })
    folder:write("scene.lua", HEAD .. 'return { output = N.texture(ms.Texture{ path = "a.png" }) }')
    local lines = ':reload\nos.rename("new", "a.png")\n:reload\n:save a.png\n:save b.png\n:save b.png\n'
    local result = folder:run({ "sh", "-c", 'printf %s "$1" | "$0" repl scene.lua --size 2x2', shell.launcher, lines })
    assert.matches("^[^\n]*cannot write a.png: this run reads that file[^\n]*\n$", result.stderr)
    assert.same({ PICTURE, "a.png b.png scene.lua" }, { folder:read("a.png"), folder:list() })
  end)
end)

describe("a file of an unknown kind", function()
  local KINDS = "moonshade opens .lua, .frag, .glb, .glsl, .gltf and .obj files"

  it("is not run, by any command", function()
    local folder = shell.folder()
    folder:writeAll({ ["part.STEP"] = "print('ran')", Makefile = "all:\n\tcc a.c\n" })
    for _, words in ipairs({ {}, { "repl" }, { "check" }, { "glsl" }, { "render", "-o", "a.png" } }) do
      table.insert(words, "part.STEP")
      local result = folder:moonshade(unpack(words))
      local message = ("part.STEP: .STEP files are not supported (%s)\n"):format(KINDS)
      assert.same({ status = 1, stdout = "", stderr = message }, result)
    end
    assert.matches(KINDS, folder:moonshade("check", "Makefile").stderr, 1, true)
    folder:remove()
  end)
end)
