--- Writes a file so that a failure leaves what was there.
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local text = require "grundy.support.text"

local output = {}

local MOST_LINKS = 40

--- Raises an argument error unless a value could be the path of a file.
---@param name string the function that the user called
---@param path any
function output.check_path(name, path)
  if type(path) ~= "string" or path == "" or path:find("\0") then
    errors.argument(name, "expected the path of a file, not %s", text.brief(path))
  end
end

--- The path at the end of a chain of symbolic links, whether or not a file is there.
---@param path string
---@return string
function output.behind_links(path)
  for _ = 1, MOST_LINKS do
    local target = core.read_link(path)
    if not target then break end
    path = target:find("^/") and target or (path:match("^.*/") or "") .. target
  end
  return path
end

---@param path string
---@return string folder with its last slash
---@return string name
local function split(path) return path:match("^.*/") or "./", path:match("[^/]*$") end

--- Whether two paths name one file, however they are spelled or linked. The file need not exist yet.
---@param a string
---@param b string
---@return boolean
function output.is_same_file(a, b)
  if core.is_same_file(a, b) then return true end
  local folder, name = split(output.behind_links(a))
  local other_folder, other_name = split(output.behind_links(b))
  return name == other_name and core.is_same_file(folder, other_folder)
end

--- Passes on the result of an operation on a file, or raises its failure.
---@param path string
---@param result any
---@param reason? string
---@return any
function output.confirm(path, result, reason)
  if result ~= nil then return result end
  error(("cannot write %s: %s"):format(path, tostring(reason):match("^.*: (.*)$") or reason), 0)
end

--- Calls `write` with a file, which takes the place of `path` once that has returned.
---@param path string
---@param write fun(file: file*)
function output.replace(path, write)
  local function write_to(name, mode)
    local file <close> = output.confirm(path, io.open(name, mode))
    write(file)
    output.confirm(path, file:close())
  end

  -- A device, a pipe or an open descriptor is written in place: to replace it would cut off its reader.
  local kind = core.file_kind(path)
  if kind == "stdout" or kind == "stderr" then return write(io[kind]) end
  if kind == "special" or path:find("^/dev/fd/") or path:find("^/proc/") then return write_to(path, "ab") end

  local target = output.behind_links(path)
  local folder = split(target)
  for attempt = 1, math.maxinteger do
    local name = ("%s.grundy-%d.tmp"):format(folder, attempt)
    local draft <close> = output.confirm(path, core.create_draft(name, target))
    if draft then
      write_to(name, "wb")
      output.confirm(path, draft:replace(target, folder))
      return
    end
  end
end

return output
