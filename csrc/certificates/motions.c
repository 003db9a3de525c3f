#include "certificates/motions.h"

#include <string.h>

#include "rules/graphs/canonical.h"

/* Where turns are many, a small set is not worth trying them on. */
enum { LONGEST_STRIDE = 64, MANY_TURNS = 512, MOST_CELLS_IN_TURNS = 1 << 21 };

static void add_turn(gr_task *task, gr_motions *motions, const uint16_t *turn) {
    size_t cells = motions->board->cells;
    GR_RESERVE(task, &task->scratch, motions->turns, cells + 1);
    memcpy(motions->turns.items + motions->turns.count, turn, cells * sizeof *turn);
    motions->turns.count += cells, motions->turn_count++;
}

static void find_turns_of_tiling(gr_task *task, gr_motions *motions) {
    const gr_board *board = motions->board;
    size_t width = motions->stride = board->width, height = board->cells / width;
    motions->columns = gr_alloc(task, &task->scratch, width * board->words, sizeof(uint64_t));
    for (size_t cell = 0; cell < board->cells; cell++)
        gr_add(motions->columns + cell % width * board->words, cell);
    for (unsigned way = 1; way < 8; way++) {
        uint16_t turn[GR_MOST_CELLS];
        for (size_t cell = 0; cell < board->cells; cell++) {
            size_t row = way & 4 ? cell % width : cell / width;
            size_t column = way & 4 ? cell / width : cell % width;
            turn[cell] = row >= height || column >= width
                             ? GR_NO_CELL
                             : (uint16_t)((way & 1 ? height - 1 - row : row) * width +
                                          (way & 2 ? width - 1 - column : column));
        }
        add_turn(task, motions, turn);
    }
}

static void find_stride(gr_task *task, gr_motions *motions) {
    const gr_board *board = motions->board;
    uint16_t map[GR_MOST_CELLS];
    for (size_t stride = 1; stride <= LONGEST_STRIDE && 2 * stride <= board->cells; stride++) {
        for (size_t cell = 0; cell < board->cells; cell++)
            map[cell] = cell < stride ? GR_NO_CELL : (uint16_t)(cell - stride);
        if (!gr_is_board_symmetry(task, board, map)) continue;
        motions->stride = stride;
        return;
    }
}

/* Two cells are *rivals* if a move needs one and takes the other. */
static void find_rivals(gr_task *task, const gr_board *board, gr_matrix *rivals) {
    size_t words = board->words;
    uint16_t list[GR_MOST_CELLS];
    gr_edgeless(task, rivals, board->cells);
    for (size_t move = 0; move < board->move_count; move++) {
        size_t count = gr_list(gr_move_needs(board, move, words), words, list);
        gr_work(task, 5 * count * words);
        while (count--)
            for (size_t i = 0; i < words; i++)
                gr_row(rivals, list[count])[i] |= gr_move_takes(board, move, words)[i];
    }
    for (size_t cell = 0; cell < board->cells; cell++) {
        gr_work(task, 2 * board->cells);
        gr_remove(gr_row(rivals, cell), cell);
        for (size_t n = gr_list(gr_row(rivals, cell), words, list); n--;)
            gr_add(gr_row(rivals, list[n]), cell);
    }
}

/* Every symmetry keeps rivals. If there are many it finds only some, which makes a proof longer and
 * no less sound. */
static void find_automorphisms(gr_task *task, gr_motions *motions) {
    const gr_board *board = motions->board;
    gr_matrix rivals = {0};
    find_rivals(task, board, &rivals);
    gr_group group = gr_automorphisms(task, &(gr_labeller){0}, &rivals);
    /* A torus has about this many. Far more come from twins, and are little use in part. */
    size_t cells = board->cells, count = cells * cells / 4 + 2 * cells;
    if (count * cells > MOST_CELLS_IN_TURNS) count = MOST_CELLS_IN_TURNS / cells;
    uint16_t *maps = gr_list_group(task, &task->scratch, group, cells, &count);
    for (size_t n = 1; n < count; n++)
        if (gr_is_board_symmetry(task, board, maps + n * cells))
            add_turn(task, motions, maps + n * cells);
    gr_free(&task->scratch, maps);
}

void gr_find_motions(gr_task *task, const gr_board *board, bool is_wanted, gr_motions *out) {
    *out = (gr_motions){.board = board};
    uint16_t identity[GR_MOST_CELLS];
    for (size_t cell = 0; cell < board->cells; cell++) identity[cell] = (uint16_t)cell;
    add_turn(task, out, identity);
    if (!is_wanted || !board->cells) return;
    if (board->width) {
        find_turns_of_tiling(task, out);
    } else {
        find_stride(task, out);
        find_automorphisms(task, out);
    }
}

GR_SPECIALISED uint16_t slide(const gr_motions *motions, uint64_t *set, size_t words) {
    if (!motions->stride) return 0;
    unsigned first = (unsigned)gr_first(set), column = 0;
    while (motions->columns && !gr_sets_meet(motions->columns + column * words, set, words))
        column++;
    unsigned distance = first - first % (unsigned)motions->stride + column;
    gr_shift(set, distance, words);
    return (uint16_t)distance;
}

GR_SPECIALISED bool turn_cells(const gr_motions *motions, size_t turn, const uint16_t *cells,
                               size_t count, uint64_t *image, size_t words) {
    const uint16_t *map = motions->turns.items + turn * motions->board->cells;
    if (!count || map[cells[count - 1]] == GR_NO_CELL) return false;
    uint64_t low = 0, high = 0; /* a small image stays in registers */
    unsigned all = 0;
    gr_empty(image, words);
    for (size_t n = 0; n < count; n++) {
        unsigned cell = map[cells[n]];
        uint64_t bit = (uint64_t)1 << cell % 64, is_high = -(uint64_t)(words == 2 && cell >= 64);
        all |= cell;
        if (words <= 2)
            low |= bit & ~is_high, high |= bit & is_high;
        else if (cell != GR_NO_CELL)
            image[cell / 64] |= bit;
    }
    if (words <= 2) image[0] = low, image[1] = high;
    return all != GR_NO_CELL;
}

GR_SPECIALISED gr_motion least_motion(gr_task *task, const gr_motions *motions, const uint64_t *set,
                                      uint64_t *least, size_t words) {
    gr_copy_key(least, set, words);
    gr_motion best = {.before = slide(motions, least, words)};
    if (motions->turn_count == 1) return best;
    uint16_t cells[GR_MOST_CELLS];
    size_t count = gr_list(least, words, cells);
    if (motions->turn_count > MANY_TURNS && 3 * count < motions->board->cells) return best;
    gr_work(task, 2 * count * motions->turn_count);
    for (uint32_t turn = 1; turn < motions->turn_count; turn++) {
        gr_cell_set image;
        if (!turn_cells(motions, turn, cells, count, image, words)) continue;
        uint16_t after = slide(motions, image, words);
        if (gr_compare_sets(image, least, words) >= 0) continue;
        gr_copy_key(least, image, words);
        best.turn = turn, best.after = after;
    }
    return best;
}

gr_motion gr_least_motion(gr_task *task, const gr_motions *motions, const uint64_t *set,
                          uint64_t *least) {
    size_t words = motions->board->words;
    if (words == 1) return least_motion(task, motions, set, least, 1);
    if (words == 2) return least_motion(task, motions, set, least, 2);
    return least_motion(task, motions, set, least, words);
}

bool gr_motion_onto_itself(const gr_motions *motions, const uint64_t *set, size_t turn,
                           gr_motion *out) {
    const gr_board *board = motions->board;
    gr_cell_set image;
    if (!gr_map_set(board, motions->turns.items + turn * board->cells, set, image)) return false;
    *out = (gr_motion){.turn = (uint32_t)turn, .after = slide(motions, image, board->words)};
    return gr_same_key(image, set, board->words);
}

/* A cell of a tiling cannot slide past the left edge. */
static size_t slid(const gr_motions *motions, size_t cell, size_t distance) {
    size_t width = motions->board->width;
    if (cell == GR_NO_CELL || cell < distance || (width && cell % width < distance % width))
        return GR_NO_CELL;
    return cell - distance;
}

void gr_map_of_motion(const gr_motions *motions, gr_motion motion, uint16_t *map) {
    const uint16_t *turn = motions->turns.items + motion.turn * motions->board->cells;
    for (size_t cell = 0; cell < motions->board->cells; cell++) {
        size_t lowered = slid(motions, cell, motion.before);
        map[cell] = (uint16_t)(lowered == GR_NO_CELL ? GR_NO_CELL
                                                     : slid(motions, turn[lowered], motion.after));
    }
}
