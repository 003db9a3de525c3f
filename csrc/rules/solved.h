/* What a solver already knows of states, laid open to their rules. An option whose value is
 * there is only marked, and never listed. */
#ifndef GRUNDY_RULES_SOLVED_H
#define GRUNDY_RULES_SOLVED_H

#include "base/map.h"
#include "state/dense.h"

#pragma GCC visibility push(hidden)

/* With GR_EXACT set, the other bits are the value. Without, bit v says "the value is not v", for
 * each v below GR_SMALL; so 0 says nothing. */
typedef uint32_t gr_fact;
#define GR_EXACT ((gr_fact)1 << 31)
enum { GR_SMALL = 31 };

#define GR_FACT_NOT_ZERO ((gr_fact)1)

/* The entry of a state in a dense array. From GR_VALUE_ZERO on, it is the value plus GR_VALUE_ZERO.
 */
enum { GR_UNSOLVED, GR_NOT_ZERO, GR_VALUE_ZERO };

/* The entry that says all that `fact` does, or GR_UNSOLVED. */
static inline uint32_t gr_entry_of_fact(gr_fact fact) {
    return fact & GR_EXACT ? (fact ^ GR_EXACT) + GR_VALUE_ZERO : fact == GR_FACT_NOT_ZERO;
}

typedef struct {
    gr_dense *const *dense; /* by the shape of a key; NULL where there is none, but never for 0 */
    uint32_t *marks; /* by entry: `stamp` if an option has it. Any nim sum of entries fits. */
    uint32_t stamp;
    /* All bits but that of GR_NOT_ZERO, or but that of GR_VALUE_ZERO. An option whose entry has
     * none of them is listed. */
    uint32_t markable;
    const gr_map *sparse; /* the facts of the keys that lie in no array; or NULL */
    /* Keeps the entry of a state that was never searched, if it has a place in an array. */
    void (*learn)(void *solver, uint64_t key, uint32_t entry);
    void *solver;
} gr_solved;

/* Marks an option with that entry, or returns false if it must be listed. */
static inline bool gr_mark(const gr_solved *solved, uint32_t entry) {
    if (!(entry & solved->markable)) return false;
    solved->marks[entry] = solved->stamp;
    return true;
}

/* The entry of the sum of two states. */
static inline uint32_t gr_entry_of_sum(uint32_t a, uint32_t b) {
    if (a < GR_VALUE_ZERO || b < GR_VALUE_ZERO) return GR_UNSOLVED;
    return ((a - GR_VALUE_ZERO) ^ (b - GR_VALUE_ZERO)) + GR_VALUE_ZERO;
}

#pragma GCC visibility pop
#endif
