--- Refuses states that people type with more than one meaning. Each rule here proposes other words for what was
--- typed. If the game takes those too, and as another position, nobody can know which was meant.
local core = require "grundy.core"
local failures = require "grundy.command.failures"
local Game = require "grundy.objects.game"
local json = require "grundy.support.json"
local Position = require "grundy.objects.position"
local states = require "grundy.command.states"
local text = require "grundy.support.text"

local readings = {}

--- What was typed, and what the grammar makes of it.
---@class grundy.Typed
---@field game grundy.Game
---@field name string the word that named the game
---@field words string[]
---@field line string the words, with a space between them
---@field position? grundy.Position nil if the game refuses the words

--- One way to read what was typed.
---@class grundy.StateReading
---@field meaning string
---@field spelling string for the shell, and with no other reading

--- Returns the other readings, and how to write the one that the grammar gives.
---@alias grundy.ReadingRule fun(typed: grundy.Typed): grundy.StateReading[]?, string?

---@param words string[]
---@param separator? string
---@return string
local function for_shell(words, separator)
  local quoted = {}
  for i, word in ipairs(words) do
    quoted[i] = word:find("^[%w_.,+^-]+$") and word or "'" .. word:gsub("'", [['\'']]) .. "'"
  end
  return table.concat(quoted, separator or " ")
end

--- A sum with the game named before each state.
---@param name string
---@param words string[]
---@return string
local function as_terms(name, words) return for_shell(words, " + " .. for_shell { name } .. " ") end

---@param line string
---@param pattern string
---@return string[]
local function matches(line, pattern)
  local found = {}
  for match in line:gmatch(pattern) do found[#found + 1] = match end
  return found
end

--- The readings, among some lists of words, that the game takes as positions other than the one typed.
---@param typed grundy.Typed
---@param ... string[]
---@return grundy.StateReading[]
local function taken(typed, ...)
  local found, seen = {}, { typed.position }
  for _, words in ipairs { ... } do
    local position = states.try(typed.game, words)
    for _, earlier in ipairs(seen) do position = position ~= earlier and position or nil end
    if position then
      seen[#seen + 1], found[#found + 1] = position, { meaning = tostring(position), spelling = for_shell(words) }
    end
  end
  return found
end

--- Most scripts take any value as a state, so that it says nothing when they take another reading.
---@param typed grundy.Typed
---@return boolean
local function is_choosy(typed) return states.try(typed.game, { "?" .. typed.line }) == nil end

--- Whether some words give the states that they would give in a game without `parse`.
---@param game grundy.Game
---@param words string[]
---@return boolean
local function is_at_face_value(game, words)
  local position = states.try(game, words)
  for i, part in ipairs(position and Position.parts(position) or {}) do
    if part.code ~= core.encode((failures.attempt(states.value, words[i]))) then return false end
  end
  return position ~= nil
end

--- No integer starts with 0, so `1,000`, `1.000` and `1 000` are most likely a thousand.
---@type grundy.ReadingRule
local function thousands_with_zeros(typed)
  local mark = typed.line:match("%f[%d][1-9]%d*([,. ]) ?0%d%d%f[%D]")
  if not mark or typed.line:find("[^%d%s,.(){}%[%]-]") then return end
  if typed.position and not is_at_face_value(typed.game, typed.words) then return end
  local joined = typed.line:gsub("%f[%D]%" .. mark .. " ?(%d%d%d)%f[%D]", "%1")
  local without_zeros = typed.line:gsub("%f[%d]0+(%d)", "%1")
  return { { meaning = "thousands", spelling = for_shell(matches(joined, "%S+")) } },
    for_shell(matches(without_zeros, "%S+"))
end

--- `0010` is an integer, and a word of bits.
---@type grundy.ReadingRule
local function leading_zeros(typed)
  if not (typed.position and typed.line:find("%f[%w.]0%d")) then return end
  local as_strings, as_integers = {}, {}
  for i, word in ipairs(typed.words) do
    local is_digits = not word:find("[^%d%s,+-]")
    as_strings[i] = is_digits and json.encode(word) or word
    as_integers[i] = is_digits and word:gsub("%f[%d]0+(%d)", "%1") or word
  end
  if table.concat(as_integers, " ") ~= typed.line then return taken(typed, as_strings), for_shell(as_integers) end
end

--- `1,500` is a list, and a number.
---@type grundy.ReadingRule
local function thousands(typed)
  if not typed.line:find(",%d%d%d") then return end
  local as_numbers, as_lists = {}, {}
  for i, word in ipairs(typed.words) do
    local groups = word:match("^%s*[1-9]%d?%d?(,.-)%s*$")
    local is_thousands = groups and groups:gsub(",%d%d%d", "") == ""
    as_numbers[i] = is_thousands and word:gsub("[%s,]", "") or word
    as_lists[i] = is_thousands and "[" .. word .. "]" or word
  end
  if is_choosy(typed) then return taken(typed, as_numbers), for_shell(as_lists) end
end

--- `3 5` is a sum, a list, and a size.
---@type grundy.ReadingRule
local function numbers_apart(typed)
  local rules = Game.rules(typed.game)
  if #typed.words < 2 or typed.line:find("[^%d ]") or rules.heaps and not rules:reads_text() then return end
  local list, size = { table.concat(typed.words, ",") }, { table.concat(typed.words, "x") }
  local is_parsed_list = rules:reads_text() and is_at_face_value(typed.game, list)
  if is_parsed_list or is_choosy(typed) then
    return taken(typed, list, #typed.words == 2 and size or nil), as_terms(typed.name, typed.words)
  end
end

--- `'5 3'`, as one word, is a list and a size.
---@type grundy.ReadingRule
local function two_numbers_in_one_word(typed)
  local rows, columns = typed.line:match("^%s*(%d+)[ \t]+(%d+)%s*$")
  if #typed.words > 1 or not rows or not is_choosy(typed) then return end
  return taken(typed, { rows .. "x" .. columns }), for_shell { json.encode(typed.line) }
end

--- `2+2` is a sum, and may be a state in a game's own notation.
---@type grundy.ReadingRule
local function numbers_added(typed)
  if #typed.words > 1 or not typed.line:find("%d%s*%+%s*%d") or typed.line:find("[^%d%s+]") then return end
  if is_choosy(typed) then
    return taken(typed, matches(typed.line, "%d+")), for_shell { json.encode(typed.line) }
  end
end

--- `.. ..` is two rows, two boards, and one row. `. . . .` is only a row with its cells spaced out.
---@type grundy.ReadingRule
local function drawings_apart(typed)
  if typed.line:find("[^.#xX \t-]") or not typed.line:find("%S%s+%S") then return end
  local is_one_word, groups = #typed.words == 1, matches(typed.line, "%S+")
  if is_one_word and not typed.line:find("%S%S") or not is_choosy(typed) then return end
  local rows = { table.concat(groups, "|") }
  if not is_one_word then return taken(typed, rows), as_terms(typed.name, typed.words) end
  -- A script may itself end a row at a space.
  if typed.position and typed.position == states.try(typed.game, rows) then return end
  local others = taken(typed, rows)
  for _, sum in ipairs(taken(typed, groups)) do
    table.insert(others, { meaning = sum.meaning, spelling = as_terms(typed.name, groups) })
  end
  return others, for_shell { table.concat(groups) }
end

--- Numbers that the game refuses as they were written may do as one list, or as a sum.
---@type grundy.ReadingRule
local function other_separators(typed)
  local items = not typed.position and not typed.line:find("[^%d%s,;(){}%[%]]") and matches(typed.line, "%d+")
  if not items or #items < 2 then return end
  local as_list = taken(typed, { table.concat(items, ",") })
  return #as_list > 0 and as_list or taken(typed, items)
end

local RULES = {
  thousands_with_zeros, leading_zeros, thousands, numbers_apart, two_numbers_in_one_word, numbers_added,
  drawings_apart, other_separators,
}

---@param list grundy.StateReading[]
---@return string
local function listed(list)
  local lines = {}
  for i, reading in ipairs(list) do
    lines[i] = ("\n  for %s, write %s"):format(text.cut(reading.meaning, 80), text.cut(reading.spelling, 200))
  end
  return table.concat(lines)
end

--- The position that some words stand for, unless they may well stand for another.
---@param game grundy.Game
---@param name string the word that named the game
---@param words string[]
---@return grundy.Position
function readings.only(game, name, words)
  local position, failure = failures.attempt(failures.reading, states.position, game, words)
  if failure and failure.kind ~= "usage" then error(failure, 0) end
  local typed = { game = game, name = name, words = words, line = table.concat(words, " "), position = position }
  for _, rule in ipairs(RULES) do
    local others, spelling = rule(typed)
    if others and #others > 0 then
      if failure then failures.usage("%s%s", failure.message, listed(others)) end
      table.insert(others, 1, { meaning = tostring(position), spelling = assert(spelling) })
      failures.usage("%s is ambiguous%s", text.cut(for_shell(words), 80), listed(others))
    end
  end
  if failure then error(failure, 0) end
  return position
end

return readings
