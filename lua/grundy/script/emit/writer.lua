--- Writes the C for one chart. A value is the variable `bN` for its bits, and `tN` for its tag unless its type
--- tells that.
local types = require "grundy.script.ir.types"

---@class grundy.Writer
---@field output grundy.Output
---@field lines string[]
---@field numbers table<grundy.Term, integer>
---@field variables string[]
---@field exits table<string, string> by a label, the code that gives up there
---@field labels string[] those, in order
---@field most_values integer that the array `values` must hold
local Writer = {}
Writer.__index = Writer

--- As in csrc/script/native/abi.h.
local SHORT_STRING, LONG_STRING, LONGEST_SHORT = 0x80, 0xc0, 15

local SPARE_VALUES = 8

local TAGS = {
  [types.NIL] = "GR_NIL", [types.FALSE] = "GR_FALSE", [types.TRUE] = "GR_TRUE", [types.INTEGER] = "GR_INTEGER",
  [types.FLOAT] = "GR_FLOAT", [types.TABLE] = "GR_TABLE", [types.FUNCTION] = "GR_FUNCTION", [types.MOVE] = "GR_MOVE",
  [types.POINTER] = "GR_OPAQUE",
}

---@param output grundy.Output
---@return grundy.Writer
function Writer.new(output)
  return setmetatable({ output = output, lines = {}, numbers = {}, variables = {}, exits = {}, labels = {},
    most_values = 1 }, Writer)
end

--- The tag and bits of a string. A user's text reaches C only as numbers.
---@param output grundy.Output
---@param value string
---@return string
---@return string
function Writer.text(output, value)
  if #value <= LONGEST_SHORT then
    local tag, bits = ("<i8i8"):unpack(("Bc15"):pack(SHORT_STRING + #value, value))
    return ("0x%xULL"):format(tag), ("0x%xULL"):format(bits)
  end
  local data = output.data
  if not output.texts[value] then
    output.texts[value] = "text" .. #data
    data[#data + 1] = ("static const unsigned char text%d[] = {%s};")
      :format(#data, (value:gsub(".", function(letter) return letter:byte() .. "," end)))
  end
  return ("0x%xULL"):format(#value << 8 | LONG_STRING), "((uint64_t)" .. output.texts[value] .. ")"
end

---@param node grundy.Term
---@return integer
function Writer:number(node)
  local number = self.numbers[node]
  if number then return number end
  number = #self.variables + 1
  local set = types.of(node)
  self.numbers[node] = number
  self.variables[number] = ((TAGS[set] or set == types.BOOLEAN) and "b#" or "b#, t#"):gsub("#", number)
  return number
end

---@param node grundy.Term
---@return string tag
---@return string bits
function Writer:value(node)
  local set, value = types.of(node), node.detail
  if node.op ~= "constant" then
    local number = self:number(node)
    return TAGS[set] or set == types.BOOLEAN and ("(GR_FALSE + b%d)"):format(number) or "t" .. number, "b" .. number
  end
  if set == types.STRING then return Writer.text(self.output, value) end
  local bits = set == types.FLOAT and ("<i8"):unpack(("<d"):pack(value)) or set == types.INTEGER and value
    or value and 1 or 0
  return TAGS[set], ("0x%xULL"):format(bits)
end

--- A statement that gives up.
---@param site integer
---@param cause string
---@return string
function Writer:give_up(site, cause)
  local label = cause .. site
  if not self.exits[label] then
    self.exits[label], self.labels[#self.labels + 1] = ("give_up(run, %d, %s);"):format(site, cause), label
  end
  return ("goto %s;"):format(label)
end

--- The C that puts some inputs of a node in an array, and then that for the array and its length.
---@param node grundy.Term
---@param first integer
---@param last? integer
---@return string
---@return string
function Writer:gather(node, first, last)
  local stores, count = {}, (last or #node) - first + 1
  for i = 1, count do stores[i] = ("STORE(values[%d], %s, %s), "):format(i - 1, self:value(node[first + i - 1])) end
  self.most_values = math.max(self.most_values, node.is_open and count + SPARE_VALUES or count)
  if not node.is_open then return table.concat(stores), ("values, %d"):format(count) end
  return ("%sgathered = core.gather(run, values, %d, %d), ")
    :format(table.concat(stores), count - 1, count + SPARE_VALUES),
    "gathered, run->count"
end

--- Adds the code of a template; see templates.lua. A tag that the type tells is written to `ignored`.
---@param node grundy.Term
---@param template string
function Writer:add(node, template)
  local stores = ""
  local code = template:gsub("%$(%u+)", function(word)
    if word == "D" then return tostring(node.detail) end
    if word == "SITE" then return ("run->site = %d,"):format(node.site) end
    local array
    stores, array = self:gather(node, word == "REST" and 2 or 1)
    return array
  end):gsub("!(GR_[%u_]+)%f[^%w_(]", function(cause) return self:give_up(node.site, cause) end)
    :gsub("([$#@])(%d+)", function(mark, index)
      local tag, bits = self:value(index == "0" and node or node[tonumber(index)])
      if mark == "#" then return index == "0" and tag:sub(1, 1) ~= "t" and "ignored" or tag end
      return mark == "$" and bits or ("GR_ANY(%s, %s)"):format(tag, bits)
    end)
  self.lines[#self.lines + 1] = stores .. code
end

return Writer
