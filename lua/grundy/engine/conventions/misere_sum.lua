--- A misère sum as the core takes it, made for one question. Nim heaps are set apart, since they may
--- have any size.
local core = require "grundy.core"

---@class grundy.MisereSum
---@field heaps integer[] in increasing order
---@field others grundy.Part[]
---@field nim grundy.Rules those of some heap, if there is one
local Sum = {}
Sum.__index = Sum

--- Heaps from this size up are kept out of a search wherever a theorem allows.
local LARGE = 256

---@param part grundy.Part
---@return integer? size
function Sum.heap_of(part) return part.rules.backend.is_nim and core.decode(part.code) or nil end

--- Calls one of the core's functions that take a sum, with the two arguments of its own.
---@param question function
---@param parts grundy.Part[] at least one
---@param first any
---@param second? integer
---@return any, any
local function ask(question, parts, first, second)
  local handles, places, states = {}, {}, {}
  for i, part in ipairs(parts) do
    local handle, key = part.rules:locate(part.code)
    if not places[handle] then
      handles[#handles + 1] = handle
      places[handle] = #handles
    end
    states[2 * i - 1], states[2 * i] = places[handle], key
  end
  local answer, more = question(handles[1], states, first, second, table.unpack(handles))
  for i, part in ipairs(parts) do part.rules.backend:try(states[2 * i], true) end
  return answer, more
end

Sum.ask = ask

--- The sum of the parts, but for the one at `without`.
---@param parts grundy.Part[]
---@param without? integer
---@return grundy.MisereSum
function Sum.new(parts, without)
  local heaps, others, nim = {}, {}, nil
  for i, part in ipairs(parts) do
    local heap = Sum.heap_of(part)
    if heap then nim = part.rules end
    if i ~= without then table.insert(heap and heaps or others, heap or part) end
  end
  table.sort(heaps)
  return setmetatable({ heaps = heaps, others = others, nim = nim }, Sum)
end

--- Large heaps are beyond a search, but not beyond Bouton's rule if all else is tame: it then plays
--- like the Nim heap of its value, since a large heap makes any tame sum firm.
---@return grundy.MisereSum
function Sum:spare_large_heaps()
  if (self.heaps[#self.heaps] or 0) < LARGE or #self.others == 0 then return self end
  local value = ask(core.misere_tame, self.others, {})
  if value then
    self.others = {}
    table.insert(self.heaps, value)
    table.sort(self.heaps)
  end
  return self
end

--- The normal-play value of the heaps, and whether none is above 1.
---@return integer
---@return boolean
function Sum:nim_sum()
  local total = 0
  for _, heap in ipairs(self.heaps) do total = total ~ heap end
  return total, (self.heaps[#self.heaps] or 0) <= 1
end

--- The misère Grundy value, or `limit` if that is less.
---@param limit integer
---@return integer
function Sum:value(limit)
  if #self:spare_large_heaps().others > 0 then return (ask(core.misere_value, self.others, self.heaps, limit)) end
  local total, is_small = self:nim_sum()
  return math.min(is_small and total ~ 1 or total, limit)
end

--- Whether it is a sum for `search`: neither Nim alone, nor one with a large Nim heap.
---@return boolean
function Sum:is_plain() return #self.others > 0 and (self.heaps[#self.heaps] or 0) < LARGE end

--- Whether the player to move loses a plain sum; nil if that takes more work than is allowed.
---@param allowance integer in rough nanoseconds
---@return boolean?
function Sum:search(allowance) return (ask(core.misere_loses, self.others, self.heaps, allowance)) end

--- A game plus a Nim heap is lost exactly when the heap is the game's misère value.
---@return boolean
function Sum:is_lost()
  if (self.heaps[#self.heaps] or 0) < LARGE or #self.others == 0 then return self:value(1) == 0 end
  local largest = table.remove(self.heaps)
  return self:value(math.max(largest, largest + 1)) == largest
end

---@return integer normal
---@return integer[] sequence
function Sum:genus()
  if #self:spare_large_heaps().others > 0 then return ask(core.misere_genus, self.others, self.heaps) end
  local total, is_small = self:nim_sum()
  return total, is_small and { total ~ 1, total ~ 2, total } or { total, total ~ 2 }
end

--- What a grundy.Form holds. A heap of 1 and any other heap add up to one heap.
---@return integer|string
function Sum:form()
  local heaps, others = self.heaps, self.others
  if #others == 0 and (heaps[#heaps - 1] or 0) <= 1 then return (self:nim_sum()) end
  -- The core needs some game to keep its forms in, and an empty Nim heap adds nothing.
  return (ask(core.misere_form, #others > 0 and others or { self.nim:part(0) }, heaps))
end

return Sum
