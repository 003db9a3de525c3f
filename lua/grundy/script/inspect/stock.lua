--- Which functions are Lua's own, whatever names a program has given them.
local core = require "grundy.core"
local natives = require "grundy.support.natives"

local stock = {}

local pairs_in_order, next_in_order
stock.base, stock.string, stock.string_metamethods, pairs_in_order, next_in_order = core.stock()

local BUILTINS = core.builtins()
BUILTINS[pairs_in_order], BUILTINS[next_in_order] = "pairs", "next"

--- The name of a function that compiled rules can call.
---@param value any
---@return string?
function stock.builtin(value) return BUILTINS[value] or natives.builtins[value] end

--- `pairs` and `next`, with what stands in for them while a rule runs.
---@type table<any, true>
stock.TRAVERSALS = { [stock.base.pairs] = true, [stock.base.next] = true, [pairs_in_order] = true,
  [next_in_order] = true }

return stock
