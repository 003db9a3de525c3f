/* The order of a table's keys, for `pairs` and `next`. */
#include <stdlib.h>

#include "script/native/runtime.h"

enum { FEW_KEYS = 24 };

typedef __typeof__(*((gr_order *)NULL)->entries) entry;

/* 0 for a key that has no place in the order. */
static int rank_of(gr_any key) {
    return gr_is_number(key) ? 1 : gr_is_boolean(key) ? (int)key.tag : GR_IS_STRING(key) ? 4 : 0;
}

static int compare_keys(gr_any a, gr_any b) {
    if (rank_of(a) != rank_of(b)) return rank_of(a) - rank_of(b);
    if (gr_is_number(a)) return gr_compare_numbers(a, b);
    return GR_IS_STRING(a) ? gr_compare_bytes(a, b) : 0;
}

static int by_key(const void *a, const void *b) {
    return compare_keys(((const entry *)a)->key, ((const entry *)b)->key);
}

/* The first `sorted` are in order already. */
static void sort_entries(entry *entries, size_t sorted, size_t count) {
    if (count - sorted > FEW_KEYS) {
        qsort(entries, count, sizeof *entries, by_key);
        return;
    }
    for (size_t i = sorted; i < count; i++) {
        entry next = entries[i];
        size_t place = i;
        for (; place && compare_keys(entries[place - 1].key, next.key) > 0; place--)
            entries[place] = entries[place - 1];
        entries[place] = next;
    }
}

/* NULL if some key has no place in the order. */
static const gr_order *make_order(gr_run *run, const gr_table *table) {
    size_t most = 1 + (size_t)table->size + table->pair_count, count = 0;
    gr_order *order = gr_take(run, sizeof *order + most * sizeof(entry));
    gr_spend(run, 2 * most + 20 * (size_t)table->pair_count);
    const gr_any *from_zero = table->items - 1;
    for (size_t key = 0; key <= table->size; key++) {
        order->entries[count] = (entry){GR_INT(key), &from_zero[key]};
        count += from_zero[key].tag != GR_NIL;
    }
    size_t items = count;
    for (const gr_pair *pair = table->pairs; pair != table->pairs + table->pair_count; pair++) {
        if (!pair->value.tag) continue;
        if (!rank_of(pair->key)) return NULL;
        order->entries[count++] = (entry){pair->key, &pair->value};
    }
    sort_entries(order->entries, items, count);
    order->count = count;
    return order;
}

static const gr_order *renew_order(gr_run *run, gr_table *table) {
    const gr_order *order = make_order(run, table);
    if (!order) gr_give_up(run, GR_NO_ORDER);
    if (table->flags & GR_FROZEN) return order;
    table->order = order, table->flags &= ~GR_HAS_LOST_KEYS;
    gr_settle(table);
    return order;
}

const gr_order *gr_order_of(gr_run *run, gr_table *table) {
    if (table->metatable) gr_require(run, !gr_raw_get(table->metatable, GR_LITERAL("__pairs")).tag);
    return table->order && !(table->flags & GR_HAS_LOST_KEYS) ? table->order
                                                              : renew_order(run, table);
}

/* An order that still has removed keys will do, so a loop that empties a table sorts it once. */
gr_pair gr_next(gr_run *run, gr_table *table, gr_any key) {
    const gr_order *order = table->order ? table->order : renew_order(run, table);
    size_t low = 0, high = key.tag ? order->count : 0;
    if (key.tag && !rank_of(key)) gr_give_up(run, GR_NO_ORDER);
    gr_require(run, key.tag != GR_FLOAT || gr_raw_equal(key, key));
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_keys(order->entries[middle].key, key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (low < order->count && !order->entries[low].value->tag) low++, gr_spend(run, 1);
    return low < order->count ? (gr_pair){order->entries[low].key, *order->entries[low].value}
                              : (gr_pair){GR_NONE, GR_NONE};
}

void gr_freeze(gr_run *run, gr_table *table, bool is_traversed) {
    gr_has_holes(table); /* now, because it may change the flags */
    table->order = is_traversed ? make_order(run, table) : NULL;
    table->flags = (table->flags | GR_FROZEN) & ~GR_HAS_LOST_KEYS;
    gr_settle(table);
}
