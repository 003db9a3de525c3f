--- A question about a misère sum, put to a quotient that nobody asked for. So whatever goes wrong with the
--- quotient alone is no error: the search may never meet it.
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local Sum = require "grundy.engine.conventions.misere_sum"
local Theory = require "grundy.engine.theory"

---@class grundy.MisereQuestion
---@field _parts grundy.Part[] at least one
---@field _rules grundy.Rules of the first
---@field _has_failed? boolean
---@field _is_beyond_search? boolean
local Question = {}
Question.__index = Question

--- What a search must spend on each token of a heap that splits, only to list its moves.
local WORK_PER_TOKEN = 100

--- The games whose caches may hold a quotient. Questions about others need not look.
---@type table<grundy.Rules, true>
local may_have_quotient = setmetatable({}, { __mode = "k" })

--- Lets later questions use a quotient that a user asked for.
---@param rules grundy.Rules
function Question.expect_quotient(rules) may_have_quotient[rules] = true end

---@param parts grundy.Part[]
---@return grundy.MisereQuestion
function Question.new(parts) return setmetatable({ _parts = parts, _rules = parts[1].rules }, Question) end

--- The sizes, and the largest, if all parts are heaps of one game.
---@param question grundy.MisereQuestion
---@return integer[]? heaps
---@return integer largest
local function heaps_of(question)
  local heaps, largest = {}, 0
  for i, part in ipairs(question._parts) do
    if part.rules ~= question._rules or not part.rules.heaps then return nil, 0 end
    heaps[i] = core.decode(part.code)
    largest = math.max(largest, heaps[i])
  end
  return heaps, largest
end

--- The same, if the quotient of all heaps up to those is the one to use: where it may end in a period, or is
--- known. Otherwise only what can follow is looked at, since a script may have no rule for other heaps.
---@param question grundy.MisereQuestion
---@return integer[]? heaps
---@return integer largest
local function heaps_in_order(question)
  local heaps, largest = heaps_of(question)
  local rules = question._rules
  return heaps and (Theory.has_theorem(rules) or largest <= (Theory.reach(rules) or -1)) and heaps or nil, largest
end

--- Calls `body`, and returns nil if it fails in a way that the search need not.
---@param question grundy.MisereQuestion
---@param body function
---@param ... any
---@return any
local function attempt(question, body, ...)
  local finished, result = pcall(body, ...)
  if finished then return result end
  local kind = errors.is_error(result) and not question._is_beyond_search and result.kind
  if not (kind == "rule" or kind == "cycle" or kind == "memory" and core.pardon(result)) then error(result, 0) end
  question._has_failed = true
end

--- Whether a search can do anything with so much work. It begins by listing all moves.
---@param allowance integer
---@return boolean
function Question:is_within_search(allowance)
  local _, splits = Theory.has_theorem(self._rules)
  self._is_beyond_search = splits and select(2, heaps_of(self)) > allowance // WORK_PER_TOKEN
    and allowance < math.maxinteger // 2
  return not self._is_beyond_search
end

--- Whether the player to move loses; nil if no quotient says so within the allowance.
---@param allowance integer in rough nanoseconds
---@return boolean?
function Question:try(allowance)
  if self._has_failed then return nil end
  local heaps, largest = heaps_in_order(self)
  local rules = self._rules
  local lost
  if heaps then
    rules.backend:try(largest)
    local handle = rules.backend:locate(0)
    lost = attempt(self, Theory.noting_reach, rules, core.quotient_heaps_lose, handle, heaps, allowance)
  else
    lost = attempt(self, Sum.ask, core.quotient_sum_loses, self._parts, nil, allowance)
  end
  if heaps or lost ~= nil then Question.expect_quotient(rules) end
  return lost
end

--- The same, from a quotient that is there already.
---@return boolean?
function Question:recall()
  if may_have_quotient[self._rules] then return self:try(0) end
end

--- The winning options of one part, where a quotient has decided the sum; nil if each must be tried.
---@param index integer
---@param most? integer
---@return grundy.Option[]?
function Question:winning_options(index, most)
  local heaps = heaps_of(self)
  if not (heaps and Theory.has_theorem(self._rules)) then return nil end
  local heap = table.remove(heaps, index)
  return core.heap_moves(self._rules.backend:locate(heap), heap, most, heaps)
end

--- The least quotient that covers a sum which some quotient has decided.
---@return grundy.Theory?
function Question:theory()
  local heaps, largest = heaps_in_order(self)
  if heaps then return attempt(self, Theory.of_heaps, self._rules, largest) end
  return attempt(self, Theory.of_parts, self._parts)
end

return Question
