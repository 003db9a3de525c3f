-- A store never gives a game what was proved under other hints, or other metamethods of strings.
local cases = require "spec.meaning.released.cases"
local command = require "spec.support.command"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local stores = require "spec.support.stores"

local take = cases.take

-- The value of a state, and whether it took no search. A game with an `id` has its samples checked all the same.
local function recalled(game, state, options)
  return { game:grundy(state, options), game:stats().calls <= 24 }
end

describe("a store", function()
  local folder
  before_each(function() folder = stores.folder() end)
  after_each(function() local _ <close> = folder end)

  local function with_hint(canonical, id)
    return grundy.heap { id = id or "take", moves = take, canonical = canonical }
  end

  it("keeps nothing of a hint that fails its trial", function()
    local game = with_hint(function(n) return n % 5 end)
    helpers.fails("rule", "is wrong", game.grundy, game, 105, folder.options)
    assert.equal("0\n", stores.sql(folder.store, "SELECT count(*) FROM games"))
  end)

  it("keeps what hints proved apart, and lets them use what was proved without", function()
    assert.equal(1, with_hint():grundy(101, folder.options))
    local skipped = 1
    local function wrong_far_out(n) return n == 20001 and n - skipped or n end
    assert.equal(0, with_hint(wrong_far_out):grundy(20001, folder.options))
    skipped = 4
    assert.equal(1, with_hint(wrong_far_out):grundy(20001, folder.options))
    assert.equal(1, with_hint():grundy(20001, folder.options))
    assert.same({ 3, true }, recalled(with_hint(function(n) return n end), 19999, folder.options))
  end)

  describe("that grundy 0.1 wrote", function()
    before_each(function() folder.write("store.db", command.read(cases.FOLDER .. "scripts.db")) end)

    for name, case in pairs(cases.RIGHT) do
      it("is still used: " .. name, function()
        local game = case[1]()
        assert.same({ case[3], true }, recalled(game, case[2], folder.options))
        assert.equal(0, game:stats().states)
        assert.equal(command.read(cases.FOLDER .. "scripts.db"), command.read(folder.store))
        stores.sql(folder.store, "DELETE FROM answers")
        assert.same({ case[3], true }, recalled(case[1](), case[2], folder.options))
      end)
    end

    for id, case in pairs(cases.WRONG) do
      it("is not used where a wrong hint has spoilt it: " .. id, function()
        assert.equal(case[3], with_hint(nil, id):grundy(case[2], folder.options))
        assert.same({ case[3], true }, recalled(with_hint(nil, id), case[2], folder.options))
        assert.equal(case[3], with_hint(function(n) return n end, id):grundy(case[2], folder.options))
        for n, value in with_hint(nil, id):tabulate(60, folder.options):each() do assert.equal(n % 4, value) end
      end)
    end
  end)

  describe("with a changed metatable of strings", function()
    local strings, index, mul = getmetatable(""), getmetatable("").__index, getmetatable("").__mul
    after_each(function() strings.__index, strings.__mul = index, mul end)

    local function repeating(n, move) for k = 1, math.min(n, #tostring("1" * 3)) do move(n - k) end end

    it("has a new game, which stays in Lua, only if the rule could notice", function()
      local game, blind = grundy.heap(repeating), grundy.heap(function(n, move) take(n * 1, move) end)
      assert.equal(0, game:grundy(102, { compile = "always", store = folder.store }))
      assert.equal(2, blind:grundy(102, folder.options))
      strings.__mul = string.rep
      assert.same({ 2, 2 }, { game:grundy(102), game:grundy(102, folder.options) })
      helpers.fails("compile", "`__mul` of strings", game.grundy, game, 200, { compile = "always" })
      blind:clear()
      assert.same({ 2, 0 }, { blind:grundy(102, folder.options), blind:stats().calls })
      assert.equal(0, blind:grundy(200, { compile = "always" }))
    end)

    it("sees a helper behind an index, and what that captures", function()
      local game = grundy.heap(function(n, move) for k = 1, math.min(n, ("23")[1]) do move(n - k) end end)
      local offset
      for _, case in ipairs { { 0, 1 }, { 1, 0 } } do
        offset = case[1]
        strings.__index = function(text, key) return math.type(key) and text:byte(key + offset) - 48 or string[key] end
        assert.same({ case[2], case[2] }, { game:grundy(100), game:grundy(100, folder.options) })
      end
      offset = 0
      assert.same({ 1, 1 }, { game:grundy(100), game:grundy(100, folder.options) })
    end)

    it("sees a change once a state brings a string", function()
      local game = grundy.game(function(state, move)
        for k = 1, math.min(state[1], state[2] * 1) do move { state[1] - k, state[2] } end
      end)
      for _, most in ipairs { 2, "2" } do assert.equal(1, game:grundy({ 100, most }, { compile = "always" })) end
      assert.equal(1, game:grundy { 100, 2 })
      strings.__mul = function() return 5 end
      assert.same({ 1, 4, 4 }, { game:grundy { 100, 2 }, game:grundy { 100, "2" }, game:grundy { 100, "2" } })
    end)

    it("sees the metatable of numbers too", function()
      local game = grundy.heap(function(n, move) for k = 1, math.min(n, #n) do move(n - k) end end)
      local _ <close> = setmetatable({}, { __close = function() debug.setmetatable(0, nil) end })
      for most = 2, 3 do
        debug.setmetatable(0, { __len = function() return most end })
        assert.equal(100 % (most + 1), game:grundy(100, folder.options))
      end
    end)
  end)
end)

describe("a certificate that grundy 0.1 wrote", function()
  for name, case in pairs(cases.RIGHT) do
    if not name:find("_id") then
      it("still holds: " .. name, function()
        local holds, verdict = grundy.verify(cases.FOLDER .. name .. ".proof", case[1]())
        assert(holds, verdict)
      end)
    end
  end

  it("is refused if it is about Lua's order of keys, and that makes another game", function()
    assert.is_false((grundy.verify(cases.FOLDER .. "first_fit.proof", cases.first_fit())))
  end)
end)
