--- Reads what `string.dump` writes. The format is internal to Lua, so any other header is refused.

--- One `function ... end` of the source.
---@class grundy.Prototype
---@field first_line integer
---@field parameters integer
---@field is_vararg boolean
---@field registers integer
---@field words integer[] the instructions, undecoded
---@field lines integer[] of each; empty if the function was stripped
---@field constants any[] from 0
---@field upvalues grundy.Upvalue[]
---@field children grundy.Prototype[]
---@field parameter_names string[]

---@class grundy.Upvalue
---@field is_local boolean it is a register of the function around, and not one of that one's upvalues
---@field index integer from 0
---@field name? string

local HEADER = "\27Lua\x54\0\x19\x93\r\n\x1a\n\4\8\8" .. ("<i8d"):pack(0x5678, 370.5)
local FALSE, TRUE, INTEGER, FLOAT, SHORT_STRING, LONG_STRING = 1, 17, 3, 19, 4, 20
local LINE_IS_LISTED = -128

---@param dump string
---@return grundy.Prototype? # nil for a format other than that of Lua 5.4 on a little-endian machine
return function(dump)
  if dump:sub(1, #HEADER) ~= HEADER then return nil end
  local at = #HEADER + 2

  local function take(format)
    local value
    value, at = string.unpack(format, dump, at)
    return value
  end

  local function size()
    local number = 0
    repeat
      local byte = take "B"
      number = number << 7 | byte & 0x7f
    until byte >= 0x80
    return number
  end

  local function text()
    local length = size()
    return length > 0 and take("c" .. length - 1) or nil
  end

  local function list(read)
    local items = {}
    for i = 1, size() do items[i] = read() end
    return items
  end

  local function constant()
    local tag = take "B"
    if tag == FALSE or tag == TRUE then return tag == TRUE end
    if tag == SHORT_STRING or tag == LONG_STRING then return text() end
    return tag == INTEGER and take "<i8" or tag == FLOAT and take "<d" or nil
  end

  local function lines(line)
    local steps, listed = list(function() return take "b" end), {}
    for _ = 1, size() do
      local place = size() + 1
      listed[place] = size()
    end
    for i, step in ipairs(steps) do
      line = step == LINE_IS_LISTED and listed[i] or line + step
      steps[i] = line
    end
    return steps
  end

  local function prototype()
    text() -- the source's name
    local found = { first_line = size(), constants = {} }
    size() -- the last line
    found.parameters, found.is_vararg, found.registers = take "B", take "B" ~= 0, take "B"
    found.words = list(function() return take "<I4" end)
    for i = 0, size() - 1 do found.constants[i] = constant() end
    found.upvalues = list(function() return { is_local = take "B" ~= 0, index = take "Bx" } end)
    found.children = list(prototype)
    found.lines = lines(found.first_line)
    local locals = list(function() return text(), size(), size() end)
    found.parameter_names = table.move(locals, 1, found.parameters, 1, {})
    for i = 1, size() do found.upvalues[i].name = text() end
    return found
  end

  return prototype()
end
