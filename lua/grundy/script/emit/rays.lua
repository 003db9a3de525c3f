--- Finds the loops that do nothing but offer an option whose fields change by the same amount in each round, as
--- `for k = 1, n do move(n - k) end` does. The core marks as many of those as it can at once, and the loop itself then
--- begins after them. It always has its last round, so it ends as it would have.
local effects = require "grundy.script.ir.effects"
local Chart = require "grundy.script.ir.chart"
local types = require "grundy.script.ir.types"

--- As in csrc/script/rays.c.
local MOST_PARTS = 8

--- Whether a value is a * index + b, where a and b do not change in the loop.
---@param node grundy.Term
---@param index grundy.Term
---@return boolean
local function is_steady(node, index)
  if node == index or node.block ~= index.block then return true end
  local operator = node.op == "integer" and node.detail
  if operator == "MUL" and node[1].block == index.block and node[2].block == index.block then return false end
  local is_linear = operator == "ADD" or operator == "SUB" or operator == "UNM" or operator == "MUL"
  return is_linear and is_steady(node[1], index) and is_steady(node[2], index)
end

--- The move of a loop that is such, and its step.
---@param header grundy.Block
---@return grundy.Term?
---@return integer?
local function ray_of(header)
  local test, index, latch = header.exit[1], header.phis[1], header.to[1]
  if not (header.loop and header.loop.header == header and #header.phis == 1 and #header.from == 2 and test) then
    return
  end
  local step = test.op == "loop_test" and test[1] == index and test[3].op == "constant" and test[3].detail
  if not (step and types.is(index, types.INTEGER) and latch.to[1] == header and #latch.nodes == 1) then return end
  local move
  for _, node in ipairs(header.nodes) do
    if node.op == "move" and not move then move = node elseif not effects.is_pure(node) then return end
  end
  for _, field in ipairs(move or {}) do
    if not is_steady(field, index) then return end
  end
  return move, step
end

---@param chart grundy.Chart
---@param node grundy.Term
---@param index grundy.Term
---@param value grundy.Term
---@return grundy.Term # the node as it is when the index has that value
local function at(chart, node, index, value)
  if node.block ~= index.block then return node end
  if node == index then return value end
  local copy = chart:add(node.op, node.detail, at(chart, node[1], index, value), at(chart, node[2], index, value))
  copy.type = types.INTEGER
  return copy
end

---@param chart grundy.Chart whose loops are known
---@param count_parts fun(move: grundy.Term): integer? nil if its options cannot be in view
return function(chart, count_parts)
  for _, header in ipairs(chart.blocks) do
    local move, step = ray_of(header)
    local parts = move and count_parts(move)
    if move and parts and parts <= MOST_PARTS then
      local index, way = header.phis[1], header.from[1].place < header.place and 1 or 2
      local first, last = index[way], header.exit[1][2]
      chart.here, chart.site = header.from[way], move.site
      local second = chart:add("integer", "ADD", first, Chart.constant(step))
      local ray = { op = "ray", detail = move.detail, site = move.site, field_count = #move, step = step }
      for i, field in ipairs(move) do
        ray[i], ray[#move + i] = at(chart, field, index, first), at(chart, field, index, second)
      end
      ray[#ray + 1], ray[#ray + 2] = first, last
      second.type, ray.type, index[way] = types.INTEGER, types.INTEGER, chart:push(ray)
    end
  end
end
