/* An exact map from fixed-width keys to non-zero 32-bit facts. Keys are kept whole, so a hash
 * alone never decides anything. A map is empty when zeroed; its users pass the key width. */
#ifndef GRUNDY_MAP_H
#define GRUNDY_MAP_H

#include "base/crew.h"

#pragma GCC visibility push(hidden)

/* For a hot function that its callers compile anew for each constant they pass, as a key's width.
 */
#define GR_SPECIALISED static inline __attribute__((always_inline))

enum { GR_BUCKET_SLOTS = 5, GR_MAX_KEY_WORDS = 64 };

/* With one-word keys a bucket is one cache line. Slots fill from the first, and a key that finds
 * its bucket full goes to the next, so a look-up ends at the first bucket with a free slot. */
typedef struct {
    uint32_t facts[GR_BUCKET_SLOTS]; /* 0 in a free slot */
    uint32_t costs; /* five bits a slot: how dear the fact was to prove; the top bit is a latch */
    uint64_t keys[];
} gr_bucket;

typedef struct {
    char *buckets; /* `block`, aligned to a cache line */
    void *block;
    size_t bucket_count, count;
} gr_map;

static inline bool gr_same_key(const uint64_t *a, const uint64_t *b, size_t words) {
    uint64_t difference = 0;
    for (size_t i = 0; i < words; i++) difference |= a[i] ^ b[i];
    return !difference;
}

static inline void gr_copy_key(uint64_t *to, const uint64_t *from, size_t words) {
    for (size_t i = 0; i < words; i++) to[i] = from[i];
}

static inline uint64_t gr_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93U;
}

static inline size_t gr_map_home(const gr_map *map, const uint64_t *key, size_t words) {
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++) hash = gr_mix(hash, key[i]);
    return (size_t)(((hash >> 32) * map->bucket_count) >> 32);
}

static inline size_t gr_bucket_size(size_t words) {
    return sizeof(gr_bucket) + GR_BUCKET_SLOTS * words * sizeof(uint64_t);
}

static inline gr_bucket *gr_map_bucket(const gr_map *map, size_t index, size_t words) {
    return (gr_bucket *)(map->buckets + index * gr_bucket_size(words));
}

/* To gcc a function that only prefetches has no effect, and it deletes the calls of one that it has
 * not yet inlined. The empty statement is an effect. */
static inline void gr_map_prefetch(const gr_map *map, const uint64_t *key, size_t words) {
    if (!map->bucket_count) return;
    const char *bucket = (char *)gr_map_bucket(map, gr_map_home(map, key, words), words);
    __builtin_prefetch(bucket);
    if (words > 1) {
        size_t reach = gr_bucket_size(words < 4 ? words : 4);
        for (size_t at = GR_CACHE_LINE; at < reach; at += GR_CACHE_LINE)
            __builtin_prefetch(bucket + at);
        __builtin_prefetch(bucket + reach - 1);
    }
    __asm__ volatile("");
}

GR_SPECIALISED bool gr_slot_holds(const gr_bucket *bucket, size_t slot, const uint64_t *key,
                                  size_t words) {
    uint64_t difference = 0;
    for (size_t i = 0; i < words; i++)
        difference |= GR_PEEK(bucket->keys[slot * words + i]) ^ key[i];
    return !difference;
}

/* The fact stored for `key`, or 0. Other threads may be adding: they write a key before its fact,
 * so a key is known to be whole only if it is read after a fact is seen. */
GR_SPECIALISED uint32_t gr_map_get(const gr_map *map, const uint64_t *key, size_t words) {
    if (!map->bucket_count) return 0;
    const uint64_t one_word = words == 1 ? *key : 0; /* which may stay in a register */
    if (words == 1) key = &one_word;
    for (size_t index = gr_map_home(map, key, words);;) {
        const gr_bucket *bucket = gr_map_bucket(map, index, words);
        /* No branch for each slot: which one matches cannot be predicted. */
        unsigned matches = 1; /* else the last slot, which tells whether the bucket is full */
#pragma GCC unroll 4
        for (size_t slot = GR_BUCKET_SLOTS - 1; slot-- > 0;)
            matches += matches + gr_slot_holds(bucket, slot, key, words);
        size_t slot = (unsigned)__builtin_ctz(matches);
        uint32_t fact = __atomic_load_n(&bucket->facts[slot], __ATOMIC_ACQUIRE);
        if (!(fact & ((uint32_t)gr_slot_holds(bucket, slot, key, words) - 1))) return fact;
        if (++index == map->bucket_count) index = 0;
    }
}

/* What a look-up reads of a map, which other threads change only at a poll. */
static inline gr_map gr_map_view(const gr_map *map) {
    return (gr_map){.buckets = map->buckets, .bucket_count = map->bucket_count};
}

/* Stores or replaces a fact, and says whether the key is new. `effort` is what the fact took to
 * prove, in any unit: if memory is short, gr_map_make_room forgets the cheapest facts. */
bool gr_map_put(gr_task *task, gr_pool *pool, gr_map *map, const uint64_t *key, size_t words,
                uint32_t fact, uint64_t effort);

/* A fact on its way into a map that a crew may be sharing. */
typedef struct {
    uint32_t fact;
    bool may_forget; /* as gr_map_make_room */
    uint64_t effort;
    /* What to keep if another thread has stored a fact too. NULL if any will do. */
    uint32_t (*merge)(uint32_t known, uint32_t fact);
} gr_finding;

int64_t gr_map_merge(gr_task *task, gr_pool *pool, gr_map *map, const uint64_t *key, size_t words,
                     const gr_finding *found);

/* Makes sure that the next put needs no memory: by growing if the budget allows, else by
 * forgetting about a third of the facts. Returns how many it forgot. */
size_t gr_map_make_room(gr_task *task, gr_pool *pool, gr_map *map, size_t words);

/* As gr_map_put, for any thread of a crew or for a task that is in none. Returns the change in
 * the number of facts. In a crew it is a poll. */
static inline int64_t gr_map_share(gr_task *task, gr_pool *pool, gr_map *map, const uint64_t *key,
                                   size_t words, gr_finding found) {
    if (task->hand) return gr_map_merge(task, pool, map, key, words, &found);
    size_t forgotten = found.may_forget ? gr_map_make_room(task, pool, map, words) : 0;
    return gr_map_put(task, pool, map, key, words, found.fact, found.effort) - (int64_t)forgotten;
}

/* A fact taken out of a map of one-word keys. */
typedef struct {
    uint64_t key;
    uint32_t fact, effort;
} gr_map_entry;

/* Copies out at most `most` of the dearest facts, and returns how many. */
size_t gr_map_dearest(const gr_map *map, gr_map_entry *out, size_t most);

static inline size_t gr_map_bytes(const gr_map *map, size_t words) {
    return map->bucket_count * gr_bucket_size(words);
}

static inline void gr_map_free(gr_pool *pool, gr_map *map) {
    gr_free(pool, map->block);
    *map = (gr_map){0};
}

#pragma GCC visibility pop
#endif
