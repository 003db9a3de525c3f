-- Runs the Lua in the README and in docs/. The blocks of a page are one program, and a line
-- `expression --> text` must print as that text, which may be followed by a remark in brackets.
local grundy = require "grundy"
local helpers = require "spec.support.helpers"
local lfs = require "lfs"
local text = require "grundy.support.text"

local function read(path)
  local file <close> = assert(io.open(path))
  return file:read("a")
end

local function expect(printed, ...)
  local results = table.pack(...)
  for i = 1, results.n do results[i] = text.literal(results[i]) end
  assert.equal((printed:gsub("%s%s+%(.*%)$", ""):gsub("%s+", " ")), (table.concat(results, " "):gsub("%s+", " ")))
end

-- The page with all but its Lua left blank, so that errors name the right lines.
local function program_of(page)
  local is_code = false
  return (page:gsub("[^\n]+", function(line)
    if line:find("^```") then is_code = line == "```lua" end
    if not is_code or line:find("^```") then return "" end
    local expression, printed = line:match("^(.-)%s*%-%-> (.*)$")
    return expression and ("expect(%q, %s);"):format(printed, expression)
  end))
end

local function prose_of(path) return (read(path):gsub("```.-```", "")) end

-- The anchors that GitHub gives to a page's headings.
local function anchors_of(path)
  local anchors = {}
  for heading in ("\n" .. prose_of(path)):gmatch("\n#+ ([^\n]*)") do
    anchors[heading:lower():gsub("[^%w_ \128-\255-]", ""):gsub(" ", "-")] = true
  end
  return anchors
end

local pages = { "README.md", "CHANGELOG.md" }
for _, folder in ipairs { "docs/", "docs/appendix/" } do
  for name in lfs.dir(folder) do pages[#pages + 1] = name:find("%.md$") and folder .. name or nil end
end
table.sort(pages)

local function run_examples(path, program)
  local root, folder = lfs.currentdir(), helpers.shell("mktemp -d"):match("[^\n]*")
  assert(lfs.link(root .. "/examples", folder .. "/examples", true) and lfs.chdir(folder))
  local _ <close> = setmetatable({}, { __close = function()
    lfs.chdir(root)
    helpers.shell("rm -r " .. helpers.quote(folder))
  end })
  local scope = setmetatable({ grundy = grundy, expect = expect, print = function() end }, { __index = _G })
  assert(load(program, "@" .. path, "t", scope))()
end

describe("the docs", function()
  local programs, links = 0, {}
  for _, path in ipairs(pages) do
    local program = program_of(read(path))
    if program:find("%S") then
      programs = programs + 1
      it("have examples that run, in " .. path, function() run_examples(path, program) end)
    end
    for file, anchor in prose_of(path):gmatch("%]%(([^:#)]*)#?([^:)]*)%)") do
      local target = file == "" and path or (path:match("^.*/") or "") .. file
      links[#links + 1] = { page = path, target = target, anchor = anchor }
    end
  end
  assert(programs > 0, "no page has any Lua")

  it("have links that lead to a file, and to a heading in it", function()
    assert.is_true(#links > 0)
    local broken = {}
    for _, link in ipairs(links) do
      if not (lfs.attributes(link.target) and (link.anchor == "" or anchors_of(link.target)[link.anchor])) then
        broken[#broken + 1] = ("%s: %s#%s"):format(link.page, link.target, link.anchor)
      end
    end
    assert.same({}, broken)
  end)

  it("are all linked from the README", function()
    local readme = read("README.md")
    for _, path in ipairs(pages) do assert.truthy(path == "README.md" or readme:find("](" .. path, 1, true), path) end
  end)

  it("have a reference with every public name", function()
    local reference = read("docs/reference.md")
    local names = table.move(require("grundy.games").NAMES, 1, 99, 1, {})
    local nim = grundy.games.nim
    for _, owner in ipairs { grundy, getmetatable(nim).__index, getmetatable(nim(1)).__index } do
      for name in pairs(owner) do names[#names + 1] = name end
    end
    for _, name in ipairs(names) do assert.truthy(reference:find("[`.:]" .. name .. "%f[^%w_]"), name) end
  end)
end)
