-- N.instancedArray, and with it the rest of the node language's part in compute.

require("moonshade.compute.atomics")
require("moonshade.compute.texture_store")
require("moonshade.compute.workgroup")

local Buffer = require("moonshade.compute.buffer")
local Kernel = require("moonshade.compute.kernel")
local errors = require("moonshade.base.errors")
local keepStorage = require("moonshade.resources.lasting_storage")
local kinds = require("moonshade.base.kinds")
local layouts = require("moonshade.compute.layout")
local memory = require("moonshade.compute.memory")
local registry = require("moonshade.nodes.registry")
local renderer = require("moonshade.render.renderer")

local COUNT = kinds.integer(0, 2 ^ 31 - 1)
local OPTIONS = kinds.record({
  name = { kind = kinds.string, doc = "In messages and profiles. A buffer that has one outlives a reload." },
  initial = { kind = kinds.callback, doc = "function(i), which gives each element its first value." },
})

--- Gives each element its first value. The function is recorded at once, and run by the function that is returned.
---@param buffer ms.Buffer
---@param initial fun(i: ms.Node): any
---@return function
local function initialiser(buffer, initial)
  local kernel = Kernel.newInternal(("initial %s"):format(buffer.name or "buffer"), buffer.count, function(i)
    local value = initial(i)
    if value == nil then
      errors.raise("instancedArray's initial must return the element's value")
    end
    memory.element(buffer, i):assign(value)
  end)
  Kernel.announce(kernel)
  return function()
    renderer:_computing():run(kernel)
  end
end

--- Equal for element types with the same members, from whichever run of a script.
---@param layout ms.ElementLayout
---@return string
local function describe(layout)
  if not layout.members then
    return layout.name
  end
  local members = {}
  for i, member in ipairs(layout.members) do
    members[i] = ("%s %s"):format(describe(member.layout), member.name)
  end
  return "{" .. table.concat(members, ", ") .. "}"
end

registry.define("instancedArray", {
  doc = "instancedArray(count | list, type [, { name, initial }]): a buffer on the GPU that starts at zero, with "
    .. 'count, :element(i), :toAttribute(["vertex"]), :read([first, count]), :write(list [, first]) and :dispose().',
  example = 'N.instancedArray({ 1, 0, 0, 0, 0, 1 }, "vec3"):element(N.uv().x * 2)',
}, function(count, elementType, options)
  local layout, words = layouts.of(elementType or "float", "instancedArray's type"), nil
  options = OPTIONS.check(options or {}, "instancedArray's options")
  if type(count) == "table" or type(count) == "cdata" then
    if options.initial then
      errors.raise("instancedArray takes a list or `initial`, but not both")
    end
    words, count = layouts.encode(layout, count, "instancedArray's list")
  end
  local buffer = Buffer.new(layout, COUNT.check(count, "instancedArray's count"), options.name)
  local initialise = options.initial and initialiser(buffer, options.initial)
  local isInherited = options.name and keepStorage(buffer, options.name, ("%d %s"):format(count, describe(layout)))
  if words and not isInherited then
    buffer:upload(words, 0, count)
  elseif initialise and not isInherited then
    initialise()
  end
  return buffer:toNode()
end)
