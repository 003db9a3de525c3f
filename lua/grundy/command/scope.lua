--- The names that the REPL knows, and completing them.
local catalogue = require "grundy.games"
local Game = require "grundy.objects.game"
local grundy = require "grundy"
local input = require "grundy.command.input"
local lazy = require "grundy.support.lazy"
local terminal = require "grundy.command.terminal"
local text = require "grundy.support.text"

local help = lazy "grundy.command.help"
local match = lazy "grundy.command.match"
local topics = lazy "grundy.command.topics"

local scope = {}

--- `load` is a name of both Lua and grundy. A path alone means a rule script.
---@param source any
---@param ... any
---@return any ...
local function load_either(source, ...)
  local is_path = type(source) == "string" and select("#", ...) == 0 and input.is_path(source)
  local is_lua = not is_path or load(source) and source:find("[%s(=]") and not source:find("%.lua$")
  if is_lua then return load(source, ...) end
  return grundy.load(source)
end

local OWN = {
  grundy = grundy,
  load = load_either,
  help = function(...) terminal.say(help(scope.OWN, ...)) end,
  play = function(position, options) match.play(position, options) end,
}
scope.OWN = OWN

--- A fresh table of globals. What the user sets in it is hidden from rule scripts, so that they
--- behave here as anywhere.
---@return table
function scope.new()
  local globals = setmetatable({}, {
    __index = function(_, name)
      ---@type any
      local value = OWN[name]
      if value == nil then value = _G[name] end
      if value == nil and type(name) == "string" then
        value = catalogue.IS_LISTED[name] and grundy.games[name] or grundy[name]
      end
      return value
    end,
  })
  globals._G = globals
  return globals
end

--- Gives each game with no name that of its variable, so that its positions print as one types them. Only the
--- variables that an entry mentions are looked at, since there may be very many.
---@param globals table
---@param entry string
function scope.name_games(globals, entry)
  for name in entry:gmatch("[%a_][%w_]*") do
    local value = rawget(globals, name)
    if Game.is_game(value) and not value.name and name ~= "_" then value.name = name end
  end
end

--- The public fields and methods of a value. Nothing of the user's runs.
---@param value any
---@return string[]
function scope.members(value)
  local seen = {}
  local function add(fields)
    for name in next, type(fields) == "table" and fields or {} do
      if type(name) == "string" and name:find("^%a[%w_]*$") then seen[name] = true end
    end
  end
  add(value)
  local class = debug.getmetatable(value) or {}
  add(class.__index)
  for _, name in ipairs(rawequal(value, grundy.games) and catalogue.NAMES or {}) do seen[name] = true end
  for _, name in ipairs(class.__name and topics.methods_of(class.__name) or {}) do seen[name] = true end
  return text.sorted_keys(seen)
end

---@param globals table
---@return string[]
function scope.names(globals)
  local seen = {}
  for _, holder in ipairs { globals, OWN, _G, grundy, grundy.games } do
    for _, name in ipairs(scope.members(holder)) do seen[name] = true end
  end
  return text.sorted_keys(seen)
end

--- The value of a chain of names such as `grundy.games.nim`, or nil.
---@param globals table
---@param chain string
---@return any
local function value_at(globals, chain)
  local value = globals
  for name in chain:gmatch("[%w_]+") do
    if type(value) ~= "table" then return nil end
    value = value[name]
  end
  return value
end

--- The names that can follow an expression and a dot or colon. A call is never run, so what it
--- returns is known only by the name that is called.
---@param globals table
---@param before string the line up to the dot or colon
---@return string[]
local function names_after(globals, before)
  local caller = before:match("^(.-)%s*%b()$") or before:match("^(.-)%s*%b{}$") or before:match('^(.-)%s*%b""$')
  local class = caller and topics.result_of(caller:match("[%w_]*$"))
    or (caller or before:find("%.to$")) and "grundy.position"
  if class then return topics.methods_of(class) end
  local chain = before:match("[%a_][%w_.]*$")
  return chain and scope.members(value_at(globals, chain)) or {}
end

--- A completer of globals, fields and methods.
---@param globals table
---@return grundy.Completer
function scope.completer(globals)
  return function(line, from)
    local stem_at, stem = line:match("()([%w_]*)$")
    local before = line:sub(1, stem_at - 1):match("^(.*[^.])[.:]$")
    local names, candidates = before and names_after(globals, before) or scope.names(globals), {}
    -- Readline only lists names that have no first letter in common, so these need no prefix.
    if stem == "" and #names > 1 and names[1]:byte() ~= names[2]:byte() then return names end
    for _, name in ipairs(names) do
      if name:sub(1, #stem) == stem then candidates[#candidates + 1] = line:sub(from, stem_at - 1) .. name end
    end
    return candidates
  end
end

return scope
