--- Tests a claim against each entry of a table.
local box = require "grundy.objects.box"
local check = require "grundy.support.check"
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local Game = require "grundy.objects.game"
local Table = require "grundy.objects.table"
local text = require "grundy.support.text"

local claims = {}

---@class grundy.Counterexample
---@field at integer|integer[]
---@field claimed integer|grundy.Outcome
---@field actual integer|grundy.Outcome

---@param entry integer|grundy.Outcome
---@return grundy.Outcome
local function outcome_of(entry) return type(entry) == "string" and entry or entry == 0 and "P" or "N" end

--- What a claim returned, as a value or an outcome.
---@param layout grundy.Layout
---@param claimed any
---@param at integer|integer[]
---@return integer|grundy.Outcome
local function understood(layout, claimed, at)
  local outcome = type(claimed) == "string" and claimed:upper()
  if Table.CODES[outcome] then return outcome --[[@as grundy.Outcome]] end
  if type(claimed) == "number" and not layout.outcomes then
    return check.integer("check", "the claim at " .. text.brief(at), claimed)
  end
  local advice = type(claimed) == "boolean" and 'say which outcome you mean, as in `return n % 3 == 0 and "P" or "N"`'
    or layout.outcomes and 'this table holds outcomes, so it must return "N", "P", "D" or nil'
    or 'it must return a value, "N", "P", "D" or nil'
  errors.argument("check", "the claim returned %s at %s; %s", text.brief(claimed), text.brief(at), advice)
  return claimed
end

---@param t grundy.Table
---@param claim fun(...: integer): any
---@return grundy.Counterexample?
local function against_function(t, claim)
  local layout = Table.contents(t).layout
  local done, size, has_checked = 0, box.size(layout), false
  core.set_alarm()
  for at, actual in t:each() do
    core.poll(done, size)
    local finished, claimed
    if type(at) == "table" then
      finished, claimed = xpcall(claim, errors.caught, table.unpack(at))
    else
      finished, claimed = xpcall(claim, errors.caught, at)
    end
    if not finished then error(errors.from_rule(claimed, "claim", at), 0) end
    if claimed ~= nil and claimed ~= actual then
      claimed = understood(layout, claimed, at)
      if type(claimed) == "string" then actual = outcome_of(actual) end
      if claimed ~= actual then return { at = at, claimed = claimed, actual = actual } end
    end
    done, has_checked = done + 1, has_checked or claimed ~= nil
  end
  if not has_checked then
    errors.argument("check", "the claim gave nil for every entry, so nothing was checked; is `return` missing, "
      .. "or does it look in a table whose keys are strings?")
  end
end

--- How to ask another game about a table's states. A heap game cannot take a board or a list, so it
--- gets the index instead.
---@param layout grundy.Layout
---@param game grundy.Game
---@return function? state
local function states_for(layout, game)
  if not (Game.rules(game).heaps and layout.state) then return layout.state end
  local state = assert(layout.state)(table.unpack(layout.first))
  return type(state) == "number" and layout.state or nil
end

--- The other game is tabulated in growing slices, so that an early counterexample costs little.
---@param t grundy.Table
---@param game grundy.Game
---@return grundy.Counterexample?
local function against_game(t, game)
  local layout, entries, done, slice = Table.contents(t).layout, Table.contents(t).entries, 0, 16
  local first, last, state = layout.first, layout.last, states_for(layout, game)
  if Game.rules(game).heaps and #first > 1 and not state then
    errors.argument("check", "a heap game has one index, and this table has %d", #first)
  end
  local from, to = table.move(first, 1, #first, 1, {}), table.move(last, 1, #last, 1, {})
  repeat
    to[1] = from[1] + math.min(slice - 1, last[1] - from[1])
    local size = (layout.lists or #to > 1) and to or to[1]
    local other = Table.contents(game:tabulate(size, { from = from, state = state, outcomes = layout.outcomes }))
    local theirs, as_outcomes, count = other.entries, other.layout.outcomes, box.size(other.layout)
    for place = 0, count - 1 do
      if place & 0xfff == 0 then core.poll() end
      local claimed, actual = theirs:get(place), entries:get(done + place)
      if as_outcomes and not layout.outcomes then actual = math.min(actual, Table.CODES.N) end
      if claimed ~= actual and actual ~= Table.BLANK then
        local at, letters = box.index_at(layout, done + place), as_outcomes and Table.OUTCOMES or {}
        return { at = at, claimed = letters[claimed] or claimed, actual = letters[actual] or actual }
      end
    end
    from[1], done, slice = to[1] + 1, done + count, slice * 2
  until to[1] == last[1]
end

---@param t grundy.Table
---@param claim any
---@return grundy.Counterexample?
function claims.counterexample(t, claim)
  if Game.is_game(claim) then return against_game(t, claim) end
  if type(claim) ~= "function" then
    errors.argument("check", "a claim is a function of the indices, or a game, not %s", text.brief(claim))
  end
  return against_function(t, claim)
end

return claims
