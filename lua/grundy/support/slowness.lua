--- Adds up the time that rules run in Lua for each reason, so that the command can say why a search is slow.
local slowness = {}

local SLOW_SECONDS = 1

---@type table<string, number>
local seconds_for = {}

---@type fun(reason: string)?
local listener

--- `tell` is called once for each reason, when that has cost a second.
---@param tell fun(reason: string)
function slowness.listen(tell) listener = tell end

--- For a reason that is known to have cost that much.
---@param reason string
function slowness.tell(reason) slowness.add(reason, SLOW_SECONDS) end

---@param reason string
---@param seconds number
function slowness.add(reason, seconds)
  if not listener then return end
  local before = seconds_for[reason] or 0
  seconds_for[reason] = before + seconds
  if before < SLOW_SECONDS and before + seconds >= SLOW_SECONDS then listener(reason) end
end

return slowness
