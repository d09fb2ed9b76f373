-- Whatever a script makes anew in every frame, memory stays bounded. Each case would keep 300 MB or more if it did not.

local shell = require("support.shell")

local FRAMES, MOST_MEGABYTES = 100, 200

local SCRIPT = [[
  local ms, ffi = require "moonshade", require "ffi"
  local function peak() return assert(io.open "/proc/self/status"):read("*a"):match "VmHWM:%%s*(%%d+)" / 1e3 end
  ms.renderer:setSize(8, 8)
  local scene, camera = ms.Scene {}, ms.PerspectiveCamera { position = { 0, 0, -5 } }
  local box, material, floats = ms.BoxGeometry {}, ms.BasicMaterial {}, ffi.new("float[?]", 3 * 20000)
  local function draw(object)
    scene:add(object)
    ms.renderer:render(scene, camera)
    return object:removeFromParent()
  end
  BALLAST = {} -- a large heap makes the collector lazy
  for i = 1, 2e5 do BALLAST[i] = {} end
  draw(ms.Mesh { geometry = box, material = material, frustumCulled = false })
  local start = peak()
  for frame = 1, %d do
    %s
  end
  print(peak() - start)
]]

local function growth(eachFrame)
  local folder = shell.folder()
  folder:write("script.lua", SCRIPT:format(FRAMES, eachFrame))
  -- A sanitiser would hold on to what is freed.
  local options = ("ASAN_OPTIONS=%s:quarantine_size_mb=0"):format(os.getenv("ASAN_OPTIONS") or "")
  local result = folder:run({ options, shell.launcher, "exec", "script.lua" })
  folder:remove()
  assert.same({ 0, "" }, { result.status, result.stderr })
  return tonumber(result.stdout)
end

local CROWD = "draw(ms.InstancedMesh { geometry = box, material = material, count = 30000 })"

local CASES = {
  ["drops instances"] = CROWD,
  ["drops a sprite's attributes"] = [[
    local sprite = ms.Sprite { count = 60000, visible = false }
    sprite:setAttribute("a", floats)
    sprite:setAttribute("b", floats)
    draw(sprite)]],
  ["replaces morph targets"] = [[
    MESH = MESH or ms.Mesh { geometry = ms.Geometry { position = floats } }
    MESH.geometry.morph = { position = { floats, floats, floats }, normal = { floats, floats, floats } }
    draw(MESH)]],
  ["keeps disposed geometries"] = [[
    BALLAST[frame] = ms.Geometry { position = floats, morph = { position = { floats, floats, floats, floats } } }
    BALLAST[frame]:dispose()]],
  ["replaces the geometry of morphed instances"] = [[
    local geometry = ms.Geometry { position = { 0, 0, 0 }, morph = { position = { { 1, 0, 0 } } } }
    MESH = MESH or ms.InstancedMesh { geometry = geometry, count = 100000 }
    MESH:setMorphAt(1, { 1 })
    MESH.geometry = geometry
    draw(MESH)]],
  ["drops a scene around many objects"] = [[
    GROUP = GROUP or ms.Group {}
    for i = #GROUP.children + 1, 40000 do ms.Mesh { geometry = box, material = material, parent = GROUP } end
    GROUP.position.z, GROUP.scale = -9, 1e-6
    ms.renderer:render(ms.Scene { GROUP }, camera)]],
}

describe("memory stays bounded when every frame", function()
  for name, eachFrame in pairs(CASES) do
    it(name, function()
      local megabytes = growth(eachFrame)
      assert.is_true(megabytes < MOST_MEGABYTES, megabytes)
    end)
  end
end)

describe("dispose frees at once, with the collector stopped,", function()
  it("an InstancedMesh's instances", function()
    local megabytes = growth('collectgarbage("stop"); ' .. CROWD .. ":dispose()")
    assert.is_true(megabytes < 30, megabytes)
  end)

  it("a BatchedMesh's members, and the room that they outgrew", function()
    local megabytes = growth([[
      collectgarbage("stop")
      local batch = ms.BatchedMesh { material = material }
      local id = batch:addGeometry(box)
      for _ = 1, 2049 do batch:addInstance(id) end
      draw(batch):dispose()]])
    assert.is_true(megabytes < 60, megabytes)
  end)
end)
