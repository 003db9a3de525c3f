--- Turns Lua's 83 opcodes into a few kinds of instruction, each with its inputs, outputs and successors.

--- A register's number, a constant, or an upvalue's number from 1.
---@alias grundy.Operand integer|{ constant: any, is_constant: true }|{ upvalue: integer }

--- It writes the `outputs` registers from `a` on, unless its kind says otherwise. A list of values is
--- *open* if its last may stand for any number of them, as a call or `...` may.
---@class grundy.Instruction
---@field kind string
---@field place integer
---@field line integer
---@field a integer
---@field inputs grundy.Operand[]
---@field outputs integer
---@field is_open? boolean its last input
---@field gives_open? boolean its one output
---@field next? integer the place that follows, unless it jumps or returns
---@field target? integer the place that it may jump to
---@field is_target? boolean something jumps to it
---@field operator? string
---@field jumps_if? boolean
---@field items? integer how many a new table should have room for, or how many a table has already
---@field pairs? integer
---@field is_new_field? boolean it sets a string key that a small new table has room for, and cannot have yet
---@field upvalue? integer
---@field child? grundy.Prototype
---@field first_output? integer where that is not `a`
---@field path? grundy.Path what it reads from outside the rule; see captures.lua

local OPCODES = {}
for name in ([[MOVE LOADI LOADF LOADK LOADKX LOADFALSE LFALSESKIP LOADTRUE LOADNIL GETUPVAL SETUPVAL GETTABUP GETTABLE
  GETI GETFIELD SETTABUP SETTABLE SETI SETFIELD NEWTABLE SELF ADDI ADDK SUBK MULK MODK POWK DIVK IDIVK BANDK BORK BXORK
  SHRI SHLI ADD SUB MUL MOD POW DIV IDIV BAND BOR BXOR SHL SHR MMBIN MMBINI MMBINK UNM BNOT NOT LEN CONCAT CLOSE TBC JMP
  EQ LT LE EQK EQI LTI LEI GTI GEI TEST TESTSET CALL TAILCALL RETURN RETURN0 RETURN1 FORLOOP FORPREP TFORPREP TFORCALL
  TFORLOOP SETLIST CLOSURE VARARG VARARGPREP EXTRAARG]]):gmatch("%S+") do
  OPCODES[#OPCODES + 1] = name
end

--- Lua's numbers for the metamethods __sub and __shl.
local SUBTRACTION, LEFT_SHIFT = 7, 16

---@param value any
---@return grundy.Operand
local function constant(value) return { constant = value, is_constant = true } end

---@param kind string
---@param outputs integer
---@param ... grundy.Operand
---@return table
local function new(kind, outputs, ...) return { kind = kind, outputs = outputs, inputs = { ... } } end

---@param instruction table
---@param fields table
---@return table
local function with(instruction, fields)
  for key, value in pairs(fields) do instruction[key] = value end
  return instruction
end

--- The fields of an instruction, and the functions that read its neighbours and constants.
---@class grundy.Word
---@field a integer
---@field b integer
---@field c integer
---@field k boolean
---@field bx integer
---@field place integer
---@field prototype grundy.Prototype
---@field before grundy.Instruction[] those decoded so far

---@param w grundy.Word
---@param index integer
local function listed(w, index) return constant(w.prototype.constants[index]) end

---@param w grundy.Word
local function stored(w) return w.k and listed(w, w.c) or w.c end

---@param w grundy.Word
local function extra(w) return w.prototype.words[w.place + 1] >> 7 end

---@param w grundy.Word
---@param place integer of a JMP
local function destination(w, place) return place + 1 + (w.prototype.words[place] >> 7) - 0xffffff end

--- An instruction on `count` registers from `first`. With a negative count they run to the open result before.
---@param w grundy.Word
---@param kind string
---@param first integer
---@param count integer
local function on_range(w, kind, first, count)
  local instruction = new(kind, 0)
  instruction.is_open = count < 0
  for register = first, count < 0 and w.before[w.place - 1].a or first + count - 1 do
    instruction.inputs[register - first + 1] = register
  end
  return instruction
end

---@param instruction table
---@param count integer negative for an open result
local function giving(instruction, count)
  return with(instruction, { outputs = count < 0 and 1 or count, gives_open = count < 0 })
end

--- A comparison is followed by the jump that it may take.
---@param w grundy.Word
---@param operator string
---@param ... grundy.Operand
local function branch(w, operator, ...)
  return with(new("branch", 0, ...),
    { operator = operator, jumps_if = w.k, target = destination(w, w.place + 1), next = w.place + 2 })
end

---@param operator string
---@param ... grundy.Operand
local function arithmetic(operator, ...) return with(new("arithmetic", 1, ...), { operator = operator }) end

---@param w grundy.Word
local function immediate(w) return constant(w.c == 0 and w.b - 127 or w.b - 127.0) end

--- Lua writes `2 * x` as `x * 2`, and `x - 1` as `x + -1`. A metamethod must get what the source says, and the next
--- word has that. Only `x - 0` stays as Lua has it, since for the float -0.0 that makes a difference.
---@param w grundy.Word
---@param operator string
---@param value number
local function with_constant(w, operator, value)
  local next_word = w.prototype.words[w.place + 1]
  local event, is_flipped = next_word >> 24, next_word >> 15 & 1 == 1
  local written = operator == "ADD" and event == SUBTRACTION and value ~= 0 and "SUB"
    or operator == "SHR" and event == LEFT_SHIFT and "SHL"
  if written then return arithmetic(written, w.b, constant(-value)) end
  return is_flipped and arithmetic(operator, constant(value), w.b) or arithmetic(operator, w.b, constant(value))
end

local function nothing() return new("nothing", 0) end

---@type table<string, fun(w: grundy.Word): table>
local DECODE = {
  MOVE = function(w) return new("copy", 1, w.b) end,
  LOADI = function(w) return new("copy", 1, constant(w.bx - 0xffff)) end,
  LOADF = function(w) return new("copy", 1, constant(w.bx - 65535.0)) end,
  LOADK = function(w) return new("copy", 1, listed(w, w.bx)) end,
  LOADKX = function(w) return new("copy", 1, listed(w, extra(w))) end,
  LOADFALSE = function() return new("copy", 1, constant(false)) end,
  LFALSESKIP = function(w) return with(new("copy", 1, constant(false)), { next = w.place + 2 }) end,
  LOADTRUE = function() return new("copy", 1, constant(true)) end,
  LOADNIL = function(w) return new("clear", w.b + 1) end,
  GETUPVAL = function(w) return new("copy", 1, { upvalue = w.b + 1 }) end,
  SETUPVAL = function(w) return with(new("set_upvalue", 0, w.a), { upvalue = w.b + 1 }) end,
  GETTABUP = function(w) return new("get", 1, { upvalue = w.b + 1 }, listed(w, w.c)) end,
  GETTABLE = function(w) return new("get", 1, w.b, w.c) end,
  GETI = function(w) return new("get", 1, w.b, constant(w.c)) end,
  GETFIELD = function(w) return new("get", 1, w.b, listed(w, w.c)) end,
  SETTABUP = function(w) return new("set", 0, { upvalue = w.a + 1 }, listed(w, w.b), stored(w)) end,
  SETTABLE = function(w) return new("set", 0, w.a, w.b, stored(w)) end,
  SETI = function(w) return new("set", 0, w.a, constant(w.b), stored(w)) end,
  SETFIELD = function(w) return new("set", 0, w.a, listed(w, w.b), stored(w)) end,
  NEWTABLE = function(w) return with(new("new_table", 1), { items = w.c, pairs = w.b > 0 and 1 << w.b - 1 or 0 }) end,
  SELF = function(w) return new("method", 2, w.b, stored(w)) end,
  ADDI = function(w) return with_constant(w, "ADD", w.c - 127) end,
  SHRI = function(w) return with_constant(w, "SHR", w.c - 127) end,
  SHLI = function(w) return arithmetic("SHL", constant(w.c - 127), w.b) end,
  UNM = function(w) return arithmetic("UNM", w.b, w.b) end,
  BNOT = function(w) return arithmetic("BNOT", w.b, w.b) end,
  NOT = function(w) return new("negate", 1, w.b) end,
  LEN = function(w) return new("length", 1, w.b) end,
  CONCAT = function(w) return giving(on_range(w, "concat", w.a, w.b), 1) end,
  CLOSE = function() return new("close", 0) end,
  TBC = function(w) return new("to_close", 0, w.a) end,
  JMP = function(w) return with(new("jump", 0), { target = destination(w, w.place), next = false }) end,
  EQ = function(w) return branch(w, "==", w.a, w.b) end,
  LT = function(w) return branch(w, "<", w.a, w.b) end,
  LE = function(w) return branch(w, "<=", w.a, w.b) end,
  EQK = function(w) return branch(w, "==", w.a, listed(w, w.b)) end,
  EQI = function(w) return branch(w, "==", w.a, immediate(w)) end,
  LTI = function(w) return branch(w, "<", w.a, immediate(w)) end,
  LEI = function(w) return branch(w, "<=", w.a, immediate(w)) end,
  GTI = function(w) return branch(w, "<", immediate(w), w.a) end,
  GEI = function(w) return branch(w, "<=", immediate(w), w.a) end,
  TEST = function(w) return branch(w, "true", w.a) end,
  -- It copies only if it jumps, so what the register held is an input too.
  TESTSET = function(w) return with(branch(w, "true", w.b, w.a), { outputs = 1 }) end,
  CALL = function(w) return giving(on_range(w, "call", w.a, w.b > 0 and w.b or -1), w.c - 1) end,
  -- A RETURN of its open result follows.
  TAILCALL = function(w) return giving(on_range(w, "call", w.a, w.b > 0 and w.b or -1), -1) end,
  RETURN = function(w) return with(on_range(w, "return", w.a, w.b - 1), { next = false }) end,
  RETURN0 = function() return with(new("return", 0), { next = false }) end,
  RETURN1 = function(w) return with(new("return", 0, w.a), { next = false }) end,
  FORPREP = function(w)
    return with(on_range(w, "begin_count", w.a, 3), { target = w.place + w.bx + 2, outputs = 4 })
  end,
  FORLOOP = function(w) return with(new("count", 1), { target = w.place + 1 - w.bx, first_output = w.a + 3 }) end,
  TFORPREP = function(w)
    return with(on_range(w, "begin_iteration", w.a, 4), { target = w.place + 1 + w.bx, next = false })
  end,
  -- With the TFORLOOP that follows it.
  TFORCALL = function(w)
    local target = w.place + 2 - (w.prototype.words[w.place + 1] >> 15)
    return with(on_range(w, "iterate", w.a, 3),
      { target = target, next = w.place + 2, first_output = w.a + 4, outputs = w.c })
  end,
  CLOSURE = function(w) return with(new("closure", 1), { child = w.prototype.children[w.bx + 1] }) end,
  VARARG = function(w) return giving(new("vararg", 0), w.c - 1) end,
  TFORLOOP = nothing, MMBIN = nothing, MMBINI = nothing, MMBINK = nothing, VARARGPREP = nothing, EXTRAARG = nothing,
}

for operator in ("ADD SUB MUL MOD POW DIV IDIV BAND BOR BXOR SHL SHR"):gmatch("%S+") do
  DECODE[operator] = function(w) return arithmetic(operator, w.b, w.c) end
  DECODE[operator .. "K"] = function(w) return with_constant(w, operator, w.prototype.constants[w.c]) end
end

--- A table that is written as a plain list is made only now, when its first items are known.
function DECODE.SETLIST(w)
  local instruction = on_range(w, "set_items", w.a + 1, w.b > 0 and w.b or -1)
  instruction.items = w.c + (w.k and extra(w) << 8 or 0)
  local place = w.place - 1
  while w.before[place].a ~= w.a or not w.before[place].pairs do place = place - 1 end
  if instruction.items > 0 or w.before[place].pairs > 0 then return instruction end
  w.before[place].kind = "clear"
  return with(instruction, { kind = "new_list", outputs = 1 })
end

--- A long name, or any name in a function with many constants, is first put in a register.
---@param instruction grundy.Instruction
---@param before? grundy.Instruction
local function restore_name(instruction, before)
  if instruction.kind ~= "get" and instruction.kind ~= "method" or instruction.is_target then return end
  local loaded = before and before.kind == "copy" and before.a == instruction.inputs[2] and before.inputs[1]
  if type(loaded) == "table" and type(loaded.constant) == "string" then instruction.inputs[2] = loaded end
end

--- A table with room for more than this has an index, as in csrc/script/native/tables.c.
local FEW_PAIRS = 8

--- Follows the straight code after a table is made, for as long as nothing else can have touched the table.
---@param all grundy.Instruction[]
---@param made grundy.Instruction
local function mark_new_fields(all, made)
  local names, room = {}, made.pairs <= FEW_PAIRS and made.pairs or 0
  for place = made.place + 1, #all do
    local instruction = all[place]
    local holder, key, value = table.unpack(instruction.inputs)
    if room == 0 or instruction.is_target or instruction.target or instruction.kind == "closure" then return end
    if instruction.kind == "set" and holder == made.a then
      local name = type(key) == "table" and key.constant
      if type(name) ~= "string" or names[name] or value == made.a then return end
      instruction.is_new_field, names[name], room = true, true, room - 1
    elseif instruction.kind ~= "nothing" then
      if instruction.a <= made.a then return end
      for _, input in ipairs(instruction.inputs) do
        if input == made.a then return end
      end
    end
  end
end

--- The instructions of a function by their places, from 1.
---@param prototype grundy.Prototype
---@return grundy.Instruction[]
return function(prototype)
  local all = {}
  local w = { prototype = prototype, before = all }
  for place, word in ipairs(prototype.words) do
    w.place, w.a, w.b, w.c, w.bx = place, word >> 7 & 255, word >> 16 & 255, word >> 24, word >> 15
    w.k = word >> 15 & 1 == 1
    local instruction = DECODE[OPCODES[(word & 127) + 1]](w)
    instruction.place, instruction.a, instruction.line = place, w.a, prototype.lines[place] or prototype.first_line
    instruction.next = instruction.next == nil and place + 1 or instruction.next or nil
    all[place] = instruction
  end
  for _, instruction in ipairs(all) do
    while instruction.next and all[instruction.next].kind == "nothing" do instruction.next = instruction.next + 1 end
    if instruction.target then all[instruction.target].is_target = true end
  end
  for place, instruction in ipairs(all) do restore_name(instruction, all[place - 1]) end
  for _, instruction in ipairs(all) do
    if instruction.kind == "new_table" then mark_new_fields(all, instruction) end
  end
  return all
end
