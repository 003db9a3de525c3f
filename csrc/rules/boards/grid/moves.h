/* The options, parts and weights of a grid. This is compiled four times, by files that first
 * define:
 *
 *   - `board`, an integer with a bit for each cell; board_of, first_cell, last_cell and
 *     count_cells;
 *   - `lanes`, a vector of boards, or just one; any, lesser, reversed and last_cells;
 *   - `times`, and `where_less`, for lanes that hold small numbers. That and `where_empty` give all
 *     ones in the lanes where they hold. */
#ifndef GRUNDY_GRID_MOVES_H
#define GRUNDY_GRID_MOVES_H

#include "rules/boards/grid/key.h"
#include "rules/boards/grid/links.h"

#pragma GCC visibility push(hidden)

/* Most states are settled by one of their first options, so the rules pause after so many. */
enum { BATCH = 8, MOST_PARTS = BATCH * BOARD_CELLS };

/* Adds an option for each of the first `count` of a batch of boards. The others are empty. */
static void add_batch(gr_task *task, const gr_grid *grid, const board *boards, size_t count,
                      gr_options *out) {
    board parts[MOST_PARTS + LANES], rounds[BOARD_CELLS][LANES];
    size_t part_ends[BATCH], part_count = 0;
    for (size_t first = 0; first < count; first += LANES) {
        size_t round_count = split(grid, load(boards + first), rounds);
        for (size_t i = 0; i < LANES; i++) {
            for (size_t round = 0; round < round_count; round++) {
                parts[part_count] = rounds[round][i];
                part_count += rounds[round][i] != 0;
            }
            part_ends[first + i] = part_count;
        }
    }
    unload(parts + part_count, in_each(1));
    for (size_t i = 0; i < part_count; i += LANES)
        unload(parts + i, keys_of(grid, load(parts + i)));

    GR_RESERVE(task, &task->scratch, out->words, 2 * part_count);
    GR_RESERVE(task, &task->scratch, out->ends, count);
    size_t key_ends[MOST_PARTS + 1], end = key_ends[0] = out->words.count;
    size_t words = grid->rules.key_words, *ends = out->ends.items + out->ends.count;
    uint64_t *keys = out->words.items;
    for (size_t i = 0; i < part_count; i++) {
        keys[end] = (uint64_t)parts[i], keys[end + 1] = (uint64_t)((gr_cells)parts[i] >> 64);
        key_ends[i + 1] = end += parts[i] ? words : 0;
    }
    for (size_t i = 0; i < count; i++) ends[i] = key_ends[part_ends[i]];
    out->words.count = end, out->ends.count += count;
    gr_work(task, 100 * grid->piece_count);
}

static void add_parts(gr_worker *worker, const uint64_t *key, gr_options *out) {
    board boards[BATCH] = {board_of(key)};
    add_batch(worker->task, (const gr_grid *)worker->rules, boards, 1, out);
    out->ends.count--; /* the caller ends this option */
}

static inline board places_in(const gr_grid_piece *piece, board free) {
    board places[LANES] = {0};
    if (fits(piece)) unload(places, places_of(piece, in_each(free)));
    return places[0];
}

/* Sets of a board's cells, by their free neighbours. */
typedef struct {
    board right, down; /* they have one on that side */
    board corners;     /* two, at a right angle */
    board forks;       /* three or four */
    board crossings;   /* four */
    board squares;     /* top left corners of free 2x2 blocks */
} cell_kinds;

static inline cell_kinds cell_kinds_of(const gr_grid *grid, board free) {
    unsigned stride = grid->width;
    board right = free & free >> 1 & ~(board)grid->columns[stride - 1], left = right << 1;
    board down = free & free >> stride, up = down << stride;
    board across = right | left, along = down | up, straight = (right & left) | (down & up);
    return (cell_kinds){.right = right,
                        .down = down,
                        .corners = across & along & ~straight,
                        .forks = across & along & straight,
                        .crossings = right & left & down & up,
                        .squares = right & right >> stride};
}

/* Moves of one piece, one way round. */
typedef struct {
    board cells, places;
} move_group;

/* A move that cuts the board leaves small parts, whose values are likely to be known. So dominoes
 * come in four classes, and the likeliest to cut are first. Returns the number of groups. */
static inline size_t group_dominoes(const gr_grid *grid, board free, move_group *groups) {
    cell_kinds kinds = cell_kinds_of(grid, free);
#pragma GCC unroll 2
    for (size_t is_down = 0; is_down < 2; is_down++) {
        unsigned step = is_down ? grid->width : 1, aside = is_down ? 1 : grid->width;
        board domino = 1 | (board)1 << step, places = is_down ? kinds.down : kinds.right;
        board in_square = kinds.squares | kinds.squares << aside;
        board at_fork = kinds.forks | kinds.forks >> step;
        board between_forks = kinds.forks & kinds.forks >> step;
        groups[is_down] = (move_group){domino, places & at_fork & ~in_square};
        groups[2 + is_down] = (move_group){domino, places & between_forks & in_square};
        groups[4 + is_down] = (move_group){domino, places & at_fork & ~between_forks & in_square};
        groups[6 + is_down] = (move_group){domino, places & ~at_fork};
    }
    return 8;
}

static inline size_t group_pieces(const gr_grid *grid, board free, move_group *groups) {
    for (size_t i = 0; i < grid->piece_count; i++)
        groups[i] = (move_group){(board)grid->pieces[i].cells, places_in(&grid->pieces[i], free)};
    return grid->piece_count;
}

static void add_options(gr_worker *worker, const uint64_t *key, gr_options *out) {
    const gr_grid *grid = (const gr_grid *)worker->rules;
    board free = board_of(key), boards[BATCH];
    move_group groups[GR_GRID_PIECES];
    size_t group_count =
        grid->is_cram ? group_dominoes(grid, free, groups) : group_pieces(grid, free, groups);
    size_t count = 0;
    for (size_t group = 0; group < group_count; group++)
        for (board places = groups[group].places; places; places &= places - 1) {
            if (count == BATCH) {
                add_batch(worker->task, grid, boards, count, out);
                count = 0;
                if (gr_offer_options(out)) return;
            }
            boards[count++] = free ^ groups[group].cells << first_cell(places);
        }
    for (size_t i = count; i < BATCH; i++) boards[i] = 0;
    if (count) add_batch(worker->task, grid, boards, count, out);
}

static float weight_of(gr_worker *worker, const uint64_t *key) {
    const gr_grid *grid = (const gr_grid *)worker->rules;
    board free = board_of(key);
    cell_kinds kinds = cell_kinds_of(grid, free);
    int cells = count_cells(free), joints = count_cells(kinds.right) + count_cells(kinds.down);
    int moves = 0;
    for (size_t i = 0; i < grid->piece_count; i++)
        moves += count_cells(places_in(&grid->pieces[i], free));
    int holes = joints - count_cells(kinds.squares) + 1 - cells;
    int rows = (int)(last_cell(free) / grid->width);
    const int counts[GR_GRID_FEATURES] = {
        cells, moves, holes, rows, count_cells(kinds.corners), count_cells(kinds.crossings)};
    int size = 0;
#pragma GCC unroll 6
    for (size_t i = 0; i < GR_GRID_FEATURES; i++) size += grid->weights[i] * counts[i];
    return gr_steep((float)size);
}

#pragma GCC visibility pop
#endif
