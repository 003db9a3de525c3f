--- GAME, and the position that GAME STATE... stands for, as the command line gives them.
local catalogue = require "grundy.games"
local core = require "grundy.core"
local failures = require "grundy.command.failures"
local Game = require "grundy.objects.game"
local GRAPH_FORMATS = require "grundy.families.graphs.formats"
local grundy = require "grundy"
local lazy = require "grundy.support.lazy"
local numbers = require "grundy.command.numbers"
local options = require "grundy.command.options"
local outputs = require "grundy.command.outputs"
local Position = require "grundy.objects.position"
local readings = require "grundy.command.readings"
local text = require "grundy.support.text"

local files = lazy "grundy.command.files"
local graphs = lazy "grundy.command.graphs"

local input = {}

---@param path string
---@return boolean
local function exists(path) return core.file_kind(path) ~= nil end

--- Whether a word is meant as the path of a file, though there may be none.
---@param word string
---@return boolean
function input.is_path(word) return (word:find("/") or word:lower():find("%.lua$")) ~= nil or exists(word) end

--- Whether a word starts as a take-and-break code does.
---@param word string
---@return boolean
function input.resembles_code(word)
  return (word:find("^%s*[%d.{*&]") or word:find("^%s*%a%p?%d*%.") or word:find("·")) ~= nil
end

--- The subtraction game of a word such as S(1,3,4) or {1,3,4}; nil for a word of another form.
---@param word string
---@return grundy.Game?
local function subtraction_named(word)
  local name, list = word:lower():match("^%s*(%a*)[%s=]*([({].*[)}])%s*$")
  if name ~= "" and name ~= "s" and name ~= "subtraction" then return nil end
  local inside = list:gsub("[(){}]", "")
  local members = numbers.list(inside:gsub("[%s,;]+", ","):match("^,?(.-),?$"))
  if not members and inside:find("[.!?=+]") and not inside:find("%.%.") then return nil end
  if not members or inside:find("%d[, ]0%d%d") then
    failures.usage("%s is no subtraction set, which lists all its members, as in S(1,3,1000)", text.brief(word))
  end
  return grundy.subtraction(assert(members))
end

local ON_GRAPHS = { nodekayles = "node_kayles", arckayles = "arc_kayles" }

--- The constructor that a word names, if its states are graphs.
---@param word string
---@return string?
function input.on_graphs(word) return ON_GRAPHS[word:lower():gsub("[%s_%-]", "")] end

--- A name, a set or a code comes before a file of that name, so that output saved as `0.77` does no harm.
---@param word string
---@return grundy.Game
local function game_named(word)
  if input.on_graphs(word) then failures.usage("%s needs a graph, so it is for `solve`, `play` and `draw`", word) end
  local name, advice = catalogue.find(word)
  if name then return grundy.games[name] end
  local subtraction = subtraction_named(word)
  if subtraction then return subtraction end
  if word:find("^[Ss]?[%d,]+$") and not exists(word) then
    failures.usage("%s is no game: a code has a point, as in 0.77, and a subtraction set needs quotes, as in %s",
      text.brief(word), "'S(1,3,4)'")
  end
  if input.resembles_code(word) and not word:lower():find("%.lua$") then
    local game, failure = failures.attempt(grundy.code, word)
    if game then return game end
    if not input.is_path(word) then error(failure, 0) end
  end
  if input.is_path(word) then return outputs.loading(word, grundy.load) end
  if exists(word .. ".lua") then advice = ("did you mean %s.lua?"):format(word) end
  error(advice, 0)
end

--- Declares GAME, and `--misere` if asked.
---@param parser any
---@param with_misere? boolean
function input.declare_game(parser, with_misere)
  parser:argument("GAME", options.GAME):target("game"):convert(options.text)
  if with_misere then parser:flag("--misere", "Misère play: who cannot move wins.") end
end

---@param parser any
function input.declare_graph_format(parser)
  parser:option("--graph-format", "How graphs are written: " .. table.concat(GRAPH_FORMATS, ", ") .. ".")
    :argname("NAME"):convert(options.one_of("--graph-format", GRAPH_FORMATS))
end

--- Declares GAME STATE... and `--misere`.
---@param parser any
function input.declare_position(parser)
  input.declare_game(parser, true)
  parser:argument("STATE", options.STATE):target("states"):args("*"):convert(options.text)
  parser:option("--file", "Read a state, such as a drawing or a graph, from a file; - is standard input.")
    :argname("FILE"):convert(options.text)
  input.declare_graph_format(parser)
end

--- A word that comes again is the same game, which keeps what it has proved.
---@type table<string, grundy.Game>
local loaded = {}

---@param given { game: string, misere?: boolean }
---@return grundy.Game
function input.game(given)
  local game = loaded[given.game] or failures.reading(game_named, given.game)
  loaded[given.game] = game
  return given.misere and game:misere() or game
end

--- One GAME of a sum, with its states.
---@alias grundy.Summand { game: string, states: string[], misere?: boolean, file?: string, graph_format?: string }

--- Cuts the words at each lone `+`, and mends a list such as `3, 5`, which the shell has cut at its spaces.
---@param given grundy.Summand
---@return grundy.Summand[]
local function terms_of(given)
  local terms, words = { { game = given.game, states = {}, misere = given.misere } }, given.states
  for i, word in ipairs(words) do
    local states = terms[#terms].states
    local last = states[#states] or ""
    if word == "+" then
      if (words[i + 1] or "+") == "+" then failures.usage("a game must follow +, as in nim 3 + kayles 10") end
      terms[#terms + 1] = { game = words[i + 1], states = {}, misere = given.misere }
    elseif last:find("%d%s*,$") or last:find("%d$") and word:find("^,") then
      states[#states] = last .. " " .. word
    elseif words[i - 1] ~= "+" then
      states[#states + 1] = word
    end
  end
  return terms
end

--- Ends the command if `--graph-format` would change nothing.
---@param given grundy.Summand
---@param terms grundy.Summand[]
local function check_graph_format(given, terms)
  for _, term in ipairs(terms) do
    if input.on_graphs(term.game) then return end
  end
  if given.graph_format then failures.usage("--graph-format is for node_kayles and arc_kayles") end
end

--- The position of GAME STATE... + GAME STATE...
---@param given grundy.Summand
---@return grundy.Position
function input.position(given)
  local terms, sum = terms_of(given), nil
  check_graph_format(given, terms)
  if given.file then table.insert(terms[1].states, 1, files.whole(given.file)) end
  for i, term in ipairs(terms) do
    if i > 1 and term.game:find("^%d+$") then
      failures.usage("a game must follow +, not %s; states of one game need no +, as in nim 3 4", term.game)
    end
    local name = input.on_graphs(term.game)
    local position = name and graphs.sum(name, term.states, given)
      or readings.only(input.game(term), term.game, term.states)
    if sum and (Position.convention(sum) == "misere") ~= (Position.convention(position) == "misere") then
      failures.usage("a misère game cannot be added to a normal-play one; add --misere to play the whole sum that way")
    end
    sum = sum and sum + position or position
  end
  return sum --[[@as grundy.Position]]
end

--- Cuts a line at spaces, except those in quotes or brackets, or after a comma. A drawing with its cells
--- spaced out stays whole.
---@param line string
---@return string[]
local function words_in(line)
  if not line:find("[^.#xX%s|/]") and (" " .. line .. " "):find("%s%S%s") then return { line } end
  local words, at = {}, line:find("%S")
  while at do
    local quoted, after = line:match("^'([^']*)'()", at)
    after = after or at
    while not quoted and line:find("^%S", after) do
      after = line:match('^%b""()', after) or line:match("^%b[]()", after) or line:match("^%b{}()", after)
        or line:match("^%b()()", after) or line:match("^,%s*()", after) or after + 1
    end
    words[#words + 1], at = quoted or line:sub(at, after - 1), line:find("%S", after)
  end
  return words
end

--- A function that gives the position on one line of a file. A graph has the whole line, and so has a
--- script's own `parse`. Otherwise the line is what would follow GAME on the command line.
---@param given grundy.Summand
---@return fun(line: string): grundy.Position
function input.line_reader(given)
  check_graph_format(given, { given })
  local name = input.on_graphs(given.game)
  if name then return function(line) return graphs.position(name, line, given, true) end end
  local game = input.game(given)
  local rules = Game.rules(game)
  if rules:reads_text() and not rules:checks_states() then
    return function(line) return readings.only(game, given.game, { line }) end
  end
  return function(line) return input.position { game = given.game, states = words_in(line), misere = given.misere } end
end

return input
