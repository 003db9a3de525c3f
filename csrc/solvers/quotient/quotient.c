#include "solvers/quotient/quotient.h"

#include <string.h>

gr_quotient_memory *gr_quotient_memory_of(gr_worker *game) {
    gr_task *task = game->task;
    gr_quotient_memory *memory = gr_cache_slot(task, game->cache, GR_SLOT_QUOTIENT, sizeof *memory);
    /* Making the slot was itself an allocation, so no two get the same count. */
    if (!memory->identity) memory->identity = task->scratch.budget->allocations;
    return memory;
}

void gr_free_quotient(gr_pool *pool, gr_quotient *quotient) {
    gr_free_atoms(pool, &quotient->atoms);
    gr_free_verifier(pool, &quotient->verifier);
    gr_free(pool, quotient->proved.monoid);
    gr_free(pool, quotient->proved.elements.items);
    *quotient = (gr_quotient){0};
}

static bool enlarge(gr_effort *effort, gr_pool *pool, gr_quotient *quotient) {
    gr_task *task = effort->task;
    gr_pretence larger, *proved = &quotient->proved;
    gr_free_verifier(pool, &quotient->verifier);
    if (!gr_enlarge(effort, proved, &larger, &quotient->least_order)) return false;
    if (!gr_verify(effort, pool, &quotient->verifier, &larger)) return false;
    gr_monoid *kept = gr_copy_monoid(task, pool, larger.monoid);
    gr_free(pool, proved->monoid);
    proved->monoid = kept;
    proved->elements.count = larger.elements.count;
    memcpy(proved->elements.items, larger.elements.items,
           larger.elements.count * sizeof(gr_element));
    gr_free(&task->scratch, larger.monoid);
    gr_free(&task->scratch, larger.elements.items);
    return true;
}

/* Most atoms have an element that is there already. */
static bool admit_next(gr_effort *effort, gr_pool *pool, gr_quotient *quotient) {
    gr_pretence *proved = &quotient->proved;
    GR_RESERVE(effort->task, pool, proved->elements, 1);
    bool was_ready = quotient->is_verifier_ready;
    quotient->is_verifier_ready = false;
    if (!was_ready && !gr_verify(effort, pool, &quotient->verifier, proved)) return false;
    gr_element element = gr_verify_next(effort, pool, &quotient->verifier, proved);
    if (element != GR_NO_ELEMENT)
        proved->elements.items[proved->elements.count++] = element;
    else if (gr_is_spent(effort) || !enlarge(effort, pool, quotient))
        return false;
    return quotient->is_verifier_ready = true;
}

static bool admit(gr_atom_walk *walk) {
    gr_quotient *quotient = ((gr_quotient_builder *)walk)->quotient;
    while (quotient->proved.elements.count < gr_atom_count(&quotient->atoms))
        if (!admit_next(walk->effort, walk->pool, quotient)) return false;
    return true;
}

gr_quotient_builder gr_build_quotient(gr_effort *effort, gr_pool *pool, gr_quotient *quotient,
                                      bool may_grow) {
    if (!quotient->proved.monoid)
        quotient->proved = (gr_pretence){.atoms = &quotient->atoms,
                                         .monoid = gr_trivial_monoid(effort->task, pool)};
    return (gr_quotient_builder){.walk = {.effort = effort,
                                          .atoms = &quotient->atoms,
                                          .pool = pool,
                                          .admit = may_grow ? admit : NULL},
                                 .quotient = quotient};
}

bool gr_quotient_add(gr_quotient_builder *builder, gr_worker *game, const uint64_t *state) {
    uint64_t identity = gr_quotient_memory_of(game)->identity;
    return gr_find_atoms(&builder->walk, game, identity, state, &builder->sum);
}

gr_monoid *gr_restrict_quotient(gr_task *task, const gr_quotient *quotient, size_t atom_count,
                                gr_element **renamed) {
    const gr_monoid *monoid = quotient->proved.monoid;
    gr_element highest = 0;
    for (size_t i = 0; i < atom_count; i++)
        if (quotient->proved.elements.items[i] > highest)
            highest = quotient->proved.elements.items[i];
    uint32_t *labels = *renamed = gr_alloc(task, &task->scratch, monoid->order, sizeof *labels);
    for (size_t x = 0; x < monoid->order; x++) labels[x] = monoid->is_losing[x];
    gr_action action = {monoid->order, gr_generators_for(monoid, highest), monoid->times};
    gr_effort effort = {task, GR_NO_ALLOWANCE_LIMIT};
    const gr_monoid *reduced = gr_reduce_action(&effort, action, labels);
    gr_element *final = gr_alloc(task, &task->scratch, reduced->order, sizeof *final);
    gr_monoid *shortest = gr_drop_needless_generators(&effort, reduced, final);
    for (size_t x = 0; x < gr_order_with(monoid, action.map_count); x++)
        labels[x] = final[labels[x]];
    return shortest;
}
