-- Writes random Lua programs. Each variable and expression has a kind, so that most programs run to their end, and
-- every loop is bounded. In a template, `$int` stands for an expression of that kind, `@int` for a variable of it,
-- and `$block` for statements; `#1` to `#3` are fresh names.
local any = require("spec.fuzz.rules.values").any

local random = math.random

local LITERALS = {
  int = { "0", "1", "2", "3", "(-1)", "7", "127", "128", "(-128)", "65536", "70000", "math.maxinteger",
    "math.mininteger", "LIMIT", "DATA.size", "DATA.rows[2][1]" },
  num = { "0.5", "2.0", "(-1.5)", "1e100", "3", "0.0", "2^53", "math.pi", "math.huge", "HALF" },
  str = { '""', '"a"', '"ab c"', '"15 bytes exactly"', '"fifteen bytes.."', '"a\\0b"', '"12"', "NAME", "DATA.name",
    '"*/ \\" \\\\ %s \\n #include <x>, and more than forty bytes of it"' },
  bool = { "true", "false" },
  any = { "nil", "false", "1", '"a"', "1.0", "DATA.missing", "DATA.rows", "MISSING" },
}

local EXPRESSIONS = {
  int = { "($int + $int)", "($int - $int)", "($int * $int)", "($int // ($int | 1))", "($int % ($int | 1))",
    "($int % 5)", "($int // -3)", "($int & $int)", "($int ~ $int)", "($int << $int)", "($int >> 2)", "(1 << $int)",
    "(- $int)", "(~$int)", "#$str", "#$list", "math.min($int, $int)", "math.max($int, $int, $int)", "math.abs($int)",
    "($bool and $int or $int)", "(($list)[$int] or $int)", "(($list)[1] or 0)", "(($str):byte($int) or -1)",
    "select('#', $many)", "@record.x", "(math.tointeger($num) or 0)", "twice($int)", "fibonacci($int % 12)",
    "(@func($many))", "@record:sum($int)", "(DATA.set[$str] or 0)", "(DATA.rows[$int % 2 + 1][2])" },
  num = { "$int", "($num + $num)", "($num - $int)", "($int * $num)", "($int / $int)", "($num // 2)", "($num % 2.5)",
    "($num ^ 2)", "(- $num)", "math.sqrt($int & 255)", "math.floor($int / 3)", "math.min($num, $num)", "math.abs($num)",
    "($bool and $num or $int)", "(tonumber($str) or $num)", "math.fmod($num, 3)", "half($num)" },
  str = { "($str .. $str):sub(-40)", "($int .. $str .. $int):sub(1, 40)", "($str):sub($int, $int)", "($str):sub(2)",
    "($str):upper()", "string.rep(($str):sub(1, 9), $int % 4)", "tostring($int)", "type($any)",
    "('%d:%.20s'):format($int, $int)", "table.concat($list, ','):sub(1, 40)",
    "(($str):gsub('%a', function(#1) return $bool and #1:upper() end))", "(($str):match('%w+') or $str)",
    "($bool and $str or $str)" },
  bool = { "($int < $int)", "($int <= $num)", "($num > $num)", "($num >= 1)", "($int == $int)", "($num ~= $int)",
    "($any == $any)", "($any == nil)", "($any ~= 1)", "($str < $str)", "($str == $str)", "($str == 'a')", "(not $any)",
    "($bool and $bool)", "($bool or $bool)", "($int % 2 == 0)" },
  list = { "{}", "{ $int }", "{ $int, $int, $int }", "{ $int, table.unpack($list, 1, 0) }", "{ ($str):byte(1, 5) }",
    "{ $int, n = $any, $int }", "table.move($list, 1, 1, 1, {})", "divisors($int % 20)",
    "{ table.unpack(DATA.rows[1]) }" },
  record = { "setmetatable({ x = $int, y = $any }, Point)", "setmetatable({}, { __index = $record })",
    "Point.new($int)" },
  any = { "$int", "$num", "$str", "$bool", "$list", "($any and $any)", "($any or $any)", "@record.y", "($list)[$num]",
    "(select(2, 0, $many))", "{ $many }", "{ [$str] = $any, $any }", "table.pack($many)" },
  many = { "$any", "$any, $any", "$int, $many", "$rest", "$rest", "@func($many)", "table.unpack($list)",
    "($str):byte(1, -1)", "($str):find('(%a)(.?)')", "math.min($int, $int)", "($str):byte($int)",
    "select(-1, $any, $many)", "pcall(@func, $many)" },
}

-- `NAME:kind` after `=>` declares a variable for what follows, and `[NAME:kind]` one for the rest of the template.
local STATEMENTS = {
  "local #1 = $int => #1:int", "local #1 = $num => #1:num", "local #1 = $str => #1:str", "local #1 = $list => #1:list",
  "local #1, #2, #3 = $many => #1:any #2:any #3:any", "local #1 = $record => #1:record", "local #1 => #1:any",
  "local #1 <const> = $int move(show(#1))", "@int = $int", "@int = $int", "@num = $num", "@str = $str", "@any = $any",
  "@list = $list", "@int, @int = $int, $int", "@any, @any = $many", "@any = @any or $any", "@record.x = $int",
  "do local #1 = @list #1[# #1 % 9 + 1] = $int end", "if # @list < 9 then table.insert(@list, $int) end",
  "table.remove(@list)", "table.sort(@list, function(#1, #2) return #1 % 3 > #2 % 3 end)",
  "move(show($many))", "move(show($many))", "move($int)", "move($int, $str)", "move { $int, $int }", "move($list)",
  "move { x = $int, y = $bool }", "move { $int, ($str):byte(1, 2) }", "move(grundy.nothing)",
  "if $bool then $block end", "if $any then $block else $block end",
  "if $bool then $block elseif $bool then $block end",
  "for #1 = 1, $int % 4 do [#1:int] $block end",
  "for #1 = $int % 4, 0, -1 do [#1:int] $block if $bool then break end end",
  "do local #2 = 0 for #1 = $int, $int, $int | 1 do [#1:int] $block #2 = #2 + 1 if #2 > 2 then break end end end",
  "do local #2 = 0 for #1 = $num, $num, 0.75 do [#1:num] $block #2 = #2 + 1 if #2 > 2 then break end end end",
  "for #1 = math.maxinteger - 1, math.huge do [#1:int] $block end",
  "for #1, #2 in ipairs($list) do if #1 > 3 then break end [#2:int] $block end",
  "for #1, #2 in pairs { $int, $int } do [#1:int] [#2:int] $block end",
  "for #1, #2 in next, { $any } do [#2:any] $block end",
  "for #1 in ($str):sub(1, 6):gmatch('..?') do [#1:str] $block end",
  "for #1, #2, #3 in range($int % 3) do [#1:int] [#2:any] [#3:any] $block end",
  "do local #1 = 0 while #1 < 3 and $bool do #1 = #1 + 1 $block end end",
  "do local #1 = 0 repeat local #2 = $int [#2:int] #1 = #1 + 1 $block"
    .. " until #1 > 2 or (function() return #2 end)() > 2 end",
  "for #1 = 1, 3 do [#1:int] do $block end if $bool then goto #2 end do $block end ::#2:: end",
  "do local #1 = 0 ::#2:: local #3 = $int [#3:int] $block #1 = #1 + 1 if #1 < 3 then goto #2 end end",
  "do for _ = 1, 2 do for _ = 1, 2 do $block if $bool then goto #1 end end end ::#1:: end",
  "local function #1(#2, ...) [#2:any] [...] $block return $int, $many end => #1:func",
  "local #1 = function(#2, #3) [#2:any] [#3:any] [.] $block return $int end => #1:func",
  "do local function #1(#2) [.] if #2 <= 0 then return $many end $block return #1(#2 - 1) end move(show(#1(2))) end",
  "do local #1 = {} for #2 = 1, 3 do local #3 = $int [#2:int] [#3:int]"
    .. " #1[# #1 + 1] = function() [.] @int = $int return #2, #3 end"
    .. " #3 = #3 + $int end for _, #2 in ipairs(#1) do move(show(#2(), #2())) end end",
  -- Records, whose first fields are added with no search for them.
  "local #1 = { x = $any, y = $any, x = $any, $any } #1.z = $any #1.y = $any => #1:any",
  "local #1 = { x = $any, y = $any, z = 1 } #1[$str] = $any #1.a = $any #1.b = #1.x #1.c = $any => #1:any",
  "local #1 = { a = 1, b = 2, c = 3, d = $any, e = 5, f = 6, g = $any } #1.h = $any #1.i = $any #1.a = nil => #1:any",
  "local #1 = { x = 1, y = 2, z = 3 } local function #2() #1.w = 4 end #2() #1.w = $any => #1:any",
  "if $bool and $bool then return end", "@func($many)",
  -- Tables that need not be made, reads that may leave a loop, and memory that a loop may use again.
  "do local #1 = { $any, $int } for _ = 1, 2 do if $bool then #1[1] = #1[2] end #1[2] = $int end"
    .. " move(show(#1[1], #1[3])) end",
  "do local #1 = { x = $int } for #2 = 1, 2 do if $bool then #1.y = #2 end move(#1, { #2, $int }) end end",
  "do local #1, #2 = @list, @list for #3 = 1, 3 do #1[1] = (#2[1] or 0) + #3 end end",
  "do local #1 = { 1 } for #2 = 1, 3 do local #3 = { #2, $int } #3[#2] = 0 move(#3)"
    .. " if $bool then #1[#2 - 1] = #3 end end move(#1) end",
  "for #1 = 1, 3 do local #2 = table.move(@list, 1, 1, 1, {}) #2[# #2 + 1] = #1 table.sort(#2) move(#2) end",
  "do local #1 = $int | 1 for #2 = -2, 2 do move(#2 * 65537 // #1, #2 % #1, $int // #1) end end",
  "do local function #1(#2) [.] if #2 > 1 then return move(@int) end"
    .. " for _ = 1, 2 do @int = $int #1(#2 + 1) end end #1(0) end",
  "local #1 = $list for #2, #3 in ipairs($list) do #1[#2] = #3 end => #1:list",
  "local #1 = {} for #2, #3 in pairs { $any, nil, [0] = $any, [$int] = 1, x = $any } do #1[#2] = #3 end => #1:any",
  -- A variable whose type changes as a loop goes round.
  "do local #1 = $any for _ = 1, 3 do if math.type(#1) then for #2 = #1, 2 do [#2:num] $block"
    .. " if #2 ~= 1 then break end end end #1 = $int % 3 end end",
}

local MISTAKES = { "@any = $any + $any", "@any = $any .. $any", "@any = $any < $any", "@any = #$any", "@any = ($any).x",
  "@any = ($any)()", "@int = $int // $int", "@int = $int % $int", "@int = $num | 0", "@list[$any] = nil", "move($any)",
  "move()", "assert($any)", "if $bool then error($str) end", "for _ = 1, 2, $int % 2 do end",
  "for _ in pairs($any) do end", "for _ in ipairs($any) do end", "for _ = $any, 0 do break end",
  "if $bool then return $any end" }

local Program = {}
Program.__index = Program

function Program:variable(kind)
  local names = {}
  for _, variable in ipairs(self.scope) do names[#names + 1] = variable.kind == kind and variable.name or nil end
  return names[math.max(random(#names), random(#names))]
end

function Program:expression(kind, depth)
  if kind == "rest" then return self.has_rest and "..." or "nil" end
  if depth > 0 and random(4) > 1 then return self:expand(any(EXPRESSIONS[kind]), depth - 1) end
  if kind == "many" then kind = any { "int", "num", "str", "any" } end
  return (kind == "bool" or LITERALS[kind] and random(3) == 1) and any(LITERALS[kind]) or self:variable(kind)
end

function Program:declare(name, kind) self.scope[#self.scope + 1] = { name = name, kind = kind } end

function Program:leave(size)
  for i = #self.scope, size + 1, -1 do self.scope[i] = nil end
end

function Program:expand(template, depth)
  local names, size, had_rest = self.names, #self.scope, self.has_rest
  self.names = names + 3
  template = template:gsub("#(%d)", function(n) return "v" .. names + tonumber(n) end)
  local code, declared = template:match("^(.-) => (.*)$")
  code = (code or template):gsub("([$@[])([%w.]+:?%l*)(%]?)", function(mark, word, bracket)
    if mark == "[" then
      if word:find("^%.") then self.has_rest = word == "..." return "" end
      if not word:find(":") then return nil end
      self:declare(word:match("(.*):(.*)"))
      return ""
    end
    local kind, tail = word:match("^(%l+)(.*)$")
    local filled = mark == "@" and self:variable(kind) or kind == "block" and self:block()
      or self:expression(kind, depth)
    return filled .. tail .. bracket
  end)
  self:leave(size)
  self.has_rest = had_rest
  for name, kind in (declared or ""):gmatch("(%w+):(%l+)") do self:declare(name, kind) end
  return code
end

function Program:block(count)
  local lines, size = {}, #self.scope
  self.nesting = self.nesting + 1
  for i = 1, count or random(2) do
    local template
    repeat template = any(random(40) == 1 and MISTAKES or STATEMENTS)
    until self.nesting < 3 or not template:find("$block", 1, true)
    lines[i] = self:expand(template, random(2)) .. ";"
  end
  local seen = {}
  for i = size + 1, #self.scope do seen[#seen + 1] = self.scope[i].name end
  lines[#lines + 1] = #seen > 0 and ("move(show(%s));"):format(table.concat(seen, ", ")) or nil
  self.nesting = self.nesting - 1
  self:leave(size)
  return "\n" .. table.concat(lines, "\n") .. "\n"
end

local FRAME = [[
local show, twice, half, range, fibonacci, divisors, Point, DATA, LIMIT, HALF = ...
return function(move, a, b, x, s, list, v, ...)
local point, f = Point.new(a), function(...) return b, ... end
do %s end
move(show(a, b, x, s, list, v, point))
end]]

local PARAMETERS = { a = "int", b = "int", x = "num", s = "str", list = "list", v = "any", point = "record",
  f = "func" }

-- The source of a chunk, which takes what the program captures and returns it.
return function()
  local program = setmetatable({ scope = {}, names = 0, nesting = 0, has_rest = true }, Program)
  for name in ("a b x s list v point f"):gmatch("%S+") do program:declare(name, PARAMETERS[name]) end
  local body = program:block(random(2, 5))
  if random(30) == 1 then body = body .. ("move { %s b }"):format(("a, 1, "):rep(any { 25, 140 })) end
  return FRAME:format(body)
end
