--- Folds what is plain from a node's inputs: tuples whose values are known, what closures hold, checks that cannot
--- fail, and branches that go one way.
local effects = require "grundy.script.ir.effects"
local Chart = require "grundy.script.ir.chart"
local types = require "grundy.script.ir.types"

local constant = Chart.constant

---@type table<string, fun(node: grundy.Term, chart: grundy.Chart, whole: grundy.Whole): grundy.Term|false|nil>
local FOLD = {}

--- Puts the values of an open last input in its place, if they are known.
---@param node grundy.Term
local function spread(node)
  while node.is_open and node[#node].op == "values" do
    local values = table.remove(node)
    table.move(values, 1, #values, #node + 1, node)
    node.is_open = values.is_open
  end
end

function FOLD.result(node, chart)
  local tuple, index = node[1], node.detail
  if tuple.op ~= "values" then return nil end
  if tuple.is_open and index >= #tuple then return chart:add("result", index - #tuple + 1, tuple[#tuple]) end
  return tuple[index] or constant(nil)
end

--- A closure has what the function round it captured.
function FOLD.captured(node)
  if node[1].op == "closure" then node[1] = node[1][1] end
end
FOLD.closure = FOLD.captured

function FOLD.upvalue(node)
  local closure = node[1]
  if closure.op == "closure" then
    local value = closure[node.detail + 1] --[[@as grundy.Term]]
    return value.op == "itself" and closure or value
  end
  local known = closure.routine and closure.routine.upvalues[node.detail]
  if known then node.declared, node.routine, node.builtin = known.type, known.routine, known.builtin end
  return known and known.is_itself and closure or nil
end

--- The types that a node has without inference.
local EVIDENTLY = { new_table = types.TABLE, new_list = types.TABLE }

---@param node grundy.Term
---@param set integer
---@return boolean
local function surely(node, set)
  local known = node.declared or EVIDENTLY[node.op] or node.op == "expect" and types.EXPECTED[node.detail]
  return known and known & ~set == 0 or types.is(node, set)
end

function FOLD.expect(node) return surely(node[1], types.EXPECTED[node.detail]) and node[1] or nil end

function FOLD.method(node, chart)
  if surely(node[1], types.STRING) then return node[3] end
  return surely(node[1], types.TABLE) and chart:add("get", nil, node[1], node[2]) or nil
end

--- `move`, and builtins that have a fixed number of results, need no tuple.
function FOLD.call(node, chart, whole)
  local callee, name = node[1], node[1].builtin
  if types.OF_BUILTIN[name] then
    local call = chart:add("builtin", name, table.unpack(node))
    call.is_open = node.is_open
    return chart:add("values", nil, call)
  end
  if node.is_open then return nil end
  if surely(callee, types.MOVE) then
    chart:add("move", {}, table.unpack(node, 2))
    return chart:add "values"
  end
  if name == "table.insert" and #node == 3 and not whole.has_metatables then
    local list = chart:add("expect", "table", node[2])
    chart:add("set", nil, list, chart:add("arithmetic", "ADD", chart:add("length", nil, list), constant(1)), node[3])
    return chart:add "values"
  end
  if name == "table.sort" and #node == 2 then
    chart:add("sort", nil, chart:add("expect", "table", node[2]))
    return chart:add "values"
  end
  if name == "string.byte" and #node <= 3 and #node > 1 and node.wanted and not types.doubts(whole, node, "string")
    and not types.doubts(whole, node, "integer") and not surely(node[3] or callee, types.FLOAT) then
    local text, index = chart:add("expect", "string", node[2]), chart:add("expect", "integer", node[3] or constant(1))
    return chart:add("values", nil, chart:add("byte", nil, text, index))
  end
end

function FOLD.equal(node)
  local a, b = types.of(node[1]), types.of(node[2])
  if a == types.NIL and b == a then return constant(true) end
  local may_be_equal = a == 0 or b == 0 or a & b ~= 0 or a & types.NUMBER ~= 0 and b & types.NUMBER ~= 0
    or (a | b) & types.OTHER ~= 0
  return not may_be_equal and constant(false) or nil
end

FOLD["not"] = function(node)
  if surely(node[1], types.FALSY) then return constant(true) end
  return surely(node[1], ~types.FALSY) and constant(false) or nil
end

function FOLD.branch(node)
  local block = assert(node.block)
  local way = surely(node[1], types.FALSY) and 2 or surely(node[1], ~types.FALSY) and 1
  if way then node.op, node[1], block.to = "jump", nil, { block.to[way] } end
end

---@param chart grundy.Chart
---@param whole grundy.Whole
return function(chart, whole)
  repeat
    local has_cut = false
    chart:rewrite(function(node)
      if node.is_open then spread(node) end
      local op = node.op
      if not FOLD[op] then return nil end
      local other = FOLD[op](node, chart, whole)
      has_cut = has_cut or op ~= node.op
      return other
    end)
    if has_cut then chart:tidy() end
  until not has_cut
  effects.drop_unused(chart, whole)
end
