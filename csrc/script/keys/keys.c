/* Only compiled values are taken apart, so a state that comes from Lua or from a store passes
 * through one, and has the same key as it has in a compiled rule. */
#include "script/keys/schema.h"

enum { SHORT_BYTES = GR_FIELD_BITS / 8, ROOM_ON_STACK = 8 << 10 };

/* For values outside any call of a rule. It must not share a rule's arena, because a store is saved
 * at a poll, which may be in the middle of a call. */
typedef struct {
    gr_run run;
    gr_context context;
    _Alignas(16) char room[ROOM_ON_STACK];
} brief_run;

static gr_run *begin_briefly(brief_run *self, gr_task *task, gr_writer *writer) {
    self->context = (gr_context){.writer = writer};
    gr_begin_run(&self->run, &self->context, task, &task->scratch);
    self->run.fuel = INT64_MAX;
    self->run.free = self->room, self->run.limit = self->room + sizeof self->room;
    return &self->run;
}

static uint64_t key_of_bytes(gr_task *task, gr_keys *keys, gr_bytes state) {
    if (state.length > SHORT_BYTES) {
        gr_work(task, state.length);
        return gr_first_key_of(GR_SHAPE_INTERNED) |
               gr_intern(task, keys->pool, &keys->interned, state.start, state.length);
    }
    uint64_t key = gr_first_key_of(GR_SHAPE_BYTES);
    for (size_t i = 0; i < state.length; i++) key |= (uint64_t)state.start[i] << 8 * i;
    return key;
}

/* A key has no room for the length of its bytes, but they say where they end. */
static gr_bytes bytes_of_key(const gr_keys *keys, uint64_t key, unsigned char *room) {
    gr_bytes state = {room, SHORT_BYTES};
    if (gr_is_interned(key)) {
        state.start = gr_interned(&keys->interned, (uint32_t)key, &state.length);
        return state;
    }
    for (size_t i = 0; i < SHORT_BYTES; i++) room[i] = (unsigned char)(key >> 8 * i);
    gr_bytes rest = state;
    gr_skip_values(&rest, 1);
    return (gr_bytes){room, SHORT_BYTES - rest.length};
}

static inline bool has_shape(gr_run *run, gr_keys *keys, gr_any state, uint64_t *key) {
    const gr_table *list = gr_table_in(state);
    if (state.tag != GR_TABLE) return GR_IS_STRING(state) && gr_take_apart(run, keys, state, key);
    bool is_short = gr_is_bare_list(list) && list->size - 1 < GR_LONGEST_LIST;
    return (is_short && gr_are_integers(list->items, list->size) &&
            gr_key_of_integers(list->items, list->size, key)) ||
           gr_take_apart(run, keys, state, key);
}

uint64_t gr_key_of_value(gr_run *run, gr_keys *keys, gr_any state) {
    uint64_t key;
    if (state.tag == GR_FLOAT && gr_is_exact_integer(gr_as_float(state)))
        state = GR_INT((int64_t)gr_as_float(state));
    if (state.tag == GR_INTEGER && gr_is_integer_key(state.bits)) return state.bits;
    if (has_shape(run, keys, state, &key)) return key;
    run->context->writer->bytes.count = 0;
    gr_put_value(run, state, false);
    return key_of_bytes(run->context->task, keys, gr_written(run->context->writer));
}

gr_any gr_value_of_key(gr_run *run, const gr_keys *keys, uint64_t key) {
    if (gr_is_integer_key(key)) return GR_INT(key);
    size_t shape = gr_shape_of_key(key);
    if (shape - 1 < GR_LONGEST_LIST) {
        gr_any list = gr_new_table(run, shape, 0), *items = gr_table_in(list)->items;
        unsigned bits = gr_bits_per_field(shape);
        gr_table_in(list)->size = (uint32_t)shape;
        for (uint64_t mask = ((uint64_t)1 << bits) - 1; shape-- > 0; key >>= bits)
            items[shape] = GR_INT(key & mask);
        return list;
    }
    if (shape != GR_SHAPE_BYTES && shape != GR_SHAPE_INTERNED)
        return gr_unpack_key(run, keys->schema, key);
    unsigned char room[SHORT_BYTES];
    gr_bytes state = bytes_of_key(keys, key, room);
    run->fuel -= 5 * (int64_t)state.length;
    if (*state.start >= GR_TAKEN_APART) return gr_unpack_bytes(run, keys->schema, state);
    state = gr_safe_from_polls(run, state);
    return gr_take_value(run, &state);
}

uint64_t gr_key_of(gr_task *task, gr_keys *keys, gr_bytes state) {
    if (state.length > GR_LONGEST_TAKEN_APART) return key_of_bytes(task, keys, state);
    brief_run brief;
    gr_run *run = begin_briefly(&brief, task, NULL);
    gr_bytes rest = state;
    gr_any value = gr_take_value(run, &rest);
    uint64_t key = value.bits;
    bool has_key =
        value.tag == GR_INTEGER ? gr_is_integer_key(key) : has_shape(run, keys, value, &key);
    gr_free_arena(run);
    return has_key ? key : key_of_bytes(task, keys, state);
}

gr_bytes gr_state_of(const gr_keys *keys, uint64_t key, gr_writer *writer) {
    if (gr_is_interned(key)) {
        gr_bytes state = bytes_of_key(keys, key, NULL);
        if (*state.start < GR_TAKEN_APART) return state;
    }
    brief_run brief;
    gr_run *run = begin_briefly(&brief, writer->task, writer);
    writer->bytes.count = 0;
    gr_put_value(run, gr_value_of_key(run, keys, key), false);
    gr_free_arena(run);
    return gr_written(writer);
}
