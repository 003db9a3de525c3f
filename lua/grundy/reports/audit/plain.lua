--- The plain atlas of a game: its states as the rules give them, with no hint applied. Each answer
--- of a callback is kept, so that asking again tests its purity.
local Atlas = require "grundy.support.atlas"
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local limits = require "grundy.support.limits"
local text = require "grundy.support.text"

--- A sum of states, in no order. Equal sums are one object.
---@class grundy.Sum
---@field [integer] grundy.Node

--- A state, which is also the sum of itself alone.
---@class grundy.Node: grundy.Sum, grundy.AtlasNode
---@field code string
---@field distance integer the moves that first led here
---@field met? boolean it is the first state or is left by a move, so the solver applies hints to it
---@field moves grundy.Sum[]
---@field split? grundy.Sum
---@field canonical? grundy.Node
---@field weight? number
---@field result? grundy.Outcome|false
---@field impure? string a callback that has given two answers
---@field height? integer the length of the longest play from here

---@class grundy.PlainAtlas: grundy.Atlas
---@field rules grundy.Rules
---@field nodes grundy.Node[]
---@field index table<integer|string, grundy.Node>
---@field sums table<string|integer, grundy.Sum>
---@field order grundy.Node[] each after its options, but for cycles
---@field cycle? grundy.Error the first that was seen
---@field most_depth number
local PlainAtlas = setmetatable({}, Atlas)
PlainAtlas.__index = PlainAtlas

---@param rules grundy.Rules
---@param most_depth? number
---@return grundy.PlainAtlas
function PlainAtlas.new(rules, most_depth)
  local atlas = setmetatable(Atlas.new(), PlainAtlas) --[[@as grundy.PlainAtlas]]
  atlas.rules, atlas.sums, atlas.order = rules, {}, {}
  atlas.most_depth = most_depth or limits.configure().depth --[[@as number]]
  return atlas
end

---@param depth integer
function PlainAtlas:check_depth(depth)
  if depth <= self.most_depth then return end
  local message = "too deep: a line of play is longer than %.0f moves (the limit `depth`)"
  core.fail("depth", message:format(self.most_depth))
end

---@param state grundy.State
---@param distance integer
---@return grundy.Node
function PlainAtlas:node(state, distance)
  local key = math.type(state) == "integer" and state or assert(core.encode(state))
  ---@cast key integer|string
  local node = self.index[key]
  if not node then
    node = self:add(key, { code = key == state and core.encode(state) or key, distance = distance })
    node[1] = node
  end
  return node
end

---@param states grundy.State[]
---@param distance integer
---@return grundy.Sum
function PlainAtlas:sum(states, distance)
  if #states == 1 then return self:node(states[1], distance) end
  local sum = {}
  for i, state in ipairs(states) do sum[i] = self:node(state, distance) end
  local key = Atlas.key_of(sum)
  self.sums[key] = self.sums[key] or sum
  return self.sums[key]
end

--- A state that a hint returned, in its usual form.
---@param rules grundy.Rules
---@param name string
---@param node grundy.Node
---@param state any
---@return grundy.State
local function returned(rules, name, node, state)
  local code, problem = core.encode(state)
  if not code then rules:reject(name, node.code, ("`%s` returned %s"):format(name, problem)) end
  state = core.decode(code --[[@as string]])
  if rules.heaps and (math.type(state) ~= "integer" or state < 0) then
    rules:reject(name, node.code, ("`%s` returned %s; heaps are integers from 0"):format(name, text.brief(state)))
  end
  return state
end

--- For each callback, its answer in a form that can be compared.
---@type table<string, fun(atlas: grundy.PlainAtlas, node: grundy.Node): any>
local ANSWERS = {}

function ANSWERS.moves(atlas, node)
  local rules, options = atlas.rules, {}
  for i, states in ipairs(rules:list(node.code)) do
    if #states > 1 and (rules.convention == "loopy" or rules.convention == "result") then
      rules:reject("moves", node.code, ("a `%s` game has no parts; give `move` one state"):format(rules.convention))
    end
    options[i] = atlas:sum(states, node.distance + 1)
    for _, part in ipairs(options[i]) do part.met = true end
  end
  return options
end

function ANSWERS.split(atlas, node)
  local parts, states, count = atlas.rules:call("split", node.code), {}, 0
  for _ in pairs(type(parts) == "table" and parts or {}) do count = count + 1 end
  if type(parts) ~= "table" or #parts ~= count then
    atlas.rules:reject("split", node.code, "`split` must return a list of parts, not " .. text.brief(parts))
  end
  for i = 1, count do states[i] = returned(atlas.rules, "split", node, parts[i]) end
  return atlas:sum(states, node.distance)
end

function ANSWERS.canonical(atlas, node)
  return atlas:node(returned(atlas.rules, "canonical", node, (atlas.rules:call("canonical", node.code))), node.distance)
end

function ANSWERS.weight(atlas, node)
  local weight = atlas.rules:call("weight", node.code)
  if type(weight) ~= "number" or weight ~= weight then
    atlas.rules:reject("weight", node.code, "`weight` must return a number")
  end
  return weight
end

function ANSWERS.result(atlas, node)
  local result = atlas.rules:call("result", node.code)
  local outcome = type(result) == "string" and result:upper():match("^[NPD]$")
  if result and not outcome then
    atlas.rules:reject("result", node.code, '`result` must return "N", "P", "D" or nil, not ' .. text.brief(result))
  end
  return outcome or false
end

--- Whether two lists of distinct options have the same members. Their order decides no value.
---@param a grundy.Sum[]
---@param b grundy.Sum[]
---@return boolean
local function same_options(a, b)
  local members = {}
  for _, option in ipairs(a) do members[option] = true end
  for _, option in ipairs(b) do
    if not members[option] then return false end
  end
  return #a == #b
end

--- Calls a callback once more, and notes if it has changed its mind. Returns its first answer.
---@param node grundy.Node
---@param name "moves"|"split"|"canonical"|"weight"|"result"
---@return any
function PlainAtlas:ask(node, name)
  self:poll()
  local answer, before = ANSWERS[name](self, node), node[name]
  if before == nil then
    node[name] = answer
  elseif answer ~= before and not (name == "moves" and same_options(answer, before --[[@as table]])) then
    node.impure = node.impure or name
  end
  return node[name]
end

local CALLBACKS = { "result", "moves", "split", "canonical", "weight" }

--- Asks again all that has been asked about a state.
---@param node grundy.Node
function PlainAtlas:ask_again(node)
  for _, name in ipairs(CALLBACKS) do
    if node[name] ~= nil and not (name == "moves" and node.result) then self:ask(node, name) end
  end
end

--- Gives a node and all below it their heights and places in the order, on a stack of its own.
---@param atlas grundy.PlainAtlas
---@param root grundy.Node
local function descend(atlas, root)
  local path, options_done, depth_of = { root }, { 0 }, { [root] = 1 }
  root.height = 0
  while #path > 0 do
    atlas:poll()
    local depth = #path
    local node, unseen = path[depth], nil
    while not unseen and options_done[depth] < #node.moves do
      for _, part in ipairs(node.moves[options_done[depth] + 1]) do
        if not part.height then
          unseen = part
        elseif not depth_of[part] then
          node.height = math.max(node.height, part.height + 1)
        elseif not atlas.cycle then
          local states, from = {}, depth_of[part]
          for i = from, math.min(depth, from + 19) do states[#states + 1] = core.decode(path[i].code) end
          atlas.cycle = errors.cycle(states, depth - from + 1)
        end
      end
      if not unseen then options_done[depth] = options_done[depth] + 1 end
    end
    if unseen then
      path[depth + 1], options_done[depth + 1], depth_of[unseen], unseen.height = unseen, 0, depth + 1, 0
    else
      if not atlas.cycle then atlas:check_depth(node.height) end
      path[depth], depth_of[node], atlas.order[#atlas.order + 1] = nil, nil, node
    end
  end
end

--- Finds the moves of every state that has none yet, and of all that they lead to.
function PlainAtlas:explore()
  local nodes, first = self.nodes, self.explored + 1
  self:expand_all(function(node)
    self:check_depth(node.distance)
    if self.rules.definition.result and self:ask(node, "result") then node.moves = {} else self:ask(node, "moves") end
    self:ask_again(node)
  end)
  for id = first, #nodes do
    if not nodes[id].height then descend(self, nodes[id]) end
  end
end

return PlainAtlas
