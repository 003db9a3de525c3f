-- Puts a table through random histories in both tiers: compiled code moves keys between its items and its pairs,
-- and nothing that Lua promises, or does in practice, may show it.
local tiers = require "spec.fuzz.rules.tiers"
local values = require "spec.fuzz.rules.values"

local any, random, show, thaw = values.any, math.random, tiers.show, values.thaw

local function count_of(subject)
  local count = 0
  for _ in pairs(subject) do count = count + 1 end
  return count
end

-- Each gets the table, a key and a number.
local STEPS = {
  set = function(subject, key, number) subject[key] = number end,
  clear = function(subject, key) subject[key] = nil end,
  get = function(subject, key) return subject[key] end,
  fill = function(subject, _, number) for i = 1, number do subject[i] = i end end,
  spread = function(subject, _, number) for i = 1, 4 do subject[i * number] = i end end,
  empty = function(subject, _, number) for i = number, 1, -1 do subject[i] = nil end end,
  copy = function(subject, _, number) return table.move(subject, 1, number % 8, number // 2) end,
  ipairs = function(subject)
    local last
    for i in ipairs(subject) do last = i end
    return last
  end,
  filter = function(subject, _, number)
    for key, value in pairs(subject) do subject[key] = (value + number) % 3 > 0 and value + 1 or nil end
  end,
  filter_by_next = function(subject, _, number)
    local key, value = next(subject)
    while key do
      if (value + number) % 3 == 0 then subject[key] = nil end
      key, value = next(subject, key)
    end
  end,
  keys = function(subject, _, number)
    local met = {}
    for key in pairs(subject) do met[#met + 1], subject[#met * number], subject[#met + number] = key, 1, nil end
    return met
  end,
  clone = function(subject, key)
    local items, all, filled = {}, {}, { 1, nil, 3, [key == key and key or 0] = 4 }
    for i, value in ipairs(subject) do items[i] = value end
    for name, value in pairs(subject) do all[name] = value end
    for name, value in pairs(subject) do filled[name] = value end
    return items, all, filled
  end,
  after = function(subject, key) return key == key and next(subject, key) end,
  lift_each = function(subject, _, number)
    local visits = {}
    for key, value in pairs(subject) do
      subject[key], visits[key] = nil, (visits[key] or 0) + 1
      subject[key] = (value + number) % 4 > 0 and value or nil
    end
    return visits
  end,
  lift_each_two = function(subject)
    local total = 0
    for first, a in pairs(count_of(subject) < 30 and subject or {}) do
      subject[first] = nil
      for second, b in pairs(subject) do
        subject[second] = nil
        total, subject[second] = total + a * b + 1, b
      end
      subject[first] = a
    end
    return total
  end,
}

local NAMES = { "set", "set", "set", "clear" }
for name in pairs(STEPS) do NAMES[#NAMES + 1] = name end
table.sort(NAMES)

local function moves(history, move)
  local subject = {}
  for _, step in ipairs(history) do move(show(STEPS[step[1]](subject, thaw(step[2]), step[3]))) end
  move(show(subject))
end

local function random_key()
  local choice = random(10)
  if choice <= 7 then return random(-1, any { 6, 40, 100 }) end
  return choice == 8 and any { "a", "b", "a key of more than 15 bytes", true } or values.number()
end

return function(rounds)
  local tally = tiers.tally()
  local compare = tally:comparer(moves)
  for _ = 1, rounds do
    local history = values.list(function() return { any(NAMES), random_key(), random(0, 40) } end, 14)
    compare(history, "history")
  end
  return tally
end
