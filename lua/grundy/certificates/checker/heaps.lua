--- Plain rules for codes, subtraction sets and vectors, made from the lines of a statement.
local heaps = {}

---@alias grundy.PlainMoves fun(state: any, move: fun(...: any))

--- The rules that the checker needs. Without `accepts`, a state is any plain value.
---@class grundy.PlainRules
---@field moves grundy.PlainMoves
---@field split? fun(state: any): any[]
---@field canonical? fun(state: any): any
---@field accepts? fun(state: any): boolean
---@field nothing? table what `move` is given for no part at all

---@param state any
---@return boolean
function heaps.is_heap(state) return math.type(state) == "integer" and state >= 0 end

--- A digit says for each number of heaps whether a move may leave so many: nil if not, else how
--- their sizes must compare, as "", "!", "?" or "=". The entry for 63 serves all larger numbers too.
---@alias grundy.PlainDigit table<integer, string>

--- The digit at the start of a text, and the rest; or nil.
---@param text string
---@return grundy.PlainDigit?
---@return string
local function take_digit(text)
  local digit = {}
  local counts, suffix, rest = text:match("^{([^}]*)}([!?=]?)(.*)")
  if counts then
    for item in (counts ~= "" and counts .. "," or ""):gmatch("(.-),") do
      local least, own, more = item:match("^0*(%d%d?)([!?=]?)(%+?)$")
      if not least or tonumber(least) > 62 or #own + #suffix > 1 then return nil, text end
      for count = tonumber(least), more == "+" and 63 or tonumber(least) do
        if count > 1 and (digit[count] or own .. suffix) ~= own .. suffix then return nil, text end
        digit[count] = own .. suffix
      end
    end
    return digit, rest
  end
  local decimal = text:match("^&(%d+);")
  local bits = decimal and tonumber(decimal) or text:find("^%*") and -1 or tonumber(text:match("^[%d%u]") or "", 36)
  if math.type(bits) ~= "integer" then return nil, text end
  suffix, rest = text:match("^([!?=]?)(.*)", decimal and #decimal + 3 or 2)
  for count = 0, 63 do digit[count] = bits >> count & 1 == 1 and suffix or nil end
  return digit, rest
end

---@param text string
---@return grundy.PlainDigit[]? # nil if the text has more than digits
local function digits_of(text)
  local digits = {}
  while text ~= "" do
    local digit, rest = take_digit(text)
    if not digit then return nil end
    digits[#digits + 1], text = digit, rest
  end
  return digits
end

--- Makes a move of each way to share `tokens` among `count` more heaps, none less than `least`.
---@param parts integer[] those so far
---@param tokens integer
---@param count integer
---@param least integer
---@param sizes string
---@param move fun(...: integer)
local function share(parts, tokens, count, least, sizes, move)
  local place = #parts + 1
  if sizes == "=" and (tokens % count ~= 0) then return end
  for size = math.max(least, (count == 1 or sizes == "=") and tokens // count or 1), tokens // count do
    parts[place] = size
    if count > 1 then
      share(parts, tokens - size, count - 1, sizes == "!" and size + 1 or size, sizes, move)
    elseif not (sizes == "?" and place > 1 and size == parts[1]) then
      move(table.unpack(parts))
    end
  end
  parts[place] = nil
end

---@param lines grundy.Lines
---@param rules string[][]
---@return grundy.PlainRules
function heaps.code(lines, rules)
  local code = #rules == 1 and #rules[1] == 2 and rules[1][1] == "code" and #rules[1][2] < 1 << 16 and rules[1][2]
  local first, later, last = lines:expect(code, "expected one line `code`"):match("^([^.]+)%.([^[]*)(.*)$")
  local repeating = last == "" and "" or last and last:match("^%[(.+)]$")
  local before, after, cycle = digits_of(first or "?"), digits_of(later or "?"), digits_of(repeating or "?")
  local may_pass = before and (before[#before][0] or before[#before][1])
  lines:expect(before and after and cycle and not may_pass, "`%.40s` is no code", code)
  ---@cast before -?
  ---@cast after -?
  ---@cast cycle -?

  local function moves(heap, move)
    assert(heap < math.maxinteger - #before, "the heap is too large")
    for taken = 1 - #before, heap == 0 and -#before or #cycle > 0 and heap or math.min(heap, #after) do
      local digit = before[#before + taken] or after[taken] or cycle[(taken - #after - 1) % #cycle + 1]
      local left = heap - taken
      if left == 0 and digit[0] then move(0) end
      for count = 1, digit[63] and left or math.min(left, 62) do
        local sizes = digit[math.min(count, 63)]
        if sizes then share({}, left, count, 1, sizes, move) end
      end
    end
  end
  return { moves = moves, accepts = heaps.is_heap }
end

---@param lines grundy.Lines
---@param words string[]
---@return integer[]
local function numbers_in(lines, words)
  local numbers = {}
  for i = 2, #words do numbers[i - 1] = lines:natural(words[i]) end
  return numbers
end

---@param lines grundy.Lines
---@param rules string[][]
---@return grundy.PlainRules
function heaps.subtraction(lines, rules)
  local form = #rules == 1 and rules[1][1]
  lines:expect(form == "take" or form == "all_but", "expected one line `take` or `all_but`")
  local listed, is_listed = numbers_in(lines, rules[1]), {}
  for _, amount in ipairs(listed) do is_listed[amount] = lines:expect(amount > 0, "a move takes no token") end
  local function take(heap, move)
    for _, amount in ipairs(listed) do
      if amount <= heap then move(heap - amount) end
    end
  end
  local function take_others(heap, move)
    for amount = 1, heap do
      if not is_listed[amount] then move(heap - amount) end
    end
  end
  return { moves = form == "take" and take or take_others, accepts = heaps.is_heap }
end

---@param lines grundy.Lines
---@param rules string[][]
---@return grundy.PlainRules
function heaps.vectors(lines, rules)
  local vectors, size = {}, #lines:expect(rules[1], "expected a `step` or a `ray`") - 1
  for i, words in ipairs(rules) do
    vectors[i] = numbers_in(lines, words)
    lines:expect(words[1] == "step" or words[1] == "ray", "expected `step` or `ray`, not `%.40s`", words[1])
    lines:expect(#vectors[i] == size and table.concat(vectors[i]):find("[^0]"), "a vector is short, long or zero")
  end

  local function less(state, vector)
    local left = {}
    for i = 1, size do
      left[i] = state[i] - vector[i]
      if left[i] < 0 then return nil end
    end
    return left
  end
  local function moves(state, move)
    for i, vector in ipairs(vectors) do
      local left = less(state, vector)
      while left do
        move(left)
        left = rules[i][1] == "ray" and less(left, vector) or nil
      end
    end
  end
  local function accepts(state)
    local count = 0
    for _ in pairs(type(state) == "table" and state or {}) do
      count = count + 1
      if not heaps.is_heap(state[count]) then return false end
    end
    return count == size
  end
  return { moves = moves, accepts = accepts }
end

return heaps
