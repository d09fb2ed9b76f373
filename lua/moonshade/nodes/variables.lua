-- Reading a variable. A read is a statement, so that its value is the variable's on the line that wrote it.

local composites = require("moonshade.nodes.composites")
local errors = require("moonshade.base.errors")
local node = require("moonshade.nodes.node")
local primitives = require("moonshade.nodes.primitives")
local scope = require("moonshade.nodes.scope")
local types = require("moonshade.nodes.types")
local C = require("moonshade.native").C

local variables = {}

---@class ms.Statement
---@field lower fun(builder: ms.Builder, statement: ms.Statement)
---@field defines? ms.Node the variable or read that it brings into scope
---@field [string] any

--- The part of a variable that a node names, which makes the node assignable.
---@class ms.Place
---@field variable ms.Node
---@field index? ms.Node
---@field components? string

--- Lowers a variable, a read or a counter: the statement that defines it has left its value with the builder.
---@param builder ms.Builder
---@param self ms.Node
---@return integer
function variables.lowerLocal(builder, self)
  return builder.locals[self] or builder:failEscape(self)
end

local function lowerVariable(builder, statement)
  local initial = builder:lower(statement.initial)
  builder.locals[statement.defines] = C.ms_shader_variable(builder.shader, initial, statement.name)
end

--- A new variable of the current block. A struct's is a variable for each member.
---@param initial ms.Node
---@param name? string
---@return ms.Node
function variables.new(initial, name)
  local variable = scope.adopt(node.new(initial.type, variables.lowerLocal), scope.require("toVar"))
  local members = composites.membersOf(initial.type)
  variable._isVariable, variable._place = true, { variable = variable }
  if members then
    variable._parts = {}
    for i, member in ipairs(members) do
      variable._parts[i] = variables.new(composites.member(initial, i), name and name .. "_" .. member.name)
    end
  else
    scope.append("toVar", { lower = lowerVariable, defines = variable, initial = initial, name = name })
  end
  return variable
end

--- The depth of a variable's block.
---@param variable ms.Node
---@return integer
function variables.depth(variable)
  return variable._varying and 1 or scope.home(variable).depth
end

local function lowerRead(builder, statement)
  if not statement.wasMoved then
    builder.locals[statement.defines] = C.ms_shader_load(builder.shader, builder.locals[statement.variable])
  end
end

--- Appends the statement that gives `read` the variable's value.
---@param block ms.Block
---@param variable ms.Node
---@param read ms.Node
function variables.recordRead(block, variable, read)
  local statement = { lower = lowerRead, variable = variable, defines = read, isRead = true }
  table.insert(block.statements, statement)
  if variables.depth(variable) < block.call.depth then
    table.insert(block.call.outerReads, statement)
  end
end

--- Whether a block does nothing but read.
---@param block ms.Block
---@return boolean
function variables.onlyReads(block)
  for _, statement in ipairs(block.statements) do
    if not statement.isRead then
      return false
    end
  end
  return true
end

--- The block of a variable that is about to be read or assigned.
---@param variable ms.Node
---@param isAssigned? boolean
---@return ms.Block
function variables.home(variable, isAssigned)
  if variable._varying then
    return variable._varying.declare(variable, isAssigned)
  end
  local home = scope.use(variable)
  if not home then
    errors.raise("a callback that runs while building cannot use a variable (read it first: v:toConst())")
  end
  return home --[[@as ms.Block]]
end

local function readLocal(variable)
  variables.home(variable)
  local block = scope.require("reading a variable")
  local read = scope.adopt(node.new(variable.type, variables.lowerLocal), block)
  variables.recordRead(block, variable, read)
  return read
end

--- The value that a variable has now. One that is kept elsewhere than in a local has its own `_read` and `_write`.
---@param variable ms.Node
---@param keepsPlace? boolean whether assigning to the value is to assign to the variable
---@return ms.Node
function variables.read(variable, keepsPlace)
  if variable._varying and not scope.current() then
    return variable._varying.value(variable)
  elseif variable._parts then
    local reads = {}
    for i, part in ipairs(variable._parts) do
      reads[i] = variables.read(part, keepsPlace)
    end
    return (keepsPlace and composites.ofPlaces or composites.new)(types.composites[variable.type], reads)
  end
  local read = (variable._read or readLocal)(variable)
  if variable._read and type(variable._site) == "table" then
    read._site = variable._site -- an element has a value only where it is read
  end
  read._place = keepsPlace and variable._place or nil
  return read
end

--- An element of what was read from an array variable. It is copied at once, so that the array never has to be.
---@param array ms.Node
---@param index ms.Node
---@return ms.Node
function variables.readElement(array, index)
  local element = primitives.index(types.composites[array.type].element --[[@as string]], array, index)
  return scope.current() and variables.read(variables.new(element)) or element
end

return variables
