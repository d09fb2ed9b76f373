-- A node drawn into a texture, once a frame, before whatever samples it.

local callbacks = require("moonshade.nodes.callbacks")
local context = require("moonshade.nodes.context")
local identity = require("moonshade.base.identity")
local job = require("moonshade.render.job")
local screen = require("moonshade.render.screen")
local settings = require("moonshade.render.settings")
local stageTexture = require("moonshade.render.stage_texture")
local stock = require("moonshade.resources.stock")
local textures = require("moonshade.nodes.textures")
local values = require("moonshade.nodes.values")
local views = require("moonshade.render.views")

local rtt = {}

---@class ms.RttOptions
---@field measure ms.Measure
---@field label string
---@field format? string
---@field filter? string
---@field wrap? string|string[]

--- The node under one context.
---@class ms.NodeStage: ms.Stage
---@field drawer ms.Drawer
---@field mount ms.Node
---@field history ms.History
---@field cell ms.Source
local NodeStage = {}
NodeStage.__index = NodeStage

function NodeStage:run()
  local framebuffer
  if not job.compiled then
    local width, height = self.history.measure()
    framebuffer = self.history:next():fit(width, height, 1)
    textures.fill(self.cell, framebuffer.colors[1])
  end
  views.begin().keepsAlpha = settings.transparent
  self.drawer.view, self.drawer.framebuffer = views.select(nil, self.mount), framebuffer
  self.drawer:draw()
end

local function newHistory(options)
  local storage =
    { format = options.format or "rgba16f", filter = options.filter or "linear", wrap = options.wrap or "clamp" }
  return stageTexture.newHistory(options.measure, function()
    return stageTexture.newFramebuffer(storage)
  end)
end

local function newStage(source, options, history)
  local cell = textures.newCell(stock.texture("empty"))
  return setmetatable(
    { drawer = screen.cameraDrawer(source, options.label), history = history, cell = cell },
    NodeStage
  )
end

--- The context that the source is built under, and a key for it.
local function sharedContext(builder, source)
  local shared = source._isContextual and callbacks.sharedContext(builder.environment.values) or {}
  shared.forceUVContext = nil
  return shared, identity.ofContents(shared)
end

local function sampling(options, find)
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
  local source, stages = checkSource(value, "rtt's node"), setmetatable({}, { __mode = "v" })
  return sampling(options, function(builder)
    local shared, key = sharedContext(builder, source)
    local stage = stages[key] or newStage(source, options, newHistory(options))
    stages[key], stage.mount = stage, stage.mount or context.new(shared)
    builder:addStage(stage)
    return stage.cell
  end)
end

--- A stage that is made from its own previous frame. It has one history, and so follows the latest context.
---@param step fun(previous: ms.Node): any
---@param options ms.RttOptions
---@return ms.Node
function rtt.newFeedback(step, options)
  local history = newHistory(options)
  local previous = sampling(options, function(builder)
    builder:addStage(history)
    return history:keep()
  end)
  history:keep()
  local source = checkSource(step(previous), "what rtt's function returns")
  local stage, mountedKey = newStage(source, options, history), nil
  return sampling(options, function(builder)
    local shared, key = sharedContext(builder, source)
    if key ~= mountedKey then
      stage.mount, mountedKey = context.new(shared), key
    end
    builder:addStage(stage)
    return stage.cell
  end)
end

return rtt
