--- Brings what a store has about a game into the cache of a handle.
local answers = require "grundy.archive.answers"
local core = require "grundy.core"
local File = require "grundy.archive.file"

local loading = {}

--- What a handle's cache has had from one game of one file, since it was last dropped.
---@class grundy.Reading
---@field source string
---@field own table<integer, true> the batches that were written from it
---@field file? grundy.StoreFile the last that was looked at, while it is open

---@type table<grundy.Handle, grundy.Reading>
local readings = setmetatable({}, { __mode = "k" })

---@param file grundy.StoreFile
---@param game grundy.GameRow
---@param handle grundy.Handle
---@param row table
local function load_batch(file, game, handle, row)
  local is_loaded, state, known, fact = core.load_batch(handle, row.records)
  if is_loaded then return end
  handle:clear()
  if not state then file.database:damaged("row %d of the table `facts` has a state of another game", row.id) end
  file:clash(game, File.about_record(row, assert(state)), answers.of_fact(fact), answers.of_fact(known),
    "what is already known")
end

--- A handle's bookmark is one more than the `id` of the last batch that it has read. What it inherits is read once.
---@param file grundy.StoreFile
---@param found grundy.Identity
---@param handle grundy.Handle
---@param version integer
---@return grundy.Reading
function loading.facts(file, found, handle, version)
  local game, inherited, form = found.row, found.inherited, assert(core.form_of(handle))
  local reading, source = readings[handle], game.game .. file.database.path
  if core.bookmark(handle) == 0 or reading.source ~= source then
    if inherited and inherited ~= game then
      for row in file:batches(inherited.game, form, version, 0) do load_batch(file, inherited, handle, row) end
    end
    reading = { source = source, own = {} }
    readings[handle] = reading
    core.bookmark(handle, 1)
  end
  if reading.file == file then return reading end
  for row in file:batches(game.game, form, version, core.bookmark(handle) - 1, reading.own) do
    load_batch(file, game, handle, row)
    core.bookmark(handle, row.id + 1)
  end
  reading.file = file
  return reading
end

--- How many heaps, from 0, the file has the values of.
---@param file grundy.StoreFile
---@param game grundy.GameRow
---@return integer
function loading.heaps_held(file, game)
  local last = file:select("runs", "game = ? ORDER BY first DESC LIMIT 1", game.game)[1]
  return last and last.first + #last.heaps // last.width or 0
end

--- Loads the values up to heap `last`, or as many as the file has, which is `held`.
---@param file grundy.StoreFile
---@param game grundy.GameRow
---@param handle grundy.Handle
---@param last integer
---@param held integer
function loading.heaps(file, game, handle, last, held)
  local before = core.heaps_known(handle)
  if before > last or before >= held then return end
  for first = before - before % File.RUN, math.min(last, held - 1), File.RUN do
    local row = first <= core.heaps_known(handle) and file:select("runs", "game = ? AND first = ?", game.game, first)[1]
    if not row then break end
    local heap = core.load_run(handle, first, row.heaps, row.width)
    if heap then
      handle:clear()
      file.database:damaged("it has a wrong value for heap %d", heap)
    end
  end
  if core.heaps_known(handle) <= last then core.prove_period(handle) end
end

return loading
