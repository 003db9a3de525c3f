/* Runs a call of compiled code: its arena, its way out, and its calls of functions. */
#define _DEFAULT_SOURCE
#include <math.h>
#include <setjmp.h>

#include "script/native/runtime.h"

/* Code that recurses deeper, or makes more in one call, is left to Lua, which has a stack on the
 * heap and a garbage collector. */
enum { STACK_BYTES = 384 << 10, FIRST_CHUNK = 960, MOST_ARENA_BYTES = 256 << 20, SHARE_KEPT = 16 };

struct gr_chunk {
    gr_chunk *older;
    size_t bytes;
    _Alignas(16) char start[];
};

void gr_give_up(gr_run *run, gr_cause cause) {
    run->context->cause = cause;
    siglongjmp(*(sigjmp_buf *)run->context->escape, 1);
}

static void give_up_at(gr_run *run, size_t site, gr_cause cause) {
    run->site = site;
    gr_give_up(run, cause);
}

void gr_refuel(gr_run *run) {
    gr_poll(run->context->task);
    run->fuel = run->context->task->fuel;
}

void gr_grow_arena(gr_run *run, size_t bytes) {
    gr_context *context = run->context;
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
static void empty_arena(gr_run *run) {
    gr_context *context = run->context;
    if (!context->chunks) return;
    bool keeps = context->chunks->bytes < gr_available(context->pool->budget) / SHARE_KEPT;
    free_chunks(context, keeps ? &context->chunks->older : &context->chunks);
    run->free = keeps ? context->chunks->start : NULL;
    run->limit = keeps ? run->free + context->chunks->bytes : NULL;
}

static void *take(gr_run *run, size_t bytes) { return gr_take(run, bytes); }

gr_any gr_call_any(gr_run *run, gr_any function, const gr_any *arguments, size_t count) {
    if (function.tag == GR_MOVE) {
        if (count == 1) return gr_call_move(run, function, arguments[0]);
        gr_move_to(run, arguments, count);
        return gr_no_results(run);
    }
    if (function.tag != GR_FUNCTION) return gr_meta_call(run, function, arguments, count);
    if ((const char *)__builtin_frame_address(0) < run->stack_floor) gr_give_up(run, GR_TOO_DEEP);
    return gr_closure_in(function)->code(run, gr_closure_in(function), arguments, count);
}

/* Results must not stay in the frame of the function that returns them. */
gr_any gr_give_back(gr_run *run, const gr_any *values, size_t count) {
    if (count < 2) return gr_results(run, values, count);
    return gr_results(run, memmove(gr_room_for_results(run, count), values, count * sizeof *values),
                      count);
}

/* Puts the last function's results after `fixed` values, where the first of them already stands.
 * Returns them all, and sets `count`. */
static const gr_any *gather(gr_run *run, gr_any *values, size_t fixed, size_t room) {
    size_t more = run->count;
    run->count += fixed;
    if (more < 2) return values;
    if (fixed + more > room)
        values = memcpy(gr_take_values(run, fixed + more), values, fixed * sizeof *values);
    memcpy(values + fixed, run->results, more * sizeof *values);
    return values;
}

const gr_services gr_core_services = {
    gr_refuel,     give_up_at,    take,         gr_arithmetic,    gr_equal,     gr_less,
    gr_begin_loop, gr_loop_limit, gr_concat,    gr_substring,     gr_length_of, gr_get,
    gr_set,        gr_new_table,  gr_new_list,  gr_set_items,     gr_next_pair, gr_call_any,
    gather,        gr_give_back,  gr_call_move, gr_call_with_list};

static gr_run *new_run(gr_task *task, gr_pool *pool, size_t most_bytes) {
    struct {
        gr_run run;
        gr_context context;
    } *both = gr_alloc(task, pool, 1, sizeof *both);
    both->context.task = task, both->context.pool = pool, both->context.most_bytes = most_bytes;
    both->run.context = &both->context;
    both->run.fuel = task->fuel;
    return &both->run;
}

gr_run *gr_run_new(gr_task *task, const gr_script_kind *kind, gr_keys *keys, gr_writer *writer) {
    gr_run *run = new_run(task, &task->scratch, MOST_ARENA_BYTES);
    run->context->kind = kind, run->context->keys = keys, run->context->writer = writer;
    return run;
}

static gr_cause protect(gr_run *run, void (*body)(gr_run *run, void *context), void *context) {
    sigjmp_buf escape;
    run->context->escape = &escape;
    run->context->cause = GR_NO_FALLBACK;
    run->stack_floor = (const char *)__builtin_frame_address(0) - STACK_BYTES;
    if (!sigsetjmp(escape, 0)) body(run, context);
    run->context->escape = NULL;
    return run->context->cause;
}

static void add_state(gr_run *run, gr_any state) {
    gr_add_part(run->context->task, run->context->call->out, &(uint64_t){gr_key_of_any(run, state)},
                1);
}

static size_t options_so_far(const gr_rule_call *call) {
    return call->out ? call->out->ends.count : 0;
}

static void call_and_take_result(gr_run *run, void *context) {
    gr_rule_call *call = context;
    size_t options = options_so_far(call);
    gr_any arguments[] = {gr_any_of_key(run, call->state), GR_ANY(GR_MOVE, 0)};
    gr_any result = gr_call_any(run, run->context->program->callbacks[call->callback], arguments,
                                call->callback == GR_MOVES ? 2 : 1);
    gr_table *list = gr_table_in(result);
    switch (call->callback) {
    case GR_MOVES:
        gr_require(run, !result.tag &&
                            (!run->context->kind->has_result || options_so_far(call) > options));
        break;
    case GR_SPLIT:
        gr_require(run, result.tag == GR_TABLE && !gr_has_holes(list) &&
                            !gr_next_pair(run, result, &(uint64_t){list->size}));
        for (size_t i = 0; i < list->size; i++) add_state(run, list->items[i]);
        break;
    case GR_CANONICAL:
        add_state(run, result);
        break;
    case GR_WEIGHT:
        call->weight = gr_as_float(result);
        gr_require(run, gr_is_number(result) && !isnan(call->weight));
        break;
    default:
        call->result = GR_IS_STRING(result) && gr_string_length(result) == 1
                           ? gr_result_of_letter(*gr_text_of(&result).start)
                           : GR_UNFINISHED;
        gr_require(run, call->result || !GR_IS_TRUE(result));
    }
}

gr_fallback gr_run_callback(gr_run *run, gr_program *program, gr_rule_call *call) {
    static gr_dense no_integers;
    static gr_dense *const none[GR_SHAPES] = {&no_integers};
    gr_options *out = call->out;
    size_t words = out ? out->words.count : 0, options = options_so_far(call);
    run->context->program = program, run->context->call = call;
    run->solved = out && out->solved ? *out->solved : (gr_solved){.dense = none};
    run->site = 0;
    gr_cause cause = protect(run, call_and_take_result, call);
    empty_arena(run);
    /* Its marks stand, since Lua gives the same options. */
    if (cause && out) out->words.count = words, out->ends.count = options;
    return (gr_fallback){cause, run->site};
}

bool gr_program_build(gr_task *task, gr_pool *pool, gr_program *program,
                      void (*build)(gr_run *run, void *context), void *context) {
    gr_program_release(program);
    program->pool = pool;
    program->builder = new_run(task, pool, SIZE_MAX);
    program->builder->fuel =
        INT64_MAX; /* a poll could run code that changes what is being copied */
    return program->is_whole = !protect(program->builder, build, context);
}

void gr_program_release(gr_program *program) {
    if (program->builder) {
        free_chunks(program->builder->context, &program->builder->context->chunks);
        gr_free(program->pool, program->builder);
        gr_memo_free(program->pool, &program->memo);
    }
    *program = (gr_program){0};
}
