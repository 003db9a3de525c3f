--- Lifts `for` loops. Their state lies in the registers that Lua keeps for it. Each function returns the blocks from
--- which to go on to the instruction's `target` and its `next`, if it branches.
local Chart = require "grundy.script.ir.chart"

local constant = Chart.constant

local loops = {}

---@type grundy.Lifter
function loops.begin_count(frame, instruction)
  local chart, a = frame.chart, instruction.a
  local step = frame:read(a + 2)
  local first = chart:add("loop_first", nil, frame:read(a), step)
  local last = chart:add("loop_last", nil, first, frame:read(a + 1), step)
  frame:write(a, first)
  frame:write(a + 1, last)
  frame:write(a + 3, first)
  local runs, is_empty = chart:branch(chart:add("loop_test", "first", first, last, step))
  return is_empty, runs
end

---@type grundy.Lifter
function loops.count(frame, instruction)
  local chart, a = frame.chart, instruction.a
  local index, step = frame:read(a), frame:read(a + 2)
  local again, done = chart:branch(chart:add("loop_test", "later", index, frame:read(a + 1), step))
  chart.here = again
  index = chart:add("arithmetic", "ADD", index, step)
  frame:write(a, index)
  frame:write(a + 3, index)
  return again, done
end

--- The builtin that a call is plainly of. Its register is written just once, unless a jump lands after that.
---@param frame grundy.Frame
---@param call grundy.Instruction
---@return string?
local function builtin_called(frame, call)
  local instructions = frame.body.instructions
  for place = call.place - 1, 1, -1 do
    local before = instructions[place]
    if before.a == call.a and before.outputs > 0 then
      local source = before.kind == "copy" and before.inputs[1]
      local path = before.kind == "get" and before.path
        or type(source) == "table" and frame.body.known_upvalues[source.upvalue]
      return not instructions[place + 1].is_target and frame:builtin_at(path) or nil
    end
  end
end

--- The register of the table that a loop fills, if all it does is `to[key] = value`, as a rule's `copy` does.
---@param frame grundy.Frame
---@param begin grundy.Instruction
---@return integer?
local function copied_to(frame, begin)
  local instructions, a = frame.body.instructions, begin.a
  local set, iterate = instructions[begin.place + 1], instructions[begin.target]
  local to, key, value = table.unpack(set.inputs)
  local is_copy = set.kind == "set" and set.next == begin.target and iterate.outputs == 2 and key == a + 4
    and value == a + 5
  return is_copy and not frame.whole.has_metatables and math.type(to) and to < a and to --[[@as integer]] or nil
end

--- Begins a loop over `ipairs(t)` or `pairs(t)` without calling either, if that is what this call is for.
---@param frame grundy.Frame
---@param call grundy.Instruction
---@return boolean
function loops.begin_traversal(frame, call)
  local chart, a, following = frame.chart, call.a, frame.body.instructions[call.next]
  if #call.inputs ~= 2 or following.kind ~= "begin_iteration" or following.a ~= a or following.is_target then
    return false
  end
  local builtin = builtin_called(frame, call)
  if builtin ~= "ipairs" and builtin ~= "pairs" then return false end
  local subject = frame:as_table(call.is_open and chart:add("result", 1, frame.tuple) or frame:read(a + 1))
  local to = copied_to(frame, following)
  if to then
    chart:add("copy", builtin == "pairs" and "pairs" or "items", subject, frame:as_table(frame:read(to)))
    builtin = "copy"
  end
  frame:write(a, builtin == "pairs" and chart:add("order", nil, subject) or constant(nil))
  frame:write(a + 1, subject)
  frame:write(a + 2, constant(0))
  frame:write(a + 3, constant(nil))
  frame.loops[frame.body.instructions[following.target]] = builtin
  return true
end

--- A fourth value would have to be closed.
---@type grundy.Lifter
function loops.begin_iteration(frame, instruction)
  frame.chart:add("expect", "falsy", frame:read(instruction.a + 3))
  return frame.chart.here
end

---@param chart grundy.Chart
---@param value grundy.Term
---@return grundy.Block if_nil
---@return grundy.Block otherwise
local function branch_on_nil(chart, value) return chart:branch(chart:add("equal", nil, value, constant(nil))) end

--- Each adds the code for one step. It returns the block for after the last and leaves the chart in that for a round,
--- whose key and value it returns too.
---@type table<string, fun(frame: grundy.Frame, a: integer): grundy.Block, grundy.Term, grundy.Term>
local STEPS = {}

function STEPS.copy(frame)
  local round, done = frame.chart:branch(constant(false))
  frame.chart.here = round
  return done, constant(nil), constant(nil)
end

function STEPS.ipairs(frame, a)
  local chart = frame.chart
  local index = chart:add("arithmetic", "ADD", frame:read(a + 2), constant(1))
  local value = chart:add("get", nil, frame:read(a + 1), index)
  frame:write(a + 2, index)
  local done, round = branch_on_nil(chart, value)
  chart.here = round
  return done, index, value
end

function STEPS.pairs(frame, a)
  local chart, step = frame.chart, Chart.block()
  chart:jump(step)
  chart.here = step
  local order, place = frame:read(a), frame:read(a + 2)
  local has_more, done = chart:branch(chart:add("less", "<", place, chart:add("order_count", nil, order)))
  chart.here = has_more
  frame:write(a + 2, chart:add("arithmetic", "ADD", place, constant(1)))
  local value = chart:add("order_value", nil, frame:read(a + 1), order, place)
  local is_gone, round = branch_on_nil(chart, value)
  chart.here = is_gone
  chart:jump(step)
  chart.here = round
  return done, chart:add("order_key", nil, order, place), value
end

---@type grundy.Lifter
function loops.iterate(frame, instruction)
  local chart, a, step = frame.chart, instruction.a, STEPS[frame.loops[instruction]]
  if step then
    local done, key, value = step(frame, a)
    for i = 1, instruction.outputs do frame:write(a + 3 + i, i == 1 and key or i == 2 and value or constant(nil)) end
    return chart.here, done
  end
  local call = frame:add_with_inputs "call"
  call.frame, call.is_nested = frame, true
  frame:receive(call, a + 4, instruction.outputs)
  local control = frame:read(a + 4)
  frame:write(a + 2, control)
  local done, round = branch_on_nil(chart, control)
  return round, done
end

return loops
