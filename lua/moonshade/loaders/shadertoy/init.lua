-- Runs a Shadertoy file as a scene script would: `update` draws its buffers, and its image is the scene.

local Buffer = require("moonshade.loaders.shadertoy.buffer")
local Camera = require("moonshade.scene.camera")
local Layer = require("moonshade.loaders.shadertoy.layer")
local Mouse = require("moonshade.loaders.shadertoy.mouse")
local errors = require("moonshade.base.errors")
local moment = require("moonshade.base.moment")
local gpu = require("moonshade.resources.gpu")
local keyboard = require("moonshade.loaders.shadertoy.keyboard")
local lasting = require("moonshade.base.lasting")
local project = require("moonshade.loaders.shadertoy.project")
local renderer = require("moonshade.render.renderer")
local shader = require("moonshade.loaders.shadertoy.shader")
local sliders = require("moonshade.loaders.shadertoy.sliders")
local watched = require("moonshade.base.watched")

local shadertoy = {}

local USUAL_RATE, SAMPLE_RATE, SECONDS_A_DAY = 60, 44100, 86400

--- The frames so far. A reload carries it over, unless a buffer's code or the frame's size has changed.
---@class ms.ToyRun
---@field width integer
---@field height integer
---@field buffers table<string, ms.ToyBuffer> by path
---@field frame integer the last that was drawn, or -1
---@field time number

---@class ms.Toy: ms.Lasting
---@field buffered ms.ToyFile[] in the order that they draw
---@field layers table<ms.ToyFile, ms.ToyLayer>
---@field image ms.ToyLayer
---@field camera ms.Camera
---@field mouse ms.ToyMouse
---@field keyboard? ms.ToyKeyboard
---@field sliders ms.ToySlider[]
---@field run? ms.ToyRun
---@field values table<string, any> the uniforms
---@field textureOf fun(channel: ms.ToyChannel): ms.Texture
local Toy = {}
Toy.__index = Toy

--- What the toy before a reload leaves to the next.
---@type { path?: string, mouse?: ms.ToyMouse, keyboard?: ms.ToyKeyboard }
local kept = {}

--- Starts a run with empty buffers.
---@param time number
function Toy:restart(time)
  local width, height, buffers = moment.width, moment.height, {}
  for _, file in ipairs(self.buffered) do
    if math.max(width, height) > gpu.info().max_size then
      errors.raise(
        "a buffer is as large as the frame, and this driver's limit is %d pixels a side",
        gpu.info().max_size
      )
    end
    buffers[file.path] = Buffer.new(file, width, height)
  end
  self.run = { width = width, height = height, buffers = buffers, frame = -1, time = time }
end

--- The buffers are shared, which is safe since they advance only with the clock.
---@param earlier ms.Toy
function Toy:inherit(earlier)
  self.run = earlier.run or self.run
end

---@return number
function Toy:version()
  return self.run and self.run.frame or -1
end

--- Exports repeat, so outside the live loop the calendar starts with the year 2000 and follows the scene's clock.
local function writeDate(date, time)
  if not watched.watcher then
    date[1], date[2], date[3], date[4] = 2000, 0, 1 + math.floor(time / SECONDS_A_DAY), time % SECONDS_A_DAY
  elseif math.abs(time - (date.readAt or math.huge)) < 60 then
    date[4] = date.seconds + time - date.readAt
  else
    local now = os.date("*t")
    date.readAt, date.seconds = time, (now.hour * 60 + now.min) * 60 + now.sec
    date[1], date[2], date[3], date[4] = now.year, now.month - 1, now.day, date.seconds
  end
end

---@param deltaTime number
---@param time number
function Toy:setValues(deltaTime, time)
  local values = self.values
  values.iResolution[1], values.iResolution[2] = moment.width, moment.height
  values.iTime, values.iGlobalTime = time, time
  values.iFrame, values.iGlobalFrame = self.run.frame, self.run.frame
  -- Shaders divide by it.
  values.iTimeDelta = deltaTime > 0 and deltaTime or values.iTimeDelta
  values.iFrameRate = 1 / values.iTimeDelta
  writeDate(values.iDate, time)
  sliders.read(self.sliders, values)
end

--- A frame that is drawn again, with no time passed, leaves the buffers as they are. Going back in time clears them.
---@param deltaTime number
---@param time number
function Toy:update(deltaTime, time)
  local run = self.run
  if not run or run.width ~= moment.width or run.height ~= moment.height or time < run.time then
    self:restart(time)
    run = self.run --[[@as ms.ToyRun]]
  end
  local advances = deltaTime > 0 or run.frame < 0
  run.frame, run.time = advances and run.frame + 1 or run.frame, time
  -- A click or a key waits for a frame that the buffers see.
  if advances then
    self.mouse:beginFrame()
    if self.keyboard then
      self.keyboard:beginFrame()
    end
  end
  self:setValues(deltaTime, time)
  for i = 1, advances and #self.buffered or 0 do
    local file = self.buffered[i]
    self.layers[file]:feed(self.values)
    self.layers[file]:connect(self.textureOf)
    run.buffers[file.path]:draw(self.layers[file].scene, self.camera)
  end
  self.image:feed(self.values)
  self.image:connect(self.textureOf)
end

local COPY = "void mainImage(out vec4 color, vec2 pixel) { color = texelFetch(iChannel0, ivec2(pixel), 0); }"

--- What shows a main file that is a buffer as well.
---@param main ms.ToyFile
---@return ms.ToyFile
local function copyOf(main)
  local stage, inputs = shader.parse({ text = COPY, name = "the copy" })
  inputs.channels[0] = { buffer = main, place = stage.places[1] }
  shader.finish(stage, inputs, false)
  return { path = "the copy of " .. main.path, stage = stage, inputs = inputs }
end

local function usesKeyboard(files)
  local uses = false
  for _, file in ipairs(files) do
    uses = uses or file.inputs.hasKeyboard
    for _, channel in pairs(file.inputs.channels) do
      uses = uses or channel.name == "keyboard"
    end
  end
  return uses
end

--- All that shapes the buffers' contents.
local function keyOf(buffered)
  local parts = {}
  for _, file in ipairs(buffered) do
    parts[#parts + 1] = ("%s %s %s"):format(file.path, file.hasMipmaps, file.stage.code:gsub("%s+", " "))
    for index, channel in pairs(file.inputs.channels) do
      parts[#parts + 1] = index .. channel.name
    end
  end
  return table.concat(parts, "\n")
end

---@return ms.Toy
local function newToy(path, tweak)
  local files = project.load(path)
  local self = setmetatable({ buffered = files, layers = {}, camera = Camera.newOrthographic() }, Toy)
  self.sliders = watched.watcher and sliders.declare(files, tweak) or {}
  kept = watched.watcher and kept.path == path and kept or { path = path, mouse = Mouse.new() }
  kept.keyboard = kept.keyboard or usesKeyboard(files) and keyboard.new() or nil
  self.mouse, self.keyboard = kept.mouse, usesKeyboard(files) and kept.keyboard or nil
  self.image = Layer.new(files[#files].isBuffer and copyOf(files[#files]) or table.remove(files))
  for _, file in ipairs(self.buffered) do
    self.layers[file] = Layer.new(file)
  end
  lasting.keep("shadertoy " .. keyOf(self.buffered), self)
  self.values = {
    iResolution = { 0, 0, 1 },
    iDate = {},
    iTimeDelta = 1 / USUAL_RATE,
    iSampleRate = SAMPLE_RATE,
    iMouse = self.mouse.iMouse,
    iMouseButton = self.mouse.iMouseButton,
    iKeyboard = self.keyboard and self.keyboard.extension,
  }
  function self.textureOf(channel)
    return channel.texture
      or channel.buffer and self.run.buffers[channel.buffer.path].latest.texture
      or self.keyboard.site
  end
  return self
end

--- What a scene script would return.
---@param path string
---@param tweak function ms.tweak, for its sliders
---@return table
function shadertoy.definition(path, tweak)
  local toy = newToy(path, tweak)
  -- The site shows colours as they are written, and runs a shader once for each pixel.
  renderer.outputColorSpace, renderer.samples = "linear", 1
  local function onKey(isDown)
    return toy.keyboard and function(key, scancode)
      toy.keyboard:set(key, scancode, isDown)
    end
  end
  local function onButton(isDown)
    return function(x, y, button)
      toy.mouse:press(x, y, button, isDown)
    end
  end
  return {
    scene = toy.image.scene,
    camera = toy.camera,
    controls = false,
    update = function(deltaTime, time)
      toy:update(deltaTime, time)
    end,
    -- While paused, there is no `update` to notice a new size or a moved slider.
    resize = function()
      if toy.run then
        toy:update(0, toy.run.time)
      end
    end,
    draw = toy.sliders[1] and function()
      toy.image:feed(sliders.read(toy.sliders, toy.values))
      renderer:render(toy.image.scene, toy.camera)
    end,
    keypressed = onKey(true),
    keyreleased = onKey(false),
    mousepressed = onButton(true),
    mousereleased = onButton(false),
    mousemoved = function(x, y)
      toy.mouse:move(x, y)
    end,
  }
end

return shadertoy
