--- `grundy.subtraction`: take from one heap a number of tokens that is in a set.
local check = require "grundy.support.check"
local core = require "grundy.core"
local define = require "grundy.families.define"
local errors = require "grundy.support.errors"
local Inspector = require "grundy.script.inspect"
local native = require "grundy.families.heaps.native"
local text = require "grundy.support.text"

---@class grundy.SubtractionSet: grundy.About
---@field [integer] integer the members
---@field nth? fun(k: integer): integer member number k, increasing with k
---@field when? fun(n: integer): boolean? whether n is a member
---@field all_but? integer[] the numbers that are not members
---@field id? string with `nth` or `when`: a promise to stores that all sets with this text are the same

local FIELDS = { "any", nth = "function", when = "function", all_but = "table", id = "string" }

--- The members in increasing order, each once.
---@param what string
---@param list table
---@return integer[]
local function members_of(what, list)
  local seen, members = {}, {}
  for _, given in ipairs(check.list("subtraction", what, list)) do
    local member = check.integer("subtraction", "a number of tokens to take", given, 1)
    if not seen[member] then members[#members + 1], seen[member] = member, true end
  end
  table.sort(members)
  return members
end

--- So many of the first numbers are asked about twice, if the function calls something like `math.random`. One that
--- keeps a state of its own may rely on being asked once.
local NUMBERS_TRIED = 1000

--- Calls `nth` or `when`. Its errors, and a result that `judge` finds fault with, are a rule's.
---@param name string
---@param rule function
---@param inspector? grundy.Inspector
---@param number integer
---@param judge fun(result: any, after?: integer): string?
---@param after? integer
---@return any
local function ask(name, rule, inspector, number, judge, after)
  local finished, result = xpcall(rule, errors.caught, number)
  local fault = finished and judge(result, after)
  if finished and not fault and number <= NUMBERS_TRIED and inspector and inspector.is_opaque
    and not inspector.may_write then
    local first = result
    finished, result = xpcall(rule, errors.caught, number)
    fault = finished and (first or false) ~= (result or false)
      and ("`%s` is not pure: one call gave %s, and another %s"):format(name, text.brief(first), text.brief(result))
  end
  if finished and not fault then return result end
  error(errors.from_rule(fault and errors.bad_result(rule, fault) or result, name, number), 0)
end

---@param result any
---@param after integer
---@return string?
local function fault_in_member(result, after)
  if not math.type(result) then return "`nth` must return an integer, not " .. text.brief(result) end
  local code, problem = core.encode(result)
  if not code then return "`nth` returned " .. problem end
  if result > after then return nil end
  if after == 0 then return ("`nth` returned %d, but a move must take at least 1 token"):format(result) end
  return ("`nth` must increase, but returned %d after %d"):format(result, after)
end

--- A number would be true even if 0, which is seldom what its author meant.
---@param result any
---@return string?
local function fault_in_verdict(result)
  return result and result ~= true and "`when` must return true or false, not " .. text.brief(result) or nil
end

---@param nth fun(k: integer): integer
---@param inspector? grundy.Inspector
---@return grundy.NextAmount
local function by_index(nth, inspector)
  return function(index, after) return math.tointeger(ask("nth", nth, inspector, index, fault_in_member, after)) end
end

---@param when fun(n: integer): boolean?
---@param inspector? grundy.Inspector
---@return grundy.NextAmount
local function by_test(when, inspector)
  return function(_, after, bound)
    for number = after + 1, bound do
      if ask("when", when, inspector, number, fault_in_verdict) then return number end
    end
  end
end

---@param members integer[]
---@return string
local function listed(members) return text.cut(table.concat(members, ", "), 60) end

---@param set grundy.SubtractionSet
---@return grundy.Game
return function(set)
  if type(set) ~= "table" then
    errors.argument("subtraction", "expected a set such as {1, 2, 3} or {nth = f}, not %s", text.brief(set))
  end
  local list = {}
  for key, member in pairs(check.fields("subtraction", set, FIELDS, define.ABOUT)) do
    if math.type(key) then list[key] = member end
  end
  local forms = { next(list) and "a list" }
  for _, key in ipairs { "nth", "when", "all_but" } do forms[#forms + 1] = set[key] and "`" .. key .. "`" end
  if #forms > 1 then
    errors.argument("subtraction", "give the set one way, not as both %s and %s", table.unpack(forms))
  elseif #forms == 0 then
    errors.argument("subtraction", "the set is empty; give its members, `nth`, `when` or `all_but`")
  end

  local defaults = { name = "subtraction" }
  if set.nth or set.when then
    local kind, rule = set.nth and "nth" or "when", set.nth or set.when
    local inspector = Inspector.new({ rule }, true)
    local next_amount = (set.nth and by_index or by_test)(rule --[[@as function]], inspector)
    local handle = core.heap_set(inspector and function(...) return inspector.vigil:call(next_amount, ...) end
      or next_amount, false)
    if inspector then inspector.vigil:keep(handle) end
    defaults.id, defaults.inspector, defaults.rules_in_lua = set.id, inspector, function() return kind, { rule } end
    return native.game({ kind = "subtraction" }, set, defaults, handle)
  end
  local all_but = set.all_but ~= nil
  local members = members_of(all_but and "`all_but`" or "the set", set.all_but or list)
  local is_nim = all_but and #members == 0
  defaults.name = (all_but and "subtraction{all_but = {%s}}" or "subtraction{%s}"):format(listed(members))
  defaults.about = is_nim and "take any number" or (all_but and "take any number but " or "take ") .. listed(members)
  local recipe = { kind = "subtraction", members = members, all_but = all_but }
  return native.game(recipe, set, defaults, core.heap_set(members, all_but), is_nim)
end
