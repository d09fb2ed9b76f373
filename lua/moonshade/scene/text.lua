-- ms.Text. All texts share a few rows of quads, which effect/lettering.lua lays over their glyphs, so they draw as
-- instances and new words touch no geometry.

local Geometry = require("moonshade.resources.geometry")
local Material = require("moonshade.effect.material")
local Mesh = require("moonshade.scene.mesh")
local Object = require("moonshade.scene.object")
local color = require("moonshade.base.color")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local fonts = require("moonshade.resources.fonts")
local glyphRows = require("moonshade.scene.glyph_rows")
local header = require("moonshade.scene.header")
local kinds = require("moonshade.base.kinds")
local perRun = require("moonshade.base.per_run")
local tables = require("moonshade.base.tables")
local traits = require("moonshade.scene.traits")
local vector = require("moonshade.base.vector")
local C = require("moonshade.native").C
local WORDS = require("moonshade.nodes.glyphs").HEADER

local Text = {}

local WHITE, BLACK = color.kind.check("white", ""), color.kind.check("black", "")

-- Neighbours with as many quads are instances of one command, so most labels get the same number.
local LEAST_QUADS, LEAST_ROWS = 32, 8

local function roomFor(count, least)
  return 2 ^ math.ceil(math.log(math.max(count, least) - 0.5, 2))
end

local quadsByCount = {}

--- Unit squares, each with its number as its z.
local function quads(count)
  if not quadsByCount[count] then
    local position, normal, index = {}, {}, {}
    for quad = 0, count - 1 do
      local at = quad * 4
      table.move({ 0, 0, quad, 1, 0, quad, 1, 1, quad, 0, 1, quad }, 1, 12, at * 3 + 1, position)
      table.move({ 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1 }, 1, 12, at * 3 + 1, normal)
      table.move({ at, at + 1, at + 2, at, at + 2, at + 3 }, 1, 6, quad * 6 + 1, index)
    end
    quadsByCount[count] = Geometry.new({ position = position, normal = normal, index = index })
  end
  return quadsByCount[count]
end

local bounds = ffi.new("ms_bounds")

--- They go in whole ems, so that new words seldom change them, and the draw list can stay as it is.
local function sendBounds(self, ink, rim)
  local size, min, max = self._style.size, bounds.min, bounds.max
  min[0], min[1], min[2] = math.floor(ink[0]) * size - rim, math.floor(ink[1]) * size - rim, 0
  max[0], max[1], max[2] = math.ceil(ink[2]) * size + rim, math.ceil(ink[3]) * size + rim, 0
  if self._traits.billboard then
    local reach = math.sqrt(math.max(-min[0], max[0]) ^ 2 + math.max(-min[1], max[1]) ^ 2)
    min[0], min[1], min[2], max[0], max[1], max[2] = -reach, -reach, -reach, reach, reach, reach
  end
  C.ms_object_set_bounds(self._handle, bounds)
end

local function setRow(rows, word, x, y, z, w)
  C.ms_rows_set(rows, word, x)
  C.ms_rows_set(rows, word + 1, y)
  C.ms_rows_set(rows, word + 2, z)
  C.ms_rows_set(rows, word + 3, w)
end

--- The constructor does this once, when it has all the fields.
local function layOut(self)
  if not self._isMade then
    return
  end
  local layout, size = fonts.layOut(self._face, self._style), self._style.size
  local count, rim = layout.glyph_count, self._traits.outlined and self._outline.width or 0
  if count > (self._capacity or -1) then
    header.allocate(self, WORDS.glyphs, roomFor(count, LEAST_ROWS))
    self._capacity = roomFor(count, LEAST_ROWS)
  end
  glyphRows.write(self._rows[WORDS.glyphs], layout)
  local rows, geometry = self._header, quads(roomFor(rim > 0 and 2 * count or count, LEAST_QUADS))
  C.ms_rows_set_integer(rows, WORDS.count, count)
  C.ms_rows_set(rows, WORDS.size, size)
  C.ms_rows_set(rows, WORDS.outlineWidth, rim / size)
  setRow(rows, WORDS.box, layout.left, layout.top - layout.height, layout.width, layout.height)
  self._lineCount, self._width, self._height = layout.line_count, layout.width * size, layout.height * size
  sendBounds(self, layout.ink, rim)
  if geometry ~= self._geometry then
    Mesh.Drawable.setters.geometry(self, geometry)
  end
end

--- Kept shadows look only at objects that are touched.
local function sendColors(self)
  C.ms_object_set_bounds(self._handle, nil)
  local own, rim, opacity = self._color or WHITE, self._outline and self._outline.color or BLACK, self._opacity or 1
  setRow(header.of(self), WORDS.color, own.r, own.g, own.b, opacity)
  setRow(self._header, WORDS.outlineColor, rim.r, rim.g, rim.b, opacity)
end

local OUTLINE = kinds.record({
  width = { kind = kinds.notNegative, required = true, doc = "How far it stands out, in the units of `size`." },
  color = { kind = color.kind, default = BLACK, doc = "Its colour." },
})

local GRAPH_MATERIAL = kinds.optional({
  name = "a material that is made of nodes",
  type = "ms.Material",
  check = function(material, label)
    for _, pass in ipairs(Material.kind.check(material, label).passes) do
      if pass._template.shader then
        errors.raise("%s must be made of nodes: one that is written in GLSL cannot draw glyphs", label)
      end
    end
    return material
  end,
})

local fields = {
  color = { kind = color.kind, default = WHITE, changed = sendColors, doc = "Multiplies its material's colour." },
  opacity = { kind = kinds.range(0, 1), default = 1, changed = sendColors, doc = "Of its letters and their outline." },
  outline = {
    kind = kinds.optional(OUTLINE),
    doc = "A border around its letters. To change it, assign a whole table.",
    get = function(self)
      return self._outline and OUTLINE.check(self._outline, "outline")
    end,
    changed = function(self, outline)
      traits.set(self, "outlined", outline and outline.width > 0)
      sendColors(self)
      layOut(self)
    end,
  },
  billboard = {
    kind = kinds.boolean,
    default = false,
    doc = "Whether it lies flat in the view, like a sprite.",
    changed = function(self, isBillboard)
      traits.set(self, "billboard", isBillboard)
      layOut(self)
    end,
  },
  material = tables.merged(Mesh.Drawable.fields.material, {
    kind = GRAPH_MATERIAL,
    doc = "Shades it. By default it is unlit and shows both sides.",
  }),
  geometry = { type = "nil", get = function() end, doc = "It has none; TextGeometry makes one." },
}

--- A change that the font refuses leaves the text as it was.
local function restyle(self, name, value, face)
  local style, faceBefore = self._style, self._face
  local before = style[name]
  style[name], self._face = value, face
  local ok, problem = pcall(layOut, self)
  if not ok then
    style[name], self._face = before, faceBefore
    error(problem, 0)
  end
end

local DEFAULTS = {}

for name, option in pairs(fonts.options) do
  DEFAULTS[name] = option.default
  local slot = "_" .. name
  fields[name] = tables.merged(option, {
    set = function(self, value)
      restyle(self, name, value, name == "font" and fonts.find(value) or self._face)
      rawset(self, slot, value)
    end,
  })
end

local methods = {}

function methods._start(self)
  self._style = tables.copy(DEFAULTS)
  traits.set(self, "text", true)
  traits.set(self, "upright", true)
  sendColors(self)
end

local function defaultMaterial()
  return require("moonshade.materials.basic")({ transparent = true, side = "double", depthWrite = false })
end

function methods._finish(self)
  if not self._material then
    if not perRun.textMaterial or perRun.textMaterial.isDisposed then
      perRun.textMaterial = defaultMaterial()
      perRun.textMaterial._isShared = true
    end
    self.material = perRun.textMaterial
  end
  self._face, self._isMade = self._face or fonts.find(), true
  layOut(self)
end

--- The size of its box, in the units of `size`, and how many lines it has.
---@return { width: number, height: number, lines: integer }
function methods.measure(self)
  return { width = self._width, height = self._height, lines = self._lineCount }
end

--- The left, bottom, right and top of its box.
local function boxOf(self)
  local left, top = -self._style.anchor.x * self._width, self._style.anchor.y * self._height
  return left, top - self._height, left + self._width, top
end

local square

--- What stands for it on the CPU: a square, and where the corners of its box put that square's vertices.
---@return ms.Geometry, ffi.cdata*
function methods._standIn(self)
  square = square
    or Geometry.new({
      position = { 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0 },
      uv = { 0, 0, 1, 0, 1, 1, 0, 1 },
      index = { 0, 1, 2, 0, 2, 3 },
    })
  local left, bottom, right, top = boxOf(self)
  return square, ffi.new("float[12]", left, bottom, 0, right, bottom, 0, right, top, 0, left, top, 0)
end

--- A ray hits its whole box, since nobody aims at the strokes of a label.
function methods._raycast(self, search, report)
  local world, vec3 = self.matrixWorld, vector.vec3
  local origin = world * vec3(0)
  local across, up = world * vec3(1, 0, 0) - origin, world * vec3(0, 1, 0) - origin
  if self._billboard then
    across, up = search.turn * vec3(across:length(), 0, 0), search.turn * vec3(0, up:length(), 0)
  end
  local normal = across:cross(up)
  local slope = normal:dot(search.direction)
  local distance = normal:dot(origin - search.origin) / slope
  local offset = search.origin + search.direction * distance - origin
  local x, y = offset:cross(up):dot(normal) / normal:lengthSq(), across:cross(offset):dot(normal) / normal:lengthSq()
  local left, bottom, right, top = boxOf(self)
  local u, v, material = (x - left) / (right - left), (y - bottom) / (top - bottom), self:getRenderMaterial()
  local isFront = (slope < 0) == (world:determinant() >= 0)
  local shows = material.visible and (self._billboard or material.side ~= (isFront and "back" or "front"))
  if shows and u >= 0 and u <= 1 and v >= 0 and v <= 1 then
    report(distance, { normal = normal:normalize() * (slope < 0 and 1 or -1), uv = vector.vec2(u, v) })
  end
end

Text.new, Text.Class = Object.define("Text", { parent = Mesh.Drawable, fields = fields, methods = methods })

-- Labels share their default material until a script reads it, and might go on to change it.
local index = Text.Class.metatable.__index
function Text.Class.metatable.__index(self, key)
  local material = key == "material" and rawget(self, "_material")
  if material and material._isShared and not self._instances then
    self.material = defaultMaterial()
  end
  return (index(self, key))
end

return Text
