--- An atlas of as much of a game as an allowance pays for. It is found by calling the rules in Lua, with no help
--- from the solvers. A rule may fail or loop on a state that no search would give it, so such a state is left out.
local Atlas = require "grundy.support.atlas"
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local natives = require "grundy.support.natives"

--- What is left to spend, in calls of a rule. Several samples may share it.
---@class grundy.Purse
---@field calls number
---@field floor number spending stops here for now
---@field deadline? number
---@field is_opened? boolean

--- A state, which is also the sum of itself alone.
---@class grundy.SampleNode: grundy.Node
---@field integer? integer the state, if it is one
---@field is_broken? boolean a rule has failed on it
---@field is_closed? boolean all that can follow is known

---@class grundy.Sample: grundy.Atlas
---@field definition grundy.Definition
---@field vigil grundy.Vigil
---@field heaps boolean
---@field purse grundy.Purse
---@field reduces boolean the options are as `split` and `canonical` make them
---@field index table<integer|string, grundy.SampleNode>
---@field nodes grundy.SampleNode[] as they were found
---@field order grundy.SampleNode[] the closed ones, each after its options but for cycles
---@field empty grundy.Sum
local Sample = setmetatable({}, Atlas)
Sample.__index = Sample

--- So much of each counts as one call.
local INSTRUCTIONS_A_CALL, STATES_A_CALL, BYTES_A_CALL, STEPS_A_CALL = 4000, 8, 2000, 8

--- A call that is slow for some other reason, such as a search of another game, pays for its time. The first does
--- not, since it may be making the rule's tables.
local FREE_SECONDS, SECONDS_A_CALL = 0.002, 0.0001

--- A call that has begun may overspend by this much, so that ordinary ones are never stopped halfway.
local OVERDRAFT = 200

---@param definition grundy.Definition
---@param vigil grundy.Vigil
---@param heaps boolean
---@param purse grundy.Purse
---@param reduces boolean
---@return grundy.Sample
function Sample.new(definition, vigil, heaps, purse, reduces)
  local sample = setmetatable(Atlas.new(), Sample) --[[@as grundy.Sample]]
  sample.definition, sample.vigil, sample.heaps = definition, vigil, heaps
  sample.purse, sample.reduces, sample.order, sample.empty = purse, reduces, {}, {}
  return sample
end

---@return boolean
function Sample:can_pay()
  local purse = self.purse
  if purse.deadline and core.now() > purse.deadline then purse.calls = 0 end
  return purse.calls > purse.floor
end

--- What measures call at each step. It raises the sample itself once the purse is empty.
function Sample:poll()
  self.purse.calls = self.purse.calls - 1 / STEPS_A_CALL
  if self.purse.calls < self.purse.floor then error(self, 0) end
end

--- Measures ask only for the empty sum.
---@return grundy.Sum
function Sample:sum() return self.empty end

--- It fails if that is no state.
---@param state any
---@return grundy.SampleNode
function Sample:node(state)
  local key = math.type(state) == "integer" and state or assert(core.encode(state))
  if math.type(state) == "float" then key = core.decode(key --[[@as string]]) end
  assert(not self.heaps or math.type(key) and key >= 0)
  local purse, node = self.purse, self.index[key]
  purse.calls = purse.calls - 1 / STATES_A_CALL - (math.type(key) and 0 or #key / BYTES_A_CALL)
  if not node then
    local integer = math.type(key) and key
    node = self:add(key, { code = integer and core.encode(key) or key, integer = integer }) --[[@as any]]
    node[1] = node
  end
  return node
end

--- For each rule, its answer for a state.
---@type table<string, fun(sample: grundy.Sample, rule: function, state: any): any>
local ANSWERS = {}

function ANSWERS.moves(sample, rule, state)
  local options, purse, is_whole, has_returned = {}, sample.purse, true, false
  local _ <close> = setmetatable({}, { __close = function() has_returned = true end })
  local has_parts = not (sample.definition.loopy or sample.definition.result)
  assert(rule(state, function(...)
    if has_returned then error(errors.new("rule", "move was called after its rule returned"), 0) end
    local was_whole, count, parts = is_whole, select("#", ...), { ... }
    is_whole = false
    assert(purse.calls > purse.floor - OVERDRAFT and (count == 1 or count > 1 and has_parts))
    local sum = {}
    for i = 1, count do sum[#sum + 1] = not rawequal(parts[i], natives.nothing) and sample:node(parts[i]) or nil end
    assert(sum[1] or not sample.definition.result)
    options[#options + 1], is_whole = #sum == 1 and sum[1] or sum[1] and sum or sample.empty, was_whole
  end) == nil and is_whole)
  return (options[1] or not sample.definition.result) and options
end

function ANSWERS.split(sample, rule, state)
  local parts, sum = rule(state), {}
  for _ in pairs(parts) do sum[#sum + 1] = sample:node(parts[#sum + 1]) end
  return sum
end

function ANSWERS.canonical(sample, rule, state) return sample:node((rule(state))) end

function ANSWERS.result(_, rule, state)
  local result = rule(state)
  return not result and "" or result:upper():match("^[NPD]$")
end

--- Calls a rule. Nil if it fails, or costs more than is left.
---@param name "moves"|"split"|"canonical"|"result"
---@param node grundy.SampleNode
---@return any
function Sample:call(name, node)
  if not self:can_pay() then return nil end
  core.poll()
  local purse, start = self.purse, core.now()
  local fuel = math.ceil((purse.calls - purse.floor + OVERDRAFT) * INSTRUCTIONS_A_CALL)
  local left, answer = self.vigil:attempt(fuel, ANSWERS[name], self, self.definition[name], core.decode(node.code))
  local overtime = purse.is_opened and core.now() - start - FREE_SECONDS or 0
  purse.calls = purse.calls - 1 - math.max((fuel - left) / INSTRUCTIONS_A_CALL, overtime / SECONDS_A_CALL)
  purse.is_opened = true
  node.is_broken = node.is_broken or not answer and purse.calls > purse.floor
  return answer or nil
end

--- What a hint makes of a state, which is the state itself if there is no such hint.
---@param name "split"|"canonical"
---@param node grundy.SampleNode|grundy.Node
---@return grundy.Sum?
function Sample:image(name, node)
  ---@cast node grundy.SampleNode
  if not self.definition[name] then return node end
  node[name] = node[name] or not node.is_broken and self:call(name, node) or nil
  return node[name]
end

--- The parts that the solver makes of a sum.
---@param sum grundy.Sum
---@return grundy.Sum?
function Sample:reduced(sum)
  local parts = {}
  for _, node in ipairs(sum) do
    local pieces = self:image("split", node)
    if not pieces then return nil end
    for _, piece in ipairs(pieces) do
      local form = self:image("canonical", piece)
      if not form then return nil end
      parts[#parts + 1] = form
    end
  end
  return #parts == 1 and parts[1] or parts[1] and parts or self.empty
end

--- Gives a node its moves, and says whether that could be done.
---@param node grundy.SampleNode
---@return boolean
function Sample:expand(node)
  if node.moves or node.is_broken then return not node.is_broken end
  local result = not self.definition.result and "" or self:call("result", node)
  local moves = result == "" and self:call("moves", node) or result and result ~= "" and {}
  if not moves then return false end
  for i, option in ipairs(moves) do
    for _, part in ipairs(option) do part.met = true end
    moves[i] = not self.reduces and option or self:reduced(option)
    if not moves[i] then return false end
  end
  node.moves, node.result = moves, result ~= "" and result
  return true
end

--- Integers go by size, and other states by the length of their codes.
---@param a grundy.SampleNode
---@param b grundy.SampleNode
---@return boolean
function Sample.is_smaller(a, b)
  if a.integer and b.integer then return a.integer < b.integer end
  if a.integer or b.integer then return not b.integer end
  if #a.code ~= #b.code then return #a.code < #b.code end
  return core.precedes(a.code, b.code)
end

--- The parts of a node's options that are not closed, in the order in which to take them off the end.
---@param node grundy.SampleNode
---@param precedes fun(a: grundy.SampleNode, b: grundy.SampleNode): boolean
---@return grundy.SampleNode[]
local function open_parts(node, precedes)
  local parts = {}
  for _, option in ipairs(node.moves) do
    for _, part in ipairs(option --[[@as grundy.SampleNode[] ]]) do
      parts[#parts + 1] = not part.is_closed and part or nil
    end
  end
  table.sort(parts, function(a, b) return precedes(b, a) end)
  return parts
end

--- Goes depth first through all that can follow a state, so that it finishes with the ends of the game even if it
--- cannot finish with that state. With cycles, nothing is closed unless all is.
---@param root grundy.SampleNode
---@param precedes? fun(a: grundy.SampleNode, b: grundy.SampleNode): boolean which option to follow first
---@return boolean is_closed
function Sample:close(root, precedes)
  local path, waiting, is_seen, finished = { root }, {}, {}, self.definition.loopy and {} or self.order
  while path[1] and not root.is_closed do
    local node = path[#path]
    if not is_seen[node] then
      if not self:expand(node) then return false end
      is_seen[node], waiting[node] = true, open_parts(node, precedes or Sample.is_smaller)
    end
    local part = table.remove(waiting[node])
    if not part then
      finished[#finished + 1], node.is_closed, path[#path] = node, finished == self.order, nil
    elseif not (part.is_closed or is_seen[part]) then
      path[#path + 1] = part
    elseif not (part.is_closed or self.definition.loopy) then
      return false
    end
  end
  for _, node in ipairs(self.definition.loopy and finished or {}) do
    self.order[#self.order + 1], node.is_closed = node, true
  end
  return true
end

return Sample
