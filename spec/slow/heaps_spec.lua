local grundy = require "grundy"
local heaps = require "spec.support.heaps"
local helpers = require "spec.support.helpers"
local published = require "spec.support.published"
local sampling = require "spec.support.sampling"

describe("octal games far out", function()
  local near, far = {}, {}
  for _, row in ipairs(published.rows("octal_periods", { checked = "no" })) do
    local length = tonumber(row.preperiod) + tonumber(row.period)
    if length < 1e9 then table.insert(length < 1e8 and near or far, row) end -- 0.106 would need 1.6 terabytes
  end
  for _, rows in ipairs { near, sampling.of(far, 1) } do
    for _, row in ipairs(rows) do
      it("prove the period of " .. row.code, function()
        local expected = { tonumber(row.preperiod), tonumber(row.period), 0, true }
        assert.same(expected, heaps.period(grundy.code(row.code), 1e9))
      end)
    end
  end

  local valued = {}
  for _, row in ipairs(published.rows("heap_far_values", { checked = "no" })) do
    row.heap = tonumber(row.quantity:match("%d+$"))
    valued[#valued + 1] = row.heap < sampling.size(2e6, math.huge) and row or nil
  end
  for _, row in ipairs(valued) do
    it("have the published value of " .. row.game, function()
      local game = row.game == "grundy" and grundy.games.grundys_game or grundy.code(row.game)
      assert.equal(tonumber(row.value), game:grundy(row.heap))
    end)
  end

  it("agree with the plain rule in C, on each kernel", function()
    local program <close> = helpers.temporary ""
    assert(os.execute("cc -O2 spec/support/plain_octal.c -o " .. program.path))
    math.randomseed(12)
    local codes, last = { "4!.0", "0.6", "0.106", "0.376", "0.76", "0.6!", "0.14!6!", "0.007" }, 60000
    for i = #codes + 1, 40 do codes[i] = ("%d.%03o"):format(i % 5 == 0 and 4 or 0, math.random(511)) end
    for _, code in ipairs(sampling.of(codes, 8)) do
      local expected = published.integers((helpers.shell(("%s '%s' %d"):format(program.path, code, last))))
      heaps.each_kernel(function(kernel)
        for heap, value in grundy.code(code):tabulate(last):each() do
          if value ~= expected[heap + 1] then error(("%s differs at %d on %s"):format(code, heap, kernel)) end
        end
      end)
    end
  end)
end)
