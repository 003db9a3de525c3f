/* A guess that a monoid gives the misère outcomes of all sums of some atoms, and the two things
 * that are done with one: verifying it, and enlarging it for one more atom.
 * docs/appendix/methods.md has the theorems. */
#ifndef GRUNDY_QUOTIENT_PRETENCE_H
#define GRUNDY_QUOTIENT_PRETENCE_H

#include "solvers/quotient/atoms.h"

#pragma GCC visibility push(hidden)

/* The element of a sum is the product of those of its atoms. The first atoms generate the first
 * elements. */
typedef struct {
    const gr_atoms *atoms;
    gr_monoid *monoid;
    gr_elements elements; /* of the first so many atoms */
} gr_pretence;

static inline gr_element gr_product(const gr_pretence *pretence, const uint32_t *atoms,
                                    size_t count) {
    gr_element product = count ? pretence->elements.items[atoms[0]] : 0;
    for (size_t i = 1; i < count; i++)
        product = gr_multiply(pretence->monoid, product, pretence->elements.items[atoms[i]]);
    return product;
}

static inline gr_element gr_element_of_sum(const gr_pretence *pretence, uint32_t sum) {
    size_t count;
    uint32_t room[2];
    const uint32_t *atoms = gr_atoms_of_sum(pretence->atoms, sum, room, &count);
    return gr_product(pretence, atoms, count);
}

/* verify.c. The different elements of an atom's options, in scratch memory that the caller frees.
 */
gr_elements gr_option_elements(gr_effort *effort, const gr_pretence *pretence, size_t atom);

/* What is kept of verifying some atoms, so that one more costs little. Empty when zeroed. */
typedef struct {
    /* For each element x, a set of elements y with xy not losing: those of the sums in which no
     * move wins, if a sum of the element x stands beside them. */
    uint64_t *unwon;
    /* For each atom, the set of elements beside which a move in it wins; each set once. */
    gr_interner wins;
    gr_elements element_by_wins;
} gr_verifier;

void gr_free_verifier(gr_pool *pool, gr_verifier *verifier);

/* Verifies a pretence from its first atom. It is a fault of the solver if that fails. */
bool gr_verify(gr_effort *effort, gr_pool *pool, gr_verifier *verifier,
               const gr_pretence *pretence);

/* The element that the next atom is proved to have. If it has none in this monoid, or the effort is
 * spent, the result is GR_NO_ELEMENT and the verifier is of no more use. */
gr_element gr_verify_next(gr_effort *effort, gr_pool *pool, gr_verifier *verifier,
                          const gr_pretence *pretence);

/* enlarge.c. From the quotient of some atoms, makes in scratch memory that with the next one. It
 * goes on for ever if that is infinite. As it goes, it raises `least_order` to what is sure. */
bool gr_enlarge(gr_effort *effort, const gr_pretence *quotient, gr_pretence *larger,
                size_t *least_order);

#pragma GCC visibility pop
#endif
