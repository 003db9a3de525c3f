-- Sprouts: join two spots, or a spot to itself, with a line that crosses nothing, and put a new spot
-- on it. No spot may have more than three lines. docs/appendix/sprouts.md explains the notation.

local grundy = require "grundy"
local moves = require "grundy.games.sprouts.moves"
local notation = require "grundy.games.sprouts.notation"

return grundy.game {
  name = "sprouts",
  about = "Join two spots without crossing a line, and add a spot; at most three lines a spot.",
  moves = moves.generate,
  label = moves.label,
  split = require("grundy.games.sprouts.simplify").lands,
  canonical = require "grundy.games.sprouts.canonical",
  weight = require "grundy.games.sprouts.weight",
  parse = require "grundy.games.sprouts.parse",
  show = function(state)
    return notation.write(notation.read(state))
  end,
  search = "proof",
  misere_safe = true,
}
