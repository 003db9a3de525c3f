--- A chart as text, for whoever works on the compiler.
local types = require "grundy.script.ir.types"

---@param detail any
---@return string
local function detail_of(detail)
  if type(detail) ~= "table" then return detail and " " .. tostring(detail) or "" end
  local words = {}
  for part, form in pairs(detail) do words[#words + 1] = (" %d:form%d"):format(part, form) end
  table.sort(words)
  return table.concat(words)
end

---@param chart grundy.Chart
---@return string
return function(chart)
  local names, count, is_used, lines = {}, 0, {}, {}
  chart:each(function(node)
    for _, input in ipairs(node) do is_used[input] = true end
  end)
  chart:each(function(node)
    if is_used[node] then count, names[node] = count + 1, "v" .. count + 1 end
  end)

  ---@param node grundy.Term
  ---@param targets? grundy.Block[]
  local function add(node, targets)
    local words = {}
    for i, input in ipairs(node) do
      words[i] = names[input] or input.op == "constant" and ("%q"):format(input.detail) or input.op
    end
    for _, target in ipairs(targets or {}) do words[#words + 1] = "block" .. target.place end
    local name = names[node] and ("%s: %s = "):format(names[node], types.describe(node)) or ""
    lines[#lines + 1] = ("  %s%s%s%s%s"):format(name, node.op, detail_of(node.detail),
      #words > 0 and " " .. table.concat(words, ", ") or "", node.is_open and " ..." or "")
  end

  for _, block in ipairs(chart.blocks) do
    local from = {}
    for i, before in ipairs(block.from) do from[i] = before.place end
    lines[#lines + 1] = ("block%d%s"):format(block.place, #from > 1 and ", from " .. table.concat(from, ", ") or "")
    for _, phi in ipairs(block.phis) do add(phi) end
    for _, node in ipairs(block.nodes) do add(node) end
    add(block.exit, block.to)
  end
  return table.concat(lines, "\n")
end
