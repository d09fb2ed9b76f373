-- The ready-made stages. Each module adds its function to the node language, and loads when that is first named.

require("moonshade.nodes.registry").deferEach({
  ao = "moonshade.post.ao",
  bloom = "moonshade.post.bloom",
  dof = "moonshade.post.dof",
  fxaa = "moonshade.post.fxaa",
  gaussianBlur = "moonshade.post.gaussian_blur",
  motionBlur = "moonshade.post.motion_blur",
  oitPass = "moonshade.post.oit",
  outline = "moonshade.post.outline",
  ssgi = "moonshade.post.ssgi",
  ssr = "moonshade.post.ssr",
  traa = "moonshade.post.traa",
})
