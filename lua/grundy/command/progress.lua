--- The status line of a long search.
local core = require "grundy.core"
local terminal = require "grundy.command.terminal"

local progress = {}

local QUIET_SECONDS, BAR_WIDTH = 1, 20

---@param number number
---@param units string[]
---@param step number
---@return string
local function scaled(number, units, step)
  local unit = 1
  while number >= 1000 and unit < #units do number, unit = number / step, unit + 1 end
  return ((unit == 1 or number >= 100) and "%.0f%s" or "%.1f%s"):format(number, units[unit])
end

---@param count number
---@return string
local function amount(count) return scaled(count, { "", "k", "M", "G", "T" }, 1000) end

---@param bytes number
---@return string
local function memory(bytes) return scaled(bytes, { " B", " KB", " MB", " GB", " TB" }, 1024) end

---@param seconds number
---@return string
local function duration(seconds)
  if seconds < 100 then return ("%.0f s"):format(math.max(seconds, 1)) end
  if seconds < 100 * 60 then return ("%.0f min"):format(seconds / 60) end
  return seconds < 48 * 3600 and ("%.1f h"):format(seconds / 3600) or amount(seconds / 86400) .. " days"
end

--- Later heaps have more moves, so time grows as a power of the work done: the first power for a
--- subtraction game, the second where heaps split. An earlier report tells which.
---@param now grundy.Progress
---@param earlier? grundy.Progress
---@return number
local function seconds_left(now, earlier)
  local power = 1
  if earlier and earlier.done > 0 and earlier.done < now.done and earlier.seconds > 0 then
    power = math.log(now.seconds / earlier.seconds) / math.log(now.done / earlier.done)
  end
  return now.seconds * ((now.total / now.done) ^ math.max(1, math.min(power, 2)) - 1)
end

--- A bar and an estimate where the total is known, else states, rate and memory.
---@param now grundy.Progress
---@param earlier? grundy.Progress a report of the same job
---@return string
function progress.line(now, earlier)
  if not now.total then
    local rate = amount(now.calls / math.max(now.seconds, 0.001))
    if earlier and earlier.seconds < now.seconds and earlier.calls <= now.calls then
      rate = amount((now.calls - earlier.calls) / (now.seconds - earlier.seconds))
    end
    -- A state is counted only when it is settled, which on the way down a long line none is.
    local states = amount(math.max(now.states, now.calls))
    return ("%s states, %s/s, %s, %s"):format(states, rate, memory(now.bytes), duration(now.seconds))
  end
  local share = math.min(now.done / now.total, 1)
  local filled = math.floor(share * BAR_WIDTH)
  local estimate = now.done > 0 and (", about %s left"):format(duration(seconds_left(now, earlier))) or ""
  return ("[%s%s] %d%%, %s of %s%s"):format(("#"):rep(filled), ("."):rep(BAR_WIDTH - filled),
    math.floor(share * 100), amount(now.done), amount(now.total), estimate)
end

local started = core.now()

--- Begins a new wait: nothing shows for the first second of it.
function progress.restart() started = core.now() end

--- The place in a sweep, which takes over the status line from the searches of its members.
---@type { name: string, done: integer, total: integer }?
local member

local function show_sweep()
  local seconds, place = core.now() - started, assert(member)
  local now = { done = place.done, total = place.total, seconds = seconds, states = 0, calls = 0, bytes = 0 }
  if seconds >= QUIET_SECONDS then terminal.show_status(progress.line(now) .. ", now " .. place.name) end
end

---@param name string
---@param done integer
---@param total integer
function progress.begin_member(name, done, total)
  member = { name = name, done = done, total = total }
  if terminal.is_capable(terminal.ERROR) then show_sweep() end
end

--- The user's own output must not land on the status line.
local function guard_status_line()
  local function guarded(write)
    return function(...)
      terminal.wipe_status()
      return write(...)
    end
  end
  rawset(_G, "print", guarded(print))
  rawset(io, "write", guarded(io.write))
end

--- A `progress` callback for a search that says itself how far it is; nil if standard error is no terminal.
---@param stage fun(): string
---@return fun(stats: grundy.Progress)?
function progress.by_stage(stage)
  if not terminal.is_capable(terminal.ERROR) then return nil end
  return function(now)
    if core.now() - started < QUIET_SECONDS then return end
    terminal.show_status(("%s, %s, %s"):format(stage(), memory(now.bytes), duration(now.seconds)))
  end
end

--- A `progress` callback, or nil if standard error is no terminal.
---@return fun(stats: grundy.Progress)?
function progress.reporter()
  if not terminal.is_capable(terminal.ERROR) then return nil end
  guard_status_line()
  -- `recent` is renewed whenever the time has doubled, so `earlier` lies a good way back.
  local earlier, recent
  return function(now)
    if member then return show_sweep() end
    if not recent or now.seconds < recent.seconds or now.total ~= recent.total then
      earlier, recent = nil, now
    elseif now.seconds >= 2 * recent.seconds then
      earlier, recent = recent, now
    end
    if core.now() - started >= QUIET_SECONDS then terminal.show_status(progress.line(now, earlier)) end
  end
end

return progress
