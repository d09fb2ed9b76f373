local ms = require("moonshade")
local seeds = require("support.seeds")
local stage = require("support.stage")

local function chain(length)
  local links = {}
  for i = 1, length do
    links[i] = ms.Group { position = { 1, 0, 0 }, parent = links[i - 1] }
  end
  return links
end

local function summedX(object)
  local x = 0
  while object do
    x, object = x + object.position.x, object.parent
  end
  return x
end

local function isWithin(object, top)
  while object and object ~= top do
    object = object.parent
  end
  return object == top
end

describe("a wide hierarchy", function()
  it("is emptied by a loop that takes its first child, once that loop is compiled", function()
    local group = ms.Group {}
    for _ = 1, 300 do
      ms.Group { parent = group }
    end
    local removed = 0
    while #group.children > 0 do
      group:remove(group.children[1])
      removed = removed + 1
    end
    assert.equal(300, removed)
  end)
end)

describe("a deep hierarchy", function()
  before_each(stage.reset)

  it("gives true world positions and refuses just the cycles, whatever is moved in between", function()
    local first, last = seeds(5)
    for seed = first, last do
      math.randomseed(seed)
      local links, clip =
        chain(400), ms.AnimationClip { { property = "position", times = { 0 }, values = { 7, 0, 0 } } }
      local CHANGES = {
        function(object)
          object.position.x = math.random(9)
        end,
        function(object)
          local parent = links[math.random(#links)]
          local isCycle = isWithin(parent, object)
          assert.equal(not isCycle, (pcall(parent.add, parent, object)))
        end,
        function(object)
          local mixer = ms.AnimationMixer(object)
          mixer:clipAction(clip):play()
          mixer:update(0)
        end,
        function(object)
          local copy = object:clone():clear()
          assert.equal(object.position.x, copy:getWorldPosition().x)
          table.insert(links, copy)
          object:add(copy)
        end,
        function()
          stage.colorAt(links[1])
        end,
      }
      for _ = 1, 100 do
        CHANGES[math.random(#CHANGES)](links[math.random(#links)])
        for _ = 1, 4 do
          local object = links[math.random(#links)]
          assert.equal(summedX(object), object:getWorldPosition().x, "seed " .. seed)
        end
      end
    end
  end)

  it("follows its root, and lets go when a link is disposed", function()
    local links = chain(20000)
    local tip = stage.quad({}, { parent = links[#links] })
    assert.equal(20000, links[1]:getBounds().center.x)
    links[1].position.x = -19998
    stage.near({ 1, 1, 1 }, stage.colorAt(links[1]:clone(), 1))
    assert.equal(1, tip:getWorldPosition().x)
    links[10000]:dispose()
    assert.equal(10000, tip:getWorldPosition().x)
  end)
end)
