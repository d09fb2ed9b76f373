local ms = require("moonshade")
local stage = require("support.stage")

local COUNT = 9000

describe("a mesh with 9,000 materials", function()
  local mesh

  --- The middle of a strip of the plane, which is 4 wide.
  local function colorOf(slot)
    return stage.colorAt(mesh, (slot - 0.5) / COUNT * 4 - 2)
  end

  before_each(function()
    stage.reset()
    local groups, materials, red, green =
      {}, {}, ms.BasicMaterial { color = "red" }, ms.BasicMaterial { color = "lime" }
    for i = 1, COUNT do
      groups[i], materials[i] = { (i - 1) * 6, 6 }, i <= 8500 and red or green
    end
    mesh = ms.Mesh { geometry = ms.PlaneGeometry { width = 4, widthSegments = COUNT, groups = groups } }
    mesh.material = materials
  end)

  it("draws each group with its own", function()
    assert.equal(COUNT, #mesh.material)
    stage.near({ 1, 0, 0 }, colorOf(8000))
    stage.near({ 0, 1, 0 }, colorOf(8900))
  end)

  it("takes an instance in every slot, and is cloned with them", function()
    for slot = 8000, COUNT do
      mesh:getMaterialInstance(slot).color = "blue"
    end
    stage.near({ 0, 0, 1 }, colorOf(8900))
    mesh = mesh:clone()
    stage.near({ 0, 0, 1 }, colorOf(8900))
    stage.near({ 1, 0, 0 }, colorOf(7000))
  end)

  it("gives an instance of what was just written into its list, and keeps those of the other slots", function()
    local other = ms.BasicMaterial {}
    for slot = 8750, COUNT do
      mesh:getMaterialInstance(slot).color = "blue"
    end
    mesh.material[COUNT] = other
    assert.equal(other, mesh:getMaterialInstance(COUNT).parent)
    stage.near({ 0, 0, 1 }, colorOf(8900))
  end)
end)
