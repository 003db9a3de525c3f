--- Edges that need no columns, so that a line may have several: `1-2, 2-3`, `a -- b; b -- c` and `[(1, 2), (2, 3)]`.
local core = require "grundy.core"
local fields_of = require "grundy.families.graphs.reading.fields"

local EDGES_PER_POLL = 4096

local CLOSERS = { ["("] = ")", ["["] = "]", ["{"] = "}" }

--- A name may have a hyphen in it only if the dashes are longer than that, or stand apart.
local WORD, HYPHENATED = "[%w_.'\128-\255]*[%w_\128-\255]", "[%w_.'\128-\255-]*[%w_\128-\255]"
local DASHED = {
  ("^(%s)%%s*%%-%%-%%s*(%s)()"):format(HYPHENATED, HYPHENATED),
  ("^(%s)%%s+%%-%%s+(%s)()"):format(HYPHENATED, HYPHENATED),
  ("^(%s)%%-(%s)()"):format(WORD, WORD),
}

--- The ends of the edge that starts at a place, and where it stops.
---@param line string
---@param at integer
---@return string?, string?, integer?
local function edge_at(line, at)
  local opener = line:sub(at, at)
  if CLOSERS[opener] then
    local group, after = line:match("^(%b" .. opener .. CLOSERS[opener] .. ")()", at)
    local fields = group and fields_of(group:sub(2, -2)) or {}
    local is_pair = #fields == 2 or #fields == 3 and fields[3]:find("^%b{}$")
    if not is_pair or fields[1] == "" or (fields[1] .. fields[2]):find("[:({[]") then return nil end
    return fields[1], fields[2], after
  end
  for _, pattern in ipairs(DASHED) do
    local a, b, after = line:match(pattern, at)
    if a and not line:find("^[^%s,;]", after) and not (a .. " " .. b):find("--", 1, true) then return a, b, after end
  end
end

--- The number of edges on a line, if there is nothing else on it. With no `visit` to call for each, a long line is
--- judged by its start.
---@param line string
---@param visit? fun(a: string, b: string)
---@return integer?
return function(line, visit)
  if line:find("[<\xe2]") then line = line:gsub("<%->", "--"):gsub("–", "--"):gsub("—", "--"):gsub("↔", "--") end
  if line:find("#", 1, true) then line = line:gsub("%s#%f[%s\0].*", "") end
  local whole = line:match("^%s*(%b[])[%s;]*$") or line:match("^%s*(%b{})[%s;]*$") or line:match("^%s*(%b())[%s;]*$")
  if whole and (whole:find("^.%s*[({[]") or select(2, whole:gsub("%w ?%-%-? ?%w", "", 2)) == 2) then
    line = whole:sub(2, -2)
  end
  local count, at = 0, line:find("[^%s,;]")
  while at and (visit or count < EDGES_PER_POLL) do
    local a, b, after = edge_at(line, at)
    if not (a and b) then return nil end
    if visit then visit(a, b) end
    count, at = count + 1, line:find("[^%s,;]", after)
    if count % EDGES_PER_POLL == 0 then core.poll() end
  end
  return count > 0 and count or nil
end
