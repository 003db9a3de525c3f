--- Text as a graph. Each format has a reader, which refuses what is outside its grammar. With no format given, all of
--- them try, and the text is read only if one is sure of it and none that it may be in gives another graph.
local adjacency = require "grundy.families.graphs.reading.adjacency"
local dimacs = require "grundy.families.graphs.reading.dimacs"
local edge_list = require "grundy.families.graphs.reading.edge_list"
local errors = require "grundy.support.errors"
local foreign = require "grundy.families.graphs.reading.foreign"
local formats = require "grundy.families.graphs.formats"
local nauty = require "grundy.families.graphs.reading.nauty"
local Source = require "grundy.families.graphs.reading.source"
local text = require "grundy.support.text"

--- How likely it is that a text which fits a format was meant in it. A "possible" reading stands against others, but
--- is not enough by itself. A "remote" one does neither, and is only suggested.
---@alias grundy.Standing "sure"|"possible"|"remote"

--- While the format is being guessed, a reader may give up early and return nothing. It may say why it is not sure.
---@alias grundy.GraphReader fun(source: grundy.GraphSource): grundy.GivenGraph?, grundy.Standing?, string?

---@type table<string, grundy.GraphReader>
local READERS = {
  edges = edge_list.edges, headed = edge_list.headed, counted = edge_list.counted,
  neighbours = adjacency.neighbours, matrix = adjacency.matrix,
  graph6 = nauty.graph6, sparse6 = nauty.sparse6, dimacs = dimacs.read,
}

---@class grundy.GraphReading
---@field format string
---@field given grundy.GivenGraph
---@field standing grundy.Standing
---@field doubt? string

--- The readings of a text, and the fault that the reader which got furthest found in it.
---@param source grundy.GraphSource
---@param tried string[]
---@return grundy.GraphReading[]
---@return grundy.Misfit?
local function readings_of(source, tried)
  local readings, furthest = {}, nil
  for _, format in ipairs(tried) do
    local misfit, given, standing, doubt = Source.attempt(READERS[format], source)
    if given then readings[#readings + 1] = { format = format, given = given, standing = standing, doubt = doubt } end
    -- Text gets far as a matrix only if it has the look of one, so that reader wins a tie.
    if misfit and misfit.line + (format == "matrix" and 1 or 0) > (furthest and furthest.line or 0) then
      furthest = misfit
    end
  end
  return readings, furthest
end

---@param reading grundy.GraphReading
---@return string
local function described(reading)
  local order, size = reading.given.order, reading.given.size --[[@as integer]]
  return ('as "%s" it has %d %s and %s%s'):format(reading.format, order, order == 1 and "vertex" or "vertices",
    text.count(size, "edge"), reading.doubt and ", though " .. reading.doubt or "")
end

---@param format string
---@return string
local function option_for(format)
  return ('give format = "%s", or --graph-format %s to the command'):format(format, format)
end

--- The one graph of some readings, or nil and why there is none.
---@param readings grundy.GraphReading[]
---@param misfit grundy.Misfit?
---@return grundy.GivenGraph?
---@return string?
local function agreed(readings, misfit)
  local rivals, is_sure, differ, doubted = {}, false, false, nil
  for _, reading in ipairs(readings) do
    if reading.standing ~= "remote" then
      rivals[#rivals + 1] = reading
      differ = differ or reading.given.graph ~= rivals[1].given.graph
    end
    is_sure, doubted = is_sure or reading.standing == "sure", doubted or reading.doubt and reading
  end
  if differ then
    local each = {}
    for i, reading in ipairs(rivals) do each[i] = described(reading) end
    return nil, ("the text can be read in more than one way: %s. Choose one with `format`, or with --graph-format in "
      .. "the command"):format(table.concat(each, "; "))
  end
  if is_sure then return rivals[1].given end
  if doubted then return nil, ("%s; to read it as it stands, %s"):format(doubted.doubt, option_for(doubted.format)) end
  local fault, last = misfit and misfit.message or "the format of the text is not clear", readings[#readings]
  return nil, last and ('%s. If the text is meant as "%s", %s'):format(fault, last.format, option_for(last.format))
    or fault
end

local TABULAR = { table.unpack(formats, 1, 5) }

--- The formats that are worth trying. Those with a mark of their own need no rival.
---@param source grundy.GraphSource
---@return string[]
local function candidates(source)
  local marked = dimacs.is_marked(source) and "dimacs" or nauty.format_of(source)
  return marked and { marked } or TABULAR
end

---@param source grundy.GraphSource
---@param format? string
---@return grundy.GivenGraph?
---@return string? fault
local function read(source, format)
  if not source:lines()() then return nil, "the text holds no graph" end
  local other = not format and foreign(source)
  if other then
    return nil, ("the text is in %s, which is not read here; the formats are %s"):format(other,
      table.concat(formats, ", "))
  end
  local readings, misfit = readings_of(source, format and { format } or candidates(source))
  if format and readings[1] then readings[1].standing = "sure" end
  local given, fault = agreed(readings, misfit)
  if given then fault = source:edge_among_comments(given.names) end
  return not fault and given or nil, fault
end

---@param name string the function that the user called
---@param input string
---@param format? string
---@return grundy.GivenGraph
return function(name, input, format)
  if input:find("\0", 1, true) then errors.argument(name, "the text has zero bytes; save it as UTF-8, not UTF-16") end
  local given, fault = read(Source.new(input, format == nil), format)
  return given or errors.argument(name, "%s", fault) --[[@as grundy.GivenGraph]]
end
