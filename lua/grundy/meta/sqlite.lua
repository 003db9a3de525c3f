---@meta grundy.archive.sqlite
--- Opens an SQLite database; see csrc/binding/os/sqlite.c.

---@class grundy.Sqlite
---@field run fun(self: grundy.Sqlite, sql: string, ...: string|integer): table[]?, integer, string
---@field is_writable fun(self: grundy.Sqlite): boolean
---@field header fun(self: grundy.Sqlite): string?
---@field has_moved fun(self: grundy.Sqlite): boolean
---@field close fun(self: grundy.Sqlite)

---@class grundy.core
---@field deadline fun(): number see csrc/binding/runtime/keeper.c

---@param _path string
---@param _creates boolean
---@return grundy.Sqlite?
---@return integer code
---@return string problem
return function(_path, _creates) end
