-- A rule that recurses has the same meaning in both tiers, though Lua's stacks are not C's.
local compiled = require "spec.support.compiled"
local grundy = require "grundy"

-- Each calls `deeper` in a way that takes one of Lua's 200 nested calls, or much of its million values.
local WAYS = {
  pcall = { 250, "assert(pcall(deeper, n - 1))" },
  xpcall = { 250, "assert(xpcall(deeper, tostring, n - 1))" },
  metamethod = { 250, "local _ = setmetatable({}, { __index = function() deeper(n - 1) end }).x" },
  sort = { 250, "table.sort({ 1, 2 }, function() deeper(n - 1) end)" },
  gsub = { 250, "string.gsub('a', 'a', function() deeper(n - 1) end)" },
  iterator = { 250, "for _ in function() deeper(n - 1) end do end" },
  arguments = { 1500, "deeper(n - 1, n, ...)" },
  registers = { 5400, "local " .. ("_"):rep(190, ", ") .. " deeper(n - 1)" },
}

describe("a rule that overflows Lua's stack, and catches that, does so compiled too:", function()
  for name, way in pairs(WAYS) do
    it(name, function()
      local game = assert(load(([[
        local function deeper(n, ...) if n > 0 then %s end end
        return function(depth, move) if depth > 0 and pcall(deeper, depth) then move(0) end end]]):format(way[2])))()
      for _, mode in ipairs { "never", "always" } do
        local options = { compile = mode }
        assert.same({ 1, 0 }, { grundy.heap(game):grundy(10, options), grundy.heap(game):grundy(way[1], options) })
      end
    end)
  end
end)

describe("a rule that recurses deep", function()
  it("does not overflow a small C stack #unsanitized", function()
    assert.equal("1\n", compiled.run("sh -c 'ulimit -s 256; exec \"$0\" \"$@\"'", [[
      local function deeper(n) return n > 0 and 1 + deeper(n - 1) or 0 end
      local game = grundy.heap(function(n, move) if n > 0 then move(n - deeper(n)) end end)
      print(game:grundy(20000, { compile = "always" }))]]))
  end)
end)
