/* Replies keep a proof small, so the one is chosen that needs least that is new. The solver is
 * asked first only what it remembers, and has to search again only if that is not enough. */
#include <math.h>

#include "certificates/proof.h"

/* About how much a proof of a set would add: the more cells a part has, the steeper. */
GR_SPECIALISED double novelty_of(prover *self, const uint64_t *set, move_list moves, size_t words) {
    double novelty = 0;
    size_t count = split(self, set, moves, self->pieces, words);
    for (size_t n = 0; n < count; n++) {
        const uint64_t *part = self->pieces + n * words;
        gr_cell_set least;
        if (proved_value(self, part, words) != UNKNOWN) continue;
        gr_least_motion(self->task, &self->motions, part, least);
        if (proved_value(self, least, words) != UNKNOWN) continue;
        double size = (double)gr_keep_legal(self->board, part, moves.items, moves.count,
                                            self->unjoined, words);
        novelty += size * size * size * size;
    }
    return novelty;
}

/* The best move to a value among those that the solver remembers. All of `moves` are legal. */
GR_SPECIALISED uint32_t recalled_move(prover *self, const uint64_t *set, move_list moves,
                                      uint32_t value, size_t words) {
    uint32_t best = GR_NO_MOVE;
    double least = INFINITY;
    gr_cell_set left;
    for (size_t n = 0; n < moves.count; n++) {
        gr_play(self->board, set, moves.items[n], left, words);
        gr_map_prefetch(&self->proved, left, words);
    }
    for (size_t n = 0; n < moves.count; n++) {
        gr_play(self->board, set, moves.items[n], left, words);
        if (proved_value(self, left, words) == value) return moves.items[n];
    }
    for (size_t n = 0; n < moves.count && least > 0; n++) {
        gr_play(self->board, set, moves.items[n], left, words);
        if (recalled(self, left, words) != value) continue;
        double novelty = novelty_of(self, left, moves, words);
        if (novelty < least) best = moves.items[n], least = novelty;
    }
    return best;
}

/* Has the solver search the options, the easiest first. */
static uint32_t searched_move(prover *self, const uint64_t *set, move_list moves, uint32_t value) {
    size_t words = self->board->words;
    gr_cell_set left;
    for (size_t n = 0; n < moves.count; n++) {
        gr_play(self->board, set, moves.items[n], left, words);
        self->weights[n] = difficulty_of(self, left);
    }
    for (size_t tried = 0; tried < moves.count; tried++) {
        size_t easiest = 0;
        for (size_t n = 1; n < moves.count; n++)
            if (self->weights[n] < self->weights[easiest]) easiest = n;
        self->weights[easiest] = INFINITY;
        gr_work(self->task, moves.count);
        gr_play(self->board, set, moves.items[easiest], left, words);
        if (has_value(self, left, value)) return moves.items[easiest];
    }
    return GR_NO_MOVE;
}

GR_SPECIALISED uint32_t move_to(prover *self, const uint64_t *set, move_list among, uint32_t value,
                                size_t words) {
    move_list moves = {self->candidates, gr_keep_legal(self->board, set, among.items, among.count,
                                                       self->candidates, words)};
    uint32_t move = recalled_move(self, set, moves, value, words);
    if (move != GR_NO_MOVE) return move;
    if (has_value(self, set, value)) self->job->give_up(self->task);
    if (recalled(self, set, words) < value) return GR_NO_MOVE;
    move = recalled_move(self, set, moves, value, words);
    return move != GR_NO_MOVE ? move : searched_move(self, set, moves, value);
}

uint32_t gr_move_to_value(prover *self, const uint64_t *set, move_list among, uint32_t value) {
    size_t words = self->board->words;
    if (words == 1) return move_to(self, set, among, value, 1);
    if (words == 2) return move_to(self, set, among, value, 2);
    return move_to(self, set, among, value, words);
}

/* What is remembered is the move in the least image. */
uint32_t gr_reply_in(prover *self, const uint64_t *part, const uint64_t *least, gr_motion motion,
                     move_list moves, uint32_t value) {
    size_t words = self->board->words;
    const gr_board *board = self->board;
    gr_map *replies = value < REMEMBERED_VALUES ? &self->replies[value] : NULL;
    uint32_t known = replies ? gr_map_get(replies, least, words) : 0;
    if (!known) {
        if (value && recalled(self, least, words) < value) return GR_NO_MOVE;
        move_list all = {self->all_moves, board->move_count};
        known = 1 + gr_move_to_value(self, least, all, value);
        if (known - 1 == GR_NO_MOVE) return GR_NO_MOVE;
        if (replies) gr_map_put(self->task, &self->task->scratch, replies, least, words, known, 0);
    }
    if (gr_same_key(part, least, words)) return known - 1;

    const uint16_t *turn = self->motions.turns.items + motion.turn * board->cells;
    const uint64_t *takes = gr_move_takes(board, known - 1, words);
    gr_cell_set wanted, left;
    gr_empty(wanted, words);
    for (size_t i = 0; i < words; i++)
        for (uint64_t rest = part[i]; rest; rest &= rest - 1) {
            size_t image = (size_t)turn[64 * i + gr_lowest(rest) - motion.before] - motion.after;
            wanted[i] |= rest & -rest & ((uint64_t)gr_has(takes, image) - 1);
        }
    for (size_t n = 0; n < moves.count; n++) {
        gr_play(board, part, moves.items[n], left, words);
        if (gr_same_key(left, wanted, words) &&
            gr_is_subset(gr_move_needs(board, moves.items[n], words), part, words))
            return moves.items[n];
    }
    return GR_NO_MOVE;
}
