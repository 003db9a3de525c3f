-- No false conclusion verifies, and no step of a proof goes unchecked.
local certificates = require "spec.support.certificates"
local command = require "spec.support.command"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local Game = require "grundy.objects.game"

local function certificate(lines) return "grundy certificate 1\n" .. lines:gsub("; ", "\n") .. "\nqed\n" end

local function refused(fault, proof, game)
  local holds, verdict = certificates.verify(proof, game)
  assert.is_false(holds, verdict)
  command.has(fault, verdict)
end

-- spec/slow/certificates_spec.lua spoils many more, of every family.
describe("a spoilt proof", function()
  for seed, family in ipairs { "tiling", "poset", "script" } do
    it("of " .. family .. " is refused, or still true", function()
      math.randomseed(seed)
      assert.is_true(certificates.spoil(family, 5, 1) > 10)
    end)
  end

  it("is refused wherever it is cut short", function()
    for _, position in ipairs { grundy.games.cram "1x5", grundy.games.cram("2x2", "2x2"), grundy.games.kayles(2) } do
      local proof = certificates.of(position)
      for length = 0, #proof - 2 do assert.is_false((certificates.verify(proof:sub(1, length)))) end
      assert.is_true((certificates.verify(proof:sub(1, -2))))
      refused("line", proof .. "qed\n")
    end
  end)
end)

describe("a false conclusion", function()
  local PATH = "game node_kayles; cells a b c; edge a b; edge b c; "
  local ROW = "game tiling; piece ##; "
  local ONE = "game subtraction; take 1 2; "

  -- Each would verify but for one check.
  for fault, lines in pairs {
    ["move 0 leaves the same value"] = PATH .. "position a b c; claim value 1; value 1 1; value 4 1; value 7 1; end",
    ["no move is proved to leave the value 1"] = PATH .. "position a b; claim value 2; value 3 2; end",
    ["move 0 has no reply"] = PATH .. "position a b c; claim value 1; value 7 1; end",
    ["the reply to move 0 is not proved"] = PATH .. "position a b c; claim value 1; value 7 1 0:2 2:0; end",
    ["move 0 is not legal there"] = PATH .. "position a; claim value 0; value 1 0 0:0; end",
    ["move 1 is not legal there"] = PATH .. "position a c; claim outcome N; end 1",
    ["only a win may be shown by a move"] = PATH .. "position b; claim outcome P; end 1",
    ["and by just one"] = PATH .. "position a; position b; claim outcome N; end 0; end 1",
    ["the value proved is 0"] = PATH .. "position a; position a; claim outcome N",
    ["the value proved is 1"] = PATH .. "position a c; claim outcome N; value 4 1; end 0",
    ["no value is proved for the position"] = PATH .. "position a; position a; position a; claim value 0; end",
    ["move 0 has no counterpart"] = PATH .. "position a c; claim value 1; value 3 1; map 0 5 0 1; same 5 0; end",
    ["line 7: the map is no"] = ROW .. "position ..#; claim value 0; value 5 0; map 0 3 0 2; same 3 0; end",
    ["the map is no symmetry"] = ROW .. "position .#.; claim value 1; value 3 1; map 0 5 0 1; same 5 0; end",
    ["two cells have the image 0"] = PATH .. "position a c; claim value 1; value 1 1; map 0 5 0 0; same 5 0; end",
    ["the map does not cover the set"] = PATH .. "position a c; claim value 1; value 1 1; map 0 1 0; same 5 0; end",
    ["the map does not keep the set"] = PATH .. "position a; claim value 0; map 0 7 2 1 0; mirror 1 0; end",
    ["move 1 spoils its own counterpart"] = ROW .. "position ....; claim value 0; map 0 f 3 2 1 0; mirror f 0; end",
    ["the map does not swap in pairs"] = "game poset; cells a b c; position a b c; claim value 0; "
      .. "map 0 7 1 2 0; mirror 7 0; end",
    ["move 0 takes the root too"] = PATH .. "position a b c; claim value 1; value 1 1; value 4 1; root 7 1; end",
    ["must need one cell and take all"] = "game poset; cells a b; position a b; claim value 2; "
      .. "value 2 1; root 3 0; end",
    ["the move must need one cell"] = "game placement; cells a b c; move a b takes c; move c; position a b c; "
      .. "claim value 3; value 4 1; root 7 0; end",
    ["move 1 leaves the same value"] = ONE .. "position 2; claim value 0; value 0 0; value 1 1; value 2 0; end",
    ["to leave the value 1"] = ONE .. "position 1; claim value 2; value 0 0; value 1 2; end",
    ["move 0 is not proved to change"] = ONE .. "position 2; claim value 0; value 2 0; end",
    ["the conclusion does not follow"] = ONE .. "position 1; position 1; claim outcome N; value 0 0; end 0",
    ["the heap is too large"] = "game code; code 20.0; position 9223372036854775807; claim value 0; "
      .. "value 9223372036854775807 0; end",
  } do
    it("is refused when " .. fault, function()
      local proof = certificate(lines)
      local holds, verdict = certificates.verify(proof)
      assert.is_false(holds, verdict)
      assert.truthy(verdict:find(fault, 1, true), verdict)
    end)
  end

  it("cannot rest on itself, or on a circle of others", function()
    refused("is not proved", certificate(PATH .. "position a; claim value 0; map 0 1 0; same 1 0; end"))
    refused("is not proved", certificate(PATH .. "position a; claim value 0; map 0 7 2 1 0; same 1 0; same 4 0; end"))
    -- Each move from 0 or 2 has a reply to the other, but play never ends, and nobody wins.
    local round = grundy.game(function(n, move) move((n + 1) % 4) end)
    local script = 'game script; name "round"; position 0; claim outcome P; '
    refused("line 6: move 0 is not proved", certificate(script .. "value 2 0 0:0; value 0 0 0:0; end"), round)
    local back = grundy.game(function(n, move) move(1 - n) end)
    refused("line 6: move 0 is not proved", certificate(script .. "value 0 0 0:0; end"), back)
    refused("does not follow", certificate(script:gsub("position 0", "%0; %0") .. "end"), back)
  end)

  it("cannot be about what is no game or no state", function()
    refused("has a cycle", certificate "game poset; cells a b; below a b; below b a; position; claim value 0; end")
    refused("two cells share a name", certificate "game poset; cells a a; position; claim value 0; end")
    refused("no state of the game", certificate(ONE .. "position -1; claim value 0; value -1 0; end"))
    refused("is no code", certificate "game code; code 1.0; position 0; claim value 0; value 0 0; end")
    local script = 'game script; name "sprouts"; position "?"; claim value 0; value "?" 0; end'
    refused("line 5", certificate(script), grundy.games.sprouts)
  end)

  it("is not helped by a rule that hides a failed move, or returns its options", function()
    local proof = certificate 'game script; name "g"; position 1; claim value 0; value 1 0; end'
    refused("a call of move has failed", proof, grundy.game(function(_, move) pcall(move, 0.5) end))
    refused("returned a value", proof, grundy.game(function() return { 0 } end))
  end)
end)

describe("a bug in the solver", function()
  it("is caught by the checker of boards, if the solver lays a piece that the game has not", function()
    local game = grundy.tiling { pieces = { "##" } }
    table.insert(Game.rules(game).backend.recipe.orientations, { cells = { { 0, 0 } }, height = 1, width = 1 })
    assert.are_not.equal(grundy.games.cram:grundy "2x3", game:grundy "2x3")
    refused("line", certificates.of(game "2x3", { value = true }))
  end)

  it("is caught by the checker of scripts, if the solver runs other rules than the Lua says", function()
    local most = 2
    local function moves(n, move)
      for taken = 1, math.min(n, most) do move(n - taken) end
    end
    local game = grundy.heap(moves)
    local proof = certificates.of(game(9), { compile = "never" })
    command.has("claim outcome P", proof)
    most = 3
    refused("move 2 leaves the same value", proof, game)
  end)

  it("leaves no proof of a staircase, if it gives the whole the value of a smaller one", function()
    for top = 1, 5 do
      for middle = 0, top do
        local game, smaller = grundy.staircase { poisoned = { { 1, 1 } } }, { top, middle, math.min(middle, 2) }
        local backend = Game.rules(game).backend
        local locate, is_wrong = backend.locate, game:grundy "3x5" ~= game:grundy(smaller)
        function backend:locate(lengths) return locate(self, lengths[3] == 5 and smaller or lengths) end
        if is_wrong then helpers.fails("argument", "do not fit", certificates.of, game "3x5", { value = true }) end
      end
    end
  end)

  it("leaves no proof, if its values contradict each other", function()
    local game = grundy.code "0.77"
    local backend = Game.rules(game).backend
    local value = backend.value
    function backend.value(self, heap) return value(self, heap) ~ (heap == 5 and 1 or 0) end
    local file <close> = helpers.temporary "as it was"
    helpers.fails("argument", "do not fit the moves", game(7).certify, game(7), file.path, { value = true })
    assert.equal("as it was", command.read(file.path))
  end)
end)
