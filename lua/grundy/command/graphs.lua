--- `node_kayles` and `arc_kayles` as GAME. Each STATE is a graph, and so has a game of its own.
local core = require "grundy.core"
local failures = require "grundy.command.failures"
local grundy = require "grundy"
local read_json = require "grundy.command.read_json"
local text = require "grundy.support.text"

local graphs = {}

--- JSON has a digit or a quote, and graph6 has neither.
---@param typed string
---@return string|table
local function pairs_or_text(typed)
  if not typed:find("^%s*[[{]%s*[[{]%s*[%d\"%-]") then return typed end
  local edges, fault = read_json(typed)
  return edges or failures.usage("%s is not JSON%s", text.brief(text.cut(typed, 60)), fault and ": " .. fault or "")
end

--- The position of one graph.
---@param name string
---@param typed string
---@param given grundy.Summand
---@param is_one_of_many? boolean then a lone edge is more likely a piece of a graph, and is refused
---@return grundy.Position
function graphs.position(name, typed, given, is_one_of_many)
  local format, is_nauty = given.graph_format, not typed:find("[^:?-~]")
  local input = (is_nauty or format) and typed or pairs_or_text(typed)
  local make = grundy[name] --[[@as fun(input: any, options: table?): grundy.Game]]
  local game = make(input, format and { format = format })
  local position = (given.misere and game:misere() or game)()
  local may_be_edge = is_one_of_many and type(input) == "string" and not (is_nauty or format or typed:find("^>>"))
  if may_be_edge and #position:states()[1] == 2 then
    failures.usage("%s is a single edge; give a whole graph as one word, such as 1-2,2-3, or in a file with --file",
      text.brief(typed))
  end
  return position
end

--- The sum of the graphs on a command line.
---@param name string
---@param words string[]
---@param given grundy.Summand
---@return grundy.Position
function graphs.sum(name, words, given)
  if #words == 0 then failures.usage("%s needs a graph: give one such as IheA@GUAo or 1-2,2-3, or --file", name) end
  local sum
  for _, word in ipairs(words) do
    local position, failure = failures.attempt(failures.reading, graphs.position, name, word, given, #words > 1)
    if failure and core.file_kind(word) then
      failures.usage("%s is no graph; to read that file, write --file %s", text.brief(word), word)
    end
    if failure then error(failure, 0) end
    sum = sum and sum + position or position
  end
  return sum
end

return graphs
