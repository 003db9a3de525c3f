/* grundy.core: private, and described in lua/grundy/meta/. */
#include "binding/runtime/runtime.h"

_Static_assert(
    LUA_VERSION_NUM == 504,
    "grundy needs Lua 5.4, since it reads that release's bytecode; set LUA_CFLAGS to its headers");
_Static_assert(sizeof(lua_Integer) == 8 && sizeof(lua_Number) == 8,
               "grundy needs a Lua with 64-bit numbers");

__attribute__((visibility("default"))) int luaopen_grundy_core(lua_State *L) {
    luaL_checkversion(L);
    gr_push_engine(L);
    lua_getglobal(L, "require");
    lua_pushliteral(L, "grundy.support.errors");
    lua_call(L, 1, 1);
    lua_setiuservalue(L, -2, GR_ERRORS);

    lua_newtable(L);
    lua_pushinteger(L, GR_MOVE_BYTES);
    lua_setfield(L, -2, "MOVE_BYTES");
    gr_open_queries(L);
    gr_open_doom(L);
    gr_open_alarm(L);
    gr_open_handles(L);
    gr_open_states(L);
    gr_open_scripts(L);
    gr_open_entries(L);
    gr_open_files(L);
    gr_open_normal(L);
    gr_open_misere(L);
    gr_open_quotients(L);
    gr_open_heaps(L);
    gr_open_vectors(L);
    gr_open_result(L);
    gr_open_loopy(L);
    gr_open_nimbers(L);
    gr_open_boards(L);
    gr_open_graphs(L);
    gr_open_kayles(L);
    gr_open_certificates(L);
    gr_open_compiler(L);
    gr_open_process(L);
    gr_open_keeper(L);
    gr_open_stores(L);
    return 1;
}
