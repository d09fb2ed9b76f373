-- What `moonshade model.glb` shows: the model framed, lit and playing.

local Scene = require("moonshade.scene.scene")
local Texture = require("moonshade.resources.texture")
local choices = require("moonshade.live.viewer.choices")
local errors = require("moonshade.base.errors")
local lighting = require("moonshade.live.viewer.lighting")
local outline = require("moonshade.live.viewer.outline")
local paths = require("moonshade.base.paths")
local playback = require("moonshade.live.viewer.playback")
local renderer = require("moonshade.render.renderer")

local viewer = {}

local BACKGROUND, PANORAMA_BLUR = "#4e5054", 0.2

-- Shaders work in floats, so a model this many radii from the origin is moved there.
local FARTHEST = 100

local KEYS = { a = "animation", c = "camera", v = "variant" }

---@param file string
---@return ms.LoadedModel
local function load(file)
  if paths.extensionOf(file) ~= "obj" then
    return require("moonshade.loaders.gltf").load(file)
  end
  local model = require("moonshade.loaders.obj").load(file)
  lighting.replacePhong(model.scene)
  return model
end

local function newScene()
  local path = choices.given.environment
  local panorama = path and Texture.new({ path = path })
  return Scene.new({
    environment = panorama or require("moonshade.resources.studio").environment(),
    background = not renderer.transparent and (panorama or BACKGROUND) or nil,
    backgroundBlurriness = PANORAMA_BLUR,
  })
end

local function namesOf(things)
  local names = {}
  for i, thing in ipairs(things) do
    names[i] = thing.name
  end
  return names
end

--- Puts the model in the scene, where it can be drawn precisely, and has the scene's camera frame it.
---@return ms.Outline?
local function place(scene, model, poseAt, duration)
  local stand = Scene.newGroup({ parent = scene, model.scene })
  local measured = outline.measure(stand, duration, poseAt)
  if measured and measured.center:length() > FARTHEST * measured.radius then
    stand.position = -measured.center
    measured.center:set(0, 0, 0)
  end
  if measured and measured.showsBacks then
    lighting.showBothSides(stand)
  end
  scene._outline = measured
  return measured
end

--- A model's camera keeps its height, and takes its width from the frame.
local function reshape(camera, aspect)
  if camera.isPerspectiveCamera then
    camera.aspect = aspect
  else
    camera.left, camera.right = camera.bottom * aspect, camera.top * aspect
  end
end

---@param names table<ms.ViewerChoice, string[]>
---@param key string
local function takeKey(names, key)
  local kind = KEYS[key]
  if kind then
    require("moonshade.live.window.view").announce(choices.step(kind, names[kind]))
    require("moonshade.live.session").reload()
  end
end

---@param file string
---@return table definition what a scene script returns, with the `model`
function viewer.definition(file)
  local model, scene = load(file), newScene()
  local names = { animation = namesOf(model.animations), camera = namesOf(model.cameras), variant = model.variants }
  model:setVariant(model.variants[choices.get("variant", names.variant)])
  local poseAt, duration = playback.start(model, model.animations[choices.get("animation", names.animation)])
  local measured = place(scene, model, poseAt, duration)
  if measured then
    scene.environmentIntensity = lighting.balance(scene, measured.center, measured.radius)
  else
    errors.warn("%s has nothing to show", file)
  end
  local camera = model.cameras[choices.get("camera", names.camera)]
  renderer.toneMapping = "neutral"
  return {
    model = model,
    scene = scene,
    camera = camera,
    update = function(_, time)
      poseAt(time)
    end,
    resize = camera and function(width, height)
      reshape(camera, width / height)
    end,
    _keys = KEYS,
    keypressed = function(key)
      takeKey(names, key)
    end,
  }
end

return viewer
