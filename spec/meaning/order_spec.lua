-- Keys have one order in a rule's `pairs` and `next`.
local grundy = require "grundy"
local helpers = require "spec.support.helpers"

local MODES = { "never", "always" }

local ORDER = { -3, 0.5, 1, 2, 2.5, 10, 1 << 40, false, true, "", "A", "a", "a\0", "aa", "b", "\255" }

local function scattered()
  local set = {}
  for i = #ORDER, 1, -1 do set[ORDER[i]] = i end
  return set
end

local function listed(rule)
  local found = {}
  for i, move in ipairs(grundy.game(rule)(0):moves()) do found[i] = move.into[1] end
  return found
end

local function counting(count)
  local list = {}
  for i = 1, count do list[i] = i end
  return list
end

local function names(count)
  local set = {}
  for i = 1, count do set[("v%02d"):format(i)] = true end
  return set
end

local NEIGHBOURS = {}
for i = 1, 19 do NEIGHBOURS[("v%02d"):format(i)] = { ("v%02d"):format(i - 1), ("v%02d"):format(i + 1) } end

local function node_kayles(set, move)
  for vertex in pairs(set) do
    local left, right = table.unpack(NEIGHBOURS[vertex])
    local had_left, had_right = set[left], set[right]
    set[vertex], set[left], set[right] = nil, nil, nil
    move(set)
    set[vertex], set[left], set[right] = true, had_left, had_right
  end
end

describe("the order of keys", function()
  local set = scattered()

  it("is the same however a rule comes by `pairs` or `next`", function()
    local kept_pairs, kept_next, tools = pairs, next, { { walk = pairs }, next }
    local object = setmetatable({}, { __pairs = function() return next, set, nil end })
    local sandbox = setmetatable({}, { __index = function(_, name) return tools[1][name] end })
    local remembered = grundy.memo(function()
      local list = {}
      for _, i in pairs(set) do list[#list + 1] = i end
      return list
    end)
    remembered()
    for way, rule in ipairs {
      function(_, move) for _, i in pairs(set) do move(i) end end,
      function(_, move) for _, i in next, set do move(i) end end,
      function(_, move) for _, i in kept_pairs(scattered()) do move(i) end end,
      function(_, move) for _, i in kept_next, set do move(i) end end,
      function(_, move) for _, i in tools[1].walk(set) do move(i) end end,
      function(_, move) for _, i in tools[2], set do move(i) end end,
      function(_, move) for _, i in pairs(object) do move(i) end end,
      function(_, move) for _, i in pairs(grundy.constant(set)) do move(i) end end,
      function(_, move) for _, i in ipairs(remembered()) do move(i) end end,
      function(_, move) for _, i in load("return pairs(...)")(set) do move(i) end end,
      function(_, move) coroutine.wrap(function() for _, i in pairs(set) do move(i) end end)() end,
      load("local set = ... return function(_, move) for _, i in walk(set) do move(i) end end", "=", "t", sandbox)(set),
    } do
      assert.same({ way, counting(#ORDER) }, { way, listed(rule) })
    end
  end)

  it("is Lua's own outside rules, also after an error and in `progress`", function()
    local lua_pairs, lua_next, in_progress = rawget(_G, "pairs"), rawget(_G, "next"), nil
    local game = grundy.heap(function(n, move)
      for _, i in pairs(set) do move(n + i) end
    end)
    helpers.fails("mine", "", game.grundy, game, 0, { compile = "never", progress = function()
      in_progress = pairs(set)
      error { kind = "mine" }
    end })
    assert.same({ lua_pairs, lua_next, lua_next }, { rawget(_G, "pairs"), rawget(_G, "next"), in_progress })
  end)

  it("lets `next` go on from any key, and `pairs` pass over what is gone or new", function()
    assert.same({ 6, 11, 8 }, listed(function(_, move)
      for _, key in ipairs { 3, "0", math.huge } do move((select(2, next(set, key)))) end
    end))
    assert.same({ "a", "c" }, listed(function(_, move)
      local own = { a = 1, b = 1, c = 1 }
      for key in pairs(own) do
        own.b, own.bb = nil, 1
        move(key)
      end
    end))
  end)

  it("puts tables last, and holds in a long table", function()
    assert.same({ 1, 2 }, listed(function(_, move) for _, i in pairs { [{}] = 2, z = 1 } do move(i) end end))
    local long = {}
    for i = 1, 5000 do long[i * 7919] = i end
    assert.same(counting(5000), listed(function(_, move) for _, i in next, long do move(i) end end))
  end)

  for _, mode in ipairs(MODES) do
    it("decides a rule that takes the first step that fits, with compile = " .. mode, function()
      local STEP = { [1] = 1, [2] = 3, [3] = 2 }
      local game = grundy.heap(function(n, move)
        for _, step in pairs(STEP) do
          if step <= n then return move(n - step) end
        end
      end)
      assert.same({ 0, 1, 0, 1, 0 }, helpers.entries(game:tabulate(4, { compile = mode })))
      assert.is_true(game:audit(9, { compile = mode }))
    end)

    it("lets a rule lift a key, call `move` and put it back, with compile = " .. mode, function()
      collectgarbage("generational", 1, 5)
      local _ <close> = setmetatable({}, { __close = function() collectgarbage("incremental") end })
      local game = grundy.game(node_kayles)
      assert.equal(3, game:grundy(names(19), { compile = mode }))
      for _ = 1, 100 do assert.equal(19, #game(names(19)):moves()) end
    end)
  end

  it("is that of `when`, and of a certificate's checker", function()
    local first = grundy.subtraction { when = function(k) return k == select(2, next(set)) end }
    assert.equal(1, first(5):moves()[1].from - first(5):moves()[1].into[1])
    local proof <close> = helpers.temporary ""
    local game = grundy.game(node_kayles)
    game(names(9)):certify(proof.path, { value = true, compile = "never" })
    assert.is_true((grundy.verify(proof.path, game)))
  end)

  it("holds for random rules, whose captures change", function()
    math.randomseed(1)
    assert.is_nil(require "spec.fuzz.rules.meaning"(200, MODES):problem())
  end)
end)
