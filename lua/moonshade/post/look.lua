-- What the looks share: parameters by their defaults, and samples that are counted in pixels.

local Color = require("moonshade.base.color")
local N = require("moonshade.nodes.core")
local ScenePass = require("moonshade.render.scene_pass")
local common = require("moonshade.post.common")
local kinds = require("moonshade.base.kinds")
local node = require("moonshade.nodes.node")
local rtt = require("moonshade.render.jobs.rtt")
local tables = require("moonshade.base.tables")

local look = {}

--- A live parameter for each default, which is a number or a list of two.
---@param stageName string
---@param defaults table<string, number|number[]>
---@param given table<string, any>
---@return table<string, ms.Node>
function look.parameters(stageName, defaults, given)
  local parameters = {}
  for name, default in pairs(defaults) do
    local own = type(default) == "table" and "vec2" or "float"
    parameters[name] = common.parameter(given[name], default, own, ("%s's %s"):format(stageName, name))
  end
  return parameters
end

--- The same, from a script's table of options, which may also hold plain settings.
---@param stageName string
---@param defaults table<string, number|number[]>
---@param given any
---@param settings table<string, table> as for kinds.record
---@return table<string, ms.Node> parameters
---@return table<string, any> options
function look.options(stageName, defaults, given, settings)
  local fields = tables.copy(settings)
  for name in pairs(defaults) do
    fields[name] = { kind = kinds.any }
  end
  local options = kinds.record(fields).check(given or {}, stageName .. "'s options")
  return look.parameters(stageName, defaults, options), options
end

--- A parameter that is a colour.
---@param value any
---@param label string
---@return ms.Node
function look.color(value, label)
  return node.is(value) and common.color(value, label).rgb or N.uniform(Color.kind.check(value, label))
end

--- A colour drawn into a texture of its own, with its parameters as members.
---@param stageName string
---@param color ms.Node
---@param measure ms.Measure
---@param parameters table<string, ms.Node>
---@return ms.Node
function look.stage(stageName, color, measure, parameters)
  return common.result(stageName, rtt.new(color, { measure = measure, label = stageName }), parameters)
end

--- A texture's colour some pixels to the right and down.
---@param source ms.Node
---@param x number|ms.Node
---@param y number|ms.Node
---@return ms.Node
function look.beside(source, x, y)
  return source:sample(N.screenUV + N.vec2(x, y) / N.screenSize)
end

--- The setting that the blurs share.
look.BLUR = { premultipliedAlpha = { kind = kinds.boolean, default = false } }

local function same(color)
  return color
end

local function weighed(color)
  return N.vec4(color.rgb * color.a, color.a)
end

local function unweighed(color)
  return N.vec4(color.rgb / N.max(color.a, 1e-6), color.a)
end

--- What a blur does to each sample, and to their mean.
---@param options { premultipliedAlpha: boolean }
---@return fun(color: ms.Node): ms.Node
---@return fun(color: ms.Node): ms.Node
function look.weighing(options)
  if options.premultipliedAlpha then
    return weighed, unweighed
  end
  return same, same
end

--- Makes a stage stand for the pass that it is drawn from, with that pass's fields and other outputs.
---@param made ms.Node a stage's result
---@param pass ms.ScenePass
---@return ms.Node made
function look.asPass(made, pass)
  local members = assert(made._members)
  local picture = members.methods.getTextureNode
  for group, own in pairs(members) do
    members[group] = tables.merged(ScenePass.MEMBERS[group], own)
  end
  function members.methods.getTextureNode(self, name)
    return ((name or "output") == "output" and picture or ScenePass.MEMBERS.methods.getTextureNode)(self, name)
  end
  made._pass, assert(common.imageOf(made)).pass = pass, pass
  return made
end

return look
