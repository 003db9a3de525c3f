--- `grundy period`: the period of one heap game.
local archive = require "grundy.archive"
local Game = require "grundy.objects.game"
local input = require "grundy.command.input"
local json = require "grundy.support.json"
local limits = require "grundy.support.limits"
local options = require "grundy.command.options"
local terminal = require "grundy.command.terminal"

local period = {
  about = "Find the least period of a heap game's values or outcomes, and prove it where a theorem applies.",
  examples = [[
Examples:
   grundy period kayles
   grundy period 0.07 --json
   grundy period 0.16 --up-to 1e6
   grundy period 'S(1,3,4)' --misere
   grundy period my_game.lua --up-to 10000]],
  seconds = "Give up after so many seconds.",
}

---@param parser any
function period.declare_search(parser)
  options.count(parser, "--up-to", "Look at the heaps up to N; by default as many as take a few seconds.")
  parser:flag("--outcomes", "Find the period of who wins, not of the values.")
  parser:flag("--misere", "Find the period of who wins under misère play.")
end

--- The search that the options of `declare_search` ask for.
---@param game grundy.Game
---@param given table
---@param only_once? boolean a search that the store has seen finish is not taken further
---@return grundy.Period?
---@return string? reason
function period.search(game, given, only_once)
  game = given.misere and game:misere() or game
  local rules, outcomes = Game.rules(game), given.outcomes or given.misere
  return limits.run("period", nil, nil, function()
    local reach = only_once and rules.heaps and archive().reach(rules, outcomes) or nil
    return game:period { up_to = given.up_to or reach, seconds = given.seconds, outcomes = outcomes }
  end)
end

---@param parser any
function period.declare(parser)
  input.declare_game(parser)
  period.declare_search(parser)
  parser:flag("--json", "Print one JSON object, as `grundy sweep` does.")
end

--- One line of JSON about a game: its period, or else the reason why there is none.
---@param name string
---@param found? grundy.Period
---@param reason? string
---@param kind? string that of the error which ended the search
---@return string
function period.line(name, found, reason, kind)
  local fields = { { "game", name }, { "reason", reason }, { "error", kind } }
  for _, key in ipairs(found and { "preperiod", "period", "saltus", "proved", "checked" } or {}) do
    fields[#fields + 1] = { key, assert(found)[key] }
  end
  return json.encode(json.object(fields))
end

---@param given table
function period.run(given)
  local game = input.game(given)
  local found, reason = period.search(game, given)
  local name = game.name or given.game
  terminal.say(given.json and period.line(name, found, reason) or ("%s: %s"):format(name, found or reason))
end

return period
