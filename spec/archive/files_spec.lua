-- Files that are no good, merges, and processes that end badly.
local command = require "spec.support.command"
local Database = require "grundy.archive.database"
local File = require "grundy.archive.file"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local limits = require "grundy.support.limits"
local merge = require "grundy.archive.merge"
local stores = require "spec.support.stores"

local function cram() return grundy.tiling { name = "cram", pieces = { "##" } } end

local function solve(path) return cram():grundy("3x4", { store = path }) end

describe("a store's file", function()
  local folder, good
  local copies = 0

  -- A process checks each path in full only once, so every case gets its own.
  local function copy(content)
    copies = copies + 1
    return folder.write(copies .. ".db", content or good)
  end

  local function is_refused(fragment, path, body, ...)
    local before = command.read(path)
    helpers.fails("store", fragment, body or solve, body and ... or path, select(body and 2 or 1, ...))
    assert(before == command.read(path), "the file has changed")
  end

  local function merging(path, ...) return limits.run("store", nil, nil, merge, path, { ... }) end

  setup(function()
    folder = stores.folder()
    assert.equal(1, solve(folder.store))
    grundy.code("0.77"):grundy(20, folder.options)
    good = command.read(folder.store)
  end)
  teardown(function() local _ <close> = folder end)

  it("is refused and left alone if it is something else, or from a later version", function()
    is_refused("nor any SQLite database", copy "my thesis")
    is_refused("nor any SQLite database", copy "x")
    is_refused("cut short", copy(good:sub(1, 50)))
    is_refused("damaged", copy(good:sub(1, #good // 2)))
    for statements, fragment in pairs {
      ["PRAGMA application_id = 0; PRAGMA journal_mode = WAL"] = "some other program",
      ["PRAGMA user_version = 2"] = "from a later version",
      ["ALTER TABLE runs ADD COLUMN more"] = "`runs` is missing or altered",
      ["DROP TABLE facts; CREATE VIEW facts AS SELECT 1"] = "`facts` is missing or altered",
      ["UPDATE answers SET answer = '0'"] = "fails its checksum",
      ["UPDATE runs SET heaps = NULL"] = "fails its checksum",
      ["DELETE FROM games"] = "is of no game",
    } do
      local path = copy()
      stores.sql(path, statements)
      is_refused(fragment, path)
    end
    helpers.fails("store", "nor any ordinary file", solve, folder.path)
    helpers.fails("store", "folder must exist", solve, folder.path .. "/no/such.db")
    helpers.fails("argument", "path of a file", solve, true)
    helpers.fails("argument", "path of a file", solve, "")
  end)

  it("is refused in a folder that is read-only", function()
    local locked <close> = command.folder()
    local path = locked.write("store.db", good)
    local powerless = helpers.shell "id -u" == "0\n" and "setpriv --bounding-set=-dac_override " or ""
    helpers.shell("chmod 555 " .. locked.path)
    for target, fragment in pairs { [path] = "read-only", [path .. "2"] = "be writable" } do
      local output, status = helpers.shell(powerless .. command.line { "solve", "nim", "3", "--store", target })
      assert.equal(1, status)
      command.has(fragment, output)
    end
    command.has("cram", (helpers.shell(powerless .. command.line { "store", path })))
    helpers.shell("chmod 755 " .. locked.path)
    assert.same({ "store.db\n", good }, { helpers.shell("ls " .. locked.path), command.read(path) })
  end)

  it("is refused if a bit of its rows is flipped", function()
    math.randomseed(1)
    local stretches = { '"....|....|...."value1', stores.first_game(folder.store), '{"tiling"', "cells 3",
      "\0\1\2\3\1\4" }
    for _, stretch in ipairs(stretches) do
      for _ = 1, 4 do
        local at = assert(good:find(stretch, 1, true)) + math.random(0, #stretch - 1)
        is_refused("damaged", copy(good:sub(1, at - 1) .. string.char(good:byte(at) ~ 1 << math.random(0, 7))
          .. good:sub(at + 1)))
      end
    end
  end)

  it("is refused if a row has the right checksum but makes no sense", function()
    local game = stores.first_game(folder.store)
    for _, row in ipairs {
      { "facts", game, "cells 3", 1, { "\9\1" } }, { "facts", game, "cells 3", 1, { "\1\0\1\0" } },
      { "facts", game, "value", 1, { "\1\xe6\1\0" } }, { "facts", game, "keys", 1, { "" } },
      { "answers", game, "1", "value", "os.exit()" }, { "answers", game, "1", "form", "1 1" },
      { "runs", game, 5, 1, { "\0" } }, { "samples", game, 1, { "\xc5" }, 0, "" },
    } do
      local path = copy()
      stores.forge(path, table.unpack(row))
      is_refused("malformed", path)
    end
  end)

  it("never has its triggers run", function()
    local path = copy()
    stores.sql(path, "CREATE TABLE log (x); "
      .. "CREATE TRIGGER t AFTER INSERT ON answers BEGIN INSERT INTO log VALUES (1); END")
    assert.equal(2, cram():grundy("1x4", { store = path }))
    assert.equal("3|0\n", stores.sql(path, "SELECT count(*), (SELECT count(*) FROM log) FROM answers"))
  end)

  it("may hold tables of a user's own, whatever they need", function()
    for _, statements in ipairs {
      "CREATE TABLE notes (b TEXT CHECK (json_valid(b))); INSERT INTO notes VALUES ('[]')",
      "CREATE TABLE notes (b, c AS (json_extract(b, '$[0]')) NOT NULL); INSERT INTO notes VALUES ('[1]')",
      "CREATE TABLE notes (b CHECK (b REGEXP 'a')); CREATE INDEX i ON notes (sha3(b)); INSERT INTO notes VALUES ('a')",
      "CREATE TABLE notes (b TEXT COLLATE uint UNIQUE); INSERT INTO notes VALUES ('a1'), ('a2')",
      "CREATE TABLE notes (b CHECK (b > 0)); PRAGMA ignore_check_constraints = ON; INSERT INTO notes VALUES (0)",
      "CREATE VIRTUAL TABLE notes USING fts5 (b); INSERT INTO notes VALUES ('a')",
      "CREATE VIEW notes AS SELECT json_array(name) FROM games; CREATE INDEX i ON answers (json_valid(state)); ANALYZE",
    } do
      local path = copy()
      stores.sql(path, statements)
      assert.equal(2, cram():grundy("1x4", { store = path }), statements)
      merging(copy "", path)
      assert.equal("3\n", stores.sql(path, "SELECT count(*) FROM answers"))
    end
    local path = copy()
    stores.sql(path, "CREATE TABLE notes (b); PRAGMA writable_schema = ON; UPDATE sqlite_master SET rootpage = "
      .. "(SELECT rootpage FROM sqlite_master WHERE name = 'sqlite_autoindex_samples_1') "
      .. "WHERE name = 'sqlite_autoindex_answers_1'")
    is_refused("damaged", path)
  end)

  it("keeps its locks when the process opens it again, and waits for the disk", function()
    local path = copy()
    local file <close> = File.open(path, true)
    assert.equal(3, file.database:run("PRAGMA synchronous")[1].synchronous)
    file.database:transaction(function()
      Database.open(path, false):close()
      assert.is_true(Database.is_store(path))
      command.has("locked", (helpers.shell(("sqlite3 %s 'SELECT count(*) FROM games'"):format(path))))
    end)
  end)

  it("is said to be gone if it is deleted or replaced during a search", function()
    for _, change in ipairs { os.remove, function(path) os.rename(copy(), path) end } do
      local path = copy()
      helpers.fails("store", "was deleted, moved or replaced", grundy.tabulate, 1, function(n)
        if n == 1 then change(path) end
        return cram()("1x" .. n + 4)
      end, { store = path })
    end
  end)

  it("is never replaced by a certificate or a table", function()
    local path, values = copy(), grundy.code("0.77"):tabulate(3)
    helpers.shell(("ln %s %s.hard; ln -s %s %s.soft; ln -s %s.new %s.ahead"):format(path, path, path, path, path, path))
    for _, name in ipairs { path, path .. ".hard", path .. ".soft", path:gsub("/", "/./") .. "-journal" } do
      helpers.fails("argument", "store", cram()("2x2").certify, cram() "2x2", name)
      helpers.fails("argument", "store", values.save, values, name, "csv")
    end
    assert(good == command.read(path), "the file has changed")
    for _, name in ipairs { path .. ".new", path .. ".ahead", path .. ".new-journal" } do
      helpers.fails("argument", "store", cram()("2x2").certify, cram() "2x2", name, { store = path .. ".new" })
      local _ <close> = setmetatable({}, { __close = function() grundy.configure { store = false } end })
      grundy.configure { store = path .. ".ahead" }
      helpers.fails("argument", "store", values.save, values, name, "csv")
    end
    assert.is_nil(io.open(path .. ".new"))
    assert.is_true(values:save(copy "an older table", "csv"))
  end)

  it("may have any name, and holds a game's name as text", function()
    local name = "x'); DROP TABLE games; --\27[2J\n"
    local rules = folder.write("odd.lua", ("return grundy.code('0.3', { name = %q })"):format(name))
    local output = helpers.shell(("cd %s && %s >/dev/null && %s"):format(folder.path,
      command.line { "solve", rules, "3", "--store", ":memory:" }, command.line "store :memory:"))
    command.has("DROP TABLE", output)
    command.lacks("\27", output)
    assert.equal(name .. "\n", stores.sql(folder.path .. "/:memory:", "SELECT name FROM games"))
  end)

  it("takes in other stores, and each thing only once", function()
    local other, all = copy "", folder.path .. "/all.db"
    assert.equal("N", cram():outcome("3x4", { store = other }))
    grundy.code("0.77"):grundy(30, { store = other })
    local before = command.read(other)
    merging(all, other, folder.store, copy "")
    local merged = command.read(all)
    merging(all, folder.store, other, all)
    assert.same({ before, merged }, { command.read(other), command.read(all) })
    assert.equal("1\n1\n7\n31\n", stores.sql(all, "SELECT answer FROM answers ORDER BY state; "
      .. "SELECT length(heaps) FROM runs"))
    stores.sql(all, "DELETE FROM answers")
    local game = cram()
    assert.same({ 1, 0 }, { game:grundy("3x4", { store = all }), game:stats().calls })
  end)

  it("stops a merge that meets two values for one state, and adds nothing", function()
    local game, kayles = stores.sql(folder.store, "SELECT game FROM games ORDER BY id"):match("(%x+)\n(%x+)")
    local sound = copy ""
    grundy.code("0.07"):grundy(5, { store = sound })
    for fragment, row in pairs {
      ['the value of "....|....|...." is 1 in the one and not 1'] = { "answers", game, '"....|....|...."', "value",
        "not 1" },
      ["the value of the cells {1,4} is 1 in the one and 3"] = { "facts", game, "cells 3", 1, { "\1\9\7\0" } },
      ["the value of heap 2 is 2 in the one and 1"] = { "runs", kayles, 0, 2, { "\0\0\1\0\1\0" } },
    } do
      local target, other = copy(), copy()
      stores.forge(other, table.unpack(row))
      is_refused(fragment, target, merging, target, sound, other)
    end
  end)

  it("is refused if its facts contradict each other", function()
    local path = copy()
    stores.forge(path, "facts", stores.first_game(path), "cells 3", 1, { "\1\9\7\0" })
    local game = cram()
    is_refused("disagrees with what is already known", path, game.grundy, game, "3x5", { store = path })
    assert.equal(1, game:grundy "2x1")
  end)

  it("keeps what was committed when the disk fills up, or a write kills the process", function()
    for _, on_signal in ipairs { "''", "-" } do
      local path = copy()
      local output, status = helpers.shell(("trap %s XFSZ; ulimit -c 0; ulimit -f %d; %s"):format(on_signal,
        #good // 512 + 8, command.line { "solve", "cram", "3x9", "--store", path }))
      assert(on_signal == "-" and status > 1 or status == 1 and output:find("cannot be used as a store"), output)
      command.has("cram", command.output { "store", path })
      assert(good == command.read(path), "the file is not as it was")
    end
  end)

  for _, signal in ipairs { "TERM", "INT" } do
    it("is saved when SIG" .. signal .. " ends a search", function()
      local path = copy ""
      local rules = folder.write("killed.lua", ([[return grundy.heap { id = "killed", moves = function(n, move)
        if n == 500 and DEEP then io.popen("kill -%s $PPID"):close() end
        DEEP = DEEP or n == 499
        if n > 0 then move(n - 1) end
      end }]]):format(signal))
      local line = command.line { "table", rules, "1600", "--store", path }
      local output = helpers.shell("env --default-signal " .. line .. "; echo status $?")
      command.has(signal == "TERM" and "status 143" or "status 130", output)
      assert.equal(500, #stores.facts(path))
    end)
  end
end)
