-- How many objects of a kind, such as "Texture", the driver has by its own account.

local ffi = require("ffi")

ffi.cdef("void *eglGetProcAddress(const char *name);")

-- It gives out low names, since the tests have it use them again.
local LAST_NAME = 8192

return function(kind)
  local address = ffi.load("libEGL.so.1").eglGetProcAddress("glIs" .. kind)
  local exists, count = ffi.cast("uint8_t (*)(uint32_t)", address), 0
  for name = 1, LAST_NAME do
    count = count + exists(name)
  end
  return count
end
