--- Checks a certificate about a script, a code, a subtraction set or vectors. This folder is plain Lua,
--- and uses nothing else of grundy: the interpreter runs the rules, and no search or compiler does.
--- docs/appendix/certificate-format.md has the format.
local heaps = require "grundy.certificates.checker.heaps"
local states = require "grundy.certificates.checker.states"

local checker = {}

checker.KINDS = { script = true, code = true, subtraction = true, vectors = true }

--- States are held as their words, so each call of a rule gets a fresh copy.
---@class grundy.Check
---@field lines grundy.Lines
---@field rules grundy.PlainRules
---@field attend fun(bytes: number) is told about how much is held, and may raise an error
---@field bytes number
---@field values table<string, integer> what is proved
---@field reaches table<string, true> "STATE V", where an option of the state is proved to have the value V
---@field reductions table<string, string[]>
---@field assumed table<string, true> the hints that have changed a state
local Check = {}
Check.__index = Check

local ENTRY_BYTES = 120

---@param word string
function Check:hold(word) self.bytes = self.bytes + ENTRY_BYTES + #word end

---@param state any
---@return string
function Check:word_for(state)
  local word = states.write(state)
  if not self.rules.accepts or self.rules.accepts(state) then return word end
  error(word:sub(1, 40) .. " is no state of the game", 0)
end

--- The word that stands for the same state as one in the file.
---@param word? string
---@return string
function Check:read(word)
  local state = states.read(word or "")
  self.lines:expect(state ~= nil, "`%.40s` is no state", word or "")
  return self:word_for(state)
end

--- For each call of `move`, the states that it leaves; or only for one, counted from 0.
---@param word string
---@param only? integer
---@return string[][]
function Check:options_of(word, only)
  local options, bytes, calls, passed = {}, 0, 0, -1
  local function move(...)
    passed = passed + 1
    if only and passed ~= only then return self.attend(self.bytes) end
    local option, given = {}, table.pack(...)
    calls = calls + 1
    assert(given.n > 0, "move() was given no state")
    for i = 1, given.n do
      if given[i] == nil or given[i] ~= self.rules.nothing then
        option[#option + 1] = self:word_for(given[i])
        bytes = bytes + #option[#option]
      end
    end
    options[#options + 1], bytes = option, bytes + ENTRY_BYTES * (1 + #option)
    self.attend(self.bytes + bytes)
  end
  assert(self.rules.moves(states.read(word), move) == nil, "`moves` returned a value")
  assert(calls == #options, "a call of move has failed")
  return options
end

--- The parts of a state, by `split` and then `canonical`.
---@param word string
---@return string[]
function Check:reduce(word)
  local split, canonical, parts = self.rules.split, self.rules.canonical, { word }
  if split then
    local found = split(states.read(word))
    assert(type(found) == "table", "`split` returned no list")
    parts = {}
    for _ in pairs(found) do parts[#parts + 1] = self:word_for(found[#parts + 1]) end
    if #parts ~= 1 or parts[1] ~= word then self.assumed.split = true end
  end
  for i, part in ipairs(parts) do
    parts[i] = canonical and self:word_for(canonical(states.read(part))) or part
    if parts[i] ~= part then self.assumed.canonical = true end
    self:hold(parts[i])
  end
  self.reductions[word] = parts
  self:hold(word)
  return parts
end

--- The nim sum of the parts of some states whose values are proved, and the list of the other parts.
---@param option string[]
---@return integer
---@return string[]
function Check:survey(option)
  local sum, unproved, has_hints = 0, {}, self.rules.split or self.rules.canonical
  for _, word in ipairs(option) do
    for _, part in ipairs(has_hints and (self.reductions[word] or self:reduce(word)) or { word }) do
      if self.values[part] then sum = sum ~ self.values[part] else unproved[#unproved + 1] = part end
    end
  end
  return sum, unproved
end

--- Whether a state has an option that is proved to have a value. A rule need not give its moves in the
--- same order each time, so a reply only says where to look first.
---@param word string
---@param value integer
---@param reply? integer
---@return boolean
function Check:has_option(word, value, reply)
  local key = word .. " " .. value
  if self.reaches[key] then return true end
  for _, option in ipairs(self:options_of(word, reply)) do
    local sum, unproved = self:survey(option)
    if sum == value and #unproved == 0 then
      self.reaches[key] = true
      self:hold(key)
      return true
    end
  end
  return reply ~= nil and self:has_option(word, value)
end

--- Whether a sum is proved not to have a value: by its own, or by a move to that one. If its own is
--- proved, that is the second result.
---@param option string[]
---@param value integer
---@param reply? integer
---@return boolean
---@return integer? own
function Check:differs(option, value, reply)
  local sum, unproved = self:survey(option)
  if #unproved == 0 then return sum ~= value, sum end
  return #unproved == 1 and self:has_option(unproved[1], value ~ sum, reply)
end

--- value STATE VALUE MOVE:REPLY...: no option has the value, and each smaller value is some option's.
---@param words string[]
function Check:value(words)
  local lines, replies, seen = self.lines, {}, {}
  local word, value = self:read(words[2]), lines:natural(words[3])
  for i = 4, #words do
    local move, reply = words[i]:match("^(.-):(.*)")
    replies[lines:natural(move or words[i])] = lines:natural(reply)
  end
  for i, option in ipairs(self:options_of(word)) do
    local differs, own = self:differs(option, value, replies[i - 1])
    lines:expect(differs, own and "move %d leaves the same value" or "move %d is not proved to change the value", i - 1)
    seen[own or value] = true
  end
  for less = 0, value - 1 do lines:expect(seen[less], "no move is proved to leave the value %d", less) end
  self.values[word] = value
  self:hold(word)
end

--- Reads up to the conclusion: the lines that give the rules, the positions' words, and the conclusion's.
---@return string[][] rules
---@return string[] positions
---@return string[] conclusion
---@return string statement
function Check:read_statement()
  local lines, rules, positions, all = self.lines, {}, {}, {}
  while true do
    local words = lines:words()
    all[#all + 1] = table.concat(words, " ")
    self.bytes = self.bytes + ENTRY_BYTES * #words + 2 * #all[#all]
    self.attend(self.bytes)
    if words[1] == "position" then
      positions[#positions + 1] = lines:expect(#words == 2 and words[2], "expected one state")
    elseif words[1] == "claim" then
      return rules, lines:expect(positions[1] and positions, "there is no position"), words, table.concat(all, "\n")
    else
      rules[#rules + 1] = lines:expect(#positions == 0 and words, "unexpected `%.40s`", words[1])
    end
  end
end

--- The rules of a script, and how it reads a state that a user gives.
---@class grundy.CheckedScript: grundy.PlainRules
---@field read fun(state: any): any

--- Checks all that follows the heading. A fault is raised as `{ fault = message }`, and what a rule
--- raises goes on up. Returns the statement, and the set of the hints that were assumed.
---@param lines grundy.Lines
---@param kind string one of `checker.KINDS`
---@param script? grundy.CheckedScript for the kind "script"
---@param attend fun(bytes: number)
---@return string statement
---@return table<string, true> assumed
function checker.check(lines, kind, script, attend)
  local self = setmetatable({ lines = lines, attend = attend, bytes = 0 }, Check)
  self.values, self.reaches, self.reductions, self.assumed = {}, {}, {}, {}
  local rules, positions, conclusion, statement = self:read_statement()
  self.rules = script or heaps[kind](lines, rules)
  lines:expect(not script or #rules == 1 and #rules[1] == 2 and rules[1][1] == "name", "expected one line `name`")
  for i, word in ipairs(positions) do
    positions[i] = self:read(word)
    if script then positions[i] = self:word_for(script.read(states.read(word))) end
  end
  local word = #conclusion == 3 and conclusion[2]
  local outcome = word == "outcome" and conclusion[3]:match("^[NP]$")
  lines:expect(outcome or word == "value", "expected `value` and a number, or `outcome` and N or P")
  local stated = outcome and 0 or lines:natural(conclusion[3])

  local words = lines:words()
  while words[1] ~= "end" do
    lines:expect(words[1] == "value", "expected `value` or `end`, not `%.40s`", words[1])
    self:value(words)
    attend(self.bytes)
    words = lines:words()
  end
  lines:expect(#words <= 2, "unexpected `%.40s`", words[3])
  local differs, own = self:differs(positions, stated, words[2] and lines:natural(words[2]))
  lines:expect(outcome == "N" and differs or outcome ~= "N" and own == stated, "the conclusion does not follow")
  lines:expect(table.concat(lines:words(), " ") == "qed", "expected `qed`")
  lines:expect(not lines:next(), "nothing may follow `qed`")
  return statement, self.assumed
end

return checker
