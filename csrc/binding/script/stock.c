/* Lua's own functions, as a fresh Lua state has them. A program may have put others in their place.
 */
#include <lualib.h>

#include "binding/script/watch.h"

static int open_libraries(lua_State *L) {
    luaopen_base(L);
    luaopen_string(L);
    lua_pushliteral(L, "");
    lua_getmetatable(L, -1);
    lua_remove(L, -2);
    return 3;
}

/* Copies the functions of the three tables on the stack of another state. */
static int copy_libraries(lua_State *L) {
    lua_State *fresh = lua_touserdata(L, 1);
    for (int library = 1; library <= 3; library++) {
        lua_newtable(L);
        for (lua_pushnil(fresh); lua_next(fresh, library); lua_pop(fresh, 1)) {
            if (!lua_iscfunction(fresh, -1)) continue;
            lua_pushcfunction(L, lua_tocfunction(fresh, -1));
            lua_setfield(L, -2, lua_tostring(fresh, -2));
        }
    }
    return 3;
}

/* stock(): by their names, the functions of the basic library, of `string`, and of the metatable of
 * strings; and the stand-ins for `pairs` and `next`, which work from now on. */
static int stock(lua_State *L) {
    lua_State *fresh = luaL_newstate();
    if (!fresh) return luaL_error(L, GR_NO_LUA_MEMORY);
    lua_settop(L, 0);
    lua_pushcfunction(fresh, open_libraries);
    lua_pushcfunction(L, copy_libraries);
    lua_pushlightuserdata(L, fresh);
    bool has_opened = lua_pcall(fresh, 0, 3, 0) == LUA_OK;
    bool has_copied = has_opened && lua_pcall(L, 1, 3, 0) == LUA_OK;
    lua_close(fresh);
    if (!has_opened) return luaL_error(L, GR_NO_LUA_MEMORY);
    if (!has_copied) return lua_error(L);
    lua_getfield(L, 1, "pairs");
    lua_getfield(L, 1, "next");
    gr_engine_of(L)->pairs = lua_tocfunction(L, -2);
    gr_engine_of(L)->next = lua_tocfunction(L, -1);
    lua_settop(L, 3);
    lua_pushcfunction(L, gr_pairs_in_order);
    lua_pushcfunction(L, gr_next_in_order);
    return 5;
}

void gr_open_stock(lua_State *L) {
    static const luaL_Reg plain[] = {{"stock", stock}, {NULL, NULL}};
    gr_add_plain_functions(L, plain);
}
