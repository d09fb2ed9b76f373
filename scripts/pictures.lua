-- Draws each example, and each sample of the manual that a picture follows. Run it through scripts/pictures.

package.path = "tests/?.lua;" .. package.path

local manual = require("support.manual")
local shell = require("support.shell")

local WIDTH, HEIGHT = 640, 360

-- Frames are drawn larger and then shrunk, which smooths what a shader draws within a surface.
local OVERSIZE = 2

local SPECIAL = {
  dunes = { width = 1280, height = 480 }, -- the README's banner
  ink = { file = "examples/ink/ink.frag", options = { "--time", 11, "--warmup", "--fps", 20 } },
  -- Simulations, which are updated so many times and drawn once.
  attractors = { steps = 200 },
  cloth = { steps = 90 },
  flock = { steps = 200 },
  smoke = { steps = 170 },
}

local STEPPING = [[
local frame, example = require("moonshade.base.moment"), dofile(%q)
for step = 1, %d do
  frame.time = step / 60
  example.update(1 / 60, frame.time)
end
return example]]

local function succeed(result)
  assert(result.status == 0, result.stderr)
end

local function draw(folder, name, file)
  local special = SPECIAL[name] or {}
  if special.steps then
    folder:write("stepped.lua", STEPPING:format(file, special.steps))
    file = "stepped.lua"
  end
  local width, height = special.width or WIDTH, special.height or HEIGHT
  local size, options = width * OVERSIZE .. "x" .. height * OVERSIZE, special.options or { "--time", 2 }
  succeed(folder:moonshade("render", file, "-o", "large.png", "--size", size, unpack(options)))
  local shrink, output = ("scale=%d:%d:flags=lanczos"):format(width, height), ("docs/images/%s.jpg"):format(name)
  local quality = { "-q:v", 3, "-pix_fmt", "yuvj444p", "-bitexact", shell.root .. "/" .. output }
  succeed(folder:run({ "ffmpeg", "-y", "-i", "large.png", "-vf", shrink, unpack(quality) }))
  print(output)
end

--- By a picture's name, the file that draws it.
local function gather(folder)
  local files = { ink = shell.root .. "/" .. SPECIAL.ink.file }
  for name in shell.output({ "ls", "examples" }):gmatch("([^\n]+)%.lua") do
    files[name] = ("%s/examples/%s.lua"):format(shell.root, name)
  end
  for _, page in ipairs(manual.pages()) do
    for _, sample in ipairs(manual.samples(page)) do
      local name = sample.script and sample.picture and sample.picture:match("([^/]+)%.jpg$")
      if name then
        files[name] = name .. ".lua"
        folder:write(files[name], sample.script)
      end
    end
  end
  return files
end

local function drawAll(folder, names)
  local files = gather(folder)
  for _, name in ipairs(#names > 0 and names or require("moonshade.base.spelling").keys(files)) do
    draw(folder, name, assert(files[name], "no picture is named " .. name))
  end
end

local folder = shell.folder()
local ok, problem = pcall(drawAll, folder, { ... })
folder:remove()
assert(ok, problem)
