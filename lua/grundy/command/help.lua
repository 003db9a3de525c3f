--- `help(anything)` in the REPL.
local catalogue = require "grundy.games"
local display = require "grundy.command.display"
local Game = require "grundy.objects.game"
local grundy = require "grundy"
local Position = require "grundy.objects.position"
local Table = require "grundy.objects.table"
local terminal = require "grundy.command.terminal"
local text = require "grundy.support.text"
local topics = require "grundy.command.topics"

local OVERVIEW = [[
This is Lua, with grundy's names and the catalogue's games in scope.

  p = nim(3, 7, 11) + kayles(10)     a position: a sum of states
  p:grundy()  p:outcome()            its value; who wins
  p:winning_moves()  p:explain()     how, and why
  play(p)                            play it against the solver
  g = subtraction{1, 3, 4}           a new game; also code, heap, game, load
  g:tabulate(30)  g:period()         its values; their period
  games                              the catalogue

help(nim), help(p) or help("tabulate") explains one thing. Whole chapters:
%s
Tab completes a name, _ is the last result, and Ctrl-C stops a search.]]

---@param paragraph string
---@return string
local function indented(paragraph)
  local words = {}
  for word in paragraph:gmatch("%S+") do words[#words + 1] = word end
  local columns = math.min(terminal.size(), 100) - 5
  local lines = display.fill(#words, function(i) return words[i] end, " ", columns, math.huge)
  return "    " .. table.concat(lines, "\n    ")
end

---@param entry grundy.Topic
---@return string
local function entry_text(entry)
  if #entry.usages == 0 then return "\n" .. indented(entry.about) .. "\n" end
  return terminal.paint("bold", table.concat(entry.usages, "\n")) .. "\n" .. indented(entry.about)
end

--- Entries or chapters, with a blank line between them.
---@param blocks string[]
---@return string
local function joined(blocks) return (table.concat(blocks, "\n\n"):gsub("\n\n+", "\n\n"):match("^\n*(.-)\n*$")) end

---@param chapter grundy.Chapter
---@return string
local function chapter_text(chapter)
  local blocks = { chapter.title, "" }
  for _, entry in ipairs(chapter.entries) do blocks[#blocks + 1] = entry_text(entry) end
  return joined { table.concat(blocks, "\n") }
end

---@return string
local function overview()
  local names = {}
  for i, chapter in ipairs(topics.CHAPTERS) do names[i] = text.literal(chapter.name) end
  return OVERVIEW:format(indented(table.concat(names, " ")))
end

--- A position of each catalogue game whose states are not plain heaps.
local EXAMPLES = {
  wythoff = "wythoff{3, 5}",
  euclid = "euclid{3, 5}",
  fibonacci_nim = "fibonacci_nim(20) or fibonacci_nim{20, 4}",
  cram = 'cram "4x5" or cram "...|.#."',
  chomp = 'chomp "3x7" or chomp{7, 7, 4}',
  notakto = 'notakto("3x3", "X..|...|...")',
  sprouts = "sprouts(6)",
  quarto = 'quarto() or quarto "0f..|..3.|....|....:a"',
}

---@param game grundy.Game
---@return string
local function game_text(game)
  local name = game.name or "game"
  local is_catalogued = rawequal(rawget(grundy.games, name), game)
  local example = is_catalogued and (EXAMPLES[name] or name .. "(10)")
  return table.concat({
    terminal.paint("bold", tostring(game)),
    indented("Call it with a state for a position, or with several for a sum" .. (example and ": " .. example or ".")),
    indented("Its methods: " .. table.concat(topics.methods_of("grundy.game"), ", ") .. '. See help("game").'),
  }, "\n")
end

--- The entries that a word names: `outcome` has one for positions and one for games.
---@param word string
---@return string
local function word_text(word)
  local name = word:lower():gsub("è", "e"):gsub("%s*%(.*", ""):match("([%w_ '-]-)%s*$"):match("^%s*(.*)")
  if name == "" then return overview() end
  local listed = catalogue.find(name)
  if listed then return game_text(grundy.games[listed]) end
  local blocks, names = {}, table.move(catalogue.NAMES, 1, #catalogue.NAMES, 1, {})
  for _, chapter in ipairs(topics.CHAPTERS) do
    names[#names + 1] = chapter.name
    local is_named = chapter.name == name or chapter.name == name .. "s" and name ~= "period"
    if is_named then blocks[#blocks + 1] = chapter_text(chapter) end
    for _, entry in ipairs(is_named and {} or chapter.entries) do
      for _, known in ipairs(entry.names) do
        names[#names + 1] = known
        if known == name then blocks[#blocks + 1] = entry_text(entry) end
      end
    end
  end
  if #blocks > 0 then return joined(blocks) end
  local whole_word = "%f[%w_]" .. name:gsub("%p", "%%%0") .. "%f[^%w_]"
  for _, chapter in ipairs(topics.CHAPTERS) do
    for _, entry in ipairs(chapter.entries) do
      local mentions = (table.concat(entry.usages, " ") .. " " .. entry.about):find(whole_word)
      if mentions and #blocks < 5 then blocks[#blocks + 1] = entry_text(entry) end
    end
  end
  if #blocks > 0 then return joined(blocks) end
  local nearest, close = text.nearest(name, names)
  local advice = close and ("did you mean %q?"):format(nearest) or "try help()."
  return ("There is no help on %s; %s"):format(text.brief(word), advice)
end

--- Where the functions live, by how their usage begins.
local HOLDERS = { ["p:"] = Position.methods, ["game:"] = Game.methods, ["t:"] = Table.methods, ["grundy."] = grundy }

--- The entry of a public function or value.
---@param own table
---@param value any
---@return grundy.Topic?
local function entry_of(own, value)
  for _, chapter in ipairs(topics.CHAPTERS) do
    for _, entry in ipairs(chapter.entries) do
      for i, usage in ipairs(entry.usages) do
        local holder = HOLDERS[usage:match("^%l+[.:]")] or chapter.name == "repl" and own
        if holder and rawequal(holder[entry.names[i]], value) then return entry end
      end
    end
  end
  if rawequal(value, own.load) then return entry_of(own, grundy.load) end
end

local TOPIC_OF_CLASS = { ["grundy.genus"] = "genus", ["grundy.form"] = "canonical_form" }

---@param own table the names that only the REPL has
---@param ... any
---@return string
return function(own, ...)
  local value = ...
  if select("#", ...) == 0 or rawequal(value, grundy) then return overview() end
  if value == nil then return 'That is nil. For a method or a field, quote its name, as in help("outcome").' end
  if type(value) == "string" then return word_text(value) end
  if Game.is_game(value) then return game_text(value) end
  if rawequal(value, grundy.games) then return display.catalogue() end
  for _, member in pairs(grundy.graph) do value = rawequal(value, member) and grundy.graph or value end
  local entry, class = entry_of(own, value), (debug.getmetatable(value) or {}).__name
  if entry then return entry_text(entry) end
  for _, chapter in ipairs(topics.CHAPTERS) do
    if class and chapter.class == class then return chapter_text(chapter) end
  end
  if TOPIC_OF_CLASS[class] then return word_text(TOPIC_OF_CLASS[class]) end
  return ("That is a Lua %s, and not one of grundy's own; try help()."):format(type(value))
end
