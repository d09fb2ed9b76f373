-- A mode is all that selects a program apart from the pass and the object. C knows one by its number.

local modes = {}

-- Each is a plain value, or a function or table that is made once. Adding one here adds it to every key.
local FEATURES = {
  "highPrecision",
  "logarithmicDepth",
  "fog",
  "clips", -- the renderer has clipping planes
  "environment",
  "areaLights",
  "softShadows",
  "spotMaps", -- how many
  "lightProbes", -- how many
  "depthOnly", -- function(builder): only depth is drawn, with the states that this sets
  "outputs", -- a list of ms.Output, where there is more to write than the colour
  "keepsPast", -- objects come with where they were in the last frame
  "readsToneMask",
  "finish", -- function(color, mode): the last step before a colour is written
  "toneMapping",
  "encodesSRGB",
  "keepsAlpha",
  "isFlat", -- it draws an overlay
  "scalesLines", -- a point is not a pixel, so lines of the default width are wide too
  "tiled", -- it draws into one tile of the frame
  -- The mounted contexts, weakest first.
  "rendererContext",
  "passContext",
  "eyeContext",
}

local BRANCH, LEAVES = { __mode = "k" }, { __mode = "kv" }
local root, lastId = setmetatable({}, BRANCH), 0

--- To be filled in and then passed to `select`. Finding a mode that exists makes no garbage.
local wanted = {}

--- A table in which every feature is off.
---@return table<string, any>
function modes.begin()
  for _, feature in ipairs(FEATURES) do
    wanted[feature] = false
  end
  return wanted
end

local function newMode()
  lastId = lastId + 1
  local mode = { id = lastId } ---@type table<string, any>
  for _, feature in ipairs(FEATURES) do
    mode[feature] = wanted[feature] or false
  end
  return mode
end

---@return table
local function branchFor(parent, value, depth)
  local branch = parent[value]
  if not branch then
    branch = setmetatable({}, depth == #FEATURES - 1 and LEAVES or BRANCH)
    parent[value] = branch
  end
  return branch
end

--- The mode with the features that were filled in since `begin`. It lasts while a build uses it.
---@return table<string, any>
function modes.select()
  local branch = root
  for depth = 1, #FEATURES - 1 do
    branch = branchFor(branch, wanted[FEATURES[depth]] or false, depth)
  end
  local value = wanted[FEATURES[#FEATURES]] or false ---@type any
  local mode = branch[value] or newMode()
  branch[value] = mode
  -- A context may hold anything, which would stay alive from here.
  wanted.passContext, wanted.eyeContext, wanted.outputs = false, false, false
  return mode
end

--- A new mode that is like another, but whose programs the debugger instruments.
---@param mode table<string, any>
---@param instrument fun(builder: ms.Builder, work: function, ...) lowers a program by calling `work(builder, ...)`
---@return table<string, any>
function modes.instrumented(mode, instrument)
  lastId = lastId + 1
  local made = { id = lastId, instrument = instrument }
  for _, feature in ipairs(FEATURES) do
    made[feature] = mode[feature]
  end
  return made
end

modes.begin()
--- The mode with no features.
modes.PLAIN = modes.select()

return modes
