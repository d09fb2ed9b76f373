-- Nodes whose values are read before each render: the frame's number, and another object's place.

local Object = require("moonshade.scene.object")
local builtin = require("moonshade.nodes.builtin")
local moment = require("moonshade.base.moment")
local polling = require("moonshade.base.polling")
local registry = require("moonshade.nodes.registry")
local uniforms = require("moonshade.nodes.uniforms")
local C = require("moonshade.native").C

--- A uniform that `read(source)` keeps up to date, and that a script cannot set.
local function followed(value, type, read, object)
  local made = uniforms.new(value, type)
  made._members, made._data.object = nil, object
  polling.set(made._data, "followed", read)
  return made
end

local function store(source, index, value)
  if source.values[index] ~= value then
    source.values[index], source.block.version = value, source.block.version + 1
  end
end

local function readFrame(source)
  source.renders = (source.renders or -1) + 1
  store(source, 0, (moment.id or source.renders) % 2 ^ 32)
end

builtin.export(
  "frameId",
  "The frame's number, as a uint from 0. Where no frame loop runs, it grows with each render.",
  followed(0, "uint", readFrame)
)

--- The value is the world matrix's columns from `first` on. An object that is disposed stays where it was.
local function defineOfObject(name, doc, type, first)
  local function read(source)
    if source.object.isDisposed then
      return
    end
    local rows = C.ms_object_world(source.object._handle)
    for column = first, 3 do
      for row = 0, 2 do
        store(source, (column - first) * 4 + row, rows[row * 4 + column])
      end
    end
  end
  registry.define(name, {
    doc = ("%s(object): %s"):format(name, doc),
    example = ("N.%s(ms.Group{ position = { 1, 2, 3 } })"):format(name),
  }, function(object)
    Object.kind.check(object, name .. "'s argument")
    return followed(type == "mat4" and object.matrixWorld or object:getWorldPosition(), type, read, object)
  end)
end

defineOfObject("objectPosition", "any object's position in the world, as it moves.", "vec3", 3)
defineOfObject("objectWorldMatrix", "from any object to the world, as it moves.", "mat4", 0)
