local grundy = require "grundy"
local helpers = require "spec.support.helpers"

local fails, pluck = helpers.fails, helpers.pluck

local function take(...)
  local amounts = { ... }
  return grundy.heap(function(n, move)
    for _, amount in ipairs(amounts) do
      if amount <= n then move(n - amount) end
    end
  end)
end

local function contains(text, fragment) assert.truthy(text:find(fragment, 1, true), text) end

describe("one heap", function()
  it("loses at the multiples of 5 when 1 to 4 are taken, and the winning move leaves one", function()
    local game = take(1, 2, 3, 4)
    assert.same({ 0, 5, 10, 15, 20 }, game:tabulate(22):losing())
    for n = 0, 22 do
      assert.same(n % 5 == 0 and {} or { { n - n % 5 } }, pluck(game(n):winning_moves(), "into"))
    end
  end)

  it("wins from 4 only by leaving 1 when 2 or 3 are taken", function()
    assert.same({ { 1 } }, pluck(take(2, 3)(4):winning_moves(), "into"))
  end)
end)

for source, load in pairs {
  catalogue = function(name) return grundy.games[name] end,
  script = function(name) return grundy.load("examples/" .. name .. ".lua") end,
} do
  describe("Nim as a " .. source, function()
    local nim = load("nim")

    it("takes 11 to 4 from 3, 7, 11, and shows the columns", function()
      assert.equal(15, nim(3, 7, 11):grundy())
      local moves = nim(3, 7, 11):winning_moves()
      assert.same({ { 3, 7, 4 } }, pluck(moves, "to"))
      assert.same({ 3, 11, { 4 }, "11 -> 4" }, { moves[1].part, moves[1].from, moves[1].into, moves[1].label })
      assert.equal("part 3: 11 -> 4", tostring(moves[1]))
      for _, line in ipairs { "3    0011", "7    0111", "11    1011", "15    1111", "first player wins" } do
        contains(nim(3, 7, 11):explain(), line)
      end
    end)

    it("has three winning moves from 3, 5, 7", function()
      assert.same({ { 2, 5, 7 }, { 3, 4, 7 }, { 3, 5, 6 } }, pluck(nim(3, 5, 7):winning_moves(), "to"))
      assert.equal(2, #nim(3, 5, 7):winning_moves { most = 2 })
    end)

    it("wins three equal pairs by copying", function()
      local position = nim(4, 9, 13, 9, 13, 4)
      assert.equal("P", position:outcome())
      contains(position:explain(), "copying the opponent")
      assert.is_nil(nim(1, 2, 3):explain():find("copying"))
    end)

    it("lists the first moves of a huge heap, and keeps an emptied one", function()
      assert.same({ { 999999999999999999 } }, pluck(nim(1000000000000000000):moves { most = 1 }, "into"))
      fails("memory", "`most`", function() return nim(1000000000000000000):moves { memory = 1e7 } end)
      assert.same({ 0, 2 }, nim(1, 2):moves()[1].to:states())
    end)

    it("lists the 46339 moves of heap 92679 in Grundy's game, and solves nothing", function()
      local game = load("grundys_game")
      game:clear()
      local moves = game(92679):moves()
      assert.same({ 46339, { 46339, 46340 }, 0 }, { #moves, moves[#moves].into, game:stats().states })
    end)
  end)
end

describe("a position", function()
  local nim, kayles = grundy.games.nim, grundy.games.kayles

  it("adds up with those of other games", function()
    local sum = nim(3, 7, 11) + kayles(10)
    assert.equal(13, sum:grundy())
    assert.equal("nim(3, 7, 11) + kayles(10)", tostring(sum))
    assert.is_true(sum == nim(3) + nim(7, 11) + kayles(10))
    assert.is_false(nim(3) == kayles(3) or nim(3, 4) == nim(3, 5))
    fails("argument", "only positions add up", function() return sum + 3 end)
  end)

  it("prints as it could be typed, and so do its answers beside `..`", function()
    assert.equal("subtraction{1, 3}(5)", tostring(grundy.subtraction { 3, 1 }(5)))
    assert.equal("3^31 3 period 12, preperiod 71 (proved)",
      nim(3):genus() .. " " .. nim(3):canonical_form() .. " " .. kayles:period())
  end)

  it("cannot be changed through its states", function()
    local state = { 3, 5 }
    local position = grundy.games.wythoff(state)
    state[1], position:states()[1][2], position:moves()[1].from[1] = 4, 4, 4
    assert.same({ { 3, 5 } }, position:states())
    assert.equal("P", position:outcome())
    fails("argument", "cannot be changed", function() position.name = "mine" end)
  end)

  it("counts moves that leave the same states, in any order, as one", function()
    local game = grundy.heap {
      moves = function(n, move)
        for left = 1, n - 1 do move(left, n - left) end
        if n > 0 then move(grundy.nothing) end
      end,
      canonical = function(n) return math.min(n, 2) end,
    }
    assert.same({ { 1, 3 }, { 2, 2 }, {} }, pluck(game(4):moves(), "into"))
    assert.equal("nothing", tostring(game(4):move(grundy.nothing).to))
    assert.equal("P", game(4):move(grundy.nothing).to:outcome())
  end)

  it("finds a move by label or state, or says why not", function()
    assert.same({ 3, 5 }, nim(3, 7):move(5).to:states())
    assert.same({ 3, 2 }, nim(3, 7):move(2, 2).to:states())
    assert.same({ 3, 2 }, nim(3, 7):move(" 7->2").to:states())
    assert.same({ 2, 5 }, kayles(8):move({ 5, 2 }).into)
    contains(select(2, nim(3, 7):move(2)), "say which part")
    contains(select(2, nim(3):move(3)), "the moves are 3 -> 2, 3 -> 1, 3 -> 0")
    contains(select(2, nim(3):move(1, 2)), "there is no part 2")
  end)

  it("has a best move unless play is over", function()
    assert.same({ 1, 1 }, nim(1, 2):best_move().to:states())
    assert.same({ 0, 1 }, nim(1, 1):best_move().to:states())
    assert.is_nil(nim(0):best_move())
  end)

  it("cuts long explanations, and says so", function()
    local heaps = {}
    for i = 1, 101 do heaps[i] = 1 end
    local explanation = nim(table.unpack(heaps)):explain()
    contains(explanation, "77 more parts")
    contains(explanation, "cut at 10")
  end)

  it("uses `start`, `parse`, `show` and `label`, and never parses an option", function()
    local game = grundy.game {
      start = "three",
      parse = function(text) return text == "three" and "ooo" or text:match("^o*$") or nil, "only o" end,
      moves = function(row, move)
        if #row > 0 then move(row:sub(2)) end
      end,
      show = function(row) return "<" .. row .. ">" end,
    }
    assert.same({ "ooo" }, game():states())
    assert.equal("<ooo> -> <oo>", game():best_move().label)
    fails("argument", "only o", game, "x")
    fails("argument", "no `start`", nim)
  end)
end)

describe("states", function()
  it("are compared by content", function()
    local game = grundy.game(function() end)
    local scattered = {}
    for i = 40, 1, -1 do scattered[i] = i end
    local distinct = { 0, -1, 127, 128, 16383, 16384, math.maxinteger, math.mininteger, true, false, "", "0", "a\0b",
      ("x"):rep(7), {}, { {} }, { 0 }, { [0] = 0 }, { [2] = 0 }, { 1, nil, 3 }, { ["1"] = 0 }, { 0, 0 }, { { 0 }, 0 },
      { a = 1, b = { c = false }, 3 }, scattered }
    for _, state in ipairs(distinct) do
      game:grundy(state)
      assert.same({ state }, game(state):states())
    end
    assert.equal(#distinct, game:stats().calls)
    for _, same in ipairs { 0.0, 256 / 2, { -0.0 }, { [2] = 0, [1] = 0 }, { 3, b = { c = false }, a = 1.0 },
      table.move(scattered, 1, 40, 1, {}) } do
      game:grundy(same)
    end
    assert.same({ #distinct, #distinct }, { game:stats().calls, game:stats().states })
  end)

  it("are copied for each rule, and by `move` at once", function()
    local game = grundy.game(function(heaps, move)
      for i, heap in ipairs(heaps) do
        for left = 0, heap - 1 do
          heaps[i] = left
          move(heaps)
        end
        heaps[i] = heap
      end
      heaps[1] = "spoilt"
    end)
    assert.equal(3 ~ 5 ~ 7, game:grundy { 3, 5, 7 })
  end)
end)

describe("a table", function()
  local wythoff = grundy.load("examples/wythoff.lua")

  it("covers a box of states", function()
    local values = wythoff:tabulate { 3, 5 }
    assert.same({ { 0, 0 }, { 1, 2 }, { 2, 1 }, { 3, 5 } }, values:losing())
    assert.same({ 4, 4, 20, 0 }, { values:count(0), values:count "P", values:count "N", values:count "D" })
    assert.equal(5, values:get(0, 5))
    fails("argument", "out of range 0..3", values.get, values, 4, 0)
    fails("argument", "2 dimensions", values.get, values, 1)
  end)

  it("takes `from`, `state` and `outcomes`", function()
    local diagonal = wythoff:tabulate(4, { from = 2, state = function(n) return { n, n } end })
    assert.same({ 1, 6, 7 }, helpers.entries(diagonal))
    assert.equal(6, diagonal[3])
    assert.same({ "N", "P", "P", "N" }, helpers.entries(wythoff:tabulate({ 2, 2 }, { from = 1, outcomes = true })))
    local three = grundy.games.nim:tabulate({ 1, 1, 1 }, { state = function(a, b, c) return a + b + c end })
    assert.same({ 0, 1, 1, 2, 1, 2, 2, 3 }, helpers.entries(three))
  end)

  it("widens its cells, and outlives `clear`", function()
    local nim = grundy.load("examples/nim.lua")
    local values = nim:tabulate(300)
    nim:clear()
    local stats = nim:stats()
    assert.same({ 0, 0, 0 }, { stats.states, stats.calls, stats.bytes })
    assert.same({ 254, 255, 256, 300 }, { values[254], values[255], values[256], values[300] })
  end)

  it("is refused before any work if it cannot fit", function()
    local game = grundy.game(function() error("called") end)
    fails("memory", "cannot fit", game.tabulate, game, { 1e9, 1e9, 1e9 })
    fails("memory", "cannot fit", game.tabulate, game, math.maxinteger)
    fails("memory", "cannot fit", game.tabulate, game, 1e8, { memory = 1e7 })
    fails("memory", "cannot fit", grundy.games.nim.tabulate, grundy.games.nim, 1e15)
    fails("argument", "at least 0", game.tabulate, game, -1)
  end)
end)
