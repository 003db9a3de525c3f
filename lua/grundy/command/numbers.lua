--- Whole numbers as people type them, exact to 64 bits.
local failures = require "grundy.command.failures"
local text = require "grundy.support.text"

local numbers = {}

--- The integer that some digits spell, perhaps after a sign; nil if it is too large.
---@param digits string
---@return integer?
local function plain(digits)
  local number = tonumber(digits)
  return math.type(number) == "integer" and number or nil --[[@as integer?]]
end

--- `factor` times `base` to a power; nil if that is too large.
---@param factor? integer
---@param base? integer
---@param exponent number from 0
---@return integer?
local function scaled(factor, base, exponent)
  if not (factor and base) then return nil end
  for _ = 1, math.min(exponent, 64) do
    if base > 0 and factor > math.maxinteger // base then return nil end
    factor = factor * base
  end
  return factor
end

--- Reads a power: `10^9`, `10**9`, `1e18` or `2.5e9`. A float would lose the last digits.
---@param word string
---@return integer? number nil if it is too large
---@return boolean is_power
function numbers.power(word)
  local base, exponent = word:gsub("%*%*", "^"):match("^(%d+)%^(%d+)$")
  if base then return scaled(1, plain(base), assert(tonumber(exponent))), true end
  local whole, fraction, tens = word:match("^(%d+)%.?(%d-)0*[eE]%+?(%d+)$")
  if not whole or #fraction > tonumber(tens) then return nil, false end
  return scaled(plain(whole .. fraction), 10, tonumber(tens) - #fraction), true
end

--- Ends the command for a number that no integer can hold.
---@param word string
local function refuse_large(word)
  failures.usage("%s is too large: an integer has 64 bits, so the largest is %d; a string is written in double quotes",
    text.cut(word, 40), math.maxinteger)
end

--- The integers of a text such as `3, -5, 10^9`; nil for any other text.
---@param typed string
---@return integer[]?
function numbers.list(typed)
  local list, too_large = {}, nil
  for item in (typed .. ","):gmatch("([^,]*),") do
    local word = item:match("^%s*(%S+)%s*$") or ""
    local number, is_number = plain(word), word:find("^[+-]?%d+$") ~= nil
    if not is_number then number, is_number = numbers.power(word) end
    if not is_number then return nil end
    list[#list + 1], too_large = number, too_large or not number and word
  end
  if too_large then refuse_large(too_large) end
  return list
end

return numbers
