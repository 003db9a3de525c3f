-- Writes random rules whose options depend on what they capture and on the order of its keys, changes that between
-- queries, and compares the answers with those of a model that has neither `pairs` nor a cache.
local grundy = require "grundy"
local tiers = require "spec.fuzz.rules.tiers"
local any = require("spec.fuzz.rules.values").any

local random = math.random

local CHANGES, LARGEST = 8, 25

-- In the order that rules must see.
local KEYS = { math.mininteger, -7, -0.5, 0, 1, 1.5, 2, 3, 4, 100, 1 << 40, math.maxinteger, 2.0 ^ 63, math.huge, false,
  true, "", "1", "B", "a", "a\0", "ab", ("b"):rep(50), "\200" }

-- Where a value is kept: how that is declared, read, and set to `value`. `#` is a fresh name.
local HOMES = {
  { "local #", "#", "# = value" },
  { "", "#", "# = value" },
  { "local # = { inner = {} }", "#.inner.it", "#.inner.it = value" },
  { "local # = { inner = {} }", "#.inner.it", "#.inner = { it = value }" },
  { "local # = { { {} } }", "#[1][1][2.5]", "#[1][1][2.5] = value" },
  { "local # = setmetatable({}, {})", "#.it", "getmetatable(#).__index = { it = value }" },
  { "local #", "#()", "# = function() return value end" },
  { "", "#()", "function #() return value end" },
  { "local #_ local # = { function() return #_ end }", "#[1]()", "#_ = value" },
  { "local # = {} function #:get() return self.it end", "#:get()", "#.it = value" },
}

-- Each runs `BODY` for each `key` and `step` of `set`.
local LOOPS = {
  "for key, step in pairs(set) do BODY end",
  "for key, step in next, set do BODY end",
  "for key, step in kept_pairs(set) do BODY end",
  "for key, step in tools.walk(set) do BODY end",
  "local key, step = tools[1](set) while key ~= nil do BODY key, step = kept_next(set, key) end",
}

local SOURCE = [[
local kept_pairs, kept_next, tools = pairs, next, { next, walk = pairs }
DECLARATIONS
return function(n, move)
  local set, left = SET, MOST
  PREPARE
  LOOP
end, function(value) SET_SET end, function(value) SET_MOST end]]

local TAKE = "if step <= n and left > 0 then left = left - 1 move(n - step) end"
local COPY = "do local copy = {} for key, step in pairs(set) do copy[key] = step end set = copy end"

local function random_source()
  local set_home, most_home, lifts = any(HOMES), any(HOMES), random(2) == 1
  local function named(home, part, name) return (home[part]:gsub("#", name)) end
  local body = lifts and ("set[key] = nil %s set[key] = step"):format(TAKE) or TAKE
  return (SOURCE:gsub("[%u_][%u_]+", {
    DECLARATIONS = named(set_home, 1, "steps") .. " " .. named(most_home, 1, "most"),
    SET = named(set_home, 2, "steps"), MOST = named(most_home, 2, "most"),
    SET_SET = named(set_home, 3, "steps"), SET_MOST = named(most_home, 3, "most"),
    PREPARE = lifts and COPY or "", LOOP = any(LOOPS):gsub("BODY", body),
  }))
end

local function value_in_model(steps, most, heap)
  local values = {}
  for n = 0, heap do
    local left, seen = most, {}
    for i = 1, #KEYS do
      if steps[i] and steps[i] <= n and left > 0 then left, seen[values[n - steps[i]]] = left - 1, true end
    end
    values[n] = 0
    while seen[values[n]] do values[n] = values[n] + 1 end
  end
  return values[heap]
end

local function play(tally, modes)
  local source = random_source()
  local moves, set_steps, set_most = assert(load(source, "=rule", "t", setmetatable({}, { __index = _G })))()
  local game, steps, set, most = grundy.heap(moves), {}, {}, 2
  set_steps(set)
  set_most(most)
  for _ = 1, CHANGES do
    local kind = random(4)
    if kind == 1 then
      most = random(4)
      set_most(most)
    end
    for _ = 1, kind > 1 and random(5) or 0 do
      local i = random(#KEYS)
      steps[i] = random(5) > 1 and random(6) or nil
      set[KEYS[i]] = steps[i]
    end
    if kind == 4 then set_steps(grundy.constant(set)) elseif kind > 1 then set_steps(set) end
    local heap, mode = random(LARGEST), any(modes)
    local found, expected = game:grundy(heap, { compile = mode }), value_in_model(steps, most, heap)
    if found ~= expected then
      tally.faults[#tally.faults + 1] = ("with compile = %s, heap %d is %d, and should be %d, for %s\n%s")
        :format(mode, heap, found, expected, tiers.show(most, set), source)
      return
    end
  end
  tally.agreed = tally.agreed + 1
end

-- `modes` are the values of `compile` to choose from.
return function(rounds, modes) return tiers.tally_of(rounds, play, modes or { "never", "always" }) end
