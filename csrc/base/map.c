#include "base/map.h"

#include <assert.h>
#include <sched.h>
#include <string.h>

enum { FIRST_BUCKETS = 8, COST_BITS = 5, COSTS = 1 << COST_BITS };
enum { LEAST_STACK = 16 << 10 };

static_assert(sizeof(gr_bucket) + GR_BUCKET_SLOTS * sizeof(uint64_t) == GR_CACHE_LINE,
              "a bucket of one-word keys fills one cache line");

static bool is_crowded(const gr_map *map) {
    return GR_PEEK(map->count) * 10 >= map->bucket_count * GR_BUCKET_SLOTS * 7;
}

static unsigned cost_for(uint64_t effort) {
    return effort >> (COSTS - 1) ? COSTS - 1 : 63 - (unsigned)__builtin_clzll(effort | 1);
}

static unsigned cost_of(const gr_bucket *bucket, size_t slot) {
    return (bucket->costs >> (slot * COST_BITS)) % COSTS;
}

/* A key's cost is the greatest it has been put with. The map must have a free slot. */
static inline bool place(gr_map *map, const uint64_t *key, size_t words, uint32_t fact,
                         unsigned cost) {
    for (size_t index = gr_map_home(map, key, words);;) {
        gr_bucket *bucket = gr_map_bucket(map, index, words);
        for (size_t slot = 0; slot < GR_BUCKET_SLOTS; slot++) {
            bool is_new = !bucket->facts[slot];
            if (!is_new && !gr_same_key(bucket->keys + slot * words, key, words)) continue;
            gr_copy_key(bucket->keys + slot * words, key, words);
            bucket->facts[slot] = fact;
            unsigned old_cost = cost_of(bucket, slot);
            if (cost > old_cost) bucket->costs += (cost - old_cost) << (slot * COST_BITS);
            map->count += is_new;
            return is_new;
        }
        if (++index == map->bucket_count) index = 0;
    }
}

/* Homes are in the order of hashes at every size, so this reads and writes almost in sequence. */
static inline void copy_all(gr_map *to, const gr_map *from, size_t words) {
    for (size_t index = 0; index < from->bucket_count; index++) {
        const gr_bucket *bucket = gr_map_bucket(from, index, words);
        for (size_t slot = 0; slot < GR_BUCKET_SLOTS && bucket->facts[slot]; slot++)
            place(to, bucket->keys + slot * words, words, bucket->facts[slot],
                  cost_of(bucket, slot));
    }
}

static void grow(gr_task *task, gr_pool *pool, gr_map *map, size_t words, size_t bucket_count) {
    if (bucket_count > UINT32_MAX) gr_fail_memory(task, bucket_count * gr_bucket_size(words));
    gr_map larger = {.bucket_count = bucket_count};
    larger.block = gr_alloc(task, pool, bucket_count + 1, gr_bucket_size(words));
    larger.buckets = (char *)larger.block + (-(uintptr_t)larger.block % GR_CACHE_LINE);
    if (words == 1)
        copy_all(&larger, map, 1);
    else
        copy_all(&larger, map, words);
    gr_free(pool, map->block);
    *map = larger;
}

/* Twice the buckets. But the old and the new table must fit side by side, so the step that would
 * leave no room for another takes all there is, less a share for the stack of the search. */
static size_t affordable_buckets(gr_task *task, const gr_map *map, size_t words) {
    size_t size = gr_bucket_size(words), now = map->bucket_count;
    if (!now) return FIRST_BUCKETS;
    size_t room = gr_make_room(task, 2 * now * size / 7 * 8 + LEAST_STACK);
    size_t stack = room / 8 > LEAST_STACK   ? room / 8
                   : room / 2 < LEAST_STACK ? room / 2
                                            : LEAST_STACK;
    size_t most = (room - stack) / size;
    return most < 5 * now ? most : 2 * now;
}

bool gr_map_put(gr_task *task, gr_pool *pool, gr_map *map, const uint64_t *key, size_t words,
                uint32_t fact, uint64_t effort) {
    if (is_crowded(map)) {
        size_t affordable = affordable_buckets(task, map, words);
        size_t least = map->bucket_count + map->bucket_count / 4;
        grow(task, pool, map, words, affordable > least ? affordable : least);
    }
    unsigned cost = cost_for(effort);
    return words == 1 ? place(map, key, 1, fact, cost) : place(map, key, words, fact, cost);
}

/* Keeps other writers from one bucket, until its costs are stored again. Readers ignore it. */
static inline uint32_t latch(gr_bucket *bucket) {
    const uint32_t latched = 1U << 31;
    for (unsigned tries = 1;; tries++) {
        uint32_t costs = __atomic_exchange_n(&bucket->costs, latched, __ATOMIC_ACQUIRE);
        if (costs != latched) return costs;
        if (tries % 64 == 0) sched_yield();
    }
}

static uint32_t merged(uint32_t known, const gr_finding *found) {
    return !known ? found->fact : found->merge ? found->merge(known, found->fact) : known;
}

/* As `place`, while other threads do the same. */
GR_SPECIALISED bool place_shared(gr_map *map, const uint64_t *key, size_t words,
                                 const gr_finding *found) {
    for (size_t index = gr_map_home(map, key, words);;) {
        gr_bucket *bucket = gr_map_bucket(map, index, words);
        uint32_t costs = latch(bucket);
        for (size_t slot = 0; slot < GR_BUCKET_SLOTS; slot++) {
            uint64_t *held = bucket->keys + slot * words;
            uint32_t known = bucket->facts[slot];
            if (known && !gr_same_key(held, key, words)) continue;
            for (size_t i = 0; i < words && !known; i++) GR_POKE(held[i], key[i]);
            __atomic_store_n(&bucket->facts[slot], merged(known, found), __ATOMIC_RELEASE);
            unsigned cost = cost_for(found->effort),
                     old_cost = (costs >> (slot * COST_BITS)) % COSTS;
            if (cost > old_cost) costs += (cost - old_cost) << (slot * COST_BITS);
            __atomic_store_n(&bucket->costs, costs, __ATOMIC_RELEASE);
            return !known;
        }
        __atomic_store_n(&bucket->costs, costs, __ATOMIC_RELEASE);
        if (++index == map->bucket_count) index = 0;
    }
}

typedef struct {
    gr_pool *pool;
    gr_map *map;
    const uint64_t *key;
    size_t words;
    const gr_finding *found;
    int64_t gain;
} addition;

static void add_alone(gr_task *leader, void *context) {
    addition *self = context;
    gr_map *map = self->map;
    uint32_t fact = merged(gr_map_get(map, self->key, self->words), self->found);
    if (self->found->may_forget)
        self->gain -= (int64_t)gr_map_make_room(leader, self->pool, map, self->words);
    self->gain +=
        gr_map_put(leader, self->pool, map, self->key, self->words, fact, self->found->effort);
}

int64_t gr_map_merge(gr_task *task, gr_pool *pool, gr_map *map, const uint64_t *key, size_t words,
                     const gr_finding *found) {
    /* So the keys that are not yet counted are at most one a bucket, which leaves free slots. */
    size_t batch = map->bucket_count >> task->hand->log_threads;
    if (!batch || is_crowded(map)) {
        addition slow = {pool, map, key, words, found, 0};
        gr_exclusively(task, add_alone, &slow);
        return slow.gain;
    }
    if (!(words == 1 ? place_shared(map, key, 1, found) : place_shared(map, key, words, found)))
        return 0;
    gr_tally(task->hand, &map->count, batch);
    return 1;
}

/* The least cost such that `count` of the facts, or more, cost that or less. */
static unsigned cheap_cost(const gr_map *map, size_t words, size_t count) {
    size_t histogram[COSTS] = {0};
    for (size_t index = 0; index < map->bucket_count; index++) {
        const gr_bucket *bucket = gr_map_bucket(map, index, words);
        for (size_t slot = 0; slot < GR_BUCKET_SLOTS && bucket->facts[slot]; slot++)
            histogram[cost_of(bucket, slot)]++;
    }
    unsigned cost = 0;
    for (size_t cheap = histogram[0]; cheap < count;) cheap += histogram[++cost];
    return cost;
}

/* Empties each bucket in turn and puts its dear facts back. The sweep begins after a bucket with a
 * free slot, which no key has passed, so each fact lands in a bucket that is already swept. */
static void forget_cheap(gr_map *map, size_t words) {
    unsigned cheap = cheap_cost(map, words, (map->count + 2) / 3);
    size_t start = 0;
    while (gr_map_bucket(map, start, words)->facts[GR_BUCKET_SLOTS - 1]) start++;
    for (size_t step = 1; step <= map->bucket_count; step++) {
        gr_bucket *bucket = gr_map_bucket(map, (start + step) % map->bucket_count, words);
        gr_bucket old = *bucket;
        memset(bucket, 0, sizeof *bucket);
        for (size_t slot = 0; slot < GR_BUCKET_SLOTS && old.facts[slot]; slot++) {
            map->count--;
            if (cost_of(&old, slot) > cheap)
                place(map, bucket->keys + slot * words, words, old.facts[slot],
                      cost_of(&old, slot));
        }
    }
}

size_t gr_map_dearest(const gr_map *map, gr_map_entry *out, size_t most) {
    unsigned cheap = cheap_cost(map, 1, map->count > most ? map->count - most : 0);
    size_t count = 0;
    for (size_t index = 0; index < map->bucket_count; index++) {
        const gr_bucket *bucket = gr_map_bucket(map, index, 1);
        for (size_t slot = 0; slot < GR_BUCKET_SLOTS && bucket->facts[slot]; slot++)
            if (cost_of(bucket, slot) > cheap)
                out[count++] = (gr_map_entry){bucket->keys[slot], bucket->facts[slot],
                                              1U << cost_of(bucket, slot)};
    }
    return count;
}

size_t gr_map_make_room(gr_task *task, gr_pool *pool, gr_map *map, size_t words) {
    if (!is_crowded(map)) return 0;
    size_t before = map->count, affordable = affordable_buckets(task, map, words);
    if (affordable >= map->bucket_count + map->bucket_count / 4)
        grow(task, pool, map, words, affordable);
    else
        forget_cheap(map, words);
    return before - map->count;
}
