-- A game is its rules together with all that they read, so a change is a new game.
local core = require "grundy.core"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local slowness = require "grundy.support.slowness"

local fails = helpers.fails

-- Take 1 to `most`, where heap 100 has the values 1, 0, 0, 4 for `most` from 2 to 5.
local function taking(declaration, expression, change)
  local source = ("local grundy = ... %s return grundy.heap(function(n, move) for k = 1, math.min(n, %s) do "
    .. "move(n - k) end end), function(m) %s end"):format(declaration, expression, change)
  return assert(load(source, "=rules", "t", setmetatable({}, { __index = _G })))(grundy)
end

local function values_of(game, set, options)
  local values = {}
  for most = 2, 5 do
    set(most)
    values[#values + 1] = game:grundy(100, options)
  end
  return values
end

local INNER = [[local most
  local inner = grundy.heap(function(n, move) for k = 1, math.min(n, most) do move(n - k) end end)]]

describe("a change to what a rule reads", function()
  for name, way in pairs {
    ["an upvalue"] = { "local most", "most", "most = m" },
    ["a global"] = { "", "MOST", "MOST = m" },
    ["a global by a computed name"] = { "local name = 'MOST'", "_ENV[name]", "MOST = m" },
    ["a field deep in a table"] = { "local t = { { {} } }", "t[1][1][7]", "t[1][1][7] = m" },
    ["the keys of a table"] = { "local t = { 1 }", "#t", "t[m] = 1" },
    ["a helper that is defined again"] = { "", "most()", "function most() return m end" },
    ["a remembered helper"] = { "local x local f = grundy.memo(function() return x end)", "f()", "x = m" },
    ["a module"] = { "package.loaded.a_module = {}", "require('a_module').most", "package.loaded.a_module.most = m" },
    ["a constant that is replaced"] = { "local t", "t[1]", "t = grundy.constant { m }" },
    ["another game"] = { INNER, "inner:grundy(59)", "most = m" },
    ["a game in a table"] = { INNER .. " local all = { inner }", "all[1](59):grundy()", "most = m" },
    ["a field of a game"] = { "local t = { grundy.heap(print) }", "t[1].most", "t[1].most = m" },
    ["a position"] = { INNER .. " local p = inner(59)", "p:grundy()", "most = m" },
    ["a subtraction set"] = { "local most local set = grundy.subtraction { when = function(k) return k <= most end }",
      "set:grundy(59)", "most = m" },
    ["a rule that cannot be compiled"] = { "local most", "os.time() and most", "most = m" },
  } do
    it("is a new game: " .. name, function()
      local game, set = taking(table.unpack(way))
      assert.same({ 1, 0, 0, 4 }, values_of(game, set))
    end)
  end

  it("is a new game for a compiled rule", function()
    local game, set = taking("local most", "most", "most = m")
    assert.same({ 1, 0, 0, 4 }, values_of(game, set, { compile = "always" }))
    assert.is_true(game:stats().compiled)
  end)

  it("is a new game for `when` and `nth`, in every question", function()
    local most
    local when = grundy.subtraction { when = function(k) return k <= most end }
    local nth = grundy.subtraction { nth = function(k) return k <= most and k or 1000 * k end }
    for _, game in ipairs { when, nth } do
      assert.same({ 1, 0, 0, 4 }, values_of(game, function(m) most = m end))
      for m = 2, 5 do
        most = m
        assert.equal(m, #game(50):moves())
        most = m + 1
        assert.equal(m + 2, game:period { up_to = 200 }.period)
        most = m
        assert.equal("P", game:misere():outcome(m + 2))
      end
    end
  end)

  it("is a new game under every convention, and leaves earlier tables as they are", function()
    local most = 2
    local function moves(n, move) for k = 1, math.min(n, most) do move(n - k) end end
    local normal, loopy = grundy.heap(moves), grundy.heap { moves = moves, loopy = true }
    local result = grundy.heap { moves = moves, result = function(n) return n == 0 and "P" end }
    local function outcomes()
      return normal:outcome(6) .. loopy:outcome(6) .. result:outcome(6) .. normal:misere():outcome(7)
    end
    local before = normal:tabulate(6)
    assert.equal("PPPP", outcomes())
    assert.equal(6, normal:quotient(9).order)
    most = 3
    assert.equal("NNNN", outcomes())
    assert.same({ 0, 2 }, { before[6], normal:tabulate(6)[6] })
  end)

  it("may be made for each entry of a table, or by `parse`", function()
    local game, set = taking("local most", "most", "most = m")
    assert.same({ 1, 0, 0, 4 }, helpers.entries(grundy.tabulate(5, function(m) return set(m) or game(100) end,
      { from = 2 })))
    assert.same({ 1, 0, 0, 4 },
      helpers.entries(game:tabulate(5, { from = 2, state = function(m) return set(m) or 100 end })))
    local most
    local parsed = grundy.game {
      parse = function(text) most = #text return 100 end,
      moves = function(n, move) for k = 1, math.min(n, most) do move(n - k) end end,
    }
    assert.same({ 1, 4 }, { parsed:grundy "xx", parsed:grundy "xxxxx" })
  end)

  it("by `progress` starts the query again, and is an error if it goes on", function()
    local game, set = taking("local most", "most", "most = m")
    local reports = 0
    local function progress()
      reports = reports + 1
      set(reports % 2 + 3)
    end
    set(2)
    fails("rule", "keeps changing", game.tabulate, game, 100000000, { compile = "never", progress = progress })
    assert.equal(100 % (reports % 2 + 4), game:grundy(100))

    local most = 2
    local waiting = grundy.heap(function(n, move)
      while n == 50 and most == 2 do core.poll() end
      for k = 1, math.min(n, most) do move(n - k) end
    end)
    local values = waiting:tabulate(100, { progress = function() most = 5 end })
    for n, value in values:each() do assert.equal(n % 6, value) end
  end)

  it("by `label` in the middle of a query is an error", function()
    local most = 2
    local game = grundy.heap {
      moves = function(n, move) for k = 1, math.min(n, most) do move(n - k) end end,
      label = function() most = most + 1 return "" end,
    }
    fails("rule", "keeps changing", game(9, 8).move, game(9, 8), "none")
  end)
end)

describe("what is no change", function()
  it("is a rule's own counter or cache, or a variable that it does not read", function()
    local calls, cache, settings = 0, {}, { most = 3, other = 1 }
    local game = grundy.heap(function(n, move)
      calls, cache[n] = calls + 1, cache[n] or { math.min(n, settings.most) }
      assert(n < 300)
      for k = 1, cache[n][1] do move(n - k) end
    end)
    for _, between in ipairs {
      function() settings.other = 2 end,
      function() game(7):moves() end,
      function() game:misere():outcome(20) end,
      function() game:audit(5) end,
      function() fails("rule", "given 300", game.grundy, game, 300) end,
    } do
      assert.equal(1, game:grundy(101))
      between()
      local before = calls
      assert.equal(1, game:grundy(101))
      assert.equal(before, calls)
    end
    settings.most, cache = 4, {}
    assert.equal(4, game:grundy(99))
  end)

  it("is an error, which keeps what was proved however many threads there are", function()
    local game = grundy.game(function(n, move)
      if n == 3000 then error "no rule" end
      if n >= 5000 and n <= 5002 then return move(5000) end
      for k = 1, math.min(n, 3) do move(n - k) end
    end)
    assert.equal(2, game:grundy(102, { compile = "always" }))
    core.drill(true)
    local _ <close> = setmetatable({}, { __close = function() core.drill(false) end })
    for kind, state in pairs { rule = 3200, cycle = 5200 } do
      fails(kind, "", game.outcome, game, state, { compile = "always", threads = 2 })
      local calls = game:stats().calls
      assert.equal(2, game:grundy(102))
      assert.equal(calls, game:stats().calls)
    end
    assert.is_true(core.drill(false) > 0)
  end)
end)

describe("a query whose `memory` is less than the cache", function()
  it("leaves the cache if it fails", function()
    local game = grundy.heap(function(n, move) for k = 1, math.min(n, 3) do move(n - k) end end)
    helpers.drop_caches()
    game:grundy(300000)
    local stats = game:stats()
    fails("memory", "", game.grundy, game, 1 << 40, { memory = stats.bytes // 2 })
    assert.equal(stats.states, game:stats().states)
  end)
end)

describe("grundy.constant", function()
  local DATA = grundy.constant { steps = { 1, 3, 4 }, ends = { { 0 } }, name = "x" }

  it("is a deep copy that reads as the original does, and refuses writing", function()
    local original = { { 1, 2 }, half = 0.5 }
    original.itself = original
    local copy = grundy.constant(original)
    original[1][1] = 7
    assert.same({ 1, 2, 0.5, "1,2" }, { copy[1][1], #copy[1], copy.itself.half, table.concat(copy[1], ",") })
    local count = 0
    for _ in pairs(copy) do count = count + 1 end
    assert.equal(3, count)
    fails("argument", "not function", grundy.constant, { { print } })
    fails("argument", "with a metatable", grundy.constant, { setmetatable({}, {}) })
    fails("argument", "keys must be", grundy.constant, { [{}] = 1 })
    for _, write in ipairs { function() copy[1][1] = 0 end, function() table.insert(copy, 1) end } do
      assert.matches("cannot be changed", tostring(helpers.failure(write)))
    end
  end)

  for _, mode in ipairs { "never", "always" } do
    it("serves as data and as a state, with compile = " .. mode, function()
      local game = grundy.game(function(state, move)
        for _, step in next, DATA.steps do
          if step <= state[1] then move(step == state[1] and DATA.ends[1] or { state[1] - step }) end
        end
      end)
      assert.equal(3, game:grundy(grundy.constant { 705 }, { compile = mode }))
      assert.same({ mode == "always" }, { game:stats().compiled, game:stats().reason })
      local writing = grundy.heap(function(n) DATA[n == 0 and "steps" or "ends"][1] = 2 end)
      fails("rule", "cannot be changed", writing.grundy, writing, 0, { compile = mode })
    end)
  end

  it("is advised, once and by name, when checking takes most of the time; and needs no check", function()
    local LARGE, told = {}, {}
    for i = 1, 100000 do LARGE[i] = 1 end
    local game = grundy.heap(function(n, move) if n > 0 then move(n - LARGE[n]) end end)
    slowness.listen(function(reason) told[#told + 1] = reason end)
    for _ = 1, 1000000 do
      if game:grundy(5) and told[1] then break end
    end
    assert.matches("`LARGE` has not changed; make it with grundy.constant", told[1])
    assert.equal(told[1], game:stats().reason)
    LARGE = grundy.constant(LARGE)
    local survey = require("grundy.script.inspect.survey").for_watch({ function(n) return LARGE[n] end })
    assert.is_true(core.watch(survey.subjects):seconds() < 1e-6)
  end)
end)

describe("grundy.memo", function()
  it("keeps floats as floats", function()
    local cube = grundy.memo(function(x) return x * x * x end)
    assert.same({ 0, 2.0 ^ 90, 0.125 }, { cube(1 << 30), cube(2 ^ 30), cube(0.5) })
    local kind = grundy.memo(function(list) return math.type(list[1]) end)
    assert.same({ "integer", "float" }, { kind { 2 }, kind { 2.0 } })
  end)
end)
