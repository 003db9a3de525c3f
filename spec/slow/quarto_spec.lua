local board = require "grundy.games.quarto.board"
local digest = require "grundy.games.quarto.digest"
local grundy = require "grundy"
local least_image = require "grundy.games.quarto.symmetry"
local plain = require "spec.support.plain_quarto"
local sampling = require "spec.support.sampling"

local quarto = grundy.games.quarto

describe("quarto, at length", function()
  after_each(function() quarto:clear() end)

  it("agrees with plain minimax on 7 and 8 empty cells", function()
    math.randomseed(12)
    for round = 1, sampling.size(8, 84) do
      local drawing = plain.random(round % 4 == 0 and 8 or 7)
      assert.equal(plain.outcome(drawing), quarto:outcome(drawing), drawing)
    end
  end)

  it("gives one form and one outcome under all 12,288 symmetries", function()
    math.randomseed(8)
    local drawing, images, count = plain.random(5), {}, 0
    local outcome, form = plain.outcome(drawing), least_image(digest.of(board.read(drawing)))
    for symmetry = 1, plain.SYMMETRIES do
      local image = plain.image(drawing, symmetry)
      count, images[image] = count + (images[image] and 0 or 1), true
      assert(quarto:outcome(image) == outcome and least_image(digest.of(board.read(image))) == form, image)
    end
    assert.equal(12288, count)
  end)

  -- Luc Goossens found that every such position is a draw. `make bench QUARTO_WHOLE=1` takes those with fewer pieces.
  it("is a draw with three pieces placed and no immediate win", function()
    math.randomseed(9)
    for _ = 1, sampling.size(1, 2) do
      local drawing = plain.random(13)
      assert.equal("D", quarto:outcome(drawing), drawing)
    end
  end)
end)
