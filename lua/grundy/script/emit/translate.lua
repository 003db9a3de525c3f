--- Writes a C program for some units: one C function for each Lua function, with a variable for each register.
local calls = require "grundy.script.emit.calls"
local core = require "grundy.core"
local flow = require "grundy.script.inspect.flow"
local loops = require "grundy.script.emit.loops"
local operations = require "grundy.script.emit.operations"
local Writer = require "grundy.script.emit.writer"

local HEAD = "static gr_any %s(gr_run *run, const gr_closure *self, const gr_any *arguments, size_t count)"
local NANOSECONDS_PER_CALL = 10

---@param a? string
---@param b? string
---@return string?
local function join(a, b) return (a == "real" or b == "real") and "real" or nil end

--- The code of each instruction that can be reached, and the place that follows it.
---@param w grundy.Writer
---@param entry grundy.Facts
---@return table<integer, string[]>
---@return table<integer, integer>
local function write_instructions(w, entry)
  local code, following = {}, {}
  flow(w.body.instructions, entry, function(instruction, types)
    local kind, place = instruction.kind, instruction.place
    w.instruction, w.types, w.lines = instruction, types, {}
    types.has_one_result, types.gives_one_result = types.gives_one_result, nil
    following[place] = (operations[kind] or calls[kind] or loops[kind])(w, instruction) or instruction.next
    types.has_one_result = nil
    code[place] = w.lines
    return following[place]
  end, join)
  return code, following
end

--- A parameter called `move` is only expected to be that function. The code checks.
---@param w grundy.Writer
---@return grundy.Facts
local function entry_types(w)
  local body, types = w.body, {}
  for register = 0, body.prototype.parameters - 1 do
    local is_move = body.prototype.parameter_names[register + 1] == "move"
      or w.member.is_moves and body.number == 1 and register == 1
    types[register] = is_move and not body.shared[register] and "move" or nil
  end
  return types
end

---@param w grundy.Writer
---@param text string[]
local function write_function(w, text)
  local body = w.body
  local code, following = write_instructions(w, entry_types(w))
  w.instruction, w.lines = body.instructions[1], text
  w:add(HEAD .. " {", Writer.name_of(w.member.number, body.number))
  w:add("const gr_any *captured = self->captured; gr_any values[%d];", w.most_values)
  for register = 0, body.prototype.registers do
    local given = register < body.prototype.parameters
      and (" = count > %d ? arguments[%d] : GR_NONE"):format(register, register)
    w:add("gr_any r%d%s;", register, given or "")
    if body.shared[register] then w:add("gr_variable *shared%d = 0;", register) end
  end
  for declaration in pairs(w.declarations) do w:add("%s", declaration) end
  w:add("ENTER(%d, %d);", w:site(), NANOSECONDS_PER_CALL)
  local expected = 1
  for place in ipairs(body.instructions) do
    if code[place] then
      if expected and expected ~= place then w:add("goto at%d;", expected) end
      w:add("at%d:; %s", place, table.concat(code[place], "\n"))
      expected = following[place]
    end
  end
  w:add("not_integer: give_up(run, %d, GR_NOT_INTEGER);", w:site())
  w:add("left_to_lua: give_up(run, %d, GR_LEFT_TO_LUA); }", w:site())
end

--- The program exports `grundy_program`, whose list of functions is in the order of the members.
---@param members grundy.Member[]
---@return string source
---@return { unit: grundy.Unit, line: integer }[] sites
return function(members)
  local output, functions, outermost = { sites = {}, data = {}, upvalue_types = {} }, {}, {}
  for i, member in ipairs(members) do
    outermost[i] = Writer.name_of(i, 1)
    for _, body in ipairs(member.unit.bodies) do
      -- A function whose making cannot be reached has no types for its upvalues, and is left out.
      if body.number == 1 or output.upvalue_types[body] then
        core.poll()
        output.data[#output.data + 1] = HEAD:format(Writer.name_of(i, body.number)) .. ";"
        write_function(Writer.new(output, member, body), functions)
      end
    end
  end
  return table.concat({
    (core.prelude():gsub('#include "[^"]*"', "")),
    table.concat(output.data, "\n"),
    table.concat(functions, "\n"),
    ("static gr_code *const outermost[] = {%s};"):format(table.concat(outermost, ", ")),
    "gr_code *const *grundy_program(const gr_services *services) { core = *services; return outermost; }\n",
  }, "\n"), output.sites
end
