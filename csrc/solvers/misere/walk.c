#include "solvers/misere/walk.h"

/* A node's form can spare much search, but can cost more than it spares. So each visit to a node
 * earns it an allowance of steps and of new states, and whenever its visits have doubled a climb
 * spends that. Forms then cost at most a fixed multiple of the search itself. */
enum { STEPS_PER_VISIT = 256, STATES_PER_VISIT = 4, VISITS_PER_STATE_OF_HEAVIEST = 4 };

void gr_walk_normalise(gr_walk *walk) {
    gr_task *task = walk->nodes.task;
    gr_numbers *sum = &walk->in_hand;
    GR_RESERVE(task, &task->scratch, *sum, 1);
    gr_work(task, 30 + 10 * sum->count);
    const gr_part_id one = gr_heap_part(1);
    size_t kept = 0;
    bool plus_one = false;
    for (size_t i = 0; i < sum->count; i++) {
        gr_part_id part = sum->items[i];
        if (!gr_is_heap(part)) {
            gr_stand_in equal = gr_node_of(&walk->nodes, part)->stand_in;
            part = equal.part;
            plus_one ^= equal.plus_one;
        }
        if (gr_is_heap(part) && part & one) part ^= one, plus_one = !plus_one;
        if (part) sum->items[kept++] = part;
    }
    if (plus_one) sum->items[kept++] = one;
    sum->count = kept;
    gr_sort_numbers(sum->items, kept);
}

void gr_walk_play(gr_walk *walk, gr_sum_move move) {
    gr_task *task = walk->nodes.task;
    gr_parts into = gr_left_by(&walk->nodes, &move);
    size_t first = gr_walk_top(walk)->first_part;
    gr_numbers *sum = &walk->in_hand;
    sum->count = 0;
    GR_RESERVE(task, &task->scratch, *sum, walk->parts.count - first + into.count);
    bool is_moved = false;
    for (size_t i = first; i < walk->parts.count; i++) {
        if (is_moved || walk->parts.items[i] != move.from)
            sum->items[sum->count++] = walk->parts.items[i];
        else
            is_moved = true;
    }
    for (size_t n = 0; n < into.count; n++) sum->items[sum->count++] = into.items[n];
    gr_walk_normalise(walk);
}

uint32_t gr_walk_recall(gr_walk *walk, const gr_sum_table *table) {
    walk->keys.count = 0;
    gr_add_sum_key(walk->nodes.task, &walk->keys, walk->in_hand.items, walk->in_hand.count);
    return gr_sum_table_get(table, walk->keys.items);
}

static bool lacks_form(const gr_nodes *nodes, gr_part_id part) {
    return gr_knowledge_of(nodes, part) < GR_KNOWS_FORM;
}

/* The place of the heaviest node that has no value, or the number of parts. */
static size_t heaviest_unvalued(gr_nodes *nodes, const gr_numbers *sum) {
    size_t heaviest = sum->count;
    for (size_t i = 0; i < sum->count; i++)
        if (gr_knowledge_of(nodes, sum->items[i]) == GR_KNOWS_KEY &&
            (heaviest == sum->count ||
             gr_nodes_weight(nodes, sum->items[i]) > gr_nodes_weight(nodes, sum->items[heaviest])))
            heaviest = i;
    return heaviest;
}

/* As in normal play, it pays to know the light parts in full, and seldom the heaviest. */
bool gr_walk_reduce(gr_walk *walk) {
    gr_nodes *nodes = &walk->nodes;
    gr_walk_shed_options(walk);
    size_t heaviest = heaviest_unvalued(nodes, &walk->in_hand);
    bool found = false;
    for (size_t i = 0; i < walk->in_hand.count; i++) {
        gr_part_id part = walk->in_hand.items[i];
        if (!lacks_form(nodes, part)) continue;
        gr_nodes_expand(nodes, part);
        int64_t visits = ++gr_node_of(nodes, part)->visits, steps = visits * STEPS_PER_VISIT;
        if (visits & (visits - 1)) continue;
        int64_t states =
            i == heaviest ? visits / VISITS_PER_STATE_OF_HEAVIEST : visits * STATES_PER_VISIT;
        if (!gr_nodes_try_to_learn(nodes, part, GR_KNOWS_VALUE, states, steps)) continue;
        gr_nodes_try_to_learn(nodes, part, GR_KNOWS_FORM, states, steps);
        found = true;
    }
    if (found) gr_walk_normalise(walk);
    return found;
}

static bool leaves(const gr_nodes *nodes, gr_sum_move move, gr_part_id part) {
    if (!lacks_form(nodes, move.from)) return false;
    gr_parts into = gr_left_by(nodes, &move);
    for (size_t n = 0; n < into.count; n++)
        if (into.items[n] == part) return true;
    return false;
}

/* Follows a node back through the moves that left it, and fails if that line meets a node twice. */
static void check_ancestry(gr_walk *walk, gr_part_id part) {
    gr_nodes *nodes = &walk->nodes;
    gr_task *task = nodes->task;
    size_t end = walk->frames.count + 1, first = end;
    gr_part_id *ancestors = gr_alloc(task, &task->scratch, end, sizeof *ancestors);
    ancestors[--first] = part;
    for (size_t depth = walk->frames.count; depth--;) {
        gr_sum_move move = walk->moves.items[walk->frames.items[depth].cursor];
        if (leaves(nodes, move, ancestors[first])) ancestors[--first] = move.from;
        gr_work(task, 20);
    }
    nodes->line.count = 0;
    while (first < end) gr_nodes_extend_line(nodes, ancestors[first++]);
    gr_free(&task->scratch, ancestors);
}

/* A search that has entered a cycle gets ever deeper, so it is enough to look now and then. */
static void check_for_cycle(gr_walk *walk) {
    if (walk->frames.count <= 2 * walk->checked_depth) return;
    walk->checked_depth = walk->frames.count;
    const gr_part_id *parts = walk->in_hand.items;
    for (size_t i = 0; i < walk->in_hand.count; i++)
        if (lacks_form(&walk->nodes, parts[i]) && (!i || parts[i] != parts[i - 1]))
            check_ancestry(walk, parts[i]);
}

static void add_moves(gr_walk *walk, gr_part_id part) {
    gr_task *task = walk->nodes.task;
    const gr_atlas *atlas = walk->nodes.atlas;
    uint32_t at = gr_is_heap(part) ? gr_heap_part(0) : gr_options_of(atlas, part).at;
    uint32_t count = gr_count_options(&walk->nodes, part);
    GR_RESERVE(task, &task->scratch, walk->moves, count);
    for (uint32_t i = 0; i < count; i++) {
        gr_work(task, 5);
        walk->moves.items[walk->moves.count++] = (gr_sum_move){.from = part, .into = at};
        at = gr_is_heap(part) ? gr_heap_part(i + 1) : gr_after_option(atlas, at);
    }
}

void gr_walk_push(gr_walk *walk) {
    gr_task *task = walk->nodes.task;
    gr_check_depth(task, walk->frames.count);
    check_for_cycle(walk);
    gr_sum_frame top = {walk->parts.count, walk->moves.count, walk->moves.count};
    GR_PUSH(task, &task->scratch, walk->frames, top);
    const gr_part_id *parts = walk->in_hand.items;
    for (size_t i = 0; i < walk->in_hand.count; i++) {
        GR_PUSH(task, &task->scratch, walk->parts, parts[i]);
        if (!i || parts[i] != parts[i - 1]) add_moves(walk, parts[i]);
    }
}

void gr_walk_pop(gr_walk *walk, gr_sum_table *table, uint32_t fact) {
    gr_task *task = walk->nodes.task;
    gr_cache *cache = walk->nodes.cache;
    gr_sum_frame top = *gr_walk_top(walk);
    walk->keys.count = 0;
    gr_add_sum_key(task, &walk->keys, walk->parts.items + top.first_part,
                   walk->parts.count - top.first_part);
    cache->states += gr_sum_table_put(task, &cache->pool, table, walk->keys.items, fact);
    walk->parts.count = top.first_part;
    walk->moves.count = top.first_move;
    walk->frames.count--;
}
