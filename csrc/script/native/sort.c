/* table.sort. A rule may lean on the order in which Lua leaves equal elements, so this makes the
 * same comparisons: a quicksort on the median of the first, middle and last elements. (Only after a
 * very uneven split does Lua choose at random, and then no rule can rely on the order.) */
#include "script/native/runtime.h"

enum { FEW = 12 };

typedef struct {
    gr_run *run;
    gr_any *items;
    gr_any order;
} sorting;

static inline bool is_before(const sorting *sort, gr_any a, gr_any b) {
    const gr_closure *order = gr_closure_in(sort->order);
    if (sort->order.tag) return GR_IS_TRUE(order->code(sort->run, order, (gr_any[]){a, b}, 2));
    if (a.tag == GR_INTEGER && b.tag == GR_INTEGER) return (int64_t)a.bits < (int64_t)b.bits;
    return gr_less(sort->run, a, b, false);
}

static inline void exchange(gr_any *a, gr_any *b) {
    gr_any held = *a;
    *a = *b, *b = held;
}

static inline bool exchange_if_before(const sorting *sort, size_t later, size_t earlier) {
    if (!is_before(sort, sort->items[later], sort->items[earlier])) return false;
    exchange(&sort->items[later], &sort->items[earlier]);
    return true;
}

/* The pivot waits beside the last element. A scan that would pass the ends shows the order to be
 * inconsistent. */
static size_t split(const sorting *sort, size_t first, size_t last) {
    gr_any *items = sort->items, pivot = items[last - 1];
    size_t up = first, down = last - 1;
    while (true) {
        for (up++; is_before(sort, items[up], pivot); up++) gr_require(sort->run, up < last - 1);
        for (down--; is_before(sort, pivot, items[down]); down--) gr_require(sort->run, down >= up);
        if (down < up) break;
        exchange(&items[up], &items[down]);
    }
    exchange(&items[up], &items[last - 1]);
    return up;
}

/* Recurses into the smaller side only, so the depth is logarithmic. */
static void sort_range(const sorting *sort, size_t first, size_t last) {
    while (first < last) {
        gr_spend(sort->run, 5 * (last - first));
        exchange_if_before(sort, last, first);
        if (last - first == 1) return;
        size_t middle = (first + last) / 2;
        if (!exchange_if_before(sort, middle, first)) exchange_if_before(sort, last, middle);
        if (last - first == 2) return;
        exchange(&sort->items[middle], &sort->items[last - 1]);
        size_t pivot = split(sort, first, last);
        if (pivot - first < last - pivot) {
            sort_range(sort, first, pivot - 1);
            first = pivot + 1;
        } else {
            sort_range(sort, pivot + 1, last);
            last = pivot - 1;
        }
    }
}

/* The list is frozen meanwhile, so that the order cannot move its items. */
void gr_sort(gr_run *run, gr_table *table, gr_any order) {
    gr_require(run, !gr_metafield(GR_ANY(GR_TABLE, table), GR_LITERAL("__len")).tag);
    size_t count = gr_raw_length(run, table);
    if (count < 2) return;
    if (order.tag && order.tag != GR_FUNCTION) gr_refuse(run, order);
    if (table->flags & GR_FROZEN) gr_give_up(run, GR_WRITES_CAPTURED);
    table->flags |= GR_FROZEN, table->writable = 0;
    gr_nest(run);
    sort_range(&(sorting){run, table->items, order}, 0, count - 1);
    run->context->nesting--;
    table->flags &= ~GR_FROZEN;
    gr_settle(table);
}

/* Equal integers cannot be told apart, so any method will do for them. This is insertion with no
 * branch, which for a known count is all in registers. */
GR_INLINE void sort_few(gr_run *run, gr_table *table, size_t count) {
    gr_any *items = table->items;
    int64_t sorted[FEW];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        if (items[i].tag != GR_INTEGER) {
            gr_sort(run, table, GR_NONE);
            return;
        }
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        int64_t next = (int64_t)items[i].bits;
#pragma GCC unroll 8
        for (size_t place = i; place; place--) {
            int64_t before = sorted[place - 1];
            sorted[place] = before > next ? before : next, next = before > next ? next : before;
        }
        sorted[0] = next;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) items[i].bits = (uint64_t)sorted[i];
}

#define SORT_OF(count)                                                                             \
    static void sort_##count(gr_run *run, gr_table *table) { sort_few(run, table, count); }
SORT_OF(2)
SORT_OF(3)
SORT_OF(4)
SORT_OF(5)
SORT_OF(6)

static void sort_any_few(gr_run *run, gr_table *table) { sort_few(run, table, table->size); }

void gr_sort_plainly(gr_run *run, gr_table *table) {
    static void (*const by_length[])(gr_run *, gr_table *) = {
        sort_any_few, sort_any_few, sort_2, sort_3, sort_4, sort_5, sort_6};
    if (!table->writable || table->size > FEW)
        gr_sort(run, table, GR_NONE);
    else
        by_length[table->size < sizeof by_length / sizeof *by_length ? table->size : 0](run, table);
}
