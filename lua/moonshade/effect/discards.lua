-- A Discard counts even in a graph whose value a program has no use for, such as a colour in a shadow map. Only
-- lowering a graph shows whether it has one, and that also gives the program the graph's textures and stages. So such
-- graphs are first tried on a builder that is thrown away.

local Builder = require("moonshade.nodes.builder")
local N = require("moonshade.nodes.core")
local values = require("moonshade.nodes.values")

local discards = {}

discards.when = N.Fn(function(condition)
  N.Discard(condition)
end)

-- No graph gives this, which the compiler cannot know.
local UNHEARD_OF = -3.21e38

--- Lowers a graph for what it discards. A GLSL function does that only if its result is needed.
---@param builder ms.Builder
---@param graph ms.Node
function discards.keep(builder, graph)
  builder:lower(graph)
  if builder.discardsInGlsl then
    builder:lower(discards.when(N.all(values.convert(graph, "vec4", "a slot"):equal(N.vec4(UNHEARD_OF)))))
  end
end

--- Runs each step on the builder, if it discards anything.
---@param builder ms.Builder
---@param start fun(builder: ms.Builder): table brings a new builder as far as this one, and gives what steps take
---@param state table what `start` gave for this one
---@param steps fun(builder: ms.Builder, state: table)[]
function discards.salvage(builder, start, state, steps)
  local trial = Builder.new(builder.subject, builder.environments.mounted)
  trial.contexts, trial.shared.lacksVertices = builder.contexts, true
  local trialState = start(trial)
  for _, step in ipairs(steps) do
    local before = trial.discardCount
    step(trial, trialState)
    if trial.discardCount > before then
      step(builder, state)
    end
  end
  builder.readsMaterial = builder.readsMaterial or trial.readsMaterial
  trial:finish()
end

return discards
