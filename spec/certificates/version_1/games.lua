-- The games of the certificates in this folder, and what each proves. Those files are never changed or
-- written again: every release must verify them as they are.
local grundy = require "grundy"

local roads = "Lima,Oslo\nOslo,San José\nSan José,Rome\nRome,Lima\nRome,Kyiv"
local divisors = { 1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30, 60 }

-- Take from one of two heaps, or break the first in two. The tag is there for the forms of a state.
local script = grundy.game {
  name = "two heaps",
  moves = function(state, move)
    for side = 1, 2 do
      for taken = 1, math.min(state[side], 2) do
        state[side] = state[side] - taken
        move(state)
        state[side] = state[side] + taken
      end
    end
    if state[1] > 2 then move({ 1, 0, tag = state.tag }, { state[1] - 1, state[2], tag = state.tag }) end
  end,
  canonical = function(state) return state[1] == 0 and state[2] < 3 and { state[2], 0, tag = state.tag } or state end,
  weight = function(state) return state[1] + state[2] end,
}

return {
  tiling = { game = grundy.games.cram, conclusion = "Grundy value 0" },
  pieces = { game = grundy.tiling { pieces = { "##|#.", "#.#" } }, conclusion = "(P)" },
  wide = { game = grundy.games.cram, conclusion = "Grundy value 3" },
  staircase = { game = grundy.staircase { poisoned = { { 1, 1 }, { 1, 2 } } }, conclusion = "Grundy value 4" },
  node_kayles = { game = grundy.node_kayles "IheA@GUAo", conclusion = "Grundy value 1" },
  arc_kayles = { game = grundy.arc_kayles(roads), conclusion = "Grundy value 0" },
  poset = { game = grundy.poset(divisors, function(a, b) return b % a == 0 end), conclusion = "Grundy value 6" },
  placement = {
    game = grundy.placement {
      cells = 5,
      moves = {
        { needs = { 1 }, takes = { 2 } }, { needs = { 2, 3 } }, { needs = { 3 } }, { needs = { 5, 4 }, takes = { 1 } },
      },
    },
    conclusion = "(N)",
  },
  code = { game = grundy.code "4!.{0,2?+}&9;[3*=]", conclusion = "Grundy value 4" },
  subtraction = { game = grundy.games.subtract_square, conclusion = "(N)" },
  all_but = { game = grundy.subtraction { all_but = { 1, 4 } }, conclusion = "Grundy value 2" },
  vectors = { game = grundy.vectors { steps = { { 2, 1 } }, rays = { { 1, 0 }, { 0, 1 } } }, conclusion = "(N)" },
  loosely_written = { conclusion = "(N)" },
  script = { game = script, conclusion = "(N)" },
}
