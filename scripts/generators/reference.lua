-- Prints the reference of `ms`, for scripts/reference.

local catalogue = require("moonshade.cli.api.catalogue")
local class = require("moonshade.base.class")
local components = require("moonshade.base.components")
local markdown = require("markdown")
local ms = require("moonshade")
local spelling = require("moonshade.base.spelling")
local states = require("moonshade.effect.states")

local code, printRow, prose = markdown.code, markdown.printRow, markdown.prose

local INTRODUCTION = [[
# Reference

The classes and functions of `local ms = require "moonshade"`. The [node reference](node-reference.md) has those of `N`.

A constructor takes one table of fields, and setting a field later equals giving it there. An object's children
are the table's list part. A colour is `"#ff8800"`, a CSS name or `0xff8800`, all sRGB, or a linear `{r, g, b}`.

`scripts/reference` writes this page from the declarations that the runtime checks scripts by.
]]

-- A heading, and the classes that are listed under it with their descendants.
local CHAPTERS = {
  { "Objects", "Object Skeleton LightShadow ShadowCamera AnyFog" },
  { "Geometries", "Geometry Curve" },
  { "Textures and targets", "Texture CubeTexture RenderTarget" },
  { "Materials", "Material" },
  { "Effects", "Effect Pass UniformsGroup Builder" },
  { "Animation", "AnimationClip AnimationMixer AnimationAction" },
  { "The renderer and input", "Renderer ProgramCache Input Gamepad Player" },
}

-- Classes that are shortest told by how they differ from another than their parent.
local LIKE = {
  LambertMaterial = "BasicMaterial",
  GouraudMaterial = "LambertMaterial",
  PhongMaterial = "LambertMaterial",
  ToonMaterial = "LambertMaterial",
  PointsMaterial = "LineMaterial",
  SpriteMaterial = "LineMaterial",
  MatcapMaterial = "DepthMaterial",
  NormalMaterial = "DepthMaterial",
  PhysicalMaterial = "StandardMaterial",
  RawShaderMaterial = "ShaderMaterial",
}

local VALUES = {
  args = "The words after `--` on the command line.",
  Color = "See [Values](values.md).",
}
for name in ("vec2 vec3 vec4 quat mat3 mat4"):gmatch("%S+") do
  VALUES[name] = VALUES.Color
end

local classes = catalogue.classes()

local function link(name)
  return ("[%s](#%s)"):format(name, name:lower())
end

local function numberText(number)
  return number == math.huge and "math.huge" or (number % 1 == 0 and "%.0f" or "%.4g"):format(number)
end

--- As a script would write it; nothing for what has no short form.
local function literal(value)
  if type(value) == "number" then
    return numberText(value)
  elseif type(value) == "string" then
    return ("%q"):format(value)
  elseif type(value) == "boolean" then
    return tostring(value)
  end
  local isList = type(value) == "table" and not class.of(value) and type(rawget(value, 1)) == "number"
  local numbers = components.typeOf(value) and { value:unpack() } or isList and { unpack(value) } or {}
  for index, number in ipairs(numbers) do
    numbers[index] = numberText(number)
  end
  return numbers[1] and #numbers <= 4 and "{" .. table.concat(numbers, ", ") .. "}" or nil
end

local function childrenOf(entry)
  local children = {}
  for _, name in ipairs(spelling.keys(classes)) do
    children[#children + 1] = classes[name].parent == entry and classes[name] or nil
  end
  return children
end

--- A class with no constructor borrows a descendant's.
local function sampleOf(entry)
  local first = childrenOf(entry)[1]
  return entry.sample or first and sampleOf(first)
end

local function innermost(kind, key)
  return kind and (kind[key] or innermost(kind.inner, key))
end

local function typeText(kind)
  local text = prose(kind.name):gsub(", or nil", ""):gsub("^a colou?r%f[%A] ?%b()", "a colour")
  local choices = innermost(kind, "choices")
  if choices then
    local first, last = text:find("one of " .. table.concat(choices, ", "), 1, true)
    text = first and text:sub(1, first - 1) .. code(table.concat(choices, "`, `")) .. text:sub(last + 1) or text
  end
  return text == "a color" and "a colour" or text
end

--- Adds a row for each key that has a meaning: its name, type, default and that meaning. The keys of a table among
--- them follow it, unless they are told elsewhere.
local function addRows(rows, prefix, options, sample, told)
  for _, key in ipairs(spelling.keys(options)) do
    local option, kind = options[key], options[key].kind
    local default = kind and literal(sample and sample[key]) or literal(option.default)
    local record = innermost(kind, "options")
    local ownClass = record and classes[kind.type and kind.type:match("ms%.(%w+)$")]
    local typeName = ownClass and "a table of the fields of " .. link(ownClass.name) or kind and typeText(kind)
    if option.doc then
      local defaultText = default and code(default) or option.required and "required" or ""
      rows[#rows + 1] = { code(prefix .. key), typeName or "read-only", defaultText, prose(option.doc) }
    end
    if record and not (ownClass or told[record] or prefix:find("^stencil")) then
      addRows(rows, prefix .. key .. (kind.name:find("^a list") and "[i]." or "."), record, nil, told)
    end
  end
  return rows
end

--- With a construction, the keys that only the constructor takes are among them.
local function fieldRows(entry, construction)
  local fields, told = {}, { [states.declared] = true }
  construction = construction or {}
  for _, source in ipairs({ entry.fields, construction.options or {}, innermost(construction.kind, "options") }) do
    for name, field in pairs(source) do
      fields[name] = setmetatable({ doc = field.doc or (fields[name] or {}).doc }, { __index = field })
    end
  end
  local rows = addRows({}, "", fields, sampleOf(entry), told)
  return addRows(rows, "[i].", not fields.tracks and innermost(construction.item, "options") or {}, nil, told)
end

local function callRow(prefix, callable)
  local call, names, notes = catalogue.call(callable), {}, {}
  for index, parameter in ipairs(call.parameters) do
    names[index] = parameter.isOptional and "[" .. parameter.name .. "]" or parameter.name
    notes[#notes + 1] = parameter.about ~= "" and ("`%s`: %s."):format(parameter.name, parameter.about) or nil
  end
  local result = call.results[1] and code((call.results[1]:gsub("ms%.", ""))) or ""
  local meaning = call.about .. (notes[1] and " " .. table.concat(notes, " ") or "")
  return { code(("%s(%s)"):format(prefix, table.concat(names, ", "))), result, prose(meaning:gsub("^ ", "")) }
end

local function methodRows(entry)
  local rows = {}
  for _, name in ipairs(spelling.keys(entry.methods)) do
    rows[#rows + 1] = callRow(":" .. name, entry.methods[name])
  end
  local constructor = entry.construction and ms[entry.export]
  for _, name in ipairs(type(constructor) == "table" and spelling.keys(constructor) or {}) do
    rows[#rows + 1] = callRow(("ms.%s.%s"):format(entry.export, name), constructor[name])
  end
  return rows
end

local function printTable(headings, rows)
  if rows[1] then
    print("")
    printRow(unpack(headings))
    print(("|---"):rep(#headings) .. "|")
    for _, row in ipairs(rows) do
      printRow(unpack(row))
    end
  end
end

--- The rows that the other class lacks, or has otherwise.
local function differing(rows, others)
  local known, own = {}, {}
  for _, row in ipairs(others) do
    known[table.concat(row, "\n")] = true
  end
  for _, row in ipairs(rows) do
    own[#own + 1] = not known[table.concat(row, "\n")] and row or nil
  end
  return own
end

local function sentencesOn(entry, base)
  local construction, sentences, lacking = entry.construction, {}, {}
  if construction then
    local takesOther = construction.kind and not construction.kind.options
    sentences[1] = takesOther and ("`ms.%s(x)`, where x is %s."):format(entry.export, construction.kind.name)
      or ("`ms.%s{ ... }`."):format(entry.export)
    local isListed = construction.item and not (base and base.methods.add)
    sentences[2] = isListed and ("Each item of the list part is %s."):format(typeText(construction.item)) or nil
  else
    sentences[1] = entry.export and code("ms." .. entry.export) .. "." or "It has no constructor."
  end
  for _, name in ipairs(base and spelling.keys(base.fields) or {}) do
    lacking[#lacking + 1] = not entry.fields[name] and code(name) or nil
  end
  local except = lacking[1] and ", except " .. table.concat(lacking, ", ") or ""
  sentences[#sentences + 1] = base and ("It has all that %s has%s."):format(link(base.name), except) or nil
  return table.concat(sentences, " ")
end

local function printClass(entry)
  local base = classes[LIKE[entry.name]] or entry.parent
  print(("\n### %s\n\n%s"):format(entry.name, sentencesOn(entry, base)))
  local fields = differing(fieldRows(entry, entry.construction), base and fieldRows(base) or {})
  printTable({ "Field", "Type", "Default", "Meaning" }, fields)
  printTable({ "Method", "Gives", "Meaning" }, differing(methodRows(entry), base and methodRows(base) or {}))
end

local function printOtherExports()
  local rows = {}
  for index, name in ipairs(catalogue.otherExports(classes)) do
    rows[index] = VALUES[name] and { code("ms." .. name), "", VALUES[name] } or callRow("ms." .. name, ms[name])
  end
  print("\n## Functions and values")
  printTable({ "Name", "Gives", "Meaning" }, rows)
end

local listed = {}

local function addFamily(list, entry)
  if not listed[entry] then
    list[#list + 1], listed[entry] = entry, true
    for _, child in ipairs(childrenOf(entry)) do
      addFamily(list, child)
    end
  end
end

print(INTRODUCTION)
for _, chapter in ipairs(CHAPTERS) do
  chapter.classes = {}
  for name in chapter[2]:gmatch("%S+") do
    addFamily(chapter.classes, classes[name])
  end
  local links = {}
  for index, entry in ipairs(chapter.classes) do
    links[index] = link(entry.name)
  end
  print(("- %s: %s"):format(chapter[1], table.concat(links, ", ")))
end
for name, entry in pairs(classes) do
  assert(listed[entry], "no chapter has " .. name)
end

printOtherExports()
for _, chapter in ipairs(CHAPTERS) do
  print("\n## " .. chapter[1])
  for _, entry in ipairs(chapter.classes) do
    printClass(entry)
  end
end
