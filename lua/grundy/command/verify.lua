--- `grundy verify`: checks a certificate.
local failures = require "grundy.command.failures"
local input = require "grundy.command.input"
local limits = require "grundy.support.limits"
local options = require "grundy.command.options"
local outputs = require "grundy.command.outputs"
local terminal = require "grundy.command.terminal"
local verify = require "grundy.certificates.verify"

---@type grundy.Subcommand
return {
  about = "Check a certificate from `grundy solve --certificate`. The status is 0 only if its proof holds.",
  examples = [[
Examples:
   grundy solve cram 5x5 --certificate cram.proof
   grundy verify cram.proof
   grundy verify sprouts.proof sprouts
   zcat large.proof.gz | grundy verify -]],
  seconds = "Give up after so many seconds.",
  declare = function(parser)
    parser:argument("FILE", "The certificate; - is standard input."):target("file"):convert(options.text)
    parser:argument("GAME", "The game that it must be about, as for `solve`. Only a script has to be given.")
      :target("game"):args("?"):convert(options.text)
  end,
  run = function(given)
    outputs.spare(given.file, "the certificate " .. given.file)
    local kind = given.game and input.on_graphs(given.game)
    local game = given.game and not kind and input.game(given) or nil
    local path = given.file == "-" and "/dev/stdin" or given.file
    local holds, verdict = limits.run("verify", { seconds = given.seconds }, nil, verify.file, path, game, kind)
    if holds then return terminal.say("Verified. " .. verdict) end
    terminal.complain("grundy: not verified: " .. verdict)
    return failures.FAILED
  end,
}
