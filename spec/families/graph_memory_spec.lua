local command = require "spec.support.command"
local helpers = require "spec.support.helpers"

-- A question that meets the failure must get the right answer when it is asked again.
local PROGRAM = [[
  local grundy = require "grundy"
  local graph, failures = grundy.graph, {}
  for _, ask in ipairs {
    function() return graph.canonical(graph.petersen()) == graph.canonical "IheA@GUAo" end,
    function() return #graph.edges(graph.canonical(graph.cycle(70))) == 70 end,
    function() return grundy.arc_kayles(graph.cycle(22)):grundy() == 0 end,
  } do
    local finished, result = pcall(ask)
    if not finished then failures[#failures + 1], result = result.kind, ask() end
    assert(result)
  end
  print(table.concat(failures, " "))
]]

describe("when the system has no memory for nauty", function()
  it("the error is of that kind, whichever allocation fails, and nauty still works", function()
    local folder <close> = command.folder()
    local library, program = folder.path .. "/starve.so", folder.write("ask.lua", PROGRAM)
    assert.same({ "", 0 }, { helpers.shell("cc -shared -fPIC spec/support/starve_nauty.c -ldl -o " .. library) })
    local call = 0
    repeat
      call = call + 1
      local output, status = helpers.shell(("STARVED=%d LD_PRELOAD=%s lua5.4 %s"):format(call, library, program))
      assert(status == 0 and (output == "memory\n" or output == "\n"), ("call %d: %s"):format(call, output))
    until output == "\n"
    assert(call > 20, call)
  end)
end)
