#define _DEFAULT_SOURCE
#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/task.h"

struct gr_block {
    _Alignas(16) gr_block *previous;
    gr_block *next;
    size_t bytes; /* this header included */
};

enum { HUGE_PAGE = 2 << 20, MEGABYTE = 1 << 20, LARGEST_LENT = 4096 };

static void link_block(gr_pool *pool, gr_block *block, size_t bytes) {
    *block = (gr_block){.next = pool->blocks, .bytes = bytes};
    if (block->next) block->next->previous = block;
    pool->blocks = block;
    pool->bytes += bytes;
    gr_budget *budget = pool->budget;
    budget->used += bytes;
    size_t used = budget->used;
    if (used > budget->peak) budget->peak = used;
}

static void unlink_block(gr_pool *pool, gr_block *block) {
    if (block->next) block->next->previous = block->previous;
    *(block->previous ? &block->previous->next : &pool->blocks) = block->next;
    pool->bytes -= block->bytes;
    pool->budget->used -= block->bytes;
    pool->budget->freed += block->bytes;
}

size_t gr_make_room(gr_task *task, size_t wanted) {
    const gr_budget *budget = task->scratch.budget;
    if (gr_available(budget) < wanted) task->host->reclaim(task, wanted);
    return gr_available(budget);
}

void gr_fail_memory(gr_task *task, size_t bytes) {
    const gr_budget *budget = task->scratch.budget;
    gr_fail(task, GR_MEMORY,
            "out of memory: %.1f MB in use and %.1f MB more needed, with `memory` at %.1f MB",
            (double)budget->used / MEGABYTE, (double)bytes / MEGABYTE,
            (double)budget->limit / MEGABYTE);
}

/* glibc keeps freed blocks of up to 32 MB resident, which would take the process past the limit. */
static void return_free_pages(gr_budget *budget, size_t growth) {
    if (budget->freed < budget->limit / 16 + MEGABYTE) return;
    if (budget->freed < gr_available(budget) - growth) return;
    budget->freed = 0;
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/* The size of a block of `count` items, once the budget has admitted its growth from `held`. */
static size_t admit(gr_task *task, size_t count, size_t size, size_t held) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        gr_fail_memory(task, SIZE_MAX / 2);
    bytes += sizeof(gr_block);
    size_t growth = bytes > held ? bytes - held : 0;
    gr_budget *budget = task->scratch.budget;
    if (gr_is_made_to_fail(budget) || gr_make_room(task, growth) < growth)
        gr_fail_memory(task, growth);
    return_free_pages(budget, growth);
    return bytes;
}

/* Large tables are probed at random, and with small pages most probes would miss the TLB. */
static void ask_for_huge_pages(char *start, size_t bytes) {
#ifdef MADV_HUGEPAGE
    /* The whole mapping gets the advice: advising a part would split it, and realloc could no
     * longer move it without copying. */
    size_t into_page = (uintptr_t)start % 4096;
    if (bytes >= 2 * HUGE_PAGE) madvise(start - into_page, bytes + into_page, MADV_HUGEPAGE);
#else
    (void)start, (void)bytes;
#endif
}

/* A block in the lent room follows itself. */
static bool is_lent(const gr_block *block) { return block->next == block; }

/* A small query takes a dozen of these, so they are admitted with less ado. Only the task that
 * leads has lent room, so no other thread counts at the same time unless there is a crew. */
static inline void *take_lent(gr_task *task, gr_pool *pool, size_t count, size_t size) {
    if (!pool->lent || (count | size) > LARGEST_LENT || task->hand) return NULL;
    gr_budget *budget = pool->budget;
    size_t bytes = count * size + sizeof(gr_block), rounded = (bytes + 15) & ~(size_t)15;
    if (rounded > LARGEST_LENT || rounded > (size_t)(pool->lent_end - pool->lent) ||
        budget->fail_to || gr_available(budget) < bytes)
        return NULL;
    atomic_store_explicit(&budget->allocations, budget->allocations + 1, memory_order_relaxed);
    gr_block *block = (gr_block *)pool->lent;
    pool->lent += rounded;
    block->next = block, block->bytes = bytes;
    return block + 1;
}

void *gr_alloc(gr_task *task, gr_pool *pool, size_t count, size_t size) {
    void *lent = take_lent(task, pool, count, size);
    if (lent) return memset(lent, 0, count * size);
    size_t bytes = admit(task, count, size, 0);
    gr_block *block = calloc(1, bytes);
    if (!block) gr_fail_memory(task, bytes);
    ask_for_huge_pages((char *)block, bytes);
    link_block(pool, block, bytes);
    return block + 1;
}

void *gr_resize(gr_task *task, gr_pool *pool, void *items, size_t count, size_t size) {
    gr_block *old = items ? (gr_block *)items - 1 : NULL;
    if (old && is_lent(old)) {
        void *moved = gr_resize(task, pool, NULL, count, size);
        size_t had = old->bytes - sizeof *old;
        return memcpy(moved, items, had < count * size ? had : count * size);
    }
    void *lent = old ? NULL : take_lent(task, pool, count, size);
    if (lent) return lent;
    size_t held = old ? old->bytes : 0, bytes = admit(task, count, size, held);
    if (old) unlink_block(pool, old);
    gr_block *block = realloc(old, bytes);
    if (!block) {
        if (old) link_block(pool, old, held);
        gr_fail_memory(task, bytes);
    }
    ask_for_huge_pages((char *)block, bytes);
    link_block(pool, block, bytes);
    return block + 1;
}

void *gr_grow(gr_task *task, gr_pool *pool, void *items, size_t *capacity, size_t needed,
              size_t size) {
    /* Near the limit a vector takes only a share of what is left, so that others can grow too. */
    size_t spare = needed / 2 + (size == 1 ? 64 : 16), share = gr_available(pool->budget) / 8;
    if (spare > UINT32_MAX || spare * size > share) {
        size_t affordable = share / size;
        if (spare > affordable) spare = affordable > needed / 32 ? affordable : needed / 32;
    }
    items = gr_resize(task, pool, items, needed + spare, size);
    *capacity = needed + spare;
    return items;
}

void gr_free(gr_pool *pool, void *items) {
    if (!items) return;
    gr_block *block = (gr_block *)items - 1;
    if (is_lent(block)) return;
    unlink_block(pool, block);
    free(block);
}

void gr_pool_release(gr_pool *pool) {
    for (gr_block *block = pool->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    if (pool->bytes) {
        pool->budget->used -= pool->bytes;
        pool->budget->freed += pool->bytes;
    }
    pool->blocks = NULL;
    pool->bytes = 0;
}
