-- ms.CubeCamera: captures what is all around it, as a cube texture.

local Camera = require("moonshade.scene.camera")
local CaptureJob = require("moonshade.render.jobs.cube_capture")
local Object = require("moonshade.scene.object")
local RenderTarget = require("moonshade.resources.render_target")
local Texture = require("moonshade.resources.texture")
local cubeFaces = require("moonshade.render.cube_faces")
local kinds = require("moonshade.base.kinds")
local renderer = require("moonshade.render.renderer")
local textureTypes = require("moonshade.resources.texture_types")
local C = require("moonshade.native").C

--- A new size leaves it transparent black.
local function allocate(self, size)
  local texture = self._texture
  if size == self._size then
    return
  end
  Texture.allocate(texture, size, size, "rgba16f", 0)
  for _, face in ipairs(cubeFaces.framebuffers(texture, 0)) do
    C.ms_target_clear(face.handle)
  end
  C.ms_texture_touch(texture._handle)
  self._size = size
end

--- What a capture that a script asks for draws.
local Root = {}
Root.__index = Root

function Root:discover(frame)
  self.job:declare(frame, self.scene)
  self.job.isRoot = true
end

function Root:finish()
  self.scene = nil
end

local methods = {}

function methods._start(self)
  self._texture = Texture.bare({ _isDrawn = true, _colorSpace = "linear", _minFilter = "linear" }, textureTypes.cube)
  self._root = setmetatable({ job = CaptureJob.new(self), plans = {} }, Root)
  self._texture._need = { kind = "cube_capture", job = self._root.job }
end

function methods._finish(self)
  if not self._size then
    allocate(self, self.size)
  end
end

--- Draws the scene into its texture now, from where it is. Objects that sample that texture are left out.
---@param scene ms.Object
function methods.capture(self, scene)
  local frame = renderer._frame
  Object.kind.check(scene, "capture's scene")
  frame:aim(self._root, self.size, self.size)
  self._root.scene = scene
  frame:render(self._root)
end

--- Frees it now, with its texture.
function methods.dispose(self)
  local texture = self._texture
  Object.Class.methods.dispose(self)
  Texture.live[texture] = nil
  Texture.free(texture)
end

return (
  Object.define("CubeCamera", {
    methods = methods,
    fields = {
      size = { kind = RenderTarget.sideKind, default = 256, set = allocate, doc = "Of a face, in pixels." },
      near = { kind = kinds.positive, default = 0.1, doc = "Nothing nearer is drawn." },
      far = { kind = Camera.distanceKind, default = 2000, doc = "Nothing farther is drawn." },
      autoUpdate = {
        kind = kinds.boolean,
        default = false,
        doc = "It captures the scene that it is in, in each render that samples its texture.",
        changed = function(self, isOn)
          Texture.live[self._texture] = isOn or nil
        end,
      },
      texture = { type = "ms.CubeTexture", doc = "What it captured, for N.cubeTexture or as an environment." },
    },
  })
)
