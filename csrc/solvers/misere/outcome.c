/* Who wins a misère sum: a search that stops at the first winning move, looks up all options before
 * it searches any, and tries the lightest first. */
#include <stdlib.h>

#include "solvers/misere/misere.h"

/* A node without a form counts as higher than most that have one. */
enum { HEIGHT_WITHOUT_FORM = 1000 };

/* For Nim heaps, this is Bouton's rule. */
static gr_verdict of_tame(gr_valuation valuation) {
    return gr_tame_value(valuation) ? GR_NEXT_WINS : GR_NEXT_LOSES;
}

/* Of the sum in hand. */
static gr_verdict look_up(gr_misere *solver) {
    gr_valuation valuation = gr_walk_valuation(&solver->walk);
    if (gr_is_tame(valuation)) return of_tame(valuation);
    return (gr_verdict)gr_walk_recall(&solver->walk, &solver->memory->outcomes);
}

/* Most misère losses have the normal-play value 0, and most of the rest have 1. */
static uint32_t doubt_of(gr_valuation after) {
    return after.tameness == GR_NOT_YET_VALUED ? 1 : after.value < 2 ? after.value : 2;
}

/* A game plus a heap is lost only if the heap is its misère value, which is at most 1 or the number
 * of its options. */
static bool has_outsize_heap(const gr_walk *walk) {
    uint64_t options = 0, largest = 0;
    for (size_t i = 0; i < walk->in_hand.count; i++) {
        gr_part_id part = walk->in_hand.items[i];
        options += gr_count_options(&walk->nodes, part);
        if (gr_is_heap(part)) largest = part / 2;
    }
    return largest > 1 && largest > options - largest;
}

static void add_weight(gr_nodes *nodes, gr_sum_move *move, gr_part_id part, int sign) {
    uint32_t height = gr_is_heap(part) ? part / 2 : HEIGHT_WITHOUT_FORM;
    if (gr_knowledge_of(nodes, part) < GR_KNOWS_FORM)
        move->weight += (float)sign * gr_nodes_weight(nodes, part);
    else if (!gr_is_heap(part))
        height = gr_facts_of_form(&nodes->forms, gr_node_of(nodes, part)->form).birthday;
    move->height = (int32_t)((uint32_t)move->height + (uint32_t)sign * height);
}

static void weigh(gr_nodes *nodes, gr_sum_move *move) {
    add_weight(nodes, move, move->from, -1);
    gr_parts into = gr_left_by(nodes, move);
    for (size_t n = 0; n < into.count; n++) add_weight(nodes, move, into.items[n], 1);
}

/* No two moves tie, so that a search is the same with every C library. */
static int lightest_first(const void *a, const void *b) {
    const gr_sum_move *x = a, *y = b;
    if (x->doubt != y->doubt) return x->doubt < y->doubt ? -1 : 1;
    if (x->weight < y->weight) return -1;
    if (x->weight > y->weight) return 1;
    if (x->height != y->height) return x->height < y->height ? -1 : 1;
    if (x->from != y->from) return x->from > y->from ? -1 : 1;
    return (x->into > y->into) - (x->into < y->into);
}

static gr_verdict leave(gr_misere *solver, gr_verdict found) {
    gr_walk_pop(&solver->walk, &solver->memory->outcomes, found);
    return found;
}

/* Drops the top sum's moves that are known to lose, unless one is known to win. All keys are made
 * before any is looked up, so that their cache misses overlap. */
static bool has_known_win(gr_misere *solver) {
    gr_walk *walk = &solver->walk;
    const gr_sum_table *table = &solver->memory->outcomes;
    gr_sum_move *moves = walk->moves.items;
    size_t first = gr_walk_top(walk)->first_move, wild = first;
    walk->keys.count = 0;
    for (size_t i = first; i < walk->moves.count; i++) {
        gr_walk_play(walk, moves[i]);
        gr_valuation valuation = gr_walk_valuation(walk);
        if (gr_is_tame(valuation)) {
            if (of_tame(valuation) == GR_NEXT_LOSES) return true;
            continue;
        }
        moves[wild] = moves[i];
        moves[wild++].doubt = doubt_of(valuation);
        gr_sum_table_prefetch(table, gr_add_sum_key(walk->nodes.task, &walk->keys,
                                                    walk->in_hand.items, walk->in_hand.count));
    }
    walk->moves.count = first;
    const uint64_t *key = walk->keys.items;
    for (size_t i = first; i < wild; i++, key = gr_next_sum_key(key)) {
        gr_verdict known = (gr_verdict)gr_sum_table_get(table, key);
        if (known == GR_NEXT_LOSES) return true;
        if (!known) moves[walk->moves.count++] = moves[i];
    }
    return false;
}

/* Decides the sum in hand, or pushes it with the moves that are still in doubt. */
static gr_verdict enter(gr_misere *solver) {
    gr_walk *walk = &solver->walk;
    gr_verdict known = look_up(solver);
    if (!known && gr_walk_reduce(walk)) known = look_up(solver);
    if (known) return known;
    if (has_outsize_heap(walk)) return GR_NEXT_WINS;
    gr_walk_push(walk);
    size_t first = gr_walk_top(walk)->first_move;
    solver->work += 300 + 100 * (int64_t)(walk->moves.count - first);
    if (first == walk->moves.count || has_known_win(solver)) return leave(solver, GR_NEXT_WINS);
    for (size_t i = first; i < walk->moves.count; i++) weigh(&walk->nodes, &walk->moves.items[i]);
    qsort(walk->moves.items + first, walk->moves.count - first, sizeof(gr_sum_move),
          lightest_first);
    return GR_UNDECIDED;
}

gr_verdict gr_misere_search(gr_misere *solver, uint32_t heap, int64_t allowance) {
    gr_walk *walk = &solver->walk;
    solver->work = 0;
    gr_misere_start(solver, heap);
    gr_verdict last = enter(solver); /* of the top sum's option, unless that sum is new */
    while (walk->frames.count) {
        gr_sum_frame *top = gr_walk_top(walk);
        top->cursor += last == GR_NEXT_WINS;
        if (last == GR_NEXT_LOSES) {
            last = leave(solver, GR_NEXT_WINS);
        } else if (top->cursor == walk->moves.count) {
            last = leave(solver, GR_NEXT_LOSES);
        } else {
            if (solver->work > allowance) return GR_UNDECIDED;
            gr_walk_play(walk, walk->moves.items[top->cursor]);
            last = enter(solver);
        }
    }
    return last;
}

/* The misère value is the one Nim heap that makes the sum a loss. */
uint64_t gr_misere_value(gr_misere *solver, uint64_t limit) {
    uint32_t heap = 0;
    while (heap < limit && gr_misere_search(solver, heap, INT64_MAX) == GR_NEXT_WINS) heap++;
    return heap;
}
