--- The library's own functions that compiled rules can call. The compiler knows them by identity.
local natives = {}

--- For each: its name among the builtins of csrc/script/native/library.
---@type table<function, string>
natives.builtins = {}

--- For each function that `grundy.memo` has returned: the one that it remembers.
---@type table<function, function>
natives.remembered = setmetatable({}, { __mode = "k" })

--- Raising this makes each of those forget its results, before it is next called from Lua.
natives.memo_epoch = 0

--- Says that these functions of a module, as users get them, are builtins.
---@param prefix string
---@param module table<string, any>
---@param names string[]
function natives.add(prefix, module, names)
  for _, name in ipairs(names) do natives.builtins[module[name]] = prefix .. "." .. name end
end

return natives
