---@meta
--- The C core's generators for boards, graphs and posets; see csrc/binding/api/boards.c.

---@class grundy.core
---@field grid fun(key_words: integer, width: integer, pieces: integer[][], weights: integer[],
--- keep_tree: boolean): grundy.Handle
---@field tiling fun(height: integer, width: integer, pieces: integer[][], keep_tree: boolean): grundy.Handle
---@field placement fun(cells: integer, moves: grundy.CellMove[], keep_tree: boolean): grundy.Handle
---@field ranked_staircase fun(poisoned: integer[], rows: integer, longest: integer): grundy.Handle
---@field outlined_staircase fun(poisoned: integer[], key_words: integer): grundy.Handle
