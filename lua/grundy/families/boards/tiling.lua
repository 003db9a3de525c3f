--- Tiling games: place a piece, turned or flipped, on free cells of a board.
local cells = require "grundy.families.boards.cells"
local check = require "grundy.support.check"
local core = require "grundy.core"
local define = require "grundy.families.define"
local drawing = require "grundy.families.boards.drawing"
local errors = require "grundy.support.errors"
local text = require "grundy.support.text"
local weights = require "grundy.families.boards.weights"

--- A piece, turned or flipped in one way. Its cells are {row, column} from 0, in reading order.
---@class grundy.Orientation
---@field cells integer[][]
---@field height integer
---@field width integer

local FREE = ("."):byte()
local MOST_GRID_ORIENTATIONS = 64

--- Some cells, moved to the top left corner.
---@param places integer[][]
---@return grundy.Orientation
local function orientation_of(places)
  table.sort(places, function(a, b) return a[1] < b[1] or a[1] == b[1] and a[2] < b[2] end)
  local top, left, right = places[1][1], math.maxinteger, math.mininteger
  for _, place in ipairs(places) do left, right = math.min(left, place[2]), math.max(right, place[2]) end
  local moved = {}
  for i, place in ipairs(places) do moved[i] = { place[1] - top, place[2] - left } end
  return { cells = moved, height = moved[#moved][1] + 1, width = right - left + 1 }
end

--- Every distinct way to turn and flip the pieces.
---@param pieces any
---@return grundy.Orientation[]
local function orientations_of(pieces)
  local orientations, seen = {}, {}
  for number, piece in ipairs(check.list("tiling", "`pieces`", pieces)) do
    if type(piece) ~= "string" then
      errors.argument("tiling", 'piece %d must be a drawing such as "##|#.", not %s', number, text.brief(piece))
    end
    local rows, problem = drawing.rows(piece)
    local places = {}
    for row, marks in ipairs(rows or {}) do
      for column in marks:gmatch("()#") do places[#places + 1] = { row, column } end
    end
    if #places == 0 then errors.argument("tiling", "piece %d: %s", number, problem or "it has no cell, drawn as #") end
    for turn = 1, 8 do
      local orientation = orientation_of(places)
      local code = assert(core.encode(orientation.cells))
      if not seen[code] then seen[code], orientations[#orientations + 1] = true, orientation end
      for i, place in ipairs(places) do
        places[i] = turn % 2 == 1 and { place[2], place[1] } or { -place[1], place[2] }
      end
    end
  end
  if #orientations == 0 then errors.argument("tiling", '`pieces` is empty; a domino is "##"') end
  return orientations
end

---@param board string
---@return integer height
---@return integer width
local function size_of(board)
  local width = (board:find("|", 1, true) or #board + 1) - 1
  return width > 0 and (#board + 1) // (width + 1) or 0, width
end

--- Calls `visit` with the places in the string of each way to lay a piece on free cells, in the
--- reading order of their first cells.
---@param orientations grundy.Orientation[]
---@param board string
---@param visit fun(places: integer[])
local function each_placing(orientations, board, visit)
  local height, width = size_of(board)
  for first in board:gmatch("()%.") do
    for _, orientation in ipairs(orientations) do
      local top, left = (first - 1) // (width + 1), (first - 1) % (width + 1) - orientation.cells[1][2]
      local places, fits = {}, left >= 0 and left + orientation.width <= width and top + orientation.height <= height
      for i = 1, fits and #orientation.cells or 0 do
        places[i] = (top + orientation.cells[i][1]) * (width + 1) + left + orientation.cells[i][2] + 1
        if board:byte(places[i]) ~= FREE then
          fits = false
          break
        end
      end
      if fits then visit(places) end
    end
  end
end

---@param board string
---@param places integer[]
---@return string
local function covering(board, places)
  for _, place in ipairs(places) do board = board:sub(1, place - 1) .. "#" .. board:sub(place + 1) end
  return board
end

--- The orientations that fit a board, each as a list of cells that count from 0 along its rows.
---@param orientations grundy.Orientation[]
---@param height integer
---@param width integer
---@return integer[][]
local function fitting(orientations, height, width)
  local lists = {}
  for _, orientation in ipairs(orientations) do
    if orientation.height <= height and orientation.width <= width then
      local numbers = {}
      for i, cell in ipairs(orientation.cells) do numbers[i] = cell[1] * width + cell[2] end
      lists[#lists + 1] = numbers
    end
  end
  return lists
end

---@param orientations grundy.Orientation[]
---@param words integer
---@param width integer
---@param keep_tree boolean
---@return grundy.Handle
local function new_grid(orientations, words, width, keep_tree)
  return core.grid(words, width, fitting(orientations, 64 * words // width, width), weights, keep_tree)
end

---@param orientations grundy.Orientation[]
---@param height integer
---@param width integer
---@param keep_tree boolean
---@return grundy.Handle
local function new_tiling(orientations, height, width, keep_tree)
  return core.tiling(height, width, fitting(orientations, height, width), keep_tree)
end

--- Small boards go to the generator that shifts a word or two, and others to the general one. Either
--- sees the board standing on its shorter side.
---@param orientations grundy.Orientation[]
---@return table backend
local function backend_for(orientations)
  local handle_for, handles = cells.handle_cache()
  local function locate(self, board)
    local keep_tree = self.keeps_tree
    local height, width = size_of(board)
    local long, short, free = math.max(height, width), math.max(1, math.min(height, width)), {}
    for place in board:gmatch("()%.") do
      local row, column = (place - 1) // (width + 1), (place - 1) % (width + 1)
      free[#free + 1] = 1 + (width <= height and row * short + column or column * short + row)
    end
    local key, name = cells.key(free, long * short), ("%d %s"):format(short, keep_tree)
    local words = cells.words_for(long * short)
    if words <= 2 and #orientations <= MOST_GRID_ORIENTATIONS then
      return handle_for(words .. " words " .. name, new_grid, orientations, words, short, keep_tree), key
    end
    return handle_for(name .. long, new_tiling, orientations, long, short, keep_tree), key
  end
  local function check_board(_, board)
    if type(board) == "string" then return board end
    return nil, ('a board is a size or a drawing, such as "5x7" or "...|.#.", not %s'):format(text.brief(board))
  end
  local function symmetric_options(_, board)
    local options = {}
    each_placing(orientations, board, function(places)
      local covered = covering(board, places)
      options[#options + 1] = covered == covered:reverse() and { covered } or nil
    end)
    return options
  end
  return { locate = locate, handles = handles, check = check_board, promising = symmetric_options, labels_cells = true }
end

--- The cells that a move covers, such as "b2-b3".
---@param from string
---@param to string
---@return string
local function label(from, to)
  local _, width = size_of(from)
  local names = {}
  for place = 1, #from do
    if from:byte(place) ~= to:byte(place) then
      names[#names + 1] = cells.name(place // (width + 1) + 1, place % (width + 1))
    end
  end
  return table.concat(names, "-")
end

---@param board string
---@return string
local function show(board) return cells.draw(assert(drawing.rows(board))) end

---@class grundy.Tiling: grundy.About
---@field pieces string[] drawings in which # is a cell, such as "##|#."
---@field start? string the board that `game()` means

---@param tiling grundy.Tiling
---@return grundy.Game
return function(tiling)
  tiling = check.fields("tiling", tiling, { pieces = "table", start = "string" }, define.ABOUT)
  local orientations = orientations_of(tiling.pieces)
  local function moves(board, move)
    each_placing(orientations, board, function(places) move(covering(board, places)) end)
  end
  local definition = { name = "tiling", moves = moves, parse = drawing.board, show = show, label = label }
  definition.start = tiling.start
  local backend, pieces = backend_for(orientations), {}
  for i, piece in ipairs(tiling.pieces) do pieces[i] = table.concat(assert(drawing.rows(piece)), "|") end
  backend.recipe = { kind = "tiling", pieces = pieces, orientations = orientations }
  return define.native("tiling", tiling, definition, backend)
end
