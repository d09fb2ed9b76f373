-- A node drawn into a texture, once a frame, before whatever samples it.

local Framebuffer = require("moonshade.resources.framebuffer")
local History = require("moonshade.graph.history")
local Resource = require("moonshade.graph.resource")
local ScreenJob = require("moonshade.render.jobs.screen")
local callbacks = require("moonshade.nodes.callbacks")
local context = require("moonshade.nodes.context")
local errors = require("moonshade.base.errors")
local gpu = require("moonshade.resources.gpu")
local identity = require("moonshade.base.identity")
local modes = require("moonshade.render.modes")
local stageTexture = require("moonshade.render.stage_texture")
local textures = require("moonshade.nodes.textures")
local values = require("moonshade.nodes.values")

local rtt = {}

---@class ms.RttOptions
---@field measure ms.Measure
---@field label string in messages
---@field name? string in a profile, if not the label
---@field format? string
---@field filter? string
---@field wrap? string|string[]
---@field hasFixedSize? boolean

--- The node under one context, or for feedback its previous frame. It is the need of the programs that sample it.
---@class ms.RttNeed: ms.Need
---@field options ms.RttOptions
---@field layout ms.AttachmentLayout
---@field job? ms.ScreenJob nil for a previous frame
---@field mount? ms.Node
---@field target? ms.Resource
---@field histories? table<table, ms.History> in place of a target, by destination

local function nameOf(options)
  return options.name or options.label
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

--- Each destination has a history of its own, unless the size has nothing to do with the destination's.
local function historyOf(need, frame, width, height)
  local key = need.options.hasFixedSize and need.options or frame.destination
  local history = need.histories[key] or History.new(nameOf(need.options))
  need.histories[key] = history
  history:describe(need.layout, width, height)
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
  if job and frame.graph:add(job) then
    local features = modes.begin()
    features.keepsAlpha, features.passContext = frame.settings.transparent, need.mount
    job.list.mode = modes.select()
    frame.graph:write(job, target)
    frame:defer(job)
  end
end

--- The context that the source is built under, and a key for it.
local function sharedContext(builder, source)
  local shared = source._isContextual and callbacks.sharedContext(builder.environment.values) or {}
  shared.forceUVContext = nil
  return shared, identity.ofContents(shared)
end

--- A node that samples the texture of the need that `choose` gives.
local function sampling(options, choose)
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
  return sampling(options, function(builder)
    local shared, key = sharedContext(builder, source)
    local need = needs[key]
    if not need then
      need = newNeed(options, { job = newJob(source, options, origin), mount = context.new(shared), origin = origin })
      need.target, needs[key] = Resource.new(nameOf(options), "transient", need.layout), need
    end
    return need
  end)
end

--- A stage that is made from its own previous frame. It has one job, and so follows the latest context.
---@param step fun(previous: ms.Node): any
---@param options ms.RttOptions
---@return ms.Node
function rtt.newFeedback(step, options)
  local histories, origin = setmetatable({}, { __mode = "k" }), errors.origin()
  local previous = newNeed(options, { histories = histories, origin = origin })
  local source = step(sampling(options, function()
    return previous
  end))
  source = checkSource(source, "what rtt's function returns")
  local need = newNeed(options, { job = newJob(source, options, origin), histories = histories, origin = origin })
  local mountedKey
  return sampling(options, function(builder)
    local shared, key = sharedContext(builder, source)
    if key ~= mountedKey then
      need.mount, mountedKey = context.new(shared), key
    end
    return need
  end)
end

return rtt
