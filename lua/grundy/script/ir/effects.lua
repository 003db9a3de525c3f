--- What may be done with a node, by what its operation does.
local types = require "grundy.script.ir.types"

local effects = {}

local PURE = {}
for op in ([[self parameter captured upvalue not integer float order_count order_key substring byte loop_test word]])
  :gmatch "%S+" do
  PURE[op] = true
end

--- These depend on when they run, or make something new, but cannot fail.
local HARMLESS = {}
for op in ([[phi values result varargs closure new_cell cell_get new_table new_list order_value]]):gmatch "%S+" do
  HARMLESS[op] = true
end

local GUARDS = { expect = true, divisor = true, to_float = true, to_integer = true, has_type = true, distinct = true }

--- Whether its value depends on its inputs alone, and it cannot fail. It may then be moved, shared or dropped.
---@param node grundy.Term
---@return boolean
function effects.is_pure(node)
  local op = node.op
  if op == "length" then return types.is(node[1], types.STRING) end
  if op == "less" then return types.is(node[1], types.NUMBER) and types.is(node[2], types.NUMBER) end
  if op ~= "equal" then return PURE[op] end
  local objects = types.TABLE | types.OTHER
  return types.is(node[1], ~objects) or types.is(node[2], ~objects)
end

--- The same, but it may give up. One can stand for another that it dominates.
---@param node grundy.Term
---@return boolean
function effects.is_guard(node) return GUARDS[node.op] end

--- Whether it may change a table that was there before, other than as a "set" does. No table has a metatable.
---@param node grundy.Term
---@return boolean
function effects.may_write(node)
  local op = node.op
  return op == "call" or op == "set_items" or op == "sort" or op == "copy"
    or op == "builtin" and node.detail == "table.move"
end

---@param node grundy.Term
---@param whole grundy.Whole
---@return boolean
local function is_needed(node, whole)
  if HARMLESS[node.op] or node.op == "get" and not whole.has_metatables then return false end
  return not (effects.is_pure(node) or node.op == "builtin" and node.detail == "type" and #node > 1
    and not node.is_open)
end

--- Drops the nodes that do nothing and whose values lead to nothing.
---@param chart grundy.Chart
---@param whole grundy.Whole
function effects.drop_unused(chart, whole)
  local is_used, pending = {}, {}
  chart:each(function(node)
    if is_needed(node, whole) then is_used[node], pending[#pending + 1] = true, node end
  end)
  for _, node in ipairs(pending) do
    for i = 1, #node do
      local input = node[i]
      if not is_used[input] then is_used[input], pending[#pending + 1] = true, input end
    end
  end
  for _, block in ipairs(chart.blocks) do
    for _, list in ipairs { block.phis, block.nodes } do
      local kept = 0
      for i = 1, #list do
        local node = list[i]
        list[i] = nil
        if is_used[node] then kept, list[kept + 1] = kept + 1, node end
      end
    end
  end
end

return effects
