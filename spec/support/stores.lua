-- Tools for the specs of stores. The reader follows docs/appendix/store-format.md, and shares no code with the library.
local command = require "spec.support.command"
local helpers = require "spec.support.helpers"

local stores = {}

-- A temporary folder, with `store` as the path of a file in it and `options` that name that file.
function stores.folder()
  local folder = command.folder()
  folder.store = folder.path .. "/store.db"
  folder.options = { store = folder.store }
  return folder
end

-- What sqlite3 prints for some statements.
function stores.sql(path, statements)
  local output, status = helpers.shell(("sqlite3 %s %s"):format(helpers.quote(path), helpers.quote(statements)))
  assert(status == 0, output)
  return output
end

local function take_varint(bytes, at)
  local number, shift = 0, 0
  repeat
    local byte = bytes:byte(at)
    number, shift, at = number | (byte & 0x7f) << shift, shift + 7, at + 1
  until byte < 0x80
  return number, at
end

local function take_value(bytes, at)
  local first = bytes:byte(at)
  if first < 0x80 then return first, at + 1 end
  if first < 0xc0 then return (first - 0x80) * 256 + bytes:byte(at + 1), at + 2 end
  if first == 0xe0 or first == 0xe1 then return first == 0xe1, at + 1 end
  local count
  if first < 0xe0 then count, at = first - 0xc0, at + 1 else count, at = take_varint(bytes, at + 1) end
  if first == 0xe2 then return count % 2 == 0 and count >> 1 or ~(count >> 1), at end
  if first == 0xe3 then return bytes:sub(at, at + count - 1), at + count end
  local value = {}
  for i = 1, count do
    local key = i
    if first == 0xe5 then key, at = take_value(bytes, at) end
    value[key], at = take_value(bytes, at)
  end
  return value, at
end

local function state_of(form, bytes)
  if form == "value" then return (take_value(bytes, 1)) end
  local cells, width = {}, tonumber(form:match("%d+"))
  for bit = 0, 8 * #bytes - 1 do cells[#cells + 1] = bytes:byte(bit // 8 + 1) >> bit % 8 & 1 == 1 and bit + 1 or nil end
  if not width then return cells end
  local marks = {}
  for cell = 1, (cells[#cells] + width - 1) // width * width do marks[cell] = "#" end
  for _, cell in ipairs(cells) do marks[cell] = "." end
  return (table.concat(marks):gsub(("."):rep(width), "%0|"):sub(1, -2))
end

-- Every fact in a store: a `state` with its `value`, or with the bits of the values that are `excluded`.
function stores.facts(path)
  local facts = {}
  for form, hex in stores.sql(path, "SELECT form, hex(records) FROM facts"):gmatch("([^|\n]+)|(%x*)") do
    local bytes, at = hex:gsub("..", function(pair) return string.char(tonumber(pair, 16)) end), 1
    while at <= #bytes do
      local length, start = take_varint(bytes, at)
      local fact, cost_at = take_varint(bytes, start + length)
      facts[#facts + 1] = { state = state_of(form, bytes:sub(start, start + length - 1)),
        [fact % 2 == 1 and "value" or "excluded"] = fact // 2 }
      at = select(2, take_varint(bytes, cost_at))
    end
  end
  return facts
end

local function crc32(bytes)
  local crc = 0xffffffff
  for i = 1, #bytes do
    crc = crc ~ bytes:byte(i)
    for _ = 1, 8 do crc = crc >> 1 ~ (crc & 1) * 0xedb88320 end
  end
  return crc ~ 0xffffffff
end

-- Adds a row with the right checksum. Its columns are integers, text, or blobs given as lists of one string.
function stores.forge(path, name, ...)
  local summed, values = {}, {}
  for i, column in ipairs { ... } do
    local bytes = type(column) == "table" and column[1] or tostring(column)
    local hex = ("x'%s'"):format(bytes:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end))
    summed[i] = #bytes .. ":" .. bytes
    values[i] = type(column) == "table" and hex or type(column) == "string" and "CAST(" .. hex .. " AS TEXT)" or bytes
  end
  stores.sql(path, ("REPLACE INTO %s VALUES (NULL, %s, %d)")
    :format(name, table.concat(values, ", "), crc32(table.concat(summed))))
end

-- The `game` of the first game in a store.
function stores.first_game(path) return (stores.sql(path, "SELECT game FROM games ORDER BY id"):match("%x+")) end

-- A game on a small graph, with nothing in the cache that it shares with others once it has been asked something.
function stores.emptied(game)
  game {}:grundy()
  game:clear()
  return game
end

return stores
