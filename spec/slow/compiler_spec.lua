local compiled = require "spec.support.compiled"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local lfs = require "lfs"

describe("compiled code agrees with Lua", function()
  for part, rounds in pairs { library = 200, tables = 3000, games = 150, keys = 100, loops = 25, language = 24 } do
    it("on many random cases: " .. part, function()
      math.randomseed(2)
      assert.is_nil(require("spec.fuzz.rules." .. part)(rounds):problem())
    end)
  end
end)

describe("every rule script compiles, and leaves no state to Lua", function()
  -- For those with no start, or one that is too hard.
  local STATES = {
    chomp = { 4, 4, 3 }, cram = "3x4", trominoes = "3x4", wythoff = { 9, 7 }, moores_nim = { 2, 3, 4 },
    euclid = { 21, 50 }, fibonacci_nim = { 20, 19 }, notakto = "3x3", quarto = "30.4|b.d2|.1.f|.658:e", sprouts = 4,
  }

  local function compiles(name, load_game)
    local plain, game = load_game(), load_game()
    local state = STATES[name] or not pcall(game) and 12 or nil
    local function outcome(subject, mode) return (state and subject(state) or subject()):outcome { compile = mode } end
    assert.equal(outcome(plain, "never"), outcome(game, "always"))
    compiled.wholly(game)
  end

  for _, folder in ipairs { "examples", "lua/grundy/games" } do
    for file in lfs.dir(folder) do
      local name, path = file:match "^(.*)%.lua$", folder .. "/" .. file
      if name and name ~= "init" and name ~= "demo" and name ~= "subtraction_family" then
        it(path, function() compiles(name, function() return grundy.load(path) end) end)
      end
    end
  end
end)

-- The other sweeps compile before the first fault. Here each game has a rule that seems new, and so that this is
-- quick, the C compiler's first result is used again.
describe("failed allocations, time-outs and interruptions while a rule is compiled", function()
  it("leave its game sound, and no file behind", function()
    local system <close> = compiled.system [[
      kept=$(dirname "$0")/kept.so
      if [ -f "$kept" ]; then cp "$kept" "$TMPDIR/rules.so"; else cc "$@" && cp "$TMPDIR/rules.so" "$kept"; fi]]
    assert.equal("", compiled.run(system.environment, [=[
      require("spec.support.host").run [[
        local grundy, serial = require "grundy", 0
        require("spec.support.tasks")[1] = {
          name = "a new rule",
          game = function()
            serial = serial + 1
            local rule, problem = load("local n, move = ... if n > 0 then move(n - 1) end", "=rule " .. serial)
            return grundy.heap(rule or error(problem, 0))
          end,
          ask = function(game) return game:grundy(3, { compile = "always" }) end,
          answer = 1,
        }
        require("spec.support.sweep").here(1, 128, ...)]]]=]))
    assert.is_true(system.runs() > 100)
    assert.equal("", system.leftovers())
  end)
end)

describe("a script's pruned search that fills `memory`", function()
  for _, mode in ipairs { "never", "always" } do
    it("goes on by forgetting, with compile = " .. mode, function()
      local roomy, game = grundy.load "examples/cram.lua", grundy.load "examples/cram.lua"
      assert.equal(2, roomy:grundy("4x5", { compile = mode }))
      local needed = roomy:stats()
      assert.equal(2, game:grundy("4x5", { compile = mode, memory = helpers.drop_caches() + needed.bytes // 10 }))
      assert.is_true(game:stats().states < needed.states)
      assert.equal(mode == "always", game:stats().compiled)
    end)
  end
end)
