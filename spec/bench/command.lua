-- How long the command takes to start and answer, against a bare interpreter.
local bench = require "spec.support.bench"
local command = require "spec.support.command"
local helpers = require "spec.support.helpers"

-- The CPU time of one run, from the shell's `times`, so that other work on the machine does not count.
local function milliseconds(line, runs)
  runs = runs or 100
  local output, status = helpers.shell(("%s >/dev/null || exit\n"):format(line):rep(runs) .. "times")
  assert(status == 0, output)
  local seconds = 0
  for minutes, rest in output:match("\n(.*)"):gmatch("(%d+)m([%d.]+)s") do seconds = seconds + 60 * minutes + rest end
  return seconds / runs * 1000
end

local lua = arg[-1]
local bare = milliseconds(lua .. ' -e ""')
local solving = milliseconds(lua .. " " .. command.line "solve nim 3 7 11")
local allowed = math.max(5 * bare, 20)
print("Starting the command")
bench.report("grundy solve nim 3 7 11", solving <= allowed, "%.1f ms (at most %.1f; a bare interpreter takes %.1f)",
  solving, allowed, bare)

local function defining(count)
  local lines = {}
  for i = 1, count do lines[i] = ("g%d = heap(function(n, move) if n > %d then move(0) end end)\n"):format(i, i) end
  local entries <close> = helpers.temporary(table.concat(lines))
  return milliseconds(("%s %s <%s"):format(lua, command.line {}, entries.path), 3)
end

local few, many = defining(1000), defining(10000)
bench.report("defining 10,000 games in the REPL", many <= 15 * few, "%.0f ms (at most 15 times the %.0f ms of 1,000)",
  many, few)
bench.finish()
