local sampling = require "spec.support.sampling"
local sweep = require "spec.support.sweep"

describe("failed allocations, time-outs and interruptions at many points, or at every one", function()
  for index, task in ipairs(require "spec.support.tasks") do
    it("leave " .. task.name .. " sound", function() sweep.run(index, sampling.size(128, nil)) end)
  end
end)
