/* What the search for a result has proved. Every entry is true whatever search put it there, and
 * any may be missing, so a search never relies on reading back what it wrote. */
#ifndef GRUNDY_RESULT_TABLE_H
#define GRUNDY_RESULT_TABLE_H

#include "solvers/forget.h"

#pragma GCC visibility push(hidden)

/* The result of a state is from `least` to `most`. Both are 0 where it has no entry. */
typedef struct {
    uint8_t least, most;
} gr_bounds;

typedef struct {
    gr_pool *pool;
    gr_map map;
    gr_forgetting forgetting;
} gr_result_table;

/* A table of up to FEW facts stays in the processor's cache, and takes everything. A larger one
 * takes what needed LEAST_EFFORT states to be expanded, so a missing fact is cheap to prove. */
enum { GR_FEW_FACTS = 1 << 17, GR_LEAST_EFFORT = 3 };

static inline gr_result_table *gr_result_table_of(gr_worker *worker) {
    gr_result_table *table =
        gr_cache_slot(worker->task, worker->cache, GR_SLOT_RESULT, sizeof *table);
    if (!table->pool) table->pool = &worker->cache->pool;
    return table;
}

/* An interned state has already cost more than its entry does. */
static inline bool gr_is_worth_storing(const gr_result_table *table, uint64_t key,
                                       uint64_t effort) {
    return effort >= GR_LEAST_EFFORT || GR_PEEK(table->map.count) < GR_FEW_FACTS ||
           gr_is_interned(key);
}

static inline void gr_prefetch_bounds(const gr_result_table *table, uint64_t key) {
    gr_map_prefetch(&table->map, &key, 1);
}

/* A fact is a set of truths about a state, so the union of two facts is a fact. */
enum { GR_ASKED = 1, GR_NOT_LOST = 2, GR_IS_WON = 4, GR_NOT_WON = 8, GR_IS_LOST = 16 };

static inline uint32_t gr_fact_of_bounds(gr_bounds bounds) {
    return GR_ASKED | (bounds.least > GR_LOST) * GR_NOT_LOST |
           (bounds.least == GR_WON) * GR_IS_WON | (bounds.most < GR_WON) * GR_NOT_WON |
           (bounds.most == GR_LOST) * GR_IS_LOST;
}

static inline gr_bounds gr_bounds_of_fact(uint32_t fact) {
    if (!fact) return (gr_bounds){0, 0};
    return (gr_bounds){GR_LOST + !!(fact & GR_NOT_LOST) + !!(fact & GR_IS_WON),
                       GR_WON - !!(fact & GR_NOT_WON) - !!(fact & GR_IS_LOST)};
}

static inline gr_bounds gr_recall_bounds(const gr_result_table *table, uint64_t key) {
    return gr_bounds_of_fact(gr_map_get(&table->map, &key, 1));
}

static inline uint32_t gr_union_of_facts(uint32_t a, uint32_t b) { return a | b; }

/* Adds to what is known. `effort` grows with the number of states that were expanded for it. */
static inline void gr_remember_bounds(gr_worker *worker, gr_result_table *table, uint64_t key,
                                      gr_bounds bounds, uint64_t effort) {
    uint32_t fact = gr_fact_of_bounds(bounds) | gr_map_get(&table->map, &key, 1);
    worker->cache->states +=
        (uint64_t)gr_map_share(worker->task, table->pool, &table->map, &key, 1,
                               (gr_finding){fact, true, effort, gr_union_of_facts});
}

static inline void gr_drop_bounds(gr_worker *worker, gr_result_table *table) {
    worker->cache->states -= table->map.count;
    gr_map_free(&worker->cache->pool, &table->map);
}

#pragma GCC visibility pop
#endif
