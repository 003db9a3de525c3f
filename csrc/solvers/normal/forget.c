/* What the pruned search of a script holds, for solvers/forget.h. */
#include "solvers/normal/stack.h"

static void drop_facts(void *search) {
    gr_normal *solver = search;
    gr_facts *facts = solver->facts;
    gr_cache *cache = solver->worker->cache;
    gr_map_free(&cache->pool, &facts->sparse);
    gr_dense *interned = facts->dense[GR_SHAPE_INTERNED];
    if (interned) {
        gr_free(&cache->pool, interned->entries.entries);
        *interned = (gr_dense){0};
    }
    cache->states = 0;
    for (size_t shape = 0; shape < GR_SHAPES; shape++)
        cache->states += facts->dense[shape] ? facts->dense[shape]->filled : 0;
}

static void restore_fact(void *search, gr_map_entry stored) {
    gr_normal *solver = search;
    gr_remember(solver->worker, solver->facts, &stored.key, stored.fact, stored.effort, true);
}

void gr_normal_forget_if_full(gr_normal *solver) {
    gr_facts *facts = solver->facts;
    size_t dense_bytes = 0;
    for (size_t shape = 0; shape < GR_SHAPE_INTERNED; shape++)
        if (facts->dense[shape])
            dense_bytes += facts->dense[shape]->entries.count
                           << facts->dense[shape]->entries.log_width;
    gr_forget_if_full(&(gr_holdings){.worker = solver->worker,
                                     .forgetting = &facts->forgetting,
                                     .facts = &facts->sparse,
                                     .dense_bytes = dense_bytes,
                                     .keys = part_at(solver, 0)->key,
                                     .key_words = solver->part_words.count,
                                     .stride = 2,
                                     .drop = drop_facts,
                                     .restore = restore_fact,
                                     .search = solver});
}
