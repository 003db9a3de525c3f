/* Which cells of a grid matter, and the parts into which moves join them. */
#ifndef GRUNDY_GRID_LINKS_H
#define GRUNDY_GRID_LINKS_H

#include "rules/boards/grid/lanes.h"

#pragma GCC visibility push(hidden)

/* The cells that matter, and those of them that one move covers along with the neighbour to the
 * right, or the one below. */
typedef struct {
    lanes cells, right, down;
} links;

static inline lanes covered_by(const gr_offsets *cells, lanes places) {
    lanes covered = {0};
    for (size_t i = 0; i < cells->count; i++) covered |= places << cells->offsets[i];
    return covered;
}

static inline links links_of_pieces(const gr_grid *grid, lanes free) {
    links found = {0};
    for (size_t i = 0; i < grid->piece_count; i++) {
        const gr_grid_piece *piece = &grid->pieces[i];
        if (!fits(piece)) continue;
        lanes places = places_of(piece, free);
        found.cells |= covered_by(&piece->all, places);
        found.right |= covered_by(&piece->with_right, places);
        found.down |= covered_by(&piece->with_below, places);
    }
    return found;
}

/* A *hub* is a cell beside a dead end. A cell whose neighbours are all hubs is spare, unless it is
 * the one dead end that a hub keeps: a domino that covers it leaves the same game as the one that
 * covers the dead end. Such a cell may be a bridge between parts. (Piotr Beling's igs does this.)
 */
static inline links links_of_dominoes(const gr_grid *grid, lanes free) {
    unsigned stride = grid->width;
    lanes right = free & free >> 1 & ~(board)grid->columns[stride - 1], left = right << 1;
    lanes down = free & free >> stride, up = down << stride;
    lanes ends = ((right | left) ^ (down | up)) & ~((right & left) | (down & up));
    /* The hubs, by the side of their dead end. */
    lanes above = (ends & down) << stride, below = (ends & up) >> stride;
    lanes before = (ends & right) << 1, after = (ends & left) >> 1;
    lanes hubs = above | below | before | after;
    lanes kept_ends = above >> stride | (below & ~above) << stride |
                      (before & ~(above | below)) >> 1 | (after & ~(above | below | before)) << 1;
    lanes beside_others = (right & ~hubs) << 1 | (left & ~hubs) >> 1 | (down & ~hubs) << stride |
                          (up & ~hubs) >> stride;
    lanes cells = hubs | kept_ends | beside_others;
    return (links){cells, right & cells & cells >> 1, cells & cells >> stride};
}

static inline lanes flooded(lanes part, const links *linked, unsigned stride) {
    lanes right = linked->right, down = linked->down;
    part |= ((part & right) + right) ^ right; /* a carry runs along a whole row's links */
    part |= (part & down) << stride;
    part |= part >> 1 & right;
    return part | (part & down) << stride | (part >> stride & down);
}

/* Pieces with gaps join cells that are not neighbours. */
static inline lanes flooded_across_gaps(const gr_grid *grid, lanes part, lanes free) {
    for (size_t i = 0; i < grid->piece_count; i++) {
        const gr_grid_piece *piece = &grid->pieces[i];
        if (!fits(piece)) continue;
        part |= covered_by(&piece->all, places_of(piece, free) ^ places_of(piece, free & ~part));
    }
    return part;
}

/* Grows one cell of each board to its whole part. The test for the end is hard to predict, so it
 * comes after several steps. */
static inline lanes flood(const gr_grid *grid, const links *linked, lanes part) {
    unsigned stride = grid->width;
    lanes before;
    do {
        if (grid->has_gaps) {
            before = part;
            part = flooded_across_gaps(grid, before, linked->cells);
        } else {
            before = flooded(flooded(part, linked, stride), linked, stride);
            part = flooded(before, linked, stride);
        }
    } while (any(part ^ before));
    return part;
}

/* Round r gives part r of each board, or 0. Returns the number of rounds. */
static inline size_t split(const gr_grid *grid, lanes free, board rounds[][LANES]) {
    links linked = grid->is_cram ? links_of_dominoes(grid, free) : links_of_pieces(grid, free);
    size_t round = 0;
    for (; any(linked.cells); round++) {
        lanes part = flood(grid, &linked, linked.cells & -linked.cells);
        unload(rounds[round], part);
        linked.cells ^= part;
    }
    return round;
}

#pragma GCC visibility pop
#endif
