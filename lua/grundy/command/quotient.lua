--- `grundy quotient`: the misère quotient of a game's heaps, or of what can follow one state.
local failures = require "grundy.command.failures"
local Game = require "grundy.objects.game"
local input = require "grundy.command.input"
local options = require "grundy.command.options"
local progress = require "grundy.command.progress"
local terminal = require "grundy.command.terminal"
local text = require "grundy.support.text"
local Theory = require "grundy.engine.theory"

local quotient = {
  about = "Find and verify a misère quotient: the monoid that says who wins every sum of a game's heaps.",
  examples = [[
Examples:
   grundy quotient kayles
   grundy quotient 0.07 33 --json
   grundy quotient 0.26 --seconds 10
   grundy quotient notakto 3x3 --tex]],
  seconds = "Give up after so many seconds. Many quotients are infinite.",
}

---@param parser any
function quotient.declare(parser)
  input.declare_game(parser)
  parser:argument("N", "The last heap; by default all heaps, which needs a proved period. For a game without heaps, "
    .. "the states whose followers are meant."):target("states"):args("*"):convert(options.text)
  input.declare_graph_format(parser)
  parser:mutex(parser:flag("--json", "Print one JSON object."), parser:flag("--tex", "Print LaTeX."))
  parser:flag("--misere", "Changes nothing: a quotient is always about misère play.")
end

---@param game grundy.Game under misère play
---@param given table
---@return grundy.Quotient
local function of_heaps(game, given)
  local word = given.states[1]
  local last = word and options.whole_number(word:match("^%s*(.-)%s*$"))
  if #given.states > 1 or word and not last then
    failures.usage("N is the last heap, one whole number, and not %s", text.brief(table.concat(given.states, " ")))
  end
  local function stage()
    local heap, order, least = Theory.reach(Game.rules(game))
    if not heap then return "heap 0" end
    return ("heap %d%s, order at least %d"):format(heap + 1, last and " of " .. last or "", math.max(order, least))
  end
  return game:quotient(last, { seconds = given.seconds, progress = progress.by_stage(stage) })
end

---@param given table
function quotient.run(given)
  given.misere = true
  local game = not (input.on_graphs(given.game) or given.graph_format) and input.game(given)
  local found = game and Game.rules(game).heaps and of_heaps(game, given)
    or input.position(given):quotient { seconds = given.seconds }
  terminal.write(found:render(given.json and "json" or given.tex and "tex" or "text"))
end

return quotient
