--- `grundy.verify`: hands a certificate to the checker for its kind of game.
local boards = require "grundy.certificates.boards"
local checker = require "grundy.certificates.checker"
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local Backend = require "grundy.engine.backend"
local Game = require "grundy.objects.game"
local heaps = require "grundy.certificates.checker.heaps"
local limits = require "grundy.support.limits"
local Lines = require "grundy.certificates.checker.lines"
local natives = require "grundy.support.natives"
local script_rules = require "grundy.certificates.script_rules"
local statement = require "grundy.certificates.statement"
local states = require "grundy.certificates.checker.states"
local text = require "grundy.support.text"
local verdict = require "grundy.certificates.verdict"

local verify = {}

local CALLS_PER_POLL = 64

--- A function by which the checker obeys the limits of the query.
---@return fun(bytes: number)
local function attendant()
  local calls, granted = 0, 1 << 16
  return function(bytes)
    calls = calls + 1
    if calls % CALLS_PER_POLL == 0 then core.poll() end
    if bytes <= granted then return end
    granted = bytes * 1.05
    if not core.room(granted) then core.fail("memory", "out of memory: the certificate is too large for `memory`") end
  end
end

---@param rules grundy.Rules
---@param is_old? boolean
---@return grundy.CheckedScript
local function script_of(rules, is_old)
  local moves, split, canonical = script_rules(rules, is_old)
  local function read(state)
    local part, problem = rules:read(state)
    return core.decode((part or error(problem, 0)).code)
  end
  return {
    moves = moves, split = split, canonical = canonical, read = read,
    accepts = rules.heaps and heaps.is_heap or nil, nothing = Backend.nothing,
  }
end

--- The queries that a rule may make without learning anything about a game.
local NO_ANSWERS = { memo = true, canonical = true, [""] = true }

--- Checks a proof whose rules are in Lua. A remembered result could hide a question to another game.
---@param lines grundy.Lines
---@param kind string
---@param rules? grundy.Rules those of a script
---@param is_old? boolean
---@return string statement
---@return string[] assumed
local function check_in_lua(lines, kind, rules, is_old)
  local before, asked = limits.asked, {}
  local _ <close> = setmetatable({}, { __close = function()
    for name in pairs(asked) do before[name] = true end
    limits.asked = before
  end })
  limits.asked = asked
  if rules then natives.memo_epoch = natives.memo_epoch + 1 end
  local stated, hints = checker.check(lines, kind, rules and script_of(rules, is_old), attendant())
  local assumed, has_asked = {}, false
  for _, hint in ipairs { "split", "canonical" } do assumed[#assumed + 1] = hints[hint] and "its `" .. hint .. "`" end
  for name in pairs(asked) do has_asked = has_asked or rules ~= nil and not NO_ANSWERS[name] end
  assumed[#assumed + 1] = has_asked and "the answers of another game that its rules use" or nil
  return stated, assumed
end

---@param found grundy.Statement
---@param rules grundy.Rules
---@return boolean
local function has_rules(found, rules)
  local positions = {}
  for i, word in ipairs(found.kind == "subtraction" and found.positions or {}) do positions[i] = states.read(word) end
  return table.concat(statement.rules(rules, positions), "\n") == table.concat(found.rules, "\n")
end

--- Returns the verdict, or raises a fault.
---@param lines grundy.Lines
---@param file file*
---@param game? grundy.Game
---@param wanted? string the kind of game that it must be
---@param is_old? boolean a script's options are numbered as grundy 0.1 did
---@return string
local function check(lines, file, game, wanted, is_old)
  local kind, rules = lines:heading(), game and Game.rules(game)
  local name = game and text.one_line(tostring(game.name or "the game"))
  lines:expect(checker.KINDS[kind] or boards.is_kind(kind), "`%.40s` is no kind of game", kind)
  lines:expect(game or wanted or kind ~= "script", "the proof is about a script, so that game must be given")
  lines:expect(not rules or rules.convention == "normal", "the proof is for normal play, and %s is not", name)
  wanted = rules and rules.backend.recipe.kind or wanted or kind
  lines:expect(kind == wanted, "the proof is about another game: its kind is `%s`, not `%s`", kind, wanted)

  local stated, fault, assumed
  if checker.KINDS[kind] then
    stated, assumed = check_in_lua(lines, kind, kind == "script" and rules or nil, is_old)
  else
    stated, fault = core.check_proof(file, kind, lines.number)
  end
  local found = verdict.read(kind, stated or error({ fault = fault }, 0))
  if kind == "script" then return verdict.sentence(found, name --[[@as string]], assumed) end
  if rules and not has_rules(found, rules) then
    error({ fault = ("the proof is about another game than %s: %s"):format(name, verdict.game(found)) }, 0)
  end
  return verdict.sentence(found, verdict.game(found), {})
end

--- Runs inside a query.
---@param path string
---@param game? grundy.Game
---@param kind? string the kind of game that it must be, if no game is given
---@return boolean holds
---@return string # the verdict, or the first fault
function verify.file(path, game, kind)
  local file <close>, problem = io.open(path, "rb")
  if not file then return false, "cannot read " .. problem end
  local lines = Lines.new(file, attendant())
  -- A limit that this catches still ends the query.
  local holds, result = limits.attend(pcall, check, lines, file, game, kind)
  if holds then return true, result end
  local inspector = game and Game.rules(game).backend.inspector
  if inspector and inspector.traverses and file:seek("set") then
    local held, old_result = limits.attend(pcall, check, Lines.new(file, attendant()), file, game, kind, true)
    if held then return true, old_result end
  end
  result = errors.recognise(result)
  if errors.is_error(result) and result.kind ~= "rule" then error(result, 0) end
  if type(result) == "table" and type(rawget(result, "fault")) == "string" then return false, result.fault end
  local message = (errors.is_error(result) or type(result) == "string") and tostring(result) or text.brief(result)
  return false, ("line %d: %s"):format(lines.number, text.one_line(message))
end

return verify
