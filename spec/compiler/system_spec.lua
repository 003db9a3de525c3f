-- When the C compiler is started, and what happens without one.
local command = require "spec.support.command"
local compiled = require "spec.support.compiled"
local helpers = require "spec.support.helpers"

local has, run = command.has, compiled.run

local SQUARES = [[
  function squares(most)
    return grundy.heap(function(n, move)
      for k = 1, math.min(most, math.floor(math.sqrt(n))) do move(n - k * k) end
    end)
  end ]]

-- Asks until grundy has tried to compile, and then insists.
local PERSIST = SQUARES .. [[
  local game = squares(1000)
  repeat
    game:clear()
    assert(game:grundy(1000) == 2)
  until game:stats().compiled or game:stats().reason
  local _, failure = pcall(game.grundy, game, 2000, { compile = "always" })
  print(game:stats().compiled, failure.kind, game:grundy(1999) == squares(1000):grundy(1999), game:stats().reason)]]

local function stays_in_lua(environment, ...)
  local output = run(environment, PERSIST)
  has("false\tcompile\ttrue\tthe rules stay in Lua, because ", output)
  for _, fragment in ipairs { ... } do has(fragment, output) end
end

local function noexec_folder()
  local mounts <close> = io.open "/proc/mounts"
  for path in (mounts and mounts:read "a" or ""):gmatch("%S+ (%S+) tmpfs rw%S*,noexec") do
    if os.execute(("test -d %s -a -w %s"):format(helpers.quote(path), helpers.quote(path))) then return path end
  end
end

describe("rules still work, and say why they are slow,", function()
  it("with no C compiler", function() stays_in_lua("PATH=/none", "there is no C compiler `cc`") end)

  it("with a wrong name in CC", function() stays_in_lua("CC=no-such-cc", "no C compiler `no-such-cc`") end)

  it("with a compiler that fails", function()
    local system <close> = compiled.system "echo a warning; echo 'cc: error: no luck' >&2; exit 1"
    stays_in_lua(system.environment, "the C compiler failed (cc: error: no luck)")
    assert.equal("", system.leftovers())
  end)

  it("with a compiler that fails once, and is tried again", function()
    local system <close> = compiled.system '[ "$(wc -l <"$(dirname "$0")/runs")" -gt 1 ] && exec cc "$@"'
    assert.equal("nil\n", run(system.environment, SQUARES .. [[
      local game = squares(1000)
      repeat
        game:clear()
        assert(game:grundy(1000) == 2)
      until game:stats().compiled
      print(game:stats().reason)]]))
    assert.equal(2, system.runs())
  end)

  -- Not even root can make a folder in these.
  it("with a temporary folder that cannot be written to", function()
    for _, folder in ipairs { "/proc", "/dev/null" } do stays_in_lua("TMPDIR=" .. folder, "set TMPDIR") end
  end)

  it("with a result that cannot be loaded, as from a `noexec` folder", function()
    local system <close> = compiled.system 'echo "not a library" >"$TMPDIR/rules.so"'
    stays_in_lua(system.environment, "cannot be loaded", "noexec")
    assert.equal("", system.leftovers())
    local folder = noexec_folder()
    if folder then stays_in_lua("TMPDIR=" .. helpers.quote(folder), "cannot be loaded", "noexec") end
  end)
end)

describe("the C compiler", function()
  -- What is short is a matter of time, so the rule is asked for next to nothing.
  it("is not started by a short query, nor with `never`, nor by a generator in C", function()
    local system <close> = compiled.system "exit 1"
    assert.equal("1\tfalse\t2\t2\n", run(system.environment, SQUARES .. [[
      local game = squares(9)
      print(game:grundy(1), game:stats().compiled, squares(99):grundy(1000, { compile = "never" }),
        grundy.games.kayles:grundy(10, { compile = "always" }))]]))
    assert.equal(0, system.runs())
  end)

  it("is started once by a sweep over thousands of parameters", function()
    local system <close> = compiled.system 'exec cc "$@"'
    assert.equal("true\n", run(system.environment, SQUARES .. [[
      local most, game = 0, nil
      repeat
        most = most + 1
        game = squares(most)
        assert(game:grundy(most % 50 == 0 and 1000 or 2) == (most % 50 == 0 and 2 or 0))
      until most >= 2000 and game:stats().compiled
      print(squares(1):grundy(7, { compile = "always" }) == 1)]]))
    assert.same({ 1, "" }, { system.runs(), system.leftovers() })
  end)

  it("gets a user's strings, names and paths only as data", function()
    local system <close> = compiled.system 'cp "$TMPDIR/rules.c" "$(dirname "$0")"; ls -ld "$TMPDIR" >&9; exec cc "$@"'
    local nasty = [[NASTY*/ "' $(touch made) `touch made`; %s%n \ ??/]] .. "\n#error \n"
    local script = system.write(nasty:gsub("/", "") .. ".lua", ([[
      local NASTY_name, fields = %q, { [%q] = 1 }
      NASTY_global = 1
      return grundy.game(function(text, move)
        local NASTY_local = { NASTY_field = NASTY_global, ["NASTY*/\0"] = fields[%q] }
        if text == NASTY_name then move(%q .. NASTY_local.NASTY_field) end
        if text == %q then move(NASTY_local["NASTY*/\0"]) end
        if text == 1 then move(grundy.nothing) end
      end)]]):format(nasty, nasty, nasty, nasty, nasty .. 1))
    local folder = "-" .. nasty:gsub("/", "")
    local output = helpers.shell(("cd %s && mkdir ./%s && %s TMPDIR=%s lua5.4 -e %s 9>&1"):format(system.path,
      helpers.quote(folder), system.environment, helpers.quote(folder), helpers.quote(([[
        local game = require "grundy".load %q
        print(game:grundy(%q, { compile = "always" }), game:stats().compiled, game:stats().reason)]])
        :format(script, nasty))))
    assert.matches("^drwx%-%-%-%-%-%-.*\n1\ttrue\tnil\n$", output)
    command.lacks("NASTY", command.read(system.path .. "/rules.c"))
    assert.is_nil(io.open(system.path .. "/made"))
  end)
end)

describe("the command", function()
  local SLEEPY = [[
    return grundy.heap(function(n, move)
      os.execute(n > 0 and "sleep 0.1" or "")
      if n > 0 then move(n - 1) end
    end)]]

  it("says once why a search is slow", function()
    local script <close> = helpers.temporary(SLEEPY)
    local output, status, note = command.run { "solve", script.path, "15", "--json", "--compile", "auto" }
    has('"outcome":"N"', output:gsub(" ", ""))
    assert.equal(0, status)
    assert.matches("^grundy: this search is slow: [^\n]*\n$", note)
    has(":2: `moves` stays in Lua, because it calls `os.execute`", note)
  end)

  it("is silent about a quick one, and with `--compile never`", function()
    local script <close> = helpers.temporary(SLEEPY)
    command.output { "solve", script.path, "0", "--compile", "auto" }
    command.output { "solve", script.path, "12", "--compile", "never" }
  end)

  it("refuses such a rule with `--compile always`", function()
    local script <close> = helpers.temporary(SLEEPY)
    command.fails(1, ":2: `moves` cannot be compiled", { "solve", script.path, "0", "--compile", "always" })
  end)
end)
