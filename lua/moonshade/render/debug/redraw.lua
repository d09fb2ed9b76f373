-- Draws one job's objects again, into the debugger's own target: some of them, at one pixel, or with other programs.

local DrawList = require("moonshade.render.draw_list")
local Framebuffer = require("moonshade.resources.framebuffer")
local ffi = require("ffi")
local modes = require("moonshade.render.modes")
local native = require("moonshade.native")
local C = native.C

--- A job keeps one, so that its lists last while it does.
---@class ms.Redraw
---@field job ms.Job
---@field frame ms.Frame
---@field plain ms.DrawList with the job's own programs
---@field tapped ms.DrawList with the debugger's
---@field target ms.Framebuffer
---@field pixel? integer[] from the bottom-left
local Redraw = {}
Redraw.__index = Redraw

-- A list of more items is culled to the pixel, with a margin for points and lines, which are wider than their bounds.
local FEW_ITEMS, MARGIN = 256, 32
local CHUNKS, CLEAR = C.MS_SAMPLE_QUERIES, { 0, 0, 0 }

--- For each instrument, its modes by the ordinary ones.
local derived = setmetatable({}, { __mode = "k" })

local targets = setmetatable({}, { __mode = "v" })

local function targetFor(width, height)
  local key = width .. "x" .. height
  local target = targets[key] or Framebuffer.new("rgba32f")
  targets[key] = target
  target:addDepth()
  return target:fit(width, height, 1)
end

--- Whether a job draws surfaces or a node.
---@param job ms.Job
---@return boolean
function Redraw.suits(job)
  return job.list ~= nil and (job.kind == "node" or job.kind == "scene" or job.kind == "background")
end

--- The job's inputs must be supplied for as long as it is used.
---@param job ms.Job
---@param frame ms.Frame
---@param pixel? integer[]
---@return ms.Redraw
function Redraw.of(job, frame, pixel)
  local self = job.redraw or setmetatable({ plain = DrawList.new({}), tapped = DrawList.new({}) }, Redraw)
  job.redraw, self.job, self.frame, self.pixel = self, job, frame, pixel
  self.target = targetFor(job.target.width, job.target.height)
  if job.aim then
    job:aim(frame)
  end
  job.list:prepare(frame)
  if job.kind == "scene" then
    job.view:sendData()
  end
  return self
end

local function cropToPixel(viewpoint, pixel)
  local projection, viewport = viewpoint.projection, viewpoint.viewport
  for axis = 0, 1 do
    local size = viewport[axis + 2]
    local scale, centre = size / (2 * MARGIN), (pixel[axis + 1] + 0.5 - viewport[axis]) / size * 2 - 1
    for column = 0, 12, 4 do
      projection[column + axis] = (projection[column + axis] - centre * projection[column + 3]) * scale
    end
  end
end

---@param self ms.Redraw
---@param list ms.DrawList
local function prepare(self, list, mode, singled, omits)
  local own = self.job.list
  list.root, list.mode, list.overrideMaterial, list.leftOut = own.root, mode, own.overrideMaterial, own.leftOut
  list.width, list.height = own.width, own.height
  list.description.singled, list.description.omits_singled = singled and singled._handle, omits or false
  list.viewpoint:copy(own.viewpoint)
  if self.pixel and C.ms_draw_list_count(own.handle) > FEW_ITEMS then
    cropToPixel(list.viewpoint, self.pixel)
  end
  list:prepare(self.frame)
  list.viewpoint:copy(own.viewpoint)
  ffi.copy(list.uniforms.block, own.uniforms.block, own.description.uniforms_size)
end

--- Prepares `plain`. Preparing `tapped` outdates that.
---@param without? ms.Object
function Redraw:preparePlain(without)
  prepare(self, self.plain, self.job.list.mode, without, true)
end

--- Prepares `tapped`, which builds the programs that it lacks and takes the present values of uniforms.
---@param instrument function
---@param only? ms.Object
function Redraw:prepareTapped(instrument, only)
  local mode = self.job.list.mode
  derived[instrument] = derived[instrument] or setmetatable({}, { __mode = "kv" })
  local known = derived[instrument]
  local own = known[mode] or modes.instrumented(mode, instrument)
  known[mode] = own
  prepare(self, self.tapped, own, only)
end

--- Draws a list's items from `first` up to `last`, which is not drawn.
---@param list ms.DrawList
---@param clears? "all"|"color"
---@param first? integer
---@param last? integer
function Redraw:draw(list, clears, first, last)
  local target = self.job.target
  local framebuffer = { handle = self.target.handle, formats = (target.layout or target.framebuffer).formats }
  local settings = { pixel = self.pixel, clearColor = clears and CLEAR, clearAlpha = 0, clearsDepth = clears == "all" }
  settings.firstItem, settings.endItem, settings.phases = first, last, last == 0 and 0 or nil
  list:submit(self.frame, framebuffer --[[@as any]], settings)
end

---@param list ms.DrawList
---@param place integer in drawing order, from 0
---@return any info an ms_item_info
function Redraw.describe(list, place)
  local info = ffi.new("ms_item_info")
  C.ms_draw_list_describe(list.handle, place, info)
  return info
end

local function passes(self, query, first, last)
  C.ms_samples_begin(query)
  local ok, problem = pcall(self.draw, self, self.plain, nil, first, last)
  C.ms_samples_end()
  if not ok then
    error(problem, 0)
  end
end

--- The place of the last item before `limit` that passes every test at the pixel. It narrows a range down in chunks.
---@param limit integer
---@return integer?
function Redraw:findLast(limit)
  local low, high = 0, limit
  while high > low do
    local size, found = math.ceil((high - low) / CHUNKS), nil
    local count = math.ceil((high - low) / size)
    self:draw(self.plain, "all", 0, low)
    for chunk = 0, count - 1 do
      passes(self, chunk, low + chunk * size, math.min(low + (chunk + 1) * size, high))
    end
    for chunk = count - 1, 0, -1 do
      found = found or C.ms_samples_passed(chunk) and low + chunk * size or nil
    end
    if not found or size == 1 then
      return found
    end
    low, high = found, math.min(found + size, high)
  end
end

--- The floats of the pixel, or else the bytes of the whole target, in rows from the bottom.
---@return ffi.cdata*
function Redraw:read()
  local pixel, target = self.pixel, self.target
  local x, y, width, height = 0, 0, target.width, target.height
  if pixel then
    x, y, width, height = pixel[1], pixel[2], 1, 1
  end
  local read = ffi.new(pixel and "float[?]" or "uint8_t[?]", width * height * 4)
  native.check(C.ms_target_read(target.handle, x, y, width, height, pixel ~= nil, read))
  return read
end

return Redraw
