--- The formats with an edge to a row: `edges`, and `headed` and `counted`, in which the first row is something else.
local doubts = require "grundy.families.graphs.reading.doubts"
local header = require "grundy.families.graphs.reading.header"
local inline = require "grundy.families.graphs.reading.inline"
local Source = require "grundy.families.graphs.reading.source"
local text = require "grundy.support.text"
local vertices = require "grundy.families.graphs.vertices"

local edge_list = {}

local number_in, refuse_row = vertices.number_in, Source.refuse_row

---@type grundy.EdgeColumns
local PLAIN_COLUMNS = { from = 1, to = 2, weights = { 3 } }

local IS_NO = { ["false"] = true, no = true }

--- The number in a field, whatever marks its decimals and thousands; 0 for a word that denies; or nil.
---@param field string
---@return number?
local function weight_in(field)
  if IS_NO[field:lower()] or vertices.IS_MISSING[field:lower()] then return 0 end
  return field:find("^[+-]?[%d.]") and tonumber((field:gsub("[,.%%]", ""))) or nil
end

--- What is wrong with the name of an end.
---@param name string
---@param row grundy.GraphRow
---@return string?
local function fault_in_name(name, row)
  if name == "" then return "an edge is two vertices" end
  if not name:find("%W") or row.line:find('"' .. name, 1, true) then return nil end
  if name:find("^%d+%s[%d%s]+$") then return "it mixes spaces with another separator" end
  if name:find("^%d+[,;]%d+$") then return "each edge needs a line of its own, or a dash, as in 1-2,2-3" end
  if name:find(":$") then return "an edge has no colon" end
  if name:find("--", 1, true) or name:find("<->", 1, true) then return "a dash joins two single words" end
end

--- What the rows of a table turned out to hold.
---@class grundy.EdgeTable
---@field edges grundy.Gatherer
---@field rows integer
---@field doubt? string
---@field ragged? grundy.GraphRow the first that has a third field of an integer, or none, unlike the first row
---@field has_integers boolean every row has an integer for its third field
---@field has_weights? boolean a column of weights has a number
---@field has_labels? boolean it has a word

--- Checks what a row has besides its ends.
---@param found grundy.EdgeTable
---@param row grundy.GraphRow
---@param columns grundy.EdgeColumns
---@param top? grundy.GraphRow the header
local function check_rest(found, row, columns, top)
  local fields = row.fields
  if top and #fields > top.width then refuse_row(row, "it has more columns than the header") end
  local third = fields[3]
  if not top and (fields[4] or third and not (weight_in(third) or third:find("^%b{}$"))) then
    refuse_row(row, "an edge is two vertices and perhaps a weight; for other columns, add a header such as "
      .. "source,target,...")
  end
  for _, column in ipairs(columns.weights) do
    local field = fields[column] or ""
    local weight = weight_in(field)
    if weight then found.has_weights = true elseif field ~= "" then found.has_labels = true end
    if weight == 0 and not found.doubt then
      found.doubt = ("line %d has a weight of %s, which may mean that there is no edge"):format(row.number, field)
    end
  end
end

--- Reads an edge from each row. `stops` may end it early, and then there is no result.
---@param next_row fun(): grundy.GraphRow?
---@param columns grundy.EdgeColumns
---@param top? grundy.GraphRow the header
---@param stops? fun(row: grundy.GraphRow, a: string, b: string): boolean?
---@return grundy.EdgeTable?
local function gather(next_row, columns, top, stops)
  local edges, first = vertices.gatherer(Source.refuse), nil
  local found = { edges = edges, rows = 0, has_integers = true }
  for row in next_row do
    local fields = row.fields
    local a, b = fields[columns.from] or "", fields[columns.to] or ""
    if not (top and columns.is_usual and row.line == top.line) then
      if stops and stops(row, a, b) then return nil end
      first = first or row
      if not (edges:has(a) and edges:has(b)) then
        local fault = fault_in_name(a, row) or fault_in_name(b, row)
        if fault then refuse_row(row, "%s", fault) end
        if select(2, header.usual_ends(fields)) == false then
          if top then refuse_row(row, "a header must come first; begin any title above it with #") end
          found.doubt = found.doubt or ("line %d looks like a header, which needs edges below it and only comments "
            .. "above it"):format(row.number)
        end
      end
      if row.separator ~= first.separator and (row.separator .. first.separator):find("[,;-]")
        and not (number_in(a) and number_in(b) and edges:is_numeric()) then
        refuse_row(row, "its columns are not those of line %d; if either is a title, begin it with #", first.number)
      end
      if fields[3] then check_rest(found, row, columns, top) end
      local third = fields[3] or first.fields[3]
      if row.width ~= first.width and third and number_in(third) then found.ragged = found.ragged or row end
      found.has_integers = found.has_integers and fields[3] ~= nil and number_in(fields[3]) ~= nil
      edges:add(row.number, a, b)
      found.rows = found.rows + 1
    end
  end
  return found
end

--- The edges of a text whose lines hold nothing but edges with dashes or brackets. Two on each of several lines could
--- be the ends of one, and are left to be read so, unless the dashes are long.
---@param source grundy.GraphSource
---@return grundy.Gatherer?
local function gather_inline(source)
  local lines, is_table = 0, true
  for _, line in source:lines() do
    local count = inline(line)
    if not count then return nil end
    lines, is_table = lines + 1, is_table and count == 2 and not (line:find("%-%-") or line:find("<%->"))
    if lines > vertices.MOST then break end
  end
  if is_table and lines > 1 then return nil end
  local edges = vertices.gatherer(Source.refuse)
  for number, line in source:lines() do
    if not inline(line, function(a, b) edges:add(number, a, b) end) then
      Source.refuse(number, "has something other than edges, which are all that comes before")
    end
  end
  return edges
end

---@param source grundy.GraphSource
---@return grundy.GraphRow first
---@return fun(): grundy.GraphRow? rest
local function first_row(source)
  local next_row = source:rows()
  return next_row() or Source.refuse(1, "has no edge, and nor has any other") --[[@as grundy.GraphRow]], next_row
end

--- Whether the first row is such as `counted` has, even if the rest do not quite bear it out: the second number is
--- that of the other rows, or is far past all their vertices.
---@param first grundy.GraphRow
---@param found grundy.EdgeTable of all the rows
---@return boolean
local function may_be_counts(first, found)
  local order, size = number_in(first.fields[1]), number_in(first.fields[2])
  if not (order and size and found.rows > 1) or first.separator == "-" then return false end
  local others, largest = 0, 0
  for _, vertex in ipairs(found.edges.list) do
    if vertex.uses > 1 or vertex.place ~= first.number then
      others, largest = others + 1, math.max(largest, vertex.number or 0)
    end
  end
  if order < largest or order < others then return false end
  return size == found.rows - 1 or 2 * size == found.rows - 1 and found.edges:size() <= size + 1
    or others == order and size > order + 1
end

---@param edges grundy.Gatherer
---@return boolean
local function is_first_edge_alone(edges) return edges.list[1].uses == 1 and edges.list[2].uses == 1 end

--- Whether the first edge has words for its ends, and all the others have numbers.
---@param edges grundy.Gatherer
---@return boolean
local function has_words_above_numbers(edges)
  for i, vertex in ipairs(edges.list) do
    if (i <= 2) ~= not vertex.number then return false end
  end
  return #edges.list > 2 and is_first_edge_alone(edges)
end

--- Whether a later vertex begins as the first does, as `node7` does `node1`.
---@param edges grundy.Gatherer
---@return boolean
local function has_kin_of_first(edges)
  local function stem(vertex) return tostring(vertex.name):sub(1, 4):lower() end
  for i = 3, #edges.list do
    if stem(edges.list[i]) == stem(edges.list[1]) then return true end
  end
  return false
end

---@param edges grundy.Gatherer
---@return string?
local function doubt_about(edges) return doubts.of_slips(edges.list) or doubts.of_pairs(edges.list) end

--- The results of a reader. One edge again and again, with a doubt such as a weight of 0, is more likely a matrix.
---@param edges grundy.Gatherer
---@param doubt? string
---@param standing? grundy.Standing if there is no doubt; by default "sure"
---@return grundy.GivenGraph, grundy.Standing, string?
local function reading_of(edges, doubt, standing)
  if doubt and #edges.list == 2 and edges.list[1].uses > 2 then return edges:finish(), "remote" end
  return edges:finish(), doubt and "possible" or standing or "sure", doubt
end

---@type grundy.GraphReader
function edge_list.edges(source)
  local written = gather_inline(source)
  if written then return reading_of(written, doubt_about(written)) end
  local first = first_row(source)
  if not first.fields[2] then refuse_row(first, "an edge is two vertices; if it is a title, begin it with #") end
  local found = assert(gather(source:rows(), PLAIN_COLUMNS))
  local edges, is_usual, are_numbered = found.edges, header.usual_ends(first.fields)
  local is_header = found.rows > 1 and is_first_edge_alone(edges) and (has_words_above_numbers(edges)
    or is_usual and not (are_numbered and has_kin_of_first(edges)))
  if source.is_guessed and (is_header or first.fields[1]:find("^%S+%s*:%s")) then return nil end
  -- Before networkx's data, the two fields are vertices, whatever they look like.
  local has_data = (first.fields[3] or ""):find("^{")
  local doubt = found.doubt or not has_data and doubt_about(edges)
    or found.has_integers and doubts.of_columns(edges.list)
    or may_be_counts(first, found) and ("line %d may be the numbers of vertices and edges"):format(first.number) or nil
  if found.ragged then
    return edges:finish(), "remote", ("line %d has another number of columns than line %d"):format(found.ragged.number,
      first.number)
  end
  return reading_of(edges, doubt)
end

--- A function that is true of a row which shows that the first is no header. Only a usual header may have the name of a
--- vertex, and only an index or words below it let a header have numbers.
---@param top grundy.GraphRow
---@param columns grundy.EdgeColumns
---@return fun(row: grundy.GraphRow, a: string, b: string): boolean
local function denial_of(top, columns)
  local from, to = top.fields[columns.from], top.fields[columns.to]
  local is_numeric, has_weight = number_in(from) or number_in(to), weight_in(top.fields[3] or "")
  local is_unlike = top.separator == "-" or inline(top.line) or (top.fields[3] or ""):find("^{")
    or has_weight and not is_numeric
  return function(_, a, b)
    if columns.is_usual and not columns.are_numbered or top.fields[1] == "" then return false end
    if is_unlike or a == from or a == to or b == from or b == to then return true end
    return is_numeric ~= nil and (number_in(a) or number_in(b)) ~= nil
  end
end

---@type grundy.GraphReader
function edge_list.headed(source)
  local top, next_row = first_row(source)
  local columns = header.columns(top.fields)
  if not top.fields[columns.to] then refuse_row(top, "a header names at least two columns") end
  local found = gather(next_row, columns, top, source.is_guessed and denial_of(top, columns) or nil)
  if not found then return nil end
  if found.rows == 0 then refuse_row(top, "no edge follows that header") end
  local edges, doubt = found.edges, found.doubt or doubt_about(found.edges)
  if columns.is_misleading or found.has_labels and not columns.is_usual then
    doubt = doubt or ("line %d does not say which columns are the ends, as source,target would"):format(top.number)
  end
  local is_sure = columns.is_usual or top.fields[1] == "" or edges:is_numeric()
    or found.has_weights and not number_in(top.fields[columns.from])
  return reading_of(edges, doubt, is_sure and "sure" or "possible")
end

---@type grundy.GraphReader
function edge_list.counted(source)
  local top, next_row = first_row(source)
  local order, size = number_in(top.fields[1]), number_in(top.fields[2] or "")
  if not (order and size and order >= 0) or top.fields[3] or top.separator == "-" then
    refuse_row(top, "the numbers of vertices and of edges come first")
  end
  ---@cast order integer
  ---@cast size integer
  if order > vertices.MOST then
    Source.refuse(top.number, "declares %d vertices, but the limit is %d", order, vertices.MOST)
  end
  local least, has_last, rows = 1, false, 0
  local found = gather(next_row, PLAIN_COLUMNS, nil, function(row, a, b)
    rows = rows + 1
    for _, word in ipairs { a, b } do
      local vertex = number_in(word) or -1
      least, has_last = vertex == 0 and 0 or least, has_last or vertex == order
      if vertex < 0 or vertex > order or has_last and least == 0 then
        if source.is_guessed then return true end
        refuse_row(row, "an edge is two of the %d vertices, which are numbered from 1 or from 0", order)
      end
    end
    return source.is_guessed and rows > 2 * size
  end)
  if not found then return nil end
  local distinct = found.edges:size()
  if size ~= found.rows and not (size == distinct and found.rows == 2 * distinct) then
    if source.is_guessed then return nil end
    Source.refuse(top.number, "declares %s, but there are %d", text.count(size, "edge"), found.rows)
  end
  return found.edges:numbered(least, order), (found.doubt or found.ragged) and "possible" or "sure", found.doubt
end

return edge_list
