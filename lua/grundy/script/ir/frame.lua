--- One function's registers and upvalues, while its bytecode is lifted into a chart.
local Cells = require "grundy.script.ir.cells"
local Chart = require "grundy.script.ir.chart"
local types = require "grundy.script.ir.types"

--- A unit as one program has it.
---@class grundy.Member
---@field number integer
---@field unit grundy.Unit
---@field facts table<integer, string> by slot, what all its closures capture there; see Frame:captured
---@field doubts table<string, boolean> the kinds of guess that are not made in it; see types.lua
---@field is_moves? boolean
---@field is_called_unseen? boolean by the solver, or after being found in a table

--- What is known about a function that compiled code can call.
---@class grundy.Routine
---@field member grundy.Member
---@field body grundy.Body
---@field upvalues table<integer, { type?: integer, routine?: grundy.Routine, is_itself?: boolean }>

--- What the charts of one program share.
---@class grundy.Whole
---@field members grundy.Member[]
---@field outermost grundy.Routine[] of each member
---@field has_metatables boolean some table may have one
---@field room integer the instructions that inlining may still add
---@field forms table<string|integer, any> see scalars.lua

---@class grundy.Frame
---@field chart grundy.Chart
---@field whole grundy.Whole
---@field member grundy.Member
---@field body grundy.Body
---@field closure grundy.Term the function itself
---@field caller? grundy.Frame if it is inlined
---@field extras? grundy.Term[] what `...` stands for, if it is inlined
---@field is_nested? boolean Lua would run it on the C stack
---@field base integer its registers are variables from this on
---@field cells grundy.Cells
---@field instruction grundy.Instruction the one being lifted
---@field tuple? grundy.Term the last that may stand for any number of values
---@field loops table<grundy.Instruction, string> "ipairs", "pairs" or "copy", for the end of each such loop
---@field returns { block: grundy.Block, values: grundy.Term }[]
local Frame = {}
Frame.__index = Frame

local FACTS = { integer = types.INTEGER, float = types.FLOAT, string = types.STRING, table = types.TABLE }

---@param chart grundy.Chart
---@param whole grundy.Whole
---@param routine { member: grundy.Member, body: grundy.Body }
---@param closure grundy.Term
---@return grundy.Frame
function Frame.new(chart, whole, routine, closure)
  local body, base = routine.body, chart.registers
  chart.registers = base + body.prototype.registers + 1
  return setmetatable({ chart = chart, whole = whole, member = routine.member, body = body, closure = closure,
    base = base, cells = Cells.new(body), instruction = body.instructions[1], loops = {}, returns = {} }, Frame)
end

--- Whether a guess of that kind has proved false in this unit.
---@param kind "integer"|"string"|"move"
---@return boolean
function Frame:doubts(kind) return self.member.doubts[kind] end

--- The name of the builtin that a path leads to, if it does.
---@param path any
---@return string?
function Frame:builtin_at(path)
  return type(path) == "table" and (self.member.facts[path.slot] or ""):match "^builtin (.*)" or nil
end

--- The value of a path, unless only running the rule can follow it. A fact is "unresolved", the name of a type,
--- "builtin" and a name, "unit" and a member's number, or nil.
---@param path any
---@return grundy.Term?
function Frame:captured(path)
  local fact = type(path) == "table" and (self.member.facts[path.slot] or "")
  if not fact or fact == "unresolved" then return nil end
  local node = self.chart:add("captured", path.slot, self.closure)
  node.builtin, node.routine = self:builtin_at(path), self.whole.outermost[tonumber(fact:match "^unit (.*)" or "")]
  node.declared = (node.builtin or node.routine) and types.FUNCTION or FACTS[fact]
  return node
end

--- The variable that holds a register's cell.
---@param register integer
---@return integer
function Frame:cell_of(register) return -1 - self.base - register end

--- An upvalue as a closure holds it, which may be a cell.
---@param index integer
---@return grundy.Term
function Frame:upvalue(index)
  return self:captured(self.body.known_upvalues[index]) or self.chart:add("upvalue", index, self.closure)
end

---@param operand grundy.Operand
---@return grundy.Term
function Frame:read(operand)
  local chart = self.chart
  if type(operand) == "number" then
    if not self.cells:has(self.instruction, operand) then return chart:read(self.base + operand) end
    return chart:add("cell_get", nil, chart:read(self:cell_of(operand)))
  end
  if not operand.upvalue then return Chart.constant(operand.constant) end
  local value = self:upvalue(operand.upvalue)
  return self.body.shared_upvalues[operand.upvalue] and chart:add("cell_get", nil, value) or value
end

---@param register integer
---@param value grundy.Term
function Frame:write(register, value)
  local chart = self.chart
  if not self.cells:has(self.instruction, register) then return chart:write(self.base + register, value) end
  chart:add("cell_set", nil, chart:read(self:cell_of(register)), value)
end

--- Adds a node whose inputs are those given, and then the instruction's.
---@param op string
---@param detail any
---@param ... grundy.Term
---@return grundy.Term
function Frame:add_with_inputs(op, detail, ...)
  local instruction = self.instruction
  local node = { op = op, detail = detail, site = self.chart.site, is_open = instruction.is_open, ... }
  for i, input in ipairs(instruction.inputs) do
    node[#node + 1] = node.is_open and i == #instruction.inputs and self.tuple or self:read(input)
  end
  return self.chart:push(node)
end

--- Puts the values of a tuple in `count` registers from `first`, or keeps it for the next instruction.
---@param tuple grundy.Term
---@param first integer
---@param count integer
function Frame:receive(tuple, first, count)
  if self.instruction.gives_open then self.tuple = tuple return end
  tuple.wanted = count
  for i = 1, count do self:write(first + i - 1, self.chart:add("result", i, tuple)) end
end

---@param value grundy.Term
---@return grundy.Term
function Frame:as_table(value) return self.chart:add("expect", "table", value) end

return Frame
