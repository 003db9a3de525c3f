/* Failures that no rule can catch. A rule that catches one may lose an option, so the failure also
 * dooms the query whose limit it was, with all those inside it. Doom is looked for whenever a
 * user's function has run, before anything is made of what it did. */
#include <errno.h>

#include "binding/runtime/runtime.h"

static bool is_news(const gr_engine *engine, unsigned level) {
    return engine->scope.level && (!engine->doom.level || level < engine->doom.level);
}

void gr_doom_with_error(gr_call *call, unsigned level, bool is_pardonable) {
    if (!is_news(call->engine, level)) return;
    call->engine->doom = (gr_doom){level, is_pardonable, NULL};
    lua_pushvalue(call->L, -1);
    lua_setiuservalue(call->L, GR_ENGINE, GR_DOOM_ERROR);
}

void gr_doom_by_limit(gr_call *call, gr_failure kind, int system_error) {
    const gr_scope *scope = &call->engine->scope;
    if (kind == GR_TIME) gr_doom_with_error(call, scope->time_owner, true);
    if (kind == GR_DEPTH) gr_doom_with_error(call, scope->depth_owner, call->task.was_helped);
    if (kind == GR_INTERRUPT) gr_doom_with_error(call, GR_OUTERMOST, false);
    if (kind == GR_MEMORY)
        gr_doom_with_error(call, system_error == ENOMEM ? GR_OUTERMOST : scope->memory_owner, true);
}

void gr_doom_all(gr_engine *engine, const char *message) {
    if (is_news(engine, GR_OUTERMOST) || engine->doom.is_pardonable)
        engine->doom = (gr_doom){GR_OUTERMOST, false, message};
}

void gr_push_doom(lua_State *L, const gr_doom *doom) {
    if (doom->message)
        lua_pushstring(L, doom->message);
    else
        lua_getiuservalue(L, GR_ENGINE, GR_DOOM_ERROR);
}

void gr_raise_doom(lua_State *L, const gr_engine *engine) {
    luaL_checkstack(L, 1, NULL);
    gr_push_doom(L, &engine->doom);
    lua_error(L);
    __builtin_unreachable();
}
