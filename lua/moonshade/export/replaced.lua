-- The files that numbered pictures have replaced. A later frame may turn out to read one, so each is held open until
-- the export ends. That keeps its bytes, and leaves nothing behind if the process is killed.

local originals = require("moonshade.base.originals")
local C = require("moonshade.native").C

---@class ms.Replaced
---@field refusal? string set once one of them has been read
---@field private files table<string, file*> by place
---@field package paths table<string|number, string> as outputs, by place and by identity
---@field private room integer how many more can be held
local Replaced = {}
Replaced.__index = Replaced

-- Descriptors that are left for the script, the driver and the pictures in hand.
local SPARE = 512

---@return ms.Replaced
function Replaced.new()
  local self = setmetatable({ files = {}, paths = {}, room = C.ms_file_raise_open_limit() - SPARE }, Replaced)
  function originals.onRead(name, place, identity)
    local path = self.paths[place] or self.paths[identity]
    self.refusal = self.refusal or path and originals.message(path, name)
  end
  return self
end

--- Call it before a picture is written.
---@param path string
function Replaced:hold(path)
  local place = originals.placeOf(path)
  local handle = place and self.room > 0 and not self.files[place] and io.open(place, "rb")
  if place and handle then
    self.files[place], self.room = handle, self.room - 1
    self.paths[place], self.paths[C.ms_file_identity(place)] = path, path
  end
end

--- Puts them all back, since others may be inputs that had yet to be read. Nothing may be writing any more.
---@return boolean ok
function Replaced:restore()
  local ok = true
  for place, file in pairs(self.files) do
    local bytes = file:read("*a")
    ok = bytes ~= nil and C.ms_file_write(place, bytes, #bytes) and ok
    file:close()
  end
  self.files = {}
  return ok
end

return Replaced
