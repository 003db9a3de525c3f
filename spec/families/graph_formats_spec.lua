-- Text that fits more than one format, or none.
local graphs = require "spec.support.graphs"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"

local fails, graph = helpers.fails, grundy.graph

-- The text, the value of Node Kayles on the graph that was meant, and the format that it is in.
local READ = {
  { "origin,destination,km\nRome,Oslo,12\nOslo,Lima,7\nLima,Cairo,9", 0, "headed" },
  { 'source,target\na,b\nb,c\n"#1",c', 0, "headed" },
  { "source;target;weight\na;b;0,5\nb;c;2", 2, "headed" },
  { "Id,Source,Target,Type,Weight\n0,a,b,Undirected,1\n1,b,c,Undirected,2", 2, "headed" },
  { "1 -- 2, 2 -- 3, 3 -- 4", 0, "edges" },
  { "1 - 2, 2 - 3, 3 - 4", 0, "edges" },
  { "(1,2),(2,3),(3,4)", 0, "edges" },
  { "1-2, 2-3\n3-4", 0, "edges" },
  { "1 -- 2, 2 -- 3\n3 -- 4, 4 -- 5", 3, "edges" },
  { "0 1\n1 2\n2 3", 0, "edges" },
  { "0 1 {}\n1 2 {}", 2, "edges" },
  { "% ids\n10 20\n20 45", 2, "edges" },
  { "1 2 5\n2 3 7", 2, "edges" },
  { "a,Müller\nMöller,b\nb,a", 0, "edges" },
  { ",a,b\n,b,c", 2, "edges" },
  { "4 4\n1 2\n2 3\n3 4\n4 1", 0, "counted" },
  { "0 1 2\n1 2\n2", 1, "neighbours" },
  { "a: b, c\nb: a\nc: a\nd:", 3, "neighbours" },
  { "0 1 0\n1 0 1\n0 1 0", 2, "matrix" },
  { "a,b,c\n0,1,0\n1,0,1\n0,1,0", 2, "matrix" },
  { "p edge 3 2\ne 1 2\ne 2 3", 2, "dimacs" },
  { "IheA@GUAo", 1, "graph6" },
}

-- The text, and the value in each format that the refusal names.
local NEEDS_FORMAT = {
  ["3 2\n2 1\n1 3"] = { counted = 2, edges = 1 },
  ["5 4\n1 2\n2 3\n3 4\n1 5"] = { counted = 3, edges = 0 },
  ["4 2\n0 1\n1 2"] = { counted = 3, edges = 0 },
  ["3 0"] = { counted = 1, edges = 1 },
  ["3 2\na b\nb c"] = { headed = 2, edges = 3 },
  ["1 2 5\n2 1 3\n3 2 4\n4 3 5\n5 1 4"] = { neighbours = 0, edges = 3 },
  ["1 2 3"] = { neighbours = 2, edges = 1 },
  ["hub,a,b,c,d"] = { neighbours = 2 },
  ["0 1\n1 2\n2"] = { neighbours = 2 },
  ["parent,child\nann,bob\nbob,cy"] = { headed = 2, edges = 3 },
  ["node1,node2\na,b\nnode3,a"] = { headed = 2, edges = 3 },
  ["0,1\na,b\nb,c"] = { headed = 2, edges = 3 },
  ["source,target\nsource,a\na,target"] = { headed = 2, edges = 1 },
  ["1,2,1\n2,3,0"] = { edges = 2 },
  ["source,target,linked\na,b,TRUE\nb,c,FALSE"] = { headed = 2 },
  ["1,2\n2,3\nTotal,2"] = { edges = 1 },
  ["a Lima\nLIMA b\nb a"] = { edges = 0 },
  ["a,Lima\nLima.,b\nb,a"] = { edges = 0 },
  ["a,Lima\nＬｉｍａ,b\nb,a"] = { edges = 0 },
  ["a,Jos\u{e9}\nJose\u{301},b\nb,a"] = { edges = 0 },
  ["1:2,2:3"] = { edges = 1 },
}

local REFUSED = {
  ["5 7\n1 2\n2 3\n3 4\n4 5"] = "may be the numbers of vertices and edges",
  ["4 3 1\n1 2 5\n2 3 5\n3 4 5"] = "may be the numbers of vertices and edges",
  ["3\n0 1\n1 2\n2 0"] = "an edge is two vertices",
  ["0,1,0,0\n1,0,x,1\n0,1,0,0\n0,1,0,0"] = "a matrix has only 0 and 1",
  ["1-2 5\n2-3 7"] = "may be an edge",
  ["1-2, 2-3\n3-4, 4-5"] = "may be an edge",
  ["a b,b c"] = "may be an edge",
  ["A to B\nB to C\nC to D"] = "perhaps a weight",
  ["1 to 2\n2 to 3"] = "the two numbers beside it",
  ["weight,left,right\n7,1,2\n8,2,3"] = "which columns are the ends",
  ["node,neighbour1,neighbour2\n1,2,3\n2,3,4"] = "which columns are the ends",
  ["1->2,2->3,3->4"] = "not directed",
  ["a → b\nb → c"] = "not directed",
  ["p cnf 4 2\n1 2 0\n2 3 0"] = '"cnf"',
  ["p hs 4 2\n1 2 3\n2 3 4"] = '"hs"',
  ["p sp 3 2\na 1 2 5\na 2 3 4"] = '"sp"',
  ["graph { a -- b -- c }"] = "DOT",
  ["strict digraph G\n{\n}"] = "DOT",
  ["a pp b\nb pp c\nc pp d"] = "SIF",
  ["4 4\n2 4\n1 3\n2 4\n1 3"] = "METIS",
  ["1 A\n2 B\n3 C\n#\n1 2\n2 3"] = "Trivial Graph Format",
  ["%%MatrixMarket matrix coordinate pattern general\n3 4 2\n2 1\n3 2"] = "Matrix Market",
  ["% bip unweighted\n1 2\n2 1"] = "bipartite",
  ["*Vertices 3\n*Edges\n1 2"] = "Pajek",
  ["graph [\n node [ id 1 ]\n]"] = "GML",
  ['<?xml version="1.0"?>\n<graphml>'] = "GraphML",
  ['{"nodes": [1], "links": []}'] = "JSON",
  ["graph TD\nA --- B"] = "Mermaid",
}

describe("text with no `format`", function()
  it("is read if it has one likely reading, which is that of its format", function()
    for _, case in ipairs(READ) do
      local text, value, format = table.unpack(case)
      assert.equal(value, grundy.node_kayles(text):grundy(), text)
      assert.same({ graph.read(text, { format = format }) }, { graph.read(text) })
    end
  end)

  it("is refused if it has more, with the formats that then read it", function()
    for text, values in pairs(NEEDS_FORMAT) do
      for format, value in pairs(values) do
        assert.matches("--graph-format", fails("argument", '"' .. format .. '"', graph.read, text), 1, true)
        assert.equal(value, grundy.node_kayles(text, { format = format }):grundy(), text .. " as " .. format)
      end
    end
  end)

  it("is refused with the cause if it is something else", function()
    for text, cause in pairs(REFUSED) do fails("argument", cause, graph.read, text) end
  end)
end)

describe("text with a `format`", function()
  it("is refused outside that grammar", function()
    for _, case in ipairs {
      { "edges", "a b c", "perhaps a weight" }, { "edges", "Bw", "two vertices" }, { "edges", "a->b", "directed" },
      { "headed", "a,b", "no edge follows" }, { "headed", "a\nb", "two columns" },
      { "counted", "3 3\n1 2", "declares 3 edges, but there are 1" }, { "counted", "3 1\n1 4", "two of the 3" },
      { "counted", "3 2\n0 1\n1 3", "line 3" }, { "counted", "a b\n1 2", "come first" },
      { "counted", "5000 0", "the limit is 4096" }, { "neighbours", "1: 2\n3: -", "line 2" },
      { "neighbours", "1 1", "loop" }, { "matrix", "0 2\n2 0", "only 0 and 1" }, { "matrix", "1 0\n0 0", "loop" },
      { "matrix", "0 1 0\n1 0 0", "no row 3" }, { "matrix", "0 1\n1 0 0", "2 by 2" },
      { "graph6", ":An", "not graph6" }, { "sparse6", "Bw", "not sparse6" }, { "dimacs", "1 2", "p edge" },
      { "dot", "1 2", "`format` must be" }, { "edges", { { 1, 2 } }, "`format` is for text" },
    } do
      fails("argument", case[3], graph.read, case[2], { format = case[1] })
      fails("argument", case[3], grundy.arc_kayles, case[2], { format = case[1] })
    end
  end)
end)

describe("a random graph", function()
  -- Each gives the rows of a graph on 1 to `order`, with the vertices written by `name`.
  local WRITERS = {}
  function WRITERS.edges(edges, _, name, weight)
    local rows = {}
    for i, edge in ipairs(edges) do rows[i] = { name(edge[1]), name(edge[2]), weight() } end
    return rows
  end
  function WRITERS.headed(edges, order, name, weight)
    return { { "parent", "child", weight() and "age" }, table.unpack(WRITERS.edges(edges, order, name, weight)) }
  end
  function WRITERS.counted(edges, order, _, weight)
    return { { order, #edges }, table.unpack(WRITERS.edges(edges, order, tostring, weight)) }
  end
  function WRITERS.neighbours(edges, order, name)
    local rows, is_twice = {}, math.random(2) == 1
    for vertex = 1, order do rows[vertex] = { name(vertex) } end
    for _, edge in ipairs(edges) do
      table.insert(rows[edge[1]], name(edge[2]))
      if is_twice then table.insert(rows[edge[2]], name(edge[1])) end
    end
    return rows
  end
  function WRITERS.matrix(edges, order)
    local rows = {}
    for vertex = 1, order do rows[vertex] = { ("\0"):rep(order):byte(1, -1) } end
    for _, edge in ipairs(edges) do rows[edge[1]][edge[2]], rows[edge[2]][edge[1]] = 1, 1 end
    return rows
  end

  it("in any table is read as itself with its format, and never as another without", function()
    math.randomseed(24)
    local read_unaided = 0
    for _ = 1, 300 do
      local order = math.random(2, 7)
      local edges = graphs.shuffled(graphs.random(order, 0.5), order)
      local name = math.random(2) == 1 and tostring or function(vertex) return "v" .. vertex end
      local weight = math.random(2) == 1 and function() return nil end or function() return math.random(7) end
      for _, format in ipairs(edges[1] and { "edges", "headed", "counted", "neighbours", "matrix" } or {}) do
        local rows, separator = WRITERS[format](edges, order, name, weight), ({ " ", ",", "\t", ";" })[math.random(4)]
        for i, row in ipairs(rows) do rows[i] = table.concat(row, separator) end
        local text = table.concat(rows, "\n")
        local meant = (format == "edges" or format == "headed") and graph.read(edges) or graph.new(edges, order)
        assert.equal(graph.canonical(meant), graph.canonical(graph.read(text, { format = format })), text)
        local is_read, found = pcall(graph.read, text)
        assert(is_read and graph.canonical(found) == graph.canonical(meant) or found:find("^.-bad argument"), text)
        read_unaided = read_unaided + (is_read and 1 or 0)
      end
    end
    assert(read_unaided > 900, read_unaided)
  end)
end)
