#include "solvers/normal/facts.h"

gr_facts *gr_facts_of(gr_worker *worker) {
    gr_facts *facts = gr_cache_slot(worker->task, worker->cache, GR_SLOT_NORMAL, sizeof *facts);
    if (facts->pool) return facts;
    facts->pool = &worker->cache->pool;
    facts->dense[0] = &facts->integers;
    facts->has_shapes = worker->rules->forget;
    facts->has_arrays =
        worker->rules->key_words == 1 && (facts->has_shapes || !worker->rules->prefers_pruning);
    return facts;
}

gr_fact gr_recall_shaped(gr_facts *facts, uint64_t key) {
    gr_dense *dense;
    size_t place = gr_place_of_key(facts->dense, key, &dense);
    if (place == SIZE_MAX) return gr_map_get(&facts->sparse, &key, 1);
    uint32_t entry = (uint32_t)gr_values_peek(&dense->entries, place);
    if (entry >= GR_VALUE_ZERO) return GR_EXACT | (entry - GR_VALUE_ZERO);

    /* A fact that was stored before the array reached its key is copied there, if that needs no
     * memory. */
    gr_fact fact = gr_map_get(&facts->sparse, &key, 1);
    uint64_t better = gr_entry_for(facts, fact);
    if (better > entry && gr_values_fit(&dense->entries, better) &&
        !gr_values_raise(&dense->entries, place, better))
        __atomic_fetch_add(&dense->filled, 1, __ATOMIC_RELAXED);
    return fact & GR_EXACT || !entry ? fact : fact | GR_FACT_NOT_ZERO;
}

static gr_dense *dense_for(gr_task *task, gr_facts *facts, unsigned shape) {
    if (!facts->dense[shape])
        facts->dense[shape] = gr_alloc(task, facts->pool, 1, sizeof(gr_dense));
    return facts->dense[shape];
}

void gr_expect_dense(gr_worker *worker, uint64_t corner) {
    gr_key_point point;
    gr_locate_key(corner, &point);
    if (!point.count || gr_is_interned(corner)) return;
    gr_dense_expect(worker->task, &worker->cache->pool,
                    dense_for(worker->task, gr_facts_of(worker), point.shape), point.coordinates,
                    point.count);
}

typedef struct {
    gr_facts *facts;
    gr_key_point point;
    uint32_t entry;
    bool may_forget;
} dense_entry;

/* Where an entry can be put as things are, or SIZE_MAX. */
static inline size_t place_for(const dense_entry *self) {
    const gr_dense *dense = self->facts->dense[self->point.shape];
    if (!dense || !gr_values_fit(&dense->entries, self->entry)) return SIZE_MAX;
    return gr_dense_place(dense, self->point.coordinates, self->point.count);
}

static bool is_welcome(const dense_entry *self, const gr_dense *dense) {
    const gr_key_point *point = &self->point;
    bool grows_in_place = point->count == 1 && !(self->may_forget && self->facts->has_shapes);
    return gr_dense_place(dense, point->coordinates, point->count) != SIZE_MAX ||
           gr_dense_admits(dense, point->coordinates, point->count,
                           grows_in_place ? SIZE_MAX : gr_available(self->facts->pool->budget));
}

static void make_place(gr_task *leader, void *context) {
    const dense_entry *self = context;
    gr_dense *dense = dense_for(leader, self->facts, self->point.shape);
    if (!is_welcome(self, dense)) return;
    gr_dense_take_in(leader, self->facts->pool, dense, self->point.coordinates, self->point.count);
    gr_values_widen(leader, self->facts->pool, &dense->entries, self->entry);
}

/* Dense arrays do not say what a fact cost, and so cannot forget. Where the search may have to,
 * they take at most half of the memory, and no interned key, which would keep its state alive. */
GR_SPECIALISED bool remember_densely(gr_worker *worker, gr_facts *facts, uint64_t key,
                                     uint32_t entry, bool may_forget, bool is_counted) {
    gr_task *task = worker->task;
    dense_entry self;
    self.facts = facts, self.entry = entry, self.may_forget = may_forget;
    self.point.shape = 0, self.point.count = gr_is_integer_key(key),
    self.point.coordinates[0] = key;
    if (facts->has_shapes) gr_locate_key(key, &self.point);
    if (!self.point.count || (may_forget && gr_is_interned(key))) return false;
    gr_dense *const *dense = &facts->dense[self.point.shape];
    size_t place = place_for(&self);
    if (place == SIZE_MAX && (!*dense || is_welcome(&self, *dense))) {
        gr_exclusively(task, make_place, &self);
        place = place_for(&self);
    }
    if (place == SIZE_MAX) {
        if (facts->has_shapes && is_counted) gr_count_up(task, &(*dense)->refused);
        return false;
    }
    if (gr_values_raise(&(*dense)->entries, place, entry)) return true;
    gr_count_up(task, &(*dense)->filled);
    worker->cache->states += is_counted && !gr_map_get(&facts->sparse, &key, 1);
    return true;
}

/* A value that is too great for the marks of other threads ends their crew. */
static void note_value(gr_task *task, gr_facts *facts, uint32_t value) {
    if (value & ~GR_PEEK(facts->value_bits))
        __atomic_fetch_or(&facts->value_bits, value, __ATOMIC_RELAXED);
    if (task->hand && value > facts->most_in_crew) gr_work_alone(task);
}

void gr_remember_if_dense(gr_worker *worker, gr_facts *facts, uint64_t key, uint32_t entry) {
    remember_densely(worker, facts, key, entry, true, false);
}

void gr_remember(gr_worker *worker, gr_facts *facts, const uint64_t *key, gr_fact fact,
                 uint64_t effort, bool may_forget) {
    size_t words = worker->rules->key_words;
    uint32_t entry = facts->has_arrays ? gr_entry_for(facts, fact) : GR_UNSOLVED;
    if (fact & GR_EXACT && facts->has_arrays) note_value(worker->task, facts, fact ^ GR_EXACT);
    if (entry && remember_densely(worker, facts, *key, entry, may_forget, true)) return;
    worker->cache->states +=
        (uint64_t)gr_map_share(worker->task, facts->pool, &facts->sparse, key, words,
                               (gr_finding){fact, may_forget, effort, gr_merged});
}
