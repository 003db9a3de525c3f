local command = require "spec.support.command"
local dkjson = require "dkjson"
local helpers = require "spec.support.helpers"

local function records(output)
  local list = {}
  for line in output:gmatch("[^\n]+") do list[#list + 1] = assert(dkjson.decode(line)) end
  return list
end

local function sorted_lines(output)
  local lines = {}
  for line in output:gmatch("[^\n]+") do lines[#lines + 1] = line end
  table.sort(lines)
  return lines
end

-- Runs a shell command in a folder, with this tree's grundy on the PATH.
local function run_in(folder, script)
  local output, status = helpers.shell(("cd %s && export HOME=$PWD PATH=%s:\"$PATH\" && %s")
    :format(folder.path, helpers.quote(command.ROOT .. "/bin"), script))
  assert(status == 0, output)
  return output
end

describe("grundy sweep", function()
  local whole
  setup(function() whole = command.output "sweep 0.xx7 --up-to 500" end)

  it("prints a line for each member: its period, or the reason", function()
    local lines = records(whole)
    assert.same({ 64, "0.007", "0.777" }, { #lines, lines[1].game, lines[64].game })
    assert.same({ game = "0.007", reason = "no period shows up to heap 500" }, lines[1])
    local chess = lines[tonumber("13", 8) + 1]
    assert.same({ "0.137", 52, 34, 0, true }, { chess.game, chess.preperiod, chess.period, chess.saltus, chess.proved })
  end)

  it("has shards that make up the whole", function()
    local shards = {}
    for i = 1, 5 do shards[i] = command.output(("sweep 0.xx7 --up-to 500 --shard %d/5"):format(i)) end
    assert.same(sorted_lines(whole), sorted_lines(table.concat(shards)))
    assert.equal(13, #records(shards[1]))
    assert.equal("", command.output "sweep 0.x --shard 9/9")
  end)

  it("redoes a failed shard, and no other, under each of the docs' recipes for GNU parallel", function()
    local count = 0
    for recipe in command.read("docs/command.md"):gmatch("```sh\n(parallel .-)```") do
      local folder <close> = command.folder()
      folder.write("hosts", ":\n") -- this machine, with no ssh
      folder.write("grundy", ([[#!/bin/sh
        echo >>runs
        case "$*" in *2/3) mkdir failed && { %s "$@" | head -3; exit 1; } ;; esac
        exec %s "$@"]]):format(command.line(), command.line()))
      command.has("--threads 1", recipe)
      recipe = recipe:gsub("0%.xxx %-%-up%-to 1e5", "0.xx7 --up-to 500"):gsub("63", "3")
      run_in(folder, "chmod +x grundy; PATH=$PWD:$PATH; " .. recipe:rep(2) .. ":")
      assert.equal(4, #command.read(folder.path .. "/runs"))
      assert.same(sorted_lines(whole), sorted_lines(command.read(folder.path .. "/all.jsonl")))
      count = count + 1
    end
    assert.equal(2, count)
  end)

  local function slurm_task(task, least, most, count)
    return ("SLURM_ARRAY_TASK_ID=%d SLURM_ARRAY_TASK_MIN=%d SLURM_ARRAY_TASK_MAX=%d SLURM_ARRAY_TASK_COUNT=%d")
      :format(task, least, most, count) .. " sh " .. helpers.quote(command.ROOT .. "/examples/sweep.slurm")
      .. " 0.xx7 --up-to 500"
  end

  it("runs as the tasks of a Slurm array, counted from 0 or 1, and any of them can be redone", function()
    for first = 0, 1 do
      local original <close> = command.folder()
      local again <close> = command.folder()
      for task = first, first + 2 do
        run_in(original, slurm_task(task, first, first + 2, 3))
        run_in(again, "SHARDS=3 " .. slurm_task(task, task, task, 1))
        assert.equal(run_in(original, "grep -H . *"), run_in(again, "grep -H . *"))
      end
      assert.same(sorted_lines(whole), sorted_lines(run_in(original, "cat sweep-*-of-3.jsonl")))
    end
  end)

  it("refuses to redo Slurm tasks without the number of shards", function()
    local folder <close> = command.folder()
    command.has("set SHARDS", run_in(folder, "! " .. slurm_task(3, 3, 5, 2)))
  end)

  it("takes a script that returns a list of games", function()
    local lines = records(command.output "sweep examples/subtraction_family.lua")
    assert.same({ 15, "take 1, 2 or 3", 4 }, { #lines, lines[1].game, lines[1].period })
    assert.same({ "take 1, 3 or 4", 7 }, { lines[2].game, lines[2].period })
  end)

  it("goes on after a member that meets a limit, fails, or has no period to look for", function()
    local slow <close> = helpers.temporary [[
      return { grundy.games.grundys_game, grundy.games.wythoff, grundy.games.kayles }]]
    helpers.given_time(function(seconds)
      local line = ("sweep %s --seconds %g --up-to 1e8"):format(slow.path, seconds)
      local lines = records(command.fails(1, "2 of 3", line))
      assert.same({ "time", "usage", 12 }, { lines[1].error, lines[2].error, lines[3].period })
      command.has("out of time", lines[1].reason)
    end)
    command.fails(1, "1 of 1 member", "sweep 0.6 --up-to 1e8 --seconds 0.01")

    local broken <close> = helpers.temporary "return { grundy.heap(function() error 'oops' end), grundy.games.kayles }"
    local output, status = command.run { "sweep", broken.path }
    local lines = records(output)
    assert.same({ 1, broken.path .. "[1]", "rule", 12 }, { status, lines[1].game, lines[1].error, lines[2].period })
  end)

  it("flushes each line as its member finishes", function()
    local script <close> = helpers.temporary [[
      return { grundy.games.kayles, grundy.heap(function() os.execute "kill -KILL $PPID" end) }]]
    local output, status = command.run { "sweep", script.path }
    assert.same({ 137, 12 }, { status, records(output)[1].period })
  end)

  it("refuses a bad family or shard", function()
    local one <close> = helpers.temporary "return grundy.games.nim"
    local holed <close> = helpers.temporary "return { grundy.games.nim, 7 }"
    command.fails(2, "returns one game", { "sweep", one.path })
    command.fails(2, "entry 2 is 7", { "sweep", holed.path })
    command.fails(2, "%", "sweep 0.x%")
    command.fails(2, "neither", "sweep kayles")
    command.fails(2, "at most 20", "sweep 0." .. ("x"):rep(21))
    for _, shard in ipairs { "0/4", "5/4", "1/0", "2" } do
      command.fails(2, "from 1 to N", "sweep 0.x --shard " .. shard)
    end
  end)
end)
