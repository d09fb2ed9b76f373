-- A control for each field of an object, and of its material, that holds a plain value.

local class = require("moonshade.base.class")
local components = require("moonshade.base.components")
local inputs = require("moonshade.live.window.inputs")
local native = require("moonshade.native")
local report = require("moonshade.live.report")
local session = require("moonshade.live.session")
local sheet = require("moonshade.live.window.sheet")
local strings = require("moonshade.base.strings")
local view = require("moonshade.live.window.view")
local UI = native.plugin("overlay")

local fieldRows = {}

-- Past those of the tweaks.
local FIRST_ID = 2 ^ 24

-- Those that repeat another, and those that come before the rest.
local LEFT_OUT = strings.wordSet("quaternion lookAt layers technique")
local FIRST = strings.words("visible position rotation scale color intensity emissive roughness metalness opacity")

local showsMaterial = true

---@type table<ms.Class, string[]>
local namesByClass = setmetatable({}, { __mode = "k" })

---@param Class ms.Class
---@return string[]
local function namesOf(Class)
  if not namesByClass[Class] then
    local names, isListed = {}, {}
    for _, list in ipairs({ FIRST, class.assignableNames(Class) }) do
      for _, name in ipairs(list) do
        local isWanted = Class.setters[name] and not (LEFT_OUT[name] or isListed[name])
        names[#names + 1], isListed[name] = isWanted and name or nil, true
      end
    end
    namesByClass[Class] = names
  end
  return namesByClass[Class]
end

--- Each shows a value, and gives the new one if the user changed it.
---@type table<string, fun(id: integer, value: any, field: ms.Field): any>
local EDITORS = {
  boolean = function(id, value)
    if inputs.checkbox(id, { value and 1 or 0 }) then
      return not value
    end
  end,
  number = function(id, value)
    local scalars = { value }
    return inputs.drags(id, scalars) and scalars[1] or nil
  end,
  choice = function(id, value, field)
    local labels, chosen = field.kind.choices, nil
    ---@cast labels string[]
    for place, label in ipairs(labels) do
      chosen = label == value and place or chosen
    end
    return labels[inputs.choice(id, chosen, labels)]
  end,
}

for kind, input in pairs({ color = inputs.color, vec2 = inputs.drags, vec3 = inputs.drags, vec4 = inputs.drags }) do
  EDITORS[kind] = function(id, value)
    local scalars = { value:unpack() }
    return input(id, scalars) and scalars or nil
  end
end

---@param owner any
---@param firstId integer
local function layOutFields(owner, firstId)
  local Class = assert(class.of(owner))
  for place, name in ipairs(namesOf(Class)) do
    local field, ok, value = Class.fields[name], pcall(Class.getters[name], owner)
    local isChoice = type(value) == "string" and field.kind.choices
    local editor = ok and EDITORS[isChoice and "choice" or components.typeOf(value) or type(value)]
    if editor then
      UI.ms_overlay_name(name, sheet.PLAIN)
      UI.ms_overlay_hint(name .. "\n" .. (field.doc or ""))
      local edited = editor(firstId + place, value, field)
      if edited ~= nil then
        local isTaken, problem = report.protect(name, Class.setters[name], owner, edited)
        if not isTaken then
          view.announce(problem)
        end
        session.invalidate()
      end
    end
  end
end

---@param object any
function fieldRows.layOut(object)
  layOutFields(object, FIRST_ID)
  local material = assert(class.of(object)).fields.material and object.material
  if class.of(material) then
    showsMaterial = showsMaterial ~= sheet.fold(tostring(material), showsMaterial)
    if showsMaterial then
      layOutFields(material, 2 * FIRST_ID)
    end
  end
end

return fieldRows
