local sweep = require "spec.support.sweep"

-- spec/slow/faults_spec.lua tries more.
describe("failed allocations, time-outs and interruptions at a sample of points", function()
  for index, task in ipairs(require "spec.support.tasks") do
    it("leave " .. task.name .. " sound", function() sweep.run(index, 16) end)
  end
end)
