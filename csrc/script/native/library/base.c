/* Lua's basic functions. */
#include <ctype.h>

#include "script/native/library/library.h"

static gr_any iteration(gr_run *run, const void *step, gr_any subject, gr_any start) {
    run->buffer[0] = GR_ANY(GR_FUNCTION, step), run->buffer[1] = subject, run->buffer[2] = start;
    return gr_results(run, run->buffer, 3);
}

static gr_any key_and_value(gr_run *run, gr_any key, gr_any value) {
    if (!value.tag) return gr_one(run, GR_NONE);
    run->buffer[0] = key, run->buffer[1] = value;
    return gr_results(run, run->buffer, 2);
}

GR_BUILTIN(next) {
    gr_pair pair = gr_next(run, GR_TABLE_ARGUMENT(0), GR_ARGUMENT(1));
    return key_and_value(run, pair.key, pair.value);
}

/* The upvalues of the iterator that `pairs` returns. */
enum { SUBJECT, ORDER, PLACE, ITERATOR_VALUES };

GR_BUILTIN(next_in_order) {
    (void)arguments, (void)count;
    gr_any *state = (gr_any *)self->upvalues;
    const gr_order *order = gr_pointer_in(state[ORDER]);
    while (state[PLACE].bits < order->count) {
        size_t place = state[PLACE].bits++;
        gr_any value = gr_value_in_order(gr_table_in(state[SUBJECT]), order, place);
        if (value.tag) return key_and_value(run, order->entries[place].key, value);
    }
    return gr_one(run, GR_NONE);
}

GR_BUILTIN(pairs) {
    gr_closure *iterator = gr_take(run, sizeof *iterator + ITERATOR_VALUES * sizeof(gr_any));
    iterator->code = next_in_order;
    iterator->upvalues[ORDER] = GR_ANY(GR_OPAQUE, gr_order_of(run, GR_TABLE_ARGUMENT(0)));
    iterator->upvalues[SUBJECT] = arguments[0], iterator->upvalues[PLACE] = GR_INT(0);
    return iteration(run, iterator, arguments[0], GR_NONE);
}

GR_BUILTIN(next_item) {
    gr_any index = GR_INT((uint64_t)GR_INTEGER_ARGUMENT(1) + 1);
    return key_and_value(run, index, gr_get(run, GR_TABLE_ARGUMENT(0), index));
}

GR_BUILTIN(ipairs) {
    static const gr_builtin step = {next_item, NULL, NULL};
    gr_require(run, count);
    return iteration(run, &step, arguments[0], GR_INT(0));
}

GR_BUILTIN(assert_true) {
    gr_require(run, GR_IS_TRUE(GR_ARGUMENT(0)));
    return gr_give_back(run, arguments, count);
}

GR_BUILTIN(raise_error) {
    (void)arguments, (void)count;
    gr_give_up(run, GR_LEFT_TO_LUA);
}

/* Any error leaves the whole call to Lua, so there is never one to catch. */
static gr_any succeed(gr_run *run, gr_any function, const gr_any *arguments, size_t count) {
    gr_any first = gr_call_nested(run, function, arguments, count);
    gr_any *results = gr_room_for_results(run, run->count + 1);
    memmove(results + 1, run->count > 1 ? run->results : &first, run->count * sizeof first);
    results[0] = GR_BOOL(true);
    return gr_results(run, results, run->count + 1);
}

GR_BUILTIN(pcall) {
    gr_require(run, count);
    return succeed(run, arguments[0], arguments + 1, count - 1);
}

GR_BUILTIN(xpcall) {
    gr_require(run, GR_ARGUMENT(1).tag == GR_FUNCTION);
    return succeed(run, arguments[0], arguments + 2, count - 2);
}

GR_BUILTIN(select_from) {
    gr_any first = GR_ARGUMENT(0);
    if (GR_IS_STRING(first) && gr_string_length(first) && *gr_text_of(&first).start == '#')
        return gr_one(run, GR_INT(count - 1));
    int64_t index = GR_INTEGER_ARGUMENT(0), last = (int64_t)count;
    index = index < 0 ? last + index : index > last ? last : index;
    gr_require(run, index >= 1);
    return gr_give_back(run, arguments + index, (size_t)(last - index));
}

static gr_any number_in_base(gr_text text, int base) {
    static const char blanks[] = " \f\n\r\t\v";
    const char *at = text.start, *end = at + text.length;
    while (at < end && memchr(blanks, *at, sizeof blanks - 1)) at++;
    while (at < end && memchr(blanks, end[-1], sizeof blanks - 1)) end--;
    bool is_negative = at < end && *at == '-';
    at += is_negative || (at < end && *at == '+');
    if (at == end) return GR_NONE;
    uint64_t number = 0;
    for (; at < end; at++) {
        int letter = (unsigned char)*at;
        int digit = isdigit(letter)   ? letter - '0'
                    : isalpha(letter) ? toupper(letter) - 'A' + 10
                                      : base;
        if (digit >= base) return GR_NONE;
        number = number * (uint64_t)base + (uint64_t)digit;
    }
    return GR_INT(is_negative ? -number : number);
}

GR_BUILTIN(tonumber) {
    gr_require(run, count);
    if (!GR_ARGUMENT(1).tag) return gr_one(run, gr_to_number(run, arguments[0]));
    int64_t base = GR_INTEGER_ARGUMENT(1);
    gr_require(run, GR_IS_STRING(arguments[0]) && base >= 2 && base <= 36);
    return gr_one(run, number_in_base(gr_text_of(&arguments[0]), (int)base));
}

GR_BUILTIN(tostring) {
    gr_require(run, count);
    return gr_one(run, gr_to_string(run, arguments[0]));
}

GR_BUILTIN(type) {
    gr_require(run, count);
    run->count = 1;
    switch (arguments[0].tag) {
    case GR_NIL:
        return GR_LITERAL("nil");
    case GR_FALSE:
    case GR_TRUE:
        return GR_LITERAL("boolean");
    case GR_INTEGER:
    case GR_FLOAT:
        return GR_LITERAL("number");
    case GR_MOVE:
    case GR_FUNCTION:
        return GR_LITERAL("function");
    case GR_TABLE:
    case GR_NOTHING:
        return GR_LITERAL("table");
    case GR_OPAQUE:
        gr_refuse(run, arguments[0]);
    default:
        return GR_LITERAL("string");
    }
}

GR_BUILTIN(rawequal) {
    gr_require(run, count > 1);
    return gr_one(run, GR_BOOL(gr_raw_equal(arguments[0], arguments[1])));
}

GR_BUILTIN(rawlen) {
    if (GR_IS_STRING(GR_ARGUMENT(0))) return gr_one(run, GR_INT(gr_string_length(arguments[0])));
    return gr_one(run, GR_INT(gr_raw_length(run, GR_TABLE_ARGUMENT(0))));
}

GR_BUILTIN(rawget) {
    gr_require(run, count > 1);
    return gr_one(run, gr_raw_get(GR_TABLE_ARGUMENT(0), arguments[1]));
}

GR_BUILTIN(rawset) {
    gr_require(run, count > 2);
    gr_raw_set(run, GR_TABLE_ARGUMENT(0), arguments[1], arguments[2]);
    return gr_one(run, arguments[0]);
}

GR_BUILTIN(getmetatable) {
    const gr_table *metatable = GR_TABLE_ARGUMENT(0)->metatable;
    gr_any stand_in = gr_metafield(arguments[0], GR_LITERAL("__metatable"));
    return gr_one(run, stand_in.tag || !metatable ? stand_in : GR_ANY(GR_TABLE, metatable));
}

GR_BUILTIN(setmetatable) {
    gr_table *table = GR_TABLE_ARGUMENT(0);
    gr_require(run, count > 1 && !gr_metafield(arguments[0], GR_LITERAL("__metatable")).tag);
    if (table->flags & GR_FROZEN) gr_give_up(run, GR_WRITES_CAPTURED);
    table->metatable = arguments[1].tag ? GR_TABLE_ARGUMENT(1) : NULL;
    table->flags = (table->flags & ~GR_HAS_METATABLE) | (table->metatable ? GR_HAS_METATABLE : 0);
    gr_settle(table);
    gr_require(run, !gr_metafield(arguments[0], GR_LITERAL("__gc")).tag);
    return gr_one(run, arguments[0]);
}

const gr_builtin gr_base_library[] = {{next, NULL, "next"},
                                      {pairs, NULL, "pairs"},
                                      {ipairs, NULL, "ipairs"},
                                      {assert_true, NULL, "assert"},
                                      {raise_error, NULL, "error"},
                                      {pcall, NULL, "pcall"},
                                      {xpcall, NULL, "xpcall"},
                                      {select_from, NULL, "select"},
                                      {tonumber, NULL, "tonumber"},
                                      {tostring, NULL, "tostring"},
                                      {type, NULL, "type"},
                                      {rawequal, NULL, "rawequal"},
                                      {rawlen, NULL, "rawlen"},
                                      {rawget, NULL, "rawget"},
                                      {rawset, NULL, "rawset"},
                                      {getmetatable, NULL, "getmetatable"},
                                      {setmetatable, NULL, "setmetatable"},
                                      {NULL, NULL, NULL}};
