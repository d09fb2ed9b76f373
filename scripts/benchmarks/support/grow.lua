-- Does one job of the `growth` workload at one size, given as "NAME SIZE". Prints the CPU time of each of its steps in
-- milliseconds, and then the megabytes by which the peak of resident memory rose.

local bench = require("bench")
local ms = require("moonshade")

local box, material = ms.BoxGeometry {}, ms.BasicMaterial {}

local function step(work)
  local start = os.clock()
  work()
  print((os.clock() - start) * 1000)
end

local function newMesh(fields)
  fields.geometry, fields.material = box, fields.material or material
  return ms.Mesh(fields)
end

local function use(root)
  step(function()
    root:clone()
  end)
  step(function()
    root:traverse(function(object)
      object:lookAt(object:getWorldPosition() + ms.vec3(0, 0, 1))
    end)
  end)
  step(function()
    root:getBounds()
    ms.renderer:raycast(root, bench.camera, 0, 0)
  end)
  step(function()
    bench.scene:add(root)
    bench.draw()
  end)
  step(function()
    local all = {}
    root:traverse(function(object)
      all[#all + 1] = object
    end)
    for _, object in ipairs(all) do
      object:dispose()
    end
  end)
end

local jobs = {}

function jobs.deep(depth)
  local root = ms.Group {}
  step(function()
    local tip = root
    for _ = 1, depth do
      local link = ms.Group { newMesh {}, position = { 1e-5, 0, 0 } }
      tip:add(link)
      tip = link
    end
  end)
  step(function()
    local top
    for _ = 1, depth do
      top = ms.Group { top }
    end
  end)
  use(root)
end

function jobs.wide(width)
  local root = ms.Group {}
  step(function()
    for _ = 1, width do
      newMesh { parent = root }
    end
  end)
  use(root)
end

local function clipFor(target, name)
  return ms.AnimationClip {
    { target = target, property = "position", index = 1, times = { 0, 1 }, values = { 0, 1 } },
    name = name,
  }
end

function jobs.clips(count)
  local root = ms.Group {}
  for i = 1, count do
    root.animations[i] = clipFor(ms.Group { parent = root }, "clip " .. i)
  end
  local mixer = ms.AnimationMixer(root:clone())
  step(function()
    for i = 1, count do
      mixer:clipAction("clip " .. i):play()
    end
    mixer:update(0.5)
  end)
  step(function()
    for _, clip in ipairs(root.animations) do
      mixer:uncacheClip(clip)
    end
  end)
  step(function()
    for i = 1, count do
      ms.Group { name = "part " .. i, parent = mixer:getRoot() }
      mixer:clipAction(clipFor("part " .. i)):play()
    end
    mixer:update(0.5)
  end)
end

function jobs.planes(count)
  step(function()
    bench.grid(count, function(i)
      return ms.StandardMaterial { clippingPlanes = { { normal = { 1, 0, 0 }, constant = i } } }
    end)
    bench.draw()
  end)
end

function jobs.materials(count)
  local groups, list = {}, {}
  for i = 1, count do
    groups[i], list[i] = { (i - 1) * 6, 6 }, ms.BasicMaterial {}
  end
  local geometry = ms.PlaneGeometry { widthSegments = count, groups = groups }
  local mesh = ms.Mesh { geometry = geometry, position = { 0, 0, -2 }, parent = bench.scene }
  step(function()
    mesh.material = list
    bench.draw()
  end)
  step(function()
    for slot = 1, count do
      mesh:getMaterialInstance(slot).opacity = 0.5
    end
    bench.draw()
  end)
end

local function everyFrame(change)
  return function(frames)
    step(function()
      for frame = 1, frames do
        change(frame)
      end
    end)
  end
end

local function drawCrowd()
  local crowd = ms.InstancedMesh { geometry = box, material = material, count = 20000, parent = bench.scene }
  bench.draw()
  return crowd
end

jobs.disposed = everyFrame(function()
  drawCrowd():dispose()
end)

jobs.dropped = everyFrame(function()
  drawCrowd():removeFromParent()
end)

local floats, morphed = require("ffi").new("float[?]", 3 * 30000), newMesh { parent = bench.scene }

jobs.replaced = everyFrame(function()
  morphed.geometry = ms.Geometry { position = floats, morph = { position = { floats, floats, floats } } }
  bench.draw()
end)

local name, size = (...):match("(%a+) (%d+)")
morphed.material = ms.StandardMaterial { clippingPlanes = {} }
morphed.frustumCulled = false
bench.draw()
local before = bench.peakMegabytes()
jobs[name](tonumber(size))
print(bench.peakMegabytes() - before)
