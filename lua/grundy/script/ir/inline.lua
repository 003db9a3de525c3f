--- Puts the code of a known function in the place of its call, where that is small, or would let a closure, a
--- variable's cell or `move` be seen through.
local Frame = require "grundy.script.ir.frame"
local Chart = require "grundy.script.ir.chart"
local lift = require "grundy.script.ir.lift"

--- In instructions. A function of the first size is no longer than its call.
local TINY, SMALL, LARGE = 12, 60, 250

---@param routine grundy.Routine|grundy.Term
---@return boolean
local function is_recursive(routine)
  for i = 2, #routine do
    if routine[i].op == "itself" then return true end
  end
  for _, upvalue in pairs(routine.upvalues or {}) do
    if upvalue.is_itself then return true end
  end
  for _, fact in pairs(routine.body.number == 1 and routine.member.facts or {}) do
    if fact == "unit " .. routine.member.number then return true end
  end
  return false
end

--- Whether a recursive closure has `move`, and calls itself in one place. That is how people write loops that nest to
--- a depth which is a parameter, and is seldom more than this.
local DEEPEST_NEST = 5

---@param closure grundy.Routine|grundy.Term
---@return boolean
local function is_nest_of_loops(closure)
  local has_move, calls = false, 0
  for i = 2, #closure do has_move = has_move or closure[i].op == "expect" and closure[i].detail == "move" end
  for _, instruction in ipairs(closure.body.instructions) do
    local upvalue = instruction.kind == "copy" and type(instruction.inputs[1]) == "table"
      and instruction.inputs[1].upvalue
    if upvalue and closure[upvalue + 1] and closure[upvalue + 1].op == "itself" then calls = calls + 1 end
  end
  return has_move and calls == 1
end

--- Whether a function returns in one place, or always the same number of values.
---@param body grundy.Body
---@return boolean
local function has_steady_results(body)
  local instructions, first = body.instructions, nil
  for place, instruction in ipairs(instructions) do
    local before = instructions[place - 1]
    if instruction.kind == "return" and (instruction.is_target or not before or before.kind ~= "return") then
      if first and (first.is_open or instruction.is_open or #first.inputs ~= #instruction.inputs) then return false end
      first = instruction
    end
  end
  return true
end

--- The function to inline for a call, if any.
---@param call grundy.Term
---@param whole grundy.Whole
---@return grundy.Routine|grundy.Term|nil
local function chosen_for(call, whole)
  local routine = call[1].op == "closure" and call[1] or call[1].routine
  if not routine then return nil end
  local body, frame, depth = routine.body, call.frame, 0
  while frame do depth, frame = depth + (frame.body == body and 1 or 0), frame.caller end
  if (depth > 0 or is_recursive(routine)) and not (depth < DEEPEST_NEST and is_nest_of_loops(routine)) then
    return nil
  end
  if call.is_open and body.prototype.is_vararg or not (call.wanted or has_steady_results(body)) then return nil end
  local size, reveals = #body.instructions, false
  for _, input in ipairs(call) do
    reveals = reveals or input.op == "closure" or input.op == "expect" and input.detail == "move"
  end
  if size > (reveals and LARGE or SMALL) or size > whole.room + TINY then return nil end
  whole.room = whole.room - math.max(size - TINY, 1)
  return routine
end

--- Adds the code of a call, and returns the tuple of its results.
---@param chart grundy.Chart
---@param whole grundy.Whole
---@param call grundy.Term
---@param routine grundy.Routine|grundy.Term
---@return grundy.Term
local function expand(chart, whole, call, routine)
  local frame, arguments = Frame.new(chart, whole, routine, call[1]), {}
  local given = chart:add("values", nil, table.unpack(call, 2))
  local parameters = routine.body.prototype.parameters
  given.is_open, frame.caller, frame.is_nested = call.is_open, call.frame, call.is_nested
  frame.extras = { table.unpack(given, parameters + 1) }
  for i = 1, parameters do arguments[i] = chart:add("result", i, given) end
  lift(frame, arguments)

  local returns, after = frame.returns, Chart.block()
  if #returns == 1 then
    chart.here = returns[1].block
    return returns[1].values
  end
  local variables = {}
  for i = 1, call.wanted or returns[1] and #returns[1].values or 0 do variables[i] = {} end
  for _, exit in ipairs(returns) do
    chart.here = exit.block
    for i, variable in ipairs(variables) do chart:write(variable, chart:add("result", i, exit.values)) end
    chart:jump(after)
  end
  chart.here = after
  local results = chart:add "values"
  for i, variable in ipairs(variables) do results[i] = chart:read(variable) end
  return results
end

--- Inlines the calls that the chart has now, and says whether there were any.
---@param chart grundy.Chart
---@param whole grundy.Whole
---@return boolean
return function(chart, whole)
  local has_inlined = false
  for _, block in ipairs(chart.blocks) do
    local nodes, exit, to = block.nodes, block.exit, block.to
    chart.here, block.nodes = block, {}
    for _, node in ipairs(nodes) do
      local routine = node.op == "call" and chosen_for(node, whole)
      chart.site, has_inlined = node.site, has_inlined or routine and true or false
      if routine then node.same = expand(chart, whole, node, routine) else chart:push(node) end
    end
    chart.here.exit, chart.here.to = exit, to
    Chart.hand_over(block, chart.here)
  end
  if has_inlined then
    chart:bind_variables()
    chart:tidy()
  end
  return has_inlined
end
