--- Finds the types that each node's value may have, as a set of bits.
---
--- Nothing is known of a state, or of what is read from a table. But an operand of arithmetic is *guessed* to be an
--- integer, unless something shows that it may be a float. The code checks its guesses, and a unit in which one
--- proves false is compiled again without any of that kind.
local Chart = require "grundy.script.ir.chart"

local types = {}

local NIL, FALSE, TRUE, INTEGER, FLOAT, STRING, TABLE, FUNCTION, MOVE, OTHER = 1, 2, 4, 8, 16, 32, 64, 128, 256, 512
local BOOLEAN, NUMBER, ANY = FALSE | TRUE, INTEGER | FLOAT, 1023

--- Not a type: the value may come from a float, and so is not to be guessed at. The other is a cell or an order.
local EVIDENT, POINTER = 1024, 2048

types.NIL, types.FALSE, types.TRUE, types.BOOLEAN = NIL, FALSE, TRUE, BOOLEAN
types.INTEGER, types.FLOAT = INTEGER, FLOAT
types.STRING, types.TABLE, types.FUNCTION, types.MOVE, types.OTHER = STRING, TABLE, FUNCTION, MOVE, OTHER
types.NUMBER, types.FALSY, types.ANY, types.POINTER = NUMBER, NIL | FALSE, ANY, POINTER

--- What an "expect" lets through.
types.EXPECTED = { integer = INTEGER, string = STRING, table = TABLE, move = MOVE, falsy = NIL | FALSE }

types.IS_BITWISE = { BAND = true, BOR = true, BXOR = true, BNOT = true, SHL = true, SHR = true }

--- The builtins that always have one result. "same" is an integer if the arguments are.
---@type table<string, integer|"same">
types.OF_BUILTIN = {}
for result, names in pairs {
  [FLOAT] = "math.sqrt math.exp math.log math.pow math.sin math.cos math.tan math.asin math.acos math.atan math.deg "
    .. "math.rad",
  same = "math.min math.max math.abs math.fmod",
  [STRING] = "type tostring table.concat string.sub string.rep string.char string.format string.lower string.upper "
    .. "string.reverse string.pack utf8.char",
  [INTEGER] = "rawlen string.len",
  [NUMBER] = "math.floor math.ceil",
  [INTEGER | NIL] = "math.tointeger",
  [TABLE] = "setmetatable table.pack table.move",
  [ANY] = "tonumber rawget rawequal math.type",
} do
  for name in names:gmatch "%S+" do types.OF_BUILTIN[name] = result end
end

local OF_OP = {
  self = FUNCTION, closure = FUNCTION, itself = FUNCTION, new_table = TABLE, new_list = TABLE, length = INTEGER,
  concat = STRING, substring = STRING, byte = INTEGER | NIL, equal = BOOLEAN, less = BOOLEAN, ["not"] = BOOLEAN,
  loop_test = BOOLEAN, has_type = BOOLEAN, new_cell = POINTER, order = POINTER, order_count = INTEGER,
  integer = INTEGER, divisor = INTEGER, to_integer = INTEGER, float = FLOAT, to_float = FLOAT,
}

local OF_CONSTANT = { ["nil"] = NIL, string = STRING, integer = INTEGER, float = FLOAT }

---@param node grundy.Term
---@return integer
local function marked(node)
  if node.type or node.block then return node.type or 0 end
  local value = node.detail
  node.type = node.op == "itself" and FUNCTION or OF_CONSTANT[math.type(value) or type(value)] or value and TRUE
    or FALSE
  if node.type == FLOAT then node.type = FLOAT | EVIDENT end
  return node.type
end

--- It is 0 for a node that never yields a value.
---@param node grundy.Term
---@return integer
function types.of(node) return marked(node) & ~EVIDENT end

--- Whether the node surely has one of those types.
---@param node grundy.Term
---@param set integer
---@return boolean
function types.is(node, set) return types.of(node) ~= 0 and types.of(node) & ~set == 0 end

---@param whole grundy.Whole
---@param user grundy.Term
---@param kind string
---@return boolean
function types.doubts(whole, user, kind) return whole.members[Chart.read_site(user.site)].doubts[kind] end

--- Whether those inputs of a node, by default all, are integers or may be guessed to be.
---@param whole grundy.Whole
---@param user grundy.Term
---@param first? integer
---@return boolean
function types.are_integers(whole, user, first)
  for i = first or 1, #user do
    local set = marked(user[i])
    local is_a_guess = set & (FLOAT | STRING | TABLE) ~= 0
    if set & INTEGER == 0 or is_a_guess and (set & EVIDENT ~= 0 or types.doubts(whole, user, "integer")) then
      return false
    end
  end
  return true
end

--- The same for numbers.
---@param whole grundy.Whole
---@param user grundy.Term
---@param first? integer
---@return boolean
function types.are_numbers(whole, user, first)
  for i = first or 1, #user do
    local set = marked(user[i])
    if set & NUMBER == 0 or set & (STRING | TABLE) ~= 0 and types.doubts(whole, user, "integer") then return false end
  end
  return true
end

--- Whether arithmetic gives a float, from numbers.
---@param whole grundy.Whole
---@param node grundy.Term
---@return boolean
function types.gives_float(whole, node)
  local operator = node.detail
  local has_float = operator == "DIV" or operator == "POW" or types.is(node[1], FLOAT) or types.is(node[2], FLOAT)
  return has_float and not types.IS_BITWISE[operator] and types.are_numbers(whole, node)
end

---@type table<string, fun(node: grundy.Term, whole: grundy.Whole): integer>
local INFER = {}

function INFER.phi(node)
  local set = 0
  for i = 1, #node do set = set | marked(node[i]) end
  return set
end

function INFER.expect(node) return types.EXPECTED[node.detail] end

function INFER.arithmetic(node, whole)
  local a, b = marked(node[1]), marked(node[2])
  local usable = NUMBER | STRING | TABLE
  if (a & usable == 0 or b & usable == 0) and (a | b) & TABLE == 0 or a == 0 or b == 0 then return 0 end
  if types.IS_BITWISE[node.detail] then return INTEGER end
  if not node.is_general then
    if types.gives_float(whole, node) then return FLOAT end
    if node.detail ~= "DIV" and node.detail ~= "POW" and types.are_integers(whole, node) then return INTEGER end
  end
  return ((a | b) & TABLE == 0 and NUMBER or ANY) | EVIDENT
end

function INFER.loop_first(node, whole)
  if marked(node[1]) & NUMBER == 0 or marked(node[2]) & NUMBER == 0 then return 0 end
  return not node.is_general and types.are_integers(whole, node) and INTEGER or NUMBER | EVIDENT
end

function INFER.loop_last(node) return marked(node[1]) end

function INFER.builtin(node, whole)
  local result = types.OF_BUILTIN[node.detail]
  if result ~= "same" then return result --[[@as integer]] end
  for i = 2, #node do
    if marked(node[i]) == 0 then return 0 end
  end
  if node.is_open then return ANY end
  return not node.is_general and types.are_integers(whole, node, 2) and INTEGER or ANY | EVIDENT
end

--- Code that has a float among its constants is likely to get more from what it calls.
---@param chart grundy.Chart
---@return boolean
local function has_float_constant(chart)
  local found = false
  chart:each(function(node)
    for _, input in ipairs(node) do found = found or input.op == "constant" and math.type(input.detail) == "float" end
  end)
  return found
end

--- Types only grow, from none, so going round until nothing changes finds the least that are consistent.
---@param chart grundy.Chart
---@param whole grundy.Whole
function types.infer(chart, whole)
  local open, expects_floats = {}, has_float_constant(chart)
  chart:each(function(node)
    local infer = INFER[node.op]
    node.type = infer and 0 or node.declared or OF_OP[node.op] or ANY
    if node.type == FLOAT or expects_floats and node.op == "result" then node.type = node.type | EVIDENT end
    open[#open + 1] = infer and node
  end)
  repeat
    local has_grown = false
    for _, node in ipairs(open) do
      local set = INFER[node.op](node, whole)
      set = node.type | (set == FLOAT and FLOAT | EVIDENT or set)
      node.type, has_grown = set, has_grown or set ~= node.type
    end
  until not has_grown
end

--- The type that a value has wherever it is copied to.
types.marked = marked

local NAMES = { "nil", "false", "true", "integer", "float", "string", "table", "function", "move", "other",
  [12] = "pointer" }

---@param node grundy.Term
---@return string
function types.describe(node)
  local set, words = types.of(node), {}
  for bit = 1, 12 do words[#words + 1] = set >> bit - 1 & 1 == 1 and NAMES[bit] or nil end
  return set == ANY and "any" or set == BOOLEAN and "boolean" or set == 0 and "never" or table.concat(words, "|")
end

return types
