--- Turns a function's bytecode into nodes that assume nothing about types.
local Chart = require "grundy.script.ir.chart"
local loops = require "grundy.script.ir.loops"

local constant = Chart.constant

--- It returns the blocks from which to go on to the instruction's `target` and `next`, unless it simply goes on.
---@alias grundy.Lifter fun(frame: grundy.Frame, instruction: grundy.Instruction): grundy.Block?, grundy.Block?
---@type table<string, grundy.Lifter>
local LIFT = setmetatable({}, { __index = loops })

function LIFT.nothing() end
function LIFT.close() end
function LIFT.jump(frame) return frame.chart.here end
function LIFT.to_close(frame) frame.chart:add("give_up", "GR_LEFT_TO_LUA") end
function LIFT.copy(frame, instruction) frame:write(instruction.a, frame:read(instruction.inputs[1])) end

function LIFT.clear(frame, instruction)
  for i = 0, instruction.outputs - 1 do frame:write(instruction.a + i, constant(nil)) end
end

for kind, op in pairs { arithmetic = "arithmetic", negate = "not", length = "length", concat = "concat",
  new_list = "new_list" } do
  LIFT[kind] = function(frame, instruction)
    frame:write(instruction.a, frame:add_with_inputs(op, instruction.operator))
  end
end

function LIFT.new_table(frame, instruction)
  frame:write(instruction.a, frame.chart:add("new_table", ("%d, %d"):format(instruction.items, instruction.pairs)))
end

function LIFT.set_items(frame, instruction)
  frame:add_with_inputs("set_items", instruction.items, frame:as_table(frame:read(instruction.a)))
end

function LIFT.set_upvalue(frame, instruction)
  local chart, index = frame.chart, instruction.upvalue --[[@as integer]]
  if frame.body.shared_upvalues[index] then
    chart:add("cell_set", nil, frame:upvalue(index), frame:read(instruction.inputs[1]))
  else
    chart:add("give_up", "GR_WRITES_CAPTURED")
  end
end

function LIFT.get(frame, instruction)
  local holder, key = table.unpack(instruction.inputs)
  frame:write(instruction.a, frame:captured(instruction.path)
    or frame.chart:add("get", nil, frame:as_table(frame:read(holder)), frame:read(key)))
end

function LIFT.set(frame, instruction)
  local holder, key, value = table.unpack(instruction.inputs)
  if type(holder) == "table" and type(frame.body.known_upvalues[holder.upvalue]) == "table" then
    frame.chart:add("give_up", "GR_WRITES_CAPTURED")
  else
    frame.chart:add("set", instruction.is_new_field and "new", frame:as_table(frame:read(holder)), frame:read(key),
      frame:read(value))
  end
end

--- Where no table has a class, a method with a name from the string library is guessed to be a string's.
function LIFT.method(frame, instruction)
  local chart = frame.chart
  local object, key = frame:read(instruction.inputs[1]), frame:read(instruction.inputs[2])
  local method = frame:captured(instruction.path) or constant(nil)
  if method.builtin and not (frame.whole.has_metatables or frame:doubts "string") then
    object = chart:add("expect", "string", object)
  else
    method = chart:add("method", nil, object, key, method)
  end
  frame:write(instruction.a, method)
  frame:write(instruction.a + 1, object)
end

function LIFT.branch(frame, instruction)
  local chart, operator, inputs = frame.chart, instruction.operator, instruction.inputs
  local first = frame:read(inputs[1])
  local test = first
  if operator == "==" then
    test = chart:add("equal", nil, first, frame:read(inputs[2]))
  elseif operator ~= "true" then
    test = chart:add("less", operator, first, frame:read(inputs[2]))
  end
  local jumps, stays = chart:branch(test)
  if not instruction.jumps_if then jumps, stays = stays, jumps end
  chart.here = jumps
  if instruction.outputs > 0 then frame:write(instruction.a, first) end
  return jumps, stays
end

function LIFT.call(frame, instruction)
  if loops.begin_traversal(frame, instruction) then return end
  local call = frame:add_with_inputs "call"
  call.frame, call.is_nested = frame, frame.is_nested
  frame:receive(call, instruction.a, instruction.outputs)
end

function LIFT.vararg(frame, instruction)
  local chart = frame.chart
  frame:receive(frame.extras and chart:add("values", nil, table.unpack(frame.extras))
    or chart:add("varargs", frame.body.prototype.parameters), instruction.a, instruction.outputs)
end

LIFT["return"] = function(frame)
  frame.returns[#frame.returns + 1] = { values = frame:add_with_inputs "values", block = frame.chart.here }
end

--- A closure needs no copy of what it can read among the unit's captured values.
function LIFT.closure(frame, instruction)
  local chart, child = frame.chart, frame.member.unit.body_of[instruction.child]
  local closure = { op = "closure", site = chart.site, member = frame.member, body = child, frame.closure }
  for i, upvalue in ipairs(child.prototype.upvalues) do
    local index = upvalue.index
    closure[i + 1] = type(child.known_upvalues[i]) == "table" and constant(nil)
      or not upvalue.is_local and frame:upvalue(index + 1)
      or child.shared_upvalues[i] and chart:read(frame:cell_of(index))
      or index == instruction.a and { op = "itself", site = 0 } or frame:read(index)
  end
  frame:write(instruction.a, chart:push(closure))
end

---@param instructions grundy.Instruction[]
---@return table<integer, integer> # how many instructions lead to each place; the start counts as one
local function count_ways_in(instructions)
  local ways = { 1 }
  for _, instruction in ipairs(instructions) do
    local following, target = instruction.kind ~= "nothing" and instruction.next, instruction.target
    if following then ways[following] = (ways[following] or 0) + 1 end
    if target then ways[target] = (ways[target] or 0) + 1 end
  end
  return ways
end

--- Adds the function's code at the end of the chart's current block, and lists in the frame where it returns.
---@param frame grundy.Frame
---@param arguments grundy.Term[] one for each parameter
return function(frame, arguments)
  local chart, instructions = frame.chart, frame.body.instructions
  local ways, blocks, pending = count_ways_in(instructions), {}, {}

  ---@param block grundy.Block
  ---@param from? grundy.Instruction
  ---@param place integer
  local function go_on(block, from, place)
    chart.here = block
    for _, register in ipairs(frame.cells.at[place] and frame.cells:made(from, place) or {}) do
      chart:write(frame:cell_of(register), chart:add("new_cell", nil, chart:read(frame.base + register)))
    end
    local is_first = not blocks[place]
    blocks[place] = blocks[place] or ways[place] == 1 and block or Chart.block()
    if ways[place] ~= 1 then chart:jump(blocks[place]) end
    if is_first then pending[#pending + 1] = place end
  end

  for i, argument in ipairs(arguments) do chart:write(frame.base + i - 1, argument) end
  go_on(chart.here, nil, 1)
  while #pending > 0 do
    local instruction = instructions[table.remove(pending)]
    frame.instruction, chart.here = instruction, blocks[instruction.place]
    chart.site = Chart.site_of(frame.member.number, instruction.line)
    local jumps, stays = LIFT[instruction.kind](frame, instruction)
    if jumps then go_on(jumps, instruction, instruction.target) end
    if instruction.next then go_on(stays or chart.here, instruction, instruction.next) end
  end
end
