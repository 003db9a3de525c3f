/* Between compiled values and states: the arguments and results of callbacks, `move`, and
 * grundy.memo. */
#include "script/native/runtime.h"

/* With `keeps_floats`, the value may be what a remembered function returns. */
static void put_value(gr_run *run, gr_any value, bool keeps_floats, int depth);

static inline void put_item(gr_run *run, gr_writer *writer, gr_any value, bool keeps_floats,
                            int depth) {
    if (value.tag == GR_INTEGER)
        gr_put_integer(writer, (int64_t)value.bits);
    else if (value.tag == GR_FALSE || value.tag == GR_TRUE)
        gr_put_boolean(writer, value.tag == GR_TRUE);
    else
        put_value(run, value, keeps_floats, depth);
}

/* Puts the first items, as far as they take a byte each, and returns how many those are. */
static inline size_t put_small_items(gr_writer *writer, const gr_table *list) {
    GR_RESERVE(writer->task, &writer->task->scratch, writer->bytes, list->size);
    unsigned char *bytes = writer->bytes.items + writer->bytes.count;
    const gr_any *items = list->items;
    size_t count = 0;
    for (size_t size = list->size; count < size; count++) {
        static const unsigned char forms[] = {GR_FORM_FALSE, GR_FORM_TRUE, 0};
        uint64_t kind = items[count].tag - GR_FALSE, bits = items[count].bits;
        if (kind >= sizeof forms || bits >= GR_FORM_TWO_BYTES) break;
        bytes[count] = (unsigned char)(forms[kind] | bits);
    }
    writer->bytes.count += count;
    return count;
}

/* A row of a board or an edge of a graph: a short list whose items take a byte each. Puts nothing
 * if the value is not one. */
static inline bool put_row(gr_writer *writer, gr_any value) {
    const gr_table *row = gr_table_in(value);
    if (value.tag != GR_TABLE || row->pair_count || row->metatable) return false;
    size_t start = writer->bytes.count;
    gr_begin_list(writer, row->size);
    if (put_small_items(writer, row) == row->size) return true;
    writer->bytes.count = start;
    return false;
}

static void put_table(gr_run *run, gr_any value, bool keeps_floats, int depth) {
    gr_writer *writer = run->context->writer;
    gr_table *table = gr_table_in(value);
    gr_require(run, !table->metatable && depth < GR_MAX_NESTING);
    gr_spend(run, 5 * ((size_t)table->size + table->pair_count));
    size_t count = 0;
    for (size_t i = 0; i < table->pair_count; i++) count += table->pairs[i].value.tag != GR_NIL;
    if (!count && !gr_has_holes(table)) {
        gr_begin_list(writer, table->size);
        for (size_t i = put_small_items(writer, table); i < table->size; i++)
            if (depth + 1 == GR_MAX_NESTING || gr_is_overlong(writer) ||
                !put_row(writer, table->items[i]))
                put_item(run, writer, table->items[i], keeps_floats, depth + 1);
        return;
    }
    for (size_t i = 0; i < table->size; i++) count += table->items[i].tag != GR_NIL;
    size_t start = gr_begin_map(writer, count);
    uint64_t cursor = 0;
    for (const gr_pair *next; (next = gr_next_pair(run, value, &cursor));) {
        gr_pair pair = *next;
        gr_require(run, pair.key.tag == GR_INTEGER || GR_IS_STRING(pair.key));
        put_item(run, writer, pair.key, false, depth + 1);
        put_item(run, writer, pair.value, keeps_floats, depth + 1);
    }
    gr_end_map(writer, start);
}

static void put_value(gr_run *run, gr_any value, bool keeps_floats, int depth) {
    gr_writer *writer = run->context->writer;
    if (GR_IS_STRING(value)) {
        gr_text text = gr_text_of(&value);
        gr_put_string(writer, text.start, text.length);
    } else if (value.tag == GR_TABLE) {
        put_table(run, value, keeps_floats, depth);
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

static gr_any take_value(gr_run *run, gr_bytes *bytes) {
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
        size_t small = 0;
        for (const unsigned char *next = bytes->start; small < token.number; small++) {
            unsigned byte = next[small];
            if (byte < GR_FORM_TWO_BYTES)
                items[small] = GR_INT(byte);
            else if (byte - GR_FORM_FALSE < 2)
                items[small] = GR_ANY(GR_FALSE + byte - GR_FORM_FALSE, 0);
            else
                break;
        }
        bytes->start += small, bytes->length -= small;
        for (size_t i = small; i < token.number; i++) items[i] = take_value(run, bytes);
        gr_table_in(list)->size = (uint32_t)token.number;
        return list;
    }
    case GR_FORM_MAP: {
        gr_any map = gr_new_table(run, 0, token.number);
        for (size_t i = 0; i < token.number; i++) {
            gr_any key = take_value(run, bytes);
            gr_raw_set(run, gr_table_in(map), key, take_value(run, bytes));
        }
        return map;
    }
    default:
        return GR_BOOL(token.form == GR_FORM_TRUE);
    }
}

/* Another thread may have a shared table moved at any poll. */
static gr_bytes safe_from_polls(gr_run *run, gr_bytes bytes) {
    if (run->context->task->hand && bytes.start)
        bytes.start = memcpy(gr_take(run, bytes.length), bytes.start, bytes.length);
    return bytes;
}

gr_any gr_any_of_key(gr_run *run, uint64_t key) {
    if (gr_is_integer_key(key)) return GR_INT(key);
    size_t count = gr_shape_of_key(key);
    if (count - 1 < GR_MAX_FIELDS) {
        gr_any list = gr_new_table(run, count, 0);
        gr_any *items = gr_table_in(list)->items;
        unsigned bits = gr_bits_per_field[count];
        gr_table_in(list)->size = (uint32_t)count;
        for (uint64_t mask = ((uint64_t)1 << bits) - 1; count-- > 0; key >>= bits)
            items[count] = GR_INT(key & mask);
        return list;
    }
    gr_bytes state =
        safe_from_polls(run, gr_state_of(run->context->keys, key, run->context->writer));
    gr_spend(run, 5 * state.length);
    return take_value(run, &state);
}

/* As gr_pack, in one pass. */
static inline bool list_key(const gr_any *items, size_t count, uint64_t *key) {
    if (count - 1 >= GR_MAX_FIELDS) return false;
    unsigned bits = gr_bits_per_field[count];
    uint64_t packed = 0, all = 0, others = 0;
    for (size_t i = 0; i < count; i++)
        packed = packed << bits | items[i].bits, all |= items[i].bits,
        others |= items[i].tag ^ GR_INTEGER;
    *key = gr_first_key_of((unsigned)count) | packed;
    return !(others | all >> bits);
}

/* A rule mostly makes its records alike, so the last one shows how to pack the next without sorting
 * its names. */
static bool record_key(const gr_record_layout *layout, const gr_table *table, uint64_t *key) {
    uint64_t fields[GR_RECORD_FIELDS] = {0};
    if (!layout->shape || table->size || table->pair_count != gr_field_count(layout->shape))
        return false;
    for (size_t i = 0; i < table->pair_count; i++) {
        const gr_pair *pair = &table->pairs[i];
        bool is_boolean = layout->booleans >> i & 1;
        if (pair->key.tag != layout->names[i].tag || pair->key.bits != layout->names[i].bits)
            return false;
        if (is_boolean ? pair->value.tag - GR_FALSE > 1 : pair->value.tag != GR_INTEGER)
            return false;
        fields[layout->fields[i]] = is_boolean ? pair->value.tag == GR_TRUE : pair->value.bits;
    }
    return gr_pack(layout->shape, fields, table->pair_count, key);
}

/* The codec puts short names in the order of their lengths, and then of their bytes, as they lie in
 * a value. */
static void learn_layout(gr_record_layout *layout, const gr_table *table, unsigned shape) {
    if (table->size || table->pair_count != gr_field_count(shape)) return;
    gr_record_layout found = {.shape = shape};
    for (size_t i = 0; i < table->pair_count; i++) {
        found.names[i] = table->pairs[i].key;
        if ((uint8_t)found.names[i].tag < GR_SHORT_STRING) return;
        found.booleans |= (unsigned)(table->pairs[i].value.tag <= GR_TRUE) << i;
        for (size_t j = 0; j < table->pair_count; j++)
            found.fields[i] += memcmp(&table->pairs[j].key, &found.names[i], sizeof(gr_any)) < 0;
    }
    *layout = found;
}

uint64_t gr_key_of_any(gr_run *run, gr_any state) {
    gr_context *context = run->context;
    const gr_table *table = gr_table_in(state);
    uint64_t key = state.bits;
    if (state.tag == GR_INTEGER && gr_is_integer_key(key)) return key;
    if (state.tag == GR_TABLE && !table->metatable && !context->kind->heaps &&
        (table->pair_count ? record_key(&context->last_record, table, &key)
                           : list_key(table->items, table->size, &key)))
        return key;
    context->writer->bytes.count = 0;
    put_item(run, context->writer, state, false, 0);
    key = gr_key_of(context->task, context->keys, gr_written(context->writer));
    if (gr_is_integer_key(key)) return key;
    gr_require(run, !context->kind->heaps);
    if (gr_shape_of_key(key) >= GR_FIRST_RECORD && !gr_is_interned(key))
        learn_layout(&context->last_record, table, gr_shape_of_key(key));
    return key;
}

static inline void end_option(gr_run *run) {
    if (gr_offer_option(run->context->task, run->context->call->out))
        gr_give_up(run, GR_NO_FALLBACK);
    gr_spend(run, 20);
}

/* Marks the option that is this list, if it is a solved one of integers. */
GR_INLINE bool mark_list(gr_run *run, const gr_any *items, size_t count) {
    const gr_dense *dense = count - 1 < GR_DIMENSIONS ? run->solved.dense[count] : NULL;
    if (!dense) return false;
    size_t place = 0;
    for (size_t i = 0; i < count; i++) {
        if (items[i].tag != GR_INTEGER || items[i].bits >= dense->extents[i]) return false;
        place += items[i].bits * dense->strides[i];
    }
    return gr_mark(&run->solved, (uint32_t)gr_values_peek(&dense->entries, place));
}

/* Marks or lists the option that is this list, if it is a small one of integers. */
static bool add_list(gr_run *run, const gr_any *items, size_t count) {
    gr_context *context = run->context;
    gr_options *out = context->call->out;
    uint64_t key;
    if (context->kind->heaps || !list_key(items, count, &key)) return false;
    if (gr_mark(&run->solved, gr_sparse_entry(&run->solved, key))) return true;
    gr_add_part(context->task, out, &key, 1);
    if (gr_show_option(context->task, out)) gr_give_up(run, GR_NO_FALLBACK);
    gr_spend(run, 20);
    return true;
}

void gr_move_to(gr_run *run, const gr_any *parts, size_t count) {
    gr_context *context = run->context;
    gr_require(run, count == 1 || (count && !context->kind->without_parts));
    gr_spend(run, count);
    for (size_t i = 0; i < count; i++)
        if (parts[i].tag != GR_NOTHING || context->kind->has_result)
            gr_add_part(context->task, context->call->out,
                        &(uint64_t){gr_key_of_any(run, parts[i])}, 1);
    end_option(run);
}

__attribute__((noinline)) static void move_to_one(gr_run *run, gr_any state) {
    gr_options *out = run->context->call->out;
    if (state.tag == GR_NOTHING) {
        gr_move_to(run, &state, 1);
        return;
    }
    uint64_t key = gr_key_of_any(run, state);
    if (gr_mark(&run->solved, gr_entry_of_key(&run->solved, key))) return;
    gr_add_part(run->context->task, out, &key, 1);
    if (gr_show_option(run->context->task, out)) gr_give_up(run, GR_NO_FALLBACK);
    gr_spend(run, 20);
}

/* A call with one argument, of what is most likely `move`. */
gr_any gr_call_move(gr_run *run, gr_any function, gr_any state) {
    if (function.tag != GR_MOVE) return gr_call_any(run, function, (gr_any[]){state}, 1);
    const gr_table *list = gr_table_in(state);
    if (state.tag != GR_TABLE || list->pair_count || list->metatable ||
        !(mark_list(run, list->items, list->size) || add_list(run, list->items, list->size)))
        move_to_one(run, state);
    return gr_no_results(run);
}

/* For move { ... }, where the table need seldom be made. */
void gr_call_with_list(gr_run *run, gr_any function, const gr_any *items, size_t count) {
    if (function.tag == GR_MOVE && (mark_list(run, items, count) || add_list(run, items, count)))
        return;
    gr_call_move(run, function, gr_new_list(run, items, count));
}

/* Fresh copies of the values that follow their count. */
static gr_any take_values(gr_run *run, gr_bytes bytes, bool are_results) {
    gr_token count;
    gr_require(run, gr_take_token(&bytes, &count));
    gr_spend(run, 20 + bytes.length);
    gr_any *values =
        are_results ? gr_room_for_results(run, count.number) : gr_take_values(run, count.number);
    for (size_t i = 0; i < count.number; i++) values[i] = take_value(run, &bytes);
    return gr_results(run, values, count.number);
}

static gr_bytes put_values(gr_run *run, const gr_any *values, size_t count, bool keeps_floats) {
    gr_writer *writer = run->context->writer;
    writer->bytes.count = 0;
    gr_put_integer(writer, (int64_t)count);
    for (size_t i = 0; i < count; i++) put_item(run, writer, values[i], keeps_floats, 0);
    return gr_written(writer);
}

gr_any gr_call_remembered(gr_run *run, const gr_closure *self, const gr_any *arguments,
                          size_t count) {
    gr_context *context = run->context;
    gr_program *program = context->program;
    put_values(run, arguments, count, false);
    gr_put_integer(context->writer, (int64_t)self->upvalues[1].bits);
    gr_bytes question = gr_written(context->writer);
    gr_bytes answer = safe_from_polls(run, gr_memo_get(&program->memo, question));
    if (!answer.start) {
        question.start = memcpy(gr_take(run, question.length), question.start, question.length);
        take_values(run, question, false);
        gr_any first = gr_call_any(run, self->upvalues[0], run->results, count);
        answer = put_values(run, run->count > 1 ? run->results : &first, run->count, true);
        gr_memo_put(context->task, program->pool, &program->memo, question, answer);
    }
    return take_values(run, answer, true);
}
