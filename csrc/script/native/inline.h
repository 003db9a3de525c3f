/* The quick cases of Lua's operations, for generated programs alone. The rest goes to the services.
 * Each line here is compiled again wherever a rule uses it, so they are few. */
#ifndef GRUNDY_SCRIPT_NATIVE_INLINE_H
#define GRUNDY_SCRIPT_NATIVE_INLINE_H

#include "script/native/abi.h"

#pragma GCC visibility push(hidden)

static gr_services core; /* set when the program is loaded */

__attribute__((noreturn, noinline, cold, unused)) static void give_up(gr_run *run, size_t site,
                                                                      gr_cause cause) {
    core.give_up_at(run, site, cause);
    __builtin_unreachable();
}

__attribute__((noinline, cold, unused)) static void refuel(gr_run *run) { core.refuel(run); }

#define SPEND(nanoseconds)                                                                         \
    if (GR_UNLIKELY((run->fuel -= (nanoseconds)) < 0)) refuel(run)

#define ENTER(site, nanoseconds)                                                                   \
    if (GR_UNLIKELY((const char *)__builtin_frame_address(0) < run->stack_floor))                  \
        give_up(run, site, GR_TOO_DEEP);                                                           \
    SPEND(nanoseconds)

#define SIGNED(value) ((int64_t)(value).bits)
#define IS_INT(value) GR_LIKELY((value).tag == GR_INTEGER)
#define SHARED(value) (*((gr_variable *)gr_pointer_in(value))->place)

/* Result number `n` from 0, after the first. */
#define RESULT(n) (run->count > (n) ? run->results[n] : GR_NONE)

#define IS_PAST(index, limit, step)                                                                \
    ((int64_t)(step) > 0 ? (int64_t)(index) > (int64_t)(limit)                                     \
                         : (int64_t)(index) < (int64_t)(limit))

__attribute__((unused)) static bool go_on_counting(gr_loop *loop) {
    if (loop->index.tag == GR_INTEGER) return loop->index.bits += loop->step.bits, loop->left--;
    union {
        uint64_t bits;
        double number;
    } index = {loop->index.bits}, step = {loop->step.bits};
    index.number += step.number;
    loop->index.bits = index.bits;
    return step.number > 0 ? index.number <= loop->limit : loop->limit <= index.number;
}

GR_INLINE bool equals_integer(gr_run *run, gr_any a, uint64_t b) {
    return IS_INT(a) ? a.bits == b
                     : GR_UNLIKELY(a.tag == GR_FLOAT) && core.equal(run, a, GR_INT(b));
}

GR_INLINE bool equals(gr_run *run, size_t site, gr_any a, gr_any b) {
    if (GR_LIKELY(a.tag == b.tag && (uint8_t)(a.tag - GR_FLOAT) > GR_LONG_STRING - GR_FLOAT))
        return a.bits == b.bits;
    run->site = site;
    return core.equal(run, a, b);
}

GR_INLINE gr_any length(gr_run *run, size_t site, gr_any value) {
    if (value.tag == GR_TABLE && GR_LIKELY(gr_table_in(value)->flags <= GR_FROZEN))
        return GR_INT(gr_table_in(value)->size);
    run->site = site;
    return GR_INT(core.length(run, value).bits);
}

GR_INLINE gr_any get(gr_run *run, size_t site, gr_any table, gr_any key) {
    if (GR_LIKELY(table.tag == GR_TABLE && key.tag == GR_INTEGER &&
                  key.bits - 1 < gr_table_in(table)->size)) {
        gr_any value = gr_table_in(table)->items[key.bits - 1];
        if (GR_LIKELY(value.tag)) return value;
    }
    run->site = site;
    return core.get(run, table, key);
}

/* As `get`, for a loop over a list, which always goes one past the end. */
GR_INLINE gr_any get_item(gr_run *run, size_t site, gr_any list, uint64_t index) {
    if (GR_LIKELY(list.tag == GR_TABLE && !gr_table_in(list)->metatable))
        return index <= gr_table_in(list)->size ? gr_table_in(list)->items[index - 1] : GR_NONE;
    run->site = site;
    return core.get(run, list, GR_INT(index));
}

/* The value under a short string. */
__attribute__((noinline, unused)) static gr_any get_field(gr_run *run, gr_any record, gr_any name) {
    if (record.tag == GR_TABLE && !gr_table_in(record)->index) {
        const gr_pair *pair = gr_table_in(record)->pairs;
        for (uint32_t left = gr_table_in(record)->pair_count; left; left--, pair++)
            if (pair->key.tag == name.tag && pair->key.bits == name.bits && pair->value.tag)
                return pair->value;
    }
    return core.get(run, record, name);
}

/* For a table that has room for the key, and neither that key nor an index. */
GR_INLINE void add_field(gr_any record, gr_any name, gr_any value) {
    gr_table *table = gr_table_in(record);
    if (value.tag) table->pairs[table->pair_count++] = (gr_pair){name, value};
}

/* As core.next_pair, but an item is only stepped onto, and the cursor is then its key. */
GR_INLINE bool next_item(gr_any table, uint64_t *cursor) {
    while (*cursor < gr_table_in(table)->size)
        if (gr_table_in(table)->items[(*cursor)++].tag) return true;
    return false;
}

GR_INLINE bool set_item(gr_any target, gr_any key, gr_any value) {
    gr_table *table = gr_table_in(target);
    uint64_t place = key.bits - 1;
    if (GR_UNLIKELY(target.tag != GR_TABLE || key.tag != GR_INTEGER || !value.tag ||
                    place > table->size || place >= table->room ||
                    table->flags & ~GR_MAY_HAVE_HOLES))
        return false;
    table->items[place] = value;
    table->size += place == table->size;
    return true;
}

GR_INLINE bool append(gr_any list, gr_any value) {
    return list.tag == GR_TABLE && !gr_table_in(list)->flags &&
           set_item(list, GR_INT(gr_table_in(list)->size + 1), value);
}

GR_INLINE gr_any call(gr_run *run, gr_any function, const gr_any *arguments, size_t count) {
    if (function.tag != GR_FUNCTION) return core.call(run, function, arguments, count);
    return gr_closure_in(function)->code(run, gr_closure_in(function), arguments, count);
}

__attribute__((noinline, unused)) static gr_any share(gr_run *run, gr_variable **shared,
                                                      gr_any *place) {
    if (!*shared) (*shared = core.take(run, sizeof **shared))->place = place;
    return GR_ANY(GR_OPAQUE, *shared);
}

GR_INLINE void close_variable(gr_variable **shared) {
    if (!*shared) return;
    (*shared)->closed = *(*shared)->place;
    (*shared)->place = &(*shared)->closed;
    *shared = 0;
}

GR_INLINE gr_any byte_at(gr_any string, uint64_t place) {
    if ((uint8_t)string.tag == GR_LONG_STRING)
        return GR_INT(((const uint8_t *)gr_pointer_in(string))[place]);
    return GR_INT(
        (uint8_t)(place < 7 ? string.tag >> 8 * (place + 1) : string.bits >> 8 * (place - 7)));
}

/* Entries too wide for this are left to the services. Other threads may be raising them, and a
 * volatile read is made once and whole, without an atomic one's effect on the code around it. */
GR_INLINE uint32_t entry_at(const gr_dense *dense, uint64_t place) {
    const gr_values *entries = &dense->entries;
    return !entries->log_width       ? ((const volatile uint8_t *)entries->entries)[place]
           : entries->log_width == 1 ? ((const volatile uint16_t *)entries->entries)[place]
                                     : GR_UNSOLVED;
}

GR_INLINE uint32_t entry_of_heap(const gr_run *run, uint64_t heap) {
    const gr_dense *dense = run->solved.dense[0];
    return GR_LIKELY(heap < dense->extents[0]) ? entry_at(dense, heap) : GR_UNSOLVED;
}

#pragma GCC visibility pop
#endif
