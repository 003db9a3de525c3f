/* The lemmas that rest on a symmetry. */
#include "certificates/proof.h"

static bool is_mirror(const prover *self, const uint16_t *map, const uint64_t *set) {
    const gr_board *board = self->board;
    size_t words = board->words;
    for (size_t i = 0; i < words; i++)
        for (uint64_t rest = set[i]; rest; rest &= rest - 1) {
            size_t cell = 64 * i + gr_lowest(rest);
            if (map[map[cell]] != cell) return false;
        }
    for (size_t move = 0; move < board->move_count; move++) {
        gr_cell_set image;
        if (!gr_is_subset(gr_move_needs(board, move, words), set, words)) continue;
        gr_map_set(board, map, gr_move_needs(board, move, words), image);
        if (gr_sets_meet(gr_move_takes(board, move, words), image, words)) return false;
    }
    return true;
}

/* Counting the cells of a part from its other end may be a symmetry of that part alone. */
static bool reversal_mirrors(prover *self, const uint64_t *set, uint16_t *map) {
    const gr_board *board = self->board;
    size_t sum = gr_first(set) + gr_length(set, board->words) - 1;
    for (size_t cell = 0; cell < board->cells; cell++) {
        bool is_in = gr_has(set, cell);
        if (is_in && !gr_has(set, sum - cell)) return false;
        map[cell] = is_in ? (uint16_t)(sum - cell) : GR_NO_CELL;
    }
    return is_mirror(self, map, set) && gr_is_board_symmetry(self->task, board, map);
}

bool gr_prove_by_mirror(prover *self, const uint64_t *set) {
    uint16_t map[GR_MOST_CELLS];
    if (self->job->is_rigid || gr_size(set, self->board->words) % 2) return false;
    gr_work(self->task, 50 * self->board->words * self->motions.turn_count);
    for (size_t turn = 1; turn < self->motions.turn_count; turn++) {
        gr_motion motion;
        if (!gr_motion_onto_itself(&self->motions, set, turn, &motion)) continue;
        gr_map_of_motion(&self->motions, motion, map);
        if (!is_mirror(self, map, set)) continue;
        conclude_by(self, set, gr_declare_motion(&self->lines, motion), "mirror", 0);
        return true;
    }
    if (self->board->width || !reversal_mirrors(self, set, map)) return false;
    conclude_by(self, set, gr_declare_map(&self->lines, map), "mirror", 0);
    return true;
}

uint32_t gr_prove_by_image(prover *self, const uint64_t *set, bool may_mirror, uint64_t *least,
                           gr_motion *motion) {
    size_t words = self->board->words;
    *motion = gr_least_motion(self->task, &self->motions, set, least);
    bool is_least = gr_same_key(set, least, words);
    uint32_t value = is_least ? UNKNOWN : proved_value(self, least, words);
    if (value == UNKNOWN && may_mirror && gr_prove_by_mirror(self, least)) value = 0;
    if (value != UNKNOWN && !is_least)
        conclude_by(self, set, gr_declare_motion(&self->lines, *motion), "same", value);
    return value;
}
