--- Tries a script's hints and purity on small states before a search trusts them.
---
--- All the trials of one game share an allowance of calls, so a million small queries pay once. When it is spent,
--- another trial is due each time that the searches have made twice as many calls, and gets a small share of those.
local Comparison = require "grundy.engine.trial.hints"
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local impurity = require "grundy.engine.trial.purity"
local Sample = require "grundy.engine.trial.sample"

--- The calls that all the first trials share. One trial may take this share of what is left, if that is enough.
local FIRST_CALLS, SHARE_OF_REST, LEAST_CALLS = 6000, 2 / 3, 100

--- Purity needs no whole games, so without hints there are fewer.
local FIRST_CALLS_WITHOUT_HINTS = 2000

--- A later trial gets this share of the searches' calls and time, but always this long.
local SHARE_OF_SEARCH, LEAST_SECONDS = 0.02, 0.02

---@class grundy.Trial
---@field backend grundy.Backend
---@field generation integer of the rules
---@field definition grundy.Definition with only the hints that are used
---@field convention string
---@field has_hints boolean
---@field purse grundy.Purse
---@field tried table<string, true> the codes of the states that have had a trial
---@field due_at integer the searches' calls at which the next is due; 0 while the first allowance lasts
---@field began number
---@field failed? { code: string, calls: number } how a later trial found a fault
---@field plain? grundy.Comparison
---@field heaps_done integer the heaps below this have been taken in turn
local Trial = {}
Trial.__index = Trial

---@param backend grundy.Backend
---@param generation integer
---@return grundy.Trial
function Trial.new(backend, generation)
  local moves, split, canonical, _, result = table.unpack(backend.record.rules)
  local loopy, has_hints = backend.definition.loopy, (split or canonical) and true or false
  return setmetatable({
    backend = backend, generation = generation, has_hints = has_hints,
    definition = { moves = moves, split = split, canonical = canonical, result = result, loopy = loopy },
    convention = result and "result" or loopy and "loopy" or backend.keeps_tree and "misere" or "normal",
    purse = { calls = has_hints and FIRST_CALLS or FIRST_CALLS_WITHOUT_HINTS, floor = 0 },
    tried = {}, due_at = 0, began = core.now(), heaps_done = 0,
  }, Trial)
end

---@param reduces boolean
---@return grundy.Comparison
function Trial:new_comparison(reduces)
  local backend = self.backend
  local sample = Sample.new(self.definition, assert(backend.inspector).vigil, backend.heaps, self.purse, reduces)
  return Comparison.new(sample, self.convention)
end

--- Runs a step that may spend only so much.
---@param self grundy.Trial
---@param calls number
---@param step function
---@param ... any
---@return any
local function within(self, calls, step, ...)
  local floor = self.purse.floor
  self.purse.floor = math.max(floor, self.purse.calls - calls)
  local result = step(...)
  self.purse.floor = floor
  return result
end

---@param a grundy.SampleNode
---@param b grundy.SampleNode
---@return boolean
local function is_first_by_chance(a, b) return a.id * 0x9e3779b97f4a7c15 < b.id * 0x9e3779b97f4a7c15 end

--- Takes the integers in turn from 0, since a heap may be too far from the end of the game to get there by moves.
---@param self grundy.Trial
---@param last integer
local function count_up(self, last)
  local plain = assert(self.plain)
  while self.heaps_done <= last and not plain.fault and plain.sample:can_pay() do
    local node = plain.sample:node(self.heaps_done)
    node.met = true
    plain.sample:close(node)
    if not plain:catch_up() then return end
    self.heaps_done = self.heaps_done + 1
  end
end

--- If the hints are right, a state's value follows from what they make of its options. That can be seen even where
--- only the hints make the game small.
---@param self grundy.Trial
---@param state any
---@return grundy.Fault?
local function fault_near(self, state)
  local hinted = self:new_comparison(true)
  local sample = hinted.sample
  sample:node(state).met = true
  for _, node in ipairs(sample.nodes) do
    if hinted.fault or not sample:can_pay() then break end
    if node.met then hinted:compare(node) end
  end
  return hinted.fault
end

---@param self grundy.Trial
---@param state any
---@param calls number
---@return grundy.Fault?
local function find_fault(self, state, calls)
  local plain = assert(self.plain)
  local sample, is_suspect = plain.sample, assert(self.backend.inspector).purity ~= "sure"
  local first = #sample.nodes + 1
  local root, for_purity = sample:node(state), not is_suspect and 0 or self.has_hints and calls / 4 or calls * 2 / 3
  local function explore(share, precedes)
    within(self, calls * share / 2, sample.close, sample, root, precedes)
    return within(self, calls * share / 2, plain.catch_up, plain) and root.is_closed
  end

  calls = calls - for_purity
  root.met = true
  local before = self.purse.calls
  local is_whole, near = explore(0.4), nil
  if not (is_whole or plain.fault) and self.has_hints then near = within(self, calls * 0.1, fault_near, self, state) end
  if not is_whole and root.integer and (sample.heaps or near) then
    within(self, calls - (before - self.purse.calls), count_up, self, root.integer)
  elseif not (is_whole or plain.fault) then
    explore(0.5, is_first_by_chance)
  end
  -- Impure rules would make right hints seem wrong.
  local fault = plain.fault or near
  if fault and is_suspect then self.purse.calls, first = self.purse.calls + for_purity, 1 end
  return is_suspect and within(self, for_purity * (fault and 2 or 1), impurity, sample, first) or fault
end

--- Raises an error, and forgets all that was proved, if the trial of a state finds a fault.
---@param self grundy.Trial
---@param code string
---@param calls number
local function hold(self, code, calls)
  local plain, is_later = self.plain or self:new_comparison(false), self.due_at > 0
  -- Whatever cuts this short, the next trial starts afresh.
  local backend = self.backend
  self.plain, backend.trial = plain, nil
  core.put_off_trial(backend.script, 0)
  local fault = find_fault(self, core.decode(code), calls)
  if not fault then
    backend.trial = self
    return
  end
  backend.script:clear()
  backend.trial = Trial.new(backend, self.generation)
  backend.trial.failed = is_later and { code = code, calls = calls } or nil
  local failure = errors.bad_result(self.definition[fault.rule], fault.message)
  failure.state = core.decode(fault.node.code)
  error(failure, 0)
end

--- Holds a trial from a state, if one is due.
---@param state any
function Trial:cover(state)
  local script, purse = self.backend.script, self.purse
  local calls = select(2, script:stats())
  if calls < self.due_at then return end
  local code = core.encode(state)
  local is_state = code and (not self.backend.heaps or math.type(state) and state >= 0)
  if not is_state or self.tried[code] then return end
  ---@cast code string
  if self.failed or self.due_at > 0 then
    -- A fault that has been found once is found again, whatever the clock says.
    local failed, seconds = self.failed, math.max(LEAST_SECONDS, SHARE_OF_SEARCH * (core.now() - self.began))
    purse.calls = failed and failed.calls or math.min(SHARE_OF_SEARCH * calls, 100 * FIRST_CALLS)
    purse.deadline, self.due_at, self.failed = not failed and core.now() + seconds or nil, 2 * calls + 1, nil
    hold(self, failed and failed.code or code, purse.calls)
  else
    hold(self, code, SHARE_OF_REST * purse.calls)
    self.tried[code] = true
  end
  if self.due_at > 0 or purse.calls < LEAST_CALLS then
    self.due_at = math.max(self.due_at, 2 * calls, math.ceil(FIRST_CALLS / SHARE_OF_SEARCH))
    self.plain, self.tried, self.heaps_done = nil, {}, 0
  end
  core.put_off_trial(script, self.due_at, self.tried)
end

return Trial
