-- The frame in hand. The renderer keeps its size, and the frame loop the rest.
return {
  --- In pixels.
  width = 1280,
  height = 720,
  --- The scene's clock, in seconds.
  time = 0,
  deltaTime = 0,
  --- How many frames have moved the clock on; nil where no frame loop runs.
  ---@type integer?
  id = nil,
  --- In pixels from the top-left.
  mouseX = 0,
  mouseY = 0,
  --- Whether the last frame is being drawn again with no time passed, so that feedback must not advance.
  isRepeat = false,
  --- The camera that the script returned.
  ---@type any?
  camera = nil,
  --- The one that frames its scene, if it returned none.
  ---@type any?
  framingCamera = nil,
}
