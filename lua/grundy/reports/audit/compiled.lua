--- Compares what a script's compiled rules answer with what they answer in Lua.
local core = require "grundy.core"

local NAMES = { "moves", "split", "canonical", "weight", "result" }

--- The same text for the same states in any order.
---@param states any[]
---@param code_of fun(state: any): string?
---@return string
local function unordered(states, code_of)
  local codes = {}
  for i, state in ipairs(states) do codes[i] = code_of(state) end
  table.sort(codes)
  return assert(core.encode(codes))
end

---@param option any[]
---@return string
local function option_code(option) return unordered(option, core.encode) end

---@param name string
---@param answer any from `core.try_rule`
---@return any
local function comparable(name, answer)
  return type(answer) == "number" and answer or unordered(answer, name == "moves" and option_code or core.encode)
end

--- The first callback that has been asked about a state, and answers otherwise when it is compiled. This
--- compiles the rules, unless the option `compile` is "never".
---@param backend grundy.Backend
---@param node grundy.Node
---@return string? name
return function(backend, node)
  if backend.is_native then return nil end
  local state = core.decode(node.code)
  for index, name in ipairs(NAMES) do
    local was_asked = backend.record.rules[index] and node[name] ~= nil and not (name == "moves" and node.result)
    local compiled = was_asked and core.try_rule(backend.script, name, state, true)
    local plain = compiled and core.try_rule(backend.script, name, state, false)
    if compiled and comparable(name, compiled) ~= comparable(name, plain) then return name end
  end
end
