--- `grundy.memo` for calls from Lua. Compiled rules have their own, in csrc/script/native/states.c.
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local lazy = require "grundy.support.lazy"
local limits = require "grundy.support.limits"
local natives = require "grundy.support.natives"
local text = require "grundy.support.text"

local Survey = lazy "grundy.script.inspect.survey"

--- Checking what the function captures is always worth this many seconds.
local QUICK_CHECK = 5e-6

--- A function that calls something like `math.random`, and keeps no state of its own, is tried twice so many times.
local TRIALS = 100

---@param what string
---@param bytes? string
---@param problem? string
---@return string
local function checked(what, bytes, problem)
  if not bytes then errors.raise(("%s a function of grundy.memo is %s"):format(what, problem)) end
  return bytes --[[@as string]]
end

--- A function that remembers the results of a pure one. Its arguments and results are copied.
---@generic F: function
---@param compute F
---@return F
return function(compute)
  if type(compute) ~= "function" then errors.argument("memo", "expected a function, not %s", text.brief(compute)) end
  local store, epoch = core.memo(), natives.memo_epoch
  ---@type grundy.Watch?, thread?
  local watch, computing_in
  local check_seconds, compute_seconds, is_checked, trials = 0, math.huge, false, 0
  local outermost_call = setmetatable({}, { __close = function() computing_in = nil end })

  local function watch_anew()
    local survey = Survey.for_watch({ compute })
    watch, trials = core.watch(survey.subjects), survey.is_opaque and not survey.may_write and TRIALS or 0
    check_seconds = watch:seconds()
  end

  ---@param arguments string
  ---@return string
  local function results_for(arguments)
    return checked("a result of", core.pack_values(limits.attend(compute, core.unpack_values(arguments))))
  end

  ---@param arguments string
  ---@return string
  local function work_out(arguments)
    local results = results_for(arguments)
    if trials > 0 then
      trials = trials - 1
      if results_for(arguments) ~= results then
        trials = trials + 1
        errors.raise("a function of grundy.memo is not pure: it gave two results for the same arguments")
      end
    end
    if is_checked then limits.run("memo", nil, nil, core.remember, store, arguments, results) end
    return results
  end

  --- What the function itself changes while it runs, such as a count of its calls, drops nothing.
  ---@param arguments string
  ---@return string
  local function work_out_outermost(arguments)
    local _ <close>, start = outermost_call, core.now()
    computing_in = coroutine.running()
    local results = work_out(arguments)
    compute_seconds = core.now() - start
    if is_checked and assert(watch):has_changed() then watch_anew() end
    return results
  end

  -- Any Lua may have run since the last call, so what is captured is checked at each, but only once in a
  -- recursion. If that would take longer than working the result out, the store is passed by.
  local function remembering(...)
    local arguments = checked("an argument of", core.pack_values(...))
    local is_nested = computing_in ~= nil and computing_in == coroutine.running()
    is_checked = is_nested and is_checked
    if not is_checked and (is_nested or check_seconds <= math.max(QUICK_CHECK, compute_seconds)) then
      if not watch or epoch ~= natives.memo_epoch or watch:has_changed() then
        epoch = natives.memo_epoch
        store:clear()
        watch_anew()
      end
      is_checked = true
    end
    local results = is_checked and core.recall(store, arguments)
    return core.unpack_values(results or (is_nested and work_out or work_out_outermost)(arguments))
  end

  natives.remembered[remembering] = compute
  return remembering
end
