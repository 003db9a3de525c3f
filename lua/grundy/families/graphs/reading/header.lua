--- What a row says of the columns below it, if it is a header.
local header = {}

--- The usual names of the two ends, without what stands around them, as "Node" and "Id" do in FromNodeId.
local SIDES = { source = 1, src = 1, from = 1, origin = 1, target = 2, dst = 2, dest = 2, destination = 2, to = 2 }

--- These are usual too, but only with something around them, as in `node1`.
local NUMBERED_SIDES = { ["1"] = 1, a = 1, u = 1, ["2"] = 2, b = 2, v = 2 }

--- The names of a column that only numbers the rows.
local IS_INDEX = { [""] = true, id = true, index = true, key = true, unnamed0 = true }

--- The names of a column that holds no vertex.
local IS_MEASURE = { weight = true, cost = true, length = true, distance = true, degree = true }

---@param field string
---@return string
local function plain(field) return (field:lower():gsub("[^%w\128-\255]", "")) end

--- The columns of the two ends, if a row has usual names for them; and whether those are such as vertices have too.
---@param fields string[]
---@return integer[]?
---@return boolean? are_numbered
function header.usual_ends(fields)
  local named, numbered = {}, {}
  for i = #fields, 1, -1 do
    local word = plain(fields[i])
    local rest, count = word:gsub("node", ""):gsub("vertex", ""):gsub("id$", ""):gsub("name$", "")
    if SIDES[rest] then named[SIDES[rest]] = i end
    if NUMBERED_SIDES[rest] and #rest + count < #word then numbered[NUMBERED_SIDES[rest]] = i end
  end
  if named[1] and named[2] then return named, false end
  if numbered[1] and numbered[2] then return numbered, true end
end

--- Where a table has its edges.
---@class grundy.EdgeColumns
---@field from integer
---@field to integer
---@field weights integer[] the columns that may say whether there is an edge at all
---@field is_usual? boolean the header has usual names for the ends
---@field are_numbered? boolean those are as `node1` and `node2`
---@field is_misleading? boolean it has none, and its names show that the edge is not in the columns taken for it

--- Without usual names, the ends are the first two columns after any index.
---@param fields string[]
---@return grundy.EdgeColumns
function header.columns(fields)
  local ends, are_numbered = header.usual_ends(fields)
  local is_indexed = #fields > 2 and IS_INDEX[plain(fields[1])]
  local from, to = table.unpack(ends or is_indexed and { 2, 3 } or { 1, 2 })
  local weights, others, is_misleading = {}, {}, false
  for i, field in ipairs(fields) do
    local word = plain(field)
    if i == from or i == to then
      is_misleading = is_misleading or IS_MEASURE[word]
    elseif not IS_INDEX[word] then
      -- A column that is named as the second is, as in `neighbour1,neighbour2`, holds vertices too.
      is_misleading = is_misleading or word:match("^%D+") == (plain(fields[to]):match("^%D+") or "")
      table.insert(word == "weight" and weights or others, i)
    end
  end
  return { from = from, to = to, weights = weights[1] and weights or others, is_usual = ends ~= nil,
    are_numbered = are_numbered, is_misleading = not ends and is_misleading }
end

return header
