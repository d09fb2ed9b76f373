-- Traces the surfaces that one job shows at one pixel.

local Material = require("moonshade.effect.material")
local Object = require("moonshade.scene.object")
local Redraw = require("moonshade.render.debug.redraw")
local Taps = require("moonshade.render.debug.taps")
local builds = require("moonshade.effect.builds")
local glsl = require("moonshade.render.debug.glsl")
local instrument = require("moonshade.render.debug.instrument")
local reading = require("moonshade.render.debug.reading")
local C = require("moonshade.native").C

local surfaces = {}

---@class ms.Trace
---@field name string of the job
---@field x? integer in the job's picture, from the top-left
---@field y? integer
---@field object? ms.Object
---@field material? ms.Material
---@field instance? integer from 0
---@field values ms.TracedValue[]
---@field color? number[] what the shader wrote
---@field light? number[] a material's colour before it is clamped
---@field passes ms.Trace[] of the passes, rtt stages and mirrors that it sampled
---@field behind? ms.Trace of the next surface, if this one is blended
---@field truncated boolean whether turns of loops were left out

--- What the debugger itself wants to know of a trace.
---@alias ms.Findings { samples: ms.Note[], probed?: ms.Note, fault?: { file?: string, line?: integer } }

-- Blended surfaces at a pixel, and turns of all the vertex stage's loops together.
local MOST_LAYERS, MOST_STEPS = 8, 64

--- Draws what came before the item, and then the item with taps. Gives the notes of the fragment that is seen.
---@param redraw ms.Redraw
---@return ms.Note[]? notes
---@return ms.Tapped? tapped
---@return ms.Tap? bad the first whose value was not finite
local function notesOf(redraw, logger, object, place, key)
  redraw:prepareTapped(logger, object)
  if not redraw.plain:isCurrent(redraw.frame) then
    redraw:preparePlain()
  end
  for own = 0, C.ms_draw_list_count(redraw.tapped.handle) - 1 do
    local info = Redraw.describe(redraw.tapped, own)
    if info.key == key then
      local tickets = 1
      local share, color
      repeat -- again with smaller shares, if the fragment came too late to have one
        share = reading.shareFor(tickets)
        redraw:draw(redraw.plain, "all", 0, place)
        reading.beginLog(share)
        redraw:draw(redraw.tapped, "color", own, own + 1)
        color = redraw:read()
        tickets = color[0] * 2
      until reading.shareFor(color[0]) >= share
      local tapped = instrument.of(builds.byId[info.variant])
      local rows = tapped.rows.fragment --[[@as table<integer, ms.Tap>]]
      return color[0] > 0 and reading.ofLog(rows, share, color[0], color[2]) or nil, tapped, rows[color[1]]
    end
  end
end

--- The vertex stage's notes as they are interpolated, a page and a step at a time. One counts if all of the triangle's
--- vertices ran it.
---@param drawAgain fun(): ms.Note[]?
---@return ms.Note[]
local function vertexNotes(first, rows, drawAgain)
  local notes, step, lastStep = {}, 0, 0
  while step <= lastStep do
    for page = 0, math.ceil(rows.count / glsl.PAGE_ROWS) - 1 do
      Taps.wanted.value = { page, step }
      for _, note in ipairs(page + step == 0 and first or drawAgain() or {}) do
        local index = note.tap.role == "page" and note.tap.index
        if index == glsl.PAGE_ROWS then
          lastStep = math.floor(note[1] + 0.5)
        elseif index and note[4] > 0.999 then
          reading.addRow(notes, rows, page * glsl.PAGE_ROWS + index, note[1], note[2], note[3])
        end
      end
    end
    if step == MOST_STEPS and step < lastStep then
      notes.isCut, notes.resumesAt, step = true, #notes + 1, lastStep - 1
    end
    step = step + 1
  end
  -- The last step has what follows the loops, after a turn that is left out.
  while notes.resumesAt and notes[notes.resumesAt] and not notes[notes.resumesAt].tap.leaves do
    table.remove(notes, notes.resumesAt)
  end
  return notes
end

--- A node that both stages compute is listed once, as the pixel has it.
local function join(ofVertices, ofPixel)
  local values, isListed = {}, {}
  for _, entry in ipairs(ofPixel) do
    isListed[entry.node] = true
  end
  for _, entry in ipairs(ofVertices) do
    values[#values + 1] = not isListed[entry.node] and entry or nil
  end
  return table.move(ofPixel, 1, #ofPixel, #values + 1, values)
end

local function firstFault(values)
  for _, entry in ipairs(values) do
    for _, component in ipairs(type(entry.value) == "table" and entry.value or { entry.value }) do
      if type(component) == "number" and component - component ~= 0 then
        return entry
      end
    end
  end
end

--- Takes in the notes that are no line's values. For GLSL, whose lines have no nodes, they are all that there is.
local function addRoles(trace, findings, notes, origin)
  local function add(name, note)
    local entry = { name = name, type = note.tap.own.name, value = reading.valueOf(note), stage = "fragment", run = 0 }
    entry.file, entry.line = origin.file, origin.line
    table.insert(trace.values, entry)
  end
  for _, note in ipairs(notes) do
    local role = note.tap.role
    if role == "color" or role == "light" or role == "instance" then
      trace[role] = reading.valueOf(note)
    elseif role == "sample" then
      table.insert(findings.samples, note)
    elseif role == "probe" then
      findings.probed = note
    elseif role == "input" then
      add(note.tap.name, note)
    end
    if role == "color" and trace.material and trace.material._passes[1]._template.shader then
      add("output", note)
    end
  end
end

---@param redraw ms.Redraw
---@return ms.Trace?
---@return ms.Findings?
local function traceItem(redraw, logger, place, info)
  local job, object = redraw.job, Object.byId[info.object]
  local function drawAgain()
    return notesOf(redraw, logger, object, place, info.key)
  end
  Taps.wanted.value = { 0, 0 }
  local notes, tapped, bad = drawAgain()
  if not (notes and tapped) then
    return nil
  end
  local ofVertices, areCut = reading.values(vertexNotes(notes, tapped.rows.vertex, drawAgain))
  local ofPixel, isCut = reading.values(notes)
  local trace = { name = job.name, values = join(ofVertices, ofPixel), passes = {}, truncated = isCut or areCut }
  trace.x, trace.y = redraw.pixel[1], job.target.height - 1 - redraw.pixel[2]
  if job.kind == "scene" then
    trace.object, trace.material = object, job.list.overrideMaterial or Material.byId[info.material]
  end
  local origin = trace.material and trace.material._origin or job.origin or tapped.origin or {}
  local findings = { samples = {}, fault = firstFault(ofVertices) }
  if bad and not findings.fault then
    findings.fault = bad.site and { file = reading.fileOf(bad.site), line = bad.site.place.line } or origin
  end
  addRoles(trace, findings, notes, origin)
  return trace, findings
end

--- The nearest surface first, and after a blended one the next. The job's inputs are supplied.
---@param job ms.Job
---@param frame ms.Frame
---@param pixel integer[] from the bottom-left
---@param logger function an instrument
---@return { trace: ms.Trace, findings: ms.Findings }[]
function surfaces.at(job, frame, pixel, logger)
  local redraw, layers = Redraw.of(job, frame, pixel), {}
  redraw:preparePlain()
  local count = C.ms_draw_list_count(redraw.plain.handle)
  local place = job.kind == "node" and count == 1 and 0 or redraw:findLast(count)
  while place and #layers < MOST_LAYERS do
    local info = Redraw.describe(redraw.plain, place)
    if info.writes_color then
      local trace, findings = traceItem(redraw, logger, place, info)
      layers[#layers + 1] = trace and { trace = trace, findings = findings }
      if not info.blends then
        return layers
      end
    end
    place = redraw:findLast(place)
  end
  layers.seesThrough = not place
  return layers
end

return surfaces
