/* Copies what a program captures out of Lua, so that compiled code needs no lua_State.
 *
 * The plan lists the `objects`, which are tables and functions, and gives their `places` in that
 * list. By the same places, `functions` describes each function: it has the name of a `builtin`, or
 * `remembers` another function, or has a `code` of the program and the values that it has
 * `captured`. */
#include <dlfcn.h>
#include <lualib.h>

#include "binding/script/script.h"
#include "script/native/library/library.h"

static const char *const LIBRARY = "grundy.library";

/* A built program, which is unloaded when Lua collects it. */
typedef struct {
    void *handle;
    const gr_exports *exports;
} library;

typedef struct {
    lua_State *L;
    gr_program *program;
    const void *nothing;
    int plan, objects, places, functions;
    bool traverses;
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

/* For a function that has no code of its own, because every call of it was inlined. */
static gr_any never_called(gr_run *run, const gr_closure *self, const gr_any *arguments,
                           size_t count) {
    (void)self, (void)arguments, (void)count;
    gr_give_up(run, GR_USES_OPAQUE);
}

static void fill_function(gr_run *run, const snapshot *self, size_t place) {
    lua_State *L = self->L;
    gr_closure *closure = gr_closure_in(self->copies[place]);
    int description = lua_gettop(L);
    if (lua_getfield(L, description, "remembers") != LUA_TNIL) {
        closure->code = gr_call_remembered;
        closure->upvalues[0] = pop_copy(run, self), closure->upvalues[1] = GR_INT(place);
    } else if (lua_getfield(L, description, "code") != LUA_TNIL) {
        gr_code *code = self->program->exports->outermost[lua_tointeger(L, -1) - 1];
        closure->code = code ? code : never_called;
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
    if (table->metatable) table->flags |= GR_HAS_METATABLE;
    gr_freeze(run, table, self->traverses);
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
    self->traverses = lua_toboolean(L, field_of_plan(self, "traverses"));
    const library *code = luaL_checkudata(L, field_of_plan(self, "library"), LIBRARY);
    self->program->exports = code->exports;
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
            fill_function(run, self, i);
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

/* load_program(path): a library, or nil and the system's message. Another Lua state may be running
 * the same one. */
static int load_program(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    library *self = lua_newuserdatauv(L, sizeof *self, 0);
    *self = (library){0};
    luaL_setmetatable(L, LIBRARY);
    self->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    self->exports = self->handle ? dlsym(self->handle, "grundy_program") : NULL;
    if (!self->exports) return lua_pushnil(L), lua_pushstring(L, dlerror()), 2;
    if (self->exports->services->refuel != gr_refuel) *self->exports->services = gr_core_services;
    return 1;
}

static int unload_program(lua_State *L) {
    library *self = lua_touserdata(L, 1);
    if (self->handle) dlclose(self->handle);
    return *self = (library){0}, 0;
}

void gr_open_snapshots(lua_State *L) {
    static const luaL_Reg methods[] = {{"__gc", unload_program}, {NULL, NULL}};
    static const luaL_Reg plain[] = {
        {"builtins", builtins}, {"prelude", prelude}, {"load_program", load_program}, {NULL, NULL}};
    gr_add_type(L, LIBRARY, methods);
    gr_add_plain_functions(L, plain);
}
