local certificates = require "spec.support.certificates"
local sampling = require "spec.support.sampling"
local text = require "grundy.support.text"
local threaded = require "spec.support.threaded"

describe("the certificates of many seeded random games", function()
  for seed, family in ipairs(text.sorted_keys(certificates.FAMILIES)) do
    it("of " .. family .. " verify, and however they are spoilt no false conclusion does", function()
      math.randomseed(100 * sampling.SEED + seed)
      certificates.agree(family, 9, sampling.size(20, 60), { threads = 1 })
      local compile = family == "script" and "always" or nil
      local started = threaded.drilled(certificates.agree, family, 9, sampling.size(4, 12),
        { threads = 4, compile = compile })
      assert.is_true(started > 0 or family == "code" or family == "subtraction" or family == "vectors")
      local rounds = sampling.size(3, 10)
      local refused, accepted = certificates.spoil(family, 7, rounds)
      assert.is_true(refused > 50 * rounds and accepted > 0)
    end)
  end
end)
