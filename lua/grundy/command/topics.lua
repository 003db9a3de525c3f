--- What `help` says about each public name, which it reads from docs/reference.md.
local topics = {}

--- A row of a table, whose first cell has the usages; or a paragraph, which has none.
---@class grundy.Topic
---@field usages string[]
---@field names string[] one for each usage
---@field about string

---@class grundy.Chapter
---@field name string
---@field title string
---@field class? string the `__name` of the objects whose methods it lists
---@field entries grundy.Topic[]

--- The page is installed beside this file. A checkout has it among the docs.
---@return string
local function reference()
  local folder = debug.getinfo(1, "S").source:match("^@(.*/)")
  local file <close> = io.open(folder .. "reference.md") or assert(io.open(folder .. "../../../docs/reference.md"))
  return file:read("a")
end

---@param markdown string
---@return string
local function plain(markdown) return (markdown:gsub("%[([^][]*)%]%b()", "%1"):gsub("`", "")) end

---@param row string
---@return grundy.Topic
local function topic_of(row)
  local first, about, default = row:match("^| (.-) | (.-) |%s*(.-)%s*|?$")
  local topic = { usages = {}, names = {}, about = plain(default ~= "" and about .. " Default: " .. default or about) }
  for usage in first:gmatch("`(.-)`") do
    table.insert(topic.usages, usage)
    table.insert(topic.names, usage:match("^%l+[.:]([%l_]+)") or usage:match("[%l_]+"))
  end
  return topic
end

--- The rows and paragraphs of a section. Examples are left out.
---@param section string
---@return grundy.Topic[]
local function entries_of(section)
  local entries = {}
  for block in (section:gsub("```.-```", "") .. "\n\n"):gmatch("%s*(.-)\n\n") do
    local rows = block:match("^|[^\n]*\n[^\n]*\n(.*)")
    for row in (rows or ""):gmatch("[^\n]+") do entries[#entries + 1] = topic_of(row) end
    if not rows and block:find("%S") then entries[#entries + 1] = { usages = {}, names = {}, about = plain(block) } end
  end
  return entries
end

---@type grundy.Chapter[]
topics.CHAPTERS = {}

local CHAPTER = "## ([^\n]*)\n<!%-%- help: (%l+) ?(%S*) %-%->(.-)\n%f[#]"
for title, name, class, section in (reference() .. "\n#"):gmatch(CHAPTER) do
  table.insert(topics.CHAPTERS,
    { name = name, title = title, class = class ~= "" and class or nil, entries = entries_of(section) })
end

--- The methods or fields of one kind of object, or of all kinds.
---@param class? string
---@return string[]
function topics.methods_of(class)
  local names = {}
  for _, chapter in ipairs(topics.CHAPTERS) do
    for _, entry in ipairs(chapter.class and (class == nil or chapter.class == class) and chapter.entries or {}) do
      for i, usage in ipairs(entry.usages) do
        if usage:find("^%l+[.:]") and not usage:find("^grundy%.") then names[#names + 1] = entry.names[i] end
      end
    end
  end
  return names
end

local RESULTS = {
  tabulate = "grundy.table", period = "grundy.period", best_move = "grundy.move", move = "grundy.move",
  quotient = "grundy.quotient",
}
for _, entry in ipairs(topics.CHAPTERS[1].entries) do
  for _, name in ipairs(entry.names) do RESULTS[name] = "grundy.game" end
end

--- The kind of object that a public function returns, if it is not a position.
---@param name string
---@return string?
function topics.result_of(name) return RESULTS[name] end

return topics
