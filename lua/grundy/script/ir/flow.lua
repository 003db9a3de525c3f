--- Finds the dominators and the loops of a chart. A block *dominates* another if every way there goes through it.

---@class grundy.Loop
---@field header grundy.Block
---@field outer? grundy.Loop
---@field depth integer from 1
---@field has_inner? boolean
---@field sure grundy.Block the last that every round reaches

local flow = {}

---@param a grundy.Block
---@param b grundy.Block
---@return boolean
function flow.dominates(a, b)
  while b.place > a.place do b = b.dominator --[[@as grundy.Block]] end
  return a == b
end

--- Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm".
---@param blocks grundy.Block[]
local function find_dominators(blocks)
  for _, block in ipairs(blocks) do block.dominator, block.loop = nil, nil end
  repeat
    local has_changed = false
    for place = 2, #blocks do
      local block, common = blocks[place], nil
      for _, before in ipairs(block.from) do
        local other = (before.dominator or before.place == 1) and before or common
        common = common or other
        while common and other and common ~= other do
          if common.place > other.place then common = common.dominator else other = other.dominator end
        end
      end
      block.dominator, has_changed = common, has_changed or block.dominator ~= common
    end
  until not has_changed
end

--- The loops inside it have been found.
---@param header grundy.Block
local function find_loop(header)
  local pending = {}
  for _, before in ipairs(header.from) do pending[#pending + 1] = flow.dominates(header, before) and before or nil end
  if #pending == 0 then return end
  local loop = { header = header, depth = 1 }
  header.loop = loop
  while #pending > 0 do
    local block = table.remove(pending)
    local inner = block.loop
    while inner and inner.outer do inner = inner.outer end
    if inner ~= loop then
      if inner then inner.outer, loop.has_inner, block = loop, true, inner.header else block.loop = loop end
      table.move(block.from, 1, #block.from, #pending + 1, pending)
    end
  end
end

---@param block? grundy.Block
---@param loop grundy.Loop
---@return boolean
function flow.is_inside(block, loop)
  local around = block and block.loop
  while around and around.depth > loop.depth do around = around.outer end
  return around == loop
end

--- Notes in each loop round a block whether a round can end there.
---@param block grundy.Block
local function note_ends(block)
  local loop = block.loop
  while loop do
    local may_end = false
    for _, following in ipairs(block.to) do
      may_end = may_end or following == loop.header or not flow.is_inside(following, loop)
    end
    loop.sure = may_end and (loop.sure or block) or loop.sure
    while may_end and not flow.dominates(loop.sure, block) do loop.sure = loop.sure.dominator --[[@as grundy.Block]] end
    loop = loop.outer
  end
end

---@param chart grundy.Chart
function flow.analyse(chart)
  local blocks = chart.blocks
  find_dominators(blocks)
  for place = #blocks, 1, -1 do find_loop(blocks[place]) end
  for _, block in ipairs(blocks) do
    local loop = block.loop
    if loop and loop.header == block and loop.outer then loop.depth = loop.outer.depth + 1 end
  end
  for _, block in ipairs(blocks) do note_ends(block) end
end

--- The number of loops round the place where a value is made.
---@param node grundy.Term
---@return integer
function flow.depth_of(node) return node.block and node.block.loop and node.block.loop.depth or 0 end

return flow
