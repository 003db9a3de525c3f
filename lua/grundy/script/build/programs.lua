--- The native programs of this Lua state. Captured values are data to a program, and only their types are
--- compiled in. So games that differ in a parameter share one program, and pay for it together.
local core = require "grundy.core"
local lazy = require "grundy.support.lazy"
local text = require "grundy.support.text"

local translate = lazy "grundy.script.emit.translate"

---@class grundy.Program
---@field members grundy.Member[]
---@field signature string
---@field seconds number about what compiling it takes
---@field earned number the seconds that its rules have run in Lua
---@field entry? function not for Lua to call
---@field sites? { unit: grundy.Unit, line: integer }[]
---@field failure? string

local programs = {}

--- What gcc takes to start and link, and for each instruction.
local SECONDS_TO_START, SECONDS_PER_INSTRUCTION = 0.06, 0.0004

--- Programs that were never worth compiling are forgotten after this many.
local MOST_WAITING = 2000

---@type table<string, grundy.Program>, table<string, grundy.Program>
local built, waiting, waiting_count, builds = {}, {}, 0, 0

--- Why nothing can be compiled, once that has been seen. It would be the same for every program.
---@type string?
local system_failure

---@param survey grundy.Survey
---@param value any
---@param number_of table<grundy.Unit, integer>
---@return string?
local function type_of(survey, value, number_of)
  if math.type(value) then return math.type(value) == "integer" and "int" or "real" end
  if type(value) == "string" then return "string" end
  local reached = value ~= nil and survey.functions[survey.places[value]]
  if reached and reached.builtin then return "builtin " .. reached.builtin end
  return reached and reached.unit and ("code f%d_1"):format(number_of[reached.unit]) or nil
end

--- The units of a survey, each with the types on which its closures agree. Gives each closure its `code`.
---@param survey grundy.Survey
---@param moves? function
---@return grundy.Member[]
local function members_of(survey, moves)
  local members, number_of = {}, {}
  for place, object in ipairs(survey.objects) do
    local reached = survey.functions[place]
    local unit = reached and reached.unit
    if unit then
      if not number_of[unit] then
        members[#members + 1] = { number = #members + 1, unit = unit }
        number_of[unit] = #members
      end
      reached.code = number_of[unit]
      members[reached.code].is_moves = members[reached.code].is_moves or object == moves
    end
  end
  for place in ipairs(survey.objects) do
    local reached = survey.functions[place]
    local member = reached and members[reached.code]
    if member then
      local agreed, types = member.types, {}
      for slot in ipairs(member.unit.paths) do
        local kind = reached.unresolved[slot] and "unresolved" or type_of(survey, reached.captured[slot], number_of)
        local other = agreed and agreed[slot]
        if other == "unresolved" then kind = other end
        types[slot] = (not agreed or kind == other or kind == "unresolved") and kind or nil
      end
      member.types = types
    end
  end
  return members
end

--- The program for the functions of a survey, which may not be built yet.
---@param survey grundy.Survey
---@param moves? function
---@return grundy.Program
function programs.for_survey(survey, moves)
  local members, words, size = members_of(survey, moves), {}, 0
  for _, member in ipairs(members) do
    words[#words + 1] = ("%d %s %s"):format(member.unit.serial, member.unit.has_floats, member.is_moves)
    for slot in ipairs(member.unit.paths) do words[#words + 1] = member.types[slot] or "" end
    size = size + member.unit.size
  end
  local signature = table.concat(words, ",")
  if not (built[signature] or waiting[signature]) then
    if waiting_count == MOST_WAITING then waiting, waiting_count = {}, 0 end
    waiting_count = waiting_count + 1
    waiting[signature] = { members = members, signature = signature, earned = 0,
      seconds = SECONDS_TO_START + SECONDS_PER_INSTRUCTION * size }
  end
  return built[signature] or waiting[signature]
end

--- The seconds that a program's rules must run in Lua before it is built. Most searches that last a moment
--- last far longer, so the first few programs are built early. A sweep whose rules all differ pays in full.
---@param program grundy.Program
---@return number
function programs.price(program) return program.seconds * math.min(1, (1 + builds) / 4) end

---@param folder string
---@param status integer
---@return function?
---@return string? failure
local function load_result(folder, status)
  if status == 0 then
    local entry, problem = package.loadlib(folder .. "/rules.so", "grundy_program")
    return entry, problem and ("compiled code cannot be loaded from the temporary folder (%s); set TMPDIR to "
      .. "one that is not mounted `noexec`"):format(problem:gsub("^.*rules%.so: ", ""))
  end
  local log <close> = io.open(folder .. "/log")
  local said = log and log:read(4000) or ""
  local compiler = os.getenv "CC" or ""
  if status == 126 or status == 127 then
    return nil, ("there is no C compiler `%s`; install one, or name it in CC")
      :format(compiler ~= "" and compiler or "cc")
  end
  return nil, ("the C compiler failed (%s); set CC to gcc or clang")
    :format(text.cut(said:match("[^\n]*error[^\n]*") or said:match("[^\n]+") or "status " .. status, 200))
end

--- Gives a program its `entry`, or else its `failure`.
---@param program grundy.Program
function programs.build(program)
  if not system_failure then
    local source, sites = translate(program.members)
    local has_run = false
    local entry, failure = core.compile(source, function(...)
      has_run = true
      return load_result(...)
    end)
    if not has_run then
      failure = ("the temporary folder cannot be used (%s); set TMPDIR to one that can be written to")
        :format(failure)
    end
    program.entry, program.sites, system_failure, builds = entry, sites, failure, builds + 1
  end
  program.failure = system_failure
  built[program.signature] = program
end

return programs
