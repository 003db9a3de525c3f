--- The C for making, calling and leaving functions. The commonest builtins, and `move`, have their usual
--- case written out in place.
local loops = require "grundy.script.emit.loops"
local Writer = require "grundy.script.emit.writer"

local calls = {}

local BUFFERED_RESULTS, DIMENSIONS, MOST_HEAPS_MARKED = 16, 8, 4

--- The builtins that always have one result, with its type or false. "same" is "real" if an argument is.
local RESULT_TYPES = {}
for kind, names in pairs {
  real = "math.sqrt math.exp math.log math.pow math.sin math.cos math.tan math.asin math.acos math.atan "
    .. "math.deg math.rad",
  same = "math.min math.max math.abs math.fmod",
  string = "type tostring table.concat string.sub string.rep string.char string.format string.lower string.upper "
    .. "string.reverse string.pack utf8.char",
  int = "rawlen string.len",
  [false] = "tonumber rawget rawequal setmetatable math.floor math.ceil math.tointeger math.type table.pack table.move",
} do
  for name in names:gmatch("%S+") do RESULT_TYPES[name] = kind end
end

--- Each gets the arguments. It returns a condition, or true if none is needed, and the C for its
--- result under that condition, if it has one. Or it returns nothing.
---@alias grundy.QuickCase fun(w: grundy.Writer, ...: grundy.Operand): string|true|nil, string?
---@type table<string, grundy.QuickCase>
local QUICK = {}

---@param w grundy.Writer
---@param ... grundy.Operand
---@return string|true
local function on_integers(w, ...) return w:assume_integers(...) or w:are_integers(...) end

for name, operator in pairs { ["math.min"] = "<", ["math.max"] = ">" } do
  QUICK[name] = function(w, x, y, more)
    if not y or more then return end
    return on_integers(w, x, y),
      ("GR_INT(SIGNED(r%d) %s SIGNED(r%d) ? r%d.bits : r%d.bits)"):format(y, operator, x, y, x)
  end
end

QUICK["math.abs"] = function(w, x)
  return on_integers(w, x), ("GR_INT(SIGNED(r%d) < 0 ? -r%d.bits : r%d.bits)"):format(x, x, x)
end

QUICK["string.sub"] = function(w, string, first, last)
  if not first then return end
  return ("GR_IS_STRING(r%d) && %s"):format(string, w:are_integers(first, last)),
    ("core.substring(r%d, r%d.bits, %s)"):format(string, first, last and w:bits(last) or "-1")
end

QUICK["string.byte"] = function(w, string, index, last)
  if last then return end
  local place = index and w:bits(index) .. " - 1" or "0"
  return ("GR_IS_STRING(r%d) && %s && %s < gr_string_length(r%d)"):format(string, w:are_integers(index), place, string),
    ("byte_at(r%d, %s)"):format(string, place)
end

QUICK["table.insert"] = function(_, list, value, more)
  if value and not more then return ("append(r%d, r%d)"):format(list, value) end
end

--- Marking an option in place takes the C compiler several times as long as a call does, and its time grows faster than
--- a function's length. So a rule that writes out hundreds of moves only calls.
local LONGEST_THAT_MARKS = 500

---@param w grundy.Writer
---@return boolean
local function may_mark(w) return #w.body.instructions <= LONGEST_THAT_MARKS end

--- An option that is a sum of solved heaps is only marked.
function QUICK.move(w, ...)
  if select("#", ...) > MOST_HEAPS_MARKED or not may_mark(w) then return end
  local entry
  for _, heap in ipairs { ... } do
    if w:type_of(heap) == "string" or w:type_of(heap) == "table" then return end
    local own = ("entry_of_heap(run, r%d.bits)"):format(heap)
    entry = entry and ("gr_entry_of_sum(%s, %s)"):format(entry, own) or own
  end
  return ("GR_LIKELY(r%d.tag == GR_MOVE && %s && gr_mark(&run->solved, %s))")
    :format(w.instruction.a, w:are_integers(...), entry)
end

--- `move { ... }` needs no table, and if the list is a solved one of integers, no key either.
---@param w grundy.Writer
---@param instruction grundy.Instruction
---@return integer?
function calls.new_list(w, instruction)
  local a, items, call = instruction.a, instruction.inputs, w.body.instructions[instruction.next]
  if w.types[a - 1] ~= "move" or call.kind ~= "call" or call.a ~= a - 1 or call.outputs > 0 or call.is_target then
    return w:assign(a, "table", "GR_ANY(GR_TABLE, core.new_list(run, %s).bits)", w:gather(1))
  end
  if #items <= DIMENSIONS and may_mark(w) and not w:is_open() then
    local inside, terms = {}, {}
    for i, item in ipairs(items) do
      inside[i] = ("r%d.bits < dense->extents[%d]"):format(item, i - 1)
      terms[i] = i < #items and ("r%d.bits * dense->strides[%d]"):format(item, i - 1) or w:bits(item)
    end
    w:declare "const gr_dense *dense;"
    w:add("if (GR_UNLIKELY(!(r%d.tag == GR_MOVE && %s && (dense = run->solved.dense[%d]) && %s", a - 1,
      w:are_integers(table.unpack(items)), #items, table.concat(inside, " && "))
    w:add("&& gr_mark(&run->solved, entry_at(dense, %s)))))", table.concat(terms, " + "))
  end
  w:add "{"
  w:add("run->site = %d, core.call_with_list(run, r%d, %s); }", w:site(), a - 1, w:gather(1))
  for register = a - 1, w.body.prototype.registers do w.types[register] = nil end
  return call.next
end

---@param w grundy.Writer
---@param instruction grundy.Instruction
---@param first string the C for the first result
---@param is_all boolean there is no other
local function take_results(w, instruction, first, is_all)
  w:add(instruction.outputs > 0 and ("r%d = %%s;"):format(instruction.a) or "(void)%s;", first)
  for i = 1, instruction.outputs - 1 do
    w:add("r%d = %s;", instruction.a + i, is_all and "GR_NONE" or ("RESULT(%d)"):format(i))
  end
end

---@param w grundy.Writer
---@param instruction grundy.Instruction
---@param callee string its type
local function call_generally(w, instruction, callee)
  local a, inputs = instruction.a, instruction.inputs
  if callee == "move" and #inputs == 2 and not w:is_open() then
    w:add("run->site = %d;", w:site())
    return take_results(w, instruction, ("core.call_move(run, r%d, r%d)"):format(a, inputs[2]), false)
  end
  local arguments = w:gather(2)
  local code = callee:match("^code (.*)") or callee:find("^builtin") and ("gr_closure_in(r%d)->code"):format(a)
  if not callee:find("^code") then w:add("run->site = %d;", w:site()) end
  take_results(w, instruction, code and ("%s(run, gr_closure_in(r%d), %s)"):format(code, a, arguments)
    or ("%s(run, r%d, %s)"):format(callee == "move" and "core.call" or "call", a, arguments), false)
end

---@param w grundy.Writer
---@param instruction grundy.Instruction
function calls.call(w, instruction)
  local a, inputs, callee = instruction.a, instruction.inputs, w.types[instruction.a] or ""
  local builtin = callee:match("^builtin (.*)")
  if loops.begin_traversal(w, instruction, builtin) then return end
  local kind, quick = RESULT_TYPES[builtin], QUICK[builtin or callee:match("^method (string%..*)") or callee]
  local condition, result
  if quick and #inputs > 1 and not w:is_open() then condition, result = quick(w, table.unpack(inputs, 2)) end
  if kind == "same" then
    kind = condition == true and "int" or false
    for i = 2, #inputs do kind = w:type_of(inputs[i]) == "real" and "real" or kind end
  end

  if condition then
    w:add("if (%s) {", condition == true and 1 or condition)
    take_results(w, instruction, result or "GR_NONE", true)
    if instruction.gives_open then w:add("run->count = %d;", result and 1 or 0) end
    w:add "} else {"
  end
  if condition ~= true then call_generally(w, instruction, callee) end
  if condition then w:add "}" end
  for register = a, w.body.prototype.registers do w.types[register] = nil end
  if instruction.outputs > 0 then w:set_type(a, kind or nil) end
  w.types.gives_one_result = instruction.gives_open and kind ~= nil or nil
end

---@param w grundy.Writer
---@param instruction grundy.Instruction
function calls.vararg(w, instruction)
  local fixed = w.body.prototype.parameters
  for i = 0, instruction.outputs - 1 do
    w:assign(instruction.a + i, nil, "count > %d ? arguments[%d] : GR_NONE", fixed + i, fixed + i)
  end
  if not instruction.gives_open then return end
  w:add("run->results = arguments + %d, run->count = count > %d ? count - %d : 0;", fixed, fixed, fixed)
end

---@param w grundy.Writer
---@param lowest integer
local function close_from(w, lowest)
  for register = lowest, w.body.prototype.registers do
    if w.body.shared[register] then w:add("close_variable(&shared%d);", register) end
  end
end

---@param w grundy.Writer
---@param instruction grundy.Instruction
function calls.close(w, instruction) close_from(w, instruction.a) end

calls["return"] = function(w, instruction)
  local inputs = instruction.inputs
  close_from(w, 0)
  if w:is_open() and #inputs == 1 and w.body.instructions[instruction.place - 1].kind == "call" then
    return w:add("return r%d;", inputs[1])
  end
  if w:is_open() or #inputs > BUFFERED_RESULTS then return w:add("return core.give_back(run, %s);", w:gather(1)) end
  if #inputs > 1 then
    for i, register in ipairs(inputs) do w:add("run->buffer[%d] = r%d;", i - 1, register) end
    w:add "run->results = run->buffer;"
  end
  w:add("run->count = %d; return %s;", #inputs, inputs[1] and w:any(inputs[1]) or "GR_NONE")
end

--- A closure needs no copy of what it can read among the unit's captured values.
---@param w grundy.Writer
---@param instruction grundy.Instruction
function calls.closure(w, instruction)
  local child, types = w.member.unit.body_of[instruction.child], {}
  local name, upvalues = Writer.name_of(w.member.number, child.number), child.prototype.upvalues
  w:declare "gr_closure *made;"
  w:add("made = core.take(run, sizeof *made + %d * sizeof(gr_any));", #upvalues)
  w:add("made->code = %s, made->captured = captured;", name)
  w:assign(instruction.a, "code " .. name, "GR_ANY(GR_FUNCTION, made)")
  for i, upvalue in ipairs(upvalues) do
    local code
    if child.shared_upvalues[i] then
      code = upvalue.is_local and ("share(run, &shared%d, &r%d)"):format(upvalue.index, upvalue.index)
        or ("self->upvalues[%d]"):format(upvalue.index)
    elseif not w:captured(child.known_upvalues[i]) then
      code, types[i] = w:value(upvalue.is_local and upvalue.index or { upvalue = upvalue.index + 1 })
    end
    if code then w:add("made->upvalues[%d] = %s;", i - 1, code) end
  end
  w.output.upvalue_types[child] = types
end

return calls
