-- The rules for graphs that are too large to share theirs. spec/slow has more cases.
local boards = require "spec.support.boards"
local grundy = require "grundy"
local kayles = require "spec.support.plain_kayles"

describe("the rules for larger graphs agree with plain ones", function()
  for name, most in pairs { node_kayles = 12, arc_kayles = 9 } do
    it("for " .. name .. " on rings, rows and graphs with no symmetry", function()
      for seed = 1, 10 do kayles.agree_at_random(name, most, seed) end
    end)
  end
end)

describe("the search of a larger graph", function()
  local function calls(game)
    game():grundy { threads = 1 }
    return game:stats().calls
  end

  it("knows the mirror of an even torus, however it is numbered", function()
    local edges = {}
    local function number(row, column) return (row % 8 * 10 + column % 10) * 37 % 80 + 1 end
    for row = 0, 7 do
      for column = 0, 9 do
        edges[#edges + 1] = { number(row, column), number(row + 1, column) }
        edges[#edges + 1] = { number(row, column), number(row, column + 1) }
      end
    end
    local game = grundy.node_kayles(edges)
    assert.equal(0, game():grundy { threads = 1 })
    assert.is_true(game:stats().calls <= 20)
  end)

  it("stays small where the symmetries are too many to list", function()
    assert.is_true(calls(grundy.arc_kayles(grundy.graph.complete(25))) <= 12)
  end)

  it("stays small where nearly every value is 0 or 1", function()
    assert.is_true(calls(grundy.node_kayles(boards.queens_graph(7, 16))) <= 6000)
  end)
end)
