--- From the vertices as users give them, numbered or named, to a graph.
local check = require "grundy.support.check"
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local text = require "grundy.support.text"

local vertices = { MOST = 4096 }

local EDGES_PER_POLL = 4096

--- A graph, with what its graph6 text leaves out.
---@class grundy.GivenGraph
---@field graph grundy.Graph6
---@field order integer
---@field size? integer the number of edges
---@field gap? integer the least vertex that no edge has
---@field names? grundy.State[] by default 1 to `order`
---@field ends? string of the edges as they were given, loops too: two bytes for each, counted from 0

--- The list 1, 2, ..., `order`.
---@param order integer
---@return integer[]
function vertices.numbers(order)
  local list = {}
  for vertex = 1, order do list[vertex] = vertex end
  return list
end

--- A number of vertices that a graph may have.
---@param name string the function that the user called
---@param order any
---@return integer
function vertices.count(name, order)
  order = check.integer(name, "the number of vertices", order, 0)
  if order > vertices.MOST then
    errors.argument(name, "the number of vertices is %d, but the limit is %d", order, vertices.MOST)
  end
  return order
end

---@param name string
---@param what string
---@param vertex any
---@param order integer
---@return integer
function vertices.checked(name, what, vertex, order)
  vertex = check.integer(name, what, vertex)
  if vertex >= 1 and vertex <= order then return vertex end
  return errors.argument(name, "%s is %d, which is out of range 1..%d", what, vertex, order) --[[@as integer]]
end

--- The graph of a flat list of the ends of edges, from 1 to `order`.
---@param ends integer[]
---@param order integer
---@param names? grundy.State[]
---@return grundy.GivenGraph
function vertices.joined(ends, order, names)
  local graph, _, packed, size, gap = core.graph_join(ends, order)
  return { graph = graph, order = order, names = names, ends = packed, size = size, gap = gap }
end

---@param edge table
---@return boolean
local function has_third_key(edge)
  for key in next, edge do
    if key ~= 1 and key ~= 2 then return true end
  end
  return false
end

--- Calls `visit` with the place and the two ends of each pair in a list.
---@param name string
---@param edges any
---@param visit fun(place: integer, a: any, b: any)
function vertices.each_pair(name, edges, visit)
  for i, edge in ipairs(check.list(name, "the edges", edges)) do
    if type(edge) ~= "table" or #edge ~= 2 or has_third_key(edge) then
      errors.argument(name, "edge %d must be two vertices, such as {1, 2}, not %s", i, text.brief(edge))
    end
    visit(i, edge[1], edge[2])
    if i % EDGES_PER_POLL == 0 then core.poll() end
  end
end

--- The graph of pairs of the vertices 1 to `order`, by default the largest.
---@param name string
---@param edges any
---@param order any
---@param allows_loops? boolean
---@return grundy.GivenGraph
function vertices.numbered(name, edges, order, allows_loops)
  order = order and vertices.count(name, order)
  local most, largest, ends = order or vertices.MOST, 0, {}
  local function add(place, vertex)
    if math.type(vertex) ~= "integer" then vertex = check.integer(name, "a vertex of edge " .. place, vertex) end
    if vertex < 1 or vertex > most then
      errors.argument(name, "edge %d has vertex %d, which is out of range 1..%d", place, vertex, most)
    end
    ends[#ends + 1], largest = vertex, math.max(largest, vertex)
  end
  vertices.each_pair(name, edges, function(place, a, b)
    add(place, a)
    add(place, b)
    if a == b and not allows_loops then errors.argument(name, "edge %d is a loop at vertex %d", place, a) end
  end)
  return vertices.joined(ends, order or largest)
end

--- The integer that a word spells, even as a program that holds it in a float writes it: 7.0, 7.00e+00.
---@param word string
---@return integer?
function vertices.number_in(word)
  local number = (word:find("^[+-]?%d+$") or word:find("^[+-]?%d+%.0+$") or word:find("^[+-]?%d%.?%d*[eE]%+%d+$"))
    and tonumber(word)
  if math.type(number) == "float" and math.abs(number --[[@as number]]) >= 2 ^ 53 then return nil end
  return number and math.tointeger(number) or nil
end

--- Whether text begins with a cell such as #REF! or #N/A.
---@param words string
---@return boolean
function vertices.is_spreadsheet_error(words) return (words:find("^#%u[%u/0]+[!?]") or words:find("^#N/A")) ~= nil end

--- What programs write where a value is missing.
vertices.IS_MISSING = { nan = true, inf = true, na = true, ["n/a"] = true, null = true, none = true }

--- Gathers edges between named vertices. In the graph, numbers come first and in order, and then the other names by
--- first appearance.
---@class grundy.Gatherer
---@field list grundy.Vertex[] by first appearance
---@field _words integer how many of those are not numbers
---@field _refuse fun(place: integer, format: string, ...: any)
---@field _by_word table<any, grundy.Vertex>
---@field _by_key table<integer|string, grundy.Vertex>
---@field _ends integer[] as places in `list`
local Gatherer = {}
Gatherer.__index = Gatherer

---@class grundy.Vertex
---@field name grundy.State
---@field number? integer
---@field index integer in the gatherer's list
---@field place integer the line, or the pair of a list, in which it first appears
---@field uses integer how many edges were given with it
---@field sides integer 1 if it has only been their first end, 2 if only the second, and 3 if both

---@param refuse fun(place: integer, format: string, ...: any) raises an error about a line, or a pair of a list
---@return grundy.Gatherer
function vertices.gatherer(refuse)
  return setmetatable({ list = {}, _words = 0, _refuse = refuse, _by_word = {}, _by_key = {}, _ends = {} }, Gatherer)
end

--- The vertex of a name, which is added if it is new. Digits with a zero in front, such as the bits that name a cube's
--- corner, keep their spelling.
---@param place integer
---@param word any
---@return grundy.Vertex
function Gatherer:vertex(place, word)
  if self._by_word[word] then return self._by_word[word] end
  local code, problem = core.encode(word)
  if not code then self._refuse(place, "has a vertex that is %s", problem) end
  local number = type(word) == "number" and math.tointeger(word) or type(word) == "string" and vertices.number_in(word)
  local name = number and not tostring(word):find("^0%d+$") and number or core.decode(code --[[@as string]])
  local key = number or code --[[@as string]]
  local vertex = self._by_key[key]
  if not vertex then
    if #self.list == vertices.MOST then self._refuse(place, "goes past the limit of %d vertices", vertices.MOST) end
    vertex = { name = name, number = number or nil, index = #self.list + 1, place = place, uses = 0, sides = 0 }
    self._by_key[key], self.list[vertex.index], self._words = vertex, vertex, self._words + (number and 0 or 1)
  elseif number and vertex.name ~= name then
    self._refuse(place, "has %s, and another has %s; spell each vertex in one way, or put a letter before each name",
      name, vertex.name)
  end
  self._by_word[word] = vertex
  return vertex
end

---@param place integer
---@param a any
---@param b any
function Gatherer:add(place, a, b)
  local from, to = self._by_word[a] or self:vertex(place, a), self._by_word[b] or self:vertex(place, b)
  if from == to then self._refuse(place, "is a loop at %s; a graph here has none", text.brief(from.name)) end
  from.uses, from.sides, to.uses, to.sides = from.uses + 1, from.sides | 1, to.uses + 1, to.sides | 2
  local ends = self._ends
  ends[#ends + 1] = from.index
  ends[#ends + 1] = to.index
end

---@param word string
---@return boolean
function Gatherer:has(word) return self._by_word[word] ~= nil end

--- Whether all the vertices so far are numbers.
---@return boolean
function Gatherer:is_numeric() return self._words == 0 end

--- The number of edges, without repeats.
---@return integer
function Gatherer:size() return vertices.joined(self._ends, #self.list).size end

--- The graph in which the vertex at each place in the list gets a number.
---@param self grundy.Gatherer
---@param numbers integer[]
---@param names grundy.State[] by those numbers
---@return grundy.GivenGraph
local function renumbered(self, numbers, names)
  local ends = {}
  for i, index in ipairs(self._ends) do ends[i] = numbers[index] end
  return vertices.joined(ends, #names, names)
end

---@return grundy.GivenGraph
function Gatherer:finish()
  local sorted, numbers, names = table.move(self.list, 1, #self.list, 1, {}), {}, {}
  table.sort(sorted, function(a, b)
    if a.number and b.number then return a.number < b.number end
    if a.number or b.number then return a.number ~= nil end
    return a.index < b.index
  end)
  for number, vertex in ipairs(sorted) do
    local word = type(vertex.name) == "string" and tostring(vertex.name) or ""
    if sorted[1].number and vertices.IS_MISSING[word:lower()] or vertices.is_spreadsheet_error(word) then
      self._refuse(vertex.place, "has %s in place of a vertex", word)
    end
    names[number], numbers[vertex.index] = vertex.name, number
  end
  return renumbered(self, numbers, names)
end

--- The graph on so many numbers from `least` on, which include all the vertices.
---@param least integer
---@param order integer
---@return grundy.GivenGraph
function Gatherer:numbered(least, order)
  local numbers, names = {}, {}
  for number = 1, order do names[number] = number + least - 1 end
  for index, vertex in ipairs(self.list) do numbers[index] = vertex.number - least + 1 end
  return renumbered(self, numbers, names)
end

return vertices
