--- The grammar of STATE, which is the same for every game. A state is data, and is never run.
local failures = require "grundy.command.failures"
local Game = require "grundy.objects.game"
local json = require "grundy.support.json"
local numbers = require "grundy.command.numbers"
local Position = require "grundy.objects.position"
local read_json = require "grundy.command.read_json"
local text = require "grundy.support.text"

local states = {}

---@param value any
---@param word string
local function refuse_null(value, word)
  if value == json.null then failures.usage("a state cannot hold null, as %s does", text.brief(word)) end
  for _, item in pairs(type(value) == "table" and value or {}) do refuse_null(item, word) end
end

--- The value that a word stands for: an integer, a list of integers, JSON, or else the word itself.
---@param word string
---@return any
function states.value(word)
  local inside = word:match("^%s*%((.*,.*)%)%s*$") or word:match("^%s*%[(.*)%]%s*$") or word:match("^%s*{(.*)}%s*$")
  local list = numbers.list(inside or word)
  if list then return #list == 1 and not inside and list[1] or list end
  local value, fault = read_json(word)
  if fault then failures.usage("%s is not JSON: %s", text.brief(word), fault) end
  if value == nil then return word end
  refuse_null(value, word)
  return value
end

--- Whether a word is a string in double quotes, which has no other reading.
---@param word string
---@return boolean
function states.is_quoted(word) return word:find('^%s*"') ~= nil and type(read_json(word)) == "string" end

--- The sum of the states that some words stand for; with no word, the game's start. A game's own `parse`
--- takes the place of `states.value`.
---@param game grundy.Game
---@param words string[]
---@return grundy.Position
function states.position(game, words)
  if #words == 0 then return game() end
  local rules, parts = Game.rules(game), {}
  for i, word in ipairs(words) do
    local is_text = rules:reads_text() and not states.is_quoted(word)
    local part, problem = rules:read(is_text and word or states.value(word))
    parts[i] = part or failures.usage("%s", problem)
  end
  return Position.new(parts, rules.convention)
end

--- The position of some words, or nil if the game refuses them.
---@param game grundy.Game
---@param words string[]
---@return grundy.Position?
function states.try(game, words)
  local position, failure = failures.attempt(states.position, game, words)
  if failure and failures.is_limit(failure) then error(failure, 0) end
  return position
end

return states
