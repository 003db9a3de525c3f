--- Plain values and numbers as text for people.
local natives = require "grundy.support.natives"

local text = {}

local KEYWORDS = {}
for word in ([[and break do else elseif end false for function goto if in local nil not or repeat
  return then true until while]]):gmatch("%a+") do
  KEYWORDS[word] = true
end

--- Numbers in order, then everything else by its text.
---@param a any
---@param b any
---@return boolean
local function key_order(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  if type(a) == "number" then return a < b end
  return tostring(a) < tostring(b)
end

--- A table's keys in a fixed order.
---@param fields table
---@return any[]
function text.sorted_keys(fields)
  local keys = {}
  for key in next, fields do keys[#keys + 1] = key end
  table.sort(keys, key_order)
  return keys
end

--- Whether a table is a list of integers from 0, as most states are. `table.concat` writes those quickly.
---@param value table
---@return boolean
function text.is_counts(value)
  local place, kind = 0, math.type
  for key, item in next, value do
    place = place + 1
    if key ~= place or kind(item) ~= "integer" or item < 0 then return false end
  end
  return true
end

---@param value any
---@param inside table<table, boolean> the tables that contain this one
---@param allowance { tables: number } how many more to write out; one table may stand in very many places
---@return string
local function literal(value, inside, allowance)
  if type(value) == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  if math.type(value) == "integer" then return ("%q"):format(value) end
  value = natives.data_of(value) or value
  local metatable = debug.getmetatable(value)
  if type(value) ~= "table" or metatable and metatable.__tostring then return tostring(value) end
  if inside[value] or allowance.tables == 0 then return "{...}" end
  allowance.tables = allowance.tables - 1
  if not metatable and text.is_counts(value) then return "{" .. table.concat(value, ", ") .. "}" end
  inside[value] = true
  local items, length = {}, 0
  while rawget(value, length + 1) ~= nil do
    length = length + 1
    items[length] = literal(value[length], inside, allowance)
  end
  local others = {}
  for key, item in next, value do
    if math.type(key) ~= "integer" or key < 1 or key > length then others[key] = item end
  end
  for _, key in ipairs(text.sorted_keys(others)) do
    local is_name = type(key) == "string" and key:match("^[%a_][%w_]*$") and not KEYWORDS[key]
    local name = is_name and key or "[" .. literal(key, inside, allowance) .. "]"
    items[#items + 1] = name .. " = " .. literal(others[key], inside, allowance)
  end
  inside[value] = nil
  return "{" .. table.concat(items, ", ") .. "}"
end

--- A value as Lua source, on one line. An object with `__tostring` speaks for itself.
---@param value any
---@return string
function text.literal(value) return literal(value, {}, { tables = math.huge }) end

--- The characters of a line; its bytes, if it is not UTF-8.
---@param line string
---@return integer
function text.width(line) return utf8.len(line) or #line end

--- At most `most` characters of a line, with an ellipsis if it was longer.
---@param line string
---@param most integer
---@return string
function text.cut(line, most)
  if text.width(line) <= most then return line end
  return line:sub(1, (utf8.len(line) and utf8.offset(line, most - 2) or most - 2) - 1) .. "..."
end

--- Puts U+FFFD for each byte that is not part of a character, and for the two characters XML forbids.
---@param bytes string
---@return string
function text.valid_utf8(bytes)
  local pieces, from = {}, 1
  while true do
    local _, bad = utf8.len(bytes, from)
    pieces[#pieces + 1] = bytes:sub(from, bad and bad - 1)
    if not bad then return (table.concat(pieces, "\u{FFFD}"):gsub("\xEF\xBF[\xBE\xBF]", "\u{FFFD}")) end
    from = bad + 1
  end
end

--- Valid UTF-8, with a space for each run of control characters.
---@param bytes string
---@return string
function text.one_line(bytes)
  return (text.valid_utf8(bytes):gsub("\xC2[\x80-\x9F]", " "):gsub("[\0-\31\127]+", " "))
end

--- Which of the library's objects a value is, if any: "game", "position", "move", "table" and so on.
---@param value any
---@return string?
function text.kind(value)
  local name = rawget(debug.getmetatable(value) or {}, "__name")
  return type(name) == "string" and name:match("^grundy%.(.*)") or nil
end

--- A value as a message quotes it.
---@param value any
---@return string
function text.brief(value)
  local kind = text.kind(value)
  if kind == "game" then return value.name and "the game " .. value.name or "a game" end
  if kind == "table" then return "a table of values" end
  local shown = text.cut(literal(value, {}, { tables = 200 }), 200)
  return (kind == "position" or kind == "move") and ("the %s %s"):format(kind, shown) or shown
end

--- The `__concat` of objects that print.
---@param a any
---@param b any
---@return string
function text.concat(a, b) return tostring(a) .. tostring(b) end

--- "1 move", "2 moves".
---@param count integer
---@param noun string
---@return string
function text.count(count, noun) return ("%d %s%s"):format(count, noun, count == 1 and "" or "s") end

--- Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
---@param a string
---@param b string
---@return integer
local function edit_distance(a, b)
  local rows = {}
  for i = 0, #a do
    rows[i] = { [0] = i }
    for j = 1, #b do
      local best = j
      if i > 0 then
        local replace = rows[i - 1][j - 1] + (a:byte(i) == b:byte(j) and 0 or 1)
        best = math.min(rows[i - 1][j] + 1, rows[i][j - 1] + 1, replace)
      end
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        best = math.min(best, rows[i - 2][j - 2] + 1)
      end
      rows[i][j] = best
    end
  end
  return rows[#a][#b]
end

--- The name that is nearest to a mistyped word, and whether it is near enough to be what was meant.
---@param word string
---@param names string[]
---@return string? name
---@return boolean close
function text.nearest(word, names)
  word = word:lower():sub(1, 40)
  local best, least = nil, math.huge
  for _, name in ipairs(names) do
    local distance = edit_distance(word, name)
    if #word > 2 and name:find(word, 1, true) then distance = math.min(distance, 2) end
    if distance < least then best, least = name, distance end
  end
  return best, least <= math.max(2, #word // 3)
end

return text
