-- A user's function that catches errors cannot hide a limit, Ctrl-C or a lack of memory.
local command = require "spec.support.command"
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local host = require "spec.support.host"

local fails = helpers.fails

local function endless(options) return grundy.game(function(n, move) move(n + 1) end):grundy(0, options) end

local CATCHERS = {
  pcall = pcall,
  xpcall = function(body) return xpcall(body, tostring) end,
  resume = function(body) return coroutine.resume(coroutine.create(body)) end,
}

-- For each callback, source that takes `ok` and returns a query. That gives 1 only if `ok()` is true.
local function game(fields)
  return ("local game = grundy.game { moves = take_one, %s } return function(o) return game:grundy(1, o) end")
    :format(fields)
end
local CALLBACKS = {
  moves = game "moves = function(n, move) if n > 0 and ok() then move(0) end end",
  split = game "split = function(n) return (n == 0 or ok()) and { n } or {} end",
  canonical = game "canonical = function(n) return ok() and n or 0 end",
  weight = [[local game = grundy.game { moves = function(n, move) for k = 1, n do move(n - k) end end,
      weight = function(n) return ok() and n or "heavy" end }
    return function(o) o.search = "pruned" return game:grundy(5, o) - 4 end]],
  result = [[local game = grundy.game { moves = take_one,
      result = function(n) return n == 0 and (ok() and "P" or "N") end }
    return function(o) return game:outcome(1, o) == "N" and 1 end]],
  listing = [[local game = grundy.heap(function(_, move) return ok() and move(0) or nil end)
    return function(o) return #game(1):moves(o) end]],
  when = [[local game = grundy.subtraction { when = function() return ok() end }
    return function(o) return game:grundy(1, o) end]],
  nth = [[local game = grundy.subtraction { nth = function(k) return ok() and k or k + 1 end }
    return function(o) return game:grundy(1, o) end]],
  state = [[return function(o)
    o.state = function() return ok() and 1 or 0 end
    return grundy.heap(take_one):tabulate(0, o)[0] end]],
  entry = "return function(o) return grundy.tabulate(0, function() return ok() and 1 or 0 end, o)[0] end",
  claim = [[local values = grundy.heap(take_one):tabulate(0)
    return function(o) return values:check(function() return ok() and 0 or 1 end, o) and 1 end]],
}

-- These are called with no query around them, so they have no options.
local UNLIMITED = {
  parse = [[local game = grundy.game { moves = take_one, parse = function() return ok() and 1 or 0 end }
    return function() return game:grundy "one" end]],
  order = [[return function()
    return grundy.poset({ 1, 2 }, function(a, b) return ok() and a <= b end):grundy() // 2 end]],
  memo = "local f = grundy.memo(function() return ok() and 1 or 0 end) return function() return f() end",
}
for name, source in pairs(UNLIMITED) do
  CALLBACKS[name] = ([[local ask = (function() %s end)()
    return function(o) return grundy.tabulate(0, ask, o)[0] end]]):format(source)
end

local PRELUDE = [[local grundy, ok = require "grundy", ...
  local function take_one(n, move) if n > 0 then move(n - 1) end end
]]

-- Source for a function that makes each query, with `ok` as its argument.
local function all_queries()
  local list = {}
  for _, sources in ipairs { CALLBACKS, UNLIMITED } do
    for name, source in pairs(sources) do
      list[#list + 1] = ("{ %q, function(...) %s %s end }"):format(name, PRELUDE, source)
    end
  end
  return "{" .. table.concat(list, ",\n") .. "}"
end

local STOP = { kind = "mine" }

describe("a limit that is caught", function()
  for name, source in pairs(CALLBACKS) do
    it("still ends the query, and keeps nothing: " .. name, function()
      local memory = helpers.drop_caches() + 300000
      for _, catch in pairs(CATCHERS) do
        local limits = { time = { seconds = 0.005 }, depth = { depth = 50 }, memory = { memory = memory } }
        for kind, options in pairs(limits) do
          local is_hard = true
          local ask = assert(load(PRELUDE .. source))(function() return (catch(is_hard and endless or os.clock)) end)
          assert.equal(kind, helpers.failure(ask, options).kind)
          is_hard = false
          assert.equal(1, ask {})
        end
      end
    end)
  end

  local function careless(body)
    return grundy.heap(function(n, move)
      if n > 0 and not pcall(body) then move(0) end
    end)
  end

  it("is the rule's business if it is the inner query's own", function()
    local memory = helpers.drop_caches() + 300000
    local function stop() error(STOP) end
    for _, own in ipairs { { seconds = 0.005 }, { depth = 50 }, { memory = memory }, { progress = stop } } do
      assert.equal(1, careless(function() endless(own) end):grundy(1, { seconds = 100, progress = type }))
    end
    assert.equal(1, careless(error):grundy(1))
  end)

  it("ends the queries up to the one that set it, and no further", function()
    local inner, failure = careless(endless), nil
    local middle = careless(function() inner:grundy(1) end)
    local outer = careless(function() failure = helpers.failure(middle.grundy, middle, 1, { depth = 50 }) end)
    assert.same({ 0, "depth" }, { outer:grundy(1), failure.kind })
    assert.same({ 0, 0 }, { inner:stats().states, middle:stats().states })
  end)

  it("may be an error in `progress`, or a refusal to begin", function()
    local outer = careless(endless)
    assert.equal(STOP, helpers.failure(outer.grundy, outer, 1, { progress = function() error(STOP) end }))
    for _, too_large in ipairs {
      function() grundy.games.nim:tabulate(1 << 50) end,
      function() grundy.games.nim(1 << 50):moves() end,
    } do
      outer = careless(too_large)
      fails("memory", "", outer.grundy, outer, 1)
    end
  end)

  it("is not replaced by the error that it leads to", function()
    local outer = grundy.heap(function() assert(pcall(endless) and false, "mine") end)
    fails("depth", "50 moves", outer.grundy, outer, 1, { depth = 50 })
  end)
end)

describe("Lua's lack of memory", function()
  it("ends the query though it is caught", function()
    local script <close> = helpers.temporary(([[
      for _, query in ipairs(%s) do
        local size = 1 << 30
        local ask = query[2](function() return (pcall(string.rep, "x", size)) end)
        local _, failure = pcall(ask, {})
        size = 1
        assert(type(failure) == "table" and failure.kind == "memory" and ask {} == 1, query[1])
      end
      print "done"]]):format(all_queries()))
    assert.equal("done\n", (helpers.shell("ulimit -v 300000; exec lua5.4 " .. script.path)))
  end)

  it("is none if a collection makes room, and leaves the host its allocator's data", function()
    host.run [[
      local grundy, rationed = require "grundy", ...
      local was_refused
      local game = grundy.heap(function(n, move)
        was_refused = select(3, rationed(0, 1, function() return {} end))
        if n > 0 then move(0) end
      end)
      assert(game:grundy(1) == 1 and was_refused)]]
  end)
end)

describe("Ctrl-C that is caught", function()
  local PRESS = "io.popen('kill -INT $PPID'):close()"

  -- The stock interpreter listens anew for each -e.
  for name, before in pairs { ["the stock interpreter"] = "", ["a debugger"] = "debug.sethook(type, 'l')" } do
    it("ends the query under " .. name, function()
      local queries = all_queries()
      local count = #load("return " .. queries)()
      local script <close> = helpers.temporary(([[
        local queries = %s
        function try(place, wrap)
          local is_pressed
          local ask = queries[place][2](function()
            return (pcall(function() if not is_pressed then is_pressed = true; %s end end))
          end)
          %s
          local _, failure = pcall(wrap and wrap(ask) or ask, {})
          print(type(failure) == "table" and failure.kind == "interrupt" and ask {} == 1 or queries[place][1])
        end]]):format(queries, PRESS, before))
      local words = { ("exec env --default-signal lua5.4 -e 'dofile %q'"):format(script.path) }
      for place = 1, count do words[#words + 1] = ("-e 'try(%d)' -e 'try(%d, coroutine.wrap)'"):format(place, place) end
      assert.equal(("true\n"):rep(2 * count), (helpers.shell(table.concat(words, " "))))
    end)
  end

  it("ends the command with no verdict", function()
    local folder <close> = command.folder()
    local path = folder.write("careless.lua", ([[
      return grundy.heap(function(n, move) if n > 0 and pcall(function() %s end) then move(0) end end)]]):format(PRESS))
    local output, status = helpers.shell("env --default-signal " .. command.line { "solve", path, "1" })
    assert.equal(130, status)
    command.has("grundy: interrupted", output)
    command.lacks("outcome", output)
  end)

  it("is not a rule's own use of hooks", function()
    assert.equal(1, grundy.heap(function(n, move)
      debug.sethook(type, "", 1000)
      debug.sethook()
      if n > 0 then move(0) end
    end):grundy(1))
  end)
end)

describe("a function that loops by itself", function()
  if helpers.shell("uname -s") ~= "Linux\n" then return end
  local function spin()
    while true do local _ = 0 end
  end

  it("obeys `seconds`", function()
    for _, name in ipairs { "moves", "canonical", "when", "state", "entry", "claim" } do
      local ask = assert(load(PRELUDE .. CALLBACKS[name]))(spin)
      fails("time", "0.01 seconds", ask, { seconds = 0.01, compile = "never" })
    end
    assert.is_nil(debug.gethook())
  end)

  it("obeys it in a coroutine, whatever it catches, and closes its variables", function()
    local is_closed
    local stubborn = grundy.heap(function()
      pcall(function()
        local _ <close> = setmetatable({}, { __close = function() is_closed = true end })
        spin()
      end)
      while true do pcall(spin) end
    end)
    helpers.given_time(function(seconds)
      local options = { seconds = seconds, compile = "never" }
      fails("time", "out of time", coroutine.wrap(stubborn.grundy), stubborn, 1, options)
      assert.is_true(is_closed)
    end)
  end)

  it("obeys the outer query's after an inner one's, in each of several threads", function()
    local source = [[
      local grundy = require "grundy"
      local inner, failure = grundy.heap(function() while true do end end), nil
      local outer = grundy.heap(function()
        failure = select(2, pcall(inner.grundy, inner, 1, { seconds = 0.01 }))
        while true do end
      end)
      assert(select(2, pcall(outer.grundy, outer, 1, { seconds = LIMIT })).message:find "LIMIT second")
      assert(failure.kind == "time")]]
    helpers.given_time(function(seconds)
      local limited = source:gsub("LIMIT", seconds)
      host.run(limited, limited, limited)
    end)
  end)

  it("leaves no timer or handler behind, even if it closes the state", function()
    local script <close> = helpers.temporary [[
      local grundy = require "grundy"
      local function caught() return io.open("/proc/self/status"):read("a"):match("SigCgt:%s*(%x+)") end
      local before, during = caught(), nil
      grundy.heap(function() during = caught() end):grundy(0, { seconds = 100 })
      print(during ~= before, caught() == before)
      grundy.heap(function() os.exit(3, true) end):grundy(0, { seconds = 100 })]]
    assert.same({ "true\ttrue\n", 3 }, { helpers.shell("lua5.4 " .. script.path) })
  end)
end)
