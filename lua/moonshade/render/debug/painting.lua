-- Whole pictures of one node's values, or of where NaNs are made, and laying them over the frame.

local N = require("moonshade.nodes.core")
local Redraw = require("moonshade.render.debug.redraw")
local ScreenJob = require("moonshade.render.jobs.screen")
local Taps = require("moonshade.render.debug.taps")
local builds = require("moonshade.effect.builds")
local instrument = require("moonshade.render.debug.instrument")
local textures = require("moonshade.nodes.textures")
local C = require("moonshade.native").C

require("moonshade.nodes.colors") -- adds N.linearToSRGB

local painting = {}

local PAINTER = instrument.new("paint")

--- Leaves 1 in the target wherever the job makes a NaN or an infinity that is seen, and 0 elsewhere.
---@param job ms.Job whose inputs are supplied
---@param frame ms.Frame
---@return ms.Redraw
function painting.markFaults(job, frame)
  local redraw = Redraw.of(job, frame)
  Taps.wanted.value = { -1, 0 }
  redraw:prepareTapped(PAINTER)
  redraw:draw(redraw.tapped, "all")
  return redraw
end

--- The row that has a node, as Taps.wanted takes it.
local function rowOf(list, node, stage)
  for place = 0, C.ms_draw_list_count(list.handle) - 1 do
    local rows = instrument.of(builds.byId[Redraw.describe(list, place).variant]).rows
    for _, each in ipairs(stage and { stage } or { "fragment", "vertex" }) do
      for row = rows[each].count - 1, 1, -1 do
        if rows[each][row] and rows[each][row].node == node then
          return row * 2 + (each == "fragment" and 1 or 0)
        end
      end
    end
  end
end

--- What to paint.
---@alias ms.Painted { node: ms.Node, object?: ms.Object, stage?: string, run?: integer }

--- Leaves a node's values in the target, with an alpha of 1 where its object is seen. Nil if the job has no such node.
---@param job ms.Job whose inputs are supplied
---@param frame ms.Frame
---@param painted ms.Painted
---@return ms.Redraw?
function painting.drawNode(job, frame, painted)
  local redraw, node, object, painter = Redraw.of(job, frame), painted.node, painted.object, PAINTER
  redraw:prepareTapped(painter, object)
  local row = rowOf(redraw.tapped, node, painted.stage)
  if not (row or painted.stage or node._scope) then
    node._painter = node._painter or instrument.new("paint", node)
    painter = node._painter
    redraw:prepareTapped(painter, object)
    row = rowOf(redraw.tapped, node)
  end
  if not row then
    return nil
  end
  Taps.wanted.value = { row, painted.run or 0 }
  redraw:prepareTapped(painter, object)
  if object then
    redraw:preparePlain(object)
    redraw:draw(redraw.plain, "all")
  end
  redraw:draw(redraw.tapped, object and "color" or "all")
  return redraw
end

local slot = textures.newSlot()
local texel = textures.ofSlot(slot):sample(N.uv()):level(0)
local marksFaults, encodes = N.uniform(false), N.uniform(false)

local FAULT = N.vec3(1, 0, 1)

local overlay = N.Fn(function()
  N.Discard(N.select(marksFaults, texel.r, texel.a):lessThan(0.5))
  local isFault = marksFaults:Or(N.any(N.notEqual(N.abs(texel.rgb):lessThan(3e38), N.bvec3(true))))
  local shown = N.saturate(texel.rgb)
  return N.vec4(N.select(isFault, FAULT, N.select(encodes, N.linearToSRGB(shown), shown)), 1)
end)()

local list

--- Draws what a redraw's target holds over the picture, stretched to fit.
---@param redraw ms.Redraw
---@param display ms.Display
---@param areFaults boolean
function painting.layOver(redraw, display, areFaults)
  local picture = display.picture
  if not list then
    list = ScreenJob.newList(overlay, "the debugger's picture")
    list.root.material._isInternal = true
  end
  marksFaults.value, encodes.value = areFaults, display.settings:encodesSRGB()
  list.width, list.height, list.isStale = picture.width, picture.height, true
  list.viewpoint:setViewport(0, 0, picture.width, picture.height)
  textures.fill(slot, redraw.target.colors[1])
  list:draw(redraw.frame, picture:ready(), {})
  textures.fill(slot, nil)
end

return painting
