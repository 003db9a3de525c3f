-- A save that meets the lock of a reader who never lets go. Each would hang if it did not give up.
local command = require "spec.support.command"
local File = require "grundy.archive.file"
local helpers = require "spec.support.helpers"
local stores = require "spec.support.stores"

-- The rule sends its own process a signal, if one is named, when it has proved something.
local RULES = [[return grundy.heap { id = "waits", moves = function(n, move)
  if n == 5 and os.getenv "SIGNAL" then io.popen("(sleep $DELAY; kill -$SIGNAL $PPID) >/dev/null &"):close() end
  while n == 6 and os.getenv "DELAY" == "0" do end
  if n > 0 then move(n - 1) end
end }]]

describe("a save that waits for a lock", function()
  it("ends at `seconds`, SIGTERM or one Ctrl-C, and leaves the store whole", function()
    local folder <close> = stores.folder()
    local rules, runs = folder.write("waits.lua", RULES), {}
    for i, case in ipairs {
      { "", "solve cram 3x4 --seconds 0.5", "locked by another connection" },
      { "", "solve cram 9x9 --seconds 1.5", "locked by another connection" },
      { "SIGNAL=TERM DELAY=0", "table " .. rules .. " 9", "status 143" },
      { "SIGNAL=TERM DELAY=0.5", "table " .. rules .. " 9", "status 143" },
      { "SIGNAL=INT DELAY=0.5", "table " .. rules .. " 9", "status 130" },
    } do
      local path = folder.store .. i
      local reader = File.open(path, true)
      reader.database:run "BEGIN"
      reader.database:run "SELECT * FROM games"
      local line = ("timeout -s KILL 30 env --default-signal %s %s --store %s 2>&1; echo status $?"):format(case[1],
        command.line(case[2]), path)
      runs[i] = { reader = reader, pipe = assert(io.popen("exec 2>&1; " .. line)), path = path, ending = case[3] }
    end
    for _, run in ipairs(runs) do
      command.has(run.ending, run.pipe:read "a")
      run.pipe:close()
      run.reader:close()
      assert.equal("ok\n", stores.sql(run.path, "PRAGMA integrity_check"))
    end
  end)

  it("outlasts a short one, even when its time is up", function()
    local folder <close> = stores.folder()
    local reader <close> = File.open(folder.store, true)
    reader.database:run "BEGIN"
    reader.database:run "SELECT * FROM games"
    local pipe <close> = assert(io.popen(command.line { "solve", "cram", "9x9", "--seconds", "0.3", "--store",
      folder.store } .. " 2>&1"))
    helpers.shell "sleep 1"
    reader.database:run "COMMIT"
    command.lacks("locked", pipe:read "a")
    assert.not_equal("0\n", stores.sql(folder.store, "SELECT count(*) FROM facts"))
  end)
end)
