--- Writes plain values as JSON. No library does it here: `require "grundy"` needs no other rock, and
--- dkjson's encoder would take a state such as `{n = 3}` for a list of three nulls.
local text = require "grundy.support.text"

local json = { null = {} }

--- An object whose keys keep their order: `json.object { { "a", 1 }, { "b", 2 } }`.
local Object = {}

---@param fields { [1]: string, [2]: any }[] those without a value are left out
---@return table
function json.object(fields) return setmetatable(fields, Object) end

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }

---@param character string
---@return string
local function escaped(character) return ESCAPES[character] or ("\\u%04x"):format(character:byte()) end

--- JSON is UTF-8, so in a string of other bytes each stands for the character with its number.
---@param bytes string
---@return string
local function quote(bytes)
  return '"' .. bytes:gsub(utf8.len(bytes) and '["\\\0-\31\127]' or '["\\\0-\31\127-\255]', escaped) .. '"'
end

--- A key and its value; nil if there is no value.
---@param key any
---@param item any
---@return string?
local function member(key, item)
  if item == nil then return nil end
  key = tostring(key)
  return (key:find("[^a-z_]") and quote(key) .. ":" or '"' .. key .. '":') .. json.encode(item)
end

--- A value on one line. A table is a list if its keys are 1 to n, and else an object.
---@param value any
---@return string
function json.encode(value)
  if value == json.null then return "null" end
  if type(value) == "string" then return quote(value) end
  if type(value) ~= "table" then return tostring(value) end
  if text.is_counts(value) and getmetatable(value) == nil then return "[" .. table.concat(value, ",") .. "]" end
  local items = {}
  if getmetatable(value) == Object then
    for _, field in ipairs(value) do items[#items + 1] = member(field[1], field[2]) end
  else
    local keys = text.sorted_keys(value)
    if #keys == 0 or keys[1] == 1 and keys[#keys] == #keys then
      for i, item in ipairs(value) do items[i] = json.encode(item) end
      return "[" .. table.concat(items, ",") .. "]"
    end
    for _, key in ipairs(keys) do items[#items + 1] = member(key, value[key]) end
  end
  return "{" .. table.concat(items, ",") .. "}"
end

return json
