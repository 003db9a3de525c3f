/* The genus of a sum, from the genera of all its options. No form is needed.
 *
 * Let g(i) be the misère value with i heaps of 2 added. Lowering one of those heaps gives g(i - 1)
 * or g(i - 1) xor 1, so g(i) is the mex of these two and of the options' g(i). Once the options
 * alternate, g(i + 2) <= g(i), and from the first equality g alternates too. */
#include "solvers/misere/misere.h"

/* A genus is its number in `genus_list`, plus one. */
typedef struct {
    gr_misere *solver;
    gr_numbers of_options; /* those found so far, for each sum on the stack */
    gr_numbers entries;    /* of the genus being made */
} genus_search;

static const uint32_t *entries_of(const gr_misere *solver, uint32_t genus, size_t *length) {
    const uint32_t *entries = gr_interned(&solver->memory->genus_list, genus - 1, length);
    *length /= sizeof *entries;
    return entries;
}

static uint32_t intern_genus(gr_misere *solver, const uint32_t *entries, size_t length) {
    while (length > 3 && entries[length - 1] == entries[length - 3]) length--;
    const gr_nodes *nodes = &solver->walk.nodes;
    return 1 + gr_intern(nodes->task, &nodes->cache->pool, &solver->memory->genus_list, entries,
                         length * sizeof *entries);
}

/* Of the sum in hand, or 0. */
static uint32_t look_up(gr_misere *solver) {
    gr_valuation valuation = gr_walk_valuation(&solver->walk);
    if (!gr_is_tame(valuation)) return gr_walk_recall(&solver->walk, &solver->memory->genera);
    uint32_t value = valuation.value;
    return intern_genus(solver, (uint32_t[]){value, gr_tame_value(valuation), value ^ 2, value}, 4);
}

/* Adds the next entry of the genus. Returns true if all the options alternated two entries ago. */
static bool add_entry(genus_search *search, size_t count) {
    gr_task *task = search->solver->walk.nodes.task;
    size_t place = search->entries.count, size = count + 3, length;
    gr_work(task, 10 * size);
    uint32_t *seen = gr_nodes_marks(&search->solver->walk.nodes, size);
    bool alternate = place >= 4;
    for (size_t i = search->of_options.count - count; i < search->of_options.count; i++) {
        const uint32_t *entries = entries_of(search->solver, search->of_options.items[i], &length);
        uint32_t entry = entries[place < length ? place : length - 2 + (place - length) % 2];
        if (entry < size) seen[entry] = true;
        alternate &= place >= length;
    }
    uint32_t value = place == 1 && !count;
    while (seen[value] || (place > 1 && value / 2 == search->entries.items[place - 1] / 2)) value++;
    GR_PUSH(task, &task->scratch, search->entries, value);
    return alternate;
}

/* Pops the genera of `count` options, and returns that of the sum which has them. */
static uint32_t pop_options(genus_search *search, size_t count) {
    gr_numbers *entries = &search->entries;
    entries->count = 0;
    while (!add_entry(search, count) ||
           entries->items[entries->count - 1] != entries->items[entries->count - 3]) {
    }
    search->of_options.count -= count;
    return intern_genus(search->solver, entries->items, entries->count);
}

/* Finds the genus of the sum in hand, or pushes the sum and returns 0. */
static uint32_t enter(gr_misere *solver) {
    uint32_t known = look_up(solver);
    if (!known && gr_walk_reduce(&solver->walk)) known = look_up(solver);
    if (!known) gr_walk_push(&solver->walk);
    return known;
}

const uint32_t *gr_misere_genus(gr_misere *solver, size_t *length) {
    gr_walk *walk = &solver->walk;
    gr_task *task = walk->nodes.task;
    genus_search search = {.solver = solver};
    gr_misere_start(solver, 0);
    uint32_t last = enter(solver);
    while (walk->frames.count) {
        gr_sum_frame *top = gr_walk_top(walk);
        if (last) {
            GR_PUSH(task, &task->scratch, search.of_options, last);
            top->cursor++;
        }
        if (top->cursor < walk->moves.count) {
            gr_walk_play(walk, walk->moves.items[top->cursor]);
            last = enter(solver);
        } else {
            last = pop_options(&search, top->cursor - top->first_move);
            gr_walk_pop(walk, &solver->memory->genera, last);
        }
    }
    return entries_of(solver, last, length);
}
