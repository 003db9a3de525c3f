/* Staircases whose keys are outlines. */
#include "rules/boards/staircase.h"

/* The bits of word `index` that lie below bit `end` of the whole outline. */
static inline uint64_t below(size_t end, size_t index) {
    if (end <= 64 * index) return 0;
    return end - 64 * index >= 64 ? UINT64_MAX : ((uint64_t)1 << (end - 64 * index)) - 1;
}

/* Sorts steps `first` to `last` of an outline, of which `rows` are ones. */
static void bite(uint64_t *bitten, const uint64_t *outline, size_t first, size_t last, size_t rows,
                 size_t words) {
    for (size_t i = 0; i < words; i++)
        bitten[i] = (outline[i] & (below(first, i) | ~below(last + 1, i))) |
                    (below(first + rows, i) & ~below(first, i));
    if (!first) gr_shift(bitten, rows, words); /* those rows are now empty */
}

static size_t rows_of_outline(gr_worker *worker, const uint64_t *outline, uint16_t *lengths) {
    size_t words = worker->rules->key_words, rows = gr_size(outline, words);
    for (size_t step = 0, below = 0; below < rows; step++)
        if (gr_has(outline, step)) lengths[rows - 1 - below] = (uint16_t)(step - below), below++;
    return rows;
}

static bool outline_of_rows(gr_worker *worker, const uint16_t *lengths, size_t rows,
                            uint64_t *outline) {
    size_t words = worker->rules->key_words;
    if (rows && lengths[0] + rows > 64 * words) return false;
    gr_empty(outline, words);
    for (size_t row = 0; row < rows; row++) gr_add(outline, lengths[row] + rows - 1 - row);
    return true;
}

static void add_options(gr_worker *worker, const uint64_t *outline, gr_options *out) {
    gr_task *task = worker->task;
    uint16_t lengths[GR_MAX_CELLS], protected[GR_MAX_CELLS];
    size_t words = worker->rules->key_words, rows = rows_of_outline(worker, outline, lengths);
    gr_find_protected(gr_staircase_of(worker), lengths, rows, protected);
    for (size_t row = 0; row < rows; row++) {
        gr_work(task, 10 * words * lengths[row]);
        size_t end = rows; /* of the rows that the bite shortens */
        for (size_t kept = protected[row]; kept < lengths[row]; kept++) {
            uint64_t bitten[GR_MAX_KEY_WORDS];
            while (lengths[end - 1] <= kept) end--;
            bite(bitten, outline, kept + rows - end, lengths[row] + rows - 1 - row, end - row,
                 words);
            gr_add_part(task, out, bitten, words);
            gr_end_option(task, out);
        }
    }
}

void gr_outline_init(gr_staircase *staircase, size_t key_words) {
    staircase->rows = staircase->longest = 64 * key_words;
    staircase->rows_of_key = rows_of_outline, staircase->key_of_rows = outline_of_rows;
    staircase->rules.key_words = key_words;
    staircase->rules.options = add_options;
    gr_staircase_init(staircase);
}
