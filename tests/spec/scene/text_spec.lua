local N = require("moonshade.nodes")
local ms = require("moonshade")
local shell = require("support.shell")
local stage = require("support.stage")

local renderer = ms.renderer

local BLOCK, CENTRE = "█", { 0.5, 0.5 }

local function text(fields)
  fields.font = fields.font or "DejaVu Sans"
  return ms.Text(fields)
end

--- DejaVu Sans has 2,048 units to the em.
local function widthOf(words, font)
  return text({ text = words, size = 2048, font = font }):measure().width
end

--- A unit is a pixel, and the origin is the frame's top-left.
local function draw(...)
  local camera = ms.OrthographicCamera { left = 0, right = renderer.width, top = 0, bottom = -renderer.height }
  camera.position.z = 10
  renderer:render(ms.Scene { background = "black", ... }, camera)
end

--- The sum of one channel over the frame, or over some of its columns.
local function ink(channel, from, below)
  local sum = 0
  for y = 0, renderer.height - 1 do
    for x = from or 0, (below or renderer.width) - 1 do
      sum = sum + stage.pixel(x, y)[channel or 1]
    end
  end
  return sum
end

local function picture(words, fields)
  fields = fields or {}
  fields.text, fields.size = words, 12
  draw(text(fields))
  return stage.snapshot()
end

local function fontBytes()
  return shell.read(shell.output({ "fc-match", "-f", "%{file}", "DejaVu Sans" }))
end

describe("text", function()
  before_each(stage.reset)

  describe("layout", function()
    it("has the font's advances, kerning, ligatures and joined letters", function()
      stage.near({ 1540 }, { widthOf("H") })
      assert.is_true(widthOf("AV") < widthOf("A") + widthOf("V") - 60)
      stage.near({ widthOf("ﬁ"), widthOf("é") }, { widthOf("fi"), widthOf("e\204\129") })
      assert.is_true(widthOf("ببب") < 0.7 * 3 * widthOf("ب"))
    end)

    it("orders right-to-left words within a left-to-right line", function()
      assert.equal(picture("a \226\128\173בא\226\128\172 b"), picture("a אב b"))
      assert.not_equal(picture("a בא b"), picture("a אב b"))
    end)

    it("wraps at spaces and between ideographs, and cuts a word that is too long", function()
      local function lines(words, maxWidth)
        return text({ text = words, maxWidth = maxWidth }):measure().lines
      end
      assert.same(
        { 3, 2, 3, 4 },
        { lines("one two three\nfour", 4.4), lines("a\r\nb"), lines("日本語です", 2), lines("HHHH", 0.1) }
      )
      assert.equal(picture("one\ntwo"), picture("one two", { maxWidth = 30 }))
      assert.equal(3, lines("日本。語", 2))
      assert.equal(1, lines("one two", text({ text = "one two" }):measure().width))
    end)

    it("aligns lines, and starts a right-to-left paragraph on the right", function()
      assert.equal(picture("אב\nאבאב", { align = "right" }), picture("אב\nאבאב"))
      assert.not_equal(picture("אב\nאבאב", { align = "left" }), picture("אב\nאבאב"))
      draw(text { text = "█\n███", size = 6, align = "center", position = { 25.08, 0, 0 } })
      stage.near({ ink(1, 0, 32) }, { ink(1, 32) }, 1)
    end)

    it("puts its anchor at its position", function()
      local label = text { text = "H\nH", size = 2, lineHeight = 1.5, anchor = { 1, 0.5 }, position = { 5, 0, 0 } }
      local box = label:getBounds()
      stage.near({ 5 - 1540 / 1024, -3, 5, 3 }, { box.min.x, box.min.y, box.max.x, box.max.y })
    end)

    it("takes what its font lacks from another", function()
      stage.near({ 4096 }, { widthOf("日本") })
      assert.not_equal(picture("日"), picture("本"))
    end)

    it("shows bad UTF-8 as a replacement mark, and a byte order mark as nothing", function()
      assert.equal(picture("a�b"), picture("a\255b"))
      assert.equal(picture("ab"), picture("\239\187\191ab"))
    end)
  end)

  describe("ink", function()
    for _, font in ipairs({ "DejaVu Sans", "Cantarell" }) do
      it("has the area of its outlines at any size, in " .. font, function()
        local geometry = ms.TextGeometry { text = "g@", font = font, curveSegments = 16 }
        local p, area = geometry.position, 0
        for i = 1, #p, 9 do
          local twice = (p[i + 3] - p[i]) * (p[i + 7] - p[i + 1]) - (p[i + 4] - p[i + 1]) * (p[i + 6] - p[i])
          area = area + math.max(twice, 0) / 2
        end
        renderer:setSize(96, 80)
        for _, size in ipairs({ 4, 8, 50 }) do
          draw(text { text = "g@", font = font, size = size, position = { 2.3, -2.6, 0 } })
          stage.near({ 1 }, { ink() / size ^ 2 / area }, 0.02)
        end
      end)
    end

    it("has an edge one pixel wide, however large", function()
      draw(text { text = "H", size = 2048, position = { -201 + 20.5, 1200, 0 } }) -- its stem starts at 201
      stage.near({ 0, 0.5, 1 }, { stage.pixel(19, 8)[1], stage.pixel(20, 8)[1], stage.pixel(21, 8)[1] }, 0.02)
    end)

    it("has an outline of the given width, which covers no neighbour and blends once", function()
      local label = text { text = "H", size = 128, color = "red", position = { 10 - 201 / 16, 40, 0 } }
      label.outline = { width = 3, color = "lime" }
      draw(label)
      stage.near({ 0, 0, 0, 1 }, { stage.pixel(6, 8)[1], stage.pixel(6, 8)[2], unpack(stage.pixel(7, 8), 1, 2) }, 0.02)
      label.opacity = 0.5
      draw(label)
      stage.near({ 0.5, 0, 0 }, stage.pixel(11, 8))
      stage.near({ 0, 0.5, 0 }, stage.pixel(8, 8))
      draw(text { text = "ll", size = 14, color = "red", position = { 9, 0, 0 } })
      local plain = ink()
      draw(text { text = "ll", size = 14, color = "red", position = { 9, 0, 0 }, outline = { width = 4 } })
      stage.near({ plain }, { ink() }, 0.2)
    end)

    it("is shaded by a material's slots, by place in the box and by glyph", function()
      local material = ms.BasicMaterial { colorNode = N.vec3(N.uv().x, N.float(N.instanceIndex) / 2, 1) }
      local label = text { text = BLOCK:rep(3), size = 16, material = material, color = { 1, 1, 0.5 } }
      draw(label)
      stage.near({ 30.5 / label:measure().width, 1, 0.5 }, stage.pixel(30, 8))
      stage.near({ 0, 0, 0 }, stage.pixel(40, 8))
      material.positionNode = N.positionLocal + N.vec3(20, 0, 0)
      draw(label)
      stage.near({ 0, 0.5 }, { stage.pixel(10, 8)[3], stage.pixel(50, 8)[3] })
    end)

    it("faces the camera as a billboard, and is picked there", function()
      local fields = { rotation = { 0, 1.2, 0.5 }, billboard = true }
      assert.equal(picture("Hi"), picture("Hi", fields))
      local label = text { text = "Hi", size = 0.5, rotation = { 0, math.pi / 2, 0 }, billboard = true }
      assert.equal(label, renderer:raycast(ms.Scene { label }, stage.camera(), 35, 11).object)
    end)

    it("casts the shadow of its letters, which follows their words and opacity", function()
      local label = text { text = BLOCK, anchor = CENTRE, position = { -1, 0, 1 }, castShadow = true }
      local scene = ms.Scene {
        label,
        stage.quad(ms.LambertMaterial {}, { scale = 4, receiveShadow = true }),
        ms.DirectionalLight { position = { -5, 0, 5 }, castShadow = true, intensity = 3 },
      }
      assert.is_true(stage.colorAt(scene)[1] < 0.05)
      label.opacity = 0
      assert.is_true(stage.colorAt(scene)[1] > 0.5)
      label.opacity, label.text = 1, "O"
      assert.is_true(stage.colorAt(scene)[1] > 0.5)
    end)
  end)

  it("stands upright in an overlay, as text and as solid letters", function()
    local upright = picture("Tg")
    renderer:render(N.vec4(0, 0, 0, 1))
    renderer:render(ms.Overlay { text { text = "Tg", size = 12 } })
    local flat = stage.snapshot()
    for i = 1, #flat do
      stage.near({ upright:byte(i) }, { flat:byte(i) }, 2)
    end
    local geometry = ms.TextGeometry { text = "T", font = "DejaVu Sans", size = 16 }
    renderer:render(N.vec4(0, 0, 0, 1))
    renderer:render(ms.Overlay { ms.Mesh { geometry = geometry:clone() } })
    stage.near({ 1, 0 }, { stage.pixel(1, 3)[1], stage.pixel(1, 14)[1] })
  end)

  it("is hit anywhere in its box", function()
    local label = text { text = "O", anchor = CENTRE, position = { 0, 0, -2 } }
    local hit = ms.raycast(label, { 0, 0, 0 }, { 0, 0, -1 })
    stage.near({ 2, 0.5, 0.5, 1 }, { hit.distance, hit.uv.x, hit.uv.y, hit.normal.z })
    assert.is_nil(ms.raycast(label, { 0.5, 0, 0 }, { 0, 0, -1 }))
  end)

  it("is one draw with many others, and shows each change in a scene that stands still", function()
    local scene = ms.Scene { background = "black" }
    for i = 1, 600 do
      text { text = ("x"):rep(i % 20), size = 0.01, position = { -1.9, 0, 0 }, parent = scene }
    end
    local label = text { text = "", position = { 30, 0.5, 0 }, anchor = { 1, 0 }, parent = scene }
    stage.colorAt(scene)
    stage.near({ 0, 0, 0 }, stage.colorAt(scene))
    local links = stage.growth("links", function()
      label.text = BLOCK:rep(40)
      stage.near({ 1, 1, 1 }, stage.colorAt(scene, 0.3))
      label.color = "red"
      stage.near({ 1, 0, 0 }, stage.colorAt(scene, 0.3))
    end)
    assert.same({ 0, 1 }, { links, renderer.info.drawCalls })
  end)

  it("keeps a change to its default material to itself", function()
    local first, second = text { text = BLOCK, size = 16 }, text { text = BLOCK, size = 16, position = { 30, 0, 0 } }
    first.material.color = "red"
    draw(first, second)
    stage.near({ 1, 0, 1 }, { stage.pixel(5, 8)[1], stage.pixel(5, 8)[2], stage.pixel(35, 8)[2] })
  end)

  it("is cloned with its style", function()
    local label =
      text { text = "Hi", size = 12, font = "DejaVu Serif", color = "red", outline = { width = 1, color = "blue" } }
    draw(label)
    local before, copy = stage.snapshot(), label:clone()
    label:dispose()
    draw(copy)
    assert.equal(before, stage.snapshot())
  end)

  describe("fonts", function()
    it("are found by family, style, full name or file", function()
      local folder = shell.folder()
      finally(function()
        folder:remove()
      end)
      folder:write("My Font.TTF", fontBytes())
      assert.equal(widthOf("Hi"), widthOf("Hi", folder.path .. "/My Font.TTF"))
      assert.equal(widthOf("Hi", "DejaVu Sans Bold"), widthOf("Hi", "dejavu sans:bold"))
      assert.is_true(widthOf("Hi", "DejaVu Sans Bold") > widthOf("Hi"))
      assert.equal(widthOf("Hi", "sans-serif"), ms.Text({ text = "Hi", size = 2048 }):measure().width)
    end)

    it("draw or raise, whichever of their bytes are spoilt", function()
      local folder, sound = shell.folder(), shell.read(shell.output({ "fc-match", "-f", "%{file}", "Cantarell" }))
      finally(function()
        folder:remove()
      end)
      for seed = 1, 30 do
        math.randomseed(seed)
        local at, name = math.floor((#sound) ^ math.random()), seed .. ".otf"
        folder:write(
          name,
          sound:sub(1, at) .. string.char(math.random(0, 255)):rep(seed * 8) .. sound:sub(at + seed * 8 + 1)
        )
        local ok, problem = pcall(picture, "Sphinx fjord 19", { font = folder.path .. "/" .. name })
        assert(ok or problem:find(name, 1, true), problem)
      end
    end)

    it("that are missing or damaged are named, and the text keeps its own", function()
      local folder, label = shell.folder(), text { text = "H", size = 2048 }
      finally(function()
        folder:remove()
      end)
      folder:write("cut.ttf", fontBytes():sub(1, 60000))
      folder:write("words.otf", "no font")
      local fonts = { "No Such Family", "missing.ttf", folder.path .. "/cut.ttf", folder.path .. "/words.otf" }
      for _, font in ipairs(fonts) do
        stage.raises(function()
          label.font = font
        end, font)
      end
      label.text = "HH"
      assert.same({ "DejaVu Sans", 3080 }, { label.font, label:measure().width })
    end)
  end)

  it("refuses a text beyond its limit, and a material in GLSL", function()
    stage.raises(function()
      ms.Text { text = ("x"):rep(2 ^ 20 + 1) }
    end, "1048576")
    local material = ms.ShaderMaterial(require("support.samples").argumentsOf("ShaderMaterial")[1])
    stage.raises(function()
      ms.Text { material = material }
    end, "GLSL")
  end)

  it("is extruded where it would be drawn, with its holes open", function()
    local geometry = ms.TextGeometry { text = "O", font = "DejaVu Sans", anchor = CENTRE, depth = 0.5 }
    local mesh = ms.Mesh { geometry = geometry }
    assert.is_nil(ms.raycast(mesh, { 0, 0, 2 }, { 0, 0, -1 }))
    stage.near({ 1.5 }, { ms.raycast(mesh, { 0.29, 0, 2 }, { 0, 0, -1 }).distance })
    geometry.text = BLOCK
    stage.near({ 1.5 }, { ms.raycast(mesh, { 0, 0, 2 }, { 0, 0, -1 }).distance })
    geometry.text = " "
    assert.equal(0, geometry.vertexCount)
  end)
end)
