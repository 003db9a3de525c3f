/* What compiled rules run on: Lua's operations and library, on the values of abi.h. */
#ifndef GRUNDY_SCRIPT_NATIVE_RUNTIME_H
#define GRUNDY_SCRIPT_NATIVE_RUNTIME_H

/* Values are written a word at a time and read back at once, which stalls if gcc joins two such
 * reads into one. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-tree-slp-vectorize", "no-tree-loop-vectorize")
#endif

#include <string.h>

#include "base/map.h"
#include "script/native/abi.h"
#include "state/memo.h"

#pragma GCC visibility push(hidden)

typedef struct gr_chunk gr_chunk;

/* The part of a run that generated code does not see. */
typedef struct gr_context {
    gr_task *task;
    gr_pool *pool;
    gr_chunk *chunks; /* of the arena, the newest first */
    size_t arena_bytes, most_bytes;
    void *escape; /* a sigjmp_buf; or NULL, and giving up is for want of memory */
    gr_cause cause;
    uintptr_t stack_end;
    size_t stack_bytes; /* that the call may use */
    unsigned nesting;   /* of the calls that Lua would make on its C stack */
    bool collates_by_bytes;
    gr_writer *writer;
    gr_memo *memo; /* for all functions of grundy.memo, in `memo_pool` */
    gr_pool *memo_pool;
    struct gr_kept_set *sets;     /* the scratch of library/matcher.c */
    struct gr_graph_work *graphs; /* the scratch of library/graph.c */
} gr_context;

#define GR_BOOL(truth) ((truth) ? GR_ANY(GR_TRUE, 1) : GR_ANY(GR_FALSE, 0))

static inline void *gr_pointer_in(gr_any value) {
    return (void *)(uintptr_t)value.bits; /* NOLINT(performance-no-int-to-ptr) */
}

static inline gr_table *gr_table_in(gr_any value) { return gr_pointer_in(value); }
static inline gr_closure *gr_closure_in(gr_any value) { return gr_pointer_in(value); }
static inline size_t gr_string_length(gr_any string) { return GR_STRING_LENGTH(string.tag); }
static inline bool gr_is_function(gr_any value) { return (value.tag | 1) == GR_MOVE; }
static inline bool gr_is_boolean(gr_any value) { return (value.tag | 1) == GR_TRUE; }

/* run.c. A run is ready once this has joined it to its zeroed context. */
void gr_begin_run(gr_run *run, gr_context *context, gr_task *task, gr_pool *pool);

/* Calls `body`, and says why it gave up, if it did. */
gr_cause gr_protect(gr_run *run, void (*body)(gr_run *run, void *context), void *context);

_Noreturn void gr_give_up(gr_run *run, gr_cause cause); /* with GR_NO_FALLBACK, the call is done */
void gr_give_up_at(gr_run *run, uint64_t site, gr_cause cause);
void gr_refuel(gr_run *run);
void gr_grow_arena(gr_run *run, size_t bytes);
void gr_empty_arena(gr_run *run);
void gr_free_arena(gr_run *run);
gr_any gr_call_any(gr_run *run, gr_any function, const gr_any *arguments, size_t count);

/* As gr_call_any, for the library, metamethods and iterators, whose calls Lua nests far less deep.
 */
gr_any gr_call_nested(gr_run *run, gr_any function, const gr_any *arguments, size_t count);
void gr_nest(gr_run *run); /* for such a call that is made in another way */

void gr_check_varargs(gr_run *run, size_t count);
gr_any gr_give_back(gr_run *run, const gr_any *values, size_t count);

/* Puts the last function's results after `fixed` values, where the first of them already stands.
 * Returns them all, and sets `count`. */
const gr_any *gr_gather(gr_run *run, gr_any *values, size_t fixed, size_t room);

/* Gives up where Lua would raise an error. */
static inline void gr_require(gr_run *run, bool condition) {
    if (GR_UNLIKELY(!condition)) gr_give_up(run, GR_LEFT_TO_LUA);
}

/* Gives up on a value of the wrong kind. */
static inline _Noreturn void gr_refuse(gr_run *run, gr_any value) {
    gr_give_up(run, value.tag == GR_OPAQUE ? GR_USES_OPAQUE : GR_LEFT_TO_LUA);
}

static inline void gr_spend(gr_run *run, size_t nanoseconds) {
    if ((run->fuel -= (int64_t)nanoseconds) < 0) gr_refuel(run);
}

/* Room for what one call makes. It is not zeroed. */
static inline void *gr_take(gr_run *run, size_t bytes) {
    if (GR_UNLIKELY(bytes > (size_t)(run->limit - run->free))) gr_grow_arena(run, bytes);
    void *start = run->free;
    run->free += (bytes + 15) & ~(size_t)15;
    return start;
}

static inline gr_any *gr_take_values(gr_run *run, uint64_t count) {
    if (count > INT32_MAX) gr_give_up(run, GR_TOO_LARGE);
    return gr_take(run, count * sizeof(gr_any));
}

static inline gr_any gr_one(gr_run *run, gr_any value) { return run->count = 1, value; }
static inline gr_any gr_no_results(gr_run *run) { return run->count = 0, GR_NONE; }

/* Where a function may write that many results, before it returns gr_results. */
static inline gr_any *gr_room_for_results(gr_run *run, uint64_t count) {
    return count <= GR_BUFFERED_RESULTS ? run->buffer : gr_take_values(run, count);
}

static inline gr_any gr_results(gr_run *run, const gr_any *values, size_t count) {
    run->results = values, run->count = count;
    return count ? values[0] : GR_NONE;
}

/* stack.c. The lowest address of the C stack that has that frame. */
uintptr_t gr_end_of_stack(const void *here);

/* numbers.c */
static inline gr_any gr_float(double number) {
    gr_any value = {GR_FLOAT, 0};
    memcpy(&value.bits, &number, sizeof number);
    return value;
}

/* Of an integer or a float. */
static inline double gr_as_float(gr_any value) {
    double number;
    memcpy(&number, &value.bits, sizeof number);
    return value.tag == GR_INTEGER ? (double)(int64_t)value.bits : number;
}

static inline bool gr_is_number(gr_any value) {
    return value.tag == GR_INTEGER || value.tag == GR_FLOAT;
}

GR_INLINE bool gr_are_integers(const gr_any *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (values[i].tag != GR_INTEGER) return false;
    return true;
}

/* The integer that equals a float, or else the float. */
gr_any gr_integer_if_whole(double number);

gr_any gr_to_number(gr_run *run, gr_any value); /* nil if it is neither a number nor a numeral */
int64_t gr_to_integer(gr_run *run, gr_any value);
gr_any gr_arithmetic(gr_run *run, gr_operator operation, gr_any a, gr_any b);
int gr_compare_numbers(gr_any a, gr_any b);
bool gr_raw_equal(gr_any a, gr_any b);
bool gr_equal(gr_run *run, gr_any a, gr_any b);
bool gr_less(gr_run *run, gr_any a, gr_any b, bool or_equal);

/* A numeric `for` counts in integers if its first value and step are, and else in floats. The test
 * says whether there is a first round, or another after the one at `index`. */
gr_any gr_loop_first(gr_run *run, gr_any first, gr_any step);
gr_any gr_loop_last(gr_run *run, const gr_any *first_limit_step);
bool gr_loop_test(const gr_any *index_last_step, bool is_first);

/* strings.c */
typedef struct {
    const char *start;
    size_t length;
} gr_text;

/* The bytes of a short string are valid only as long as `*string` is. */
#ifdef __clang_analyzer__ /* which takes the bytes of an integer for uninitialised */
gr_text gr_text_of(const gr_any *string);
#else
static inline gr_text gr_text_of(const gr_any *string) {
    if ((uint8_t)string->tag == GR_LONG_STRING)
        return (gr_text){gr_pointer_in(*string), string->tag >> 8};
    return (gr_text){(const char *)string + 1, string->tag & GR_LONGEST_SHORT};
}
#endif

/* A long string refers to these bytes, which must last as long as the call. */
gr_any gr_string(const char *start, size_t length);
gr_any gr_copy_string(gr_run *run, const char *start, size_t length);
#define GR_LITERAL(text) gr_string(text, sizeof(text) - 1)

gr_any gr_to_string(gr_run *run, gr_any value); /* as `tostring` */
gr_any gr_concat(gr_run *run, const gr_any *values, size_t count);
gr_any gr_substring(gr_any string, int64_t first, int64_t last);
int gr_compare_bytes(gr_any a, gr_any b);
int gr_compare_strings(gr_run *run, gr_any a, gr_any b); /* as the locale has them */

/* A string being made. Ready when zeroed. */
typedef struct {
    char *start;
    size_t length, room;
} gr_builder;

void gr_append(gr_run *run, gr_builder *builder, const char *start, size_t length);
void gr_append_value(gr_run *run, gr_builder *builder, gr_any value); /* a string or a number */

static inline gr_any gr_built(const gr_builder *builder) {
    return gr_string(builder->start, builder->length);
}

/* The place from 0 at which a string's index, perhaps negative, begins a range; it may lie past the
 * end. */
static inline uint64_t gr_range_start(int64_t index, size_t length) {
    return index > 0                                ? (uint64_t)index - 1
           : index == 0 || index < -(int64_t)length ? 0
                                                    : length + (uint64_t)index;
}

static inline uint64_t gr_range_end(int64_t index, size_t length) {
    return index > (int64_t)length    ? length
           : index >= 0               ? (uint64_t)index
           : index < -(int64_t)length ? 0
                                      : length + (uint64_t)index + 1;
}

/* tables.c */
gr_any gr_new_table(gr_run *run, size_t items, size_t pairs);
gr_table *gr_new_empty_table(gr_run *run);
gr_any gr_new_list(gr_run *run, const gr_any *values, size_t count);
void gr_set_items(gr_run *run, gr_table *table, size_t after, const gr_any *values, size_t count);
gr_any gr_raw_get(const gr_table *table, gr_any key);
void gr_raw_set(gr_run *run, gr_table *table, gr_any key, gr_any value);
void gr_add_pair(gr_table *table, gr_any name, gr_any value); /* a new name that it has room for */
bool gr_has_holes(gr_table *table);                           /* among its items */
bool gr_has_pairs(const gr_table *table);
size_t gr_raw_length(gr_run *run, gr_table *table);
gr_any gr_metafield(gr_any value, gr_any name);
gr_any gr_get(gr_run *run, gr_table *table, gr_any key);
gr_any gr_get_field(gr_run *run, gr_table *table, gr_any name); /* which is a short string */
void gr_set(gr_run *run, gr_table *table, gr_any key, gr_any value);
gr_any gr_length_of(gr_run *run, gr_any value);

/* What a loop over `ipairs` or `pairs` does that only sets each key in another table. Neither has a
 * metatable. */
void gr_copy_items(gr_run *run, gr_table *from, gr_table *to);
void gr_copy_pairs(gr_run *run, gr_table *from, gr_table *to);

/* Whether it has no keys but those of its items from 1, some of which may be holes. */
static inline bool gr_has_only_items(const gr_table *table) {
    return !table->items[-1].tag && !(table->pair_count && gr_has_pairs(table));
}

/* It has no metatable, and nothing but its items from 1. This is a quick test, and so is false too
 * of a table whose pairs have all been removed. */
GR_INLINE bool gr_is_bare_list(const gr_table *table) {
    return !((uintptr_t)table->metatable | table->pair_count | table->items[-1].tag);
}

/* For after a change to a table's flags, `room` or `order`. */
static inline void gr_settle(gr_table *table) {
    bool is_plain = !(table->flags & (GR_FROZEN | GR_HAS_METATABLE | GR_HAS_STRAYS));
    table->writable = is_plain && !table->order ? table->room + 1 : 0;
}

/* order.c. Keys go in one order: numbers rising, false, true, and strings by their bytes. */
const gr_order *gr_order_of(gr_run *run, gr_table *table); /* for `pairs` */
gr_pair gr_next(gr_run *run, gr_table *table, gr_any key); /* its value is nil after the last */

/* Makes a table read-only, so that threads can share it. */
void gr_freeze(gr_run *run, gr_table *table, bool is_traversed);

/* Of the key at that place in an order of the table. */
static inline gr_any gr_value_in_order(const gr_table *table, const gr_order *order, size_t place) {
    return table->order == order ? *order->entries[place].value
                                 : gr_raw_get(table, order->entries[place].key);
}

/* metamethods.c. Each gives up if there is no such metamethod. */
gr_any gr_meta_arithmetic(gr_run *run, gr_operator operation, gr_any a, gr_any b);
bool gr_meta_compare(gr_run *run, const char *name, gr_any a, gr_any b);
gr_any gr_meta_length(gr_run *run, gr_any table);
gr_any gr_meta_concat(gr_run *run, const gr_any *values, size_t count);
gr_any gr_meta_string(gr_run *run, gr_any table);
gr_any gr_meta_call(gr_run *run, gr_any callee, const gr_any *arguments, size_t count);

/* bytes.c. Between values and the bytes of state/codec.h. A value that is no state gives up; but
 * with `keeps_floats` it may have floats, or be nil. */
void gr_put_value(gr_run *run, gr_any value, bool keeps_floats);
gr_any gr_take_value(gr_run *run, gr_bytes *bytes);

/* What putting a state and taking it again would give, from that depth. */
gr_any gr_copy_state(gr_run *run, gr_any state, int depth);

/* Another thread may have a shared table moved at any poll. */
static inline gr_bytes gr_safe_from_polls(gr_run *run, gr_bytes bytes) {
    if (run->context->task->hand && bytes.start)
        bytes.start = memcpy(gr_take(run, bytes.length), bytes.start, bytes.length);
    return bytes;
}

/* memo.c. The code of a function of grundy.memo. Its upvalues are the function to remember, and a
 * number for it. */
gr_code gr_call_remembered;

/* sort.c. As table.sort, with an order, which is nil for `<`, and without. */
void gr_sort(gr_run *run, gr_table *table, gr_any order);
void gr_sort_plainly(gr_run *run, gr_table *table);

#pragma GCC visibility pop
#endif
