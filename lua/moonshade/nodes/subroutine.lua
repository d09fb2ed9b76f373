-- A graph that a shader holds once, as a function, however often it is called. An Fn is written out at each call.

local N = require("moonshade.nodes.core")
local pipeline = require("moonshade.nodes.pipeline")
local primitives = require("moonshade.nodes.primitives")
local values = require("moonshade.nodes.values")

--- The body is an Fn's. It may use nothing but its parameters, and runs when a program first needs it.
---@param signature string such as "float ms_noise2(vec2 point)"
---@param body fun(...: ms.Node): ms.Node
---@return fun(...: ms.Node): ms.Node call
local function subroutine(signature, body)
  local type, name, list = signature:match("^(%w+) ([%w_]+)(%b())$")
  local parameters, result = {}, nil
  for parameterType, parameterName in list:gmatch("(%w+) (%w+)") do
    table.insert(parameters, pipeline.parameter(parameterType, parameterName))
  end
  local function graph()
    result = result or N.Fn(body)(unpack(parameters))
    return result
  end
  local callee = { name = name, emitted = { name = name, parameters = parameters, body = graph, isPrivate = true } }
  return function(...)
    local arguments = { ... }
    for i, parameter in ipairs(parameters) do
      arguments[i] = values.expect(arguments[i], parameter.type, name .. "'s argument")
    end
    return primitives.call(type, callee, arguments)
  end
end

return subroutine
