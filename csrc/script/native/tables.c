/* Tables, with __index and __newindex. */
#include <math.h>

#include "script/native/runtime.h"

/* A key at most GAP past the last item becomes an item. More than FEW_PAIRS get an index. */
enum { GAP = 32, FEW_PAIRS = 8, FIRST_ITEMS = 8, FIRST_PAIRS = 4, LONGEST_CHAIN = 100 };

static const uint64_t AMONG_PAIRS = (uint64_t)1 << 32; /* a cursor from here on is past the items */

static inline gr_table *new_table(gr_run *run, size_t room) {
    gr_table *table = (gr_table *)gr_take_values(
        run, (sizeof *table + sizeof(gr_any) - 1) / sizeof(gr_any) + room);
    *table = (gr_table){.items = (gr_any *)(table + 1), .room = (uint32_t)room};
    return table;
}

static inline bool is_same_key(gr_any a, gr_any b) {
    return a.tag == b.tag &&
           (a.bits == b.bits || ((uint8_t)a.tag == GR_LONG_STRING && gr_raw_equal(a, b)));
}

static inline size_t hash_of(gr_any key) {
    if ((uint8_t)key.tag == GR_LONG_STRING) return gr_hash_bytes(gr_pointer_in(key), key.tag >> 8);
    return (size_t)(gr_mix(key.tag * 0x9e3779b97f4a7c15U, key.bits) >> 32);
}

/* The slot of the index that holds a key, or the free one where it belongs. */
static inline uint32_t *slot_for(const gr_table *table, gr_any key) {
    size_t mask = 2 * (size_t)table->pair_room - 1, slot = hash_of(key) & mask;
    while (table->index[slot] && !is_same_key(table->pairs[table->index[slot] - 1].key, key))
        slot = (slot + 1) & mask;
    return &table->index[slot];
}

GR_INLINE gr_pair *find_pair(const gr_table *table, gr_any key) {
    if (table->index) {
        uint32_t place = *slot_for(table, key);
        return place ? &table->pairs[place - 1] : NULL;
    }
    gr_pair *pair = table->pairs;
    if (GR_UNLIKELY((uint8_t)key.tag == GR_LONG_STRING)) {
        for (uint32_t left = table->pair_count; left; left--, pair++)
            if (is_same_key(pair->key, key)) return pair;
        return NULL;
    }
    for (uint32_t left = table->pair_count; left; left--, pair++)
        if (pair->key.bits == key.bits && pair->key.tag == key.tag) return pair;
    return NULL;
}

static inline void push_pair(gr_table *table, gr_pair pair) {
    table->pairs[table->pair_count++] = pair;
    if (table->index) *slot_for(table, pair.key) = table->pair_count;
}

/* Moves the pairs that were not removed to new room for at least `least`. */
static void make_room_for_pairs(gr_run *run, gr_table *table, size_t least) {
    const gr_pair *old = table->pairs;
    size_t count = table->pair_count, room = FEW_PAIRS;
    for (size_t i = 0; i < count; i++) least += old[i].value.tag ? 2 : 0;
    while (room < least) room *= 2;
    if (count == FEW_PAIRS && room > FEW_PAIRS) room *= 2; /* it is a set, which grows fast */
    table->pairs = (gr_pair *)gr_take_values(run, 2 * room);
    table->pair_count = 0, table->pair_room = (uint32_t)room;
    size_t index_bytes = 2 * room * sizeof(uint32_t);
    table->index = room > FEW_PAIRS ? memset(gr_take(run, index_bytes), 0, index_bytes) : NULL;
    for (size_t i = 0; i < count; i++)
        if (old[i].value.tag) push_pair(table, old[i]);
}

gr_any gr_new_table(gr_run *run, size_t items, size_t pairs) {
    gr_table *table = new_table(run, items || pairs ? items : FIRST_ITEMS);
    if (pairs > FEW_PAIRS) {
        make_room_for_pairs(run, table, pairs);
    } else if (pairs) {
        table->pair_room = pairs > FIRST_PAIRS ? FEW_PAIRS : FIRST_PAIRS;
        table->pairs = (gr_pair *)gr_take_values(run, 2 * (size_t)table->pair_room);
    }
    return GR_ANY(GR_TABLE, table);
}

static inline void trim(gr_table *table) {
    while (table->size && !table->items[table->size - 1].tag) table->size--;
}

gr_any gr_new_list(gr_run *run, const gr_any *values, size_t count) {
    gr_table *table = new_table(run, count ? count : FIRST_ITEMS);
    gr_any *items = table->items;
    bool has_nil = false;
    for (size_t i = 0; i < count; i++) {
        items[i].tag = values[i].tag, items[i].bits = values[i].bits;
        has_nil |= !values[i].tag;
    }
    table->size = (uint32_t)count;
    if (has_nil) table->flags = GR_MAY_HAVE_HOLES, trim(table);
    return GR_ANY(GR_TABLE, table);
}

void gr_set_items(gr_run *run, gr_any table, size_t after, const gr_any *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        gr_raw_set(run, gr_table_in(table), GR_INT(after + i + 1), values[i]);
}

static inline gr_any as_key(gr_any key) {
    return key.tag == GR_FLOAT ? gr_integer_if_whole(gr_as_float(key)) : key;
}

static inline bool is_item(const gr_table *table, gr_any key) {
    return key.tag == GR_INTEGER && key.bits - 1 < table->size;
}

GR_INLINE gr_any raw_get(const gr_table *table, gr_any key) {
    key = as_key(key);
    if (is_item(table, key)) return table->items[key.bits - 1];
    const gr_pair *pair = find_pair(table, key);
    return pair ? pair->value : GR_NONE;
}

gr_any gr_raw_get(const gr_table *table, gr_any key) { return raw_get(table, key); }

static inline void set_pair(gr_table *table, gr_pair *pair, gr_any value) {
    if (pair->key.tag == GR_INTEGER && (int64_t)pair->key.bits > 0) {
        table->strays += (value.tag != GR_NIL) - (pair->value.tag != GR_NIL);
        table->flags = (table->flags & ~GR_HAS_STRAYS) | (table->strays ? GR_HAS_STRAYS : 0);
    }
    pair->value = value;
}

static inline void push_item(gr_run *run, gr_table *table, gr_any value) {
    if (table->size == table->room) {
        size_t room = 2 * (size_t)table->room + FIRST_ITEMS;
        table->items = memcpy(gr_take_values(run, room), table->items, table->size * sizeof value);
        table->room = (uint32_t)room;
    }
    table->items[table->size++] = value;
    if (!value.tag) table->flags |= GR_MAY_HAVE_HOLES;
}

/* Takes out the stray that follows the last item, if there is one. Its pair gets a key that no
 * value has, so that it is never found again. */
static inline gr_any take_next_stray(gr_table *table) {
    gr_pair *pair = table->strays ? find_pair(table, GR_INT(table->size + 1)) : NULL;
    gr_any value = pair ? pair->value : GR_NONE;
    if (pair) set_pair(table, pair, GR_NONE), pair->key = GR_ANY(GR_OPAQUE, 0);
    return value;
}

static void extend_items(gr_run *run, gr_table *table, uint64_t key, gr_any value) {
    while (table->size + 1 < key) push_item(run, table, take_next_stray(table));
    for (; value.tag; value = take_next_stray(table)) push_item(run, table, value);
}

void gr_raw_set(gr_run *run, gr_table *table, gr_any key, gr_any value) {
    if (table->flags & GR_FROZEN) gr_give_up(run, GR_WRITES_CAPTURED);
    key = as_key(key);
    gr_require(run, key.tag && !(key.tag == GR_FLOAT && isnan(gr_as_float(key))));
    if (is_item(table, key)) {
        table->items[key.bits - 1] = value;
        if (!value.tag && key.bits < table->size) table->flags |= GR_MAY_HAVE_HOLES;
        trim(table);
        return;
    }
    /* A traversal may remove a key and put it back, and must then neither miss a key nor meet one
     * twice. So a pair stays a pair where it can, and a key that may have been an item is one. */
    bool is_next = key.tag == GR_INTEGER && key.bits - 1 == table->size;
    bool is_near = key.tag == GR_INTEGER &&
                   (key.bits - 1 < (uint64_t)table->size + GAP || key.bits - 1 < table->room);
    gr_pair *pair = is_next ? NULL : find_pair(table, key);
    if (is_near && value.tag && !pair) {
        extend_items(run, table, key.bits, value);
    } else if (pair) {
        set_pair(table, pair, value);
    } else if (value.tag) {
        if (table->pair_count == table->pair_room) make_room_for_pairs(run, table, 0);
        push_pair(table, (gr_pair){key, GR_NONE});
        set_pair(table, &table->pairs[table->pair_count - 1], value);
    }
}

bool gr_has_holes(gr_table *table) {
    if (!(table->flags & GR_MAY_HAVE_HOLES)) return false;
    for (size_t i = 0; i < table->size; i++)
        if (!table->items[i].tag) return true;
    table->flags &= ~GR_MAY_HAVE_HOLES;
    return false;
}

/* With holes a table has several borders, and which one Lua finds depends on the table's history.
 */
size_t gr_raw_length(gr_run *run, gr_table *table) {
    if (table->strays || gr_has_holes(table)) gr_give_up(run, GR_HOLES);
    return table->size;
}

gr_any gr_metafield(gr_any value, gr_any name) {
    return value.tag == GR_TABLE && gr_table_in(value)->metatable
               ? raw_get(gr_table_in(value)->metatable, name)
               : GR_NONE;
}

gr_any gr_length_of(gr_run *run, gr_any value) {
    if (GR_IS_STRING(value)) return GR_INT(gr_string_length(value));
    if (value.tag != GR_TABLE) gr_refuse(run, value);
    if (gr_table_in(value)->metatable && gr_metafield(value, GR_LITERAL("__len")).tag)
        return gr_meta_length(run, value);
    return GR_INT(gr_raw_length(run, gr_table_in(value)));
}

static gr_any inherited(gr_run *run, gr_any table, gr_any key) {
    for (size_t links = 0; links < LONGEST_CHAIN; links++) {
        gr_any parent = gr_metafield(table, GR_LITERAL("__index"));
        if (parent.tag == GR_FUNCTION) return gr_call_any(run, parent, (gr_any[]){table, key}, 2);
        if (!parent.tag) return GR_NONE;
        if (parent.tag != GR_TABLE) gr_refuse(run, parent);
        table = parent;
        gr_any value = gr_raw_get(gr_table_in(table), key);
        if (value.tag) return value;
    }
    gr_give_up(run, GR_LEFT_TO_LUA);
}

gr_any gr_get(gr_run *run, gr_any table, gr_any key) {
    if (table.tag != GR_TABLE) gr_refuse(run, table);
    gr_any value = raw_get(gr_table_in(table), key);
    return value.tag || !gr_table_in(table)->metatable ? value : inherited(run, table, key);
}

void gr_set(gr_run *run, gr_any table, const gr_pair *pair) {
    for (size_t links = 0;; links++) {
        if (table.tag != GR_TABLE) gr_refuse(run, table);
        if (GR_LIKELY(!gr_table_in(table)->metatable)) break;
        gr_any handler = gr_metafield(table, GR_LITERAL("__newindex"));
        if (!handler.tag || gr_raw_get(gr_table_in(table), pair->key).tag) break;
        if (handler.tag == GR_FUNCTION) {
            gr_call_any(run, handler, (gr_any[]){table, pair->key, pair->value}, 3);
            return;
        }
        gr_require(run, links < LONGEST_CHAIN);
        table = handler;
    }
    gr_raw_set(run, gr_table_in(table), pair->key, pair->value);
}

const gr_pair *gr_next_pair(gr_run *run, gr_any table, uint64_t *cursor) {
    const gr_table *source = gr_table_in(table);
    for (uint64_t place = *cursor; place < source->size; place++) {
        const gr_any *value = &source->items[place];
        if (!value->tag) continue;
        gr_pair *item = &run->context->item;
        item->key.tag = GR_INTEGER, item->key.bits = *cursor = place + 1;
        item->value.tag = value->tag, item->value.bits = value->bits;
        return item;
    }
    if (*cursor < AMONG_PAIRS) *cursor = AMONG_PAIRS;
    while (*cursor - AMONG_PAIRS < source->pair_count) {
        const gr_pair *pair = &source->pairs[(*cursor)++ - AMONG_PAIRS];
        if (pair->value.tag) return pair;
    }
    return NULL;
}

/* A removed key may have been the last item, or a pair. If it could be either, Lua must decide. */
uint64_t gr_cursor_after(gr_run *run, const gr_table *table, gr_any key) {
    if (!key.tag) return 0;
    gr_require(run, key.tag != GR_FLOAT || as_key(key).tag == GR_FLOAT);
    if (is_item(table, key)) return key.bits;
    const gr_pair *pair = find_pair(table, key);
    bool may_be_trimmed =
        key.tag == GR_INTEGER && key.bits - 1 < table->room && !(pair && pair->value.tag);
    gr_require(run, may_be_trimmed != (pair != NULL));
    return pair ? AMONG_PAIRS + (uint64_t)(pair - table->pairs) + 1 : AMONG_PAIRS;
}
