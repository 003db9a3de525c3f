-- Rules on each kind of state, as users write them, for spec/bench/scripts.lua: a name, a definition and a state.
local function copy(list) return table.move(list, 1, #list, 1, {}) end

local function filled(count, make)
  local list = {}
  for i = 1, count do list[i] = make(i) end
  return list
end

local function prune(tree, emit) -- Hackenbush on a tree, by cutting any one edge
  for i, child in ipairs(tree) do
    local rest = copy(tree)
    table.remove(rest, i)
    emit(rest)
    prune(child, function(smaller)
      local changed = copy(tree)
      changed[i] = smaller
      emit(changed)
    end)
  end
end

local function branches(depth, width)
  return filled(depth > 0 and width or 0, function(i) return branches(depth - 1 - i % 2, 2) end)
end

return {
  { "a string: flip two neighbours", function(word, move)
    for i = 1, #word - 1 do
      if word:sub(i, i + 1) == "++" then move(word:sub(1, i - 1) .. "--" .. word:sub(i + 2)) end
    end
  end, ("+"):rep(26) },

  { "a set: take a number and its divisors", function(set, move)
    for chosen in pairs(set) do
      local rest = {}
      for member in pairs(set) do
        if chosen % member ~= 0 then rest[member] = true end
      end
      move(rest)
    end
  end, filled(27, function() return true end) },

  { "a set of names: Node Kayles on a cycle", function(set, move)
    for name in pairs(set) do
      local before, after = "v" .. (name:sub(2) - 2) % 24 + 1, "v" .. name:sub(2) % 24 + 1
      local had_before, had_after = set[before], set[after]
      set[before], set[name], set[after] = nil, nil, nil
      move(set)
      set[before], set[name], set[after] = had_before, true, had_after
    end
  end, (function()
    local set = {}
    for i = 1, 24 do set["v" .. i] = true end
    return set
  end)() },

  { "a grid: dominoes", function(grid, move)
    for r, row in ipairs(grid) do
      for c = 1, #row do
        if row[c] == 0 and row[c + 1] == 0 then
          row[c], row[c + 1] = 1, 1
          move(grid)
          row[c], row[c + 1] = 0, 0
        end
        if row[c] == 0 and r < #grid and grid[r + 1][c] == 0 then
          row[c], grid[r + 1][c] = 1, 1
          move(grid)
          row[c], grid[r + 1][c] = 0, 0
        end
      end
    end
  end, filled(4, function() return filled(6, function() return 0 end) end) },

  { "a record: two heaps and a last move", function(s, move)
    for k = 1, s.a do
      if k ~= s.last then move { a = s.a - k, b = s.b, last = k } end
    end
    for k = 1, s.b do
      if k ~= s.last then move { a = s.a, b = s.b - k, last = k } end
    end
  end, { a = 130, b = 130, last = 0 } },

  { "a sorted list: take from one heap, with a hint", {
    moves = function(heaps, move)
      for i, size in ipairs(heaps) do
        for left = 0, size - 1 do
          heaps[i] = left
          move(heaps)
        end
        heaps[i] = size
      end
    end,
    canonical = function(heaps)
      table.sort(heaps)
      return heaps
    end,
  }, { 30, 30, 30, 30, 30 } },

  { "a tree: cut an edge", function(tree, move) prune(tree, move) end, branches(3, 8) },

  { "a graph: take an edge and those that touch it", function(edges, move)
    for _, chosen in ipairs(edges) do
      local rest, u, v = {}, chosen[1], chosen[2]
      for _, edge in ipairs(edges) do
        if edge[1] ~= u and edge[1] ~= v and edge[2] ~= u and edge[2] ~= v then rest[#rest + 1] = edge end
      end
      move(rest)
    end
  end, filled(44, function(i) return { (i - 1) // 2 + 1, ((i - 1) // 2 + (i % 2 == 0 and 1 or 5)) % 22 + 1 } end) },
}
