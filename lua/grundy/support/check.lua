--- Checks of what users pass in. Each takes the name of the function that they called.
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local text = require "grundy.support.text"

local check = {}

--- An integer, which may be written as a float that is exactly one.
---@param name string
---@param what string how the message names the value
---@param value any
---@param least? integer
---@return integer
function check.integer(name, what, value, least)
  if math.type(value) == "float" then
    local code, problem = core.encode(value)
    if not code then errors.argument(name, "%s is %s", what, problem) end
    value = math.tointeger(value)
  elseif math.type(value) ~= "integer" then
    errors.argument(name, "%s must be an integer, not %s", what, text.brief(value))
  end
  if least and value < least then errors.argument(name, "%s must be at least %d, not %d", what, least, value) end
  return value
end

--- A table whose keys are 1, 2, ..., n.
---@param name string
---@param what string
---@param value any
---@return any[]
function check.list(name, what, value)
  if type(value) ~= "table" or text.kind(value) then
    errors.argument(name, "%s must be a list, not %s", what, text.brief(value))
  end
  local count = 0
  for key in next, value do
    if type(key) == "string" then errors.argument(name, "%s must be a list, but has the field `%s`", what, key) end
    count = count + 1
  end
  for i = 1, count do
    if value[i] == nil then errors.argument(name, "%s must be a list, but has no entry %d", what, i) end
  end
  return value
end

--- What a field may hold: a Lua type's name, "any", or a list of the strings allowed.
---@alias grundy.FieldType string|string[]

---@param value any
---@param wanted grundy.FieldType
---@return string? # what the value should have been
local function mismatch(value, wanted)
  if type(wanted) == "string" then return wanted ~= "any" and type(value) ~= wanted and "a " .. wanted or nil end
  for _, allowed in ipairs(wanted) do
    if value == allowed then return nil end
  end
  return '"' .. table.concat(wanted, '" or "') .. '"'
end

--- What to say about a key that is not among the known ones.
---@param key any
---@param value any
---@param names string[]
---@return string
local function unknown_key(key, value, names)
  local all = table.concat(names, ", ")
  if math.type(key) then return ("%s needs a name; the keys are %s"):format(text.brief(value), all) end
  -- By spelling, `misere` is nearest to `misere_safe`, which would leave the game in normal play.
  if key == "misere" or key == "misère" or key == "play" then
    local advice = all:find("%f[%a]play%f[%A]") and 'did you mean `play`, as in play = "misere"?'
      or "for misère play, call :misere() on the game or position. The keys are " .. all
    return ("unknown key %s; %s"):format(text.brief(key), advice)
  end
  local nearest, close = text.nearest(tostring(key), names)
  local others = close and "" or " The keys are " .. all
  return ("unknown key %s; did you mean `%s`?%s"):format(text.brief(key), nearest, others)
end

--- A table of named fields, all of them known and of the right type. Nil is an empty table.
---@param name string
---@param fields any
---@param ... table<string, grundy.FieldType> the known fields; key 1 allows a list part
---@return table
function check.fields(name, fields, ...)
  if fields == nil then return {} end
  local known = {}
  for _, more in ipairs { ... } do
    for key, wanted in pairs(more) do known[key] = wanted end
  end
  if type(fields) ~= "table" or getmetatable(fields) and text.kind(fields) then
    known[1] = nil
    local all = table.concat(text.sorted_keys(known), ", ")
    errors.argument(name, "expected a table of named fields, not %s; the keys are %s", text.brief(fields), all)
  end
  for key, value in pairs(fields) do
    local wanted = known[math.type(key) == "integer" and 1 or key]
    if not wanted then
      known[1] = nil
      errors.argument(name, "%s", unknown_key(key, value, text.sorted_keys(known)))
    end
    local expected = mismatch(value, wanted)
    if expected then errors.argument(name, "`%s` must be %s, not %s", key, expected, text.brief(value)) end
  end
  return fields
end

--- That a method was called on the right kind of object.
---@param name string
---@param object any
---@param class table
function check.self(name, object, class)
  if debug.getmetatable(object) == class then return end
  local kind = class.__name:match("%w+$")
  local advice = ("call it with a colon, as %s:%s(...)"):format(kind, name)
  errors.argument(name, "expected a %s, not %s; %s", kind, text.brief(object), advice)
end

return check
