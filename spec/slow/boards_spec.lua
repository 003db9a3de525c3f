local boards = require "spec.support.boards"
local sampling = require "spec.support.sampling"

describe("the larger published boards", function()
  after_each(function() require("grundy").games.cram:clear() end)
  boards.check_rows(it, assert, function(...) return boards.pace(...) == "slow" end)

  local long = {}
  boards.check_rows(function(...) long[#long + 1] = { ... } end, assert,
    function(...) return boards.pace(...) == "long" end)
  for _, spec in ipairs(sampling.of(long, 1)) do it(table.unpack(spec)) end
end)
