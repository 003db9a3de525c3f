/* A tiling of one board of any size. It plays as the placement game with a move for each way to lay
 * a piece. A tiling game has rules for every size that it is asked about, so those moves are listed
 * in the cache, where they are counted and can be dropped. */
#ifndef GRUNDY_TILING_H
#define GRUNDY_TILING_H

#include "rules/boards/placement.h"

#pragma GCC visibility push(hidden)

/* A piece, turned or flipped in one way, in the top left corner of the board. */
typedef struct {
    size_t height, width, count;
    const uint16_t *cells; /* numbered along the rows of the board, from 0 */
} gr_piece;

typedef struct {
    gr_placement base; /* with no moves of its own */
    size_t height, width;
    const gr_piece *pieces; /* each fits the board; alive as long as the rules */
    size_t piece_count;
} gr_tiling;

/* Call this once the other fields, and `base.keeps_tree`, are set. */
void gr_tiling_init(gr_tiling *tiling);

#pragma GCC visibility pop
#endif
