--- Reads lines: from a terminal with prompts and editing, or from a pipe or a file with neither.
local core = require "grundy.core"
local display = require "grundy.command.display"
local progress = require "grundy.command.progress"
local terminal = require "grundy.command.terminal"

local editor = { is_interactive = core.is_terminal(terminal.INPUT) }

--- Readline draws on standard output, so that must be the terminal too. It may have been left out of the build.
local readline ---@type grundy.Readline?
if editor.is_interactive and core.is_terminal(terminal.OUTPUT) then
  local is_built, module = pcall(require, "grundy.command.readline")
  readline = is_built and module or nil
end

--- The candidates for the end of a line, each as the whole text from `from` on.
---@alias grundy.Completer fun(line: string, from: integer): string[]

--- The lines of a paste that are still to be read.
---@type string[]
local pasted = {}

--- What is still to be read of some lines that ended in a lone carriage return.
---@type fun(): string?
local unread = function() return nil end

---@return string?
local function next_line()
  local line = unread()
  local typed = not line and io.stdin:read("l")
  if typed then unread = (typed:gsub("\r+$", "") .. "\r"):gmatch("(.-)\r") end
  return line or typed and unread() or nil
end

--- The next line, or nil at the end of the input.
---@param prompt string
---@param complete grundy.Completer
---@return string?
function editor.read(prompt, complete)
  terminal.flush()
  local line = table.remove(pasted, 1)
  if not line and readline then
    local typed = readline.read(prompt, complete)
    pasted = typed and display.lines(typed) or {}
    line = table.remove(pasted, 1)
  elseif not line then
    if editor.is_interactive then io.stderr:write(prompt) end
    line = next_line()
  end
  if not line and editor.is_interactive then terminal.say("") end
  progress.restart()
  return line and (line:gsub("^\u{FEFF}", ""))
end

--- Drops the rest of a paste.
function editor.discard() pasted = {} end

--- Loads the history, and returns a function that adds a line to it. The file gets each line at
--- once, so that it outlives a session that is killed.
---@return fun(line: string)
function editor.open_history()
  if not readline then return function() end end
  local home, last = os.getenv("HOME"), nil
  local path = home and home .. "/.grundy_history"
  if path then readline.read_history(path) end
  return function(line)
    if line == last or not line:find("%S") then return end
    last = line
    readline.add_history(line)
    local file <close> = path and io.open(path, "a")
    if file then file:write(line, "\n") end
  end
end

return editor
