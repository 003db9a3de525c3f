--- The DIMACS format: `c` comments, `p edge VERTICES EDGES`, and `e A B` for each edge. The PACE challenges leave out
--- the `e`.
local Source = require "grundy.families.graphs.reading.source"
local text = require "grundy.support.text"
local vertices = require "grundy.families.graphs.vertices"

local dimacs = {}

--- The problems whose input is a plain graph. Others, such as `cnf`, `hs` and `sp`, have clauses, sets or arcs.
local IS_ON_GRAPHS = { edge = true, edges = true, col = true, clq = true, graph = true, tw = true, td = true,
  tdp = true, tww = true, vc = true, ds = true, cep = true }

--- Files count each edge once or in both directions, and list it once or twice.
---@param declared number
---@param ends integer[]
---@return boolean
local function has_all_edges(declared, ends)
  if declared == #ends // 2 then return true end
  local seen, distinct = {}, 0
  for i = 1, #ends, 2 do
    local code = math.min(ends[i], ends[i + 1]) * vertices.MOST + math.max(ends[i], ends[i + 1])
    if not seen[code] then seen[code], distinct = true, distinct + 1 end
  end
  return declared == distinct or declared == 2 * distinct
end

--- The lines that are not comments, each with the letter that it begins with and the rest.
---@param source grundy.GraphSource
---@return fun(): { number: integer, line: string }?, string, string
local function records_of(source)
  local next_line = source:lines()
  return function()
    for number, line in next_line do
      local kind, rest = line:lower():match("^%s*(%a*)(.*)$")
      if kind ~= "c" then return { number = number, line = line }, kind, rest end
    end
    return nil, "", ""
  end
end

local PROBLEM = "^%s+(%a+)%s+(%d+)%s+(%d+)"

---@param source grundy.GraphSource
---@return boolean
function dimacs.is_marked(source)
  local _, kind, rest = records_of(source)()
  return kind == "p" and rest:find(PROBLEM) ~= nil
end

---@type grundy.GraphReader
function dimacs.read(source)
  local next_record, ends = records_of(source), {}
  local first, first_kind, counts = next_record()
  first = first or Source.refuse(1, "is a comment, and so are all the others") --[[@as table]]
  local problem, order, declared, more = counts:match(PROBLEM .. "%s*(.*)")
  if first_kind ~= "p" or not problem then Source.refuse_row(first, "DIMACS begins as `p edge 10 15` does") end
  if not IS_ON_GRAPHS[problem] or more ~= "" then
    Source.refuse_row(first, "DIMACS %s is not the format of a graph without directions, as `p edge 10 15` is",
      text.brief(problem))
  end
  if tonumber(order) > vertices.MOST then
    Source.refuse(first.number, "declares %s vertices, but the limit is %d", text.cut(order, 40), vertices.MOST)
  end
  order, declared = tonumber(order) --[[@as integer]], tonumber(declared) --[[@as number]]
  local function add(record, digits)
    local vertex = tonumber(digits)
    if vertex < 1 or vertex > order then
      Source.refuse(record.number, "has vertex %s, which is out of range 1..%d", text.cut(digits, 40), order)
    end
    ends[#ends + 1] = vertex
  end
  for record, kind, rest in next_record do
    local a, b, weight = rest:match("^%s*(%d+)%s+(%d+)%f[%s\0]%s*(.*)")
    if a and (kind == "e" or kind == "") and (weight == "" or kind == "e" and (tonumber(weight) or 0) ~= 0) then
      add(record, a)
      add(record, b)
      if ends[#ends] == ends[#ends - 1] then
        Source.refuse(record.number, "is a loop at %s; a graph here has none", a)
      end
    elseif kind ~= "n" then
      Source.refuse_row(record, "an edge in DIMACS is as `e 1 2`")
    end
  end
  if not has_all_edges(declared, ends) then
    Source.refuse(first.number, "declares %.0f edges, but there are %d", declared, #ends // 2)
  end
  return vertices.joined(ends, order), "sure"
end

return dimacs
