local N = require("moonshade.nodes")
local ms = require("moonshade")
local shading = require("support.shading")
local stage = require("support.stage")

local near = stage.near

local TILT = { 0.6, 0.48, 0.64 }

local function tilted(fields)
  fields = fields or {}
  fields.width, fields.height, fields.data = 1, 1, { 204, 189, 209, 255 }
  return ms.Texture(fields)
end

--- A square that fills the view. Its second uv set is a quarter turn from the first: u grows along y.
local function square(fields)
  fields = fields or {}
  fields.position, fields.index = { -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0 }, { 0, 1, 2, 0, 2, 3 }
  fields.uv, fields.uv1 = fields.uv or { 0, 0, 1, 0, 1, 1, 0, 1 }, { 0, 1, 0, 0, 1, 0, 1, 1 }
  fields.skinIndex = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }
  fields.skinWeight = { 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 }
  return ms.Geometry(fields)
end

local function withTangents()
  return square({ tangent = { 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1 } })
end

--- Each way to give a geometry a pose.
local PLACERS = {
  object = function(fields, pose)
    return ms.Group { ms.Mesh(fields), scale = pose.scale, rotation = pose.rotation }
  end,
  instance = function(fields, pose)
    local mesh = ms.InstancedMesh(fields)
    mesh:setTransformAt(1, pose)
    return mesh
  end,
  member = function(fields, pose)
    local mesh = ms.BatchedMesh { material = fields.material }
    mesh:setTransformAt(mesh:addInstance(mesh:addGeometry(fields.geometry)), pose)
    return mesh
  end,
  bone = function(fields, pose)
    local bone = ms.Bone {}
    fields.skeleton = ms.Skeleton { bones = { bone } }
    bone.scale, bone.rotation = pose.scale or 1, pose.rotation or { 0, 0, 0 }
    return ms.SkinnedMesh(fields)
  end,
}

local function middleOf(...)
  return shading.pixel(shading.draw(ms.Scene { ... }, 9), 4, 4)
end

local function showingNormals(fields)
  fields.outputNode = N.vec4(N.normalWorld, 1)
  return ms.StandardMaterial(fields)
end

local function normalOf(fields, geometry)
  return middleOf(ms.Mesh { geometry = geometry or square(), material = showingNormals(fields) })
end

describe("a surface's frame", function()
  before_each(stage.reset)

  for name, place in pairs(PLACERS) do
    it("is mirrored with its " .. name, function()
      for _, geometry in ipairs({ withTangents(), square() }) do
        for _, side in ipairs({ "front", "double" }) do
          local material = showingNormals({ normalMap = tilted(), side = side })
          local function mirrored(x, y)
            return place({ geometry = geometry, material = material }, { scale = { x, y, 1 } })
          end
          near({ -0.6, 0.48, 0.64 }, middleOf(mirrored(-1, 1)))
          near({ 0.6, -0.48, 0.64 }, middleOf(mirrored(1, -1)))
          near({ -0.6, -0.48, 0.64 }, middleOf(mirrored(-1, -1)))
        end
      end
    end)

    it("takes an object-space map through its " .. name, function()
      local material = showingNormals({ normalMap = tilted(), normalMapType = "object" })
      local function posed(pose)
        return middleOf(place({ geometry = square(), material = material }, pose))
      end
      near({ -0.48, 0.6, 0.64 }, posed({ rotation = { 0, 0, math.pi / 2 } }))
      near(ms.vec3(-0.6 / 2, 0.48, 0.64):normalize(), posed({ scale = { -2, 1, 1 } }))
    end)

    it("scales the thickness of glass with its " .. name, function()
      local material = ms.PhysicalMaterial { transmission = 1, ior = 1, thickness = 0.5, roughness = 0 }
      material.attenuationColor, material.attenuationDistance = { 0.5, 0.5, 0.5 }, 1
      local wall = stage.quad({}, { scale = 9, position = { 0, 0, -3 } })
      near({ 0.25 }, middleOf(wall, place({ geometry = square(), material = material }, { scale = 4 })))
    end)
  end

  it("is as it was under two mirrors", function()
    local fields = { geometry = withTangents(), material = showingNormals({ normalMap = tilted() }) }
    near(TILT, middleOf(ms.Group { PLACERS.instance(fields, { scale = { -1, 1, 1 } }), scale = { -1, 1, 1 } }))
  end)

  it("has a mirrored bitangentLocal on a mirrored instance", function()
    local material = ms.BasicMaterial { fragmentNode = N.vec4(N.bitangentLocal, 1) }
    local fields = { geometry = withTangents(), material = material }
    near({ 0, 1, 0 }, middleOf(PLACERS.instance(fields, { scale = { -1, 1, 1 } })))
  end)

  it("comes from the coordinates that the map is read at", function()
    local turned = { -0.48, 0.6, 0.64 }
    near(turned, normalOf({ normalMap = tilted({ channel = 1 }) }))
    near(turned, normalOf({ normalMap = tilted({ rotation = math.pi / 2 }) }))
    near(turned, normalOf({ normalMap = tilted(), contextNode = N.replaceDefaultUV(N.uv(1)) }))
    near(turned, normalOf({ normalNode = N.normalMap(N.texture(tilted(), N.uv(1)).rgb) }))
    local blend = N.mix(N.texture(tilted({ channel = 1 })), N.texture(tilted(), N.uv(1)), 0.5)
    near(turned, normalOf({ normalNode = N.normalMap(blend) }))
    near({ 0.6, -0.48, 0.64 }, normalOf({ normalMap = tilted({ tiling = { 1, -1 } }) }))
  end)

  it("keeps a tilt whole on stretched and sheared coordinates", function()
    near(TILT, normalOf({ normalMap = tilted({ tiling = { 8, 1 } }) }))
    near(TILT, normalOf({ normalMap = tilted() }, square({ uv = { 0, 0, 1, 0, 1, 9, 0, 9 } })))
    near(TILT, normalOf({ normalMap = tilted() }, square({ uv = { 0, 0, 1, 0, 3, 1, 2, 1 } })))
  end)

  it("is turned by tiling and rotation on a curved surface, and not weakened", function()
    local bulging = square({ normal = { -0.1, -0.1, 1, 0.1, -0.1, 1, 0.1, 0.1, 1, -0.1, 0.1, 1 } })
    near(TILT, normalOf({ normalMap = tilted({ tiling = { 8, 1 } }) }, bulging))
    near({ -0.48, 0.6, 0.64 }, normalOf({ normalMap = tilted({ rotation = math.pi / 2 }) }, bulging))
    near({ -0.48, 0.6, 0.64 }, normalOf({ normalMap = tilted({ channel = 1 }) }, bulging))
  end)

  it("follows morphed tangents", function()
    local geometry = withTangents()
    geometry.morph = { tangent = { { -1, 1, 0, -1, 1, 0, -1, 1, 0, -1, 1, 0 } } }
    local material = showingNormals({ normalMap = tilted() })
    near(
      { -0.48, 0.6, 0.64 },
      middleOf(ms.Mesh { geometry = geometry, material = material, morphTargetInfluences = { 1 } })
    )
  end)

  local function highlight(fields, geometry)
    local mesh = ms.Mesh { geometry = geometry or square(), material = ms.PhysicalMaterial(fields) }
    return middleOf(mesh, shading.sun({ -0.6, 0.8, 0.5 }))[1]
  end

  it("is the coat's own for its normal map", function()
    local function coated(map)
      return highlight({ color = "black", clearcoat = 1, clearcoatRoughness = 0.6, clearcoatNormalMap = map })
    end
    local turned = coated(ms.Texture { width = 1, height = 1, data = { 66, 204, 209, 255 } })
    assert.near(turned, coated(tilted({ channel = 1, tiling = { 1, 5 } })), 0.001)
    assert.is_true(turned > 2 * coated(tilted()))
  end)

  it("is the anisotropy map's for brushing, or else the normal map's", function()
    local function brushed(fields, geometry)
      fields.metalness, fields.roughness, fields.anisotropy = 1, 0.4, 0.8
      fields.anisotropyRotation = fields.anisotropyRotation or 0.5
      return highlight(fields, geometry)
    end
    local function onSecondSet(g, b)
      return ms.Texture { width = 1, height = 1, format = "rgba32f", data = { g, 0.5, b, 1 }, channel = 1 }
    end
    local turned, plain = brushed({ anisotropyRotation = 0.5 + math.pi / 2 }), brushed({})
    assert.is_true(turned > 2 * plain)
    assert.near(turned, brushed({ anisotropyMap = onSecondSet(1, 1) }), 0.005)
    assert.near(turned, brushed({ normalMap = onSecondSet(0.5, 1) }), 0.005)
    assert.near(plain, brushed({}, square({ uv = { 0, 0, 1, 0, 1, 9, 0, 9 } })), 0.005)
  end)

  it("leans a bump along its own set, mirrored or not", function()
    local ramp = ms.Texture { width = 2, height = 1, data = { 0, 0, 0, 255, 255, 0, 0, 255 }, channel = 1 }
    local fields = { geometry = square(), material = showingNormals({ bumpMap = ramp, bumpScale = 4.5 }) }
    near({ 0, -math.sqrt(0.5) }, middleOf(ms.Mesh(fields)), 0.02)
    near({ 0, math.sqrt(0.5) }, middleOf(PLACERS.instance(fields, { scale = { 1, -1, 1 } })), 0.02)
  end)
end)
