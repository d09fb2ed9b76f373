-- The only module that loads the C library. It turns the library's failures into Lua errors.

local errors = require("moonshade.base.errors")
local ffi = require("ffi")

--- The type checker cannot read C declarations, so any field of C data is taken on trust.
---@class ffi.cdata*
---@field [any] any

-- LuaJIT's defaults suit small programs. Past them it throws all compiled code away, or gives up on a loop that calls
-- a few methods.
jit.opt.start("maxtrace=8000", "maxmcode=16384", "loopunroll=40")

ffi.cdef("const char *ms_cdef(void);")

local function isInProcess()
  return pcall(function()
    return ffi.C.ms_cdef
  end)
end

--- An installed library is beside the `lua` folder, and a checkout's is in its build folder.
---@return string
local function libraryPath()
  local top = (debug.getinfo(1, "S").source:match("^@(.*/)") or "./") .. "../.."
  local installed = io.open(top .. "/libmoonshade.so", "rb")
  if installed then
    installed:close()
  end
  return (installed and top or os.getenv("MOONSHADE_BUILD_DIR") or top .. "/build") .. "/libmoonshade.so"
end

---@return any
local function loadLibrary()
  if isInProcess() then
    return ffi.C
  end
  local ok, library = pcall(ffi.load, libraryPath())
  if not ok then
    errors.raise("cannot load moonshade's library (scripts/build makes it): %s", library)
  end
  return library
end

local C = loadLibrary()
local DECLARATIONS = ffi.string(C.ms_cdef())
ffi.cdef(DECLARATIONS)

local native = { C = C }

-- It is finalised only if the state closes, which is when everything else is let go too.
if os.getenv("MOONSHADE_LEAKS") then
  native.closing = newproxy(true)
  getmetatable(native.closing).__gc = function()
    C.ms_report_leaks_at_exit()
  end
end

local plugins = {}

--- The functions of a plug-in, which is loaded by the first call. moonshade.h declares them with the rest.
---@param name string  its folder's
---@return any
function native.plugin(name)
  if not plugins[name] then
    plugins[name] = ffi.load(ffi.string(native.check(C.ms_plugin_load(name))))
  end
  return plugins[name]
end

--- Any other shared library, which stays loaded while the result is kept.
---@param path string
---@return any
function native.library(path)
  return ffi.load(path)
end

local function resolve(name)
  return C[name]
end

--- LuaJIT's own first searcher, but for its look among the program's symbols for built-in bytecode.
---@param name string
---@return function|string
local function searchPreloaded(name)
  return package.preload[name] or ("\n\tno field package.preload['%s']"):format(name)
end

--- Has another thread load the driver, for a run that will draw offscreen.
function native.startEarly()
  -- Any look for a symbol would wait for the dynamic loader, which that thread is about to keep busy.
  package.loaders[1] = searchPreloaded
  for name in DECLARATIONS:gmatch("(ms_[%w_]+)%(") do
    pcall(resolve, name)
  end
  C.ms_gpu_start_early()
end

--- Why the last call failed.
---@return string
function native.message()
  return ffi.string(C.ms_error_message())
end

--- Passes a call's result through, but raises at the script's line when it is false or NULL.
---@generic T
---@param result T
---@return T
function native.check(result)
  -- A NULL pointer equals nil, though it counts as true.
  if result == false or result == nil then
    errors.raise("%s", native.message())
  end
  return result
end

-- Enough for the targets of a first frame, so that starting up collects nothing.
local ALLOWANCE = 32 * 2 ^ 20

local unpaid = 0

--- The collector sees only small handles, so it is made to work as if it had allocated what they hold.
---@param bytes number besides those that C has counted
function native.charge(bytes)
  unpaid = unpaid + bytes + C.ms_memory_take_growth()
  ---@diagnostic disable-next-line: param-type-mismatch -- LuaJIT has "isrunning"
  if unpaid >= ALLOWANCE and collectgarbage("isrunning") then
    collectgarbage("step", math.min(unpaid / 1024, 2 ^ 20))
    unpaid = 0
    C.ms_resource_collect()
  end
end

--- Takes over the reference that a constructor returned: it is dropped when the pointer is collected.
---@param pointer ffi.cdata*
---@return any
function native.own(pointer)
  local owned = ffi.gc(native.check(pointer), C.ms_resource_drop)
  native.charge(0)
  return owned
end

--- Gives up an owned pointer now. It must not be used again.
---@param pointer ffi.cdata*
function native.release(pointer)
  C.ms_resource_drop(ffi.gc(pointer, nil))
  C.ms_resource_collect()
end

return native
