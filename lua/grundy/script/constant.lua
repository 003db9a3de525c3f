--- `grundy.constant`: data that cannot change, and so need not be checked for changes.
---
--- Users hold an empty table whose metatable leads to the data. The tables inside the data are such stand-ins too.
local errors = require "grundy.support.errors"
local natives = require "grundy.support.natives"
local text = require "grundy.support.text"

local IS_SCALAR = { number = true, string = true, boolean = true }

---@param key any
local function refuse_writing(_, key)
  errors.raise(("a table of grundy.constant cannot be changed, so its entry %s cannot be set; change a copy")
    :format(text.brief(key)))
end

---@param constant table
---@return integer
local function length(constant) return #natives.data_of(constant) end

---@param constant table
---@param key any
---@return any, any
local function step(constant, key) return next(assert(natives.data_of(constant)), key) end

---@param constant table
---@return function, table, nil
local function traverse(constant) return step, constant, nil end

--- A deep, read-only copy of plain data.
---@generic T
---@param given T
---@return T
return function(given)
  local copies, pending = {}, {}

  local function copy_of(value)
    if IS_SCALAR[type(value)] or natives.data_of(value) or text.kind(value) == "nothing" then return value end
    if type(value) ~= "table" or debug.getmetatable(value) then
      errors.argument("constant", "expected numbers, strings, booleans and plain tables of those, not %s",
        type(value) == "table" and not text.kind(value) and "a table with a metatable" or text.brief(value))
    end
    if not copies[value] then
      local data = {}
      copies[value] = setmetatable({}, { __grundy_constant = data, __index = data, __newindex = refuse_writing,
        __len = length, __pairs = traverse, __metatable = false })
      pending[#pending + 1] = value
    end
    return copies[value]
  end

  local whole = copy_of(given)
  for _, original in ipairs(pending) do
    local data = assert(natives.data_of(copies[original]))
    for key, value in next, original do
      if not IS_SCALAR[type(key)] then
        errors.argument("constant", "keys must be numbers, strings or booleans, not a %s", type(key))
      end
      data[key] = copy_of(value)
    end
  end
  return whole
end
