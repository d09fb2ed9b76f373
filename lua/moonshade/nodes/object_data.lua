-- Reading what an object has beyond its transform. Its record points to a header, which points to the rest.

local builtin = require("moonshade.nodes.builtin")
local interface = require("moonshade.nodes.interface")
local pipeline = require("moonshade.nodes.pipeline")
local primitives = require("moonshade.nodes.primitives")
local C = require("moonshade.native").C

local objectData = {}

--- The words of a header. All are integers, and most are addresses, apart from the two floats of the centre.
objectData.HEADER = {
  instances = 0,
  colors = C.MS_HEADER_COLORS,
  weights = C.MS_HEADER_WEIGHTS,
  bones = 3,
  targets = C.MS_HEADER_TARGETS,
  targetCount = 5,
  vertexCount = 6,
  boneCount = 7,
  center = 8,
  attributes = 12, -- an address for each attribute of its instances
}

objectData.MAX_ATTRIBUTES = 12
objectData.HEADER_ROWS = (objectData.HEADER.attributes + objectData.MAX_ATTRIBUTES) / 4

objectData.row, objectData.integers = pipeline.table(C.MS_UNIT_OBJECTS, "objects")

local recorded, inDraw = primitives.swizzle(interface.object, "y"), pipeline.instanceID

--- An object that is mirrored in part is drawn in runs of one hand, and its record points to the run's rows.
local function throughRun(usual, inRun)
  return primitives.late("int", function(builder)
    return builder.subject.traits.twoHanded and inRun() or usual
  end)
end

--- Of the header, or of a batch's member.
objectData.address = builtin.redefinable(throughRun(recorded, function()
  return objectData.integers(recorded).x
end))

--- In a mode that keeps the past: the address of what the object was drawn with in the last frame.
objectData.past = primitives.swizzle(interface.object, "w")

--- The address of the nearest group that clips it.
objectData.clipping = primitives.late("int", function(builder)
  return builder.subject.mode.keepsPast and objectData.integers(objectData.past).w or objectData.past
end)

--- Which of the object's own instances is being drawn.
objectData.instance = throughRun(inDraw, function()
  return objectData.integers(recorded + inDraw).y
end)

--- In a run, the sign that the determinant of a triangle's bones must have for it to be drawn; 0 for any.
---@return ms.Node int
function objectData.wantedBoneSign()
  return objectData.integers(recorded).z
end

--- A word of the header.
---@param word integer
---@return ms.Node int
function objectData.word(word)
  return objectData.integers(objectData.address + math.floor(word / 4)):element(word % 4)
end

return objectData
