-- The GLSL of the built-in materials and the examples passes glslangValidator, as other drivers are stricter than Mesa.

local class = require("moonshade.base.class")
local graph = require("support.graph")
local ms = require("moonshade")
local samples = require("support.samples")
local shell = require("support.shell")
local stage = require("support.stage")

-- Fewer than any driver's limit of textures, with shadows and an environment.
local MAPS_AT_ONCE = 8

--- Meshes with the material as it comes, and with all its maps, a few at a time, and every strength above zero.
local function meshesOf(Material)
  local meshes = { ms.Mesh { geometry = ms.BoxGeometry {}, material = Material {} } }
  local Class, maps = class.of(meshes[1].material), {}
  for _, name in ipairs(class.assignableNames(Class)) do
    maps[#maps + 1] = name:find("[mM]ap$") and name or nil
  end
  for first = 1, math.max(#maps, 1), MAPS_AT_ONCE do
    local material = Material { vertexColors = true, clippingPlanes = { { normal = { 0, 1, 0 }, constant = 1 } } }
    for _, name in ipairs(class.assignableNames(Class)) do
      if material[name] == 0 and not name:find("^polygonOffset") then
        material[name] = 0.5
      end
    end
    for i = first, math.min(first + MAPS_AT_ONCE - 1, #maps) do
      material[maps[i]] = stage.solid(1, 2, 3)
    end
    local kind = #meshes % 2 == 1 and "SkinnedMesh" or "InstancedMesh"
    local mesh = ms[kind](unpack(samples.argumentsOf(kind)))
    mesh.material, mesh.castShadow, mesh.receiveShadow = material, true, true
    table.insert(meshes, mesh)
  end
  return meshes
end

describe("valid GLSL comes from", function()
  before_each(stage.reset)

  for _, model in ipairs(require("moonshade.materials.catalogue")) do
    local name = model .. "Material"
    it(name, function()
      local scene = ms.Scene(meshesOf(ms[name]))
      scene.fog, scene.environment = ms.Fog {}, stage.solid(9, 9, 9)
      scene:add(ms.DirectionalLight { castShadow = true }, ms.PointLight { castShadow = true }, ms.SpotLight {})
      ms.renderer.toneMapping = "agx"
      graph.validatePrograms(ms.renderer:compile(scene, stage.camera()))
    end)
  end

  for path in
    shell.output({ "find", shell.root .. "/examples", "-name", "*.lua", "-o", "-name", "*.frag" }):gmatch("[^\n]+")
  do
    if not path:find("/examples/models/") then
      it(path:match("examples/.*"), function()
        local folder, programs = shell.folder(), {}
        local result = folder:moonshade("glsl", path)
        folder:remove()
        assert.same({ 0, "" }, { result.status, result.stderr })
        local stages = result.stdout:gsub("// %-%-%-%- ([^\n]*): (%a+) shader %-%-%-%-\n", "\1%1\2%2\2")
        for label, name, text in stages:gmatch("\1([^\2]*)\2(%a+)\2([^\1]*)") do
          table.insert(programs, { label = label, [name] = text })
        end
        graph.validatePrograms(programs)
      end)
    end
  end
end)
