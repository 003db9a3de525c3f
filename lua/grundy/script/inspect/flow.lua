--- Finds what is known of each register at each instruction, by going round a function until nothing changes.

--- What is known, by register. Nil is "nothing".
---@alias grundy.Facts table<integer|string, any>

--- `step` changes the facts before an instruction into those after it. It may return the place to go on from,
--- if that is not the instruction's `next`. Its last call for an instruction has the final facts.
---@param instructions grundy.Instruction[]
---@param entry grundy.Facts
---@param step fun(instruction: grundy.Instruction, facts: grundy.Facts): integer?
---@param join fun(a: any, b: any): any what holds of a register that may be either; they differ
return function(instructions, entry, step, join)
  local before, is_stale = { entry }, { true }

  ---@param place integer
  ---@param facts grundy.Facts
  ---@return boolean changed
  local function arrive(place, facts)
    local known, changed = before[place], false
    if not known then
      known, changed = {}, true
      for register, fact in pairs(facts) do known[register] = fact end
      before[place] = known
    else
      for register, fact in pairs(known) do
        local joined = fact == facts[register] and fact or join(fact, facts[register])
        known[register], changed = joined, changed or joined ~= fact
      end
      for register, fact in pairs(facts) do
        local joined = known[register] == nil and join(nil, fact) or nil
        if joined then known[register], changed = joined, true end
      end
    end
    is_stale[place] = is_stale[place] or changed
    return changed
  end

  repeat
    local goes_round = false
    for place, instruction in ipairs(instructions) do
      if is_stale[place] then
        local facts = {}
        for register, fact in pairs(before[place]) do facts[register] = fact end
        is_stale[place] = false
        local following, target = step(instruction, facts) or instruction.next, instruction.target
        if following then arrive(following, facts) end
        if target and arrive(target, facts) and target <= place then goes_round = true end
      end
    end
  until not goes_round
end
