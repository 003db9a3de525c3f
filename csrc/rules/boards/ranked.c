/* Staircases whose keys are ranks. */
#include "rules/boards/staircase.h"

/* What a row of each length adds to a rank, for each row from the top. A game has rules for every
 * number of rows, so these are kept in the cache, where they are counted and can be dropped. */
static const uint64_t *terms_for(gr_worker *worker) {
    if (worker->cache->slots[GR_SLOT_MOVES]) return worker->cache->slots[GR_SLOT_MOVES];
    const gr_staircase *staircase = gr_staircase_of(worker);
    size_t rows = staircase->rows, stride = staircase->longest + 1;
    uint64_t *terms =
        gr_cache_slot(worker->task, worker->cache, GR_SLOT_MOVES, rows * stride * sizeof *terms);
    for (size_t row = rows; row-- > 0;)
        for (size_t length = 1; length < stride; length++)
            terms[row * stride + length] =
                terms[row * stride + length - 1] +
                (row + 1 < rows ? terms[(row + 1) * stride + length] : 1);
    return terms;
}

/* Each row in turn is as long as the rank allows. Returns the number of cells. */
static size_t lengths_of(gr_worker *worker, uint64_t rank, uint16_t *lengths) {
    const gr_staircase *staircase = gr_staircase_of(worker);
    const uint64_t *terms = terms_for(worker);
    size_t length = 0, cells = 0;
    for (size_t step = GR_MAX_CELLS; step; step /= 2)
        if (length + step <= staircase->longest && terms[length + step] <= rank) length += step;
    for (size_t row = 0; row < staircase->rows; row++, terms += staircase->longest + 1) {
        while (terms[length] > rank) length--;
        rank -= terms[length];
        cells += lengths[row] = (uint16_t)length;
    }
    return cells;
}

/* The bites of one row are those of the row below, with this row cut short as well. */
static void add_options(gr_worker *worker, const uint64_t *rank, gr_options *out) {
    gr_task *task = worker->task;
    const gr_staircase *staircase = gr_staircase_of(worker);
    uint16_t lengths[GR_MAX_CELLS], protected[GR_MAX_CELLS];
    uint64_t bitten[GR_MAX_CELLS]; /* by the number of cells kept in the row */
    size_t cells = lengths_of(worker, *rank, lengths), below = 0;
    gr_find_protected(staircase, lengths, staircase->rows, protected);
    GR_RESERVE(task, &task->scratch, out->words, cells);
    GR_RESERVE(task, &task->scratch, out->ends, cells);
    const uint64_t *all_terms = terms_for(worker);
    const gr_solved solved = out->solved ? *out->solved : (gr_solved){0};
    const gr_values known = out->solved ? solved.dense[0]->entries : (gr_values){0};
    uint64_t *keys = out->words.items;
    size_t *ends = out->ends.items, end = out->words.count, count = out->ends.count;
    for (size_t row = staircase->rows; row-- > 0;) {
        const uint64_t *terms = all_terms + row * (staircase->longest + 1);
        size_t length = lengths[row];
        while (below < length) bitten[below++] = *rank;
        for (size_t kept = protected[row]; kept < length; kept++) {
            uint64_t key = bitten[kept] -= terms[length] - terms[kept];
            if (key < known.count && gr_mark(&solved, (uint32_t)gr_values_peek(&known, key)))
                continue;
            keys[end] = key;
            ends[count++] = ++end;
        }
    }
    out->words.count = end, out->ends.count = count;
    gr_work(task, 2 * cells);
}

static size_t rows_of_rank(gr_worker *worker, const uint64_t *rank, uint16_t *lengths) {
    size_t rows = 0;
    for (size_t cells = lengths_of(worker, *rank, lengths); cells;) cells -= lengths[rows++];
    return rows;
}

static bool rank_of_rows(gr_worker *worker, const uint16_t *lengths, size_t rows, uint64_t *rank) {
    const gr_staircase *staircase = gr_staircase_of(worker);
    if (rows > staircase->rows || (rows && lengths[0] > staircase->longest)) return false;
    *rank = 0;
    for (size_t row = 0; row < rows; row++)
        *rank += terms_for(worker)[row * (staircase->longest + 1) + lengths[row]];
    return true;
}

void gr_ranked_init(gr_staircase *staircase, size_t rows, size_t longest) {
    staircase->rows = rows, staircase->longest = longest;
    staircase->rows_of_key = rows_of_rank, staircase->key_of_rows = rank_of_rows;
    staircase->rules.options = add_options;
    gr_staircase_init(staircase);
}
