/* Misère quotients. An `allowance` is the work after which a function gives up and returns nothing,
 * in rough nanoseconds. Functions with `states` take a sum as sums.h says.
 *
 * A *monoid* is returned as a table of lists, indexed by element from 0: `stem`, `last` and
 * `is_losing` as in gr_monoid but with generators from 1, and in `times` one for each generator. */
#include "binding/api/sums.h"
#include "solvers/quotient/quotient.h"

static const char *const ATOMS = "grundy.atoms";

/* The atoms of a quotient that a user holds, which outlive all caches. */
typedef struct {
    gr_pool pool;
    gr_quotient quotient;
} held_atoms;

enum { OWN_ARGUMENT = 3, ALLOWANCE };

static gr_effort effort_at(gr_call *call, int index) {
    return (gr_effort){&call->task, luaL_checkinteger(call->L, index)};
}

static void set_integer(lua_State *L, const char *name, uint64_t value) {
    lua_pushinteger(L, (lua_Integer)value);
    lua_setfield(L, -2, name);
}

static void set_entry(gr_call *call, size_t index, uint64_t value) {
    gr_work(&call->task, 20);
    lua_pushinteger(call->L, (lua_Integer)value);
    lua_rawseti(call->L, -2, (lua_Integer)index);
}

static void push_list(gr_call *call, const uint32_t *numbers, size_t count, uint32_t added) {
    lua_createtable(call->L, (int)count, 1);
    for (size_t i = 0; i < count; i++) set_entry(call, i, numbers[i] + added);
}

static void push_monoid(gr_call *call, const gr_monoid *monoid) {
    lua_State *L = call->L;
    lua_newtable(L);
    set_integer(L, "order", monoid->order);
    push_list(call, monoid->stem, monoid->order, 0);
    lua_setfield(L, -2, "stem");
    push_list(call, monoid->last, monoid->order, 1);
    lua_setfield(L, -2, "last");
    lua_newtable(L);
    for (size_t x = 0; x < monoid->order; x++) {
        lua_pushboolean(L, monoid->is_losing[x]);
        lua_rawseti(L, -2, (lua_Integer)x);
    }
    lua_setfield(L, -2, "is_losing");
    lua_newtable(L);
    for (size_t i = 0; i < monoid->generator_count; i++) {
        push_list(call, monoid->times + i * monoid->order, monoid->order, 0);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, "times");
}

/* quotient_theorem(handle): whether a period could be proved, and then whether heaps split. */
static int theorem(gr_call *call) {
    const gr_rules *rules = call->handle->rules;
    lua_pushboolean(call->L, gr_may_prove_quotient_period(rules));
    if (!gr_may_prove_quotient_period(rules)) return 1;
    const gr_heap_code *code = ((const gr_heap_rules *)rules)->code;
    uint64_t counts = 0;
    for (size_t take = 0; take < code->digit_count; take++) counts |= code->digits[take].counts;
    lua_pushboolean(call->L, counts >> 2 != 0);
    return 2;
}

/* quotient_reach(handle): the last heap that is solved, the order there, and a lower bound for that
 * with the next heap; or nothing. It may be asked during a search. */
static int reach(lua_State *L) {
    const gr_quotient_memory *memory = gr_check_handle(L, 1)->cache.slots[GR_SLOT_QUOTIENT];
    size_t count = memory ? memory->of_heaps.heaps.count : 0;
    if (!count) return 0;
    lua_pushinteger(L, (lua_Integer)count - 1);
    lua_pushinteger(L, memory->of_heaps.heaps.items[count - 1].order);
    lua_pushinteger(L, (lua_Integer)memory->of_heaps.quotient.least_order);
    return 3;
}

/* quotient_of_heaps(handle, last): a monoid. It also has the `elements` and `orders` of
 * the heaps from 0, and any `preperiod` and `period`; the lists end after one period. */
static int of_heaps(gr_call *call) {
    lua_State *L = call->L;
    gr_worker *game = &call->handle->worker;
    uint64_t last = (uint64_t)luaL_checkinteger(L, 2);
    call->task.total = last < INT64_MAX ? last : 0;
    gr_solve_heaps(&(gr_effort){&call->task, GR_NO_ALLOWANCE_LIMIT}, game, last);
    const gr_heap_quotient *solved = &gr_quotient_memory_of(game)->of_heaps;
    size_t count = last < solved->heaps.count ? last + 1 : solved->heaps.count;
    gr_period found = gr_quotient_period(game, count);
    gr_element *renamed;
    size_t atom_count = solved->heaps.items[count - 1].atom_count;
    push_monoid(call, gr_restrict_quotient(&call->task, &solved->quotient, atom_count, &renamed));
    if (found.period) {
        set_integer(L, "preperiod", found.preperiod);
        set_integer(L, "period", found.period);
    }
    lua_newtable(L);
    for (size_t heap = 0; heap < (found.period ? found.preperiod + found.period : count); heap++)
        set_entry(call, heap, renamed[gr_heap_element(solved, heap)]);
    lua_setfield(L, -2, "elements");
    lua_newtable(L);
    for (size_t heap = 0; heap < count; heap++)
        set_entry(call, heap, solved->heaps.items[heap].order);
    lua_setfield(L, -2, "orders");
    return 1;
}

/* quotient_heaps_lose(handle, heaps, allowance): whether the player to move loses their sum. */
static int heaps_lose(gr_call *call) {
    gr_worker *game = &call->handle->worker;
    gr_effort effort = effort_at(call, 3);
    gr_element product = gr_product_of_heaps(&effort, game, gr_read_heaps(call, 2));
    if (product == GR_NO_ELEMENT) return 0;
    const gr_monoid *monoid = gr_quotient_memory_of(game)->of_heaps.quotient.proved.monoid;
    lua_pushboolean(call->L, monoid->is_losing[product]);
    return 1;
}

static bool add_states(gr_sum_reader *reader, gr_quotient_builder *builder) {
    for (const uint64_t *key; (key = gr_read_part(reader));)
        if (!gr_quotient_add(builder, reader->games[reader->game], key)) return false;
    return true;
}

/* quotient_sum_loses(handle, states, nil, allowance, ...): the same for any sum. A quotient that
 * could not be made to cover one sum is dropped, so that it does not hinder the next. */
static int sum_loses(gr_call *call) {
    gr_sum_reader reader = gr_open_sum(call);
    gr_pool *pool = &call->handle->cache.pool;
    gr_quotient *quotient = &gr_quotient_memory_of(reader.games[0])->of_sums;
    gr_effort effort = effort_at(call, ALLOWANCE);
    bool may_grow = !gr_is_spent(&effort);
    if (quotient->proved.elements.count < gr_atom_count(&quotient->atoms))
        gr_free_quotient(pool, quotient);
    gr_quotient_builder builder = gr_build_quotient(&effort, pool, quotient, may_grow);
    if (!add_states(&reader, &builder)) {
        if (may_grow) gr_free_quotient(pool, quotient);
        return 0;
    }
    gr_element product = gr_product(&quotient->proved, builder.sum.items, builder.sum.count);
    lua_pushboolean(call->L, quotient->proved.monoid->is_losing[product]);
    return 1;
}

/* quotient_of_states(handle, states, nil, nil, ...): a monoid, that of all that can follow.
 * It also has its `atoms`, and the `elements` of those. */
static int of_states(gr_call *call) {
    lua_State *L = call->L;
    gr_sum_reader reader = gr_open_sum(call);
    gr_effort effort = {&call->task, GR_NO_ALLOWANCE_LIMIT};
    held_atoms *held = lua_newuserdatauv(L, sizeof *held, 0);
    *held = (held_atoms){.pool.budget = &call->engine->budget};
    luaL_setmetatable(L, ATOMS);
    lua_replace(L, OWN_ARGUMENT);
    gr_quotient *quotient = &held->quotient;
    gr_quotient_builder builder = gr_build_quotient(&effort, &held->pool, quotient, true);
    add_states(&reader, &builder);
    gr_free_verifier(&held->pool, &quotient->verifier);
    gr_elements elements = quotient->proved.elements;
    gr_element *renamed;
    push_monoid(call, gr_restrict_quotient(&call->task, quotient, elements.count, &renamed));
    lua_newtable(L);
    for (size_t i = 0; i < elements.count; i++) set_entry(call, i, renamed[elements.items[i]]);
    lua_setfield(L, -2, "elements");
    lua_pushvalue(L, OWN_ARGUMENT);
    lua_setfield(L, -2, "atoms");
    return 1;
}

/* quotient_atoms(handle, states, atoms, nil, ...): the list of a sum's atoms, or nothing if one of
 * its parts is none of them. */
static int atoms_of(gr_call *call) {
    gr_sum_reader reader = gr_open_sum(call);
    held_atoms *held = luaL_checkudata(call->L, OWN_ARGUMENT, ATOMS);
    if (!held->quotient.proved.monoid)
        luaL_error(call->L, "this quotient has been garbage collected");
    gr_effort effort = {&call->task, GR_NO_ALLOWANCE_LIMIT};
    gr_quotient_builder builder = gr_build_quotient(&effort, &held->pool, &held->quotient, false);
    if (!add_states(&reader, &builder)) return 0;
    lua_newtable(call->L);
    for (size_t i = 0; i < builder.sum.count; i++) set_entry(call, i + 1, builder.sum.items[i]);
    return 1;
}

static int collect(lua_State *L) {
    held_atoms *held = luaL_checkudata(L, 1, ATOMS);
    gr_pool_release(&held->pool);
    held->quotient = (gr_quotient){0};
    return 0;
}

void gr_open_quotients(lua_State *L) {
    static const gr_function tasks[] = {{"quotient_theorem", theorem, true},
                                        {"quotient_of_heaps", of_heaps, true},
                                        {"quotient_heaps_lose", heaps_lose, true},
                                        {"quotient_sum_loses", sum_loses, true},
                                        {"quotient_of_states", of_states, true},
                                        {"quotient_atoms", atoms_of, true},
                                        {NULL, NULL, false}};
    static const luaL_Reg plain[] = {{"quotient_reach", reach}, {NULL, NULL}};
    static const luaL_Reg methods[] = {{"__gc", collect}, {NULL, NULL}};
    gr_add_functions(L, tasks);
    gr_add_plain_functions(L, plain);
    gr_add_type(L, ATOMS, methods);
}
