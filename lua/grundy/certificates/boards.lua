--- Writes the proofs of tilings, graphs, posets, placement games and staircases. Here a state becomes
--- cells and moves, and csrc/certificates does the rest.
local cells = require "grundy.families.boards.cells"
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local sets = require "grundy.families.boards.sets"

local boards = {}

--- What `core.prove` reads.
---@class grundy.ProofBoard
---@field cells integer
---@field width integer of a tiling; else 0
---@field moves { needs: grundy.CellSet, takes: grundy.CellSet }[]
---@field start grundy.CellSet
---@field fixed grundy.CellSet the cells that every state has, though no move needs them
---@field is_rigid? boolean only what play can leave is a state
---@field keys? table<integer, any> the solver's key for the first n cells, for each n from 0
---@field cannot_write? fun(reason: string)
---@field give_up? fun()

--- The handle and the key of the first n cells.
---@alias grundy.PrefixLocator fun(n: integer): grundy.Handle, any

---@param count integer
---@return integer[]
local function up_to(count)
  local list = {}
  for cell = 1, count do list[cell] = cell end
  return list
end

---@param backend grundy.Backend
---@param drawing string
---@return grundy.ProofBoard
---@return grundy.PrefixLocator
local function of_tiling(backend, drawing)
  local marks, width = drawing:gsub("|", ""), #drawing:match("[^|]*")
  local height = #marks // math.max(width, 1)
  local board = { cells = #marks, width = width, moves = {}, start = {}, fixed = {} }
  for cell in marks:gmatch("()%.") do sets.add(board.start, cell --[[@as integer]]) end
  for _, piece in ipairs(backend.recipe.orientations) do
    for top = 0, height - piece.height do
      for left = 0, width - piece.width do
        local covered = {}
        for _, place in ipairs(piece.cells) do sets.add(covered, (top + place[1]) * width + left + place[2] + 1) end
        board.moves[#board.moves + 1] = { needs = covered, takes = covered }
      end
      core.poll()
    end
  end
  local free, taken = drawing:gsub("#", "."), drawing:gsub("%.", "#")
  return board, function(count)
    local length = count + (count > 0 and (count - 1) // width or 0)
    return backend:locate(free:sub(1, length) .. taken:sub(length + 1))
  end
end

---@param layer grundy.Layer
---@param state grundy.State[]
---@return grundy.ProofBoard
---@return grundy.PrefixLocator
local function of_layer(layer, state)
  local board = { cells = #layer.members, width = 0, moves = {}, start = sets.of(layer:cells_of(state)), fixed = {} }
  for i, move in ipairs(layer:all_moves()) do board.moves[i] = { needs = sets.of(move.needs), takes = move.takes } end
  return board, function(count) return layer:locate_cells(up_to(count)) end
end

--- The solver's keys add up only where they are ranks. Otherwise it is asked about a placement game.
---@param backend grundy.Backend
---@param lengths integer[]
---@return grundy.ProofBoard
---@return grundy.PrefixLocator
local function of_staircase(backend, lengths)
  local starts, poisoned, poison = { 0 }, backend.recipe.poisoned, {}
  for row, length in ipairs(lengths) do starts[row + 1] = starts[row] + length end
  for i = 1, #poisoned, 2 do
    if poisoned[i + 1] <= (lengths[poisoned[i]] or 0) then sets.add(poison, starts[poisoned[i]] + poisoned[i + 1]) end
  end
  local count = starts[#starts]
  local board = { cells = count, width = 0, moves = {}, start = sets.of(up_to(count)), fixed = {}, is_rigid = true }
  local placings, under = {}, {}
  for row = #lengths, 1, -1 do
    local in_row = {}
    for column = lengths[row], 1, -1 do
      local cell, takes = starts[row] + column, under[column] or {}
      sets.add(in_row, cell)
      under[column] = {}
      sets.add_all(under[column], takes)
      sets.add_all(under[column], in_row)
      if sets.meet(under[column], poison) then
        sets.add(board.fixed, cell)
      else
        table.insert(board.moves, { needs = sets.of { cell }, takes = under[column] })
        table.insert(placings, { needs = { cell }, takes = under[column] })
      end
    end
  end
  if math.type(select(2, backend:locate(lengths))) then
    return board, function(first)
      local prefix = {}
      for row, length in ipairs(lengths) do prefix[row] = math.max(0, math.min(length, first - starts[row])) end
      return backend:locate(prefix)
    end
  end
  local handle = core.placement(count, placings, false)
  board.is_rigid = false
  return board, function(first) return handle, cells.key(up_to(first), count) end
end

local BOARD_OF = {
  tiling = of_tiling, staircase = of_staircase,
  node_kayles = of_layer, arc_kayles = of_layer, poset = of_layer, placement = of_layer,
}

--- Whether the C checker is the one for a kind of game.
---@param kind string
---@return boolean
function boards.is_kind(kind) return BOARD_OF[kind] ~= nil end

--- Raises an error if a position is past the limits of the format.
---@param kind string
---@param positions any[]
function boards.check_size(kind, positions)
  if #positions > cells.MOST then
    errors.argument("certify", "a certificate is about at most %d boards, not %d", cells.MOST, #positions)
  end
  for _, lengths in ipairs(kind == "staircase" and positions or {}) do
    local count = 0
    for _, length in ipairs(lengths) do count = count + length end
    if count > cells.MOST then
      errors.argument("certify", "a certificate has at most %d cells, and this staircase has %d", cells.MOST, count)
    end
  end
end

--- The parts that are left when each cancels against an earlier twin, as in the checker.
---@param parts grundy.Part[]
---@return grundy.Part[]
local function without_twins(parts)
  local waiting, left = {}, {}
  for i, part in ipairs(parts) do waiting[part.code] = not waiting[part.code] and i end
  for i, part in ipairs(parts) do left[#left + 1] = waiting[part.code] == i and part or nil end
  return left
end

--- Writes a section for each part. To show a win, the hardest one needs no value.
---@param job grundy.ProofJob
function boards.prove(job)
  local parts, backend = without_twins(job.parts), job.parts[1].rules.backend
  local hardest, most, others = nil, -math.huge, 0
  for i, part in ipairs(job.is_win and parts or {}) do
    local difficulty = backend:difficulty(core.decode(part.code))
    if difficulty >= most then hardest, most = i, difficulty end
  end
  for i, part in ipairs(hardest and parts or {}) do
    if i ~= hardest then others = others ~ backend:value(core.decode(part.code)) end
  end
  for i, part in ipairs(parts) do
    local board, locate = BOARD_OF[backend.recipe.kind](backend, core.decode(part.code))
    local handle
    board.keys, board.cannot_write, board.give_up = {}, job.cannot_write, job.give_up
    for count = 0, board.cells do
      handle, board.keys[count] = locate(count)
      core.poll()
    end
    local move = core.prove(handle, job.file, board, i == hardest and others or nil)
    job.write(move and "end " .. move or "end")
  end
end

return boards
