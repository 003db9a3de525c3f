local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local graphs = require "spec.support.graphs"
local textbook = require "spec.support.textbook"

local fails, graph, random = helpers.fails, grundy.graph, math.random

describe("grundy.graph", function()
  it("makes the named graphs", function()
    assert.same({ { { 1, 2 }, { 2, 3 } }, 3 }, { graph.edges(graph.path(3)) })
    assert.same({ { 1, 2 }, { 1, 4 }, { 2, 3 }, { 3, 4 } }, (graph.edges(graph.cycle(4))))
    assert.same({ { 1, 2 }, { 1, 4 }, { 2, 3 }, { 2, 5 }, { 3, 6 }, { 4, 5 }, { 5, 6 } },
      (graph.edges(graph.grid(2, 3))))
    assert.same({ "?", "@", "E~~w" }, { graph.path(0), graph.complete(1), graph.complete(6.0) })
    assert.equal(graph.petersen(5, 2), graph.petersen())
    for option, ours in pairs {
      ["-P5,2"] = graph.petersen(), ["-P40,7"] = graph.petersen(40, 7), ["-G-7,-10"] = graph.grid(7, 10),
      ["-k70"] = graph.complete(70), ["-c63"] = graph.cycle(63), ["-p62"] = graph.path(62),
    } do
      assert.equal(graph.canonical(graphs.nauty("genspecialg -gq " .. option)[1]), graph.canonical(ours), option)
    end
  end)

  it("agrees with nauty's tools on graph6 and sparse6", function()
    for _, order in ipairs { 1, 2, 3, 4, 5, 8, 16, 17, 32, 62, 63, 64, 65, 128, 200 } do
      for _, chance in ipairs { 2, order + 1 } do
        local made = ("genrang -q -S%d -P1/%d -g %d 8"):format(order, chance, order)
        local dense, sparse = graphs.nauty(made), graphs.nauty(made .. " | nauty-copyg -sq")
        local listed = graphs.nauty(made .. " | nauty-listg -eq -o1 -l0")
        for i, expected in ipairs(dense) do
          local edges = {}
          for a, b in listed[2 * i]:gmatch("(%d+) (%d+)") do edges[#edges + 1] = { tonumber(a), tonumber(b) } end
          assert.same({ edges, order }, { graph.edges(expected) })
          assert.equal(expected, graph.new(edges, order))
          assert.equal(expected, (graph.read(sparse[i])))
        end
      end
    end
    local eight = graphs.nauty "geng -q 8 0:5"
    for i, sparse in ipairs(graphs.nauty "geng -qs 8 0:5") do assert.equal(eight[i], (graph.read(sparse))) end
  end)

  it("finds neighbours, components and what is left, as the edges show", function()
    math.randomseed(1)
    for _ = 1, 60 do
      local order = random(140)
      local edges = graphs.random(order, random() * 2 / order)
      local whole, vertex, around, group = graph.new(edges, order), random(order), {}, {}
      for v = 1, order do group[v] = v end
      for _, edge in ipairs(edges) do
        if edge[1] == vertex or edge[2] == vertex then around[#around + 1] = edge[1] + edge[2] - vertex end
        local low, high = math.min(group[edge[1]], group[edge[2]]), math.max(group[edge[1]], group[edge[2]])
        for v = 1, order do group[v] = group[v] == high and low or group[v] end
      end
      assert.same(around, graph.neighbours(whole, vertex))
      local components = {}
      for least = 1, order do
        local numbers, others, kept, count = {}, {}, {}, 0
        for v = 1, group[least] == least and order or 0 do
          if group[v] == least then count, numbers[v] = count + 1, count + 1 else table.insert(others, 1, v) end
        end
        for _, edge in ipairs(edges) do
          kept[#kept + 1] = numbers[edge[1]] and { numbers[edge[1]], numbers[edge[2]] }
        end
        if count > 0 then
          components[#components + 1] = graph.new(kept, count)
          assert.equal(components[#components], graph.without(whole, others))
        end
      end
      assert.same(components, graph.components(whole))
    end
    assert.equal(graph.path(4), graph.without(graph.cycle(5), { 1.0, 1 }))
    assert.same({}, graph.components "?")
  end)

  it("has 1, 2, 4, 11, 34 and 156 canonical forms on 1 to 6 vertices", function()
    for order, expected in ipairs { 1, 2, 4, 11, 34, 156 } do
      local all, seen, count = graph.edges(graph.complete(order)), {}, 0
      for chosen = 0, (1 << #all) - 1 do
        local edges = {}
        for i, edge in ipairs(all) do edges[#edges + 1] = chosen >> i - 1 & 1 == 1 and edge or nil end
        local form = graph.canonical(graph.new(edges, order))
        if not seen[form] then seen[form], count = true, count + 1 end
      end
      assert.equal(expected, count)
    end
  end)

  it("gives a graph a canonical form that is isomorphic to it, however it is numbered", function()
    math.randomseed(2)
    local given, forms = {}, {}
    for round = 1, 300 do
      local order = random(round % 4 == 0 and 90 or 12)
      local edges = graphs.random(order, random(2) == 1 and random() or 2 / order)
      edges, order = graphs.with_twins(edges, order, random(0, 8))
      given[round] = graph.new(edges, order)
      forms[round] = graph.canonical(given[round])
      assert.equal(forms[round], graph.canonical(graph.new(graphs.shuffled(edges, order), order)))
    end
    assert.same(graphs.nauty("labelg -q", given), graphs.nauty("labelg -q", forms))
  end)

  it("labels graphs of 4096 vertices, with many twins or equal components too", function()
    math.randomseed(3)
    local star, paths = {}, {}
    for v = 2, 4096 do star[v - 1], paths[#paths + 1] = { 1, v }, v % 4 ~= 1 and { v - 1, v } or nil end
    for _, edges in ipairs { star, paths, (graph.edges(graph.grid(64, 64))) } do
      assert.equal(graph.canonical(graph.new(edges)), graph.canonical(graph.new(graphs.shuffled(edges, 4096))))
    end
  end)

  it("stops a long labelling at `seconds`, and is not spoilt by one in `progress`", function()
    local function labelling(legs)
      return grundy.game { moves = function() end, start = graphs.spider(legs), canonical = graph.canonical }()
    end
    fails("time", "out of time", function() labelling(2000):grundy { seconds = 0.05 } end)
    local spider, reports, form = graphs.spider(330), 0, nil
    local expected, petersen = graph.canonical(spider), graph.canonical(graph.petersen())
    grundy.game(function()
      repeat form = graph.canonical(spider) until reports > 0
    end):grundy(0, { progress = function()
      reports = 1
      assert(graph.canonical(graph.petersen()) == petersen)
    end })
    assert.equal(expected, form)
  end)

  it("says what is wrong with an argument", function()
    local path = graph.path(3)
    for _, case in ipairs {
      { "expected a graph, not {{1, 2}}", graph.edges, { { 1, 2 } } },
      { "is too short for its number of vertices", graph.canonical, "IheA@GUA" },
      { "grundy.graph.read makes one", graph.components, ":An" },
      { "call it with a dot", graph.canonical, graph, path },
      { "the vertex is 0, which is out of range 1..3", graph.neighbours, path, 0 },
      { "a vertex to remove is 4", graph.without, path, { 4 } },
      { "must be a list, not 2", graph.without, path, 2 },
      { "has no entry 1", graph.without, path, { [2] = true } },
      { "all the vertices go in one list", graph.without, path, { 1 }, { 2 } },
      { "edge 2 is a loop at vertex 2", graph.new, { { 1, 2 }, { 2, 2 } } },
      { "edge 1 has vertex 0", graph.new, { { 0, 1 } } },
      { "edge 1 has vertex 3, which is out of range 1..2", graph.new, { { 1, 3 } }, 2 },
      { "grundy.graph.new takes a number of vertices", graph.read, { { 1, 2 } }, 3 },
      { "at least 3", graph.cycle, 2 },
      { "an argument too many", graph.complete, 3, 3 },
      { "the limit is 4096", graph.path, 4097 },
      { "the limit is 4096", graph.grid, 1 << 32, 1 << 32 },
      { "k must be less than n", graph.petersen, 5, 5 },
    } do
      fails("argument", table.unpack(case))
    end
  end)
end)

describe("Graph Nimors", function()
  -- The values are those of Matthew Skala, "Graph Nimors" (2016).
  it("has the values 2, 0, 1, 2 on K3 to K6, and stores few states", function()
    local nimors, values = grundy.load "examples/nimors.lua", {}
    for order = 3, 6 do values[#values + 1] = nimors:grundy(graph.complete(order), { search = "full" }) end
    assert.same({ 2, 0, 1, 2 }, values)
    assert.is_true(nimors:stats().states <= 143, "there are 143 connected graphs of up to 6 vertices")
    assert.equal(2, nimors:grundy "a b\nb c\nc a")
  end)
end)

describe("Node Kayles and Arc Kayles", function()
  for _, name in ipairs { "node_kayles", "arc_kayles" } do
    it("agree with the textbook on graphs that share their rules, in " .. name, function()
      math.randomseed(4)
      for round = 1, 80 do
        local order = round <= 33 and round or random(11)
        local chance = order > 11 and (name == "node_kayles" and 0.6 or 0.6 / order) or random()
        local edges = graphs.random(order, chance)
        local value, game = textbook.solver(graphs.rule(name, edges)), grundy[name](graph.new(edges, order))
        local state, search = game():states()[1], ({ "full", "pruned" })[round % 2 + 1]
        assert.equal(value(state) == 0 and "P" or "N", game:outcome(nil, { search = search }))
        assert.equal(value(state), game:grundy(nil, { search = search }))
        for _, move in ipairs(game():moves { most = 6 }) do assert.equal(value(move.into[1]), move.to:grundy()) end
        if order <= 8 then
          local script = grundy.game(graphs.rule(name, edges))
          assert.equal(tostring(script(state):genus()), tostring(game():genus()))
          local sum = game() + grundy[name](edges, order)()
          assert.equal(script(state, state):misere():outcome(), sum:misere():outcome())
        end
      end
    end)

    it("agree with a placement game on the largest graphs that share their rules, in " .. name, function()
      math.randomseed(5)
      for _, order in ipairs(name == "node_kayles" and { 12, 16, 17, 23, 24, 32 } or { 12, 16, 17, 20 }) do
        local edges = graphs.random(order, 3 / order)
        local small, large = grundy[name](edges, order), grundy[name](edges, 40)
        assert.equal(large:grundy(small():states()[1]), small:grundy())
      end
    end)
  end

  it("use what other small graphs have shown", function()
    local edges = graph.edges(graph.petersen(8, 3))
    local first = grundy.node_kayles(edges)
    first:grundy()
    first:clear()
    first:grundy()
    local calls = first:stats().calls
    local second = grundy.node_kayles(graph.without(graph.petersen(8, 3), { 1, 2, 8, 9 }))
    assert.equal(0, second:stats().calls)
    second:outcome()
    assert.is_true(second:stats().calls - calls <= 1)
  end)

  it("answer in the `progress` of another small graph", function()
    local answers, core = 0, require "grundy.core"
    grundy.game(function()
      while answers < 1 do
        local game = grundy.node_kayles(graph.petersen(16, 3))
        game:grundy()
        game:clear()
        core.poll()
      end
    end):grundy(0, { progress = function()
      assert.equal(0, grundy.node_kayles(graph.grid(4, 8)):grundy {})
      answers = answers + 1
    end })
  end)
end)
