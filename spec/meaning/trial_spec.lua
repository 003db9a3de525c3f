-- Hints and purity are tried before they are trusted.
local grundy = require "grundy"
local helpers = require "spec.support.helpers"

local fails = helpers.fails

local HUGE = 1000000000000000

local function take(n, move) for k = 1, math.min(n, 3) do move(n - k) end end

local function kayles(n, move)
  for taken = 1, math.min(n, 2) do
    for left = 0, (n - taken) // 2 do move(left, n - taken - left) end
  end
end

local function modulo(period, more)
  local definition = { moves = take, canonical = function(n) return n % period end }
  for key, value in pairs(more or {}) do definition[key] = value end
  return definition
end

describe("a wrong hint", function()
  local WRONG = "turns 5, of value 1, into 0, of value 0"

  it("is an error in every kind of query, shows the smallest state, and leaves nothing", function()
    for _, new in ipairs { grundy.heap, grundy.game } do
      local game = new(modulo(5))
      assert.equal(3, game:grundy(3))
      for _, ask in ipairs {
        function() game:grundy(105) end, function() game:outcome(HUGE) end, function() game(105):best_move() end,
        function() game:tabulate(3000) end, function() game(105, 2):grundy { compile = "always" } end,
      } do
        assert.equal(5, fails("rule", WRONG, ask).state)
        assert.equal(0, game:stats().states)
      end
      assert.equal(3, game:grundy(3))
    end
    fails("rule", WRONG, grundy.heap(modulo(5)).period, grundy.heap(modulo(5)))
  end)

  it("is judged under the play that was asked for", function()
    local function same_value(n) return n == 8 and 1 or n end
    assert.equal(4, grundy.heap { moves = kayles, canonical = same_value }:grundy(9))
    local misere = grundy.heap { moves = kayles, canonical = same_value, play = "misere" }
    for _, heap in ipairs { 9, 500 } do
      fails("rule", "turns 8, of misère outcome N, into 1, of misère outcome P", misere.outcome, misere, heap)
    end
    fails("rule", "turns 8", misere.quotient, misere, 20)
    local of_same_outcome = grundy.heap { moves = kayles, play = "misere",
      canonical = function(n) return n == 3 and 2 or n end }
    fails("rule", "of misère value 3, into 2, of misère value 2", of_same_outcome.outcome, of_same_outcome, 7)
    local loopy = grundy.heap(modulo(5, { loopy = true }))
    fails("rule", WRONG, loopy.outcome, loopy, 105)
    local result = grundy.heap(modulo(5, { result = function(n) return n == 0 and "P" end }))
    fails("rule", "turns 5, of outcome N, into 0, of outcome P", result.outcome, result, 105)
  end)

  it("is found in `split`, and in states that are lists", function()
    local function lopsided(pair, move)
      if pair[1] > 0 then move { pair[1] - 1, pair[2] } end
      for k = 1, math.min(pair[2], 2) do move { pair[1], pair[2] - k } end
    end
    local sorted = grundy.game { moves = lopsided, canonical = function(pair) table.sort(pair) return pair end }
    fails("rule", "`canonical` is wrong: it turns {2, 0}", sorted.grundy, sorted, { 200, 200 })
    local halved = grundy.heap { moves = take,
      split = function(n) return n > 5 and { n // 2, n - n // 2 } or { n } end }
    fails("rule", "`split` is wrong: it turns 6, of value 2, into 3 + 3, of value 0", halved.grundy, halved, 1000)
    local far = grundy.game { moves = function(list, move) take(list[1], function(n) move { n } end) end,
      canonical = function(list) return { list[1] % 5 } end }
    fails("rule", "`canonical` is wrong", far.grundy, far, { HUGE })
  end)

  it("is found when a change makes it wrong", function()
    local most = 3
    local function moves(n, move) for k = 1, math.min(n, most) do move(n - k) end end
    local game = grundy.heap(modulo(4, { moves = moves }))
    for n = 1, 5000 do assert.equal(n % 4, game:grundy(n)) end
    most = 4
    fails("rule", "turns 4, of value 4, into 0", game.grundy, game, 100)
  end)
end)

describe("a right hint", function()
  it("answers at once on a huge state, in a few thousand calls", function()
    local calls = 0
    local function counted(n, move)
      calls = calls + 1
      take(n, move)
    end
    assert.equal(1, grundy.heap(modulo(4, { moves = counted })):grundy(HUGE + 1))
    assert.equal("P", grundy.game(modulo(4, { moves = counted, play = "misere" })):outcome(HUGE + 1))
    assert.is_true(calls < 8000)
  end)

  it("is not paid for again by each small query", function()
    local calls = 0
    local game = grundy.heap { moves = take, canonical = function(n)
      calls = calls + 1
      return n % 4
    end }
    for n = 1, 50000 do game:grundy(n) end
    assert.is_true(calls < 50000 + 6000)
  end)

  it("may spare the rules states on which they fail, loop or have no end of moves", function()
    local marks = {}
    local game = grundy.heap {
      canonical = function(n) return n > 10 and n % 2 + 8 or n end,
      moves = function(n, move)
        marks.is_halfway = assert(not marks.is_halfway)
        while n == 0 do end -- luacheck: ignore
        assert(n ~= 1)
        for less = n - 1, 2, -2 do move(less) end
        marks.is_halfway = nil
      end,
    }
    assert.equal(1, game:grundy(HUGE + 1))
  end)
end)

describe("an impure rule", function()
  it("is an error", function()
    math.randomseed(1)
    local flips, seen = 0, {}
    local function visit(marks, n) marks[n] = not marks[n] return marks[n] end
    for _, definition in ipairs {
      { moves = function(n, move) if n > 0 then move(n - math.random(math.min(n, 3))) end end },
      { moves = function(n, move) flips = flips + 1 if n > 0 and flips % 3 > 0 then move(n - 1) end end },
      { moves = function(n, move) if visit(seen, n) then take(n, move) end end },
      { moves = take, canonical = function(n) return n > 8 and n - 4 * math.random(0, 1) or n end },
      { moves = take, result = function(n) return n == 0 and (math.random(2) == 1 and "P" or "N") end },
    } do
      for _, heap in ipairs { 20, 100000 } do
        local game = grundy.heap(definition)
        fails("rule", "is not pure", game.outcome, game, heap)
        assert.equal(0, game:stats().states)
      end
    end
    local set = grundy.subtraction { when = function() return math.random(2) == 1 end }
    fails("rule", "`when` is not pure", set.grundy, set, 100)
  end)

  it("is an error in a function of grundy.memo", function()
    local roll = grundy.memo(function(sides) return math.random(sides) end)
    assert.matches("not pure", helpers.failure(roll, 1 << 60))
  end)

  it("is not one that only shuffles its options", function()
    local game = grundy.heap(function(n, move)
      local turn = math.random(3)
      for k = 1, 3 do
        if (k + turn) % 3 < n then move(n - (k + turn) % 3 - 1) end
      end
    end)
    assert.equal(1, game:grundy(105))
  end)
end)

describe("a `parse` that refuses its own result", function()
  it("is an error", function()
    local game = grundy.game { moves = function() end, parse = function(text) return text:match "^(%a+)!$" end }
    fails("rule", 'returned "word", but refuses that', game, "word!")
  end)
end)
