local N = require("moonshade.nodes")
local models = require("support.models")
local ms = require("moonshade")
local shading = require("support.shading")
local stage = require("support.stage")

-- It bulges a little, and its coordinates are stretched along u.
local SQUARE = [[
mtllib model.mtl
v -1 -1 0
v 1 -1 0
v 1 1 0
v -1 1 0
vt 0 0
vt 6 0
vt 6 1
vt 0 1
vn -0.01 -0.01 1
vn 0.01 -0.01 1
vn 0.01 0.01 1
vn -0.01 0.01 1
usemtl paint
f 1/1/1 2/2/2 3/3/3 4/4/4
]]

--- `rgba` is one row of a picture.
local function load(statements, rgba)
  models.write("map.png", models.png(rgba, #rgba / 4, 1))
  models.write("model.mtl", "newmtl paint\n" .. statements)
  return ms.loadOBJ(models.write("model.obj", SQUARE))
end

local function normalOf(statements)
  local model = load(statements, "\204\189\209\255")
  model.materials[1].outputNode = N.vec4(N.normalWorld, 1)
  return shading.pixel(shading.draw(ms.Scene { model.scene }, 9), 4, 4)
end

describe("an OBJ model's bump map", function()
  setup(models.open)
  teardown(models.close)
  before_each(stage.reset)

  it("is a normal map if it holds normals, and -bm is its strength", function()
    for _, keyword in ipairs({ "map_Bump", "bump", "norm" }) do
      stage.near({ 0.6, 0.48, 0.64 }, normalOf(keyword .. " map.png"))
      stage.near(ms.vec3(0.3, 0.24, 0.64):normalize(), normalOf(keyword .. " -bm 0.5 map.png"))
    end
    stage.near({ -0.6, 0.48, 0.64 }, normalOf("map_Bump -s -1 4 1 map.png"))
  end)

  it("is known for one among unused texels, or with its blue filled in", function()
    for _, rgba in ipairs({ ("\0\0\0\255"):rep(7) .. "\128\128\255\255", "\30\200\255\255\225\55\255\255" }) do
      local material = load("map_Bump map.png", rgba).materials[1]
      assert.is_true(material.normalMap ~= nil and material.bumpMap == nil)
    end
  end)

  it("stays a height if it is grey, a coloured picture, or the colour map", function()
    for _, case in ipairs({
      { "\201\201\201\255\199\200\203\255" }, -- a grey whose three equal numbers make a unit vector
      { "\0\0\0\255\255\255\255\255" },
      { "\220\200\180\255" },
      { "\20\40\120\255\128\128\255\255" },
      { "\128\128\255\255", "\nmap_Kd map.png" },
    }) do
      local material = load("map_Bump -bm 3 map.png" .. (case[2] or ""), case[1]).materials[1]
      assert.is_true(material.normalMap == nil and material.bumpMap ~= nil and material.bumpScale == 3)
    end
  end)
end)
