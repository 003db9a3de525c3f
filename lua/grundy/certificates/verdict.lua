--- Puts into words a statement that has been verified. It goes by the rules that the checker has read: a
--- certificate cannot give its game a name that would be believed.
local states = require "grundy.certificates.checker.states"
local text = require "grundy.support.text"

local verdict = {}

---@class grundy.Statement
---@field kind string
---@field rules string[] lines
---@field positions string[] what follows `position` in each
---@field conclusion string

---@param kind string
---@param lines string from the rules to the conclusion, with single spaces
---@return grundy.Statement
function verdict.read(kind, lines)
  local found = { kind = kind, rules = {}, positions = {} }
  for line in lines:gmatch("[^\n]+") do
    local first, rest = line:match("^(%S+) ?(.*)")
    if first == "claim" then found.conclusion = rest end
    if first == "position" then table.insert(found.positions, rest) end
    if #found.positions == 0 then table.insert(found.rules, line) end
  end
  return found
end

local LONGEST = 200

--- What follows the first word of some lines, each in a frame.
---@param lines string[]
---@param frame string
---@return string
local function listed(lines, frame)
  local items = {}
  for i, line in ipairs(lines) do items[i] = frame:format((line:match("^%S+ ?(.*)"):gsub(" ", ", "))) end
  return text.cut(table.concat(items, ", "), LONGEST)
end

---@param words string
---@return integer
local function count_words(words) return select(2, words:gsub("%S+", "")) end

--- The game, what its cells are called, and what its other lines are.
local ON_CELLS = {
  node_kayles = { "Node Kayles on the stated graph", "vertices", "edge" },
  arc_kayles = { "Arc Kayles on the stated graph", "vertices", "edge" },
  poset = { "the game on the stated poset", "elements", "pair" },
  placement = { "the stated placement game", "cells", "move" },
}

--- The rules in words.
---@param found grundy.Statement
---@return string
function verdict.game(found)
  local kind, rules = found.kind, found.rules
  if ON_CELLS[kind] then
    local game, cells, others = table.unpack(ON_CELLS[kind])
    return ("%s (%d %s, %s)"):format(game, count_words(rules[1]) - 1, cells, text.count(#rules - 1, others))
  elseif kind == "tiling" then
    return ("the tiling game with %s %s"):format(#rules == 1 and "the piece" or "the pieces", listed(rules, '"%s"'))
  elseif kind == "staircase" then
    return "the staircase game with " .. (#rules > 0 and "poison at " .. listed(rules, "{%s}") or "no poison")
  elseif kind == "code" then
    return "the take-and-break game " .. listed(rules, "%s")
  elseif kind == "subtraction" then
    return ("the subtraction game %s"):format(listed(rules, rules[1]:find("^all") and "of all but {%s}" or "{%s}"))
  end
  return ("the game of vectors with %s"):format(text.cut(table.concat(rules, ", "), LONGEST))
end

---@param found grundy.Statement
---@param stated string
---@return string
local function position_in_words(found, stated)
  if found.kind == "tiling" then
    local width, rows = #stated:match("[^|]*"), select(2, stated:gsub("[^|]+", ""))
    return stated:find("#") and text.brief(stated) or ('"%dx%d"'):format(rows, width)
  elseif ON_CELLS[found.kind] and #found.positions == 1 and "cells " .. stated == found.rules[1] then
    return "with all " .. ON_CELLS[found.kind][2]
  elseif ON_CELLS[found.kind] or found.kind == "staircase" then
    return "{" .. stated:gsub(" ", ", ") .. "}"
  end
  return text.one_line(text.brief(states.read(stated)))
end

local OUTCOMES = { N = "is a win for the first player (N)", P = "is a win for the second player (P)" }

---@param found grundy.Statement
---@param game string in words
---@param assumed string[]
---@return string
function verdict.sentence(found, game, assumed)
  local positions = {}
  for i, stated in ipairs(found.positions) do positions[i] = position_in_words(found, stated) end
  local answer = found.conclusion:match("%S+$")
  local last = table.remove(assumed)
  local result = OUTCOMES[answer] or ("has Grundy value %d"):format(answer)
  local others = #assumed > 0 and table.concat(assumed, ", ") .. " and " or ""
  local trust = last and "assuming " .. others .. last or "with nothing assumed"
  local sum = text.cut(table.concat(positions, " + "), 2 * LONGEST)
  return ("In %s, the position %s %s, %s."):format(game, sum, result, trust)
end

return verdict
