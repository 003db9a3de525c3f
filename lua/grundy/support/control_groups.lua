--- The limits that Linux's control groups put on this process, as in a container or a cluster's job.

--- The first line of a file, or "".
---@param path string
---@return string
local function line_of(path)
  local file <close> = io.open(path)
  return file and file:read() or ""
end

--- The least memory limit and CPU quota, in processors, of this process's control groups and those above them.
--- Past `memory.high` the kernel does not kill a process, but slows it almost to a halt.
---@return number memory
---@return number processors
return function()
  local memory, processors = math.huge, math.huge
  local groups <close> = io.open("/proc/self/cgroup")
  if not groups then return memory, processors end
  for line in groups:lines() do
    local controllers, path = line:match("^%d+:([^:]*):(.*)$")
    while path do
      local bytes, quota = "", ""
      if controllers == "" then
        local folder = "/sys/fs/cgroup" .. path
        bytes, quota = line_of(folder .. "/memory.max"), line_of(folder .. "/cpu.max")
        memory = math.min(memory, tonumber(line_of(folder .. "/memory.high")) or memory)
      end
      if controllers:find("memory") then
        bytes = line_of("/sys/fs/cgroup/memory" .. path .. "/memory.limit_in_bytes")
      end
      if controllers:find("%f[%a]cpu%f[%A]") then
        local prefix = "/sys/fs/cgroup/cpu" .. path .. "/cpu.cfs_"
        quota = line_of(prefix .. "quota_us") .. " " .. line_of(prefix .. "period_us")
      end
      local time, period = quota:match("^(%d+) ([1-9]%d*)")
      memory = math.min(memory, tonumber(bytes) or memory)
      processors = math.min(processors, time and math.max(1, tonumber(time) // tonumber(period)) or processors)
      path = path:match("^(.*)/")
    end
  end
  return memory, processors
end
