--- A connection to a store's SQLite file: opening it with care, waiting for others, and failing clearly.
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local open_sqlite = require "grundy.archive.sqlite"

---@class grundy.Database
---@field path string as the user gave it
---@field deadline? number of the query whose results it keeps, which may have ended before the last save
---@field while_waiting? fun() is called during a wait, and may end it with an error; a save has none
---@field _connection grundy.Sqlite
---@field _wait? { since: number, cause: string } a save's wait that was cut short, and by what kind of error
local Database = {}
Database.__index = Database

--- What the header of a store says: "Grdy", and the version of the format.
Database.APPLICATION, Database.VERSION = 0x47726479, 1

--- SQLite's result codes.
local ERROR, BUSY, NO_MEMORY, CORRUPT, TOO_BIG, CONSTRAINT, NOT_A_DATABASE = 1, 5, 7, 11, 18, 19, 26
local IS_DAMAGE = { [ERROR] = true, [CORRUPT] = true, [TOO_BIG] = true, [CONSTRAINT] = true, [NOT_A_DATABASE] = true }

--- A merge of large stores may hold the lock this long.
local MOST_MINUTES_LOCKED = 30

--- A save waits this long even when its time is up, so that it is not lost to another process's.
local SECONDS_OF_GRACE = 2

---@param format string of what follows the path
---@param ... any
function Database:fail(format, ...) error(errors.new("store", self.path .. " " .. format:format(...)), 0) end

---@param format string
---@param ... any
function Database:damaged(format, ...) self:fail("is a damaged store: %s", format:format(...)) end

--- To SQLite, some relative paths are no files at all, such as ":memory:".
---@param path string
---@param creates boolean
---@return grundy.Sqlite?
---@return integer code
---@return string problem
local function connect(path, creates) return open_sqlite(path:find("^/") and path or "./" .. path, creates) end

local MAGIC = "SQLite format 3\0"

--- Whether there is a store at a path, of any version and however damaged past its header.
---@param path string
---@return boolean
function Database.is_store(path)
  local connection = core.file_kind(path) == "regular" and connect(path, false)
  if not connection then return false end
  local header = connection:header() or ""
  connection:close()
  return header:sub(1, #MAGIC) == MAGIC and header:sub(69, 72) == (">I4"):pack(Database.APPLICATION)
end

--- Looks at the file before any statement does, which might tidy up someone else's database.
---@param self grundy.Database
local function check_header(self)
  local header = self._connection:header() or self:fail "cannot be read" --[[@as string]]
  if header == "" then return end
  if header:sub(1, #MAGIC) ~= MAGIC then self:fail "is not a store, nor any SQLite database" end
  if #header < 100 then self:damaged "it is cut short" end
  local version, application = (">I4xxxxI4"):unpack(header, 61)
  if application ~= Database.APPLICATION then self:fail "is not a store, but the database of some other program" end
  if version < 1 then self:damaged "it has no version" end
  if version > Database.VERSION then
    self:fail("is a store of format %d, from a later version of grundy; this one reads format %d", version,
      Database.VERSION)
  end
end

--- With `writes`, a missing file is made.
---@param path string
---@param writes boolean
---@return grundy.Database
function Database.open(path, writes)
  local self = setmetatable({ path = path }, Database)
  local kind = core.file_kind(path)
  if kind == "special" then self:fail "is not a store, nor any ordinary file" end
  local connection, _, problem = connect(path, writes)
  if not connection and (kind or not writes) then self:fail("cannot be read: %s", problem) end
  if not connection then
    self:fail("cannot be opened as a store: %s; its folder must exist and be writable", problem)
  end
  self._connection = assert(connection)
  local is_fit = false
  local _ <close> = setmetatable({}, { __close = function() return is_fit or self:close() end })
  check_header(self)
  if writes and not self._connection:is_writable() then
    self:fail "cannot be used as a store, since it or its folder is read-only"
  end
  is_fit = true
  return self
end

function Database:close() self._connection:close() end

--- Ends a save's wait for a lock once its query is out of time. If Ctrl-C or the limit has cut one wait short, the
--- save that ends the query does not begin another.
---@param self grundy.Database
---@param cut_short? { since: number, cause: string }
local function attend_save(self, cut_short)
  local now = core.now()
  self._wait = self._wait or { since = now, cause = "interrupt" }
  local wait = self._wait --[[@as table]]
  local is_late = now >= math.min(self.deadline or math.huge, core.deadline())
  if is_late and not cut_short then wait.cause = "time" end
  if not (is_late or cut_short) or now < wait.since + SECONDS_OF_GRACE then return end
  error(errors.new(wait.cause, ("%s: %s is locked by another connection, so the latest results are not saved%s"):format(
    wait.cause == "time" and "out of time" or "interrupted", self.path,
    wait.cause == "time" and " (the limit `seconds`)" or "")), 0)
end

--- Runs a statement and returns its rows. While another process has the file locked, it waits.
---@param sql string
---@param ... string|integer
---@return table[]
function Database:run(sql, ...)
  local cut_short, patience = self._wait, nil
  while true do
    local rows, code, problem = self._connection:run(sql, ...)
    if rows then
      self._wait = nil
      return rows
    end
    if code == NO_MEMORY then error(errors.new("memory", "out of memory: SQLite has no more"), 0) end
    if self._connection:has_moved() then
      self:fail "was deleted, moved or replaced while it was in use, so the latest results are not saved"
    end
    if IS_DAMAGE[code] then self:damaged("%s", problem) end
    if code ~= BUSY then self:fail("cannot be used as a store: %s", problem) end
    patience = patience or core.now() + 60 * MOST_MINUTES_LOCKED
    if core.now() > patience then self:fail("has been locked for %d minutes", MOST_MINUTES_LOCKED) end
    if self.while_waiting then self.while_waiting() else attend_save(self, cut_short) end
  end
end

--- Undoes the transaction that is under way, if there is one.
function Database:roll_back() self._connection:run "ROLLBACK" end

--- Calls `body`, and keeps all that it writes or nothing.
---@param body fun()
function Database:transaction(body)
  local _ <close> = setmetatable({}, { __close = function() self:roll_back() end })
  self:run "BEGIN EXCLUSIVE"
  body()
  self:run "COMMIT"
end

return Database
