-- What the specs of certificates share: seeded random games, ways to spoil a proof, and the truth
-- about any statement by the textbook solver.
local command = require "spec.support.command"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local take_and_break = require "spec.support.take_and_break"
local textbook = require "spec.support.textbook"

local certificates = {}

local random = math.random

local function any(list) return list[random(#list)] end

local function words_of(line)
  local words = {}
  for word in line:gmatch("%S+") do words[#words + 1] = word end
  return words
end

function certificates.lines_of(text)
  local lines = {}
  for line in text:gmatch("[^\n]+") do lines[#lines + 1] = line end
  return lines
end

-- The text of a position's certificate.
function certificates.of(position, options)
  local file <close> = helpers.temporary ""
  position:certify(file.path, options)
  return command.read(file.path)
end

function certificates.verify(text, game, options)
  local file <close> = helpers.temporary(text)
  return grundy.verify(file.path, game, options)
end

-- A state is a set of cells, and a placing is two lists: what it needs, and all that it takes.
local function on_cells(placings)
  return function(free, move)
    for _, placing in ipairs(placings) do
      local left, is_legal = {}, true
      for cell in pairs(free) do left[cell] = true end
      for _, cell in ipairs(placing[1]) do is_legal, left[cell] = is_legal and free[cell], nil end
      for _, cell in ipairs(placing[2] or {}) do left[cell] = nil end
      if is_legal then move(left) end
    end
  end
end

local function set_of(words)
  local set = {}
  for _, word in ipairs(words) do set[word] = true end
  return set
end

-- The row and column of each cell of a drawing that has a mark.
local function marked(drawing, mark)
  local cells, row = {}, 0
  for marks in (drawing or ""):gmatch("[^|]+") do
    row = row + 1
    for column in marks:gmatch("()" .. mark) do cells[#cells + 1] = { row, column } end
  end
  return cells
end

local function literal(words) return load("return " .. words[1], "", "t", {})() end

-- For each kind: given the rules' lines without their first words, the plain rule and a reader of positions.
local PLAIN = {}

function PLAIN.tiling(pieces)
  return function(free, move)
    local placings = {}
    for _, piece in ipairs(pieces) do
      local places = marked(piece[1], "#")
      for turn = 1, 8 do
        for anchor in pairs(free) do
          local cells = {}
          for i, at in ipairs(places) do cells[i] = anchor + 1000 * (at[1] - places[1][1]) + at[2] - places[1][2] end
          placings[#placings + 1] = { cells }
        end
        for i, at in ipairs(places) do places[i] = turn % 2 == 0 and { at[2], at[1] } or { -at[1], at[2] } end
      end
    end
    on_cells(placings)(free, move)
  end, function(words)
    local free = {}
    for _, at in ipairs(marked(words[1], "%.")) do free[1000 * at[1] + at[2]] = true end
    return free
  end
end

function PLAIN.staircase(poisoned)
  return function(lengths, move)
    for row, length in ipairs(lengths) do
      for column = 1, length do
        local left, is_legal = {}, true
        for r, before in ipairs(lengths) do left[r] = r < row and before or math.min(before, column - 1) end
        for _, poison in ipairs(poisoned) do
          local r, c = tonumber(poison[1]), tonumber(poison[2])
          is_legal = is_legal and (c > (lengths[r] or 0) or c <= left[r])
        end
        if is_legal then move(left) end
      end
    end
  end, function(words) return literal { "{" .. table.concat(words, ",") .. "}" } end
end

-- Each cell takes those that the pairs lead to: in one step either way, or else in any number forwards.
local function by_pairs(lines, is_graph)
  local placings = {}
  for i, cell in ipairs(lines[1]) do
    local taken, has = { cell }, { [cell] = true }
    for n, from in ipairs(taken) do
      for j = 2, is_graph and n > 1 and 0 or #lines do
        local to = lines[j][1] == from and lines[j][2] or is_graph and lines[j][2] == from and lines[j][1]
        if to and not has[to] then taken[#taken + 1], has[to] = to, true end
      end
    end
    placings[i] = { { cell }, taken }
  end
  return on_cells(placings), set_of
end

function PLAIN.node_kayles(lines) return by_pairs(lines, true) end
function PLAIN.poset(lines) return by_pairs(lines, false) end

function PLAIN.placement(lines)
  local placings = {}
  for i = 2, #lines do
    local needs, takes = (table.concat(lines[i], " ") .. " takes"):match("(.-) takes(.*)")
    placings[i - 1] = { words_of(needs), words_of(takes) }
  end
  return on_cells(placings), set_of
end

PLAIN.arc_kayles = PLAIN.placement

local function listed_moves(game)
  return function(state, move)
    for _, option in ipairs(game(state):moves()) do move(table.unpack(option.into)) end
  end, literal
end

function PLAIN.code(lines) return listed_moves(grundy.code(lines[1][1])) end

function PLAIN.subtraction(lines, names)
  local is_listed = {}
  for _, word in ipairs(lines[1]) do is_listed[tonumber(word)] = true end
  return function(heap, move)
    for amount = 1, heap do
      if (is_listed[amount] or false) == (names[1] == "take") then move(heap - amount) end
    end
  end, literal
end

function PLAIN.vectors(lines, names)
  local given = { step = {}, ray = {} }
  for i, words in ipairs(lines) do table.insert(given[names[i]], literal { "{" .. table.concat(words, ",") .. "}" }) end
  return listed_moves(grundy.vectors { steps = given.step, rays = given.ray })
end

local solved = setmetatable({}, { __mode = "v" })

-- Whether the conclusion of a well-formed certificate is true. `moves` is the plain rule of a script.
function certificates.is_true(text, moves)
  local lines, rules, names, positions = certificates.lines_of((text:gsub("\n%s+", "\n"):gsub("^%s+", ""))), {}, {}, {}
  local kind, at = words_of(lines[2])[2], 3
  while not lines[at]:find("^claim") do
    local words = words_of(lines[at])
    local name = table.remove(words, 1)
    table.insert(name == "position" and positions or rules, words)
    names[#names + 1], at = name, at + 1
  end
  local key = table.concat(lines, "\n", 2, 2 + #rules) .. tostring(moves)
  local game = solved[key]
  if not game then
    local plain, read = moves, literal
    if kind ~= "script" then plain, read = PLAIN[kind](rules, names) end
    game = { value = textbook.solver(plain), read = read }
    solved[key] = game
  end
  for i, words in ipairs(positions) do positions[i] = game.read(words) end
  local value, stated = game.value(table.unpack(positions)), words_of(lines[at])[3]
  return stated == "N" and value ~= 0 or value == (stated == "P" and 0 or tonumber(stated))
end

local function random_pairs(count, most, is_ordered)
  local list = {}
  for i = 1, random(most) do
    local a = random(count - 1)
    list[i] = { a, is_ordered and random(a + 1, count) or random(count) }
  end
  return list
end

local function random_subset(members)
  local subset = {}
  for _, member in ipairs(members) do subset[#subset + 1] = random(5) > 1 and member or nil end
  return subset
end

local function with_subsets(game) return game, function() return random_subset(game():states()[1]) end end

local function random_graph(size)
  local graph = grundy.graph
  return any { graph.cycle(size), graph.path(size), graph.grid(2, size // 2), size > 7 and graph.petersen(5, 2) or nil }
end

-- For each family: makes a game whose states have about `size` cells or tokens. Returns it, a function that
-- gives a random state, and for a script its plain rule.
local FAMILIES = {}
certificates.FAMILIES = FAMILIES

function FAMILIES.tiling(size)
  local pieces = { any { "##", "##", "###", "##|#.", "#.#", ".#|#.", "#" }, random(4) == 1 and "##|##" or nil }
  return grundy.tiling { pieces = pieces }, function()
    local height = random(3)
    local board = ("."):rep((size + 2) // height):rep(height, "|")
    return (board:gsub("%.", function() return random(pieces[1] == "#" and 2 or 9) == 1 and "#" or "." end))
  end
end

function FAMILIES.staircase(size)
  local poisoned = { random(3) > 1 and { 1, 1 } or { random(2), random(3) }, random(4) == 1 and { 3, 1 } or nil }
  return grundy.staircase { poisoned = random(6) > 1 and poisoned or {} }, function()
    local lengths = { random(size // 2 + 1) }
    for row = 2, random(4) do lengths[row] = random(0, lengths[row - 1]) end
    return lengths
  end
end

for _, name in ipairs { "node_kayles", "arc_kayles" } do
  FAMILIES[name] = function(size)
    return with_subsets(random(2) == 1 and grundy[name](random_pairs(size, 2 * size), size)
      or grundy[name](random_graph(size)))
  end
end

function FAMILIES.poset(size)
  local elements, order = {}, random_pairs(size, 2 * size, true)
  for i = 1, size do elements[i] = any { i, "e " .. i, { i } } end
  for _, pair in ipairs(order) do pair[1], pair[2] = elements[pair[1]], elements[pair[2]] end
  return with_subsets(grundy.poset(elements, order))
end

function FAMILIES.placement(size)
  local moves, is_mirrored = {}, random(2) == 1
  for _, pair in ipairs(random_pairs(size, size)) do
    local more = random(2) == 1 and random(size) or nil
    moves[#moves + 1] = { needs = pair, takes = { more } }
    if is_mirrored then
      moves[#moves + 1] = { needs = { size + 1 - pair[1], size + 1 - pair[2] }, takes = { more and size + 1 - more } }
    end
  end
  return with_subsets(grundy.placement { cells = size, moves = moves })
end

function FAMILIES.code(size)
  return grundy.code(random(8) == 1 and "{3=}0.07" or (take_and_break.random())), function() return random(0, size) end
end

function FAMILIES.subtraction(size)
  local members = { random(3), random(6), random(9) }
  local function nth(k) return k * k + members[1] end
  return grundy.subtraction(any { members, { all_but = members }, { nth = nth } }),
    function() return random(0, 2 * size) end
end

function FAMILIES.vectors(size)
  local function vector() return any { { random(2), random(0, 2) }, { 0, random(2) } } end
  return grundy.vectors { steps = { vector() }, rays = { random(2) == 1 and vector() or nil } },
    function() return { random(0, size), random(0, size) } end
end

-- States are pairs of heaps, which `split` may part and `canonical` may sort.
function FAMILIES.script(size)
  local options = {}
  for heap = 0, size do
    options[heap] = {}
    for i = 1, heap > 0 and random(0, 3) or 0 do options[heap][i] = { random(0, heap - 1), random(0, heap // 3) } end
  end
  local function moves(pair, move)
    for side = 1, 2 do
      for _, option in ipairs(options[pair[side]]) do
        if option[2] == 0 then move { option[1], pair[3 - side] } else move(option, { 0, pair[3 - side] }) end
      end
    end
  end
  local function split(pair) return { { pair[1], 0 }, pair[2] > 0 and { pair[2], 0 } or nil } end
  return grundy.game {
    moves = moves,
    split = random(2) == 1 and split or nil,
    canonical = random(2) == 1 and function(pair) return pair[1] < pair[2] and { pair[2], pair[1] } or pair end or nil,
  }, function() return { random(0, size), random(0, size // 2) } end, moves
end

-- A random position of a family, perhaps a sum; its game; and the plain rule of a script.
function certificates.random(family, size)
  local game, state, moves = FAMILIES[family](size)
  local states = { state() }
  for i = 2, any { 1, 1, 1, 2, 3 } do states[i] = random(4) == 1 and states[1] or state() end
  return game(table.unpack(states)), game, moves
end

-- The ways to change one number, mark or word of a line.
local function changes_of(line)
  local changes = {}
  local function put(from, to, new) changes[#changes + 1] = line:sub(1, from - 1) .. new .. line:sub(to) end
  local set_from, set, set_to = line:match(line:find("^map") and "^map %d+ ()(%x+)()" or "^%l+ ()(%x+)() ")
  for bit = 0, set and #set < 16 and 4 * #set - 1 or -1 do
    put(set_from, set_to, ("%x"):format(tonumber(set, 16) ~ 1 << bit))
  end
  for from, digits, to in line:gmatch("()(%d+)()") do
    for _, new in ipairs { tonumber(digits) + 1, math.abs(tonumber(digits) - 1), tonumber(digits) ~ 2 } do
      if not set or from < set_from or from >= set_to then put(from, to, new) end
    end
  end
  local OPPOSITE = { ["."] = "#", ["#"] = ".", N = "P", P = "N", ["!"] = "?", ["?"] = "=", ["="] = "!" }
  for at, mark in line:gmatch("()([.#NP!?=])") do put(at, at + 1, OPPOSITE[mark]) end
  for from, to in line:gmatch("() %S+()") do put(from, to, "") end
  for from, a, b, to in line:gmatch("() (%S+) (%S+)()") do put(from, to, (" %s %s"):format(b, a)) end
  for old, new in ("same mirror mirror same value root root same step ray ray step take all_but node arc arc node")
    :gmatch("(%S+) (%S+)") do
    if line:find(old) then changes[#changes + 1] = line:gsub(old, new) end
  end
  return changes
end

local function with_line(lines, number, new)
  local old = lines[number]
  lines[number] = new
  local text = table.concat(lines, "\n") .. "\n"
  lines[number] = old
  return text
end

-- The line that states a set of cells, given in hexadecimal, as a position; nil in a game that has no such lines.
local function position_of(lines, hex)
  local set, cell = tonumber(hex, 16), -1
  local function is_in()
    cell = cell + 1
    return set >> cell & 1 == 1
  end
  if lines[3]:find("^cells") then
    return "position" .. lines[3]:sub(6):gsub(" %S+", function() return not is_in() and "" or nil end)
  elseif lines[2] == "game tiling" then
    local stated = table.concat(lines, "\n"):match("position[^\n]*")
    return (stated:gsub("[.#]", function() return is_in() and "." or "#" end))
  end
end

-- A changed lemma seldom matters to the conclusion, so it is also made the last, and its own result stated.
local function each_as_conclusion(lines, number, lemma, visit)
  local first, conclusion = 3, 3
  while not lines[first]:find("^position") do first = first + 1 end
  while not lines[conclusion]:find("^claim") do conclusion = conclusion + 1 end
  local name, subject, value = lemma:match("^(%l+) (%S+) ?(%d*)")
  if number <= conclusion or conclusion > first + 1 or not subject or name == "map" or name == "end" then return end
  local is_board = lines[2] == "game tiling" or lines[2] == "game staircase" or lines[3]:find("^cells")
  local position = not is_board and "position " .. subject or subject:find("^%x+$") and position_of(lines, subject)
  for stated = 0, position and (name == "value" or name == "mirror") and 0 or position and 3 or -1 do
    visit(table.concat({
      table.concat(lines, "\n", 1, first - 1), position, "claim value " .. (name == "value" and value or stated),
      table.concat(lines, "\n", conclusion + 1, number - 1), lemma, "end", "qed",
    }, "\n"))
  end
end

-- Calls `visit` with each text that differs from a certificate in one value, witness, symmetry or rule,
-- that lacks one line, or that has one moved to the front of the proof.
function certificates.each_spoilt(text, visit)
  local lines = certificates.lines_of(text)
  for number = 2, #lines do
    visit(with_line(lines, number, ""))
    for _, changed in ipairs(changes_of(lines[number])) do
      visit(with_line(lines, number, changed))
      each_as_conclusion(lines, number, changed, visit)
    end
    local function with_moved(conclusion) return conclusion .. lines[number] .. "\n" end
    visit((with_line(lines, number, ""):gsub("\nclaim[^\n]*\n", with_moved)))
  end
end

-- Spoils proofs of random games. Returns how many texts were refused, and how many accepted, all of them true.
function certificates.spoil(family, size, rounds)
  local refused, accepted = 0, 0
  for round = 1, rounds do
    local position, game, moves = certificates.random(family, size)
    certificates.each_spoilt(certificates.of(position, { value = round % 2 == 1 }), function(text)
      if certificates.verify(text, moves and game, { seconds = 60 }) then
        assert(certificates.is_true(text, moves), "a false conclusion verifies:\n" .. text)
        accepted = accepted + 1
      else
        refused = refused + 1
      end
    end)
  end
  return refused, accepted
end

-- Certifies random positions of a family, and holds each conclusion to the checker and to the textbook solver.
function certificates.agree(family, size, rounds, options)
  for round = 1, rounds do
    local position, game, moves = certificates.random(family, size)
    options.value, options.search = round % 2 == 0, any { "auto", "auto", "full", "pruned" }
    local text = certificates.of(position, options)
    local holds, verdict = certificates.verify(text, (moves or round % 3 == 0) and game or nil)
    assert(holds, verdict .. "\n" .. text)
    assert(certificates.is_true(text, moves), "a false conclusion:\n" .. text)
  end
end

return certificates
