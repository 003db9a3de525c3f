/* Misère play: who cannot move wins. Questions are about a sum of Nim heaps and states of any
 * games without cycles. What is proved goes into the cache of the first game. */
#ifndef GRUNDY_MISERE_H
#define GRUNDY_MISERE_H

#include "solvers/misere/walk.h"

#pragma GCC visibility push(hidden)

typedef struct {
    uint64_t identity; /* no other cache of this Lua state has had it */
    gr_node_memory nodes;
    gr_sum_table outcomes, genera;
    gr_interner genus_list;
} gr_misere_memory;

/* A solver lives in a task's scratch memory. */
typedef struct {
    gr_walk walk;
    gr_misere_memory *memory;
    uint32_t *game_numbers; /* in the atlas */
    gr_numbers sum;         /* that the questions are about */
    int64_t work;           /* of the search for an outcome, in rough nanoseconds */
} gr_misere;

/* misere.c */
gr_misere *gr_misere_new(gr_worker **games, size_t count);

/* These add to the sum. `state` is as a user gave it, and `game` is a place in `games`. */
void gr_misere_add_state(gr_misere *solver, size_t game, const uint64_t *state);
void gr_misere_add_heap(gr_misere *solver, uint64_t size);

/* Starts a walk with the sum and one more Nim heap in hand. */
void gr_misere_start(gr_misere *solver, uint32_t heap);

/* Of the sum, at any cost. */
gr_valuation gr_misere_valuation(gr_misere *solver);

typedef enum { GR_UNDECIDED, GR_NEXT_LOSES, GR_NEXT_WINS } gr_verdict;

/* outcome.c. Who wins the sum with one more Nim heap. It is undecided if the search takes more work
 * than the allowance, and a later search then goes on with what this one proved. */
gr_verdict gr_misere_search(gr_misere *solver, uint32_t heap, int64_t allowance);

/* The misère Grundy value, or `limit` if that is less. */
uint64_t gr_misere_value(gr_misere *solver, uint64_t limit);

/* genus.c. The normal-play value, then the misère values with 0, 1, 2, ... heaps of 2 added, as far
 * as the first two that alternate for ever. Valid until the next question. */
const uint32_t *gr_misere_genus(gr_misere *solver, size_t *length);

#pragma GCC visibility pop
#endif
