--- The C for each operation that is not a call, in the words of csrc/script/native/inline.h. In a template
---
---   $1  #1  @1   are the bits of the first input, its tag, and the two as a gr_any; 0 is the node itself
---   $D           is its detail
---   !CAUSE       gives up, and $SITE notes the place for a service that may
---   $VALUES      is an array of the inputs and its length, and $REST the same without the first
local types = require "grundy.script.ir.types"

local is = types.is
local INTEGER, FLOAT, STRING, TABLE = types.INTEGER, types.FLOAT, types.STRING, types.TABLE

---@type table<string, string|fun(node: grundy.Term, whole: grundy.Whole): string>
local templates = {
  self = "$0 = (uint64_t)self;",
  parameter = "if (count >= $D) LOAD(#0, $0, arguments[$D - 1]); else #0 = $0 = 0;",
  captured = "LOAD(#0, $0, CLOSURE($1)->captured[$D]);",
  upvalue = "LOAD(#0, $0, CLOSURE($1)->upvalues[$D - 1]);",
  new_cell = "$SITE $0 = (uint64_t)core.take(run, sizeof(gr_any)), STORE(CELL($0), #1, $1);",
  cell_get = "LOAD(#0, $0, CELL($1));",
  cell_set = "STORE(CELL($1), #2, $2);",
  copy = "$SITE core.copy_$D(run, TABLE($1), TABLE($2));",
  new_list = "$SITE $0 = core.new_list(run, $VALUES).bits;",
  set_items = "$SITE core.set_items(run, TABLE($1), $D, $REST);",
  concat = "$SITE TAKE(#0, $0, core.concat(run, $VALUES));",
  method = "if (#1 & GR_SHORT_STRING) #0 = #3, $0 = $3; else if (#1 != GR_TABLE) !GR_USES_OPAQUE "
    .. "else $SITE TAKE(#0, $0, core.get(run, TABLE($1), @2));",
  order = "$SITE $0 = (uint64_t)core.order_of(run, TABLE($1));",
  order_count = "$0 = ORDER($1)->count;",
  order_key = "LOAD(#0, $0, ORDER($1)->entries[$2].key);",
  order_value = "if (GR_LIKELY(TABLE($1)->order == ORDER($2))) LOAD(#0, $0, *ORDER($2)->entries[$3].value); "
    .. "else TAKE(#0, $0, core.raw_get(TABLE($1), ORDER($2)->entries[$3].key));",
  ["not"] = "$0 = #1 <= GR_FALSE;",
  divisor = "if (!($0 = $1)) !GR_LEFT_TO_LUA",
  distinct = "if (GR_UNLIKELY($1 == $2)) !GR_NOT_DISTINCT",
  sort = "$SITE core.sort(run, TABLE($1));",
  give_up = "!$D",
  loop_first = "$SITE TAKE(#0, $0, core.loop_first(run, @1, @2));",
  loop_last = "$SITE TAKE(#0, $0, core.loop_last(run, (gr_any[]){@1, @2, @3}));",
  varargs = "run->results = arguments + $D, run->count = count > $D ? count - $D : 0; "
    .. "if (run->count) LOAD(#0, $0, arguments[$D]); else #0 = $0 = 0;",
  byte = "{ uint64_t size = GR_STRING_LENGTH(#1), place = SIGNED($2) < 0 ? $2 + size : $2 - 1; "
    .. "if (GR_LIKELY(place < size)) #0 = GR_INTEGER, $0 = BYTE_AT(#1, $1, place); else #0 = $0 = 0; }",
}

function templates.word(node) return ("$0 = %s;"):format(node.detail) end

function templates.new_table(node)
  return node.detail == "0, 0" and "$SITE $0 = (uint64_t)core.new_empty_table(run);"
    or "$SITE $0 = core.new_table(run, $D).bits;"
end

function templates.result(node)
  if node.detail == 1 then return "#0 = #1, $0 = $1;" end
  return "if (run->count >= $D) LOAD(#0, $0, run->results[$D - 1]); else #0 = $0 = 0;"
end

local CHECKS = {
  integer = "#1 != GR_INTEGER)) !GR_NOT_INTEGER", string = "!(#1 & GR_SHORT_STRING))) !GR_NOT_STRING",
  table = "#1 != GR_TABLE)) !GR_USES_OPAQUE", move = "#1 != GR_MOVE)) !GR_NOT_MOVE",
  falsy = "#1 > GR_FALSE)) !GR_LEFT_TO_LUA",
}

function templates.expect(node) return "if (GR_UNLIKELY(" .. CHECKS[node.detail] .. " #0 = #1, $0 = $1;" end

local HAS_TYPE = {
  number = "#1 == GR_INTEGER || #1 == GR_FLOAT", string = "(#1 & GR_SHORT_STRING) != 0",
  table = "#1 == GR_TABLE || #1 == GR_NOTHING",
}

function templates.has_type(node)
  return ("if (GR_UNLIKELY(#1 == GR_OPAQUE)) !GR_USES_OPAQUE $0 = %s;"):format(HAS_TYPE[node.detail])
end

local ON_INTEGERS = {
  ADD = "$1 + $2", SUB = "$1 - $2", MUL = "$1 * $2", BAND = "$1 & $2", BOR = "$1 | $2", BXOR = "$1 ^ $2", UNM = "-$1",
  BNOT = "~$1", SHL = "GR_SHIFT($1, $2, <<, >>)", SHR = "GR_SHIFT($1, $2, >>, <<)", ABS = "SIGNED($1) < 0 ? -$1 : $1",
  MIN = "SIGNED($2) < SIGNED($1) ? $2 : $1", MAX = "SIGNED($2) > SIGNED($1) ? $2 : $1",
  IDIV = "QUOTIENT($1, $2)",
}

function templates.integer(node)
  local code, divisor = ON_INTEGERS[node.detail], node.detail == "IDIV" and node[2].op == "constant" and node[2].detail
  if divisor and divisor > 0 then
    code = divisor & divisor - 1 == 0 and ("(uint64_t)(SIGNED($1) >> %.0f)"):format(math.log(divisor, 2))
      or "($1 ^ SIGN($1)) / $2 ^ SIGN($1)"
  end
  return ("$0 = %s;"):format(node[3] and "QUOTIENT_BY($1, $2, $3)" or code)
end

local ON_FLOATS = { ADD = "+", SUB = "-", MUL = "*", DIV = "/" }

function templates.float(node)
  local operator = node.detail
  if ON_FLOATS[operator] then return ("$0 = BITS_OF(FLOAT_OF($1) %s FLOAT_OF($2));"):format(ON_FLOATS[operator]) end
  if operator == "UNM" then return "$0 = BITS_OF(-FLOAT_OF($1));" end
  if operator == "SQRT" then return "$0 = BITS_OF(__builtin_sqrt(FLOAT_OF($1)));" end
  return "$0 = core.arithmetic(run, GR_$D, @1, @2).bits;"
end

templates.to_float = "if (#1 == GR_INTEGER) $0 = BITS_OF((double)SIGNED($1)); else if (#1 == GR_FLOAT) $0 = $1; "
  .. "else !GR_NOT_INTEGER"

function templates.to_integer(node)
  return "if (GR_UNLIKELY(!(FLOAT_OF($1) > -0x1p62 && FLOAT_OF($1) < 0x1p62))) !GR_NOT_INTEGER "
    .. "$0 = (uint64_t)(int64_t)FLOAT_OF($1), $0 " .. (node.detail == "down" and "-= (double)SIGNED($0) > FLOAT_OF($1);"
    or "+= (double)SIGNED($0) < FLOAT_OF($1);")
end

local BOTH_INTEGERS = "#1 == GR_INTEGER && #2 == GR_INTEGER"

function templates.arithmetic(node)
  local operator, general = node.detail, "$SITE TAKE(#0, $0, core.arithmetic(run, GR_$D, @1, @2));"
  if not ON_INTEGERS[operator] or operator == "IDIV" then return general end
  return ("if (%s) #0 = GR_INTEGER, $0 = %s; else %s"):format(BOTH_INTEGERS, ON_INTEGERS[operator], general)
end

function templates.less(node)
  local on_integers = "SIGNED($1) $D SIGNED($2)"
  if is(node[1], INTEGER) and is(node[2], INTEGER) then return ("$0 = %s;"):format(on_integers) end
  if is(node[1], FLOAT) and is(node[2], FLOAT) then return "$0 = FLOAT_OF($1) $D FLOAT_OF($2);" end
  return ("$0 = GR_LIKELY(%s) ? %s : ($SITE core.less(run, @1, @2, %d));")
    :format(BOTH_INTEGERS, on_integers, node.detail == "<=" and 1 or 0)
end

local LONGEST_SHORT = 15

function templates.equal(node)
  local a, b = types.of(node[1]), types.of(node[2])
  if is(node[2], types.FALSY | types.TRUE) then return "$0 = #1 == #2;" end
  local is_short = node[2].op == "constant" and b == STRING and #node[2].detail <= LONGEST_SHORT
  local subtle = FLOAT | STRING | TABLE | types.OTHER
  if is_short or (a | b) & subtle == 0 then return "$0 = #1 == #2 && $1 == $2;" end
  local is_subtle = a == INTEGER and "#2 == GR_FLOAT" or b == INTEGER and "#1 == GR_FLOAT" or "(#1 | #2) & GR_SUBTLE"
  if a == INTEGER or b == INTEGER then
    return ("$0 = GR_LIKELY(#1 == #2) ? $1 == $2 : GR_UNLIKELY(%s) && core.equal(run, @1, @2);"):format(is_subtle)
  end
  return ("$0 = GR_UNLIKELY(%s) ? ($SITE core.equal(run, @1, @2)) : #1 == #2 && $1 == $2;"):format(is_subtle)
end

function templates.loop_test(node)
  local is_first, step = node.detail == "first", node[3].op == "constant" and node[3].detail
  if not is(node[1], INTEGER) then
    return ("$0 = core.loop_test((gr_any[]){@1, @2, @3}, %d);"):format(is_first and 1 or 0)
  end
  if is_first then return "$0 = SIGNED($3) > 0 ? SIGNED($1) <= SIGNED($2) : SIGNED($1) >= SIGNED($2);" end
  if step == 1 or step == -1 then return "$0 = $1 != $2;" end
  return "$0 = SIGNED($3) > 0 ? $2 - $1 >= $3 : $1 - $2 >= -$3;"
end

function templates.length(node)
  if is(node[1], STRING) then return "$0 = GR_STRING_LENGTH(#1);" end
  return "$0 = GR_LIKELY(#1 == GR_TABLE && TABLE($1)->flags < GR_HAS_METATABLE) ? TABLE($1)->size "
    .. ": ($SITE core.length(run, @1).bits);"
end

function templates.substring(node)
  local general = "TAKE(#0, $0, core.substring(@1, $2, $3));"
  if node[2] ~= node[3] then return general end
  return "if (GR_LIKELY($2 - 1 < GR_STRING_LENGTH(#1))) "
    .. "#0 = (uint64_t)BYTE_AT(#1, $1, $2 - 1) << 8 | (GR_SHORT_STRING + 1), $0 = 0; else " .. general
end

function templates.get(node, whole)
  local key = node[2]
  if key.op == "constant" and is(key, STRING) and #key.detail <= LONGEST_SHORT then
    return "$SITE TAKE(#0, $0, core.get_field(run, TABLE($1), @2));"
  end
  local general = "$SITE TAKE(#0, $0, core.get(run, TABLE($1), @2));"
  if types.of(key) & INTEGER == 0 then return general end
  if whole.has_metatables then
    return "if (GR_LIKELY(#2 == GR_INTEGER && $2 <= TABLE($1)->size && ITEM($1, $2).tag)) "
      .. "LOAD(#0, $0, ITEM($1, $2)); else " .. general
  end
  return "if (GR_LIKELY(#2 == GR_INTEGER && $2 <= TABLE($1)->size)) LOAD(#0, $0, ITEM($1, $2)); "
    .. "else if (#2 == GR_INTEGER && !TABLE($1)->pair_count) #0 = $0 = 0; else " .. general
end

function templates.set(node)
  if node.detail == "new" then return "ADD_FIELD($1, #2, $2, #3, $3)" end
  local general = "$SITE core.set(run, TABLE($1), @2, @3);"
  if types.of(node[2]) & INTEGER == 0 or is(node[3], types.NIL) then return general end
  return "if (GR_LIKELY(#2 == GR_INTEGER && #3) && CAN_STORE($1, $2)) STORE_ITEM($1, $2, #3, $3) else " .. general
end

return templates
