local ms = require("moonshade")
local shell = require("support.shell")
local stage = require("support.stage")
local values = require("support.values")

local CORNERS = "v -0.5 -0.5 0\nv 0.5 -0.5 0\nv 0.5 0.5 0\nv -0.5 0.5 0\n"
local QUAD = CORNERS .. "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\nusemtl my paint\nf 1/1/1 2/2/1 3/3/1 4/4/1\n"

--- An uncompressed TGA file: red on the left, and green on the right, which is half clear.
local PICTURE = string.char(0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 32, 8, 0, 0, 255, 255, 0, 255, 0, 128)

describe("loadOBJ", function()
  local folder

  before_each(function()
    stage.reset()
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
  end)

  local function load(text)
    folder:write("model.obj", text)
    return ms.loadOBJ(folder.path .. "/model.obj").scene
  end

  local function geometryOf(text)
    return load(text).children[1].geometry
  end

  local function materialOf(statements)
    folder:write("paints.mtl", "newmtl my paint\n" .. statements)
    return load("mtllib paints.mtl\n" .. QUAD).children[1].material
  end

  --- What a process that loads the model prints, with the count of its meshes on stdout.
  local function run(text)
    folder:write("model.obj", text)
    folder:write("load.lua", 'print(#require("moonshade").loadOBJ("model.obj").scene.children)')
    return folder:moonshade("exec", "load.lua")
  end

  --- The areas of the triangles that face +Z, and of those that face away.
  local function areasOf(geometry)
    local points, index, front, back = geometry.position, geometry.index, 0, 0
    for i = 1, #index, 3 do
      local a, b, c = index[i] * 3, index[i + 1] * 3, index[i + 2] * 3
      local area = (points[b + 1] - points[a + 1]) * (points[c + 2] - points[a + 2])
        - (points[b + 2] - points[a + 2]) * (points[c + 1] - points[a + 1])
      front, back = front + math.max(area / 2, 0), back - math.min(area / 2, 0)
    end
    return { front, back }
  end

  local function polygon(points, shift)
    local lines, corners = {}, {}
    for i = 1, #points / 2 do
      lines[i], corners[i] = ("v %f %f 0\n"):format(points[i * 2 - 1] + shift, points[i * 2] - shift), i
    end
    return table.concat(lines) .. "f " .. table.concat(corners, " ") .. "\n"
  end

  it("draws a textured face, upright and in its colours", function()
    folder:write("picture.tga", PICTURE)
    folder:write("paints.mtl", "newmtl my paint\nKs 0 0 0\nmap_Kd picture.tga\n")
    local scene = ms.Scene { load("mtllib paints.mtl\n" .. QUAD), ms.AmbientLight { intensity = math.pi } }
    scene.children[1].children[1].material.map.filter = "nearest"
    stage.near({ 1, 0, 0 }, stage.colorAt(scene, -0.25))
    stage.near({ 0, 1, 0 }, stage.colorAt(scene, 0.25))
  end)

  it("reads the same model however it is spelled", function()
    local clean = geometryOf(QUAD)
    assert.same({ 4, { 0, 1, 2, 0, 2, 3 } }, { clean.vertexCount, clean.index })
    for name, text in pairs({
      windows = "\239\187\191" .. QUAD:gsub("\n", " \r\n") .. "\26",
      oldMac = QUAD:gsub("\n", "\r"),
      tabs = QUAD:gsub(" ", "\t "):gsub("\n", "\n  "),
      capitals = QUAD:upper(),
      commas = QUAD:gsub("%.", ","),
      comments = "# v 9 9 9\n" .. QUAD:gsub("\n", " # 7 7\n"),
      continued = QUAD:gsub(" 3/", " \\\n3/"):gsub("v 0.5 ", "v 0.5\\\r\n"),
      unended = QUAD:sub(1, -2),
      exponents = QUAD:gsub(" 0%.5", " +5E-001"):gsub("%-0%.5", "-.5"),
      hugeZero = QUAD:gsub(" 0\n", " 0e999\n"),
      negative = QUAD:gsub("f .*", "f -4/-4/-1 -3/-3/-1 -2/-2/-1 -1/-1/-1\n"),
      forward = QUAD:match("f .*") .. QUAD:gsub("f .*", ""),
      noNormals = QUAD:gsub("vn 0 0 1\n", ""),
      zeroNormals = QUAD:gsub("/1([ \n])", "/0%1"),
      nanNormals = QUAD:gsub("vn 0 0 1", "vn -1.#IND00 nan -nan(ind)"),
      collapsed = QUAD .. "f 1 2\n",
    }) do
      local read = geometryOf(text)
      for _, list in ipairs({ "position", "normal", "uv", "index" }) do
        assert.same(clean[list], read[list], name .. " " .. list)
      end
    end
  end)

  it("fills a concave polygon of 40,000 corners, and one that crosses itself", function()
    local saw, bow = { 0, 1, 0, -1, 40000, -1 }, { 0, 0, 4, 4, 4, 0 }
    for i = 40000, 1, -1 do
      saw[#saw + 1], saw[#saw + 2] = i, 1 - i % 2
    end
    values.near({ 60000, 0 }, areasOf(geometryOf(polygon(saw, 0))))
    for i = 0, 99 do
      bow[#bow + 1], bow[#bow + 2] = i == 0 and 0 or -2, 4 - math.max(i - 1, 0) * 4 / 98
    end
    values.near({ 16, 0 }, areasOf(geometryOf(polygon(bow, 0))))
  end)

  it("fills concave and very large polygons exactly, wherever they lie", function()
    local comb = { 0, 0, 5, 0, 5, 3, 4, 3, 4, 1, 3, 1, 3, 3, 2, 3, 2, 1, 1, 1, 1, 3, 0, 3 }
    local frame = { 0, 0, 3, 0, 3, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1 }
    local saw = { 0, 1, 0, -1, 600, -1 }
    for i = 600, 1, -1 do
      saw[#saw + 1], saw[#saw + 2] = i, 1 - i % 2
    end
    for _, shift in ipairs({ 0, 100, -100 }) do
      values.near({ 11, 0 }, areasOf(geometryOf(polygon(comb, shift))))
      values.near({ 8, 0 }, areasOf(geometryOf(polygon(frame, shift))))
      values.near({ 1, 0 }, areasOf(geometryOf(polygon({ 0, 0, 1, 1, 2, 0, 1, 2 }, shift))))
      values.near({ 900, 0 }, areasOf(geometryOf(polygon(saw, shift))))
    end
  end)

  it("makes missing normals flat, or smooth within a smoothing group", function()
    local roof = "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\n%sf 1 2 3\n%sf 2 1 4\n"
    local slope = math.sqrt(0.5)
    for _, groups in ipairs({ { "", "" }, { "s off\n", "" }, { "s 1\n", "s 2\n" } }) do
      local flat = geometryOf(roof:format(unpack(groups)))
      assert.equal(6, flat.vertexCount)
      stage.near({ slope, slope, 0 }, flat.normal, 1e-6)
    end
    assert.equal(4, geometryOf(roof:format("s 1\n", "")).vertexCount)
    stage.near({ 0, 1, 0 }, geometryOf(roof:format("s 1\n", "g other side\n")).normal, 1e-6)
  end)

  it("gives a mesh for each object, with a group for each material", function()
    local faces = "usemtl a\no my  box\nf 1 2 3\nusemtl b\nf 1 3 4\nusemtl a\nf 2 3 4\ng empty\ng lid\nf 1 2 4\n"
    local box, lid, none = unpack(load(CORNERS .. faces).children)
    assert.same({ "my box", "lid" }, { box.name, lid.name, none })
    assert.same({ { start = 0, count = 6 }, { start = 6, count = 3 } }, box.geometry.groups)
    assert.same({ "a", "b" }, { box.material[1].name, box.material[2].name })
    assert.equal(box.material[1], lid.material)
  end)

  it("lists its scene and each of its materials, as a glTF model does", function()
    folder:write("model.obj", CORNERS .. "usemtl b\nf 1 2 3\nusemtl a\nf 1 3 4\no lid\nusemtl b\nf 2 3 4\n")
    local model = ms.loadOBJ(folder.path .. "/model.obj")
    assert.same({ 1, 2 }, { #model.scenes, #model.materials })
    assert.equal(model.scene, model.scenes[1])
    assert.equal(model.scene.children[2].material, model.materials[1])
    assert.equal("a", model.materials[2].name)
  end)

  it("reads lines, points and clouds, with their colours", function()
    local mesh, line, points = unpack(load(CORNERS .. "p 1 2\nl 1 2 3\nf 1 2 3\n").children)
    assert.same({ true, true, true }, { mesh.isMesh, line.isLineSegments, points.isPoints })
    assert.same({ 0, 1, 1, 2 }, line.geometry.index)
    for _, text in ipairs({ "v 1 2 3 1 0.4 0\nv 4 5 6\n", "v 1 2 3 255 102 0\nv 4 5 6 255 255 255\n" }) do
      local cloud = load(text).children[1]
      assert.same({ true, true }, { cloud.isPoints, cloud.material.vertexColors })
      stage.near({ 1, 0.1329, 0 }, cloud.geometry.color, 1e-4)
    end
  end)

  it("maps an MTL file's values to a Phong material", function()
    local paint = materialOf("Kd 1 0,4 0 # orange\r\n\tks 1\rKe 0 0 \\\n 1\nNs 80\nTr 0.25\nillum 2\nmap_Kd \n")
    stage.near({ 1, 0.1329, 0 }, paint.color, 1e-4)
    assert.same({ 0xffffff, 0x0000ff }, { paint.specular:getHex(), paint.emissive:getHex() })
    assert.same({ 80, 0.75, true, true }, { paint.shininess, paint.opacity, paint.transparent, paint.isPhongMaterial })
    assert.is_false(materialOf("d 1\nTr 1\n").transparent)
  end)

  it("reads maps with their options, and what exporters mean by them", function()
    folder:write("a b.tga", PICTURE)
    local paint = materialOf("Kd 0 0 0\nmap_Kd -s 2 3 1 -o 0.5 a b.tga\nmap_d a b.tga\nbump -clamp on -bm 4 a b.tga")
    assert.same({ 0xffffff, true, 4 }, { paint.color:getHex(), paint.transparent, paint.bumpScale })
    values.near({ 2, 3, 0.5, 0 }, { paint.map.tiling.x, paint.map.tiling.y, paint.map.offset.x, paint.map.offset.y })
    assert.same({ "repeat", "clamp", "linear" }, { paint.map.wrap, paint.bumpMap.wrap, paint.bumpMap.colorSpace })
    assert.is_nil(paint.alphaMap)
  end)

  it("finds files by the names that Windows gives them", function()
    folder:write("Maps/caf\195\169 wall.tga", PICTURE)
    folder:write("Textures/lost.tga", PICTURE)
    for _, name in ipairs({
      ".\\maps\\CAF\195\169 Wall.TGA",
      '"Maps\\\\caf\195\169 wall.tga"',
      "C:\\Users\\Me\\My Model\\Maps\\caf\233 wall.tga",
      "/home/nobody/lost.tga",
    }) do
      assert.equal(2, materialOf("map_Kd " .. name .. " \r\n").map.width, name)
    end
    folder:write("My Paints.mtl", "\239\187\191newmtl My  Paint \r\nNs 7")
    folder:write("other.mtl", "")
    for _, names in ipairs({ "my paints.MTL", "other.mtl my paints.mtl" }) do
      assert.equal(7, load("mtllib " .. names .. "\n" .. QUAD).children[1].material.shininess)
    end
  end)

  it("warns of what is missing, and still gives the model", function()
    folder:write("broken.png", "not a picture")
    folder:write("paints.mtl", "newmtl my paint\nmap_Kd gone.png\nbump broken.png\nnorm /dev/stdin")
    local result = run("mtllib paints.mtl\n" .. QUAD .. "usemtl odd\nf 1 2 3\nsurf 0 1\n")
    assert.same({ 0, "1\n" }, { result.status, result.stdout })
    for _, warning in ipairs({
      "paints.mtl:2: cannot find the texture gone.png",
      "paints.mtl:3: [^\n]*broken.png",
      "paints.mtl:4: cannot find",
      "model.obj:13: no MTL file has the material 'odd'",
      "model.obj:15: 'surf' is passed over",
    }) do
      assert.matches(warning, result.stderr)
    end
    result = run("mtllib gone.mtl\n" .. QUAD)
    assert.same(
      { "1\n", "load.lua:1: warning: model.obj:1: cannot find gone.mtl, so its materials are plain\n" },
      { result.stdout, result.stderr }
    )
  end)

  it("refuses a damaged file, with its line and the cause", function()
    for text, message in pairs({
      [CORNERS .. "f 1 2 5\n"] = "model.obj:5: there is no vertex 5: the file has 4",
      [CORNERS .. "f 1 2 99999999999\n"] = "model.obj:5: there is no vertex 99999999999",
      [CORNERS .. "f 0 1 2\n"] = "model.obj:5: there is no vertex 0",
      [CORNERS .. "\r\nf -5 1 2\n"] = "model.obj:6: there is no vertex -5",
      [CORNERS .. "vt 0 0\nf 1/1 2/2 3/1\n"] = "model.obj:6: there is no texture coordinate 2",
      [CORNERS .. "f 1 2 x\n"] = "model.obj:5: 'x' is not a corner",
      [CORNERS .. "f 1 2"] = "model.obj:5: this element needs 3 corners, and has 2 (is the file cut short?)",
      ["v 1 2\n"] = "model.obj:1: a vertex needs 3 numbers",
      ["v 1 nan 3\n"] = "model.obj:1: 'nan' is not a finite number",
      ["v 1 1e39 3\n"] = "model.obj:1: '1e39' is not a finite number",
      ["v 1, 2, 3\n"] = "model.obj:1: '1,' is not",
      ["<html>\n"] = "model.obj:1: this is not an OBJ model",
      ["\255\254v\0 \0"] = "model.obj: this file is saved as UTF-16",
      [""] = "model.obj: it has no vertices",
      ["mtllib https://example.invalid/a.mtl\n" .. QUAD] = "model.obj:1: https://example.invalid/a.mtl is on a network",
    }) do
      values.raises(message, function()
        load(text)
      end)
    end
    values.raises('paints.mtl:3: Kd takes numbers, got "red"', function()
      materialOf("\nKd red")
    end)
    values.raises("gone.obj: No such file", function()
      ms.loadOBJ(folder.path .. "/gone.obj")
    end)
  end)
end)
