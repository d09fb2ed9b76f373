-- A variable that vertices assign and pixels read.

local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

describe("a varyingProperty", function()
  before_each(stage.reset)

  local function assigning(property, body)
    return N.Fn(function()
      body(property)
      return N.positionLocal
    end)()
  end

  it("brings what the vertices left in it to the pixels, interpolated", function()
    local shade = N.varyingProperty("vec3", "shade")
    local position = assigning(shade, function()
      shade.x = N.uv().x
      N.Loop(N.uniform(2), function()
        shade.y:addAssign(0.25)
      end)
      N.If(N.uniform(1):greaterThan(0), function()
        N.Return(N.positionLocal)
      end)
      shade.z = 1
    end)
    local inFn = N.Fn(function()
      return shade:toVar()
    end)()
    local row = stage.row({
      ms.BasicMaterial { positionNode = position, colorNode = shade },
      ms.BasicMaterial { positionNode = position, colorNode = inFn },
    })
    row:draw()
    stage.near({ 0.25, 0.5, 0 }, row:color(1, 0.25, 0.5), 0.05)
    stage.near({ 0.75, 0.5, 0 }, row:color(2, 0.75, 0.5), 0.05)
  end)

  it("is assigned once by a call that pixels use too", function()
    local sum = N.varyingProperty("float")
    local position, seen = N.Fn(function()
      sum:addAssign(N.uniform(0.25))
      return N.positionLocal, sum
    end)()
    local row = stage.row({ ms.BasicMaterial { positionNode = position, colorNode = N.vec3(sum, seen, 0) } })
    row:draw()
    stage.near({ 0.25, 0.25, 0 }, row:color(1), 0.01)
  end)

  it("is refused in a kernel", function()
    stage.raises(function()
      local property, out = N.varyingProperty("float"), N.instancedArray(1, "float")
      ms.renderer:compute(N.compute(1, function(i)
        out:element(i):assign(property)
      end))
    end, "a kernel cannot use a varyingProperty")
  end)

  it("cuts out a shadow", function()
    local side = N.varyingProperty("float")
    local material = ms.BasicMaterial {
      side = "double",
      positionNode = assigning(side, function()
        side:assign(N.positionLocal.x)
      end),
      colorNode = N.Fn(function()
        N.Discard(side:lessThan(0))
        return N.vec3(side)
      end)(),
    }
    local scene = ms.Scene {
      stage.quad(ms.LambertMaterial {}, { receiveShadow = true, scale = { 4, 1, 1 } }),
      stage.quad(material, { castShadow = true, position = { 1, 0, 0.5 } }),
      ms.DirectionalLight { position = { 2, 0, 0.5 }, intensity = 8, castShadow = true },
    }
    assert.is_true(stage.colorAt(scene, -1.25, 0)[1] > 0.3)
    stage.near({ 0, 0, 0 }, stage.colorAt(scene, -0.75, 0), 0.02)
  end)

  it("goes from one call to the next, and is not interpolated as an int", function()
    local count = N.varyingProperty("int")
    local function add(property)
      property:addAssign(N.uniform(1, "int"))
    end
    local position = (assigning(count, add) + assigning(count, add)) / 2
    local row = stage.row({ ms.BasicMaterial { positionNode = position, colorNode = N.vec3(N.float(count) / 4) } })
    row:draw()
    stage.near({ 0.5, 0.5, 0.5 }, row:color(1), 0.01)
  end)
end)
