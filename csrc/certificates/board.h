/* A board game as its certificate sees it: cells and moves, with none of the solver's reductions.
 * docs/appendix/certificate-format.md has the format. Private to this folder, but for what prover.h
 * needs. */
#ifndef GRUNDY_CERTIFICATES_BOARD_H
#define GRUNDY_CERTIFICATES_BOARD_H

#include "base/bits.h"
#include "base/map.h"

#pragma GCC visibility push(hidden)

enum { GR_MOST_CELLS = 4096, GR_NO_CELL = UINT16_MAX, GR_NO_MOVE = INT32_MAX };

typedef uint64_t gr_cell_set[GR_MOST_CELLS / 64];

typedef struct {
    size_t cells, words;
    size_t width; /* of a tiling, whose cells are numbered along its rows; else 0 */
    size_t move_count;
    uint64_t *moves; /* each is the number `words`, the set that it needs, and the set it takes */
} gr_board;

static inline uint64_t *gr_move_needs(const gr_board *board, size_t move, size_t words) {
    return board->moves + move * (1 + 2 * words) + 1;
}

static inline uint64_t *gr_move_takes(const gr_board *board, size_t move, size_t words) {
    return gr_move_needs(board, move, words) + words;
}

GR_SPECIALISED bool gr_is_subset(const uint64_t *part, const uint64_t *whole, size_t words) {
    uint64_t outside = 0;
    for (size_t i = 0; i < words; i++) outside |= part[i] & ~whole[i];
    return !outside;
}

GR_SPECIALISED bool gr_sets_meet(const uint64_t *a, const uint64_t *b, size_t words) {
    uint64_t shared = 0;
    for (size_t i = 0; i < words; i++) shared |= a[i] & b[i];
    return shared;
}

/* As numbers. */
GR_SPECIALISED int gr_compare_sets(const uint64_t *a, const uint64_t *b, size_t words) {
    while (words--)
        if (a[words] != b[words]) return a[words] < b[words] ? -1 : 1;
    return 0;
}

GR_SPECIALISED void gr_play(const gr_board *board, const uint64_t *set, size_t move, uint64_t *left,
                            size_t words) {
    for (size_t i = 0; i < words; i++) left[i] = set[i] & ~gr_move_takes(board, move, words)[i];
}

/* Copies out those of some moves that are legal in a set, and returns their number. `legal` may be
 * `moves`. */
GR_SPECIALISED size_t gr_keep_legal(const gr_board *board, const uint64_t *set,
                                    const uint32_t *moves, size_t count, uint32_t *legal,
                                    size_t words) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t move = legal[kept] = moves[i];
        kept += gr_is_subset(gr_move_needs(board, move, words), set, words);
    }
    return kept;
}

/* Writes the parts of a set one after another, and returns their number. Its legal moves are
 * `moves`, which are spoilt. */
GR_SPECIALISED size_t gr_split_board(const gr_board *board, uint32_t *moves, size_t count,
                                     uint64_t *parts, size_t words) {
    gr_cell_set unplaced, part;
    gr_empty(unplaced, words);
    for (size_t n = 0; n < count; n++)
        for (size_t i = 0; i < words; i++) unplaced[i] |= gr_move_needs(board, moves[n], words)[i];
    size_t found = 0;
    while (count) {
        gr_copy_key(part, gr_move_needs(board, moves[0], words), words);
        for (size_t before = 0; count != before;) {
            before = count, count = 0;
            for (size_t n = 0; n < before; n++) {
                const uint64_t *takes = gr_move_takes(board, moves[count] = moves[n], words);
                bool joins = gr_sets_meet(takes, part, words);
                for (size_t i = 0; i < words; i++)
                    part[i] |= takes[i] & unplaced[i] & -(uint64_t)joins;
                count += !joins;
            }
            if (gr_same_key(part, unplaced, words)) count = before = 0;
        }
        for (size_t i = 0; i < words; i++) unplaced[i] ^= part[i];
        gr_copy_key(parts + words * found++, part, words);
    }
    return found;
}

/* Gives the moves the numbers that certificates use, and drops repeats. */
void gr_number_moves(gr_task *task, gr_board *board);

/* A map lists the image of each cell, or GR_NO_CELL. The images of those cells of a set that have
 * one. Returns whether all have. */
bool gr_map_set(const gr_board *board, const uint16_t *map, const uint64_t *set, uint64_t *image);

/* Whether a map is one to one, and moves correspond both ways under it. */
bool gr_is_board_symmetry(gr_task *task, const gr_board *board, const uint16_t *map);

#pragma GCC visibility pop
#endif
