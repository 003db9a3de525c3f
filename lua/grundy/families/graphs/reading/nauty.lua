--- The formats graph6 and sparse6, as a file holds them.
local core = require "grundy.core"
local Source = require "grundy.families.graphs.reading.source"
local text = require "grundy.support.text"

local nauty = {}

--- The word of a line, if it is in the characters of these formats. No edge is written in those alone.
---@param line string
---@return string?
local function word_in(line) return line:gsub("^%s*>>%l+6<<", ""):match("^%s*([:&]?[?-~]+)%s*$") end

--- The format that the first line looks like, if it is one of the two.
---@param source grundy.GraphSource
---@return string?
function nauty.format_of(source)
  local word = word_in(select(2, source:lines()()))
  return word and (word:find("^:") and "sparse6" or "graph6")
end

---@param format string
---@return grundy.GraphReader
local function reader_of(format)
  return function(source)
    local next_line = source:lines()
    local number, line = next_line()
    ---@cast number integer
    local word = word_in(line) or ""
    if word:find("^&") then Source.refuse(number, "is digraph6, but graphs here are not directed") end
    if nauty.format_of(source) ~= format then
      Source.refuse_row({ number = number, line = line }, "that is not %s", format)
    end
    local graph, order = core.graph_read(word)
    if not graph then
      Source.refuse(number, "is %s, but as %s it %s%s", text.brief(text.cut(word, 40)), format, order,
        source.is_guessed and ". Nor is it an edge; if it is a title, begin it with #" or "")
    end
    number, line = next_line()
    if number and word_in(line) then
      Source.refuse(number, "is a second graph; read one line at a time, as `grundy solve --each` does")
    end
    if number then Source.refuse(number, "follows a whole graph in %s", format) end
    return { graph = graph, order = order }, "sure"
  end
end

nauty.graph6, nauty.sparse6 = reader_of "graph6", reader_of "sparse6"

return nauty
