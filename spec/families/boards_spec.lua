local boards = require "spec.support.boards"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local published = require "spec.support.published"

local cram, chomp, fails = grundy.games.cram, grundy.games.chomp, helpers.fails

describe("published boards", function()
  boards.check_rows(it, assert, function(...) return boards.pace(...) == "quick" end)

  it("has the values of chains of diamonds and of Arc Kayles on paths", function()
    for game, build in pairs { node_kayles_diamonds = boards.diamonds, arc_kayles_path = boards.path } do
      for n, value in ipairs(published.integers(published.rows("boards", { game = game })[1].value)) do
        if n <= 24 or n % 25 == 0 or n == 68 then assert.equal(value, build(n)():grundy(), game .. " " .. n) end
      end
    end
  end)

  it("counts the P-positions of Chomp with three rows", function()
    local counts, total = published.integers(published.rows("boards", { quantity = "P_position_count" })[1].value), 0
    for a = 1, #counts - 1 do
      for b = 0, a do
        for c = 0, b do total = total + (chomp:outcome { a, b, c } == "P" and 1 or 0) end
      end
      assert.equal(counts[a + 1], total)
    end
  end)

  it("has the values of Green Hackenbush, as a plain script", function()
    local hackenbush = grundy.load("examples/hackenbush.lua")
    for _, row in ipairs(published.rows("boards", { game = "green_hackenbush" })) do
      assert.equal(tonumber(row.value), hackenbush(row.size):grundy())
    end
  end)

  it("reaches the published numbers of positions, without searching", function()
    local game = grundy.tiling { pieces = { "##" } }
    for _, row in ipairs(published.rows("boards", { quantity = "reachable_positions" })) do
      local queue, seen = { game(row.size) }, {}
      for _, position in ipairs(queue) do
        for _, move in ipairs(position:moves()) do
          if not seen[move.into[1]] then seen[move.into[1]], queue[#queue + 1] = true, move.to end
        end
      end
      assert.equal(tonumber(row.value), #queue, row.size)
    end
    assert.equal(0, game:stats().states)
  end)
end)

describe("the search of boards", function()
  it("answers symmetric boards without one", function()
    local game = grundy.tiling { pieces = { "##" } }
    assert.equal(0, game "20x20":grundy())
    assert.equal("P", game "64x64":outcome())
    assert.equal("P", game("9x9", "9x9"):outcome())
    assert.same({}, game "8x8":winning_moves())
    assert.equal(0, game:stats().calls)
  end)

  it("finds the move in the middle of a board that is odd one way", function()
    assert.equal("N", cram "19x20":outcome())
    assert.equal("j10-k10", cram "19x20":best_move().label)
    assert.equal("d4-e4", cram "7x8":best_move().label)
  end)

  it("works no harder beside a large Nim heap than for the value", function()
    local game = grundy.tiling { pieces = { "##" } }
    assert.equal(2, game "5x6":grundy())
    local calls = game:stats().calls
    game:clear()
    assert.equal("N", (game "5x6" + grundy.games.nim(9)):outcome())
    assert.equal(calls, game:stats().calls)
  end)

  it("stops with a time error where it cannot finish", function()
    fails("time", "out of time", function() return cram "9x9":grundy { seconds = 0.05 } end)
    assert.equal(2, cram "4x5":grundy())
  end)

  it("goes on when its table is full", function()
    local function solve(memory)
      local game = grundy.tiling { pieces = { "##" } }
      return game "5x6":grundy { memory = memory }, game:stats().states, game:stats().calls
    end
    local _, states, calls = solve(nil)
    local value, fewer_states, more_calls = solve(helpers.drop_caches() + 300000)
    assert.equal(2, value)
    assert.is_true(fewer_states < states / 2 and more_calls > calls)
  end)
end)

describe("boards for people", function()
  it("reads sizes and drawings however they are typed", function()
    for _, size in ipairs { "2x3", "2X3", " 2 x 3 ", "2×3", "...|...", ". . .\n. . .", "\r\n  ...\r\n\r\n  ...\r\n" } do
      assert.same({ "...|..." }, cram(size):states())
    end
    for _, bar in ipairs { "2x3", "2 X 3", "3,3", "{3, 3}", "3 3", { 3.0, 3 } } do
      assert.same({ { 3, 3 } }, chomp(bar):states())
    end
    local path = grundy.arc_kayles { { 1, 2 }, { 2, 3 } }
    for _, left in ipairs { "1,3", "3 1", "[1, 3]", { 3, 1, 3 } } do assert.same({ { 1, 3 } }, path(left):states()) end
  end)

  it("shows moves on the user's own board", function()
    local moves = cram "#..|#.#":moves()
    assert.same({ "b1-c1", "b1-b2" }, helpers.pluck(moves, "label"))
    assert.same({ { "###|#.#" }, { "##.|###" } }, helpers.pluck(moves, "into"))
    assert.same({ "...|.#.|.#." }, cram "3x3":move("B2 - B3").into)
    assert.same({ { 3, 1, 1 } }, chomp "3x3":move("b2").into)
    assert.same({ "1-2", "2-3" }, helpers.pluck(grundy.arc_kayles { { 2, 1 }, { 2, 3 } }():moves(), "label"))
    assert.same({ { "b" } }, grundy.poset({ "b", "a", "c" }, { { "a", "c" } })():move("a").into)
  end)

  it("does not mind repeated edges", function()
    local edges = { { 1, 2 }, { 2, 1 }, { 2, 3 }, { 1, 2 } }
    assert.equal(2, #grundy.arc_kayles(edges)():moves())
    assert.equal(2, grundy.node_kayles(edges)():grundy())
    assert.equal(3, grundy.node_kayles(edges, 4)():grundy())
  end)

  it("names the place of each mistake", function()
    fails("argument", "row 2 has 2 cells, but row 1 has 3", cram, "...|..|...")
    fails("argument", 'row 2, column 3 has "o"', cram, "...|..o")
    fails("argument", "at most 4096 cells", cram, "99999999999999999999x3")
    fails("argument", "like 5x7", cram, "5x")
    fails("argument", "a size or a drawing", cram, 5)
    fails("argument", "row 3 is longer than row 2", chomp, { 3, 1, 2 })
    fails("argument", "at most 4096 rows and columns", chomp, { math.maxinteger })
    fails("argument", "piece 2", grundy.tiling, { pieces = { "##", ".." } })
    fails("argument", "edge 2 has vertex 5, which is out of range 1..4", grundy.node_kayles, { { 1, 2 }, { 2, 5 } }, 4)
    fails("argument", "entry 2 of the state is 9", grundy.arc_kayles { { 1, 2 } }, { 1, 9 })
    fails("argument", "move 1 needs no cell", grundy.placement, { cells = 2, moves = { { needs = {} } } })
    fails("argument", "`takes` of move 1 has cell 3", grundy.placement,
      { cells = 2, moves = { { needs = { 1 }, takes = { 3 } } } })
    fails("argument", "the limit is 4096", grundy.placement, { cells = 1e9, moves = {} })
    fails("argument", "cycle: 2 <= 3 <= 2", grundy.poset, { 1, 2, 3 }, { { 1, 2 }, { 2, 3 }, { 3, 2 } })
    fails("argument", "cycle: 1 <= 2 <= 1", grundy.poset, { 1, 2 }, function() return true end)
    fails("argument", "add `return`", grundy.poset, { 1, 2 }, function(a, b) math.ult(a, b) end)
    fails("argument", "pair 1 has 7, which is no element", grundy.poset, { 1, 2 }, { { 1, 7 } })
    fails("argument", "elements 1 and 3 are both", grundy.poset, { "a", "b", "a" }, {})
  end)
end)

describe("the tables of moves for each size of board", function()
  local core = require "grundy.core"

  it("are counted, cleared and evicted", function()
    local dominoes, bars = grundy.tiling { pieces = { "##" } }, grundy.staircase {}
    for game, ask in pairs {
      [dominoes] = function(size, options) assert.equal("P", dominoes:outcome(2 * size .. "x40", options)) end,
      [bars] = function(size, options)
        assert.equal(1, bars:grundy("1" .. (",0"):rep(2000 + size), options))
      end,
    } do
      local before = helpers.drop_caches()
      for size = 1, 40 do ask(size) end
      local held = core.usage() - before
      assert.is_true(held > 2 << 20 and game:stats().bytes > 0.98 * held)
      game:clear()
      assert.is_true(core.usage() - before < 0.02 * held)
      for size = 1, 40 do ask(size, { memory = before + (1 << 20) }) end
    end
  end)
end)

describe("a large graph or poset", function()
  it("is read under the limits of a query around it", function()
    local elements, edges = {}, {}
    for i = 1, 5000 do edges[i] = { i % 70 + 1, i % 71 + 1 } end
    for i = 1, 200 do elements[i] = i end
    for _, make in ipairs {
      function() grundy.node_kayles(edges) end,
      function() grundy.arc_kayles(edges) end,
      function() grundy.poset(elements, function(a, b) return a <= b end) end,
    } do
      helpers.fails("time", "seconds", require("grundy.support.limits").run, "", { seconds = 0 }, nil, make)
    end
  end)

  it("closes a chain given in any order", function()
    local elements, order = {}, {}
    for i = 1, 300 do elements[i], order[i] = i * 7 % 300, i > 1 and { i - 2, i - 1 } or { 0, 0 } end
    for _, leq in ipairs { order, function(a, b) return a <= b end } do
      local chain = grundy.poset(elements, leq)
      assert.equal(300, chain():grundy())
      assert.equal(130, #chain():move("130").into[1])
    end
  end)
end)
