local Game = require "grundy.objects.game"
local grundy = require "grundy"
local heaps = require "spec.support.heaps"
local helpers = require "spec.support.helpers"
local published = require "spec.support.published"
local take_and_break = require "spec.support.take_and_break"
local textbook = require "spec.support.textbook"

local function values(code, last) return helpers.entries(grundy.code(code):tabulate(last)) end
local function leaves(code, heap) return helpers.pluck(grundy.code(code)(heap):moves(), "into") end

describe("a code", function()
  it("has the published values", function()
    for _, row in ipairs(published.rows "octal_values") do
      local expected = published.integers(row.values)
      assert.same(expected, values(row.code, #expected - 1), row.code)
    end
  end)

  it("agrees with its rule as a script, in values and moves", function()
    math.randomseed(3)
    for _ = 1, 150 do
      local code, rule = take_and_break.random()
      local last = code:find("+", 1, true) and 14 or 22
      local value = heaps.agree(grundy.code(code), rule, { 0, 1, math.random(2, 7), math.random(8, 11) }, code)
      for heap, entry in grundy.code(code):tabulate(last):each() do assert(value(heap) == entry, code) end
    end
  end)

  it("agrees with a script when values outgrow a word and heaps come in several rounds", function()
    local function three_or_one(heap, move)
      for left = heap - 1, 0, -1 do move(left) end
      for a = 1, heap // 3 do
        for b = a + 1, (heap - a - 1) // 2 do move(a, b, heap - a - b) end
      end
    end
    assert.same(helpers.entries(grundy.heap(three_or_one):tabulate(300)), values("8!.[3]", 300))
  end)

  it("lists moves by amount, number of parts and smallest part", function()
    assert.same({ { 4 }, { 1, 3 }, { 2, 2 }, { 3 }, { 1, 2 } }, leaves("0.77", 5))
    assert.same({ { 1 }, { 0 } }, leaves("0.77", 2))
    assert.same({ { 1, 1, 2 } }, leaves("8?.0", 4))
    assert.same({}, leaves("8?.0", 3))
    assert.same({ { 3, 3 }, { 2, 2, 2 }, { 1, 1, 1, 1, 1, 1 } }, leaves("{2+}=.0", 6))
  end)

  it("finds exactly its legal moves by name", function()
    math.randomseed(4)
    for _ = 1, 40 do
      local code, rule = take_and_break.random()
      local position, legal = grundy.code(code)(7), {}
      for _, into in ipairs(textbook.options(rule, 7)) do legal[table.concat(into, " + ")] = true end
      for _, name in ipairs { "0", "4", "6", "7", "3 + 3", "2 + 4", "3 + 4", "2 + 2 + 2", "1 + 1 + 4", "1 + 2 + 3" } do
        assert.equal(legal[name] or false, position:move(name) ~= nil, code .. ": " .. name)
      end
    end
    assert.same({ 2, 4 }, grundy.code "0.77"(7):move({ 4, 2 }).into)
  end)

  it("reads every way of writing it", function()
    for _, code in ipairs { ".77", "·77", " 0.77\r\n", "0 . 7 7", "0.{0,1,2}{ 2, 1, 0 }", "0.7700", "0.77[0]" } do
      assert.same({ 71, 12, 0, true }, heaps.period(grundy.code(code)), code)
    end
    assert.same(values("0.C", 30), values("0.{2,3}", 30))
    assert.same(values("0.3F", 30), values("0.3f", 30))
    assert.equal("0.77", grundy.code "·77".name)
    assert.equal("mine", grundy.code("0.77", { name = "mine" }).name)
  end)

  it("knows when it is Nim", function()
    for code, is_nim in pairs { ["0.[3]"] = true, ["0.33[33]"] = true, ["0.333"] = false, ["0.30[3]"] = false } do
      assert.equal(is_nim, Game.rules(grundy.code(code)).backend.is_nim, code)
    end
  end)

  it("names the character that is wrong", function()
    for code, fragment in pairs {
      ["0.7#7"] = '"#" at character 4',
      ["0.7é"] = '"é" at character 4',
      ["77"] = "a code has a point",
      ["0,77"] = '"," at character 2',
      ["3.7"] = '"3" at character 1',
      ["0.7!?"] = '"?" at character 5',
      ["0.[3]7"] = '"7" at character 6',
      ["0.[]"] = '"]" at character 4',
      ["0.{2 3}"] = '"3" at character 6',
      ["0.{63}"] = "at most 62",
      ["0.x7"] = "wildcard",
      ["0.33..."] = "0.[3]",
      ["0.{2"] = "ends too soon",
      ["0.[3"] = "ends too soon",
      [""] = "ends too soon",
      [0.77] = "a code is a string",
    } do
      helpers.fails("argument", fragment, grundy.code, code)
    end
  end)
end)

describe("the rare-value solver", function()
  it("agrees with the plain rule, on each kernel", function()
    math.randomseed(5)
    local codes = { "0.6", "0.104", "0.454", "4!.0", "0.4!06!", "0.007", "0.6" .. ("0"):rep(300) .. "6" }
    for i = #codes + 1, 16 do codes[i] = ("%d.%03o4"):format(i % 4 == 0 and 4 or 0, math.random(0, 511)) end
    for _, code in ipairs(codes) do
      local expected = take_and_break.octal_values(code, 1400)
      heaps.each_kernel(function(kernel)
        assert.same(expected, heaps.by_index(grundy.code(code):tabulate(1400)), code .. " on " .. kernel)
      end)
    end
  end)

  it("obeys the mex rule far out, where values are wide, on each kernel", function()
    math.randomseed(6)
    for code, last in pairs { ["0.6"] = 45000, ["0.06"] = 16000, ["0.106"] = 70000, ["0.376"] = 70000 } do
      local first
      heaps.each_kernel(function(kernel)
        local found = heaps.by_index(grundy.code(code):tabulate(last))
        first = first or found
        for heap = 0, last do assert(found[heap] == first[heap], kernel) end
      end)
      for _ = 1, 20 do
        local heap = math.random(last // 2, last)
        assert.equal(take_and_break.octal_mex(code, first, heap), first[heap], code)
      end
    end
  end)

  it("continues from what is stored", function()
    local game = grundy.code "0.161"
    for _, heap in ipairs { 10, 515, 516, 700, 3000, 3001 } do game:grundy(heap) end
    local stored = game:stats().states
    game:tabulate(2000)
    assert.equal(stored, game:stats().states)
    assert.same(values("0.161", 9000), helpers.entries(game:tabulate(9000)))
    assert.is_true(game:stats().states > stored)
  end)

  it("takes a byte a value while values fit", function()
    local game = grundy.code "0.454"
    game:grundy(200000)
    assert.is_true(game:stats().bytes < 210000)
  end)

  it("counts the first player's wins in Dawson's Kayles", function()
    assert.equal(40, grundy.code "0.07":tabulate(50, { from = 1 }):count "N")
    assert.equal(852938, grundy.code "0.07":tabulate(1000000, { from = 1, outcomes = true }):count "N")
  end)

  it("obeys `seconds`, calls `progress`, and keeps what it had proved", function()
    local game, reports = grundy.code "0.007", {}
    helpers.fails("time", "seconds", game.grundy, game, 10000000, { seconds = 0.02 })
    local function progress(stats)
      reports[#reports + 1] = stats
      error("seen enough")
    end
    assert.matches("seen enough", tostring(helpers.failure(game.grundy, game, 10000000, { progress = progress })))
    assert.equal(10000001, reports[1].total)
    assert.is_true(reports[1].done > 0 and game:stats().states >= reports[1].done)
    assert.same(values("0.007", 3000), helpers.entries(game:tabulate(3000)))
  end)

  it("obeys `memory`", function()
    local game = grundy.code "0.104"
    helpers.fails("memory", "`memory`", game.grundy, game, 100000000, { memory = 400000 })
    helpers.fails("memory", "`memory`", game.tabulate, game, 1 << 50)
    helpers.fails("memory", "no theorem", grundy.games.grundys_game.grundy, grundy.games.grundys_game, 1 << 60)
  end)

  it("stops at Ctrl-C", function()
    local script <close> = helpers.temporary [[
      local function press() io.popen("sleep 0.05; kill -INT $PPID") end
      local game, pressed = require "grundy".code "0.007", false
      local function progress() pressed = pressed or press() or true end
      print(select(2, pcall(game.grundy, game, 10000000, { progress = progress })).kind)
    ]]
    assert.equal("interrupt\n", (helpers.shell("lua5.4 " .. script.path)))
  end)
end)

describe("a code that leaves three heaps", function()
  it("has the values of the plain rule when they outgrow one word of bits", function()
    -- Take one token and leave two or three heaps, or take two and leave up to three.
    local last, plain = 200, { [0] = 0 }
    local one, two, three = { [0] = { [0] = true } }, { [0] = {} }, { [0] = {} } -- by tokens left: sets of values
    for heap = 1, last do
      local options = {}
      for rest = math.max(0, heap - 2), heap - 1 do
        for _, sets in ipairs { two, three, rest == heap - 2 and one or nil } do
          for value in pairs(sets[rest]) do options[#options + 1] = value end
        end
      end
      plain[heap] = grundy.mex(options)
      one[heap], two[heap], three[heap] = { [plain[heap]] = true }, {}, {}
      for part = 1, heap - 1 do
        two[heap][plain[part] ~ plain[heap - part]] = true
        for value in pairs(two[heap - part]) do three[heap][plain[part] ~ value] = true end
      end
    end
    assert.is_true(math.max(table.unpack(plain)) >= 128)
    assert.same(plain, heaps.by_index(grundy.code "0.CF":tabulate(last)))
  end)
end)

describe("the rest of CGSuite's notation", function()
  local function options(code, heap) return helpers.pluck(grundy.code(code)(heap):moves(), "into") end

  it("has other spellings of digits", function()
    for code, same in pairs {
      ["0.*3"] = "0.{0+}3", ["0.{1,2!}"] = "0.6!", ["0.&12;"] = "0.C", ["0.&12;="] = "0.C=", ["004.3"] = "4.3",
    } do
      assert.same(options(same, 9), options(code, 9))
    end
    assert.same({ { 1, 3 }, { 2, 2 }, { 1, 1, 2 } }, options("0.{2,3?+}", 5))
    for code, cause in pairs {
      ["0.{2!,3}="] = "not both", ["0.{2+,3!}"] = "given twice", ["0.&12"] = '";"', ["0.&;"] = "decimal",
      ["0.&9223372036854775808;"] = "below 2^63", ["82.0"] = "character 2",
    } do
      helpers.fails("argument", cause, grundy.code, code)
    end
  end)

  it("adds tokens with the digits further before the point", function()
    assert.same({ { 6 }, { 2 }, { 1, 1 } }, options("20.017", 5))
    assert.same({}, options("20.017", 0))
    assert.equal("5 -> 6", grundy.code "20.017"(5):move(6).label)
    local plain = grundy.heap(function(n, move)
      for a = 1, (n + 1) // 3 do
        for b = a, (n + 1 - a) // 2 do move(a, b, n + 1 - a - b) end
      end
      if n >= 1 then move(n - 1) end
    end)
    local game = grundy.code "80.3"
    assert.same(helpers.entries(plain:tabulate(40)), helpers.entries(game:tabulate(40)))
    assert.same(helpers.entries(plain:misere():tabulate(12)), helpers.entries(game:misere():tabulate(12)))
  end)

  it("gives no answer where added tokens let play go on for ever", function()
    local growing, cycling = grundy.code "20.017", grundy.code "40.0"
    helpers.fails("cycle", "heap 5 can grow for ever", growing.grundy, growing, 5)
    helpers.fails("cycle", "grow for ever", growing(5, 5).outcome, growing(5, 5))
    helpers.fails("cycle", "come back", cycling.grundy, cycling, 5)
    helpers.fails("rule", "64 bits", growing(math.maxinteger).moves, growing(math.maxinteger))
  end)
end)

describe("a huge heap with few moves", function()
  it("lists them without trying every amount or count", function()
    assert.same({ { 0 } }, helpers.pluck(grundy.code "0.[1]"(1 << 60):moves(), "into"))
    assert.equal(1, #grundy.code "0.3[01]"(1 << 60):moves())
    local counts = {}
    for i, move in ipairs(grundy.code "{2+}=.0"(2 * 67 * 71):moves()) do counts[i] = #move.into end
    assert.same({ 2, 67, 71, 134, 142, 4757, 9514 }, counts)
  end)
end)
