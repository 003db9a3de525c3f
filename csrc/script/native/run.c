/* Runs a call of compiled code: its arena, its way out, and its calls of functions. */
#define _DEFAULT_SOURCE
#include <setjmp.h>

#include "script/native/runtime.h"

/* Code that recurses deeper, or makes more in one call, is left to Lua, which has a stack on the
 * heap and a garbage collector. Compiled code must give up before Lua would overflow either of its
 * stacks, which have 200 nested calls and a million values. A compiled function takes at least
 * LEAST_FRAME bytes, and half a byte for each of its registers in Lua. */
enum { STACK_BYTES = 256 << 10, STACK_MARGIN = 48 << 10, LEAST_FRAME = 32, MOST_NESTING = 24 };
enum { FIRST_CHUNK = 1984, MOST_ARENA_BYTES = 256 << 20, SHARE_KEPT = 16 };

struct gr_chunk {
    gr_chunk *older;
    size_t bytes;
    _Alignas(16) char start[];
};

void gr_give_up(gr_run *run, gr_cause cause) {
    if (!run->context->escape) gr_fail_memory(run->context->task, run->context->arena_bytes);
    run->context->cause = cause;
    siglongjmp(*(sigjmp_buf *)run->context->escape, 1);
}

void gr_give_up_at(gr_run *run, uint64_t site, gr_cause cause) {
    run->site = site;
    gr_give_up(run, cause);
}

void gr_refuel(gr_run *run) {
    gr_poll(run->context->task);
    run->fuel = run->context->task->fuel;
}

void gr_grow_arena(gr_run *run, size_t bytes) {
    gr_context *context = run->context;
    if (!context->escape)
        gr_make_room(context->task, 8 * (bytes + context->arena_bytes + FIRST_CHUNK));
    size_t room = gr_available(context->pool->budget) / 2;
    if (room > context->most_bytes - context->arena_bytes)
        room = context->most_bytes - context->arena_bytes;
    size_t wanted = context->chunks ? 2 * context->chunks->bytes : FIRST_CHUNK;
    if (wanted > room / 2) wanted = room / 2;
    if (bytes > room / 2 || wanted < FIRST_CHUNK) gr_give_up(run, GR_TOO_LARGE);
    bytes = ((bytes > wanted ? bytes : wanted) + 15) & ~(size_t)15;
    gr_chunk *chunk = gr_resize(context->task, context->pool, NULL, sizeof *chunk + bytes, 1);
    chunk->older = context->chunks, chunk->bytes = bytes;
    context->chunks = chunk;
    context->arena_bytes += bytes;
    run->free = chunk->start, run->limit = chunk->start + bytes;
}

static void free_chunks(gr_context *context, gr_chunk **first) {
    while (*first) {
        gr_chunk *chunk = *first;
        *first = chunk->older;
        context->arena_bytes -= chunk->bytes;
        gr_free(context->pool, chunk);
    }
}

/* Keeps the newest chunk, which is the largest, unless the search would miss it. */
void gr_empty_arena(gr_run *run) {
    gr_context *context = run->context;
    if (!context->chunks) return;
    bool keeps = context->chunks->bytes < gr_available(context->pool->budget) / SHARE_KEPT;
    free_chunks(context, keeps ? &context->chunks->older : &context->chunks);
    run->free = keeps ? context->chunks->start : NULL;
    run->limit = keeps ? run->free + context->chunks->bytes : NULL;
}

void gr_free_arena(gr_run *run) {
    free_chunks(run->context, &run->context->chunks);
    run->free = run->limit = NULL;
}

gr_any gr_call_any(gr_run *run, gr_any function, const gr_any *arguments, size_t count) {
    if (!gr_is_function(function)) return gr_meta_call(run, function, arguments, count);
    return gr_closure_in(function)->code(run, gr_closure_in(function), arguments, count);
}

void gr_nest(gr_run *run) {
    if (++run->context->nesting > MOST_NESTING ||
        (const char *)__builtin_frame_address(0) < run->stack_floor)
        gr_give_up(run, GR_TOO_DEEP);
}

gr_any gr_call_nested(gr_run *run, gr_any function, const gr_any *arguments, size_t count) {
    gr_nest(run);
    gr_any first = gr_call_any(run, function, arguments, count);
    run->context->nesting--;
    return first;
}

/* Lua keeps a function's extra arguments on its stack. If the call at depth d has at most
 * SHARE / d of them, all together have less than ten times SHARE. */
void gr_check_varargs(gr_run *run, size_t count) {
    enum { SHARE = 40000 };
    size_t left = (size_t)((const char *)__builtin_frame_address(0) - run->stack_floor);
    size_t used = left < run->context->stack_bytes ? run->context->stack_bytes - left : 0;
    if (count * (used / LEAST_FRAME + 1) > SHARE) gr_give_up(run, GR_TOO_DEEP);
}

/* Results must not stay in the frame of the function that returns them. */
gr_any gr_give_back(gr_run *run, const gr_any *values, size_t count) {
    if (count < 2) return gr_results(run, values, count);
    return gr_results(run, memmove(gr_room_for_results(run, count), values, count * sizeof *values),
                      count);
}

const gr_any *gr_gather(gr_run *run, gr_any *values, size_t fixed, size_t room) {
    size_t more = run->count;
    run->count += fixed;
    if (more < 2) return values;
    if (fixed + more > room)
        values = memcpy(gr_take_values(run, fixed + more), values, fixed * sizeof *values);
    memcpy(values + fixed, run->results, more * sizeof *values);
    return values;
}

void gr_begin_run(gr_run *run, gr_context *context, gr_task *task, gr_pool *pool) {
    context->task = task, context->pool = pool, context->most_bytes = MOST_ARENA_BYTES;
    run->context = context;
    run->fuel = task->fuel;
    run->free = run->limit = NULL;
}

gr_cause gr_protect(gr_run *run, void (*body)(gr_run *run, void *context), void *context) {
    sigjmp_buf escape;
    gr_context *self = run->context;
    const char *here = __builtin_frame_address(0);
    if (!self->stack_end) self->stack_end = gr_end_of_stack(here) + STACK_MARGIN;
    size_t left = (uintptr_t)here > self->stack_end ? (uintptr_t)here - self->stack_end : 0;
    self->stack_bytes = left < STACK_BYTES ? left : STACK_BYTES;
    run->stack_floor = here - self->stack_bytes;
    self->escape = &escape, self->cause = GR_NO_FALLBACK, self->nesting = 0;
    if (!sigsetjmp(escape, 0)) body(run, context);
    run->context->escape = NULL;
    return run->context->cause;
}
