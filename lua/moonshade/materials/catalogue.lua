-- The built-in shading models, by the start of their materials' names. Each loads when its effect is first asked for.

local Effect = require("moonshade.effect.effect")

-- stylua: ignore
local catalogue = {
  "Basic", "Lambert", "Gouraud", "Phong", "Toon", "Matcap", "Normal", "Depth", "Standard", "Physical", "Sprite", "Line",
  "Points", "Shadow", "Volume",
}

for _, name in ipairs(catalogue) do
  Effect.defer("builtin-" .. name:lower(), "moonshade.materials." .. name:lower())
end

return catalogue
