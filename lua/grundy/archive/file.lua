--- The tables of a store, as docs/appendix/store-format.md defines them. No row is handed out before it is checked.
local answers = require "grundy.archive.answers"
local core = require "grundy.core"
local Database = require "grundy.archive.database"
local spelling = require "grundy.archive.spelling"
local text = require "grundy.support.text"

---@class grundy.StoreFile
---@field database grundy.Database
---@field _games table<string, grundy.GameRow>
local File = {}
File.__index = File

---@class grundy.GameRow
---@field game string the digest by which other rows name it
---@field name string
---@field play string
---@field definition string

--- A run begins at a multiple of this, and has at most so many heaps.
File.RUN = 1 << 16

File.TABLES = { "games", "samples", "answers", "runs", "facts" }

--- The columns between `id` and `checksum`, and those of which no two rows have the same.
local LAYOUTS = {
  games = { "game TEXT", "name TEXT", "play TEXT", "definition TEXT", unique = "game" },
  samples = { "game TEXT", "version INTEGER", "state BLOB", "options INTEGER", "result TEXT",
    unique = "game, version, state" },
  answers = { "game TEXT", "state TEXT", "question TEXT", "answer TEXT", unique = "game, state, question" },
  runs = { "game TEXT", "first INTEGER", "width INTEGER", "heaps BLOB", unique = "game, first" },
  facts = { "game TEXT", "form TEXT", "version INTEGER", "records BLOB", unique = "game, form, version, id" },
}

for name, layout in pairs(LAYOUTS) do
  local places = {}
  layout.names, layout.types = {}, {}
  for i, column in ipairs(layout) do
    local column_name, kind = column:match("^(%l+) (%u+)$")
    layout.names[i], layout.types[i] = column_name, kind == "INTEGER" and "number" or "string"
    places[i] = kind == "BLOB" and "CAST(? AS BLOB)" or "?"
  end
  layout.create = ("CREATE TABLE %s (id INTEGER PRIMARY KEY, %s, checksum INTEGER, UNIQUE (%s))")
    :format(name, table.concat(layout, ", "), layout.unique)
  layout.put = ("REPLACE INTO %s VALUES (NULL, %s, ?)"):format(name, table.concat(places, ", "))
end

---@param play string
---@param definition string
---@return string
function File.digest(play, definition) return spelling.digest(play .. " " .. definition) end

--- Nil if a column has the wrong type.
---@param name string
---@param row table
---@return integer?
function File.checksum(name, row)
  local layout, pieces = LAYOUTS[name], {}
  for i, column in ipairs(layout.names) do
    if type(row[column]) ~= layout.types[i] then return nil end
    local value = tostring(row[column])
    pieces[2 * i - 1], pieces[2 * i] = #value .. ":", value
  end
  return core.crc32(table.unpack(pieces))
end

local IS_PLAY = { normal = true, misere = true, result = true, loopy = true }
local IS_WIDTH = { [1] = true, [2] = true, [4] = true, [8] = true }

---@type table<string, fun(row: table, game: grundy.GameRow): any>
local IS_WELL_FORMED = {
  games = function(row) return IS_PLAY[row.play] and row.game == File.digest(row.play, row.definition) end,
  samples = function(row) return core.is_state(row.state) and row.result:find("^[PND]?$") end,
  answers = function(row, game) return answers.is_well_formed(row.question, row.answer, game.play) end,
  runs = function(row)
    return IS_WIDTH[row.width] and #row.heaps % row.width == 0 and row.first >= 0 and row.first % File.RUN == 0
      and #row.heaps > 0 and #row.heaps <= File.RUN * row.width
  end,
  facts = function(row)
    row.of_cells = row.form == "cells" or row.form:find("^cells [1-9]%d*$") ~= nil
    row.count = (row.of_cells or row.form == "value") and core.count_records(row.records, row.of_cells)
    return row.count
  end,
}

--- The rows of a table that meet a condition.
---@param name string
---@param condition string
---@param ... string|integer
---@return table[]
function File:select(name, condition, ...)
  local rows = self.database:run(("SELECT * FROM %s WHERE %s"):format(name, condition), ...)
  for _, row in ipairs(rows) do
    local fault = not (row.checksum and row.checksum == File.checksum(name, row)) and "fails its checksum"
      or name ~= "games" and not self:game(row.game) and "is of no game"
      or not IS_WELL_FORMED[name](row, self._games[row.game]) and "is malformed"
    if fault then self.database:damaged("row %s of the table `%s` %s", row.id, name, fault) end
  end
  return rows
end

---@param digest string
---@return grundy.GameRow?
function File:game(digest)
  self._games[digest] = self._games[digest] or self:select("games", "game = ?", digest)[1]
  return self._games[digest]
end

--- Goes through a table a few rows at a time, so that it holds neither a lock nor much memory.
---@param name string
---@return fun(): table?
function File:each(name)
  local rows, at, last = {}, 0, math.mininteger
  local condition = "id > ? ORDER BY id LIMIT " .. (name == "facts" and 1 or name == "runs" and 16 or 256)
  return function()
    if at == #rows then
      core.poll()
      rows, at = self:select(name, condition, last), 0
      if rows[1] and rows[#rows].id <= last then self.database:damaged("the table `%s` is out of order", name) end
      last = rows[1] and rows[#rows].id
    end
    at = at + 1
    return rows[at]
  end
end

--- The batches of facts about a game in one form, from after an `id` on, but for those to be passed over.
---@param game string
---@param form string
---@param version integer
---@param after integer
---@param passed_over? table<integer, true>
---@return fun(): table?
function File:batches(game, form, version, after, passed_over)
  local list, at = self.database:run("SELECT id FROM facts WHERE game = ? AND form = ? AND version = ? AND id > ? "
    .. "ORDER BY id", game, form, version, after), 0
  return function()
    repeat at = at + 1 until not (list[at] and passed_over and passed_over[list[at].id])
    return list[at] and self:select("facts", "id = ? AND game = ? AND form = ? AND version = ?", list[at].id or 0, game,
      form, version)[1]
  end
end

--- Writes a row, in place of any that it would repeat. Returns its `id`.
---@param name string
---@param row table
---@return integer
function File:put(name, row)
  local values = {}
  for i, column in ipairs(LAYOUTS[name].names) do values[i] = row[column] end
  values[#values + 1] = File.checksum(name, row)
  self.database:run(LAYOUTS[name].put, table.unpack(values))
  return self.database:run("SELECT last_insert_rowid() AS id")[1].id
end

--- Fails because two things that are said of one game cannot both be true.
---@param game grundy.GameRow
---@param subject string
---@param here string
---@param there string
---@param source string where the second comes from
function File:clash(game, subject, here, there, source)
  self.database:fail("disagrees with %s about %s: %s is %s in the one and %s in the other", source,
    text.one_line(game.name), text.one_line(text.cut(subject, 200)), text.cut(here, 80), text.cut(there, 80))
end

--- The state of a record, for a message.
---@param row table
---@param state string
---@return string
function File.about_record(row, state)
  if not row.of_cells then return "the value of " .. text.brief(core.decode(state)) end
  local cells = {}
  for bit = 0, 8 * #state - 1 do
    if state:byte(bit // 8 + 1) >> bit % 8 & 1 == 1 then cells[#cells + 1] = bit + 1 end
  end
  return ("the value of the cells {%s}"):format(table.concat(cells, ","))
end

---@param row table
---@return integer[]
local function values_of(row)
  local values, format = {}, "<I" .. row.width
  for at = 1, #row.heaps, row.width do values[#values + 1] = format:unpack(row.heaps, at) end
  return values
end

--- Each returns whether a row says something that the file does not, and may complete it from the file.
---@type table<string, fun(file: grundy.StoreFile, row: table, source: string): boolean>
local IS_NEWS = {}

function IS_NEWS.games(file, row) return not file:select("games", "game = ?", row.game)[1] end

function IS_NEWS.facts() return true end

function IS_NEWS.samples(file, row, source)
  local old = file:select("samples", "game = ? AND version = ? AND state = CAST(? AS BLOB)", row.game, row.version,
    row.state)[1]
  if old and (old.options ~= row.options or old.result ~= row.result) then
    local game = assert(file:game(row.game))
    file.database:fail("disagrees with %s about the moves from %s in %s; two games have one `id`", source,
      text.brief(core.decode(row.state)), text.one_line(game.name))
  end
  return not old
end

function IS_NEWS.answers(file, row, source)
  local old = file:answer(row.game, row.state, row.question)
  row.answer = answers.both(row.question, old, row.answer) or file:clash(assert(file:game(row.game)),
    ("the %s%s%s"):format(row.question, row.state == "" and "" or " of ", row.state), assert(old), row.answer, source)
  return row.answer ~= old
end

function IS_NEWS.runs(file, row, source)
  local old = file:select("runs", "game = ? AND first = ?", row.game, row.first)[1]
  if not old then return true end
  if old.width ~= row.width or old.heaps:sub(1, #row.heaps) ~= row.heaps:sub(1, #old.heaps) then
    local here, there = values_of(old), values_of(row)
    for i = 1, math.min(#here, #there) do
      if here[i] ~= there[i] then
        file:clash(assert(file:game(row.game)), "the value of heap " .. row.first + i - 1, tostring(here[i]),
          tostring(there[i]), source)
      end
    end
  end
  return #row.heaps // row.width > #old.heaps // old.width
end

--- Adds what a row says to what the file does, inside a transaction. Returns its `id`, if it was news.
---@param name string
---@param row table
---@param source string where it comes from, for a message
---@return integer?
function File:add(name, row, source) return IS_NEWS[name](self, row, source) and self:put(name, row) or nil end

---@param game string
---@param state string
---@param question string
---@return string?
function File:answer(game, state, question)
  local row = self:select("answers", "game = ? AND state = ? AND question = ?", game, state, question)[1]
  return row and row.answer
end

---@class grundy.Holding: grundy.GameRow
---@field answers integer
---@field facts integer
---@field heaps integer

--- Users' tables are left out, since they may need functions or collations that only their own programs have.
---@param database grundy.Database
local function check_integrity(database)
  local ours = "'" .. table.concat(File.TABLES, "', '") .. "'"
  local has_more = database:run(("SELECT 1 FROM sqlite_master WHERE tbl_name NOT IN (%s) LIMIT 1"):format(ours))[1]
  for _, table_or_most_faults in ipairs(has_more and File.TABLES or { 1 }) do
    local verdict = database:run(("PRAGMA integrity_check(%s)"):format(table_or_most_faults))[1].integrity_check
    if verdict ~= "ok" then database:damaged("%s", text.one_line(verdict:match("[^\n]*$"))) end
  end
end

--- Checks the whole file, and returns how much it has of each game.
---@return grundy.Holding[]
function File:survey()
  check_integrity(self.database)
  local list, holdings = {}, {}
  for _, name in ipairs(File.TABLES) do
    for row in self:each(name) do
      if not holdings[row.game] then
        local game = assert(self:game(row.game))
        list[#list + 1] = { game = game.game, name = game.name, play = game.play, definition = game.definition,
          answers = 0, facts = 0, heaps = 0 }
        holdings[row.game] = list[#list]
      end
      local held = holdings[row.game]
      if name == "answers" then held.answers = held.answers + 1 end
      if name == "facts" then held.facts = held.facts + row.count end
      if name == "runs" then held.heaps = held.heaps + #row.heaps // row.width end
    end
  end
  return list
end

--- A file that is still empty gets its tables. For a reader they are only temporary.
---@param database grundy.Database
---@param writes boolean
local function prepare(database, writes)
  local function is_empty() return database:run("PRAGMA application_id")[1].application_id == 0 end
  database:run "PRAGMA cell_size_check = ON"
  -- A commit is the deletion of the journal, and only this setting waits for that to reach the disk.
  database:run "PRAGMA synchronous = EXTRA"
  if is_empty() and not writes then
    for _, name in ipairs(File.TABLES) do database:run((LAYOUTS[name].create:gsub("TABLE", "TEMP TABLE"))) end
    return
  elseif is_empty() then
    database:transaction(function()
      if not is_empty() then return end
      database:run("PRAGMA application_id = " .. Database.APPLICATION)
      database:run("PRAGMA user_version = " .. Database.VERSION)
      for _, name in ipairs(File.TABLES) do database:run(LAYOUTS[name].create) end
    end)
  end
  for _, name in ipairs(File.TABLES) do
    local found = database:run("SELECT sql FROM sqlite_master WHERE name = ?", name)
    if #found ~= 1 or found[1].sql ~= LAYOUTS[name].create then
      database:damaged("the table `%s` is missing or altered", name)
    end
  end
end

--- With `writes`, a missing file is made.
---@param path string
---@param writes boolean
---@return grundy.StoreFile
function File.open(path, writes)
  local database = Database.open(path, writes)
  database.while_waiting = core.poll
  local prepared, failure = pcall(prepare, database, writes)
  if prepared then return setmetatable({ database = database, _games = {} }, File) end
  database:close()
  error(failure, 0)
end

function File:close() self.database:close() end

File.__close = File.close

return File
