-- run.lua ROUNDS SEED [PARSER...]: feeds the parsers mutations of good input. Each text is either
-- refused with a message of ours, or prints and parses back to the same thing.
local parsers = require "spec.fuzz.parsers"

local rounds, seed = math.tointeger(arg[1]), math.tointeger(arg[2])
local random = math.random

local function any(list) return list[random(#list)] end

local PIECES = {
  " ", "\t", "\n", "\r\n", "\0", "%", "-", "é", "\xff", "\u{feff}", "0", "1", "63", "64", "65", "255", "256", "1025",
  "4294967296", "9223372036854775807", "9223372036854775808", "99999999999999999999", "1e9", "0x10", "nan",
}

local function slice(text)
  local from = random(#text + 1)
  return text:sub(from, from + random(0, 3))
end

-- Each replaces the stretch `old` of a text.
local MUTATIONS = {
  function() return "" end,
  function(old) return old:rep(random(2, 3)) end,
  function(old) return old:rep(1 << random(2, 9)) end,
  function(old) return old:reverse() end,
  function(old) return random(2) == 1 and old:upper() or old:lower() end,
  function() return any(PIECES) end,
  function() return string.char(random(0, 255)) end,
  function(old, seeds) return old .. slice(any(seeds)) end,
  function(old, seeds) return (old:gsub(".", function() return slice(any(seeds)):sub(1, 1) end)) end,
}

local function mutate(text, seeds)
  for _ = 1, random(random(4)) do
    local from = random(#text + 1)
    local to = from + random(0, random(0, 6)) - 1
    text = text:sub(1, from - 1) .. any(MUTATIONS)(text:sub(from, to + 1), seeds) .. text:sub(to + 2)
  end
  return text
end

-- Lua's own errors, which show that a parser met something that it did not expect.
local ACCIDENTS = {
  "attempt to", "no integer representation", "overflow", "assertion failed", "too complex", "malformed pattern",
  "invalid capture", "not enough memory", "bad argument #", "too many results", "invalid value", "invalid UTF",
}

local function is_accident(failure)
  if type(failure) == "table" and failure.kind ~= "rule" and failure.kind ~= "usage" then return true end
  for _, words in ipairs(ACCIDENTS) do
    if tostring(failure):find(words, 1, true) then return true end
  end
end

-- Returns whether the text was accepted.
local function try(parser, text)
  local accepted, result = pcall(parser.read, text)
  if not accepted then
    assert(not is_accident(result), result)
    return false
  end
  for _, printed in ipairs { parser.print(result) } do
    local same = parser.same or function(a, b) return a == b end
    assert(same(parser.read(printed), result), ("it prints as %q, which is something else"):format(printed))
  end
  if parser.use then parser.use(result) end
  return true
end

local function fuzz(name, parser)
  math.randomseed(seed)
  local corpus, accepted, faults = {}, 0, 0
  for i, text in ipairs(parser.seeds) do
    assert(try(parser, text), ("%s refuses %q"):format(name, text))
    corpus[i] = text
  end
  local texts = rounds // (parser.rounds_a_text or 1) -- a dear parser gets fewer
  for _ = 1, texts do
    local text = mutate(any(random(2) == 1 and corpus or parser.seeds), parser.seeds)
    local sound, result = pcall(try, parser, text)
    if not sound then
      faults = faults + 1
      if faults <= 5 then print(("%s: %q: %s"):format(name, text:sub(1, 200), result)) end
    elseif result then
      accepted = accepted + 1
      if #text <= 100 then corpus[#corpus + 1] = text end
    end
  end
  print(("%-12s %d texts, %d accepted, %d faults"):format(name, texts, accepted, faults))
  return faults == 0
end

local names = { table.unpack(arg, 3) }
if #names == 0 then
  for name in pairs(parsers) do names[#names + 1] = name end
  table.sort(names)
end
local sound = true
for _, name in ipairs(names) do sound = fuzz(name, assert(parsers[name], "no such parser")) and sound end
os.exit(sound, true)
