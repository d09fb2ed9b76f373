-- ms.Geometry: vertex attributes, indices and groups. A change that is refused leaves the geometry as it was.

local arrays = require("moonshade.resources.arrays")
local class = require("moonshade.base.class")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local gpu = require("moonshade.resources.gpu")
local kinds = require("moonshade.base.kinds")
local morphTargets = require("moonshade.resources.morph_targets")
local native = require("moonshade.native")
local normals = require("moonshade.resources.normals")
local spelling = require("moonshade.base.spelling")
local tables = require("moonshade.base.tables")
local vertexLayout = require("moonshade.resources.vertex_layout")
local C = native.C

local Geometry = {}

---@alias ms.Array { values: ffi.cdata*, length: integer, isComputed?: boolean, isBuilt?: boolean }

---@class ms.Geometry
---@field _handle ffi.cdata*
---@field _arrays table<string, ms.Array> the attributes, and "index"
---@field _layout ms.VertexLayout
---@field _vertexCount integer
---@field _groups? { start: integer, count: integer, material: integer }[]
---@field _targets? ms.MorphTargets
---@field _moves? ms.Moves
---@field _watchers? table<table, fun(watcher: table)> told when the geometry changes
---@field [string] any

local SIZES = {
  position = { 3 },
  normal = { 3 },
  uv = { 2 },
  uv1 = { 2 },
  uv2 = { 2 },
  uv3 = { 2 },
  color = { 3, 4 },
  tangent = { 4 },
  skinIndex = { 4 },
  skinWeight = { 4 },
}
local ANY_SIZE = { 1, 2, 3, 4 }
local INDEX = { low = 0, high = 2 ^ 32 - 1, isWhole = true, name = "a whole number from 0" }

--- A checked copy of a script's list.
---@param name string an attribute's, or "index"
---@param list any
---@return ms.Array
function Geometry.arrayOf(name, list)
  local isIndex = name == "index"
  local values, length =
    arrays.copy(list, isIndex and "uint32_t" or "float", "Geometry." .. name, isIndex and INDEX or arrays.FINITE)
  return { values = values, length = length }
end

local function sizeOf(name, array, vertexCount)
  local allowed = SIZES[name] or SIZES[name:match("^(skin%a+)%d+$")] or ANY_SIZE
  for _, size in ipairs(allowed) do
    if array.length == size * vertexCount then
      return size
    end
  end
  local each = allowed == ANY_SIZE and "1 to 4" or table.concat(allowed, " or ")
  local hint = allowed == ANY_SIZE
    and spelling.hint(name, { "index", unpack(spelling.keys(SIZES)) }):match("did you mean '.-'%?")
  errors.raise(
    "Geometry.%s has %d numbers, but position has %d vertices, which take %s each%s",
    name,
    array.length,
    vertexCount,
    each,
    hint and (" (%s)"):format(hint) or ""
  )
end

local function checkIndices(index, vertexCount)
  for i = 0, index.length - 1 do
    if index.values[i] >= vertexCount then
      errors.raise(
        "Geometry.index[%d] is %d, past the last vertex: there are %d, counted from 0",
        i + 1,
        index.values[i],
        vertexCount
      )
    end
  end
end

local function countVertices(all)
  if not all.position then
    local nearest, edits = spelling.nearest("position", spelling.keys(all))
    errors.raise(
      "a Geometry needs a position list%s",
      edits <= 2 and (" (is '%s' meant for it?)"):format(nearest) or ""
    )
  elseif all.position.length % 3 ~= 0 then
    errors.raise("Geometry.position has %d numbers, which is not 3 for each vertex", all.position.length)
  end
  return all.position.length / 3
end

local function notify(self)
  for watcher, react in pairs(self._watchers or {}) do
    if not class.isDisposed(watcher) then
      react(watcher)
    end
  end
end

--- The ms_geometry_data that points into the arrays.
---@param all table<string, ms.Array>
---@param layout ms.VertexLayout
---@return ffi.cdata*
local function describe(all, layout)
  local data = ffi.new("ms_geometry_data", { vertex_count = all.position.length / 3, layout = layout.id })
  for name, attribute in pairs(layout.attributes) do
    data.attributes[attribute.location] = { all[name].values, attribute.size }
  end
  if all.index then
    data.indices, data.index_count = all.index.values, all.index.length
  end
  return data
end

--- Makes it ready to be drawn as wide lines, unless it is.
---@param self ms.Geometry
---@param primitive integer an ms_primitive
function Geometry.addStrokes(self, primitive)
  if self._arrays and not C.ms_geometry_has_strokes(self._handle, primitive) then
    native.check(gpu.withRoom(C.ms_geometry_add_strokes, self._handle, describe(self._arrays, self._layout), primitive))
  end
end

--- Checks a whole set of arrays, which it keeps, and makes them the geometry's.
---@param self ms.Geometry
---@param all table<string, ms.Array>
function Geometry.adopt(self, all)
  local vertexCount, index = countVertices(all), all.index
  if index then
    checkIndices(index, vertexCount)
  end
  if not all.normal then
    local values =
      normals.compute(all.position.values, vertexCount, index and index.values, index and index.length or vertexCount)
    all.normal = { values = values, length = vertexCount * 3, isComputed = true }
  end
  local sizes, bytes = {}, 0
  for name, array in pairs(all) do
    sizes[name], bytes = name ~= "index" and sizeOf(name, array, vertexCount) or nil, bytes + array.length * 4
  end
  local layout = vertexLayout.of(sizes)
  if self._targets and self._targets.vertexCount ~= vertexCount then
    errors.raise(
      "Geometry.morph is for %d vertices, not %d (set it to nil first)",
      self._targets.vertexCount,
      vertexCount
    )
  end
  native.check(gpu.withRoom(C.ms_geometry_upload, self._handle, describe(all, layout)))
  self._arrays, self._layout, self._vertexCount = all, layout, vertexCount
  gpu.charge(bytes)
  notify(self)
end

--- Replaces some arrays; `false` removes one.
---@param self ms.Geometry
---@param given table<string, ms.Array|false>
function Geometry.replace(self, given)
  local all, moves = {}, given.position ~= nil or given.index ~= nil
  for name, array in pairs(self._arrays) do
    all[name] = not (array.isComputed and moves) and array or nil
  end
  for name, array in pairs(given) do
    all[name] = array or nil
  end
  Geometry.adopt(self, all)
end

--- The same, from a script's lists.
---@param self ms.Geometry
---@param lists table<string, any>
local function change(self, lists)
  local given = {}
  for name, list in pairs(lists) do
    given[kinds.string.check(name, "an attribute's name")] = list ~= false and Geometry.arrayOf(name, list)
  end
  Geometry.replace(self, given)
end

--- A copy of an attribute as a flat list, if there is one of that name.
---@param name string
---@return number[]?
local function getArray(self, name)
  local array = self._arrays[name]
  return array and arrays.toList(array.values, array.length)
end

--- Sets an attribute from a flat list; nil removes it.
---@param name string
local function setArray(self, name, list)
  change(self, { [kinds.string.check(name, "an attribute's name")] = list ~= nil and list })
end

local COUNT = kinds.integer(0, 2 ^ 32 - 1)
local GROUP = kinds.record({
  start = { kind = COUNT, required = true, doc = "Its first index, from 0." },
  count = { kind = COUNT, required = true, doc = "How many indices it has." },
  material = { kind = kinds.integer(1, 65536), doc = "Its place in the list of materials, from 1." },
})

local GROUPS = kinds.list({
  name = "{start, count}",
  type = "%s|number[]",
  inner = GROUP,
  check = function(group, label)
    return GROUP.check(
      type(group) == "table" and #group > 0 and { start = group[1], count = group[2], material = group[3] } or group,
      label
    )
  end,
})

GROUPS.copy = function(groups)
  return GROUPS.check(groups, "groups")
end

--- Called before a geometry that is in use gets other morph targets, so that its meshes can watch it.
---@type fun()
Geometry.beforeNewTargets = nil

local function setTargets(self, targets)
  self._targets = targets
  if self._isInUse then
    Geometry.beforeNewTargets()
    notify(self)
  end
end

local function setMorph(self, given)
  setTargets(self, given and morphTargets.new(given, self._vertexCount))
end

--- Takes its vertices and morph targets through a matrix, or with none centres them.
---@param self ms.Geometry
---@param given? ms.Mat4
local function move(self, given)
  local vertexMoves, all = require("moonshade.resources.vertex_moves"), self._arrays
  local m = given or vertexMoves.centering(all.position)
  local targets = self._targets and morphTargets.new(vertexMoves.offsets(self._targets, all, m), self._vertexCount)
  Geometry.replace(self, vertexMoves.arrays(all, m))
  self._moves = vertexMoves.after(self._moves, given)
  if targets then
    setTargets(self, targets)
  end
end

local fields = {
  morph = {
    kind = kinds.optional(morphTargets.kind),
    set = setMorph,
    get = function(self)
      return self._targets and morphTargets.copy(self._targets.offsets)
    end,
    doc = "For position, normal, tangent, color and the uv sets, a list of targets; each is a flat list of offsets.",
  },
  name = { kind = kinds.string, default = "", doc = "For messages." },
  userData = { kind = kinds.any, doc = "Free for the script." },
  groups = {
    kind = kinds.optional(GROUPS),
    changed = notify,
    doc = "Ranges of the indices, for a list of materials. Each takes the next material unless it names one.",
  },
  vertexCount = { doc = "How many vertices it has." },
}

for _, name in ipairs({ "index", unpack(spelling.keys(SIZES)) }) do
  fields[name] = {
    kind = arrays.kind,
    doc = name == "index" and "Vertex numbers from 0, three a triangle." or "A flat list; reading it gives a copy.",
    get = function(self)
      return getArray(self, name)
    end,
    set = function(self, list)
      setArray(self, name, list)
    end,
  }
end

local methods = { getAttribute = getArray, setAttribute = setArray }

--- Replaces several lists at once, which is how the number of vertices changes.
---@param lists table<string, any>
function methods.setAttributes(self, lists)
  change(self, kinds.table.check(lists, "setAttributes's argument"))
end

for name in ("translate scale rotateX rotateY rotateZ applyMatrix4 center"):gmatch("%S+") do
  methods[name] = function(self, ...)
    move(self, require("moonshade.resources.geometry_transforms")[name](self, ...))
    return self
  end
end

--- Replaces its normals with ones that are computed from its triangles.
---@return ms.Geometry
function methods.computeVertexNormals(self)
  Geometry.replace(self, { normal = false })
  return self
end

-- What these hold is replaced and never written into, as arrays are, so two geometries can share it.
local SHARED = { "_name", "_groups", "_targets", "_moves", "_parameters", "_data", "_builtGroups" }

--- A geometry of its own with the same contents, and a shape's parameters.
---@return ms.Geometry
function methods.clone(self)
  local copy = Geometry.bare(assert(class.of(self)))
  Geometry.adopt(copy, tables.copy(self._arrays))
  for _, key in ipairs(SHARED) do
    copy[key] = self[key]
  end
  copy._userData = tables.deepCopy(self._userData)
  return copy
end

--- Frees its vertices now.
function methods.dispose(self)
  if self._isShared then
    errors.raise("all sprites share this geometry, so it cannot be disposed")
  end
  C.ms_geometry_dispose(self._handle)
  self._arrays, self._targets, self._data, self._watchers = nil, nil, nil, nil
  class.markDisposed(self)
end

Geometry.Class =
  class.define("Geometry", { fields = fields, methods = methods, others = { get = getArray, set = setArray } })
Geometry.kind = kinds.instance(Geometry.Class)

--- A geometry with no contents yet.
---@param Class ms.Class
---@return ms.Geometry
function Geometry.bare(Class)
  return class.new(Class, { _handle = native.own(C.ms_geometry_new()), _arrays = {} })
end

--- A geometry with the contents of one that will not change. They stay on the GPU only once, until this one changes.
---@param source ms.Geometry
---@return ms.Geometry
function Geometry.borrowing(source)
  local self = Geometry.bare(Geometry.Class)
  C.ms_geometry_share(self._handle, source._handle)
  self._arrays, self._layout, self._vertexCount = source._arrays, source._layout, source._vertexCount
  self._targets = source._targets
  return self
end

--- Has `react(watcher)` called after each change, for as long as the watcher lives; nil stops that.
---@param self ms.Geometry
---@param watcher table
---@param react? fun(watcher: table)
function Geometry.watch(self, watcher, react)
  rawset(self, "_watchers", self._watchers or setmetatable({}, { __mode = "k" }))
  self._watchers[watcher] = react
end

---@param given? table
---@return ms.Geometry
function Geometry.new(given)
  given = class.arguments("Geometry", given)
  local self, lists = Geometry.bare(Geometry.Class), {}
  for name, value in pairs(given) do
    lists[name] = (SIZES[name] or name == "index" or not fields[name]) and value or nil
  end
  change(self, lists)
  return class.assign(self, given, lists)
end

return Geometry
