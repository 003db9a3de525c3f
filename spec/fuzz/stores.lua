-- The reader of stores, as parsers for run.lua. Whole files must give the right answer or be refused. Rows that
-- are forged, with the right checksum, may say anything false, but must do no other harm.
local command = require "spec.support.command"
local core = require "grundy.core"
local File = require "grundy.archive.file"
local grundy = require "grundy"
local limits = require "grundy.support.limits"
local merge = require "grundy.archive.merge"
local stores = require "spec.support.stores"

local parsers = {}

local function halving(result)
  return grundy.game { id = "halving", result = result, moves = function(state, move)
    if state.n > 0 then move { n = state.n - 1, "tokens" } move { n = state.n // 2, "tokens" } end
  end }
end

local function fresh(game)
  game:clear()
  return game
end

local ring = stores.emptied(grundy.node_kayles "Dhc")

local QUESTIONS = {
  function(options) return grundy.tiling { pieces = { "##" } }:grundy("3x3", options) end,
  function(options) return grundy.poset({ 1, 2, 3, 4 }, { { 1, 2 }, { 1, 3 }, { 4, 3 } })():grundy(options) end,
  function(options) return grundy.staircase():grundy({ 3, 2 }, options) end,
  function(options) return grundy.staircase { poisoned = { { 20, 59 } } }:grundy(
    { 60, 59, 59, 59, 59, 59, 59, 59, 59, 59, 59, 59, 59, 59, 59, 59, 59, 59, 59, 59 }, options) end,
  function(options) return grundy.vectors { steps = { { 1, 1 } } }:grundy({ 3, 4 }, options) end,
  function(options) return fresh(ring)():grundy(options) end,
  function(options) return halving():grundy({ n = 5, "tokens" }, options) end,
  function(options)
    return halving(function(state) return state.n == 0 and "P" or nil end):outcome({ n = 5 }, options)
  end,
}

local HEAP_GAMES = {
  function() return grundy.code "0.6" end, function() return grundy.code "0.F" end,
  function() return grundy.subtraction { 2, 500 } end,
  function() return grundy.subtraction { all_but = { 1, 500 } } end,
  function() return fresh(grundy.games.ruler) end,
}

local function ask_all(options)
  local said = {}
  for i, ask in ipairs(QUESTIONS) do said[i] = ask(options) end
  for _, new in ipairs(HEAP_GAMES) do said[#said + 1] = new():grundy(20, options) end
  local misere = grundy.code "0.77"(5):misere()
  said[#said + 1] = ("%s %s %s"):format(misere:genus(options), misere:canonical_form(options), misere:outcome(options))
  said[#said + 1] = tostring(grundy.code "0.3":period { up_to = 20, store = options and options.store })
  return table.concat(said, " ")
end

local good, expected, rows

local function prepare()
  local folder <close> = command.folder()
  local path = folder.path .. "/good.db"
  expected, rows = ask_all(), {}
  limits.run("fuzz", { store = path }, nil, ask_all)
  local file <close> = File.open(path, false)
  for _, name in ipairs(File.TABLES) do
    rows[name] = file:select(name, "1")
  end
  good = command.read(path)
end

-- A parser whose `use` gets the text and the path of a fresh store, made by `content`.
local function parser(seeds, content, use)
  local function read(text)
    local folder <close> = command.folder()
    local path = folder.write("store.db", content(text))
    local finished, failure = pcall(limits.run, "fuzz", { memory = 2e8, seconds = 20 }, nil, use, text, path)
    local is_refusal = type(failure) == "table" and (failure.kind == "store" or failure.kind == "memory")
    assert(finished, is_refusal and "refused" or "assertion failed: " .. tostring(failure))
  end
  return { seeds = seeds, read = read, print = function() end, rounds_a_text = 5 }
end

prepare()

-- The text is written over a stretch of the file that is in use.
local function overwritten(text)
  local at = core.crc32(text) % #good
  while good:byte(at + 1) == 0 do at = (at + 61) % #good end
  return good:sub(1, at) .. text .. good:sub(at + #text + 1)
end

parsers.store_file = parser({ "" }, overwritten, function(_, path)
  assert(limits.run("fuzz", { store = path }, nil, ask_all) == expected, "a wrong answer")
end)

-- The text takes the place of one column, in a row where that began in the same way if there is one.
local function forger(name, column, ask)
  local seeds = {}
  for i, row in ipairs(rows[name]) do seeds[i] = row[column] end
  return parser(seeds, function() return good end, function(text, path)
    do
      local file <close> = File.open(path, true)
      local row = rows[name][core.crc32(text) % #seeds + 1]
      for i, seed in ipairs(seeds) do
        if seed:sub(1, 3) == text:sub(1, 3) and (seed == text or row[column] ~= text) then row = rows[name][i] end
      end
      file.database:run(("DELETE FROM %s WHERE id = ?"):format(name), row.id)
      if name ~= "answers" then file.database:run "DELETE FROM answers" end
      file:put(name, setmetatable({ [column] = text }, { __index = row }))
    end
    limits.run("fuzz", { store = path }, nil, ask)
    merge(path .. ".merged", { path })
  end)
end

parsers.store_facts = forger("facts", "records", ask_all)
parsers.store_answers = forger("answers", "answer", ask_all)
parsers.store_samples = forger("samples", "state", ask_all)
parsers.store_runs = forger("runs", "heaps", function()
  for _, new in ipairs(HEAP_GAMES) do new():period { up_to = 200 } end
end)

return parsers
