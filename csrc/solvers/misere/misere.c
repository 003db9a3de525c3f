#include "solvers/misere/misere.h"

#include <inttypes.h>

static gr_misere_memory *memory_of(gr_worker *game) {
    gr_task *task = game->task;
    gr_misere_memory *memory = gr_cache_slot(task, game->cache, GR_SLOT_MISERE, sizeof *memory);
    /* Making the slot was itself an allocation, so no two get the same count. */
    if (!memory->identity) memory->identity = task->scratch.budget->allocations;
    return memory;
}

gr_misere *gr_misere_new(gr_worker **games, size_t count) {
    gr_task *task = games[0]->task;
    gr_misere *solver = gr_alloc(task, &task->scratch, 1, sizeof *solver);
    solver->game_numbers = gr_alloc(task, &task->scratch, count, sizeof(uint32_t));
    solver->memory = memory_of(games[0]);
    gr_cache *cache = games[0]->cache;
    gr_nodes *nodes = &solver->walk.nodes;
    *nodes = (gr_nodes){
        .task = task,
        .cache = cache,
        .atlas = &solver->memory->nodes.atlas,
        .memory = &solver->memory->nodes,
        .forms = {.task = task, .pool = &cache->pool, .memory = &solver->memory->nodes.forms}};
    gr_heap_form(&nodes->forms, 0);
    for (size_t i = 0; i < count; i++)
        solver->game_numbers[i] =
            gr_atlas_admit(nodes->atlas, cache, games[i], memory_of(games[i])->identity);
    return solver;
}

void gr_misere_add_state(gr_misere *solver, size_t game, const uint64_t *state) {
    gr_nodes *nodes = &solver->walk.nodes;
    gr_task *task = nodes->task;
    gr_worker *worker = nodes->atlas->games.items[solver->game_numbers[game]].worker;
    gr_work(task, 200);
    gr_reduce(worker, state, &nodes->found);
    for (size_t at = 0; at < nodes->found.words.count; at += worker->rules->key_words) {
        gr_part_id part =
            gr_nodes_part(nodes, solver->game_numbers[game], nodes->found.words.items + at);
        GR_PUSH(task, &task->scratch, solver->sum, part);
    }
}

void gr_misere_add_heap(gr_misere *solver, uint64_t size) {
    gr_task *task = solver->walk.nodes.task;
    enum { BEYOND_SEARCH = 1 << 20 }; /* a heap of n has n options, each with as many */
    if (size >= BEYOND_SEARCH)
        gr_fail(task, GR_MEMORY,
                "out of memory: this misère question would search all of a Nim heap of %" PRIu64,
                size);
    GR_PUSH(task, &task->scratch, solver->sum, gr_heap_part((uint32_t)size));
}

void gr_misere_start(gr_misere *solver, uint32_t heap) {
    gr_walk *walk = &solver->walk;
    gr_task *task = walk->nodes.task;
    walk->in_hand.count = walk->parts.count = walk->moves.count = walk->frames.count = 0;
    for (size_t i = 0; i < solver->sum.count; i++)
        GR_PUSH(task, &task->scratch, walk->in_hand, solver->sum.items[i]);
    GR_PUSH(task, &task->scratch, walk->in_hand, gr_heap_part(heap));
    gr_walk_normalise(walk);
}

gr_valuation gr_misere_valuation(gr_misere *solver) {
    /* Forms show that some games with wild positions are tame all the same. */
    enum { STEPS_FOR_FORM = 1000000 };
    gr_nodes *nodes = &solver->walk.nodes;
    for (size_t i = 0; i < solver->sum.count; i++) {
        gr_nodes_learn(nodes, solver->sum.items[i], GR_KNOWS_VALUE);
        gr_nodes_try_to_learn(nodes, solver->sum.items[i], GR_KNOWS_FORM, INT64_MAX,
                              STEPS_FOR_FORM);
    }
    return gr_valuation_of(nodes, gr_parts_of(&solver->sum));
}
