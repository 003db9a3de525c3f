--- Keeps what a run writes from replacing what it reads, or what else it writes.
local core = require "grundy.core"
local failures = require "grundy.command.failures"
local lazy = require "grundy.support.lazy"

local destination = lazy "grundy.archive.destination"
local output = lazy "grundy.support.output"

local outputs = {}

--- The files that this run writes, each with the words that name it in a message.
---@type { name: string, path: string }[]
local written = {}

--- Ends the command if the run would write to a file that has another use.
---@param path string `-` is standard input
---@param use string
function outputs.spare(path, use)
  path = path == "-" and "/dev/stdin" or path
  for _, target in ipairs(written) do
    if output.is_same_file(target.path, path) then failures.usage("%s would write over %s", target.name, use) end
  end
end

---@param name string
---@param path string
local function add(name, path)
  for _, target in ipairs(written) do
    if output.is_same_file(target.path, path) then failures.usage("%s and %s are one file", target.name, name) end
  end
  written[#written + 1] = { name = name, path = path }
end

--- Takes note of the outputs on a command line, before any work. A terminal, a pipe or a device holds nothing to
--- lose, and may have many uses.
---@param given table
function outputs.declare(given)
  local option, path = "--certificate", given.certificate
  if not path and given.output ~= "-" then option, path = "-o", given.output end
  local kind = path and core.file_kind(path)
  local is_redirected = io.stdout:seek() and not core.is_same_file("/dev/stdout", "/dev/null")
  if is_redirected then add("standard output", "/dev/stdout") end
  if given.store then add("--store " .. given.store, given.store) end
  if path and (kind == nil or kind == "regular") then
    add(option .. " " .. path, path)
    destination(option, path, given.store)
  end
end

--- The functions by which a script reads a file, in the tables that hold them.
local READERS = { { _G, "loadfile" }, { _G, "dofile" }, { io, "open" }, { io, "lines" }, { io, "input" } }

--- Calls `load(path)`, which runs a script, and spares that script and all the files that it reads as it loads.
---@param path string
---@param load fun(path: string): any
---@return any
function outputs.loading(path, load)
  outputs.spare(path, "the script " .. path)
  if #written == 0 then return load(path) end
  local read, originals, was_loaded = {}, {}, {}
  for name in pairs(package.loaded) do was_loaded[name] = true end
  for i, reader in ipairs(READERS) do
    local holder, name = reader[1], reader[2]
    originals[i] = holder[name]
    holder[name] = function(...)
      local file, mode = ...
      if type(file) == "string" and not (name == "open" and tostring(mode):find("^[wa]")) then read[file] = true end
      return originals[i](...)
    end
  end
  local _ <close> = setmetatable({}, {
    __close = function()
      for i, reader in ipairs(READERS) do reader[1][reader[2]] = originals[i] end
    end,
  })
  local result = load(path)
  for name in pairs(package.loaded) do
    local file = not was_loaded[name] and package.searchpath(name, package.path)
    if file then read[file] = true end
  end
  for file in pairs(read) do outputs.spare(file, ("%s, which %s reads"):format(file, path)) end
  return result
end

return outputs
