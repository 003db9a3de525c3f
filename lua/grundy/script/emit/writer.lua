--- Writes the C for one function: its operands, its variables, and what is known of their types.
---
--- A register's type is "int", "string", "table", a known function such as "builtin math.min", or nil if it
--- is not known. Arithmetic *assumes* that an unknown operand is an integer, and gives up if it is not,
--- which makes the code several times shorter. "real" is an unknown type of which that is not assumed.

--- What the functions of one program share.
---@class grundy.Output
---@field sites { unit: grundy.Unit, line: integer }[] the places that may be blamed for giving up
---@field data string[] definitions of constants
---@field upvalue_types table<grundy.Body, table<integer, string>>

--- A unit as one program has it.
---@class grundy.Member
---@field number integer
---@field unit grundy.Unit
---@field types table<integer, string> by slot, on which all its closures agree; "unresolved" if any is
---@field is_moves? boolean

---@class grundy.Writer
---@field output grundy.Output
---@field member grundy.Member
---@field body grundy.Body
---@field instruction grundy.Instruction the one being written
---@field types grundy.Facts before it, and then after it
---@field lines string[] its code
---@field declarations table<string, true>
---@field float_loops table<grundy.Instruction, boolean> the numeric loops that may count in floats
---@field most_values integer that the array `values` must hold
---@field _sites table<integer, integer>
---@field _constants table<string, string>
local Writer = {}
Writer.__index = Writer

--- As in csrc/script/native/abi.h.
local SHORT_STRING, LONG_STRING = 16, 15
Writer.LONGEST_SHORT = 15

local SPARE_VALUES = 8

---@param output grundy.Output
---@param member grundy.Member
---@param body grundy.Body
---@return grundy.Writer
function Writer.new(output, member, body)
  return setmetatable({ output = output, member = member, body = body, declarations = {}, most_values = 1, _sites = {},
    _constants = {}, float_loops = {} }, Writer)
end

---@param member integer
---@param body integer
---@return string
function Writer.name_of(member, body) return ("f%d_%d"):format(member, body) end

---@param format string
---@param ... any
function Writer:add(format, ...) self.lines[#self.lines + 1] = format:format(...) end

---@param format string
---@param ... any
function Writer:declare(format, ...) self.declarations[format:format(...)] = true end

--- The number of the current line among the program's sites.
---@return integer
function Writer:site()
  local line, sites = self.instruction.line, self.output.sites
  if not self._sites[line] then
    sites[#sites + 1] = { unit = self.member.unit, line = line }
    self._sites[line] = #sites
  end
  return self._sites[line]
end

--- A user's string reaches C only as numbers.
---@param self grundy.Writer
---@param value string
---@return string
local function string_constant(self, value)
  if #value <= Writer.LONGEST_SHORT then
    local tag, bits = ("<i8i8"):unpack(("Bc15"):pack(SHORT_STRING + #value, value))
    return ("GR_ANY(0x%xULL, 0x%xULL)"):format(tag, bits)
  end
  if not self._constants[value] then
    local data = self.output.data
    self._constants[value] = "text" .. #data
    data[#data + 1] = ("static const unsigned char text%d[] = {%s};")
      :format(#data, (value:gsub(".", function(letter) return letter:byte() .. "," end)))
  end
  return ("GR_ANY(0x%xULL, %s)"):format(#value << 8 | LONG_STRING, self._constants[value])
end

--- The C and the type of a path's value, unless only running the rule can follow it.
---@param path any
---@return string?
---@return string? type
function Writer:captured(path)
  local kind = type(path) == "table" and self.member.types[path.slot]
  if kind == false or kind == "unresolved" then return nil end
  return (kind == "int" and "GR_INT(captured[%d].bits)" or "captured[%d]"):format(path.slot), kind
end

--- The C and the type of an operand.
---@param operand grundy.Operand
---@return string
---@return string? type
function Writer:value(operand)
  if type(operand) == "number" then return "r" .. operand, self.types[operand] end
  local upvalue, constant = operand.upvalue, operand.constant
  if upvalue then
    local code, kind = self:captured(self.body.known_upvalues[upvalue])
    if code then return code, kind end
    code = ("self->upvalues[%d]"):format(upvalue - 1)
    if self.body.shared_upvalues[upvalue] then return ("SHARED(%s)"):format(code) end
    return code, self.output.upvalue_types[self.body][upvalue]
  end
  if math.type(constant) == "integer" then return ("GR_INT(0x%xULL)"):format(constant), "int" end
  if math.type(constant) then
    return ("GR_ANY(GR_FLOAT, 0x%xULL)"):format((("<i8"):unpack(("<d"):pack(constant)))), "real"
  end
  if type(constant) == "string" then return string_constant(self, constant), "string" end
  return constant == nil and "GR_NONE" or constant and "GR_BOOL(1)" or "GR_BOOL(0)"
end

--- An operand's C alone.
---@param operand grundy.Operand
---@return string
function Writer:any(operand) return (self:value(operand)) end

---@param operand grundy.Operand
---@return string?
function Writer:type_of(operand) return (select(2, self:value(operand))) end

---@param operand grundy.Operand
---@return integer?
function Writer.integer_in(operand)
  return type(operand) == "table" and math.type(operand.constant) == "integer" and operand.constant or nil
end

--- An integer operand as a uint64_t.
---@param operand grundy.Operand
---@return string
function Writer:bits(operand)
  local integer = Writer.integer_in(operand)
  return integer and ("0x%xULL"):format(integer) or self:any(operand) .. ".bits"
end

--- A closure may change a shared register at any call, so nothing is ever known of one.
---@param register integer
---@param kind? string
function Writer:set_type(register, kind) self.types[register] = not self.body.shared[register] and kind or nil end

---@param register integer
---@param kind? string
---@param format string
---@param ... any
function Writer:assign(register, kind, format, ...)
  self:add("r%d = %s;", register, format:format(...))
  self:set_type(register, kind)
end

--- Makes sure that the operands are integers from here on, unless that should not be assumed of them all.
---@param ... grundy.Operand
---@return boolean
function Writer:assume_integers(...)
  for _, operand in ipairs { ... } do
    local kind = self:type_of(operand)
    if kind ~= "int" and (kind or self.member.unit.has_floats) then return false end
  end
  for _, operand in ipairs { ... } do
    if not self:type_of(operand) then
      self:add("if (!IS_INT(%s)) goto not_integer;", self:any(operand))
      self:set_type(operand --[[@as integer]], "int")
    end
  end
  return true
end

--- A condition that the operands are all integers.
---@param ... grundy.Operand
---@return string
function Writer:are_integers(...)
  local tests = {}
  for _, operand in ipairs { ... } do
    if self:type_of(operand) ~= "int" then tests[#tests + 1] = ("IS_INT(%s)"):format(self:any(operand)) end
  end
  return #tests > 0 and table.concat(tests, " && ") or "1"
end

--- Whether the last input may stand for any number of values. A call that surely has one result has said so.
---@return boolean
function Writer:is_open() return self.instruction.is_open and not self.types.has_one_result or false end

--- Puts the inputs from `first` on in an array. Returns the C for that array and its length.
---@param first integer
---@return string
function Writer:gather(first)
  local inputs = self.instruction.inputs
  local count = #inputs - first + 1
  for i = first, #inputs do self:add("values[%d] = %s;", i - first, self:any(inputs[i])) end
  self.most_values = math.max(self.most_values, self:is_open() and count + SPARE_VALUES or count)
  if not self:is_open() then return ("values, %d"):format(count) end
  self:declare "const gr_any *gathered;"
  self:add("gathered = core.gather(run, values, %d, %d);", count - 1, count + SPARE_VALUES)
  return "gathered, run->count"
end

--- A statement that jumps. Every loop has a jump backwards, which is where limits are obeyed.
---@param target integer
---@return string
function Writer:jump(target)
  local length = self.instruction.place - target + 1
  return length > 0 and ("{ SPEND(%d); goto at%d; }"):format(length, target) or ("goto at%d;"):format(target)
end

return Writer
