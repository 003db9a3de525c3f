local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local json = require "dkjson"

local nim, kayles = grundy.games.nim, grundy.games.kayles

local function triangle()
  return grundy.tabulate({ 2, 2 }, function(n, k) return k <= n and nim(n, k) end, { name = "two heaps" })
end

describe("grundy.tabulate", function()
  it("holds the values of a family of positions", function()
    local t = grundy.tabulate(30, function(n) return kayles(n, n + 1) + nim(3) end, { from = 2, name = "a family" })
    for n = 2, 30 do assert.equal(kayles:grundy(n) ~ kayles:grundy(n + 1) ~ 3, t[n]) end
    assert.matches("^Grundy values of a family, n = 2..30", tostring(t))
  end)

  it("holds the outcomes of positions without values, or when asked", function()
    local misere = grundy.tabulate(20, function(n) return kayles(n):misere() end)
    assert.same({ 1, 4, 9, 12, 20 }, misere:losing())
    assert.matches("^Misère outcomes, n", tostring(misere))
    assert.equal("misere", json.decode(misere:render "json").play)
    local mixed = { [0] = nim(2), 0, 7, "d", nim(1):misere() }
    local t = grundy.tabulate(4, function(n) return mixed[n] end, { outcomes = true })
    assert.same({ "N", "P", "N", "D", "P" }, helpers.entries(t))
    local loopy = grundy.game { loopy = true, moves = function(n, move) if n > 0 then move(n & 2) end end }
    assert.same({ "P", "N", "D" }, helpers.entries(grundy.tabulate(2, function(n) return loopy(n) end)))
  end)

  it("holds any integers, and does not call them Grundy values", function()
    local t = grundy.tabulate(4, function(n) return n == 4 and math.maxinteger or nim(n):misere_grundy() + 0.0 end)
    assert.same({ 1, 0, 2, 3, math.maxinteger }, helpers.entries(t))
    assert.matches("^Values, n", tostring(t))
    assert.matches('"play": null', t:render "json")
    assert.is_nil(t:render("svg"):match("Grundy") or t:render("svg"):match("position"))
  end)

  it("passes over blanks", function()
    local t = triangle()
    assert.is_nil(t:get(0, 1))
    assert.same({ 0, 1, 0, 2, 3, 0 }, helpers.entries(t))
    assert.same({ { 0, 0 }, { 1, 1 }, { 2, 2 } }, t:losing())
    assert.same({ 3, 3, 0 }, { t:count "P", t:count "N", t:count(-1) })
    assert.is_true(t:check(function(n, k) return assert(k <= n) and n ~ k end))
    assert.is_true(t:check(grundy.vectors { rays = { { 1, 0 }, { 0, 1 } } }))
    assert.same({ at = { 1, 1 }, claimed = 2, actual = 0 }, select(2, t:check(grundy.games.wythoff)))
  end)

  it("leaves blanks empty in every format", function()
    local t = triangle()
    assert.matches("\n  0 | 0\n  1 | 1 0\n  2 | 2 3 0\n$", t:render "text")
    assert.matches("^i,j,value\n0,0,0\n0,1,\n0,2,\n1,0,1\n", t:render "csv")
    assert.matches("[0, null, null],", t:render "json", 1, true)
    assert.matches("| **0** | 0 | | |\n", t:render "md", 1, true)
    assert.matches("$0$ & 0 & & \\\\\n", t:render "tex", 1, true)
    assert.matches("\n0 %. %.\n1 0 %.\n", tostring(t))
    local odd = grundy.tabulate(4, function(n) return n % 2 == 1 and n or nil end)
    assert.matches("\n0 |     1     3\n$", odd:render "text")
    assert.matches('[null, "P"]', grundy.tabulate(1, function(n) return n > 0 and "P" end):render "json", 1, true)
  end)

  it("is identified by the entries that it has", function()
    local t = grundy.tabulate(150, function(n) return n > 3 and n % 7 > 0 and kayles(n + 1) end, { from = -5 })
    assert.same({ name = "kayles", shift = 1 }, t:identify()[1])
    assert.same({}, grundy.tabulate(150, function(n) return n % 7 > 0 and kayles(n % 100) end):identify())
  end)

  it("refuses what is no entry, and says where", function()
    local function refuses(fragment, entry) helpers.fails("argument", fragment, grundy.tabulate, 3, entry) end
    refuses("at index 0 the function returned -1; an entry is", function(n) return n - 1 end)
    refuses("the entry at index 1 is the fraction 0.5", function(n) return n / 2 end)
    refuses("say which entry you mean", function(n) return n == 2 end)
    refuses("If this is a state, call its game", function(n) return { n, n } end)
    refuses("If this is a state, call its game", function(n) return n .. "x2" end)
    refuses("call it with a state", function() return nim end)
    refuses("join them with +", function(n) return nim(n), nim(1) end)
    refuses("every entry is blank", function(n) nim(n) end)
    refuses("gives an outcome, and earlier entries are values", function(n) return n == 0 and 1 or "P" end)
    refuses("gives a value, and earlier entries are outcomes", function(n) return n == 0 and "P" or nim(n) end)
    refuses("write game:tabulate(size)", nim)
    helpers.fails("argument", "a size and then a function", grundy.tabulate, print, 3)
  end)

  it("reports a failure of the function, and obeys the limits", function()
    local failure = helpers.fails("rule", "no (in `entry`, given {1, 0})", grundy.tabulate, { 1, 1 }, function(n)
      return n == 1 and error("no") or 0
    end)
    assert.matches("family_table_spec", failure.file)
    helpers.fails("time", "", grundy.tabulate, 1, function() return grundy.games.cram "9x9" end, { seconds = 0.01 })
    helpers.fails("memory", "cannot fit", grundy.tabulate, { 1e9, 1e9 }, function() return 0 end)
  end)
end)
