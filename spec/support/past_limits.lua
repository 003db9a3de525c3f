-- For the limits of docs/limits.md: code that is just within one, and code that is far past it.
local helpers = require "spec.support.helpers"

local past_limits = {}

local PRELUDE = [[
  local grundy = require "grundy"
  local games, any = grundy.games, grundy.game(function() end)
  local function list(n) local t = {} for i = 1, n do t[i] = i end return t end
  local function take_one(n) return grundy.subtraction{1}:tabulate(n) end
  local function nest(n) local t = {} for _ = 2, n do t = { t } end return t end
  local function doubled(n) local t = {} for _ = 1, n do t = { t, t } end return t end
]]

local function row(limit, within, past, message)
  return { limit = limit, within = within, past = past, message = message }
end

past_limits.CASES = {
  row("nesting", "any(nest(100))", "any(nest(100000))", "deeper than 100"),
  row("a state's size", "any(doubled(16))", "any(doubled(60))", "more than 4 MB"),
  row("floats", "any(2.0^53 - 1)", "any(10^18)", "write out its digits"),
  row("a table's size", "games.kayles:tabulate(1e6)", "games.kayles:tabulate(1 << 40)", "memory"),
  row("a script's table", "games.turnips:tabulate(100)", "games.turnips:tabulate(1 << 40)", "cannot fit"),
  row("a box of vectors", "games.wythoff:grundy{99, 99}", "games.wythoff:grundy{1 << 40, 1 << 40}", "memory"),
  row("a heap with no period", "games.subtract_square:grundy(1e4)", "games.subtract_square:grundy(1 << 50)", "memory"),
  row("a list of moves", "games.nim(1 << 62):moves{most = 9}", "games.nim(1 << 40):moves()", "`most`"),
  row("losing positions", "take_one(1e4):losing()", "grundy.configure{memory = 1e7} take_one(2e6):losing()", "`each`"),
  row("a rendering", "take_one(1e4):render()", "grundy.configure{memory = 4e6} take_one(2e6):render 'csv'", "`save`"),
  row("a code's heap counts", "grundy.code '0.{62}'", "grundy.code '0.{99999999999999999999}'", "at most 62"),
  row("a vector", "grundy.vectors{steps = {list(1000)}}", "grundy.vectors{steps = {list(1e6)}}", "1000"),
  row("a board's size", "games.cram '64x64'", "games.cram '100000x100000'", "at most 4096"),
  row("a drawing", "games.cram(('.'):rep(4096))", "games.cram(('.'):rep(1e6))", "more than 4096"),
  row("a placement", "grundy.placement{cells = 4096, moves = {}}", "grundy.placement{cells = 1 << 40, moves = {}}",
    "4096"),
  row("a graph", "grundy.node_kayles({{1, 4096}}, 4096)", "grundy.node_kayles{{1, 1 << 40}}", "4096"),
  row("a graph by name", "grundy.graph.complete(4096)", "grundy.graph.complete(1 << 40)", "4096"),
  row("a line of edges", "grundy.graph.read(table.concat(list(4095), '-0,') .. '-0')",
    "grundy.graph.read(table.concat(list(1e5), '-0,') .. '-0')", "4096"),
  row("an edge list", "grundy.graph.read('0 ' .. table.concat(list(4095), '\\n0 '))",
    "grundy.graph.read('0 ' .. table.concat(list(1e6), '\\n0 '))", "4096"),
  row("a poset", "grundy.poset(list(4096), {})", "grundy.poset(list(1e6), {})", "4096"),
  row("a staircase", "games.chomp '2048x2048'", "games.chomp{1 << 40}", "at most 4096"),
  row("Notakto", "games.notakto '26x26'", "games.notakto '100000x100000'", "at most 26"),
  row("Sprouts", "games.sprouts(40):moves{most = 1}", "games.sprouts(('0.'):rep(1e6))", "40 new spots"),
}

function past_limits.within(case) return load(PRELUDE .. "return " .. case.within)() end

-- The error's message and the CPU seconds, from a process with 1 GB of address space.
function past_limits.refusal(case)
  local program = PRELUDE .. ("print(select(2, pcall(function() %s end))) print(os.clock())"):format(case.past)
  local output = helpers.shell("ulimit -v 1000000; ulimit -t 20; lua5.4 -e " .. helpers.quote(program))
  local message, seconds = output:match("^(.*)\n([%d.e-]+)\n$")
  return assert(message, output), tonumber(seconds)
end

return past_limits
