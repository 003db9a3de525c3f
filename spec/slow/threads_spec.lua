local sampling = require "spec.support.sampling"
local threaded = require "spec.support.threaded"

describe("1, 2, 3 and 16 threads give the textbook solver's values and moves, also after a time-out,", function()
  for _, kind in ipairs(threaded.KINDS) do
    it("for larger " .. kind[1], function()
      local expanded, time_outs = threaded.check(kind[2], sampling.size(4, 24), 3)
      assert.is_true(expanded[2] > 0 and expanded[3] > 0 and expanded[16] > 0 and time_outs > 0)
    end)
  end
end)
