local grundy = require "grundy"
local helpers = require "spec.support.helpers"

local fails = helpers.fails

local function take_one(n, move)
  if n > 0 then move(n - 1) end
end

local function add_one_or_two(n, move)
  move(n + 1)
  move(n + 2)
end

local function solve(definition, state, options) return grundy.game(definition):grundy(state or 3, options) end

-- Runs Lua source in a process of its own, after a shell command.
local function run_apart(before, source)
  local script <close> = helpers.temporary('local grundy = require "grundy"\n' .. source)
  return helpers.shell(("%s; exec lua5.4 %s"):format(before, script.path))
end

describe("a mistake in a rule", function()
  local nested, inside = {}, {}
  for _ = 1, 100 do nested = { nested } end
  inside[1] = inside

  for fragment, state in pairs {
    ["the fraction 1.5; divide with //"] = 1.5,
    ["write out its digits"] = 10 ^ 18,
    ["not an integer"] = 0 / 0,
    ["a function"] = { print },
    ["with a metatable"] = setmetatable({}, {}),
    ["inside itself"] = inside,
    ["nested deeper than 100"] = nested,
    ["a boolean as a key"] = { [true] = 1 },
    ["a float as a key"] = { [0.5] = 1 },
  } do
    it("is named, as is the same in an argument: " .. fragment, function()
      fails("rule", fragment, solve, function(_, move) move(state) end)
      fails("argument", fragment, grundy.game(take_one), state)
    end)
  end

  for fragment, definition in pairs {
    ["`moves` returned a value"] = function(n) return { n - 1 } end,
    ["move() was given no state"] = function(_, move) move() end,
    ["move was given nil"] = function(_, move) move(0, nil) end,
    ["cannot yield"] = function() coroutine.yield() end,
    ["`split` returned nil"] = { moves = take_one, split = function() end },
    ["`split` returned a number"] = { moves = take_one, split = function(n) return n end },
    ["not a list of parts"] = { moves = take_one, split = function(n) return { part = n } end },
    ["`canonical` returned nil"] = { moves = take_one, canonical = function() end },
    ["`weight` must return a number"] = { moves = take_one, weight = function() return "heavy" end },
  } do
    it("is named: " .. fragment, function()
      fails("rule", fragment, solve, definition)
      fails("rule", fragment, coroutine.wrap(solve), definition)
    end)
  end

  it("is named for heaps and for `parse`", function()
    local function solve_heap(moves) return grundy.heap(moves):grundy(3) end
    fails("rule", "the negative heap -1", solve_heap, function(n, move) move(n - 4) end)
    fails("rule", "a table; heaps are integers", solve_heap, function(_, move) move {} end)
    fails("argument", "a heap is an integer from 0 up", grundy.heap(take_one), -1)
    fails("rule", "`parse` returned nil", grundy.game { moves = take_one, parse = function() end }, "3")
  end)

  it("carries its file, line and state", function()
    local line = debug.getinfo(1, "l").currentline + 2
    local failure = fails("rule", "given {2}", solve, function(state, move)
      move { state[1] == 2 and state.missing + 1 or state[1] - 1 }
    end, { 4 })
    assert.same({ "spec/support/errors_spec.lua", line, { 2 } }, { failure.file, failure.line, failure.state })
    assert.equal("<" .. failure.message .. ">", "<" .. failure .. ">")
  end)

  it("fails the search even under pcall", function()
    fails("rule", "move was given nil", solve, function(_, move) pcall(move, nil) end)
    fails("time", "out of time", solve, function(n, move)
      while pcall(move, n + 1) do n = n + 1 end
    end, 1, { seconds = 0.02 })
  end)

  it("is to keep `move`", function()
    local kept
    fails("rule", "after its rule returned", solve, function(n, move)
      kept = kept or move
      take_one(n, kept)
    end)
    fails("rule", "after its rule returned", kept, 1)
  end)

  it("is to query or clear its own game, but not another", function()
    for _, method in ipairs { "grundy", "clear" } do
      local game
      game = grundy.heap(function() game[method](game, 0) end)
      fails("rule", "while it searches", game.grundy, game, 1)
    end
    local inner = grundy.heap(take_one)
    assert.equal(1, solve(function(n, move) take_one(inner:grundy(n) * n, move) end))
    local function ask_for_longer() solve(add_one_or_two, 0, { seconds = 100 }) end
    fails("time", "out of time", solve, ask_for_longer, 0, { seconds = 0.02 })
  end)

  it("prints a cycle", function()
    for _, search in ipairs { "full", "pruned", "proof" } do
      local function lasso(n, move) move(n == 6 and 4 or n + 1) end
      fails("cycle", ": 4 -> 5 -> 6 -> 4;", solve, lasso, 0, { search = search })
    end
    fails("cycle", "... (980 more) -> 0", solve, function(n, move) move((n + 1) % 1000) end, 0)
    local passing = grundy.heap(function(n, move)
      for left = 0, n do move(left) end
    end)
    fails("cycle", "3 -> 3", passing.outcome, passing, 3)
    fails("cycle", "3 -> 3", function() return passing(3, 3):outcome() end)
  end)
end)

describe("a wrong argument", function()
  it("suggests the nearest key", function()
    fails("argument", "did you mean `canonical`?", grundy.game, { moves = take_one, cannonical = print })
    fails("argument", "did you mean `seconds`?", solve, take_one, 3, { second = 1 })
    fails("argument", "did you mean `memory`?", grundy.configure, { Memory = 1 })
    fails("argument", "did you mean kayles?", function() return grundy.games.kayels end)
  end)

  it("says what was expected, at the caller's line", function()
    fails("argument", "needs `moves`", grundy.game, {})
    fails("argument", '`search` must be "full" or "pruned"', solve, take_one, 3, { search = "fast" })
    fails("argument", "`seconds` must be a number", solve, take_one, 3, { seconds = -1 })
    fails("argument", "with a colon", grundy.games.nim(3).grundy)
    fails("argument", "spec/support/errors_spec.lua:", function() return grundy.games.nim:grundy(3, 4) + 1 end)
  end)
end)

describe("limits", function()
  for _, search in ipairs { "full", "pruned" } do
    it("end endless play under " .. search .. " search", function()
      fails("time", "0.1 seconds", solve, add_one_or_two, 0, { search = search, seconds = 0.1 })
      fails("depth", "more than 1000 moves deep", solve, add_one_or_two, 0, { search = search, depth = 1000 })
      local memory = helpers.drop_caches() + 1e6
      fails("memory", "out of memory", solve, add_one_or_two, 0, { search = search, memory = memory })
    end)

    -- Far deeper than the C stack could go. spec/slow/limits_spec.lua has ten million.
    it("let a chain of half a million moves be solved by " .. search .. " search", function()
      local game = grundy.game(take_one)
      assert.equal(1, game:grundy(500001, { search = search }))
      game:clear()
    end)
  end

  it("do not bar a huge heap that reaches few others", function()
    local function shrink(n, move)
      if n > 0 then
        move(n // 2)
        move(n // 3)
      end
    end
    local game, heap = grundy.heap(shrink), 1000000000000000000
    assert.equal(require("spec.support.textbook").solver(shrink)(heap), game:grundy(heap))
    assert.is_true(game:stats().bytes < 200000)
  end)

  it("end endless play, and endless moves, with no options under ulimit", function()
    local output = run_apart("ulimit -v 300000", [[
      local function kind(body) print(select(2, pcall(body)).kind) end
      local endless = grundy.game(function(n, move) while true do n = n + 1; move(n) end end)
      kind(function() return grundy.game(function(n, move) move(n + 1); move(n + 2) end):grundy(0) end)
      kind(function() return endless:grundy(0) end)
      kind(function() return endless(0):moves() end)]])
    assert.equal("memory\nmemory\nmemory\n", output)
  end)

  it("let Ctrl-C stop a rule that never calls `move`, and a search in a coroutine", function()
    for _, search in ipairs {
      "grundy.game(function() ctrl_c() while true do end end):grundy(0)",
      "coroutine.wrap(function() grundy.games.cram '9x9':grundy { progress = ctrl_c } end)()",
    } do
      assert.equal("interrupt\t2\n", (run_apart("export VICTIM=$$", ([[
        local pressed
        local function ctrl_c() pressed = pressed or io.popen("sleep 0.05; kill -INT $VICTIM") end
        local _, failure = pcall(function() %s end)
        print(failure.kind, grundy.games.cram "4x5":grundy())]]):format(search))))
    end
  end)

  it("leave a game working, with what it had proved", function()
    local game = grundy.heap(function(n, move)
      assert(n < 50)
      take_one(n, move)
    end)
    fails("rule", "given 50", game.tabulate, game, 99)
    assert.equal(1, game:grundy(49))
    assert.same({ 50, 51 }, { game:stats().states, game:stats().calls })
  end)

  it("evict idle games before failing", function()
    local in_use, idle, busy = helpers.drop_caches(), grundy.heap(take_one), grundy.heap(take_one)
    idle:tabulate(100000)
    assert.equal(0, busy:tabulate(100000, { memory = in_use + 250000 })[100000])
    assert.equal(0, idle:stats().bytes)
    assert.equal(1, idle:grundy(9))
  end)

  it("have defaults, and report progress", function()
    finally(function() grundy.configure { depth = false, progress = false } end)
    assert.equal(5, grundy.configure({ depth = 5 }).depth)
    fails("depth", "deep", solve, take_one, 9)
    assert.equal(1, solve(take_one, 9, { depth = 9 }))
    grundy.configure { depth = false, progress = function(stats) error({ kind = "mine", stats = stats }) end }
    local stats = helpers.failure(solve, add_one_or_two).stats
    assert.is_true(stats.calls > 0 and stats.bytes > 0 and stats.seconds > 0)
  end)
end)
