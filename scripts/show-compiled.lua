-- show-compiled.lua [--c] SCRIPT [ARGUMENT...]: runs a rule script or a program until it has made a game in Lua, and
-- prints the intermediate form of that game's rules, or with --c the C that is written for them.
local emit = require "grundy.script.emit"
local grundy = require "grundy"
local programs = require "grundy.script.build.programs"
local show = require "grundy.script.ir.show"
local Survey = require "grundy.script.inspect.survey"

local wants_c = arg[1] == "--c" and table.remove(arg, 1)
local path = assert(table.remove(arg, 1), "name a script")

local function print_chart(chart, routine)
  print(("-- unit %d, line %d\n%s\n"):format(routine.member.number, routine.body.prototype.first_line, show(chart)))
end

local function print_rules(definition)
  local rules, roots = {}, {}
  for index, name in ipairs { "moves", "split", "canonical", "weight", "result" } do
    rules[index] = type(definition) == "table" and definition[name] or index == 1 and definition or nil
    roots[#roots + 1] = rules[index]
  end
  local program = programs.for_survey(Survey.new(roots), rules)
  local source = emit(program.members, program.has_metatables, not wants_c and print_chart or nil)
  if wants_c then print(source) end
  os.exit()
end

grundy.game, grundy.heap, _G.grundy = print_rules, print_rules, grundy
dofile(path)
