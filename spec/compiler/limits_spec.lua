local command = require "spec.support.command"
local compiled = require "spec.support.compiled"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"

local fails = helpers.fails

-- A state names a way never to finish, or is anything else.
local SOURCE = [[
  local function deeper(n) return 1 + deeper(n + 1) end
  local function onwards(n) return onwards(n + 1) end
  local function wider(n) return n == 0 and 0 or wider(n - 1) + wider(n - 1) end
  local function always() return true end
  local SPINNING = {
    ["while"] = function() while true do end end,
    ["repeat"] = function(n) repeat n = n + 1 until n == 0.5 end,
    ["goto"] = function() ::again:: goto again end,
    count = function() for _ = 1, math.huge do end end,
    floats = function() for _ = 0.5, math.huge do end end,
    iterate = function() for _ in always do end end,
    ipairs = function() for _ in ipairs(setmetatable({}, { __index = always })) do end end,
    tail = onwards,
    wide = function() wider(200) end,
    caught = function() while true do pcall(wider, 200) end end,
    pattern = function() ("a"):rep(60):find(("a*"):rep(30) .. "b") end,
    copy = function() table.move({}, 1, 1 << 60, 1) end,
    garbage = function(n) while true do n = #{ n, tostring(n) } end end,
  }
  local GROWING = {
    list = function(list) list = {} while true do list[#list + 1] = 1 end end,
    set = function(set) set = {} for i = 1, math.huge do set[-i] = true end end,
    chain = function(last) while last do last = { last } end end,
    text = function(text) text = "x" while true do text = text .. text end end,
    options = function(_, move) for i = 1, math.huge do move { i, "more" } end end,
  }
  return grundy.game(function(name, move)
    local body = SPINNING[name] or GROWING[name] or name == "deep" and deeper
    if body then body(0, move) end
  end), SPINNING, GROWING]]

local game, SPINNING, GROWING = assert(load("local grundy = ... " .. SOURCE))(grundy)

local function stops(kind, fragment, name, limits)
  assert.equal(0, game:grundy("first", { compile = "always" }))
  fails(kind, fragment, game.grundy, game, name, compiled.options("always", limits))
  assert.is_true(game:stats().compiled)
end

describe("a compiled rule that never ends", function()
  for name in pairs(SPINNING) do
    it("obeys `seconds`: " .. name, function() stops("time", "0.01 seconds", name, { seconds = 0.01 }) end)
  end

  for name in pairs(GROWING) do
    it("obeys `memory`: " .. name, function()
      stops("memory", "out of memory", name, { memory = helpers.drop_caches() + 500000 })
    end)
  end

  it("overflows Lua's stack, and not C's", function() stops("rule", "stack overflow", "deep") end)

  it("reports progress, which may stop it", function()
    stops("mine", "", "while", { progress = function() error { kind = "mine" } end })
  end)

  -- The stock interpreter listens anew for each -e.
  it("obeys Ctrl-C", function()
    local script <close> = helpers.temporary(([[
      local grundy = require "grundy"
      local game = (function() %s end)()
      function try(name)
        local pressing
        local function press() pressing = pressing or io.popen "sleep 0.02; kill -INT $PPID" end
        game:grundy("first", { compile = "always" })
        print(select(2, pcall(game.grundy, game, name, { compile = "always", progress = press })).kind)
      end]]):format(SOURCE))
    assert.equal(("interrupt\n"):rep(2), (helpers.shell(([[exec env --default-signal lua5.4 -e 'dofile %q' \
      -e 'try "while"' -e 'try "wide"']]):format(script.path))))
  end)
end)

describe("a running C compiler", function()
  local ASK = [[
    local game = grundy.heap(function(n, move) if n > 0 then move(n - 1) end end)
    print(select(2, pcall(game.grundy, game, 5, { compile = "always", seconds = %s })).kind, game:grundy(5))]]

  -- It keeps a pipe open, which `shell` reads to its end. So nothing returns unless the compiler has died.
  local function stopped_by(commands, seconds)
    local system <close> = compiled.system(commands .. " exec sleep 1000")
    local script = system.write("ask.lua", 'grundy = require "grundy" ' .. ASK:format(seconds))
    local output = helpers.shell(("export ASKER=$$; exec env --default-signal -u GRUNDY_COMPILE %s lua5.4 %s 9>&1")
      :format(system.environment, script))
    assert.equal("", system.leftovers())
    return output
  end

  it("is ended by `seconds`, and leaves no file", function() assert.equal("time\t1\n", stopped_by("", 0.2)) end)

  it("is ended by Ctrl-C, and leaves no file", function()
    assert.equal("interrupt\t1\n", stopped_by("kill -INT $ASKER;", "nil"))
  end)

  it("leaves no file if grundy is killed", function()
    local system <close> = compiled.system "kill -KILL $ASKER"
    local line = command.line { "solve", "examples/nim.lua", "3", "--compile", "always" }
    helpers.shell(("export ASKER=$$; exec env %s %s"):format(system.environment, line))
    assert.same({ 1, "" }, { system.runs(), system.leftovers() })
  end)
end)
