--- Writes the C program for some units. It has a function for each routine that is called and not inlined.
local core = require "grundy.core"
local functions = require "grundy.script.emit.functions"
local Chart = require "grundy.script.ir.chart"
local ir = require "grundy.script.ir"
local marks = require "grundy.script.emit.marks"
local types = require "grundy.script.ir.types"
local Writer = require "grundy.script.emit.writer"

local HEAD = "static gr_any %s(gr_run *run, const gr_closure *self, const gr_any *arguments, size_t count)"

--- The closures of one body get code for what their upvalues are known to be, but only so many times.
local MOST_ROUTINES = 3

--- What the functions of one program share.
---@class grundy.Output
---@field whole grundy.Whole
---@field data string[] definitions of constants
---@field texts table<string, string> the names of the long strings among those
---@field routines grundy.Routine[] that need code
---@field names table<grundy.Routine, string>
---@field of_body table<grundy.Body, table> its routines in a list, and by what they know
local Output = {}
Output.__index = Output

--- The name of a routine's C function, which is then sure to be written.
---@param routine grundy.Routine
---@return string
function Output:name_of(routine)
  if not self.names[routine] then
    self.routines[#self.routines + 1] = routine
    self.names[routine] = "f" .. #self.routines
    self.data[#self.data + 1] = HEAD:format(self.names[routine]) .. ";"
  end
  return self.names[routine]
end

--- What is known about the function that a value is, if it surely is one of the user's.
---@param node grundy.Term
---@return grundy.Routine?
function Output:routine_of(node)
  if node.op ~= "closure" or node.routine then return node.routine end
  local upvalues, words = {}, {}
  for i = 2, #node do
    local input = node[i]
    local known = { type = types.marked(input), routine = self:routine_of(input), builtin = input.builtin,
      is_itself = input.op == "itself" }
    upvalues[i - 1], words[i - 1] = known, ("%d %s %s"):format(known.type, known.routine, known.builtin)
  end
  local routines, key = self.of_body[node.body] or {}, table.concat(words, ",")
  if not routines[key] and #routines >= MOST_ROUTINES then upvalues, key = {}, "nothing" end
  if not routines[key] then
    routines[key] = { member = node.member, body = node.body, upvalues = upvalues }
    routines[#routines + 1] = routines[key]
  end
  self.of_body[node.body], node.routine = routines, routines[key]
  return node.routine
end

---@param output grundy.Output
---@return string
local function forms_of(output)
  local forms = { "{1}" }
  for i, keys in ipairs(output.whole.forms) do
    local names = {}
    for place, key in ipairs(type(keys[1]) == "string" and keys or {}) do
      names[place] = ("{%s, %s}"):format(Writer.text(output, key))
    end
    forms[i + 1] = names[1] and ("{%d, true, {%s}}"):format(#keys, table.concat(names, ", ")) or ("{%d}"):format(#keys)
  end
  return table.concat(forms, ", ")
end

--- The program exports the gr_exports `grundy_program`, whose functions are in the order of the members.
---@param members grundy.Member[]
---@param has_metatables boolean
---@param look? fun(chart: grundy.Chart, routine: grundy.Routine) is shown each chart
---@return string
return function(members, has_metatables, look)
  local whole, code, outermost = ir.whole(members, has_metatables), {}, {}
  local output = setmetatable({ whole = whole, data = {}, texts = {}, routines = {}, names = {}, of_body = {} }, Output)
  for i, member in ipairs(members) do
    if member.is_called_unseen then output:name_of(whole.outermost[i]) end
  end
  for i, routine in ipairs(output.routines) do
    local chart = ir.chart_of(whole, routine)
    if look then look(chart, routine) end
    marks(chart, whole)
    local site = Chart.site_of(routine.member.number, routine.body.prototype.first_line)
    code[i] = ("%s {\n%s\n}"):format(HEAD:format(output.names[routine]), functions(output, routine, chart, site))
  end
  for i, routine in ipairs(whole.outermost) do outermost[i] = output.names[routine] or "0" end
  return table.concat({
    (core.prelude():gsub('#include "[^"]*"', "")),
    table.concat(output.data, "\n"),
    table.concat(code, "\n"),
    ("static gr_code *const outermost[] = {%s};"):format(table.concat(outermost, ", ")),
    ("static const gr_form forms[] = {%s};"):format(forms_of(output)),
    '__attribute__((visibility("default")))',
    ('const gr_exports grundy_program = {&core, outermost, forms, %d};\n'):format(#whole.forms + 1),
  }, "\n")
end
