--- The b-file of the OEIS: an index, a space and a value on each line. Blanks, which are only at the ends, have none.

---@param view grundy.View
---@param put grundy.Put
return function(view, put)
  local entry, first = view.entry, view.first[1]
  for place = 0, view.size - 1 do
    local value = entry(place)
    if value ~= "" then put(("%d %s\n"):format(first + place, value)) end
  end
end
