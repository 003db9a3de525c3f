--- Turns each table and cell that does not escape into plain variables, one for each key.
---
--- A table that is given to `move` does not escape, if it has a *form*: a few fields in a list, or under short names.
--- The node then has those fields as its inputs, and in its `detail` the number of each part's form. A part that is
--- a bare value has none.
local Chart = require "grundy.script.ir.chart"

--- As in csrc/script/native/abi.h and csrc/script/program.h.
local MOST_FIELDS, LONGEST_NAME, MOST_FORMS = 8, 15, 15

local MOST_KEYS = 32

local MAKES = { new_table = true, new_list = true, new_cell = true }
local USES = { get = true, set = true, cell_get = true, cell_set = true }

---@class grundy.Scalars
---@field variables table<integer|string, table> by key
---@field keys (integer|string)[] those that are ever set
---@field is_moved? boolean
---@field form? integer

--- The key that a node uses, if it is constant. A cell has the key 1.
---@param node grundy.Term
---@return integer|string|nil
local function key_of(node)
  if node.op == "cell_get" or node.op == "cell_set" then return 1 end
  local key = node[2].op == "constant" and node[2].detail
  return (math.type(key) == "integer" or type(key) == "string") and key or nil
end

---@param scalars grundy.Scalars
---@param key integer|string
local function add_key(scalars, key)
  if not scalars.variables[key] then scalars.variables[key], scalars.keys[#scalars.keys + 1] = {}, key end
end

--- The number of the form with those keys, which it sorts; nil if there can be none. `forms` has the keys of each.
---@param forms table
---@param keys (integer|string)[]
---@return integer?
local function form_for(forms, keys)
  local words = {}
  for _, key in ipairs(keys) do
    local fits = type(key) == "string" and #key <= LONGEST_NAME or type(key) == "number" and key >= 1 and key <= #keys
    if not fits or type(key) ~= type(keys[1]) then return nil end
  end
  table.sort(keys)
  for i, key in ipairs(keys) do words[i] = ("%q"):format(key) end
  local name = table.concat(words, ",")
  if not forms[name] and #keys > 0 and #keys <= MOST_FIELDS and #forms < MOST_FORMS then
    forms[#forms + 1], forms[name] = keys, #forms + 1
  end
  return forms[name]
end

--- For each part of a move: its number, the place of its first input, and the count of those.
---@param move grundy.Term
---@param forms table
---@return fun(): integer?, integer, integer
local function parts_of(move, forms)
  local part, place, count = 0, 1, 0
  return function()
    part, place = part + 1, place + count
    count = move.detail[part] and #forms[move.detail[part]] or 1
    return place <= (move.field_count or #move) and part or nil, place, count
  end
end

---@param chart grundy.Chart
---@param whole grundy.Whole
---@return table<grundy.Term, grundy.Scalars>
local function find_unescaped(chart, whole)
  local found, made = {}, {}
  chart:each(function(node)
    if not MAKES[node.op] or node.is_open then return end
    found[node], made[#made + 1] = { variables = {}, keys = {} }, node
    for i = 1, #node do add_key(found[node], i) end
  end)
  if #made == 0 then return found end
  chart:each(function(node)
    local is_safe = {}
    local key = USES[node.op] and found[node[1]] and key_of(node)
    if key and (node.op == "set" or node.op == "cell_set") then add_key(found[node[1]], key) end
    is_safe[1] = key
    if node.op == "move" then
      for part, place in parts_of(node, whole.forms) do
        is_safe[place] = not node.detail[part] and found[node[place]]
        if is_safe[place] then is_safe[place].is_moved = true end
      end
    end
    for i = 1, #node do
      if not is_safe[i] then found[node[i]] = nil end
    end
  end)
  for _, node in ipairs(made) do
    local scalars = found[node]
    if scalars and scalars.is_moved then scalars.form = form_for(whole.forms, scalars.keys) end
    if scalars and (#scalars.keys > MOST_KEYS or scalars.is_moved and not scalars.form) then found[node] = nil end
  end
  return found
end

--- Says whether it found any.
---@param chart grundy.Chart
---@param whole grundy.Whole
---@return boolean
local function replace(chart, whole)
  local found = find_unescaped(chart, whole)
  if not next(found) then return false end

  ---@param move grundy.Term
  local function spread_parts(move)
    local inputs, forms = {}, {}
    for part, place, count in parts_of(move, whole.forms) do
      local scalars = not move.detail[part] and found[move[place]]
      forms[part] = scalars and scalars.form or move.detail[part]
      if scalars then
        for _, key in ipairs(scalars.keys) do inputs[#inputs + 1] = chart:read(scalars.variables[key]) end
      else
        table.move(move, place, place + count - 1, #inputs + 1, inputs)
      end
    end
    table.move(inputs, 1, #inputs, 1, move).detail = forms
  end

  chart:rewrite(function(node)
    if node.op == "move" then return spread_parts(node) end
    local made = found[node]
    for _, key in ipairs(made and made.keys or {}) do
      chart:write(made.variables[key], type(key) == "number" and node[key] or Chart.constant(nil))
    end
    if made then return false end
    local used = USES[node.op] and found[node[1]]
    if not used then return nil end
    local variable = used.variables[key_of(node) or 0]
    if node.op == "get" or node.op == "cell_get" then
      return variable and chart:read(variable) or Chart.constant(nil)
    end
    chart:write(variable, node[#node])
    return false
  end)
  chart:bind_variables()
  chart:tidy()
  return true
end

return { replace = replace, parts_of = parts_of }
