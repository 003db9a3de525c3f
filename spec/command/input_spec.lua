local command = require "spec.support.command"
local dkjson = require "dkjson"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local read_json = require "grundy.command.read_json"
local numbers = require "grundy.command.numbers"

local fails, has, output = command.fails, command.has, command.output

local function position(arguments) return dkjson.decode(output("solve --json --most 0 " .. arguments)).position end

describe("GAME and STATE", function()
  it("are read as people type them", function()
    for typed, meant in pairs {
      ["wythoff '(3,5)'"] = "wythoff({3, 5})",
      ["euclid '( 3, 1e2 )'"] = "euclid({3, 100})",
      ["chomp '(3,2)'"] = "chomp({3, 2})",
      ["wythoff '{3,5}' '[2^3,1]' '[1,2,]'"] = "wythoff({3, 5}, {8, 1}, {1, 2})",
      ["GrundysGame 5"] = "grundys_game(5)",
      ["'S(1,3,4)' 10"] = "subtraction{1, 3, 4}(10)",
      ["'{4, 1, 3}' 10"] = "subtraction{1, 3, 4}(10)",
      ["'subtraction{1, 10^2}' 7"] = "subtraction{1, 100}(7)",
      ["'{2+}=.{1}' 4"] = "{2+}=.{1}(4)",
      ["nim 10^9 1e18 '2**10' 9.007199254740993e15"] = "nim(1000000000, 1000000000000000000, 1024, 9007199254740993)",
      ["cram 'X.|.x'"] = 'cram("#.|.#")',
      ["notakto '---|-X-|---'"] = 'misère notakto("...|.X.|...")',
      ["nim 3 + kayles 10 4 + cram 1x2"] = 'nim(3) + kayles(10, 4) + cram("..")',
      ["nim 1 + notakto --misere"] = 'misère nim(1) + notakto("...|...|...")',
      ["sprouts '1m(1)1m(1).n(1)n(27)|n(1)n(27)'"] = [[sprouts("1a1a.AA'|AA'")]],
    } do
      assert.equal(meant, position(typed))
    end
    has("Grundy value: 1\n", output "solve nim 3 + kayles 10")
    has("period 7", output "period 'S(1,3,4)' --up-to 10^3")
  end)

  it("have one grammar, whatever the game", function()
    local folder <close> = command.folder()
    local any = folder.write("any.lua", "return grundy.game(function() end)")
    local heap = folder.write("heap.lua", "return grundy.heap(function() end)")
    local word = folder.write("word.lua", "return grundy.game { moves = function() end, parse = string.lower }")
    assert.equal("any(1, {3, 5}, {100, 200}) + nim(3)", position(any .. " 1 '(3,5)' 100,200 + nim 3"))
    assert.equal("heap(100) + any(100, {3, 5})", position(("%s 10^2 + %s 10^2 3, 5"):format(heap, any)))
    assert.equal('any("+", "10^2", "0010")', position(any .. [[ '"+"' '"10^2"' '"0010"']]))
    assert.equal('word("+", "0010", "1,000", "3", "5") + nim(1)', position(word .. [[ '"+"' 0010 1,000 3 5 + nim 1]]))
  end)

  it("take a name, a set or a code before a file", function()
    local folder <close> = command.folder()
    for name, state in pairs { node_kayles = "Bw", GrundysGame = "5", ["S(1,2)"] = "5", ["0.77"] = "5", nim = "5" } do
      folder.write(name, "return grundy.game { name = 'from_the_file', moves = function() end }")
      local function solve(game)
        return (helpers.shell(("cd %s && %s"):format(folder.path, command.line { "solve", game, state })))
      end
      assert.equal(nil, solve(name):find("from_the_file"))
      has("outcome", solve(name))
      has("from_the_file", solve("./" .. name))
    end
  end)

  it("are refused with the cause", function()
    for typed, cause in pairs {
      ["wythoff '[1 000]'"] = "not JSON: a comma is missing",
      ["wythoff '[1:3,2:5]'"] = "not JSON",
      ["sprouts 4+4+4"] = "write 4 4 4",
      ["sprouts 1e1"] = "small letter e",
      ["sprouts 'n(0)'"] = "from 1 to 200",
      ["nim 1,000"] = "for thousands, write 1000",
      ["chomp [3 2]"] = "write 3,2",
      ["'S(1,050)' 5"] = "lists all its members",
      ["nim 3 --most 1.000"] = "--most takes",
      ["nim 3 --graph-format edges"] = "is for node_kayles",
      ["nim 2^63"] = "2^63 is too large",
      ["nim 1.25e1"] = "12.5",
      ["nim 3 + 4"] = "need no +",
      ["nim 3 +"] = "a game must follow +",
      ["nim 3 + kayls 4"] = "did you mean kayles?",
      ["nim 3 + notakto"] = "add --misere",
      ["'S(1,2,...)' 5"] = "lists all its members",
      ["'S(0,2)' 5"] = "at least 1",
      ["1 3 4 10"] = "needs quotes",
    } do
      assert.equal("", fails(2, cause, "solve " .. typed))
    end
  end)

  it("are refused if they are ambiguous, with a way to write each reading", function()
    local folder <close> = command.folder()
    local any = folder.write("any.lua", "return grundy.game(function() end)")
    local list = folder.write("list.lua", [[
      return grundy.game { moves = function() end, parse = function(text)
        local list = {}
        for digits in text:gmatch "%d+" do list[#list + 1] = tonumber(digits) end
        return list
      end }]])
    for _, case in ipairs {
      { any, "0010", "any(10)", 'any("0010")' },
      { any, "01,10", "any({1, 10})", 'any("01,10")' },
      { list, "3 5", "list({3}, {5})", "list({3, 5})" },
      { "chomp", "3 5", "chomp({3}, {5})", "chomp({5, 5, 5})" },
      { "chomp", "3 2", "chomp({3}, {2})", "chomp({3, 2})", "chomp({2, 2, 2})" },
      { "chomp", "'3 2'", "chomp({3, 2})", "chomp({2, 2, 2})" },
      { "cram", "'.. ..'", 'cram("....")', 'cram("..|..")', 'cram("..", "..")' },
      { "cram", "'#.' '.#'", 'cram("#.", ".#")', 'cram("#.|.#")' },
      { "fibonacci_nim", "10 4", "fibonacci_nim(10, 4)", "fibonacci_nim({10, 4})" },
      { "fibonacci_nim", "1,100", "fibonacci_nim({1, 100})", "fibonacci_nim(1100)" },
      { "sprouts", "1+2", 'sprouts("1.")', "sprouts(1, 2)" },
      { "nim", "1 000", "nim(1, 0)", "nim(1000)" },
      { "nim", "1.000", "nim(1)", "nim(1000)" },
      { any, "12,500,000", "any({12, 500, 0})", "any(12500000)" },
    } do
      local printed, status, complaint = command.run(("solve %s %s"):format(case[1], case[2]))
      local offered = { case[1], case[2] }
      for spelling in complaint:gmatch(", write ([^\n]*)") do
        offered[#offered + 1] = position(case[1] .. " " .. spelling)
      end
      assert.same({ "", 2, case }, { printed, status, offered })
    end
    fails(2, "for wythoff({1, 0}), write 1,0\n  for thousands, write 1000", "solve wythoff 1,000")
    fails(2, "ambiguous", { "solve", any, "--file", "-" }, "0010\n")
    assert.equal("3 5\terror\n", fails(1, "write 3x5", "solve chomp --each -", "3 5\n"))
  end)

  it("get no note if they have one reading", function()
    for typed, meant in pairs {
      ["cram '. . .'"] = 'cram("...")', ["cram '. .|. .' .."] = 'cram("..|..", "..")', ["chomp 2"] = "chomp({2})",
      ["chomp 3, 2"] = "chomp({3, 2})", ["sprouts 2 3"] = "sprouts(2, 3)", ["sprouts 2"] = "sprouts(2)",
      ["wythoff 1,100"] = "wythoff({1, 100})", ["nim 007 010 100"] = "nim(7, 10, 100)",
      ["examples/cram.lua '.. ..'"] = 'cram("..|..")',
    } do
      assert.equal(meant, position(typed))
    end
    local printed, _, complaint = command.run "solve sprouts 11 --seconds 0"
    has("sprouts(11)", printed)
    command.lacks("write", complaint)
  end)
end)

describe("the command's JSON", function()
  it("refuses what could be read as another value", function()
    for _, source in ipairs { "[3 5]", "[1,000]", "[[1][2]]", '["a":1]', "{1:3}", '{"a":1 "b":2}', '{"a":1,2}' } do
      local value, fault = read_json(source)
      assert(value == nil and fault, source)
    end
  end)

  it("is not misled by the inside of a string", function()
    assert.same({ 'a" 1:[', "\\", { ["1,000"] = -1500.0 } }, read_json [=[["a\" 1:[", "\\", {"1,000": -1.5e+3}]]=])
  end)
end)

describe("piped input", function()
  it("may end its lines in any way", function()
    for _, ending in ipairs { "\n", "\r\n", "\r", "\r\r\n" } do
      assert.equal("4\n2\n", output({}, (("p = nim(3, 7)\n\np:grundy()\nkayles(10):grundy()\n"):gsub("\n", ending))))
      has("You win", output("play nim 1 2", (("2 -> 1\n1\n"):gsub("\n", ending))))
    end
  end)
end)

describe("a power", function()
  it("is exact, or nil if it is too large", function()
    for word, number in pairs {
      ["3^39"] = 4052555153018976267, ["3^40"] = false, ["1^99999999999999999999"] = 1, ["0^5"] = 0, ["7^0"] = 1,
      ["10e1"] = 100, ["1.50e1"] = 15, ["9.223372036854775807e18"] = math.maxinteger, ["1e19"] = false,
    } do
      assert.same({ number or nil, true }, { numbers.power(word) })
    end
  end)
end)

describe("a script of the catalogue", function()
  it("refuses a bad state when the position is made", function()
    local games = grundy.games
    helpers.fails("argument", "from 0 to 40, not -1", games.sprouts, -1)
    helpers.fails("argument", "for a sum, write sprouts(4, 4, 4)", games.sprouts, "4+4+4")
    helpers.fails("argument", "for one state, write euclid{3, 5}", games.euclid, 3, 5)
    helpers.fails("argument", "not {0, 1}", games.euclid:misere(), { 0, 1 })
    helpers.fails("argument", '"3x3"', games.notakto, 3)
    for name, game in pairs(games) do
      for _, state in ipairs { -1, true, { {} } } do helpers.fails("argument", name, game, state) end
    end
    local most = require("grundy.games.sprouts.notation").MOST_SPOTS
    assert.same({ most }, games.sprouts(most):states())
    helpers.fails("argument", "number of spots", games.sprouts, most + 1)
  end)
end)
