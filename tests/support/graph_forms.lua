-- What a random graph is given in place of the forms that the evaluator has to be given as functions.

local N = require("moonshade.nodes")

local forms = {}

function forms.branch(first, whenFirst, second, whenSecond, otherwise)
  N.If(first, whenFirst):ElseIf(second(), whenSecond):Else(otherwise)
end

function forms.within(values, body)
  return N.context(body(), values)
end

function forms.share(body)
  local node = body()
  return function()
    return node
  end
end

function forms.carry(body)
  local property = N.varyingProperty("ivec2")
  local call = N.Fn(function()
    body(property)
    return N.int(0)
  end)
  return N.varying(call()) + property
end

return forms
