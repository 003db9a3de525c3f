local certificates = require "spec.support.certificates"
local command = require "spec.support.command"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local lfs = require "lfs"
local text = require "grundy.support.text"
local threaded = require "spec.support.threaded"

local games, has = grundy.games, command.has
local VALUE = { value = true }

local function verdict_of(position, options, game)
  local holds, verdict = certificates.verify(certificates.of(position, options), game)
  assert.is_true(holds, verdict)
  return verdict
end

local function fault_of(proof, game)
  local holds, fault = certificates.verify(proof, game)
  assert.is_false(holds, fault)
  return fault
end

local function count(lemma, proof) return select(2, proof:gsub("\n" .. lemma .. " ", "")) end

describe("seeded random games", function()
  for seed, family in ipairs(text.sorted_keys(certificates.FAMILIES)) do
    it("of " .. family .. " have proofs that verify, of what is true", function()
      math.randomseed(seed)
      certificates.agree(family, 7, 6, { threads = 1 })
    end)
  end

  it("of staircases have them at sizes where the values run high", function()
    math.randomseed(2)
    for _ = 1, 40 do
      local lengths = { math.random(4, 8) }
      for row = 2, 6 do lengths[row] = math.random(lengths[row - 1] * 2 // 3, lengths[row - 1]) end
      local position = grundy.staircase { poisoned = { { math.random(3), math.random(3) } } }(lengths)
      has(("Grundy value %d,"):format(position:grundy()), verdict_of(position, VALUE))
      verdict_of(position)
    end
  end)

  it("have such proofs on several threads too", function()
    math.randomseed(1)
    for _, family in ipairs { "tiling", "staircase", "node_kayles", "poset" } do
      local started = threaded.drilled(certificates.agree, family, 7, 3, { threads = 3 })
      assert.is_true(started > 0, family)
    end
  end)
end)

describe("a verdict", function()
  it("says what was proved", function()
    assert.equal('In the tiling game with the piece "##", the position "4x5" has Grundy value 2, with nothing assumed.',
      verdict_of(games.cram "4x5", VALUE))
    has("poison at {1, 1}, the position {3, 3} is a win for the first player (N)", verdict_of(games.chomp "2x3"))
    has("game 0.77, the position 4 + 1 is a win for the second player (P)", verdict_of(games.kayles(4, 1)))
    has("the subtraction game {1, 4, 9}, the position 10", verdict_of(games.subtract_square(10)))
    local graph = grundy.node_kayles "Rome Oslo\nOslo Lima"
    has("(3 vertices, 2 edges), the position with all vertices has Grundy value 2", verdict_of(graph(), VALUE))
    has('the position {"Rome", "Lima"} is a win for the second', verdict_of(graph { "Lima", "Rome" }))
  end)

  it("names the hints that the proof relies on", function()
    local cram = grundy.load "examples/cram.lua"
    has("assuming its `split` and its `canonical`.", verdict_of(cram "2x3", VALUE, cram))
    has("assuming its `canonical`.", verdict_of(games.fibonacci_nim(8), nil, games.fibonacci_nim))
    has("with nothing assumed.", verdict_of(games.euclid { 3, 8 }, nil, games.euclid))
    has("In sprouts, the position 2 has Grundy value 0", verdict_of(games.sprouts(2), VALUE, games.sprouts))
  end)

  it("says when the rules ask another game, even through a table or a cache", function()
    local values = games.kayles:tabulate(9)
    local function direct(n) return games.kayles:grundy(n) end
    for _, amount in ipairs { direct, grundy.memo(direct), function(n) return values[n] end } do
      local game = grundy.heap(function(n, move)
        if n > 0 then move(n - amount(n)) end
      end)
      has("assuming the answers of another game", verdict_of(game(9), { compile = "never" }, game))
    end
    local half = grundy.memo(function(n) return n // 2 end)
    local game = grundy.heap(function(n, move)
      if n > 0 then move(half(n)) end
    end)
    has("with nothing assumed", verdict_of(game(9), nil, game))
  end)
end)

describe("a proof", function()
  it("uses mirrors, roots and twins, and so is short where the search is", function()
    assert.equal(1, count("mirror", certificates.of(games.cram "10x11")))
    has("first player", verdict_of(games.cram "10x11"))
    has("Grundy value 2", verdict_of(games.cram("9x9", "1x4", "9x9"), VALUE))
    has("second player", verdict_of(games.cram(("...#..."):rep(21, "|"))))
    local elements, order = { 1 }, {}
    for node = 2, 40 do elements[node], order[node - 1] = node, { node // 2, node } end
    local tree = grundy.poset(elements, order)
    assert.is_true(count("root", certificates.of(tree(), VALUE)) > 5)
    has("Grundy value " .. tree():grundy(), verdict_of(tree(), VALUE))
  end)

  it("finds the symmetries of a graph however its vertices are numbered", function()
    local edges = {}
    local function cube(n) return n * n * n % 101 end
    for step = 1, 100 do edges[step] = { cube(step), cube(step % 100 + 1) } end
    local proof = certificates.of(grundy.node_kayles(edges)())
    assert.same({ 1, 0 }, { count("mirror", proof), count("value", proof) })
    assert.is_true((certificates.verify(proof)))
  end)

  it("covers boards of several words, and staircases of any outline", function()
    local path = grundy.arc_kayles(grundy.graph.path(130))
    has("Grundy value " .. games.dawsons_kayles:grundy(130), verdict_of(path(), VALUE))
    has("Grundy value " .. games.dawsons_kayles:grundy(70), verdict_of(games.cram "1x70", VALUE))
    local hook = { 34 }
    for row = 2, 34 do hook[row] = 1 end
    has("second player", verdict_of(games.chomp(hook)))
    has("second player", verdict_of(games.cram ""))
  end)

  it("follows play of any length, and states of any form", function()
    has("first player", verdict_of(grundy.subtraction { 1 }(1001)))
    local odd = { ["a b"] = { true, false, -1 }, [0] = '\0"\\\n\255]=', {}, [5] = math.mininteger }
    local game = grundy.game(function(state, move)
      assert.same(odd, state.odd)
      if state[1] > 0 then move({ state[1] - 1.0, odd = odd }, grundy.nothing) end
    end)
    has("Grundy value 1", verdict_of(game { 3, odd = odd }, VALUE, game))
  end)

  it("of a script holds in whatever order the moves come", function()
    local step = 1
    local game = grundy.heap(function(n, move)
      for taken = 2 - step, 2 + step, step do
        if taken <= n then move(n - taken) end
      end
    end)
    local proof = certificates.of(game(21), { compile = "never" })
    step = -1
    assert.is_true((certificates.verify(proof, game)))
  end)

  it("may be saved with other line ends and spaces", function()
    for _, position in ipairs { games.cram "2x3", games.kayles(5), grundy.node_kayles "1-2,2-3"() } do
      local proof = certificates.of(position):gsub(" ", " \t"):gsub("\n", " \r\n\r\n ")
      assert.equal(verdict_of(position), select(2, certificates.verify("\n" .. proof)))
      assert.same({ certificates.verify(proof) }, { certificates.verify("\u{feff}" .. proof) })
      has("line 1: byte 239 is not plain text", fault_of("\u{feff}\u{feff}" .. proof))
      for _, filler in ipairs { "x", " ", "\n" } do
        has("within 4096 bytes", fault_of(filler:rep(1e6) .. proof))
        has("within 4096 bytes", fault_of("grundy certificate 1\n" .. filler:rep(1e6)))
      end
    end
  end)
end)

describe("certify", function()
  it("refuses what has no certificate, and leaves no file", function()
    local folder <close> = command.folder()
    local function refuses(fragment, position, options)
      helpers.fails(options and options.seconds and "time" or "argument", fragment, position.certify, position,
        folder.path .. "/proof", options)
    end
    refuses("under misère play", games.nim(3):misere())
    refuses("its own `result`", games.quarto())
    refuses("is `loopy`", grundy.game { loopy = true, moves = function() end }(1))
    refuses("a sum of different games", games.nim(3) + games.kayles(3))
    refuses("this staircase has 10000", games.chomp "100x100")
    refuses("`value` must be a boolean", games.nim(3), { value = 3 })
    refuses("", games.cram "9x9", { seconds = 0.01 })
    assert.equal("", (helpers.shell("ls -A " .. helpers.quote(folder.path))))
    helpers.fails("argument", "cannot write", games.nim(3).certify, games.nim(3), folder.path .. "/no/proof")
    helpers.fails("argument", "the path of a file", games.nim(3).certify, games.nim(3), VALUE)
  end)

  it("keeps within `memory`, as does verify", function()
    local small = { memory = helpers.drop_caches() + 3e5 }
    helpers.fails("memory", "", certificates.of, grundy.subtraction { 1 }(1e15), small)
    local huge = certificates.of(games.nim(0)):gsub("value 0", "value 1000000000000000")
    helpers.fails("memory", "", certificates.verify, huge, nil, small)
    local wide = certificates.of(games.cram "1x1"):gsub("%.", ("."):rep(64):rep(64, "|"))
    helpers.fails("memory", "", certificates.verify, wide, nil, small)
  end)
end)

describe("verify", function()
  it("needs a script to be given, and runs nothing from the file", function()
    local proof = certificates.of(games.euclid { 3, 8 })
    has("that game must be given", fault_of(proof))
    has("is no state", fault_of(proof:gsub("{3,8}", "os.exit()"), games.euclid))
    has("line", fault_of(proof, games.fibonacci_nim))
  end)

  it("holds a game that is given to be that of the proof", function()
    local proof = certificates.of(games.cram "2x3")
    assert.is_true((certificates.verify(proof, grundy.tiling { pieces = { " X X " } })))
    local trominoes = grundy.tiling { name = "trominoes", pieces = { "###" } }
    has('another game than trominoes: the tiling game with the piece "##"', fault_of(proof, trominoes))
    has("its kind is `tiling`, not `code`", fault_of(proof, games.nim))
    has("for normal play", fault_of(proof, games.cram:misere()))
    has("another game", fault_of(certificates.of(grundy.node_kayles "1-2,2-3"()), grundy.node_kayles "1-2,1-3"))
    has("another game", fault_of(certificates.of(grundy.subtraction { 1, 4 }(9)), games.subtract_square))
    helpers.fails("argument", "expected a game", certificates.verify, proof, games.cram "2x3")
  end)

  it("says why a file is no certificate", function()
    has("expected `grundy certificate 1`", fault_of "")
    has("version 2, which needs a later release", fault_of "grundy certificate 2\n")
    has("`go` is no kind of game", fault_of "grundy certificate 1\ngame go\n")
    has("cannot read", select(2, grundy.verify "spec/no such file"))
    has("cannot read", select(2, grundy.verify "spec"))
  end)
end)

describe("the certificates of version 1", function()
  local FOLDER = "spec/certificates/version_1/"

  it("verify for ever, as being about the same games", function()
    local checked = 0
    for name, fixture in pairs(dofile(FOLDER .. "games.lua")) do
      local holds, verdict = grundy.verify(FOLDER .. name .. ".proof", fixture.game)
      assert.is_true(holds, name .. ": " .. verdict)
      has(fixture.conclusion, verdict)
      checked = checked + 1
    end
    for name in lfs.dir(FOLDER) do checked = checked - (name:find("%.proof$") and 1 or 0) end
    assert.equal(0, checked)
  end)

  it("of boards verify with a checker that is built alone", function()
    local folder <close> = command.folder()
    folder.write("checker.c", command.read "csrc/certificates/checker/checker.c")
    local checker = helpers.quote(folder.path .. "/checker")
    assert.same({ "", 0 }, { helpers.shell(("cc -std=c11 %s.c -o %s"):format(checker, checker)) })
    for _, name in ipairs { "tiling", "staircase", "node_kayles", "arc_kayles", "poset", "placement" } do
      local output, status = helpers.shell(("%s %s%s.proof"):format(checker, FOLDER, name))
      assert.equal("verified:\n" .. command.read(FOLDER .. name .. ".proof"):match("game.-claim.-\n"), output)
      assert.equal(0, status)
    end
    local marked = folder.write("marked.proof", "\u{feff}" .. command.read(FOLDER .. "tiling.proof"))
    has("verified:\ngame tiling", (helpers.shell(checker .. " " .. marked)))
    local output, status = helpers.shell(("sed 's/claim value /&1/' %stiling.proof | %s"):format(FOLDER, checker))
    has("the conclusion does not follow", output)
    assert.equal(1, status)
  end)
end)

describe("the command", function()
  it("writes a certificate of the value, and verifies it", function()
    local folder <close> = command.folder()
    local path = folder.path .. "/proof"
    has("Grundy value: 2", command.output { "solve", "node_kayles", "1-2,2-3", "--certificate", path })
    has("Verified. In Node Kayles", command.output { "verify", path, "node_kayles" })
    has("has Grundy value 2", command.output({ "verify", "-" }, command.read(path)))
    command.fails(1, "not verified: line 2: the proof is about another game", { "verify", path, "cram" })
    command.output { "solve", "examples/halves.lua", "9", "--certificate", path }
    has("In halves, the position 9", command.output { "verify", path, "examples/halves.lua" })
    command.fails(2, "for normal play", { "solve", "nim", "3", "--misere", "--certificate", path })
    command.fails(2, "not for --each", { "solve", "nim", "--each", "-", "--certificate", path })
  end)
end)
