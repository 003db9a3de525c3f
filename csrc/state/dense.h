/* A number for each point of a box that has a corner at the origin. The box finds its own bounds:
 * it grows to take in a point only while it stays full enough to be smaller than a hash table. */
#ifndef GRUNDY_STATE_DENSE_H
#define GRUNDY_STATE_DENSE_H

#include <stdbool.h>

#include "base/values.h"

#pragma GCC visibility push(hidden)

enum { GR_DIMENSIONS = 8 };

/* Empty when zeroed. Its users always pass the same number of coordinates. */
typedef struct {
    gr_values entries; /* 0 where nothing was put */
    uint64_t extents[GR_DIMENSIONS], strides[GR_DIMENSIONS];
    size_t last;            /* the dimension whose stride is 1 */
    size_t filled, refused; /* its user counts the points put, and those that were too far out */
} gr_dense;

/* The place of a point among the entries, or SIZE_MAX if it is outside the box. */
static inline size_t gr_dense_place(const gr_dense *dense, const uint64_t *point, size_t count) {
    size_t place = 0;
    for (size_t i = 0; i < count; i++) {
        if (point[i] >= dense->extents[i]) return SIZE_MAX;
        place += point[i] * dense->strides[i];
    }
    return place;
}

/* Whether the box could take in a point without being too empty, or larger than `most_bytes`. */
bool gr_dense_admits(const gr_dense *dense, const uint64_t *point, size_t count, size_t most_bytes);

/* Grows the box to take in a point, with room to spare. */
void gr_dense_take_in(gr_task *task, gr_pool *pool, gr_dense *dense, const uint64_t *point,
                      size_t count);

/* Grows the box to take in a point, up to which it is about to be filled. */
void gr_dense_expect(gr_task *task, gr_pool *pool, gr_dense *dense, const uint64_t *point,
                     size_t count);

#pragma GCC visibility pop
#endif
