local ms = require("moonshade")
local seeds = require("support.seeds")

local function clipFor(target, name)
  local track = { target = target, property = "position", times = { 0 }, values = { 1, 0, 0 } }
  return ms.AnimationClip { track, name = name }
end

--- How many thousands of Lua instructions the work takes.
local function instructions(work, size)
  local count = 0
  jit.off()
  jit.flush()
  collectgarbage("stop")
  debug.sethook(function()
    count = count + 1
  end, "", 1000)
  local ok, problem = pcall(work, size)
  debug.sethook()
  collectgarbage("restart")
  jit.on()
  assert(ok, problem)
  return count
end

local JOBS = {
  ["played by name on a clone, and stopped"] = function(count)
    local root = ms.Group {}
    for i = 1, count do
      root.animations[i] = clipFor(ms.Group { parent = root }, "clip " .. i)
    end
    local mixer = ms.AnimationMixer(root:clone())
    for i = 1, count do
      mixer:clipAction("clip " .. i):play()
    end
    assert.equal(1, mixer:update(0):getRoot().children[count].position.x)
    assert.equal(0, mixer:stopAllAction():getRoot().children[count].position.x)
  end,
  ["played as their targets are added"] = function(count)
    local mixer = ms.AnimationMixer(ms.Group {})
    for i = 1, count do
      ms.Group { name = "part " .. i, parent = mixer:getRoot() }
      mixer:clipAction(clipFor("part " .. i)):play()
    end
  end,
  ["played on a root each, and forgotten"] = function(count)
    local mixer, roots = ms.AnimationMixer(ms.Group {}), {}
    for i = 1, count do
      roots[i] = ms.Group {}
      mixer:clipAction(clipFor(), roots[i]):play()
    end
    for i = count, 1, -1 do
      mixer:uncacheRoot(roots[i])
    end
  end,
}

describe("many clips", function()
  for name, job in pairs(JOBS) do
    it("take work in proportion to their number when " .. name, function()
      local ratio = instructions(job, 1000) / instructions(job, 100)
      assert.is_true(ratio < 12, ratio)
    end)
  end

  it("each find the first object of a name, whatever was added, moved or renamed since the last", function()
    local first, last = seeds(5)
    for seed = first, last do
      math.randomseed(seed)
      local root = ms.Group {}
      local all, mixer = { root }, ms.AnimationMixer(root)
      local function any(from)
        return all[math.random(from or 1, #all)]
      end
      for step = 1, 300 do
        local name, choice = "part " .. math.random(150), step > 100 and math.random(12) or 0
        if choice == 1 then
          any().name = name
        elseif choice == 2 then
          root:add(any(2))
        else
          table.insert(all, ms.Group { name = name, parent = any() })
        end
        local wanted = any(2)
        local byName = math.random(2) == 1
        local action = mixer:clipAction(clipFor(byName and wanted.name or wanted)):play()
        mixer:update(0)
        assert.equal(1, (byName and root:getObjectByName(wanted.name) or wanted).position.x, "seed " .. seed)
        action:stop()
      end
    end
  end)

  it("are found by name after their list or their names change", function()
    local a, b = clipFor(nil, "a"), clipFor(nil, "b")
    local mixer = ms.AnimationMixer(ms.Group { animations = { a, b } })
    assert.equal(b, mixer:clipAction("b"):getClip())
    table.remove(mixer:getRoot().animations, 1)
    assert.equal(b, mixer:clipAction("b"):getClip())
    b.name = "a"
    assert.equal(b, mixer:clipAction("a"):getClip())
  end)

  it("are let go once their actions are forgotten", function()
    local mixer, clips = ms.AnimationMixer(ms.Group {}), setmetatable({}, { __mode = "v" })
    for i = 1, 20 do
      clips[i] = clipFor()
      mixer:clipAction(clips[i]):play()
      mixer:uncacheAction(clips[i])
    end
    collectgarbage()
    assert.is_nil(clips[10])
  end)
end)
