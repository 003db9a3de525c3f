-- Tools for the specs of compiled rules. They name `compile` in each query, so GRUNDY_COMPILE does not matter.
local command = require "spec.support.command"
local helpers = require "spec.support.helpers"

local compiled = {}

-- Options that have those fields, if any, and that `compile`.
function compiled.options(mode, fields)
  local options = { compile = mode }
  for key, value in pairs(fields or {}) do options[key] = value end
  return options
end

-- Asserts that all of a game's rules are compiled, and that no state has been left to Lua.
function compiled.wholly(game)
  local stats = game:stats()
  assert(stats.compiled and not stats.reason, stats.reason or "the rules are not compiled")
end

-- The output of a Lua script in a process of its own, which has `grundy` and no cache. `environment` is words for env.
function compiled.run(environment, source)
  local script <close> = helpers.temporary('grundy = require "grundy" ' .. source)
  return (helpers.shell(("env -u GRUNDY_COMPILE -u CC XDG_CACHE_HOME=/dev/null %s $(command -v lua5.4) %s")
    :format(environment, script.path)))
end

-- A folder with an empty `tmp`, and a `cc` that notes each run and then runs those shell commands.
function compiled.system(commands)
  local system = command.folder()
  local path = system.path
  system.write("runs", "")
  system.write("cc", ("echo $$ >>%s/runs\n%s\n"):format(path, commands))
  assert(os.execute(("mkdir %s/tmp"):format(path)))
  system.environment = ("CC='sh %s/cc' TMPDIR=%s/tmp XDG_CACHE_HOME=/dev/null"):format(path, path)
  function system.runs() return select(2, command.read(path .. "/runs"):gsub("\n", "")) end
  function system.leftovers() return (helpers.shell(("ls -A %s/tmp"):format(path))) end
  return system
end

return compiled
