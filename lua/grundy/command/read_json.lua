--- Reads the JSON that a user has typed. Integers stay exact.
local json = require "grundy.support.json"
local lazy = require "grundy.support.lazy"

local dkjson = lazy "dkjson"

--- Some JSON with S for each string and V for each other scalar, and without spaces.
---@param source string
---@return string
local function outline_of(source)
  local marks, at = {}, source:find("%S")
  source = source:gsub("\\[^\n]", "__")
  while at do
    local quoted, scalar = source:match('^"[^"]*"', at), source:match("^[%w.+-]+", at)
    local is_thousands = scalar and scalar:find("^0%d%d") and at > 2 and source:find("^%d,", at - 2)
    marks[#marks + 1] = quoted and "S" or is_thousands and "0" or scalar and "V" or source:match("^[][{}:,]", at)
    at = source:find("%S", at + #(quoted or scalar or " "))
  end
  return table.concat(marks)
end

--- dkjson passes over slips that change the meaning: it reads `[1 000]` as two numbers, and `[1:3]` as
--- `[3]`. Those that leave no doubt are let through: `{3,5}` for a list, and a last comma.
---@param source string
---@return string?
local function fault_in(source)
  local outline, count = outline_of(source), 1
  if outline:find("0") then return "a number starts with 0; write thousands without a comma" end
  if outline:find("[]}SV][SV[{]") then return "a comma is missing between two values, or a number has a space in it" end
  while count > 0 do
    outline, count = outline:gsub("([[{])([^][{}]*)[]}]", function(bracket, items)
      items = items:gsub("[^,]$", "%0,")
      return (items:gsub("[SV],", "") == "" or bracket == "{" and items:gsub("S:[SV],", "") == "") and "V" or "?"
    end)
  end
  return outline:find("?", 1, true) and 'a list is as [3, 5], and an object as {"n": 3}' or nil
end

--- The value, if the whole text is JSON; or nil and a fault, if it only comes close.
---@param source string
---@return any
---@return string? fault
return function(source)
  local value, after = dkjson.decode(source, 1, json.null, nil, nil)
  if value == nil or not source:find("^%s*$", after) then return nil end
  local fault = fault_in(source)
  if fault then return nil, fault end
  return value
end
