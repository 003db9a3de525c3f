/* What compiled rules run on: Lua's operations and library, on the values of abi.h. */
#ifndef GRUNDY_SCRIPT_NATIVE_RUNTIME_H
#define GRUNDY_SCRIPT_NATIVE_RUNTIME_H

/* Values are written a word at a time and read back at once, which stalls if gcc joins two such
 * reads into one. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-tree-slp-vectorize", "no-tree-loop-vectorize")
#endif

#include <string.h>

#include "script/program.h"

#pragma GCC visibility push(hidden)

typedef struct gr_chunk gr_chunk;

/* How a record's pairs, in the order that a rule wrote them, make the fields of a key. */
typedef struct {
    unsigned shape; /* 0 if there is none yet */
    unsigned booleans;
    gr_any names[GR_RECORD_FIELDS];
    unsigned char fields[GR_RECORD_FIELDS];
} gr_record_layout;

/* The part of a run that generated code does not see. */
typedef struct gr_context {
    gr_task *task;
    gr_pool *pool;
    gr_chunk *chunks; /* of the arena, the newest first */
    size_t arena_bytes, most_bytes;
    void *escape; /* a sigjmp_buf */
    gr_cause cause;
    gr_program *program;
    gr_rule_call *call;
    const gr_script_kind *kind;
    gr_keys *keys;
    gr_writer *writer;
    gr_record_layout last_record;
    gr_pair item;                 /* what gr_next_pair returns for an item */
    struct gr_kept_set *sets;     /* the scratch of library/matcher.c */
    struct gr_graph_work *graphs; /* the scratch of library/graph.c */
} gr_context;

/* run.c */
_Noreturn void gr_give_up(gr_run *run, gr_cause cause); /* with GR_NO_FALLBACK, the call is done */
void gr_refuel(gr_run *run);
void gr_grow_arena(gr_run *run, size_t bytes);
gr_any gr_call_any(gr_run *run, gr_any function, const gr_any *arguments, size_t count);
gr_any gr_give_back(gr_run *run, const gr_any *values, size_t count);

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

/* The integer that equals a float, or else the float. */
gr_any gr_integer_if_whole(double number);

gr_any gr_to_number(gr_run *run, gr_any value); /* nil if it is neither a number nor a numeral */
int64_t gr_to_integer(gr_run *run, gr_any value);
gr_any gr_arithmetic(gr_run *run, gr_operator operation, gr_any a, gr_any b);
bool gr_raw_equal(gr_any a, gr_any b);
bool gr_equal(gr_run *run, gr_any a, gr_any b);
bool gr_less(gr_run *run, gr_any a, gr_any b, bool or_equal);
bool gr_begin_loop(gr_run *run, gr_loop *loop, const gr_any *first_limit_step);
int64_t gr_loop_limit(gr_run *run, gr_any limit, int64_t step);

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
int gr_compare_strings(gr_run *run, gr_any a, gr_any b);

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
gr_any gr_new_list(gr_run *run, const gr_any *values, size_t count);
void gr_set_items(gr_run *run, gr_any table, size_t after, const gr_any *values, size_t count);
gr_any gr_raw_get(const gr_table *table, gr_any key);
void gr_raw_set(gr_run *run, gr_table *table, gr_any key, gr_any value);
bool gr_has_holes(gr_table *table); /* among its items */
size_t gr_raw_length(gr_run *run, gr_table *table);
gr_any gr_metafield(gr_any value, gr_any name);
gr_any gr_get(gr_run *run, gr_any table, gr_any key);
void gr_set(gr_run *run, gr_any table, const gr_pair *pair);
gr_any gr_length_of(gr_run *run, gr_any value);

/* Goes through the items in order, and then the pairs. The cursor is 0 at first. NULL after the
 * last. */
const gr_pair *gr_next_pair(gr_run *run, gr_any table, uint64_t *cursor);
uint64_t gr_cursor_after(gr_run *run, const gr_table *table, gr_any key);

/* metamethods.c. Each gives up if there is no such metamethod. */
gr_any gr_meta_arithmetic(gr_run *run, gr_operator operation, gr_any a, gr_any b);
bool gr_meta_compare(gr_run *run, const char *name, gr_any a, gr_any b);
gr_any gr_meta_length(gr_run *run, gr_any table);
gr_any gr_meta_concat(gr_run *run, const gr_any *values, size_t count);
gr_any gr_meta_string(gr_run *run, gr_any table);
gr_any gr_meta_call(gr_run *run, gr_any callee, const gr_any *arguments, size_t count);

/* states.c */
gr_any gr_any_of_key(gr_run *run, uint64_t key);
uint64_t gr_key_of_any(gr_run *run, gr_any state);
void gr_move_to(gr_run *run, const gr_any *parts, size_t count);
gr_any gr_call_move(gr_run *run, gr_any function, gr_any state);
void gr_call_with_list(gr_run *run, gr_any function, const gr_any *items, size_t count);

/* The code of a function of grundy.memo. Its upvalues are the function to remember, and a number
 * for it. */
gr_code gr_call_remembered;

/* sort.c. `order` is a function, or nil for `<`. */
void gr_sort(gr_run *run, gr_any *items, size_t count, gr_any order);

#pragma GCC visibility pop
#endif
