/* Questions about one state of a game with cycles, where endless play is a draw. */
#include "solvers/loopy/loopy.h"
#include "binding/runtime/runtime.h"

/* loopy(handle, key, values, ranks): a finite value and its rank; or nil and the set of the finite
 * values among the options. Without `values` only 0 counts as finite, and without `ranks` the rank
 * means nothing. */
static int loopy(gr_call *call) {
    lua_State *L = call->L;
    gr_task *task = &call->task;
    bool values = lua_toboolean(L, 3), ranks = lua_toboolean(L, 4);
    uint32_t state = gr_loopy_explore(&call->handle->worker, gr_read_key(call->handle, 2));
    gr_loopy *game = gr_loopy_of(&call->handle->worker);
    gr_loopy_solve(task, game, state, (values ? GR_VALUES : GR_OUTCOMES) | (ranks ? GR_RANKS : 0));

    const gr_loopy_state *states = game->states.items;
    uint32_t infinite = values ? GR_NO_VALUE : 1;
    if (states[state].value < infinite) {
        lua_pushinteger(L, states[state].value);
        lua_pushinteger(L, states[state].rank);
        return 2;
    }
    lua_pushnil(L);
    lua_newtable(L);
    gr_parts options = gr_loopy_options(game, state);
    for (size_t i = 0; i < options.count; i++) {
        uint32_t value = states[options.items[i] / 2].value;
        if (value >= infinite) continue;
        lua_pushboolean(L, true);
        lua_rawseti(L, -2, value);
    }
    return 2;
}

void gr_open_loopy(lua_State *L) {
    static const gr_function tasks[] = {{"loopy", loopy, true}, {NULL, NULL, false}};
    gr_add_functions(L, tasks);
}
