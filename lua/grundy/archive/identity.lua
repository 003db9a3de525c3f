--- Which game of a store some rules are now.
local File = require "grundy.archive.file"
local lazy = require "grundy.support.lazy"
local spelling = require "grundy.archive.spelling"
local text = require "grundy.support.text"

local fingerprint = lazy "grundy.archive.fingerprint"

--- An `id` vouches for the moves alone. So what is proved with a user's hints is filed apart, under those hints.
---@class grundy.Identity
---@field row grundy.GameRow where results go
---@field id? string
---@field plain? grundy.GameRow that of the `id` alone, which has the samples
---@field afresh? grundy.GameRow where they go if what `plain` has is found wrong, for a user's script
---@field inherited? grundy.GameRow `plain`, in a session that may use what that has
---@field tested? table<string, integer> how often what each store has, or all its facts, have been tested
---@field unloads? integer how often this session has dropped facts that it loaded only for a test
---@field watch? grundy.Watch of rules that are known by a fingerprint
---@field generation? integer of rules with an `id`

local identity = {}

--- By the rules, or by the definition that a native backend has made.
---@type table<table, grundy.Identity>
local known = setmetatable({}, { __mode = "k" })

---@param rules grundy.Rules
---@param definition table
---@return grundy.GameRow
local function row_for(rules, definition)
  local play, spelt = rules.convention, spelling.of(definition)
  local name = text.valid_utf8(tostring(rules.game.name or "game"))
  return { game = File.digest(play, spelt), name = name, play = play, definition = spelt }
end

---@param rules grundy.Rules
---@param id string
---@return grundy.Identity
local function by_id(rules, id)
  local backend, old = rules.backend, known[rules]
  local generation = backend.inspector and backend.inspector.vigil:check()
  if old and old.generation == generation then return old end
  local plain, _, split, canonical = row_for(rules, { "id", id }), table.unpack((select(2, backend:rules_in_lua())))
  local hints = generation and (split or canonical) and fingerprint.of_hints({ split, canonical }, rules.heaps)
  local found = { id = id, plain = plain, row = hints and row_for(rules, { "id", id, hints }) or plain, tested = {} }
  found.generation, found.afresh = generation, generation and not backend.is_native and row_for(rules, { "id", id, "" })
  return found
end

--- Rules that have changed what they capture are the same game to a search, but not to a store.
---@param rules grundy.Rules
---@return grundy.Identity
local function by_fingerprint(rules)
  local backend, old = rules.backend, known[rules]
  if old and not old.watch:has_changed() then return old end
  local kind, functions = backend:rules_in_lua()
  local digest, watch = fingerprint.of_rules(functions, rules.heaps)
  local row = row_for(rules, { kind, digest })
  if old and old.row.game ~= row.game and backend.inspector then backend.inspector.vigil:renew() end
  return { row = row, watch = watch }
end

--- The identity of some rules, and a state as that game has it.
---@param rules grundy.Rules
---@param state any
---@param handle? grundy.Handle that will solve the state
---@return grundy.Identity
---@return any state
function identity.of(rules, state, handle)
  local definition, stored = rules.backend:describe(state, handle)
  if not definition then
    known[rules] = rules.definition.id and by_id(rules, rules.definition.id) or by_fingerprint(rules)
    return known[rules], state
  end
  local by_play = known[definition] or {}
  known[definition] = by_play
  by_play[rules.convention] = by_play[rules.convention] or { row = row_for(rules, definition) }
  return by_play[rules.convention], stored
end

return identity
