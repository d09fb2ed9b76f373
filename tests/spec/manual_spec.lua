-- Every sample of the manual runs, and every link leads somewhere.

local N = require("moonshade.nodes")
local app = require("moonshade.live.app")
local components = require("moonshade.base.components")
local manual = require("support.manual")
local ms = require("moonshade")
local pictures = require("support.pictures")
local script = require("moonshade.live.script")
local shell = require("support.shell")
local stage = require("support.stage")
local writeManualFiles = require("support.manual_files")

local WIDTH, HEIGHT = 64, 36
local COLOR_TYPES = { float = true, vec2 = true, vec3 = true, vec4 = true }

-- Its samples are modules of the runtime, which contributing_spec runs.
local CONTRIBUTING = "docs/contributing.md"

-- Stands for the launcher in a shell sample. Frames are few and small, and a live run ends with its input.
local LAUNCHER = [[
moonshade() {
  case "$1 $*" in
    new\ * | bundle\ * | check\ * | glsl\ * | exec\ * | -*) "$LAUNCHER" "$@" ;;
    *" -o - "*) "$LAUNCHER" "$@" --frames 2 ;;
    *" --frames "*) "$LAUNCHER" "$@" --size 32x18 --frames 2 ;;
    render\ * | repl\ *) "$LAUNCHER" "$@" --size 32x18 ;;
    *) "$LAUNCHER" repl "$@" --size 32x18 <<<"" ;;
  esac
}
luajit() { LD_PRELOAD=$LUAJIT_PRELOAD LUA_PATH="$MODULES/?.lua;$MODULES/?/init.lua;;" command luajit "$@"; }
ffmpeg() { command ffmpeg -v error "$@"; }
]]

local folder

local function drawScript(file)
  local running = app.start(script.compile(file))
  running:setSize(WIDTH, HEIGHT)
  running:update(2, 2)
  running:draw()
  ms.renderer:save(folder.path .. "/out.png")
  assert.is_true(pictures.coverage(pictures.read(folder.path .. "/out.png")) > 0.02, "the picture is nearly blank")
end

--- What the fragments of one page share: these names, and their own top-level locals.
local function newScope()
  local material = ms.StandardMaterial {}
  local mesh = ms.Mesh { geometry = ms.BoxGeometry {}, material = material }
  local given = { ms = ms, N = N, mesh = mesh, material = material, print = function() end }
  given.scene, given.camera = ms.Scene { mesh, ms.HemisphereLight {} }, ms.PerspectiveCamera { position = { 0, 0, 5 } }
  return setmetatable(given, {
    __index = function(_, name)
      return _G[name] or error(("the sample uses '%s', which nothing defines"):format(name), 2)
    end,
  })
end

--- A graph or a shader is checked in full only when it is drawn.
local function drawValue(value, camera)
  if type(value) ~= "table" or value == ms or value == N or components.typeOf(value) then
    return
  elseif value.isNode then
    value = ms.BasicMaterial { colorNode = COLOR_TYPES[value.type] and value or nil }
  end
  if value.isMaterial or value.isGeometry then
    value = ms.Mesh {
      geometry = value.isGeometry and value or ms.BoxGeometry {},
      material = value.isMaterial and value or nil,
    }
  end
  if value.isScene or (value.isMesh and not value.parent) then
    ms.renderer:render(value.isScene and value or ms.Scene { value }, camera)
  end
end

local function runFragment(sample, scope, file)
  local code = ("\n" .. sample.code):gsub("\nlocal ", "\n"):sub(2)
  local returned = assert(load(("\n"):rep(sample.line - 1) .. code, "@" .. file, "t", scope))()
  if returned then
    app.of(returned):draw()
  end
  for _, value in pairs(scope) do
    drawValue(value, scope.camera)
  end
end

--- Only uses of moonshade are run: the rest install things or run these tests, so it is enough that they exist.
local function runCommands(sample)
  for line in sample.code:gmatch("[^\n]+") do
    local command = line:gsub("^scripts/run ", "moonshade ")
    if command:find("^moonshade ") or command:find("^printf .*| moonshade ") or command:find("^luajit ") then
      local launcher, modules = "LAUNCHER=" .. shell.launcher, "MODULES=" .. shell.root .. "/lua"
      local result = folder:run({ launcher, modules, "bash", "-eo", "pipefail", "-c", LAUNCHER .. command })
      assert.same({ line, 0, "" }, { line, result.status, result.stderr })
    end
    for path in line:gmatch("%f[%S]scripts/[%w_./-]+") do
      assert.truthy(manual.read(path), path .. " does not exist")
    end
  end
end

--- Types the entries of a transcript, beside the page's latest script.
local function runTranscript(sample, latestScript)
  local entries = {}
  for entry in ("\n" .. sample.code):gmatch("\n> ([^\n]*)") do
    table.insert(entries, entry .. "\n")
  end
  folder:write("entries", table.concat(entries))
  folder:write("typed.lua", latestScript or folder:read("scene.lua"))
  local result = folder:run({ "sh", "-c", '"$0" repl typed.lua --size 32x18 <entries', shell.launcher })
  assert.same({ 0, "" }, { result.status, result.stderr })
end

describe("the manual's samples", function()
  setup(function()
    folder = shell.folder()
    writeManualFiles(folder)
  end)

  teardown(function()
    folder:remove()
  end)

  before_each(stage.reset)

  it("give the error that the tutorial prints for a misspelling", function()
    local samples = manual.samples("docs/guide.md")
    for i, sample in ipairs(samples) do
      if sample.code:find("^scene%.lua:") then
        folder:write("misspelt/scene.lua", (samples[i - 1].script:gsub("intensity", "intesity", 1)))
        return assert.equal("misspelt/" .. sample.code, folder:moonshade("check", "misspelt/scene.lua").stderr)
      end
    end
    error("the tutorial prints no error")
  end)

  for _, page in ipairs(manual.pages()) do
    local scope, latestScript = newScope(), nil
    for _, sample in ipairs(page == CONTRIBUTING and {} or manual.samples(page)) do
      local name, scriptBefore = ("run: %s:%d"):format(page, sample.line), latestScript
      latestScript = sample.script or latestScript
      if sample.script then
        it(name, function()
          folder:write("sample.lua", sample.script)
          drawScript(folder.path .. "/sample.lua")
        end)
      elseif sample.language == "lua" then
        it(name, function()
          runFragment(sample, scope, folder.path .. "/" .. page:match("[^/]+$"))
        end)
      elseif sample.language == "glsl" then
        it(name, function()
          folder:write("rings.frag", sample.code)
          runCommands({ code = "moonshade check rings.frag" })
        end)
      elseif sample.language == "sh" then
        it(name, function()
          runCommands(sample)
        end)
      elseif sample.code:find("^> ") then
        it(name, function()
          runTranscript(sample, scriptBefore)
        end)
      end
    end
  end
end)

describe("the manual's links", function()
  local function hasHeading(text, anchor)
    for heading in ("\n" .. text):gmatch("\n#+ ([^\n]+)") do
      if heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-") == anchor then
        return true
      end
    end
    return false
  end

  it("lead to files and headings that exist", function()
    local broken = {}
    for _, page in ipairs(manual.pages()) do
      for path, anchor in manual.read(page):gsub("%b``", ""):gmatch("%]%(([%w_./-]*)#?([%w_-]*)%)") do
        local text = manual.read(path == "" and page or (page:match("^.*/") or "") .. path)
        if not text or (anchor ~= "" and not hasHeading(text, anchor)) then
          table.insert(broken, ("%s: %s#%s"):format(page, path, anchor))
        end
      end
    end
    assert.same({}, broken)
  end)

  it("lead from the README to every page", function()
    for _, page in ipairs(manual.pages()) do
      assert.truthy(page == "README.md" or manual.read("README.md"):find("(" .. page .. ")", 1, true), page)
    end
  end)
end)
