-- Rays into a million triangles, and through pixels into 200,000 points.
-- environment: GALLIUM_NOOP=1

local bench = require("support.bench")
local ms = require("moonshade")

local RAYS = 1000

local function randomPoint()
  return ms.vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5)
end

local knot = ms.Mesh { geometry = ms.TorusKnotGeometry { tubularSegments = 2500, radialSegments = 200 } }
local origins, directions, hits = {}, {}, 0
for i = 1, RAYS do
  origins[i] = randomPoint():normalize() * 5
  directions[i] = randomPoint() * 2 - origins[i]
end

local first = bench.median(1, function()
  ms.raycast(knot, { 0, 0, 5 }, { 0.2, 0, -1 })
end)
bench.report("the first ray, which builds the tree", first, "ms")
local all = bench.steady(21, function()
  hits = 0
  for i = 1, RAYS do
    hits = hits + (ms.raycast(knot, origins[i], directions[i]) and 1 or 0)
  end
end)
bench.report(("a ray, of which %d%% hit"):format(100 * hits / RAYS), all * 1000 / RAYS, "us", 50)

local position = {}
for i = 1, 600000 do
  position[i] = math.random() - 0.5
end
local material = ms.PointsMaterial { sizeAttenuation = false }
bench.scene:add(ms.Points { geometry = ms.Geometry { position = position }, material = material })
bench.camera.position.z = 2
local hover = bench.steady(201, function(run)
  ms.renderer:raycast(bench.scene, bench.camera, 220 + run, 180)
end)
bench.report("a pixel of the points", hover * 1000, "us")
