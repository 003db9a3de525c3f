/* A proof while it is being made: the table of the sets whose values are *proved*, and what the
 * prover may ask the solver. Private to this folder. */
#ifndef GRUNDY_CERTIFICATES_PROOF_H
#define GRUNDY_CERTIFICATES_PROOF_H

#include "certificates/lines.h"
#include "certificates/prover.h"

#pragma GCC visibility push(hidden)

#define UNKNOWN UINT32_MAX

/* Replies are remembered for the values below this. */
enum { REMEMBERED_VALUES = 16 };

/* A set to be proved. Its legal moves, and the reply to each, run from `first` to the next goal's.
 */
typedef struct {
    bool is_started;
    uint32_t value, cursor;
    size_t first, count;
} goal;

/* How an option was refuted. */
typedef struct {
    uint32_t reply; /* or GR_NO_MOVE */
    uint32_t own;   /* its value, if that was proved by then; else UNKNOWN */
} answer;

typedef struct {
    gr_proof_job *job;
    gr_task *task;
    const gr_board *board;
    gr_motions motions;
    gr_lines lines;
    gr_map proved;                     /* values, plus one */
    gr_map replies[REMEMBERED_VALUES]; /* for a least image: a move to that value, plus one */
    GR_VECTOR(goal) goals;
    GR_VECTOR(uint64_t) sets; /* of the goals */
    GR_VECTOR(uint32_t) legal;
    GR_VECTOR(answer) answers;
    GR_VECTOR(bool) seen;
    /* Room for every move, or for a part of every cell. */
    uint32_t *all_moves, *candidates, *unjoined;
    uint64_t *unproved, *pieces;
    double *weights;
} prover;

/* Some moves, among which are all that are legal. */
typedef struct {
    const uint32_t *items;
    size_t count;
} move_list;

GR_SPECIALISED const uint64_t *key_of(const prover *self, const uint64_t *set, uint64_t *key,
                                      size_t words) {
    size_t key_words = self->job->worker->rules->key_words;
    for (size_t k = 0; k < key_words; k++) {
        uint64_t sum = self->job->empty_key[k];
        for (size_t i = 0; i < words; i++)
            for (uint64_t rest = set[i]; rest; rest &= rest - 1)
                sum += self->job->terms[(64 * i + gr_lowest(rest)) * key_words + k];
        key[k] = sum;
    }
    return key;
}

/* The value, if the solver has it without a search. */
GR_SPECIALISED uint32_t recalled(const prover *self, const uint64_t *set, size_t words) {
    uint64_t key[GR_MAX_KEY_WORDS];
    return gr_normal_recall(self->job->solver, key_of(self, set, key, words));
}

static inline uint32_t searched_value(const prover *self, const uint64_t *set) {
    uint64_t key[GR_MAX_KEY_WORDS];
    return gr_normal_value(self->job->solver, key_of(self, set, key, self->board->words));
}

static inline bool has_value(const prover *self, const uint64_t *set, uint32_t value) {
    uint64_t key[GR_MAX_KEY_WORDS];
    return gr_normal_has_value(self->job->solver, key_of(self, set, key, self->board->words),
                               value);
}

static inline double difficulty_of(const prover *self, const uint64_t *set) {
    uint64_t key[GR_MAX_KEY_WORDS];
    return gr_normal_difficulty(self->job->solver, key_of(self, set, key, self->board->words));
}

GR_SPECIALISED uint32_t proved_value(const prover *self, const uint64_t *set, size_t words) {
    return gr_map_get(&self->proved, set, words) - 1;
}

static inline void conclude(prover *self, const uint64_t *set, size_t argument, const char *lemma,
                            uint32_t value) {
    gr_begin_lemma(&self->lines, lemma, set);
    gr_put_number(&self->lines, ' ', argument);
    gr_map_put(self->task, &self->task->scratch, &self->proved, set, self->board->words, value + 1,
               0);
}

static inline void conclude_by(prover *self, const uint64_t *set, size_t argument,
                               const char *lemma, uint32_t value) {
    conclude(self, set, argument, lemma, value);
    gr_end_lemma(&self->lines);
}

GR_SPECIALISED size_t split(prover *self, const uint64_t *set, move_list moves, uint64_t *parts,
                            size_t words) {
    size_t count = gr_keep_legal(self->board, set, moves.items, moves.count, self->unjoined, words);
    gr_work(self->task, 10 * moves.count);
    return gr_split_board(self->board, self->unjoined, count, parts, words);
}

/* images.c. Proves that a set has value 0 by a mirror, if it can. Only a least image has all its
 * motions. */
bool gr_prove_by_mirror(prover *self, const uint64_t *set);

/* Gives a set the value of its least image, if that is proved or, with `may_mirror`, has a mirror.
 * Else it returns UNKNOWN. */
uint32_t gr_prove_by_image(prover *self, const uint64_t *set, bool may_mirror, uint64_t *least,
                           gr_motion *motion);

/* replies.c. A move to a value that a set has not. There is none if the set's own value is less. */
uint32_t gr_move_to_value(prover *self, const uint64_t *set, move_list among, uint32_t value);

/* The same, for a part that may have been met before in another place. */
uint32_t gr_reply_in(prover *self, const uint64_t *part, const uint64_t *least, gr_motion motion,
                     move_list moves, uint32_t value);

#pragma GCC visibility pop
#endif
