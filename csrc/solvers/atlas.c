#include "solvers/atlas.h"

static _Noreturn void fail_full(gr_task *task) {
    gr_fail(task, GR_MEMORY, "out of memory: this search holds at most 2^30 states and 2^32 moves");
}

void gr_atlas_reserve(gr_task *task, gr_atlas *atlas, size_t extra) {
    if (extra >= GR_SEVERAL || atlas->options.count + extra >= UINT32_MAX) fail_full(task);
    GR_RESERVE(task, &atlas->cache->pool, atlas->options, extra);
}

uint32_t gr_atlas_admit(gr_atlas *atlas, gr_cache *cache, gr_worker *worker, uint64_t identity) {
    atlas->cache = cache;
    /* No state's options begin at 0. */
    if (!atlas->options.count) GR_PUSH(worker->task, &cache->pool, atlas->options, 0);
    uint32_t game = 0;
    while (game < atlas->games.count && atlas->games.items[game].identity != identity) game++;
    if (game == atlas->games.count)
        GR_PUSH(worker->task, &cache->pool, atlas->games, (gr_atlas_game){.identity = identity});
    atlas->games.items[game].worker = worker;
    return game;
}

gr_part_id gr_atlas_part(gr_atlas *atlas, uint32_t game, const uint64_t *key) {
    gr_atlas_game *own = &atlas->games.items[game];
    size_t words = own->worker->rules->key_words;
    gr_part_id part = gr_map_get(&own->parts, key, words);
    if (part) return part;

    gr_task *task = own->worker->task;
    gr_pool *pool = &atlas->cache->pool;
    if (atlas->states.count == GR_SEVERAL / 2 || atlas->keys.count > UINT32_MAX) fail_full(task);
    part = gr_state_part(atlas->states.count);
    GR_RESERVE(task, pool, atlas->states, 1);
    GR_RESERVE(task, pool, atlas->keys, words);
    gr_map_put(task, pool, &own->parts, key, words, part, 0);
    atlas->states.items[atlas->states.count++] =
        (gr_atlas_state){.game = game, .key = (uint32_t)atlas->keys.count};
    gr_copy_key(atlas->keys.items + atlas->keys.count, key, words);
    atlas->keys.count += words;
    atlas->cache->states++;
    return part;
}

void gr_atlas_expand(gr_atlas *atlas, gr_part_id part, gr_options *found) {
    gr_worker *worker = gr_atlas_worker(atlas, part);
    uint32_t game = gr_atlas_state_of(atlas, part)->game;
    size_t words = worker->rules->key_words;
    gr_expand(worker, gr_atlas_key(atlas, part), found);
    for (size_t at = 0; at < found->words.count; at += words)
        gr_map_prefetch(&atlas->games.items[game].parts, found->words.items + at, words);

    gr_atlas_reserve(worker->task, atlas, 1 + found->ends.count + found->words.count / words);
    uint32_t *next = atlas->options.items + atlas->options.count;
    *next++ = (uint32_t)found->ends.count;
    for (size_t i = 0, at = 0; i < found->ends.count; i++) {
        size_t length = found->ends.items[i] - at;
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a key has at least one word. */
        if (length != words) *next++ = length ? GR_SEVERAL + (uint32_t)(length / words) : 0;
        for (; at < found->ends.items[i]; at += words) {
            gr_work(worker->task, 50);
            *next++ = gr_atlas_part(atlas, game, found->words.items + at);
        }
    }
    gr_atlas_state_of(atlas, part)->options = (uint32_t)atlas->options.count;
    atlas->options.count = (size_t)(next - atlas->options.items);
}
