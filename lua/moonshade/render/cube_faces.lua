-- Draws a node over the six faces of a cube map.

local N = require("moonshade.nodes.core")
local ScreenJob = require("moonshade.render.jobs.screen")
local ffi = require("ffi")
local native = require("moonshade.native")
local C = native.C

local cubeFaces = {}

--- For each face, where u grows, where v grows, and its centre (OpenGL 4.5, section 8.13).
cubeFaces.BASES = {
  { 0, 0, -1, 0, -1, 0, 1, 0, 0 },
  { 0, 0, 1, 0, -1, 0, -1, 0, 0 },
  { 1, 0, 0, 0, 0, 1, 0, 1, 0 },
  { 1, 0, 0, 0, 0, -1, 0, -1, 0 },
  { 1, 0, 0, 0, -1, 0, 0, 0, 1 },
  { -1, 0, 0, 0, -1, 0, 0, 0, -1 },
}

local basis = N.uniform(cubeFaces.BASES[1], "mat3")

--- The point on the cube that is being drawn. It is not of unit length.
cubeFaces.point = N.varying(basis * N.vec3(N.positionGeometry.xy, 1))

--- A list for `draw`. What it draws is kept, so it always waits for its program.
---@param node ms.Node
---@param label string
---@return ms.DrawList
function cubeFaces.newList(node, label)
  local list = ScreenJob.newList(node, label)
  list.isBlocking = true
  return list
end

local desc, NO_CLEARING = ffi.new("ms_target_desc"), {}

--- One level of each face, in the shape of an ms.Framebuffer. They are kept for a cube that is drawn again and again.
---@param cube ms.Texture
---@param level integer
---@return table[]
function cubeFaces.framebuffers(cube, level)
  local kept = cube._framebuffers
  if not kept or kept.width ~= cube._width or kept.formats[1] ~= cube._format then
    kept = { width = cube._width, formats = { cube._format } }
    cube._framebuffers = kept
  end
  if not kept[level] then
    local faces = {}
    for face = 1, 6 do
      desc.colors[0], desc.level, desc.layer = cube._handle, level, face - 1
      faces[face] = { handle = native.own(C.ms_target_new(desc)), formats = kept.formats }
    end
    kept[level] = faces
  end
  return kept[level]
end

--- Draws one level of a face.
---@param frame ms.Frame
---@param list ms.DrawList
---@param cube ms.Texture
---@param level integer
---@param face integer from 1
function cubeFaces.drawFace(frame, list, cube, level, face)
  local side = cube._width / 2 ^ level
  list.width, list.height, list.isStale, basis.value = side, side, true, cubeFaces.BASES[face]
  list.viewpoint:setViewport(0, 0, side, side)
  list:draw(frame, cubeFaces.framebuffers(cube, level)[face], NO_CLEARING)
end

--- Draws one level of every face.
---@param frame ms.Frame
---@param list ms.DrawList
---@param cube ms.Texture
---@param level integer
function cubeFaces.draw(frame, list, cube, level)
  for face = 1, 6 do
    cubeFaces.drawFace(frame, list, cube, level, face)
  end
end

return cubeFaces
