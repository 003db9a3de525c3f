/* Misère quotients, built one atom at a time. Only a verified quotient is ever kept. */
#ifndef GRUNDY_QUOTIENT_H
#define GRUNDY_QUOTIENT_H

#include "rules/heaps/moves.h"
#include "solvers/heaps/period.h"
#include "solvers/quotient/pretence.h"

#pragma GCC visibility push(hidden)

/* The quotient of all its atoms, but for the last if that was too hard. Empty when zeroed. */
typedef struct {
    gr_atoms atoms;
    gr_pretence proved;
    gr_verifier verifier;
    bool is_verifier_ready; /* it has verified `proved`, and nothing else */
    size_t least_order;     /* a bound for that of all its atoms */
} gr_quotient;

typedef struct {
    uint32_t sum;
    uint32_t atom_count; /* of this heap, the smaller ones and all that follows them */
    uint32_t order;      /* of their quotient */
} gr_solved_heap;

/* The quotient of the heaps 0, 1, 2, ... as far as they are solved. */
typedef struct {
    gr_quotient quotient;
    GR_VECTOR(gr_solved_heap) heaps;
    gr_period period;   /* of their elements, once it is proved */
    int64_t too_little; /* an allowance that the next heap is known to exceed */
} gr_heap_quotient;

/* What a game's cache holds. */
typedef struct {
    uint64_t identity; /* no other cache of this Lua state has had it */
    gr_heap_quotient of_heaps;
    gr_quotient of_sums; /* for the misère questions about sums that begin with this game */
} gr_quotient_memory;

/* A quotient, as one task adds to it. */
typedef struct {
    gr_atom_walk walk;
    gr_quotient *quotient;
    gr_numbers sum; /* the atoms of the states added so far */
} gr_quotient_builder;

/* quotient.c */
gr_quotient_memory *gr_quotient_memory_of(gr_worker *game);
void gr_free_quotient(gr_pool *pool, gr_quotient *quotient);

/* If the quotient may not grow, states that lie outside it cannot be added. */
gr_quotient_builder gr_build_quotient(gr_effort *effort, gr_pool *pool, gr_quotient *quotient,
                                      bool may_grow);

/* Adds a state, as a user gave it, to the builder's sum, and all that follows to the quotient. */
bool gr_quotient_add(gr_quotient_builder *builder, gr_worker *game, const uint64_t *state);

/* The quotient of the first so many atoms alone, with no needless generator, in scratch memory.
 * `renamed` gets the element there of each element that they generate here. */
gr_monoid *gr_restrict_quotient(gr_task *task, const gr_quotient *quotient, size_t atom_count,
                                gr_element **renamed);

/* heaps.c. These are for games whose heaps are their own keys. */

/* Whether the periodicity theorem applies to a game. */
bool gr_may_prove_quotient_period(const gr_rules *rules);

/* Solves the heaps up to `last`, or until a period is proved. */
bool gr_solve_heaps(gr_effort *effort, gr_worker *game, uint64_t last);

/* The period that the first `count` solved heaps prove, if any. */
gr_period gr_quotient_period(gr_worker *game, size_t count);

/* The heap is solved, or the period is proved. */
gr_element gr_heap_element(const gr_heap_quotient *solved, uint64_t heap);

/* The element of a sum of heaps, which are solved first; or GR_NO_ELEMENT. */
gr_element gr_product_of_heaps(gr_effort *effort, gr_worker *game, gr_heap_list heaps);

/* Visits the moves of a heap of a code that win beside the others. */
void gr_walk_misere_wins(gr_worker *game, uint64_t heap, gr_heap_list others,
                         gr_move_visitor *visitor);

#pragma GCC visibility pop
#endif
