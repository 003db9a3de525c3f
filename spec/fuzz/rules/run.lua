-- run.lua ROUNDS SEED [PART...]: compares compiled rules with Lua, on many more cases than the specs have.
-- It lists what fell back to Lua although Lua raised no error, the commonest first.
local tiers = require "spec.fuzz.rules.tiers"

local rounds, seed = math.tointeger(arg[1]), math.tointeger(arg[2])

local MOST_SHOWN = 4

local PARTS = {
  library = function() return require "spec.fuzz.rules.library"(rounds // 10) end,
  tables = function() return require "spec.fuzz.rules.tables"(rounds) end,
  games = function() return require "spec.fuzz.rules.games"(rounds // 20) end,
  keys = function() return require "spec.fuzz.rules.keys"(rounds // 20) end,
  loops = function() return require "spec.fuzz.rules.loops"(rounds // 100) end,
  meaning = function() return require "spec.fuzz.rules.meaning"(rounds // 20) end,
  language = function() return require "spec.fuzz.rules.language"(rounds // 25) end,
}

local ALL = { "library", "tables", "games", "keys", "loops", "meaning", "language" }

local function report(name, tally)
  print(("%-12s %d agreed, %d errors, %d fell back, %d faults")
    :format(name, tally.agreed, tally.errors, tally.fallbacks, #tally.faults))
  local reasons = {}
  for reason in pairs(tally.reasons) do reasons[#reasons + 1] = reason end
  table.sort(reasons, function(a, b) return tally.reasons[a].count > tally.reasons[b].count end)
  for i = 1, math.min(#reasons, MOST_SHOWN) do
    local found = tally.reasons[reasons[i]]
    local example = tiers.show(found.example.arguments or found.example):sub(4, 100):gsub("[^ -~]", "?")
    print(("  %5d %s, as on %s"):format(found.count, reasons[i], example))
  end
end

local sound = true
for _, name in ipairs(arg[3] and { table.unpack(arg, 3) } or ALL) do
  math.randomseed(seed)
  local tally = assert(PARTS[name], "no such part")()
  report(name, tally)
  local problem = tally:problem()
  if problem then print("FAULT " .. problem) end
  sound = sound and not problem
end
os.exit(sound, true)
