--- Moves nodes out of the loops that they do not depend on, lets one stand for those that repeat it, and has the
--- users of a value that has been checked take the checked one.
local effects = require "grundy.script.ir.effects"
local flow = require "grundy.script.ir.flow"
local reads = require "grundy.script.ir.reads"

--- The block before the loops that a node can leave. A guard leaves only a loop that would surely have run it.
---@param node grundy.Term
---@param is_guard boolean
---@param may_leave? fun(node: grundy.Term, loop: grundy.Loop): boolean
---@return grundy.Block
local function outermost_place(node, is_guard, may_leave)
  local block = assert(node.block)
  while block.loop do
    local loop = block.loop --[[@as grundy.Loop]]
    local before = assert(loop.header.dominator)
    if is_guard and (before.to[1] ~= loop.header or not flow.dominates(block, loop.sure)) then break end
    for _, input in ipairs(node) do
      if flow.is_inside(input.block, loop) then return block end
    end
    if flow.depth_of(before.exit) >= loop.depth or may_leave and not may_leave(node, loop) then break end
    block = before
  end
  return block
end

--- The one of those nodes that is surely made before the end of a block, or before its next node.
---@param nodes? grundy.Term[]
---@param block grundy.Block
---@return grundy.Term?
local function available(nodes, block)
  if not nodes then return nil end
  for i = #nodes, 1, -1 do
    if flow.dominates(assert(nodes[i].block), block) then return nodes[i] end
  end
end

---@param lists table<any, grundy.Term[]>
---@param key any
---@param node grundy.Term
local function append(lists, key, node)
  lists[key] = lists[key] or {}
  lists[key][#lists[key] + 1] = node
end

---@param chart grundy.Chart
---@param tables? grundy.Reads without which reads stay where they are
local function move_nodes(chart, tables)
  local alike, checks, numbers, count = {}, {}, {}, 0

  ---@param node grundy.Term
  ---@return string
  local function signature(node)
    local words = { node.op, tostring(node.detail) }
    for i, input in ipairs(node) do
      if input.block and not numbers[input] then count, numbers[input] = count + 1, count + 1 end
      words[i + 2] = numbers[input] or ("=%q"):format(input.detail)
    end
    return table.concat(words, " ")
  end

  chart:rewrite(function(node)
    local block, is_guard = assert(node.block), effects.is_guard(node)
    -- A word is of bare bits, and so need not wait for a check.
    for i, input in ipairs(node.op ~= "word" and node or {}) do node[i] = available(checks[input], block) or input end
    if node.op == "expect" and node[1].op == "expect" and node[1].detail == node.detail then return node[1] end
    local of_tables = node.op == "get" and tables or nil
    if not (is_guard or of_tables or effects.is_pure(node)) then return nil end
    local key, place = signature(node), outermost_place(node, is_guard, of_tables and of_tables.may_leave)
    local earlier = not (of_tables and of_tables.has_writes) and available(alike[key], block)
    if earlier then return earlier end
    append(alike, key, node)
    if node.op == "expect" and node.detail ~= "falsy" and node[1].block then append(checks, node[1], node) end
    if place == block then return nil end
    place.nodes[#place.nodes + 1], node.block = node, place
    return false
  end)
  for _, block in ipairs(chart.blocks) do
    for _, phi in ipairs(block.phis) do
      for i, input in ipairs(phi) do phi[i] = available(checks[input], block.from[i]) or input end
    end
  end
end

---@param chart grundy.Chart
---@param whole? grundy.Whole to move the reading of tables too
return function(chart, whole)
  flow.analyse(chart)
  local tables = whole and not whole.has_metatables and reads(chart, whole) or nil
  move_nodes(chart, tables)
  if tables and tables.add_guards() then move_nodes(chart) end
end
