-- ms.ShaderMaterial and ms.RawShaderMaterial: materials of two effects whose GLSL each material gives itself.
-- The uniforms that it declares become the material's own properties.

local Effect = require("moonshade.effect.effect")
local Material = require("moonshade.effect.material")
local Pass = require("moonshade.effect.pass")
local cells = require("moonshade.effect.glsl.cells")
local class = require("moonshade.base.class")
local declared = require("moonshade.effect.glsl.declared")
local identity = require("moonshade.base.identity")
local kinds = require("moonshade.base.kinds")
local layout = require("moonshade.effect.layout")
local tables = require("moonshade.base.tables")

local shaderMaterial = {}

local DEFAULT_VERTEX = [[
uniform mat4 projectionMatrix, modelViewMatrix;
in vec3 position;
void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }]]
local DEFAULT_FRAGMENT = "void main() { gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0); }"

local scanned = setmetatable({}, { __mode = "v" })

--- The uniforms that the material's GLSL declares now.
---@return table<string, ms.GlslShape>
local function shapesOf(material)
  local pass, options = material._passes[1], material._options
  local vertex = options.vertexShader or pass._template.shader.vertex
  local fragment = options.fragmentShader or pass._template.shader.fragment
  local defines = Pass.settings(pass, "defines")
  local key = ("%d %d %s"):format(identity.of(vertex), identity.of(fragment), identity.ofContents(defines))
  local shapes = scanned[key] or declared.shapes(vertex, fragment, defines)
  scanned[key] = shapes
  return shapes
end

local function fits(property, declaration)
  local isSameType = property.type == declaration.type or (property.type == "color" and declaration.type == "vec3")
  return isSameType and property.length == declaration.count
end

--- An array that changes its length keeps the elements that still fit.
local function carriedOver(pass, property, declaration)
  if property and property.length and declaration.count and property.type == declaration.type then
    return table.move(Pass.get(pass, property), 1, math.min(property.length, declaration.count), 1, {})
  end
  return declaration.value
end

local function addDeclarations(declarations, pass, name, shape, value)
  for _, leaf in ipairs(declared.leaves(name, shape, value)) do
    local declaration, present = declared.property(leaf.shape, leaf.value), pass._layout.properties[leaf.name]
    if declaration and leaf.value ~= nil then
      declarations[leaf.name] = declaration
    elseif declaration and not (present and fits(present, declaration)) then
      declaration.value = carriedOver(pass, present, declaration)
      declarations[leaf.name] = declaration
    end
  end
end

--- The values that were given before any GLSL declared their uniforms, for those that it declares now.
local function valuesNowDeclared(material, shapes)
  local pass, values = material._passes[1], {}
  for name, value in pairs(material._undeclared or values) do
    local property = pass._layout.properties[name]
    if shapes[name] and property and Pass.isSet(pass, property) then
      values[name] = Pass.get(pass, property)
    elseif shapes[name] then
      values[name] = value
    end
  end
  return values
end

--- Gives the material a property for each uniform, with these values as their defaults.
---@param given table<string, any>
local function declare(material, given)
  local shapes, declarations = shapesOf(material), {}
  local values = valuesNowDeclared(material, shapes)
  for name, entry in pairs(given) do
    values[kinds.string.check(name, "the name of a uniform")] = cells.valueOf(entry)
  end
  for name, shape in pairs(shapes) do
    addDeclarations(declarations, material._passes[1], name, shape, values[name])
  end
  -- One that the GLSL does not declare is kept, since onBeforeCompile or the next shader may.
  for name, value in pairs(values) do
    declarations[name] = declarations[name] or not shapes[name] and layout.declarationOf(value) or nil
  end
  if next(declarations) then
    Material.declare(material, declarations)
  end
  material._shapes, material._undeclared = shapes, material._undeclared or {}
  for name, value in pairs(values) do
    if shapes[name] then
      material._undeclared[name] = nil
    else
      material._undeclared[name] = value
    end
  end
  for name, entry in pairs(given) do
    cells.adopt(entry, material, name)
  end
end

local function redeclare(material)
  if not material._isUnfinished then
    declare(material, {})
  end
end

--- It reads back as the author's text.
local STAGE = tables.merged(Effect.stageKind, {
  copy = function(stage)
    return stage.source.text
  end,
})

local UNLIT = kinds.where("false: GLSL gets no lights (an effect that extends builtin-standard does)", function(value)
  return value == false
end, "false")

local OPTIONS = {
  vertexShader = { kind = STAGE, doc = "Its vertex stage." },
  fragmentShader = { kind = STAGE, doc = "Its fragment stage." },
  lights = { kind = UNLIT, default = false, doc = "Accepted from three.js, where it is false." },
}

local FIELDS = {
  uniforms = {
    kind = { name = "a table of values by name", type = "table<string, any>", check = cells.checkAll },
    doc = "Its uniforms' values: uniforms.name.value reads and writes one.",
    set = declare,
    get = function(self)
      self._cells = self._cells or cells.of(self, shapesOf)
      return self._cells
    end,
  },
}

local DECLARING = { vertexShader = true, fragmentShader = true, defines = true, uniforms = true }

local function constructorOf(name, isRaw)
  local model = { name = name, options = OPTIONS, fields = FIELDS, takesAnyDefine = true, changed = redeclare }
  local pass = { vert = DEFAULT_VERTEX, frag = DEFAULT_FRAGMENT, isRaw = isRaw, model = model }
  pass.states = { forceSinglePass = true }
  local new = Material.constructor(Effect.new({ techniques = { { passes = { pass } } } }))
  return function(fields)
    fields = class.arguments(name .. "Material", fields)
    local self = new()
    -- The uniforms are declared once, when all that shapes them is known.
    self._isUnfinished = true
    self.vertexShader, self.fragmentShader, self.defines =
      fields.vertexShader, fields.fragmentShader, fields.defines or {}
    self.fog = false
    self._isUnfinished = nil
    self.uniforms = fields.uniforms or {}
    Material.refuseOtherEffect(name .. "Material", fields)
    return class.assign(self, fields, DECLARING)
  end
end

shaderMaterial.new = constructorOf("Shader", false)
shaderMaterial.newRaw = constructorOf("RawShader", true)

return shaderMaterial
