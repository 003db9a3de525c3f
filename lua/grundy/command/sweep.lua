--- `grundy sweep`: the periods of a family of games, one line of JSON for each.
local catalogue = require "grundy.games"
local failures = require "grundy.command.failures"
local Game = require "grundy.objects.game"
local grundy = require "grundy"
local input = require "grundy.command.input"
local options = require "grundy.command.options"
local outputs = require "grundy.command.outputs"
local period = require "grundy.command.period"
local progress = require "grundy.command.progress"
local script_file = require "grundy.families.script_file"
local terminal = require "grundy.command.terminal"
local text = require "grundy.support.text"

--- Members count from 0, and are made only when their turn comes.
---@class grundy.Family
---@field size integer
---@field name fun(index: integer): string
---@field game fun(index: integer): grundy.Game

--- 8^20 members is the most that an integer can count.
local MOST_WILDCARDS = 20

---@param pattern string
---@return grundy.Family
local function family_of_codes(pattern)
  pattern = pattern:match("^%s*(.-)%s*$")
  local _, wildcards = pattern:gsub("x", "")
  if wildcards > MOST_WILDCARDS then failures.usage("a family may hold x at most %d times", MOST_WILDCARDS) end
  local function name(index)
    local digits = ("%0" .. math.max(wildcards, 1) .. "o"):format(index)
    return (pattern:gsub("x", digits:gmatch(".")))
  end
  -- 4 is a good digit in every place, so if this code is bad then the fault is in the pattern.
  failures.reading(grundy.code, (pattern:gsub("x", "4")))
  return { size = 1 << 3 * wildcards, name = name, game = function(index) return grundy.code(name(index)) end }
end

---@param path string
---@return grundy.Family
local function family_of_script(path)
  local games = failures.reading(outputs.loading, path, function()
    return (script_file.run(path, { grundy = grundy, is_listed = catalogue.IS_LISTED }))
  end)
  if type(games) ~= "table" or Game.is_game(games) or #games == 0 then
    failures.usage("%s must return a list of games, but returns %s", path,
      Game.is_game(games) and "one game; try `grundy period`" or text.brief(games))
  end
  for key, game in pairs(games) do
    if not (Game.is_game(game) and math.type(key) == "integer" and (key == 1 or games[key - 1])) then
      failures.usage("%s must return a list of games, but entry %s is %s", path, text.brief(key), text.brief(game))
    end
  end
  return {
    size = #games,
    name = function(index) return games[index + 1].name or ("%s[%d]"):format(path, index + 1) end,
    game = function(index) return games[index + 1] end,
  }
end

---@param word string
---@return grundy.Family
local function family_of(word)
  local is_code = input.resembles_code(word) and not word:find("/") and not word:lower():find("%.lua$")
  if is_code then return family_of_codes(word) end
  if not input.is_path(word) then
    failures.usage("a FAMILY is a code with x for any digit, such as 0.xx7, or a script that returns a list of games; "
      .. "%s is neither", text.brief(word))
  end
  return family_of_script(word)
end

--- Prints one member's line. Returns whether its search finished.
---@param family grundy.Family
---@param index integer
---@param given table
---@return boolean
local function sweep_member(family, index, given)
  local game, reason
  local found, failure = failures.attempt(function()
    local found
    game = family.game(index)
    found, reason = period.search(game, given, true)
    return found
  end)
  terminal.say(period.line(family.name(index), found, failure and failure.message or reason, failure and failure.kind))
  if game then game:clear() end
  return failure == nil
end

--- Neighbours in a family are alike in difficulty, so shards take members in turn.
---@param given table
---@return integer status
local function run(given)
  local family, shard = family_of(given.family), given.shard or { number = 1, count = 1 }
  local total, done, unfinished = (family.size - shard.number) // shard.count + 1, 0, 0
  for index = shard.number - 1, family.size - 1, shard.count do
    progress.begin_member(family.name(index), done, total)
    if not sweep_member(family, index, given) then unfinished = unfinished + 1 end
    done = done + 1
  end
  if unfinished == 0 then return 0 end
  terminal.complain(('grundy: %d of %s did not finish; see "error"'):format(unfinished, text.count(total, "member")))
  return failures.FAILED
end

---@type grundy.Subcommand
return {
  about = "Look for the period of every member of a family, and print one line of JSON as each finishes.",
  examples = [[
Examples:
   grundy sweep 0.x7 --up-to 1000
   grundy sweep 0.xx7 --shard 2/8 --seconds 60
   grundy sweep my_family.lua --store family.db
   parallel grundy sweep 0.xx7 --shard {}/7 ::: $(seq 7)]],
  seconds = "The time limit of each member; the sweep then goes on.",
  declare = function(parser)
    parser:argument("FAMILY", "A code with x for any octal digit, or a script that returns a list of games.")
      :target("family"):convert(options.text)
    options.shard(parser, "Do only every Nth member, starting with the Ith.")
    period.declare_search(parser)
  end,
  run = run,
}
