local grundy = require "grundy"
local plain = require "spec.support.plain_misere"
local published = require "spec.support.published"

describe("misère play, at length", function()
  it("finds the published lost heaps of Dawson's Chess to 100", function()
    local row = published.rows("misere", { quantity = "P_heaps", position = "0..100" })[1]
    assert.same(published.integers(row.value), grundy.games.dawsons_chess:misere():tabulate(100):losing())
  end)

  it("agrees with plain search on sums of random games", function()
    math.randomseed(11)
    for _ = 1, 300 do
      local rule, value = plain.random_rule(12), plain.solver()
      local game = grundy.heap { moves = rule, play = "misere" }
      for _ = 1, 6 do
        local sum, states = {}, {}
        for i = 1, math.random(3) do
          states[i] = math.random(0, 14 - 2 * i)
          sum[i] = { rule, states[i] }
        end
        if math.random(4) == 1 then game(states[1]):canonical_form() end
        assert.equal(value(sum), game(table.unpack(states)):misere_grundy())
        assert.equal(value(sum), game(table.unpack(states)):genus().sequence[1])
      end
    end
  end)
end)
