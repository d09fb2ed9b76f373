-- Which files use which, as the linker sees it, and the circles among them.

local shell = require("support.shell")

local dependencies = {}

--- By source file, the `defined` and `used` symbols of its object. `folder` holds objects and the compiler's .d files.
function dependencies.symbolsIn(folder, sourceOf)
  local symbols, sources, objects = {}, {}, {}
  for list in shell.output({ "find", folder, "-name", "*.d" }):gmatch("[^\n]+") do
    local source, object = sourceOf(shell.read(list)), list:gsub("%.d$", ".o")
    if source then
      sources[object], symbols[source] = source, { defined = {}, used = {} }
      table.insert(objects, object)
    end
  end
  assert(#objects > 0, "no objects in " .. folder)
  for object, name, class in shell.output({ "nm", "-APg", unpack(objects) }):gmatch("([^\n]+): (%S+) (%a)") do
    local own = symbols[sources[object]]
    -- A weak symbol, such as a C++ template's, is defined wherever it is used.
    table.insert(class == "U" and own.used or class:find("[TDBR]") and own.defined or {}, name)
  end
  return symbols
end

local ISO_HEADERS = "assert ctype errno fenv float inttypes limits locale math setjmp stdalign stdarg stdatomic "
  .. "stdbool stddef stdint stdio stdlib string time wchar wctype"

--- The headers of ISO C. <signal.h> is left out, because signals are the operating system's.
dependencies.isoHeaders = {}
for name in ISO_HEADERS:gmatch("%S+") do
  dependencies.isoHeaders[name .. ".h"] = true
end

--- The names that the C library has beyond those headers, as a set.
function dependencies.systemFunctions()
  local compiler, names = os.getenv("CC") or "cc", {}
  local library = shell.output({ compiler, "-print-file-name=libc.so.6" })
  for name in ("\n" .. shell.output({ "nm", "-PD", "--defined-only", library })):gmatch("\n(%a[%w_]*)") do
    names[name] = true
  end
  local command = { compiler, "-std=c11", "-E", "-P", "-x", "c", "/dev/null" }
  for header in pairs(dependencies.isoHeaders) do
    table.insert(command, "-include" .. header)
  end
  for name in shell.output(command):gmatch("[%w_]+") do
    names[name] = nil
  end
  return names
end

local function sortedKeys(set)
  local keys = {}
  for key in pairs(set) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

--- At least one circle of each group that has any, as text. `uses` has a set of names for each name.
function dependencies.circles(uses)
  local found, path, placeOf, isDone = {}, {}, {}, {}
  local function visit(name)
    if placeOf[name] then
      found[#found + 1] = table.concat(path, " -> ", placeOf[name]) .. " -> " .. name
    elseif not isDone[name] then
      table.insert(path, name)
      placeOf[name] = #path
      for _, used in ipairs(sortedKeys(uses[name] or {})) do
        if used ~= name then
          visit(used)
        end
      end
      table.remove(path)
      placeOf[name], isDone[name] = nil, true
    end
  end
  for _, name in ipairs(sortedKeys(uses)) do
    visit(name)
  end
  return found
end

return dependencies
