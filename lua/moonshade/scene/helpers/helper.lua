-- What helpers share: each is line segments that a function draws, again whenever they would differ.

local Geometry = require("moonshade.resources.geometry")
local LineMaterial = require("moonshade.materials.line")
local Object = require("moonshade.scene.object")
local class = require("moonshade.base.class")
local lines = require("moonshade.scene.lines")
local polling = require("moonshade.base.polling")
local tables = require("moonshade.base.tables")
local vector = require("moonshade.base.vector")

local helper = {}

---@alias ms.Pen fun(from: ms.VectorLike, to: ms.VectorLike, color: ms.Color, endColor?: ms.Color)

local function isSame(a, b)
  for i = 1, math.max(#a, #b) do
    if a[i] ~= b[i] then
      return false
    end
  end
  return true
end

--- One that follows an object draws in the world, so it shows in the right place whatever its own parent is.
local function redraw(self)
  local position, colors, object = {}, {}, self._object
  local toWorld = object and self.matrixWorld
  local fromWorld = toWorld and toWorld:determinant() ~= 0 and toWorld:inverse()
  local function add(point, color)
    local at = #position
    position[at + 1], position[at + 2], position[at + 3] = (fromWorld and fromWorld * vector.vec3(point) or vector.vec3(
      point
    )):unpack()
    colors[at + 1], colors[at + 2], colors[at + 3] = color:unpack()
  end
  if not self._follows or object and not class.isDisposed(object) then
    self:_draw(function(from, to, color, endColor)
      add(from, color)
      add(to, endColor or color)
    end, object)
  end
  local drawn = self._drawn
  if not drawn then
    self.geometry = Geometry.new({ position = position, color = colors })
  elseif not (isSame(drawn.position, position) and isSame(drawn.color, colors)) and self._geometry then
    self._geometry:setAttributes({ position = position, color = colors })
  end
  self._drawn = { position = position, color = colors }
end

local function follow(self)
  if not class.isDisposed(self) and self._parent and self.visible then
    redraw(self)
  end
end

local function changed(self)
  if self._drawn then
    redraw(self)
  end
end

local methods = {}

function methods._finish(self)
  self.material = self._material or LineMaterial(tables.merged({ vertexColors = true, toneMapped = false }, self._look))
  redraw(self)
  polling.set(self, "helpers", self._follows and follow or nil)
end

function methods._finishClone(self, original, copies)
  self._object, self._drawn = copies[original._object] or original._object, nil
  redraw(self)
end

--- Draws its lines again now. Each render does that by itself.
function methods.update(self)
  redraw(self)
end

local Helper = class.define("Helper", { parent = lines.Segments, methods = methods })

--- Declares a helper, and returns its constructor. With an `object` among its fields it follows that.
---@param name string
---@param fields table<string, ms.Field>
---@param draw fun(self: any, pen: ms.Pen, object: any)
---@param look? table more fields of its material
---@return fun(fields?: table): ms.Object
function helper.define(name, fields, draw, look)
  for _, field in pairs(fields) do
    field.changed = changed
  end
  local own = { _draw = draw, _look = look or {}, _follows = fields.object ~= nil }
  return (Object.define(name, { parent = Helper, fields = fields, methods = own }))
end

--- Draws a closed line through some points.
---@param pen ms.Pen
---@param points ms.VectorLike[]
---@param color ms.Color
function helper.loop(pen, points, color)
  for i, point in ipairs(points) do
    pen(point, points[i % #points + 1], color)
  end
end

--- The four corners of the square from -1 to 1, each where `place` puts it.
---@param place fun(x: number, y: number): ms.Vec3
---@return ms.Vec3[]
function helper.square(place)
  return { place(-1, -1), place(1, -1), place(1, 1), place(-1, 1) }
end

--- Draws the twelve edges between two such squares.
---@param pen ms.Pen
---@param near ms.Vec3[]
---@param far ms.Vec3[]
---@param color ms.Color
function helper.box(pen, near, far, color)
  helper.loop(pen, near, color)
  helper.loop(pen, far, color)
  for i = 1, 4 do
    pen(near[i], far[i], color)
  end
end

return helper
