-- Lowers a graph into the shader compiler, under its contexts. A node is lowered once for each context and stage.

local Environments = require("moonshade.nodes.environments")
local bit = require("bit")
local errors = require("moonshade.base.errors")
local ffi = require("ffi")
local scope = require("moonshade.nodes.scope")
local tables = require("moonshade.base.tables")
local tiles = require("moonshade.nodes.tiles")
local C = require("moonshade.native").C

--- What a graph is built for. The node language reads it, and does not know where it comes from.
---@class ms.Subject
---@field label string
---@field origin? ms.Origin
---@field passIndex integer
---@field isLayer? boolean it is transparent, in a pass that does not sort such surfaces
---@field material table
---@field attributes table<string, { location: integer, size: integer }> the geometry's
---@field properties table<string, ms.Property>
---@field options table<string, any> the material's settings that shape its shader
---@field slots table<string, ms.Node> the effect's own graphs, which N.materialColor and its kin read
---@field p? table<string, ms.Node> its properties' nodes
---@field uses? table<string, any> its switches that are on
---@field strays? boolean whether its graphs may put a vertex anywhere
---@field lines? string its primitive, if that is of lines
---@field isStroked? boolean whether those are drawn as strokes with a width
---@field wantsStrokes? boolean a graph has read what only strokes have
---@field depthOffset? number[] a polygon offset for its shader to add: a factor of the slope, and a depth
---@field traits table<string, any> the kind of object
---@field scene? ms.Object that it is first drawn in
---@field mode table<string, any> what the scene and the renderer ask for

---@class ms.Builder
---@field shader ffi.cdata*
---@field subject ms.Subject
---@field stage "vertex"|"fragment"|"compute"
---@field isTiled boolean whether its nodes fit the program to one tile of the frame
---@field environment ms.Environment
---@field environments ms.Environments
---@field locals table<ms.Node, integer> the variables, reads and counters in scope
---@field blocks table<ms.Block, table> for each block being lowered, the values that depend on it
---@field declarations table<ms.Declaration, integer>
---@field contexts table<ms.Node, true> those that the program depends on
---@field needs { [integer]: ms.Need, [ms.Need]: true } as a list and as a set
---@field states table in place of the pass's; `drawsLate` puts it among the transparent, and `isSkipped` draws nothing
---@field shared table<any, any> for nodes to keep what they make once in a build
---@field readsMaterial boolean whether a callback looked at the material, so that no other can share the build
---@field unread table<ms.Node, true> nodes that its user put here, until they are lowered
---@field discardCount integer grows with whatever is lowered that may discard
---@field discardsInGlsl? boolean whether a GLSL function is among that
---@field membersRead table<ms.Node, true> of uniform blocks
---@field lastDeferred? ms.Node takes the blame for a cycle
---@field deferredDepth integer
---@field depth integer
local Builder = {}
Builder.__index = Builder

--- Tests switch this off, to check the optimiser against its absence.
Builder.optimises = true

-- Lua's stack holds some thousand levels of lowering. Every few hundred, the walk goes on in a fresh coroutine's.
local LEVELS_A_STACK = 200
local MAX_DEPTH = 400000
local IN_PROGRESS = -1

---@param subject ms.Subject
---@param mounted table the context that the mounts give
---@return ms.Builder
function Builder.new(subject, mounted)
  if scope.current() then
    errors.raise("nothing can be drawn or compiled from inside an Fn")
  end
  local environments = Environments.new(mounted)
  return setmetatable({
    shader = ffi.gc(C.ms_shader_new(Builder.optimises), C.ms_shader_free),
    subject = subject,
    stage = "fragment",
    isTiled = subject.mode.tiled or false,
    environments = environments,
    environment = environments:root({}),
    locals = {},
    blocks = {},
    declarations = {},
    contexts = {},
    needs = {},
    states = {},
    shared = {},
    readsMaterial = false,
    unread = {},
    membersRead = {},
    discardCount = 0,
    deferredDepth = 0,
    depth = 0,
  }, Builder)
end

--- Frees the shader now, since the collector cannot see its size.
function Builder:finish()
  C.ms_shader_free(ffi.gc(self.shader, nil))
  self.shader, self.blocks, self.locals = nil, {}, {}
end

--- Raises at the line that made the node if that is known, and else at the material's.
---@param culprit { _origin?: ms.Origin }?
---@param format string
function Builder:fail(culprit, format, ...)
  local origin = culprit and culprit._origin or self.subject.origin
  errors.raiseAt(origin, "%s, in %s", format:format(...), self.subject.label)
end

---@param culprit ms.Node
---@return any
function Builder:failEscape(culprit)
  self:fail(culprit, "a value that depends on a variable or a loop is used outside its block or stage")
end

---@param culprit { _origin?: ms.Origin }
---@param what string
function Builder:requireFragment(culprit, what)
  if self.stage ~= "fragment" then
    local place = self.stage == "compute" and "by a kernel" or "for a vertex or in a varying"
    self:fail(culprit, "%s exists only for pixels, and cannot be used %s", what, place)
  end
end

local function onFreshStack(lower, self, item)
  local ok, result = coroutine.resume(coroutine.create(lower), self, item)
  if not ok then
    error(result, 0)
  end
  return result
end

--- Calls `lower(self, item)` one level deeper.
---@param self ms.Builder
---@param lower function
local function descend(self, lower, item)
  local result
  self.depth = self.depth + 1
  if self.depth % LEVELS_A_STACK == 0 then
    result = onFreshStack(lower, self, item)
  else
    result = lower(self, item)
  end
  self.depth = self.depth - 1
  return result
end

--- A block's values are forgotten with it, since a call may be lowered again under another context.
---@param self ms.Builder
---@param node ms.Node
---@param environment ms.Environment
---@return ms.Memo
local function blockMemo(self, node, environment)
  local memos = self.blocks[scope.home(node)]
  if not memos or memos.stage ~= self.stage then
    self:failEscape(node)
  end
  memos[environment] = memos[environment] or Environments.newMemo()
  return memos[environment]
end

--- The node's value in the shader compiler, under the present environment and stage.
---@param node ms.Node
---@return integer
function Builder:lower(node)
  local outer, environments = self.environment, self.environments
  local environment = node._isContextual and outer or outer.root
  local memo = node._scope and blockMemo(self, node, environment) or environment[self.stage]
  local value, consulted = memo[node], environments.consulted
  if value == IN_PROGRESS or self.depth > MAX_DEPTH then
    local culprit = node._origin and node or self.lastDeferred
    if value ~= IN_PROGRESS then
      self:fail(culprit, "the graph has a cycle, or a chain of over %d nodes", MAX_DEPTH)
    end
    self:fail(culprit, "the graph has a cycle: a %s node depends on itself", node.type)
  elseif not value then
    memo[node] = IN_PROGRESS
    if self.unread[node] then
      self.unread[node] = nil
    end
    self.environment, environments.consulted = environment, 0
    value = descend(self, node._lower, node)
    memo[node], memo.consulted[node] = value, environments.consulted
    self.environment = outer
  end
  environments.consulted = bit.bor(consulted, memo.consulted[node])
  return value
end

---@param stage "vertex"|"fragment"
---@param node ms.Node
---@return integer
function Builder:lowerIn(stage, node)
  local outer = self.stage
  self.stage = stage
  local value = self:lower(node)
  self.stage = outer
  return value
end

---@param environment ms.Environment
---@param node ms.Node
---@return integer
function Builder:lowerUnder(environment, node)
  local outer = self.environment
  self.environment = environment
  local value = self:lower(node)
  self.environment = outer
  return value
end

--- Lowers a block's statements, and then its result while they are in scope. The block may be in progress already,
--- under another context or in the other stage, so all that it defines is put back afterwards.
---@param block ms.Block
---@param result? ms.Node
---@param statements? ms.Statement[] in place of its own
---@return integer
function Builder:lowerBlock(block, result, statements)
  local outerMemos, outerLocals = self.blocks[block], {}
  self.blocks[block], block.builder = { stage = self.stage }, self
  for _, statement in ipairs(statements or block.statements) do
    if statement.defines then
      outerLocals[statement.defines] = self.locals[statement.defines] or false
    end
    descend(self, statement.lower, statement)
  end
  local value = result and self:lower(result) or 0
  for defined, outer in pairs(outerLocals) do
    self.locals[defined] = outer or nil
  end
  self.blocks[block], block.builder = outerMemos, outerMemos and self
  return value
end

--- The present environment with exactly this context.
---@param values table
---@return ms.Environment
function Builder:environmentOf(values)
  return self.environments:withValues(self.environment, values)
end

--- The present environment with some keys changed.
---@param cause any what asks for the change: it must always ask for the same one
---@param changes table
---@param removed? any a key to leave out
---@return ms.Environment
function Builder:derive(cause, changes, removed)
  local outer = self.environment
  if not outer.derived[cause] then
    local values = tables.copy(outer.values)
    if removed ~= nil then
      values[removed] = nil
    end
    tables.assign(values, changes)
    values.nodeName = outer.values.nodeName -- a name belongs to one node, not to those below it
    outer.derived[cause] = self:environmentOf(values)
  end
  return outer.derived[cause]
end

--- From here on the input means `node`. Within `node`, it still means what it did before.
---@param input ms.Node
---@param node ms.Node
function Builder:define(input, node)
  local before = self.environment.root
  local defined = tables.copy(before.defined)
  defined[input] = { node = node, environment = before }
  self.environment = self.environments:root(defined)
end

--- The shader compiler's name for a declaration, which it is given once, after those that it needs; 0 for none.
---@param declaration ms.Declaration?
---@return integer
function Builder:declare(declaration)
  if not declaration then
    return 0
  elseif not self.declarations[declaration] then
    local needs = {}
    for i, needed in ipairs(declaration.needs or needs) do
      needs[i] = self:declare(needed)
      declaration.discards = declaration.discards or needed.discards
    end
    declaration.discards = declaration.discards or declaration.text:find("%f[%w_]discard%s*;") ~= nil
    local list = #needs > 0 and ffi.new("ms_declaration[?]", #needs, needs) or nil
    local text = tiles.fitGlsl(self, declaration.text)
    self.declarations[declaration] = C.ms_shader_declare(self.shader, text, list, #needs)
  end
  if declaration.discards then
    self.discardCount, self.discardsInGlsl = self.discardCount + 1, true
  end
  return self.declarations[declaration]
end

local STAGES = { vertex = C.MS_STAGE_VERTEX, fragment = C.MS_STAGE_FRAGMENT, compute = C.MS_STAGE_COMPUTE }

--- Has a region run though no output needs its value, as one that discards must.
---@param region integer
function Builder:addEffect(region)
  self.discardCount = self.discardCount + 1
  C.ms_shader_effect(self.shader, STAGES[self.stage], region)
end

---@param stage "vertex"|"fragment"
---@param target ms.Node an output or a built-in, from nodes/pipeline.lua
---@param node ms.Node
function Builder:assign(stage, target, node)
  local value = self:lowerIn(stage, node)
  C.ms_shader_assign(self.shader, STAGES[stage], self:lowerIn(stage, target), value)
end

--- A function that is emitted from nodes.
---@class ms.EmittedFunction
---@field name string
---@field parameters? ms.Node[] from pipeline.parameter
---@field isPrivate? boolean only nodes call it, and no hand-written GLSL
---@field body fun(builder: ms.Builder): ms.Node? may assign outputs and discard, and gives the result if there is one

--- Adds it to a stage, unless it is there already.
---@param stage "vertex"|"fragment"|"compute"
---@param emitted ms.EmittedFunction
---@return integer declaration
function Builder:addFunction(stage, emitted)
  local key, outer, parameters = stage .. " " .. emitted.name, self.stage, {}
  if self.shared[key] then
    return self.shared[key]
  end
  self.stage = stage
  C.ms_shader_function_begin(self.shader)
  local result = emitted.body(self)
  local value = result and self:lower(result) or 0
  for i, parameter in ipairs(emitted.parameters or {}) do
    parameters[i] = self:lower(parameter)
  end
  local list = #parameters > 0 and ffi.new("ms_value[?]", #parameters, parameters) or nil
  self.shared[key] =
    C.ms_shader_function_end(self.shader, STAGES[stage], emitted.name, list, #parameters, value, not emitted.isPrivate)
  self.stage = outer
  return self.shared[key]
end

--- What a program asks of the renderer, in each frame that draws it: a texture to be drawn first, or a table filled.
--- It is only data. One with a `flag` asks for nothing, and only tells of the program.
---@class ms.Need
---@field kind? string the module of render/jobs that provides for it
---@field flag? string
---@field slot? ms.Source where the program finds the texture
---@field [string] any

---@generic T: ms.Need
---@param need T
---@return T
function Builder:need(need)
  local needs = self.needs
  if not needs[need] then
    needs[need], needs[#needs + 1] = true, need
  end
  return need
end

return Builder
