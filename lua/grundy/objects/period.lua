--- `game:period`: the least period of a heap game's values or outcomes, proved where a theorem applies.
local archive = require "grundy.archive"
local box = require "grundy.objects.box"
local check = require "grundy.support.check"
local conventions = require "grundy.engine.conventions"
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local limits = require "grundy.support.limits"
local Period = require "grundy.objects.period_record"
local Table = require "grundy.objects.table"

local FIELDS = { up_to = "any", outcomes = "boolean" }

--- Without `up_to`, the search goes further and further for so long.
local DEFAULT_SECONDS = 3

--- It has made a fair try after so many heaps or seconds. From then on the user's own limits end it
--- with what it has, and not with an error. A period that holds for so many heaps ends it too.
local FAIR_HEAPS, FAIR_SECONDS = 1000000, 1

--- A round ends at one of these times a power of ten. They lie close, so that little is lost when the
--- time runs out in the middle of one.
local ROUNDS = { 10, 12, 15, 20, 25, 30, 40, 50, 60, 80 }

---@param round integer from 0
---@return integer
local function end_of_round(round) return ROUNDS[round % #ROUNDS + 1] * math.tointeger(10 ^ (round // #ROUNDS)) end

---@param heap integer
---@return integer
local function first_round_after(heap)
  local round = 0
  while end_of_round(round) <= math.min(heap, 10 ^ 17) do round = round + 1 end
  return round
end

--- The values or outcomes of the heaps from 0 to `last`.
---@param rules grundy.Rules
---@param last integer
---@param outcomes boolean
---@return grundy.Entries
local function entries_to(rules, last, outcomes)
  local layout = { first = { 0 }, last = { math.min(last, math.maxinteger - 1) }, outcomes = outcomes }
  local convention = conventions[rules.convention]
  return rules.convention == "normal" and rules.backend:entries(layout) or box.fill(layout, function(index)
    local parts = { rules:part(index[1]) }
    return outcomes and Table.CODES[convention.outcome(parts)] or convention.grundy(parts)
  end)
end

---@alias grundy.PeriodSearch fun(rules: grundy.Rules, last: integer): grundy.Period?

---@type grundy.PeriodSearch
local function of_values(rules, last)
  return Period.new("heap", rules.backend:period(last, function() return entries_to(rules, last, false) end))
end

--- If the values have the period p from e on, so do the outcomes from e + p on, even with a saltus.
--- A period that they show over the last half of 2 (e + p) + 5 p heaps then holds for ever (Fine and Wilf).
---@type grundy.PeriodSearch
local function of_outcomes(rules, last)
  local values = rules.convention == "normal" and Period.new("heap", rules.backend:period(last))
  local proof = values and values.proved and values
  if proof then last = 2 * proof.preperiod + 7 * proof.period end
  local found = Period.observed(entries_to(rules, last, true), 0, last, 0, "heap")
  if found and proof then found.proved, found.checked = true, proof.checked end
  return found
end

--- The same search, with its findings in the query's archive.
---@param search grundy.PeriodSearch
---@param outcomes? boolean
---@return grundy.PeriodSearch
local function kept(search, outcomes)
  return function(rules, last)
    return archive().period(rules, outcomes, last, function() return search(rules, last) end, Period.new)
  end
end

---@param rules grundy.Rules
---@param search grundy.PeriodSearch
---@param options table
---@param last integer where the first round ends
---@return grundy.Period?
---@return integer last
local function in_seconds(rules, search, options, last)
  local found, inner = search(rules, last), {}
  local start = core.now()
  for key, value in pairs(options) do inner[key] = value end
  for round = first_round_after(last), math.maxinteger do
    inner.seconds = start + DEFAULT_SECONDS - core.now()
    if inner.seconds <= 0 or found and (found.proved or last >= FAIR_HEAPS) then break end
    local further = end_of_round(round)
    local finished, result = pcall(limits.run, "period", inner, FIELDS, search, rules, further)
    if not finished then
      local is_limit = errors.is_error(result) and (result.kind == "time" or result.kind == "memory")
      if is_limit and (last >= FAIR_HEAPS or core.now() - start >= FAIR_SECONDS) and core.pardon(result) then break end
      error(result, 0)
    end
    found, last = result, further
  end
  return found, last
end

---@param rules grundy.Rules
---@param options table
---@return grundy.Period?
---@return string? reason
local function period(rules, options)
  if not rules.heaps then
    errors.argument("period", "only a heap game has one: a code, a subtraction set or a script for `grundy.heap`")
  end
  if (rules.convention == "misere" or rules.convention == "result") and not options.outcomes then
    errors.argument("period", "this game has outcomes but no Grundy values; for their period, give `outcomes = true`")
  end
  local search = kept(options.outcomes and of_outcomes or of_values, options.outcomes)
  local found, last
  if options.up_to == nil then
    local reach, held = archive().reach(rules, options.outcomes)
    found = reach and search(rules, reach)
    if found and found.proved then return found end
    found, last = in_seconds(rules, search, options, math.max(ROUNDS[1], reach or 0, held - 1))
    archive().note_reach(rules, options.outcomes, last)
  else
    last = check.integer("period", "`up_to`", options.up_to, 0)
    found = search(rules, last)
  end
  if found then return found end
  return nil, ("no period shows up to heap %d"):format(last)
end

---@param rules grundy.Rules
---@param options any
---@return grundy.Period?
---@return string? reason
return function(rules, options)
  return limits.run("period", options, FIELDS, period, rules, options or {})
end
