-- Effect files are read, and their colours shown, as Creator does.

local N = require("moonshade.nodes")
local fails = require("support.fails")
local ms = require("moonshade")
local shell = require("support.shell")
local stage = require("support.stage")
local yaml = require("moonshade.loaders.cocos.yaml")

local EFFECT = [[
CCEffect %{
  techniques:
  - passes:
    - vert: general-vs:vert
      frag: fs:$ENTRY
      properties:
        k: $PROPERTY
$END
CCProgram fs %{
  uniform Values { float k; };
  $GLOBALS
  vec4 frag () { $BODY }
$END
]]

describe("a Cocos effect", function()
  local folder

  before_each(function()
    stage.reset()
    ms.renderer.outputColorSpace = "srgb"
    folder = shell.folder()
  end)

  after_each(function()
    folder:remove()
    ms.Effect.remove("a")
  end)

  local function material(parts, defines)
    local defaults =
      { ENTRY = "frag", PROPERTY = "{ value: 0.25 }", END = "}%", GLOBALS = "", BODY = "return vec4(k, k, k, 1);" }
    folder:write("a.effect", (EFFECT:gsub("%$(%u+)", setmetatable(parts, { __index = defaults }))))
    return ms.Material { effect = ms.loadEffect(folder.path .. "/a.effect"), defines = defines }
  end

  local function redOf(...)
    return math.floor(stage.row({ material(...) }):color(1)[1] * 255 + 0.5)
  end

  it("shows what it writes, unless that goes through CCFragOutput", function()
    assert.equal(64, redOf({}))
    assert.equal(137, redOf({ BODY = "return CCFragOutput(vec4(k, k, k, 1));" }))
    assert.equal(102, redOf({ BODY = "return vec4(LinearToSRGB(vec3(0.16)), 1);" }))
    assert.equal(64, redOf({ ENTRY = "main", GLOBALS = "out vec4 own; void main() { own = vec4(k); }" }))
    assert.equal(64, redOf({ GLOBALS = "#include <legacy/output>\nvec4 unused() { return CCFragOutput(vec4(1)); }" }))
    local either = "\n#if LINEAR\nreturn CCFragOutput(vec4(k));\n#else\nreturn vec4(k);\n#endif\n"
    assert.same({ 64, 137 }, { redOf({ BODY = either }), redOf({ BODY = either }, { LINEAR = true }) })
  end)

  it("shows what it writes under tone mapping, through a pass, and on a transparent frame", function()
    local row = stage.row({ material({}), material({ BODY = "return CCFragOutput(vec4(1));" }) })
    ms.renderer.toneMapping = "reinhard"
    stage.near({ 64 / 255, 188 / 255 }, { row:color(1)[1], row:color(2)[1] })
    ms.renderer.toneMapping, ms.renderer.transparent = "none", true
    stage.near({ 0.25, 0.25, 0.25, 1 }, row:color(1))
    ms.renderer:render(N.pass(row.scene, row.camera))
    stage.near({ 0.25 }, stage.pixel(8, 8))
  end)

  it("has the sprites' alpha test", function()
    local parts = { GLOBALS = "#include <builtin/internal/alpha-test>", BODY = "ALPHA_TEST(vec4(k)); return vec4(1);" }
    parts.PROPERTY = "{ value: 0.25 }\n        alphaThreshold: { value: 0.5 }"
    assert.same({ 255, 0 }, { redOf(parts), redOf(parts, { USE_ALPHA_TEST = true }) })
  end)

  it("is read in each of the spellings that Creator takes", function()
    for _, property in ipairs({
      "{ value: 0.25, editor:{ range:[0, 1], slide:, tooltip: ?how much? } }",
      "{ value:[25e-2],, type: float }#no space, and a }% in a comment",
      "&\229\128\188.1{ value: .25, editor: { tooltip: '\209\213\201\171:[' } } # \209\213",
      "\n\t\t\t\t\t<<: [{ value: 0.25 }, { value: 1 }]\n\t\t\t\t\teditor:\n\t\t\t\t\t\ttooltip: it's [0, 1]:[",
    }) do
      assert.equal(64, redOf({ PROPERTY = property }), property)
    end
    assert.equal(64, redOf({ END = "%}" }))
  end)

  it("has YAML 1.2's booleans, numbers and nulls", function()
    assert.same(
      { y = "no", on = { true, false, "off" }, numbers = { 0.001, 1, -16, 3, 1000, "1.2.3", "1", "12:30" } },
      yaml.decode("y: no\non: [True, false, off]\nn:\nnumbers: [1e-3, 1., -0x10, 0b11, 1_000, 1.2.3, '1', 12:30]")
    )
    assert.same({ a = "it's {x:[\n", b = { c = { 1 } } }, yaml.decode("a: |\n  it's {x:[\nb: {c:[1]}"))
  end)

  for property, message in pairs({
    ["{ value:0.25 }"] = "a.effect:7: 'value:0.25' is not supported",
    ["*nowhere"] = "a.effect:7: .*names no anchor",
    [("["):rep(1e5)] = "a.effect:7: .*nest 100 deep",
  }) do
    it("is refused at its line for " .. property:sub(1, 20), function()
      fails(function()
        material({ PROPERTY = property })
      end, message)
    end)
  end
end)
