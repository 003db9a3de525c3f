--- The formats with a vertex to a row: `neighbours` and `matrix`.
local doubts = require "grundy.families.graphs.reading.doubts"
local Source = require "grundy.families.graphs.reading.source"
local vertices = require "grundy.families.graphs.vertices"

local adjacency = {}

local refuse_row = Source.refuse_row

--- A line as a vertex and then its neighbours, which may be in brackets after a colon.
---@param number integer
---@param line string
---@return string[]
---@return boolean has_colon
local function list_in(number, line)
  local head, rest = line:match('^%s*"([^"]*)"%s*:(.*)')
  if not head then head, rest = line:match('^([^:,;"]*):(.*)') end
  local row = Source.row(number, rest and (rest:match("^%s*[({[](.*)[]})][%s,;]*$") or rest) or line)
  local list = { head and head:match("^%s*(.*%S)") or head }
  for _, field in ipairs(row.fields) do list[#list + 1] = field ~= "" and field or nil end
  for _, name in ipairs(list) do
    local is_plain = not name:find("%W") and name ~= "" or line:find('"' .. name .. '"', 1, true)
    if row.separator == "-" or not is_plain and (not name:find("[%w\128-\255]") or name:find("[:,;(){}[%]]")
      or name:find("--", 1, true) or name:find("^%d+%s[%d%s]+$")) then
      refuse_row({ number = number, line = line }, "a row of neighbours is a vertex, perhaps a colon, and vertices")
    end
  end
  return list, head ~= nil
end

--- Whether the vertices are all the numbers from 0 or 1 up to some other.
---@param list grundy.Vertex[]
---@return boolean
local function is_range(list)
  local least, most = math.maxinteger, 0
  for _, vertex in ipairs(list) do
    if not vertex.number then return false end
    least, most = math.min(least, vertex.number), math.max(most, vertex.number)
  end
  return (least == 0 or least == 1) and most - least + 1 == #list
end

--- Whether the vertices are all numbers, or all single words.
---@param list grundy.Vertex[]
---@return boolean
local function are_alike(list)
  for _, vertex in ipairs(list) do
    if not vertex.number ~= not list[1].number or tostring(vertex.name):find("[^%w_\128-\255]") then return false end
  end
  return true
end

--- Without colons, only the shape of the whole tells these rows from edges with weights, or from edges cut short: every
--- vertex has one row, and each edge is listed at one end, or each at both.
---@type grundy.GraphReader
function adjacency.neighbours(source)
  local edges, has_row = vertices.gatherer(Source.refuse), {}
  local rows, heads, colons, listed, widest, first_width = 0, 0, 0, 0, 0, nil
  for number, line in source:lines() do
    local list, has_colon = list_in(number, line)
    if list[1] then
      local head, seen = edges:vertex(number, list[1]), {}
      if has_row[head] and source.is_guessed and not has_colon then return nil end
      rows, heads, colons = rows + 1, heads + (has_row[head] and 0 or 1), colons + (has_colon and 1 or 0)
      has_row[head], listed = true, listed + #list - 1
      widest, first_width = math.max(widest, #list), first_width or #list
      for i = 2, #list do
        if seen[list[i]] and source.is_guessed then return nil end
        seen[list[i]] = true
        edges:add(number, list[1], list[i])
      end
    end
  end
  local size, is_closed, doubt = edges:size(), heads == #edges.list, doubts.of_slips(edges.list)
  if size == 0 and colons == 0 and source.is_guessed then return nil end
  local is_even, standing = listed == size or listed == 2 * size, "remote"
  if colons > 0 and colons == rows then
    standing = (is_closed or are_alike(edges.list)) and not doubt and "sure" or "possible"
  elseif colons == 0 and is_closed and is_even and widest > 2 and first_width > 1 then
    standing = doubt and "possible" or "sure"
  elseif colons == 0 and widest > 2 and (is_closed or is_even and is_range(edges.list)) then
    standing = "possible"
  end
  return edges:finish(), standing, standing ~= "remote" and doubt or nil
end

--- The entries of a row, which may be in brackets, or run together as in 0110.
---@param number integer
---@param line string
---@return string[]
local function entries_in(number, line)
  local fields = Source.row(number, line:find("^%s*%[") and line:gsub("[][]", " ") or line).fields
  if #fields > 1 or not (fields[1] or ""):find("^[01]+$") then return fields end
  local digits = {}
  for digit in fields[1]:gmatch(".") do digits[#digits + 1] = digit end
  return digits
end

--- How many entries are neither 0 nor 1.
---@param entries string[]
---@return integer
local function count_others(entries)
  local count = 0
  for _, entry in ipairs(entries) do
    if tonumber(entry) ~= 0 and tonumber(entry) ~= 1 then count = count + 1 end
  end
  return count
end

--- The columns may have names above them, after an empty corner or none, and then each row may begin with its own.
---@type grundy.GraphReader
function adjacency.matrix(source)
  local next_line, edges, rows = source:lines(), vertices.gatherer(Source.refuse), {}
  local top, line = next_line()
  ---@cast top integer
  local first = entries_in(top, line)
  local labels = count_others(first) > (#first > 3 and 1 or 0)
    and table.move(first, first[1] == "" and 2 or 1, #first, 1, {})
  local names = labels or vertices.numbers(#first)
  for _, name in ipairs(names) do edges:vertex(top, name) end
  if #edges.list < #names and source.is_guessed then return nil end
  if #edges.list < #names then Source.refuse(top, "has one name for two columns") end
  for number, written in labels and next_line or source:lines() do
    local entries, vertex, row = entries_in(number, written), #rows + 1, { number = number, line = written }
    if labels and #entries == #names + 1 and entries[1] == names[vertex] then table.remove(entries, 1) end
    local fault = (#entries ~= #names or vertex > #names) and ("the matrix is %d by %d"):format(#names, #names)
      or count_others(entries) > 0 and "a matrix has only 0 and 1"
    if fault and source.is_guessed and (#entries < 4 or count_others(entries) > 1) then return nil end
    if fault then refuse_row(row, "%s", fault) end
    local bits = {}
    for column, entry in ipairs(entries) do
      local has_edge = tonumber(entry) == 1
      if column < vertex and has_edge ~= (rows[column]:sub(vertex, vertex) == "1") then
        Source.refuse(number, "differs from column %d in entry %d, but the matrix of a graph here is symmetric", vertex,
          column)
      end
      if has_edge and column >= vertex then edges:add(number, names[vertex], names[column]) end
      bits[column] = has_edge and "1" or "0"
    end
    rows[vertex] = table.concat(bits)
  end
  if #rows < #names and source.is_guessed then return nil end
  if #rows < #names then Source.refuse(top, "has %d columns, but there is no row %d", #names, #rows + 1) end
  return edges:finish(), #rows > 1 and "sure" or "remote"
end

return adjacency
