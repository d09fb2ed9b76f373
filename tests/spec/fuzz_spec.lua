-- A file that is damaged at random is drawn, or refused in words about the file, and never breaks the runtime.
-- glTF's mapping has more of this in loaders/gltf_faults_spec.lua, and EXIF in tests/c/image_test.c.

local N = require("moonshade.nodes")
local files = require("support.sample_files")
local models = require("support.models")
local ms = require("moonshade")
local mutate = require("support.mutate")
local seeds = require("support.seeds")
local shadertoy = require("moonshade.loaders.shadertoy")
local shell = require("support.shell")
local stage = require("support.stage")

local function drawModel(model)
  -- One material keeps the number of programs, and so the time, small.
  ms.renderer:render(ms.Scene { model.scene, overrideMaterial = ms.BasicMaterial {} }, stage.camera())
end

--- By format: the files to damage, and what a script does with them.
local FORMATS = {}

FORMATS["Cocos effects"] = { "sign.effect", "sign.effect", "sign.effect", "chunks/order.chunk" }
FORMATS["Cocos effects"].use = function(folder)
  local effect = ms.loadEffect(folder .. "sign.effect")
  stage.row({ ms.Material { effect = effect, technique = #effect.techniques } }):draw()
end

FORMATS["Cocos materials"] = { "sign.mtl", "sign.mtl", "sign.mtl", "picture.tga.meta", "sign.effect.meta" }
FORMATS["Cocos materials"].use = function(folder)
  stage.row({ ms.loadMaterial(folder .. "sign.mtl") }):draw()
end

FORMATS["Shadertoy shaders"] = { "toy.frag", "toy.frag", "toy.frag", "buffer.glsl", "common.glsl" }
FORMATS["Shadertoy shaders"].use = function(folder)
  local toy = shadertoy.definition(folder .. "toy.frag")
  toy.update(0, 0)
  ms.renderer:render(toy.scene, toy.camera)
end

FORMATS["GLSL materials"] = { "shader.frag", "shader.frag", "shader.vert", "common.glsl" }
FORMATS["GLSL materials"].use = function(folder)
  local material = ms.ShaderMaterial {
    vertexShader = { path = folder .. "shader.vert" },
    fragmentShader = { path = folder .. "shader.frag" },
    uniforms = { gain = 1 },
    defines = { ON = true },
    uniformsGroups = { ms.UniformsGroup { name = "Block", { name = "turn", value = ms.mat3() } } },
  }
  stage.row({ material }):draw()
end

FORMATS["GLSL functions"] = { "function.glsl" }
FORMATS["GLSL functions"].use = function(folder)
  stage.evaluate(N.vec4(N.glslFn(shell.read(folder .. "function.glsl"))(N.uv(), 1)))
end

FORMATS["OBJ models"] = { "model.obj", "paints.mtl" }
FORMATS["OBJ models"].use = function(folder)
  drawModel(ms.loadOBJ(folder .. "model.obj"))
end

FORMATS["glTF texts"] = { "model.gltf" }
FORMATS["glTF texts"].use = function(folder)
  drawModel(ms.loadGLTF(folder .. "model.gltf"))
end

FORMATS["colour tables"] = { "look.cube" }
FORMATS["colour tables"].use = function(folder)
  stage.evaluate(N.lut3D(N.vec3(0.5), ms.Texture { path = folder .. "look.cube" }))
end

local function isFault(message)
  return not message:find("^[^:\n]+:") or message:find("moonshade/[%w_/]+%.lua:%d+") or message:find("OpenGL")
end

describe("random damage", function()
  local first, last = seeds(200)
  local folder

  before_each(function()
    stage.reset()
    folder = models.open()
    folder:writeAll(files)
  end)

  after_each(models.close)

  for name, format in pairs(FORMATS) do
    it("to " .. name .. " gives a picture or a located error", function()
      local refusals, faults = 0, {}
      format.use(folder.path .. "/")
      for seed = first, last do
        math.randomseed(seed)
        local file = format[math.random(#format)]
        models.write(file, mutate(files[file]))
        models.warnings(function()
          local ok, problem = pcall(format.use, folder.path .. "/")
          refusals = refusals + (ok and 0 or 1)
          faults[#faults + 1] = not ok and isFault(problem) and ("seed %d, %s: %s"):format(seed, file, problem) or nil
        end)
        models.write(file, files[file])
      end
      assert.equal("", table.concat(faults, "\n"))
      assert.is_true(last - first < 100 or (refusals > 0 and refusals <= last - first))
    end)
  end

  it("to the program cache costs a link, and changes no pixel", function()
    local cache = os.getenv("XDG_CACHE_HOME") .. "/moonshade/programs/"
    local function draw()
      local value = stage.evaluate(N.vec4(N.uv() * 3, 7, 1))
      stage.collect()
      ms.programs:trim()
      return value
    end
    draw()
    shell.output({ "find", cache, "-type", "f", "-delete" })
    assert.equal(1, stage.growth("links", draw))
    assert.equal(0, stage.growth("links", draw))
    local entry = cache .. shell.output({ "ls", cache }):match("%S+")
    for seed = first, first + (last - first) / 4 do
      math.randomseed(seed)
      local sound = shell.read(entry)
      local at = math.random(seed % 2 == 0 and 32 or #sound)
      local flipped = sound:sub(1, at - 1) .. string.char(bit.bxor(sound:byte(at), 2 ^ (seed % 8))) .. sound:sub(at + 1)
      local file = assert(io.open(entry, "wb"))
      file:write(({ flipped, sound:sub(1, at - 1), mutate(flipped) .. "\0" })[seed % 3 + 1])
      file:close()
      local links = stage.growth("links", function()
        assert.same({ 1.5, 1.5, 7, 1 }, draw())
      end)
      assert.equal(1, links, "seed " .. seed)
    end
  end)
end)
