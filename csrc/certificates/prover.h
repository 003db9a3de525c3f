/* Extracts the proof of one position of a board game, by asking the solver again. */
#ifndef GRUNDY_CERTIFICATES_PROVER_H
#define GRUNDY_CERTIFICATES_PROVER_H

#include "certificates/board.h"
#include "solvers/normal/normal.h"

#pragma GCC visibility push(hidden)

typedef struct {
    gr_board board; /* its moves in any order */
    const uint64_t *start;
    /* Only some sets are states, as in a staircase: those that play reaches, and their parts. */
    bool is_rigid;

    /* All that the prover knows of the solver's keys is that they add up: word by word, the key of
     * a set is `empty_key` plus the term of each cell. */
    gr_worker *worker;
    gr_normal *solver;
    const uint64_t *empty_key, *terms;

    /* Both may fail the task, and the second must: the solver's answers contradict each other. */
    void (*write)(gr_task *task, const char *text, size_t length);
    void (*give_up)(gr_task *task);
} gr_proof_job;

/* Writes the lemmas that prove the value of `start`. With `other_than` from 0, the value is not
 * that, and they may show no more: then the result is the move that leaves `other_than`. Else it is
 * GR_NO_MOVE. */
uint32_t gr_prove(gr_proof_job *job, int64_t other_than);

#pragma GCC visibility pop
#endif
