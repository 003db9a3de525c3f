#include "binding/script/watch.h"

#include <string.h>

static const char *const WATCH = "grundy.watch";

/* What is watched: an upvalue of a function; a table's own field, or one that its __index function
 * gives; a value's metatable; all of a table; or the metatables of the types that share one. */
typedef enum { UPVALUE, FIELD, LOOKUP, METATABLE, CONTENTS, PRIMITIVES } watched;

enum { INTEGER = LUA_NUMTYPES, FAILURE }; /* types, besides Lua's */

/* Tells a value from any other, so long as the value is kept alive. */
typedef struct {
    int type;
    uint64_t bits;
} sighting;

/* The user values are lists: the kind, holder and key of each subject; and those of the values seen
 * that are not numbers, booleans or nil. */
enum { SUBJECTS = 1, KEPT };

typedef struct {
    unsigned char kind, upvalue;
} subject;

struct gr_watch {
    const gr_engine *engine;
    size_t subjects, count;
    subject *kinds;  /* after `seen` */
    sighting seen[]; /* the values of each subject in turn */
};

typedef struct {
    lua_State *L;
    int subjects, kept; /* where those lists are on the stack */
    gr_watch *watch;
    size_t count;
    lua_Integer kept_count;
} sweep;

typedef enum { COUNTING, RECORDING, COMPARING } pass;

static inline bool is_kept(int type) {
    return type == LUA_TLIGHTUSERDATA || (type > LUA_TNUMBER && type < INTEGER);
}

/* A rule that is running has stand-ins for `pairs` and `next`, which are no change. */
static inline sighting sighting_of(const sweep *self, int index, int type) {
    lua_State *L = self->L;
    if (type == LUA_TNUMBER) {
        if (lua_isinteger(L, index)) return (sighting){INTEGER, (uint64_t)lua_tointeger(L, index)};
        sighting number = {type, 0};
        memcpy(&number.bits, &(double){lua_tonumber(L, index)}, sizeof number.bits);
        return number;
    }
    if (type == LUA_TBOOLEAN) return (sighting){type, (uint64_t)lua_toboolean(L, index)};
    if (!is_kept(type)) return (sighting){type, 0};
    uintptr_t address = (uintptr_t)lua_topointer(L, index);
    if (address == (uintptr_t)gr_pairs_in_order) address = (uintptr_t)self->watch->engine->pairs;
    if (address == (uintptr_t)gr_next_in_order) address = (uintptr_t)self->watch->engine->next;
    return (sighting){type, address};
}

/* False if the value is not the one that was seen here before. */
GR_SPECIALISED bool see(sweep *self, pass pass, int index, int type) {
    if (pass == COUNTING) return self->count++, true;
    if (self->count == self->watch->count) return false;
    sighting now = sighting_of(self, index, type), *before = &self->watch->seen[self->count++];
    if (pass == COMPARING) return now.type == before->type && now.bits == before->bits;
    *before = now;
    if (is_kept(type)) {
        lua_pushvalue(self->L, index);
        lua_rawseti(self->L, self->kept, ++self->kept_count);
    }
    return true;
}

/* The same for a value whose type is not known. An address tells an object from all else. */
GR_SPECIALISED bool see_any(sweep *self, pass pass, int index) {
    if (pass == COMPARING && self->count < self->watch->count) {
        const sighting *before = &self->watch->seen[self->count];
        if (before->type == INTEGER)
            return self->count++, lua_isinteger(self->L, index) &&
                                      (uint64_t)lua_tointeger(self->L, index) == before->bits;
        if (is_kept(before->type) && (uintptr_t)lua_topointer(self->L, index) == before->bits)
            return self->count++, true;
    }
    return see(self, pass, index, lua_type(self->L, index));
}

static int look_up(lua_State *L) { return lua_gettable(L, 1), 1; }

GR_SPECIALISED bool see_metatable(sweep *self, pass pass, int index) {
    return see(self, pass, -1, lua_getmetatable(self->L, index) ? LUA_TTABLE : LUA_TNIL);
}

enum { PRIMITIVE_TYPES = 5 };

/* Leaves some values on the stack. */
GR_SPECIALISED bool see_subject(sweep *self, pass pass, subject of, lua_Integer place) {
    lua_State *L = self->L;
    watched kind = of.kind;
    lua_rawgeti(L, self->subjects, place + 2);
    if (kind == FIELD || kind == LOOKUP) lua_rawgeti(L, self->subjects, place + 3);
    switch (kind) {
    case UPVALUE:
        lua_getupvalue(L, -1, of.upvalue);
        return see_any(self, pass, -1);
    case FIELD:
        return see(self, pass, -1, lua_rawget(L, -2));
    case LOOKUP:
        lua_pushcfunction(L, look_up);
        lua_insert(L, -3);
        return see(self, pass, -1, lua_pcall(L, 2, 1, 0) == LUA_OK ? lua_type(L, -1) : FAILURE);
    case METATABLE:
        return see_metatable(self, pass, -1);
    case CONTENTS:
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
            if (!see_any(self, pass, -2) || !see_any(self, pass, -1)) return false;
        return see(self, pass, -1, LUA_TNIL); /* which no key is, so it marks the end */
    default:                                  /* the holder is a string */
        return see_metatable(self, pass, -1) && (lua_pushnil(L), see_metatable(self, pass, -1)) &&
               (lua_pushboolean(L, false), see_metatable(self, pass, -1)) &&
               (lua_pushinteger(L, 0), see_metatable(self, pass, -1)) &&
               (lua_pushcfunction(L, look_up), see_metatable(self, pass, -1));
    }
}

static subject read_subject(const sweep *self, lua_Integer place) {
    lua_rawgeti(self->L, self->subjects, place + 1);
    lua_rawgeti(self->L, self->subjects, place + 3);
    subject read = {(unsigned char)lua_tointeger(self->L, -2), 0};
    if (read.kind == UPVALUE) read.upvalue = (unsigned char)lua_tointeger(self->L, -1);
    return lua_pop(self->L, 2), read;
}

/* What subjects leave on the stack is taken off after so many. */
enum { SUBJECTS_PER_POP = 8, ROOM = SUBJECTS_PER_POP * 2 * PRIMITIVE_TYPES + LUA_MINSTACK };

/* The number of the first subject that has changed, from 1; or 0. */
GR_SPECIALISED size_t go_round(sweep *self, pass pass, size_t subjects) {
    lua_State *L = self->L;
    int top = lua_gettop(L);
    size_t changed = 0;
    for (size_t i = 0; i < subjects && !changed; i++) {
        lua_Integer place = 3 * (lua_Integer)i;
        subject next = pass == COMPARING ? self->watch->kinds[i] : read_subject(self, place);
        if (pass == RECORDING) self->watch->kinds[i] = next;
        if (!see_subject(self, pass, next, place) && pass == COMPARING) changed = i + 1;
        if (i % SUBJECTS_PER_POP == SUBJECTS_PER_POP - 1) lua_settop(L, top);
    }
    lua_settop(L, top);
    return changed;
}

/* Replaces the list of subjects, on top of the stack, by a watch over them. */
static gr_watch *make_watch(lua_State *L, const gr_engine *engine) {
    luaL_checkstack(L, ROOM, NULL);
    int list = lua_gettop(L);
    size_t subjects = lua_rawlen(L, list) / 3;
    sweep counting = {.L = L, .subjects = list};
    go_round(&counting, COUNTING, subjects);
    gr_watch *watch = lua_newuserdatauv(
        L, sizeof *watch + counting.count * sizeof(sighting) + subjects * sizeof(subject), KEPT);
    memset(watch->seen, 0, counting.count * sizeof(sighting));
    watch->engine = engine, watch->subjects = subjects, watch->count = counting.count;
    watch->kinds = (subject *)(watch->seen + watch->count);
    luaL_setmetatable(L, WATCH);
    lua_newtable(L);
    go_round(&(sweep){L, list, list + 2, watch, 0, 0}, RECORDING, subjects);
    lua_setiuservalue(L, -2, KEPT);
    lua_insert(L, list);
    lua_setiuservalue(L, list, SUBJECTS);
    return watch;
}

const gr_watch *gr_check_watch(lua_State *L, int index) { return luaL_checkudata(L, index, WATCH); }

double gr_watch_seconds(const gr_watch *watch) {
    return 12e-9 * (double)(watch->subjects + watch->count);
}

static bool find_change(lua_State *L, int index, size_t spared) {
    luaL_checkstack(L, ROOM, NULL);
    gr_watch *watch = lua_touserdata(L, index);
    lua_getiuservalue(L, index, SUBJECTS);
    int list = lua_gettop(L);
    lua_Integer changed = (lua_Integer)go_round(&(sweep){L, list, 0, watch, 0, 0}, COMPARING,
                                                watch->subjects - spared);
    if (!changed) return lua_pop(L, 1), false;
    lua_rawgeti(L, list, 3 * changed - 1);
    lua_rawgeti(L, list, 3 * changed);
    lua_remove(L, list);
    return true;
}

bool gr_find_change(lua_State *L, int index) { return find_change(L, index, 0); }

bool gr_has_changed(lua_State *L, int index, size_t spared) {
    return find_change(L, index, spared) && (lua_pop(L, 2), true);
}

static size_t next_object(const gr_watch *watch, size_t at) {
    while (at < watch->count && watch->seen[at].type != LUA_TTABLE &&
           watch->seen[at].type != LUA_TFUNCTION)
        at++;
    return at;
}

static bool differ_in_numbers_alone(const gr_watch *old, const gr_watch *new) {
    for (size_t i = 0; i < old->count && old->count == new->count; i++) {
        sighting a = old->seen[i], b = new->seen[i];
        if (a.type != b.type || (is_kept(a.type) && a.bits != b.bits)) return false;
    }
    return old->count == new->count;
}

bool gr_push_watch_anew(lua_State *L, int index, bool is_strict) {
    const gr_watch *old = lua_touserdata(L, index);
    lua_getiuservalue(L, index, SUBJECTS);
    const gr_watch *new = make_watch(L, old->engine);
    if (is_strict) return differ_in_numbers_alone(old, new);
    for (size_t i = 0, j = 0;; i++, j++) {
        i = next_object(old, i), j = next_object(new, j);
        if (i == old->count || j == new->count) return i == old->count && j == new->count;
        if (old->seen[i].bits != new->seen[j].bits) return false;
    }
}

/* Pushes the next value that was seen, and returns whether it is other than nil. */
static bool push_seen(sweep *self) {
    lua_State *L = self->L;
    sighting seen = self->count < self->watch->count ? self->watch->seen[self->count++]
                                                     : (sighting){LUA_TNIL, 0};
    double number;
    memcpy(&number, &seen.bits, sizeof number);
    if (is_kept(seen.type))
        lua_rawgeti(L, self->kept, ++self->kept_count);
    else if (seen.type == INTEGER)
        lua_pushinteger(L, (lua_Integer)seen.bits);
    else if (seen.type == LUA_TNUMBER)
        lua_pushnumber(L, number);
    else if (seen.type == LUA_TBOOLEAN)
        lua_pushboolean(L, (int)seen.bits);
    else
        lua_pushnil(L);
    return !lua_isnil(L, -1);
}

/* The holder and the key are on top of the stack. */
static void undo_subject(sweep *self, watched kind) {
    lua_State *L = self->L;
    int holder = lua_gettop(L) - 1;
    if (kind == CONTENTS) {
        for (lua_pushnil(L); lua_next(L, holder);) {
            lua_copy(L, -2, -1);
            lua_pushnil(L);
            lua_rawset(L, holder);
        }
        while (push_seen(self)) push_seen(self), lua_rawset(L, holder);
        return;
    }
    for (int i = kind == PRIMITIVES ? PRIMITIVE_TYPES : 1; i > 0; i--) push_seen(self);
    if (kind == UPVALUE) lua_setupvalue(L, holder, (int)lua_tointeger(L, holder + 1));
    if (kind == FIELD) lua_rawset(L, holder);
    if (kind == METATABLE) lua_setmetatable(L, holder);
}

void gr_undo_changes(lua_State *L, int index) {
    int top = lua_gettop(L);
    luaL_checkstack(L, ROOM, NULL);
    lua_getiuservalue(L, index, SUBJECTS);
    lua_getiuservalue(L, index, KEPT);
    sweep self = {L, top + 1, top + 2, lua_touserdata(L, index), 0, 0};
    for (size_t i = 0; i < self.watch->subjects; i++, lua_settop(L, top + 2)) {
        size_t first = self.count;
        if (see_subject(&self, COMPARING, self.watch->kinds[i], 3 * (lua_Integer)i)) {
            while (first < self.count) self.kept_count += is_kept(self.watch->seen[first++].type);
            continue;
        }
        self.count = first;
        bool is_opened = self.watch->kinds[i].kind < LOOKUP && lua_type(L, -1) == LUA_TUSERDATA &&
                         self.watch->seen[first].type == LUA_TNIL;
        self.count += is_opened;
        if (is_opened) continue;
        lua_rawgeti(L, self.subjects, 3 * (lua_Integer)i + 2);
        lua_rawgeti(L, self.subjects, 3 * (lua_Integer)i + 3);
        undo_subject(&self, self.watch->kinds[i].kind);
    }
    lua_settop(L, top);
}

/* watch(subjects): the list must stay as it is. */
static int new_watch(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    return make_watch(L, gr_engine_of(L)), 1;
}

static int has_changed(lua_State *L) {
    gr_check_watch(L, 1);
    lua_pushboolean(L, gr_find_change(L, 1));
    return 1;
}

static int seconds(lua_State *L) {
    lua_pushnumber(L, gr_watch_seconds(gr_check_watch(L, 1)));
    return 1;
}

void gr_open_watches(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"has_changed", has_changed}, {"seconds", seconds}, {NULL, NULL}};
    static const luaL_Reg plain[] = {{"watch", new_watch}, {NULL, NULL}};
    gr_add_type(L, WATCH, methods);
    gr_add_plain_functions(L, plain);
    gr_open_stock(L);
    gr_open_vigils(L);
}
