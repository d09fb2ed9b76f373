-- 16,000 birds flock by Reynolds's three rules ("Flocks, Herds, and Schools", 1987). Each frame sorts them by the cell
-- of a grid that they are in, so that a bird looks only at those in the cells around it.
local N = require("moonshade.nodes")
local ms = require("moonshade")

local COUNT, SIDE, STEP = 16000, 40, 1 / 60 -- a cell is one unit wide, which is as far as a bird sees
local Bird = N.struct({ at = "vec3", velocity = "vec3" })

local birds = N.instancedArray(COUNT, Bird, {
  name = "birds",
  initial = function(i)
    local at = (N.vec3(N.hash(i * 3), N.hash(i * 3 + 1), N.hash(i * 3 + 2)) - 0.5) * N.vec3(24, 10, 24)
    return Bird({ at = at, velocity = N.cross(at, N.vec3(0, 0.4, 0)) })
  end,
})
local keys, before = N.instancedArray(COUNT, "uint"), N.instancedArray(COUNT, Bird)
local starts = N.instancedArray(SIDE ^ 3 + 1, "uint") -- of each cell's birds, once they are sorted

local function keyOf(at)
  local cell = N.ivec3(N.clamp(at + SIDE / 2, 1, SIDE - 2))
  return (cell.z * SIDE + cell.y) * SIDE + cell.x
end

local empty = N.compute(starts.count, function(i)
  starts:element(i):assign(0)
end)

local file = N.compute(COUNT, function(i)
  local key = keyOf(birds:element(i).at)
  keys:element(i):assign(key)
  before:element(i):assign(birds:element(i))
  N.atomicAdd(starts:element(key), 1)
end)

local fly = N.compute(COUNT, function(i)
  local at, velocity = before:element(i).at:toConst(), before:element(i).velocity:toVar()
  local steering, seen = N.vec3(0):toVar(), N.toVar(1)
  -- Three cells along x follow one another, so nine runs of birds cover the 27.
  N.Loop(9, function(row)
    local middle = keyOf(at) + ((row / 3 - 1) * SIDE + row % 3 - 1) * SIDE
    N.Loop(starts:element(middle - 1), starts:element(middle + 2), function(j)
      local towards = before:element(j).at - at
      local nearness = N.step(N.dot(towards, towards), 1)
      local apart = towards / (N.dot(towards, towards) + 0.01)
      steering:addAssign((towards * 14 - apart * 6 + (before:element(j).velocity - velocity) * 5) * nearness)
      seen:addAssign(nearness)
    end)
  end)
  local home = at * N.vec3(1, 2.5, 1) * N.smoothstep(6, 16, N.length(at)) * -0.9
  local wander = N.sin(at.yzx * 0.45 + N.time * 0.4) * 3
  velocity:assign(N.normalize(velocity + (steering / seen + home + wander) * STEP) * 5)
  birds:element(i):assign(Bird({ at = at + velocity * STEP, velocity = velocity }))
end, { name = "fly" })

local bird = birds:toAttribute()
local ahead = N.normalize(bird.velocity)
local across = N.normalize(N.cross(N.vec3(0, 1, 0), ahead))
local flap = N.abs(N.positionGeometry.x) * N.sin(N.time * 14 + bird.at.x * 3)

local flock = ms.InstancedMesh {
  count = COUNT,
  geometry = ms.Geometry { position = { 0, 0, 1, 0, 0, -0.4, -1, 0, -0.7, 0, 0, 1, 1, 0, -0.7, 0, 0, -0.4 } },
  material = ms.BasicMaterial {
    side = "double",
    positionNode = bird.at
      + N.mat3(across, N.cross(ahead, across), ahead) * (N.positionGeometry + N.vec3(0, flap, 0)) * 0.11,
    colorNode = N.mix(N.color("#120c20"), N.color("#5a3050"), ahead.x * 0.5 + 0.5),
  },
}

return {
  scene = ms.Scene { background = N.mix(N.color("#5566a8"), N.color("#ffb070"), N.screenUV.y), flock },
  camera = ms.PerspectiveCamera { fov = 40, position = { 0, 6, 33 }, lookAt = { 0, 0, 0 } },
  update = function()
    ms.renderer:compute({ empty, file })
    ms.renderer:prefixSum(starts)
    ms.renderer:sort(keys, before)
    ms.renderer:compute(fly)
  end,
}
