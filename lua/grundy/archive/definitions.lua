--- What a store knows a native game by, from its recipe. These may never change; see docs/appendix/store-format.md.

---@type table<string, fun(recipe: grundy.Recipe): table?>
local OF_KIND = {}

function OF_KIND.code(recipe) return { "code", recipe.code } end

function OF_KIND.subtraction(recipe)
  return recipe.members and { recipe.all_but and "all_but" or "subtraction", recipe.members }
end

function OF_KIND.vectors(recipe)
  local vectors, steps = recipe.vectors, recipe.steps
  return { "vectors", table.move(vectors, 1, steps, 1, {}), table.move(vectors, steps + 1, #vectors, 1, {}) }
end

function OF_KIND.staircase(recipe) return { "staircase", recipe.poisoned } end

function OF_KIND.tiling(recipe)
  local drawings = {}
  for _, piece in ipairs(recipe.orientations) do
    local marks, stride = {}, piece.width + 1
    for place = 1, piece.height * stride - 1 do marks[place] = place % stride == 0 and "|" or "." end
    for _, cell in ipairs(piece.cells) do marks[cell[1] * stride + cell[2] + 1] = "#" end
    drawings[table.concat(marks)] = true
  end
  return { "tiling", drawings }
end

---@type table<grundy.Recipe, table>
local made = setmetatable({}, { __mode = "k" })

--- The same table each time; or nil, for rules that are a user's Lua.
---@param recipe grundy.Recipe
---@return table?
return function(recipe)
  local make = OF_KIND[recipe.kind]
  made[recipe] = made[recipe] or make and make(recipe)
  return made[recipe]
end
