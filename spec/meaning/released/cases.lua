-- The games that grundy 0.1 made the store and the certificates of this folder with. Those files stand for what
-- users have on their disks, so they are never made again, and the rules here must keep their bytecode.
local grundy = require "grundy"

local cases = { FOLDER = "spec/meaning/released/" }

local function take(n, move) for k = 1, math.min(n, 3) do move(n - k) end end

local STEPS = { [100] = 1, [7] = 3, [50] = 4, [1000] = 9 }
local Class = { most = 3 }
Class.__index = Class
local object = setmetatable({}, Class)
local lesser = grundy.memo(function(a, b) return math.min(a, b) end)

local function by_pairs(n, move)
  for _, step in pairs(STEPS) do
    if step <= n then move(n - step) end
  end
end

local function words(word, move)
  for k = 1, math.min(#word, 3) do move(word:sub(k + 1)) end
end

local function heap(definition) return function() return grundy.heap(definition) end end

-- A game, a state and its value.
cases.RIGHT = {
  by_pairs = { heap(by_pairs), 77, 3 },
  words = { function() return grundy.game(words) end, ("ab"):rep(19), 2 },
  captures = { heap(function(n, move) for k = 1, lesser(n, object.most) do move(n - k) end end), 103, 3 },
  hinted = { heap { moves = take, canonical = function(n) return n % 8 end }, 1001, 1 },
  hinted_id = { heap { id = "hinted", moves = take, canonical = function(n) return n % 400 end }, 1000003, 3 },
  plain_id = { heap { id = "plain", moves = take }, 5001, 1 },
  when = { function() return grundy.subtraction { when = function(k) return k <= Class.most end } end, 90, 2 },
}

-- These were solved with a wrong `canonical`, under their names as `id`: the hint, a state and its true value.
cases.WRONG = {
  small = { function(n) return n % 5 end, 105, 1 },
  large = { function(n) return n % 5 end, 100005, 1 },
  in_facts = { function(n) return n == 8 and 1 or n end, 9, 1 },
}
cases.take = take

-- Its options depend on the order of `pairs`, so what was proved of it is about another game.
cases.first_fit = heap(function(n, move)
  for _, step in pairs { [1] = 1, [2] = 3, [3] = 2 } do
    if step <= n then return move(n - step) end
  end
end)

function cases.make()
  local options = { store = cases.FOLDER .. "scripts.db", compile = "never" }
  assert(grundy._VERSION == "0.1.0" and not io.open(options.store))
  for name, case in pairs(cases.RIGHT) do
    assert(case[1]():grundy(case[2], options) == case[3], name)
    if not name:find("_id") then case[1]()(case[2]):certify(cases.FOLDER .. name .. ".proof", { compile = "never" }) end
  end
  for id, case in pairs(cases.WRONG) do
    assert(grundy.heap { id = id, moves = take, canonical = case[1] }:grundy(case[2], options) ~= case[3], id)
  end
  cases.first_fit()(2):certify(cases.FOLDER .. "first_fit.proof", { value = true, compile = "never" })
end

return cases
