--- Finds the known heap games that have a table's values. Every candidate is compared on a few
--- heaps, and those that survive on more and more, up to the whole table.
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local new_code = require "grundy.families.heaps.code"
local Table = require "grundy.objects.table"

local identify = {}

--- A named game whose states include the integers from 0.
---@class grundy.Sequence
---@field name string
---@field game grundy.Game
---@field value? fun(heap: integer): integer a formula, to use in place of slow rules
---@field highest_start? integer it is too slow to try for a table that begins above this heap

---@class grundy.Match
---@field name string a name in the catalogue, or a code
---@field shift integer

--- Gives the values of heaps `low` to `high`.
---@alias grundy.HeapValues fun(low: integer, high: integer): grundy.Entries

local MOST_SHIFT, FIRST_SLICE, GROWTH = 8, 32, 4

--- A thousand games must be worked out as far as the table's first heap.
local HIGHEST_START = 10000

---@param game grundy.Game
---@return grundy.HeapValues
local function values_of(game)
  return function(low, high) return Table.contents(game:tabulate(high, { from = low })).entries end
end

---@param value fun(heap: integer): integer
---@return grundy.HeapValues
local function values_by(value)
  return function(low) return { get = function(_, place) return value(low + place) end } end
end

--- Calls `visit` for the named games and then the codes, shortest first.
---@param sequences grundy.Sequence[]
---@param start integer the table's first heap
---@param visit fun(name: string, values: grundy.HeapValues)
local function each_candidate(sequences, start, visit)
  for _, sequence in ipairs(sequences) do
    if start <= (sequence.highest_start or start) then
      visit(sequence.name, sequence.value and values_by(sequence.value) or values_of(sequence.game))
    end
  end
  for length = 1, 3 do
    for _, point in ipairs { "0.", "4." } do
      for digits = 0, (1 << 3 * length) - 1 do
        local code = ("%s%0" .. length .. "o"):format(point, digits)
        if digits % 8 ~= 0 or code == "4.0" then visit(code, values_of(new_code(code))) end
      end
    end
  end
end

--- The shift nearest to 0 under which a game has all of a table's values. Heaps below 0 have the value 0,
--- and a blank fits any value.
---@param contents grundy.Contents
---@param values grundy.HeapValues
---@return integer?
local function shift_of(contents, values)
  local entries, first, last = contents.entries, contents.layout.first[1], contents.layout.last[1]
  local shifts, from, slice = { 0 }, first, FIRST_SLICE
  for distance = 1, MOST_SHIFT do table.move({ -distance, distance }, 1, 2, #shifts + 1, shifts) end
  while from <= last and #shifts > 0 do
    local to, fitting = math.min(last, from + slice - 1), {}
    local low = math.max(0, from - MOST_SHIFT)
    local theirs = values(low, math.max(0, to + MOST_SHIFT))
    for _, shift in ipairs(shifts) do
      local n = from
      while n <= to and n + shift < 0 and entries:get(n - first) <= 0 do n = n + 1 end
      local fits = n > to
        or n + shift >= 0 and core.entries_agree(entries, n - first, theirs, n + shift - low, to - n + 1)
      if fits and last + shift >= 0 then fitting[#fitting + 1] = shift end
    end
    shifts, from, slice = fitting, to + 1, slice * GROWTH
  end
  return shifts[1]
end

---@param t grundy.Table
---@param sequences fun(): grundy.Sequence[]
---@return grundy.Match[]
function identify.matches(t, sequences)
  local contents = Table.contents(t)
  local layout, matches, rank = contents.layout, {}, {}
  if #layout.first > 1 then
    errors.argument("identify", "heap games have one index, and this table has %d", #layout.first)
  elseif layout.outcomes then
    errors.argument("identify", "it compares Grundy values under normal play, and this table holds outcomes")
  elseif layout.first[1] > HIGHEST_START then
    errors.argument("identify", "the table must begin at heap %d or below, not at %d", HIGHEST_START, layout.first[1])
  end
  each_candidate(sequences(), layout.first[1], function(name, values)
    local match = { name = name, shift = shift_of(contents, values) }
    if match.shift then matches[#matches + 1], rank[match] = match, #matches end
  end)
  table.sort(matches, function(a, b)
    if math.abs(a.shift) ~= math.abs(b.shift) then return math.abs(a.shift) < math.abs(b.shift) end
    return rank[a] < rank[b]
  end)
  return matches
end

return identify
