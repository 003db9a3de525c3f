-- Built programs: kept between processes, built beside a search, and released.
local command = require "spec.support.command"
local compiled = require "spec.support.compiled"
local helpers = require "spec.support.helpers"

local ASK = [[
  local game = grundy.heap(function(n, move) for k = 1, math.min(n, %d) do move(n - k) end end)
  print(game:grundy(1000, { compile = "always" }), game:stats().compiled)]]

local function ask(system, most, environment)
  return compiled.run(("%s XDG_CACHE_HOME=%s/cache %s"):format(system.environment, system.path, environment or ""),
    ASK:format(most))
end

local function in_cache(system, commands)
  return (helpers.shell(("cd %s/cache/grundy && %s"):format(system.path, commands)))
end

describe("the cache of built rules", function()
  it("spares a second process the compiler, unless the rule or the compiler differs", function()
    local system <close> = compiled.system 'exec cc "$@"'
    assert.same({ "6\ttrue\n", "6\ttrue\n", 1 }, { ask(system, 6), ask(system, 6), system.runs() })
    assert.same({ "1\ttrue\n", 2 }, { ask(system, 8), system.runs() })
    assert.same({ "6\ttrue\n", 3 }, { ask(system, 6, ("CC='sh %s/cc -g'"):format(system.path)), system.runs() })
    assert.matches("^drwx%-%-%-%-%-%-", in_cache(system, "ls -ld ."))
  end)

  it("is under HOME if XDG_CACHE_HOME is empty or relative", function()
    local system <close> = compiled.system 'exec cc "$@"'
    for _, base in ipairs { "", "here" } do ask(system, 6, ("XDG_CACHE_HOME=%s HOME=%s"):format(base, system.path)) end
    assert.equal(1, system.runs())
    assert.matches("^%x+%.so\n$", (helpers.shell(("ls %s/.cache/grundy"):format(system.path))))
  end)

  it("builds an entry again that is cut short, changed, or another's", function()
    local system <close> = compiled.system 'exec cc "$@"'
    ask(system, 8)
    in_cache(system, "mv *.so ../other")
    ask(system, 6)
    local overwrite = "printf xyz | dd of=$f bs=1 seek=4100 conv=notrunc"
    for runs, damage in ipairs { "truncate -s 3000 $f", ": >$f", overwrite, "cp ../other $f" } do
      in_cache(system, "f=$(ls); " .. damage)
      assert.same({ "6\ttrue\n", "6\ttrue\n", 2 + runs }, { ask(system, 6), ask(system, 6), system.runs() })
    end
  end)

  it("is not used where others could write, or where it cannot be made", function()
    local system <close> = compiled.system 'exec cc "$@"'
    ask(system, 6)
    local changes = { "chmod 770 .", "chmod 700 . && chmod 777 ..", "cd ../.. && rm -r cache && touch cache" }
    for runs, change in ipairs(changes) do
      in_cache(system, change)
      assert.same({ "6\ttrue\n", 1 + runs }, { ask(system, 6), system.runs() })
    end
  end)

  it("drops what was used longest ago once it is full, and nothing that is not its own", function()
    local system <close> = compiled.system 'exec cc "$@"'
    ask(system, 6)
    in_cache(system, "truncate -s 20M 01.so 02.so notes && touch -d 2001-01-01 01.so notes")
    in_cache(system, "touch -d 2002-01-01 02.so")
    ask(system, 8)
    assert.same({ "02.so\nnotes\n", "3\n" }, { in_cache(system, "ls | grep -v '^.\\{64\\}'"),
      in_cache(system, "ls *.so | wc -l") })
  end)

  it("serves many processes at once", function()
    local system <close> = compiled.system 'exec cc "$@"'
    local script = system.write("ask.lua", 'grundy = require "grundy" ' .. ASK:format(6))
    local line = ("env %s XDG_CACHE_HOME=%s/cache lua5.4 %s"):format(system.environment, system.path, script)
    assert.equal(("6\ttrue\n"):rep(12), (helpers.shell(("for i in 1 2 3 4 5 6; do (%s; %s) & done; wait")
      :format(line, line))))
    assert.same({ "1\n", "" }, { in_cache(system, "ls | wc -l"), system.leftovers() })
  end)
end)

describe("a search", function()
  -- The compiler waits for a file that only the search, going on, can make.
  it("goes on while the compiler runs, if there is a second processor", function()
    if require("grundy.core").processors() < 2 then return pending "there is one processor" end
    local system <close> = compiled.system 'until [ -f "$(dirname "$0")/go" ]; do sleep 0.01; done; exec cc "$@"'
    assert.equal("true\n", compiled.run(system.environment, ([[
      local game = grundy.heap(function(n, move) for k = 1, math.min(n, 6) do move(n - k) end end)
      local heap, folder = 0, %q
      local function ask_until(is_done)
        repeat heap = heap + 100 assert(game:grundy(heap) == heap %% 7) until is_done()
      end
      ask_until(function() local runs <close> = io.open(folder .. "/runs") return runs:read "a" ~= "" end)
      ask_until(function() return io.open(folder .. "/go", "w"):close() end)
      ask_until(function() return game:stats().compiled end)
      print(game:grundy(heap + 7000) == heap %% 7)]]):format(system.path)))
    assert.same({ 1, "" }, { system.runs(), system.leftovers() })
  end)
end)

describe("a built program", function()
  it("is unloaded when no game needs it", function()
    if command.read "/proc/self/maps" == "" then return pending "the system does not list what is loaded" end
    assert.equal("true\ttrue\n", compiled.run("", [[
      local function loaded() return select(2, io.open "/proc/self/maps":read "a":gsub("r%-xp[^\n]*rules%.so", "")) end
      local function game_of(most)
        return grundy.heap(load("local n, move = ... if n > " .. most .. " then move(0) end"))
      end
      game_of(0):grundy(1, { compile = "always" })
      local before = loaded()
      local programs, Survey = require "grundy.script.build.programs", require "grundy.script.inspect.survey"
      for most = 1, 100 do
        local rules = { load("return " .. most) }
        programs.for_survey(Survey.new(rules), rules)
      end
      collectgarbage() collectgarbage()
      print(before == 1, loaded() == 0)]]))
  end)
end)
