-- A node drawn into a texture, once a frame, before whatever samples it.

local Framebuffer = require("moonshade.resources.framebuffer")
local Histories = require("moonshade.graph.histories")
local Resource = require("moonshade.graph.resource")
local ScreenJob = require("moonshade.render.jobs.screen")
local builds = require("moonshade.effect.builds")
local callbacks = require("moonshade.nodes.callbacks")
local context = require("moonshade.nodes.context")
local errors = require("moonshade.base.errors")
local gpu = require("moonshade.resources.gpu")
local identity = require("moonshade.base.identity")
local modes = require("moonshade.render.modes")
local primitives = require("moonshade.nodes.primitives")
local scope = require("moonshade.nodes.scope")
local stageTexture = require("moonshade.render.stage_texture")
local textures = require("moonshade.nodes.textures")
local values = require("moonshade.nodes.values")

local rtt = {}

---@class ms.RttOptions
---@field measure ms.Measure
---@field label string in messages
---@field name? string in a profile, and by which feedback outlives a reload
---@field unnamed? string in a profile, if not the label
---@field format? string
---@field filter? string
---@field wrap? string|string[]
---@field hasFixedSize? boolean
---@field initial? ms.Node feedback's first previous frame
---@field steps? integer of feedback, in each frame
---@field converges? boolean feedback that goes on while a still picture settles
---@field lastSeen? { destination?: table, width?: integer, height?: integer } of the last frame that used it

--- The node under one context, or for feedback its previous frame. It is the need of the programs that sample it.
---@class ms.RttNeed: ms.Need
---@field options ms.RttOptions
---@field layout ms.AttachmentLayout
---@field job? ms.ScreenJob nil for a previous frame
---@field mount? ms.Node
---@field target? ms.Resource
---@field histories? ms.Histories in place of a target
---@field start? ms.ScreenJob draws `initial`

local function nameOf(options)
  return options.name or options.unnamed or options.label
end

local function newNeed(options, fields)
  local layout = { formats = { options.format or "rgba16f" }, filter = options.filter, wrap = options.wrap }
  fields.kind, fields.slot, fields.options, fields.layout =
    "rtt", textures.newSlot(), options, Framebuffer.layout(layout)
  return fields
end

local function newJob(source, options, origin)
  local job = ScreenJob.new(source, nameOf(options), options.label)
  job.origin = origin
  return job
end

local function declare(job, target, mount, frame)
  if frame.graph:add(job) then
    local features = modes.begin()
    features.keepsAlpha, features.passContext = frame.settings.transparent, mount
    job.list.mode = modes.select()
    frame.graph:write(job, target)
    frame:defer(job)
  end
end

--- Each destination has a history of its own, unless the size has nothing to do with the destination's.
local function historyOf(need, frame, width, height)
  local key = need.options.hasFixedSize and need.options or frame.destination
  local history = need.histories:of(key, nameOf(need.options))
  history:describe(need.layout, width, height)
  history.converges = need.options.converges
  if need.start and history:isEmpty() then
    declare(need.start, history.previous, need.mount, frame)
  end
  return history
end

---@param need ms.RttNeed
---@param frame ms.Frame
---@param reader ms.Job
function rtt.provide(need, frame, reader)
  local job, width, height = need.job, need.options.measure(frame)
  if gpu.exceeds("max_size", math.max(width, height)) then
    local problem = "%s would be %dx%d, and this driver's limit is %d pixels a side"
    errors.raiseAt(need.origin, problem, need.options.label, width, height, gpu.info().max_size)
  end
  local history = need.histories and historyOf(need, frame, width, height)
  local target = history and history[job and "present" or "previous"] or need.target:setSize(width, height)
  reader:read(target, need.slot)
  local seen = need.options.lastSeen
  seen.destination, seen.width, seen.height = frame.destination, frame.width, frame.height
  if job then
    job.steps = need.options.steps
    declare(job, target, need.mount, frame)
  end
end

--- The context that the source is built under, and a key for it.
local function sharedContext(builder, source)
  local shared = builder and source._isContextual and callbacks.sharedContext(builder.environment.values) or {}
  shared.forceUVContext = nil
  return shared, identity.ofContents(shared)
end

--- A node that samples the texture of the need that `choose` gives.
local function sampling(options, choose)
  options.lastSeen = options.lastSeen or setmetatable({}, { __mode = "v" })
  local function find(builder)
    return builder:need(choose(builder)).slot
  end
  return stageTexture.node({ find = find, measure = options.measure, isUnfiltered = options.filter == "nearest" })
end

local SOURCE = values.slotKind("vec4")

local function checkSource(value, label)
  return SOURCE.check(values.node(value, label), label)
end

--- It is drawn once for each context that it is sampled under, and just once if no context can change it.
---@param value any
---@param options ms.RttOptions
---@return ms.Node
function rtt.new(value, options)
  local source, needs, origin = checkSource(value, "rtt's node"), setmetatable({}, { __mode = "v" }), errors.origin()
  local latest
  local function choose(builder)
    local shared, key = sharedContext(builder, source)
    latest = needs[key]
    if not latest then
      latest = newNeed(options, { job = newJob(source, options, origin), mount = context.new(shared), origin = origin })
      latest.target, needs[key] = Resource.new(nameOf(options), "transient", latest.layout), latest
    end
    return latest
  end
  local made = sampling(options, choose)
  textures.lookupOf(made).image.source = source
  -- Reading gives it under the context that was built last.
  function made._findRead()
    return latest or choose(nil)
  end
  return made
end

--- Equal for jobs with equal graphs, numbers included. A graph that cannot be built has none, and says so when drawn.
---@param job ms.ScreenJob
---@return string?
local function graphKey(job)
  local loose = primitives.loose
  primitives.loose = nil
  local ok, key = pcall(scope.record, nil, builds.programKey, job.list.root.material._passes[1])
  primitives.loose = loose
  return ok and key or nil
end

--- A name stands for the state. Without one, the graphs do.
local function newHistories(need)
  return Histories.new(need.options.name and "rtt " .. need.options.name or function()
    local key, startKey = graphKey(need.job), not need.start and "" or graphKey(need.start)
    return key and startKey and ("feedback %s %s"):format(key, startKey)
  end)
end

--- A stage that is made from its own previous frame. It has one job, and so follows the latest context.
---@param step fun(previous: ms.Node): any
---@param options ms.RttOptions
---@return ms.Node
function rtt.newFeedback(step, options)
  local origin = errors.origin()
  local previous = newNeed(options, { origin = origin })
  local source = step(sampling(options, function()
    return previous
  end))
  source = checkSource(source, "what rtt's function returns")
  local need = newNeed(options, { job = newJob(source, options, origin), origin = origin })
  if options.initial then
    need.start = newJob(options.initial, options, origin)
    need.start.name, need.start.list.isBlocking = "the start of " .. nameOf(options), true
  end
  need.histories = newHistories(need)
  previous.start, previous.histories = need.start, need.histories
  local mountedKey, contextual = nil, source._isContextual and source or options.initial or source
  local function choose(builder)
    local shared, key = sharedContext(builder, contextual)
    if key ~= mountedKey then
      need.mount, mountedKey = context.new(shared), key
      previous.mount = need.mount
    end
    return need
  end
  local made = sampling(options, choose)
  textures.lookupOf(made).image.source = source
  function made._findRead()
    return previous
  end
  return made
end

return rtt
