--- The safeguard of an `id`: some states with their moves, which a game must have to count as the same.
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local text = require "grundy.support.text"

local samples = {}

--- Each query that searches adds a few, until the store has enough.
samples.ENOUGH = 64
local AT_A_TIME, LONGEST_WALK = 24, 64

--- The moves of a state that has more are never all listed, so it is no sample.
local MOST_MOVES = 500

--- A search for a period may be told to go far beyond any heap whose moves could be listed.
local LARGEST_HEAP = 1 << 16

--- The sum of a hash of each option, so that their order does not count.
---@param options grundy.Option[]
---@return integer
local function sum_of(options)
  local sum, seen = 0, {}
  for _, option in ipairs(options) do
    local codes = {}
    for i, state in ipairs(option) do codes[i] = core.encode(state) end
    table.sort(codes, core.precedes)
    local hash = (">i8"):unpack(core.sha256(table.concat(codes)))
    sum, seen[hash] = sum + (seen[hash] and 0 or hash), true
  end
  return sum
end

--- Calls a user's rules, which need not take every state. Nil if they fail, as opposed to the query.
---@param body function
---@param ... any
---@return any
local function try(body, ...)
  local finished, result = pcall(body, ...)
  if finished then return result end
  if not (errors.is_error(result) and result.kind == "rule") then error(result, 0) end
end

---@param rules grundy.Rules
---@param code string
---@return { state: string, options?: integer, result: string, listed: grundy.Option[] }
local function examine(rules, code)
  local listed, result = rules:list(code, MOST_MOVES), rules.definition.result and rules:call("result", code)
  local options = #listed < MOST_MOVES and sum_of(listed) or nil
  return { state = code, options = options, result = result or "", listed = listed }
end

--- One of the parts that the solver would make of a state.
---@param rules grundy.Rules
---@param code string
---@return string
local function reduced(rules, code)
  local definition = rules.backend:reduces() and rules.definition or {}
  local parts = definition.split and rules:call("split", code)
  if parts and (type(parts) ~= "table" or parts[1] == nil) then return code end
  code = parts and core.encode(parts[1]) or code
  return definition.canonical and core.encode((rules:call("canonical", code))) or code
end

--- Some states of one line of play, with more from its two ends.
---@param rules grundy.Rules
---@param code string
---@return table[]
local function along_play(rules, code)
  local line, chosen = {}, {}
  while code and #line < LONGEST_WALK do
    line[#line + 1] = try(examine, rules, code)
    local listed = line[#line] and line[#line].state == code and line[#line].listed or {}
    local option = #listed > 0 and listed[core.crc32(code, tostring(#line)) % #listed + 1] or {}
    code = option[1] ~= nil and try(reduced, rules, assert(core.encode(option[#option])))
  end
  for i, sample in ipairs(line) do
    chosen[#chosen + 1] = (i <= AT_A_TIME // 3 or #line - i < AT_A_TIME // 3 or i % 6 == 0) and sample or nil
  end
  return chosen
end

--- The least heaps, and others of all sizes up to the one given.
---@param rules grundy.Rules
---@param heap integer
---@return table[]
local function among_heaps(rules, heap)
  local chosen = {}
  heap = math.min(heap, LARGEST_HEAP)
  for _ = 1, AT_A_TIME // 2 do
    chosen[#chosen + 1], heap = try(examine, rules, assert(core.encode(heap))), heap // 2
  end
  for small = 0, AT_A_TIME // 2 - 1 do chosen[#chosen + 1] = try(examine, rules, assert(core.encode(small))) end
  return chosen
end

--- Fails unless the rules agree with every sample. Returns how many there are.
---@param file grundy.StoreFile
---@param found grundy.Identity
---@param rules grundy.Rules
---@param unsaved table[] those that are not yet in the file
---@return integer
function samples.check(file, found, rules, unsaved)
  local rows = file:select("samples", "game = ? AND version = ?", found.plain.game, rules.backend.state_version)
  for _, row in ipairs(table.move(unsaved, 1, #unsaved, #rows + 1, rows)) do
    local state = core.decode(row.state)
    local now = (not rules.heaps or math.type(state) == "integer" and state >= 0) and try(examine, rules, row.state)
    if not now or now.options ~= row.options or now.result ~= row.result then
      file.database:fail("has another game with the `id` %s: they differ at the state %s; if the rules have changed, "
        .. "change the `id` too", text.brief(found.id), text.brief(state))
    end
  end
  return #rows
end

--- New rows, about a state and what can follow it.
---@param found grundy.Identity
---@param rules grundy.Rules
---@param state any
---@return table[]
function samples.take(found, rules, state)
  local rows = {}
  for _, sample in ipairs(rules.heaps and among_heaps(rules, state) or along_play(rules, assert(core.encode(state)))) do
    sample.game, sample.version, sample.listed = found.plain.game, rules.backend.state_version, nil
    rows[#rows + 1] = sample.options and sample or nil
  end
  return rows
end

return samples
