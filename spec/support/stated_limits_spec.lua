local helpers = require "spec.support.helpers"
local host = require "spec.support.host"
local past_limits = require "spec.support.past_limits"

describe("the stated limit", function()
  for _, case in ipairs(past_limits.CASES) do
    it("on " .. case.limit .. " admits what is within it, and refuses what is past it", function()
      assert.truthy(past_limits.within(case))
      local message = past_limits.refusal(case)
      assert(message:find(case.message, 1, true), message)
    end)
  end
end)

describe("the default memory limit", function()
  for _, option in ipairs { "-v", "-d" } do
    it("is half of `ulimit " .. option .. "`", function()
      local command = [[ulimit %s 200000; lua5.4 -e 'print(require("grundy").configure{}.memory)']]
      assert.equal(200000 * 1024 / 2, tonumber((helpers.shell(command:format(option)))))
    end)
  end

  -- Loads the module in a Lua state where only these files exist.
  local function is_half_of(bytes, files)
    local source = { "local files = {}" }
    for path, content in pairs(files) do source[#source + 1] = ("files[%q] = %q"):format(path, content) end
    source[#source + 1] = ([[
      function io.open(path)
        local file = files[path] and io.tmpfile():write(files[path])
        return file and file:seek("set") and file
      end
      local memory = require("grundy").configure({}).memory
      assert(memory == %d, memory)]]):format(bytes // 2)
    host.run(table.concat(source, "\n"))
  end

  it("is half of the least limit of a control group and those above it", function()
    is_half_of(30000000, {
      ["/proc/self/cgroup"] = "0::/user.slice/job/step\n",
      ["/sys/fs/cgroup/user.slice/job/step/memory.max"] = "max\n",
      ["/sys/fs/cgroup/user.slice/job/memory.max"] = "30000000\n",
      ["/sys/fs/cgroup/user.slice/memory.max"] = "90000000\n",
    })
  end)

  it("is half of `memory.high`, if that is less", function()
    is_half_of(20000000, {
      ["/proc/self/cgroup"] = "0::/job/step\n",
      ["/sys/fs/cgroup/job/step/memory.high"] = "max\n",
      ["/sys/fs/cgroup/job/step/memory.max"] = "30000000\n",
      ["/sys/fs/cgroup/job/memory.high"] = "20000000\n",
    })
  end)

  it("is half of a container's limit, under either version of control groups", function()
    is_half_of(40000000, { ["/proc/self/cgroup"] = "0::/\n", ["/sys/fs/cgroup/memory.max"] = "40000000\n" })
    is_half_of(50000000, {
      ["/proc/self/cgroup"] = "5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f\n0::/\n",
      ["/sys/fs/cgroup/memory/memory.limit_in_bytes"] = "50000000\n",
    })
  end)
end)
