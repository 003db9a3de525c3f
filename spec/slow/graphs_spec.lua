local grundy = require "grundy"
local kayles = require "spec.support.plain_kayles"
local sampling = require "spec.support.sampling"
local textbook = require "spec.support.textbook"

describe("the rules for larger graphs agree with plain ones", function()
  for name, most in pairs { node_kayles = 16, arc_kayles = 12 } do
    it("for " .. name .. " on rings, rows and graphs with no symmetry", function()
      for seed = 11, 40 do kayles.agree_at_random(name, most, seed) end
    end)
  end

  it("for node_kayles on dense graphs, whose parts are too large to name", function()
    for _, seed in ipairs(sampling.of({ 1, 2, 3, 4 }, 2)) do
      math.randomseed(seed)
      local copies, size = 5 + seed % 2, 6
      local edges = kayles.repeating(copies, size, 45, seed % 3 > 0)
      kayles.agree("node_kayles", edges, copies * size, math.max(33, copies * size), 0, seed == 4)
    end
  end)

  it("for graphs with shifts, which are no automorphisms", function()
    for seed = 1, 8 do
      math.randomseed(seed)
      local name, edges = seed % 2 == 0 and "node_kayles" or "arc_kayles", kayles.repeating(35, 2, 3, false)
      local game, value = grundy[name](edges, 70), textbook.solver(kayles.plain_moves(name, edges, 70))
      for _, first in ipairs { 2, 57 } do
        local left = {}
        for i = 1, 11 do left[i] = first + i end
        assert.equal(value(("0"):rep(first) .. ("1"):rep(11) .. ("0"):rep(59 - first)), game:grundy(left))
      end
    end
  end)

  it("for the placement game, on graphs beyond the plain rules", function()
    local graph = grundy.graph
    for _, case in ipairs {
      { "node_kayles", graph.grid(5, 7) }, { "node_kayles", graph.petersen(19, 3) }, { "node_kayles", graph.cycle(90) },
      { "arc_kayles", graph.petersen(11, 2) }, { "arc_kayles", graph.grid(3, 7) },
    } do
      local edges, order = graph.edges(case[2])
      local moves = {}
      for i = 1, case[1] == "arc_kayles" and #edges or order do
        moves[i] = case[1] == "arc_kayles" and { needs = edges[i] }
          or { needs = { i }, takes = graph.neighbours(case[2], i) }
      end
      assert.equal(grundy.placement { cells = order, moves = moves }():grundy(), grundy[case[1]](case[2])():grundy())
    end
  end)
end)
