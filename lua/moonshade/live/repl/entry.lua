-- Turns what was typed into a function: an expression or statements, with the locals of earlier entries in scope.

local locals = require("moonshade.live.locals")
local report = require("moonshade.live.report")
local scope = require("moonshade.live.repl.scope")
local tailCalls = require("moonshade.base.tail_calls")

local entry = { FILE = "repl" }

local function compile(code)
  return tailCalls.load(code .. "\n", "=" .. entry.FILE, "t", scope.environment)
end

---@param problem string?
local function isUnfinished(problem)
  return problem ~= nil and problem:find("near '<eof>'$") ~= nil
end

local function keep(closures)
  locals.collect(closures, scope.locals)
end

--- The earlier locals are declared around the body, and then joined to the variables that they were.
---@param body string
---@param code string
---@return function?
---@return string? problem
local function enclose(body, code)
  local names = { "__keep" }
  for _, name in ipairs(locals.namesIn(code)) do
    names[#names + 1] = scope.locals[name] and name or nil
  end
  local outer, problem = compile(("local %s = ... return function(...) %s\nend"):format(table.concat(names, ","), body))
  if not outer then
    return nil, problem
  end
  local made = outer(keep)
  for index = 1, debug.getinfo(made, "u").nups do
    local cell = scope.locals[debug.getupvalue(made, index)]
    if cell then
      debug.upvaluejoin(made, index, cell, 1)
    end
  end
  return made
end

--- Of the two readings' complaints, the one about what was probably meant.
local function likelier(code, asStatements, asExpression)
  local isExpression = code:find("^%s*[^%a_%s]") or asStatements:find("'=' expected", 1, true)
  local problem = isExpression and asExpression or asStatements
  local lookalike = report.lookalikeIn(code)
  return lookalike and ("%s (there is %s in it)"):format(problem, lookalike) or problem
end

---@param typed string
---@param firstLine integer its number in messages
---@return function? run
---@return string? problem
---@return boolean? isUnfinished whether more lines could mend it
function entry.compile(typed, firstLine)
  local code = ("\n"):rep(firstLine - 1) .. typed
  local isExpression, asExpression = compile("return " .. code)
  if isExpression and not code:find("^%s*;") then
    return enclose("return " .. code, typed)
  end
  local areStatements, asStatements = compile(code)
  if not areStatements then
    local unfinished = isUnfinished(asStatements) and asStatements or isUnfinished(asExpression) and asExpression
    return nil, unfinished or likelier(typed, asStatements, asExpression), unfinished ~= false
  end
  -- Nothing may follow a `return`.
  local keeping = enclose(("%s\n__keep%s"):format(code, locals.closuresFor(typed, true)), typed)
  if keeping then
    return keeping
  end
  return enclose(code, typed)
end

return entry
