local N = require("moonshade.nodes")
local ms = require("moonshade")
local stage = require("support.stage")

local renderer, near, quad = ms.renderer, stage.near, stage.quad
local SIDE = 48

local function front()
  return ms.OrthographicCamera { left = -1, right = 1, top = 1, bottom = -1, far = 20, position = { 0, 0, 5 } }
end

local function newTarget()
  return ms.RenderTarget { width = SIDE, height = SIDE, format = "rgba32f" }
end

--- Draws some frames, and gives a function of a pixel from the top-left.
local function after(frames, output, target)
  target = target or newTarget()
  for _ = 1, frames do
    renderer:render(output, target)
  end
  local data = target:read()
  return function(x, y)
    local first = ((SIDE - 1 - y) * SIDE + x) * 4
    return { unpack(data, first + 1, first + 4) }
  end
end

local function difference(one, other, top)
  local sum = 0
  for y = top or 0, SIDE - 1 do
    for x = 0, SIDE - 1 do
      sum = sum + math.abs(one(x, y)[1] - other(x, y)[1])
    end
  end
  return sum
end

local function floorOf(fields)
  return quad(ms.StandardMaterial(fields), { scale = 8, rotation = { -math.pi / 2, 0, 0 } })
end

local function above()
  return ms.PerspectiveCamera { fov = 40, position = { 0, 1, 4 }, lookAt = { 0, 0, 0 } }
end

describe("temporal and screen-space stages:", function()
  before_each(stage.reset)

  describe("traa", function()
    it("finds a pixel's coverage, and leaves no ghost", function()
      local mesh, target = quad({}, { position = { 0.5 + 1.5 / SIDE, 0, 0 } }), newTarget()
      local output = N.traa(N.pass(ms.Scene { mesh }, front()))
      local at = after(40, output, target)
      near({ 0, 0.25, 1 }, { at(23, 24)[1], at(24, 24)[1], at(25, 24)[1] }, 0.08)
      mesh.position.x = -0.5
      at = after(1, output, target)
      near({ 1, 0 }, { at(12, 24)[1], at(36, 24)[1] })
    end)

    it("shows no jitter in velocity, and redraws no shadow for it", function()
      local sun = ms.DirectionalLight { position = { 1, 3, 2 }, castShadow = true }
      local box = ms.Mesh { geometry = ms.BoxGeometry {}, material = ms.StandardMaterial {} }
      box.castShadow, box.receiveShadow = true, true
      local pass = N.pass(ms.Scene { box, sun }, above())
      local at = after(6, N.vec4(pass:getTextureNode("velocity").xy, N.traa(pass).r, 1))
      near({ 0, 0 }, at(24, 24), 1e-5)
      assert.is_true(at(24, 24)[3] > 0.05)
      assert.equal(0, renderer.info.shadowTriangles)
    end)

    it("leaves the pass alone in frames that do not use it", function()
      local pass, target = N.pass(ms.Scene { quad({}, { rotation = { 0, 0, 0.3 } }) }, front()), newTarget()
      local plain = after(1, pass, target)
      assert.is_true(difference(plain, after(5, N.traa(pass), target)) > 1)
      assert.equal(0, difference(plain, after(1, pass, target)))
    end)

    it("finds the pass through other stages, and says so when there is none", function()
      local pass = N.pass(ms.Scene { quad({ color = "red" }) }, front())
      near({ 0.5, 0, 0 }, after(2, N.traa(N.rtt(pass * 0.5)):motionBlur())(24, 24))
      local looped = N.Fn(function()
        local sum = N.vec4(0):toVar()
        N.Loop(2, function()
          sum:addAssign(pass / 4)
        end)
        return sum
      end)()
      near({ 0.5, 0, 0 }, after(1, N.traa(looped))(24, 24))
      for _, name in ipairs({ "bloom", "fxaa", "gaussianBlur", "dof", "ao", "motionBlur", "ssr", "ssgi", "outline" }) do
        assert.equal("vec4", N.traa(N[name](pass)).type)
      end
      local given =
        N.traa(pass:getTextureNode(), pass:getTextureNode("depth"), pass:getTextureNode("velocity"), front())
      near({ 1, 0, 0 }, after(2, given)(24, 24))
      stage.raises(function()
        N.traa(N.vec4(1))
      end, "traa needs a pass")
    end)
  end)

  describe("motionBlur", function()
    it("spreads what moves to both sides of its edge, and leaves the rest sharp", function()
      local mover = quad({}, { position = { -0.5, 0.5, 0 }, scale = { 1, 0.5, 1 } })
      local output = N.motionBlur(N.pass(ms.Scene { mover, quad({}, { position = { 0, -0.75, 0 } }) }, front()))
      local target = newTarget()
      after(1, output, target)
      mover.position.x = 0
      local at = after(1, output, target)
      near({ 0, 0.25, 0.75, 1 }, { at(7, 12)[1], at(10, 12)[1], at(13, 12)[1], at(18, 12)[1] }, 0.13)
      near({ 0, 1 }, { at(11, 40)[1], at(12, 40)[1] })
    end)

    it("takes a velocity of the script's", function()
      local at = after(1, N.motionBlur(N.vec4(N.step(0.5, N.screenUV.x)), N.vec2(8 / SIDE, 0), 16))
      near({ 0, 0.31, 0.69, 1 }, { at(18, 9)[1], at(22, 9)[1], at(25, 9)[1], at(29, 9)[1] }, 0.12)
    end)
  end)

  describe("ssr", function()
    local function sign(y)
      return quad({ color = "red" }, { position = { 0, y, 0 } })
    end

    local function reflected(fields, camera)
      local pass = N.pass(ms.Scene { floorOf(fields), sign(0.5) }, camera or above())
      return after(8, pass + N.ssr(pass))
    end

    it("comes close to a mirror", function()
      local mirror = after(1, N.pass(ms.Scene { sign(0.5), sign(-0.5) }, above()))
      local plain = after(1, N.pass(ms.Scene { sign(0.5) }, above()))
      assert.is_true(difference(mirror, reflected({ metalness = 1, roughness = 0 })) < difference(mirror, plain) / 6)
    end)

    it("works through an orthographic camera", function()
      local camera = ms.OrthographicCamera { far = 20, position = { 0, 1, 4 }, lookAt = { 0, 0, 0 } }
      near({ 1, 0, 0 }, reflected({ metalness = 1, roughness = 0 }, camera)(24, 34), 0.05)
    end)

    it("weighs the light by the material, and blurs it by the roughness", function()
      near({ 0.5, 0, 0 }, reflected({ metalness = 1, roughness = 0, color = { 0.4, 1, 1 } })(24, 30), 0.1)
      assert.is_true(reflected({ metalness = 0, roughness = 0 })(24, 30)[1] < 0.35)
      near({ 0, 0, 0 }, reflected({ metalness = 0, roughness = 1 })(24, 30))
      local sharp, rough = reflected({ metalness = 1, roughness = 0 }), reflected({ metalness = 1, roughness = 0.5 })
      assert.is_true(sharp(14, 32)[1] < 0.005 and rough(14, 32)[1] > 0.02)
      near({ 0, 0, 0, 1 }, rough(2, 2), 0)
    end)

    it("takes three.js's arguments", function()
      local camera = above()
      local pass = N.pass(ms.Scene { floorOf({}), sign(0.5) }, camera)
      local light = N.ssr(pass, pass:getTextureNode("depth"), pass:getNormalNode(), N.float(0.5), nil, camera)
      near({ 0.5, 0, 0 }, after(1, light)(24, 30), 0.02)
    end)
  end)

  describe("ssgi", function()
    it("lights a floor by the share of its sky that a wall fills, and by its own colour", function()
      local wall = quad({ color = { 1, 1, 0 } }, { position = { 0, 4, 0 }, scale = 8 })
      local floor, target = floorOf({ color = { 1, 0.5, 1 } }), newTarget()
      local light = N.ssgi(N.pass(ms.Scene { floor, wall }, above()))
      local at = after(24, light, target)
      -- The part of the wall that is on the screen is 3 wide and 1.55 high, and this point is 0.75 from it.
      near({ 0.24, 0.12, 0, 0 }, at(24, 27), 0.04)
      assert.is_true(at(24, 44)[1] < at(24, 27)[1] * 0.7)
      near({ 0, 0, 0 }, at(24, 10), 0)
    end)
  end)

  describe("outline", function()
    it("goes around the chosen objects, in another colour where they are hidden", function()
      local chosen, other =
        ms.Group { quad({ color = "red" }) }, quad({ color = "black" }, { position = { 0.75, 0, 1 } })
      local pass, objects = N.pass(ms.Scene { chosen, other }, front()), { chosen }
      local output = N.outline(pass, { objects = objects, hiddenEdgeColor = "blue" })
      local at = after(1, output)
      near({ 0, 1, 1, 0 }, { at(9, 24)[2], at(10, 24)[2], at(11, 24)[2], at(12, 24)[2] })
      near({ 1, 0, 0 }, at(20, 24))
      near({ 0, 0, 1 }, at(36, 24))
      objects[1] = other
      near({ 0, 1 }, { after(1, output)(11, 24)[2], after(1, output)(29, 24)[2] })
      other:dispose()
      near({ 1, 0, 0 }, after(1, output)(29, 24))
    end)

    it("takes a plain list, or three.js's arguments", function()
      local mesh = quad({ color = "red" })
      local scene = ms.Scene { mesh }
      near({ 1, 1, 1 }, after(1, N.outline(N.pass(scene, front()), { mesh }))(11, 24))
      local at = after(1, N.vec4(N.outline(scene, front(), { selectedObjects = { mesh } }).visibleEdge))
      near({ 1, 0 }, { at(11, 24)[1], at(24, 24)[1] })
    end)
  end)

  describe("oitPass", function()
    local function pane(color, turn, fields)
      fields = fields or {}
      fields.color, fields.transparent, fields.opacity = color, true, 0.5
      return quad(fields, { scale = 3, rotation = { 0, turn, 0 } })
    end

    it("favours the nearer of two panes on each side of their crossing", function()
      local at = after(1, N.oitPass(ms.Scene { pane("red", 0.5), pane("blue", -0.5) }, front()))
      local left, right = at(4, 24), at(43, 24)
      near({ left[1], left[3], 0.75 }, { right[3], right[1], left[1] + left[3] })
      assert.is_true(left[1] > left[3] + 0.1)
    end)

    it("agrees with a pass on one layer, on added light and on what is opaque", function()
      for _, fields in ipairs({ {}, { premultipliedAlpha = true }, { blending = "additive" } }) do
        local block = quad({ color = "lime" }, { position = { 0.5, 0, 1 } })
        local scene = ms.Scene { background = "navy", pane("red", 0, fields), block }
        local sorted, unsorted = after(1, N.pass(scene, front())), after(1, N.traa(N.oitPass(scene, front())))
        near(sorted(8, 24), unsorted(8, 24))
        near(sorted(36, 24), unsorted(36, 24))
      end
    end)
  end)
end)
