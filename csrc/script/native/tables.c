/* Tables, with __index and __newindex. */
#include <math.h>

#include "script/native/runtime.h"

/* A key at most GAP past the last item becomes an item. More than FEW_PAIRS get an index. */
enum { GAP = 64, FEW_PAIRS = 8, FIRST_ITEMS = 16, FIRST_PAIRS = 4, LONGEST_CHAIN = 100 };

enum { HEAD = (sizeof(gr_table) + sizeof(gr_any) - 1) / sizeof(gr_any) + 1 };

/* The value of the key 0 lies between a table and its first items. */
GR_INLINE gr_table *table_at(gr_any *start, size_t room) {
    gr_table *table = memset(start, 0, HEAD * sizeof *start);
    table->items = start + HEAD, table->room = (uint32_t)room, table->writable = (uint32_t)room + 1;
    return table;
}

GR_INLINE gr_table *new_table(gr_run *run, size_t room) {
    return table_at(gr_take_values(run, HEAD + room), room);
}

__attribute__((noinline)) static gr_table *new_table_in_new_chunk(gr_run *run) {
    return new_table(run, FIRST_ITEMS);
}

/* It saves no registers, as gr_new_table must. */
gr_table *gr_new_empty_table(gr_run *run) {
    gr_any *start = (gr_any *)run->free;
    if ((size_t)(run->limit - run->free) < (HEAD + FIRST_ITEMS) * sizeof *start)
        return new_table_in_new_chunk(run);
    run->free = (char *)(start + HEAD + FIRST_ITEMS);
    return table_at(start, FIRST_ITEMS);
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

void gr_add_pair(gr_table *table, gr_any name, gr_any value) {
    push_pair(table, (gr_pair){name, value});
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

GR_INLINE gr_any list_at(gr_any *start, const gr_any *values, size_t count, size_t room) {
    gr_table *table = table_at(start, room);
    bool has_nil = false;
    for (size_t i = 0; i < count; i++) {
        start[HEAD + i].tag = values[i].tag, start[HEAD + i].bits = values[i].bits;
        has_nil |= !values[i].tag;
    }
    table->size = (uint32_t)count;
    if (has_nil) table->flags = GR_MAY_HAVE_HOLES, trim(table);
    return GR_ANY(GR_TABLE, table);
}

__attribute__((noinline)) static gr_any new_list(gr_run *run, const gr_any *values, size_t count) {
    size_t room = count ? count : FIRST_ITEMS;
    return list_at(gr_take_values(run, HEAD + room), values, count, room);
}

/* Most lists are pairs. */
gr_any gr_new_list(gr_run *run, const gr_any *values, size_t count) {
    gr_any *start = (gr_any *)run->free;
    if (count != 2 || (size_t)(run->limit - run->free) < (HEAD + 2) * sizeof *start)
        return new_list(run, values, count);
    run->free = (char *)(start + HEAD + 2);
    return list_at(start, values, 2, 2);
}

void gr_set_items(gr_run *run, gr_table *table, size_t after, const gr_any *values, size_t count) {
    for (size_t i = 0; i < count; i++) gr_raw_set(run, table, GR_INT(after + i + 1), values[i]);
}

static inline gr_any as_key(gr_any key) {
    return key.tag == GR_FLOAT ? gr_integer_if_whole(gr_as_float(key)) : key;
}

/* Where the value of a key lies, or NULL. It may be nil there. */
GR_INLINE gr_any *place_of(const gr_table *table, gr_any key) {
    if (key.tag == GR_INTEGER && key.bits <= table->size) return table->items + key.bits - 1;
    gr_pair *pair = find_pair(table, key);
    return pair ? &pair->value : NULL;
}

GR_INLINE gr_any raw_get(const gr_table *table, gr_any key) {
    const gr_any *place = place_of(table, as_key(key));
    return place ? *place : GR_NONE;
}

gr_any gr_raw_get(const gr_table *table, gr_any key) { return raw_get(table, key); }

static inline bool is_positive(gr_any key) {
    return key.tag == GR_INTEGER && (int64_t)key.bits > 0;
}

static void make_room_for_items(gr_run *run, gr_table *table, size_t least) {
    size_t room = 4 * (size_t)table->room < least ? least + FIRST_ITEMS : 4 * (size_t)table->room;
    if (room > 1 << 16 && least < room / 2) room /= 2;
    gr_any *start = gr_take_values(run, room + 1);
    memcpy(start, table->items - 1, (table->size + 1) * sizeof *start);
    table->items = start + 1, table->room = (uint32_t)room;
}

/* Makes items of the keys up to `last`, which then has no value yet. */
static inline void extend_items(gr_run *run, gr_table *table, size_t last) {
    if (last > table->room) make_room_for_items(run, table, last);
    if (last > table->size + 1) table->flags |= GR_MAY_HAVE_HOLES;
    for (size_t i = table->size; i < last; i++) table->items[i] = GR_NONE;
    table->size = (uint32_t)last;
}

/* Makes items of the strays that are now among the items or follow them at once. Their pairs get a
 * key that no value has, so that they are never found again. */
static void take_in_strays(gr_run *run, gr_table *table, size_t old_size) {
    for (size_t key = old_size + 1; key <= table->size + 1; key++) {
        gr_pair *pair = find_pair(table, GR_INT(key));
        if (!pair) continue;
        if (pair->value.tag && key > table->size) extend_items(run, table, key);
        if (pair->value.tag) table->items[key - 1] = pair->value;
        *pair = (gr_pair){GR_ANY(GR_OPAQUE, 0), GR_NONE};
    }
}

static void add_key(gr_run *run, gr_table *table, gr_any key, gr_any value) {
    size_t size = table->size;
    if (is_positive(key) && (key.bits <= size + GAP || key.bits <= table->room)) {
        extend_items(run, table, key.bits);
        table->items[key.bits - 1] = value;
        if (table->flags & GR_HAS_STRAYS) take_in_strays(run, table, size);
        return;
    }
    gr_require(run, key.tag && !(key.tag == GR_FLOAT && isnan(gr_as_float(key))));
    if (table->pair_count == table->pair_room) make_room_for_pairs(run, table, 0);
    push_pair(table, (gr_pair){key, value});
    if (is_positive(key)) table->flags |= GR_HAS_STRAYS;
}

void gr_raw_set(gr_run *run, gr_table *table, gr_any key, gr_any value) {
    if (table->flags & GR_FROZEN) gr_give_up(run, GR_WRITES_CAPTURED);
    key = as_key(key);
    gr_any *place = place_of(table, key);
    if (place && place->tag) {
        *place = value;
        if (value.tag) return;
        table->flags |= GR_HAS_LOST_KEYS;
        if (!is_positive(key) || key.bits > table->size) return;
        if (key.bits < table->size) table->flags |= GR_MAY_HAVE_HOLES;
        trim(table);
    } else if (value.tag) {
        if (place)
            *place = value;
        else
            add_key(run, table, key, value);
        table->order = NULL;
        gr_settle(table);
    } else {
        gr_require(run, key.tag && !(key.tag == GR_FLOAT && isnan(gr_as_float(key))));
    }
}

bool gr_has_pairs(const gr_table *table) {
    for (size_t i = 0; i < table->pair_count; i++)
        if (table->pairs[i].value.tag) return true;
    return false;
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
    for (size_t i = 0; table->flags & GR_HAS_STRAYS && i < table->pair_count; i++)
        if (table->pairs[i].value.tag && is_positive(table->pairs[i].key))
            gr_give_up(run, GR_HOLES);
    if (gr_has_holes(table)) gr_give_up(run, GR_HOLES);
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
        if (parent.tag == GR_FUNCTION)
            return gr_call_nested(run, parent, (gr_any[]){table, key}, 2);
        if (!parent.tag) return GR_NONE;
        if (parent.tag != GR_TABLE) gr_refuse(run, parent);
        table = parent;
        gr_any value = gr_raw_get(gr_table_in(table), key);
        if (value.tag) return value;
    }
    gr_give_up(run, GR_LEFT_TO_LUA);
}

gr_any gr_get(gr_run *run, gr_table *table, gr_any key) {
    gr_any value = raw_get(table, key);
    return value.tag || !table->metatable ? value : inherited(run, GR_ANY(GR_TABLE, table), key);
}

gr_any gr_get_field(gr_run *run, gr_table *table, gr_any name) {
    const gr_pair *pair = table->pairs;
    for (uint32_t left = table->index ? 0 : table->pair_count; left; left--, pair++)
        if (pair->key.tag == name.tag && pair->key.bits == name.bits && pair->value.tag)
            return pair->value;
    return gr_get(run, table, name);
}

void gr_set(gr_run *run, gr_table *table, gr_any key, gr_any value) {
    if (key.tag == GR_INTEGER && value.tag && key.bits < table->writable &&
        key.bits > table->size) {
        extend_items(run, table, key.bits);
        table->items[key.bits - 1] = value;
        return;
    }
    for (size_t links = 0; GR_UNLIKELY(table->metatable); links++) {
        gr_any handler = raw_get(table->metatable, GR_LITERAL("__newindex"));
        if (!handler.tag || gr_raw_get(table, key).tag) break;
        if (handler.tag == GR_FUNCTION) {
            gr_call_nested(run, handler, (gr_any[]){GR_ANY(GR_TABLE, table), key, value}, 3);
            return;
        }
        if (handler.tag != GR_TABLE) gr_refuse(run, handler);
        gr_require(run, links < LONGEST_CHAIN);
        table = gr_table_in(handler);
    }
    gr_raw_set(run, table, key, value);
}

/* Copies the items in one go, holes and all, if the other table has room and no positive keys yet.
 */
GR_INLINE bool copy_to_empty(gr_run *run, const gr_table *from, gr_table *to) {
    size_t size = from->size;
    if (to->size || size >= to->writable) return false;
    gr_any *item = to->items;
    to->size = (uint32_t)size, to->flags |= from->flags & GR_MAY_HAVE_HOLES;
    for (const gr_any *next = from->items, *end = next + size; next < end; next++, item++) {
        __asm__("" : "+r"(item)); /* or gcc calls memcpy, which is slower for so few */
        memcpy(item, next, sizeof *item);
    }
    run->fuel -= (int64_t)size;
    return true;
}

static void make_room_for_copy(gr_run *run, const gr_table *from, gr_table *to) {
    if (to->writable && from->size > to->room)
        make_room_for_items(run, to, from->size), gr_settle(to);
}

__attribute__((noinline)) static void copy_items(gr_run *run, gr_table *from, gr_table *to) {
    make_room_for_copy(run, from, to);
    if (!(from->flags & GR_MAY_HAVE_HOLES) && copy_to_empty(run, from, to)) return;
    for (size_t i = 0; i < from->size && from->items[i].tag; i++)
        gr_spend(run, 5), gr_raw_set(run, to, GR_INT(i + 1), from->items[i]);
}

void gr_copy_items(gr_run *run, gr_table *from, gr_table *to) {
    if (from->flags & GR_MAY_HAVE_HOLES || !copy_to_empty(run, from, to)) copy_items(run, from, to);
}

void gr_copy_pairs(gr_run *run, gr_table *from, gr_table *to) {
    make_room_for_copy(run, from, to);
    size_t last = copy_to_empty(run, from, to) ? 0 : from->size;
    gr_spend(run, last + 10 * (size_t)from->pair_count);
    for (size_t key = 0; key <= last; key++) {
        gr_any value = (from->items - 1)[key];
        if (value.tag) gr_raw_set(run, to, GR_INT(key), value);
    }
    for (size_t i = 0; i < from->pair_count; i++)
        if (from->pairs[i].value.tag) gr_raw_set(run, to, from->pairs[i].key, from->pairs[i].value);
}
