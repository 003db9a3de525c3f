local compiled = require "spec.support.compiled"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"

local MINE = { kind = "mine" }

local function helper(value) return value.missing.field end

-- Lua 5.4.4 blames a division by zero on the line of the last call, so those have a call of their own.
local MISTAKES = {
  "tonumber '1' // 0", "tonumber '1' % 0",
  "nil + 1", "1.5 | 0", "{} .. 'x'", "1 < 'x'", "#1", "(nil)()", "helper {}", "undefined()",
  "error 'plain'", "error('no place', 0)", "error('the caller', 2)", "error(MINE)", "error()", "assert(false)",
  "assert(nil, 'said')", "('x'):rep()", "('x'):missing()", "('x'):find '%'", "('%d'):format(0.5)", "math.floor {}",
  "table.concat { {} }", "table.insert({}, 3, 1)", "table.sort { 1, 'x' }", "grundy.nim_sum(0.5)", "{ [nil] = 1 }",
  "setmetatable({}, { __index = helper }).x", "remembered(helper)", "remembered(1)",
}
local BAD_MOVES = {
  "move()", "move(nil)", "move(0.5)", "move(2 ^ 53)", "move(move)", "move { [true] = 1 }", "move { { 0.5 } }",
  "move(setmetatable({}, {}))", "move(looped())", "pcall(move)", "1",
}
local BAD_RESULTS = {
  split = { "nil", "1", "{ x = 1 }", "{ 1, nil, 3 }", "{ 0.5 }" },
  canonical = { "nil", "0.5", "grundy.nothing" },
  weight = { "nil", "'1'", "0 / 0" },
  result = { "'W'", "true", "0" },
}

local function looped()
  local list = {}
  list[1] = list
  return list
end

-- One function has every case, each on a line of its own, so that they need one compilation.
local lines, NUMBERS = { "local helper, MINE, looped, remembered, grundy = ... return function(case, move)" }, {}
local results = BAD_RESULTS
for _, cases in ipairs { MISTAKES, BAD_MOVES, results.split, results.canonical, results.weight, results.result } do
  for _, source in ipairs(cases) do
    NUMBERS[source] = NUMBERS[source] or #lines + 1
    lines[NUMBERS[source]] = ("if case == %d then local value = %s return value end"):format(NUMBERS[source], source)
  end
end
local go_wrong = assert(load(table.concat(lines, "\n") .. " end", "@a folder/wrong.lua"))(
  helper, MINE, looped, grundy.memo(helper), grundy)

-- The rule `name` goes wrong at the state { case, 1 }.
local function game_with(name)
  local function rule(state, move)
    if state[2] == 1 then return go_wrong(state[1], move) end
    return name == "split" and { state } or name == "canonical" and state or name == "weight" and 1 or nil
  end
  local function moves(state, move)
    if name == "moves" and state[2] == 1 then return rule(state, move) end
    for k = 1, math.min(2, state[2]) do move { state[1], state[2] - k } end
  end
  local definition = { [name] = rule }
  definition.moves = moves
  return grundy.game(definition)
end

local function fails_alike(name, source)
  local game, failures = game_with(name), {}
  for _, mode in ipairs { "never", "always" } do
    failures[mode] = helpers.failure(game.outcome, game, { NUMBERS[source], 3 }, { compile = mode })
  end
  assert.same(failures.never, failures.always, source)
  compiled.wholly(game)
  return failures.always
end

describe("an error in a compiled rule", function()
  for _, name in ipairs { "moves", "split", "canonical", "weight", "result" } do
    it("has the kind, message, file, line and state that it has in Lua: " .. name, function()
      for _, cases in ipairs { MISTAKES, BAD_RESULTS[name] or BAD_MOVES } do
        for _, source in ipairs(cases) do
          local failure = fails_alike(name, source)
          if failure ~= MINE then assert.same({ "rule", { NUMBERS[source], 1 } }, { failure.kind, failure.state }) end
        end
      end
    end)
  end

  it("names the line that failed", function()
    for _, source in ipairs { "nil + 1", "error 'plain'", "move(nil)" } do
      local failure = fails_alike("moves", source)
      assert.same({ "a folder/wrong.lua", NUMBERS[source] }, { failure.file, failure.line })
    end
  end)

  it("is raised for a heap that is none, and for parts where there may be none", function()
    local function moves(n, move)
      if n > 0 then move(n - 1) end
      if n == 1 then move(-1, 0) elseif n == 2 then move { 0 } end
    end
    for _, game in ipairs { grundy.heap(moves), grundy.game { moves = moves, loopy = true } } do
      for n = 1, 2 do
        local failure = helpers.failure(game.grundy, game, n, { compile = "never" })
        assert.same(failure, helpers.failure(game.grundy, game, n, { compile = "always" }))
      end
      compiled.wholly(game)
    end
  end)
end)
