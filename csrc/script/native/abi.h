/* Lua's values as compiled rules hold them, and the services that the core gives those rules. The
 * text of this header begins every generated program, so it includes none of the system's library.
 *
 * Compiled code never raises an error. Where Lua would, or would do something that is not done
 * here, the code *gives up*, and the whole call is run again in Lua. That is safe, because compiled
 * code cannot change anything that outlives the call. */
#ifndef GRUNDY_SCRIPT_NATIVE_ABI_H
#define GRUNDY_SCRIPT_NATIVE_ABI_H

#include "rules/solved.h"

#pragma GCC visibility push(hidden)

/* The low byte of a tag is the value's kind. A string of up to 15 bytes lies in the value itself,
 * after that byte, which is GR_SHORT_STRING plus its length. A longer one has its length in the
 * rest of the tag, and points to its bytes. So apart from floats and long strings, two values are
 * the same exactly when their tags and bits are. */
enum {
    GR_NIL,
    GR_FALSE,
    GR_TRUE,
    GR_INTEGER,
    GR_MOVE, /* the function that `moves` is given */
    GR_FUNCTION,
    GR_FLOAT,
    GR_TABLE,
    GR_NOTHING, /* grundy.nothing */
    GR_OPAQUE,  /* something captured that can only be passed around */
    GR_LONG_STRING = 15,
    GR_SHORT_STRING,
    GR_LONGEST_SHORT = 15
};

typedef struct {
    uint64_t tag, bits;
} gr_any;

/* Why compiled code gave up. */
typedef enum {
    GR_NO_FALLBACK,
    GR_NOT_COMPILED,
    GR_LEFT_TO_LUA, /* mostly an error, for which Lua has the words */
    GR_NOT_INTEGER, /* arithmetic that was compiled for integers met something else */
    GR_HOLES,
    GR_WRITES_CAPTURED,
    GR_USES_OPAQUE,
    GR_TOO_DEEP,
    GR_TOO_LARGE
} gr_cause;

typedef struct {
    gr_any key, value;
} gr_pair;

/* A stray is a positive integer key among the pairs. */
enum { GR_FROZEN = 1, GR_HAS_METATABLE = 2, GR_HAS_STRAYS = 4, GR_MAY_HAVE_HOLES = 8 };

/* The values of the keys 1 to `size` are `items`. The last is never nil, and the next key has no
 * value. */
typedef struct gr_table {
    gr_any *items;
    uint32_t size, room;
    uint32_t flags, strays;
    gr_pair *pairs; /* in the order of insertion; the value is nil where a key was removed */
    uint32_t pair_count, pair_room;
    uint32_t *index; /* of many pairs: twice `pair_room` slots, each 0 or a place plus one */
    struct gr_table *metatable;
} gr_table;

typedef struct gr_run gr_run;
typedef struct gr_closure gr_closure;

/* Returns its first result, or nil, and sets the run's `count` and `results`. */
typedef gr_any gr_code(gr_run *run, const gr_closure *self, const gr_any *arguments, size_t count);

struct gr_closure {
    gr_code *code;
    const gr_any *captured; /* what the rule's outermost function reads from outside */
    gr_any upvalues[]; /* a copy of each variable that never changes, and a gr_variable for each
                          other */
};

/* A local variable that closures share. It moves here when its scope ends. */
typedef struct {
    gr_any *place;
    gr_any closed;
} gr_variable;

/* A numeric `for` that may count in floats. */
typedef struct {
    gr_any index, step;
    uint64_t left; /* integers: the rounds after this one */
    double limit;  /* floats */
} gr_loop;

enum { GR_BUFFERED_RESULTS = 16 };

/* All memory of a call comes from an arena, which the next call uses again. */
struct gr_run {
    int64_t fuel;
    char *free, *limit;
    size_t count;          /* of the last function's results */
    const gr_any *results; /* all of them, if there are several */
    const char *stack_floor;
    size_t site; /* the place in the source that would be blamed for giving up */
    gr_solved solved;
    gr_any buffer[GR_BUFFERED_RESULTS];
    struct gr_context *context;
};

typedef enum {
    GR_ADD,
    GR_SUB,
    GR_MUL,
    GR_MOD,
    GR_IDIV,
    GR_POW,
    GR_DIV,
    GR_UNM,
    GR_BAND,
    GR_BOR,
    GR_BXOR,
    GR_SHL,
    GR_SHR,
    GR_BNOT
} gr_operator;

/* Each is the function of runtime.h that has its name. */
typedef struct {
    void (*refuel)(gr_run *run);
    void (*give_up_at)(gr_run *run, size_t site, gr_cause cause);
    void *(*take)(gr_run *run, size_t bytes);
    gr_any (*arithmetic)(gr_run *run, gr_operator operation, gr_any a, gr_any b);
    bool (*equal)(gr_run *run, gr_any a, gr_any b);
    bool (*less)(gr_run *run, gr_any a, gr_any b, bool or_equal);
    bool (*begin_loop)(gr_run *run, gr_loop *loop, const gr_any *first_limit_step);
    int64_t (*loop_limit)(gr_run *run, gr_any limit, int64_t step);
    gr_any (*concat)(gr_run *run, const gr_any *values, size_t count);
    gr_any (*substring)(gr_any string, int64_t first, int64_t last);
    gr_any (*length)(gr_run *run, gr_any value);
    gr_any (*get)(gr_run *run, gr_any table, gr_any key);
    void (*set)(gr_run *run, gr_any table, const gr_pair *pair);
    gr_any (*new_table)(gr_run *run, size_t items, size_t pairs);
    gr_any (*new_list)(gr_run *run, const gr_any *values, size_t count);
    void (*set_items)(gr_run *run, gr_any table, size_t after, const gr_any *values, size_t count);
    const gr_pair *(*next_pair)(gr_run *run, gr_any table, uint64_t *cursor);
    gr_any (*call)(gr_run *run, gr_any function, const gr_any *arguments, size_t count);
    const gr_any *(*gather)(gr_run *run, gr_any *values, size_t fixed, size_t room);
    gr_any (*give_back)(gr_run *run, const gr_any *values, size_t count);
    gr_any (*call_move)(gr_run *run, gr_any function, gr_any state);
    void (*call_with_list)(gr_run *run, gr_any function, const gr_any *items, size_t count);
} gr_services;

#define GR_INLINE static inline __attribute__((always_inline))
#define GR_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define GR_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define GR_ANY(tag, bits) ((gr_any){tag, (uint64_t)(bits)})
#define GR_NONE GR_ANY(GR_NIL, 0)
#define GR_INT(integer) GR_ANY(GR_INTEGER, integer)
#define GR_BOOL(truth) GR_ANY((truth) ? GR_TRUE : GR_FALSE, 0)
#define GR_IS_TRUE(value) ((value).tag > GR_FALSE)
#define GR_IS_STRING(value) ((uint8_t)(value).tag >= GR_LONG_STRING)

GR_INLINE void *gr_pointer_in(gr_any value) {
    return (void *)(uintptr_t)value.bits; /* NOLINT(performance-no-int-to-ptr) */
}

GR_INLINE gr_table *gr_table_in(gr_any value) { return gr_pointer_in(value); }
GR_INLINE gr_closure *gr_closure_in(gr_any value) { return gr_pointer_in(value); }

GR_INLINE size_t gr_string_length(gr_any string) {
    return (uint8_t)string.tag == GR_LONG_STRING ? string.tag >> 8 : string.tag & GR_LONGEST_SHORT;
}

/* Lua's integer division rounds down. The divisor is not 0. */
GR_INLINE uint64_t gr_floor_divide(int64_t a, int64_t b) {
    if (!(((uint64_t)a | (uint64_t)b) >> 32)) return (uint32_t)a / (uint32_t)b;
    if (b == -1) return -(uint64_t)a;
    return (uint64_t)(a / b - (a % b != 0 && (a ^ b) < 0));
}

GR_INLINE uint64_t gr_floor_remainder(int64_t a, int64_t b) {
    if (!(((uint64_t)a | (uint64_t)b) >> 32))
        return (uint32_t)a % (uint32_t)b; /* which is much quicker */
    int64_t remainder = b == -1 ? 0 : a % b;
    return (uint64_t)(remainder != 0 && (remainder ^ b) < 0 ? remainder + b : remainder);
}

/* A negative count shifts right. */
GR_INLINE uint64_t gr_shift_left(uint64_t bits, uint64_t count) {
    return count < 64 ? bits << count : -count < 64 ? bits >> -count : 0;
}

/* The rounds of an integer `for` after its first. */
GR_INLINE uint64_t gr_later_rounds(uint64_t first, uint64_t limit, int64_t step) {
    return step > 0 ? (limit - first) / (uint64_t)step : (first - limit) / -(uint64_t)step;
}

#pragma GCC visibility pop
#endif
