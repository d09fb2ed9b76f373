-- A program with an OpenGL context of its own, which draws with moonshade before and after it uses that.

local ffi = require("ffi")
local ms = require("moonshade")

ffi.cdef([[
  int SDL_Init(uint32_t flags);
  void *SDL_CreateWindow(const char *title, int x, int y, int width, int height, uint32_t flags);
  void *SDL_GL_CreateContext(void *window);
  void *SDL_GL_GetProcAddress(const char *name);
]])
local VIDEO, HIDDEN_OPENGL, LINE_WIDTH = 0x20, 0x0A, 0x0B21

local sdl = ffi.load("libSDL2-2.0.so.0")
assert(sdl.SDL_Init(VIDEO) == 0)
assert(sdl.SDL_GL_CreateContext(sdl.SDL_CreateWindow("", 0, 0, 8, 8, HIDDEN_OPENGL)) ~= nil)
ffi.cast("void (*)(float)", sdl.SDL_GL_GetProcAddress("glLineWidth"))(0.25)

for _, data in ipairs({ { 255, 0, 0, 255 }, { 0, 255, 0, 255 } }) do
  local map, target = ms.Texture { width = 1, height = 1, data = data }, ms.RenderTarget { format = "rgba8" }
  local mesh = ms.Mesh { geometry = ms.PlaneGeometry {}, material = ms.BasicMaterial { map = map } }
  ms.renderer:render(ms.Scene { mesh }, ms.PerspectiveCamera { position = { 0, 0, 1 } }, target)
  print(table.concat(target:read(), " "))
  map:dispose()
  target:dispose()
end

local width = ffi.new("float[1]")
ffi.cast("void (*)(unsigned, float *)", sdl.SDL_GL_GetProcAddress("glGetFloatv"))(LINE_WIDTH, width)
print("host " .. width[0])
