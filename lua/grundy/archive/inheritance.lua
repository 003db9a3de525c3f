--- What a store has under an `id` alone may have been proved with hints: grundy 0.1 did not record them. So it is
--- tested against plain search before it is used. If it fails, the game moves to a row of its own for good.
local answers = require "grundy.archive.answers"
local core = require "grundy.core"
local errors = require "grundy.support.errors"
local loading = require "grundy.archive.loading"
local spelling = require "grundy.archive.spelling"

local inheritance = {}

--- A search that proved no more than this has kept all its facts, and they are quick to load.
local FEW_BYTES = 128 << 10

local MOST_UNLOADS = 4

--- Whether the store has facts about a script that are few enough to load for the sake of a test.
---@param file grundy.StoreFile
---@param subject grundy.Subject
---@return boolean
function inheritance.has_few_facts(file, subject)
  local inherited = subject.identity.inherited
  local bytes = inherited and subject.handle and file.database:run(
    "SELECT coalesce(sum(length(records)), 0) AS bytes FROM facts WHERE game = ?", inherited.game)[1].bytes or 0
  return bytes > 0 and bytes <= FEW_BYTES
end

--- Drops the facts that were loaded into an empty cache for a test. A query that asks many questions keeps them.
---@param subject grundy.Subject
function inheritance.unload(subject)
  local found = subject.identity
  found.unloads = (found.unloads or 0) + 1
  if found.unloads <= MOST_UNLOADS then assert(subject.handle):clear() end
end

--- Whether the store agrees with plain search on the small states that can follow one.
---@param file grundy.StoreFile
---@param subject grundy.Subject
---@param is_to_search? boolean so all the facts will be loaded anyway
---@return boolean
function inheritance.is_sound(file, subject, is_to_search)
  local found, backend = subject.identity, subject.rules.backend
  local inherited = assert(found.inherited)
  local has_facts = subject.rules.convention == "normal" and (is_to_search or inheritance.has_few_facts(file, subject))
  local was_empty = backend.script:stats() == 0
  if has_facts then loading.facts(file, found, backend.script, backend.state_version) end
  for _, plain in ipairs(backend:plain_answers(subject.state)) do
    local stored = file:answer(inherited.game, spelling.of(plain.state), plain.question)
    ---@type boolean, any
    local finished, fact = true, nil
    if has_facts then finished, fact = pcall(core.recall_value, backend.script, plain.state) end
    if not finished and not (errors.is_error(fact) and fact.kind == "rule") then error(fact, 0) end
    if finished and fact and tostring(fact) ~= plain.answer then return false end
    if not answers.both(plain.question, stored, plain.answer) then return false end
  end
  if has_facts and was_empty and not is_to_search then inheritance.unload(subject) end
  return true
end

return inheritance
