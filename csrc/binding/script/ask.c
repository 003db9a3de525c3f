/* The value or outcome of one state of a script under normal play. Programs ask these in loops, so
 * the usual query passes through no Lua of ours. */
#include "binding/script/script.h"

/* Whether the state, which is argument 2, may be searched without a trial first. */
static bool is_tried(gr_call *call) {
    gr_handle *handle = call->handle;
    lua_State *L = call->L;
    if (!handle->vigil || handle->cache.calls < handle->trial_at) return true;
    if (handle->trial_at != 0 || lua_getiuservalue(L, 1, GR_HANDLE_TRIED) != LUA_TTABLE)
        return false;
    gr_writer writer = {.task = &call->task};
    if (gr_encode(L, &writer, 2, false)) return false;
    lua_pushlstring(L, (const char *)writer.bytes.items, writer.bytes.count);
    return lua_rawget(L, -2) != LUA_TNIL;
}

/* ask(handle, state, outcome): the answer; or nothing, if that is no state, a trial is due, or it
 * has a string that the query did not expect. */
static int ask(gr_call *call) {
    uint64_t key;
    gr_handle *handle = gr_check_script(call);
    uint64_t strings = call->engine->strings_encoded;
    if (!is_tried(call) || gr_script_key(handle, 2, &key)) return 0;
    if (call->engine->scope.expects_no_string && call->engine->strings_encoded != strings)
        return handle->has_met_string = true, 0;
    gr_normal *solver = gr_normal_new(&handle->worker, call->engine->scope.search);
    if (lua_toboolean(call->L, 3))
        lua_pushstring(call->L, gr_normal_has_value(solver, &key, 0) ? "P" : "N");
    else
        lua_pushinteger(call->L, gr_normal_value(solver, &key));
    return !handle->trial_at || handle->cache.calls < handle->trial_at;
}

/* ask_plainly(handle, state, outcome): the same as a query of its own, with the default limits. It
 * also returns nothing if those are not plain, or a query is running. */
static int ask_plainly(lua_State *L) {
    gr_engine *engine = gr_engine_of(L);
    if (engine->scope.level || !engine->has_plain_defaults) return 0;
    const gr_handle *handle = lua_touserdata(L, 1);
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_insert(L, 1);
    if (gr_query_plainly(L, engine, lua_gettop(L) - 1, handle && !handle->has_met_string)) return 1;
    gr_push_error_function(L, "recognise");
    lua_insert(L, -2);
    lua_call(L, 1, 1);
    return lua_error(L);
}

/* put_off_trial(handle, calls, tried): no trial is due until the rules have had so many calls. If
 * that is 0, one is due for each state whose code is not a key of `tried`. */
static int put_off_trial(lua_State *L) {
    gr_check_handle(L, 1)->trial_at = (uint64_t)luaL_checkinteger(L, 2);
    lua_settop(L, 3);
    lua_setiuservalue(L, 1, GR_HANDLE_TRIED);
    return 0;
}

void gr_open_asking(lua_State *L) {
    static const gr_function tasks[] = {{"ask", ask, true}, {NULL, NULL, false}};
    static const luaL_Reg plain[] = {{"put_off_trial", put_off_trial}, {NULL, NULL}};
    gr_add_functions(L, tasks);
    gr_add_plain_functions(L, plain);
    lua_pushvalue(L, -2);
    lua_getfield(L, -2, "ask");
    lua_pushcclosure(L, ask_plainly, 2);
    lua_setfield(L, -2, "ask_plainly");
}
