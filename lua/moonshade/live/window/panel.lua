-- The panel: the clock, the tweaks, what a frame costs, the scene, the program cache and the keys.

local actions = require("moonshade.live.window.actions")
local class = require("moonshade.base.class")
local clock = require("moonshade.live.clock")
local ffi = require("ffi")
local keys = require("moonshade.live.window.keys")
local native = require("moonshade.native")
local paths = require("moonshade.base.paths")
local profile = require("moonshade.live.profile")
local programs = require("moonshade.effect.programs")
local renderer = require("moonshade.render.renderer")
local session = require("moonshade.live.session")
local tweakRows = require("moonshade.live.window.tweak_rows")
local tweaks = require("moonshade.live.tweaks")
local view = require("moonshade.live.window.view")
local C, UI = native.C, native.plugin("overlay")

local panel = {}

local PLAIN, DIM = C.MS_TONE_PLAIN, C.MS_TONE_DIM

local KEPT_FRAMES = 64
local AVERAGED_SECONDS = 0.5
local LISTED_PROGRAMS = 100

local MOUSE_HELP = {
  { "Orbit", "Drag" },
  { "Pan", "Right- or Shift-drag" },
  { "Zoom", "Wheel" },
  { "Orbit a surface", "Double-click" },
  { "Trace a pixel", "Ctrl-click" },
  { "Type a number", "Ctrl-click" },
}

-- Seconds from each frame to the next, in a ring.
local durations, frameCount = ffi.new("float[?]", KEPT_FRAMES), 0
local lastFrame

-- The figure changes twice a second, so that it can be read.
local average, sum, summed = nil, 0, 0

-- A frame may have several layouts, which share these.
local info, listed

--- Call it once for each frame that is shown.
function panel.noteFrame()
  local now = C.ms_clock()
  -- After a longer gap the panel or the window was hidden, or the loop had something else to do.
  if lastFrame and not clock.isPaused and now - lastFrame < 5 then
    durations[frameCount % KEPT_FRAMES], frameCount = now - lastFrame, frameCount + 1
    sum, summed = sum + now - lastFrame, summed + 1
    if sum >= AVERAGED_SECONDS or not average then
      average, sum, summed = sum / summed, 0, 0
    end
  end
  lastFrame, info, listed = not clock.isPaused and now or nil, nil, nil
end

---@param count number
---@return string
local function grouped(count)
  return (("%.0f"):format(count):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", ""))
end

local function layOutClock()
  local state = session.isCompiling and "compiling, " or clock.isPaused and "paused, " or ""
  UI.ms_overlay_pair(paths.nameOf(session.file or "moonshade"), ("%s%.2f s"):format(state, clock.time), PLAIN)
  local buttons = {
    { clock.isPaused and "Play###pause" or "Pause###pause", actions.pause },
    { "Step", actions.step },
    { "Reset", actions.reset },
    { "Photo", actions.screenshot },
  }
  for place, button in ipairs(buttons) do
    if UI.ms_overlay_button(button[1], place - 1, #buttons) then
      button[2]()
    end
  end
end

local function layOutFrame()
  local pace = average and ("%.1f ms, %.0f fps"):format(average * 1000, 1 / average) or ""
  if not UI.ms_overlay_section("Frame", pace, true) then
    return
  end
  UI.ms_overlay_bars(durations, KEPT_FRAMES, frameCount % KEPT_FRAMES, 2 * (average or 1))
  UI.ms_overlay_pair("Draw calls", grouped(profile.drawCalls), PLAIN)
  UI.ms_overlay_pair("Triangles", grouped(profile.triangles), PLAIN)
  if UI.ms_overlay_button("Profiler", 0, 2) then
    actions.profiler()
  end
  if UI.ms_overlay_button(view.paintsNaNs and "Hide NaNs###nans" or "Find NaNs###nans", 1, 2) then
    actions.nans()
  end
end

local function layOutScene()
  local scene = session.getScene()
  if class.of(scene) and scene.isObject and UI.ms_overlay_section("Scene", "", false) then
    require("moonshade.live.window.scene_tree").layOut(scene)
  end
end

local function layOutPrograms()
  if not UI.ms_overlay_section("Programs", grouped(info.programs), false) then
    return
  end
  UI.ms_overlay_pair("Linked, from disk", ("%s, %s"):format(grouped(info.links), grouped(info.diskHits)), PLAIN)
  listed = listed or programs.public:list()
  for i = #listed, math.max(#listed - LISTED_PROGRAMS + 1, 1), -1 do
    local program = listed[i]
    local users = program.usedTimes > 0 and "used by " .. grouped(program.usedTimes) or "unused"
    UI.ms_overlay_pair(program.label, users, program.usedTimes > 0 and C.MS_TONE_ACCENT or PLAIN)
    UI.ms_overlay_hint(program.label)
    UI.ms_overlay_text(program.reason, DIM)
  end
  if #listed > LISTED_PROGRAMS then
    UI.ms_overlay_text(("and %s older"):format(grouped(#listed - LISTED_PROGRAMS)), DIM)
  end
end

local function layOutKeys()
  if not UI.ms_overlay_section("Keys", "F1 hides this", false) then
    return
  end
  for _, binding in ipairs(keys.BINDINGS) do
    UI.ms_overlay_pair(binding.does, (binding.key or binding.spare):upper(), PLAIN)
  end
  for _, row in ipairs(MOUSE_HELP) do
    UI.ms_overlay_pair(row[1], row[2], PLAIN)
  end
end

function panel.layOut()
  info = info or renderer.info
  UI.ms_overlay_begin_box(C.MS_BOX_PANEL)
  layOutClock()
  if #tweaks.list() + #tweaks.buttons() > 0 and UI.ms_overlay_section("Tweaks", "", true) then
    tweakRows.layOut()
  end
  layOutFrame()
  layOutScene()
  layOutPrograms()
  layOutKeys()
  UI.ms_overlay_end_box()
end

return panel
