local core = require "grundy.core"
local grundy = require "grundy"
local heaps = require "spec.support.heaps"
local helpers = require "spec.support.helpers"
local published = require "spec.support.published"

-- A game with the given values: a heap moves to heaps 0..v-1, which play as Nim.
local function with_values(value_of)
  return grundy.heap(function(heap, move)
    for left = 0, (heap < 4 and heap or value_of(heap)) - 1 do move(left) end
  end)
end

-- The least period that holds over the last half of the values and five times, by trying all.
local function plain_period(values, last)
  for period = 1, last // 5 do
    local saltus, first = values[last] - values[last - period], last - period
    while first > 0 and values[first - 1 + period] - values[first - 1] == saltus do first = first - 1 end
    if saltus >= 0 and first <= last // 2 and first + 5 * period <= last then
      return { first, period, saltus, false }
    end
  end
end

describe("a period", function()
  it("is proved for the published octal games", function()
    for _, row in ipairs(published.rows("octal_periods", { checked = "yes" })) do
      local expected = { tonumber(row.preperiod), tonumber(row.period), 0, true }
      assert.same(expected, heaps.period(grundy.code(row.code), 1000000), row.code)
    end
  end)

  it("is proved for subtraction sets", function()
    local periods = { [{ 1, 2 }] = 3, [{ 1, 3 }] = 2, [{ 1, 2, 5 }] = 3, [{ 1, 3, 4 }] = 7, [{ 2, 5, 7 }] = 22 }
    for set, period in pairs(periods) do
      assert.same({ 0, period, 0, true }, heaps.period(grundy.subtraction(set)))
    end
    assert.same({ 243, 13014, 4702, true }, heaps.period(grundy.subtraction { all_but = { 4, 9, 26, 30 } }))
    assert.same({ 0, 1, 1, true }, heaps.period(grundy.games.nim))
  end)

  it("is proved exactly when the theorem's window is complete, whatever is stored", function()
    for game, last in pairs {
      [grundy.code "0.77"] = 2 * 71 + 12 + 2 - 1 + 12,
      [grundy.code "0.F5F"] = 3 * 1 + 2 * 2 + 3 - 1 + 2,
      [grundy.subtraction { 2, 5, 7 }] = 7 - 1 + 22,
      [grundy.subtraction { all_but = { 4, 9, 26, 30 } }] = 243 + 2 * 30 + 13014,
    } do
      for _ = 1, 2 do
        assert.is_false((game:period { up_to = last - 1 } or { proved = false }).proved)
        assert.is_true(game:period { up_to = last }.proved)
        game:clear()
        game:grundy(1 << 50)
      end
    end
  end)

  it("once proved, gives the values of the plain rule", function()
    math.randomseed(10)
    local proofs = 0
    for round = 1, 120 do
      local set, all_but = { math.random(9), math.random(14), math.random(14) }, round % 2 == 0
      local game = grundy.subtraction(all_but and { all_but = set } or set)
      local function is_member(n) return (n == set[1] or n == set[2] or n == set[3]) ~= all_but end
      local plain = grundy.subtraction { when = is_member }
      if round % 3 == 0 then
        local code = ("0.%X%X"):format(math.random(0, 15), math.random(0, 15))
        game, plain = grundy.code(code), grundy.code(code .. ("0"):rep(300) .. "4!")
      end
      local found = game:period { up_to = 100 }
      if found and found.proved then
        proofs = proofs + 1
        assert.equal(plain:tabulate(300):render "csv", game:tabulate(300):render "csv")
      end
    end
    assert.is_true(proofs > 50)
  end)

  it("is only observed in scripts, and in codes without a theorem", function()
    local script = grundy.load "examples/kayles.lua"
    assert.same({ 71, 12, 0, false }, heaps.period(script, 300))
    local printed = tostring(script:period { up_to = 300 })
    assert.equal("period 12, preperiod 71 (observed up to heap 300, not proved)", printed)
    assert.same({ 1, 4, 4, false }, heaps.period(grundy.games.lasker, 500))
    for _, row in ipairs(published.rows "heap_games") do
      local code = row.name:match("^hex_(.*)")
      local found = code and heaps.period(grundy.code(code), 400)
      if found then
        assert.same({ tonumber(row.preperiod) or found[1], tonumber(row.period), tonumber(row.saltus), false }, found)
      end
    end
  end)

  it("is observed exactly as its definition says", function()
    math.randomseed(11)
    local observed = 0
    for _ = 1, 400 do
      local start, period, last, pattern = math.random(30), math.random(9), math.random(0, 70), {}
      for i = 0, start + period do pattern[i] = math.random(0, 1) end
      local game = with_values(function(n) return pattern[n < start and n or start + n % period] end)
      local expected = plain_period(heaps.by_index(game:tabulate(last)), last)
      observed = observed + (expected and 1 or 0)
      assert.same(expected, game:period { up_to = last } and heaps.period(game, last))
    end
    assert.is_true(observed > 50 and observed < 350)
  end)

  it("is not fooled by false patterns", function()
    local factorials = grundy.subtraction { nth = heaps.factorial }
    assert.same({ 0, 25, 0, false }, heaps.period(factorials, 5049))
    assert.is_nil(factorials:period { up_to = 5050 })
    assert.equal(4, factorials:grundy(5050))
    local one, other, heap = grundy.code "0.161":tabulate(600), grundy.code "0.36":tabulate(600), 0
    while one[heap] == other[heap] do heap = heap + 1 end
    assert.equal(519, heap)
    for _, name in ipairs { "grundys_game", "officers", "subtract_square" } do
      assert.same({ nil, "no period shows up to heap 10000" }, { grundy.games[name]:period { up_to = 10000 } })
    end
  end)

  it("needs a heap game with values", function()
    helpers.fails("argument", "only a heap game", grundy.games.wythoff.period, grundy.games.wythoff)
    local misere = grundy.code("0.77", { play = "misere" })
    helpers.fails("argument", "no Grundy values", misere.period, misere)
    helpers.fails("argument", "at least 0", grundy.games.nim.period, grundy.games.nim, { up_to = -1 })
  end)
end)

describe("a table's period", function()
  it("is observed exactly as its definition says, from any first index", function()
    math.randomseed(12)
    local observed = 0
    for _ = 1, 400 do
      local start, period, last, values = math.random(30), math.random(9), math.random(0, 70), {}
      local saltus, first, blanks = math.random(0, 1) * 300, math.random(-5, 5), math.random(0, 3)
      for n = 0, last do values[n] = n < start + period and math.random(0, 1) or values[n - period] + saltus end
      local function entry(n) return values[n - first] end
      local t = grundy.tabulate(first + last + blanks, entry, { from = first - blanks })
      local expected, found = plain_period(values, last), t:period()
      observed = observed + (expected and 1 or 0)
      assert.same(expected, found and { found.preperiod - first, found.period, found.saltus, found.proved })
      assert.equal(expected and first + last, found and found.checked)
    end
    assert.is_true(observed > 50 and observed < 350)
  end)

  it("is found in values and in outcomes", function()
    local kayles = grundy.games.kayles:tabulate(300)
    assert.equal("period 12, preperiod 71 (observed up to heap 300, not proved)", tostring(kayles:period()))
    local steps = grundy.vectors { steps = { { 1 }, { 3 }, { 4 } } }:tabulate({ 100 }, { outcomes = true })
    assert.equal("period 7, preperiod 0 (observed up to index 100, not proved)", tostring(steps:period()))
  end)

  it("says why there is none", function()
    local squares = grundy.tabulate(50, function(n) return n * n end)
    assert.same({ nil, "no period shows up to index 50" }, { squares:period() })
    local holed = grundy.tabulate(50, function(n) return n ~= 7 and 1 end)
    assert.same({ nil, "the sequence has a gap: entry 7 is blank" }, { holed:period() })
    helpers.fails("argument", "this table has 2", function() return grundy.games.wythoff:tabulate { 9, 9 }:period() end)
  end)
end)

describe("the period of outcomes", function()
  -- Who wins each heap of a subtraction game, as 0 for P.
  local function plain_outcomes(set, last, is_misere)
    local wins = {}
    for n = 0, last do
      local can_move, can_win = false, false
      for _, take in ipairs(set) do can_move, can_win = can_move or take <= n, can_win or wins[n - take] == 0 end
      wins[n] = (can_win or is_misere and not can_move) and 1 or 0
    end
    return wins
  end

  it("is that of a plain search, and is proved where the values' period is", function()
    math.randomseed(13)
    for _ = 1, 40 do
      local set = { math.random(9), math.random(14), math.random(14) }
      for _, is_misere in ipairs { false, true } do
        local game = is_misere and grundy.subtraction(set):misere() or grundy.subtraction(set)
        local expected = plain_period(plain_outcomes(set, 1000, is_misere), 1000)
        local found = game:period { outcomes = true, up_to = 1000 }
        assert.same({ expected[1], expected[2], 0, not is_misere },
          { found.preperiod, found.period, found.saltus, found.proved })
      end
    end
  end)

  it("may be shorter than that of the values", function()
    local function period(game, up_to) return tostring(game:period { outcomes = true, up_to = up_to }) end
    assert.equal("period 1, preperiod 1 (proved)", period(grundy.games.kayles))
    assert.equal("period 1, preperiod 1 (proved)", period(grundy.games.nim))
    assert.equal("period 1, preperiod 2 (proved)", period(grundy.subtraction { all_but = { 1 } }))
    assert.equal("period 34, preperiod 36 (proved)", period(grundy.games.dawsons_kayles))
    assert.equal("period 1, preperiod 1 (observed up to heap 20, not proved)", period(grundy.games.kayles, 20))
    local script = grundy.load "examples/kayles.lua"
    assert.equal("period 1, preperiod 1 (observed up to heap 50, not proved)", period(script, 50))
  end)
end)

describe("a period without `up_to`", function()
  -- A game whose rule puts the clock forward, which otherwise stands still.
  local function slow_game(seconds_at)
    local now, elapsed = core.now, 0
    core.now = function() return elapsed end
    finally(function() core.now = now end)
    return grundy.heap(function(n, move)
      elapsed = elapsed + seconds_at(n)
      if n > 0 then move(n - 1) end
    end)
  end

  it("looks as far as the time allows, whatever a rule's speed", function()
    assert.equal(3000, slow_game(function(n) return n == 2600 and 5 or 0 end):period().checked)
  end)

  it("obeys a shorter limit of the user's", function()
    local game = grundy.code "0.6"
    helpers.fails("time", "0.001 seconds", game.period, game, { seconds = 0.001 })
    helpers.fails("memory", "", game.period, game, { memory = 100000 })
  end)
end)

describe("a huge heap", function()
  local nim, kayles = grundy.games.nim, grundy.games.kayles

  it("plays Nim", function()
    local position = nim(1000000000000000000, 12345, 7)
    assert.same({ { 12345 ~ 7, 12345, 7 } }, helpers.pluck(position:winning_moves(), "to"))
    assert.equal(math.maxinteger, nim:grundy(math.maxinteger))
    assert.same({ 0 }, nim(math.maxinteger):best_move().into)
    assert.same({ 5 }, position:move("1000000000000000000 -> 5").into)
    assert.matches("1000000000000000000 %-> 12350", position:explain())
  end)

  it("has the value that its period gives", function()
    assert.equal(kayles:grundy(120 + (math.maxinteger - 120) % 12), kayles:grundy(math.maxinteger))
    local from = 12 * 10 ^ 12 // 1
    assert.same(
      helpers.entries(kayles:tabulate(1230, { from = 1200 })),
      helpers.entries(kayles:tabulate(from + 30, { from = from }))
    )
  end)

  it("has the winning moves that trying all moves finds", function()
    for game, heap in pairs {
      [grundy.code "0.77"] = 700,
      [grundy.code "0.07"] = 1001,
      [grundy.code "0.F5F"] = 60,
      [grundy.subtraction { all_but = { 2, 3, 7 } }] = 500,
    } do
      assert.is_true(game:period().proved)
      local by_value = {}
      for _, move in ipairs(game(heap):moves()) do
        local value = move.to:grundy()
        by_value[value] = (by_value[value] or "") .. move.label .. ";"
      end
      for value = 0, 20 do
        local labels = ""
        for _, move in ipairs((game(heap) + nim(value)):winning_moves()) do
          labels = labels .. (move.part == 1 and move.label .. ";" or "")
        end
        assert.equal(by_value[value] or "", labels)
      end
    end
  end)

  it("finds its few winning moves, or its first", function()
    local all_but = grundy.subtraction { all_but = { 4, 9, 26, 30 } }
    for _, position in ipairs { kayles(math.maxinteger, 1 << 62), all_but(math.maxinteger, 1 << 61) } do
      local moves = position:winning_moves { most = 3 }
      assert.is_true(#moves > 0)
      for _, move in ipairs(moves) do assert.equal("P", move.to:outcome()) end
    end
    assert.same({ 100 }, helpers.pluck((kayles(1 << 62) + nim(100)):winning_moves(), "from"))
  end)

  it("points to `most` when a list is too long to hold", function()
    local few = { memory = 20000000 }
    helpers.fails("memory", "`most`", function() return nim(1 << 60):moves(few) end)
    helpers.fails("memory", "`most`", function() return kayles(1 << 60):winning_moves(few) end)
    assert.same({ { (1 << 60) - 1 }, { (1 << 60) - 2 } }, helpers.pluck(nim(1 << 60):moves { most = 2 }, "into"))
    assert.equal(3, #grundy.games.subtract_square(1 << 60):moves { most = 3 })
  end)
end)
