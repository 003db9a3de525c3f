-- A compiled rule sees what it captures as the Lua rule would.
local compiled = require "spec.support.compiled"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"

local ALWAYS = { compile = "always" }

-- Take from 1 to `most` tokens: a heap's value is its remainder modulo `most` + 1. `most` is a sum of things captured
-- in every way, and each change adds 1 to it.
local SOURCE = [[
  local grundy = ...
  local variable, record, list, set = 1, { field = 0, inner = { deep = 0 } }, {}, {}
  local Class = { inherited = 0 }
  local object, by_key = setmetatable({}, { __index = Class }), { { [2.5] = 0 } }
  local function adding(amount) return function() return amount end, function() amount = amount + 1 end end
  local helper, raise = adding(0)
  local helpers = { (adding(0)) }
  local remembered = grundy.memo(function() return record.remembered and 1 or 0 end)
  GLOBAL = 0
  local function moves(n, move)
    local most = variable + record.field + record.inner.deep + #list + object.inherited + helper() + helpers[1]()
      + by_key[1][2.5] + remembered() + GLOBAL + (UNSET and 1 or 0)
    for _ in pairs(set) do most = most + 1 end
    for k = 1, math.min(n, most) do move(n - k) end
  end
  return moves, {
    function() variable = variable + 1 end,
    function() record.field = 1 end,
    function() record.inner.deep = 1 end,
    function() record.inner = { deep = 2 } end,
    function() list[1] = "new" end,
    function() list = { 1, 2 } end,
    function() set.key = true end,
    function() Class.inherited = 1 end,
    function() getmetatable(object).__index = { inherited = 2 } end,
    function() setmetatable(object, { __index = { inherited = 3 } }) end,
    function() object.inherited = 4 end,
    raise,
    function() helper = adding(2) end,
    function() helpers[1] = adding(1) end,
    function() by_key[1][2.5] = 1 end,
    function() record.remembered = true end,
    function() GLOBAL = 1 end,
    function() UNSET = true end,
  }]]

local function changeable()
  return assert(load(SOURCE, "=changeable", "t", setmetatable({}, { __index = _G })))(grundy)
end

-- The `most` that the rule sees, for states that are not yet solved.
local function most_seen(game)
  game:clear()
  return math.max(table.unpack(helpers.entries(game:tabulate(40, ALWAYS))))
end

describe("a change to what a compiled rule captures", function()
  it("is seen by the next query", function()
    local moves, changes = changeable()
    local game = grundy.heap(moves)
    for done = 0, #changes do
      if done > 0 then changes[done]() end
      assert.equal(1 + done, most_seen(game))
      compiled.wholly(game)
    end
  end)

  it("is seen without `clear`", function()
    local moves, changes = changeable()
    local game = grundy.heap(moves)
    assert.equal(0, game:grundy(2, ALWAYS))
    changes[1]()
    assert.same({ 2, 0 }, { game:grundy(2, ALWAYS), game:grundy(3, ALWAYS) })
  end)

  it("is seen when `state` makes it during a table", function()
    local function entries(mode)
      local moves, changes = changeable()
      local game = grundy.heap(moves)
      local function state(n) return n % 3 == 2 and changes[n // 3 + 1]() or n end
      return helpers.entries(game:tabulate(3 * #changes - 1, { compile = mode, state = state })), game
    end
    local values, game = entries "always"
    assert.same(entries "never", values)
    assert.is_true(math.max(table.unpack(values)) > 10)
    compiled.wholly(game)
  end)

  -- With no change, the line of play never ends.
  it("is seen when `progress` makes it during a search", function()
    local goes_on = true
    local game = grundy.heap(function(n, move)
      for _ = 1, 10000 do n = n * 3 - n * 2 end
      if goes_on then move(n + 1) end
    end)
    game:clear()
    local function progress(now) goes_on = goes_on and now.calls == 0 end
    assert.is_number(game:grundy(0, { compile = "always", progress = progress, seconds = 100 }))
    assert.is_false(goes_on)
    compiled.wholly(game)
  end)

  it("is an error when a rule makes it, and that changes the options", function()
    local function values(mode, changer)
      local settings, hidden = { most = 1 }, {}
      hidden[1] = function() settings.most = 3 end
      local function changing(name, n)
        if name == changer and n == 6 then hidden[1]() end
        return n
      end
      local game = grundy.heap {
        moves = function(n, move)
          for k = 1, math.min(changing("moves", n), settings.most) do move(n - k) end
        end,
        canonical = function(n) return changing("canonical", n) end,
      }
      return helpers.failure(game.tabulate, game, 20, { compile = mode })
    end
    for _, changer in ipairs { "moves", "canonical" } do
      for _, mode in ipairs { "always", "never" } do assert.matches("not pure", values(mode, changer).message) end
    end
  end)

  it("is seen when it changes a type, or replaces a function of the library", function()
    local globals = { math = { min = math.min }, most = 2 }
    local game = grundy.heap(assert(load("local n, move = ... for k = 1, math.min(n, most) do move(n - k) end",
      "=rule", "t", globals)))
    assert.equal(2, most_seen(game))
    globals.most = 3.5
    assert.equal(3, most_seen(game))
    globals.math.min = function(n) return n end
    assert.equal(40, most_seen(game))
    compiled.wholly(game)
    globals.math = nil
    helpers.fails("rule", "global 'math'", most_seen, game)
  end)
end)
