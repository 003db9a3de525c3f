-- Makes a small task fail at each point in turn. Only the right answer or the fault's own error may
-- come out, the same game must then give the right answer, and nothing may leak.
local core = require "grundy.core"
local host = require "spec.support.host"
local sampling = require "spec.support.sampling"
local tasks = require "spec.support.tasks"

local sweep = {}

local FOR_EVER = 1 << 40

-- A method that starts only at heaps in the thousands polls too often to try every point.
local MANY, SAMPLE = 4096, 256

-- Each fault runs `body` with point `n` failing. It returns as pcall, and then whether `n` was met.
local function in_core(count)
  return function(n, body)
    local before = select(3, core.usage())
    core.fail_allocations(n, count)
    local finished, result = pcall(body)
    core.fail_allocations(0, 0)
    return finished, result, select(3, core.usage()) - before > n
  end
end

local function in_lua(count)
  return function(n, body, rationed) return rationed(n, count, body) end
end

local function at_poll(interrupt)
  return function(n, body)
    core.fail_poll(n + 1, interrupt)
    local finished, result = pcall(body)
    return finished, result, core.fail_poll(0) > n
  end
end

-- Lua answers a failed allocation by collecting garbage and trying again, so it takes two to fail.
local FAULTS = {
  { name = "one allocation of the core", kind = "memory", run = in_core(1) },
  { name = "all later allocations of the core", kind = "memory", run = in_core(FOR_EVER) },
  { name = "one allocation of Lua", kind = "memory", run = in_lua(2) },
  { name = "all later allocations of Lua", kind = "memory", run = in_lua(FOR_EVER) },
  { name = "a time-out", kind = "time", run = at_poll(false) },
  { name = "an interruption", kind = "interrupt", run = at_poll(true) },
}

-- With no memory to make an error object, Lua's own message is all that can come out.
local function kind_of(failure)
  if type(failure) == "table" then return failure.kind end
  return tostring(failure):find("not enough memory$") and "memory"
end

local function bytes_held()
  collectgarbage()
  collectgarbage()
  return (core.usage())
end

-- Returns whether the point was met.
local function try(task, fault, n, rationed)
  local game
  local finished, result, met = fault.run(n, function()
    game = task.game()
    return task.ask(game)
  end, rationed)
  local function expect(holds, what, got)
    if not holds then error(("%s, %s at point %d: %s: %s"):format(task.name, fault.name, n, what, got), 0) end
  end
  if finished then
    expect(result == task.answer, "wrong answer", result)
  else
    expect(met and kind_of(result) == fault.kind, "wrong error", result)
  end
  finished, result = pcall(task.ask, game or task.game())
  expect(finished and result == task.answer, "afterwards", result)
  return met
end

-- The part that runs in a Lua state of its own, whose allocator `rationed` can fail.
function sweep.here(index, most, rationed)
  local task = tasks[index]
  local answer = task.ask(task.game())
  assert(answer == task.answer, ("%s: the answer is %s"):format(task.name, answer))
  local held = bytes_held()
  for _, fault in ipairs(FAULTS) do
    assert(try(task, fault, 0, rationed), ("%s never meets %s"):format(task.name, fault.name))
    local beyond = 1
    while try(task, fault, beyond, rationed) do beyond = 2 * beyond end
    local stride = beyond // (beyond > MANY and math.min(most, SAMPLE) or most) | 1
    for n = 1 + (sampling.SEED - 1) % stride, beyond, stride do
      if not try(task, fault, n, rationed) then break end
      -- The collection that follows a failed allocation runs no finalizers, so dead games would pile up.
      if n % 16 == 1 then collectgarbage() end
    end
    assert(bytes_held() <= held, ("%s leaks after %s"):format(task.name, fault.name))
  end
end

-- Sweeps a task at every point, or at about `most` evenly spread ones for each fault.
function sweep.run(index, most)
  host.run(("require('spec.support.sweep').here(%d, %d, ...)"):format(index, most or FOR_EVER))
end

return sweep
