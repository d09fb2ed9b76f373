-- ms.renderer.

local C = require("moonshade.native").C
local Camera = require("moonshade.scene.camera")
local Display = require("moonshade.render.display")
local Frame = require("moonshade.render.frame")
local Mesh = require("moonshade.scene.mesh")
local NodeRoot = require("moonshade.render.node_root")
local Object = require("moonshade.scene.object")
local Pacing = require("moonshade.render.pacing")
local Plan = require("moonshade.graph.plan")
local RenderTarget = require("moonshade.resources.render_target")
local Resource = require("moonshade.graph.resource")
local SceneRoot = require("moonshade.render.scene_root")
local Settings = require("moonshade.render.settings")
local Tile = require("moonshade.render.tile")
local View = require("moonshade.render.view")
local Transform = require("moonshade.render.jobs.transform")
local builds = require("moonshade.effect.builds")
local class = require("moonshade.base.class")
local clipping = require("moonshade.resources.clipping")
local colors = require("moonshade.nodes.colors")
local context = require("moonshade.nodes.context")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local gpu = require("moonshade.resources.gpu")
local kinds = require("moonshade.base.kinds")
local matrices = require("moonshade.nodes.matrices")
local modes = require("moonshade.render.modes")
local moment = require("moonshade.base.moment")
local node = require("moonshade.nodes.node")
local originals = require("moonshade.base.originals")
local paths = require("moonshade.base.paths")
local pixelRatio = require("moonshade.base.pixel_ratio")
local programs = require("moonshade.effect.programs")
local spelling = require("moonshade.base.spelling")
local traits = require("moonshade.scene.traits")

require("moonshade.materials.catalogue")

local optionalTarget = kinds.optional(RenderTarget.kind)
local OPTION_NAMES = { "target", "clear" }

--- They are checked here, and not as a record, since that would make a table in every frame.
---@return ms.RenderTarget? target
---@return ms.Clearing clear
local function readOptions(given, label)
  if type(given) ~= "table" or getmetatable(given) then
    return optionalTarget.check(given, label), true
  end
  for name in pairs(given) do
    if name ~= "target" and name ~= "clear" then
      errors.raise("render has no option '%s'%s", tostring(name), spelling.hint(name, OPTION_NAMES))
    end
  end
  local clear = given.clear
  if clear ~= nil and type(clear) ~= "boolean" and clear ~= "depth" then
    kinds.refuse("render's clear", 'true, false or "depth"', clear)
  end
  return optionalTarget.check(given.target, "render's target"), clear == nil or clear
end

--- Aims the frame at a target, and returns that as a resource.
---@param frame ms.Frame
---@param target ms.RenderTarget
---@return ms.Resource
local function aimAtTarget(frame, target, camera)
  frame:aim(target, target.width, target.height, camera)
  target._resource = target._resource or Resource.new("", "imported")
  local resource = target._resource:setSize(target.width, target.height, target.samples)
  resource.name, resource.framebuffer = target.name, RenderTarget.ready(target)
  return resource
end

---@param frame ms.Frame
---@param display ms.Display
local function aimAtDisplay(frame, display, camera)
  local tile = frame.tile
  frame:aim(
    display,
    tile.isOn and tile.passWidth or moment.width,
    tile.isOn and tile.passHeight or moment.height,
    camera
  )
  frame.isTiled, frame.wholeHeight = tile.isOn, moment.height
  display:describe()
end

---@return ms.Root
local function rootForNode(self, output, options)
  local frame, display = self._frame, self._display
  local target, clear = readOptions(options, "the target to draw a node into")
  if clear ~= true then
    errors.raise("a node replaces all that it is drawn over, and so takes no `clear`")
  elseif not target then
    aimAtDisplay(frame, display, moment.camera)
    local isTransformed = Transform.isIn(output)
    local mode = display:mode(frame.settings.contextNode, nil, isTransformed and "none" or nil, isTransformed)
    return NodeRoot.of(output, display, display.picture, mode)
  end
  ---@cast target -nil
  local resource = aimAtTarget(frame, target, moment.camera)
  modes.begin().rendererContext = frame.settings.contextNode
  return NodeRoot.of(output, target, resource, modes.select())
end

---@return ms.Root
local function rootForScene(self, scene, camera, options)
  local frame, target, clear = self._frame, readOptions(options, "render's target")
  if not class.isInstance(scene, Object.Class) then
    kinds.refuse("what is drawn", "a scene or a node", scene)
  end
  Camera.kind.check(camera, "the camera")
  local resource = target and aimAtTarget(frame, target, camera)
  if target then
    target._framebuffer:addDepth()
  else
    aimAtDisplay(frame, self._display, camera)
  end
  local root = SceneRoot.of(frame, scene, clear)
  root.target, root.display = resource, not target and self._display or nil
  return root
end

---@return ms.Root
local function rootForOverlay(self, overlay, options)
  local frame, target, clear = self._frame, readOptions(options, "the target to draw an overlay into")
  if target ~= options and options.clear ~= nil and clear then
    errors.raise("an overlay keeps what it is drawn over, and so takes no `clear`")
  end
  local resource = target and aimAtTarget(frame, target)
  if not target then
    aimAtDisplay(frame, self._display)
  end
  return require("moonshade.render.overlay_root").of(frame, overlay, resource, not target and self._display or nil)
end

--- For the arguments (scene, camera [, options]), (node [, options]) or (overlay [, options]).
---@return ms.Root
local function rootFor(self, first, second, third)
  if class.of(first) and first._isTopmost then
    return rootForOverlay(self, first, second)
  end
  return node.is(first) and rootForNode(self, first, second) or rootForScene(self, first, second, third)
end

local function sourceOf(build)
  local info = build.program.info
  if build.storages then
    return { label = build.label, compute = ffi.string(info.compute) }
  end
  return { label = build.label, vertex = ffi.string(info.vertex), fragment = ffi.string(info.fragment) }
end

--- It loads with the first kernel.
---@return ms.Computing
local function computing(self)
  self._kernels = self._kernels or require("moonshade.render.computing").new(self._frame)
  return self._kernels
end

local methods = { _computing = computing }

--- Draws into a target or the frame, and waits for any programs that it needs. `render(node [, target])` draws a node.
--- `render(overlay [, target])` draws over what is there.
--- In place of a target, `{ target, clear }` may say what is cleared first: everything, only `"depth"`, or nothing.
---@param scene ms.Object|ms.Node
---@param camera? ms.Camera|ms.RenderTarget
---@param target? ms.RenderTarget|{ target?: ms.RenderTarget, clear?: boolean|"depth" }
function methods.render(self, scene, camera, target)
  local frame, root = self._frame, rootFor(self, scene, camera, target)
  if frame.destination == self._display then
    frame.pacing:pace(frame, scene, camera, target)
    if not (frame.isDryRun or root.keepsFrame) then
      self._display:noteRender(scene, frame.camera, root.clear)
    end
  end
  if self._kernels and not frame.isDryRun then
    self._kernels:noteRender()
  end
  frame:render(root)
end

--- Runs a kernel, or a list of them in order. Whatever comes after it sees what it wrote.
---@param kernels table what N.compute gives, or a list of those
function methods.compute(self, kernels)
  computing(self):compute(kernels)
end

--- Sorts a buffer of floats, ints or uints in place, ascending and stably. `values` moves with it.
---@param keys ms.Node
---@param values? ms.Node a buffer of any type, with as many elements
function methods.sort(self, keys, values)
  computing(self):sort(keys, values)
end

--- Replaces each element of a buffer with the sum of those before it.
---@param buffer ms.Node
function methods.prefixSum(self, buffer)
  computing(self):prefixSum(buffer)
end

--- Builds every program that render could need with the same arguments, for hidden objects too.
--- It takes a kernel as well, whose text is under `compute`.
---@param scene ms.Object|ms.Node|table
---@param camera? ms.Camera|ms.RenderTarget
---@param target? ms.RenderTarget
---@return { label: string, vertex: string, fragment: string }[]
function methods.compile(self, scene, camera, target)
  local sources, listed = {}, {}
  local isKernel = class.of(scene) and scene.isKernel
  local found = isKernel and computing(self):compile(scene --[[@as ms.Kernel]])
    or self._frame:compile(rootFor(self, scene, camera, target))
  for _, build in ipairs(found) do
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
function methods.getShader(self, scene, camera, mesh, passIndex)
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
  aimAtDisplay(self._frame, self._display, camera)
  self._frame:perform(function(frame)
    local selection = { mode = View.new(""):mode(frame, scene), scene = scene, layout = mesh.geometry._layout }
    selection.traits = traits.within(mesh, scene)
    source = sourceOf(builds.find(pass, selection))
  end)
  return source
end

--- The nearest object at a position in frame pixels from the top-left, if there is one.
--- `raycast(overlay, x, y)` gives the one that is drawn on top.
---@param scene ms.Object
---@param camera ms.Camera|number
---@param x number
---@param y? number
---@return ms.Hit?
function methods.raycast(self, scene, camera, x, y)
  if class.of(scene) and scene._isTopmost then
    return require("moonshade.scene.overlay_raycast")(scene, camera --[[@as number]], x)
  end
  ---@cast y -nil
  scene, camera = Object.kind.check(scene, "the scene"), Camera.kind.check(camera, "the camera")
  return require("moonshade.scene.raycast").first(scene, camera, x, y, self._frame.settings.clippingPlanes)
end

--- Sets the frame's size in pixels.
---@param width integer
---@param height integer
function methods.setSize(self, width, height)
  local side = self._frame.tile.isOn and Tile.sideKind or RenderTarget.sideKind
  moment.width, moment.height = side.check(width, "the frame's width"), side.check(height, "the frame's height")
end

--- The frame's size in pixels.
---@return integer width, integer height
function methods.getSize()
  return moment.width, moment.height
end

--- The debugger loads when it is first used.
---@return ms.Debugger
local function debugger(self)
  local shown = self._display:renders() -- first, since loading runs the collector
  self._debugger = self._debugger
    or require("moonshade.render.debug").new(self._frame, self._display, function(subject, camera)
      return rootFor(self, subject, not node.is(subject) and camera or nil)
    end)
  return self._debugger:lookingAt(shown)
end

methods._debug = debugger

--- What the script's lines computed at a pixel of the last frame, counted from the top-left; nil over a plain
--- background. `trace(kernel, i)` gives one invocation of a kernel.
---@param x number|table
---@param y number|integer[]
---@return ms.Trace?
function methods.trace(self, x, y)
  return (debugger(self):trace(x, y))
end

--- A node's value at a pixel, as the scene computes it: a number for each component. Nothing where it has none.
---@param probed ms.Node
---@param x number
---@param y number
---@return number ...
function methods.probe(self, probed, x, y)
  return debugger(self):probe(probed, x, y)
end

--- A pixel of the last frame at which a node made a NaN or an infinity, with its object and the script's line.
---@return { x: integer, y: integer, object: ms.Object?, file: string, line: integer }?
function methods.findNaN(self)
  return (debugger(self):findNaN())
end

--- A pixel as it is displayed, counted from the top-left.
---@param x number
---@param y number
---@return integer r, integer g, integer b, integer a from 0 to 255
function methods.readPixel(self, x, y)
  x, y = kinds.number.check(x, "readPixel's x"), kinds.number.check(y, "readPixel's y")
  if x < 0 or y < 0 or x >= moment.width or y >= moment.height then
    errors.raise(
      "there is no pixel (%.14g, %.14g) in a frame of %dx%d, counted from 0",
      x,
      y,
      moment.width,
      moment.height
    )
  end
  return self._display:readPixel(math.floor(x), math.floor(y))
end

--- The frame as it is displayed: four bytes of RGBA for each pixel, from the top row.
---@return string
function methods.read(self)
  return self._display:read()
end

--- Writes the frame as PNG or JPEG. A relative path is from the working directory. A file that was read is refused.
---@param path string
function methods.save(self, path)
  paths.resolve(kinds.string.check(path, "save's path")) -- refuses what cannot be a path
  local refusal = originals.refusal(path)
  if refusal then
    errors.raise("%s", refusal)
  end
  self._display:save(path)
  originals.noteWritten(path)
end

--- Copies the frame into the window, if one is open.
function methods.present(self)
  if C.ms_window_width() > 0 then
    local target = require("moonshade.render.flattening").target(self._frame, self._display)
    C.ms_target_present(target, C.ms_window_width(), C.ms_window_height())
  end
end

--- The jobs of the last render and its kernels, in their order. It waits for the GPU to have finished them.
---@return table[] jobs each with name, kind, width, height, drawCalls, cpuMs, gpuMs and reads
function methods.profile(self)
  local records = self._frame.records
  return Plan.profile(self._kernels and self._kernels:around(records) or records, true)
end

local function shadowTriangles(records)
  local count = 0
  for _, record in ipairs(records) do
    count = count + (record.section and record.kind == "shadows" and record.triangles or 0)
  end
  return count
end

local function info(self)
  C.ms_resource_collect()
  local counts, alive = C.ms_frame_get_counts(), gpu.info()
  return {
    drawCalls = counts.draw_calls,
    triangles = counts.triangles,
    shadowTriangles = shadowTriangles(self._frame.records),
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
local function mountPrecision(settings, isOn)
  local mounted = settings.contextNode.value
  for key, matrix in pairs(PRECISE_KEYS) do
    if mounted[key] == nil or mounted[key] == matrix then
      mounted[key] = isOn and matrix or nil
    end
  end
end

local DEFAULTS = Settings.new()

local function setting(name, kind, doc)
  return {
    kind = kind,
    default = DEFAULTS[name],
    doc = doc,
    get = function(self)
      return self._frame.settings[name]
    end,
    set = function(self, value)
      local settings = self._frame.settings
      mountPrecision(settings, false)
      settings[name] = value
      mountPrecision(settings, settings.highPrecision)
    end,
  }
end

local function readOnly(doc, get)
  return { doc = doc, get = get }
end

local Class = class.define("Renderer", {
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
    logarithmicDepthBuffer = setting("logarithmicDepthBuffer", kinds.boolean, "Keeps depths apart over a huge range."),
    clippingPlanes = setting(
      "clippingPlanes",
      kinds.optional(clipping.kind),
      "Planes in the world that cut every scene."
    ),
    contextNode = setting("contextNode", context.mountKind, "The context that every graph is built under."),
    pixelRatio = {
      kind = kinds.optional(pixelRatio.kind),
      doc = "Pixels to a point, for lines, points and overlays. By default it is the window's, or 1.",
      get = pixelRatio.get,
      set = function(_, ratio)
        pixelRatio.set(ratio)
      end,
    },
    time = {
      kind = kinds.number,
      default = 0,
      doc = "The value of `N.time`, in seconds. A frame loop sets it before each `update`.",
      get = function()
        return moment.time
      end,
      set = function(_, time)
        moment.time = time
      end,
    },
    info = readOnly("Counts of what was drawn, built and is alive.", info),
    width = readOnly("Of the frame, in pixels.", function()
      return moment.width
    end),
    height = readOnly("Of the frame, in pixels.", function()
      return moment.height
    end),
    driver = readOnly("The graphics driver's name and version.", function()
      return ffi.string(gpu.info().driver)
    end),
  },
})

local function new()
  local settings, tile = Settings.new(), Tile.new()
  local frame = Frame.new({ settings = settings, tile = tile, pacing = Pacing.new() })
  return class.new(Class, { _frame = frame, _display = Display.new(settings, tile) })
end

return new()
