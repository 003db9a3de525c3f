--- Node Kayles and Arc Kayles, as placement games whose cells are vertices. Games on small graphs
--- are solved by rules that they all share, which know a state by its structure. Most larger graphs get
--- rules of their own for normal play, which use the graph's symmetries.
local check = require "grundy.support.check"
local core = require "grundy.core"
local define = require "grundy.families.define"
local errors = require "grundy.support.errors"
local formats = require "grundy.families.graphs.formats"
local layer_game = require "grundy.families.boards.layer"
local lazy = require "grundy.support.lazy"
local sets = require "grundy.families.boards.sets"
local text = require "grundy.support.text"

local read = lazy "grundy.families.graphs.read"
local vertices = lazy "grundy.families.graphs.vertices"

local kayles = {}

---@class grundy.GraphLayer: grundy.Layer
---@field given grundy.GivenGraph
---@field size grundy.SharedSize?

--- The handles for the graphs of up to `order` vertices, by whether they keep the tree.
---@class grundy.SharedSize
---@field order integer the most that a key of some number of words can hold
---@field bytes integer past this the cache starts afresh, so a stream of graphs needs constant memory
---@field takes_edges boolean
---@field games integer how many have been made
---@field handles table<boolean, grundy.Handle>

--- For each number of vertices, what such games share.
---@param takes_edges boolean
---@param sizes integer[][] the order, and the megabytes
---@return table<integer, grundy.SharedSize>
local function shared_sizes(takes_edges, sizes)
  local by_order = {}
  for _, size in ipairs(sizes) do
    local shared = { order = size[1], bytes = size[2] << 20, takes_edges = takes_edges, games = 0, handles = {} }
    for order = 0, size[1] do by_order[order] = by_order[order] or shared end
  end
  return by_order
end

--- On larger graphs, renumbering each part costs one game more than it saves a stream of them.
local SHARED = {
  node_kayles = shared_sizes(false, { { 11, 2 }, { 16, 16 }, { 23, 64 }, { 32, 128 } }),
  arc_kayles = shared_sizes(true, { { 11, 2 }, { 16, 16 }, { 20, 64 } }),
}

--- The list 1 to n, for each n that a game has now.
local NUMBERS = setmetatable({}, { __mode = "v", __index = function(lists, order)
  local list = vertices.numbers(order)
  lists[order] = list
  return list
end })

local GAMES_PER_TRIM = 64

---@param size grundy.SharedSize
local function count_game(size)
  size.games = size.games + 1
  if size.games % GAMES_PER_TRIM > 0 then return end
  for _, handle in pairs(size.handles) do
    if select(3, handle:stats()) > size.bytes and handle:is_idle() then handle:clear() end
  end
end

---@param size grundy.SharedSize
---@param keeps_tree boolean
---@return grundy.Handle
local function handle_of(size, keeps_tree)
  local handle = size.handles[keeps_tree] or core.kayles(size.order, size.takes_edges)
  size.handles[keeps_tree] = handle
  return handle
end

---@param layer grundy.GraphLayer
---@param free integer[]
---@return string
local function graph_on(layer, free)
  local graph, order = layer.given.graph, layer.given.order
  return #free < order and core.graph_without(graph, sets.list_without(NUMBERS[order], sets.of(free))) or graph
end

--- To a store, all small graphs are states of one game. By whether it takes edges.
local DEFINITIONS = { [false] = { "node_kayles" }, [true] = { "arc_kayles" } }

---@param layer grundy.GraphLayer
---@param free integer[]
---@return table
---@return string
local function describe_shared(layer, free) return DEFINITIONS[layer.size.takes_edges], graph_on(layer, free) end

--- Gives nothing while the shared handle is busy, as it may be in a user's `progress`.
---@param layer grundy.GraphLayer
---@param free integer[]
---@return grundy.Handle?
---@return string
local function share(layer, free)
  local handle = handle_of(layer.size --[[@as grundy.SharedSize]], layer.keeps_tree)
  return handle:is_idle() and handle or nil, graph_on(layer, free)
end

--- Whether the input is pairs that number their vertices from 1, and so may have loops.
---@param input any
---@return boolean
local function is_numbered(input)
  if type(input) ~= "table" then return false end
  for _, edge in ipairs(input) do
    local a, b = table.unpack(type(edge) == "table" and edge or {}, 1, 2)
    if a and (type(a) ~= "number" or a < 1) or b and (type(b) ~= "number" or b < 1) then return false end
  end
  return true
end

--- The names that `grundy.graph.read` returned, or others for the same vertices.
---@param name string
---@param names any[]
---@param order integer
---@return grundy.State[]
local function checked_names(name, names, order)
  if #check.list(name, "the names", names) ~= order then
    errors.argument(name, "there are %d names for %d vertices", #names, order)
  end
  local copies, seen = {}, {}
  for i, vertex in ipairs(names) do
    local code, problem = core.encode(vertex)
    if not code then errors.argument(name, "name %d is %s", i, problem) end
    ---@cast code string
    if seen[code] then errors.argument(name, "two vertices are named %s", text.brief(vertex)) end
    seen[code], copies[i] = true, core.decode(code)
  end
  return copies
end

--- The least number that is missing among vertices which are all numbers from 0 or 1 up.
---@param names? grundy.State[] with the numbers first, in order
---@return integer?
local function gap_among(names)
  if not (names and math.type(names[#names]) and math.type(names[1]) and names[1] >= 0) then return nil end
  for i, vertex in ipairs(names) do
    local expected = math.min(names[1] --[[@as integer]], 1) + i - 1
    if vertex ~= expected then return expected end
  end
end

--- The graph of pairs whose vertices are 1 to `count`, or else just those that they name.
---@param name string
---@param edges table
---@param count any
---@return grundy.GivenGraph
---@return boolean may_have_loops
local function from_pairs(name, edges, count)
  local graph, order, ends, _, gap = core.graph_new(edges, count)
  local given, may_have_loops = { graph = graph, order = order, ends = ends }, false
  if not graph then
    may_have_loops = count ~= nil or is_numbered(edges)
    given = may_have_loops and vertices.numbered(name, edges, count, true) or read(name, edges)
    gap = given.gap or gap_among(given.names)
  end
  if gap and not count then
    errors.argument(name, "no pair has vertex %d, which may be isolated or not there. To have it, number the vertices "
      .. "from 1 and say how many there are, as in %s(pairs, n), or use DIMACS. To leave it out, write "
      .. "%s(grundy.graph.read(pairs)), or give the edges as text, such as 1-2,2-4", gap, name, name)
  end
  return given, may_have_loops
end

---@param name string
---@param input any
---@param count any the number of vertices, or their names
---@param format? string
---@return grundy.GivenGraph
---@return boolean may_have_loops
local function graph_from(name, input, count, format)
  if type(input) == "table" and not format then return from_pairs(name, input, count) end
  local given = read(name, input, format)
  if type(count) == "table" then
    given.names = checked_names(name, count, given.order)
  elseif count and vertices.count(name, count) ~= given.order then
    errors.argument(name, "the text has %d vertices, not %d", given.order, count)
  end
  return given, false
end

--- Calls `visit` with the ends of each edge, the lesser first, in the order given.
---@param given grundy.GivenGraph
---@param visit fun(low: integer, high: integer)
local function each_edge(given, visit)
  if not given.ends then
    for _, edge in ipairs((core.graph_edges(given.graph))) do visit(edge[1], edge[2]) end
    return
  end
  for at = 1, #given.ends, 4 do
    local a, b = string.unpack("=I2I2", given.ends, at)
    visit(math.min(a, b) + 1, math.max(a, b) + 1)
    if at % 16384 == 1 then core.poll() end
  end
end

local MOVES = {}

---@param layer grundy.GraphLayer
---@return grundy.CellMove[]
function MOVES.node_kayles(layer)
  local moves = core.graph_rows(layer.given.graph)
  for vertex, neighbours in ipairs(moves) do moves[vertex] = { needs = { vertex }, takes = neighbours } end
  return moves
end

---@param layer grundy.GraphLayer
---@return grundy.CellMove[]
function MOVES.arc_kayles(layer)
  local joined, moves, no_more = {}, {}, {}
  for vertex = 1, layer.given.order do joined[vertex] = {} end
  each_edge(layer.given, function(low, high)
    if sets.has(joined[low], high) then return end
    sets.add(joined[low], high)
    moves[#moves + 1] = { needs = low == high and { low } or { low, high }, takes = no_more }
  end)
  return moves
end

local NEW_HANDLE = {
  node_kayles = function(layer) return core.subgraphs(layer.given.graph, false) end,
  arc_kayles = function(layer) return core.subgraphs(layer.given.graph, true) end,
}

--- The game on a graph that has been read.
---@param name "node_kayles"|"arc_kayles"
---@param given grundy.GivenGraph
---@param about grundy.About
---@param may_have_loops? boolean
---@return grundy.Game
local function game_on(name, given, about, may_have_loops)
  local members = given.names or NUMBERS[given.order]
  local is_simple = not (may_have_loops and name == "arc_kayles")
  local size = is_simple and SHARED[name][given.order] or nil
  if size then count_game(size) end
  return layer_game(name, about, {
    noun = "vertex", members = members, is_numbered = not given.names, find_moves = MOVES[name],
    given = given, size = size, share = size and share, describe_shared = size and describe_shared,
    new_handle = is_simple and NEW_HANDLE[name] or nil,
  })
end

local NOTHING_ABOUT, READING = {}, { format = formats }

---@param name "node_kayles"|"arc_kayles"
---@param input any
---@param count any
---@param about any
---@param more any
---@return grundy.Game
local function new(name, input, count, about, more)
  if more ~= nil then errors.argument(name, "%s is an argument too many", text.brief(more)) end
  if about == nil and type(count) == "table" and type(next(count)) == "string" then count, about = nil, count end
  about = about == nil and NOTHING_ABOUT or check.fields(name, about, define.ABOUT, READING)
  local given, may_have_loops = graph_from(name, input, count, about.format)
  return game_on(name, given, about, may_have_loops)
end

--- A move deletes a vertex and its neighbours.
---@param input string|grundy.State[][] whatever `grundy.graph.read` takes
---@param count? integer|grundy.State[] for pairs from 1, the number of vertices; for text, their names
---@param about? grundy.About|grundy.ReadOptions
---@param more? nil
---@return grundy.Game
function kayles.node_kayles(input, count, about, more) return new("node_kayles", input, count, about, more) end

--- A move deletes both ends of an edge. A loop deletes its one vertex.
---@param input string|grundy.State[][] whatever `grundy.graph.read` takes
---@param count? integer|grundy.State[] for pairs from 1, the number of vertices; for text, their names
---@param about? grundy.About|grundy.ReadOptions
---@param more? nil
---@return grundy.Game
function kayles.arc_kayles(input, count, about, more) return new("arc_kayles", input, count, about, more) end

--- The Grundy value of a small graph in graph6 or sparse6, with no game made for it; nil for other text.
--- It runs inside a query.
---@param name string
---@param typed string
---@return integer?
function kayles.shared_value(name, typed)
  local graph, order = core.graph_read(typed)
  local size = graph and SHARED[name][order]
  if not size then return nil end
  count_game(size)
  return core.value(handle_of(size, false), graph)
end

return kayles
