--- Keeps an output from taking the place of a store.
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local lazy = require "grundy.support.lazy"
local limits = require "grundy.support.limits"
local output = require "grundy.support.output"

local Database = lazy "grundy.archive.database"

--- Whether a store is at a path, or is about to be.
---@param path string
---@param store? string
---@return boolean
local function is_taken(path, store)
  local named, keeping = { store }, limits.keeping
  named[#named + 1] = limits.configure().store
  while keeping do named[#named + 1], keeping = keeping.path, keeping.outer end
  for _, other in ipairs(named) do
    if output.is_same_file(path, other) then return true end
  end
  return core.file_kind(path) == "regular" and Database.is_store(path)
end

--- Raises an argument error if a path leads to any store, or to a file that SQLite keeps beside one.
---@param name string the function that the user called
---@param path string
---@param store? string one that will be used, besides those of the running queries and the configured one
return function(name, path, store)
  if is_taken(path, store) then errors.argument(name, "%s is a store, which no output may replace", path) end
  local stem, ending = output.behind_links(path):match("^(.+)%-(%l+)$")
  if (ending == "journal" or ending == "wal" or ending == "shm") and is_taken(stem, store) then
    errors.argument(name, "%s belongs to the store %s, so no output may replace it", path, stem)
  end
end
