-- The few places where a lower layer must reach a higher one. The public module names them, so that dependencies
-- still run one way and nothing loads before it is used.
return {
  --- The module that names the others, for what draws a scene though no script has required it.
  public = "moonshade",
  --- And the one that names the nodes.
  publicNodes = "moonshade.nodes",
  --- The modules that register the built-in effects, by the effect's name.
  ---@type table<string, string>
  builtinEffects = {},
  --- The module that does effect:precompile.
  precompile = "",
  --- The module that copies what lies behind transmissive materials.
  transmission = "",
  --- Its `scene` is the one whose programs are being built, for a getShadow to be asked about its lights.
  building = setmetatable({}, { __mode = "v" }),
  --- The module that makes cube maps of environments.
  environmentMaps = "",
  --- The module that does ms.tweak, for a loader's sliders.
  tweaks = "",
}
