-- ms.RenderTarget: a texture that the renderer draws raw values into.

local Framebuffer = require("moonshade.resources.framebuffer")
local Texture = require("moonshade.resources.texture")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local gpu = require("moonshade.resources.gpu")
local kinds = require("moonshade.base.kinds")
local sampling = require("moonshade.resources.sampling")

local RenderTarget = {}

---@class ms.RenderTarget
---@field _framebuffer ms.Framebuffer
---@field [string] any

RenderTarget.samplesKind = kinds.integer(0, 16)

--- The target's framebuffer, ready to draw into.
---@param self ms.RenderTarget
---@return ms.Framebuffer
function RenderTarget.ready(self)
  self._framebuffer:setColor(1, self.format)
  return self._framebuffer:fit(self.width, self.height, self.samples)
end

--- It goes back to the last shape that it had if the GPU has no room for the new one.
local function refit(self)
  if self._fitted then
    local ok, problem = pcall(RenderTarget.ready, self)
    if not ok then
      self._width, self._height, self._format, self._samples = unpack(self._fitted, 1, 4)
      error(problem, 0)
    end
    self._fitted = { self._width, self._height, self._format, self._samples }
    -- The samples would not get what is written, and the next draw would resolve them over it.
    self.texture._takesWrites = self.samples <= 1
  end
end

local SIDE = {
  name = Texture.sizeKind.name,
  type = "number",
  check = function(value, label)
    if gpu.exceeds("max_size", Texture.sizeKind.check(value, label)) then
      errors.raise("%s cannot be %d: this driver's limit is %d pixels a side", label, value, gpu.info().max_size)
    end
    return value
  end,
}

RenderTarget.sideKind = SIDE

local function ofTexture(name, kind, doc)
  return {
    kind = kind,
    doc = doc,
    get = function(self)
      return self.texture[name]
    end,
    set = function(self, value)
      self.texture[name] = value
    end,
  }
end

local methods = {}

--- Rows from v = 0, as Texture.data takes them: a byte for each channel, or a float for a float format.
---@return number[]
function methods.read(self)
  return RenderTarget.ready(self):read()
end

--- Sets its size in pixels, which clears it.
---@param width integer
---@param height integer
function methods.setSize(self, width, height)
  self._width, self._height = SIDE.check(width, "the width"), SIDE.check(height, "the height")
  refit(self)
end

--- Frees it now, with its texture.
function methods.dispose(self)
  self._framebuffer:free()
  class.markDisposed(self)
end

local Class = class.define("RenderTarget", {
  methods = methods,
  fields = {
    name = { kind = kinds.string, default = "", doc = "For messages." },
    userData = { kind = kinds.any, doc = "Free for the script." },
    width = { kind = SIDE, default = 1, changed = refit, doc = "In pixels. A new size clears the target." },
    height = { kind = SIDE, default = 1, changed = refit, doc = "In pixels." },
    format = { kind = Texture.formatKind, default = "rgba16f", changed = refit, doc = "How it stores a pixel." },
    samples = { kind = RenderTarget.samplesKind, default = 1, changed = refit, doc = "For smooth edges." },
    filter = ofTexture("filter", sampling.filterKind, "How its texture is sampled."),
    wrap = ofTexture("wrap", sampling.wrapKind, "What lies outside its texture."),
    texture = {
      type = "ms.Texture",
      doc = "What was drawn, upright like a file.",
      get = function(self)
        return self._framebuffer.colors[1]
      end,
    },
  },
})

RenderTarget.kind = kinds.instance(Class)

---@param fields? table
---@return ms.RenderTarget
function RenderTarget.new(fields)
  local self = class.new(Class, { _framebuffer = Framebuffer.new("rgba16f") })
  class.assign(self, class.arguments("RenderTarget", fields))
  self._fitted = {}
  refit(self)
  return self
end

return RenderTarget
