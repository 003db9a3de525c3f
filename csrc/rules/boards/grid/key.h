/* The one key under which a part of a grid is stored. */
#ifndef GRUNDY_GRID_KEY_H
#define GRUNDY_GRID_KEY_H

#include "rules/boards/grid/lanes.h"

#pragma GCC visibility push(hidden)

/* Parts in the top left corner, with the last column, row and cell of their bounding boxes. */
typedef struct {
    lanes cells, right, bottom, last;
} boxed;

static inline boxed in_box(const gr_grid *grid, lanes cells, lanes right, lanes bottom) {
    return (boxed){cells, right, bottom, times(bottom, grid->width) + right};
}

static inline lanes rows_of(const gr_grid *grid, lanes cells) {
    return times(cells, grid->per_width) >> GR_GRID_FRACTION_BITS;
}

/* Of parts that are not empty. */
static inline boxed in_corner(const gr_grid *grid, lanes cells) {
    lanes columns = cells;
    for (unsigned shift = grid->width; shift < BOARD_CELLS; shift *= 2) columns |= columns >> shift;
    columns &= ((board)1 << grid->width) - 1;
    lanes top = rows_of(grid, last_cells(cells & -cells)), left = last_cells(columns & -columns);
    return in_box(grid, cells >> (times(top, grid->width) + left), last_cells(columns) - left,
                  rows_of(grid, last_cells(cells)) - top);
}

static inline lanes half_turned(lanes cells, lanes last) {
    return reversed(cells) >> (BOARD_CELLS - 1 - last);
}

static inline lanes swapped(const gr_swaps *swaps, lanes cells) {
    for (size_t i = 0; i < swaps->count; i++) {
        unsigned distance = swaps->distances[i];
        lanes differing = (cells ^ cells >> distance) & (board)swaps->cells[i];
        cells ^= differing ^ differing << distance;
    }
    return cells;
}

/* Not 0 where a domino meets its own image in a half turn. It must lie on the centre of the box,
 * which it cannot if that is a corner of four cells. */
static inline lanes dominoes_on_centre(const gr_grid *grid, boxed part) {
    lanes centre = times(part.bottom >> 1, grid->width) + (part.right >> 1);
    return part.cells >> centre & ~(part.bottom & part.right) & 1;
}

/* The same for any pieces. The image of cell c is last - c, so a piece at p meets its image if
 * last - 2 p is the sum of two of its offsets. */
static inline lanes pieces_on_centre(const gr_grid *grid, boxed part) {
    lanes meeting = {0};
    for (size_t i = 0; i < grid->piece_count; i++) {
        const gr_grid_piece *piece = &grid->pieces[i];
        if (!fits(piece)) continue;
        lanes places = places_of(piece, part.cells);
        for (size_t n = 0; n < piece->sums.count; n++) {
            lanes twice = part.last - piece->sums.offsets[n];
            meeting |= places >> (twice >> 1 & (BOARD_CELLS - 1)) & ~twice;
        }
    }
    return meeting & 1;
}

/* A part that is the same after a half turn is lost if each move is clear of its own image: the
 * second player answers with the image. Gives all ones for the parts so lost. */
static inline lanes where_mirroring_wins(const gr_grid *grid, boxed part) {
    if (grid->keeps_tree) return in_each(0);
    lanes faults = part.cells ^ half_turned(part.cells, part.last);
    if (grid->is_cram)
        faults |= dominoes_on_centre(grid, part);
    else if (any(where_empty(faults)))
        faults |= pieces_on_centre(grid, part);
    return where_empty(faults);
}

GR_SPECIALISED lanes least_flip(const gr_grid *grid, boxed part) {
    lanes flipped = swapped(&grid->flip, part.cells) >> (grid->width - 1 - part.right);
    return lesser(lesser(part.cells, half_turned(part.cells, part.last)),
                  lesser(flipped, half_turned(flipped, part.last)));
}

/* The keys of parts that are not empty, or 0 where they are lost by symmetry. */
static inline lanes keys_of(const gr_grid *grid, lanes cells) {
    boxed part = in_corner(grid, cells);
    lanes is_tall = where_less(part.right, part.bottom);
    lanes key = least_flip(grid, part) | where_less(part.bottom, part.right);
    if (LANES > 2 || any(~is_tall)) { /* among many parts, one is nearly always small */
        boxed turned = in_box(grid, swapped(&grid->transposition, part.cells),
                              part.bottom & ~is_tall, part.right);
        key = lesser(key, least_flip(grid, turned) | is_tall);
    }
    return key & ~where_mirroring_wins(grid, part);
}

#pragma GCC visibility pop
#endif
