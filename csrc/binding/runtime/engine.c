/* The engine of a Lua state. Lua frees no object until all finalizers have run, so handles and
 * entries may point to it to the last. */
#include <math.h>

#include "binding/runtime/runtime.h"

static const gr_scope NO_QUERY = {
    .deadline = INFINITY, .alarm = INFINITY, .max_depth = SIZE_MAX, .threads = GR_MOST_THREADS};

/* A rule may close the state, with os.exit. Nothing may point into the module once it is unloaded.
 */
static int abandon_queries(lua_State *L) {
    gr_engine *engine = lua_touserdata(L, 1);
    gr_dismiss_keeper(engine);
    if (!engine->scope.level) return 0;
    gr_unwatch_allocator(L, engine);
    engine->scope = NO_QUERY, engine->doom = (gr_doom){0};
    gr_move_alarm(engine);
    return 0;
}

gr_engine *gr_push_engine(lua_State *L) {
    static const char *const registry_key = "grundy.engine";
    if (lua_getfield(L, LUA_REGISTRYINDEX, registry_key) == LUA_TUSERDATA)
        return lua_touserdata(L, -1);
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    lua_State *main_thread = lua_tothread(L, -1);
    lua_pop(L, 2);
    gr_engine *engine = lua_newuserdatauv(L, sizeof *engine, GR_ENGINE_VALUES);
    *engine = (gr_engine){.budget.limit = SIZE_MAX,
                          .scope = NO_QUERY,
                          .interrupts.main_thread = main_thread,
                          .fuel = GR_WORK_PER_POLL};
    gr_look_for_interrupt(engine);
    lua_newtable(L);
    lua_setiuservalue(L, -2, GR_VIGILS);
    lua_newtable(L);
    lua_pushcfunction(L, abandon_queries);
    lua_setfield(L, -2, "__gc");
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, registry_key);
    return engine;
}
