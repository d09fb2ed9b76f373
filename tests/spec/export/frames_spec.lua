local pictures = require("support.pictures")
local shell = require("support.shell")

local HEAD = 'local ms, N = require "moonshade", require "moonshade.nodes"\n'
local CLOCK = 'ms.renderer.outputColorSpace = "linear"\n'
  .. "return { output = N.vec4(N.time * 10 / 255, N.step(0.5, N.screenUV.y), 0, 0.5), update = print }"
local HALVES = [[local left = N.screenUV.x:lessThan(0.5)
  return { output = N.vec4(N.select(left, N.color("#ff5500"), N.color("#2080c0")), N.select(left, 1, 0)) }]]
local STATIC = "return { output = N.vec4(N.vec3(N.hash(N.screenCoordinate.x + N.screenCoordinate.y * 999)), 1) }"

describe("an export", function()
  local folder

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  --- The options are split at spaces, and any further words are taken as they are.
  local function command(body, options, ...)
    folder:write("scene.lua", HEAD .. body)
    local words = { shell.launcher, "render", "scene.lua", ... }
    for word in options:gmatch("%S+") do
      table.insert(words, word)
    end
    return words
  end

  local function export(...)
    local result = folder:run(command(...))
    assert.same({ 0, "" }, { result.status, result.stderr })
    return result.stdout
  end

  local function picture(name)
    return pictures.read(folder.path .. "/" .. name)
  end

  it("numbers pictures from 0, at fixed steps", function()
    local printed = export(CLOCK, "-o 5%d-f%03d.png --size 2x2 --time 1 --frames 3 --fps 2")
    assert.equal("1\t1\n0.5\t1.5\n0.5\t2\n", printed)
    assert.equal("5%d-f000.png 5%d-f001.png 5%d-f002.png scene.lua", folder:list())
    assert.same(
      { { 10, 0, 0, 255 }, { 20, 0, 0, 255 } },
      { picture("5%d-f000.png").at(0, 0), picture("5%d-f002.png").at(0, 0) }
    )
  end)

  it("repeats bit for bit, from a cold cache or a warm one, and with stdin closed", function()
    local body = [[local box = ms.Mesh{ geometry = ms.BoxGeometry{}, material = ms.NormalMaterial{} }
      local function update(dt) box.rotation.y = box.rotation.y + dt * math.random() end
      return { scene = ms.Scene{ box }, update = update }]]
    for _, name in ipairs({ "%d.png", "1.mp4" }) do
      local options, file = "--size 32x32 --frames 2 --fps 1 -o " .. name, name:format(1)
      export(body, options)
      local first = folder:read(file)
      folder:write(file, "")
      local result = folder:run({ "sh", "-c", 'exec "$@" <&-', "sh", unpack(command(body, options)) })
      assert.same({ 0, "", true }, { result.status, result.stderr, first == folder:read(file) })
    end
  end)

  it("takes a still's name as it is", function()
    export(HALVES, "-o 50%done.png --size 2x2")
    assert.equal("50%done.png scene.lua", folder:list())
  end)

  it("gives stdout to opaque frames from the top down, and stderr to the script", function()
    local result = folder:run(command('io.write("early ")\n' .. CLOCK, "-o - --size 1x2 --frames 2 --fps 1"))
    assert.same({ 0, 0, 0, 255, 0, 255, 0, 255, 10, 0, 0, 255, 10, 255, 0, 255 }, { result.stdout:byte(1, -1) })
    assert.equal("early 0\t0\n1\t1\n", result.stderr)
  end)

  it("draws every step of a warm-up, and ends on the time asked for", function()
    local body = [[ms.renderer.outputColorSpace = "linear"
      return { output = N.rtt(function(previous) return previous + 10 / 255 end), update = print }]]
    assert.equal(
      "0\t0\n0.5\t0.5\n0.5\t1\n0.25\t1.25\n",
      export(body, "-o a.png --size 2x2 --time 1.25 --fps 2 --warmup")
    )
    assert.equal(40, picture("a.png").at(0, 0)[1])
  end)

  it("turns the camera once around what it looks at", function()
    local body = [[local scene = ms.Scene{ ms.Mesh{ geometry = ms.BoxGeometry{}, material = ms.BasicMaterial{},
        position = { 7, 0, 0 } } }
      local camera = ms.PerspectiveCamera{ position = { 0, 0, 4 }, parent = ms.Group{ position = { 7, 0, 0 } } }
      local function place() local p = camera:getWorldPosition() return math.floor(p.x + 0.5), math.floor(p.z + 0.5) end
      return { scene = scene, camera = camera, draw = function()
        ms.renderer:render(scene, camera)
        print(ms.renderer:readPixel(2, 2), place())
      end }]]
    assert.equal(
      "255\t7\t4\n255\t3\t0\n255\t7\t-4\n255\t11\t0\n",
      export(body, "-o %d.png --size 5x5 --frames 4 --turntable")
    )
  end)

  for name, case in pairs({
    ["leaves it alone"] = { "", "0 0 4,-4 0 0,0 0 -4,4 0 0,", "camera.position" },
    ["places it"] = { "camera.position = { 0, 0, 4 } camera:lookAt(0, 0, 0)", "0 0 4,-4 0 0,0 0 -4,4 0 0," },
    ["raises it"] = { "camera.position.y = t", "0 0 4,-4 1 0,0 2 -4,4 3 0," },
    ["steps it back"] = { "camera.position.z = camera.position.z + dt", "0 0 4,-5 0 0,0 0 -6,7 0 0," },
    ["starts to step it later"] = {
      "if t > 0 then camera.position.y = camera.position.y + 1 end",
      "0 0 4,-4 1 0,0 2 -4,4 3 0,",
    },
  }) do
    it("shows the turned camera to an update that " .. name, function()
      local body = [[local camera = ms.PerspectiveCamera{ position = { 0, 0, 4 } }
        local scene, seen = ms.Scene{ camera, ms.Mesh{ geometry = ms.BoxGeometry{} } }
        local function round(x) return math.floor(x + 0.5) end
        local function place(p) return ("%%d %%d %%d,"):format(round(p.x), round(p.y), round(p.z)) end
        return { scene = scene, camera = camera, update = function(dt, t)
          %s
          seen = place(%s)
        end, draw = function()
          assert(seen == place(camera:getWorldPosition()) and scene.children[1] == camera)
          assert(camera:getWorldDirection():dot(camera.position) < -3.9)
          io.write(seen)
        end }]]
      body = body:format(case[1], case[3] or "camera:getWorldPosition()")
      assert.equal(case[2], export(body, "-o %d.png --size 2x2 --frames 4 --fps 1 --turntable"))
    end)
  end

  it("turns the camera around the centre of an outline, where the scene has one", function()
    local body = [[local scene, camera = ms.Scene{}, ms.PerspectiveCamera{ position = { 0, 0, 4 } }
      scene._outline = { center = ms.vec3(1, 0, 2) }
      return { scene = scene, camera = camera, draw = function()
        print(math.floor(camera.position.x + 0.5), math.floor(camera.position.z + 0.5))
      end }]]
    assert.equal("0\t4\n2\t0\n", export(body, "-o %d.png --size 2x2 --frames 2 --turntable"))
  end)

  it("keeps linear light in an HDR file, whatever the tone mapping", function()
    for _, width in ipairs({ 3, 300 }) do
      export(
        [[ms.renderer.toneMapping = "aces"
        local ramp = N.floor(N.screenCoordinate.x) % 4 + 0.5
        return { scene = ms.Scene{ background = N.vec3(8, ramp, N.step(0.5, N.screenUV.y)) } }]],
        ("-o a.hdr --size %dx2"):format(width)
      )
      local read = picture("a.hdr")
      assert.same({ { 8, 0.5, 0, 1 }, { 8, (width - 1) % 4 + 0.5, 1, 1 } }, { read.at(0, 0), read.at(width - 1, 1) })
    end
  end)

  local function decoded(name, ...)
    local words = { "ffmpeg", "-v", "error", ... }
    for _, word in ipairs({ "-i", "file:" .. name, "-f", "rawvideo", "-pix_fmt", "rgba", "-" }) do
      table.insert(words, word)
    end
    return folder:run(words).stdout
  end

  for _, case in ipairs({
    { "mp4", 32, 16 },
    { "MP4", 33, 17 },
    { "webm", 33, 17 },
    { "mov", 32, 16 },
    { "gif", 33, 17 },
  }) do
    local name, width, height = "a:b $(touch c);%d." .. case[1], case[2], case[3]
    it(("makes a .%s of %dx%d with its colours, the same each time"):format(unpack(case)), function()
      local options = ("--size %dx%d --frames 3"):format(width, height)
      export(HALVES, options, "-o", name)
      local first, frames = folder:read(name), decoded(name)
      assert.equal(3 * width * height * 4, #frames)
      for channel, level in ipairs({ 255, 85, 0, 255 }) do
        assert.near(level, frames:byte(channel), 2)
      end
      export(HALVES, options, "-o", name)
      assert.same({ first, name .. " scene.lua" }, { folder:read(name), folder:list() })
    end)
  end

  it("keeps alpha in the videos that have it", function()
    for name, decoder in pairs({ ["a.webm"] = "libvpx-vp9", ["a.mov"] = "prores", ["a.gif"] = "gif" }) do
      export(HALVES, "--size 32x16 --frames 1 --transparent -o " .. name)
      local frames = decoded(name, "-c:v", decoder)
      assert.near(255, frames:byte(4), 2)
      assert.near(0, frames:byte(32 * 4), 2)
    end
  end)

  local function assertFailsCleanly(words, name, pattern)
    local result = folder:run(words)
    assert.matches(pattern, result.stderr)
    assert.same({ 1, "precious", name .. " scene.lua" }, { result.status, folder:read(name), folder:list() })
  end

  it("says so when ffmpeg is missing", function()
    folder:write("a.mp4", "precious")
    local words = { "PATH=/nowhere", unpack(command(HALVES, "-o a.mp4 --size 2x2 --frames 2")) }
    assertFailsCleanly(words, "a.mp4", "^moonshade: cannot write a%.mp4: ffmpeg .* not installed")
  end)

  it("says which encoder ffmpeg lacks", function()
    folder:write("a.mp4", "precious")
    local fake = assert(io.open(folder.home .. "/ffmpeg", "w"))
    fake:write("#!/bin/sh\necho \"Unknown encoder 'libx264'\" >&2\nexit 1\n")
    fake:close()
    folder:run({ "chmod", "+x", folder.home .. "/ffmpeg" })
    local words = { "PATH=" .. folder.home, unpack(command(HALVES, "-o a.mp4 --size 2x2 --frames 2")) }
    assertFailsCleanly(words, "a.mp4", "^moonshade: cannot write a%.mp4: the installed ffmpeg lacks the libx264")
  end)

  it("keeps every frame of a GIF at its highest rate", function()
    export(CLOCK, "-o a.gif --size 2x2 --frames 120 --fps 100")
    local words = { "ffprobe", "-v", "error", "-count_packets", "-show_entries", "stream=nb_read_packets", "a.gif" }
    assert.matches("nb_read_packets=120", folder:run(words).stdout)
  end)

  it("drops a video whose script fails halfway", function()
    folder:write("a.mp4", "precious")
    local body = 'return { output = N.vec4(1), update = function(_, t) assert(t < 2, "late") end }'
    assertFailsCleanly(command(body, "-o a.mp4 --size 2x2 --frames 5 --fps 1"), "a.mp4", "^scene%.lua:2: late\n$")
  end)

  for _, name in ipairs({ "a.png", "a.jpg", "a.hdr", "a.mp4", "a.gif" }) do
    it("leaves the old " .. name .. " when there is no room for the new", function()
      folder:write(name, "precious")
      local words = command(STATIC, "--size 128x128 --frames 1 -o " .. name)
      words = { "MESA_SHADER_CACHE_DISABLE=true", "sh", "-c", 'ulimit -f 4; exec "$@"', "sh", unpack(words) }
      assertFailsCleanly(words, name, "^moonshade: cannot write a%.%w+: .*File too large")
    end)
  end

  it("notices that ffmpeg failed, even when started with SIGCHLD ignored", function()
    folder:write("a.mp4", "precious")
    local words = command(STATIC, "--size 128x128 --frames 1 -o a.mp4")
    local line = 'ulimit -f 4; exec env --ignore-signal=CHLD "$@"'
    words = { "MESA_SHADER_CACHE_DISABLE=true", "sh", "-c", line, "sh", unpack(words) }
    assertFailsCleanly(words, "a.mp4", "^moonshade: cannot write a%.mp4: .*File too large")
  end)

  for _, signal in ipairs({ "INT", "KILL" }) do
    it("leaves nothing behind after SIG" .. signal, function()
      folder:write("a.mp4", "precious")
      local process = folder:start(command(CLOCK, "-o a.mp4 --size 16x16 --frames 100000000 --fps 1"))
      process:waitForOutput("1\t100\n")
      process:signal(signal)
      assert.is_true(process:waitForExit() > 128)
      assert.same({ "precious", "a.mp4 scene.lua" }, { folder:read("a.mp4"), folder:list() })
    end)
  end

  it("stops when the reader of its frames has gone", function()
    local words = command(HALVES, "-o - --size 64x64 --frames 100000000")
    assert.matches("Broken pipe", folder:run({ "sh", "-c", '"$@" | head -c 1', "sh", unpack(words) }).stderr)
  end)

  it("shows progress and the time left on a terminal", function()
    local body =
      "return { output = N.vec4(1), update = function() local t = ms.clock() repeat until ms.clock() > t + 0.11 end }"
    local line = shell.quote(command(body, "-o %d.png --size 2x2 --frames 3"))
    assert.matches("66%%  frame 2/3, 0:%d%d left", folder:run({ "script", "-qc", line, "/dev/null" }).stdout)
  end)

  for options, pattern in pairs({
    ["-o a.mp4"] = "a video needs %-%-frames",
    ["-o a.png --turntable"] = "%-%-turntable needs %-%-frames",
    ["-o a.png --frames 2"] = "as in a%%04d%.png\n",
    ["-o a.mp4 --frames 2 --transparent"] = "MP4 has no alpha",
    ["-o a.gif --frames 9 --fps 100.5"] = "a GIF holds from 0%.002 to 100 frames a second; got %-%-fps 100%.5",
    ["-o a.gif --frames 9 --fps 0.001"] = "a GIF holds from 0%.002",
    ["-o a.webm --frames 9 --fps 1001"] = "WebM holds .* to 1000 frames",
    ["-o a.mp4 --frames 9 --size 16386x2"] = "MP4 holds at most 16384 pixels a side",
    ["-o a.webm --frames 9 --size 2x16385"] = "WebM holds at most 16384 pixels a side",
    ["-o a.mov --frames 9 --size 16256x16256"] = "a video's frame holds",
    ["-o a.png --frames 0"] = "%-%-frames must be a whole number",
    ["-o a.png --fps 29,97"] = "%-%-fps must be",
    ["-o a.png --warmup --time=-1"] = "cannot be negative",
  }) do
    it("refuses " .. options, function()
      local result = folder:run(command(HALVES, options))
      assert.matches(pattern, result.stderr)
      assert.equal(2, result.status)
    end)
  end
end)
