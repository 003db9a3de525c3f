--- A script's rules as the checker calls them: with the order of keys that a search has, and giving plain states.
local core = require "grundy.core"
local natives = require "grundy.support.natives"

--- The checker knows nothing of `grundy.constant`.
---@param state any
---@return any
local function plain(state)
  local code = type(state) == "table" and state ~= natives.nothing and core.encode(state)
  return code and core.decode(code) or state
end

--- Grundy 0.1 numbered a rule's options as they came under Lua's own order of keys. This rule lists them so, and
--- fails unless they are the same options as a search has.
---@param vigil grundy.Vigil
---@param moves function
---@return function
local function in_luas_order(vigil, moves)
  local function key_of(...)
    local codes = {}
    for i = 1, select("#", ...) do codes[i] = core.encode((select(i, ...))) or "" end
    table.sort(codes, core.precedes)
    return table.concat(codes)
  end
  return function(state, move)
    local is_option, is_given, copy = {}, {}, plain(state)
    vigil:call(moves, state, function(...) is_option[key_of(...)] = true end)
    local returned = moves(copy, function(...)
      is_given[key_of(...)] = assert(is_option[key_of(...)], "the options depend on the order of `pairs`")
      move(...)
    end)
    for key in pairs(is_option) do assert(is_given[key], "the options depend on the order of `pairs`") end
    return returned
  end
end

---@param rules grundy.Rules
---@param is_old? boolean the options are to be numbered as grundy 0.1 did
---@return function moves
---@return function? split
---@return function? canonical
return function(rules, is_old)
  local definition, inspector = rules.definition, rules.backend.inspector
  if not inspector then return definition.moves, definition.split, definition.canonical end
  local vigil = inspector.vigil
  vigil:check()
  local as_given = inspector.has_constants and plain or function(state) return state end
  local function hint(rule) return rule and function(state) return as_given((vigil:call(rule, state))) end end
  local function moves(state, move)
    return vigil:call(definition.moves, state, not inspector.has_constants and move or function(...)
      local states = table.pack(...)
      for i = 1, states.n do states[i] = plain(states[i]) end
      move(table.unpack(states, 1, states.n))
    end)
  end
  return is_old and in_luas_order(vigil, definition.moves) or moves, hint(definition.split), hint(definition.canonical)
end
