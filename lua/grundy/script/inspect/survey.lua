--- Finds all that some functions capture now: the tables and functions that they can reach, what must be
--- watched so that any change is seen, and whatever keeps them from being compiled.
local captures = require "grundy.script.inspect.captures"
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local natives = require "grundy.support.natives"
local text = require "grundy.support.text"

--- The kinds of subject of csrc/binding/script/watch.c.
local UPVALUE, FIELD, LOOKUP, METATABLE, CONTENTS = 0, 1, 2, 3, 4

local BYTES_PER_OBJECT, BYTES_PER_PAIR, LONGEST_CHAIN = 200, 100, 100

local BUILTINS = core.builtins()

--- These change their first argument. `table.move` may change its last.
local CHANGERS = { ["table.insert"] = true, ["table.remove"] = true, ["table.sort"] = true, rawset = true,
  setmetatable = true, ["table.move"] = false }

--- Where and why a rule stays in Lua.
---@class grundy.Reason: grundy.Obstacle
---@field owner function the function that has the line

--- A function that was reached: one of the library, one of `grundy.memo`, or one of the user's.
---@class grundy.Reached
---@field builtin? string
---@field remembers? function
---@field unit? grundy.Unit
---@field captured? table the value of each of the unit's paths, and their number `n`
---@field unresolved? table<integer, true> the paths that only running the rule can follow
---@field code? integer the unit's place in a program

---@class grundy.Survey
---@field objects (table|function)[]
---@field places table<table|function, integer>
---@field functions table<integer, grundy.Reached> by the same places
---@field subjects any[] for `core.watch`
---@field bytes integer about what a copy takes
---@field reason? grundy.Reason
---@field is_cuttable boolean the first function can be stopped anywhere, and leaves nothing changed
---@field traverses? boolean they use `pairs` or `next`
---@field _watched table<any, table<any, true>>
---@field _volatile table<any, table<any, true>>
---@field _origins grundy.Origin[] by place
---@field _is_understood boolean all that they can call is known, and none of it writes to an upvalue or catches errors
---@field _may_write boolean to a table that was there before
---@field _has_tables boolean
local Survey = {}
Survey.__index = Survey

--- How something was first reached. What is only inside a table may never be used, so it is no obstacle.
---@class grundy.Origin
---@field owner function
---@field path? grundy.Path
---@field is_direct boolean

--- One variable may be an upvalue of several functions.
---@param holder any
---@param key any
---@return any holder
---@return any key
local function identity(holder, key)
  if type(holder) == "function" then return debug.upvalueid(holder, key), true end
  return holder, key
end

--- Adds a subject to a set of them. False if it was there.
---@param set table<any, table<any, true>>
---@param holder any
---@param key any
---@return boolean
function Survey.add_subject(set, holder, key)
  holder, key = identity(holder, key)
  set[holder] = set[holder] or {}
  local is_new = not set[holder][key]
  set[holder][key] = true
  return is_new
end

---@param self grundy.Survey
---@param origin grundy.Origin
---@param construct string with `%s` for the name of what was read
---@param advice string
local function object_to(self, origin, construct, advice)
  local path = assert(origin.path)
  self.reason = self.reason
    or { owner = origin.owner, line = path.line, construct = construct:format(path.name), advice = advice }
end

---@param self grundy.Survey
---@param origin grundy.Origin
---@param kind integer
---@param holder any
---@param key any false for the metatable, and true for the contents
local function watch(self, origin, kind, holder, key)
  if kind ~= LOOKUP and not Survey.add_subject(self._watched, holder, key) then return end
  local subjects = self.subjects
  subjects[#subjects + 1], subjects[#subjects + 2], subjects[#subjects + 3] = kind, holder, key
  holder, key = identity(holder, key)
  if self._volatile[holder] and self._volatile[holder][key] then
    object_to(self, origin, "reads `%s`, which a rule changes", captures.KEEP_PURE)
  end
end

---@param self grundy.Survey
---@param origin grundy.Origin
---@param value any
---@return table?
local function metatable_of(self, origin, value)
  watch(self, origin, METATABLE, value, false)
  return debug.getmetatable(value)
end

--- The field of a table, or of a string. Of `__index` functions only that of the globals is called now.
---@param self grundy.Survey
---@param origin grundy.Origin
---@param holder any
---@param key string
---@return boolean resolved
---@return any
local function field(self, origin, holder, key)
  local parent = assert(origin.path).parent
  for _ = 1, LONGEST_CHAIN do
    if type(holder) == "table" then
      watch(self, origin, FIELD, holder, key)
      if rawget(holder, key) ~= nil then return true, rawget(holder, key) end
    elseif type(holder) ~= "string" then
      break
    end
    local metatable = metatable_of(self, origin, holder)
    if metatable then watch(self, origin, FIELD, metatable, "__index") end
    local index = metatable and rawget(metatable, "__index")
    if index == nil then return type(holder) == "table" end
    if type(index) == "function" and parent and parent.name == "_ENV" then
      local finished, value = pcall(index, holder, key)
      if finished then watch(self, origin, LOOKUP, holder, key) end
      if not finished and errors.is_error(errors.recognise(value)) then error(value, 0) end
      return finished, value
    end
    holder = index
  end
  return false
end

---@param self grundy.Survey
---@param origin grundy.Origin
---@param construct string
---@param advice string
local function leave_out(self, origin, construct, advice)
  self._is_understood = false
  if origin.is_direct and origin.path then object_to(self, origin, construct, advice) end
end

---@param self grundy.Survey
---@param callee function
---@return grundy.Reached?
local function describe(self, callee)
  local builtin = BUILTINS[callee] or natives.builtins[callee]
  if builtin == "pcall" or builtin == "xpcall" then self._is_understood = false end
  if builtin == "pairs" or builtin == "next" then self.traverses = true end
  if CHANGERS[builtin] ~= nil then self._may_write = true end
  if builtin or natives.remembered[callee] then return { builtin = builtin, remembers = natives.remembered[callee] } end
  local unit = errors.is_users(debug.getinfo(callee, "S")) and captures.unit_of(callee)
  return unit and { unit = unit, captured = { n = #unit.paths }, unresolved = {} } or nil
end

--- Lists a value that is used, unless it is a plain one or compiled code can do nothing with it.
---@param self grundy.Survey
---@param origin grundy.Origin
---@param value any
local function reach(self, origin, value)
  local kind = type(value)
  if kind == "string" then self.bytes = self.bytes + #value end
  if kind == "nil" or kind == "boolean" or kind == "number" or kind == "string" then return end
  -- Only the solver's call of the first function is sure to give it a table of its own.
  local first = self.places[value] == 1 and self.functions[1].unit
  if first and first.writes_first then self._may_write = true end
  if self.places[value] then return end
  local own_kind = text.kind(value)
  if own_kind == "nothing" then return end
  if own_kind or kind == "userdata" or kind == "thread" then
    local name = own_kind == "table" and "table of values" or own_kind or kind
    return leave_out(self, origin, ("uses `%%s`, a %s"):format(name),
      "put what the rule needs from it in a plain table beforehand")
  end
  local reached = kind == "function" and describe(self, value)
  if reached == nil then
    return leave_out(self, origin, "calls `%s`", "compiled rules call only your own Lua functions and the pure ones of "
      .. "the library, so do that outside the rule")
  end
  local place = #self.objects + 1
  self.objects[place], self.places[value] = value, place
  self.functions[place], self._origins[place] = reached or nil, origin
  self.bytes = self.bytes + BYTES_PER_OBJECT
end

---@param self grundy.Survey
---@param owner function
---@param reached grundy.Reached
---@param is_direct boolean
local function follow_paths(self, owner, reached, is_direct)
  local unit, captured, unresolved = assert(reached.unit), assert(reached.captured), assert(reached.unresolved)
  for slot, path in ipairs(unit.paths) do
    local is_method = not (path.upvalue or path.parent)
    local origin, resolved, value = { owner = owner, path = path, is_direct = is_direct and not is_method }, true, nil
    if path.upvalue then
      watch(self, origin, UPVALUE, owner, path.upvalue)
      value = select(2, debug.getupvalue(owner, path.upvalue))
    elseif is_method then
      resolved, value = field(self, origin, "", path.key)
      self._is_understood = self._is_understood and resolved
    elseif unresolved[path.parent.slot] then
      resolved = false
    else
      local holder = captured[path.parent.slot]
      resolved, value = field(self, origin, holder, path.key)
      if not resolved then reach(self, { owner = owner, path = path.parent, is_direct = is_direct }, holder) end
    end
    if resolved then captured[slot] = value else unresolved[slot] = true end
    if resolved and path.is_used then reach(self, origin, value) end
  end
end

---@param self grundy.Survey
---@param owner function
---@param reached grundy.Reached
---@param is_direct boolean
local function visit_function(self, owner, reached, is_direct)
  local unit = assert(reached.unit)
  local obstacle = unit.obstacle
  if obstacle and is_direct and not self.reason then
    self.reason = { owner = owner, line = obstacle.line, construct = obstacle.construct, advice = obstacle.advice }
  end
  follow_paths(self, owner, reached, is_direct)
  for _, call in ipairs(is_direct and unit.captured_arguments or {}) do
    if CHANGERS[BUILTINS[reached.captured[call.callee.slot]]] then
      local construct = ("writes to the captured table `%s`"):format(call.argument.name)
      self.reason = self.reason
        or { owner = owner, line = call.line, construct = construct, advice = captures.KEEP_PURE }
    end
  end
  self._is_understood = self._is_understood and not obstacle
  self._may_write = self._may_write or unit.writes_any or unit.writes_first and owner ~= self.objects[1] or false
end

---@param self grundy.Survey
---@param origin grundy.Origin
---@param subject table
local function visit_table(self, origin, subject)
  local inside, count = { owner = origin.owner, path = origin.path, is_direct = false }, 0
  self._has_tables = true
  watch(self, origin, CONTENTS, subject, true)
  local metatable = metatable_of(self, origin, subject)
  reach(self, inside, metatable)
  if metatable and not self.places[metatable] then
    object_to(self, origin, "uses `%s`, where one of grundy's objects serves as a metatable", "use a plain table")
  end
  for key, value in next, subject do
    if type(key) ~= "number" then reach(self, inside, key) end
    if type(value) ~= "number" then reach(self, inside, value) end
    count = count + 1
  end
  self.bytes = self.bytes + count * BYTES_PER_PAIR
end

--- Functions come before tables, so that whatever can be reached directly is.
---@param roots function[]
---@param volatile? table<any, table<any, true>> the subjects that rules have been seen to change
---@return grundy.Survey
function Survey.new(roots, volatile)
  local self = setmetatable({ objects = {}, places = {}, functions = {}, subjects = {}, bytes = 0, _watched = {},
    _volatile = volatile or {}, _origins = {}, _is_understood = true, _may_write = false, _has_tables = false }, Survey)
  for _, root in ipairs(roots) do
    reach(self, { owner = root, is_direct = true }, root)
    if not (self.places[root] or self.reason) then
      self.reason = { owner = root, line = 0, construct = "has no bytecode of Lua 5.4", advice = "write it in Lua" }
    end
  end
  local next_function, next_table = 1, 1
  while next_table <= #self.objects do
    local place = next_function <= #self.objects and next_function or next_table
    local object, reached, origin = self.objects[place], self.functions[place], self._origins[place]
    if next_function > #self.objects then
      next_table = next_table + 1
      if not reached then visit_table(self, origin, object --[[@as table]]) end
    else
      next_function = next_function + 1
      if reached and reached.remembers then reach(self, origin, reached.remembers) end
      if reached and reached.unit then visit_function(self, object --[[@as function]], reached, origin.is_direct) end
    end
  end
  self.is_cuttable = self._is_understood and not self.reason and not (self._has_tables and self._may_write)
  return self
end

return Survey
