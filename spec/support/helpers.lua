-- Small tools that several spec files share.
local helpers = {}

-- The error that a call raises.
function helpers.failure(body, ...)
  local finished, failure = pcall(body, ...)
  assert(not finished, "expected an error")
  return failure
end

-- Asserts that a call raises an error with that text in it, of that kind if it is a table.
function helpers.fails(kind, fragment, body, ...)
  local failure = helpers.failure(body, ...)
  local actual = type(failure) == "table" and failure.kind or "argument"
  assert(actual == kind, ("expected a %s error, got %s: %s"):format(kind, actual, failure))
  assert(tostring(failure):find(fragment, 1, true), ("%q is not in: %s"):format(fragment, failure))
  return failure
end

-- For a spec in which a little work must be done before a time limit ends something endless. `check` gets the limit,
-- and a longer one each time that it fails, so a slow or busy machine changes nothing.
function helpers.given_time(check)
  for _, seconds in ipairs { 0.05, 0.2, 1 } do
    if pcall(check, seconds) then return end
  end
  check(5)
end

-- The entries of a table of values, as a list.
function helpers.entries(values)
  local list = {}
  for _, entry in values:each() do list[#list + 1] = entry end
  return list
end

-- One field of each move; "to" gives the states.
function helpers.pluck(moves, field)
  local list = {}
  for i, move in ipairs(moves) do list[i] = field == "to" and move.to:states() or move[field] end
  return list
end

-- Has every game give up its cache, and returns the bytes still in use.
function helpers.drop_caches()
  local core, limits = require "grundy.core", require "grundy.support.limits"
  local share = 2
  collectgarbage()
  while core.usage() // share > 0 do
    local used = core.usage()
    if not limits.run("room", { memory = used }, nil, core.room, used // share) then share = share * 4 end
  end
  return (core.usage())
end

function helpers.quote(word) return "'" .. word:gsub("'", [['\'']]) .. "'" end

-- Runs a shell command. Returns its output, with standard error, and its exit status.
function helpers.shell(command)
  local pipe = assert(io.popen("{ " .. command .. "\n} 2>&1"))
  local output = pipe:read("a")
  return output, select(3, pipe:close())
end

-- Writes a temporary file, which is removed when the result is closed or collected.
function helpers.temporary(content)
  local path = os.tmpname()
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(content))
  local function remove() os.remove(path) end
  return setmetatable({ path = path }, { __close = remove, __gc = remove })
end

return helpers
