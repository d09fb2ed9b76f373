-- Draws a node over the six faces of a cube map. These maps are the renderer's own, and are not mirrored.

local N = require("moonshade.nodes.core")
local Texture = require("moonshade.resources.texture")
local ffi = require("ffi")
local interface = require("moonshade.nodes.interface")
local job = require("moonshade.render.job")
local native = require("moonshade.native")
local primitives = require("moonshade.nodes.primitives")
local views = require("moonshade.render.views")
local C = native.C

local cubeFaces = {}

--- Grows with each level that is drawn.
cubeFaces.drawCount = 0

-- For each face, where u grows, where v grows, and its centre (OpenGL 4.5, section 8.13).
local BASES = {
  { 0, 0, -1, 0, -1, 0, 1, 0, 0 },
  { 0, 0, 1, 0, -1, 0, -1, 0, 0 },
  { 1, 0, 0, 0, 0, 1, 0, 1, 0 },
  { 1, 0, 0, 0, 0, -1, 0, -1, 0 },
  { 1, 0, 0, 0, -1, 0, 0, 0, 1 },
  { -1, 0, 0, 0, -1, 0, 0, 0, -1 },
}

local basis = N.uniform(BASES[1], "mat3")

--- The point on the cube that is being drawn. It is not of unit length.
cubeFaces.point = N.varying(basis * N.vec3(N.positionGeometry.xy, 1))

--- A cube map with no storage yet.
---@return ms.Texture
function cubeFaces.newCube()
  return Texture.bare({ _isDrawn = true, _colorSpace = "linear" }, true)
end

--- The sampler of the cube map in a cell.
---@param cell ms.Source
---@param stage? ms.Stage which fills the cell
---@return ms.Node
function cubeFaces.sampler(cell, stage)
  return primitives.late("samplerCube", function(builder)
    if stage then
      builder:addStage(stage)
    end
    return interface.sampler(builder, cell, "samplerCube", false)
  end)
end

local SAMPLE_LEVEL = { name = "textureLod" }

---@param sampler ms.Node
---@param direction ms.Node
---@param level ms.Node|number
---@return ms.Node rgb
function cubeFaces.sample(sampler, direction, level)
  return primitives.call("vec4", SAMPLE_LEVEL, { sampler, direction, N.float(level) }).rgb
end

local layout, framebuffer = ffi.new("ms_target_desc"), { formats = {} }

local function drawFace(drawer, face)
  layout.layer, basis.value = face - 1, BASES[face]
  framebuffer.handle = native.own(C.ms_target_new(layout))
  drawer:draw()
  native.release(framebuffer.handle)
end

--- Draws one level of every face. While compiling, it only builds.
---@param drawer ms.Drawer of a node over a frame
---@param cube ms.Texture
---@param level integer
function cubeFaces.draw(drawer, cube, level)
  cubeFaces.drawCount = cubeFaces.drawCount + 1
  views.begin()
  drawer.drawsOnce = true
  drawer.view, drawer.framebuffer = views.select(), not job.compiled and framebuffer or nil
  if job.compiled then
    drawer:draw()
    return
  end
  framebuffer.width, framebuffer.formats[1] = cube._width / 2 ^ level, cube._format
  framebuffer.height, layout.colors[0], layout.level = framebuffer.width, cube._handle, level
  for face = 1, #BASES do
    drawFace(drawer, face)
  end
end

return cubeFaces
