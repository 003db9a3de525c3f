/* The engine of a Lua state, and what every function of the module needs of it. Lua frees no object
 * until all finalizers have run, so handles and entries may point to it to the last. */
#include <stdlib.h>
#include <string.h>

#include "binding/runtime/runtime.h"

gr_engine *gr_push_engine(lua_State *L) {
    lua_getfield(L, LUA_REGISTRYINDEX, GR_ENGINE_KEY);
    return lua_touserdata(L, -1);
}

void gr_push_error_function(lua_State *L, const char *name) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_getiuservalue(L, GR_ENGINE, GR_ERRORS);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

/* The engine keeps the error, in case it passes through a rule that catches it. */
void gr_raise(gr_call *call) {
    gr_work_alone(&call->task);
    call->raised = true;
    lua_pushvalue(call->L, -1);
    lua_setiuservalue(call->L, GR_ENGINE, GR_LAST_FAILURE);
    lua_error(call->L);
    abort();
}

void gr_add_plain_functions(lua_State *L, const luaL_Reg *functions) {
    lua_pushvalue(L, -2);
    luaL_setfuncs(L, functions, 1);
}

void gr_add_type(lua_State *L, const char *name, const luaL_Reg *methods) {
    luaL_newmetatable(L, name);
    lua_newtable(L);
    for (; methods->name; methods++) {
        lua_pushvalue(L, -4);
        lua_pushcclosure(L, methods->func, 1);
        lua_setfield(L, strncmp(methods->name, "__", 2) ? -2 : -3, methods->name);
    }
    lua_setfield(L, -2, "__index");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_pop(L, 1);
}
