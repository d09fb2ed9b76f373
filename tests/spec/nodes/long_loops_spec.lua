-- The warning about loops that the driver will cut short comes exactly when it does.

local shell = require("support.shell")

-- Each script makes `sum`, a node that adds `one` on every turn of its innermost loops.
local SCRIPT = [[
local ms, N = require "moonshade", require "moonshade.nodes"
local one = N.uniform(1.25)
%s
local target = ms.RenderTarget { width = 1, height = 1, format = "rgba32f" }
for _ = 1, 2 do ms.renderer:render(N.vec4(sum, 0, 0, math.random()), target) end
print(target:read()[1])
]]

local function graph(body)
  return "local sum = N.Fn(function() local s = N.toVar(0.0); local function add() s:assign(N.floor(s + one)) end\n"
    .. body
    .. "\nreturn s end)()"
end

local function glsl(body, globals)
  local head = "local sum = N.glslFn([[" .. (globals or "") .. " float f(float k) { float s;\n"
  return head .. body:gsub("ADD", "s = floor(s + k);") .. "\nreturn s; }]])(one)"
end

local MATERIAL = [=[
local shown = ms.ShaderMaterial { uniforms = { k = 1.25 }, fragmentShader = [[uniform float k; void main() { float s;
%s
gl_FragColor = vec4(s, 0, 0, 1); }]] }
local inner = ms.RenderTarget { width = 1, height = 1, format = "rgba32f", filter = "nearest" }
local camera = ms.PerspectiveCamera { position = { 0, 0, 0.5 } }
ms.renderer:render(ms.Scene { ms.Mesh { geometry = ms.PlaneGeometry {}, material = shown } }, camera, inner)
local sum = N.texture(inner.texture).r]=]

local function material(body)
  return MATERIAL:format((body:gsub("ADD", "s = floor(s + k);")))
end

local HELPER = "float g(float k) { float s; for (int j; j < 300; j++) s = floor(s + k); return s; }"

-- stylua: ignore
local CASES = {
  { 65535, graph("N.Loop(65535, add)") },
  { 65536, graph("N.Loop(-1, 65535, add)") },
  { 65025, graph("N.Loop(255, function() N.Loop(255, add) end)") },
  { 90000, graph("N.Loop(300, function() N.Loop(300, add) end)") },
  { 80000, graph("N.Loop(40000, add); N.Loop(40000, add)") },
  { 120000, graph("N.Loop(30000, function() N.Loop(4, add) end)") },
  { 40000, graph("N.If(one:lessThan(0), function() N.Loop(40000, add) end):Else(function() N.Loop(40000, add) end)") },
  { 10, graph("N.Loop(1e6, function() add(); N.If(s:equal(10), function() N.Break() end) end)") },
  { 65535, glsl("for (int i = 1; i <= 65535; ++i) ADD") },
  { 70000, glsl("for (int i = COUNT; i > 0; i -= 2) { ADD }", "const int COUNT = 140000;") },
  { 10, glsl("for (int i; i < 1000000; i++) { ADD if (s == 10.) break; }") },
  { 90000, glsl("for (int i; i < 300; i++) s += g(k);", HELPER) },
  { 90000, material("for (float x = -150.; x < 150.; x++) for (int y = 0; y < 300; y++) ADD") },
}

describe("a long loop", function()
  for _, case in ipairs(CASES) do
    it("gives its sum, or one warning at its line: " .. case[2]:match("\n([^\n]*)"), function()
      local folder = shell.folder()
      folder:write("a.lua", SCRIPT:format(case[2]))
      local result = folder:moonshade("exec", "a.lua")
      folder:remove()
      assert.equal(0, result.status, result.stderr)
      local isRight = tonumber(result.stdout) == case[1]
      assert.matches(isRight and "^$" or "^a%.lua:4: warning: [^\n]*65535 turns[^\n]*\n$", result.stderr)
    end)
  end
end)
