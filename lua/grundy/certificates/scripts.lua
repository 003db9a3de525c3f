--- Writes the proofs of scripts and heap games, by asking the solver again.
---
--- To prove a value v, each option needs either a proved value of its own or a *reply* that restores v.
--- Replies keep a proof small, so the one is chosen that needs least that is new. Goals wait on a stack:
--- a step that meets unproved states pushes them, and is then taken again. States are held as codes.
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local normal = require "grundy.engine.conventions.normal"
local states = require "grundy.certificates.checker.states"

--- A move of a state to some value.
---@class grundy.Reply
---@field number integer from 0, in the rule's order
---@field parts string[]
---@field is_written? boolean the checker remembers it, so it is written once

---@class grundy.Goal
---@field code string
---@field value? integer once it is started
---@field options? string[][]
---@field cursor? integer
---@field replies? table<integer, grundy.Reply> by the option

---@class grundy.Prover
---@field job grundy.ProofJob
---@field rules grundy.Rules
---@field backend grundy.Backend
---@field has_hints boolean
---@field prunes boolean the solver finds even exact values by pruning
---@field values table<string, integer> what is proved
---@field replies table<string, grundy.Reply> by the code and the value
---@field goals grundy.Goal[]
---@field is_started table<string, true?>
---@field bytes number about how much all that holds
local Prover = {}
Prover.__index = Prover

local ENTRY_BYTES = 150

---@param bytes number
function Prover:hold(bytes)
  self.bytes = self.bytes + bytes
  if not core.room(self.bytes) then core.fail("memory", "out of memory: the proof is too large to hold in `memory`") end
end

--- The states that each call of `move` leaves. Compiled rules are not trusted: the checker runs the Lua.
---@param code string
---@return grundy.Option[]
function Prover:options_of(code)
  local backend, state = self.backend, core.decode(code)
  local is_compiled = not backend.is_native and backend.record.compiled
  return is_compiled and core.try_rule(backend.script, "moves", state, true) or backend:options(state, nil, true)
end

---@param option grundy.Option
---@return string[]
function Prover:parts_of(option)
  local codes = {}
  for _, state in ipairs(option) do
    for _, part in ipairs(self.has_hints and core.parts(self.backend.script, state) or { state }) do
      codes[#codes + 1] = core.encode(part)
    end
  end
  return codes
end

--- The nim sum of the parts that are proved, and the list of the others.
---@param parts string[]
---@return integer
---@return string[]
function Prover:survey(parts)
  local sum, unproved = 0, {}
  for _, code in ipairs(parts) do
    if self.values[code] then sum = sum ~ self.values[code] else unproved[#unproved + 1] = code end
  end
  return sum, unproved
end

--- The value of some parts if they are proved. Else it makes goals of those that are not.
---@param parts string[]
---@return integer?
function Prover:demand(parts)
  local sum, unproved = self:survey(parts)
  for _, code in ipairs(unproved) do self.goals[#self.goals + 1] = { code = code } end
  return #unproved == 0 and sum or nil
end

--- The value, if the solver has it without a search.
---@param code string
---@return integer?
function Prover:recall(code)
  return not self.backend.is_native and core.recall_value(self.backend.script, core.decode(code)) or nil
end

--- About how much a proof of a state would add.
---@param code string
---@return number
function Prover:novelty(code)
  return 1 + (self.rules.definition.weight and math.max(self.rules:call("weight", code), 0) or #code)
end

--- The best move to a value among those whose values are known. A move back to a goal is none.
---@param options grundy.Option[]
---@param value integer
---@return grundy.Reply?
function Prover:recalled_move(options, value)
  local best, least = nil, math.huge
  for i, option in ipairs(options) do
    local parts = self:parts_of(option)
    local sum, unproved = self:survey(parts)
    local is_known, novelty = true, 0
    for _, code in ipairs(unproved) do
      local own = is_known and not self.is_started[code] and self:recall(code)
      is_known, sum = own and true or false, sum ~ (own or 0)
    end
    for _, code in ipairs(is_known and sum == value and unproved or {}) do novelty = novelty + self:novelty(code) end
    if is_known and sum == value and (novelty < least or not best) then
      best, least = { number = i - 1, parts = parts }, novelty
      if least == 0 then break end
    end
  end
  return best
end

--- A move to a value that a state has not. There is none if the state's own value is less.
---@param code string
---@param value integer
---@return grundy.Reply?
function Prover:move_to(code, value)
  if (self:recall(code) or value) < value then return nil end
  local options = self:options_of(code)
  local move = self:recalled_move(options, value)
  if move then return move end
  if self.backend:has_value(core.decode(code), value) then self.job.give_up() end
  if (self:recall(code) or value) < value then return nil end
  move = not self.backend.is_native and self:recalled_move(options, value) or nil
  if move then return move end
  for i, option in ipairs(options) do
    local codes, parts, leads_back = self:parts_of(option), {}, false
    for n, part in ipairs(codes) do
      parts[n], leads_back = { rules = self.rules, code = part }, leads_back or self.is_started[part] ~= nil
    end
    if not leads_back and normal.has_value(parts, value) then return { number = i - 1, parts = codes } end
  end
end

--- Of some unproved parts, takes out the one whose value would cost most. The solver has spared one at most.
---@param unproved string[]
function Prover:spare_hardest(unproved)
  local hardest, most = 1, -math.huge
  for i, code in ipairs(unproved) do
    local weight = self:recall(code) and -2 - 1 / self:novelty(code) or self.backend:difficulty(core.decode(code))
    if weight >= most then hardest, most = i, weight end
  end
  table.remove(unproved, hardest)
end

--- Works towards showing that a sum has not some value. Returns false if it has made goals.
---@param parts string[]
---@param value integer
---@return boolean
---@return grundy.Reply? # unless the sum's own value shows it
function Prover:refute(parts, value)
  local sum, unproved = self:survey(parts)
  if #unproved == 0 then return sum ~= value or self.job.give_up() end
  if #unproved > 1 then
    self:spare_hardest(unproved)
    return self:demand(unproved) ~= nil
  end
  local code, wanted = unproved[1], value ~ sum
  local key = code .. wanted
  -- Where the solver finds values in full, they are shared too widely for replies to pay.
  local reply = self.replies[key] or (wanted == 0 or self.prunes) and self:move_to(code, wanted)
  if not reply then return self:demand(unproved) ~= nil end
  if not self.replies[key] then self:hold(ENTRY_BYTES * (2 + #reply.parts) + 2 * #key) end
  self.replies[key] = reply
  local restored = self:demand(reply.parts)
  return restored ~= nil and (restored == wanted or self.job.give_up()), reply
end

---@param goal grundy.Goal
---@return number
local function bytes_of(goal) return (1 + #goal.options) * 2 * (ENTRY_BYTES + #goal.code) end

---@param goal grundy.Goal
function Prover:start(goal)
  local state = core.decode(goal.code)
  if self.is_started[goal.code] then error(errors.cycle({ state }, 1), 0) end
  goal.value = self:recall(goal.code) or self.backend:has_value(state, 0) and 0 or self.backend:value(state)
  goal.options, goal.cursor, goal.replies, self.is_started[goal.code] = {}, 1, {}, true
  for i, option in ipairs(self:options_of(goal.code)) do goal.options[i] = self:parts_of(option) end
  self:hold(bytes_of(goal))
end

--- Sees to it that each value below the goal's is that of an option.
---@param goal grundy.Goal
---@return boolean
function Prover:has_lesser_values(goal)
  local seen = {}
  for _, parts in ipairs(goal.value > 0 and goal.options or {}) do
    local sum, unproved = self:survey(parts)
    seen[sum] = seen[sum] or #unproved == 0
  end
  for less = 0, goal.value - 1 do
    if not seen[less] then
      local move = self:move_to(goal.code, less)
      return (not move or self:demand(move.parts)) and self.job.give_up() or false
    end
  end
  return true
end

--- Returns whether the goal is proved.
---@param goal grundy.Goal
---@return boolean
function Prover:advance(goal)
  local options, replies, value = assert(goal.options), assert(goal.replies), assert(goal.value)
  while options[goal.cursor] do
    local is_refuted, reply = self:refute(options[goal.cursor], value)
    if not is_refuted then return false end
    replies[goal.cursor], goal.cursor = reply, goal.cursor + 1
  end
  if not self:has_lesser_values(goal) then return false end
  local words = { "value", states.write(core.decode(goal.code)), value }
  for i = 1, #options do
    local reply = replies[i]
    if reply and not reply.is_written then
      words[#words + 1], reply.is_written = (i - 1) .. ":" .. reply.number, true
    end
  end
  self.job.write(table.concat(words, " "))
  self.values[goal.code], self.is_started[goal.code] = value, nil
  self:hold(ENTRY_BYTES + #goal.code - bytes_of(goal))
  return true
end

function Prover:reach_goals()
  while #self.goals > 0 do
    local goal = self.goals[#self.goals]
    core.poll()
    if not (goal.value or self.values[goal.code]) then self:start(goal) end
    if not goal.value or self:advance(goal) then table.remove(self.goals) end
  end
end

---@param job grundy.ProofJob
return function(job)
  local rules = job.parts[1].rules
  local definition, given = rules.definition, {}
  local self = setmetatable({
    job = job, rules = rules, backend = rules.backend,
    values = {}, replies = {}, goals = {}, is_started = {}, bytes = 0,
    has_hints = (definition.split or definition.canonical) ~= nil,
    prunes = not rules.heaps and (definition.split or definition.weight) ~= nil,
  }, Prover)
  for i, part in ipairs(job.parts) do given[i] = core.decode(part.code) end
  local parts = self:parts_of(given)
  while true do
    local is_done, reply
    if job.is_win then is_done, reply = self:refute(parts, 0) else is_done = self:demand(parts) end
    if is_done then
      if not job.is_win and is_done ~= job.value then job.give_up() end
      return job.write(reply and "end " .. reply.number or "end")
    end
    self:reach_goals()
  end
end
