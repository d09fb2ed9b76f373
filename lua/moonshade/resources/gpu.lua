-- What Lua needs to know of the GPU itself.

local native = require("moonshade.native")

local gpu = {}

local info

--- Limits and counts of live objects, as ms_gpu_info. The first call starts the GPU.
---@return any
function gpu.info()
  info = info or native.check(native.C.ms_gpu_get_info())
  return info
end

-- The least that OpenGL 4.5 allows.
local PROMISED = { max_size = 16384, max_textures = 16 - native.C.MS_FIRST_TEXTURE_UNIT }

--- Whether a number is over one of the driver's limits. It does not start the GPU for one that every driver allows.
---@param limit "max_size"|"max_textures"
---@param number number
---@return boolean
function gpu.exceeds(limit, number)
  return number > PROMISED[limit] and number > gpu.info()[limit]
end

-- What a driver keeps for any resource, however small.
local OVERHEAD = 2048

--- Tells the collector of a new texture's or geometry's storage.
---@param bytes number
function gpu.charge(bytes)
  native.charge(bytes + OVERHEAD)
end

--- Calls a C function that allocates. If it fails, what the script has dropped is freed and it gets one more try.
---@generic T
---@param allocate fun(...): T
---@return T
function gpu.withRoom(allocate, ...)
  local result = allocate(...)
  -- A NULL pointer equals nil, though it counts as true.
  if result ~= false and result ~= nil then
    return result
  end
  collectgarbage()
  collectgarbage() -- the first runs finalisers, which may let go of more
  native.C.ms_resource_collect()
  return allocate(...)
end

return gpu
