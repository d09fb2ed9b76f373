-- What the name after -o means: its format, and for numbered pictures the name of each.

local paths = require("moonshade.base.paths")

local destination = {}

---@class ms.ExportFormat
---@field name string
---@field kind "picture"|"video"|"raw"
---@field hasAlpha? boolean
---@field keepsLight? boolean it holds linear light, before tone mapping
---@field maxRate? number frames a second that players follow
---@field rates? number[] the least and the most frames a second that it can hold
---@field maxSide? integer in pixels

local JPEG = { name = "JPEG", kind = "picture" }
local RAW = { name = "raw", kind = "raw", hasAlpha = true }

---@type table<string, ms.ExportFormat>
local FORMATS = {
  png = { name = "PNG", kind = "picture", hasAlpha = true },
  jpg = JPEG,
  jpeg = JPEG,
  hdr = { name = "HDR", kind = "picture", keepsLight = true },
  mp4 = { name = "MP4", kind = "video", maxSide = 16384 },
  webm = { name = "WebM", kind = "video", hasAlpha = true, maxSide = 16384, rates = { 0.001, 1000 } },
  mov = { name = "ProRes", kind = "video", hasAlpha = true },
  -- A frame lasts from 1 to 65,535 hundredths of a second.
  gif = { name = "GIF", kind = "video", hasAlpha = true, maxRate = 50, rates = { 0.002, 100 } },
}

destination.CHOICES = ".png, .jpg, .jpeg, .hdr, .mp4, .webm, .mov or .gif"

---@class ms.Destination
---@field path string
---@field format ms.ExportFormat
---@field numbering? { before: string, digits: integer, after: string }
local Destination = {}
Destination.__index = Destination

--- Only the last %d or %04d of the file's own name is special.
local function numberingOf(path)
  local before, digits, after = path:match("^(.*)%%(%d?%d?)d([^/]*)$")
  return before and { before = before, digits = tonumber(digits) or 0, after = after }
end

---@param path string
---@param isSeries boolean
---@return ms.Destination?
---@return string? problem
function destination.parse(path, isSeries)
  local extension = paths.extensionOf(path)
  local format = path == "-" and RAW or FORMATS[extension]
  if not format and extension == "" then
    return nil, ("cannot write %s: its name must end in %s"):format(path, destination.CHOICES)
  elseif not format then
    local typed = path:sub(-#extension)
    return nil, ("cannot write %s: .%s files are not supported (use %s)"):format(path, typed, destination.CHOICES)
  end
  local numbering = isSeries and format.kind == "picture" and numberingOf(path) or nil
  return (setmetatable({ path = path, format = format, numbering = numbering }, Destination))
end

-- ffmpeg takes no frame that has this many pixels once a border is added.
local VIDEO_PIXELS, VIDEO_BORDER = 2 ^ 28, 128

--- Why the format cannot hold such frames, if it cannot.
---@param width integer
---@param height integer
---@param fps? number
---@return string?
function Destination:limitPassedBy(width, height, fps)
  local format, advice = self.format, "write numbered pictures, as in f%04d.png"
  local rates, side = format.rates, format.maxSide
  if fps and rates and (fps < rates[1] or fps > rates[2]) then
    return ("a %s holds from %g to %g frames a second; got --fps %.14g"):format(format.name, rates[1], rates[2], fps)
  elseif side and math.max(width, height) > side then
    return ("%s holds at most %d pixels a side; for %dx%d, %s"):format(format.name, side, width, height, advice)
  elseif format.kind == "video" and (width + VIDEO_BORDER) * (height + VIDEO_BORDER) >= VIDEO_PIXELS then
    return ("a video's frame holds about 16255x16255 pixels at most; for %dx%d, %s"):format(width, height, advice)
  end
end

---@param index integer
---@return string
function Destination:pathOf(index)
  local numbering, number = self.numbering, ("%d"):format(index)
  if not numbering then
    return self.path
  end
  return numbering.before .. ("0"):rep(numbering.digits - #number) .. number .. numbering.after
end

return destination
