--- Replaces general operations by those on integers, floats and strings, where the types or the guesses allow.
local Chart = require "grundy.script.ir.chart"
local types = require "grundy.script.ir.types"

local constant = Chart.constant
local INTEGER, FLOAT = types.INTEGER, types.FLOAT

---@param chart grundy.Chart
---@param value grundy.Term
---@return grundy.Term
local function as_integer(chart, value)
  return types.is(value, INTEGER) and value or chart:add("expect", "integer", value)
end

---@param chart grundy.Chart
---@param value grundy.Term
---@return grundy.Term
local function as_float(chart, value)
  if value.op == "constant" then return constant(value.detail * 1.0) end
  return types.is(value, FLOAT) and value or chart:add("to_float", nil, value)
end

---@alias grundy.Specialiser fun(node: grundy.Term, chart: grundy.Chart, whole: grundy.Whole): grundy.Term?
---@type table<string, grundy.Specialiser>, table<string, grundy.Specialiser>
local SPECIALISE, BUILTINS = {}, {}

function SPECIALISE.arithmetic(node, chart, whole)
  local operator = node.detail
  if types.is(node, INTEGER) and types.are_integers(whole, node) then
    local a, b = as_integer(chart, node[1]), as_integer(chart, node[2])
    if operator ~= "MOD" and operator ~= "IDIV" then return chart:add("integer", operator, a, b) end
    local known = b.op == "constant" and b.detail or 0
    if operator == "MOD" and known > 0 and known & known - 1 == 0 then
      return chart:add("integer", "BAND", a, constant(known - 1))
    end
    if known == 0 then b = chart:add("divisor", nil, b) end
    local quotient = chart:add("integer", "IDIV", a, b)
    return operator == "IDIV" and quotient or chart:add("integer", "SUB", a, chart:add("integer", "MUL", quotient, b))
  end
  if types.is(node, FLOAT) and types.gives_float(whole, node) then
    return chart:add("float", operator, as_float(chart, node[1]), as_float(chart, node[2]))
  end
  node.is_general = true
end

--- Two unknown values are as likely to be strings, so nothing is guessed of them.
function SPECIALISE.less(node, chart, whole)
  if (types.is(node[1], INTEGER) or types.is(node[2], INTEGER)) and types.are_integers(whole, node) then
    node[1], node[2] = as_integer(chart, node[1]), as_integer(chart, node[2])
  end
  for i, input in ipairs(node) do
    local is_exact = input.op == "constant" and types.is(input, INTEGER) and input.detail >> 53 == 0
    if is_exact and types.is(node[3 - i], FLOAT) then node[i] = as_float(chart, input) end
  end
end

function SPECIALISE.loop_first(node, chart, whole)
  if not (types.is(node, INTEGER) and types.are_integers(whole, node)) then node.is_general = true return end
  as_integer(chart, node[2])
  return as_integer(chart, node[1])
end

--- The limit of a loop is often a float, such as a square root.
function SPECIALISE.loop_last(node, chart, whole)
  if not (types.is(node, INTEGER) and types.are_integers(whole, { node[2], site = node.site, op = "values" })) then
    return
  end
  local step = node[3]
  if step.op ~= "constant" or step.detail == 0 then chart:add("divisor", nil, as_integer(chart, step)) end
  return as_integer(chart, node[2])
end

function SPECIALISE.equal(node, chart)
  local asked, name = node[1], node[2].op == "constant" and node[2].detail
  local is_plain = name == "number" or name == "string" or name == "table"
  if is_plain and asked.op == "builtin" and asked.detail == "type" and #asked == 2 and not asked.is_open then
    return chart:add("has_type", name, asked[2])
  end
end

for name, operator in pairs { ["math.min"] = "MIN", ["math.max"] = "MAX", ["math.abs"] = "ABS" } do
  BUILTINS[name] = function(node, chart, whole)
    if not (types.is(node, INTEGER) and types.are_integers(whole, node, 2)) then return end
    local result = as_integer(chart, node[2])
    if operator == "ABS" then return chart:add("integer", operator, result) end
    for i = 3, #node do result = chart:add("integer", operator, result, as_integer(chart, node[i])) end
    return result
  end
end

for name, direction in pairs { ["math.floor"] = "down", ["math.ceil"] = "up" } do
  BUILTINS[name] = function(node, chart, whole)
    if types.is(node[2], INTEGER) then return node[2] end
    if types.is(node[2], FLOAT) and not types.doubts(whole, node, "integer") then
      return chart:add("to_integer", direction, node[2])
    end
  end
end

BUILTINS["math.sqrt"] = function(node, chart, whole)
  return #node == 2 and types.are_numbers(whole, node, 2) and chart:add("float", "SQRT", as_float(chart, node[2]))
    or nil
end

BUILTINS["string.sub"] = function(node, chart, whole)
  local is_string = types.is(node[2], types.STRING)
    or types.of(node[2]) & types.STRING ~= 0 and not types.doubts(whole, node, "string")
  if not (node[3] and is_string and types.are_integers(whole, node, 3)) then return end
  return chart:add("substring", nil, chart:add("expect", "string", node[2]), as_integer(chart, node[3]),
    as_integer(chart, node[4] or constant(-1)))
end

function SPECIALISE.builtin(node, chart, whole)
  local specialise = #node > 1 and not node.is_open and BUILTINS[node.detail]
  local other = specialise and specialise(node, chart, whole) or nil
  node.is_general = not other
  return other
end

--- Each new node takes the type of the one that it replaces, so that its users decide as the inference did.
---@param chart grundy.Chart
---@param whole grundy.Whole
return function(chart, whole)
  chart:rewrite(function(node)
    local other = SPECIALISE[node.op] and SPECIALISE[node.op](node, chart, whole)
    if other and other.block and not other.type then other.type = node.type end
    return other
  end)
end
