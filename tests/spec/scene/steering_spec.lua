local ms = require("moonshade")
local values = require("support.values")

local near, QUARTER = values.near, math.pi / 2

describe("an object", function()
  it("turns about its own axes, and moves along them", function()
    local object = ms.Group({ scale = 3 }):rotateY(QUARTER):rotateX(QUARTER):translateZ(2):translateX(1)
    near({ 0, -1, 0 }, object:getWorldDirection())
    near({ 0, -2, -1 }, object.position)
  end)

  it("turns about the world's axes under a parent that is turned", function()
    local object = ms.Group { parent = ms.Group { rotation = { 0, 0, QUARTER } } }
    near({ 1, 0, 0 }, object:rotateOnWorldAxis({ 0, 2, 0 }, QUARTER):getWorldDirection())
  end)

  it("has a matrix within its parent, which places another the same way", function()
    local pose = { position = { 1, 2, 3 }, rotation = { 0.3, 0.5, 1 }, scale = { 2, -1, 3 } }
    local alone, child = ms.Group(pose), ms.Group(pose)
    child.parent = ms.Group { position = { 9, 0, 0 } }
    near(alone.matrixWorld, child.matrix)
    near(alone.matrixWorld, ms.Group({ matrix = child.matrix }).matrixWorld)
    near(child.matrixWorld, alone:applyMatrix4(child.parent.matrix).matrixWorld)
  end)

  it("refuses a matrix that shears", function()
    values.raises("geometry:applyMatrix4 can shear", function()
      ms.Group { matrix = ms.mat4(1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1) }
    end)
  end)
end)
