local N = require("moonshade.nodes")
local jobs = require("support.jobs")
local ms = require("moonshade")
local stage = require("support.stage")

local near, quad, renderer = stage.near, stage.quad, ms.renderer

local function passOf(scene, options)
  return N.pass(scene, stage.camera(), options)
end

--- A node's raw value at the frame's middle, and near its left edge.
local function middleAndEdge(node)
  local target = ms.RenderTarget { width = 16, height = 4, format = "rgba32f" }
  renderer:render(node, target)
  local row = target:read()
  return { unpack(row, 4 * 40 + 1, 4 * 40 + 4) }, { unpack(row, 4 * 32 + 1, 4 * 32 + 4) }
end

describe("a pass's outputs", function()
  before_each(stage.reset)

  for _, samples in ipairs({ 1, 4 }) do
    it(("have the material's final values, with %d samples"):format(samples), function()
      renderer.samples = samples
      local look = { color = { 0.5, 0.25, 0 }, emissive = { 0, 2, 0 }, emissiveIntensity = 2, metalness = 0.75 }
      look.roughnessNode = 0.5
      local pass =
        passOf(ms.Scene { background = "white", quad(ms.StandardMaterial(look), { position = { 0, 0, 1 } }) })
      pass:setMRT(N.mrt { surface = N.vec4(N.roughness, N.metalness, N.diffuseColor.r, 1) })
      near({ 0.5, 0.75, 0.5, 1 }, (middleAndEdge(pass:getTextureNode("surface"))))
      near({ 0.5, 0.25, 0, 1 }, (middleAndEdge(pass:getTextureNode("albedo"))))
      near({ 0.125, 0.125, 1 }, (middleAndEdge(N.vec4(pass:getWorldPositionNode(), 1))))
      local glow, beside = middleAndEdge(pass:getTextureNode("emissive"))
      near({ 0, 4, 0 }, glow)
      near({ 0, 0, 0 }, beside)
    end)
  end

  it("have no emission or normal where a node is the background", function()
    local pass = passOf(ms.Scene { background = N.vec3(1, 0.5, 0), quad({}) })
    near({ 0, 0, 0 }, (select(2, middleAndEdge(pass:getTextureNode("emissive")))))
    near({ 1, 0.5, 0 }, (select(2, middleAndEdge(pass + pass:getTextureNode("emissive")))))
  end)

  it("are overridden by a material's mrtNode, which may be set later", function()
    local mesh = quad({ color = "red" })
    local pass = passOf(ms.Scene { mesh }):setMRT(N.mrt { output = N.output, mask = N.float(0.25) })
    local mask = pass:getTextureNode("mask")
    near({ 0.25 }, (middleAndEdge(mask)))
    mesh.material.mrtNode = N.mrt { mask = N.float(1), unknown = N.float(2) }
    near({ 1 }, (middleAndEdge(mask)))
    near({ 1, 0, 0 }, stage.colorAt(mesh.parent))
  end)

  it("follow a later setMRT, and one that replaces the colour", function()
    local pass = passOf(ms.Scene { quad({ color = "red" }) })
    near({ 1, 0, 0 }, (middleAndEdge(pass)))
    pass:setMRT(N.mrt { output = N.output.gbra })
    near({ 0, 0, 1 }, (middleAndEdge(pass)))
    pass:setMRT(nil)
    near({ 1, 0, 0 }, (middleAndEdge(pass)))
  end)

  it("blend emission as the colour is blended", function()
    local function lamp(z, fields)
      return quad(ms.LambertMaterial(fields), { position = { 0, 0, z } })
    end
    local scene = ms.Scene {
      lamp(0, { emissive = { 1, 0, 0 } }),
      lamp(1, { emissive = { 0, 1, 0 }, transparent = true, opacity = 0.25 }),
      lamp(2, { emissive = { 0, 0, 1 }, transparent = true, blending = "additive" }),
    }
    local pass = passOf(scene)
    near({ 0.75, 0.25, 1 }, (middleAndEdge(pass:getTextureNode("emissive"))))
    pass.transparent = true
    near({ 0.75, 0.25, 1 }, (middleAndEdge(pass:getTextureNode("emissive"))))
  end)

  it("are written by every built-in material, and by instances", function()
    for name in ("Basic Lambert Gouraud Phong Toon Matcap Normal Depth Physical"):gmatch("%S+") do
      local crowd = ms.InstancedMesh { geometry = ms.PlaneGeometry {}, material = ms[name .. "Material"] {}, count = 2 }
      local pass = passOf(ms.Scene { crowd })
      pass:setMRT(N.mrt { all = N.vec4(N.emissive.r + N.metalness, N.roughness, N.diffuseColor.a, 1) })
      near({ 0, 1, 1, 1 }, (middleAndEdge(pass:getTextureNode("all"))))
    end
  end)

  it("keep world positions apart from an output of that name", function()
    local pass = passOf(ms.Scene { quad({}, { position = { 0, 0, 1 } }) }):setMRT(N.mrt { position = N.positionView })
    near({ 1, -9 }, (middleAndEdge(N.vec4(pass:getWorldPositionNode().z, pass:getTextureNode("position").z, 0, 0))))
  end)

  it("give world positions in perspective, under logarithmic depth, and for each eye", function()
    local scene = ms.Scene { quad({}, { scale = 100, position = { 0, 0, -3 } }) }
    local camera = ms.PerspectiveCamera { position = { 5, 0, 2 }, fov = 1 }
    finally(function()
      renderer.logarithmicDepthBuffer = false
    end)
    for _, isLogarithmic in ipairs({ false, true }) do
      renderer.logarithmicDepthBuffer = isLogarithmic
      for _, pass in ipairs({ N.pass(scene, camera), N.stereoPass(scene, camera) }) do
        near({ 5, 0, -3 }, (middleAndEdge(N.vec4(pass:getWorldPositionNode(), 1))), 0.2)
      end
    end
  end)

  it("each have a previous frame", function()
    local mesh = quad(ms.LambertMaterial { emissive = { 1, 0, 0 } })
    local pass, probe = passOf(ms.Scene { mesh }), stage.probe()
    local last = N.vec4(pass:getPreviousTextureNode("emissive").r, pass:getPreviousTextureNode("depth").r, 0, 0)
    near({ 0 }, stage.evaluate(last, probe))
    mesh.material.emissive, mesh.position.z = { 0.5, 0, 0 }, -40
    near({ 1, 0.1 }, stage.evaluate(last, probe))
    near({ 0.5, 0.5 }, stage.evaluate(last, probe))
  end)

  it("cost nothing while they are not read", function()
    local scene = ms.Scene { quad(ms.StandardMaterial {}) }
    local plain, rich = passOf(scene), passOf(scene):setMRT(N.mrt { extra = N.vec4(N.noise(N.positionWorld)) })
    rich:getTextureNode("extra")
    assert.equal(renderer:compile(plain)[2].fragment, renderer:compile(rich)[2].fragment)
  end)

  it("are clear around the objects of a transparent pass", function()
    local middle, edge = middleAndEdge(passOf(ms.Scene { quad({ color = "red" }) }, { transparent = true }))
    near({ 1, 0, 0, 1 }, middle)
    near({ 0, 0, 0, 0 }, edge)
    near({ 0, 0, 0, 1 }, (select(2, middleAndEdge(passOf(ms.Scene {})))))
  end)

  it("number eight at most, and have names that are known", function()
    local pass, many = passOf(ms.Scene { quad({}) }), {}
    for i = 1, 7 do
      many["o" .. i] = N.float(i)
    end
    pass:setMRT(N.mrt(many))
    local sum = N.vec4(0)
    for name in pairs(many) do
      sum = sum + pass:getTextureNode(name)
    end
    near({ 28 }, (middleAndEdge(sum)))
    assert.equal(1, #jobs.named("pass"))
    many.o8 = N.float(8)
    stage.raises(function()
      N.mrt(many)
    end, "8 outputs", "9")
    stage.raises(function()
      pass:getTextureNode("emisive")
    end, "emissive")
    stage.raises(function()
      pass:setMRT({ glow = N.emissive })
    end, "N.mrt")
    stage.raises(function()
      N.mrt { glow = N.cameraViewMatrix }
    end, "glow")
  end)
end)
