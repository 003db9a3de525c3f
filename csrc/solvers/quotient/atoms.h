/* The parts that a quotient is about, known by their game trees alone.
 *
 *   atom   A part that has a move. It is the set of its options, so parts with equal trees are one
 *          atom, even in different games. An atom's options hold only earlier atoms.
 *   sum    A list of atoms, in increasing order. An option is one.
 */
#ifndef GRUNDY_QUOTIENT_ATOMS_H
#define GRUNDY_QUOTIENT_ATOMS_H

#include "rules/rules.h"
#include "solvers/misere/forms.h"
#include "solvers/quotient/monoid.h"

#pragma GCC visibility push(hidden)

/* The keys of one game that have been met. They are void once that game's cache is dropped. */
typedef struct {
    uint64_t identity; /* of the cache */
    gr_map atoms;
} gr_met_keys;

/* Atoms are numbered from 0. Empty when zeroed. */
typedef struct {
    gr_interner options; /* of each atom, in increasing order */
    gr_interner sums;    /* those that are not packed */
    GR_VECTOR(gr_met_keys) games;
} gr_atoms;

static inline size_t gr_atom_count(const gr_atoms *atoms) { return atoms->options.ends.count; }

static inline const uint32_t *gr_numbers_in(const gr_interner *lists, size_t list, size_t *count) {
    const uint32_t *numbers = gr_interned(lists, (uint32_t)list, count);
    *count /= sizeof *numbers;
    return numbers;
}

/* Heaps that split have as many sums as options, so a sum of up to two early atoms is not stored.
 * Its number has the top bit set, and below that each atom plus one, the first in the lowest bits.
 */
#define GR_PACKED_SUM 0x80000000U
enum { GR_PACKED_BITS = 15, GR_PACKED_ATOMS = (1 << GR_PACKED_BITS) - 1 };

/* The atoms of a sum. They may be written to `room`. */
static inline const uint32_t *gr_atoms_of_sum(const gr_atoms *atoms, uint32_t sum, uint32_t room[2],
                                              size_t *count) {
    if (!(sum & GR_PACKED_SUM)) return gr_numbers_in(&atoms->sums, sum, count);
    uint32_t first = sum & GR_PACKED_ATOMS, second = sum >> GR_PACKED_BITS & GR_PACKED_ATOMS;
    room[0] = first - 1, room[1] = second - 1;
    *count = (size_t)(first != 0) + (second != 0);
    return room;
}

void gr_free_atoms(gr_pool *pool, gr_atoms *atoms);

typedef struct {
    size_t key;       /* a place in `words`; the keys of its options follow */
    size_t first_end; /* a place in `ends` */
    size_t cursor;    /* the first of those keys that may be new */
} gr_atom_frame;

/* A depth-first walk through all that follows some states. */
typedef struct gr_atom_walk gr_atom_walk;
struct gr_atom_walk {
    gr_effort *effort;
    gr_atoms *atoms;
    gr_pool *pool; /* that holds them */
    /* Told of each new atom, and returns false to give up. If it is NULL, the walk makes no new
     * atom, and gives up where it would have to. */
    bool (*admit)(gr_atom_walk *walk);

    gr_worker *worker;
    size_t game; /* its place in the atoms' `games` */
    gr_options parts, found;
    GR_VECTOR(uint64_t) words;
    GR_VECTOR(size_t) ends;
    GR_VECTOR(gr_atom_frame) frames;
    gr_numbers option, options;
};

/* Appends to `sum`, in scratch memory, the atoms of a state as a user gave it. `identity` is that
 * of the game's cache. */
bool gr_find_atoms(gr_atom_walk *walk, gr_worker *game, uint64_t identity, const uint64_t *state,
                   gr_numbers *sum);

/* The number of the sum of these atoms, which it sorts. */
uint32_t gr_sum_of(gr_atom_walk *walk, gr_numbers *atoms);

#pragma GCC visibility pop
#endif
