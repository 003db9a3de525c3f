/* Misère questions about a sum, as sums.h reads it. The two arguments of their own are a list of
 * Nim heaps to add, and a limit. */
#include "solvers/misere/misere.h"
#include "binding/api/sums.h"

enum { HEAPS = 3, LIMIT };

static gr_misere *read_sum(gr_call *call) {
    gr_sum_reader reader = gr_open_sum(call);
    gr_misere *solver = gr_misere_new(reader.games, reader.game_count);
    for (const uint64_t *key; (key = gr_read_part(&reader));)
        gr_misere_add_state(solver, reader.game, key);
    gr_heap_list heaps = gr_read_heaps(call, HEAPS);
    for (size_t i = 0; i < heaps.count; i++) gr_misere_add_heap(solver, heaps.items[i]);
    return solver;
}

/* misere_loses: whether the player to move loses, or nothing if that takes more work than the
 * limit, in rough nanoseconds. */
static int loses(gr_call *call) {
    int64_t allowance = luaL_checkinteger(call->L, LIMIT);
    gr_verdict found = gr_misere_search(read_sum(call), 0, allowance);
    lua_pushboolean(call->L, found == GR_NEXT_LOSES);
    return found != GR_UNDECIDED;
}

/* misere_value: the misère Grundy value, or the limit if that is less. So with the limit at 1, it
 * is 0 exactly when the player to move loses. */
static int value(gr_call *call) {
    uint64_t limit = (uint64_t)luaL_checkinteger(call->L, LIMIT);
    lua_pushinteger(call->L, (lua_Integer)gr_misere_value(read_sum(call), limit));
    return 1;
}

/* misere_tame: the normal-play value, or nothing if the sum is not tame. */
static int tame(gr_call *call) {
    gr_valuation valuation = gr_misere_valuation(read_sum(call));
    lua_pushinteger(call->L, valuation.value);
    return gr_is_tame(valuation) ? 1 : 0;
}

/* misere_genus: the normal-play value, and the list of misère values. */
static int genus(gr_call *call) {
    size_t length;
    const uint32_t *entries = gr_misere_genus(read_sum(call), &length);
    lua_pushinteger(call->L, entries[0]);
    lua_newtable(call->L);
    for (size_t i = 1; i < length; i++) {
        lua_pushinteger(call->L, entries[i]);
        lua_rawseti(call->L, -2, (lua_Integer)i);
    }
    return 2;
}

/* misere_form: the size of the Nim heap that the sum equals, or else the numbers of gr_export_form
 * in a string. */
static int form(gr_call *call) {
    gr_misere *solver = read_sum(call);
    gr_nodes *nodes = &solver->walk.nodes;
    gr_form simplest = gr_nodes_form(nodes, gr_parts_of(&solver->sum));
    gr_form_facts facts = gr_facts_of_form(&nodes->forms, simplest);
    if (facts.is_heap) {
        lua_pushinteger(call->L, facts.birthday);
        return 1;
    }
    gr_numbers numbers = gr_export_form(&nodes->forms, simplest);
    lua_pushlstring(call->L, (const char *)numbers.items, numbers.count * sizeof *numbers.items);
    return 1;
}

void gr_open_misere(lua_State *L) {
    static const gr_function tasks[] = {
        {"misere_loses", loses, true}, {"misere_value", value, true}, {"misere_tame", tame, true},
        {"misere_genus", genus, true}, {"misere_form", form, true},   {NULL, NULL, false}};
    gr_add_functions(L, tasks);
}
