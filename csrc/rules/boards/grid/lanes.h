/* Work on several boards at once. See moves.h for what must be defined before this is included. */
#ifndef GRUNDY_GRID_LANES_H
#define GRUNDY_GRID_LANES_H

#include <string.h>

#include "rules/boards/grid/grid.h"

#pragma GCC visibility push(hidden)

// NOLINTNEXTLINE(misc-redundant-expression,bugprone-sizeof-expression): there may be one lane
enum { BOARD_CELLS = 8 * sizeof(board), LANES = sizeof(lanes) / sizeof(board) };

static inline lanes load(const board *boards) {
    lanes loaded;
    memcpy(&loaded, boards, sizeof loaded);
    return loaded;
}

static inline void unload(board *boards, lanes from) { memcpy(boards, &from, sizeof from); }

static inline lanes in_each(board cells) { return (lanes){0} + cells; }

/* A piece of a two-word grid may be too long for one. */
static inline bool fits(const gr_grid_piece *piece) { return piece->cells == (board)piece->cells; }

/* Where there is room for a piece that fits, by the corner of its bounding box. */
static inline lanes places_of(const gr_grid_piece *piece, lanes free) {
    lanes places = in_each((board)piece->corners);
    for (size_t i = 0; i < piece->all.count; i++) places &= free >> piece->all.offsets[i];
    return places;
}

#pragma GCC visibility pop
#endif
