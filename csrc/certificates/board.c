#include "certificates/board.h"

#include <stdlib.h>
#include <string.h>

static int by_sets(const void *a, const void *b) {
    const uint64_t *x = a, *y = b;
    size_t words = *x;
    int order = gr_compare_sets(x + 1, y + 1, words);
    return order ? order : gr_compare_sets(x + 1 + words, y + 1 + words, words);
}

void gr_number_moves(gr_task *task, gr_board *board) {
    size_t stride = 1 + 2 * board->words, kept = 0;
    gr_work(task, 200 * board->move_count);
    qsort(board->moves, board->move_count, stride * sizeof(uint64_t), by_sets);
    for (size_t n = 0; n < board->move_count; n++) {
        const uint64_t *move = board->moves + n * stride;
        if (!kept || by_sets(board->moves + (kept - 1) * stride, move))
            memmove(board->moves + kept++ * stride, move, stride * sizeof *move);
    }
    board->move_count = kept;
}

bool gr_map_set(const gr_board *board, const uint16_t *map, const uint64_t *set, uint64_t *image) {
    bool is_whole = true;
    gr_empty(image, board->words);
    for (size_t i = 0; i < board->words; i++)
        for (uint64_t rest = set[i]; rest; rest &= rest - 1) {
            size_t cell = map[64 * i + gr_lowest(rest)];
            if (cell == GR_NO_CELL)
                is_whole = false;
            else
                gr_add(image, cell);
        }
    return is_whole;
}

/* Whether some move needs just `needed`, and of the cells in `within` takes just `taken`. */
static bool has_move(const gr_board *board, const uint64_t *needed, const uint64_t *taken,
                     const uint64_t *within) {
    size_t words = board->words, low = 0;
    for (size_t high = board->move_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (gr_compare_sets(gr_move_needs(board, middle, words), needed, words) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < board->move_count && gr_same_key(gr_move_needs(board, low, words), needed, words);
         low++) {
        uint64_t difference = 0;
        for (size_t i = 0; i < words; i++)
            difference |= (gr_move_takes(board, low, words)[i] & within[i]) ^ taken[i];
        if (!difference) return true;
    }
    return false;
}

static bool has_counterparts(gr_task *task, const gr_board *board, const uint16_t *map,
                             const uint64_t *images) {
    gr_cell_set needed, taken;
    for (size_t move = 0; move < board->move_count; move++) {
        gr_work(task, 100 * board->words);
        if (!gr_map_set(board, map, gr_move_needs(board, move, board->words), needed)) continue;
        gr_map_set(board, map, gr_move_takes(board, move, board->words), taken);
        if (!has_move(board, needed, taken, images)) return false;
    }
    return true;
}

bool gr_is_board_symmetry(gr_task *task, const gr_board *board, const uint16_t *map) {
    uint16_t inverse[GR_MOST_CELLS];
    gr_cell_set domain = {0}, images = {0};
    for (size_t cell = 0; cell < board->cells; cell++) inverse[cell] = GR_NO_CELL;
    for (size_t cell = 0; cell < board->cells; cell++) {
        if (map[cell] == GR_NO_CELL) continue;
        if (gr_has(images, map[cell])) return false;
        inverse[map[cell]] = (uint16_t)cell;
        gr_add(domain, cell), gr_add(images, map[cell]);
    }
    return has_counterparts(task, board, map, images) &&
           has_counterparts(task, board, inverse, domain);
}
