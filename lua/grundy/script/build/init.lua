--- Takes a program towards native code, a step at a time, each once its rules have run in Lua for about as long as
--- that step takes. It is written in C, looked for in the cache, and else built: beside the search if there is a second
--- processor, and otherwise while that waits.
local core = require "grundy.core"
local lazy = require "grundy.support.lazy"
local text = require "grundy.support.text"

local cache = lazy "grundy.script.build.cache"
local emit = lazy "grundy.script.emit"

local builder = {}

--- The seconds to start, and for each instruction: of writing a program, and of gcc.
local WRITING, COMPILING = { 0.004, 3e-5 }, { 0.06, 4e-4 }

--- A query with a time limit waits for the C compiler only if it has this many times as long as that should take.
local TIME_TO_SPARE = 5

--- A compiler that runs beside the search is looked at this often, unless the plan for that takes more than a share.
local SECONDS_BETWEEN_LOOKS, SHARE_FOR_LOOKS, MILLISECONDS_PER_POLL = 0.002, 10, 10

---@class grundy.Build
---@field program grundy.Program
---@field job grundy.Job
---@field folder string

--- There is one compiler at a time beside the searches.
---@type grundy.Build?
local running
local builds = 0

---@param folder string
---@param status integer
---@return userdata?
---@return string? failure
local function load_result(folder, status)
  if status == 0 then
    local library, problem = core.load_program(folder .. "/rules.so")
    return library, problem and ("compiled code cannot be loaded from the temporary folder (%s); set TMPDIR to "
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

--- The cause may pass, as a full disk does. So a program is tried again, after twice as long each time.
---@param program grundy.Program
---@param failure? string
local function note_result(program, failure)
  program.failure, program.earned = failure, 0
  if failure then program.failures = program.failures + 1 else program.source = nil end
end

---@param program grundy.Program
---@return grundy.Build?
local function start(program)
  builds = builds + 1
  local job, folder = core.start_compiler(assert(program.source))
  if job then return { program = program, job = job, folder = folder } end
  note_result(program, ("the temporary folder cannot be used (%s); set TMPDIR to one that can be written to")
    :format(folder))
end

--- Takes the result of a build if there is one. Ends the build then, or if a limit stops the wait for it.
---@param build grundy.Build
---@param waits boolean
local function finish(build, waits)
  local status = build.job:status(0)
  if not (status or waits) then return end
  local job <close>, program = build.job, build.program
  running = running ~= build and running or nil
  while not status do
    core.poll()
    status = job:status(MILLISECONDS_PER_POLL)
  end
  local library, failure = load_result(build.folder, status)
  program.library = library
  note_result(program, failure)
  if library then cache.keep(assert(program.name), build.folder) end
end

---@param costs number[]
---@param program grundy.Program
---@return number
local function seconds_of(costs, program) return costs[1] + costs[2] * program.size end

--- Gives a program its `library` if that is due, or its `failure`.
---@param program grundy.Program
---@param spent number the seconds in Lua since the last call; with infinity, it waits for the result
---@param seconds_left number
---@param seconds_to_plan number
---@return number? # the seconds in Lua after which to call again
function builder.advance(program, spent, seconds_left, seconds_to_plan)
  local insists, is_running = spent == math.huge, running and running.program == program
  if running then finish(running, insists and is_running or false) end
  if program.library then return nil end
  local soon = math.max(SECONDS_BETWEEN_LOOKS, SHARE_FOR_LOOKS * seconds_to_plan)
  if is_running then return soon end

  -- Most searches that last a moment last far longer, so the first few programs are built early. A sweep whose rules
  -- all differ pays in full.
  local writing, compiling = seconds_of(WRITING, program), seconds_of(COMPILING, program)
  local is_beside = not insists and core.processors() > 1
  local price = program.failure and compiling * 2 ^ program.failures
    or math.min(compiling, (1 + builds) * (is_beside and writing or compiling / 4))
  program.earned = program.earned + (insists and 0 or spent)
  if not insists and program.earned < writing then return writing - program.earned end
  if not program.source then
    local source = emit(program.members, program.has_metatables)
    program.name = cache.name_for(source)
    program.library = cache.load(program.name)
    if program.library then return nil end
    program.source = source
  end
  if not insists and program.earned < price then return price - program.earned end
  if is_beside then
    running = running or start(program)
    return soon
  end
  local build = (insists or seconds_left > TIME_TO_SPARE * compiling) and start(program)
  if build then finish(build, true) end
  return compiling
end

return builder
