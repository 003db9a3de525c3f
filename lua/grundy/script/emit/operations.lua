--- The C for the instructions that neither call nor loop.
local Writer = require "grundy.script.emit.writer"

---@type table<string, fun(w: grundy.Writer, instruction: grundy.Instruction): integer?>
local operations = {}

local ON_INTEGERS = {
  ADD = "%s + %s", SUB = "%s - %s", MUL = "%s * %s", BAND = "%s & %s", BOR = "%s | %s", BXOR = "%s ^ %s",
  MOD = "gr_floor_remainder(%s, %s)", IDIV = "gr_floor_divide(%s, %s)", UNM = "-%s", BNOT = "~%s",
  SHL = "gr_shift_left(%s, %s)", SHR = "gr_shift_left(%s, -%s)",
}
local IS_BITWISE = { BAND = true, BOR = true, BXOR = true, BNOT = true, SHL = true, SHR = true }

function operations.nothing() end

function operations.copy(w, instruction)
  local code, kind = w:value(instruction.inputs[1])
  w:assign(instruction.a, kind, "%s", code)
end

function operations.clear(w, instruction)
  for i = 0, instruction.outputs - 1 do w:assign(instruction.a + i, nil, "GR_NONE") end
end

---@param w grundy.Writer
local function refuse_write(w) w:add("give_up(run, %d, GR_WRITES_CAPTURED);", w:site()) end

function operations.set_upvalue(w, instruction)
  if not w.body.shared_upvalues[instruction.upvalue] then return refuse_write(w) end
  w:add("%s = %s;", w:any { upvalue = instruction.upvalue }, w:any(instruction.inputs[1]))
end

function operations.to_close(w) w:add "goto left_to_lua;" end

function operations.arithmetic(w, instruction)
  local operator, x, y = instruction.operator, instruction.inputs[1], instruction.inputs[2]
  local general = ("core.arithmetic(run, GR_%s, %s, %s)"):format(operator, w:any(x), w:any(y))
  local kind, divisor = IS_BITWISE[operator] and "int" or "real", Writer.integer_in(y)
  if not ON_INTEGERS[operator] then return w:assign(instruction.a, kind, "%s", general) end
  local quick = ON_INTEGERS[operator]:format(w:bits(x), w:bits(y))
  local is_power_of_two = divisor and divisor > 0 and divisor & divisor - 1 == 0
  if is_power_of_two and operator == "MOD" then quick = ("%s & %d"):format(w:bits(x), divisor - 1) end
  if is_power_of_two and operator == "IDIV" then
    quick = ("(int64_t)%s >> %.0f"):format(w:bits(x), math.log(divisor --[[@as integer]], 2))
  end
  local may_be_zero = (operator == "MOD" or operator == "IDIV") and (divisor or 0) == 0
  if w:assume_integers(x, y) then
    if may_be_zero then w:add("if (!%s) goto left_to_lua;", w:bits(y)) end
    return w:assign(instruction.a, "int", "GR_INT(%s)", quick)
  end
  local test = w:are_integers(x, y) .. (may_be_zero and " && " .. w:bits(y) or "")
  w:assign(instruction.a, kind, "%s ? GR_INT(%s) : %s", test, quick, general)
end

function operations.negate(w, instruction)
  w:assign(instruction.a, nil, "GR_BOOL(!GR_IS_TRUE(%s))", w:any(instruction.inputs[1]))
end

function operations.length(w, instruction)
  w:assign(instruction.a, "int", "length(run, %d, %s)", w:site(), w:any(instruction.inputs[1]))
end

function operations.concat(w, instruction) w:assign(instruction.a, "string", "core.concat(run, %s)", w:gather(1)) end

--- Only an integer can be the key of an item.
---@param w grundy.Writer
---@param key grundy.Operand
---@return boolean
local function may_be_item(w, key) return w:type_of(key) ~= "string" end

---@param w grundy.Writer
---@param holder grundy.Operand
---@param key grundy.Operand
---@return string
local function field(w, holder, key)
  local is_short = type(key) == "table" and type(key.constant) == "string" and #key.constant <= Writer.LONGEST_SHORT
  local format = may_be_item(w, key) and "get(run, %d, %s, %s)"
    or is_short and "(run->site = %d, get_field(run, %s, %s))" or "(run->site = %d, core.get(run, %s, %s))"
  return format:format(w:site(), w:any(holder), w:any(key))
end

function operations.get(w, instruction)
  local code, kind = w:captured(instruction.path)
  w:assign(instruction.a, kind, "%s", code or field(w, instruction.inputs[1], instruction.inputs[2]))
end

--- "method NAME" is that builtin if the object is a string.
function operations.method(w, instruction)
  local object, key = instruction.inputs[1], instruction.inputs[2]
  local code, kind = w:captured(instruction.path)
  local object_type, builtin = w:type_of(object), kind and kind:match("^builtin (.*)")
  w:declare "gr_any object;"
  w:add("object = %s;", w:any(object))
  w:assign(instruction.a, builtin and (object_type == "string" and kind or "method " .. builtin),
    "GR_IS_STRING(object) ? %s : %s", code or "GR_NONE", field(w, object, key))
  w:assign(instruction.a + 1, object_type, "object")
end

function operations.set(w, instruction)
  local holder, key, value = table.unpack(instruction.inputs)
  local path = type(holder) == "table" and w:captured(w.body.known_upvalues[holder.upvalue])
  if path then return refuse_write(w) end
  if instruction.is_new_field then return w:add("add_field(%s, %s, %s);", w:any(holder), w:any(key), w:any(value)) end
  w:declare "gr_pair pair;"
  if may_be_item(w, key) then w:add("if (!set_item(%s, %s, %s))", w:any(holder), w:any(key), w:any(value)) end
  w:add("pair.key = %s, pair.value = %s, run->site = %d, core.set(run, %s, &pair);",
    w:any(key), w:any(value), w:site(), w:any(holder))
end

function operations.new_table(w, instruction)
  w:assign(instruction.a, "table", "GR_ANY(GR_TABLE, core.new_table(run, %d, %d).bits)",
    instruction.items, instruction.pairs)
end

function operations.set_items(w, instruction)
  w:add("core.set_items(run, r%d, %d, %s);", instruction.a, instruction.items, w:gather(1))
end

function operations.jump(w, instruction) w:add("%s", w:jump(instruction.target)) end

---@param w grundy.Writer
---@param x grundy.Operand a register
---@param y grundy.Operand
---@return string
local function equality(w, x, y)
  local a, b, constant = w:any(x), w:any(y), type(y) == "table" and y.constant
  local is_long = type(constant) == "string" and #constant > Writer.LONGEST_SHORT
  if type(y) == "table" and not (math.type(constant) or is_long) then
    return ("(%s.tag == %s.tag && %s.bits == %s.bits)"):format(a, b, a, b)
  end
  if w:type_of(x) == "int" and w:type_of(y) == "int" then return ("(%s == %s)"):format(w:bits(x), w:bits(y)) end
  if w:type_of(y) == "int" then return ("equals_integer(run, %s, %s)"):format(a, w:bits(y)) end
  if w:type_of(x) == "int" then return ("equals_integer(run, %s, %s)"):format(b, w:bits(x)) end
  return ("equals(run, %d, %s, %s)"):format(w:site(), a, b)
end

--- Two unknown values are as likely to be strings, so nothing is assumed of them.
---@param w grundy.Writer
---@param operator string
---@param x grundy.Operand
---@param y grundy.Operand
---@return string
local function order(w, operator, x, y)
  local quick = ("(int64_t)%s %s (int64_t)%s"):format(w:bits(x), operator, w:bits(y))
  if (w:type_of(x) or w:type_of(y)) and w:assume_integers(x, y) then return "(" .. quick .. ")" end
  return ("(%s ? %s : core.less(run, %s, %s, %d))")
    :format(w:are_integers(x, y), quick, w:any(x), w:any(y), operator == "<=" and 1 or 0)
end

function operations.branch(w, instruction)
  local operator, x, y = instruction.operator, instruction.inputs[1], instruction.inputs[2]
  local test = operator == "true" and ("GR_IS_TRUE(%s)"):format(w:any(x))
    or operator == "==" and equality(w, x, y) or order(w, operator --[[@as string]], x, y)
  w:add("if (%s%s) {", instruction.jumps_if and "" or "!", test)
  if instruction.outputs > 0 then
    local may_be_real = w:type_of(x) == "real" or w:type_of(y) == "real"
    w:assign(instruction.a, may_be_real and "real" or nil, "%s", w:any(x))
  end
  w:add("%s }", w:jump(instruction.target))
end

return operations
