local command = require "spec.support.command"
local dkjson = require "dkjson"
local graphs = require "spec.support.graphs"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local textbook = require "spec.support.textbook"

local has, output = command.has, command.output

local function objects(printed)
  local list = {}
  for line in printed:gmatch("(.-)\n") do list[#list + 1] = assert(dkjson.decode(line)) end
  return list
end

describe("a graph in the command", function()
  it("is a STATE in any form", function()
    local edges = grundy.graph.edges(grundy.graph.petersen())
    for _, state in ipairs { "IheA@GUAo", ":I`ES@obGkqegW~", dkjson.encode(edges) } do
      has("Grundy value: 1\n", output { "solve", "node_kayles", state })
    end
    assert.equal(2 ~ 1 ~ 4, objects(output "solve Arc-Kayles 1-2,2-3,3-4 Bw + nim 4 --json")[1].grundy)
    assert.equal(3 ~ 2, objects(output "solve nim 3 + node_kayles a-b,b-c --json")[1].grundy)
    has("outcome: P", output "solve node_kayles Bw --misere")
    has("digraph", output "draw node_kayles Bw")
  end)

  it("comes from a file, and keeps its names as text", function()
    local file <close> = helpers.temporary '\u{feff}source;target\r\n"a ""b""";c\\d\r\nc\\d;é\r\né;<f>\r\n'
    local answer = objects(output { "solve", "arc_kayles", "--file", file.path, "--json" })[1]
    assert.same({ "c\\d-é", { { 'a "b"', "<f>" } } }, { answer.winning_moves[1].label, answer.winning_moves[1].to })
    command.fails(2, "write --file", { "solve", "arc_kayles", file.path })
  end)

  it("gets no note", function()
    has("node_kayles({1, 2, 4})", output("solve node_kayles --file -", "1 2\n2 4\n"))
    command.fails(2, "LIMA", "solve node_kayles --file -", "a Lima\nLIMA b")
    output("solve node_kayles --file - --graph-format edges", "a Lima\nLIMA b")
  end)

  it("is read in the format that --graph-format names", function()
    local function position(format)
      return output({ "solve", "node_kayles", "--file", "-", "--graph-format", format }, "4 2\n1 2\n2 3\n")
    end
    has("node_kayles({1, 2, 3, 4})\noutcome: N (the first player wins)\nGrundy value: 3", position "Counted")
    has("Grundy value: 1", position "edges")
    command.fails(2, "--graph-format", "solve node_kayles --file -", "4 2\n1 2\n2 3\n")
    command.fails(2, "--graph-format takes edges", "solve node_kayles Bw --graph-format gml")
    command.fails(1, "line 1", "solve node_kayles --each - --graph-format sparse6", "Bw\n")
    assert.equal("1-2\tN\t1\n", output("solve node_kayles --each - --graph-format edges", "1-2\n"))
  end)

  it("has help in the REPL", function() has("components(g)", output({}, "help(graph.read)\n")) end)

  it("is refused where it is missing, bad or in pieces", function()
    command.fails(2, "needs a graph", "solve node_kayles")
    command.fails(2, "needs a graph", "table node_kayles 5")
    command.fails(2, "line 3 is", "solve node_kayles --file -", "1 2\n\n3\n")
    command.fails(2, "--each", "solve node_kayles --file -", "Bw\nBW\n")
    command.fails(2, "a single edge", "solve node_kayles 1-2 2-3")
    command.fails(1, "--file", "solve node_kayles --each -", "1 2\n2 3\n")
  end)
end)

describe("--file", function()
  it("gives any game one state", function()
    has('cram("...|.#.")', output("solve cram --file -", "...\r\n.#.\r\n\r\n"))
    has("nim(7) + kayles(1)", output("solve nim --file - + kayles 1", "\u{feff}7\n"))
    has("Grundy value: 2", output("solve examples/nimors.lua --file -", "a b\nb c\nc a\n"))
  end)

  it("refuses a file that is missing, empty or not UTF-8", function()
    command.fails(2, "cannot read", "solve nim --file /no/such/file")
    command.fails(2, "cannot read", "solve nim --file spec")
    command.fails(2, "is empty", "solve nim --file -", "\n")
    command.fails(2, "UTF-16", "solve nim --file -", "\xff\xfe7\0")
  end)
end)

describe("--each", function()
  for _, name in ipairs { "node_kayles", "arc_kayles" } do
    it("answers for each graph of 6 vertices as the textbook does, in " .. name, function()
      local all = graphs.nauty "geng -q 6"
      local answers = objects(output({ "solve", name, "--each", "-", "--json" }, table.concat(all, "\n")))
      local plainly = output({ "solve", name, "--each", "-" }, table.concat(all, "\n")):gmatch("(.-)\n")
      assert.equal(156, #answers)
      for i, answer in ipairs(answers) do
        local value = textbook.solver(graphs.rule(name, (grundy.graph.edges(all[i]))))
        assert.same({ all[i], value { 1, 2, 3, 4, 5, 6 } }, { answer.input, answer.grundy })
        assert.equal(("%s\t%s\t%d"):format(all[i], answer.outcome, answer.grundy), plainly())
        assert.equal(answer.outcome == "N", #answer.winning_moves > 0)
        for _, move in ipairs(answer.winning_moves) do assert.equal(0, value(move.to[1])) end
      end
    end)
  end

  it("reads a line as the command line would", function()
    assert.equal("3 7 11\tN\t15\n3 + kayles 3\tP\t0\n1e3\tN\t1000\n",
      output("solve nim --each -", "\u{feff}3 7 11\r\n\r\n# sums\r\n 3 + kayles 3 \r1e3"))
    assert.equal("3, 5\tP\t0\n[1, 2] (0, 2)\tN\t2\n", output("solve wythoff --each -", "3, 5\n[1, 2] (0, 2)\n"))
    assert.equal("# . .\tN\t1\n'# . .' 1x2\tP\t0\n", (command.run("solve cram --each -", "# . .\n'# . .' 1x2\n")))
    assert.equal("a-b b-c c-a\tN\t2\n", output("solve examples/nimors.lua --each -", "a-b b-c c-a\n"))
    assert.equal("1 1\tN\n", output("solve nim --each - --misere", "1 1\n"))
  end)

  it("goes on after a line that fails, and ends with status 1", function()
    helpers.given_time(function(seconds)
      local printed, status = command.run("solve cram --each - --json --seconds " .. seconds, "oops\n9x9\n1x2\n")
      local answers = objects(printed)
      assert.same({ 1, "oops", "9x9", 1 }, { status, answers[1].input, answers[2].input, answers[3].grundy })
      assert.is_string(answers[1].error)
      has("--seconds", answers[2].error)
    end)
    local printed = command.fails(1, "line 2", "solve node_kayles --each -", "Bw\nB\nBW")
    assert.equal("Bw\tN\t1\nB\terror\nBW\tN\t2\n", printed)
  end)

  it("answers a line before it reads the next", function()
    local folder <close> = command.folder()
    local script = "cd %s && mkfifo answers && { echo Bw; read answer <answers; echo \"$answer\" >seen; } | "
      .. "timeout 60 %s >answers; cat seen"
    assert.equal("Bw\tN\t1\n", (helpers.shell(script:format(folder.path, command.line "solve node_kayles --each -"))))
  end)

  it("keeps what a script has proved for later lines", function()
    local folder <close> = command.folder()
    local path = folder.write("count.lua", [[
      return grundy.heap(function(n, move)
        io.stderr:write("asked\n")
        if n > 0 then move(n - 1) end
      end)]])
    local printed, _, asked = command.run({ "solve", path, "--each", "-" }, "5\n4\n5\n")
    assert.same({ "5\tN\t1\n4\tP\t0\n5\tN\t1\n", ("asked\n"):rep(6) }, { printed, asked })
  end)

  it("refuses a file with no position", function()
    local empty <close> = helpers.temporary "# heaps\n\n"
    command.fails(2, "has no position", { "solve", "nim", "--each", empty.path })
    assert.equal("", output("solve nim --each -", ""))
  end)

  it("refuses other sources of states", function()
    command.fails(2, "give no STATE", "solve nim 3 --each -")
    command.fails(2, "--most needs --json", "solve nim --each - --most 3")
    command.fails(2, "--explain needs --json", "solve nim --each - --explain")
  end)
end)
