--- The C for making, calling and leaving functions, and for `move`.
local scalars = require "grundy.script.ir.scalars"

--- As in csrc/script/native/abi.h.
local BUFFERED_RESULTS = 16

---@type table<string, fun(w: grundy.Writer, node: grundy.Term)>
local calls = {}

function calls.closure(w, node)
  w:add(node, ("$SITE $0 = (uint64_t)core.take(run, sizeof(gr_closure) + %d * sizeof(gr_any));"):format(#node - 1))
  w:add(node, ("CLOSURE($0)->code = %s, CLOSURE($0)->captured = CLOSURE($1)->captured;")
    :format(w.output:name_of(assert(w.output:routine_of(node)))))
  for i = 2, #node do
    local value = node[i].op == "itself" and "GR_FUNCTION, $0" or ("#%d, $%d"):format(i, i)
    w:add(node, ("STORE(CLOSURE($0)->upvalues[%d], %s);"):format(i - 2, value))
  end
end

function calls.call(w, node)
  local callee = node[1]
  local routine = not node.is_nested and w.output:routine_of(callee)
  local call = routine and w.output:name_of(routine) .. "(run, CLOSURE($1)"
    or callee.builtin and "CLOSURE($1)->code(run, CLOSURE($1)"
    or node.is_nested and "core.call_nested(run, @1" or "core.call(run, @1"
  w:add(node, ("%s TAKE(#0, $0, %s, $REST));"):format(routine and "" or "$SITE", call))
end
calls.builtin = calls.call

--- The results of a call are safe where they are, but other values must not stay in this frame.
calls["return"] = function(w, node)
  if node.is_open and #node == 1 and node[1].op == "call" then return w:add(node, "return @1;") end
  if node.is_open or #node > BUFFERED_RESULTS then
    return w:add(node, "taken = core.give_back(run, $VALUES); return taken;")
  end
  for i = 1, #node > 1 and #node or 0 do w:add(node, ("STORE(run->buffer[%d], #%d, $%d);"):format(i - 1, i, i)) end
  w:add(node, ("%srun->count = %d; return %s;"):format(#node > 1 and "run->results = run->buffer, " or "", #node,
    node[1] and "@1" or "GR_NONE"))
end

--- The condition under which the option is solved, with its entry then in `entry`. The entry of a value is that
--- plus 2; see csrc/rules/solved.h, and marks.lua for the inputs.
---@param node grundy.Term
---@return string
local function is_solved(node)
  local first, parts, tests, values = node.field_count + 4, node.part_count, {}, {}
  for i = first + 2 * parts, #node do tests[#tests + 1] = ("GR_LIKELY($%d)"):format(i) end
  for i = 1, parts do values[i] = ("(ENTRY($%d) & $%d)"):format(first + 2 * i - 2, first + 2 * i - 1) end
  local entry = values[1]
  if parts > 1 then
    local names = {}
    for i, value in ipairs(values) do names[i], values[i] = "e" .. i, ("e%d = %s - 2"):format(i, value) end
    tests[#tests + 1] = ("({ uint64_t %s; entry = (%s) + 2; GR_LIKELY(SIGNED(%s) >= 0); })")
      :format(table.concat(values, ", "), table.concat(names, " ^ "), table.concat(names, " | "))
    entry = "entry"
  end
  tests[#tests + 1] = ("GR_LIKELY((entry = %s) & $%d)"):format(entry, first - 1)
  return table.concat(tests, " && ")
end

--- The arguments that tell the core the form of each part of an option, and their count.
---@param w grundy.Writer
---@param node grundy.Term
---@return string
---@return integer
local function forms_of(w, node)
  local forms = {}
  for part in scalars.parts_of(node, w.output.whole.forms) do forms[part] = ("\\%o"):format(node.detail[part] or 0) end
  return ('(const uint8_t *)"%s", %d'):format(table.concat(forms), #forms), #forms
end

--- Fewer rounds than this do not repay the call. See rays.lua.
local SHORTEST_RAY = 16

function calls.ray(w, node)
  local first, last, step = #node - 1, #node, node.step
  local span = step > 0 and ("$%d - $%d"):format(last, first) or ("$%d - $%d"):format(first, last)
  local is_long = ("(entry = (%s) / 0x%xULL) >= %d"):format(span, math.abs(step), SHORTEST_RAY)
  w:add(node, ("$0 = $%d; if (%s) %s $0 += 0x%xULL * core.mark_ray(run, %s, values, entry);")
    :format(first, is_long, w:gather(node, 1, first - 1), step, (forms_of(w, node))))
end

function calls.move(w, node)
  local fields, forms, parts = node.field_count or #node, forms_of(w, node)
  local offer = "$SITE core.offer_state(run, @1);"
  if parts ~= 1 or node.detail[1] then
    offer = ("%s $SITE core.offer(run, %s, values);"):format(w:gather(node, 1, fields), forms)
  end
  if not node.field_count then return w:add(node, offer) end
  w:add(node, ("if (%s) ((uint32_t *)$%d)[entry] = $%d; else %s")
    :format(is_solved(node), fields + 1, fields + 2, offer))
end

return calls
