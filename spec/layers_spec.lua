-- The checks of layers that `make lint` runs, on a small tree with one fault planted at a time.
local command = require "spec.support.command"
local helpers = require "spec.support.helpers"

local SOUND = {
  ["init"] = 'local game = require "grundy.objects.game"',
  ["support/errors"] = '-- require "grundy"\nreturn { require = "require", [[require "grundy"]], "\\"require x" }',
  ["engine/rules"] = 'local lazy = require "grundy.core"\nlocal moves = lazy "grundy.engine.moves"',
  ["engine/moves"] = "return {}",
  ["objects/game"] = '---@field _rules table\nreturn function(game) return game._rules end',
  ["games/nim"] = 'return require "grundy"',
  ["command/init"] = 'return require "argparse", require "grundy"',
}

-- What the check says about the sound tree with one module replaced, and its exit status.
local function check(module, source)
  local root = helpers.shell("mktemp -d"):match("[^\n]*")
  local function write(name, text)
    helpers.shell("mkdir -p " .. helpers.quote(root .. "/grundy/" .. (name:match("^.*/") or "")))
    local file <close> = assert(io.open(("%s/grundy/%s.lua"):format(root, name), "w"))
    file:write(text)
  end
  for name, text in pairs(SOUND) do write(name, text) end
  if module then write(module, source) end
  local quoted = helpers.quote(root)
  return helpers.shell(("trap \"rm -r %s\" EXIT; lua5.4 scripts/check-lua-layers.lua %s"):format(quoted, quoted))
end

describe("the check of layers", function()
  it("passes a sound tree, whatever its comments and strings say", function() assert.same({ "", 0 }, { check() }) end)

  for _, fault in ipairs {
    { "in a layer above it", "engine/moves", 'return function() return require("grundy.objects.game") end' },
    { "in a layer above it", "engine/moves", "return lazy 'grundy.objects.game'" },
    { "is in a cycle", "engine/moves", 'return function() return require "grundy.engine.rules" end' },
    { "is in a cycle", "support/errors", 'return require "grundy.core"' },
    { "does not spell out", "engine/moves", 'return require("grundy.engine." .. ...)' },
    { "does not exist", "engine/moves", 'return require "grundy.moves"' },
    { "other rocks", "engine/moves", 'return pcall(require, "dkjson")' },
    { "a private field", "engine/moves", "return function(game) return game._rules end" },
    { "a user's script could not", "games/nim", 'return require "grundy.engine.moves"' },
    { "in no layer", "loose", "return {}" },
  } do
    local complaint, module, source = table.unpack(fault)
    it(("refuses %s as %s"):format(source, module), function()
      local output, status = check(module, source)
      assert.matches(complaint, output, 1, true)
      assert.equal(1, status)
    end)
  end
end)

describe("the check of the runtime's order", function()
  -- What it says when one file of a small tree calls the function of another.
  local function check_call(caller, callee)
    local folder <close> = command.folder()
    return helpers.shell(([[cd %s && mkdir -p csrc/binding && cd csrc/binding && mkdir runtime script api &&
      printf '/* low.c */\n/* high.c. Its job. */\n' >runtime/runtime.h &&
      for file in runtime/low runtime/high script/vigil api/heaps module %s; do
        echo "void ${file#*/}(void) {}" >$file.c
      done &&
      echo 'void %s(void); void calls(void) { %s(); }' >>%s.c &&
      for file in *.c */*.c; do cc -c $file -o ${file%%c}o; done && cd ../.. && sh %s/scripts/check-runtime.sh .]])
      :format(helpers.quote(folder.path), caller, callee, callee, caller, helpers.quote(command.ROOT)))
  end

  it("lets a file use only those before it", function()
    assert.same({ "", 0 }, { check_call("runtime/high", "low") })
    for complaint, call in pairs {
      ["runtime/low.o uses high of runtime/high.o, which comes after it"] = { "runtime/low", "high" },
      ["runtime/high.o uses vigil of script/vigil.o, which comes after it"] = { "runtime/high", "vigil" },
      ["runtime/new.o has no place in runtime.h"] = { "runtime/new", "low" },
    } do
      assert.same({ "csrc/binding/" .. complaint .. "\n", 1 }, { check_call(table.unpack(call)) })
    end
  end)
end)
