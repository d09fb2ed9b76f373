-- Shadow maps are kept from frame to frame, and drawn again only where something that shapes them has changed.

local N = require("moonshade.nodes")
local moment = require("moonshade.base.moment")
local ms = require("moonshade")
local seeds = require("support.seeds")
local stage = require("support.stage")

local renderer = ms.renderer

local SIZE, STILL_COUNT, BOX_TRIANGLES = 72, 100, 12

local function pick(list)
  return list[math.random(#list)]
end

--- Gives a field whichever of two values it does not have.
local function toggle(holder, field, first, second)
  if holder[field] == first then
    holder[field] = second
  else
    holder[field] = first
  end
end

local function spread(reach)
  return (math.random() * 2 - 1) * reach
end

local function place()
  return { spread(4), spread(4), 2 + math.random() }
end

local function randomTexels()
  local bytes = {}
  for i = 1, 64 do
    bytes[i] = pick({ 0, 255 })
  end
  return bytes
end

local function randomTexture()
  return ms.Texture { width = 4, height = 4, data = randomTexels(), colorSpace = "linear" }
end

--- Boxes over a wall. They lie behind the camera, so that the picture shows their shadows alone.
local function boxesOverAWall()
  local world = { scene = ms.Scene {}, boxes = {}, material = ms.LambertMaterial {} }
  world.box = ms.BoxGeometry { width = 0.3, height = 0.3, depth = 0.3 }
  world.wall = stage.quad(ms.LambertMaterial {}, { scale = 12, receiveShadow = true, parent = world.scene })
  world.sun = ms.DirectionalLight { position = { 1, 2, 20 }, castShadow = true, shadow = { mapSize = 128 } }
  world.group = ms.Group { parent = world.scene }
  world.scene:add(world.sun)
  world.camera = ms.OrthographicCamera { left = -5, right = 5, top = 5, bottom = -5, far = 20, position = { 0, 0, 1 } }
  for i = 1, STILL_COUNT do
    world.boxes[i] = ms.Mesh {
      geometry = world.box,
      material = world.material,
      castShadow = true,
      position = { (i - 1) % 10 - 4.5, math.floor((i - 1) / 10) - 4.5, 3 },
      parent = i % 10 == 5 and world.group or world.scene,
    }
  end
  return world
end

local function caster(world, object)
  object.position, object.castShadow = place(), true
  world.scene:add(object)
  return object
end

local function sheet(world, material, segments)
  material.side = "double"
  local geometry = ms.PlaneGeometry { width = 1.5, height = 1.5, widthSegments = segments, heightSegments = segments }
  return caster(world, stage.quad(material, { geometry = geometry }))
end

local function triangle(fields)
  fields.position = { 0, 0, 0, 1.5, 0, 0, 0, 1.5, 0 }
  return ms.Geometry(fields)
end

local GLSL = [[
uniform float shift;
layout(std140) uniform Weather { float wind; };
void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position + vec3(shift, wind, 0), 1); }]]

--- One caster of each kind.
local function addRarities(world)
  local double = ms.BasicMaterial { side = "double" }
  world.shift, world.pattern = N.uniform(0), N.texture(randomTexture())
  sheet(world, ms.BasicMaterial { positionNode = N.positionLocal + N.vec3(world.shift, 0, 0) }).frustumCulled = true
  sheet(world, ms.BasicMaterial { maskNode = N.uv().x:greaterThan(N.fract(N.time)) })
  sheet(world, ms.BasicMaterial { maskNode = world.pattern.r:greaterThan(0.5) })
  sheet(
    world,
    ms.BasicMaterial { maskNode = N.rtt(N.vec4(N.fract(N.uv().x + world.shift))):sample(N.uv()).r:greaterThan(0.5) }
  )
  world.leaf = sheet(world, ms.BasicMaterial { map = randomTexture(), alphaTest = 0.5 })
  world.hill = sheet(world, ms.LambertMaterial { displacementMap = randomTexture() }, 3)
  world.hill.rotation.y = 1
  world.weather = ms.UniformsGroup { name = "Weather", { name = "wind", value = 0 } }
  local uniforms = { shift = { value = 0 } }
  world.glsl =
    sheet(world, ms.ShaderMaterial { vertexShader = GLSL, uniforms = uniforms, uniformsGroups = { world.weather } })
  world.glsl.frustumCulled = true

  world.crowd = caster(world, ms.InstancedMesh { geometry = world.box, material = world.material, count = 3 })
  local byColor = ms.BasicMaterial {
    outputNode = N.Fn(function()
      N.Discard(N.output.r:lessThan(0.5))
      return N.output
    end)(),
  }
  world.tinted = caster(world, ms.InstancedMesh { geometry = world.box, material = byColor, count = 1, scale = 3 })
  world.tinted:setColorAt(1, "white")
  world.batch = caster(world, ms.BatchedMesh { material = world.material })
  for i = 1, 3 do
    world.crowd:setTransformAt(i, { position = { i / 2, 0, 0 } })
    world.batch:setTransformAt(
      world.batch:addInstance(world.batch:addGeometry(world.box)),
      { position = { i / 2, 0, 0 } }
    )
  end
  local morph = { position = { { 0, 0, 0, 1, 1, 0, 0, 0, 0 } } }
  world.morphed = caster(world, ms.Mesh { geometry = triangle({ morph = morph }), material = double })
  world.bone = ms.Bone {}
  local skin = triangle({
    skinIndex = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 },
    skinWeight = { 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0 },
  })
  local skeleton = ms.Skeleton { bones = { world.bone } }
  caster(world, ms.SkinnedMesh { world.bone, geometry = skin, material = double, skeleton = skeleton })
  world.dot = caster(
    world,
    ms.Points { geometry = triangle({}), material = ms.PointsMaterial { size = 3, sizeAttenuation = false } }
  )
  world.dot.visible = false

  world.planes = { { normal = { 1, 0, 0 }, constant = 0 }, { normal = { 1, 0, 0 }, constant = 0 } }
  sheet(world, ms.BasicMaterial { clippingPlanes = { world.planes[1] }, clipShadows = true }).position.x = 0
  world.clipper = ms.ClippingGroup { clippingPlanes = { world.planes[2] }, clipShadows = true, parent = world.scene }
  world.clipper:add(sheet(world, double))
  world.clipper.children[1].position.x = 0

  -- It looks along the wall, which takes cascades.
  world.otherCamera = ms.PerspectiveCamera { position = { 0, -5, 1 }, rotation = { 1.1, 0, 0 } }
  local shadow = { mapSize = 96 }
  world.bulb = ms.PointLight { position = { 0, 0, 6 }, intensity = 30, castShadow = true, shadow = shadow }
  world.scene:add(world.bulb)
end

-- stylua: ignore
local EDITS = {
  nothing = function() end,
  position = function(_, box) box.position = place() end,
  far = function(_, box) box.position.x = spread(30) end,
  rotation = function(_, box) box.rotation.z = spread(3) end,
  mirror = function(_, box) box.scale = { pick({ -3, 3 }), 1, 1 } end,
  visible = function(_, box) box.visible = not box.visible end,
  castShadow = function(_, box) box.castShadow = not box.castShadow end,
  layers = function(_, box) box.layers = math.random() < 0.7 and 1 or 0 end,
  parent = function(world, box) box.parent = pick({ world.group, world.scene, world.clipper, ms.Scene {} }) end,
  geometry = function(_, box) box.geometry = ms.BoxGeometry { width = 0.2 + math.random(), height = 0.2 } end,
  material = function(world, box) toggle(box, "material", world.leaf.material, world.material) end,
  newcomer = function(world, box) table.insert(world.boxes, caster(world, box:clone())) end,
  many = function(world) for _, box in ipairs(world.boxes) do box.rotation.z = spread(3) end end,
  group = function(world) world.group.position.x = spread(1) end,
  root = function(world) world.scene.position.y = spread(0.5) end,
  wall = function(world) world.wall.position.z = -math.random() * 3 end,
  vertices = function(world) world.box:translate(spread(0.2), 0, 0) end,
  state = function(world) toggle(world.hill.material, "side", "front", "double") end,
  slot = function(world) world.material.positionNode = N.positionLocal * (1 + math.random(4) / 4) end,
  uniform = function(world) world.shift.value = spread(0.4) end,
  time = function() moment.time = math.random() end,
  texels = function(world) world.leaf.material.map.data = randomTexels() end,
  map = function(world) world.leaf.material.map = randomTexture() end,
  tiling = function(world) world.leaf.material.map.offset = { math.random(), 0 } end,
  sampler = function(world) toggle(world.leaf.material.map, "filter", "nearest", "linear") end,
  textureNode = function(world) world.pattern.value = randomTexture() end,
  alphaTest = function(world) world.leaf.material.alphaTest = 0.1 + math.random() * 0.8 end,
  instanceValue = function(world) toggle(world.leaf:getMaterialInstance(), "opacity", 0.25, 1) end,
  displacement = function(world) world.hill.material.displacementScale = spread(2) end,
  plainUniform = function(world) world.glsl.material.uniforms.shift.value = spread(0.4) end,
  block = function(world) world.weather:set("wind", spread(0.4)) end,
  instance = function(world)
    world.crowd:setTransformAt(1, { position = { spread(2), 1, 0 }, scale = { pick({ -2, 2 }), 1, 1 } })
  end,
  instanceColor = function(world) world.tinted:setColorAt(1, { 1 - world.tinted:getColorAt(1).r, 0, 0 }) end,
  count = function(world) toggle(world.crowd, "count", 1, 3) end,
  member = function(world) world.batch:setTransformAt(math.random(3), { position = { spread(2), spread(2), 0 } }) end,
  memberVisible = function(world) world.batch:setVisibleAt(2, not world.batch:getVisibleAt(2)) end,
  morph = function(world) world.morphed.morphTargetInfluences[1] = math.random() end,
  bone = function(world) world.bone.rotation.z = spread(3) end,
  points = function(world) world.dot.visible = not world.dot.visible end,
  materialPlane = function(world) world.planes[1].constant = spread(0.7) end,
  groupPlane = function(world) world.planes[2].constant = spread(0.7) end,
  clipShadows = function(world) world.clipper.clipShadows = not world.clipper.clipShadows end,
  sun = function(world) world.sun.position.x = spread(5) end,
  bulb = function(world) world.bulb.position = { spread(3), spread(3), 4 + math.random() * 3 } end,
  lightCasts = function(world) world.sun.castShadow = not world.sun.castShadow end,
  mapSize = function(world) toggle(world.sun.shadow, "mapSize", 40, 128) end,
  shadowCamera = function(world) toggle(world.sun.shadow.camera, "left", -3, nil) end,
  camera = function(world) world.camera.position.x = spread(2) end,
  lens = function(world) world.camera, world.otherCamera = world.otherCamera, world.camera end,
}

local function picture(scene, camera, target)
  renderer:render(scene, camera, target)
  return target:read()
end

--- An atlas that has been larger rounds its coordinates a little otherwise.
local function areAlike(first, second)
  for i, value in ipairs(first) do
    if math.abs(value - second[i]) > 2 then
      return false
    end
  end
  return true
end

--- How many triangles the last of some frames drew into shadow maps.
local function redrawn(world, frames, update)
  for i = 1, frames or 1 do
    if update then
      update(i)
    end
    renderer:render(world.scene, world.camera)
  end
  return renderer.info.shadowTriangles
end

describe("a kept shadow map", function()
  before_each(stage.reset)
  after_each(function()
    moment.time = 0
  end)

  it("shows every kind of edit as a map drawn anew does", function()
    local names = {}
    for name in pairs(EDITS) do
      names[#names + 1] = name
    end
    table.sort(names)
    local first, last = seeds(1)
    for seed = first, last do
      math.randomseed(seed)
      local world, target = boxesOverAWall(), ms.RenderTarget { width = SIZE, height = SIZE, format = "rgba8" }
      addRarities(world)
      for step = 1, 3 * #names do
        -- Each kind first comes twice by itself, so that no other can cover for it.
        local chosen = step <= 2 * #names and { names[math.ceil(step / 2)] } or { pick(names), pick(names) }
        for _ = 1, pick({ 1, 1, 5 }) do
          for _, name in ipairs(chosen) do
            EDITS[name](world, pick(world.boxes))
          end
          for _ = 1, pick({ 0, 0, 1, 10 }) do
            renderer:render(world.scene, world.camera, target)
          end
        end
        local kept, copy = picture(world.scene, world.camera, target), world.scene:clone()
        assert(
          areAlike(kept, picture(copy, world.camera, target)),
          ("seed %d, step %d: %s"):format(seed, step, table.concat(chosen, ", "))
        )
      end
    end
  end)

  it("is not drawn again while nothing that shapes it changes", function()
    local world, other = boxesOverAWall(), boxesOverAWall()
    local crowd = caster(world, ms.InstancedMesh { geometry = world.box, material = world.material, count = 1 })
    crowd:setColorAt(1, "red")
    sheet(world, ms.ShaderMaterial {})
    sheet(world, ms.StandardMaterial { colorNode = N.vec3(N.fract(N.time)), emissiveNode = N.vec3(N.time) })
    assert.is_true(redrawn(world) >= STILL_COUNT * BOX_TRIANGLES)
    for i = 1, 3 do
      moment.time, world.material.color, world.sun.intensity = i / 7, { i / 4, 0, 0 }, i
      world.boxes[1].position.z = 3 -- where it is
      crowd:setColorAt(1, { 0, i / 4, 0 })
      world.scene:add(stage.quad({}, { scale = 0.1 }))
      other.boxes[i].position.x = i / 10
      redrawn(other)
      assert.equal(0, redrawn(world))
    end
  end)

  for name, move in pairs({
    moves = function(world, _, i)
      world.boxes[45].position.x = i / 10
    end,
    ["follows the time"] = function(_, _, i)
      moment.time = i / 10
    end,
    ["comes and goes"] = function(_, flag, i)
      flag.visible = i % 2 == 0
    end,
  }) do
    it("leaves the still casters alone while one " .. name, function()
      local world = boxesOverAWall()
      local flag = sheet(world, ms.BasicMaterial { maskNode = N.uv().x:greaterThan(N.fract(N.time)) })
      flag.position = { 0, 0, 3 }
      redrawn(world, 3, function(i)
        move(world, flag, i)
      end)
      for i = 4, 30 do
        move(world, flag, i)
        assert.is_true(redrawn(world) <= BOX_TRIANGLES)
      end
      assert.is_true(renderer.info.shadowTriangles > 0)
    end)
  end

  it("counts casters as still again once they have come to rest", function()
    local world = boxesOverAWall()
    redrawn(world)
    for _, box in ipairs(world.boxes) do
      box.rotation.z = 1
    end
    local function turnOne(i)
      world.boxes[45].rotation.z = i
    end
    assert.is_true(redrawn(world, 2, turnOne) >= STILL_COUNT * BOX_TRIANGLES)
    assert.equal(BOX_TRIANGLES, redrawn(world, 12, turnOne))
  end)

  it("is left alone by a mover that does not reach it", function()
    local world = boxesOverAWall()
    world.sun.shadow.camera = { left = -6, right = 0, bottom = -6, top = 6, near = 1, far = 30 }
    redrawn(world)
    world.boxes[10].rotation.z = 1
    assert.equal(0, redrawn(world))
  end)
end)
