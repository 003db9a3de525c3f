local command = require "spec.support.command"
local helpers = require "spec.support.helpers"
local output = require "grundy.support.output"

describe("output.is_same_file", function()
  it("sees through every spelling of a path, whether or not the file is there yet", function()
    local folder <close> = command.folder()
    folder.write("old", "text")
    folder.write("other", "text")
    helpers.shell("cd " .. folder.path .. " && mkdir sub && ln -s . here && ln old hard && ln -s old soft"
      .. " && ln -s ../new sub/ahead && ln -s sub/ahead further && ln -s circle circle")
    local function is_same(a, b) return output.is_same_file(folder.path .. "/" .. a, folder.path .. "/" .. b) end
    for _, name in ipairs { "old", "./old", "sub/../old", "here//old", "hard", "soft" } do
      assert(is_same("old", name) and is_same(name, "old") and not is_same("other", name), name)
    end
    for _, name in ipairs { "new", "./new", "sub/../new", "here/new", "sub/ahead", "further" } do
      assert(is_same("new", name) and is_same(name, "new") and not is_same("sub/new", name), name)
    end
    assert.is_false(is_same("circle", "new"))
    assert.is_true(output.is_same_file("not there", "spec/../not there"))
  end)
end)
