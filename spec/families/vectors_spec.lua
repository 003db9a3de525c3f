local core = require "grundy.core"
local grundy = require "grundy"
local heaps = require "spec.support.heaps"
local helpers = require "spec.support.helpers"
local published = require "spec.support.published"

local function rule_for(game)
  return function(state, move)
    for _, kind in ipairs { "steps", "rays" } do
      for _, vector in ipairs(game[kind]) do
        for times = 1, kind == "rays" and math.maxinteger or 1 do
          local left = {}
          for i, heap in ipairs(state) do left[i] = heap - times * vector[i] end
          if math.min(table.unpack(left)) < 0 then break end
          move(left)
        end
      end
    end
  end
end

local function random_list(size, least, most)
  local list = {}
  for i = 1, size do list[i] = math.random(least, most) end
  return list
end

local function random_game(size)
  local game = { steps = {}, rays = {} }
  for _ = 1, math.random(5) do
    local vector = random_list(size, 0, math.random(3))
    vector[math.random(size)] = math.random(2)
    table.insert(math.random(3) == 1 and game.steps or game.rays, vector)
  end
  return game
end

describe("a vector game", function()
  it("agrees with its rule as a script, in values and moves", function()
    math.randomseed(8)
    for round = 1, 45 do
      local size = round % 3 + 1
      local given, most = random_game(size), ({ 30, 12, 6 })[size]
      local states = { random_list(size, 0, most), random_list(size, 0, most), random_list(size, 0, most) }
      heaps.agree(grundy.vectors(given), rule_for(given), states, "game " .. round)
    end
  end)

  it("tabulates values and outcomes as a script does, from any corner", function()
    math.randomseed(9)
    local boxes = { { 200 }, { 20, 22 }, { 2, 140 }, { 140, 1 }, { 10, 2, 19 }, { 0, 19, 9 }, { 3, 2, 2, 11 } }
    for round = 1, 28 do
      local box = boxes[round % #boxes + 1]
      local given = random_game(#box)
      local game, script = grundy.vectors(given), grundy.game(rule_for(given))
      local from = { table.unpack(box) }
      for i, last in ipairs(box) do from[i] = math.random(0, last) end
      for _, options in ipairs { {}, { outcomes = true }, { from = from }, { from = from, outcomes = true } } do
        local expected, found = script:tabulate(box, options), game:tabulate(box, options)
        assert.equal(table.concat(helpers.entries(expected), " "), table.concat(helpers.entries(found), " "))
        assert.same(expected:losing(), found:losing())
        assert.same({ expected:count "N", expected:count "P" }, { found:count "N", found:count "P" })
      end
    end
  end)

  it("has Wythoff's published values, and his losing pairs", function()
    local values = grundy.games.wythoff:tabulate { 70, 70 }
    for _, row in ipairs(published.rows("boards", { game = "wythoff" })) do
      local first = tonumber(row.size:match("^%((%d+),"))
      for i, value in ipairs(published.integers(row.value)) do
        assert.equal(value, values:get(first or i - 1, i - 1))
      end
    end
    local losing = grundy.games.wythoff:tabulate({ 1000, 1000 }, { outcomes = true }):losing()
    local golden = (1 + 5 ^ 0.5) / 2
    assert.equal(2 * 382 + 1, #losing)
    for _, pair in ipairs(losing) do
      assert(math.min(pair[1], pair[2]) == math.floor(math.abs(pair[1] - pair[2]) * golden))
    end
  end)

  it("needs little memory for a long thin table", function()
    local wide = grundy.games.wythoff:tabulate({ 12, 20000 }, { memory = 10000000 })
    local tall = grundy.games.wythoff:tabulate({ 20000, 12 }, { memory = 10000000 })
    assert.equal(20000, wide:get(0, 20000))
    for heap = 19900, 20000 do assert.equal(wide:get(12, heap), tall:get(heap, 12)) end
  end)

  it("searches instead of sweeping where few states can be reached", function()
    assert.equal(1, grundy.vectors { steps = { { 1, 1 } } }:grundy { 1001, 1 << 60 })
    assert.equal(3, grundy.vectors { rays = { { 1 << 40, 0 }, { 0, 1 << 40 } } }:grundy { 1 << 40, 1 << 41 })
  end)

  it("refuses at once what cannot fit, and can be stopped", function()
    local wythoff = grundy.games.wythoff
    helpers.fails("memory", "`memory`", wythoff.grundy, wythoff, { 1 << 60, 1 << 60 })
    helpers.fails("memory", "`memory`", wythoff.tabulate, wythoff, { 1e7, 1e7 })
    core.fail_poll(1000)
    finally(function() core.fail_poll(0) end)
    helpers.fails("time", "chosen poll", wythoff.grundy, wythoff, { 4000, 4000 })
    assert.equal(7, wythoff:grundy { 4, 4 })
    assert.equal(2, #wythoff { 1 << 60, 1 << 60 }:moves { most = 2 })
  end)

  it("says what is wrong with its vectors or a state", function()
    for fragment, given in pairs {
      ["give some `steps` or `rays`"] = {},
      ["step 2 takes no token"] = { steps = { { 1, 0 }, { 0, 0 } } },
      ["at least 0, not -1"] = { steps = { { 2, -1 } } },
      ["ray 1 is for 3 heaps"] = { steps = { { 1, 0 } }, rays = { { 1, 0, 0 } } },
      ["more than 1000 heaps"] = { steps = { random_list(1001, 1, 1) } },
      ["step 1 must be a list"] = { steps = { 1, 2 } },
      ["did you mean `rays`"] = { ray = { { 1 } } },
    } do
      helpers.fails("argument", fragment, grundy.vectors, given)
    end
    for _, state in ipairs { 3, { 3 }, { 1, 2, 3 }, { 1, -2 }, { 1, b = 2 } } do
      helpers.fails("argument", "a list of 2 heaps", grundy.games.wythoff, state)
    end
  end)
end)

describe("a box that is long in a later heap", function()
  it("has the values of a plain script", function()
    local vectors = {
      steps = { { 1, 2, 0 }, { 0, 1, 1 } },
      rays = { { 1, 0, 0 }, { 0, 0, 1 }, { 0, 1, 0 }, { 1, 1, 2 } },
    }
    local plain = grundy.game(function(state, move)
      for kind, list in pairs(vectors) do
        for _, v in ipairs(list) do
          for times = 1, kind == "steps" and 1 or math.huge do
            local left = { state[1] - times * v[1], state[2] - times * v[2], state[3] - times * v[3] }
            if math.min(table.unpack(left)) < 0 then break end
            move(left)
          end
        end
      end
    end)
    for _, size in ipairs { { 2, 40, 3 }, { 11, 1, 40 }, { 0, 0, 30 } } do
      assert.same(helpers.entries(plain:tabulate(size)), helpers.entries(grundy.vectors(vectors):tabulate(size)))
    end
  end)

  it("needs no more room than one that is long in the first", function()
    local memory = helpers.drop_caches() + (4 << 20)
    local wythoff = grundy.vectors { rays = { { 1, 0 }, { 0, 1 }, { 1, 1 } } }
    assert.equal(wythoff:grundy({ 8000, 50 }, { memory = memory }), wythoff:grundy({ 50, 8000 }, { memory = memory }))
  end)
end)
