local compiled = require "spec.support.compiled"
local core = require "grundy.core"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"

local fails = helpers.fails

describe("grundy.memo", function()
  it("works a result out once for arguments of the same content", function()
    local calls = 0
    local f = grundy.memo(function(...)
      calls = calls + 1
      return select("#", ...), nil, 0.5
    end)
    for _ = 1, 2 do
      assert.same({ 2, nil, 0.5, n = 3 }, table.pack(f({ 1, x = { "a" } }, 2)))
      f({ x = { "a" }, 1 }, 2)
      f { 1, x = { "a" } }
      f()
      f "1"
      f(1)
    end
    assert.equal(5, calls)
  end)

  it("refuses what it cannot keep, and keeps no error", function()
    local same = grundy.memo(function(value) return value or print end)
    fails("argument", "expected a function", grundy.memo, {})
    assert.matches("an argument of a function of grundy.memo", tostring(helpers.failure(same, print)))
    for _ = 1, 2 do assert.matches("a result of a function of grundy.memo", tostring(helpers.failure(same, false))) end
  end)

  it("forgets when what the function captures changes", function()
    local offset, weights = 1, { 10 }
    local f = grundy.memo(function(n) return n * weights[1] + offset end)
    assert.equal(21, f(2))
    offset = 2
    assert.equal(22, f(2))
    weights[1] = 100
    assert.equal(202, f(2))
  end)

  it("counts against `memory` outside a rule too, and gives way", function()
    local long = grundy.memo(function(n) return ("x"):rep(1000) .. n end)
    local before = helpers.drop_caches()
    for n = 1, 100 do long(n) end
    assert.is_true(core.usage() > before + 100000)
    assert.is_true(helpers.drop_caches() < before + 10000)
  end)

  local paths
  paths = grundy.memo(function(n) return n < 2 and 1 or paths(n - 1) + paths(n - 2) end)
  local spoiling = grundy.memo(function(list)
    list[1] = list[1] + 1
    return { list }
  end)
  local padding = grundy.memo(function(n) return ("x"):rep(10000) .. n end)

  -- A state has a move, and so the value 1, if its check holds.
  local CHECKS = {
    recursion = function() return paths(80) == 37889062373143906 end,
    copies = function()
      local mine = { 1 }
      spoiling(mine)[1][1] = "spoilt"
      return mine[1] == 1 and spoiling(mine)[1][1] == 2 and spoiling(mine) ~= spoiling(mine)
    end,
    padding = function(count)
      for n = 1, 10 do
        if padding(10 * count + n):sub(10001) ~= tostring(10 * count + n) then return false end
      end
      return true
    end,
  }
  local function check(state, move)
    if state[1] and CHECKS[state[1]](state[2]) then move(grundy.nothing) end
  end

  for _, mode in ipairs { "never", "always" } do
    local function holds(game, state, limits)
      assert.equal(1, game:grundy(state, compiled.options(mode, limits)))
      if mode == "always" then compiled.wholly(game) end
    end

    it("makes a recursion quick, with compile = " .. mode, function() holds(grundy.game(check), { "recursion" }) end)

    it("gives fresh copies, with compile = " .. mode, function() holds(grundy.game(check), { "copies" }) end)

    it("counts against `memory`, and never runs out of it, with compile = " .. mode, function()
      local game, before = grundy.game(check), helpers.drop_caches()
      for count = 1, 10 do holds(game, { "padding", count }) end
      assert.is_true(core.usage() > before + 1000000)
      local limit = helpers.drop_caches() + 2000000
      for count = 11, 60 do
        holds(game, { "padding", count }, { memory = limit })
        assert.is_true(core.usage() <= limit)
      end
    end)
  end
end)
