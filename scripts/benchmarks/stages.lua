-- What each temporal stage or look adds to a frame of 640x360, with a knot that turns on a glossy floor.

local N = require("moonshade.nodes")
local bench = require("support.bench")
local ms = require("moonshade")

local knot = ms.Mesh { geometry = ms.TorusKnotGeometry {}, material = ms.StandardMaterial {}, position = { 0, 2, 0 } }
local scene = ms.Scene {
  knot,
  ms.Mesh {
    geometry = ms.BoxGeometry { width = 20, height = 0.1, depth = 20 },
    material = ms.StandardMaterial { roughness = 0.2 },
  },
  ms.Mesh { geometry = ms.SphereGeometry {}, material = ms.StandardMaterial { transparent = true, opacity = 0.5 } },
  ms.DirectionalLight { position = { 1, 2, 3 } },
}
local camera = ms.PerspectiveCamera { position = { 0, 3, 8 }, lookAt = { 0, 1, 0 } }
ms.renderer:setSize(640, 360)

local function time(output)
  local function draw()
    knot.rotation.y = knot.rotation.y + 0.1
    ms.renderer:render(output)
    ms.renderer:readPixel(0, 0)
  end
  draw()
  return bench.median(7, draw)
end

local plain = time(N.pass(scene, camera))
bench.report("a pass alone", plain, "ms")
for _, name in ipairs({ "traa", "motionBlur", "ssr", "ssgi" }) do
  bench.report(name .. " adds", time(N[name](N.pass(scene, camera))) - plain, "ms")
end
bench.report("outline adds", time(N.outline(N.pass(scene, camera), { knot })) - plain, "ms")
bench.report("oitPass adds", time(N.oitPass(scene, camera)) - plain, "ms")

local looks = "renderOutput sobel rgbShift chromaticAberration dotScreen film vignette afterImage radialBlur boxBlur "
  .. "hashBlur bilateralBlur lensflare smaa sharpen"
for name in looks:gmatch("%S+") do
  bench.report(name .. " adds", time(N[name](N.pass(scene, camera))) - plain, "ms")
end
local grade = ms.Texture { width = 33, height = 33, depth = 33, format = "rgba32f" }
bench.report("lut3D adds", time(N.lut3D(N.pass(scene, camera), grade)) - plain, "ms")
bench.report("transition adds", time(N.transition(N.pass(scene, camera), N.vec3(0), N.screenUV.x)) - plain, "ms")
for _, name in ipairs({ "ssaaPass", "pixelationPass", "toonOutlinePass" }) do
  bench.report(name .. " adds", time(N[name](scene, camera)) - plain, "ms")
end
