/* What grundy.memo keeps for calls from Lua. It is the cache of a handle with no rules, so that it
 * counts against `memory`, and gives way. */
#include "binding/script/script.h"

static gr_memo *memo_of(gr_call *call) {
    return gr_cache_slot(&call->task, &call->handle->cache, GR_SLOT_RULES, sizeof(gr_memo));
}

/* memo(): a handle. */
static int new_memo(gr_call *call) { return gr_push_handle(call, sizeof(gr_rules)), 1; }

/* pack_values(...): their bytes; or nil, and what one of them is instead of plain data. The last
 * byte says whether a rule is running, because `pairs` then has another order. */
static int pack_values(gr_call *call) {
    lua_State *L = call->L;
    gr_writer writer = {.task = &call->task};
    int top = lua_gettop(L);
    for (int i = 1; i <= top; i++)
        if (gr_encode(L, &writer, i, true)) return lua_pushnil(L), lua_insert(L, -2), 2;
    gr_put_byte(&writer, call->engine->is_in_rule);
    lua_pushlstring(L, (const char *)writer.bytes.items, writer.bytes.count);
    return 1;
}

static gr_bytes bytes_at(lua_State *L, int index) {
    gr_bytes bytes;
    bytes.start = (const unsigned char *)luaL_checklstring(L, index, &bytes.length);
    return bytes;
}

/* unpack_values(bytes): fresh copies. */
static int unpack_values(lua_State *L) {
    for (gr_bytes bytes = bytes_at(L, 1); bytes.length > 1; gr_decode(L, &bytes))
        luaL_checkstack(L, 1, NULL);
    return lua_gettop(L) - 1;
}

/* recall(handle, arguments): the bytes of the results, or nothing. */
static int recall(lua_State *L) {
    const gr_memo *memo = gr_check_idle_handle(L, 1)->cache.slots[GR_SLOT_RULES];
    gr_bytes results = memo ? gr_memo_get(memo, bytes_at(L, 2)) : (gr_bytes){0};
    if (!results.start) return 0;
    lua_pushlstring(L, (const char *)results.start,
                    results.length); /* which copies before it collects garbage */
    return 1;
}

/* remember(handle, arguments, results) */
static int remember(gr_call *call) {
    if (gr_available(&call->engine->budget) < 2 * sizeof(gr_memo)) return 0;
    gr_memo_put(&call->task, &call->handle->cache.pool, memo_of(call), bytes_at(call->L, 2),
                bytes_at(call->L, 3));
    return 0;
}

void gr_open_memos(lua_State *L) {
    static const gr_function tasks[] = {{"memo", new_memo, false},
                                        {"pack_values", pack_values, false},
                                        {"remember", remember, true},
                                        {NULL, NULL, false}};
    static const luaL_Reg plain[] = {
        {"unpack_values", unpack_values}, {"recall", recall}, {NULL, NULL}};
    gr_add_functions(L, tasks);
    gr_add_plain_functions(L, plain);
}
