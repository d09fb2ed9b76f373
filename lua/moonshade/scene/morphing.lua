-- The weights of a mesh's morph targets.

local errors = require("moonshade.base.errors")
local header = require("moonshade.scene.header")
local kinds = require("moonshade.base.kinds")
local polling = require("moonshade.base.polling")
local traits = require("moonshade.scene.traits")
local C = require("moonshade.native").C

local morphing = {}

local WORDS = header.WORDS

---@param targets ms.MorphTargets
---@return integer
local function wordsEach(targets)
  return math.ceil(targets.count / 4) * 4
end

--- Writes one set of weights, and returns how far they may move a vertex.
local function send(mesh, set, weights)
  local targets, rows, reach = mesh._targets, mesh._rows[WORDS.weights], 0
  if #weights > targets.count then
    errors.raise("%s has %d morph targets, and was given %d weights", tostring(mesh), targets.count, #weights)
  end
  for i = 1, targets.count do
    local weight = kinds.number.check(weights[i] or 0, "a morph target's weight")
    C.ms_rows_set(rows, set * wordsEach(targets) + i - 1, weight)
    reach = reach + math.abs(weight) * (targets.reaches[i] or 0)
  end
  return reach
end

local function setReach(mesh, reach)
  if reach ~= mesh._reach then
    mesh._reach = reach
    C.ms_object_set_reach(mesh._handle, reach)
  end
end

--- The script's own list, which it may write into.
---@param mesh ms.Mesh
---@return number[]?
function morphing.weightsOf(mesh)
  local weights, targets = mesh._morphTargetInfluences, mesh._targets
  if targets and not weights then
    weights = {}
    for i = 1, targets.count do
      weights[i] = 0
    end
    mesh._morphTargetInfluences = weights
  end
  return weights
end

--- Sends the mesh's present weights, unless its instances have their own.
---@param mesh ms.Mesh
local function update(mesh)
  if mesh._targets and not mesh._instanceWeights then
    setReach(mesh, send(mesh, 0, morphing.weightsOf(mesh)))
  end
end

--- Lays the weights out anew, after the geometry, the number of instances or the way of weighting has changed.
---@param mesh ms.Mesh
---@param instanceWeights? table<integer, number[]> in place of the mesh's
function morphing.reset(mesh, instanceWeights)
  local targets = mesh._geometry and mesh._geometry._targets
  if targets and mesh._targets and targets.count ~= mesh._targets.count then
    mesh._morphTargetInfluences, mesh._instanceWeights = nil, nil
  end
  instanceWeights = instanceWeights or mesh._instanceWeights
  -- The rows come first: if they are refused, the mesh must not go on to write as though it had them.
  if targets then
    local sets = instanceWeights and mesh._capacity or 1
    header.allocate(mesh, WORDS.weights, wordsEach(targets) / 4 * sets)
    mesh._weightSets = sets
  end
  mesh._targets, mesh._instanceWeights = targets, instanceWeights
  traits.set(mesh, "morphs", targets and targets.attributes)
  traits.set(mesh, "clampsColors", targets and targets.clampsColors)
  traits.set(mesh, "instanceMorphs", targets and mesh._instanceWeights ~= nil)
  polling.set(mesh, "weights", targets and update)
  setReach(mesh, 0)
  if targets or mesh._header then
    header.link(mesh, WORDS.targets, targets and targets.rows)
  end
  if not targets then
    return
  end
  header.set(mesh, WORDS.targetCount, targets.count)
  header.set(mesh, WORDS.vertexCount, targets.vertexCount)
  for index, weights in pairs(mesh._instanceWeights or {}) do
    setReach(mesh, math.max(mesh._reach, send(mesh, index - 1, weights)))
  end
end

--- Gives one instance weights of its own. From then on, instances with none have zeros.
---@param mesh ms.Mesh
---@param index integer from 1
---@param weights number[]
function morphing.setInstance(mesh, index, weights)
  if not mesh._targets then
    errors.raise("%s's geometry has no morph targets", tostring(mesh))
  elseif not mesh._instanceWeights or index > mesh._weightSets then
    morphing.reset(mesh, mesh._instanceWeights or {})
  end
  setReach(mesh, math.max(mesh._reach, send(mesh, index - 1, kinds.table.check(weights, "the weights"))))
  local kept = mesh._instanceWeights[index] or {}
  for i = 1, mesh._targets.count do
    kept[i] = weights[i] or 0
  end
  mesh._instanceWeights[index] = kept
end

return morphing
