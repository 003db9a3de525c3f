--- An atlas numbers what a plain search in Lua meets, and keeps the moves of each. Those are states to `audit` and to
--- the trial of hints, and whole positions to a picture. It is Lua's memory, so `poll` charges it to the budget.
local core = require "grundy.core"

--- A search smaller than this is not worth the full collection that measuring its memory begins with.
local SMALL_POLLS, SMALL_NODES = 1000, 200

---@class grundy.AtlasNode
---@field id integer its place in `nodes`

---@class grundy.Atlas
---@field nodes grundy.AtlasNode[] as they were met
---@field index table<integer|string, grundy.AtlasNode>
---@field explored integer how many of the nodes have their moves
---@field polls integer
---@field baseline? number Lua's kilobytes early in the search, without garbage
---@field allowed number the kilobytes up to which Lua's memory is known to fit the limit
local Atlas = {}
Atlas.__index = Atlas

---@return grundy.Atlas
function Atlas.new() return setmetatable({ nodes = {}, index = {}, explored = 0, polls = 0, allowed = 0 }, Atlas) end

--- Numbers a node whose key is not yet in `index`.
---@generic T
---@param key integer|string
---@param node T
---@return T
function Atlas:add(key, node)
  local id = #self.nodes + 1
  self.index[key], self.nodes[id] = node, rawset(node, "id", id)
  return node
end

--- The same key for the same nodes in any order.
---@param sum grundy.AtlasNode[]
---@return string|integer
function Atlas.key_of(sum)
  if #sum == 1 then return sum[1].id end
  local ids = {}
  for i, node in ipairs(sum) do ids[i] = node.id end
  table.sort(ids)
  return table.concat(ids, " ")
end

--- Has each node that has no moves yet expanded, breadth first, with all that this adds.
---@param expand fun(node: any)
function Atlas:expand_all(expand)
  while self.explored < #self.nodes do
    expand(self.nodes[self.explored + 1])
    self.explored = self.explored + 1
  end
end

--- Lua does not tell within a finalizer.
---@return number
local function kilobytes() return collectgarbage("count") or 0 end

--- Obeys the limits, with some memory to spare.
function Atlas:poll()
  core.poll()
  if not self.baseline then
    self.polls = self.polls + 1
    if self.polls < SMALL_POLLS and #self.nodes < SMALL_NODES then return end
    collectgarbage()
    self.baseline = kilobytes()
  end
  if kilobytes() <= self.allowed then return end
  for _ = 1, 2 do
    local wanted = math.max(kilobytes() - self.baseline, 0) * 1.25 + 16
    self.allowed = self.baseline + wanted
    if core.room(wanted * 1024) then return end
    collectgarbage()
  end
  core.fail("memory", "out of memory: there are too many positions and moves to hold (the limit `memory`)")
end

return Atlas
