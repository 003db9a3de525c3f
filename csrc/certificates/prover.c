/* To prove that a set has the value v, each option needs either a proved value of its own or a
 * *reply* that restores v. Goals wait on a stack. A step that meets unproved sets pushes them, and
 * is then taken again. */
#include "certificates/prover.h"

#include <math.h>

#include "certificates/proof.h"

static void push_goal(prover *self, const uint64_t *set, size_t words) {
    GR_PUSH(self->task, &self->task->scratch, self->goals, (goal){.first = self->legal.count});
    GR_RESERVE(self->task, &self->task->scratch, self->sets, words);
    gr_copy_key(self->sets.items + self->sets.count, set, words);
    self->sets.count += words;
}

static void pop_goal(prover *self) {
    self->legal.count = self->answers.count = self->goals.items[--self->goals.count].first;
    self->sets.count -= self->board->words;
}

/* ---- Sums ---- */

static bool has_two_of_a_size(const uint64_t *parts, size_t count, size_t words) {
    for (size_t n = 1; n < count; n++)
        if (gr_size(parts + n * words, words) == gr_size(parts, words)) return true;
    return false;
}

/* Returns the nim sum of the proved parts of a set, and leaves the others in `unproved`. */
GR_SPECIALISED uint32_t survey(prover *self, const uint64_t *set, move_list moves, size_t *count,
                               size_t words) {
    uint32_t sum = proved_value(self, set, words);
    *count = 0;
    if (sum != UNKNOWN) return sum;
    size_t parts = split(self, set, moves, self->unproved, words);
    sum = 0;
    for (size_t n = 0; n < parts; n++) {
        const uint64_t *part = self->unproved + n * words;
        uint32_t value = gr_same_key(part, set, words) ? UNKNOWN : proved_value(self, part, words);
        if (value == UNKNOWN)
            gr_copy_key(self->unproved + words * (*count)++, part, words);
        else
            sum ^= value;
    }
    /* Twins need no value, if a mirror of the whole swaps them. */
    gr_cell_set least;
    gr_motion motion;
    if (!has_two_of_a_size(self->unproved, *count, words)) return sum;
    uint32_t whole = gr_prove_by_image(self, set, true, least, &motion);
    if (whole != UNKNOWN) *count = 0;
    return whole != UNKNOWN ? whole : sum;
}

/* The value of a set if its parts are proved. Else it makes goals of those that are not. */
GR_SPECIALISED uint32_t demand(prover *self, const uint64_t *set, move_list moves, size_t words) {
    size_t count;
    uint32_t sum = survey(self, set, moves, &count, words);
    for (size_t n = 0; n < count; n++) push_goal(self, self->unproved + n * words, words);
    return count ? UNKNOWN : sum;
}

/* Of the unproved parts, the one whose value would cost most. The solver has spared one at most. */
static size_t hardest_of(prover *self, size_t count) {
    size_t words = self->board->words, hardest = 0;
    double most = -INFINITY;
    for (size_t n = 0; n < count; n++) {
        const uint64_t *part = self->unproved + n * words;
        double weight = difficulty_of(self, part);
        if (weight < 0) weight = -1 / (double)gr_size(part, words);
        if (weight > most) hardest = n, most = weight;
    }
    return hardest;
}

/* Works towards showing that a set has not some value: by its own value, or by a `reply` that
 * leaves that one. Returns false if it has made goals. */
GR_SPECIALISED bool refute(prover *self, const uint64_t *set, move_list moves, uint32_t value,
                           answer *given, size_t words) {
    uint32_t *reply = &given->reply;
    if (*reply == GR_NO_MOVE) {
        size_t count;
        uint32_t sum = survey(self, set, moves, &count, words);
        if (!count) {
            if (sum == value) self->job->give_up(self->task);
            return given->own = sum, true;
        }
        if (count > 1) {
            size_t hardest = hardest_of(self, count);
            for (size_t n = 0; n < count; n++)
                if (n != hardest) push_goal(self, self->unproved + n * words, words);
            return false;
        }
        gr_cell_set part, least;
        gr_motion motion;
        gr_copy_key(part, self->unproved, words);
        uint32_t own = gr_prove_by_image(self, part, false, least, &motion);
        if (own == (value ^ sum)) self->job->give_up(self->task);
        if (own != UNKNOWN) return true;
        /* Where the solver finds values in full, they are shared too widely for replies to pay. */
        if (value == sum || self->job->worker->rules->prefers_pruning)
            *reply = gr_reply_in(self, part, least, motion, moves, value ^ sum);
        if (*reply == GR_NO_MOVE) return push_goal(self, part, words), false;
    }
    gr_cell_set left;
    gr_play(self->board, set, *reply, left, words);
    uint32_t restored = demand(self, left, moves, words);
    if (restored != UNKNOWN && restored != value) self->job->give_up(self->task);
    return restored != UNKNOWN;
}

/* ---- Goals ---- */

/* The move that needs one cell and takes all, if there is one and no other takes that cell. */
static uint32_t root_of(const prover *self, const uint64_t *set, move_list moves) {
    const gr_board *board = self->board;
    size_t words = board->words, n = 0, takers = 0;
    while (n < moves.count &&
           !(gr_is_subset(set, gr_move_takes(board, moves.items[n], words), words) &&
             gr_size(gr_move_needs(board, moves.items[n], words), words) == 1))
        n++;
    if (n == moves.count) return GR_NO_MOVE;
    const uint64_t *root = gr_move_needs(board, moves.items[n], words);
    for (size_t i = 0; i < moves.count; i++)
        takers += gr_sets_meet(gr_move_takes(board, moves.items[i], words), root, words);
    return takers == 1 ? moves.items[n] : GR_NO_MOVE;
}

/* Tries the lemmas that need no look at the options. If none applies, the goal is started. */
GR_SPECIALISED void start(prover *self, const uint64_t *set, size_t words) {
    gr_task *task = self->task;
    gr_cell_set other;
    gr_motion motion;
    if (proved_value(self, set, words) != UNKNOWN ||
        gr_prove_by_image(self, set, false, other, &motion) != UNKNOWN) {
        pop_goal(self);
        return;
    }
    if (!gr_same_key(set, other, words)) {
        push_goal(self, other, words);
        return;
    }
    uint32_t value = recalled(self, set, words);
    if ((value == UNKNOWN || !value) && gr_prove_by_mirror(self, set)) {
        pop_goal(self);
        return;
    }

    size_t first = self->legal.count, all = self->board->move_count;
    GR_RESERVE(task, &task->scratch, self->legal, all + 1);
    GR_RESERVE(task, &task->scratch, self->answers, all + 1);
    uint32_t *legal = self->legal.items + first;
    move_list moves = {legal, gr_keep_legal(self->board, set, self->all_moves, all, legal, words)};
    gr_work(task, 100 + 2 * all * words);
    uint32_t root = self->job->is_rigid || moves.count < 2 ? GR_NO_MOVE : root_of(self, set, moves);
    if (root != GR_NO_MOVE) {
        for (size_t i = 0; i < words; i++)
            other[i] = set[i] & ~gr_move_needs(self->board, root, words)[i];
        value = demand(self, other, moves, words);
        if (value != UNKNOWN) conclude_by(self, set, root, "root", value + 1);
        return;
    }
    if (value == UNKNOWN) value = searched_value(self, set);
    if (value > moves.count) self->job->give_up(task);
    self->goals.items[self->goals.count - 1] = (goal){true, value, 0, first, moves.count};
    self->legal.count = self->answers.count = first + moves.count;
    for (size_t n = 0; n < moves.count; n++) {
        self->answers.items[first + n] = (answer){GR_NO_MOVE, UNKNOWN};
        gr_play(self->board, set, legal[n], other, words);
        gr_map_prefetch(&self->proved, other, words);
    }
}

/* Sees to it that each value below the goal's is that of an option which has no reply. */
GR_SPECIALISED bool has_lesser_values(prover *self, const uint64_t *set, const goal *top,
                                      size_t words) {
    move_list moves = {self->legal.items + top->first, top->count};
    answer *answers = self->answers.items + top->first;
    uint32_t value = top->value;
    GR_RESERVE(self->task, &self->task->scratch, self->seen, value + 1);
    bool *seen = self->seen.items;
    for (size_t less = 0; less < value; less++) seen[less] = false;
    gr_cell_set left;
    for (size_t n = 0, missing = value; n < moves.count && missing; n++) {
        size_t unproved = 0;
        uint32_t found = answers[n].own;
        if (found == UNKNOWN) {
            gr_play(self->board, set, moves.items[n], left, words);
            found = survey(self, left, moves, &unproved, words);
        }
        if (unproved || found >= value) continue;
        answers[n].reply = GR_NO_MOVE;
        missing -= !seen[found], seen[found] = true;
    }
    for (uint32_t less = 0; less < value; less++) {
        if (seen[less]) continue;
        uint32_t move = gr_move_to_value(self, set, moves, less);
        if (move == GR_NO_MOVE) self->job->give_up(self->task);
        gr_play(self->board, set, move, left, words);
        /* If it were proved to have that value, it would have been seen. */
        if (demand(self, left, moves, words) != UNKNOWN) self->job->give_up(self->task);
        return false;
    }
    return true;
}

GR_SPECIALISED void advance(prover *self, const uint64_t *set, size_t words) {
    size_t index = self->goals.count - 1;
    goal top = self->goals.items[index];
    move_list moves = {self->legal.items + top.first, top.count};
    answer *answers = self->answers.items + top.first;
    for (; top.cursor < top.count; top.cursor++) {
        gr_cell_set left;
        gr_play(self->board, set, moves.items[top.cursor], left, words);
        if (!refute(self, left, moves, top.value, &answers[top.cursor], words)) break;
    }
    gr_work(self->task, 20 * (size_t)(top.cursor - self->goals.items[index].cursor));
    self->goals.items[index].cursor = top.cursor;
    if (top.cursor < top.count || !has_lesser_values(self, set, &top, words)) return;
    conclude(self, set, top.value, "value", top.value);
    for (size_t n = 0; n < top.count; n++) {
        if (answers[n].reply == GR_NO_MOVE) continue;
        gr_put_number(&self->lines, ' ', moves.items[n]);
        gr_put_number(&self->lines, ':', answers[n].reply);
    }
    gr_end_lemma(&self->lines);
    pop_goal(self);
}

GR_SPECIALISED void reach_goals(prover *self, size_t words) {
    while (self->goals.count) {
        gr_cell_set set;
        gr_copy_key(set, self->sets.items + self->sets.count - words, words);
        if (self->goals.items[self->goals.count - 1].is_started)
            advance(self, set, words);
        else
            start(self, set, words);
    }
}

uint32_t gr_prove(gr_proof_job *job, int64_t other_than) {
    gr_task *task = job->worker->task;
    gr_pool *pool = &task->scratch;
    gr_number_moves(task, &job->board);
    size_t words = job->board.words, count = job->board.move_count;
    prover self = {.job = job,
                   .task = task,
                   .board = &job->board,
                   .lines = {.task = task, .write = job->write, .motions = &self.motions},
                   .all_moves = gr_alloc(task, pool, count, sizeof(uint32_t)),
                   .candidates = gr_alloc(task, pool, count + 1, sizeof(uint32_t)),
                   .unjoined = gr_alloc(task, pool, count + 1, sizeof(uint32_t)),
                   .unproved = gr_alloc(task, pool, job->board.cells * words, sizeof(uint64_t)),
                   .pieces = gr_alloc(task, pool, job->board.cells * words, sizeof(uint64_t)),
                   .weights = gr_alloc(task, pool, count, sizeof(double))};
    for (uint32_t move = 0; move < count; move++) self.all_moves[move] = move;
    gr_find_motions(task, &job->board, !job->is_rigid, &self.motions);

    move_list all = {self.all_moves, count};
    answer given = {GR_NO_MOVE, UNKNOWN};
    while (other_than < 0 ? demand(&self, job->start, all, words) == UNKNOWN
                          : !refute(&self, job->start, all, (uint32_t)other_than, &given, words)) {
        if (words == 1)
            reach_goals(&self, 1);
        else if (words == 2)
            reach_goals(&self, 2);
        else
            reach_goals(&self, words);
    }
    gr_flush_lines(&self.lines);
    return given.reply;
}
