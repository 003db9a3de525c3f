-- Reads, replays and compares the transcripts in this folder. README.md describes their format.
local transcript = {}

local HERE = '"$root"/spec/released'

local function quote(word) return "'" .. word:gsub("'", [['\'']]) .. "'" end

local function shell(line)
  local pipe <close> = assert(io.popen(line))
  return pipe:read("a")
end

function transcript.paths()
  local paths = {}
  for path in shell("ls spec/released/*/*.txt"):gmatch("[^\n]+") do paths[#paths + 1] = path end
  assert(#paths > 0, "no transcripts: run this from the root of the project")
  return paths
end

-- The entries of a file, each with its `prompt`, `input` and `expected` output, and the numbers of its `first` and
-- `last` lines of input. Also returns all the file's lines.
function transcript.read(path)
  local entries, lines = {}, {}
  for line in io.lines(path) do
    lines[#lines + 1] = line
    local mark, text, entry = line:sub(1, 1), line:sub(3), entries[#entries]
    if line:find("^[$>] ") then
      entries[#entries + 1] = { prompt = mark, input = text, expected = "", first = #lines, last = #lines }
      assert(mark == entries[1].prompt, path .. " mixes Lua and commands")
    elseif entry and line:find("^: ") and entry.last == #lines - 1 then
      entry.input, entry.last = entry.input .. "\n" .. text, #lines
    elseif entry and mark:find("[|!?\\]") then
      entry.expected = entry.expected .. line .. "\n"
    elseif line ~= "" and mark ~= "#" then
      error(("%s:%d: this line has no place in a transcript"):format(path, #lines))
    end
  end
  assert(#entries > 0, path .. " is empty")
  return entries, lines
end

local function output_lines(text)
  local ending = text:find("[^\n]$") and "\n\\ no line end\n" or ""
  return text:gsub("[^\n]*\n?", function(line)
    if line ~= "" then return "|" .. (line == "\n" and "" or " ") .. line end
  end) .. ending
end

-- What a program can rely on in an error: that there is one, its kind and its place. Its wording may change.
local function error_line(text)
  if text == "" then return "" end
  local message = text:gsub("^grundy: ", "")
  local kind, rest = message:match("^(%b[]) (.*)")
  local place = (rest or message):match("^[%w_./]+:%d+:")
  return "!" .. (kind and " " .. kind or "") .. (place and " " .. place or "") .. "\n"
end

-- Shell lines that print the output, errors and status of each entry, each of the three followed by a zero byte.
local function program(entries)
  local parts = {}
  if entries[1].prompt == ">" then
    for i, entry in ipairs(entries) do parts[i] = quote(entry.input) end
    return ("lua5.4 %s/evaluate.lua %s"):format(HERE, table.concat(parts, " "))
  end
  for i, entry in ipairs(entries) do
    parts[i] = ([[(%s
      ) 2>.stderr; status=$?; printf '\0'; cat .stderr; printf '\0%%d\0' $status]]):format(entry.input)
  end
  return table.concat(parts, "\n")
end

-- Runs the entries in order in a fresh copy of scripts/, and sets each one's `actual` output. `checkout` is the root
-- of a tree that has been built; without it, the module is the one that `make test` put on the paths.
function transcript.replay(entries, checkout)
  local tree = checkout and ([[
    tree=$(cd %s && pwd) || exit
    export LUA_PATH_5_4="$tree/lua/?.lua;$tree/lua/?/init.lua;;" LUA_CPATH_5_4="$tree/build/?.so;;"
  ]]):format(quote(checkout)) or "tree=$PWD"
  local printed = shell(([[
    %s
    export root="$PWD" PATH="$tree/bin:$tree/lua/bin:$PATH" LC_ALL=C
    folder=$(mktemp -d) && cp %s/scripts/* "$folder" && cd "$folder" || exit
    HOME=$folder timeout 120 sh -c %s </dev/null
    rm -r "$folder"
  ]]):format(tree, HERE, quote(program(entries))))
  local results = printed:gmatch("([^\0]*)\0([^\0]*)\0(%d+)\0")
  for _, entry in ipairs(entries) do
    local output, errors, status = results()
    assert(output, "the run ended at: " .. entry.input)
    entry.actual = output_lines(output) .. error_line(errors) .. (status == "0" and "" or "? " .. status .. "\n")
  end
end

-- Whether an entry printed what is expected, where <...> stands for any text within one line.
function transcript.holds(entry)
  local pattern = entry.expected:gsub("%p", "%%%0"):gsub("%%<%%%.%%%.%%%.%%>", "[^\n]*")
  return entry.actual:find("^" .. pattern .. "$") ~= nil
end

return transcript
