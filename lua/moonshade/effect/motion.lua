-- Tells C how a pass moves vertices, which culling and the fitting of shadows allow for.

local ffi = require("ffi")
local scan = require("moonshade.resources.glsl.scan")
local C = require("moonshade.native").C

local motion = {}

local MATRICES = scan.words("projectionMatrix viewMatrix modelMatrix modelViewMatrix instanceMatrix")

--- Whether a variable is only ever given the vertex's position times the usual matrices, which `met` receives.
local function isPlaced(code, name, met)
  if met[name] == nil then
    met[name] = true
    local isAssigned = false
    for target, value in code:gmatch("%f[%w_]" .. name .. "%f[^%w_]([^;=(){},]*)=([^;]*);") do
      local product = value:gsub("vec4%s*%(%s*([%a_][%w_]*)%s*,%s*1%.?0*%s*%)", "%1")
      if target:find("%S") or product:find("[^%w_%s*()]") or product:find("%f[%w_]%d") then
        return false
      end
      for word in product:gmatch("[%w_]+") do
        if not isPlaced(code, word, met) then
          return false
        end
      end
      isAssigned = true
    end
    return isAssigned or name == "position" or MATRICES[name]
  end
  return true
end

--- Hand-written GLSL may do anything, unless it plainly does no more than place its vertices.
---@param code string a vertex stage's
---@return boolean
local function glslStrays(code)
  local met, hasOutParameters = {}, code:find("%f[%w_]inout%s") or code:find("[(,]%s*out%s")
  local isRigid = not hasOutParameters and isPlaced(code, "gl_Position", met)
  return not (isRigid and met.projectionMatrix and (met.modelViewMatrix or met.modelMatrix and met.viewMatrix))
end

--- Whether a pass's graphs may put a vertex anywhere.
---@param slots table<string, ms.Node>
---@param model ms.Model
---@return boolean
function motion.graphStrays(slots, model)
  return (slots.position or slots.vertex or slots.width or model.strays) and true or false
end

local judged = setmetatable({}, { __mode = "k" })

local function stageStrays(stage)
  if not judged[stage] or judged[stage].code ~= stage.code then
    judged[stage] = { code = stage.code, strays = glslStrays(stage.code) }
  end
  return judged[stage].strays
end

local described = ffi.new("ms_motion")

-- The passes whose motion was read from GLSL, which can change under them.
local inGlsl = setmetatable({}, { __mode = "k" })

---@param pass ms.Pass
---@param structure ms.Structure
---@param graphStrays? boolean
function motion.send(pass, structure, graphStrays)
  local options, shader, properties = structure.options, pass._template.shader, pass._layout.properties
  described.kind = C.MS_MOTION_NONE
  if graphStrays or options.onBeforeCompile or shader and stageStrays(options.vertexShader or shader.vertex) then
    described.kind = C.MS_MOTION_FREE
  elseif structure.uses.displacementMap and properties.displacementScale and properties.displacementBias then
    described.kind, described.map = C.MS_MOTION_MAPPED, properties.displacementMap.offset
    described.scale, described.bias = properties.displacementScale.offset, properties.displacementBias.offset
  end
  inGlsl[pass] = shader and true or nil
  C.ms_pass_set_motion(pass._handle, described)
end

--- To be called when GLSL has been read again.
function motion.outdateGlsl()
  described.kind = C.MS_MOTION_UNKNOWN
  for pass in pairs(inGlsl) do
    if not pass.isDisposed then
      C.ms_pass_set_motion(pass._handle, described)
    end
  end
end

return motion
