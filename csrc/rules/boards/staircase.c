/* What the two kinds of key share, which is all that is not done for each option. */
#include "rules/boards/staircase.h"

static bool is_poison_symmetric(const gr_staircase *staircase) {
    const gr_place *places = staircase->poisoned;
    size_t count = staircase->poisoned_count;
    for (size_t i = 0; i < count; i++) {
        size_t j = 0;
        while (j < count &&
               (places[j].row != places[i].column || places[j].column != places[i].row))
            j++;
        if (j == count) return false;
    }
    return true;
}

/* The alias of a staircase is its transpose, if that is narrower, or as wide with a lower key. */
static bool find_transpose(gr_worker *worker, const uint64_t *key, uint64_t *transpose) {
    const gr_staircase *staircase = gr_staircase_of(worker);
    uint16_t lengths[GR_MAX_CELLS], heights[GR_MAX_CELLS];
    size_t height = staircase->rows_of_key(worker, key, lengths), width = height ? lengths[0] : 0;
    if (!width || width < height || width > staircase->rows) return false;
    for (size_t column = 0; column < width; column++) {
        while (lengths[height - 1] <= column) height--;
        heights[column] = (uint16_t)height;
    }
    if (!staircase->key_of_rows(worker, heights, width, transpose)) return false;
    if (width > heights[0]) return true;
    size_t last = worker->rules->key_words - 1;
    while (last && transpose[last] == key[last]) last--;
    return transpose[last] < key[last];
}

static float weight_of(gr_worker *worker, const uint64_t *key) {
    uint16_t lengths[GR_MAX_CELLS];
    size_t rows = gr_staircase_of(worker)->rows_of_key(worker, key, lengths), cells = 0;
    for (size_t row = 0; row < rows; row++) cells += lengths[row];
    gr_work(worker->task, cells);
    return (float)cells;
}

void gr_staircase_init(gr_staircase *staircase) {
    staircase->rules.alias = is_poison_symmetric(staircase) ? find_transpose : NULL;
    staircase->rules.weight = weight_of;
    staircase->rules.finite = true;
}

void gr_find_protected(const gr_staircase *staircase, const uint16_t *lengths, size_t rows,
                       uint16_t *protected) {
    for (size_t row = 0; row < rows; row++) protected[row] = 0;
    for (size_t i = 0; i < staircase->poisoned_count; i++) {
        gr_place poison = staircase->poisoned[i];
        if (poison.row - 1 >= rows || poison.column > lengths[poison.row - 1]) continue;
        for (size_t row = poison.row; row-- > 0 && protected[row] < poison.column;)
        protected[row] = (uint16_t)poison.column;
    }
}
