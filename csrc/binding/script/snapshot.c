/* Copies what a program captures out of Lua, so that compiled code needs no lua_State.
 *
 * The plan lists the `objects`, which are tables and functions, and gives their `places` in that
 * list. By the same places, `functions` describes each function: it has the name of a `builtin`, or
 * `remembers` another function, or has a `code` of the program and the values that it has
 * `captured`. */
#include <lualib.h>

#include "binding/script/script.h"
#include "script/native/library/library.h"

typedef struct {
    lua_State *L;
    gr_program *program;
    const void *nothing;
    int plan, objects, places, functions;
    gr_any *copies;
} snapshot;

static gr_any copy_of(gr_run *run, const snapshot *self, int index) {
    lua_State *L = self->L;
    size_t length;
    switch (lua_type(L, index)) {
    case LUA_TNIL:
        return GR_NONE;
    case LUA_TBOOLEAN:
        return GR_BOOL(lua_toboolean(L, index));
    case LUA_TNUMBER:
        return lua_isinteger(L, index) ? GR_INT(lua_tointeger(L, index))
                                       : gr_float(lua_tonumber(L, index));
    case LUA_TSTRING: {
        const char *text = lua_tolstring(L, index, &length);
        return gr_copy_string(run, text, length);
    }
    default: {
        const void *address = lua_topointer(L, index);
        lua_pushvalue(L, index);
        lua_rawget(L, self->places);
        lua_Integer place = lua_tointeger(L, -1);
        lua_pop(L, 1);
        if (place) return self->copies[place - 1];
        return GR_ANY(address == self->nothing ? GR_NOTHING : GR_OPAQUE, address);
    }
    }
}

static gr_any pop_copy(gr_run *run, const snapshot *self) {
    gr_any copy = copy_of(run, self, -1);
    lua_pop(self->L, 1);
    return copy;
}

/* For the description on top of the stack. */
static gr_any empty_function(gr_run *run, lua_State *L) {
    if (lua_getfield(L, -1, "builtin") == LUA_TSTRING) {
        const gr_builtin *builtin = gr_builtin_named(lua_tostring(L, -1));
        return GR_ANY(builtin ? GR_FUNCTION : GR_OPAQUE, builtin);
    }
    return GR_ANY(GR_FUNCTION, gr_take(run, sizeof(gr_closure) + 2 * sizeof(gr_any)));
}

static void fill_function(gr_run *run, const snapshot *self, gr_code *const *codes, size_t place) {
    lua_State *L = self->L;
    gr_closure *closure = gr_closure_in(self->copies[place]);
    int description = lua_gettop(L);
    if (lua_getfield(L, description, "remembers") != LUA_TNIL) {
        closure->code = gr_call_remembered;
        closure->upvalues[0] = pop_copy(run, self), closure->upvalues[1] = GR_INT(place);
    } else if (lua_getfield(L, description, "code") != LUA_TNIL) {
        closure->code = codes[lua_tointeger(L, -1) - 1];
        lua_getfield(L, description, "captured");
        lua_getfield(L, -1, "n");
        lua_Integer count = lua_tointeger(L, -1);
        gr_any *captured = gr_take_values(run, (uint64_t)count + 1);
        for (lua_Integer i = 1; i <= count; i++)
            lua_rawgeti(L, -2, i), captured[i] = pop_copy(run, self);
        closure->captured = captured;
    }
}

/* From the table on top of the stack. */
static void fill_table(gr_run *run, const snapshot *self, gr_table *table) {
    lua_State *L = self->L;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        gr_raw_set(run, table, copy_of(run, self, -2), copy_of(run, self, -1));
    if (lua_getmetatable(L, -1)) table->metatable = gr_table_in(pop_copy(run, self));
    gr_has_holes(table); /* now, because nothing may write to it later */
    table->flags |= GR_FROZEN | (table->metatable ? GR_HAS_METATABLE : 0);
}

static int field_of_plan(const snapshot *self, const char *name) {
    lua_getfield(self->L, self->plan, name);
    return lua_gettop(self->L);
}

static void build(gr_run *run, void *context) {
    snapshot *self = context;
    lua_State *L = self->L;
    self->objects = field_of_plan(self, "objects"), self->places = field_of_plan(self, "places");
    self->functions = field_of_plan(self, "functions");
    gr_program_entry *entry =
        (gr_program_entry *)(void (*)(void))lua_tocfunction(L, field_of_plan(self, "entry"));
    gr_code *const *codes = entry(&gr_core_services);
    int callbacks = field_of_plan(self, "callbacks"), top = lua_gettop(L);
    size_t count = lua_rawlen(L, self->objects);
    self->copies = gr_take_values(run, count + 1);
    for (size_t i = 0; i < count; i++, lua_settop(L, top)) {
        if (lua_rawgeti(L, self->objects, (lua_Integer)i + 1) == LUA_TTABLE) {
            self->copies[i] = gr_new_table(run, lua_rawlen(L, -1), 0);
        } else {
            lua_rawgeti(L, self->functions, (lua_Integer)i + 1);
            self->copies[i] = empty_function(run, L);
        }
    }
    for (size_t i = 0; i < count; i++, lua_settop(L, top)) {
        if (lua_rawgeti(L, self->objects, (lua_Integer)i + 1) == LUA_TTABLE) {
            fill_table(run, self, gr_table_in(self->copies[i]));
        } else {
            lua_rawgeti(L, self->functions, (lua_Integer)i + 1);
            fill_function(run, self, codes, i);
        }
    }
    for (int i = 0; i < GR_CALLBACKS; i++)
        lua_rawgeti(L, callbacks, i + 1), self->program->callbacks[i] = pop_copy(run, self);
}

bool gr_take_snapshot(gr_handle *handle, gr_program *program) {
    lua_State *L = handle->caller->L;
    snapshot self = {L, program, gr_lua_script_of(handle)->nothing, .plan = lua_gettop(L)};
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (gr_program_build(&handle->caller->task, &handle->cache.pool, program, build, &self))
        return true;
    gr_program_release(program);
    return false;
}

enum { MOST_STOCK_FUNCTIONS = 256, LONGEST_NAME = 32 };

typedef struct {
    size_t count;
    struct {
        lua_CFunction function;
        char name[LONGEST_NAME];
    } items[MOST_STOCK_FUNCTIONS];
} stock;

static int list_stock_functions(lua_State *L) {
    static const luaL_Reg libraries[] = {{"", luaopen_base},
                                         {"math.", luaopen_math},
                                         {"string.", luaopen_string},
                                         {"table.", luaopen_table},
                                         {"utf8.", luaopen_utf8}};
    stock *found = lua_touserdata(L, 1);
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        lua_pushcfunction(L, libraries[i].func);
        lua_call(L, 0, 1);
        for (lua_pushnil(L); lua_next(L, -2) && found->count < MOST_STOCK_FUNCTIONS;
             lua_pop(L, 1)) {
            found->items[found->count].function = lua_tocfunction(L, -1);
            snprintf(found->items[found->count].name, LONGEST_NAME, "%s%s", libraries[i].name,
                     lua_tostring(L, -2));
            found->count +=
                lua_iscfunction(L, -1) && gr_builtin_named(found->items[found->count].name);
        }
    }
    return 0;
}

/* builtins(): the name of each of Lua's own functions that compiled code has. A fresh Lua state
 * says which they are, since a program may have put others under their names. */
static int builtins(lua_State *L) {
    stock found = {0};
    lua_State *fresh = luaL_newstate();
    if (!fresh) return luaL_error(L, "not enough memory");
    lua_pushcfunction(fresh, list_stock_functions);
    lua_pushlightuserdata(fresh, &found);
    int status = lua_pcall(fresh, 1, 0, 0);
    lua_close(fresh);
    if (status != LUA_OK) return luaL_error(L, "not enough memory");
    lua_newtable(L);
    for (size_t i = 0; i < found.count; i++) {
        lua_pushcfunction(L, found.items[i].function);
        lua_pushstring(L, found.items[i].name);
        lua_rawset(L, -3);
    }
    return 1;
}

/* prelude(): the text that a generated program begins with. */
static int prelude(lua_State *L) { return lua_pushstring(L, gr_prelude), 1; }

void gr_open_snapshots(lua_State *L) {
    static const luaL_Reg plain[] = {{"builtins", builtins}, {"prelude", prelude}, {NULL, NULL}};
    gr_add_plain_functions(L, plain);
}
