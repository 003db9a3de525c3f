-- What the compiler makes of plain rules, and rules for which its guesses are false.
local compiled = require "spec.support.compiled"
local emit = require "grundy.script.emit"
local grundy = require "grundy"
local programs = require "grundy.script.build.programs"
local show = require "grundy.script.ir.show"
local Survey = require "grundy.script.inspect.survey"

local function form_of(moves)
  local program, texts = programs.for_survey(Survey.new { moves }, { moves }), {}
  emit(program.members, program.has_metatables, function(chart) texts[#texts + 1] = show(chart) end)
  return table.concat(texts, "\n")
end

describe("the intermediate form", function()
  it("has no call, closure or table where helpers only pass small tables to `move`", function()
    local function bar(w, h) return { w = w, h = h } end
    local text = form_of(function(state, move)
      local count = 0
      local function offer(a) count = count + 1 move(bar(a, state.h), { a, count }) end
      for a = 1, state.w // 2 do offer(a) end
    end)
    assert.matches("move 1:form1 2:form2 v", text)
    for _, word in ipairs { "call", "closure", "new_", "cell", "arithmetic" } do
      assert.is_nil(text:find(word), word)
    end
  end)

  it("has floats as floats", function()
    local text = form_of(function(n, move) move(math.floor(math.sqrt(n) * 1.5)) end)
    assert.matches("float = float MUL v%d+, 0x1.8p%+0.*integer = to_integer down", text)
  end)
end)

describe("a false guess costs a second compilation, and changes no answer:", function()
  local function each(list, move) for _, item in ipairs(list) do each(item, move) move() end end
  local CASES = {
    ["a float in a table"] = function(s, move)
      local halves = { s[1] / 2 }
      if s[1] > 0 then move { halves[#halves] * 2 - 1 } end
    end,
    ["a table with a string's method"] = function(s, move)
      local objects = { { sub = function(_, n) return n - 1 end } }
      if s[1] > 0 then move { objects[#objects]:sub(s[1]) } end
    end,
    ["another function called `move`"] = function(s, offer)
      each({ {} }, function() if s[1] > 0 then offer { s[1] - 1 } end end)
    end,
    ["one table under two names"] = function(s, move)
      local both = { s, s }
      local read, written = both[#both - 1], both[#both]
      for _ = 1, 3 do written[1] = read[1] + 1 end
      if s[1] > 3 then move { s[1] - 4 } end
    end,
  }
  for name, moves in pairs(CASES) do
    it(name, function()
      local game = grundy.game(moves)
      assert.same({ 1, 8 }, { game:grundy({ 7 }, { compile = "always" }), game:stats().states })
      assert.truthy(next(require("grundy.script.inspect.captures").unit_of(moves).doubts))
      compiled.wholly(game)
    end)
  end
end)

describe("entries that outgrow a byte, and then two, in the middle of a row of options", function()
  it("are marked rightly", function()
    local nim = grundy.heap(function(n, move) for less = 0, n - 1 do move(less) end end)
    assert.equal(65700, nim:tabulate(65700, { compile = "always" })[65700])
    local lasker = grundy.heap(function(n, move)
      for less = 0, n - 1 do move(less) end
      for part = 1, n // 2 do move(part, n - part) end
    end)
    for n, value in lasker:tabulate(700, { compile = "always" }):each() do
      assert.equal(n % 4 == 3 and n + 1 or n % 4 == 0 and math.max(n - 1, 0) or n, value)
    end
  end)
end)
