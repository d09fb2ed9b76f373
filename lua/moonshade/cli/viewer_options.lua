-- The options that apply when FILE is a model.

local choices = require("moonshade.live.viewer.choices")
local sources = require("moonshade.live.sources")

local viewerOptions = {}

local OPTIONS = {
  { "environment", "FILE.hdr", "Light a model with this panorama, in place of the studio." },
  { "animation", "NAME", "Play this one of a model's animations, by name or number." },
  { "camera", "NAME", "Look through this one of a model's cameras." },
  { "variant", "NAME", "Show this one of a model's material variants." },
}

---@param parser any of a command whose argument is `file`
function viewerOptions.declare(parser)
  for _, option in ipairs(OPTIONS) do
    parser:option("--" .. option[1], option[3]):argname(option[2])
  end
  parser:action(function(options)
    for _, option in ipairs(OPTIONS) do
      local name = option[1]
      if options[name] and sources.shownBy(options.file or "") ~= "moonshade.live.viewer" then
        parser:error(("--%s is for a model (.glb, .gltf or .obj); a script sets its own"):format(name))
      end
      choices.given[name] = options[name]
    end
  end)
end

return viewerOptions
