-- Long sweeps take a sample, unless GRUNDY_WHOLE is 1. GRUNDY_SEED chooses another sample.
local sampling = { is_whole = os.getenv "GRUNDY_WHOLE" == "1" }

sampling.SEED = math.tointeger(tonumber(os.getenv "GRUNDY_SEED" or 1))

-- The size of a sweep.
function sampling.size(sample, whole)
  if sampling.is_whole then return whole end
  return sample
end

-- Some items of a list, in their order. This seeds math.random.
function sampling.of(list, count)
  if sampling.is_whole then return list end
  math.randomseed(sampling.SEED)
  local chosen = {}
  for i, item in ipairs(list) do
    if math.random(#list - i + 1) <= count - #chosen then chosen[#chosen + 1] = item end
  end
  return chosen
end

return sampling
