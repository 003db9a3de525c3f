--- The native programs of this Lua state. Captured values are data to a program, and only their types are
--- compiled in. So games that differ in a parameter share one program, and pay for it together.

---@class grundy.Program
---@field members grundy.Member[]
---@field has_metatables boolean
---@field size integer its instructions
---@field earned number the seconds that its rules have run in Lua
---@field source? string once it has been written, and until it is built
---@field name? string in the cache
---@field library? userdata
---@field failure? string why the last try to build it failed
---@field failures integer

local programs = {}

--- What compiled code may guess, in the order of the causes of csrc/script/native/abi.h.
programs.GUESSES = { "integer", "string", "move", "distinct" }

--- A program lasts while a game uses it, or while it is among so many that were asked for last.
local MOST_KEPT = 64

---@type table<string, grundy.Program>, grundy.Program[], integer
local known, recent, count = setmetatable({}, { __mode = "v" }), {}, 0

---@param survey grundy.Survey
---@param value any
---@param number_of table<grundy.Unit, integer>
---@return string?
local function fact_of(survey, value, number_of)
  if math.type(value) or type(value) == "string" then return math.type(value) or "string" end
  local place = value ~= nil and survey.places[value]
  local reached = survey.functions[place]
  if not reached then return place and "table" or nil end
  return reached.builtin and "builtin " .. reached.builtin or reached.unit and "unit " .. number_of[reached.unit] or nil
end

--- The units of a survey, each with the facts on which its closures agree. Gives each closure its `code`.
---@param survey grundy.Survey
---@return grundy.Member[]
local function members_of(survey)
  local members, number_of = {}, {}
  for place in ipairs(survey.objects) do
    local reached = survey.functions[place]
    local unit = reached and reached.unit
    if unit and not number_of[unit] then
      members[#members + 1] = { number = #members + 1, unit = unit }
      number_of[unit] = #members
    end
    if unit then reached.code = number_of[unit] end
  end
  for place in ipairs(survey.objects) do
    local reached = survey.functions[place]
    local member = reached and members[reached.code]
    if member then
      local agreed, facts = member.facts, {}
      for slot in ipairs(member.unit.paths) do
        local fact = reached.unresolved[slot] and "unresolved" or fact_of(survey, reached.captured[slot], number_of)
        local other = agreed and agreed[slot]
        if other == "unresolved" then fact = other end
        facts[slot] = (not agreed or fact == other or fact == "unresolved") and fact or nil
      end
      member.facts = facts
    end
  end
  return members
end

--- Marks the members that can be called where the code does not show it. Says whether any table may have a metatable.
---@param survey grundy.Survey
---@param members grundy.Member[]
---@param rules table<integer, function>
---@return boolean
local function find_unseen_calls(survey, members, rules)
  local has_metatables = false

  ---@param value any
  ---@return grundy.Member?
  local function mark(value)
    local reached = type(value) == "function" and survey.functions[survey.places[value]]
    local member = reached and members[reached.code] or nil
    if member then member.is_called_unseen = true end
    return member
  end

  for index, rule in pairs(rules) do
    local member = mark(rule)
    if member and index == 1 then member.is_moves = true end
  end
  for place, object in ipairs(survey.objects) do
    local reached = survey.functions[place]
    has_metatables = has_metatables or reached and reached.builtin == "setmetatable"
      or not reached and debug.getmetatable(object) ~= nil
    for key, value in next, not reached and object or {} do
      mark(key)
      mark(value)
    end
    mark(reached and reached.remembers)
    for slot in ipairs(reached and reached.unit and reached.unit.paths or {}) do
      if not members[reached.code].facts[slot] then mark(reached.captured[slot]) end
    end
  end
  return has_metatables or false
end

--- The program for the functions of a survey, which may not be built yet.
---@param survey grundy.Survey
---@param rules table<integer, function> by their numbers
---@return grundy.Program
function programs.for_survey(survey, rules)
  local members, size = members_of(survey), 0
  local has_metatables = find_unseen_calls(survey, members, rules)
  local words = { tostring(has_metatables) }
  for _, member in ipairs(members) do
    words[#words + 1] = ("%d %s %s"):format(member.unit.serial, member.is_moves, member.is_called_unseen)
    member.doubts, size = {}, size + member.unit.size
    for _, guess in ipairs(programs.GUESSES) do
      member.doubts[guess] = (member.unit.doubts or {})[guess]
      words[#words + 1] = member.doubts[guess] and guess or ""
    end
    for slot in ipairs(member.unit.paths) do words[#words + 1] = member.facts[slot] or "" end
  end
  local signature = table.concat(words, ",")
  local program = known[signature] or { members = members, has_metatables = has_metatables, size = size, earned = 0,
    failures = 0 }
  if recent[count % MOST_KEPT + 1] ~= program then count = count + 1 end
  known[signature], recent[count % MOST_KEPT + 1] = program, program
  return program
end

return programs
