-- spec/slow/compiler_spec.lua and `make fuzz-rules` go further.
describe("compiled code agrees with Lua", function()
  before_each(function() math.randomseed(1) end)

  it("on each operator and library function, and leaves it every error", function()
    local tally = require "spec.fuzz.rules.library"(20)
    assert.is_nil(tally:problem())
    assert.is_true(tally.errors > 100)
  end)

  it("on more sets of characters than it keeps notes of, each met many times", function()
    local function random_text(letters, length)
      return (("?"):rep(length):gsub(".", function() return string.char(letters:byte(math.random(#letters))) end))
    end
    local function matches(text, pattern)
      local found = { text:gsub(pattern, "<%0>") }
      for match in text:gmatch(pattern) do found[#found + 1] = match end
      return table.concat(found, " ") .. tostring(text:find(pattern, 3))
    end
    local cases = {}
    for i = 1, 300 do
      local set = ("[%sa%s]"):format(i % 3 == 0 and "^" or "", random_text("bc-d\200", i % 4))
      local form = ({ "%s", "%s+", "%s*", "^%s+", "%s$", "(%s+)b", "()%s", "%s+[ab]" })[math.random(8)]
      local text, pattern = random_text("abcde-\200", math.random(0, 20)), form:format(set)
      cases[i] = { text, pattern, matches(text, pattern) }
    end
    local agreeing = require("grundy").heap(function(n, move)
      if n > 0 and matches(cases[n][1], cases[n][2]) == cases[n][3] then
        for less = 0, n - 1 do move(less) end
      end
    end)
    assert.equal(#cases, agreeing:grundy(#cases, { compile = "always" }))
    assert.is_nil(agreeing:stats().reason)
  end)

  it("on the places of a character", function()
    local tally = require("spec.fuzz.rules.tiers").tally()
    local compare = tally:comparer(function(state, move)
      for place in ("a.b)%(a]..a"):rep(state[2]):gmatch("()" .. state[1], state[3]) do move(place) end
    end)
    for item in ("a %. . ) %) % %% ( %( ] %a $ %$ ^ - z"):gmatch "%S+" do
      for times = 0, 2 do compare({ item, times, math.random(-3, 12) }, "gmatch") end
    end
    assert.is_nil(tally:problem())
  end)

  it("on states of every shape", function() assert.is_nil(require "spec.fuzz.rules.keys"(12):problem()) end)

  it("on a list of grids, which has one key whether or not its numbers are floats", function()
    local game = require("grundy").game(function(state, move)
      if state ~= 1 then return end
      move { { { 1, 2 }, { 3, 4 } }, { { 1, 2 }, { 3, 4 } } }
      move { { { 1, 2 }, { 3, 4.0 } }, { { 1, 2 }, { 3, 4 } } }
    end)
    assert.equal(1, game:grundy(1, { compile = "always" }))
    assert.equal(2, game:stats().states)
  end)

  it("on loops of moves", function() assert.is_nil(require "spec.fuzz.rules.loops"(3):problem()) end)

  it("on random programs", function() assert.is_nil(require "spec.fuzz.rules.language"(3):problem()) end)
end)
