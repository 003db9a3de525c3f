--- Knows the formats that are not read, so that none is taken for one that is.

--- How much of the start of a text is looked at.
local HEAD = 4096

--- Each format, and patterns of which one matches in lower case, where every line has "\n" before it.
local MARKS = {
  { "Matrix Market's format", "\n%%%%?matrixmarket" },
  { "KONECT's format for bipartite graphs", "^\n%% *bip%f[%s]" },
  { "DOT", "\n[strict ]*d?i?graph%f[%s{] *[%w_]*%s*{", '\n[strict ]*d?i?graph +"[^"]*"%s*{' },
  { "GML", "\n *graph%s*%[%s" },
  { "XML, such as GraphML or GEXF", "^%s*<%?xml", "^%s*<graphml", "^%s*<gexf" },
  { "JSON with named fields", '^[%s[]*{%s*"[^"]*"%s*:' },
  { "Pajek's format", "\n%*vertices%s", "\n%*edges%s", "\n%*arcs%s" },
  { "Mermaid's format", "^%s*graph +[tl][dbr];?\n", "^%s*flowchart +%l%l;?\n" },
  { "LEDA's format", "\nleda%.graph" },
  { "UCINET's format", "^%s*dl[%s,]+n *=" },
  { "GDF", "\nnodedef>" },
  { "TSPLIB's format", "\ndimension *: *%d.*_section" },
  { "SIF", "^%s*[^%s,;]+[ \t]+p[pd][ \t]+[^%s,;]" },
}

--- The counts of vertices and edges, and then for each vertex a line of its neighbours, which list it in turn.
---@param source grundy.GraphSource
---@return boolean
local function is_metis(source)
  local next_line, vertex, ends, unanswered = source:lines(), 0, 0, {}
  local order, size = select(2, next_line()):match("^%s*(%d+)%s+(%d+)%s*$")
  if not order then return false end
  for _, line in next_line do
    vertex = vertex + 1
    if vertex > tonumber(order) or line:find("[^%d%s]") then return false end
    for word in line:gmatch("%d+") do
      local other = tonumber(word)
      local back = other .. " " .. vertex
      if other <= vertex and not unanswered[back] then return false end
      unanswered[back], unanswered[vertex .. " " .. other], ends = nil, other > vertex or nil, ends + 1
    end
  end
  return vertex > 0 and vertex == tonumber(order) and ends == 2 * tonumber(size) and not next(unanswered)
end

--- A line for each vertex, then one with only `#`, and then the edges between those vertices.
---@param source grundy.GraphSource
---@return boolean
local function is_trivial_graph_format(source)
  local middle, is_vertex = source.text:find("\n#\n", 1, true), {}
  if not middle then return false end
  for word in source.text:sub(1, middle):gmatch("(%S+)[^\n]*") do
    if is_vertex[word] then return false end
    is_vertex[word] = true
  end
  local has_edges = false
  for a, b in source.text:gmatch("(%S+)[ \t]*(%S*)[^\n]*", middle + 3) do
    if a:find("^#") or not (is_vertex[a] and is_vertex[b]) then return false end
    has_edges = true
  end
  return has_edges
end

--- The name of the format, if the text is in one of these.
---@param source grundy.GraphSource
---@return string?
return function(source)
  local head = "\n" .. source.text:sub(1, HEAD):lower()
  for _, format in ipairs(MARKS) do
    for i = 2, #format do
      if head:find(format[i]) then return format[1] end
    end
  end
  return is_metis(source) and "METIS's format" or is_trivial_graph_format(source) and "the Trivial Graph Format" or nil
end
