-- Solves random games whose states have every shape, and by the definition. Later states are larger than earlier ones
-- and of other kinds, so a game's schema learns in mid-search, and fills. A state must get the same key whether Lua or
-- compiled code gives it, and however its tables were built, so each is also counted.
local core = require "grundy.core"
local grundy = require "grundy"
local textbook = require "spec.support.textbook"
local tiers = require "spec.fuzz.rules.tiers"
local values = require "spec.fuzz.rules.values"

local any, random, text_of = values.any, math.random, textbook.key_of

local function list_of(count, make, first)
  local list = {}
  for i = first or 1, count do list[i] = make() end
  return list
end

local function set_of(count, make)
  local set = {}
  for _ = 1, count do set[make()] = true end
  return set
end

local function coin() return random(2) == 1 end

-- Each gets a size from 1 up, and the function that makes any state.
local KINDS = {
  integer = function(size) return random(-1, 1 << math.min(size * 3, 62)) end,
  numbers = function(size) return list_of(random(0, size), function() return random(0, size) end) end,
  bits = function(size) return list_of(size + 20, function() return random(0, 1) end) end,
  booleans = function(size) return list_of(random(0, 4 * size), coin, random(0, 1)) end,
  members = function(size) return set_of(random(size), function() return random(0, size * any { 1, 4, 16 }) end) end,
  names = function(size) return set_of(random(size), function() return "v" .. random(4 * size) end) end,
  text = function(size)
    return (("?"):rep(random(0, 2 * size)):gsub(".", function() return string.char(random(250 - size, 255)) end))
  end,
  grid = function(size)
    local cell = any { coin, coin, function() return random(0, 3) end, function() return any { ".", "x" } end }
    local first = random(0, 1)
    return list_of(size // 2 + 1, function() return list_of(size // 2 + (random(20) == 1 and 2 or 1), cell, first) end)
  end,
  record = function(size, state)
    local name = any { "y", "a name of more than fifteen bytes", 1 }
    return { x = random(0, size), [name] = coin(), rest = size > 1 and state(size // 2) or nil }
  end,
  tree = function(size, state)
    return list_of(random(0, math.min(size - 1, 3)), function() return state(size // 2) end)
  end,
}
local NAMES = {}
for name in pairs(KINDS) do NAMES[#NAMES + 1] = name end
table.sort(NAMES)

-- The same state with another history: keys come in reverse, others come and go, and integers may be floats.
local function rebuilt(state, twist)
  if math.type(state) and twist % 2 == 1 and math.abs(state) < 1 << 50 then return state + 0.0 end
  if type(state) ~= "table" then return state end
  local keys, copy = {}, { gone = true, [300] = true }
  for key in pairs(state) do keys[#keys + 1] = key end
  copy.gone, copy[300] = nil, nil
  for i = #keys, 1, -1 do copy[keys[i]] = rebuilt(state[keys[i]], twist // 2 + i) end
  return copy
end

local function random_game()
  local kinds, nodes, node_of = { any(NAMES), any(NAMES) }, {}, {}
  local function state(size) return KINDS[any(random(8) == 1 and NAMES or kinds)](size, state) end
  for i = 1, any { 10, 60, 250 } do
    local node, seen = { state = state(1 + i // any { 2, 12, 12 } % 40), options = {}, value = 0 }, {}
    if not node_of[text_of(node.state)] then
      for n = 1, #nodes > 0 and random(4) or 0 do
        local option = n == 1 and nodes[#nodes] or any(nodes)
        node.options[n], seen[option.value] = option.state, true
      end
      while seen[node.value] do node.value = node.value + 1 end
      nodes[#nodes + 1], node_of[text_of(node.state)] = node, node
    end
  end
  return nodes, node_of
end

local function game_of(node_of)
  return grundy.game(function(state, move)
    for i, option in ipairs(node_of[text_of(state)].options) do
      move(option)
      move(rebuilt(option, i))
    end
  end)
end

local function play(tally)
  local nodes, node_of = random_game()
  local game, threads = game_of(node_of), any { 1, 1, 3 }
  core.drill(threads > 1)
  for _, place in ipairs { #nodes // 3 + 1, 2 * #nodes // 3 + 1, #nodes } do
    local node, mode = nodes[place], any { "always", "always", "never" }
    local found = game:grundy(node.state, { compile = mode, threads = threads })
    local stats = game:stats()
    if found ~= node.value or threads == 1 and stats.states ~= place or stats.reason then
      tally.faults[#tally.faults + 1] = ("%s is %d with %d states, and should be %d with %d; %s")
        :format(text_of(node.state), found, stats.states, node.value, place, stats.reason or mode)
      break
    end
  end
  core.drill(false)
  tally.agreed = tally.agreed + 1
end

return function(rounds) return tiers.tally_of(rounds, play) end
