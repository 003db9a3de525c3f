--- Some text, as the reader of each format takes it: by lines, or by rows of fields.
local core = require "grundy.core"
local fields_of = require "grundy.families.graphs.reading.fields"
local text = require "grundy.support.text"
local vertices = require "grundy.families.graphs.vertices"

local LINES_PER_POLL = 1024

--- In bytes. It has room for all the vertices, with long names.
local LONGEST_ROW = 1 << 20

---@class grundy.GraphSource
---@field text string with "\n" at the end of each line
---@field is_guessed boolean no format was given
---@field _unspaced table<integer, string> the comments seen so far that have no space after their mark
local Source = {}
Source.__index = Source

---@class grundy.GraphRow
---@field number integer of its line
---@field line string
---@field fields string[]
---@field separator string
---@field width integer the number of fields, with any empty ones at the end

--- Why a text is not in a format.
---@class grundy.Misfit
---@field line integer
---@field message string
local Misfit = {}

---@param input string
---@param is_guessed boolean
---@return grundy.GraphSource
function Source.new(input, is_guessed)
  if input:find("\r", 1, true) then input = input:gsub("\r*\n", "\n"):gsub("\r", "\n") end
  input = input:gsub("^\u{feff}", ""):gsub("\u{a0}", " "):gsub("\26%s*$", "") .. "\n"
  return setmetatable({ text = input, is_guessed = is_guessed, _unspaced = {} }, Source)
end

--- Ends a reader, with a message that begins "line 7 ".
---@param line integer
---@param format string
---@param ... any
function Source.refuse(line, format, ...)
  error(setmetatable({ line = line, message = ("line %d %s"):format(line, format:format(...)) }, Misfit))
end

--- The same, and shows the line.
---@param row { number: integer, line: string }
---@param format string
---@param ... any
function Source.refuse_row(row, format, ...)
  Source.refuse(row.number, "is %s, but %s", text.brief(text.cut(row.line, 60)), format:format(...))
end

--- Calls a reader. Returns its misfit, or nil and its results.
---@param reader function
---@param source grundy.GraphSource
---@return grundy.Misfit?
---@return any ...
function Source.attempt(reader, source)
  local results = table.pack(pcall(reader, source))
  if results[1] then return nil, table.unpack(results, 2, results.n) end
  if getmetatable(results[2]) ~= Misfit then error(results[2], 0) end
  return results[2]
end

--- A spreadsheet puts quotes around a comment that has a separator in it.
---@param line string
---@return boolean
local function is_comment(line)
  if line:find("^%w") then return false end
  return line:find("^%s*[#%%]") and not vertices.is_spreadsheet_error(line)
    or (line:find("^%s*//") or line:find('^"[#%%] [^"]*"[%s,;]*$')) ~= nil
end

--- The lines that are neither blank nor comments, with their numbers.
---@return fun(): integer?, string
function Source:lines()
  local next_line, number = self.text:gmatch("([^\n]*)\n"), 0
  return function()
    for line in next_line do
      number = number + 1
      if number % LINES_PER_POLL == 0 then core.poll() end
      if is_comment(line) then
        self._unspaced[number] = line:match("^%s*([#%%][^%s#%%].*)")
      elseif line:find("[^%s,;]") and not line:find("^sep=.$") then
        return number, line
      end
    end
    return nil, ""
  end
end

---@param number integer
---@param line string
---@return grundy.GraphRow
function Source.row(number, line)
  if #line > LONGEST_ROW then Source.refuse(number, "is too long: the limit for a row is 1 MB") end
  local fields, separator, width = fields_of(line)
  if not fields then Source.refuse(number, "%s", separator) end
  return { number = number, line = line, fields = fields, separator = separator, width = width }
end

--- How many columns at the left are empty in the first two rows, as they are beside a table in a spreadsheet.
---@param source grundy.GraphSource
---@return integer
local function margin_of(source)
  local next_line, margin = source:lines(), math.maxinteger
  for _ = 1, 2 do
    local number, line = next_line()
    if number then margin = math.min(margin, select(2, line:match("^[%s,;]*"):gsub("[,;]", ""))) end
  end
  return margin
end

--- The rows that have a field.
---@return fun(): grundy.GraphRow?
function Source:rows()
  local next_line, margin = self:lines(), margin_of(self)
  return function()
    for number, line in next_line do
      local row = Source.row(number, line)
      local fields, empty = row.fields, 0
      while empty < margin and fields[empty + 1] == "" do empty = empty + 1 end
      if empty > 0 then row.fields, row.width = table.move(fields, empty + 1, #fields, 1, {}), row.width - empty end
      if fields[1] then return row end
    end
  end
end

--- A message about the first comment that may be a row whose first vertex begins with the comment's mark.
---@param names? grundy.State[] of the vertices that were read
---@return string?
function Source:edge_among_comments(names)
  if not names or type(names[#names]) ~= "string" then return nil end
  local is_vertex = {}
  for _, name in ipairs(names) do is_vertex[tostring(name)] = true end
  for _, number in ipairs(text.sorted_keys(self._unspaced)) do
    local a, b = table.unpack(fields_of(self._unspaced[number]) or {}, 1, 2)
    a = a and a:gsub(":$", "")
    if is_vertex[a] or b and (is_vertex[b] or b:find("^[#%%].")) and not is_vertex[a:sub(2)] then
      return ("line %d may be a comment, or begin with the vertex %s; put a space after the %s, or quotes around the "
        .. "name"):format(number, text.brief(a), a:sub(1, 1))
    end
  end
end

return Source
