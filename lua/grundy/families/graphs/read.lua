--- Reads a graph as people hold it: pairs in a list, or text in one of several formats.
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local lazy = require "grundy.support.lazy"
local text = require "grundy.support.text"
local vertices = require "grundy.families.graphs.vertices"

local from_text = lazy "grundy.families.graphs.reading"

---@param name string the function that the user called
---@param input any
---@param format? string
---@return grundy.GivenGraph
return function(name, input, format)
  if type(input) == "string" then
    local graph, order = core.graph_read(format and "" or input)
    return graph and { graph = graph, order = order } or from_text(name, input, format)
  end
  if type(input) ~= "table" then
    errors.argument(name, "a graph is a list of pairs, or text such as graph6, not %s", text.brief(input))
  end
  if format then errors.argument(name, "`format` is for text, and this is a list") end
  local edges = vertices.gatherer(function(place, fault, ...)
    errors.argument(name, "edge %d %s", place, fault:format(...))
  end)
  vertices.each_pair(name, input, function(place, a, b) edges:add(place, a, b) end)
  return edges:finish()
end
