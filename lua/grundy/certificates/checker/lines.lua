--- Reads a certificate a line at a time, and ends a check at its first fault.

---@class grundy.Lines
---@field number integer of the last line that was read
---@field _file file*
---@field _attend fun(bytes: number)
---@field _buffer string
---@field _at integer
---@field _allowance? integer how many more bytes the heading may take, while it is being read
local Lines = {}
Lines.__index = Lines

local CHUNK, LONGEST_HEADING = 1 << 16, 4096

--- `attend` is told how much of a line is held so far. It may raise an error, to stop the check.
---@param file file*
---@param attend fun(bytes: number)
---@return grundy.Lines
function Lines.new(file, attend)
  return setmetatable({ number = 0, _file = file, _attend = attend, _buffer = "", _at = 1 }, Lines)
end

--- Raises `{ fault = message }` unless something holds.
---@param holds any
---@param format string
---@param ... any
---@return any holds
function Lines:expect(holds, format, ...)
  return holds or error({ fault = ("line %d: " .. format):format(self.number, ...) }, 0)
end

--- The heading is read a byte at a time, so that another reader can go on from its end.
---@return string?
function Lines:more()
  if self._allowance then
    self._allowance = self._allowance - 1
    self:expect(self._allowance >= 0,
      "expected `grundy certificate 1` and `game` within %d bytes, on lines that end in LF or CRLF", LONGEST_HEADING)
  end
  local more, problem = self._file:read(self._allowance and 1 or CHUNK)
  self:expect(not problem, "cannot read it: %s", problem)
  return more
end

---@return string?
function Lines:raw_line()
  local pieces, held = {}, 0
  self.number = self.number + 1
  while true do
    local piece, after = self._buffer:match("^([^\n]*)\n?()", self._at)
    local byte = piece:match("[^\t\r -~]")
    self:expect(not byte, "byte %s is not plain text", byte and byte:byte())
    pieces[#pieces + 1], held = piece, held + #piece
    local is_whole = after > self._at + #piece
    self._at = after
    self._attend(50 * held)
    if is_whole then return table.concat(pieces) end
    local more = self:more()
    if not more then return held > 0 and table.concat(pieces) or nil end
    self._buffer, self._at = more, 1
  end
end

--- The words of the next line that has any, or nil at the end of the file.
---@return string[]?
function Lines:next()
  local words = {}
  while #words == 0 do
    local line = self:raw_line()
    if not line then return nil end
    for word in line:gmatch("[^\t\r ]+") do words[#words + 1] = word end
  end
  return words
end

---@return string[]
function Lines:words() return self:expect(self:next(), "the file ends before the proof does") end

--- An integer from 0, in decimal.
---@param word? string
---@return integer
function Lines:natural(word)
  local number = word and word:find("^%d+$") and tonumber(word)
  return self:expect(math.type(number) == "integer" and number, "expected a number, not `%.40s`", word or "")
end

--- Reads the first two lines, and returns the kind of game.
---@return string
function Lines:heading()
  self._allowance = LONGEST_HEADING
  local start = self._file:read(3)
  self._buffer = start ~= "\u{feff}" and start or ""
  local first = table.concat(self:next() or {}, " ")
  local version = self:expect(first:match("^grundy certificate (%d+)$"),
    "expected `grundy certificate 1`, and then LF or CRLF")
  self:expect(version == "1", "the format has version %.20s, which needs a later release", version)
  local words = self:next() or {}
  self._allowance = nil
  return self:expect(words[1] == "game" and #words == 2 and words[2], "expected `game` and its kind")
end

return Lines
