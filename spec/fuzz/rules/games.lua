-- Solves random games through compiled rules, and by the definition. Unlike a single call of a rule, a search has
-- `move` mark options that are solved, keeps states in dense arrays, and cuts rules short.
local grundy = require "grundy"
local tiers = require "spec.fuzz.rules.tiers"
local values = require "spec.fuzz.rules.values"

local any, random = values.any, math.random

local QUESTIONS = 12

-- A game is a list of nodes. Each has a number `x`, and `y` too in most shapes, that make its state.
local function rule_for(shape, node_at)
  local function state_of(node)
    local x, y = node.x, node.y
    if shape == "integer" then return x end
    if shape == "mixed" then return y % 3 == 0 and x * 64 + y or y % 3 == 1 and { x, y } or { x, y, 1 } end
    return shape == "record" and { x = x, y = y, odd = x % 2 == 1 } or shape == "text" and x .. " " .. y or { x, y }
  end

  local function node_of(state)
    if shape == "integer" then return node_at[state][0] end
    if shape == "record" then return node_at[state.x][state.y] end
    if math.type(state) then return node_at[state // 64][state % 64] end
    local x, y = table.unpack(shape == "text" and { state:match "(%S+) (%S+)" } or state)
    return node_at[tonumber(x)][tonumber(y)]
  end

  return function(state, move)
    for _, option in ipairs(node_of(state).options) do
      local a, b = option[1], option[2]
      if #option == 1 and shape == "list" then
        move { a.x, a.y }
      elseif #option == 1 then
        local part = state_of(a)
        move(part)
      elseif #option == 2 and shape == "integer" then
        move(a.x, b.x)
      else
        local parts = {}
        for i, node in ipairs(option) do parts[i] = state_of(node) end
        move(grundy.nothing, table.unpack(parts))
      end
    end
  end, state_of
end

local function value_of(node)
  local seen = {}
  for _, option in ipairs(node.options) do
    local sum = 0
    for _, part in ipairs(option) do sum = sum ~ part.value end
    seen[sum] = true
  end
  local value = 0
  while seen[value] do value = value + 1 end
  return value
end

-- Some games have values that need more than a byte.
local function random_options(nodes, is_wide)
  local options = {}
  for i = 1, is_wide and #nodes or 0 do options[i] = { nodes[i] } end
  for _ = 1, #nodes > 0 and random(0, 6) or 0 do
    local option = {}
    for i = 1, any { 0, 1, 1, 1, 1, 2, 2, 5 } do option[i] = nodes[math.max(random(#nodes), random(#nodes))] end
    options[#options + 1] = option
  end
  return options
end

local function random_game(shape)
  local nodes, node_at, is_wide = {}, {}, random(40) == 1
  local width = shape == "integer" and 1 or any { 1, 5, 16 }
  local step, first = any { 1, 1, 1, 3, 1000, 1 << 30 }, any { 0, 0, 0, 100, -7, 1 << 40 }
  for i = 0, is_wide and 280 or random(80) do
    local node = { x = first + i // width * step, y = i % width, options = random_options(nodes, is_wide) }
    node.value, node_at[node.x] = value_of(node), node_at[node.x] or {}
    nodes[#nodes + 1], node_at[node.x][node.y] = node, node
  end
  return nodes, node_at
end

local function play(tally)
  local shape = any { "integer", "integer", "list", "list", "record", "text", "mixed" }
  local nodes, node_at = random_game(shape)
  local moves, state_of = rule_for(shape, node_at)
  local game = grundy.game(moves)
  for _ = 1, QUESTIONS do
    local node, options = any(nodes), { compile = "always", search = any { "auto", "full", "pruned" } }
    local question = any { "grundy", "outcome" }
    local answer = question == "grundy" and node.value or node.value > 0 and "N" or "P"
    local found, stats = game[question](game, state_of(node), options), game:stats()
    if found ~= answer or not stats.compiled or stats.reason then
      tally.faults[#tally.faults + 1] = ("the %s of %s by %s search is %s, and should be %s; %s")
        :format(question, tiers.show(state_of(node)), options.search, found, answer, stats.reason or "it was compiled")
      return
    end
  end
  tally.agreed = tally.agreed + 1
end

return function(rounds) return tiers.tally_of(rounds, play) end
