--- A verified misère quotient, with what it takes to find the elements of states. It needs no cache.
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local lazy = require "grundy.support.lazy"
local Sum = require "grundy.engine.conventions.misere_sum"

local monoid = lazy "grundy.engine.monoid"

--- That of some heaps, or else that of all that can follow some parts.
---@class grundy.Theory
---@field monoid grundy.Monoid
---@field games table<grundy.Rules, true> under misère play
---@field last? integer the largest of the heaps
local Theory = {}
Theory.__index = Theory

---@param parts grundy.Part[]
---@return table<grundy.Rules, true>
local function games_of(parts)
  local games = {}
  for _, part in ipairs(parts) do games[part.rules] = true end
  return games
end

--- The last heap of a game that is solved so far, the order of the quotient there, and a lower bound for that
--- with the next heap.
---@param rules grundy.Rules
---@return integer? heap
---@return integer order
---@return integer least
function Theory.reach(rules) return core.quotient_reach((rules.backend:locate(0))) end

---@type table<grundy.Rules, boolean[]>
local theorems = setmetatable({}, { __mode = "k" })

--- Whether the periodicity theorem applies to a game, and then whether its heaps split.
---@param rules grundy.Rules
---@return boolean?
---@return boolean? splits
function Theory.has_theorem(rules)
  theorems[rules] = theorems[rules] or rules.heaps and { core.quotient_theorem((rules.backend:locate(0))) } or {}
  return theorems[rules][1], theorems[rules][2]
end

local IS_STOP = { time = true, memory = true, depth = true, interrupt = true }

--- Calls a function that solves a game's heaps. If it is stopped, its error says how far it got.
---@param rules grundy.Rules
---@param solve function
---@param ... any
---@return any
function Theory.noting_reach(rules, solve, ...)
  local finished, result = pcall(solve, ...)
  if finished then return result end
  result = errors.recognise(result)
  local heap, order, least = Theory.reach(rules)
  if heap and errors.is_error(result) and IS_STOP[result.kind] then
    result.message = ("%s; the misère quotient is proved up to heap %d, where its order is %d%s")
      :format(result.message, heap, order, least > order and (", and next is at least %d"):format(least) or "")
  end
  error(result, 0)
end

---@param rules grundy.Rules
---@param last integer
---@return grundy.Theory
function Theory.of_heaps(rules, last)
  rules.backend:try(last)
  local found = core.quotient_of_heaps(rules.backend:locate(0), last)
  return setmetatable({ monoid = found, games = { [rules] = true }, last = last }, Theory)
end

--- Whether a part is a heap whose moves, with those of all smaller heaps, are far too many to hold.
---@param part grundy.Part
---@return boolean?
local function is_beyond_listing(part)
  local rules = part.rules
  if not rules.heaps or core.decode(part.code) < 1 << 20 then return false end
  return rules.backend.is_nim or select(2, Theory.has_theorem(rules))
end

---@param parts grundy.Part[]
---@return grundy.Theory
function Theory.of_parts(parts)
  for _, part in ipairs(parts) do
    if is_beyond_listing(part) then
      local advice = Theory.has_theorem(part.rules) and "; game:quotient() is that of all heaps" or ""
      core.fail("memory", ("out of memory: too much can follow a heap of %d%s"):format(core.decode(part.code), advice))
    end
  end
  local found = { order = 1, times = {}, is_losing = { [0] = false } }
  if #parts > 0 then found = Sum.ask(core.quotient_of_states, parts) end
  return setmetatable({ monoid = found, games = games_of(parts) }, Theory)
end

--- Where the elements of some parts stand in the monoid's list; nil if one lies outside.
---@param theory grundy.Theory
---@param parts grundy.Part[]
---@return integer[]?
local function places_of(theory, parts)
  local found, places = theory.monoid, {}
  for _, part in ipairs(parts) do
    if not theory.games[part.rules] or not theory.last and is_beyond_listing(part) then return nil end
  end
  if #parts > 0 and not theory.last then return (Sum.ask(core.quotient_atoms, parts, found.atoms)) end
  for i, part in ipairs(parts) do
    local heap = core.decode(part.code)
    if heap > theory.last then return nil end
    places[i] = found.elements[heap] and heap or found.preperiod + (heap - found.preperiod) % found.period
  end
  return places
end

--- The element of a sum; nil if a part lies outside the quotient.
---@param parts grundy.Part[]
---@return integer?
function Theory:element(parts)
  local places, product = places_of(self, parts), 0
  if not places then return nil end
  for _, place in ipairs(places) do product = monoid.product(self.monoid, product, self.monoid.elements[place]) end
  return product
end

---@param element integer
---@return string
function Theory:name(element) return monoid.name(self.monoid, element) end

return Theory
