-- A store never causes a wrong answer: no game gets the results of another.
local command = require "spec.support.command"
local core = require "grundy.core"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local stores = require "spec.support.stores"

local function script(source) return assert(load(source, "=rules", "t", setmetatable({}, { __index = _G })))(grundy) end

-- Take 1 to `most`, so the value of n is n % (most + 1). `source` says how the rule gets at that number.
local function taking(source, expression)
  return script(("local grundy = ... %s return grundy.heap { name = 'take', moves = function(n, move) "
    .. "for k = 1, math.min(n, %s) do move(n - k) end end }"):format(source, expression))
end

local function with_parameter(id)
  local box = { most = 3 }
  return grundy.heap { id = id, moves = function(n, move) for k = 1, math.min(n, box.most) do move(n - k) end end }, box
end

local function count(folder, name) return tonumber(stores.sql(folder.store, "SELECT count(*) FROM " .. name)) end

describe("a store's idea of a game", function()
  local folder
  before_each(function() folder = stores.folder() end)
  after_each(function() local _ <close> = folder end)

  it("changes with an edited rule, or anything that it captures, whatever the name", function()
    local ways = {
      { "", "%d" }, { "local most = %d", "most" }, { "MOST = %d", "MOST" }, { "local t = { a = { %d } }", "t.a[1]" },
      { "local function f() return %d end", "f()" }, { "local t = { f = function() return %d end }", "t[('f')]()" },
      { "local t = setmetatable({}, { __index = { most = %d } })", "t.most" },
      { "local t = setmetatable({}, { __index = function() return %d end })", "t.most" },
      { "local t = setmetatable({}, { __call = function() return %d end })", "t()" },
      { "local m = %d local f = grundy.memo(function() return m end)", "f()" }, { "local s = ('x'):rep(%d)", "#s" },
      { "local x = %d.5", "math.floor(x)" }, { "local t = { [%d] = true } t[t] = nil", "(next(t))" },
      { "local t = { m = %d } t.t = t function t:get() return self.t.m end", "t:get()" },
      { "local f = ({ [3] = math.min, [4] = math.max })[%d]", "f(3, 4)" },
    }
    local values = grundy.tabulate({ #ways, 2 }, function(i, j)
      return taking(ways[i][1]:format(j + 2), ways[i][2]:format(j + 2))(24)
    end, { from = 1, store = folder.store })
    for i = 1, #ways do assert.same({ i, 0, 4 }, { i, values:get(i, 1), values:get(i, 2) }) end
    assert.equal(2 * #ways, count(folder, "games"))
  end)

  it("does not change with comments, names or the process, but does with a value set in another process", function()
    local rules = [[local sizes = { a = 1, b = 2, c = tonumber(os.getenv "MOST"), [true] = 1, [0.5] = 2 }
      return grundy.heap(function(n, move) for _, k in pairs(sizes) do if k <= n then move(n - k) end end end)]]
    local function solve(most, source)
      local line = command.line { "solve", folder.write("rules.lua", source), "10", "--store", folder.store }
      return helpers.shell(("MOST=%d %s"):format(most, line)):match("value: (%d+)")
    end
    assert.equal("2", solve(3, rules))
    assert.equal("2", solve(3, "-- A comment\n\n" .. rules:gsub("sizes", "amounts")))
    assert.equal(1, count(folder, "games"))
    assert.equal("1", solve(4, rules))
  end)

  it("follows a value that is changed in this process, between queries or within one", function()
    local game, box = with_parameter()
    assert.equal(2, game:grundy(14, folder.options))
    box.most = 4
    assert.equal(4, game:grundy(14, folder.options))
    assert.same({ 0, 2, 2, 4, 2 }, helpers.entries(game:tabulate(5, { from = 1, store = folder.store,
      state = function(most)
        box.most = most
        return 14
      end })))
  end)

  it("saves nothing that was proved without a store, even if the value was changed back", function()
    local game, box = with_parameter()
    game:grundy(5, folder.options)
    box.most = 4
    game:grundy(30)
    box.most = 3
    assert.equal(0, game:grundy(32, folder.options))
    for _, fact in ipairs(stores.facts(folder.store)) do assert.equal(fact.state % 4, fact.value) end
  end)

  it("asks a subtraction set's function afresh when its values have changed", function()
    local step = 1
    local game = grundy.subtraction { nth = function(k) return k * step end }
    assert.equal(9, game:grundy(9))
    step = 2
    assert.equal(4, game:grundy(9, folder.options))
    step = 3
    assert.equal(3, game:grundy(9, folder.options))
  end)

  it("stops, and keeps nothing false, if `progress` changes a value during a search", function()
    local game, box = with_parameter()
    local options = { store = folder.store, compile = "never", progress = function() box.most = 7 - box.most end }
    helpers.fails("rule", "keeps changing during a query", game.tabulate, game, 50000000, options)
    for most = 3, 4 do
      box.most = most
      assert.equal(101 % (most + 1), game:grundy(101, folder.options))
      assert.equal(9999 % (most + 1), game:grundy(9999, folder.options))
    end
  end)

  it("refuses rules that it cannot see through, unless they have an `id`", function()
    for _, case in ipairs {
      { "", "io.type(0) or 3", "calls `io.type`" }, { "", "math.random(3, 3)", "calls `math.random`" },
      { "local t = { os.time }", "#t + 2", "uses `t`" }, { "local nim = grundy.games.nim", "nim:grundy(3)", "a game" },
      { "local calls = 0 local function f() calls = calls + 1 return 3 end", "f()", "grundy.memo" },
      { "local t = { [{}] = 3 }", "select(2, next(t))", "keys are tables" },
      { "local t = {} local function f(u, n) u[n] = 3 return 3 end", "f(t, n)", "changed during a search" },
    } do
      local game = taking(case[1], case[2])
      command.has("`id`", helpers.fails("store", case[3], game.grundy, game, 10, folder.options).message)
    end
    assert.equal(0, count(folder, "games"))
    local nim = grundy.games.nim
    local game = grundy.heap { id = "x", moves = function(n, move) for k = 0, nim:grundy(n) - 1 do move(k) end end }
    assert.equal(1, #game(10):winning_moves(folder.options))
    assert.equal(1, count(folder, "games"))
  end)

  it("tells conventions of play apart", function()
    local function moves(n, move) if n > 0 then move(n - 1) end end
    for _, id in ipairs { false, "one" } do
      id = id or nil
      assert.equal("N", grundy.heap { id = id, moves = moves }:outcome(1, folder.options))
      assert.equal("P", grundy.heap { id = id, moves = moves }:misere():outcome(1, folder.options))
      local drawn = grundy.heap { id = id, moves = moves, result = function(n) return n == 0 and "D" or nil end }
      assert.equal("D", drawn:outcome(1, folder.options))
    end
    local cram = grundy.tiling { pieces = { "##" } }
    assert.equal("NP", cram:outcome("1x2", folder.options) .. cram:misere():outcome("1x2", folder.options))
  end)

  it("tells native games apart, whatever their names", function()
    local about = { name = "same" }
    local positions = {
      grundy.code("0.77", about)(7), grundy.code("0.07", about)(7), grundy.code("8.0", about)(0),
      grundy.subtraction { 1, 2, name = "same" }(7), grundy.subtraction { all_but = { 1, 2 }, name = "same" }(7),
      grundy.vectors { steps = { { 1 } }, name = "same" } { 7 },
      grundy.vectors { rays = { { 1 } }, name = "same" } { 7 },
      grundy.tiling { pieces = { "##" }, name = "same" } "1x7",
      grundy.tiling { pieces = { "#.#" }, name = "same" } "1x7",
      grundy.staircase(about) { 7 }, grundy.staircase { poisoned = { { 1, 1 } }, name = "same" } { 7 },
      grundy.node_kayles("Ch", about)(), grundy.arc_kayles("Ch", about)(),
      grundy.poset({ 1, 2 }, {}, about)(), grundy.poset({ 1, 2 }, { { 1, 2 } }, about)(),
    }
    local function values(store)
      local options = { from = 1, store = store }
      return helpers.entries(grundy.tabulate(#positions, function(i) return positions[i] end, options))
    end
    assert.same(values(), values(folder.store))
    assert.equal(#positions, count(folder, "games"))
  end)

  it("trusts an `id`, but refuses a game that disagrees with its samples", function()
    local game, box = with_parameter "take"
    assert.equal(2, game:grundy(50, folder.options))
    local rewritten = grundy.heap { id = "take", moves = function(n, move)
      for left = math.max(n - 3, 0), n - 1 do move(left) end
    end }
    assert.equal(2, rewritten:grundy(50, folder.options))
    box.most = 4
    local before = command.read(folder.store)
    helpers.fails("store", 'another game with the `id` "take"', game.grundy, game, 50, folder.options)
    assert.equal(before, command.read(folder.store))
  end)

  it("refuses two games with one `id` in one query, and another `result`", function()
    helpers.fails("store", "another game", grundy.tabulate, 4, function(most)
      local game, box = with_parameter "take"
      box.most = most
      return game(50)
    end, { from = 3, store = folder.store })
    local function ending(last)
      return grundy.game { id = "end", moves = function(word, move) move(word:sub(2)) end,
        result = function(word) return word == "" and last or nil end }
    end
    assert.equal("N", ending("P"):outcome("abc", folder.options))
    helpers.fails("store", 'at the state ""', ending("D").outcome, ending "D", "abc", folder.options)
  end)

  it("keeps only true facts when a query is stopped at any poll", function()
    for poll = 1, math.huge, 23 do
      local game = with_parameter()
      core.fail_poll(math.tointeger(poll), poll % 2 == 0)
      local finished, result = pcall(game.grundy, game, 41, folder.options)
      core.fail_poll(0)
      assert(finished and result == 1 or result.kind == "time" or result.kind == "interrupt", result)
      if finished then break end
    end
    for _, fact in ipairs(stores.facts(folder.store)) do assert.equal(fact.state % 4, fact.value) end
  end)
end)
