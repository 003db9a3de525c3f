--- Cuts a line of a table into its fields.
local vertices = require "grundy.families.graphs.vertices"

--- What may open a stretch in which separators do not count, and a pattern for the whole stretch.
local STRETCHES = { ["("] = "^%b()", ["["] = "^%b[]", ["{"] = "^%b{}", ['"'] = '^"[^"]*"', ["'"] = "^'[^']*'" }

--- The line with `_` for each byte in quotes or brackets; or nil and the mark that is not closed.
--- A quote opens only at the start of a field, or where it is doubled.
---@param line string
---@return string?
---@return string? mark
local function masked(line)
  local pieces, done, at = {}, 0, line:find("[\"'({[]")
  while at do
    local mark, before = line:sub(at, at), line:sub(at - 1, at - 1)
    local opens = not mark:find("[\"']") or at == done + 1 or before:find("[%s,;]")
    local last = opens and select(2, line:find(STRETCHES[mark], at))
    if last and (mark ~= "'" or not line:find("^[^%s,;]", last + 1)) then
      pieces[#pieces + 1], done = line:sub(done + 1, at - 1) .. ("_"):rep(last - at + 1), last
    elseif opens and mark ~= "'" then
      return nil, mark
    end
    at = line:find("[\"'({[]", math.max(at, done) + 1)
  end
  return table.concat(pieces) .. line:sub(done + 1)
end

---@param field string
---@return string
local function trimmed(field) return field:match("^%s*(.*%S)") or "" end

---@param field string
---@return string
local function unquoted(field)
  local quote, inside = field:match("^([\"'])(.*)%1$")
  return quote and trimmed((inside:gsub('""', '"'))) or field
end

--- The first that a line has is its separator: a name in a spreadsheet may hold those after it.
---@param mask string
---@return string
local function separator_of(mask)
  mask = trimmed(mask)
  return mask:find("[^%s,;] *\t") and "\t" or mask:match(";") or mask:match(",") or " "
end

--- What stands for an edge between two words.
local DASHES = { ["-"] = true, ["--"] = true, ["<->"] = true, ["–"] = true, ["—"] = true, ["↔"] = true }

---@param mask string
---@return boolean
local function has_arrow(mask)
  if not mask:find("[<>\xe2]") then return false end
  mask = mask:gsub("<%-+>", "")
  return (mask:find("[-=]>") or mask:find("<%-") or mask:find("→") or mask:find("←")) ~= nil
end

--- The mask of a line, without a comment at its end; or nil and a mark that is not closed.
---@param line string
---@return string?
---@return string?
local function mask_of(line)
  local comment = line:match("^%s*%d+[%s,;]+%d[%d%s,;.]*()#") or line:find("%s[#%%]%f[%s\0]") or line:find("%s//%s")
  local mask, mark = masked(line:sub(1, comment and comment - 1))
  if not mask and comment then mask = masked(line) end
  return mask, mark
end

--- The fields, their separator, and how many there were before empty ones at the end were dropped; or nil and what is
--- wrong. The separator is " " for any spaces, and "-" if a dash joins the first two fields.
---@param line string
---@return string[]?
---@return string
---@return integer?
local function fields_of(line)
  local a, separator, b = line:match("^(%w+)([ \t,;])(%w+)$")
  if a then return { a, b }, separator, 2 end
  local whole, mark = mask_of(line)
  if not whole then return nil, ("has a %s that is not closed"):format(mark) end
  if has_arrow(whole) then return nil, "has an arrow, but graphs here are not directed" end
  local mask = whole:sub(1, (whole:find("[^%s,;][%s,;]*$")) or 0)
  separator = separator_of(mask)
  local fields = {}
  for first, after in (mask .. separator):gmatch(separator == " " and "()%S+()" or "()[^" .. separator .. "]*().") do
    fields[#fields + 1] = unquoted(trimmed(line:sub(first --[[@as integer]], after - 1)))
    if #fields > vertices.MOST + 1 then return nil, ("goes past the limit of %d vertices"):format(vertices.MOST) end
  end
  local width = #fields + (separator == " " and 0 or select(2, whole:sub(#mask + 1):gsub(separator, "")))
  while fields[#fields] == "" do fields[#fields] = nil end
  if separator == " " and DASHES[fields[2]] then
    table.remove(fields, 2)
    return fields, "-", #fields
  end
  a, b = mask:match("^%s*(%w+)%-%-?(%w+)$")
  if a then return { a, b }, "-", 2 end
  return fields, separator, width
end

return fields_of
