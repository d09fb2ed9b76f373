-- The size, time and input of the frame that is being shown. The renderer keeps the size, and the frame loop the rest.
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
  --- While an export repeats a frame so that temporal stages converge: which repeat this is, from 1.
  ---@type integer?
  settling = nil,
  --- Set by stages: whether one that converges has been drawn, and whether one shows the motion since the last frame.
  converges = false,
  showsMotion = false,
  --- While an export averages several renders: where on the pixel and the lens this one is taken.
  ---@type { index: integer, pixel: number[], lens: number[] }?
  sample = nil,
  --- The camera that the script returned.
  ---@type any?
  camera = nil,
  --- The one that frames its scene, if it returned none.
  ---@type any?
  framingCamera = nil,
}
