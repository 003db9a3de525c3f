--- The lines of a certificate that say what it is about. A game that is given to `verify` is known by
--- writing its rules again, so what is written here for a game must never change.
local core = require "grundy.core"
local sets = require "grundy.families.boards.sets"
local states = require "grundy.certificates.checker.states"

local statement = {}

---@param first string
---@param items (string|integer)[]
---@return string
local function line(first, items) return #items > 0 and first .. " " .. table.concat(items, " ") or first end

---@param set grundy.CellSet
---@return integer[]
local function members_of(set)
  local list = {}
  for index, word in next, set do
    for bit = 0, word ~= 0 and 63 or -1 do list[#list + 1] = word >> bit & 1 == 1 and 64 * index + bit + 1 or nil end
  end
  table.sort(list)
  return list
end

---@param names string[]
---@param cells integer[]
---@return string[]
local function named(names, cells)
  local list = {}
  for i, cell in ipairs(cells) do list[i] = names[cell] end
  return list
end

--- For each kind of game on a user's members: adds the lines that give its moves.
---@type table<string, fun(moves: grundy.CellMove[], names: string[], add: fun(line: string))>
local MOVES = {}

function MOVES.node_kayles(moves, names, add)
  for low, move in ipairs(moves) do
    for _, high in ipairs(members_of(move.takes)) do
      if high > low then add(line("edge", { names[low], names[high] })) end
    end
  end
end

function MOVES.arc_kayles(moves, names, add)
  local edges = {}
  for i, move in ipairs(moves) do edges[i] = move.needs[1] << 32 | move.needs[#move.needs] end
  table.sort(edges)
  for _, edge in ipairs(edges) do add(line("edge", { names[edge >> 32], names[edge & 0xffffffff] })) end
end

--- Only the pairs with no element between them. Those above an element are tried from the lowest.
function MOVES.poset(moves, names, add)
  local from_below, above = {}, {}
  for cell, move in ipairs(moves) do
    from_below[cell], above[cell] = cell, #members_of(move.takes)
    core.poll()
  end
  table.sort(from_below, function(a, b) return above[a] > above[b] end)
  for low, move in ipairs(moves) do
    local nearest, implied = {}, {}
    for _, high in ipairs(from_below) do
      if sets.has(move.takes, high) and not sets.has(implied, high) then
        sets.add(nearest, high)
        sets.add_all(implied, moves[high].takes)
      end
    end
    for _, high in ipairs(members_of(nearest)) do add(line("below", { names[low], names[high] })) end
  end
end

function MOVES.placement(moves, names, add)
  for _, move in ipairs(moves) do
    local needs, more = line("move", named(names, move.needs)), named(names, members_of(move.takes))
    add(#more > 0 and line(needs .. " takes", more) or needs)
  end
end

--- For each other kind.
---@type table<string, fun(recipe: grundy.Recipe, add: fun(line: string), rules: grundy.Rules, positions: any[])>
local RULES = {}

function RULES.tiling(recipe, add)
  for _, piece in ipairs(recipe.pieces) do add("piece " .. piece) end
end

function RULES.staircase(recipe, add)
  for i = 1, #recipe.poisoned, 2 do add(line("poison", { recipe.poisoned[i], recipe.poisoned[i + 1] })) end
end

function RULES.code(recipe, add) add("code " .. recipe.code) end

--- Of a set that a function gives, the members that the positions can use.
function RULES.subtraction(recipe, add, rules, heaps)
  if recipe.members then return add(line(recipe.all_but and "all_but" or "take", recipe.members)) end
  local largest, members = 0, {}
  for _, heap in ipairs(heaps) do largest = math.max(largest, heap) end
  for i, option in ipairs(rules.backend:options(largest)) do members[i] = largest - option[1] end
  add(line("take", members))
end

function RULES.vectors(recipe, add)
  for i, vector in ipairs(recipe.vectors) do add(line(i <= recipe.steps and "step" or "ray", vector)) end
end

function RULES.script(_, add, rules) add("name " .. states.write(tostring(rules.game.name or "game"))) end

---@param list grundy.State[]
---@return string[]
local function words_for(list)
  local words = {}
  for i, state in ipairs(list) do words[i] = states.write(state) end
  return words
end

--- The lines that give a game's rules.
---@param rules grundy.Rules
---@param positions grundy.State[]
---@return string[]
function statement.rules(rules, positions)
  local recipe, lines, bytes = rules.backend.recipe, {}, 0
  local function add(text)
    lines[#lines + 1], bytes = text, bytes + 2 * #text + 64
    if #lines % 1024 == 0 and not core.room(bytes) then
      core.fail("memory", "out of memory: the rules of the game are too long to write out")
    end
    core.poll()
  end
  if MOVES[recipe.kind] then
    local layer = rules.backend --[[@as grundy.Layer]]
    local names = words_for(layer.members)
    add(line("cells", names))
    MOVES[recipe.kind](layer:all_moves(), names, add)
  else
    RULES[recipe.kind](recipe, add, rules, positions)
  end
  return lines
end

---@param kind string
---@param state any
---@return string
function statement.position(kind, state)
  if kind == "tiling" then return line("position", { state ~= "" and state or nil }) end
  return line("position", words_for((kind == "staircase" or MOVES[kind]) and state or { state }))
end

return statement
