local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local plain = require "spec.support.plain_misere"
local published = require "spec.support.published"
local textbook = require "spec.support.textbook"

local games, fails = grundy.games, helpers.fails

local function nim_rule(n, move)
  for left = n - 1, 0, -1 do move(left) end
end

-- A state is its own game tree: a list of options, or a Nim heap.
local function tree_rule(state, move)
  if type(state) == "number" then return nim_rule(state, move) end
  for _, option in ipairs(state) do move(option) end
end

local trees = grundy.game { play = "misere", moves = tree_rule }

local function tree_of(text) return load("return " .. text)() end

local function kayles_rule(n, move)
  for taken = 1, math.min(2, n) do
    for left = 0, (n - taken) // 2 do move(left, n - taken - left) end
  end
end

describe("published misère values", function()
  -- Each game with its generator in C, and as a script where the catalogue has one.
  local GAMES = {
    ["0.77"] = { grundy.code "0.77", grundy.heap(kayles_rule) },
    ["0.07"] = { grundy.code "0.07", games.dawsons_kayles },
    ["0.137"] = { grundy.code "0.137", games.dawsons_chess },
    ["0.0330003"] = { grundy.code "0.0330003" },
    grundy = { grundy.code "4!.0", games.grundys_game },
    tree = { trees },
  }

  it("include the misère Grundy values", function()
    for _, row in ipairs(published.rows("misere", { quantity = "misere_grundy" })) do
      for _, game in ipairs(GAMES[row.game]) do
        local values = {}
        for heap = 0, 20 do values[heap + 1] = game(heap):misere_grundy() end
        assert.same(published.integers(row.value), values)
      end
    end
  end)

  it("include the genera", function()
    for _, row in ipairs(published.rows("misere", { quantity = "genus" })) do
      for _, game in ipairs(GAMES[row.game]) do
        local genus = game(tree_of(row.position)):genus()
        assert.same(published.integers(row.value), { genus.normal, table.unpack(genus.sequence) })
        assert.equal(row.value:gsub(",", ""), tostring(genus))
      end
    end
  end)

  it("include the lost heaps of Dawson's Chess", function()
    local row = published.rows("misere", { quantity = "P_heaps", position = "0..45" })[1]
    for _, game in ipairs(GAMES["0.137"]) do
      assert.same(published.integers(row.value), game:misere():tabulate(45):losing())
    end
  end)

  it("include the numbers of games born by days 0 to 4", function()
    local born, counts = {}, {}
    for day = 0, 4 do
      local distinct, forms = {}, {}
      for subset = 0, (1 << #born) - 1 do
        local tree, is_new = {}, true
        for i, option in ipairs(born) do tree[#tree + 1] = subset >> i - 1 & 1 == 1 and option or nil end
        local form = trees(tree):canonical_form()
        for _, known in ipairs(forms) do is_new = is_new and known ~= form end
        if is_new then distinct[#distinct + 1], forms[#forms + 1] = tree, form end
      end
      born, counts[day + 1] = distinct, #distinct
    end
    local row = published.rows("misere", { quantity = "distinct_games_born_by" })[1]
    assert.same({ table.unpack(published.integers(row.value), 1, 5) }, counts)
  end)

  it("include the misère Grundy values of Cram", function()
    for _, cram in ipairs { grundy.load "examples/cram.lua", games.cram } do
      for _, row in ipairs(published.rows("boards", { game = "cram", convention = "misere" })) do
        assert.equal(tonumber(row.value), cram(row.size):misere_grundy())
      end
    end
  end)
end)

describe("misère Nim", function()
  local HUGE = 1000000000000000000

  it("follows Bouton's rule, natively and as a script", function()
    for _, nim in ipairs { games.nim:misere(), grundy.heap { play = "misere", moves = nim_rule } } do
      assert.same({ "N", "P", "P" }, { nim(1, 3, 4):outcome(), nim(1, 4, 5):outcome(), nim(1, 1, 1):outcome() })
      for code = 0, 6 * 6 * 6 * 3 - 1 do
        local a, b, c, d = code % 6, code // 6 % 6, code // 36 % 6, code // 216
        local losing_sum = math.max(a, b, c, d) <= 1 and 1 or 0
        assert.equal(a ~ b ~ c ~ d == losing_sum and "P" or "N", nim(a, b, c, d):outcome())
      end
    end
  end)

  it("is answered for heaps of any size", function()
    local nim = games.nim:misere()
    assert.equal("P", nim(HUGE, HUGE + 1, 1):outcome())
    assert.same({ { 1, 1, 1 } }, helpers.pluck(nim(HUGE, 1, 1):winning_moves(), "to"))
    assert.same({ HUGE, HUGE }, nim(HUGE, math.maxinteger):best_move().to:states())
    assert.equal(math.maxinteger, nim(math.maxinteger):misere_grundy())
    assert.equal("12^12,14", tostring(nim(HUGE, HUGE + 12):genus()))
    assert.equal(tostring(HUGE + 1), tostring(nim(HUGE, 1):canonical_form()))
    assert.matches("first player wins", nim(HUGE, 5):explain())
  end)

  it("has huge heaps in sums with other games", function()
    assert.equal("P", (games.nim(math.maxinteger, math.maxinteger) + games.kayles(1, 1)):misere():outcome())
    local nim, kayles = games.nim:misere(), games.kayles:misere()
    assert.same({ { 4, 11 } }, helpers.pluck((nim(HUGE) + kayles(11)):winning_moves(), "to"))
    assert.equal("P", (nim(HUGE, HUGE + 3) + kayles(6)):outcome())
    fails("memory", "Nim heap of 1000000000000000000", function() (nim(HUGE, HUGE) + kayles(5)):outcome() end)
  end)

  it("needs no search for a script's heaps either", function()
    local nim = grundy.heap(nim_rule):misere()
    assert.equal("P", nim(200, 300, 200 ~ 300):outcome())
    assert.is_true(nim:stats().states < 100000, "there are 30 million sums")
  end)
end)

describe("misère sums of random games", function()
  -- Calls `body` with positions that mix two scripts, Nim and a code, and the same as plain sums.
  local function for_random_sums(seed, count, most_parts, body)
    math.randomseed(seed)
    for _ = 1, count do
      local rules = { plain.random_rule(7), plain.random_rule(7), nim_rule, kayles_rule }
      local made = { grundy.heap(rules[1]), grundy.heap(rules[2]), games.nim, grundy.code "0.77" }
      local value = plain.solver()
      for _ = 1, 5 do
        local sum, position = {}, nil
        for i = 1, math.random(most_parts) do
          local which = math.random(2) == 1 and math.random(2) or math.random(4)
          sum[i] = { rules[which], math.random(0, which > 2 and 5 or 7) }
          position = position and position + made[which](sum[i][2]) or made[which](sum[i][2])
        end
        if math.random(3) == 1 then made[math.random(2)]:clear() end
        body(position:misere(), sum, value)
      end
    end
  end

  it("have the outcomes, values and winning moves of plain search", function()
    for_random_sums(1, 25, 3, function(position, sum, value)
      assert.equal(value(sum) == 0 and "P" or "N", position:outcome())
      local expected, found = {}, {}
      for _, option in ipairs(plain.options(sum)) do
        if value(option) == 0 then expected[option.part .. ":" .. plain.name_of(option.into)] = true end
      end
      for _, move in ipairs(position:winning_moves()) do found[move.part .. ":" .. plain.name_of(move.into)] = true end
      assert.same(expected, found)
      assert.equal(value(sum), position:misere_grundy())
    end)
  end)

  it("have the genera of plain search", function()
    for_random_sums(2, 10, 2, function(position, sum, value)
      local genus, normal = position:genus(), 0
      for _, part in ipairs(sum) do normal = normal ~ textbook.solver(part[1])(part[2]) end
      assert.equal(normal, genus.normal)
      local sequence = genus.sequence
      assert.is_true(#sequence == 2 or sequence[#sequence] ~= sequence[#sequence - 2])
      for i = 1, #sequence + 1 do
        assert.equal(value(sum), sequence[i] or sequence[i - 2])
        sum[#sum + 1] = { nim_rule, 2 }
      end
    end)
  end)

  it("have the values of plain search in a long game, whose states have large numbers", function()
    math.randomseed(4)
    local last, options, values = 150, { [0] = {} }, {}
    for state = 1, last do
      options[state] = {}
      for i = 1, math.random(2, 4) do options[state][i] = math.max(0, state - math.random(6)) end
    end
    local game = grundy.heap { play = "misere", moves = function(state, move)
      for _, option in ipairs(options[state]) do move(option) end
    end }
    for a = 0, last do
      values[a] = {}
      for b = 0, last do
        local seen = {}
        for _, option in ipairs(options[a]) do seen[#seen + 1] = values[option][b] end
        for _, option in ipairs(options[b]) do seen[#seen + 1] = values[a][option] end
        values[a][b] = #seen == 0 and 1 or grundy.mex(seen)
      end
    end
    for a = last, 0, -1 do
      for _, b in ipairs { 0, a, math.random(last) } do assert.equal(values[a][b], game(a, b):misere_grundy()) end
    end
  end)

  it("have genera that go on as their misère values do", function()
    -- In the last two, the entries seem to alternate before they do: 0^2020431 and 2^3131431.
    for _, seed in ipairs { 783, 1998, 1054, 2740 } do
      math.randomseed(seed)
      local position = grundy.heap { play = "misere", moves = plain.random_rule(20) }(20)
      local sequence = position:genus().sequence
      assert.is_true(#sequence >= 6)
      for i = 1, #sequence + 2 do
        sequence[i] = sequence[i] or sequence[i - 2]
        assert.equal(sequence[i], position:misere_grundy())
        position = position + games.nim(2):misere()
      end
    end
  end)

  it("are not confused by a part whose game was cleared, and numbers its states anew", function()
    for seed = 1, 10 do
      math.randomseed(seed)
      local rule, value = plain.random_rule(9), plain.solver()
      local first = grundy.heap { play = "misere", moves = rule }
      local named = grundy.game { play = "misere", moves = function(name, move)
        rule(tonumber(name), function(a, b) move(("%20d"):format(a), ("%20d"):format(b or 0)) end)
      end }
      for state = 1, 9 do
        named:clear()
        assert.equal(value { { rule, 2 }, { rule, state } }, (first(2) + named(("%20d"):format(state))):misere_grundy())
      end
    end
  end)

  it("can be replaced by their simplest forms", function()
    local compared = 0
    for_random_sums(3, 20, 2, function(position, sum, value)
      local form = position:canonical_form()
      if #tostring(form) > 60 then return end
      local tree, extra = tree_of(tostring(form)), { kayles_rule, math.random(0, 5) }
      assert.equal(form, trees(tree):canonical_form())
      assert.equal(value { extra, table.unpack(sum) }, value { extra, { tree_rule, tree } })
      compared = compared + 1
    end)
    assert.is_true(compared > 50)
  end)
end)

describe("generators in C", function()
  it("keep the game tree under misère play #uncompiled", function()
    math.randomseed(4)
    local edges = {}
    for i = 1, 11 do edges[i] = { i % 9 + 1, (i + math.random(8)) % 9 + 1 } end
    for _, position in ipairs {
      games.cram "....|.#..|...#", games.cram "..#..#...", games.chomp { 4, 3, 3 }, games.wythoff { 4, 6 },
      games.nim(2) + games.cram("2x3", "1x9"), grundy.tiling { pieces = { "###" } } "3x4",
      grundy.node_kayles(edges)(), grundy.arc_kayles(edges)(), grundy.subtraction { 2, 5 }(17), grundy.code "4.07"(7),
      grundy.poset({ 2, 3, 4, 5, 6, 8, 9, 10, 12 }, function(a, b) return b % a == 0 end)(),
    } do
      -- The same game as a script, which knows only the moves that are listed for people.
      local known = { [tostring(position)] = position }
      local listed = grundy.game(function(name, move)
        for _, option in ipairs(known[name]:moves()) do
          known[tostring(option.to)] = option.to
          move(tostring(option.to))
        end
      end)
      assert.equal(listed(tostring(position)):canonical_form(), position:canonical_form())
    end
  end)
end)

describe("a simplest form", function()
  local function form(tree) return trees(tree):canonical_form() end

  it("drops reversible moves, under the proviso", function()
    assert.equal("2", tostring(form { 0, 1, 3 }))
    assert.equal("0", tostring(form { 1, 2 }))
    assert.equal("{3,2}", tostring(form { 2, 3 }))
    assert.equal("{2}", tostring(form { 2 }))
    assert.equal(form { 2, 3 }, games.nim(2, 2):canonical_form())
    assert.equal(form(0), games.nim(1, 1):canonical_form())
    assert.not_equal(form(0), games.nim(2, 2):canonical_form())
  end)

  it("outlives its game, and compares with those of other games", function()
    local kept = grundy.heap(kayles_rule)(12):canonical_form()
    collectgarbage()
    local other = grundy.code "0.77"
    other(9, 5):canonical_form()
    assert.equal(kept, other(12):canonical_form())
    assert.not_equal(kept, other(9):canonical_form())
    assert.not_equal(kept, other(12):genus())
  end)

  it("is cut when it is too long to print", function()
    local text = tostring(games.kayles(18):canonical_form())
    assert.is_true(#text < 10100)
    assert.equal("...", text:sub(-3))
  end)

  it("is not needed for the outcome of a hard position", function()
    local game = grundy.game { play = "misere", weight = function(s) return s == "lost" and 0 or 1 end,
      moves = function(state, move)
        if state == "start" then move(1) move("lost") end
        if state == "lost" then move(grundy.nothing) end
        if math.type(state) and state < 1 << 50 then
          for digit = 0, 9 do move(10 * state + digit) end
        end
      end }
    assert.equal("N", game("start"):outcome())
    assert.is_true(game:stats().calls < 10)
  end)
end)

describe("misère play", function()
  it("keeps long sums cheap", function()
    local kayles, heaps = grundy.heap(kayles_rule):misere(), { 5, 8 }
    for i = 3, 302 do heaps[i] = ({ 1, 2, 4 })[i % 3 + 1] end
    local position = kayles(table.unpack(heaps))
    local move = position:best_move()
    assert.same({ "N", "P" }, { position:outcome(), move.to:outcome() })
    assert.is_true(kayles:stats().states < 100000)
  end)

  it("needs no search where all parts are tame", function()
    local function rule(n, move)
      nim_rule(n, move)
      for left = 1, n // 2 do move(left, n - left) end
    end
    local lasker, value = grundy.heap(rule):misere(), plain.solver()
    assert.equal(value { { rule, 2 }, { rule, 4 }, { rule, 6 } }, lasker(2, 4, 6):misere_grundy())
    assert.equal("P", lasker(30, 40, 57):outcome())
    assert.equal("P", (lasker(30) + games.nim(1 << 60, 1 << 60 | 30):misere()):outcome())
    assert.is_true(lasker:stats().states < 1000)
  end)

  it("gives the same answers when memory cannot hold the options of all states", function()
    local function questions(options)
      local squares = grundy.subtraction { nth = function(k) return k * k end, play = "misere" }
      return {
        squares:tabulate(8000, options):losing(), squares(8100):misere_grundy(options), squares(60, 90):genus(options),
      }
    end
    assert.same(questions { memory = helpers.drop_caches() + 2500000 }, questions())
  end)

  it("keeps the options in two parts that it is trying, when it sheds the others", function()
    local function values(options)
      local game = grundy.heap { play = "misere", moves = function(heap, move)
        for root = 1, math.floor(heap ^ 0.5) do move(0, heap - root * root) end
      end }
      return { game(3000):misere_grundy(options), game(3500):misere_grundy(options) }
    end
    assert.same(values(), values { memory = helpers.drop_caches() + 1500000 })
  end)

  it("says what to ask instead of a Grundy value", function()
    fails("argument", "`outcome`", function() games.kayles(5):misere():grundy() end)
    fails("argument", "`outcome`", function() games.nim:misere():grundy(3) end)
  end)

  it("does not add to normal play", function()
    fails("argument", ":misere()", function() return games.nim(1):misere() + games.nim(1) end)
  end)

  it("is refused where parts add up in normal play only", function()
    for _, question in ipairs { "misere", "misere_grundy", "genus", "canonical_form" } do
      local position = games.turnips(9)
      fails("argument", "normal play only", position[question], position)
    end
  end)

  it("uses `split` and `canonical` only if they are safe", function()
    local function game(misere_safe)
      local function of_same_value(n) return n == 8 and 1 or n end
      return grundy.heap { moves = kayles_rule, misere_safe = misere_safe, canonical = of_same_value }
    end
    assert.equal("N", game(nil)(8):misere():outcome())
    helpers.fails("rule", "turns 8, of misère outcome N, into 1", game(true):misere().outcome, game(true):misere(), 8)
  end)

  it("and normal play never disturb each other", function()
    local normal, misere = textbook.solver(kayles_rule), plain.solver()
    for _, game in ipairs { grundy.heap(kayles_rule), grundy.code "0.77" } do
      for heap = 8, 0, -1 do
        assert.equal(misere { { kayles_rule, heap } }, game(heap):misere_grundy())
        assert.equal(normal(heap), game:grundy(heap))
        assert.equal(misere { { kayles_rule, heap } } == 0 and "P" or "N", game:misere():outcome(heap))
      end
    end
  end)

  it("prints a cycle that it meets", function()
    local function circle(length)
      return grundy.heap { play = "misere", moves = function(n, move) move((n + 1) % length) end }
    end
    fails("cycle", "0 -> 0", function() circle(1)(0):outcome() end)
    fails("cycle", "1 -> 2", function() (games.kayles(3):misere() + circle(4)(0)):outcome() end)
    fails("cycle", "(280 more)", function() circle(300)(0):genus() end)
    fails("cycle", "1 -> 2", function() circle(4)(0):canonical_form() end)
    local breeding = grundy.heap { play = "misere", moves = function(n, move) move(1 - n, 1 - n) end }
    fails("cycle", "->", function() breeding(0):outcome() end)
  end)

  it("obeys the limits, and is usable afterwards", function()
    local chain = grundy.heap { play = "misere", moves = function(n, move)
      if n > 0 then move(n - 1) end
    end }
    for _, question in ipairs { "outcome", "genus", "canonical_form" } do
      fails("depth", "100 moves deep", chain(1 << 40)[question], chain(1 << 40), { depth = 100 })
    end
    fails("time", "out of time", function() (chain(1 << 40) + games.kayles(3):misere()):outcome { seconds = 0.02 } end)
    assert.same({ "N", "P" }, { chain:outcome(50000), (chain(50000) + games.kayles(1):misere()):outcome() })
  end)

  it("explains itself without a nim sum", function()
    local text = games.kayles(5, 4):misere():explain()
    assert.matches("part 2 %(4%) alone is P", text)
    assert.matches("solved as a whole", text)
    assert.matches("first player wins", games.kayles(0):misere():explain())
    assert.matches("heaps of 1 is odd", games.nim(1, 1, 1):misere():explain())
  end)
end)
