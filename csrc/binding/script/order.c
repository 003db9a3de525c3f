/* `pairs` and `next` for rules. Keys come in one order: numbers rising, false, true, strings by
 * their bytes, and last all others by their addresses. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "binding/runtime/states.h"
#include "binding/script/watch.h"

typedef struct {
    enum { NUMBER, BOOLEAN, STRING, OBJECT } rank;
    bool is_float;
    lua_Integer integer; /* or a boolean, or a string's length */
    union {
        double number;
        const void *address;
    };
    lua_Integer place; /* of a string or an object, in the list that keeps it alive */
} key;

static key key_at(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TNUMBER) {
        int is_whole;
        lua_Integer integer = lua_tointegerx(L, index, &is_whole);
        return (key){NUMBER, !is_whole, integer, .number = is_whole ? 0 : lua_tonumber(L, index)};
    }
    if (type == LUA_TBOOLEAN) return (key){BOOLEAN, .integer = lua_toboolean(L, index)};
    if (type != LUA_TSTRING) return (key){OBJECT, .address = lua_topointer(L, index)};
    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    return (key){STRING, .integer = (lua_Integer)length, .address = text};
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The float is no integer, so they differ. */
static int order_of_mixed(lua_Integer integer, double number) {
    if (!(fabs(number) < 0x1p63)) return number > 0 ? -1 : 1;
    return integer <= (lua_Integer)floor(number) ? -1 : 1;
}

static int compare(const void *first, const void *second) {
    const key *a = first, *b = second;
    if (a->rank != b->rank) return ORDER(a->rank, b->rank);
    if (a->rank == OBJECT) return ORDER((uintptr_t)a->address, (uintptr_t)b->address);
    if (a->is_float && b->is_float) return ORDER(a->number, b->number);
    if (a->is_float) return -order_of_mixed(b->integer, a->number);
    if (b->is_float) return order_of_mixed(a->integer, b->number);
    size_t shared = (size_t)(a->integer < b->integer ? a->integer : b->integer);
    int order = a->rank == STRING ? memcmp(a->address, b->address, shared) : 0;
    return order ? order : ORDER(a->integer, b->integer);
}

/* The keys that a table had, in order. Its user values are the table, and a list that keeps the
 * keys alive. */
typedef struct {
    size_t count, done;
    uint64_t made_at; /* the engine's count of disturbances */
    key keys[];
} traversal;

enum { TABLE = 1, KEPT };

static size_t count_keys(lua_State *L, int table) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
    return count;
}

/* Pushes that of argument 1. */
static traversal *push_traversal(lua_State *L) {
    size_t room = count_keys(L, 1);
    traversal *self = lua_newuserdatauv(L, sizeof *self + room * sizeof(key), KEPT);
    int top = lua_gettop(L);
    self->count = self->done = 0;
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, top, TABLE);
    lua_pushnil(L);
    lua_Integer kept = 0;
    bool is_sorted = true;
    for (lua_pushnil(L); self->count < room && lua_next(L, 1); lua_pop(L, 1)) {
        key *next = &self->keys[self->count++];
        *next = key_at(L, -2);
        is_sorted = is_sorted && (self->count == 1 || compare(next - 1, next) < 0);
        if (next->rank < STRING) continue;
        if (!kept) lua_createtable(L, (int)(room - self->count + 1), 0), lua_replace(L, top + 1);
        lua_pushvalue(L, -2);
        lua_rawseti(L, top + 1, next->place = ++kept);
    }
    lua_settop(L, top + 1);
    lua_setiuservalue(L, top, KEPT);
    if (!is_sorted) qsort(self->keys, self->count, sizeof(key), compare);
    return self;
}

/* Pushes the next key that is not nil in argument 1, and its value. False if there is none. */
static bool push_next(lua_State *L, int index) {
    traversal *self = lua_touserdata(L, index);
    while (self->done < self->count) {
        const key *next = &self->keys[self->done++];
        if (next->rank >= STRING)
            lua_getiuservalue(L, index, KEPT), lua_rawgeti(L, -1, next->place), lua_remove(L, -2);
        else if (next->rank == BOOLEAN)
            lua_pushboolean(L, (int)next->integer);
        else if (next->is_float)
            lua_pushnumber(L, next->number);
        else
            lua_pushinteger(L, next->integer);
        lua_pushvalue(L, -1);
        if (lua_rawget(L, 1) != LUA_TNIL) return true;
        lua_pop(L, 2);
    }
    return false;
}

/* Whether arguments 1 and 2 are a traversal's table, and the key that it gave last. */
static bool goes_on(lua_State *L, int index) {
    const traversal *self = lua_touserdata(L, index);
    lua_getiuservalue(L, index, TABLE);
    bool is_its_table = lua_rawequal(L, 1, -1);
    lua_pop(L, 1);
    if (!is_its_table || lua_isnil(L, 2) || !self->done)
        return is_its_table && lua_isnil(L, 2) && !self->done;
    key last = key_at(L, 2);
    return !compare(&last, &self->keys[self->done - 1]);
}

/* To find each key of a table by looking at all takes quadratic time. So beyond this many, calls
 * that follow on from each other share a traversal. It is in the registry. */
enum { MOST_SCANNED = 1000 };
static const char LONG_TRAVERSAL;

static int next_of_long(lua_State *L, const gr_engine *engine) {
    lua_settop(L, 2);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &LONG_TRAVERSAL);
    traversal *self = lua_touserdata(L, 3);
    if (!self || self->made_at != engine->disturbances || !goes_on(L, 3)) return 0;
    if (push_next(L, 3)) return 2;
    size_t left = 0;
    for (self->done = 0; push_next(L, 3); lua_pop(L, 2)) left++;
    if (left != count_keys(L, 1))
        luaL_error(L, "a key was added to a table of more than %d while `next` went through it",
                   MOST_SCANNED);
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &LONG_TRAVERSAL);
    return lua_pushnil(L), 1;
}

/* The least key of argument 1 after argument 2, and its value. */
static int least_after(lua_State *L, const gr_engine *engine) {
    luaL_checktype(L, 1, LUA_TTABLE);
    if (gr_push_constant_data(L, 1)) lua_replace(L, 1);
    int results = next_of_long(L, engine);
    if (results) return results;
    bool is_first = lua_isnil(L, 2);
    key after = key_at(L, 2), least = after;
    if (after.is_float && isnan(after.number)) return luaL_error(L, "invalid key to 'next'");
    size_t count = 0;
    lua_settop(L, 2);
    lua_settop(L, 4);
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1), count++) {
        key candidate = key_at(L, 5);
        if (!is_first && compare(&candidate, &after) <= 0) continue;
        if (!lua_isnil(L, 3) && compare(&candidate, &least) >= 0) continue;
        least = candidate;
        lua_copy(L, 5, 3), lua_copy(L, 6, 4);
    }
    if (lua_isnil(L, 3)) return 1;
    if (count <= MOST_SCANNED || is_first) return 2;
    traversal *self = push_traversal(L);
    self->made_at = engine->disturbances;
    while (self->done < self->count && compare(&self->keys[self->done], &least) <= 0) self->done++;
    lua_rawsetp(L, LUA_REGISTRYINDEX, &LONG_TRAVERSAL);
    return 2;
}

static const gr_engine *engine_of(lua_State *L) {
    const gr_engine *engine = gr_push_engine(L);
    return lua_pop(L, 1), engine;
}

/* What `pairs` returns. Called out of turn, it is `next`. */
static int step(lua_State *L) {
    lua_settop(L, 2);
    if (!goes_on(L, lua_upvalueindex(1))) return least_after(L, engine_of(L));
    return push_next(L, lua_upvalueindex(1)) ? 2 : (lua_pushnil(L), 1);
}

/* A rule may call the library, and through it `progress`. Those get Lua's own functions. */
static bool is_for_rule(lua_State *L, const gr_engine **engine) {
    lua_Debug caller;
    *engine = gr_push_engine(L);
    bool is_rule =
        (*engine)->is_in_rule && !(lua_getstack(L, 1, &caller) && gr_is_in_library(L, &caller));
    return lua_pop(L, 1), is_rule;
}

int gr_next_in_order(lua_State *L) {
    const gr_engine *engine;
    return is_for_rule(L, &engine) ? least_after(L, engine) : engine->next(L);
}

int gr_pairs_in_order(lua_State *L) {
    const gr_engine *engine;
    if (!is_for_rule(L, &engine)) return engine->pairs(L);
    if (lua_istable(L, 1) && gr_push_constant_data(L, 1)) lua_replace(L, 1);
    lua_settop(L, lua_gettop(L) > 0);
    if (!lua_istable(L, 1) || luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL)
        return engine->pairs(L);
    push_traversal(L);
    lua_pushcclosure(L, step, 1);
    lua_insert(L, 1);
    lua_pushnil(L);
    return 3;
}
