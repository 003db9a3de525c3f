local command = require "spec.support.command"
local helpers = require "spec.support.helpers"

local RULES = "return grundy.heap(function(n, move) if n > 0 then move(n - 1) end end)"

describe("an output of the command", function()
  local folder

  local function run(line)
    return helpers.shell(("cd %s && PATH=%s/bin:$PATH && %s"):format(folder.path, command.ROOT, line))
  end

  local function contents() return (run "ls; cat *.* | cksum") end

  setup(function()
    folder = command.folder()
    folder.write("rules.lua", RULES)
    folder.write("state.txt", "3\n")
    folder.write("steps.csv", "1\n")
    folder.write("helper.lua", "return {}")
    folder.write("reads.lua", "for _ in io.lines 'steps.csv' do end\n" .. RULES)
    folder.write("runs.lua", "dofile 'helper.lua'\n" .. RULES)
    folder.write("requires.lua", "package.path = './?.lua;' .. package.path require 'helper'\n" .. RULES)
    folder.write("loads.lua", "return grundy.load 'rules.lua'")
    folder.write("family.lua", "return { grundy.load 'rules.lua' }")
    local _, status = run [[mkdir sub && grundy solve cram 3x3 --store z.db --certificate z.proof &&
      ln -s z.db soft.csv && ln z.db hard.csv && ln -s new.db dangling && ln -s rules.lua rules.csv]]
    assert.equal(0, status)
  end)

  teardown(function() local _ <close> = folder end)

  it("never replaces a store, a script or an input, however its path is spelled", function()
    local before = contents()
    for _, arguments in ipairs {
      "solve cram 4x4 --store z.db --certificate z.db",
      "solve cram 4x4 --store z.db --certificate sub/../z.db",
      'solve cram 4x4 --store "$PWD/z.db" --certificate soft.csv',
      "solve cram 4x4 --store new.db --certificate dangling",
      "table nim 5 --store z.db -o hard.csv",
      "table nim 5 -o hard.csv",
      "solve cram 4x4 --certificate z.db",
      "solve cram 4x4 --store z.db --certificate z.db-journal",
      "table nim 5 --store z.db >>z.db",
      "store z.db >>z.db",
      "table rules.lua 5 -o rules.csv",
      "solve nim 1 + rules.lua 3 --certificate ./rules.lua",
      "solve rules.lua 3 --store rules.lua",
      "table reads.lua 5 -o steps.csv",
      "solve runs.lua 3 --certificate helper.lua",
      "solve requires.lua 3 --certificate helper.lua",
      "solve loads.lua 3 --certificate rules.lua",
      "sweep family.lua >>rules.lua",
      "solve nim --file state.txt --certificate state.txt",
      "solve nim --file - --certificate state.txt <state.txt",
      "solve nim --each state.txt >>state.txt",
      "solve nim --each state.txt --store state.txt",
      "verify z.proof >>z.proof",
    } do
      local said, status = run(("{ grundy %s; } 2>&1"):format(arguments))
      assert.same({ arguments, 2, before }, { arguments, status, contents() }, said)
    end
  end)

  it("may replace any other file, and share a device with an input", function()
    for _, line in ipairs {
      "grundy table reads.lua 5 -o sub/t.csv && grundy table reads.lua 6 -o sub/t.csv && grep -q 6,0 sub/t.csv",
      "grundy solve nim --each - </dev/null >/dev/null",
      "grundy solve rules.lua --file state.txt --certificate /dev/stdout >sub/out && grep -q certificate sub/out",
    } do
      assert.equal(0, select(2, run(line)), line)
    end
  end)
end)
