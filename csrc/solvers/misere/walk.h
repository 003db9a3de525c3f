/* A depth-first walk through sums of parts: what the searches for outcomes and genera share.
 * nodes.h defines the words. The stack holds the sums on the way from the question's, each with its
 * moves. The sum *in hand* is the one being looked at, which is pushed only if it needs a search.
 *
 * A sum is in normal order when stand-ins have replaced its nodes, its heaps are even but for at
 * most one heap of 1, and its parts increase. That rests on 2n + 1 = (2n) + (1) and 1 + 1 = 0,
 * which hold in every misère sum. */
#ifndef GRUNDY_MISERE_WALK_H
#define GRUNDY_MISERE_WALK_H

#include "solvers/misere/nodes.h"
#include "solvers/misere/sum_table.h"

#pragma GCC visibility push(hidden)

typedef struct {
    gr_part_id from;
    uint32_t into;  /* the heap that is left of a heap; else a place in the atlas's `options` */
    uint32_t doubt; /* that it wins: from 0 to 2, and the least doubtful go first */
    float weight;   /* the change in the weight of nodes without forms */
    int32_t height; /* the change in the birthdays of all else */
} gr_sum_move;

static inline gr_parts gr_left_by(const gr_nodes *nodes, const gr_sum_move *move) {
    return gr_is_heap(move->from) ? (gr_parts){&move->into, 1}
                                  : gr_parts_at(nodes->atlas, move->into);
}

typedef struct {
    size_t first_part, first_move;
    size_t cursor; /* the move being tried */
} gr_sum_frame;

typedef struct {
    gr_nodes nodes;
    gr_numbers in_hand;
    gr_numbers parts; /* of the sums on the stack */
    GR_VECTOR(gr_sum_move) moves;
    GR_VECTOR(gr_sum_frame) frames;
    gr_sum_keys keys;
    size_t checked_depth; /* for cycles */
} gr_walk;

static inline gr_sum_frame *gr_walk_top(const gr_walk *walk) {
    return &walk->frames.items[walk->frames.count - 1];
}

/* Puts the sum in hand in normal order. */
void gr_walk_normalise(gr_walk *walk);

/* Takes in hand what a move leaves of the top sum, in normal order. */
void gr_walk_play(gr_walk *walk, gr_sum_move move);

static inline gr_valuation gr_walk_valuation(const gr_walk *walk) {
    return gr_valuation_of(&walk->nodes, gr_parts_of(&walk->in_hand));
}

/* The fact about the sum in hand, or 0. */
uint32_t gr_walk_recall(gr_walk *walk, const gr_sum_table *table);

/* Expands the nodes of the sum in hand, and spends a little on their values and forms. Returns true
 * if it found one, and so may have changed the sum. */
bool gr_walk_reduce(gr_walk *walk);

/* Pushes the sum in hand, whose nodes are expanded, with its moves. */
void gr_walk_push(gr_walk *walk);

/* Stores a fact about the top sum, and pops it. */
void gr_walk_pop(gr_walk *walk, gr_sum_table *table, uint32_t fact);

/* shed.c. May drop the options of any node that has no form. */
void gr_walk_shed_options(gr_walk *walk);

#pragma GCC visibility pop
#endif
