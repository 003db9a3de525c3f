/* A *vigil* keeps a game's answers true to its rules. It holds a watch over all that they read, and
 * counts *generations*: a change that the rules did not make themselves begins a new one, and a
 * handle whose cache is of an older one drops it.
 *
 * A *question* is a query, or one entry of a table whose entries come from a user's function. A
 * vigil is checked when a question first uses it, and again after a callback. Before any code of
 * the user's runs but the rules, it is *settled*: it takes what they have written as its own. */
#include <time.h>

#include "base/machine.h"
#include "binding/script/vigil.h"

static const char *const VIGIL = "grundy.vigil";

static gr_vigil *check_vigil(lua_State *L, int index) { return luaL_checkudata(L, index, VIGIL); }

static void push_method(lua_State *L, int index, const char *name) {
    lua_getiuservalue(L, index, GR_VIGIL_INSPECTOR);
    lua_getfield(L, -1, name);
    lua_insert(L, -2);
}

/* From the top of the stack. */
static void take_watch(lua_State *L, gr_vigil *self, int index) {
    self->watch = gr_check_watch(L, -1);
    lua_setiuservalue(L, index, GR_VIGIL_WATCH);
    self->engine->disturbances++;
}

static void inspect(lua_State *L, gr_vigil *self, int index) {
    push_method(L, index, "inspect");
    lua_call(L, 1, 4);
    self->string_subjects = (size_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    self->may_write = lua_toboolean(L, -1), self->has_places = lua_rawlen(L, -2);
    lua_pop(L, 1);
    lua_setiuservalue(L, index, GR_VIGIL_PLACES);
    take_watch(L, self, index);
}

static double processor_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

/* A check this short costs about as much as the query around it. */
static const double SHORT_CHECK = 2e-6, SECONDS_BEFORE_COMPLAINT = 1;

static double start_timing(gr_vigil *self) {
    if (self->has_complained || gr_watch_seconds(self->watch) < SHORT_CHECK) return 0;
    if (!self->since) self->since = processor_seconds();
    return gr_now();
}

static void stop_timing(lua_State *L, gr_vigil *self, int index, double start) {
    if (!start) return;
    self->seconds += gr_now() - start;
    if (self->seconds < SECONDS_BEFORE_COMPLAINT) return;
    double now = processor_seconds();
    self->has_complained = 2 * self->seconds > now - self->since;
    self->seconds = 0, self->since = now;
    if (self->has_complained) push_method(L, index, "complain"), lua_call(L, 1, 0);
}

/* Brings the watch up to date, and returns whether anything had changed. */
static bool catch_up(lua_State *L, gr_vigil *self, int index, bool is_own_doing) {
    int top = lua_gettop(L);
    double start = start_timing(self);
    lua_getiuservalue(L, index, GR_VIGIL_WATCH);
    bool has_changed = gr_has_changed(
        L, top + 1, self->engine->scope.expects_no_string ? self->string_subjects : 0);
    self->generation += has_changed && !is_own_doing;
    if (has_changed && gr_push_watch_anew(L, top + 1, !is_own_doing))
        take_watch(L, self, index);
    else if (has_changed)
        inspect(L, self, index);
    lua_settop(L, top);
    self->writes = self->engine->writes;
    stop_timing(L, self, index, start);
    return has_changed;
}

static void push_mixing_error(lua_State *L, int index) {
    push_method(L, index, "mixing_error");
    lua_call(L, 1, 1);
}

/* The engine lists the vigils that the running questions have used. */
static int push_list(lua_State *L) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    gr_push_engine(L);
    lua_getiuservalue(L, -1, GR_VIGILS);
    return lua_gettop(L);
}

static bool is_in_use(const gr_vigil *self) {
    return self->engine->scope.level && self->question == self->engine->scope.question;
}

/* A `show` or `label` may share a cache with rules that keep one. So if they can write, a change in
 * mid-question is no error. */
static void check(lua_State *L, gr_vigil *self, int index) {
    gr_engine *engine = self->engine;
    bool was_in_use = is_in_use(self);
    if (was_in_use && self->is_checked) return;
    if (!self->watch)
        inspect(L, self, index), self->writes = engine->writes;
    else if (catch_up(L, self, index, false) && was_in_use && !self->may_write)
        push_mixing_error(L, index), lua_error(L);
    self->is_checked = true;
    if (engine->scope.is_plain && !self->may_write) self->question = engine->scope.question;
    if (is_in_use(self) || !engine->scope.level) return;
    lua_getiuservalue(L, GR_ENGINE, GR_VIGILS);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, engine->vigils + 1);
    lua_pop(L, 1);
    engine->vigils++, self->question = engine->scope.question;
}

static void check_handle(lua_State *L, gr_handle *handle, int index) {
    gr_vigil *self = handle->vigil;
    if (self->is_checked && is_in_use(self)) return;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_getiuservalue(L, index, GR_HANDLE_VIGIL);
    check(L, self, lua_gettop(L));
    lua_pop(L, 1);
}

static void drop_if_stale(lua_State *L, gr_handle *handle, int index) {
    const gr_vigil *self = handle->vigil;
    if (handle->generation == self->generation) return;
    gr_cache_drop(&handle->cache);
    if (handle->forget_rules) handle->forget_rules(handle);
    handle->generation = self->generation, handle->trial_at = 0;
    lua_pushnil(L);
    lua_setiuservalue(L, index, GR_HANDLE_TRIED);
}

uint64_t gr_vigil_stamp(const gr_handle *handle) {
    const gr_vigil *self = handle->vigil;
    bool is_sure =
        self && self->is_checked && is_in_use(self) && self->writes == self->engine->writes;
    return is_sure ? self->engine->disturbances + 1 : 0;
}

static void settle_question(lua_State *L, gr_engine *engine, bool stays_checked) {
    int list = push_list(L);
    for (int i = engine->scope.outer_vigils + 1; i <= engine->vigils; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i);
        gr_vigil *self = lua_touserdata(L, -1);
        if (!is_in_use(self) || !self->is_checked) continue;
        self->is_checked = stays_checked;
        if (self->writes != engine->writes) catch_up(L, self, list + 1, self->may_write);
    }
    lua_pop(L, 2);
}

static int settle(lua_State *L) { return settle_question(L, lua_touserdata(L, 1), true), 0; }

static bool end_question(lua_State *L, gr_engine *engine) {
    bool has_failed = false;
    if (engine->vigils > engine->scope.outer_vigils && engine->writes != engine->scope.writes) {
        lua_pushcfunction(L, settle);
        lua_pushlightuserdata(L, engine);
        has_failed = lua_pcall(L, 1, 0, 0) != LUA_OK;
    }
    if (engine->vigils == engine->scope.outer_vigils) return !has_failed;
    lua_getiuservalue(L, GR_ENGINE, GR_VIGILS);
    while (engine->vigils > engine->scope.outer_vigils)
        lua_pushnil(L), lua_rawseti(L, -2, engine->vigils--);
    lua_pop(L, 1);
    return !has_failed;
}

static int call_vigilantly(lua_State *L) {
    int list = push_list(L);
    gr_engine *engine = lua_touserdata(L, list - 1);
    for (int i = 1; i <= engine->vigils; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i);
        gr_vigil *self = lua_touserdata(L, -1);
        if (self->is_checked && (self->may_write || self->writes != engine->writes))
            catch_up(L, self, list + 1, self->may_write);
        self->generation_before = self->generation, self->was_checked = self->is_checked;
    }
    lua_pushvalue(L, 1), lua_pushvalue(L, 2);
    lua_call(L, 1, 0);
    double start = gr_now();
    for (int i = 1; i <= engine->vigils; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i);
        gr_vigil *self = lua_touserdata(L, -1);
        if (self->was_checked) catch_up(L, self, list + 1, false), self->is_checked = true;
        if (self->generation != self->generation_before)
            return push_mixing_error(L, list + 1), engine->has_mixed = true, lua_error(L);
    }
    return lua_pushnumber(L, gr_now() - start), 1;
}

const gr_vigilance gr_vigilance_of_scripts = {check_handle, drop_if_stale, call_vigilantly,
                                              end_question};

gr_vigil *gr_checked_vigil(lua_State *L) {
    gr_vigil *self = check_vigil(L, 1);
    return check(L, self, 1), self;
}

/* vigil:check(): the generation, and whether an attempt of any vigil is running. */
static int check_now(lua_State *L) {
    const gr_vigil *self = gr_checked_vigil(L);
    lua_pushinteger(L, (lua_Integer)self->generation);
    lua_pushboolean(L, self->engine->is_attempting);
    return 2;
}

/* vigil:renew(): begins a new generation. */
static int renew(lua_State *L) { return check_vigil(L, 1)->generation++, 0; }

/* vigil:keep(handle): from now on that has a cache of the present generation only. */
static int keep(lua_State *L) {
    gr_vigil *self = check_vigil(L, 1);
    gr_check_idle_handle(L, 2)->vigil = self;
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, 2, GR_HANDLE_VIGIL);
    return 0;
}

/* vigil(inspector). That has the methods `inspect`, which returns a watch, the places, whether
 * the rules may write to anything but their own values, and the `string_subjects`; `mixing_error`;
 * and `complain`. */
static int new_vigil(lua_State *L) {
    gr_vigil *self = lua_newuserdatauv(L, sizeof *self, GR_VIGIL_INSPECTOR);
    *self = (gr_vigil){.engine = gr_engine_of(L)};
    luaL_setmetatable(L, VIGIL);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, GR_VIGIL_INSPECTOR);
    return 1;
}

/* before_callback(): for before a user's function that is not a rule, unless a rule calls for it.
 */
static int before_callback(lua_State *L) {
    gr_engine *engine = gr_engine_of(L);
    if (engine->rule_depth == engine->scope.rule_depth) settle_question(L, engine, false);
    return 0;
}

/* next_question(): the same, for a function that may rightly change what rules read. */
static int next_question(lua_State *L) {
    gr_engine *engine = gr_engine_of(L);
    if (!end_question(L, engine)) return lua_error(L);
    gr_begin_question(engine, &engine->scope);
    return 0;
}

void gr_open_vigils(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"check", check_now}, {"call", gr_vigil_call}, {"attempt", gr_vigil_attempt},
        {"renew", renew},     {"keep", keep},          {NULL, NULL}};
    static const luaL_Reg plain[] = {{"vigil", new_vigil},
                                     {"before_callback", before_callback},
                                     {"next_question", next_question},
                                     {NULL, NULL}};
    gr_add_type(L, VIGIL, methods);
    gr_add_plain_functions(L, plain);
}
