--- `p:certify`: solves a position, and writes the certificate.
local boards = require "grundy.certificates.boards"
local core = require "grundy.core"
local destination = require "grundy.archive.destination"
local errors = require "grundy.support.errors"
local limits = require "grundy.support.limits"
local normal = require "grundy.engine.conventions.normal"
local output = require "grundy.support.output"
local Position = require "grundy.objects.position"
local prove_script = require "grundy.certificates.scripts"
local statement = require "grundy.certificates.statement"
local text = require "grundy.support.text"

---@class grundy.CertifyOptions: grundy.Options
---@field value? boolean prove the Grundy value, and not just the outcome

--- What is to be proved, and where the proof goes.
---@class grundy.ProofJob
---@field parts grundy.Part[] of one game
---@field is_win boolean the conclusion is only that the value is not 0
---@field value integer otherwise
---@field file file*
---@field write fun(line: string)
---@field cannot_write fun(reason: string) raises an error
---@field give_up fun() raises an error: the solver's answers do not fit together

local NOT_NORMAL = { misere = "is under misère play", result = "ends by its own `result`", loopy = "is `loopy`" }

local function give_up()
  error("no proof: the solver's answers do not fit the moves of the game; "
    .. "if it is a script, check with game:audit that its rules are pure and its hints sound", 0)
end

--- The parts as a reader of the certificate will take them. A state that came from a move has not been
--- through the game's `parse`.
---@param position grundy.Position
---@return grundy.Part[]
local function stated_parts(position)
  local parts, convention = {}, Position.convention(position)
  if NOT_NORMAL[convention] then
    errors.argument("certify", "certificates are for normal play, and this position %s", NOT_NORMAL[convention])
  end
  for i, part in ipairs(Position.parts(position)) do
    if i > 1 and part.rules ~= parts[1].rules then
      errors.argument("certify", "this is a sum of different games; certify the value of each part, and add those")
    end
    local state = core.decode(part.code)
    local again, problem = part.rules:read(state)
    parts[i] = again or errors.argument("certify", "the game cannot read its state %s: %s", text.brief(state), problem)
  end
  if #parts == 0 then errors.argument("certify", "the position has no part, and so belongs to no game") end
  return parts
end

---@param position grundy.Position
---@param path string
---@param options grundy.CertifyOptions
local function certify(position, path, options)
  destination("certify", path)
  local parts, positions = stated_parts(position), {}
  local rules = parts[1].rules
  local kind = rules.backend.recipe.kind
  for i, part in ipairs(parts) do positions[i] = core.decode(part.code) end
  if boards.is_kind(kind) then boards.check_size(kind, positions) end

  output.replace(path, function(file)
    local function cannot_write(reason) output.confirm(path, nil, reason) end
    local function write(line) output.confirm(path, file:write(line, "\n")) end
    local value = options.value and normal.grundy(Position.parts(position))
    local outcome = not value and normal.outcome(Position.parts(position))
    write("grundy certificate 1\ngame " .. kind)
    for _, line in ipairs(statement.rules(rules, positions)) do write(line) end
    for _, state in ipairs(positions) do write(statement.position(kind, state)) end
    write(value and "claim value " .. value or "claim outcome " .. outcome)
    local prove = boards.is_kind(kind) and boards.prove or prove_script
    prove {
      parts = parts, is_win = outcome == "N", value = value or 0,
      file = file, write = write, cannot_write = cannot_write, give_up = give_up,
    }
    write "qed"
  end)
end

---@param position grundy.Position
---@param path string
---@param options? grundy.CertifyOptions
return function(position, path, options)
  limits.run("certify", options, { value = "boolean" }, certify, position, path, options or {})
end
