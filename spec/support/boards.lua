-- The published board games, built for any size, and the checks of their rows.
local grundy = require "grundy"
local published = require "spec.support.published"

local boards = {}

local function graph(count, joined)
  local edges = {}
  for a = 0, count - 1 do
    for b = a + 1, count - 1 do
      if joined(a, b) then edges[#edges + 1] = { a + 1, b + 1 } end
    end
  end
  return edges, count
end

-- The edges of the queens graph, and its number of vertices.
function boards.queens_graph(rows, columns)
  return graph(rows * columns, function(a, b)
    local down, across = b // columns - a // columns, math.abs(b % columns - a % columns)
    return down == 0 or across == 0 or down == across
  end)
end

function boards.queens(n) return grundy.node_kayles(boards.queens_graph(n, n)) end

function boards.lattice(rows, columns)
  return grundy.node_kayles(graph(rows * columns, function(a, b)
    return b == a + rows or b == a + 1 and b % rows ~= 0
  end))
end

-- Every third vertex is on the path, and the two between are the sides of a diamond.
function boards.diamonds(n)
  return grundy.node_kayles(graph(3 * n + 1, function(a, b)
    return a % 3 == 0 and b <= a + 3 or b % 3 == 0 and a >= b - 3
  end))
end

function boards.path(n)
  return grundy.arc_kayles(graph(n, function(a, b) return b == a + 1 end))
end

function boards.subsets(n)
  local subsets = {}
  for bits = 1, (1 << n) - 2 do subsets[bits] = bits end
  return grundy.poset(subsets, function(a, b) return a & b == a end)
end

-- Defines a spec for each published row of a kind whose size `wanted` accepts.
function boards.check_rows(it, assert, wanted)
  local function each(game, quantity, body)
    for _, row in ipairs(published.rows("boards", { game = game, convention = "normal", quantity = quantity })) do
      local size = published.integers(row.size)
      if wanted(game, size[1] or 0, size[2] or 0) then
        local name = ("%s %s has %s %s"):format(game, row.size, quantity, row.value)
        it(name, function() body(row, table.unpack(size)) end)
      end
    end
  end
  local function has_value(row, position) assert.equal(tonumber(row.value), position:grundy()) end

  each("cram", "nimber", function(row) has_value(row, grundy.games.cram(row.size)) end)
  each("node_kayles_grid", "nimber", function(row, rows, columns) has_value(row, boards.lattice(rows, columns)()) end)
  each("node_kayles_queens", "nimber", function(row, n) has_value(row, boards.queens(n)()) end)
  each("subset_takeaway", "outcome", function(row, n) assert.equal(row.value, boards.subsets(n)():outcome()) end)
  each("chomp", "winning_first_moves", function(row)
    local moves = grundy.games.chomp(row.size):winning_moves()
    assert.equal(1, #moves)
    assert.same({ published.integers(row.value) }, moves[1].into)
  end)
end

-- "quick", "slow" or "long" for the rows that are specs; nil for those that take far longer.
function boards.pace(game, a, b)
  if game == "cram" then
    if a % 2 == 0 and b % 2 == 0 or a <= 2 or a * b <= 36 then return "quick" end
    if a * b <= 40 or a == 3 and b <= 15 then return "slow" end
    return (a * b <= 45 or a == 3 and b <= 19) and "long" or nil
  end
  if game == "node_kayles_queens" then return a <= 9 and "quick" or a <= 12 and "slow" or "long" end
  if game == "subset_takeaway" then return a <= 5 and "quick" or a == 6 and "slow" or nil end
  if game == "node_kayles_grid" then return b <= 13 and "quick" or "slow" end
  return "quick"
end

return boards
