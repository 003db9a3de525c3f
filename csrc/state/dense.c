#include "state/dense.h"

#include <string.h>

#include "base/crew.h"

/* The box may have this many entries for each point in it, and half as many for each that it
 * refused, which has taken room elsewhere. */
enum { ENTRIES_PER_POINT = 8, FREE_ENTRIES = 64 };

/* The extents that take in a point, with a share to spare where they must grow. Returns their
 * product, in a float so that it cannot overflow. */
static double extents_for(const gr_dense *dense, const uint64_t *point, size_t count, bool spares,
                          uint64_t *extents) {
    double size = 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t spare = !spares ? 0 : count == 1 ? point[i] / 8 + 16 : point[i] / 4;
        extents[i] = point[i] < dense->extents[i] ? dense->extents[i] : point[i] + 1 + spare;
        size *= (double)extents[i];
    }
    return size;
}

/* Copies the entries to their places in a larger box, a row along the `last` dimension at a time.
 */
static void copy_rows(gr_dense *to, const gr_dense *from, size_t count) {
    uint64_t point[GR_DIMENSIONS] = {0};
    size_t last = to->last, length = from->extents[last],
           width = (size_t)1 << from->entries.log_width;
    size_t run = from->last == last ? length : 1;
    for (size_t left = from->entries.count; left; left -= length) {
        char *row = (char *)to->entries.entries + gr_dense_place(to, point, count) * width;
        const char *old =
            (char *)from->entries.entries + gr_dense_place(from, point, count) * width;
        for (size_t at = 0; at < length; at += run)
            memcpy(row + at * width, old + at * from->strides[last] * width, run * width);
        for (size_t i = count; i-- > 0 && (i == last || ++point[i] == from->extents[i]);)
            point[i] = 0;
    }
}

/* Most options lie along the longest dimension, so if one is much the longest its entries are put
 * side by side. */
static void lay_out(gr_dense *dense, const uint64_t *extents, size_t count) {
    if (!dense->entries.count) dense->last = count - 1;
    for (size_t i = 0; i < count; i++)
        if (extents[i] / 4 >= extents[dense->last]) dense->last = i;
    size_t size = extents[dense->last];
    for (size_t i = count; i-- > 0;) {
        dense->extents[i] = extents[i], dense->strides[i] = i == dense->last ? 1 : size;
        if (i != dense->last) size *= extents[i];
    }
    dense->entries.count = size;
}

static void grow(gr_task *task, gr_pool *pool, gr_dense *dense, const uint64_t *extents,
                 size_t count) {
    gr_dense larger = *dense;
    lay_out(&larger, extents, count);
    size_t size = larger.entries.count;
    if (size == dense->entries.count) return;
    bool rows_move =
        dense->entries.count && memcmp(larger.strides, dense->strides, sizeof larger.strides) != 0;
    larger.entries = dense->entries;
    if (rows_move) larger.entries.entries = NULL;
    /* Compiled rules read two bytes for an entry, even for the last of one byte. */
    gr_values_resize(task, pool, &larger.entries, size + 1);
    larger.entries.count = size;
    if (rows_move) {
        copy_rows(&larger, dense, count);
        gr_free(pool, dense->entries.entries);
    }
    *dense = larger;
}

bool gr_dense_admits(const gr_dense *dense, const uint64_t *point, size_t count,
                     size_t most_bytes) {
    uint64_t extents[GR_DIMENSIONS];
    size_t allowed =
        ENTRIES_PER_POINT * (GR_PEEK(dense->filled) + GR_PEEK(dense->refused) / 2) + FREE_ENTRIES;
    return dense->entries.count <= allowed &&
           extents_for(dense, point, count, false, extents) <= (double)allowed &&
           extents_for(dense, point, count, true, extents) <=
               (double)(most_bytes >> dense->entries.log_width);
}

void gr_dense_take_in(gr_task *task, gr_pool *pool, gr_dense *dense, const uint64_t *point,
                      size_t count) {
    uint64_t extents[GR_DIMENSIONS] = {0};
    extents_for(dense, point, count, true, extents);
    grow(task, pool, dense, extents, count);
}

void gr_dense_expect(gr_task *task, gr_pool *pool, gr_dense *dense, const uint64_t *point,
                     size_t count) {
    uint64_t extents[GR_DIMENSIONS] = {0};
    double expected = extents_for(&(gr_dense){0}, point, count, false, extents);
    /* A tall box and a wide one would make a vast one together. */
    if (extents_for(dense, point, count, false, extents) <=
        2 * (expected + (double)dense->entries.count))
        grow(task, pool, dense, extents, count);
}
