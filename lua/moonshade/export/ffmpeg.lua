-- How ffmpeg is asked for each kind of video. No text of the user's is in these words, not even the file's name.

local advice = require("moonshade.base.advice")
local strings = require("moonshade.base.strings")

local ffmpeg = {}

local OUTPUT = "/proc/self/fd/3"

-- Left alone, ffmpeg converts by BT.601 and says nothing, and players then assume BT.709: colours shift.
local BT709 = "-vf scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd+full_chroma_inp+bitexact"
  .. ",setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv"
  .. " -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"

-- One palette for a whole GIF has ffmpeg hold every frame until the last.
local MAX_HELD_BYTES = 2 ^ 30

---@type table<string, fun(export: ms.Export, hasAlpha: boolean): string>
local ENCODINGS = {}

function ENCODINGS.MP4(export)
  local isOdd = export.width % 2 == 1 or export.height % 2 == 1
  if isOdd then
    advice.give("an MP4 with an odd side has full-resolution colour, which some phones and browsers cannot play")
  end
  return ("%s -c:v libx264 -crf 17 -pix_fmt %s -movflags +faststart -f mp4"):format(
    BT709,
    isOdd and "yuv444p" or "yuv420p"
  )
end

function ENCODINGS.WebM(_, hasAlpha)
  local pixels = hasAlpha and "yuva420p" or "yuv420p"
  return ("%s -c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -pix_fmt %s -f webm"):format(BT709, pixels)
end

function ENCODINGS.ProRes(_, hasAlpha)
  return ("%s -c:v prores_ks -profile:v 4444 -pix_fmt %s -f mov"):format(
    BT709,
    hasAlpha and "yuva444p10le" or "yuv444p10le"
  )
end

--- Ordered dither holds still from frame to frame, where diffusion would crawl.
function ENCODINGS.GIF(export)
  local isLong = export.width * export.height * 4 * export.frames > MAX_HELD_BYTES
  local graph = "split[a][b];[a]palettegen=stats_mode=%s[p];[b][p]paletteuse=dither=bayer:bayer_scale=4:new=%d"
  if export.fps > export.destination.format.maxRate then
    advice.give("browsers slow down a GIF of more than %d frames a second", export.destination.format.maxRate)
  end
  return ("-vf %s -f gif"):format(graph:format(isLong and "single" or "full", isLong and 1 or 0))
end

--- It reads raw frames on stdin and writes to its descriptor 3.
---@param export ms.Export
---@param hasAlpha boolean
---@return string[]
function ffmpeg.arguments(export, hasAlpha)
  local line = table.concat({
    "ffmpeg -hide_banner -nostats -loglevel error -xerror -y",
    ("-f rawvideo -pix_fmt rgba -s %dx%d -framerate %.10f -i pipe:0"):format(export.width, export.height, export.fps),
    "-fflags +bitexact -flags:v +bitexact",
    ENCODINGS[export.destination.format.name](export, hasAlpha),
    OUTPUT,
  }, " ")
  return strings.words(line)
end

--- A message of its own, without the name by which it knows the file.
---@param message string
---@return string
function ffmpeg.retell(message)
  local start, encoder = message:match("^(.-)ffmpeg failed: .*Unknown encoder '([%w_-]+)'")
  if start then
    return ("%sthe installed ffmpeg lacks the %s encoder; install a full build, or use another format"):format(
      start,
      encoder
    )
  end
  return (message:gsub(OUTPUT, "the file"))
end

return ffmpeg
