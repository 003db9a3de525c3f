--- `grundy store`: what a store holds, and adding others to it.
local display = require "grundy.command.display"
local File = require "grundy.archive.file"
local limits = require "grundy.support.limits"
local merge = require "grundy.archive.merge"
local options = require "grundy.command.options"
local outputs = require "grundy.command.outputs"
local terminal = require "grundy.command.terminal"
local text = require "grundy.support.text"

local COLUMNS = { "game", "play", "answers", "facts", "heaps", "known by" }

---@param holding grundy.Holding
---@return string
local function known_by(holding)
  local kind, rest = holding.definition:match('^{"([%l_]+)",?(.*)}$')
  local digest = rest and rest:match('^"(' .. ("%x"):rep(8) .. ")" .. ("%x"):rep(24) .. '"$')
  return kind ~= "id" and digest and "fingerprint " .. digest or kind and kind .. " " .. rest or holding.definition
end

---@param path string
local function list(path)
  local file <close> = File.open(path, false)
  local rows, widths = { COLUMNS }, {}
  for i, holding in ipairs(file:survey()) do
    rows[i + 1] = { text.cut(text.one_line(holding.name), 40), holding.play == "misere" and "misère" or holding.play,
      tostring(holding.answers), tostring(holding.facts), tostring(holding.heaps),
      text.cut(text.one_line(known_by(holding)), 40) }
  end
  if #rows == 1 then return terminal.say(path .. " holds no games") end
  for _, row in ipairs(rows) do
    for i, cell in ipairs(row) do widths[i] = math.max(widths[i] or 0, text.width(cell)) end
  end
  for _, row in ipairs(rows) do
    local cells = {}
    for i, cell in ipairs(row) do
      cells[i] = i <= 2 and display.padded(cell, widths[i]) or i <= 5 and (" "):rep(widths[i] - #cell) .. cell or cell
    end
    terminal.say((table.concat(cells, "  "):gsub(" +$", "")))
  end
end

---@type grundy.Subcommand
return {
  about = "Check a store and list its games, after adding other stores to it if --merge names any.",
  examples = [[
Examples:
   grundy solve cram 5x7 --store cram.db
   grundy store cram.db
   grundy store all.db --merge shard-*.db]],
  declare = function(parser)
    parser:argument("FILE", "The store. With --merge it is made if it is missing."):target("path"):convert(options.text)
    parser:option("--merge", "Add what these stores hold; they are not changed."):args("+"):argname("FILE")
      :count("*"):action("concat"):convert(options.text)
  end,
  run = function(given)
    for _, path in ipairs { given.path, table.unpack(given.merge) } do outputs.spare(path, "the store " .. path) end
    limits.run("store", nil, nil, function()
      if #given.merge > 0 then merge(given.path, given.merge) end
      list(given.path)
    end)
  end,
}
