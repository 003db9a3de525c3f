-- A save that meets the lock of a reader who never lets go. Each would hang if it did not give up.
local command = require "spec.support.command"
local core = require "grundy.core"
local File = require "grundy.archive.file"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local limits = require "grundy.support.limits"
local stores = require "spec.support.stores"

-- The rule sends its own process a signal, if one is named, when it has proved something.
local RULES = [[return grundy.heap { id = "waits", moves = function(n, move)
  if n == 5 and os.getenv "SIGNAL" then io.popen("(sleep $DELAY; kill -$SIGNAL $PPID) >/dev/null &"):close() end
  while n == 6 and os.getenv "DELAY" == "0" do end
  if n > 0 then move(n - 1) end
end }]]

describe("a save that waits for a lock", function()
  -- Runs some commands at once, each with a store of its own. A case has words for env, arguments, and the ending.
  local function check_endings(cases)
    local folder <close> = stores.folder()
    local rules, runs = folder.write("waits.lua", RULES), {}
    for i, case in ipairs(cases) do
      local path = folder.store .. i
      local reader = File.open(path, true)
      reader.database:run "BEGIN"
      reader.database:run "SELECT * FROM games"
      local line = ("timeout -s KILL 30 env --default-signal %s %s --store %s 2>&1; echo status $?"):format(case[1],
        command.line((case[2]:gsub("RULES", rules))), path)
      runs[i] = { reader = reader, pipe = assert(io.popen("exec 2>&1; " .. line)), path = path }
    end
    for _, run in ipairs(runs) do
      run.output = run.pipe:read "a"
      run.pipe:close()
      run.reader:close()
    end
    for i, run in ipairs(runs) do
      command.has(cases[i][3], run.output)
      assert.equal("ok\n", stores.sql(run.path, "PRAGMA integrity_check"))
    end
  end

  it("ends at `seconds`, SIGTERM or one Ctrl-C, and leaves the store whole", function()
    helpers.given_time(function(seconds)
      check_endings {
        { "", "solve cram 3x4 --seconds " .. seconds, "locked by another connection" },
        { "", "solve cram 9x9 --seconds " .. 1 + seconds, "locked by another connection" },
        { "SIGNAL=TERM DELAY=0", "table RULES 9", "status 143" },
        { "SIGNAL=TERM DELAY=0.5", "table RULES 9", "status 143" },
        { "SIGNAL=INT DELAY=0.5", "table RULES 9", "status 130" },
      }
    end)
  end)

  it("outlasts a short one, even when its time is up", function()
    local folder <close> = stores.folder()
    local reader <close> = File.open(folder.store, true)
    local now, looks = core.now, 0
    finally(function() core.now = now end)
    -- The clock stops past the deadline, and the reader lets go when the save has looked at it many times.
    local function lock()
      reader.database:run "BEGIN"
      reader.database:run "SELECT * FROM games"
      local late = now() + 1000
      function core.now()
        looks = looks + 1
        if looks == 20 then reader.database:run "COMMIT" end
        return late
      end
    end
    local game = grundy.heap { id = "locks", moves = function(n, move) if n > 0 then move(n - 1) end end }
    limits.run("", { store = folder.store, seconds = 500 }, nil, function()
      game:grundy(9)
      lock()
    end)
    assert.is_true(looks >= 20)
    assert.equal("9|1\n", stores.sql(folder.store, "SELECT state, answer FROM answers"))
  end)
end)
