--- The intermediate form of one function is a flow *chart*: blocks of nodes, in which each value is made by one
--- node and never changes. init.lua lists the operations and the passes.

--- Its inputs are its items.
---@class grundy.Term
---@field [integer] grundy.Term
---@field op string
---@field detail? any what the operation needs besides its inputs, such as an operator or a constant
---@field site integer the unit's number and the line; see Chart.site
---@field block? grundy.Block nil for a constant
---@field same? grundy.Term what has replaced it
---@field type? integer see types.lua
---@field is_open? boolean its last input is a tuple, and stands for all of its values
---@field [string] any

--- A block that a branch leads to has no other way in.
---@class grundy.Block
---@field phis grundy.Term[] each has an input for each block in `from`
---@field nodes grundy.Term[]
---@field exit grundy.Term
---@field from grundy.Block[]
---@field to grundy.Block[] after a branch, where it goes if true and if false
---@field holds table<any, grundy.Term> the last value that it gives to each variable
---@field place integer among the chart's `blocks`
---@field dominator? grundy.Block the nearest; see flow.lua
---@field loop? grundy.Loop the innermost

---@class grundy.Chart
---@field blocks grundy.Block[] each before those that it leads to, except round a loop
---@field here grundy.Block where nodes are added
---@field site integer of those nodes
---@field registers integer that Lua would need for this function and those inlined in it
---@field _reads grundy.Term[] of variables, whose values are not yet known
local Chart = {}
Chart.__index = Chart

local LINE_BITS = 24

---@param member integer
---@param line integer
---@return integer
function Chart.site_of(member, line) return member << LINE_BITS | math.min(line, (1 << LINE_BITS) - 1) end

---@param site integer
---@return integer member
---@return integer line
function Chart.read_site(site) return site >> LINE_BITS, site & (1 << LINE_BITS) - 1 end

---@return grundy.Block
function Chart.block() return { phis = {}, nodes = {}, from = {}, to = {}, holds = {}, place = 0 } end

---@return grundy.Chart
function Chart.new()
  local entry = Chart.block()
  return setmetatable({ blocks = { entry }, here = entry, site = 0, registers = 0, _reads = {} }, Chart)
end

---@param value any
---@return grundy.Term
function Chart.constant(value) return { op = "constant", detail = value, site = 0 } end

---@param node grundy.Term
---@return grundy.Term
function Chart:push(node)
  local nodes = self.here.nodes
  nodes[#nodes + 1], node.block = node, self.here
  return node
end

---@param op string
---@param detail any
---@param ... grundy.Term
---@return grundy.Term
function Chart:add(op, detail, ...) return self:push { op = op, detail = detail, site = self.site, ... } end

--- Ends the current block.
---@param exit grundy.Term
---@param ... grundy.Block
function Chart:finish(exit, ...)
  local block = self.here
  exit.site, exit.block, block.exit, block.to = self.site, block, exit, { ... }
  for _, following in ipairs(block.to) do following.from[#following.from + 1] = block end
end

---@param target grundy.Block
function Chart:jump(target) self:finish({ op = "jump", site = 0 }, target) end

---@param condition grundy.Term
---@return grundy.Block if_true
---@return grundy.Block if_false
function Chart:branch(condition)
  local if_true, if_false = Chart.block(), Chart.block()
  self:finish({ op = "branch", site = 0, condition }, if_true, if_false)
  return if_true, if_false
end

--- Has `new` stand for `old` among the ways into the blocks that `new` leads to.
---@param old grundy.Block
---@param new grundy.Block
function Chart.hand_over(old, new)
  for _, following in ipairs(new.to) do
    for i, before in ipairs(following.from) do following.from[i] = before == old and new or before end
  end
end

--- A *variable* is any key. It may be written many times, and `bind_variables` then finds what each read gets.
---@param variable any
---@param value grundy.Term
function Chart:write(variable, value) self.here.holds[variable] = value end

---@param variable any
---@param block? grundy.Block
---@return grundy.Term
function Chart:read(variable, block)
  block = block or self.here
  local value = block.holds[variable]
  if value then return value end
  value = { op = "phi", detail = variable, site = 0, block = block }
  block.holds[variable], self._reads[#self._reads + 1] = value, value
  return value
end

--- Makes a phi for each variable that is read in a block before it is written there. Most turn out to be needless.
function Chart:bind_variables()
  for _, phi in ipairs(self._reads) do
    local block, variable = assert(phi.block), phi.detail
    for i, before in ipairs(block.from) do
      while #before.from == 1 and not before.holds[variable] do before = before.from[1] end
      phi[i] = self:read(variable, before)
    end
    phi.detail = nil
    if #phi > 1 then block.phis[#block.phis + 1] = phi else phi.same = phi[1] or Chart.constant(nil) end
  end
  self._reads = {}
end

---@param node grundy.Term
local function follow_inputs(node)
  for i = 1, #node do
    local input = node[i]
    if input.same then
      while input.same do input = input.same --[[@as grundy.Term]] end
      node[i] = input
    end
  end
end

---@param phi grundy.Term
---@return grundy.Term? # the one value that it can have
local function only_value(phi)
  follow_inputs(phi)
  local only
  for i = 1, #phi do
    local input = phi[i]
    if input ~= phi and input ~= only then
      if only then return nil end
      only = input
    end
  end
  return only
end

--- The one of the first `count` phis that has the same inputs as another, as the index of a loop and its copy do.
---@param phis grundy.Term[]
---@param count integer
---@param phi grundy.Term
---@return grundy.Term?
local function twin_among(phis, count, phi)
  for i = 1, count do
    local other, same = phis[i], 0
    while same < #phi and other[same + 1] == phi[same + 1] do same = same + 1 end
    if same == #phi then return other end
  end
end

---@param self grundy.Chart
local function drop_needless_phis(self)
  repeat
    local has_dropped = false
    for _, block in ipairs(self.blocks) do
      local phis, kept = block.phis, 0
      for i = 1, #phis do
        local phi = phis[i]
        phi.same, phis[i] = only_value(phi) or twin_among(phis, kept, phi), nil
        if phi.same then has_dropped = true else kept, phis[kept + 1] = kept + 1, phi end
      end
    end
  until not has_dropped
end

--- Lists the blocks that can be reached, in reverse postorder, and forgets the others.
---@param self grundy.Chart
local function order_blocks(self)
  local finished, path, tried = {}, { self.blocks[1] }, { [self.blocks[1]] = 0 }
  while #path > 0 do
    local block = path[#path]
    local following = block.to[#block.to - tried[block]]
    tried[block] = tried[block] + 1
    if not following then
      finished[#finished + 1], path[#path] = block, nil
    elseif not tried[following] then
      path[#path + 1], tried[following] = following, 0
    end
  end
  self.blocks = {}
  for place = 1, #finished do
    local block = finished[#finished + 1 - place]
    self.blocks[place] = block
    for i = #block.from, 1, -1 do
      if not tried[block.from[i]] then
        table.remove(block.from, i)
        for _, phi in ipairs(block.phis) do table.remove(phi, i) end
      end
    end
  end
end

--- For after blocks have been added or cut off. Joins each block to the one before it, if that is its only way in.
function Chart:tidy()
  order_blocks(self)
  drop_needless_phis(self)
  local kept, is_joined = {}, {}
  for _, block in ipairs(self.blocks) do
    while not is_joined[block] and #block.to == 1 and #block.to[1].from == 1 do
      local following = block.to[1]
      table.move(following.nodes, 1, #following.nodes, #block.nodes + 1, block.nodes)
      block.exit, block.to, is_joined[following] = following.exit, following.to, true
      Chart.hand_over(following, block)
    end
    if not is_joined[block] then kept[#kept + 1], block.place, block.holds = block, #kept + 1, {} end
  end
  self.blocks = kept
  self:rewrite(function() end)
end

--- Shows `change` each node and exit in turn, after those that it uses. It may add nodes before that one, and may
--- return a node to take its place, or false to drop it.
---@param change fun(node: grundy.Term): grundy.Term|false|nil
function Chart:rewrite(change)
  for _, block in ipairs(self.blocks) do
    local nodes, kept = block.nodes, {}
    self.here, block.nodes = block, kept
    for i = 1, #nodes do
      local node = nodes[i]
      follow_inputs(node)
      self.site, node.block = node.site, block
      local other = change(node)
      if other == nil then kept[#kept + 1] = node else node.same = other or nil end
    end
    follow_inputs(block.exit)
    self.site, block.exit.block = block.exit.site, block
    change(block.exit)
  end
  for _, block in ipairs(self.blocks) do
    for _, phi in ipairs(block.phis) do follow_inputs(phi) end
  end
end

--- Shows `visit` each phi, node and exit.
---@param visit fun(node: grundy.Term)
function Chart:each(visit)
  for _, block in ipairs(self.blocks) do
    local phis, nodes = block.phis, block.nodes
    for i = 1, #phis do visit(phis[i]) end
    for i = 1, #nodes do visit(nodes[i]) end
    visit(block.exit)
  end
end

return Chart
