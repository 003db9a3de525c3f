/* table.sort. A rule may lean on the order in which Lua leaves equal elements, so this makes the
 * same comparisons: a quicksort on the median of the first, middle and last elements. (Only after a
 * very uneven split does Lua choose at random, and then no rule can rely on the order.) */
#include "script/native/runtime.h"

enum { FEW = 24 };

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

/* Equal integers cannot be told apart, so any method will do for them. */
static bool sort_few_integers(gr_any *items, size_t count) {
    uint64_t others = 0;
    for (size_t i = 0; i < count; i++) others |= items[i].tag ^ GR_INTEGER;
    if (others) return false;
    for (size_t i = 1; i < count; i++) {
        int64_t next = (int64_t)items[i].bits;
        size_t place = i;
        for (; place && (int64_t)items[place - 1].bits > next; place--)
            items[place].bits = items[place - 1].bits;
        items[place].bits = (uint64_t)next;
    }
    return true;
}

void gr_sort(gr_run *run, gr_any *items, size_t count, gr_any order) {
    if (count < 2 || (!order.tag && count <= FEW && sort_few_integers(items, count))) return;
    /* The order may be a builtin that sorts again, and builtins do not check the stack. */
    if ((const char *)__builtin_frame_address(0) < run->stack_floor) gr_give_up(run, GR_TOO_DEEP);
    sort_range(&(sorting){run, items, order}, 0, count - 1);
}
