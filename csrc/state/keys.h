/* States as one-word keys. An integer from 0 is its own key. Any other key has its top bit set, a
 * *shape* in the rest of its top byte, and 56 bits whose meaning depends on the shape:
 *
 *   0        up to seven bytes of an encoded state, the first in the lowest place
 *   1-31     a list of that many integers from 0
 *   32-63    a *tuple*: any other state of up to eight *fields*, which are small numbers
 *   64-126   any other state whose content fits, such as a set, a grid or a string
 *   127      the number under which a longer state is interned
 *
 * The fields of a list or tuple share the 56 bits equally, the first in the highest place, so keys
 * of one shape are in the order of their fields. script/keys gives states their shapes. */
#ifndef GRUNDY_STATE_KEYS_H
#define GRUNDY_STATE_KEYS_H

#include "state/codec.h"
#include "state/dense.h"
#include "state/interner.h"

#pragma GCC visibility push(hidden)

enum {
    GR_SHAPE_BYTES = 0,
    GR_LONGEST_LIST = 31,
    GR_FIRST_TUPLE = 32,
    GR_TUPLES_OF_A_SIZE = 4,
    GR_FIRST_PACKED = GR_FIRST_TUPLE + GR_DIMENSIONS * GR_TUPLES_OF_A_SIZE,
    GR_SHAPE_INTERNED = 127,
    GR_SHAPES,
    GR_FIELD_BITS = 56
};

/* Gives keys to the states of one game. Empty when zeroed but for `pool`. */
typedef struct {
    gr_pool *pool;
    gr_interner interned;
    struct gr_schema *schema; /* NULL until a state needs one */
} gr_keys;

static inline bool gr_is_integer_key(uint64_t key) { return key <= INT64_MAX; }
static inline unsigned gr_shape_of_key(uint64_t key) { return (key >> GR_FIELD_BITS) & 0x7f; }
static inline uint64_t gr_content_of_key(uint64_t key) { return key << 8 >> 8; }
static inline uint64_t gr_first_key_of(unsigned shape) {
    return (uint64_t)(0x80 | shape) << GR_FIELD_BITS;
}
static inline bool gr_is_interned(uint64_t key) {
    return key >= gr_first_key_of(GR_SHAPE_INTERNED);
}

/* The content of a key with a later shape than a tuple's counts as one field. */
static inline size_t gr_field_count(unsigned shape) {
    return shape < GR_FIRST_TUPLE    ? shape
           : shape < GR_FIRST_PACKED ? (shape - GR_FIRST_TUPLE) / GR_TUPLES_OF_A_SIZE + 1
                                     : 1;
}

/* GR_FIELD_BITS / count, without the time of a division. */
static inline unsigned gr_bits_per_field(size_t count) {
    static const unsigned char bits[GR_LONGEST_LIST + 1] = {0, 56, 28, 18, 14, 11, 9, 8, 7, 6, 5,
                                                            5, 4,  4,  4,  3,  3,  3, 3, 2, 2, 2,
                                                            2, 2,  2,  2,  2,  2,  2, 1, 1, 1};
    return bits[count];
}

/* Writes the fields of a key, and returns their count. */
static inline size_t gr_unpack(uint64_t key, uint64_t *fields) {
    size_t count = gr_field_count(gr_shape_of_key(key));
    unsigned bits = gr_bits_per_field(count);
    for (size_t i = count; i-- > 0; key >>= bits) fields[i] = key & (((uint64_t)1 << bits) - 1);
    return count;
}

/* A key's place among dense arrays, of which there is one for each shape. Integers have that of
 * shape 0. */
typedef struct {
    unsigned shape;
    size_t count; /* 0 if no dense array could hold the key */
    uint64_t coordinates[GR_DIMENSIONS];
} gr_key_point;

static inline void gr_locate_key(uint64_t key, gr_key_point *point) {
    point->shape = gr_is_integer_key(key) ? 0 : gr_shape_of_key(key);
    if (gr_is_integer_key(key))
        point->count = 1, point->coordinates[0] = key;
    else
        point->count =
            gr_field_count(point->shape) <= GR_DIMENSIONS ? gr_unpack(key, point->coordinates) : 0;
}

/* Finds the dense array of a key's shape, and returns the key's place in it; SIZE_MAX if it has
 * none. */
static inline size_t gr_place_of_key(gr_dense *const *by_shape, uint64_t key, gr_dense **dense) {
    if (gr_is_integer_key(key)) return gr_dense_place(*dense = by_shape[0], &key, 1);
    unsigned shape = gr_shape_of_key(key);
    *dense = shape ? by_shape[shape] : NULL;
    if (!*dense) return SIZE_MAX;
    if (shape >= GR_FIRST_PACKED)
        return gr_dense_place(*dense, &(uint64_t){gr_content_of_key(key)}, 1);
    size_t place = 0, count = gr_field_count(shape);
    unsigned bits = gr_bits_per_field(count);
    for (uint64_t mask = ((uint64_t)1 << bits) - 1; count-- > 0; key >>= bits) {
        if ((key & mask) >= (*dense)->extents[count]) return SIZE_MAX;
        place += (key & mask) * (*dense)->strides[count];
    }
    return place;
}

#pragma GCC visibility pop
#endif
