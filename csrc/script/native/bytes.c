/* Between compiled values and the bytes of states. */
#include "script/native/runtime.h"

/* With `keeps_floats`, the value may be what a remembered function returns. */
static void put_value(gr_run *run, gr_any value, bool keeps_floats, int depth);

static inline void put_item(gr_run *run, gr_writer *writer, gr_any value, bool keeps_floats,
                            int depth) {
    if (value.tag == GR_INTEGER)
        gr_put_integer(writer, (int64_t)value.bits);
    else if (gr_is_boolean(value))
        gr_put_boolean(writer, value.tag == GR_TRUE);
    else
        put_value(run, value, keeps_floats, depth);
}

static void put_pair(gr_run *run, gr_pair pair, bool keeps_floats, int depth) {
    if (!pair.value.tag) return;
    gr_require(run, pair.key.tag == GR_INTEGER || GR_IS_STRING(pair.key));
    put_item(run, run->context->writer, pair.key, false, depth);
    put_item(run, run->context->writer, pair.value, keeps_floats, depth);
}

static void put_table(gr_run *run, gr_table *table, bool keeps_floats, int depth);

/* The leaves of a tree are empty tables, and take no call. */
GR_INLINE void put_list(gr_run *run, const gr_table *list, bool keeps_floats, int depth) {
    gr_writer *writer = run->context->writer;
    gr_begin_list(writer, list->size);
    for (const gr_any *item = list->items, *end = item + list->size; item < end; item++) {
        const gr_table *table = gr_table_in(*item);
        if (item->tag != GR_TABLE)
            put_item(run, writer, *item, keeps_floats, depth);
        else if (table->size | table->pair_count | table->flags | table->items[-1].tag |
                 (depth == GR_MAX_NESTING))
            put_table(run, gr_table_in(*item), keeps_floats, depth);
        else
            gr_begin_list(writer, 0);
    }
}

static void put_table(gr_run *run, gr_table *table, bool keeps_floats, int depth) {
    gr_writer *writer = run->context->writer;
    gr_require(run, !table->metatable && depth < GR_MAX_NESTING && !gr_is_overlong(writer));
    gr_spend(run, 5 * ((size_t)table->size + table->pair_count));
    if (gr_has_only_items(table) && !(table->flags & GR_MAY_HAVE_HOLES && gr_has_holes(table))) {
        put_list(run, table, keeps_floats, depth + 1);
        return;
    }
    const gr_any *from_zero = table->items - 1;
    size_t count = 0;
    for (size_t i = 0; i <= table->size; i++) count += from_zero[i].tag != GR_NIL;
    for (size_t i = 0; i < table->pair_count; i++) count += table->pairs[i].value.tag != GR_NIL;
    size_t start = gr_begin_map(writer, count);
    for (size_t i = 0; i <= table->size; i++)
        put_pair(run, (gr_pair){GR_INT(i), from_zero[i]}, keeps_floats, depth + 1);
    for (size_t i = 0; i < table->pair_count; i++)
        put_pair(run, table->pairs[i], keeps_floats, depth + 1);
    gr_end_map(writer, start);
}

static void put_value(gr_run *run, gr_any value, bool keeps_floats, int depth) {
    gr_writer *writer = run->context->writer;
    if (GR_IS_STRING(value)) {
        gr_text text = gr_text_of(&value);
        gr_put_string(writer, text.start, text.length);
    } else if (value.tag == GR_TABLE) {
        put_table(run, gr_table_in(value), keeps_floats, depth);
    } else if (value.tag == GR_FLOAT && keeps_floats) {
        gr_put_float(writer, gr_as_float(value));
    } else if (value.tag == GR_FLOAT) {
        gr_require(run, gr_is_exact_integer(gr_as_float(value)));
        gr_put_integer(writer, (int64_t)gr_as_float(value));
    } else {
        gr_require(run, !value.tag && keeps_floats);
        gr_put_byte(writer, GR_FORM_NIL);
    }
    gr_require(run, !gr_is_overlong(writer));
}

static inline gr_any take_item(gr_run *run, gr_bytes *bytes) {
    if (!bytes->length || *bytes->start >= GR_FORM_TWO_BYTES) return gr_take_value(run, bytes);
    return bytes->length--, GR_INT(*bytes->start++);
}

gr_any gr_take_value(gr_run *run, gr_bytes *bytes) {
    gr_token token;
    gr_require(run, gr_take_token(bytes, &token));
    switch (token.form) {
    case GR_FORM_INTEGER:
        return GR_INT(token.number);
    case GR_FORM_FLOAT:
        return GR_ANY(GR_FLOAT, token.number);
    case GR_FORM_STRING:
        return gr_copy_string(run, token.text, token.number);
    case GR_FORM_NIL:
        return GR_NONE;
    case GR_FORM_LIST: {
        gr_any list = gr_new_table(run, token.number, 0);
        gr_any *items = gr_table_in(list)->items;
        for (size_t i = 0; i < token.number; i++) items[i] = take_item(run, bytes);
        gr_table_in(list)->size = (uint32_t)token.number;
        return list;
    }
    case GR_FORM_MAP: {
        gr_any map = gr_new_table(run, 0, token.number);
        for (size_t i = 0; i < token.number; i++) {
            gr_any key = take_item(run, bytes);
            gr_raw_set(run, gr_table_in(map), key, take_item(run, bytes));
        }
        return map;
    }
    default:
        return GR_BOOL(token.form == GR_FORM_TRUE);
    }
}

void gr_put_value(gr_run *run, gr_any value, bool keeps_floats) {
    put_item(run, run->context->writer, value, keeps_floats, 0);
}

static inline gr_any copy_item(gr_run *run, gr_any item, int depth) {
    return item.tag <= GR_INTEGER ? item : gr_copy_state(run, item, depth);
}

gr_any gr_copy_state(gr_run *run, gr_any state, int depth) {
    if (state.tag == GR_FLOAT && gr_is_exact_integer(gr_as_float(state)))
        return GR_INT((int64_t)gr_as_float(state));
    if (state.tag == GR_INTEGER || gr_is_boolean(state) || GR_IS_STRING(state)) return state;
    const gr_table *from = gr_table_in(state);
    gr_require(run, state.tag == GR_TABLE && !from->metatable && depth < GR_MAX_NESTING);
    gr_spend(run, 5 + (size_t)from->size + 10 * (size_t)from->pair_count);
    gr_any copy = gr_new_table(run, from->size, from->pair_count);
    gr_table *to = gr_table_in(copy);
    for (ptrdiff_t i = -1; i < (ptrdiff_t)from->size; i++)
        to->items[i] = copy_item(run, from->items[i], depth + 1);
    to->size = from->size, to->flags = from->flags & GR_MAY_HAVE_HOLES;
    for (size_t i = 0; i < from->pair_count; i++) {
        gr_pair pair = from->pairs[i];
        if (!pair.value.tag) continue;
        gr_require(run, pair.key.tag == GR_INTEGER || GR_IS_STRING(pair.key));
        gr_raw_set(run, to, pair.key, copy_item(run, pair.value, depth + 1));
    }
    return copy;
}
