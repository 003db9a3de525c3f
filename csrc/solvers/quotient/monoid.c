#include "solvers/quotient/monoid.h"

#include <string.h>

#include "base/bits.h"
#include "base/map.h"

void gr_multiply_all(const gr_monoid *monoid, gr_element x, size_t count, gr_element *products) {
    const gr_element *times = monoid->times, *stem = monoid->stem;
    const uint32_t *last = monoid->last;
    size_t order = monoid->order;
    products[0] = x;
    for (size_t y = 1; y < count; y++) products[y] = times[last[y] * order + products[stem[y]]];
}

size_t gr_order_with(const gr_monoid *monoid, size_t generator_count) {
    if (generator_count == monoid->generator_count) return monoid->order;
    return monoid->times[generator_count * monoid->order];
}

static size_t table_bytes(size_t order, size_t generator_count) {
    return order * ((generator_count + 2) * sizeof(gr_element) + sizeof(bool));
}

static gr_monoid *new_monoid(gr_task *task, gr_pool *pool, size_t order, size_t generator_count) {
    gr_monoid *monoid =
        gr_alloc(task, pool, 1, sizeof *monoid + table_bytes(order, generator_count));
    gr_element *times = (gr_element *)(monoid + 1), *stem = times + generator_count * order;
    *monoid =
        (gr_monoid){order, generator_count, times, stem, stem + order, (bool *)(stem + 2 * order)};
    return monoid;
}

gr_monoid *gr_trivial_monoid(gr_task *task, gr_pool *pool) { return new_monoid(task, pool, 1, 0); }

gr_monoid *gr_copy_monoid(gr_task *task, gr_pool *pool, const gr_monoid *monoid) {
    gr_monoid *copy = new_monoid(task, pool, monoid->order, monoid->generator_count);
    memcpy(copy->times, monoid->times, table_bytes(monoid->order, monoid->generator_count));
    return copy;
}

/* States in classes, which are numbered from 0 once they have been split. */
typedef struct {
    size_t state_count, class_count;
    uint32_t *classes, *split;
    uint32_t *slots; /* a hash table: the first state of a new class, plus one */
    size_t slot_count;
} partition;

/* Parts the states that `map` takes to different classes. Returns whether there were any. */
static bool split_by(partition *states, const uint32_t *map) {
    uint32_t *old = states->classes, *split = states->split, *slots = states->slots, count = 0;
    size_t mask = states->slot_count - 1;
    memset(slots, 0, states->slot_count * sizeof *slots);
    for (uint32_t state = 0; state < states->state_count; state++) {
        uint32_t own = old[state], next = old[map[state]];
        size_t at = gr_mix(0, (uint64_t)own << 32 | next) >> 32 & mask;
        while (slots[at] && (old[slots[at] - 1] != own || old[map[slots[at] - 1]] != next))
            at = (at + 1) & mask;
        if (!slots[at]) slots[at] = state + 1, split[state] = count++;
        split[state] = split[slots[at] - 1];
    }
    bool has_grown = count > states->class_count;
    states->classes = split, states->split = old, states->class_count = count;
    return has_grown;
}

/* Splits by a map, its square, its fourth power and so on, until the map respects the classes.
 * Since the maps commute, those that respected them before still do. */
static void make_respected(gr_effort *effort, partition *states, const uint32_t *map,
                           uint32_t *spare) {
    size_t count = states->state_count;
    for (size_t round = 0;; round++) {
        gr_spend(effort, 100 + 8 * count);
        if (!split_by(states, map)) return;
        uint32_t *square = spare + round % 2 * count;
        for (size_t state = 0; state < count; state++) square[state] = map[map[state]];
        map = square;
    }
}

typedef struct {
    uint32_t state; /* one of its class */
    gr_element stem;
    uint32_t last;
} found_element;

/* Numbers the classes that words reach, and lists the maps that are needed for it. */
static gr_monoid *number_classes(gr_effort *effort, gr_action action, const partition *states,
                                 uint32_t *labels) {
    gr_task *task = effort->task;
    const uint32_t *classes = states->classes;
    found_element *found = gr_alloc(task, &task->scratch, states->class_count, sizeof *found);
    const uint32_t **needed = gr_alloc(task, &task->scratch, action.map_count, sizeof(uint32_t *));
    gr_element *element_of = states->split;
    memset(element_of, 0xff, states->class_count * sizeof *element_of);
    element_of[classes[0]] = 0;
    uint32_t order = 1, generator_count = 0;
    for (size_t i = 0; i < action.map_count; i++) {
        const uint32_t *map = action.maps + i * action.state_count;
        if (element_of[classes[map[0]]] != GR_NO_ELEMENT) continue;
        for (gr_element x = 0; x < order; x++) {
            uint32_t next = map[found[x].state];
            if (element_of[classes[next]] != GR_NO_ELEMENT) continue;
            element_of[classes[next]] = order;
            found[order++] = (found_element){next, x, generator_count};
        }
        needed[generator_count++] = map;
    }

    gr_monoid *monoid = new_monoid(task, &task->scratch, order, generator_count);
    for (size_t x = 0; x < order; x++) {
        monoid->stem[x] = found[x].stem;
        monoid->last[x] = found[x].last;
        monoid->is_losing[x] = labels[found[x].state] & 1;
        for (size_t i = 0; i < generator_count; i++)
            monoid->times[i * order + x] = element_of[classes[needed[i][found[x].state]]];
    }
    for (size_t state = 0; state < action.state_count; state++)
        labels[state] = element_of[classes[state]];
    gr_free(&task->scratch, (void *)needed);
    gr_free(&task->scratch, found);
    return monoid;
}

gr_monoid *gr_reduce_action(gr_effort *effort, gr_action action, uint32_t *labels) {
    gr_task *task = effort->task;
    size_t count = action.state_count, slot_count = (size_t)4 << gr_highest(count);
    uint32_t *block = gr_alloc(task, &task->scratch, 4 * count + slot_count, sizeof *block);
    uint32_t *spare = block + 2 * count;
    partition states = {count, 0, block, block + count, block + 4 * count, slot_count};
    memcpy(states.classes, labels, count * sizeof *labels);
    split_by(&states, spare); /* a constant map only numbers the labels */
    for (size_t i = 0; i < action.map_count; i++)
        make_respected(effort, &states, action.maps + i * count, spare);
    gr_monoid *monoid = number_classes(effort, action, &states, labels);
    gr_free(&task->scratch, block);
    return monoid;
}

/* Whether some maps, all but the one at `without`, lead from the identity to where that one does.
 * `reached` and `is_reached` have room for every state. */
static bool is_needless(gr_effort *effort, gr_action action, size_t without, uint32_t *reached,
                        uint32_t *is_reached) {
    memset(is_reached, 0, action.state_count * sizeof *is_reached);
    size_t count = 1;
    reached[0] = 0, is_reached[0] = true;
    for (size_t i = 0; i < action.map_count; i++) {
        const uint32_t *map = action.maps + i * action.state_count;
        gr_spend(effort, 3 * action.state_count);
        for (size_t at = 0; i != without && at < count; at++) {
            uint32_t next = map[reached[at]];
            if (!is_reached[next]) is_reached[next] = true, reached[count++] = next;
        }
    }
    return is_reached[action.maps[without * action.state_count]];
}

gr_monoid *gr_drop_needless_generators(gr_effort *effort, const gr_monoid *monoid,
                                       gr_element *renamed) {
    gr_task *task = effort->task;
    size_t order = monoid->order, count = monoid->generator_count;
    uint32_t *spare = gr_alloc(task, &task->scratch, (count + 1) * order, sizeof *spare);
    uint32_t *maps = memcpy(spare + order, monoid->times, count * order * sizeof *maps);
    gr_action action = {order, count, maps};
    for (size_t i = count; i--;) {
        if (!is_needless(effort, action, i, spare, renamed)) continue;
        memmove(maps + i * order, maps + (i + 1) * order,
                (--action.map_count - i) * order * sizeof *maps);
    }
    for (gr_element x = 0; x < order; x++) renamed[x] = 2 * x + monoid->is_losing[x];
    gr_monoid *same = gr_reduce_action(effort, action, renamed);
    gr_free(&task->scratch, spare);
    return same;
}
