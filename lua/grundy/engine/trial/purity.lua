--- Calls rules again on the states of a sample, to see that they give the same answers.
local Atlas = require "grundy.support.atlas"
local core = require "grundy.core"
local measures = require "grundy.engine.measures"
local Sample = require "grundy.engine.trial.sample"
local text = require "grundy.support.text"

--- A rule that tosses a coin for one state may well agree with itself once. So a few states are asked about often.
local ROUNDS, FEW_STATES, ROUNDS_FOR_FEW = 2, 8, 24

local key_of = Atlas.key_of

---@param a grundy.Sum[]
---@param b grundy.Sum[]
---@return grundy.Sum? # one that only `a` has
local function lacking(a, b)
  local is_in_b = {}
  for _, option in ipairs(b) do is_in_b[key_of(option)] = true end
  for _, option in ipairs(a) do
    if not is_in_b[key_of(option)] then return option end
  end
end

--- How a rule's second answer differs from its first. The order of options decides no value.
---@param name string
---@param first any
---@param second any
---@return string?
local function difference(name, first, second)
  if name == "moves" then
    local option = lacking(first, second) or lacking(second, first)
    return option and ("one call gave a move to %s, and another did not"):format(measures.shown(option))
  end
  if name == "result" then
    if (first or "") == second then return nil end
    return ("one call gave %s, and another %s"):format(first or nil, second ~= "" and second or nil)
  end
  if key_of(first) == key_of(second) then return nil end
  return ("one call gave %s, and another %s"):format(measures.shown(first), measures.shown(second))
end

---@param sample grundy.Sample
---@param node grundy.SampleNode
---@return grundy.Fault?
local function ask_again(sample, node)
  for _, name in ipairs { "result", "moves", "split", "canonical" } do
    local was_asked = sample.definition[name] and node[name] ~= nil and not (name == "moves" and node.result)
    local again = was_asked and sample:call(name, node)
    local how = again and difference(name, node[name], again)
    if how then
      return { rule = name, node = node, message = ("`%s` is not pure: for the state %s, %s")
        :format(name, text.brief(core.decode(node.code)), how) }
    end
  end
end

--- Asks about the states from number `first` on, in another order than before, since an impure rule may depend on
--- what it was asked last. Returns the fault of the smallest state that shows one.
---@param sample grundy.Sample
---@param first integer
---@return grundy.Fault?
return function(sample, first)
  local fault
  local nodes = table.move(sample.nodes, first, #sample.nodes, 1, {})
  table.sort(nodes, Sample.is_smaller)
  local function go_round(count, rounds)
    for round = 1, rounds do
      for i = 1, count do
        local node = nodes[round % 2 == 1 and i or count + 1 - i]
        if not sample:can_pay() then return end
        fault = (not fault or Sample.is_smaller(node, fault.node)) and ask_again(sample, node) or fault
      end
    end
  end
  go_round(math.min(#nodes, FEW_STATES + 1 - first), ROUNDS_FOR_FEW)
  go_round(#nodes, ROUNDS)
  return fault
end
