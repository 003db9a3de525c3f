--- The text files that the command reads. The path `-` is standard input.
local failures = require "grundy.command.failures"
local outputs = require "grundy.command.outputs"

local files = {}

---@param path string
---@return file*
local function open(path)
  outputs.spare(path, path == "-" and "standard input" or "the input " .. path)
  if path == "-" then return io.stdin end
  local file, problem = io.open(path, "rb")
  return file or failures.usage("cannot read %s", problem) --[[@as file*]]
end

--- Some text from the start of a file, without a byte order mark.
---@param start string
---@param path string
---@return string
local function as_text(start, path)
  if start:find("\0", 1, true) then failures.usage("%s has zero bytes; save it as UTF-8 text, not UTF-16", path) end
  return (start:gsub("^\u{feff}", ""))
end

--- All of a file, with "\n" between its lines and none after the last.
---@param path string
---@return string
function files.whole(path)
  local content, problem = open(path):read("a")
  if not content then failures.usage("cannot read %s: %s", path, problem) end
  content = as_text(content, path):gsub("\r*\n", "\n"):gsub("\r", "\n")
  return content:match("^.*[^\n]") or failures.usage("%s is empty", path)
end

--- The lines of a file as they arrive, trimmed and with their numbers. Blank ones are left out.
---@param path string
---@return fun(): integer?, string
function files.lines(path)
  local file, number, rest = open(path), 0, nil
  return function()
    while true do
      local line, problem = rest and rest(), nil
      if not line then line, problem = file:read("l") end
      if problem then failures.usage("cannot read %s: %s", path, problem) end
      if not line then return nil, "" end
      if line:find("\r[^\r]") then
        rest = (line .. "\r"):gmatch("(.-)\r")
        line = rest()
      end
      number = number + 1
      line = (number == 1 and as_text(line, path) or line):match("^%s*(.*%S)")
      if line then return number, line end
    end
  end
end

return files
