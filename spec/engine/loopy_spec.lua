local grundy = require "grundy"
local helpers = require "spec.support.helpers"

local games, fails = grundy.games, helpers.fails

-- A random graph on 0..size, as the lists of options. Most moves go down, so that values are mixed.
local function random_graph(size, upward)
  local graph = {}
  for state = 0, size do
    graph[state] = {}
    for i = 1, state > 0 and math.random(0, 4) or 0 do
      graph[state][i] = math.random(0, math.random() < upward and size or state - 1)
    end
  end
  return graph
end

local function game_of(graph, loopy)
  return grundy.heap { loopy = loopy, moves = function(state, move)
    for _, option in ipairs(graph[state]) do move(option) end
  end }
end

local NIM = { [0] = {}, { 0 }, { 1, 0 }, { 2, 1, 0 }, { 3, 2, 1, 0 } }

-- The product of some graphs. A state is a number whose hexadecimal digits are the parts' states.
local function product_of(graphs)
  local states, options = { 0 }, {}
  for i, graph in ipairs(graphs) do
    for known = 1, #states do
      for state = 1, #graph do states[#states + 1] = states[known] | state << 4 * (i - 1) end
    end
  end
  for _, state in ipairs(states) do
    options[state] = {}
    for i, graph in ipairs(graphs) do
      local shift = 4 * (i - 1)
      for _, option in ipairs(graph[state >> shift & 15]) do
        table.insert(options[state], state & ~(15 << shift) | option << shift)
      end
    end
  end
  return states, options
end

-- Retrograde analysis, by applying the definition until nothing changes.
local function outcomes_of(states, options)
  local outcomes = {}
  for _, state in ipairs(states) do outcomes[state] = "D" end
  repeat
    local changed = false
    for _, state in ipairs(states) do
      local seen = {}
      for _, option in ipairs(options[state]) do seen[outcomes[option]] = true end
      local outcome = seen.P and "N" or seen.D and "D" or "P"
      changed, outcomes[state] = changed or outcome ~= outcomes[state], outcome
    end
  until not changed
  return outcomes
end

local function number_of(position)
  local number = 0
  for i, state in ipairs(position:states()) do number = number | state << 4 * (i - 1) end
  return number
end

-- Calls `body` with random products: of one or two loopy games, and perhaps of Nim or an acyclic script.
local function for_random_products(seed, count, body)
  math.randomseed(seed)
  for round = 1, count do
    local upward = math.random() / 2
    local graphs = { random_graph(round % 4 == 0 and 15 or 7, upward) }
    local made = { game_of(graphs[1], true) }
    if round % 4 > 1 then
      local is_same = math.random(2) == 1
      graphs[2] = is_same and graphs[1] or random_graph(5, upward)
      made[2] = is_same and made[1] or game_of(graphs[2], true)
    end
    if round % 2 == 1 then
      graphs[#graphs + 1] = math.random(2) == 1 and NIM or random_graph(4, 0)
      made[#graphs] = graphs[#graphs] == NIM and games.nim or game_of(graphs[#graphs])
    end
    local function position_of(state)
      local position = made[1](state & 15)
      for i = 2, #made do position = position + made[i](state >> 4 * (i - 1) & 15) end
      if math.random(20) == 1 then made[1]:clear() end
      return position
    end
    local states, options = product_of(graphs)
    body(position_of, states, options, outcomes_of(states, options))
  end
end

describe("sums of random loopy games", function()
  it("agree with retrograde analysis of the product graph", function()
    local seen = { N = 0, P = 0, D = 0 }
    for_random_products(1, 80, function(position_of, states, options, outcomes)
      for _ = 1, 20 do
        local state = states[math.random(#states)]
        local position, expected, found = position_of(state), {}, {}
        assert.equal(outcomes[state], position:outcome())
        for _, option in ipairs(options[state]) do expected[option] = outcomes[option] == "P" or nil end
        for _, move in ipairs(position:winning_moves()) do found[number_of(move.to)] = true end
        assert.same(expected, found)
        if outcomes[state] == "D" then assert.equal("D", outcomes[number_of(position:best_move().to)]) end
        seen[outcomes[state]] = seen[outcomes[state]] + 1
      end
    end)
    assert.is_true(math.min(seen.N, seen.P, seen.D) > 100)
  end)

  it("are won by following best_move, against every defence", function()
    for_random_products(2, 48, function(position_of, states, options, outcomes)
      local status = {}
      local function follow(state)
        assert(status[state] ~= "on the way", "best_move lets the loser come back to a position")
        if status[state] then return end
        status[state] = "on the way"
        local left = number_of(position_of(state):best_move().to)
        assert.equal("P", outcomes[left])
        for _, defence in ipairs(options[left]) do follow(defence) end
        status[state] = "won"
      end
      for _, state in ipairs(states) do
        if outcomes[state] == "N" then follow(state) end
      end
    end)
  end)

  it("have the value n exactly when adding a Nim heap of n loses", function()
    math.randomseed(3)
    for _ = 1, 60 do
      local graph = random_graph(12, 0.25)
      local game, outcomes = game_of(graph, true), outcomes_of(product_of { graph, NIM })
      for state = 0, 12 do
        local expected
        for heap = 0, 4 do expected = outcomes[state | heap << 4] == "P" and heap or expected end
        if expected then
          assert.equal(expected, game:grundy(state))
        else
          fails("argument", "`outcome`", game.grundy, game, state)
        end
      end
    end
  end)
end)

describe("a loopy game", function()
  local roads = grundy.load "examples/roundabouts.lua"

  it("has draws, finite values and sums", function()
    assert.same({ "D", "N", "P", "D" },
      { roads:outcome "north", roads:outcome "hill", roads:outcome "mill", roads("hill", "hill"):outcome() })
    assert.equal(3, roads("bridge", "gate"):grundy())
    assert.equal("N", roads("north", "gate"):outcome())
  end)

  it("does not go round in circles when it can win", function()
    assert.same({ { "mill" }, { "home" } }, helpers.pluck(roads("bridge"):winning_moves(), "to"))
    assert.same({ "home" }, roads("bridge"):best_move().to:states())
  end)

  it("adds to huge heaps", function()
    local huge = 1000000000000000000
    assert.equal(huge + 2, (roads("bridge") + games.nim(huge)):grundy())
    assert.same({ "bridge", 2 }, (roads("bridge") + games.nim(huge)):best_move().to:states())
    assert.equal("N", (roads("south") + games.nim(huge, huge + 2)):outcome())
    assert.equal("D", (roads("south") + games.kayles(huge)):best_move().to:outcome())
    -- Every move of the first part would let the opponent win, so only the heap can keep the draw.
    local trap = game_of({ [0] = {}, { 0 }, { 3 }, { 2, 1 } }, true)
    assert.same({ 2, huge, huge }, (trap(2) + games.nim(huge + 1, huge)):best_move().to:states())
  end)

  it("may leave nothing, and use `canonical`", function()
    local game = grundy.game { loopy = true, canonical = math.abs, moves = function(n, move)
      move(-n)
      if math.abs(n) == 1 then move(grundy.nothing) end
    end }
    assert.same({ "N", "D" }, { game:outcome(-1), game:outcome(2) })
    assert.equal("P", game(1):best_move().to:outcome())
    assert.equal(2, game:stats().states)
  end)

  it("has a table of outcomes", function()
    local game = game_of({ [0] = {}, { 0 }, { 3 }, { 2, 1 } }, true)
    assert.same({ "P", "N", "D", "D" }, helpers.entries(game:tabulate(3)))
  end)

  it("explains its values", function()
    local text = roads("north", "bridge"):explain()
    assert.matches("part 1 %(north%) has the value inf%(1%)", text)
    assert.matches("part 2 %(bridge%) has the value 2", text)
    assert.matches("draw %(D%)", text)
  end)

  it("has no parts and no misère form", function()
    local game = grundy.heap { loopy = true, moves = function(n, move) move(n, n) end }
    fails("rule", "has no parts", function() game(1):outcome() end)
    fails("rule", "has no parts", function() game(1):moves() end)
    fails("argument", "normal play only", function() roads():misere() end)
    fails("argument", "misère", function() return roads() + games.nim(1):misere() end)
  end)

  it("is usable after a search without end", function()
    local game = grundy.game { loopy = true, moves = function(n, move)
      if n ~= 0 then move(n - 1) end
    end }
    assert.equal("N", game:outcome(5))
    fails("time", "out of time", game.outcome, game, -1, { seconds = 0.02 })
    fails("depth", "100 moves deep", game.outcome, game, -1, { depth = 100 })
    assert.equal(0, game:grundy(1000))
  end)
end)
