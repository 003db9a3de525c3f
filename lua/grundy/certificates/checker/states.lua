--- States as words of a certificate: Lua literals with no space in them. They are parsed, never run.
local states = {}

local MOST_NESTING = 100

local ESCAPES = {}
for byte = 0, 255 do ESCAPES[string.char(byte)] = ("\\%03d"):format(byte) end

---@param value any
---@param depth integer
---@return string
local function write(value, depth)
  if math.type(value) == "float" and math.abs(value) < 2 ^ 53 then value = math.tointeger(value) or value end
  if math.type(value) == "integer" or type(value) == "boolean" then return tostring(value) end
  if type(value) == "string" then return '"' .. value:gsub('[\0- "\\\127-\255]', ESCAPES) .. '"' end
  if type(value) ~= "table" or getmetatable(value) or depth > MOST_NESTING then
    error(("a %s here is no state"):format(math.type(value) or type(value)), 0)
  end
  local items, fields, length = {}, {}, 0
  while value[length + 1] ~= nil do
    length = length + 1
    local item = value[length]
    items[length] = math.type(item) == "integer" and item or write(item, depth + 1)
  end
  for key, item in next, value do
    if not items[key] then
      assert(math.type(key) == "integer" or type(key) == "string", "a key of a state is no integer or string")
      fields[#fields + 1] = ("[%s]=%s"):format(write(key, depth), write(item, depth + 1))
    end
  end
  table.sort(fields)
  return "{" .. table.concat(table.move(fields, 1, #fields, length + 1, items), ",") .. "}"
end

--- The same word for equal states, and only for those. Anything else is an error.
---@param state any
---@return string
function states.write(state) return write(state, 1) end

---@param digits string
---@return string?
local function unescaped(digits) return tonumber(digits) < 256 and string.char(tonumber(digits, 10)) or nil end

--- The value that begins at `at` and where it ends, or nil.
---@param word string
---@param at integer
---@param depth integer
---@return any
---@return integer?
local function read(word, at, depth)
  local found, after = word:match("^(%-?%d+)()", at)
  if found then
    local integer = math.tointeger(tonumber(found))
    if tostring(integer) == found then return integer, after end
    return nil
  end
  found, after = word:match('^"([^"]*)"()', at)
  if found then return found:gsub("\\(%d%d%d)", unescaped), after end
  found, after = word:match("^(%l+)()", at)
  if found == "true" or found == "false" then return found == "true", after end
  if not word:find("^{", at) or depth > MOST_NESTING then return nil end

  local items, length = {}, 0
  if word:find("^}", at + 1) then return items, at + 2 end
  repeat
    local key, item
    if word:find("^%[", at + 1) then
      key, after = read(word, at + 2, MOST_NESTING + 1)
      if type(key) == "boolean" or not (after and word:find("^]=", after)) then return nil end
      at = after + 1
    else
      key, length = length + 1, length + 1
    end
    item, after = read(word, at + 1, depth + 1)
    if not after or items[key] ~= nil then return nil end
    items[key], at = item, after
  until not word:find("^,", at)
  if word:find("^}", at) then return items, at + 1 end
end

--- A fresh state, or nil if the word is none.
---@param word string
---@return any
function states.read(word)
  local state, after = read(word, 1, 1)
  if after == #word + 1 then return state end
end

return states
