--- A digest of some rules and of all that they capture now. Comments, layout and the names of locals do not count.
local captures = require "grundy.script.inspect.captures"
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local natives = require "grundy.support.natives"
local spelling = require "grundy.archive.spelling"
local stock = require "grundy.script.inspect.stock"
local Survey = require "grundy.script.inspect.survey"
local text = require "grundy.support.text"

local PIECES_PER_POLL = 4096

--- Nil for a table, a function and the like.
---@param value any
---@return string?
local function scalar(value)
  if type(value) == "string" then return #value .. '"' .. value end
  if math.type(value) == "float" then return "." .. ("<d"):pack(value) end
  return (value == nil or type(value) == "boolean" or math.type(value)) and tostring(value) or nil
end

---@param prototype grundy.Prototype
---@return string
local function code_of(prototype)
  local pieces = { prototype.parameters, tostring(prototype.is_vararg), table.concat(prototype.words, ",") }
  for _, index in ipairs(text.sorted_keys(prototype.constants)) do
    pieces[#pieces + 1] = index .. "=" .. scalar(prototype.constants[index])
  end
  for _, upvalue in ipairs(prototype.upvalues) do
    pieces[#pieces + 1] = (upvalue.is_local and "local" or "outer") .. upvalue.index
  end
  for _, child in ipairs(prototype.children) do pieces[#pieces + 1] = code_of(child) end
  return "<" .. spelling.digest(table.concat(pieces, " "))
end

---@param owner function
---@param line integer
---@param construct string
---@param advice? string
local function refuse(owner, line, construct, advice)
  local info = debug.getinfo(owner, "S")
  error(errors.new("store", ("%s:%d: a store cannot tell these rules from others, because one %s; %sgive the game an "
    .. "`id`, which promises that its rules stay the same"):format(info.short_src, math.max(line, info.linedefined, 0),
    construct, advice or "")), 0)
end

--- Objects are numbered as they are met, in an order that depends on their content alone.
---@param survey grundy.Survey
---@param roots (function|false)[]
---@param is_lenient? boolean what cannot be seen is passed over
---@return string
local function describe(survey, roots, is_lenient)
  local pieces, queue, numbers, origin = {}, {}, {}, {}

  local function object_to(what)
    if is_lenient then return "unseen" end
    refuse(origin.owner, origin.path.line, ("uses `%s`, which %s"):format(origin.path.name, what))
  end

  local function put(value)
    value = natives.data_of(value) or value
    local piece = scalar(value) or text.kind(value) == "nothing" and "nothing"
      or value == stock.string.dump and "!string.dump"
      or not survey.places[value] and object_to("is or holds something other than data and plain Lua functions")
    if not (piece or numbers[value]) then
      queue[#queue + 1], numbers[value] = { object = value, origin = origin }, #queue + 1
    end
    pieces[#pieces + 1] = piece or ("@" .. numbers[value])
    if #pieces % PIECES_PER_POLL == 0 then core.poll() end
  end

  local function put_table(subject)
    local length, names, keys = 0, {}, {}
    pieces[#pieces + 1] = "{"
    put(debug.getmetatable(subject))
    while rawget(subject, length + 1) ~= nil do
      length = length + 1
      put(rawget(subject, length))
    end
    for key in next, subject do
      if math.type(key) ~= "integer" or key < 1 or key > length then
        local name = scalar(key) or object_to("holds a table whose keys are tables or functions") --[[@as string]]
        names[#names + 1], keys[name] = name, key
      end
    end
    table.sort(names, core.precedes)
    for _, name in ipairs(names) do
      pieces[#pieces + 1] = "[" .. name
      put(rawget(subject, keys[name]))
    end
  end

  local function put_function(owner, reached)
    local routes, read, by_route = {}, {}, {}
    pieces[#pieces + 1] = code_of(reached.unit.bodies[1].prototype)
    for slot, path in ipairs(reached.unit.paths) do
      routes[slot] = path.upvalue and "^" .. path.upvalue or (path.parent and routes[path.parent.slot] or ":")
        .. scalar(path.key)
      if path.is_used or reached.unresolved[slot] then read[#read + 1], by_route[routes[slot]] = routes[slot], path end
    end
    table.sort(read, core.precedes)
    for _, route in ipairs(read) do
      local path = by_route[route]
      local whole = reached.unresolved[path.slot] and path.parent or path
      origin, pieces[#pieces + 1] = { owner = owner, path = path }, (whole == path and "#" or "?") .. route
      put(reached.captured[whole.slot])
    end
  end

  for _, root in ipairs(roots) do put(root) end
  for _, name in ipairs(text.sorted_keys(survey.primitives)) do
    origin, pieces[#pieces + 1] = { owner = survey.objects[1], path = { line = 0, name = name:gsub("`", "") } }, name
    put(survey.primitives[name])
  end
  for _, item in ipairs(queue) do
    local reached = survey.functions[survey.places[item.object]]
    origin = item.origin.path and item.origin or { owner = item.object, path = { line = 0, name = "grundy.memo" } }
    if not reached then
      put_table(item.object)
    elseif reached.unit then
      put_function(item.object, reached)
    else
      pieces[#pieces + 1] = "!" .. (reached.builtin or "memo")
      put(reached.remembers)
    end
  end
  return table.concat(pieces, " ")
end

---@param rules (function|false)[]
---@param heaps boolean
---@return grundy.Survey
local function survey_of(rules, heaps)
  local roots = {}
  for _, rule in ipairs(rules) do roots[#roots + 1] = rule or nil end
  return Survey.new(roots, nil, heaps)
end

local fingerprint = {}

--- Raises an error if the rules depend on something that cannot be seen, such as a file.
---@param rules (function|false)[]
---@param heaps boolean
---@return string digest
---@return grundy.Watch # that tells when the digest may have changed
function fingerprint.of_rules(rules, heaps)
  local survey = survey_of(rules, heaps)
  local reason, watch = survey.obstacle, core.watch(survey.subjects)
  if reason then
    refuse(reason.owner, reason.line, reason.construct,
      reason.advice == captures.KEEP_PURE and "keep a cache with grundy.memo, or " or nil)
  end
  return spelling.digest(describe(survey, rules)), watch
end

--- A digest of as much as can be seen of the hints of a game with an `id`.
---@param hints (function|false)[]
---@param heaps boolean
---@return string
function fingerprint.of_hints(hints, heaps) return spelling.digest(describe(survey_of(hints, heaps), hints, true)) end

return fingerprint
