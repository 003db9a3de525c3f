/* An exact map from increasing lists of numbers, of any length, to non-zero facts.
 *
 * A list's key is each number as one more than its step from the last, as a varint, and
 * then zeros up to a power of two of words. The word before a key holds that power. */
#ifndef GRUNDY_MISERE_SUM_TABLE_H
#define GRUNDY_MISERE_SUM_TABLE_H

#include <string.h>

#include "base/map.h"
#include "state/codec.h"

#pragma GCC visibility push(hidden)

/* Empty when zeroed. */
typedef struct {
    gr_map by_width[32];
} gr_sum_table;

typedef GR_VECTOR(uint64_t) gr_sum_keys;

/* Returns the new key, which is valid until the next is added. */
static inline const uint64_t *gr_add_sum_key(gr_task *task, gr_sum_keys *keys,
                                             const uint32_t *numbers, size_t count) {
    GR_RESERVE(task, &task->scratch, *keys, 2 * count + 2);
    uint64_t *key = keys->items + keys->count;
    unsigned char *bytes = (unsigned char *)(key + 1);
    unsigned char *next = bytes;
    key[0] = key[1] = 0;
    for (size_t i = 0; i < count; i++)
        next = gr_write_varint(next, numbers[i] - (i ? numbers[i - 1] : 0) + 1);
    size_t length = (size_t)(next - bytes);
    while (sizeof *key << *key < length) ++*key;
    if (*key) memset(bytes + length, 0, (sizeof *key << *key) - length);
    keys->count += 1 + ((size_t)1 << *key);
    return key;
}

static inline const uint64_t *gr_next_sum_key(const uint64_t *key) {
    return key + 1 + ((size_t)1 << *key);
}

static inline void gr_sum_table_prefetch(const gr_sum_table *table, const uint64_t *key) {
    gr_map_prefetch(&table->by_width[*key], key + 1, (size_t)1 << *key);
}

/* The fact stored for a key, or 0. Short keys are the commonest, and get code of their own. */
static inline uint32_t gr_sum_table_get(const gr_sum_table *table, const uint64_t *key) {
    const gr_map *map = &table->by_width[*key];
    if (*key < 2) return *key ? gr_map_get(map, key + 1, 2) : gr_map_get(map, key + 1, 1);
    return gr_map_get(map, key + 1, (size_t)1 << *key);
}

/* Says whether the key is new. */
static inline bool gr_sum_table_put(gr_task *task, gr_pool *pool, gr_sum_table *table,
                                    const uint64_t *key, uint32_t fact) {
    return gr_map_put(task, pool, &table->by_width[*key], key + 1, (size_t)1 << *key, fact, 0);
}

#pragma GCC visibility pop
#endif
