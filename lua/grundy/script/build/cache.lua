--- Keeps built programs between processes, in a folder of the user's own. An entry is a library, and after it a
--- checksum. It is written under another name and then renamed, so any number of processes may share the folder.
--- Nothing here is an error: what cannot be kept or loaded is built again.
local core = require "grundy.core"

local cache = {}

local MOST_BYTES, CHECKSUM_BYTES, LEAST_BYTES_OF_A_FILE = 32 << 20, 32, 4096

--- As the XDG specification has it, a relative path counts as none.
---@return string?
local function folder()
  local chosen, home = os.getenv "XDG_CACHE_HOME" or "", os.getenv "HOME" or ""
  local base = chosen:find "^/" and chosen or home:find "^/" and home .. "/.cache"
  return base and core.private_folder(base .. "/grundy") or nil
end

--- Changes when another compiler is chosen, or that one is replaced.
---@return string
local function compiler_in_use()
  local command = os.getenv "CC" or ""
  local program = command:match "%S+" or "cc"
  for place in (program:find "/" and "." or os.getenv "PATH" or ""):gmatch "[^:]+" do
    local bytes, time = core.file_facts(program:find "/" and program or place .. "/" .. program)
    if bytes then return ("%q %d %d"):format(command, bytes, time) end
  end
  return ("%q"):format(command)
end

--- The name of the entry for a source, which begins with all that it needs to agree with the core.
---@param source string
---@return string
function cache.name_for(source)
  local digest = core.sha256(table.concat({ core.compiler_command(), compiler_in_use(), source }, "\n"))
  return ("%016x%016x%016x%016x.so"):format((">i8i8i8i8"):unpack(digest))
end

---@param path string
---@return string?
local function read(path)
  local file <close> = (core.file_facts(path) or math.huge) <= MOST_BYTES and io.open(path, "rb") or nil
  return file and file:read "a"
end

---@param name string
---@return userdata? library
function cache.load(name)
  local place = folder()
  if not place then return nil end
  local path = place .. "/" .. name
  local entry = read(path) or ""
  if entry:sub(-CHECKSUM_BYTES) ~= core.sha256(name .. entry:sub(1, -CHECKSUM_BYTES - 1)) then return nil end
  core.touch(path)
  return (core.load_program(path))
end

--- Removes the files that were used longest ago, until the rest leave that much room.
---@param place string
---@param room integer
local function make_room(place, room)
  local files, total = {}, room
  for _, name in ipairs(core.names_in(place)) do
    local path = place .. "/" .. name
    local bytes, time = core.file_facts(path)
    if bytes and name:find "^%x+%.so" then
      bytes = math.max(bytes, LEAST_BYTES_OF_A_FILE)
      files[#files + 1], total = { path = path, bytes = bytes, time = time }, total + bytes
    end
  end
  table.sort(files, function(a, b) return a.time < b.time end)
  for _, file in ipairs(files) do
    if total <= MOST_BYTES then return end
    os.remove(file.path)
    total = total - file.bytes
  end
end

--- Keeps the `rules.so` of a compiler's folder, whose own name no other job has meanwhile.
---@param name string
---@param built_in string
function cache.keep(name, built_in)
  local place = folder()
  local library = place and read(built_in .. "/rules.so")
  if not (place and library) then return end
  make_room(place, #library + CHECKSUM_BYTES)
  local path = place .. "/" .. name
  local draft = path .. "." .. built_in:match "[^/]*$"
  local file <close> = io.open(draft, "wb")
  if not (file and file:write(library, core.sha256(name .. library)) and file:flush() and os.rename(draft, path)) then
    os.remove(draft)
  end
end

return cache
