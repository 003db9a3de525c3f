--- Has each `move` of plain fields find its option's entry among the solver's, so that the C for it is a few
--- instructions if the option is solved. csrc/script/native/abi.h describes the *views* that it looks through.
---
--- The work is in nodes that are as plain as C, so that whatever does not change in a loop leaves it. Only the field
--- that changes most often is then compared with an extent, which is 0 if any other is out of view.
local flow = require "grundy.script.ir.flow"
local Chart = require "grundy.script.ir.chart"
local motion = require "grundy.script.ir.motion"
local rays = require "grundy.script.emit.rays"
local scalars = require "grundy.script.ir.scalars"
local types = require "grundy.script.ir.types"

--- Marking takes the C compiler several times as long as a call does, so a rule that writes out hundreds of moves
--- has it only for the first.
local MOST_FIELDS_MARKED = 100

---@param chart grundy.Chart
---@param code string for the value
---@param ... grundy.Term
---@return grundy.Term
local function word(chart, code, ...)
  local node = chart:add("word", code, ...)
  node.type = types.INTEGER
  return node
end

---@param move grundy.Term
---@param whole grundy.Whole
---@return integer? # nil if its option cannot be in view
local function count_parts(move, whole)
  local parts
  for part, first, count in scalars.parts_of(move, whole.forms) do
    local allowed = move.detail[part] and types.INTEGER | types.BOOLEAN or types.INTEGER
    for place = first, first + count - 1 do
      if types.of(move[place]) & allowed == 0 then return nil end
    end
    parts = part
  end
  return parts
end

--- Gives the node more inputs after its fields: the solver's marks, its stamp and what is markable, then the address
--- and mask of each part's entry, and last the conditions for reading those.
---@param chart grundy.Chart
---@param whole grundy.Whole
---@param move grundy.Term
local function look_up(chart, whole, move)
  local depth, steady, changing, addresses = 0, Chart.constant(1), {}, {}
  for _, field in ipairs(move) do depth = math.max(depth, flow.depth_of(field)) end
  local conditions = {}
  for part, first, count in scalars.parts_of(move, whole.forms) do
    local view, terms = ("run->views[%d]"):format(move.detail[part] or 0), {}
    local address = word(chart, "(uint64_t)" .. view .. ".entries")
    for i = 0, count - 1 do
      local field, of_field = move[first + i], ("%s.fields[%d]."):format(view, i)
      local extent = word(chart, of_field .. "extent")
      local term = word(chart, "$1 * $2", field, word(chart, of_field .. "stride"))
      local is_steady, is_integer = flow.depth_of(field) < depth, types.is(field, types.INTEGER)
      if move.detail[part] or not is_integer then
        local kind = word(chart, of_field .. "kind")
        local has_kind = word(chart, "(#1 | 1) == $2", is_integer and Chart.constant(0) or field, kind)
        if is_steady or is_integer then
          steady = word(chart, "$1 & $2", steady, has_kind)
        else
          conditions[#conditions + 1] = has_kind
        end
      end
      if is_steady then
        steady, address = word(chart, "$1 & ($2 < $3)", steady, field, extent), word(chart, "$1 + $2", address, term)
      else
        changing[#changing + 1], terms[#terms + 1] = { field, extent }, term
      end
    end
    for _, term in ipairs(terms) do address = word(chart, "$1 + $2", address, term) end
    addresses[#addresses + 1], addresses[#addresses + 2] = address, word(chart, view .. ".mask")
  end
  for _, pair in ipairs(changing) do
    conditions[#conditions + 1] = word(chart, "$1 < $2", pair[1], word(chart, "$1 & -$2", pair[2], steady))
  end
  move.field_count, move.part_count = #move, #addresses // 2
  local solver = { word(chart, "(uint64_t)run->marks"), word(chart, "run->stamp"), word(chart, "run->markable") }
  for _, more in ipairs { solver, addresses, conditions } do table.move(more, 1, #more, #move + 1, move) end
end

--- A divisor that stays the same in a loop has its reciprocal worked out before it.
---@param chart grundy.Chart
---@param division grundy.Term
local function add_reciprocal(chart, division)
  local divisor = division[2].op == "divisor" and division[2][1]
  if divisor and divisor.op == "expect" then divisor = divisor[1] end
  if divisor and flow.depth_of(divisor) < flow.depth_of(division) then
    division[3] = word(chart, "RECIPROCAL($1)", divisor)
  end
end

---@param chart grundy.Chart
---@param whole grundy.Whole
return function(chart, whole)
  local room, has_changed = MOST_FIELDS_MARKED, false
  flow.analyse(chart)
  rays(chart, function(move) return count_parts(move, whole) end)
  chart:rewrite(function(node)
    local count = #node
    if node.op == "integer" and node.detail == "IDIV" then add_reciprocal(chart, node) end
    if node.op == "move" and count <= room and count_parts(node, whole) then
      room = room - count
      look_up(chart, whole, node)
    end
    has_changed = has_changed or #node > count
  end)
  if has_changed then motion(chart) end
end
