local grundy = require "grundy"
local helpers = require "spec.support.helpers"

local nim = grundy.games.nim

-- Each position by its label, with what is written under that, its mark, and whether each move wins.
local function graph_of(position, options)
  local source, by_name, by_label, count = position:render("dot", options), {}, {}, 0
  for name, label, below, rest in source:gmatch('(p%d+) %[label=<.-<td>(.-)</td></tr>.-"11">(.-)<(.-)%];') do
    by_name[name] = { label = label, below = below, is_marked = rest:find("peripheries") ~= nil, to = {} }
    by_label[label], count = by_name[name], count + 1
  end
  for from, to, style in source:gmatch("(p%d+) %-> (p%d+)(.-);") do
    assert.is_nil(by_name[from].to[by_name[to].label])
    by_name[from].to[by_name[to].label] = style ~= ""
  end
  return by_label, count
end

describe("a game's graph", function()
  it("has each position of Nim once, with its value and its moves", function()
    local graph, count = graph_of(nim(3, 1, 2))
    assert.equal(14, count)
    for label, node in pairs(graph) do
      local heaps, sum, expected = {}, 0, {}
      for heap in label:gmatch("%d+") do heaps[#heaps + 1], sum = tonumber(heap), sum ~ tonumber(heap) end
      for i, heap in ipairs(heaps) do
        for left = 0, heap - 1 do
          local after = { table.unpack(heaps) }
          after[i] = left
          table.sort(after)
          expected[table.concat(after, ", "):gsub("^0, ", "")] = sum ~ heap ~ left == 0
        end
      end
      assert.same({ label = label, below = "value " .. sum, is_marked = sum == 0, to = expected }, node)
    end
  end)

  it("shows outcomes where there are no values", function()
    local misere = graph_of(nim(2):misere())
    assert.same({ label = "2", below = "N", is_marked = false, to = { ["1"] = true, ["0"] = false } }, misere["2"])
    assert.same({ "P", "N" }, { misere["1"].below, misere["0"].below })
    local roads = { a = { "a", "b" }, b = { "c" }, c = {} }
    local loopy = graph_of(grundy.game { loopy = true, moves = function(town, move)
      for _, to in ipairs(roads[town]) do move(to) end
    end } "a")
    assert.same({ label = "a", below = "value ∞, D", is_marked = false, to = { a = false, b = false } }, loopy.a)
    local race = graph_of(grundy.heap {
      moves = function(n, move) move(n - 1) end,
      result = function(n) return n == 0 and "D" or nil end,
    } (1))
    assert.same({ "D", "D", {} }, { race["1"].below, race["0"].below, race["0"].to })
  end)

  it("names the games of a mixed sum, and keeps a heap of 0 that has a move", function()
    local restless = grundy.heap { name = "restless", moves = function(n, move) if n == 0 then move(1) end end }
    local graph, count = graph_of(nim(1) + restless(0))
    assert.equal(4, count)
    assert.same({ ["restless(0)"] = false, ["nim(1) + restless(1)"] = false }, graph["nim(1) + restless(0)"].to)
  end)

  it("leaves out no move, however many there are", function()
    local fan = grundy.heap(function(n, move) for left = 1, n == 0 and 300 or 0 do move(left) end end)
    assert.equal(301, select(2, graph_of(fan(0), { most = 301 })))
  end)

  it("refuses too many positions at once", function()
    helpers.fails("argument", "more than 13 positions", function() return nim(1, 2, 3):render("dot", { most = 13 }) end)
    helpers.fails("argument", "more than 200 positions", function() return nim(1 << 60):render() end)
    helpers.fails("argument", "more than 200 positions", function() return grundy.games.cram "9x9":render " DOT" end)
    helpers.fails("argument", 'one format, "dot"', function() return nim(1):render "svg" end)
  end)

  it("obeys `memory`", function()
    local options = { most = 100000, memory = helpers.drop_caches() + 200000 }
    helpers.fails("memory", "too many positions", function() return nim(9, 12, 15):render("dot", options) end)
  end)

  it("is drawn by Graphviz, with boards in rows", function()
    local file <close> = helpers.temporary(grundy.games.chomp("2x2", "1x2"):render "dot")
    local svg, status = helpers.shell("dot -Tsvg " .. file.path)
    assert.equal(0, status)
    assert.matches("^<%?xml.*Courier[^>]*>2 o o<", svg)
  end)
end)
