--- Decides whether the reading of a table can leave a loop. It can if the loop calls nothing, and writes only to other
--- tables. Two tables that the code does not show to be one are guessed to be distinct, and each write checks that.
local effects = require "grundy.script.ir.effects"

local MOST_WRITES = 4

---@class grundy.Reads
---@field has_writes boolean anywhere in the chart
---@field may_leave fun(get: grundy.Term, loop: grundy.Loop): boolean if so, it is taken to have left
---@field add_guards fun(): boolean for those that have; says whether it added any

--- A value as it was before any check.
---@param node grundy.Term
---@return grundy.Term
local function origin(node)
  while node.same or node.op == "expect" do node = node.same or node[1] end
  return node
end

---@param chart grundy.Chart
---@param whole grundy.Whole
---@return grundy.Reads
return function(chart, whole)
  local self, writes, guards, may_guess = { has_writes = false }, {}, {}, true
  for _, member in ipairs(whole.members) do may_guess = may_guess and not member.doubts.distinct end
  chart:each(function(node)
    local loop = (node.op == "set" or effects.may_write(node)) and assert(node.block).loop
    self.has_writes = self.has_writes or loop ~= false
    while loop do
      writes[loop] = writes[loop] or {}
      writes[loop][#writes[loop] + 1], loop = node, loop.outer
    end
  end)

  function self.may_leave(get, loop)
    local read, doubtful = origin(get[1]), {}
    for i, write in ipairs(writes[loop] or {}) do
      local written = write.op == "set" and origin(write[1])
      if not written or written == read or i > MOST_WRITES then return false end
      local is_new = written.op == "new_table" or written.op == "new_list"
      local is_other = is_new and (read.op == "new_table" or read.op == "new_list" or read.op == "parameter"
        or read.op == "captured")
      doubtful[#doubtful + 1] = not is_other and write or nil
    end
    if doubtful[1] and not may_guess then return false end
    for _, write in ipairs(doubtful) do
      guards[write] = guards[write] or {}
      guards[write][#guards[write] + 1] = get[1]
    end
    return true
  end

  function self.add_guards()
    if not next(guards) then return false end
    chart:rewrite(function(node)
      for _, read in ipairs(guards[node] or {}) do chart:add("distinct", nil, node[1], read) end
    end)
    return true
  end

  return self
end
