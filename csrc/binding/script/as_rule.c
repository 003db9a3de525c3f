/* Calls a function as one of a game's rules: with keys in their one order, and with the vigil told
 * that what it writes is no change. */
#include "base/machine.h"
#include "binding/script/vigil.h"

/* Puts the stand-ins in the places of the vigil at `index`, or takes them out. It cannot fail. */
static void swap(lua_State *L, const gr_engine *engine, int index, bool is_entering) {
    const lua_CFunction stock[] = {engine->pairs, engine->next},
                        ordered[] = {gr_pairs_in_order, gr_next_in_order};
    const lua_CFunction *old = is_entering ? stock : ordered, *new = is_entering ? ordered : stock;
    lua_getiuservalue(L, index, GR_VIGIL_PLACES);
    int list = lua_gettop(L);
    for (int i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i += 2, lua_settop(L, list)) {
        lua_rawgeti(L, list, i + 1);
        int upvalue = lua_istable(L, list + 1) ? 0 : (int)lua_tointeger(L, list + 2);
        if (upvalue)
            lua_getupvalue(L, list + 1, upvalue);
        else
            lua_pushvalue(L, list + 2), lua_rawget(L, list + 1);
        lua_CFunction found = lua_tocfunction(L, -1);
        if (found != old[0] && found != old[1]) continue;
        lua_pop(L, 1);
        lua_pushcfunction(L, new[found == old[1]]);
        if (upvalue)
            lua_setupvalue(L, list + 1, upvalue);
        else
            lua_rawset(L, list + 1);
    }
    lua_settop(L, list - 1);
}

/* As lua_pcall. Only the outermost rule takes the stand-ins out: it reaches all that the games it
 * asks do, and anyway they act as Lua's own outside a rule. */
static int call_as_rule(lua_State *L, gr_vigil *self, int index, int arguments, int results,
                        int handler) {
    gr_engine *engine = self->engine;
    bool was_in_rule = engine->is_in_rule;
    if (self->has_places) swap(L, engine, index, true);
    engine->is_in_rule = true, engine->rule_depth++;
    engine->disturbances++, engine->writes += self->may_write;
    int status = lua_pcall(L, arguments, results, handler);
    engine->disturbances++, engine->writes += self->may_write;
    engine->is_in_rule = was_in_rule, engine->rule_depth--;
    if (self->has_places && !engine->rule_depth && lua_checkstack(L, 6))
        swap(L, engine, index, false);
    return status;
}

int gr_call_rule(gr_handle *handle, int arguments) {
    lua_State *L = handle->caller->L;
    int handler = lua_gettop(L) - arguments - 1;
    if (!handle->vigil) return lua_pcall(L, arguments, 1, handler);
    if (!handle->vigil->has_places && !handle->vigil->may_write)
        return call_as_rule(L, handle->vigil, 0, arguments, 1, handler);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_getiuservalue(L, handle->index, GR_HANDLE_VIGIL);
    lua_insert(L, handler);
    int status = call_as_rule(L, handle->vigil, handler, arguments, 1, handler + 1);
    lua_remove(L, handler);
    return status;
}

/* vigil:call(body, ...): calls it as one of the rules. */
int gr_vigil_call(lua_State *L) {
    gr_vigil *self = gr_checked_vigil(L);
    if (call_as_rule(L, self, 1, lua_gettop(L) - 2, LUA_MULTRET, 0) != LUA_OK) return lua_error(L);
    return lua_gettop(L) - 1;
}

enum { INSTRUCTIONS_PER_HOOK = 1000 };

/* The first error leaves a rule time to close its variables. After that, one is raised at every
 * instruction, whatever it catches. A coroutine inherits the hook, and may outlive the attempt. */
static void burn_fuel(lua_State *L, lua_Debug *record) {
    gr_engine *engine = gr_push_engine(L);
    if (!engine->is_attempting) {
        lua_sethook(L, NULL, 0, 0);
    } else if ((engine->attempt_fuel -= lua_gethookcount(L)) < 0 && !gr_is_in_library(L, record)) {
        if (engine->attempt_fuel < -INSTRUCTIONS_PER_HOOK)
            lua_sethook(L, burn_fuel, LUA_MASKCOUNT, 1);
        luaL_error(L, "too many instructions");
    }
}

/* vigil:attempt(instructions, body, ...): calls it as one of the rules, for at most so long.
 * Returns the instructions that are left, and its first result. If it fails the second is false,
 * and unless the query is over, what the rules have written is undone: they may have been stopped
 * halfway. */
int gr_vigil_attempt(lua_State *L) {
    gr_vigil *self = gr_checked_vigil(L);
    gr_engine *engine = self->engine;
    engine->attempt_fuel = luaL_checkinteger(L, 2);
    int mark = lua_gethookcount(L);
    bool sets_hook = !lua_gethook(L); /* any other is a debugger's, or a pending Ctrl-C */
    if (sets_hook) lua_sethook(L, burn_fuel, LUA_MASKCOUNT, INSTRUCTIONS_PER_HOOK);
    engine->is_attempting = true;
    int status = call_as_rule(L, self, 1, lua_gettop(L) - 3, 1, 0);
    engine->is_attempting = false;
    if (sets_hook && lua_gethook(L) == burn_fuel) lua_sethook(L, NULL, 0, mark);
    lua_pushinteger(L, engine->attempt_fuel);
    lua_replace(L, 2);
    if (status != LUA_OK) {
        lua_getiuservalue(L, 1, GR_VIGIL_WATCH);
        bool goes_on = !gr_is_doomed(engine) && gr_now() < engine->scope.deadline;
        if (self->may_write && goes_on) gr_undo_changes(L, 4);
        lua_settop(L, 2);
        lua_pushboolean(L, false);
    }
    gr_check_doom(L, engine);
    return 2;
}
