/* Staircases, as in Chomp: a move takes a cell with all right of it and below it. There are two
 * kinds of key, for the same game.
 *
 * A rank numbers the staircases of r rows densely, so that their values fit an array. With the
 * lengths a1 <= a2 <= ... <= ar it is the sum of the binomials C(ai + i - 1, i).
 *
 * An outline serves where ranks would overflow. It is walked from the bottom left to the top right,
 * the first step in bit 0: a 0 for each column passed and a 1 for each row that is not empty.
 *
 *     # # # #
 *     # #         is  0 0 1 1 0 0 1
 *     # #
 *
 * A cell is a 0 and a later 1, and taking it moves the ones between them, ends included, in front
 * of the zeros. */
#ifndef GRUNDY_STAIRCASE_H
#define GRUNDY_STAIRCASE_H

#include "rules/boards/board.h"

#pragma GCC visibility push(hidden)

typedef struct {
    size_t row, column; /* from 1 */
} gr_place;

typedef struct {
    gr_rules rules;
    const gr_place *poisoned; /* set before either init, and alive as long as the rules */
    size_t poisoned_count;
    size_t rows, longest; /* the box that the keys cover */
    /* Between keys and the lengths of the rows that are not empty, from the top. The first returns
     * how many those are, and the second whether the staircase fits a key. */
    size_t (*rows_of_key)(gr_worker *worker, const uint64_t *key, uint16_t *lengths);
    bool (*key_of_rows)(gr_worker *worker, const uint16_t *lengths, size_t rows, uint64_t *key);
} gr_staircase;

/* Every rank in the box must be below 2^63. */
void gr_ranked_init(gr_staircase *staircase, size_t rows, size_t longest);
void gr_outline_init(gr_staircase *staircase, size_t key_words);

/* What those two share. */
void gr_staircase_init(gr_staircase *staircase);

static inline const gr_staircase *gr_staircase_of(const gr_worker *worker) {
    return (const gr_staircase *)worker->rules;
}

/* For each of `rows` rows from the top: how many of its cells cannot be taken, because poison lies
 * below them or to their right. */
void gr_find_protected(const gr_staircase *staircase, const uint16_t *lengths, size_t rows,
                       uint16_t *protected);

#pragma GCC visibility pop
#endif
