-- Runs a rule both in Lua and as compiled code, and keeps count of how the two compare.
local Backend = require "grundy.engine.backend"
local captures = require "grundy.script.inspect.captures"
local core = require "grundy.core"
local Inspector = require "grundy.script.inspect"
local limits = require "grundy.support.limits"

local tiers = {}

-- As in csrc/script/native/abi.h.
local CAUSES = { "not compiled", "left to Lua", "holes", "writes captured", "opaque", "deep", "large", "no order",
  "not integer", "not string", "not move", "not distinct" }

-- Has a function compiled as it would be after its arithmetic had met a float.
function tiers.with_floats(lua_function)
  captures.unit_of(lua_function).doubts = { integer = true, string = true, distinct = true }
  return lua_function
end

local function show_value(value, depth)
  local kind = math.type(value) or type(value)
  if kind == "float" then return value ~= value and "nan" or ("%a"):format(value) end
  -- The sign of a NaN depends on the order in which the processor is given its operands.
  if kind == "string" then return '"' .. value:gsub("%-nan", "nan") .. '"' end
  if kind == "function" or kind == "table" and depth == 0 then return kind end
  if kind ~= "table" then return tostring(value) end
  local fields = {}
  for key, item in next, value do fields[#fields + 1] = show_value(key, 0) .. "=" .. show_value(item, depth - 1) end
  table.sort(fields)
  return "{" .. table.concat(fields, " ") .. "}"
end

-- Text that tells any values apart, for a rule to give to `move`: a state can hold no float, nil or function.
function tiers.show(...)
  local values = table.pack(...)
  for i = 1, values.n do values[i] = show_value(values[i], 3) end
  return values.n .. ": " .. table.concat(values, ", ")
end

local Tally = {}
Tally.__index = Tally

-- `agreed` counts the cases that ran compiled, `errors` those that Lua refused, and `fallbacks` the others.
function tiers.tally()
  return setmetatable({ agreed = 0, errors = 0, fallbacks = 0, reasons = {}, faults = {} }, Tally)
end

-- The tally of that many calls of `play(tally, ...)`.
function tiers.tally_of(rounds, play, ...)
  local tally = tiers.tally()
  for _ = 1, rounds do play(tally, ...) end
  return tally
end

-- The shortest fault, if there is one. A case that falls back cannot disagree, so too many of those are a fault too.
function Tally:problem()
  table.sort(self.faults, function(a, b) return #a < #b end)
  if self.faults[1] then return self.faults[1] end
  if self.agreed <= 9 * self.fallbacks or self.agreed <= self.errors then
    return ("only %d cases ran compiled; %d fell back, and %d were errors")
      :format(self.agreed, self.fallbacks, self.errors)
  end
end

local function try(script, state, compiled)
  return limits.run("try", { compile = "always" }, nil, core.try_rule, script, "moves", state, compiled)
end

local function difference(plain, compiled)
  for i = 1, math.max(#plain, #compiled) do
    if core.encode(plain[i]) ~= core.encode(compiled[i]) then
      return ("option %d is %s in Lua, and %s compiled"):format(i, tiers.show(plain[i]), tiers.show(compiled[i]))
    end
  end
end

-- A function that compares the tiers of `moves` on a state. Fallbacks are counted under its `label`, and a fault
-- is reported with its `detail`.
function Tally:comparer(moves)
  local script = Backend.new({ moves = moves }, false, false, nil, Inspector.new({ moves }, false)).script
  return function(state, label, detail)
    local finished, plain = pcall(try, script, state, false)
    local compiled, cause = try(script, state, true)
    local fault = compiled and (not finished and "only Lua fails: " .. tostring(plain) or difference(plain, compiled))
    if fault then
      self.faults[#self.faults + 1] = ("%s on %s: %s\n%s"):format(label, tiers.show(state), fault, detail or "")
    elseif compiled then
      self.agreed = self.agreed + 1
    elseif not finished then
      self.errors = self.errors + 1
    else
      local reason = label .. ": " .. CAUSES[cause]
      self.fallbacks = self.fallbacks + 1
      self.reasons[reason] = self.reasons[reason] or { count = 0, example = state }
      self.reasons[reason].count = self.reasons[reason].count + 1
    end
  end
end

return tiers
