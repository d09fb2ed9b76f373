-- Clouds over a sea: one sky is the background and the light, and a graph marches through the clouds.

local N = require("moonshade.nodes")
local ms = require("moonshade")

local SUN = { -0.9, 0.3, -1 }
local sky = N.sky { sunPosition = SUN, turbidity = 3, rayleigh = 1.3 }

local function density(point)
  local place = point * N.vec3(26, 1.6, 26) + N.vec3(N.time * 0.03, 0, 0)
  local billows = N.noise(place) + 0.4 * N.noise(place * 2.9) + 0.15 * N.noise(place * 8)
  return N.saturate(3 * (billows - 0.12 - 3 * point.y * point.y)) * N.saturate(3 - 6 * N.length(point.xz))
end

local cloud = N.Fn(function()
  local sum, left = N.vec3(0):toVar(), N.float(1):toVar()
  N.RaymarchingBox(72, function(ray)
    local stopped = (left * (1 - N.exp(-density(ray.positionRay) * ray.stepSize * 14))):toVar()
    N.If(stopped:greaterThan(0), function()
      local sunlit = N.exp(-2.5 * density(ray.positionRay + N.vec3(-0.006, 0.1, -0.007)))
      sum:addAssign(N.mix(N.vec3(0.2, 0.24, 0.34), N.vec3(1.5, 1.25, 1), sunlit) * stopped)
      left:subAssign(stopped)
    end)
    N.If(left:lessThan(0.02), function()
      N.Break()
    end)
  end)
  return N.vec4(sum / N.max(1 - left, 1e-4), 1 - left)
end)

local place = N.positionWorld * N.vec3(0.25, 1, 0.6) + N.vec3(0, N.time * 0.4, 0)
local slope = N.vec2(N.noise(place), N.noise(place + 9)) + 0.6 * N.vec2(N.noise(place * 3.3), N.noise(place * 3.3 + 9))

local scene = ms.Scene {
  background = sky,
  backgroundIntensity = 0.6,
  environment = sky,
  environmentIntensity = 0.6,
  ms.DirectionalLight { color = "#ffd8a8", intensity = 1.5, position = SUN },
  ms.Mesh {
    geometry = ms.PlaneGeometry { width = 4000, height = 4000 },
    material = ms.StandardMaterial {
      color = "#06283c",
      roughness = 0.15,
      normalNode = N.transformNormalToView(N.vec3(slope * 0.16, 1)),
    },
    rotation = { -math.pi / 2, 0, 0 },
  },
  ms.Mesh {
    geometry = ms.BoxGeometry {},
    material = ms.BasicMaterial { colorNode = cloud(), transparent = true },
    position = { 0, 110, 0 },
    scale = { 3000, 60, 3000 },
  },
}

ms.renderer.toneMapping = "aces"

local camera = ms.PerspectiveCamera { far = 5000, position = { 0, 5, 0 }, lookAt = { -4, 8.5, -20 } }

return { scene = scene, camera = camera }
