-- ms.renderer.

local C = require("moonshade.native").C
local Camera = require("moonshade.scene.camera")
local Mesh = require("moonshade.scene.mesh")
local Object = require("moonshade.scene.object")
local RenderTarget = require("moonshade.resources.render_target")
local builds = require("moonshade.effect.builds")
local class = require("moonshade.base.class")
local clipping = require("moonshade.resources.clipping")
local colors = require("moonshade.nodes.colors")
local context = require("moonshade.nodes.context")
local direct = require("moonshade.render.direct")
local display = require("moonshade.render.display")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local frame = require("moonshade.base.frame")
local gpu = require("moonshade.resources.gpu")
local job = require("moonshade.render.job")
local kinds = require("moonshade.base.kinds")
local matrices = require("moonshade.nodes.matrices")
local node = require("moonshade.nodes.node")
local originals = require("moonshade.base.originals")
local pacing = require("moonshade.render.pacing")
local paths = require("moonshade.base.paths")
local polling = require("moonshade.base.polling")
local programs = require("moonshade.effect.programs")
local screen = require("moonshade.render.screen")
local settings = require("moonshade.render.settings")
local tile = require("moonshade.render.tile")
local traits = require("moonshade.scene.traits")
local values = require("moonshade.nodes.values")
local views = require("moonshade.render.views")

local OUTPUT = values.slotKind("vec4")
local optionalTarget = kinds.optional(RenderTarget.kind)

local function drawNode(output, target)
  output._drawer = output._drawer or screen.cameraDrawer(OUTPUT.check(output, "the node to draw"), "the output")
  local drawer = output._drawer
  if target then
    views.begin()
    drawer.view, drawer.framebuffer = views.select(settings.contextNode), RenderTarget.ready(target)
  else
    drawer.view, drawer.framebuffer = display.view(settings.contextNode), not job.compiled and display.ready() or nil
  end
  drawer:draw()
end

--- What render and compile share. The arguments are (scene, camera [, target]) or (node [, target]).
---@param compiled table? receives the builds, if nothing is to be drawn
local function run(compiled, first, second, third)
  local isNode = node.is(first)
  local target = optionalTarget.check(third, "render's target")
  if isNode then
    target = optionalTarget.check(second, "the target to draw a node into")
  elseif not class.isInstance(first, Object.Class) then
    kinds.refuse("what is drawn", "a scene or a node", first)
  else
    Camera.kind.check(second, "the camera")
  end
  polling.run()
  pacing.beginRender(not (target or compiled), first, second)
  local width, height = target and target.width or frame.width, target and target.height or frame.height
  if tile.isOn and not target then
    width, height = tile.stageWidth, tile.stageHeight
  end
  if isNode then
    -- Passes run for the first tile only, so what one gave stays for the others.
    job.camera = frame.camera or job.repeats and job.camera or nil
    job.run(width, height, compiled, drawNode, first, target)
  else
    job.camera = second
    job.run(width, height, compiled, direct.drawScene, first, second, target)
  end
end

local function sourceOf(build)
  local info = build.program.info
  return { label = build.label, vertex = ffi.string(info.vertex), fragment = ffi.string(info.fragment) }
end

local methods = {}

--- Draws into the target or the frame; `render(node [, target])` draws a node. It waits for any programs that it needs.
---@param scene ms.Object|ms.Node
---@param camera? ms.Camera|ms.RenderTarget
---@param target? ms.RenderTarget
function methods.render(_, scene, camera, target)
  run(nil, scene, camera, target)
end

--- Builds every program that render could need with the same arguments, for hidden objects too.
---@param scene ms.Object|ms.Node
---@param camera? ms.Camera|ms.RenderTarget
---@param target? ms.RenderTarget
---@return { label: string, vertex: string, fragment: string }[]
function methods.compile(_, scene, camera, target)
  local compiled, sources, listed = {}, {}, {}
  run(compiled, scene, camera, target)
  for _, build in ipairs(compiled) do
    if not listed[build.program] then
      sources[#sources + 1], listed[build.program] = sourceOf(build), true
    end
  end
  return sources
end

--- The GLSL of a mesh's first pass, or of the one with this index.
---@param scene ms.Object
---@param camera ms.Camera
---@param mesh ms.Object
---@param passIndex? integer
---@return { label: string, vertex: string, fragment: string }
function methods.getShader(_, scene, camera, mesh, passIndex)
  Object.kind.check(scene, "the scene")
  Camera.kind.check(camera, "the camera")
  Mesh.kind.check(mesh, "getShader's mesh")
  local material = scene._overrideMaterial or mesh:getRenderMaterial()
  local pass = material.passes[passIndex or 1]
  if not (pass and mesh.geometry) then
    errors.raise("%s has no %s", tostring(mesh), pass and "geometry" or "such pass")
  end
  local source
  ---@cast mesh ms.Mesh
  job.run(frame.width, frame.height, {}, function()
    local selection =
      { view = direct.drawerOf(scene):view(scene), layout = mesh.geometry._layout, traits = traits.within(mesh, scene) }
    source = sourceOf(builds.find(pass, selection))
  end)
  return source
end

--- The nearest object at a position in frame pixels from the top-left, if there is one.
---@param scene ms.Object
---@param camera ms.Camera
---@param x number
---@param y number
---@return ms.Hit?
function methods.raycast(_, scene, camera, x, y)
  scene, camera = Object.kind.check(scene, "the scene"), Camera.kind.check(camera, "the camera")
  return require("moonshade.scene.raycast").first(scene, camera, x, y)
end

--- Sets the frame's size in pixels.
---@param width integer
---@param height integer
function methods.setSize(_, width, height)
  local side = tile.isOn and tile.sideKind or RenderTarget.sideKind
  frame.width, frame.height = side.check(width, "the frame's width"), side.check(height, "the frame's height")
end

--- The frame's size in pixels.
---@return integer width, integer height
function methods.getSize()
  return frame.width, frame.height
end

--- A pixel as it is displayed, counted from the top-left.
---@param x number
---@param y number
---@return integer r, integer g, integer b, integer a from 0 to 255
function methods.readPixel(_, x, y)
  x, y = kinds.number.check(x, "readPixel's x"), kinds.number.check(y, "readPixel's y")
  if x < 0 or y < 0 or x >= frame.width or y >= frame.height then
    errors.raise(
      "there is no pixel (%.14g, %.14g) in a frame of %dx%d, counted from 0",
      x,
      y,
      frame.width,
      frame.height
    )
  end
  return display.readPixel(math.floor(x), math.floor(y))
end

--- Writes the frame as PNG or JPEG. A relative path is from the working directory. A file that was read is refused.
---@param path string
function methods.save(_, path)
  paths.resolve(kinds.string.check(path, "save's path")) -- refuses what cannot be a path
  local refusal = originals.refusal(path)
  if refusal then
    errors.raise("%s", refusal)
  end
  display.save(path)
  originals.noteWritten(path)
end

--- Copies the frame into the window, if one is open.
function methods.present()
  display.present()
end

local function info()
  C.ms_resource_collect()
  local counts, alive = C.ms_frame_get_counts(), gpu.info()
  return {
    drawCalls = counts.draw_calls,
    triangles = counts.triangles,
    programSwitches = counts.program_switches,
    materialBytes = counts.material_bytes,
    builds = programs.buildCount,
    links = programs.cache.links,
    diskHits = programs.cache.disk_hits,
    programs = alive.programs,
    textures = alive.textures,
    geometries = alive.geometries,
  }
end

local PRECISE_KEYS = { modelViewMatrix = matrices.modelView, modelNormalViewMatrix = matrices.modelNormalView }

--- Puts highPrecision's keys in the renderer's context, or takes them out. A script's own stay.
local function mountPrecision(isOn)
  local mounted = settings.contextNode.value
  for key, matrix in pairs(PRECISE_KEYS) do
    if mounted[key] == nil or mounted[key] == matrix then
      mounted[key] = isOn and matrix or nil
    end
  end
end

local function setting(name, kind, doc)
  return {
    kind = kind,
    default = settings[name],
    doc = doc,
    get = function()
      return settings[name]
    end,
    set = function(_, value)
      mountPrecision(false)
      settings[name] = value
      mountPrecision(settings.highPrecision)
    end,
  }
end

local function readOnly(doc, get)
  return { doc = doc, get = get }
end

return class.new(
  class.define("Renderer", {
    methods = methods,
    fields = {
      samples = setting("samples", RenderTarget.samplesKind, "For smooth edges; at most the driver's limit is used."),
      toneMapping = setting(
        "toneMapping",
        colors.toneMappingKind,
        "The curve that brings light into the display's range."
      ),
      toneMappingExposure = setting("toneMappingExposure", kinds.number, "Multiplies light before the curve."),
      outputColorSpace = setting("outputColorSpace", kinds.enum({ "srgb", "linear" }), "How the frame is encoded."),
      transparent = setting(
        "transparent",
        kinds.boolean,
        "The frame keeps its alpha, and is clear where there is no background."
      ),
      highPrecision = setting("highPrecision", kinds.boolean, "Objects are placed relative to the camera, in doubles."),
      logarithmicDepthBuffer = setting(
        "logarithmicDepthBuffer",
        kinds.boolean,
        "Keeps depths apart over a huge range."
      ),
      clippingPlanes = setting(
        "clippingPlanes",
        kinds.optional(clipping.kind),
        "Planes in the world that cut every scene."
      ),
      contextNode = setting("contextNode", context.mountKind, "The context that every graph is built under."),
      info = readOnly("Counts of what was drawn, built and is alive.", info),
      width = readOnly("Of the frame, in pixels.", function()
        return frame.width
      end),
      height = readOnly("Of the frame, in pixels.", function()
        return frame.height
      end),
      driver = readOnly("The graphics driver's name and version.", function()
        return ffi.string(gpu.info().driver)
      end),
    },
  }),
  {}
)
