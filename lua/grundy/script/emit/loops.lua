--- The C for `for` loops. A loop keeps its state in C variables named after its first register, and how it
--- does so is a fact under the key `loops.key(register)`.
local Writer = require "grundy.script.emit.writer"

local loops = {}

---@param register integer
---@return integer
function loops.key(register) return -1 - register end

--- The step of a numeric loop, if it is written as 1 or -1.
---@param w grundy.Writer
---@param start grundy.Instruction
---@return integer?
local function unit_step(w, start)
  local before = w.body.instructions[start.place - 1]
  local step = not start.is_target and before.kind == "copy" and before.a == start.a + 2
    and Writer.integer_in(before.inputs[1])
  return (step == 1 or step == -1) and step --[[@as integer]] or nil
end

---@param w grundy.Writer
---@param instruction grundy.Instruction
function loops.begin_count(w, instruction)
  local a, exit = instruction.a, w:jump(instruction.target)
  -- The loop's end may already have been written for floats, and is not written again for less.
  w.float_loops[instruction] = w.float_loops[instruction] or not w:assume_integers(a, a + 2)
  if w.float_loops[instruction] then
    w:declare("gr_loop loop%d;", a)
    w:add("if (!core.begin_loop(run, &loop%d, %s)) %s", a, w:gather(1):match("^%a+"), exit)
    w.types[loops.key(a)] = "real"
    return w:assign(a + 3, "real", "loop%d.index", a)
  end
  local step = unit_step(w, instruction)
  w:declare("uint64_t index%d, limit%d, step%d;", a, a, a)
  w:add("index%d = r%d.bits, step%d = %s;", a, a, a, step or w:bits(a + 2))
  if not step then w:add("if (!step%d) goto left_to_lua;", a) end
  w:add("limit%d = %s ? r%d.bits : core.loop_limit(run, r%d, step%d);", a, w:are_integers(a + 1), a + 1, a + 1, a)
  w:add("if (IS_PAST(index%d, limit%d, step%d)) %s", a, a, a, exit)
  -- From here on the limit is the last index itself.
  if not step then w:add("%s", (("limit# = index# + step# * gr_later_rounds(index#, limit#, step#);"):gsub("#", a))) end
  w.types[loops.key(a)] = "int"
  w:assign(a + 3, "int", "GR_INT(index%d)", a)
end

--- A short loop with no other inside it pays for this many rounds at once.
local ROUNDS_PAID_TOGETHER, LONGEST_SHORT_LOOP = 256, 100

---@param w grundy.Writer
---@param last grundy.Instruction
---@return boolean
local function is_short_and_innermost(w, last)
  for place = last.target, last.place - 1 do
    if (w.body.instructions[place].target or math.huge) <= place then return false end
  end
  return last.place - last.target < LONGEST_SHORT_LOOP
end

---@param w grundy.Writer
---@param instruction grundy.Instruction
function loops.count(w, instruction)
  local a, again = instruction.a, w:jump(instruction.target)
  if w.types[loops.key(a)] == "int" then
    if unit_step(w, w.body.instructions[instruction.target - 1]) and is_short_and_innermost(w, instruction) then
      again = ("if (GR_UNLIKELY(!(index%d %% %d))) { SPEND(%d); } goto at%d;"):format(a, ROUNDS_PAID_TOGETHER,
        ROUNDS_PAID_TOGETHER * (instruction.place - instruction.target + 1), instruction.target)
    end
    w:add("if (index%d != limit%d) {", a, a)
    w:assign(a + 3, "int", "GR_INT(index%d += step%d)", a, a)
  else
    w:add("if (go_on_counting(&loop%d)) {", a)
    w:assign(a + 3, "real", "loop%d.index", a)
  end
  w:add("%s }", again)
end

--- Begins a loop over `ipairs(t)` or `pairs(t)` without calling either, if that is what this call is for.
---@param w grundy.Writer
---@param call grundy.Instruction
---@param builtin? string
---@return boolean
function loops.begin_traversal(w, call, builtin)
  local a, following = call.a, w.body.instructions[call.next]
  if builtin ~= "ipairs" and builtin ~= "pairs" or #call.inputs ~= 2 or w:is_open() then return false end
  if following.kind ~= "begin_iteration" or following.a ~= a or following.is_target then return false end
  w:declare("gr_any subject%d;", a)
  w:declare("uint64_t %s%d;", builtin, a)
  w:add("subject%d = r%d, %s%d = 0;", a, a + 1, builtin, a)
  if builtin == "pairs" then
    w:add("if (r%d.tag != GR_TABLE || gr_table_in(r%d)->metatable) {", a + 1, a + 1)
    w:add("run->site = %d, call(run, r%d, %s); }", w:site(), a, w:gather(2))
  end
  w.types.traversal = builtin
  return true
end

---@param w grundy.Writer
---@param instruction grundy.Instruction
function loops.begin_iteration(w, instruction)
  local traversal = w.types.traversal
  w.types[loops.key(instruction.a)], w.types.traversal = traversal, nil
  if not traversal then w:add("if (GR_IS_TRUE(r%d)) goto left_to_lua;", instruction.a + 3) end -- it would be closed
  w:add("%s", w:jump(instruction.target))
end

---@param w grundy.Writer
---@param instruction grundy.Instruction
function loops.iterate(w, instruction)
  local a, traversal = instruction.a, w.types[loops.key(instruction.a)]
  local results = { "object" }
  w:declare "gr_any object;"
  if traversal == "ipairs" then
    w:add("object = get_item(run, %d, subject%d, ++ipairs%d);", w:site(), a, a)
    w:add "if (object.tag) {"
    results = { ("GR_INT(ipairs%d)"):format(a), "object" }
  elseif traversal == "pairs" then
    w:declare "const gr_pair *found; uint64_t cursor; gr_any key;"
    w:add("%s", (([[if (next_item(subject#, &pairs#)
      ? (key = GR_INT(pairs#), object = gr_table_in(subject#)->items[pairs# - 1], true)
      : (cursor = pairs#, found = core.next_pair(run, subject#, &cursor), pairs# = cursor,
        found && (key = found->key, object = found->value, true))) {]]):gsub("#", a)))
    results = { "key", "object" }
  else
    w:add("run->site = %d, object = call(run, r%d, %s);", w:site(), a, w:gather(2))
    w:add "if (object.tag) {"
    w:assign(a + 2, nil, "object")
    for i = 2, instruction.outputs do results[i] = ("RESULT(%d)"):format(i - 1) end
  end
  for i = 1, instruction.outputs do
    w:assign(a + 3 + i, i == 1 and traversal == "ipairs" and "int" or nil, "%s", results[i] or "GR_NONE")
  end
  w:add("%s }", w:jump(instruction.target))
end

return loops
