local grundy = require "grundy"
local sampling = require "spec.support.sampling"
local support = require "spec.support.sprouts"

local sprouts = grundy.games.sprouts

describe("Sprouts, at length", function()
  after_each(function() sprouts:clear() end)

  it("has the published values for 1 to 11 spots", function()
    local values = support.published("normal", "nimber")
    for spots = 1, 11 do assert.equal(values[spots], sprouts(spots):grundy()) end
  end)

  it("has the published misère outcomes for 1 to 6 spots", function()
    local outcomes = support.published("misere", "outcome")
    for spots = 1, 6 do assert.equal(outcomes[spots], sprouts(spots):misere():outcome()) end
  end)

  -- The quick specs have both of these for fewer spots.
  for _, spec in ipairs(sampling.of({
    { "keeps the tree and value of every position from 4 spots under split and canonical", function()
      assert.is_true(support.check_reductions(sprouts, 4) > 20000)
    end },
    { "lasts from 10 to 14 moves from 5 spots", function()
      assert.equal((1 << 15) - (1 << 10), support.lengths(support.reduced_tree(5)))
    end },
  }, 1)) do it(table.unpack(spec)) end

  it("has the tree that a full drawing has late in larger games", function()
    local count = sampling.size(30, 150)
    assert.is_true(support.check_drawings(sprouts, count, 8) > count * 2 // 3)
  end)
end)
