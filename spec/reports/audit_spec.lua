local Game = require "grundy.objects.game"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local textbook = require "spec.support.textbook"

local function take_up_to_3(n, move)
  for taken = 1, math.min(n, 3) do move(n - taken) end
end

-- Kayles on a drawn row.
local function knock_down(row, move)
  for at = 1, #row do
    for _, pins in ipairs { "|", "||" } do
      local after = at + #pins
      if row:sub(at, after - 1) == pins then move(row:sub(1, at - 1) .. ("."):rep(#pins) .. row:sub(after)) end
    end
  end
end

local function pieces(pattern)
  return function(row)
    local parts = {}
    for part in row:gmatch(pattern) do parts[#parts + 1] = part end
    return parts
  end
end

local function finds(state, fragment, game, from)
  local sound, smallest, fault = game:audit(from)
  assert.is_false(sound)
  assert.same(state, smallest)
  assert.matches(fragment, fault, 1, true)
end

describe("audit", function()
  it("passes sound rules", function()
    assert.same({ true }, { grundy.heap { moves = take_up_to_3, canonical = function(n) return n % 4 end }:audit(50) })
    assert.is_true(grundy.game { moves = knock_down, split = pieces "|+", start = "||||||||" }:audit())
    assert.is_true(grundy.games.kayles:audit(40))
    assert.is_true(grundy.games.wythoff:audit { 9, 12 })
    assert.is_true(grundy.games.fibonacci_nim:audit(20))
  end)

  it("catches a wrong canonical at the smallest state", function()
    local game = grundy.heap { moves = take_up_to_3, canonical = function(n) return n % 5 end }
    finds(5, "`canonical` turns 5, of value 1, into 0, of value 0", game, 100)
    assert.is_true(game:audit(4))
    local function capped(heaps) return { heaps[1], math.min(heaps[2], 2) } end
    local queen = Game.rules(grundy.games.wythoff).definition.moves
    finds({ 0, 3 }, "`canonical`", grundy.game { moves = queen, canonical = capped }, { 5, 5 })
  end)

  it("catches a wrong split at the smallest state", function()
    local single_pins = grundy.game { moves = knock_down, split = pieces "|" }
    finds("||", '`split` turns "||", of value 2, into "|" + "|"', single_pins, "||")
    local _, smallest = single_pins:audit "|||||||"
    assert.matches("^%.*||%.*$", smallest)
    finds(1, "into nothing", grundy.heap { moves = take_up_to_3, split = function() return {} end }, 9)
  end)

  it("applies canonical to parts only, as the solver does", function()
    local function one_run(row) return ("|"):rep(#row) end
    assert.is_true(grundy.game { moves = knock_down, split = pieces "|+", canonical = one_run }:audit "||||||")
  end)

  it("follows hints to states that no move reaches", function()
    local images = { [3] = 7, [6] = 1 }
    finds(6, "`canonical`", grundy.heap { moves = take_up_to_3, canonical = function(n) return images[n] or n end }, 3)
    finds(0, "`canonical`", grundy.heap { moves = take_up_to_3, canonical = function(n) return n + 1 end }, 3)
  end)

  it("catches hints that keep values but lead in a circle", function()
    local game = grundy.heap { moves = take_up_to_3, canonical = function(n) return n == 1 and 5 or n end }
    finds(1, "in a circle", game, 2)
  end)

  it("agrees with the textbook on random games and hints", function()
    math.randomseed(7)
    local verdicts = { [true] = 0, [false] = 0 }
    for _ = 1, 200 do
      local options, image = {}, {}
      for n = 0, 12 do
        options[n] = { n > 0 and { n - 1 } or nil }
        for i = 2, n > 0 and math.random(3) or 0 do options[n][i] = { math.random(0, n - 1), math.random(0, n - 1) } end
        image[n] = math.random(8) == 1 and math.random(0, n) or n
      end
      local function moves(n, move)
        for _, parts in ipairs(options[n]) do move(table.unpack(parts)) end
      end
      local value, wrong = textbook.solver(moves), nil
      for n = 12, 0, -1 do wrong = value(image[n]) ~= value(n) and n or wrong end
      local sound, smallest = grundy.heap { moves = moves, canonical = function(n) return image[n] end }:audit(12)
      assert.same({ not wrong, wrong }, { sound, smallest })
      verdicts[sound] = verdicts[sound] + 1
    end
    assert.is_true(verdicts[true] > 20 and verdicts[false] > 20)
  end)

  describe("of purity", function()
    it("catches a rule that counts its calls, or throws dice", function()
      for _, every in ipairs { 2, 3, 7 } do
        local calls = 0
        finds(2, "`moves` is not pure", grundy.heap(function(n, move)
          calls = calls + 1
          if n > 0 then move(n - 1) end
          if n > 1 and calls % every == 0 then move(n - 2) end
        end), 30)
      end
      math.randomseed(1)
      finds(2, "`moves` is not pure", grundy.heap(function(n, move)
        if n > 0 then move(math.random(0, n - 1)) end
      end), 1000)
    end)

    it("catches a rule that remembers what it was asked before", function()
      local least = math.huge
      finds(2, "`moves` is not pure", grundy.heap(function(n, move)
        least = math.min(least, n)
        if n > 0 then move(n - 1) end
        if n > 1 and least == 0 then move(n - 2) end
      end), 10)
    end)

    it("covers the hints", function()
      for name, answer in pairs {
        canonical = function(n, calls) return n % 4 + 4 * (calls % 2) end,
        split = function(n, calls) return { n, calls % 2 == 0 and 0 or nil } end,
        weight = function(_, calls) return calls end,
      } do
        local calls = 0
        local function hint(n)
          calls = calls + 1
          return answer(n, calls)
        end
        finds(0, "`" .. name .. "` is not pure", grundy.heap { moves = take_up_to_3, [name] = hint }, 9)
      end
    end)

    it("catches stored answers that the rules no longer give", function()
      local most = 3
      local read_unseen = coroutine.wrap(function() while true do coroutine.yield(most) end end)
      local game = grundy.heap(function(n, move)
        for taken = 1, math.min(n, read_unseen()) do move(n - taken) end
      end)
      game:grundy(20)
      most = 4
      finds(4, "the solver gives 4 the value 0, but plain search gives 4", game, 20)
      game:clear()
      assert.is_true(game:audit(20))
    end)
  end)

  describe("where the whole tree must be kept", function()
    it("catches a hint that keeps only the value", function()
      local definition = { moves = take_up_to_3, canonical = function(n) return n % 4 end, misere_safe = true }
      finds(4, "another game tree", grundy.heap(definition), 20)
      definition.misere_safe, definition.play = nil, "misere"
      finds(4, "another game tree", grundy.heap(definition), 20)
    end)

    it("passes a true split", function()
      assert.is_true(grundy.game { moves = knock_down, split = pieces "|+", misere_safe = true }:audit "|||||||")
    end)

    it("ignores the hints that misère play ignores", function()
      assert.is_true(grundy.heap { moves = take_up_to_3, canonical = function() return 0 end }:misere():audit(20))
      assert.is_true(grundy.games.kayles:misere():audit(12))
    end)
  end)

  it("compares outcomes in a game with a result", function()
    local function game(modulus)
      return grundy.heap {
        moves = take_up_to_3,
        result = function(n) return n == 0 and "N" end,
        canonical = function(n) return n > modulus and (n - 1) % modulus + 1 or n end,
      }
    end
    assert.is_true(game(4):audit(30))
    finds(4, "`canonical` turns 4, of outcome N, into 1, of outcome P", game(3), 30)
  end)

  describe("of a loopy game", function()
    local function on_graph(edges, images)
      return grundy.game {
        loopy = true,
        moves = function(from, move)
          for _, to in ipairs(edges[from]) do move(to) end
        end,
        canonical = images and function(state) return images[state] or state end,
      }
    end

    it("tells infinite values apart", function()
      local edges = { { 2, 3, 4, 5 }, { 2 }, { 3, 6 }, { 5 }, { 4 }, { 7 }, {} }
      assert.is_true(on_graph(edges, { [4] = 2, [5] = 2 }):audit(1))
      finds(3, "`canonical` turns 3, of value inf(1), into 2, of value inf()", on_graph(edges, { [3] = 2 }), 1)
    end)

    it("agrees with the solver on random graphs", function()
      math.randomseed(3)
      for _ = 1, 200 do
        local edges = {}
        for from = 1, 12 do
          edges[from] = {}
          for i = 1, math.random(0, 3) do edges[from][i] = math.random(math.min(12, from + 2)) end
        end
        assert.same({ true }, { on_graph(edges):audit(12) })
      end
    end)
  end)

  it("compares a generator in C with its listed moves", function()
    assert.is_true(grundy.code("0.137"):audit(40))
    assert.is_true(grundy.subtraction({ 2, 5, 7 }):misere():audit(40))
  end)

  it("survives a deep game", function()
    local function take_one(n, move)
      if n > 0 then move(n - 1) end
    end
    local game = grundy.heap { moves = take_one, canonical = function(n) return n < 20000 and n or 1 end }
    finds(20000, "`canonical`", game, 20001)
  end)

  it("raises errors, and gives no verdict, where it cannot finish", function()
    local endless = grundy.heap(function(n, move) move(n + 1) end)
    helpers.fails("time", "out of time", endless.audit, endless, 0, { seconds = 0.02 })
    helpers.fails("depth", "longer than 500 moves", endless.audit, endless, 0, { depth = 500 })
    collectgarbage()
    local memory = require("grundy.core").usage() + 4e6
    helpers.fails("memory", "audit a smaller state", endless.audit, endless, 0, { memory = memory })
    helpers.fails("depth", "longer than 10 moves", grundy.games.nim.audit, grundy.games.nim, 20, { depth = 10 })
    local round = grundy.heap(function(n, move) move((n + 1) % 3) end)
    helpers.fails("cycle", "0 -> 1 -> 2 -> 0", round.audit, round, 0)
    for name, fragment in pairs { split = "`split` must return a list", canonical = "`canonical` returned nil" } do
      local game = grundy.heap { moves = take_up_to_3, [name] = function() end }
      helpers.fails("rule", fragment, game.audit, game, 3)
    end
  end)
end)
