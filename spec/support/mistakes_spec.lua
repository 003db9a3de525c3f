local command = require "spec.support.command"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"

local games, has = grundy.games, command.has
local nim, kayles = games.nim, games.kayles

local function take_one(n, move)
  if n > 0 then move(n - 1) end
end

local function refuses(fragment, body, ...) helpers.fails("argument", fragment, body, ...) end

describe("a natural mistake", function()
  it("never drops options that are given beside a definition", function()
    for name, definition in pairs {
      game = take_one, heap = { moves = take_one }, subtraction = { 1, 2 }, vectors = { steps = { { 1 } } },
      tiling = { pieces = { "##" } }, staircase = {}, placement = { cells = 1, moves = {} }, load = "my_game.lua",
    } do
      refuses("one too many", grundy[name], definition, { play = "misere" })
      refuses("one too many", grundy[name], definition, "misere")
    end
    refuses("one too many", grundy.mex, { 0 }, { 1 })
    refuses("game(state):misere()", nim.misere, nim, 3)
    assert.equal(1, grundy.heap(take_one, "where `require` found it"):grundy(1))
  end)

  it("never ignores a rule that is set on a finished game", function()
    local game = grundy.heap(take_one)
    refuses("game:misere()", function() game.play = "misere" end)
    refuses("define a new game", function() game.moves = take_one end)
    game.name = "chain"
    assert.equal("chain(1)", tostring(game(1)))
  end)

  it("takes a number for a label where states are no numbers", function()
    local path = { { 1, 2 }, { 2, 3 } }
    assert.same({ { 3 } }, grundy.node_kayles(path)():move(1).into)
    assert.equal("2-3", grundy.arc_kayles(path)():move("3-2").label)
    local by_amount = grundy.heap { moves = take_one, label = function(from, to) return from - to end }
    has("a label is a string", select(2, by_amount(5):move(1)))
  end)

  it("points `misere` to `play`, and not to `misere_safe`", function()
    refuses('play = "misere"', grundy.heap, { moves = take_one, misere = true })
    refuses(":misere()", nim.outcome, nim, 1, { misere = true })
  end)

  it("names the dot, the catalogue or the owner of a method", function()
    refuses("with a dot", function() grundy:heap(take_one) end)
    refuses("grundy.games.nim", function() grundy.nim(3) end)
    refuses("game(state):winning_moves(", function() nim:winning_moves(3) end)
    refuses("game:tabulate(", function() nim(3):tabulate(5) end)
    refuses("game:stats(", function() nim:tabulate(5):stats() end)
    refuses("move.to:grundy(", function() nim(3):best_move():grundy() end)
    assert.is_nil(nim.anything_else)
  end)

  it("says where the braces go", function()
    refuses("write nim(3, 5)", nim, { 3, 5 })
    refuses("write wythoff{3, 5}", games.wythoff, 3, 5)
    refuses("game(a, b):grundy()", nim.grundy, nim, 3, 5)
    refuses("2 needs a name", nim(3).moves, nim(3), { 2 })
    refuses("the field `from`", nim.tabulate, nim, { 10, from = 1 })
  end)

  it("tells a state from a position, a move, a game and options", function()
    local p = nim(3)
    refuses("not the position nim(3)", nim.grundy, nim, p)
    refuses("not the options", games.quarto.outcome, games.quarto, { seconds = 0.5 })
    refuses("not the move 3 -> 0", p.move, p, p:best_move())
    refuses("call a game", function() return nim + nim end)
    assert.equal(0, grundy.game(function() end):grundy { depth = 3 })
  end)

  it("does not take a table or a position for an empty list", function()
    local t = kayles:tabulate(4)
    refuses("t:each()", function() return #t end)
    refuses("t:each()", table.concat, t)
    refuses("t:each()", function() for i in ipairs(t) do assert.is_true(i <= 4) end end)
    refuses("must be a list", grundy.nim_sum, t)
    refuses("must be an integer", function() return t["3"] end)
    refuses("states()", function() return #nim(3, 5) end)
    refuses("states()", function() return nim(3, 5)[1] end)
  end)

  it("does not tabulate the first of several states, nor pass a claim without `return`", function()
    refuses("several values", nim.tabulate, nim, { 2, 2 }, { state = function(i, j) return i, j end })
    local row = games.cram:tabulate(2, { from = 2, state = function(n) return ("1xN"):gsub("N", n) end })
    assert.equal(1, row[2])
    refuses("`return`", row.check, row, function(n) math.abs(n) end)
  end)

  it("does the obvious thing where there is one", function()
    local seen = {}
    for n, value in pairs(kayles:tabulate(4)) do seen[n] = value end
    assert.same({ [0] = 0, 1, 2, 3, 1 }, seen)
    assert.equal(0, games.wythoff:tabulate { 2, 2 }[{ 1, 2 }])
    assert.equal("nim(3): 3 -> 0", nim(3) .. ": " .. nim(3):best_move())
  end)

  it("reads heaps and cells in any order, but not a user's labels", function()
    assert.same({ 4, 5 }, kayles(10):move("10 -> 5 + 4").into)
    assert.is_nil((kayles(10):move "9 -> 5 + 4"))
    assert.equal("a1-a2", games.cram "2x2":move("A2 a1").label)
    local slide = grundy.heap { moves = take_one, label = function() return "a1-a2" end }
    assert.is_nil((slide(1):move "a2-a1"))
  end)

  it("names the script that cannot be loaded", function()
    for source, fragment in pairs {
      ["\27[0m"] = ": a rule script must be Lua text",
      ["\nreturn grundy.heap { move = print }"] = ":2: bad argument to 'heap'",
      ["return grundy.games.nim(3)"] = "returns a position",
      ["return subtraction { 1 }"] = "write grundy.subtraction",
    } do
      local script <close> = helpers.temporary(source)
      local failure = helpers.failure(grundy.load, script.path)
      assert.same({ "rule", script.path }, { failure.kind, failure.file })
      has(script.path, failure.message)
      has(fragment, failure.message)
    end
  end)
end)

describe("a natural mistake in the command", function()
  it("gets advice that works", function()
    command.fails(2, "write 3 5 7", "solve nim 3, 5, 7")
    command.fails(2, "write 3,5", { "solve", "wythoff", "(3 5)" })
    command.fails(2, "give two sizes", "table wythoff 5")
    command.lacks("--from", select(3, command.run "table notakto 3 3"))
    command.fails(2, "give two sizes", "table chomp 2 2 2")
    command.fails(1, "as in play(", "", "play nim 3 5")
  end)

  it("does the obvious thing where there is one", function()
    has("outcome: P", command.output "solve nim 1 --Misère")
    assert.equal("3\n", command.output("", "local x <const> = 3\n=x"))
    has("You play part 2: 7 -> 4", command.output("play nim 3 7", "7 to 4"))
    has("You play {3, 6} -> {3, 5}", command.output("play wythoff 3,6", "(3 5)"))
    has("You play 1-2", command.output("play sprouts 2", "1 2"))
    has("no legal move", command.output("play kayles 12", "7 4"))
  end)
end)
