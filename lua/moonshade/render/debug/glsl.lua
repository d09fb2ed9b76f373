-- The GLSL that an instrumented program calls. A tap gives its value back, and passes it to `ms_note` in rows of three
-- components. What `ms_note` does with a row depends on the stage and the purpose.

local gpu = require("moonshade.resources.gpu")
local types = require("moonshade.nodes.types")
local C = require("moonshade.native").C

local glsl = {}

-- A loop's later turns are left out of a trace, and so are all turns once an invocation has filled half of its share.
local MOST_TURNS = 256

--- The rows that one draw brings from the vertices, each in a varying.
glsl.PAGE_ROWS = 4

--- The last that a kernel could have.
---@return integer
function glsl.binding()
  return gpu.info().max_buffers - 1
end

local CHECK = [[
int ms_bad = 0;
void ms_check(int row, int least, vec3 v) {
  ms_bad = ms_bad == 0 && any(greaterThanEqual(floatBitsToInt(v) & 0x7fffffff, ivec3(least))) ? row : ms_bad;
}
]]

-- Every invocation takes a ticket, which gives it a share of the log. A fragment writes its ticket as its colour, so
-- the ordinary tests decide whose share is read. Row 0 takes what is not to be kept.
local LOG = [[
layout(std430, binding = $BINDING) buffer ms_Log { uvec3 ms_aim; int ms_share; int ms_tickets; uvec4 ms_rows[]; };
int ms_ticket = $IS_TRACED ? atomicAdd(ms_tickets, 1) + 1 : 0;
int ms_room = ms_share, ms_noted = 0, ms_isCut = 0;
int ms_muted = ms_ticket == 0 || ms_ticket > $ROWS / max(ms_room, 1) ? -1 : 0;
int ms_turns[32] = int[]($ZEROS);
void ms_note(int row, ivec2 wanted, vec3 v, uvec3 bits, int count) {
  bool notes = ms_muted == 0 && ms_noted < ms_room;
  ms_noted += int(notes);
  int at = notes ? (ms_ticket - 1) * ms_room + ms_noted : 0;
  ms_rows[at].x = uint(row);
  if (count > 0) ms_rows[at].y = bits.x;
  if (count > 1) ms_rows[at].z = bits.y;
  if (count > 2) ms_rows[at].w = bits.z;
}
int ms_begin(int row, ivec2 wanted, int loop, int chain) {
  if (loop >= 0 && ms_muted == 0 && (++ms_turns[loop & 31] > $MOST_TURNS || ms_noted > ms_room / 2)) {
    ms_muted = loop + 1;
    ms_isCut = 1;
  }
  ms_note(row, wanted, vec3(0), uvec3(0), 0);
  return chain + 1;
}
int ms_leave(int row, ivec2 wanted, int loop, int chain) {
  if (loop >= 0) {
    ms_turns[loop & 31] = 0;
    ms_muted = ms_muted == loop + 1 ? 0 : ms_muted;
  }
  ms_note(row, wanted, vec3(0), uvec3(ms_isCut), 1);
  return chain + 1;
}
vec4 ms_finish(ivec2 wanted, vec4 after) { return vec4(ms_ticket, ms_bad, ms_noted, 1); }
]]

-- OpenGL promises vertices no memory to write. A draw keeps one page of rows, from one step; each turn of a loop is a
-- step. The w of a row says that it ran.
local PAGE = [[
vec4 ms_page[4] = vec4[](vec4(0), vec4(0), vec4(0), vec4(0));
int ms_step = 0;
void ms_note(int row, ivec2 wanted, vec3 v, uvec3 bits, int count) {
  ms_page[row & 3] = wanted == ivec2(row >> 2, ms_step) ? vec4(v, 1) : ms_page[row & 3];
}
int ms_begin(int row, ivec2 wanted, int loop, int chain) {
  ms_step += int(loop >= 0);
  ms_note(row, wanted, vec3(0), uvec3(0), 0);
  return chain + 1;
}
int ms_leave(int row, ivec2 wanted, int loop, int chain) { return ms_begin(row, wanted, -1, chain); }
vec4 ms_kept(int i, vec4 after) { return i < 4 ? ms_page[i & 3] : vec4(ms_step, 0, 0, 0); }
]]

-- `wanted` is a row and which of its runs, or negative to mark NaNs. A vertex's rows are even, and a pixel's odd.
local PAINT = [[
vec4 ms_shown = vec4(0);
int ms_runs = 0;
void ms_note(int row, ivec2 wanted, vec3 v, uvec3 bits, int count) {
  ms_shown = wanted == ivec2(row * 2 + $IS_FRAGMENT, ms_runs) ? vec4(v, 1) : ms_shown;
  ms_runs += int(wanted.x == row * 2 + $IS_FRAGMENT);
}
vec4 ms_kept(int i, vec4 after) { return i == 0 ? ms_shown : vec4(ms_bad); }
]]

-- Alpha 0 leaves a mark that lies behind a blended surface. Stripes stand for a node that a pixel did not compute.
local PAINT_FINISH = [[
vec4 ms_finish(ivec2 wanted, vec4 after, vec4 shown, float bad, bool blends) {
  bool isBad = ms_bad != 0 || bad > 0.0;
  vec3 stripes = vec3((int(gl_FragCoord.x + gl_FragCoord.y) & 8) == 0 ? 0.02 : 0.05);
  vec3 value = ms_shown.w > 0.5 ? ms_shown.xyz : shown.w > 0.5 ? shown.xyz / shown.w : stripes;
  return wanted.x < 0 ? vec4(vec3(isBad), isBad || !blends) : vec4(value, 1);
}
]]

local function textOf(purpose, stage)
  local text = purpose == "paint" and PAINT .. (stage == "fragment" and PAINT_FINISH or "")
    or stage == "vertex" and PAGE
    or LOG
  return CHECK
    .. text:gsub("%$([%u_]+)", {
      BINDING = glsl.binding(),
      IS_TRACED = stage == "compute" and "gl_GlobalInvocationID == ms_aim.xyz" or "true",
      IS_FRAGMENT = stage == "fragment" and 1 or 0,
      ZEROS = ("0, "):rep(31) .. "0",
      ROWS = C.MS_LOG_ROWS,
      MOST_TURNS = MOST_TURNS,
    })
end

--- How many rows a value takes.
---@param own ms.Type
---@return integer
function glsl.rowsOf(own)
  return math.ceil(own.count / 3)
end

local BITS = { float = "floatBitsToUint(%s)", int = "uint(%s)", uint = "%s", bool = "uint(%s)" }

--- A scalar fills its row, and so is painted grey.
local function componentOf(own, index)
  if own.count == 1 then
    return "v"
  elseif index < own.count then
    return own.isMatrix and ("v[%d][%d]"):format(math.floor(index / own.size), index % own.size)
      or ("v[%d]"):format(index)
  end
  return own.base .. "(0)"
end

local function tapText(own)
  local lines = { ("%s ms_tap_%s(int row, ivec2 wanted, int least, %s v) {"):format(own.name, own.name, own.name) }
  for row = 0, glsl.rowsOf(own) - 1 do
    local parts, bits = {}, {}
    for i = 1, 3 do
      parts[i] = componentOf(own, row * 3 + i - 1)
      bits[i] = BITS[own.base]:format(parts[i])
    end
    local floats = ("vec3(%s)"):format(table.concat(parts, ", "))
    lines[#lines + 1] = own.base == "float" and ("  ms_check(row, least, %s);"):format(floats) or nil
    local note = "  ms_note(row + %d, wanted, %s, uvec3(%s), %d);"
    lines[#lines + 1] = note:format(row, floats, table.concat(bits, ", "), own.count - row * 3)
  end
  return table.concat(lines, "\n") .. "\n  return v;\n}\n"
end

local declarations = {}

--- What declares a function: ms_tap_TYPE, ms_after_TYPE, which gives its first argument once it has its second, or one
--- of those above.
---@param purpose "log"|"paint"
---@param stage string
---@param name string
---@return ms.Declaration
function glsl.declaring(purpose, stage, name)
  local verb, type = name:match("^ms_(%l+)_(%w+)$")
  local key = ("%s %s %s"):format(purpose, stage, verb and name or "")
  if not declarations[key] then
    local text = verb == "tap" and tapText(types.byName[type])
      or verb == "after" and ("%s %s(%s v, int chain) { return v; }\n"):format(type, name, type)
      or textOf(purpose, stage)
    -- Equal texts would be one declaration, and each stage's needs its own ms_note.
    declarations[key] =
      { text = ("// %s\n%s"):format(stage, text), needs = verb and { glsl.declaring(purpose, stage, "") } }
  end
  return declarations[key]
end

return glsl
