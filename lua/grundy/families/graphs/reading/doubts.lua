--- Signs in the names of a graph's vertices that its text was meant otherwise. Each is a reason to ask for `format`.
local text = require "grundy.support.text"
local vertices = require "grundy.families.graphs.vertices"

local doubts = {}

---@param vertex grundy.Vertex
---@param format string
---@param ... any
---@return string
local function about(vertex, format, ...)
  return ("line %d has %s, %s"):format(vertex.place, text.brief(text.cut(tostring(vertex.name), 40)),
    format:format(...))
end

--- A name without what people let vary: letter case, spaces, full stops and the width of its letters.
---@param name string
---@return string
local function plain(name)
  name = name:gsub("\xef[\xbc\xbd][\x80-\xbf]", function(wide)
    local code = utf8.codepoint(wide) - 0xfee0
    return code < 0x7f and string.char(code) or wide
  end)
  return (name:lower():gsub("[%s.]", ""))
end

--- A name with `?` for each Latin letter that has an accent, and whether any accent was a character of its own.
---@param name string
---@return string
---@return boolean
local function unaccented(name)
  local joined, count = name:gsub("%a\xcc[\x80-\xbf]", "?")
  return joined:gsub("[\xc3-\xc8][\x80-\xbf]", "?"), count > 0
end

--- A name that is no name, one name spelt in two ways, or a word in one row of a table of numbers.
---@param list grundy.Vertex[] by first appearance
---@return string?
function doubts.of_slips(list)
  local spelt, accented, word, numbers, is_stray = {}, { [true] = {}, [false] = {} }, nil, 0, true
  for _, vertex in ipairs(list) do
    if vertex.number then
      numbers = numbers + 1
    else
      local name = plain(tostring(vertex.name))
      if vertices.IS_MISSING[name] or not name:find("[%w\128-\255]") then
        return about(vertex, "which may stand for no vertex")
      end
      local bare, is_apart = unaccented(name)
      local twin = name:find("%a%a%a") and spelt[name] or accented[not is_apart][bare]
      if twin then return about(vertex, "which may be another spelling of %s", text.brief(twin.name)) end
      spelt[name], accented[is_apart][bare], word = vertex, vertex, word or vertex
      is_stray = is_stray and vertex.uses == 1 and vertex.place == word.place
    end
  end
  return word and is_stray and numbers > 1 and about(word, "but the other rows have only numbers") or nil
end

--- The words of a name, if it has several and so might be an edge itself.
---@param vertex grundy.Vertex
---@return string[]?
local function words_in(vertex)
  local words = {}
  for word in tostring(vertex.name):gsub("\xe2\x80[\x93\x94]", "-"):gmatch("[%w_.'\128-\255]+") do
    words[#words + 1] = word
  end
  return words[2] and words
end

--- Rows such as `1-2, 2-3` or `a-b 5`, whose names never recur as those of vertices would.
---@param list grundy.Vertex[]
---@return string?
function doubts.of_pairs(list)
  local seen, is_linked, has_numbers, has_pairs = {}, false, false, false
  for _, vertex in ipairs(list) do
    local words = vertex.uses == 1 and words_in(vertex)
    if words then
      is_linked = is_linked or tostring(vertex.name):find("[-:|/>(<[]") ~= nil
      for _, word in ipairs(words) do is_linked, seen[word] = is_linked or seen[word] ~= nil, true end
      has_pairs = has_pairs or vertex.sides == 2
    elseif vertex.sides == 2 and tonumber(vertex.name) then
      has_numbers = true
    else
      return nil
    end
  end
  return is_linked and has_numbers ~= has_pairs and about(list[1], "which may be an edge, and not one vertex") or nil
end

--- Rows such as `e 1 2` or `1 to 2`, for when the third column is all integers.
---@param list grundy.Vertex[]
---@return string?
function doubts.of_columns(list)
  local word, number
  for _, vertex in ipairs(list) do
    if vertex.number then number = number or vertex else word = word or vertex end
    if vertex.sides == 3 or vertex.sides ~= (vertex.number and number or word).sides then return nil end
  end
  return word and number and word.sides ~= number.sides
    and about(word, "and the two numbers beside it may be the edge; DIMACS begins with a line such as `p edge 10 15`")
    or nil
end

return doubts
