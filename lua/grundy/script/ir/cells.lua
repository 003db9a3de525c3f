--- A local variable that changes after a closure has captured it lives in a *cell*. It moves there on the way to the
--- first closure that could capture it, and stays until its scope is closed.

---@param instruction grundy.Instruction
---@param register integer
---@return boolean
local function closes(instruction, register) return instruction.kind == "close" and instruction.a <= register end

---@class grundy.Cells
---@field at table<integer, table<integer, true>> by place, the registers that are in cells there
local Cells = {}
Cells.__index = Cells

---@param body grundy.Body
---@return grundy.Cells
function Cells.new(body)
  local at, instructions = {}, body.instructions
  for _, closure in ipairs(instructions) do
    for _, upvalue in ipairs(closure.child and closure.child.upvalues or {}) do
      local register = upvalue.index
      local pending = { upvalue.is_local and body.shared[register] and closure.place or nil }
      while #pending > 0 do
        local instruction = instructions[table.remove(pending)]
        local registers = at[instruction.place] or {}
        if not (registers[register] or closes(instruction, register)) then
          pending[#pending + 1] = instruction.next
          pending[#pending + 1] = instruction.target
        end
        at[instruction.place], registers[register] = registers, true
      end
    end
  end
  return setmetatable({ at = at }, Cells)
end

---@param instruction grundy.Instruction
---@param register integer
---@return boolean
function Cells:has(instruction, register) return self.at[instruction.place] and self.at[instruction.place][register] end

--- The registers that move to new cells on the way from one instruction, or from the start, to a place.
---@param from? grundy.Instruction
---@param place integer
---@return integer[]
function Cells:made(from, place)
  local registers = {}
  for register in pairs(self.at[place] or {}) do
    if not from or not self:has(from, register) or closes(from, register) then registers[#registers + 1] = register end
  end
  table.sort(registers)
  return registers
end

return Cells
